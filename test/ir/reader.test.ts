import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { WavecError } from "../../src/error.ts";
import { Flag } from "../../src/ir/ops.ts";
import { readModule } from "../../src/ir/read.ts";
import { randomSource } from "../analysis/graphs.ts";
import { corpusPath, needsCorpus } from "../support/environment.ts";
import { describeModule, EVERYTHING, printedLines } from "./support.ts";

const symbolOf = (module, name) => module.globals.find((symbol) => symbol.name === name);
const constantOf = (text) => {
  const module = readModule(`@g = global ${text}`);
  return module.readInitializer(module.globals[0]);
};
const bitsOf = (text) => {
  const { imm, imm2, data } = constantOf(text);
  return data ?? (BigInt(imm2 >>> 0) << 32n) | BigInt(imm >>> 0);
};

test("integers keep the bits that fit their type", () => {
  assert.equal(bitsOf("i8 -1"), 0xffn);
  assert.equal(bitsOf("i1 true"), 1n);
  assert.equal(bitsOf("i32 4294967297"), 1n);
  assert.equal(bitsOf("i48 -2"), 0xfffffffffffen);
  assert.equal(bitsOf("i64 -4294967296"), 0xffffffff00000000n);
  assert.equal(bitsOf("i64 9007199254740993"), 9007199254740993n);
  assert.equal(bitsOf("i128 -1"), 2n ** 128n - 1n);
  assert.equal(bitsOf("i16 u0xBEEF"), 0xbeefn);
});

test("floats keep their exact bits", () => {
  assert.equal(bitsOf("float -1.500000e+00"), 0xbfc00000n);
  assert.equal(bitsOf("float -0.000000e+00"), 0x80000000n);
  assert.equal(bitsOf("float 0x36A0000000000000"), 1n);
  assert.equal(bitsOf("float 0x7FF4000020000000"), 0x7fa00001n);
  assert.equal(bitsOf("half 0xH7C01"), 0x7c01n);
  assert.equal(bitsOf("half 65504.0"), 0x7bffn);
  assert.equal(bitsOf("half 0x3E70000000000000"), 1n);
  assert.equal(bitsOf("bfloat 1.0"), 0x3f80n);
  const random = randomSource(1);
  for (let i = 0; i < 3000; i++) {
    const text = `${random(10)}.${String(random(1e6)).padStart(6, "0")}e${"+-"[random(2)]}${String(random(40)).padStart(2, "0")}`;
    assert.equal(bitsOf(`double ${text}`), new BigUint64Array(Float64Array.of(Number(text)).buffer)[0], text);
  }
});

test("types have the AMDGPU layout, and may be defined below their use", () => {
  const { valueType } = readModule(`@g = external global %outer
    %outer = type { i8, <3 x float>, %inner, ptr addrspace(3), i128 }
    %inner = type <{ i8, [3 x i16] }>`).globals[0];
  assert.deepEqual([valueType.offsets, valueType.size, valueType.align], [[0, 16, 32, 40, 48], 64, 16]);
});

test("the index knows what a body names without reading it", () => {
  const module = readModule(`
    define void @direct() { ; call @nothing }
      call void @"a b"(ptr @data)
      %call = call i32 asm sideeffect "call @nothing }", "=v"()
      ret void
    }
    define void @"a b"(ptr %f) { call void %f(ptr @direct) %p = addrspacecast ptr %f to ptr addrspace(1) ret void }
    @data = global [1 x ptr] [ptr @data]`);
  const facts = module.globals.map((symbol) => [
    symbol.references.map((other) => other.name),
    symbol.addressTaken,
    symbol.callsIndirectly,
    symbol.castsAddressSpace,
  ]);
  assert.deepEqual(facts, [
    [["a b", "data"], true, false, false],
    [["direct"], false, true, true],
    [["data"], true, false, false],
  ]);
});

test("attributes and metadata", () => {
  const module = readModule(EVERYTHING);
  const kernel = symbolOf(module, "kernel");
  assert.deepEqual(Object.fromEntries(kernel.attributes), { nounwind: "", "amdgpu-flat-work-group-size": "1,256" });
  assert.equal(kernel.params[0].attributes.get("align"), "16");
  assert.equal(kernel.params[1].pointee.size, 24);
  assert.deepEqual(
    module.attachment(kernel, "reqd_work_group_size").map((size) => size.imm),
    [64, 2, 1],
  );
  assert.equal(module.attachment(kernel, "reqd_work_group"), undefined);
  assert.equal(module.namedMetadata("llvm.module.flags")[0][1], "amdhsa_code_object_version");
  const values = module.readBody(kernel).blocks.flatMap((block) => block.values);
  for (const flag of [Flag.NonTemporal, Flag.Invariant, Flag.NotPrivate, Flag.FenceLocal]) {
    assert.equal(values.filter((value) => value.flags & flag).length, 1, Flag[flag]);
  }
});

test("phi inputs follow the predecessors, and names may be used before their definition", () => {
  assert.deepEqual(
    printedLines(`define i32 @f(i32 %x) {
      switch i32 %x, label %late [ i32 1, label %end i32 2, label %end ]
    end:
      %r = phi i32 [ %y, %late ], [ 7, %0 ], [ 7, %0 ]
      ret i32 %r
    late:
      %y = udiv exact i32 %x, 3
      br label %end
    }`),
    [
      "switch %0, [i32 1, bb2], [i32 2, bb2], bb1",
      "%1: i32 = udiv exact %0, i32 3",
      "jump bb2",
      "%2: i32 = phi [i32 7, bb0], [i32 7, bb0], [%1, bb1]",
      "return %2",
    ],
  );
});

test("a file reads the same however it was saved", () => {
  const expected = describeModule(EVERYTHING);
  const variants = [
    EVERYTHING.replaceAll("\n", "\r\n"),
    EVERYTHING.replaceAll("\n", " ; note\r"),
    `\uFEFF${EVERYTHING}`,
    new TextEncoder().encode(`\uFEFF; größe 大\n${EVERYTHING}`),
    Uint8Array.from([0x3b, 0xe9, 0x0a, ...new TextEncoder().encode(EVERYTHING)]),
    EVERYTHING.replaceAll("  ", "\t").replaceAll(" = ", "=").replaceAll(" x ", "  x  "),
    EVERYTHING.replaceAll(", ", " ,\n").replaceAll(" = ", " /* } */ = "),
    EVERYTHING.replaceAll("\n", " "),
  ];
  for (const [i, variant] of variants.entries()) assert.equal(describeModule(variant), expected, `variant ${i}`);
});

test("names are UTF-8, escaped or not", () => {
  assert.deepEqual(
    readModule('@"größe" = global i8 0\n@"\\C3\\A9\\\\" = global i8 0').globals.map((symbol) => symbol.name),
    ["größe", "é\\"],
  );
});

test("debug information leaves no trace", () => {
  const lines = printedLines(`define void @f(i32 %x) !dbg !0 {
      #dbg_value(i32 %x, !1, !DIExpression(DW_OP_plus_uconst, 4), !2)
      call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %later), metadata !1, metadata !DIExpression()), !dbg !2
      ret void, !dbg !DILocation(line: 1, scope: !0)
    }
    !0 = distinct !DISubprogram(name: "f = )", spFlags: DISPFlagDefinition | DISPFlagOptimized)
    !1 = !DILocalVariable(name: "x",
      scope: !0) !2 = !DILocation(line: 3, scope: !0)`);
  assert.deepEqual(lines, ["return"]);
});

test("damaged text is read or refused with a line, and nothing else", () => {
  const random = randomSource(7);
  const words = EVERYTHING.split(/(?<=[ \n(,])/);
  for (let i = 0; i < 4000; i++) {
    const at = random(words.length);
    const damaged = [
      words.toSpliced(at, 1 + random(2)),
      words.with(at, words[random(words.length)]),
      words.slice(0, at),
    ][i % 3];
    try {
      describeModule(damaged.join(""));
    } catch (error) {
      assert.ok(
        error instanceof WavecError && error.line > 0,
        `${error.stack}\nnear ${damaged.slice(at - 8, at + 8).join("")}`,
      );
    }
  }
});

test("the corpus reads and verifies", needsCorpus, () => {
  for (const folder of ["kernels", "piglit", "features", "shaders", "llvm-uniformity"]) {
    const names = readdirSync(corpusPath(folder)).filter((name) => name.endsWith(".ll"));
    for (const name of names) {
      const module = readModule(readFileSync(corpusPath(folder, name)));
      const functions = module.globals.filter((symbol) => symbol.kind === "function" && symbol.isDefinition);
      assert.ok(functions.length > 0 && functions.every((symbol) => module.readBody(symbol).blocks.length > 0), name);
    }
  }
});
