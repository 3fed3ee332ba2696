import assert from "node:assert/strict";
import { test } from "node:test";
import { readModule } from "../../src/ir/read.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { printedLines } from "./support.ts";

function assertSameCode(params, old, current) {
  const lines = (code) => printedLines(`define void @f(${params}) {\n${code}\nret void\n}`);
  assert.deepEqual(lines(old), lines(current));
}

test("typed pointers are opaque, and their constant space moves to 4", () => {
  const { valueType, convention, params } = readModule(`%node = type { %node*, i32 }
    declare void @f(%node, i8 addrspace(1)* addrspace(3)*, float addrspace(2)* byval, void (i32, ...)*) "ShaderType"="1"`)
    .globals[0];
  assert.equal(valueType.members[0].size, 16);
  assert.deepEqual(
    valueType.members.slice(1).map((type) => type.space),
    [3, 4, 0],
  );
  assert.deepEqual([convention, [...params[2].attributes.keys()]], ["amdgpu_vs", ["inreg"]]);
});

test("an alloca in the flat space is a private one, cast", () => {
  assert.deepEqual(printedLines("define void @f() {\n%a = alloca i64\nstore i64 1, i64* %a\nret void\n}").slice(0, 3), [
    "%0: ptr addrspace(5) = alloca i64 i32 1, align 8",
    "%1: ptr = addrspacecast nneg %0",
    "store i64 1, %1, align 8",
  ]);
});

test("old interpolation", () => {
  assertSameCode(
    "<2 x i32> %ij, i32 %m0",
    `%a = call float @llvm.SI.fs.interp(i32 1, i32 3, i32 %m0, <2 x i32> %ij)
     %b = call float @llvm.SI.fs.constant(i32 1, i32 3, i32 %m0)
     %c = call float @llvm.amdgcn.interp.p1(i32 %m0, i32 1, i32 3, i32 %m0)`,
    `%i = extractelement <2 x i32> %ij, i32 0
     %fi = bitcast i32 %i to float
     %p = call float @llvm.amdgcn.interp.p1(float %fi, i32 1, i32 3, i32 %m0)
     %j = extractelement <2 x i32> %ij, i32 1
     %fj = bitcast i32 %j to float
     %a = call float @llvm.amdgcn.interp.p2(float %p, float %fj, i32 1, i32 3, i32 %m0)
     %b = call float @llvm.amdgcn.interp.mov(i32 2, i32 1, i32 3, i32 %m0)
     %fm = bitcast i32 %m0 to float
     %c = call float @llvm.amdgcn.interp.p1(float %fm, i32 1, i32 3, i32 %m0)`,
  );
});

test("old exports", () => {
  assertSameCode(
    "float %x, float %y",
    `%p = call i32 @llvm.SI.packf16(float %x, float %y)
     call void @llvm.SI.export(i32 15, i32 0, i32 1, i32 12, i32 0, float %x, float %y, float 0.0, float 1.0)
     call void @llvm.SI.export(i32 5, i32 1, i32 0, i32 0, i32 1, float %x, float %y, float %x, float %y)`,
    `%h = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %x, float %y)
     %p = bitcast <2 x half> %h to i32
     call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %x, float %y, float 0.0, float 1.0, i1 true, i1 false)
     %hx = bitcast float %x to <2 x half>
     %hy = bitcast float %y to <2 x half>
     call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 5, <2 x half> %hx, <2 x half> %hy, i1 false, i1 true)`,
  );
});

test("old atomic intrinsics become what LLVM makes of them", needsLlvm, () => {
  const old = `define void @f(ptr %p, ptr addrspace(1) %g, ptr addrspace(3) %l, <2 x i16> %pair) {
    %a = call i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr %p, i32 1, i32 2, i32 0, i1 true)
    %b = call float @llvm.amdgcn.ds.fmin.f32(ptr addrspace(3) %l, float 1.0, i32 0, i32 0, i1 false)
    %c = call float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1) %g, float 1.0)
    %d = call <2 x i16> @llvm.amdgcn.global.atomic.fadd.v2bf16.p1(ptr addrspace(1) %g, <2 x i16> %pair)
    ret void
  }
  declare i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr, i32, i32, i32, i1)
  declare float @llvm.amdgcn.ds.fmin.f32(ptr addrspace(3), float, i32, i32, i1)
  declare float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1), float)
  declare <2 x i16> @llvm.amdgcn.global.atomic.fadd.v2bf16.p1(ptr addrspace(1), <2 x i16>)`;
  assert.deepEqual(printedLines(old), printedLines(llvm("opt", ["-S"], old)));
});
