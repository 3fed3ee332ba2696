import assert from "node:assert/strict";
import { test } from "node:test";
import { formatText } from "../../src/emulator/printf/format.ts";
import { compile, run } from "../../src/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";

const bytesOf = (array) => new Uint8Array(array.buffer);
const int = (x) => bytesOf(Int32Array.of(x));
const double = (x) => bytesOf(Float64Array.of(x));

test("conversions follow C", () => {
  for (const [format, args, expected] of [
    ["%5d|%-5d|%05d|%+.3d", [-7, 7, -7, 7].map(int), "   -7|7    |-0007|+007"],
    ["%u %#x %#o %hhd %X %c", [-1, 255, 8, 255, 171, 65].map(int), "4294967295 0xff 010 -1 AB A"],
    ["%.0f %.0f %.2f %f %.0f", [0.5, 2.5, 0.125, -0, 1e22].map(double), "0 2 0.12 -0.000000 10000000000000000000000"],
    ["%e %.1E %e", [0, 9.96, 5e-324].map(double), "0.000000e+00 1.0E+01 4.940656e-324"],
    ["%g %g %g %g %#g", [100000, 1e6, 0.0001, 1.5e-5, 1].map(double), "100000 1e+06 0.0001 1.5e-05 1.00000"],
    ["%a %.1a %5f %F", [1, 1.96875, Infinity, -Infinity].map(double), "0x1p+0 0x2.0p+0   inf -INF"],
    ["%*d|%.2s|100%% %n %d", [int(-3), int(1), Buffer.from("abc\0")], "1  |ab|100% %n %d"],
  ])
    assert.equal(
      formatText(format, () => args.shift()),
      expected,
    );
  assert.throws(() => formatText("%99999d", () => int(1)), /more than 4096/);
});

const text = (name, content) =>
  `@${name} = private addrspace(4) constant [${Buffer.byteLength(content) + 1} x i8] c"${content.replaceAll("\n", "\\0A")}\\00"`;

const printing = (format, args, before = "") => `
${text("format", format)}
${text("word", "four")}
declare i32 @printf(ptr addrspace(4), ...)
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ${before}
  %status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, ${args})
  store i32 %status, ptr addrspace(1) %out
  ret void
}`;

function printedBy(code, items = 1, status = 0) {
  const args = [{ buffer: "i32", count: 1, expect: [status] }];
  const { printed, findings, mismatches } = run(code, {
    kernel: "k",
    grid: [items],
    workgroup: [Math.min(items, 64)],
    args,
  });
  assert.deepEqual([...findings, ...mismatches], []);
  return printed;
}

const build = (source, options) =>
  compile(source, { cpu: "gfx1100", filetype: "hsaco", verify: true, ...options }).output;

const MIXED = printing(
  "é: %d %s %f %f %e %ld %hhu %v3hhd %v2hd %v3hlf %p\n",
  `i32 %id, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @word, i64 1), double %wide, double 1.5, double 1.0e100,
   i64 -5000000000, i8 200, <3 x i8> <i8 1, i8 -2, i8 3>, <2 x i16> <i16 -4, i16 5>,
   <3 x float> <float 1.0, float 2.0, float 3.0>, ptr addrspace(3) null`,
  "%real = uitofp i32 %id to float\n%wide = fpext float %real to double",
);

test("a declared printf prints through the buffer", () => {
  const line = (id) =>
    `é: ${id} our ${id}.000000 1.500000 1.000000e+100 -5000000000 200 1,-2,3 -4,5 1.000000,2.000000,3.000000 0x0`;
  const version4 = { cpu: "gfx803", codeObjectVersion: 4 };
  for (const options of [{}, { optimize: 0 }, { cpu: "gfx900" }, version4])
    assert.deepEqual(printedBy(build(MIXED, options), 3).split("\n").sort(), ["", line(0), line(1), line(2)]);
});

test("the formats in the metadata are llc's", needsLlvm, () => {
  const formats = (assembly) => /amdhsa\.printf:\D*((\d+:)+)/.exec(assembly)[1];
  const theirs = llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100"], MIXED);
  assert.equal(formats(build(MIXED, { filetype: "asm" })), formats(String(theirs)));
});

test("a string that fills its dwords keeps its terminator", () => {
  assert.equal(printedBy(build(printing("%s %d", "ptr addrspace(4) @word, i32 7"))), "four 7");
});

test("a format that is not constant is refused", () => {
  const source = printing("%d", "i32 1", "%loaded = load ptr addrspace(4), ptr addrspace(1) %out");
  assert.throws(() => build(source.replace("(4) @format,", "(4) %loaded,")), { message: /constant string/, line: 8 });
});

test("a printf that is marked nobuiltin stays a call", () => {
  const source = printing("%d", "i32 1").replace("@printf(ptr addrspace(4), ...)", "$& nobuiltin");
  assert.match(build(source, { filetype: "asm" }), /\bprintf@gotpcrel/);
});

const HIDDEN = (offset) => `
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %argument = getelementptr i8, ptr addrspace(4) %hidden, i64 ${offset}
  %buffer = load ptr addrspace(1), ptr addrspace(4) %argument`;

test("printf gives -1 when the buffer is full", () => {
  const fill = `${HIDDEN(72)}\nstore atomic i32 1048564, ptr addrspace(1) %buffer seq_cst, align 4`;
  assert.equal(printedBy(build(printing("%d", "i32 1", fill)), 1, -1), "");
});

test("HIP's buffered records name their format by a hash", () => {
  const source = `
    declare ptr addrspace(1) @__printf_alloc(i32)
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %record = call ptr addrspace(1) @__printf_alloc(i32 28)
      store <{ i32, i64, [8 x i8], double }> <{ i32 114, i64 171, [8 x i8] c"hi\\00\\00\\00\\00\\00\\00", double 0.25 }>, ptr addrspace(1) %record, align 4
      store i32 0, ptr addrspace(1) %out
      ret void
    }
    !llvm.printf.fmts = !{!0}
    !0 = !{!"0:0:ab,%s: %g;"}`;
  assert.equal(printedBy(build(source), 2), "hi: 0.25;hi: 0.25;");
});

/** One wave sends a message in two pieces, always in packet 0. */
const hostcalls = (service) => `
define internal i64 @send(i64 %descriptor, <2 x i64> %data) {
entry:
  ${HIDDEN(80)}
  %header = load ptr addrspace(1), ptr addrspace(1) %buffer
  %payloads.at = getelementptr i64, ptr addrspace(1) %buffer, i64 1
  %payloads = load ptr addrspace(1), ptr addrspace(1) %payloads.at
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [8 x i64], ptr addrspace(1) %payloads, i32 %id
  %rest = getelementptr i64, ptr addrspace(1) %slot, i64 1
  store i64 %descriptor, ptr addrspace(1) %slot
  store <2 x i64> %data, ptr addrspace(1) %rest, align 8
  store { i64, i64, i32, i32 } { i64 0, i64 3, i32 ${service}, i32 1 }, ptr addrspace(1) %header
  %ready = getelementptr i64, ptr addrspace(1) %buffer, i64 4
  store atomic i64 128, ptr addrspace(1) %ready release, align 8
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  %control = getelementptr i32, ptr addrspace(1) %header, i64 5
  br label %wait
wait:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %state = load atomic i32, ptr addrspace(1) %control acquire, align 4
  %waiting = trunc i32 %state to i1
  br i1 %waiting, label %wait, label %done
done:
  %answer = load i64, ptr addrspace(1) %slot
  ret i64 %answer
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %open = call i64 @send(i64 65, <2 x i64> <i64 0, i64 ${Buffer.from("%d+%d;\0\0").readBigInt64LE()}>)
  %last = or i64 %open, 2
  %wide = zext i32 %id to i64
  %numbers = insertelement <2 x i64> <i64 0, i64 9>, i64 %wide, i32 0
  %length = call i64 @send(i64 %last, <2 x i64> %numbers)
  %status = trunc i64 %length to i32
  store i32 %status, ptr addrspace(1) %out
  ret void
}`;

test("the host puts each lane's hostcalls together, and answers with the text's length", () => {
  for (const cpu of ["gfx900", "gfx1100"]) assert.equal(printedBy(build(hostcalls(2), { cpu }), 2, 4), "0+9;1+9;");
  assert.throws(() => printedBy(build(hostcalls(3)), 2), /service 3/);
});
