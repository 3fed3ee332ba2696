// IR as a JIT prints it, without an IR library: no triple or declarations, and pointer types that are only remarks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";

const ATTRIBUTES = `attributes #0 = { alwaysinline nounwind "no-builtins" "amdgpu-flat-work-group-size"="1,32" "no-trapping-math"="true" }`;

const kernel = (body, before = "") => `${before}
define amdgpu_kernel void @k(float* noalias align 32 %out, float* noalias align 32 %in) #0
{
  %id = tail call i32 @llvm.amdgcn.workitem.id.x(); 
  %from = getelementptr inbounds float, float* %in, i32 %id
  %x = load float, float* %from
${body}
  %to = getelementptr inbounds float, float* %out, i32 %id
  store float %result, float* %to
  ret void
}
${ATTRIBUTES}`;

const INPUT = Array.from({ length: 32 }, (_, id) => id + 1);

function check(source, expected, chips = ["gfx900", "gfx1100"]) {
  const args = [
    { buffer: "f32", count: 32, expect: INPUT.map(expected) },
    { buffer: "f32", data: INPUT },
  ];
  for (const cpu of chips) {
    for (const optimize of [0, 2]) {
      const { output } = compile(source, { cpu, optimize, filetype: "hsaco", verify: true });
      const { mismatches, findings } = run(output, { kernel: "k", grid: [32], workgroup: [32], args });
      assert.deepEqual([...mismatches, ...findings], [], `${cpu} -O${optimize}`);
    }
  }
}

const ACCUMULATE = `
  %sum = alloca [4 x float]
  %slot = getelementptr inbounds float, float* %sum, i32 2
  store float 0.0, float* %slot
  br label %loop_entry_0
loop_entry_0:
  br label %loop_latch_0
loop_latch_0:
  %i = phi i32 [ 0, %loop_entry_0 ], [ %iphi, %loop_footer_0 ]
  %iphi = add i32 %i, 1
  %icmp = icmp ult i32 %i, 100
  br i1 %icmp, label %loop_body_0, label %loop_exit_0
loop_body_0:
  %old = load float, float* %slot
  %new = fadd nsz arcp contract afn float %old, %x
  store float %new, float* %slot
  br label %loop_footer_0
loop_footer_0:
  br label %loop_latch_0
loop_exit_0:
  %result = load float, float* %slot`;

test("an alloca in address space 0 is reached through pointers of another type", () => {
  check(kernel(ACCUMULATE), (x) => 100 * x);
});

test("such an accumulator needs no scratch", () => {
  assert.equal(compile(kernel(ACCUMULATE), { cpu: "gfx1100" }).functions[0].scratch, 0);
});

test("an alloca in address space 0 may follow a branch, and be indexed by lane", () => {
  const body = `
  br label %later
later:
  %array = alloca [40 x float]
  %own = getelementptr inbounds float, float* %array, i32 %id
  store float %x, float* %own
  %wide = load <1 x float>, <1 x float>* %own
  %result = extractelement <1 x float> %wide, i32 0`;
  check(kernel(body), (x) => x);
});

test("an accumulator that is declared after a branch needs no dynamic stack", () => {
  const source = kernel(`br label %later\nlater:\n${ACCUMULATE}`);
  check(source, (x) => 100 * x);
  assert.match(compile(source, { cpu: "gfx1100" }).output, /amdhsa_uses_dynamic_stack 0/);
});

test("LDS is reached through a cast to a typed flat pointer", () => {
  const body = `
  %local = addrspacecast [32 x float] addrspace(3)* @local to [32 x float]*
  %mine = getelementptr inbounds float, float* %local, i32 %id
  store float %x, float* %mine
fence syncscope("workgroup") release
tail call void @llvm.amdgcn.s.barrier()
fence syncscope("workgroup") acquire

  %other = xor i32 %id, 31
  %theirs = getelementptr inbounds float, float* %local, i32 %other
  %result = load float, float* %theirs`;
  const variable = "@local = internal unnamed_addr addrspace(3) global [32 x float] undef, align 16";
  check(kernel(body, variable), (x) => 33 - x);
});

test("intrinsics need no declaration, and their suffix may be the type's own name", () => {
  const body = `
  %square = fmul nsz arcp contract afn float %x, %x
  %root = call float @llvm.sqrt.float(float %square)
  %half = fptrunc float %root to half
  %whole = call half @llvm.trunc.half(half %half)
  %wide = fpext half %whole to double
  %same = call double @llvm.trunc.double(double %wide)
  %back = fptrunc double %same to float
  %power = call float @llvm.exp2.float(float 3.0)
  %three = call float @llvm.log2.float(float %power)
  %result = fadd float %back, %three`;
  check(kernel(body), (x) => x + 3);
});

test("constants may be decimal, or a double's bits whatever their type", () => {
  const body = `
  %small = fptrunc float %x to half
  %bounded = fcmp nsz arcp contract afn olt half %small, 0x7FF0000000000000
  %scaled = fmul half %small, 0.5
  %both = and i1 %bounded, 1
  %byte = add i8 255, 1
  %zero = uitofp i8 %byte to float
  %wide = fpext half %scaled to float
  %tiny = fmul float %zero, 9.999999747378752e-06
  %sum = fadd float %wide, %tiny
  %result = select i1 %both, float %sum, float 0xFFF0000000000000`;
  check(kernel(body), (x) => x / 2);
});

test("an undeclared matrix intrinsic takes its overloads from its operands", () => {
  const body = `
  %ones = select i1 1, <16 x half> splat (half 1.0), <16 x half> poison
  %c = insertelement <8 x float> zeroinitializer, float %x, i32 0
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %ones, <16 x half> %ones, <8 x float> %c)
  %result = extractelement <8 x float> %d, i32 0`;
  check(kernel(body), (x) => x + 16, ["gfx1100"]);
});
