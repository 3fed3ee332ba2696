// Every kind of access that the memory model tells apart, as IR and as what `memoryRules` takes.
import { AtomicOp, atomicInfo, Flag, Ordering, Scope } from "../../src/ir/ops.ts";
import { Feature } from "../../src/isa/features.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { Counter, Wait } from "../../src/isa/sync/counters.ts";
import { Kind, kindsOf } from "../../src/isa/sync/kinds.ts";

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
export const METADATA = `!0 = !{i32 1}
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
        ir: `%unused = cmpxchg ${pointer}, i32 %v, i32 ${space === 5 ? 1 : "%v"} ${sync} ${name} ${failure}`,
      };
    }
  }
}

export function* cases(target, withPrivateAtomics = false) {
  const spaces = target.has(Feature.FlatInstructions) ? [0, 1, 3] : [1, 3];
  const atomicSpaces = withPrivateAtomics ? [...spaces, 5] : spaces;
  for (const [scopeName, scope] of Object.entries(SCOPES)) {
    for (const oneSpace of [false, true]) {
      const sync = `syncscope("${oneSpace ? `${scopeName}-one-as`.replace(/^-/, "") : scopeName}")`;
      for (const space of atomicSpaces) yield* atomicCases(space, sync, scope, oneSpace);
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
export const accessStep = (modifiers: number) => `access ${modifiers & CACHE_BITS}`;

/** Cache operations as they are, accesses by their cache bits, and each run of waits by its counters. */
export function stepsOf(instructions, target) {
  const steps = [];
  const wait = new Wait();
  for (const instruction of [...instructions, "end"]) {
    const kinds = typeof instruction === "string" ? 0 : kindsOf(instruction.opcode);
    if (kinds & Kind.Wait) wait.include(instruction, target);
    if (kinds & Kind.Wait || (kinds !== 0 && (kinds & Kind.Memory) === 0)) continue;
    // These wait for an access to read its sources, which is about registers and not about memory.
    wait.drop(Counter.Export);
    if (instruction === "end") wait.drop(Counter.Translation);
    if (wait.counters !== 0) steps.push(`wait ${wait.counts.join()}`);
    wait.clear();
    if (kinds === 0) steps.push(instruction);
    else
      steps.push(kinds & Kind.CacheControl ? printInstruction(instruction, target) : accessStep(instruction.modifiers));
  }
  return steps;
}
