// Operations that neither real programs nor random ones reach.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, run } from "../../src/index.ts";
import { CHIPS, compileAndRun, kernel, perLane } from "./support.ts";

for (const cpu of CHIPS) {
  const gives = (body, value) => assert.deepEqual(compileAndRun(kernel(body), { cpu }), perLane(value));

  test(`sincos gives the sine and then the cosine of each element on ${cpu}`, () => {
    const body = `
  %x = uitofp i32 %id to float
  %pair = insertelement <2 x float> <float 0.0, float 0.5>, float %x, i32 0
  %both = call { <2 x float>, <2 x float> } @llvm.sincos.v2f32(<2 x float> %pair)
  %sines = extractvalue { <2 x float>, <2 x float> } %both, 0
  %cosines = extractvalue { <2 x float>, <2 x float> } %both, 1
  %weighted = fmul <2 x float> %cosines, <float 2.0, float 3.0>
  %sums = fadd <2 x float> %sines, %weighted
  %sum = call float @llvm.vector.reduce.fadd.v2f32(float 0.0, <2 x float> %sums)
  %result = bitcast float %sum to i32`;
    const found = new Float32Array(Uint32Array.from(compileAndRun(kernel(body), { cpu })).buffer);
    for (const [x, sum] of found.entries())
      assert.ok(Math.abs(sum - Math.sin(x) - 2 * Math.cos(x) - Math.sin(0.5) - 3 * Math.cos(0.5)) < 1e-4, `at ${x}`);
  });

  test(`set.fpenv brings back the rounding that get.fpenv saw on ${cpu}`, () => {
    const body = `
  %nearest = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.rounding(i32 2)
  %upward = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.fpenv.i64(i64 %nearest)
  %first = call i32 @llvm.get.rounding()
  call void @llvm.set.fpenv.i64(i64 %upward)
  %second = call i32 @llvm.get.rounding()
  %tens = mul i32 %first, 10
  %result = add i32 %tens, %second`;
    gives(body, () => 12);
  });

  test(`interleave2 and deinterleave2 put each element in its place on ${cpu}`, () => {
    const evens = `
  %byte = trunc i32 %id to i8
  %evens = insertelement <2 x i8> <i8 0, i8 3>, i8 %byte, i32 0
  %mixed = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %evens, <2 x i8> <i8 2, i8 4>)
  %result = bitcast <4 x i8> %mixed to i32`;
    gives(evens, (id) => 0x04030200 + id);
    const odds = `
  %bits = or i32 %id, u0x04030200
  %bytes = bitcast i32 %bits to <4 x i8>
  %halves = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %bytes)
  %evens = extractvalue { <2 x i8>, <2 x i8> } %halves, 0
  %odds = extractvalue { <2 x i8>, <2 x i8> } %halves, 1
  %joined = shufflevector <2 x i8> %evens, <2 x i8> %odds, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %result = bitcast <4 x i8> %joined to i32`;
    gives(odds, (id) => 0x04020300 + id);
  });

  test(`a callee's frame lies above its caller's and holds its variables on ${cpu}`, () => {
    const source = `${kernel(`
  %outer = alloca [40 x i32], addrspace(5)
  %result = call i32 @inner(ptr addrspace(5) %outer)`)}
define i32 @inner(ptr addrspace(5) %outer) noinline {
  %own = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %own
  %frame = call ptr addrspace(5) @llvm.frameaddress.p5(i32 0)
  %last = getelementptr i32, ptr addrspace(5) %outer, i32 39
  %end = getelementptr i8, ptr addrspace(5) %frame, i32 64
  %isAbove = icmp ugt ptr addrspace(5) %frame, %last
  %isInside = icmp uge ptr addrspace(5) %own, %frame
  %isNear = icmp ult ptr addrspace(5) %own, %end
  %two = and i1 %isAbove, %isInside
  %all = and i1 %two, %isNear
  %result = zext i1 %all to i32
  ret i32 %result
}`;
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane(() => 1),
    );
  });

  // The emulator has no GDS, so the same instructions run on LDS.
  test(`GDS atomics return what the one before left on ${cpu}`, () => {
    const source = kernel(`
  %offset = shl i32 %id, 2
  %own = inttoptr i32 %offset to ptr addrspace(2)
  %noise = atomicrmw xchg ptr addrspace(2) %own, i32 %id monotonic
  %first = atomicrmw add ptr addrspace(2) %own, i32 100 monotonic
  %swapped = cmpxchg ptr addrspace(2) %own, i32 105, i32 7 monotonic monotonic
  %last = atomicrmw umax ptr addrspace(2) %own, i32 1 monotonic
  %high = shl i32 %first, 16
  %result = or i32 %high, %last`).replace('"1,64"', '$& "amdgpu-gds-size"="256"');
    const text = compile(source, { cpu, verify: true }).output;
    assert.match(text, /s_movk?_[bi]32 m0, 0x100\n/);
    assert.deepEqual([text.match(/\tds_/g).length, text.match(/ gds\n/g).length], [4, 4]);
    const launch = { kernel: "k", grid: [64], workgroup: [64], lds: 256, args: [{ buffer: "u32", count: 64 }] };
    launch.args[0].expect = perLane((id) => (id << 16) | (id === 5 ? 7 : id + 100));
    const { findings, mismatches } = run(assemble(text.replaceAll(" gds\n", "\n"), { cpu }), launch);
    assert.deepEqual([findings, mismatches], [[], []]);
  });
}
