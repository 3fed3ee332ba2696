// Results of `amdgpu_gfx` functions that reach into the callee-saved VGPRs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../../src/index.ts";
import { lines, link, perLane } from "../machine/support.ts";
import { needsLlvm } from "../support/environment.ts";
import { assemblyOf, assertRefused, linesOf, llc, objectOf, PAL } from "./support.ts";

const ROOMY = '"amdgpu-flat-work-group-size"="1,64"';
const KEPT = 30;

const signature = (name, count) => `hidden amdgpu_gfx <${count} x i32> @${name}(i32 %x) noinline ${ROOMY}`;
const steps = (count) => `<${lines(count, (i) => `i32 ${i}`).replaceAll("\n", ", ")}>`;
const splat = (type, x) => `%one = insertelement ${type} poison, i32 ${x}, i32 0
  %all = shufflevector ${type} %one, ${type} poison, ${type} zeroinitializer`;

const leaf = (count, type = `<${count} x i32>`) => `define ${signature("leaf", count)} {
  ${splat(type, "%x")}
  %result = add ${type} %all, ${steps(count)}
  ret ${type} %result
}`;

/** Keeps values across its call, and returns as many as it gets. */
const middle = (count, type = `<${count} x i32>`) => `declare ${signature("leaf", count)}
define ${signature("middle", count)} {
  %got = call amdgpu_gfx ${type} @leaf(i32 %x)
  ${splat(type, "%x")}
  %result = mul ${type} %got, %all
  ret ${type} %result
}`;

/** `@room` stands in for the driver, which sizes scratch for the other objects. */
const shader = (count, type = `<${count} x i32>`) => `declare ${signature("middle", count)}
define hidden amdgpu_gfx void @room() noinline {
  %room = alloca [512 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %room
  ret void
}
define amdgpu_cs void @main(i32 inreg %table, i32 inreg %unused, ptr addrspace(1) inreg %out, i32 %id) ${ROOMY} {
  call amdgpu_gfx void @room()
${lines(KEPT, (i) => `  %kept${i} = call i32 asm sideeffect "v_xor_b32 $0, ${i}, $1", "=v,v"(i32 %id)`)}
  %got = call amdgpu_gfx ${type} @middle(i32 %id)
  %weighed = mul ${type} %got, ${steps(count)}
  %sum0 = call i32 @llvm.vector.reduce.add(${type} %weighed)
${lines(KEPT, (i) => `  %sum${i + 1} = add i32 %sum${i}, %kept${i}`)}
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum${KEPT}, ptr addrspace(1) %at
  ret void
}`;

const total = (count, term) => Array.from({ length: count }, (_, i) => term(i)).reduce((a, b) => a + b);

for (const cpu of ["gfx900", "gfx1100"]) {
  test(`large results pass between wavec and llc on ${cpu}`, needsLlvm, () => {
    for (const count of [33, 41, 64, 136]) {
      const expected = perLane((id) => total(count, (i) => (id + i) * id * i) + total(KEPT, (i) => id ^ i));
      const main = objectOf(shader(count), cpu);
      const [ours, theirs] = [objectOf, (source) => llc(source, cpu, PAL, "obj")];
      for (const [first, second] of [
        [ours, ours],
        [ours, theirs],
        [theirs, ours],
      ]) {
        const code = link([main, first(middle(count), cpu), second(leaf(count), cpu)], "-r");
        const args = [{ system: "globalTable" }, { value: "u32", data: [0] }, { buffer: "u32", count: 64 }];
        const { buffers, findings } = run(code, { shader: "main", grid: [64], workgroup: [64], args });
        assert.deepEqual(findings, []);
        assert.deepEqual([...new Uint32Array(buffers[2].slice().buffer)], expected, `${count} dwords`);
      }
    }
  });
}

const LIMITS = [
  "",
  ROOMY,
  '"amdgpu-num-vgpr"="40"',
  '"amdgpu-flat-work-group-size"="512,512"',
  '"amdgpu-waves-per-eu"="1,1"',
  '"amdgpu-waves-per-eu"="5"',
  `${ROOMY} "amdgpu-waves-per-eu"="3,3" "amdgpu-num-vgpr"="48"`,
  `${ROOMY} "amdgpu-waves-per-eu"="10"`,
];

test("a result goes through memory where llc's does", needsLlvm, () => {
  const counts = [40, 41, 48, 49, 64, 65, 80, 81, 96, 97, 128, 129, 136, 137];
  const source = LIMITS.flatMap((limit, index) =>
    counts.map(
      (count) => `define amdgpu_gfx [${count} x i32] @f${index}_${count}() ${limit} {
  %last = insertvalue [${count} x i32] poison, i32 7, ${count - 1}
  ret [${count} x i32] %last
}`,
    ),
  ).join("\n");
  const inMemory = (assembly) =>
    String(assembly)
      .split(/^(?=f\w+:)/m)
      .filter((code) => linesOf(code, /_store/).length > 0)
      .map((code) => code.split(":")[0]);
  for (const cpu of ["gfx900", "gfx90a", "gfx1030", "gfx1100"])
    assert.deepEqual(inMemory(assemblyOf(source, cpu)), inMemory(llc(source, cpu)), cpu);
});

test("a call is refused if the two sides would look for the result in different places", () => {
  assertRefused(middle(100).replace(ROOMY, ""), "gfx900", /different limits on VGPRs/);
});
