// Named barriers and GDS. The emulator has neither, so these look at m0 and at the descriptor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile } from "../../src/index.ts";
import { assemblyOf, assertRefused, linesOf, llc } from "../graphics/support.ts";
import { needsLlvm } from "../support/environment.ts";
import { kernel, lines, runCode } from "./support.ts";

const HSA = "amdgcn-amd-amdhsa";
const BARRIER = 'target("amdgcn.named.barrier", 0)';
const variable = (name, count) => `@${name} = internal addrspace(3) global [${count} x ${BARRIER}] poison`;
const join = (name) => `call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) ${name})`;
const BARRIER_INSTRUCTION = /^\s*s_(barrier_|get_barrier|wakeup_barrier).*/gm;

const CALLS = [
  "call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) %barrier, i32 %count)",
  join("%barrier"),
  "call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) %barrier, i32 %count)",
  "call void @llvm.amdgcn.s.wakeup.barrier(ptr addrspace(3) %barrier)",
  "call i32 @llvm.amdgcn.s.get.named.barrier.state(ptr addrspace(3) %barrier)",
];

/** In place of each barrier instruction, a copy of its m0 goes to this register or one after it. */
const FIRST_COPY = 90;
function withCopiesOfM0(assembly) {
  let next = FIRST_COPY;
  return assembly.replace(BARRIER_INSTRUCTION, () => `s_mov_b32 s${next++}, m0`);
}

/** Lane i gives the m0 of call i. */
const WATCHED = `
  %barrier = getelementptr ${BARRIER}, ptr addrspace(3) @all, i32 %index
  %r0 = add i32 0, 0
${lines(
  CALLS.length,
  (i) => `  ${CALLS[i]}
  %m${i} = call i32 asm sideeffect "s_mov_b32 $0, s${FIRST_COPY + i}", "=s"()
  %is${i} = icmp eq i32 %id, ${i}
  %r${i + 1} = select i1 %is${i}, i32 %m${i}, i32 %r${i}`,
)}
  %result = add i32 %r${CALLS.length}, 0`;

const SOURCES = {
  constants: kernel(`%index = add i32 1, 1\n%count = add i32 3, 4\n${WATCHED}`),
  "a callee's arguments": `${kernel("%result = call i32 @f(i32 %id, i32 2, i32 7)")}
define hidden i32 @f(i32 %id, i32 %index, i32 %count) noinline {${WATCHED}\n  ret i32 %result\n}`,
};

for (const [name, code] of Object.entries(SOURCES)) {
  test(`m0 names the barrier and its members as with llc, from ${name}`, needsLlvm, () => {
    const cpu = "gfx1250";
    const source = `${variable("all", 5)}\n${code}`;
    const [ours, theirs] = [assemblyOf, llc].map((compiler) => String(compiler(source, cpu, HSA)));
    const mnemonics = (assembly) => linesOf(assembly, /^s_.*barrier/).map((line) => line.split(" ")[0]);
    assert.deepEqual(mnemonics(ours), mnemonics(theirs));
    for (const assembly of [ours, theirs]) {
      assert.match(assembly, /\.amdhsa_named_barrier_count 2/);
      const rest = assemble(withCopiesOfM0(assembly), { cpu, filetype: "hsaco" });
      assert.deepEqual(runCode(rest).slice(0, 5), [0x70003, 3, 0x70003, 3, 3]);
    }
  });
}

const m0Constants = (assembly) => linesOf(assembly, /^s_movk?_[bi]32 m0/).map((line) => Number(line.split(" ")[2]));

test("a kernel has its own barriers after those of its callees, and they take no LDS", () => {
  const source = `${variable("shared", 1)}\n${variable("many", 4)}\n${variable("few", 1)}
declare void @elsewhere()
define void @f() noinline { ${join("@shared")} ret void }
define amdgpu_kernel void @both() { ${join("@many")} call void @f() ret void }
define amdgpu_kernel void @alone() { ${join("@few")} ret void }
define amdgpu_kernel void @open() { call void @elsewhere() ret void }
define amdgpu_kernel void @none() { ret void }`;
  const { output, functions } = compile(source, { cpu: "gfx1250" });
  assert.deepEqual(m0Constants(output), [1, 2, 1]);
  assert.deepEqual(output.match(/(?<=named_barrier_count )\d/g), ["2", "1", "1", "0"]);
  assert.deepEqual(new Set(functions.map(({ lds }) => lds)), new Set([0]));
});

test("more barriers than the chip has are refused", () => {
  const source = (count) => `${variable("all", count)}\ndefine amdgpu_kernel void @k() { ${join("@all")} ret void }`;
  assertRefused(source(17), "gfx1250", /needs 17 named barriers, but gfx1250 has 16/, HSA);
  assertRefused(source(1), "gfx1100", /named barriers/, HSA);
});

const GDS = `@pair = addrspace(2) global [2 x i32] poison, align 32
@one = addrspace(2) global i32 poison
define amdgpu_cs void @main() "amdgpu-gds-size"="100" {
  atomicrmw add ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @pair, i32 1), i32 5 monotonic
  atomicrmw add ptr addrspace(2) @one, i32 5 monotonic
  ret void
}`;

test("GDS variables follow the bytes that the attribute asks for, and m0 bounds them all", () => {
  for (const cpu of ["gfx700", "gfx900", "gfx1100"]) {
    const assembly = assemblyOf(GDS, cpu);
    assert.ok(m0Constants(assembly).includes(140));
    assert.equal(linesOf(assembly, /^ds_add_u32 .* gds$/).length, 2);
    assert.deepEqual(assembly.match(/(?<=v\d+, )0x8[48]\b/g), ["0x84", "0x88"]);
  }
  assertRefused(GDS.replace("amdgpu_cs ", ""), "gfx900", /only a kernel or a shader/);
});
