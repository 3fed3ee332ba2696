import assert from "node:assert/strict";
import { test } from "node:test";
import { AtomicOp, atomicInfo, Flag, Ordering, Scope } from "../../src/ir/ops.ts";
import { Feature } from "../../src/isa/features.ts";
import { parseInstruction } from "../../src/isa/parser.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { Counter, Wait } from "../../src/isa/sync/counters.ts";
import { Kind, kindsOf } from "../../src/isa/sync/kinds.ts";
import { barrierCode, memoryRules } from "../../src/machine/finish/memory-model.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { linesOf, targetOf } from "./support.ts";

const ORDERINGS = {
  unordered: Ordering.Unordered,
  monotonic: Ordering.Monotonic,
  acquire: Ordering.Acquire,
  release: Ordering.Release,
  acq_rel: Ordering.AcquireRelease,
  seq_cst: Ordering.SequentiallyConsistent,
};
const SCOPES = {
  singlethread: Scope.SingleThread,
  wavefront: Scope.Wavefront,
  workgroup: Scope.Workgroup,
  cluster: Scope.Cluster,
  agent: Scope.Agent,
  "": Scope.System,
};
const METADATA = `!0 = !{i32 1}
!1 = !{!"amdgpu-synchronize-as", !"local"}
!2 = !{!"amdgpu-synchronize-as", !"global"}`;

function* atomicCases(space: number, sync: string, scope: Scope, oneSpace: boolean) {
  const pointer = `ptr addrspace(${space}) %p`;
  for (const [name, ordering] of Object.entries(ORDERINGS)) {
    const access = { info: atomicInfo(ordering, scope, oneSpace), space, flags: 0, returns: false };
    if (!/rel/.test(name))
      yield { ...access, kind: "load", ir: `%r = load atomic i32, ${pointer} ${sync} ${name}, align 4` };
    if (!/acq/.test(name))
      yield { ...access, kind: "store", ir: `store atomic i32 %v, ${pointer} ${sync} ${name}, align 4` };
    if (name === "unordered") continue;
    const rmw = `atomicrmw xchg ${pointer}, i32 %v ${sync} ${name}`;
    yield { ...access, kind: "rmw", ir: `%unused = ${rmw}` };
    yield { ...access, kind: "rmw", returns: true, ir: `%r = ${rmw}` };
    for (const failure of /monotonic|release/.test(name) ? ["acquire", "seq_cst"] : []) {
      const info = atomicInfo(ordering, scope, oneSpace, AtomicOp.Xchg, ORDERINGS[failure]);
      yield {
        ...access,
        kind: "rmw",
        info,
        ir: `%unused = cmpxchg ${pointer}, i32 %v, i32 %v ${sync} ${name} ${failure}`,
      };
    }
  }
}

function* cases(target) {
  const spaces = target.has(Feature.FlatInstructions) ? [0, 1, 3] : [1, 3];
  for (const [scopeName, scope] of Object.entries(SCOPES)) {
    for (const oneSpace of [false, true]) {
      const sync = `syncscope("${oneSpace ? `${scopeName}-one-as`.replace(/^-/, "") : scopeName}")`;
      for (const space of spaces) yield* atomicCases(space, sync, scope, oneSpace);
      for (const name of ["acquire", "release", "acq_rel", "seq_cst"]) {
        const fence = { kind: "fence", info: atomicInfo(ORDERINGS[name], scope, oneSpace), space: 0, returns: false };
        yield { ...fence, flags: 0, ir: `fence ${sync} ${name}` };
        yield { ...fence, flags: Flag.FenceLocal, ir: `fence ${sync} ${name}, !mmra !1` };
        yield { ...fence, flags: Flag.FenceGlobal, ir: `fence ${sync} ${name}, !mmra !2` };
      }
    }
  }
  for (const space of [...spaces, 5]) {
    for (const flags of [0, Flag.Volatile, Flag.NonTemporal, Flag.Volatile | Flag.NonTemporal]) {
      const [volatile, hint] = [
        flags & Flag.Volatile ? "volatile" : "",
        flags & Flag.NonTemporal ? ", !nontemporal !0" : "",
      ];
      const access = { info: 0, space, flags, returns: false };
      yield { ...access, kind: "load", ir: `%r = load ${volatile} i32, ptr addrspace(${space}) %p${hint}` };
      yield { ...access, kind: "store", ir: `store ${volatile} i32 %v, ptr addrspace(${space}) %p${hint}` };
    }
  }
}

const CACHE_BITS = 0x1ff;
const accessStep = (modifiers: number) => `access ${modifiers & CACHE_BITS}`;

/** Cache operations as they are, accesses by their cache bits, and each run of waits by its counters. */
function stepsOf(instructions, target) {
  const steps = [];
  const wait = new Wait();
  for (const instruction of [...instructions, "end"]) {
    const kinds = typeof instruction === "string" ? 0 : kindsOf(instruction.opcode);
    if (kinds & Kind.Wait) wait.include(instruction, target);
    if (kinds & Kind.Wait || (kinds !== 0 && (kinds & Kind.Memory) === 0)) continue;
    // gfx6 waits for a store to read its data, which is about registers and not about memory.
    wait.drop(Counter.Export);
    if (wait.counters !== 0) steps.push(`wait ${wait.counts.join()}`);
    wait.clear();
    if (kinds === 0) steps.push(instruction);
    else
      steps.push(kinds & Kind.CacheControl ? printInstruction(instruction, target) : accessStep(instruction.modifiers));
  }
  return steps;
}

const CHIPS = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx90a +tgsplit", "gfx942", "gfx1030"];
CHIPS.push("gfx1030 +cumode", "gfx1100", "gfx1201", "gfx1201 +cumode", "gfx1250");

for (const chip of CHIPS) {
  test(`${chip}: every ordering, scope and space has llc's waits, cache operations and cache bits`, needsLlvm, () => {
    const target = targetOf(chip);
    const all = [...cases(target)];
    // One function for each kind of pointer keeps llc quick. At -O0 it drops no wait, and a fence parts the cases.
    const spaces = [...new Set(all.map((each) => each.space))];
    const ordered = spaces.flatMap((space) => all.filter((each) => each.space === space));
    const body = (each, index) => `fence seq_cst
      call void asm sideeffect "; begin", ""()
      ${each.ir.replace(/^%\w+/, `%r${index}`)}
      call void asm sideeffect "; end", ""()
      ${each.ir.startsWith("%r") ? `call void asm sideeffect "", "v"(i32 %r${index})` : ""}`;
    const functions = spaces.map(
      (space) => `define void @in${space}(ptr addrspace(${space}) %p, i32 %v) {
        ${ordered.flatMap((each, index) => (each.space === space ? body(each, index) : [])).join("\n")}
        ret void
      }`,
    );
    const [cpu, features = ""] = chip.split(" ");
    const flags = ["-O0", "-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, `-mattr=${features}`];
    const assembly = String(llvm("llc", flags, `${functions.join("\n")}\n${METADATA}`));
    const regions = [...assembly.matchAll(/; begin(.*?); end/gs)];
    assert.equal(regions.length, ordered.length);

    const differences = [];
    for (const [index, each] of ordered.entries()) {
      const lines = linesOf(regions[index][1].replace(/;.*/g, ""));
      const expected = stepsOf(
        lines.map((line) => parseInstruction(line, target)),
        target,
      );
      const { before, modifiers, after } = memoryRules(target, each);
      const actual = stepsOf([...before, ...(each.kind === "fence" ? [] : [accessStep(modifiers)]), ...after], target);
      if (actual.join() !== expected.join())
        differences.push(`${each.ir}: ${actual.join("; ")}, not ${expected.join("; ")}`);
    }
    assert.deepEqual(differences.slice(0, 4), []);
  });
}

test("a barrier is split on gfx12, and left out for a workgroup of one wave", () => {
  const print = (chip: string, size: number) =>
    barrierCode(targetOf(chip), size).map((instruction) => printInstruction(instruction, targetOf(chip)));
  assert.deepEqual(print("gfx1100", 64), ["s_barrier"]);
  assert.deepEqual(print("gfx900", 64), []);
  assert.deepEqual(print("gfx1201", 64), ["s_barrier_signal -1", "s_barrier_wait 0xffff"]);
});
