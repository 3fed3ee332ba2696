// Operations that neither real programs nor random ones reach.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, disassemble, run } from "../../src/index.ts";
import { assertGives, CHIPS, compileAndRun, kernel, perLane } from "./support.ts";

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

test("an fp128 is moved as its bits, from text and from a variable", () => {
  const quad = "0xL00000002000000010000000400000003";
  const body = `
  %stored = load volatile fp128, ptr addrspace(1) @quad
  %odd = trunc i32 %id to i1
  %chosen = select i1 %odd, fp128 %stored, fp128 0xL00000006000000050000000800000007
  %passed = call fp128 @same(fp128 %chosen)
  %dwords = bitcast fp128 %passed to <4 x i32>
  %pair = lshr i32 %id, 1
  %place = and i32 %pair, 3
  %result = extractelement <4 x i32> %dwords, i32 %place`;
  const source = `@quad = addrspace(1) global fp128 ${quad}
define fp128 @same(fp128 %x) noinline { ret fp128 %x }${kernel(body)}`;
  assertGives(source, (id) => ((id >> 1) & 3) + (id & 1 ? 1 : 5), "fp128");
  assert.throws(() => compile(source.replace("ret fp128 %x", "%y = fneg fp128 %x ret fp128 %y"), { cpu: "gfx900" }), {
    message: "AMD GPUs have no arithmetic on fp128",
    line: 2,
  });
});

test("a cast between spaces that share no memory may stand in a branch that no lane takes", () => {
  const body = `
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %never = icmp ugt i32 %id, 100
  br i1 %never, label %shared, label %done
shared:
  %local = addrspacecast ptr addrspace(1) %out to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %local
  br label %done
done:
  %result = add i32 %id, 1`;
  assertGives(kernel(body), (id) => id + 1, "the cast");
});

test("a personality is passed over", () => {
  const source = kernel("%result = add i32 %id, 1").replace('"1,64"', '"1,64" personality ptr @unwind');
  assertGives(`${source}\ndeclare i32 @unwind(...)`, (id) => id + 1, "the personality");
});

test("data in inline assembly is written so that it assembles again", () => {
  const source = 'define void @f() { call void asm sideeffect ".space 8", ""() ret void }';
  const textOf = (object) => disassemble(object).split("f:")[1];
  const direct = compile(source, { cpu: "gfx900", filetype: "obj" }).output;
  assert.match(textOf(direct), /\.long 0x0 .*\n\s*\.long 0x0 /);
  assert.equal(textOf(assemble(compile(source, { cpu: "gfx900" }).output, { cpu: "gfx900" })), textOf(direct));
});

test("the masks of a long run of selects wait with them", () => {
  const source = `define void @f(ptr addrspace(1) %p, i32 %i) {
  %old = load <2048 x i32>, ptr addrspace(1) %p
  %new = insertelement <2048 x i32> %old, i32 1, i32 %i
  store <2048 x i32> %new, ptr addrspace(1) %p
  ret void
}`;
  const spills = compile(source, { cpu: "gfx900", verify: true }).output.split("v_writelane").length - 1;
  assert.ok(spills < 8, `${spills} SGPRs are spilled`);
});

test("transcendentals of a bfloat take its own instructions, and are refused where there are none", () => {
  const body = `
  %power = and i32 %id, 7
  %whole = shl i32 1, %power
  %x = uitofp i32 %whole to bfloat
  %inverse = call bfloat @llvm.amdgcn.rcp(bfloat %x)
  %log = call bfloat @llvm.amdgcn.log(bfloat %inverse)
  %two = call bfloat @llvm.amdgcn.sqrt(bfloat 4.0)
  %product = fmul bfloat %log, %two
  %result = fptosi bfloat %product to i32`;
  assert.deepEqual(
    compileAndRun(kernel(body), { cpu: "gfx1250" }),
    perLane((id) => -2 * (id & 7)),
  );
  assert.throws(() => compile(kernel(body), { cpu: "gfx950" }), /gfx950 has no instruction for this llvm.amdgcn.rcp/);
});

test("E5M3 conversions are refused where their bit would clamp", () => {
  const source = kernel(
    "%x = call float @llvm.amdgcn.cvt.f32.fp8.e5m3(i32 %id, i32 0)\n%result = fptoui float %x to i32",
  );
  assert.match(compile(source, { cpu: "gfx1250" }).output, /v_cvt_f32_fp8_e64 .* clamp/);
  for (const cpu of ["gfx950", "gfx1201"]) assert.throws(() => compile(source, { cpu }), /does not exist on/);
});
