import assert from "node:assert/strict";
import { test } from "node:test";
import { readModule } from "../../src/ir/read.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { describeModule } from "./support.ts";

const inFunction = (code) => `define void @f(i32 %x, float %y, ptr %p, i1 %c) {\n${code}\nret void\n}`;

// "^" marks where the error is.
const INVALID = [
  [inFunction("%a = ^frob i32 %x"), "expected an instruction, found 'frob'"],
  [inFunction("%a = add i32 %x, ^%z"), "%z is not defined"],
  [inFunction("%a = add i32 %x, ^%y"), "%y has type float, but i32 is expected here"],
  [inFunction("^%x = add i32 1, 1"), "%x is defined twice"],
  [inFunction("%a = ^add float %y, %y"), "this operation takes integers of one type"],
  [inFunction("%a = fadd float %y, ^0.1"), "a float cannot hold this number exactly"],
  [inFunction("%a = ^zext i32 %x to i16"), "this cast cannot make i16 from i32"],
  [
    inFunction("%a = ^add i32 %b, 1\n%b = add i32 %x, 1"),
    "the value from line 3 is not defined on every path to this use",
  ],
  [
    inFunction("br i1 %c, label %t, label %e\nt: %a = add i32 %x, 1\nbr label %e\ne: ^store i32 %a, ptr %p"),
    "the value from line 3 is not defined on every path to this use",
  ],
  [inFunction("br label ^%nowhere\nnext:"), "%nowhere is not defined"],
  [inFunction("^br label %0\nnext:"), "nothing may branch to the entry block"],
  [inFunction("%a = add i32 1, 1\n^next:"), "the block before this does not end in a terminator"],
  [inFunction("br label %b\nb: %a = ^phi i32 [ 0, %b ]"), "this phi has no input for the branch on line 2"],
  [
    inFunction("br i1 %c, label %b, label %b\nb: %a = ^phi i32 [ 0, %0 ], [ 1, %0 ]"),
    "this phi has different inputs for the same block",
  ],
  [
    inFunction("^switch i32 %x, label %b [ i32 1, label %b i32 1, label %b ]\nb:"),
    "this switch has the same case twice",
  ],
  [inFunction("^ret i32 %x\nb:"), "this function returns void, not i32"],
  [
    inFunction("%a = ^getelementptr { i8 }, ptr %p, i32 0, i32 %x"),
    "index 2 is not an i32 constant that names a field of { i8 }",
  ],
  [inFunction("%a = load i32, ptr %p, align ^3"), "an alignment must be a power of two"],
  [inFunction("%a = ^load atomic i32, ptr %p release, align 4"), "this access cannot have that ordering"],
  [inFunction("call void ^@missing()"), "@missing is not defined"],
  [inFunction("^call void @llvm.amdgcn.s.sleep(i32 %x)"), "llvm.amdgcn.s.sleep takes a constant as operand 1"],
  [inFunction("%a = ^call float @llvm.fma.f32(float %y, float %y)"), "llvm.fma takes 3 operands, not 2"],
  [inFunction("%a = ^call i32 @llvm.amdgcn.rcp(i32 %x)"), "llvm.amdgcn.rcp returns a floating-point number, not i32"],
  [
    inFunction("%a = ^call i32 @llvm.vector.reduce.fmax(<2 x i32> poison)"),
    "llvm.vector.reduce.fmax is for floating-point numbers",
  ],
  [inFunction("%a = load i32, ptr %p, !range ^!7"), "!7 is not defined"],
  [inFunction("%a = add i32 %x,^\u00a01"), "unexpected character U+00A0"],
  [inFunction("%a = ^load i32, ptr %p, !range !{i8 0, i8 9}"), "a range must have the type of its value"],
  [inFunction("%a = ^call range(i8 0, 9) i32 @llvm.ctpop.i32(i32 %x)"), "a range must have the type of its value"],
  [
    `declare i32 @llvm.ctpop.i32(i64)\n${inFunction("%a = ^call i32 @llvm.ctpop.i32(i32 %x)")}`,
    "this call does not match the declaration of @llvm.ctpop.i32",
  ],
  ["define void @f(^metadata %m) { ret void }", "a parameter cannot have type metadata"],
  ["%t = type { i8, ^%t }\n@g = global %t poison", "the type %t contains itself"],
  ["@g = global [2 x i8] ^[i8 1]", "too few elements for [2 x i8]"],
  ["define void @f() ^{\n ret void", "this '{' is not closed"],
  ['@"é" = global i8 0, section ^"text', "this string is not closed"],
];

// LLVM reads these.
const UNSUPPORTED = [
  [inFunction('fence ^syncscope("device") acquire'), 'the scope "device" does not exist on AMD GPUs'],
  [inFunction("^indirectbr ptr %p, []\nb:"), "indirectbr is not supported on AMD GPUs"],
  [inFunction("call void ^@llvm.x86.sse.sfence()"), "llvm.x86.sse.sfence is not an intrinsic that wavec knows"],
  [
    inFunction("%a = ^call <2 x half> @llvm.amdgcn.rcp(<2 x half> poison)"),
    "llvm.amdgcn.rcp takes and gives only scalars",
  ],
  [inFunction("%a = ^call bfloat @llvm.amdgcn.fract(bfloat 1.0)"), "llvm.amdgcn.fract is not for bfloat"],
  [
    inFunction(
      "%a = ^call <2 x i16> @llvm.amdgcn.raw.buffer.atomic.add(<2 x i16> poison, <4 x i32> poison, i32 0, i32 0, i32 0)",
    ),
    "llvm.amdgcn.raw.buffer.atomic.add is for scalars",
  ],
  [
    inFunction(
      "%a = ^call <2 x float> @llvm.amdgcn.raw.buffer.atomic.fadd(<2 x float> poison, <4 x i32> poison, i32 0, i32 0, i32 0)",
    ),
    "llvm.amdgcn.raw.buffer.atomic.fadd is for scalars, or two 16-bit floats",
  ],
  ["declare void @f(<^vscale x 4 x i32>)", "scalable vectors do not exist on AMD GPUs"],
  ["declare void @f(^i65537)", "an integer type has from 1 to 65536 bits"],
  [`@g = external global ${"{".repeat(200)}^${"{".repeat(100)}${"}".repeat(300)}`, "this is nested more than 200 deep"],
];

for (const [marked, message] of [...INVALID, ...UNSUPPORTED]) {
  test(message, () => {
    const before = marked.split("^")[0].split("\n");
    const location = { line: before.length, column: before.at(-1).length + 1 };
    assert.throws(() => describeModule(marked.replace("^", "")), { name: "WavecError", message, ...location });
  });
}

test("LLVM refuses the invalid ones too, and no others", needsLlvm, () => {
  const assemble = (marked) => llvm("llvm-as", [], marked.replace("^", ""));
  for (const [marked, message] of INVALID) assert.throws(() => assemble(marked), Error, message);
  for (const [marked] of UNSUPPORTED) assemble(marked);
});

test("every kind of line break counts once", () => {
  assert.throws(() => readModule("; a\r; b\r\n; c\n  ?\r; d"), { line: 4, column: 3, excerpt: "  ?" });
});
