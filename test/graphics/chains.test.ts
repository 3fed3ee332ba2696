// Shaders that jump to each other, as LLPC's ray tracing does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";
import { lines } from "../machine/support.ts";
import { assertRefused, PAL } from "./support.ts";

const jump = (to, mask, type, values) => `
  call void (ptr, i32, ptr addrspace(1), ${type}, i32, ...) @llvm.amdgcn.cs.chain(ptr @${to}, i32 ${mask}, ptr addrspace(1) inreg %out, ${type} ${values}, i32 0)
  unreachable`;

const PAIR = "{ i32, i32 }";
const pair = (first, second) => `
  %half = insertvalue ${PAIR} poison, i32 ${first}, 0
  %pair = insertvalue ${PAIR} %half, i32 ${second}, 1`;

/** The first shader passes each lane its id and that id's triple, and lets only the lanes of `mask` go on. Its alloca stands in for the driver, which sizes scratch for all three. */
const pipeline = (mask, middle) => `
define amdgpu_cs void @start(i32 inreg %table, i32 inreg %unused, ptr addrspace(1) inreg %out, i32 %id) {
  %room = alloca [128 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %room
  %triple = mul i32 %id, 3
  ${pair("%id", "%triple")}
  ${jump("middle", mask, PAIR, "%pair")}
}
${middle}
define internal amdgpu_cs_chain void @end(ptr addrspace(1) inreg %out, i32 %id, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}`;

const COUNT = 70;
/** Keeps many values alive at once. Their sum is `%sum${COUNT}`: the count times `%id`, and a constant. */
const MANY_VALUES = `
${lines(COUNT, (i) => `  %v${i} = call i32 asm sideeffect "v_add_nc_u32 $0, ${i}, $1", "=v,v"(i32 %id)`)}
  %sum0 = call i32 asm sideeffect "v_mov_b32 $0, 0", "=v"()
${lines(COUNT, (i) => `  %sum${i + 1} = call i32 asm sideeffect "v_add_nc_u32 $0, $1, $2", "=v,v,v"(i32 %sum${i}, i32 %v${i})`)}`;
const sumOf = (id) => COUNT * id + (COUNT * (COUNT - 1)) / 2;

const WHOLE_WAVE = `
define internal amdgpu_cs_chain void @middle(ptr addrspace(1) inreg %out, i32 %id, i32 %value) {
  %was = call i1 @llvm.amdgcn.init.whole.wave()
${MANY_VALUES}
  %new = select i1 %was, i32 %sum${COUNT}, i32 %value
  ${pair("%id", "%new")}
  ${jump("end", -1, PAIR, "%pair")}
}`;

const PRESERVING = `
define internal amdgpu_cs_chain_preserve void @middle(ptr addrspace(1) inreg %out, i32 %id) {
${MANY_VALUES}
  %zero = call i32 asm "v_sub_nc_u32 $0, $1, $1", "=v,v"(i32 %sum${COUNT})
  %same = add i32 %id, %zero
  ${jump("end", -1, "i32", "%same")}
}`;

/** Its SGPRs spill around the call, to a VGPR that must not be one of those that it is passed. */
const calling = (wide) => `
define internal amdgpu_cs_chain void @middle(ptr addrspace(1) inreg %out, i32 %id, i32 %value) {
  %one = insertelement ${wide} poison, i32 %value, i32 0
  %all = shufflevector ${wide} %one, ${wide} poison, ${wide} zeroinitializer
  ${jump("wide", -1, wide, "%all")}
}
define internal amdgpu_cs_chain void @wide(ptr addrspace(1) inreg %out, ${wide} %all) {
${lines(COUNT, (i) => `  %s${i} = call i32 asm sideeffect "s_mov_b32 $0, ${i}", "=s"()`)}
  %id = call amdgpu_gfx i32 @lane()
${lines(COUNT, (i) => `  call void asm sideeffect "; $0", "s"(i32 %s${i})`)}
  %total = call i32 @llvm.vector.reduce.add(${wide} %all)
  ${pair("%id", "%total")}
  ${jump("end", -1, PAIR, "%pair")}
}
define internal amdgpu_gfx i32 @lane() noinline {
  %id = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  ret i32 %id
}`;

function results(source, options) {
  const code = compile(source, { triple: PAL, filetype: "hsaco", verify: true, ...options }).output;
  const args = [{ system: "globalTable" }, { value: "u32", data: [0] }, { buffer: "u32", count: 32 }];
  const { buffers, findings } = run(code, { shader: "start", grid: [32], workgroup: [32], args });
  assert.deepEqual(findings, []);
  return [...new Uint32Array(buffers[2].slice().buffer)];
}

const perLane = (value) => Array.from({ length: 32 }, (_, id) => value(id));

for (const cpu of ["gfx1030", "gfx1100", "gfx1201"]) {
  test(`init.whole.wave wakes the lanes that were left behind on ${cpu}`, () => {
    const expected = perLane((id) => (id < 8 ? sumOf(id) : 3 * id));
    for (const maxVgprs of [undefined, 64])
      assert.deepEqual(results(pipeline(255, WHOLE_WAVE), { cpu, maxVgprs }), expected);
  });

  test(`a chained shader with many arguments makes a call on ${cpu}`, () => {
    for (const count of [50, 128, 220]) {
      const source = pipeline(-1, calling(`<${count} x i32>`)).replace("[128 x", "[512 x");
      assert.deepEqual(
        results(source, { cpu }),
        perLane((id) => 3 * count * id),
      );
    }
  });

  test(`a preserving shader passes on the VGPRs that it has no arguments in on ${cpu}`, () => {
    assert.deepEqual(
      results(pipeline(-1, PRESERVING), { cpu }),
      perLane((id) => 3 * id),
    );
  });
}

test("dynamic VGPRs are refused, however they are asked for", () => {
  for (const attribute of ['"amdgpu-dynamic-vgpr-block-size"="16"', '"target-features"="+dynamic-vgpr"'])
    assertRefused(`define amdgpu_cs void @main() ${attribute} { ret void }`, "gfx1201", /dynamic VGPRs/);
});
