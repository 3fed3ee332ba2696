import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile } from "../../src/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { lldCodeObject, loadedBytes } from "../support/reference.ts";

const SOURCE = `target triple = "amdgcn-amd-amdhsa"
define protected amdgpu_kernel void @k(ptr addrspace(1) %p) !dbg !3 {
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !6
  %square = mul i32 %id, %id, !dbg !7
  store i32 %square, ptr addrspace(1) %p, !dbg !8
  ret void, !dbg !9
}
declare i32 @llvm.amdgcn.workitem.id.x()
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "caf\\C3\\A9 \\22k\\22.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "file: !4", file: !1, line: 1, type: !10, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIFile(filename: "/include/square.h", directory: "/src")
!5 = !DILexicalBlockFile(scope: !3, file: !4, discriminator: 0)
!6 = !DILocation(line: 2, column: 3, scope: !3)
!7 = !DILocation(line: 300, column: 9, scope: !5)
!8 = !DILocation(line: 4, column: 5, scope: !3)
!9 = !DILocation(line: 5, scope: !3)
!10 = !DISubroutineType(types: !{})
`;

const build = (source, filetype) => compile(source, { cpu: "gfx1100", filetype }).output;

/** Each row as its address, line, column and file. */
function rowsOf(object) {
  const dump = String(llvm("llvm-dwarfdump", ["--debug-line", "-"], object));
  return [...dump.matchAll(/^0x([0-9a-f]{16}) +(\d+) +(\d+) +(\d+).*is_stmt$/gm)].map(([, ...fields]) =>
    fields.join(" "),
  );
}

test("assembly names the source line of each instruction", () => {
  const assembly = build(SOURCE, "asm");
  assert.match(assembly, /\.file 1 "\/src\/caf\\303\\251 \\042k\\042\.cl"\n\t\.file 2 "\/include\/square\.h"/);
  assert.match(
    assembly,
    /\.loc 2 300 9\n\tv_mul_u32_u24[\s\S]*\.loc 1 4 5\n\tglobal_store[\s\S]*\.loc 1 5 0\n\ts_endpgm/,
  );
  assert.deepEqual(loadedBytes(assemble(assembly, { cpu: "gfx1100" })), loadedBytes(build(SOURCE, "obj")));
});

test("debug information leaves the code as it is", () => {
  const bare = SOURCE.replace(/,? !dbg !\d+/g, "").replace(/^!.*\n/gm, "");
  assert.doesNotMatch(build(bare, "asm"), /\.loc|\.file/);
  assert.deepEqual(loadedBytes(build(bare, "obj")), loadedBytes(build(SOURCE, "obj")));
});

test("objects have the rows that llvm-mc and lld make, from text and from bitcode", needsLlvm, () => {
  const object = build(SOURCE, "obj");
  const rows = rowsOf(object);
  assert.deepEqual(
    rows.map((row) => row.slice(17)),
    ["1 0 1", "300 9 2", "4 5 1", "5 0 1"],
  );
  const flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj"];
  assert.deepEqual(rowsOf(llvm("llvm-mc", flags, build(SOURCE, "asm"))), rows);
  assert.deepEqual(rowsOf(build(llvm("llvm-as", [], SOURCE), "obj")), rows);
  assert.deepEqual(rowsOf(build(SOURCE, "hsaco")), rowsOf(lldCodeObject(object)));
});
