import { INTERP, unpackWaitcnt } from "../../controls.ts";
import { encodedDwords } from "../../encoder.ts";
import { Feature } from "../../features.ts";
import { mnemonic } from "../../opcode.ts";
import { Role } from "../footprint.ts";
import {
  Fix,
  type HazardRow,
  Link,
  type Primer,
  SA_SDST,
  side,
  type Test,
  VA_SDST,
  VA_VCC,
  VA_VDST,
  VM_VSRC,
} from "../hazard-rule.ts";
import { Kind } from "../kinds.ts";
import { afterWmma } from "../matrix-timing.ts";
import { chips, having, inWave64, isNot, named, VECTOR_MEMORY_OR_EXPORT, valuWrites } from "./conditions.ts";

const S_WAITCNT = mnemonic("s_waitcnt");
const S_WAITCNT_VSCNT = mnemonic("s_waitcnt_vscnt");
const V_NOP = mnemonic("v_nop");

const waitsForAll: Test = ({ instruction }) => instruction.opcode.id === S_WAITCNT && instruction.immediate === 0;
const waitsForScalarLoads: Test = ({ instruction, target }) =>
  instruction.opcode.id === S_WAITCNT && unpackWaitcnt(target, instruction.immediate).lgkm === 0;
const waitsForStores: Test = ({ instruction }) =>
  instruction.opcode.id === S_WAITCNT_VSCNT && instruction.immediate === 0;
const isRealWork: Test = ({ instruction }) => instruction.opcode.id !== V_NOP;
const ADDRESSED_VMEM = Kind.Buffer | Kind.Image | Kind.Segment;

function branchRows(name: string, before: number, after: number): HazardRow[] {
  const on = having(Feature.LdsBranchVmemWarHazard);
  const storeWait = side(Kind.Wait, 0, waitsForStores);
  return [
    { name, on, first: side(before), endedBy: [side(after), storeWait] },
    {
      name,
      on,
      reason: "across a branch, LDS and vector memory accesses can overtake each other",
      link: Link.During,
      first: side(Kind.Branch),
      second: side(after),
      endedBy: [side(before | after), storeWait],
      fix: Fix.StoreWait,
    },
  ];
}

const CALLS = [mnemonic("s_swappc_b64"), mnemonic("s_call_b64")];
const SGPR_FLUSHERS = side(Kind.Smem | Kind.Buffer | Kind.Image);
const PRIMED_READ = "after the vector ALU has read an SGPR, a new value of it may not be forwarded";

export const RDNA_ROWS: readonly HazardRow[] = [
  {
    name: "vmem-to-scalar-write",
    on: having(Feature.VmemToScalarWriteHazard),
    reason: "a memory instruction may not have read its SGPRs yet",
    first: side(Kind.Vmem | Kind.Ds, Role.ReadScalar),
    second: side(Kind.Salu | Kind.Smem, Role.WriteScalar, null, Role.Result),
    endedBy: [side(Kind.Valu), side(Kind.Wait, 0, waitsForAll)],
    depctr: VM_VSRC,
  },
  {
    name: "smem-to-vector-write",
    on: having(Feature.SmemToVectorWriteHazard),
    reason: "a scalar load may not have read its SGPRs yet",
    first: side(Kind.Smem, Role.ReadScalar),
    second: valuWrites(Role.WriteScalar),
    endedBy: [side(Kind.Salu, 0, isNot(Kind.Wait)), side(Kind.Wait, 0, waitsForScalarLoads)],
    fix: Fix.ScalarMove,
  },
  {
    name: "exec-read-to-cmpx",
    on: having(Feature.VcmpxExecWarHazard),
    reason: "the vector ALU can write exec before an earlier instruction has read it",
    first: side(Kind.Scalar | Kind.Memory, Role.ReadExec),
    second: valuWrites(Role.WriteExec),
    endedBy: [side(Kind.Valu, Role.WriteScalar, isNot(Kind.LaneAccess))],
    depctr: SA_SDST,
  },
  ...branchRows("lds-branch-vmem", Kind.Ds, ADDRESSED_VMEM),
  ...branchRows("vmem-branch-lds", ADDRESSED_VMEM, Kind.Ds),
  {
    name: "nsa-to-buffer",
    on: having(Feature.NsaToVmemBug),
    reason: "a long image instruction corrupts the offset of the buffer access after it",
    first: side(Kind.Image, 0, ({ instruction, target }) => encodedDwords(instruction, target) >= 4),
    second: side(Kind.Buffer, 0, ({ instruction }) => (instruction.immediate & 6) !== 0),
    distance: 1,
  },
  {
    name: "float-atomic-to-denorm-mode",
    on: chips("10"),
    reason: "a float atomic reads the denormal mode late",
    first: side(Kind.Vmem, 0, named(/atomic_(f(min|max|cmpswap)|\w+_f(32|64))/)),
    second: side(Kind.Control, 0, named(/^s_denorm_mode/)),
    distance: 3,
    endedBy: [side(Kind.Valu | Kind.Wait)],
  },
  {
    name: "cmpx-to-permlane",
    on: having(Feature.VcmpxPermlaneHazard),
    reason: "a permute doesn't wait for a compare to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Permlane),
    endedBy: [side(Kind.Valu, 0, isRealWork)],
    fix: Fix.VectorMove,
  },
  {
    name: "transcendental-use",
    on: having(Feature.ValuTransUseHazard),
    reason: "the vector ALU doesn't wait for a transcendental's result",
    first: side(Kind.Transcendental, Role.WriteVgpr),
    second: side(Kind.Valu, Role.ReadVgpr),
    distance: 6,
    counts: Kind.Valu,
    transcendentals: 2,
    endedBy: [side(VECTOR_MEMORY_OR_EXPORT)],
    depctr: VA_VDST,
  },
  ...[
    { first: valuWrites(Role.WriteVgpr), distance: 3 },
    { first: side(Kind.Salu, Role.WriteExec), distance: 3, link: Link.Continues },
    {
      reason: "of two results written under different exec masks, one may be forwarded only in part",
      first: valuWrites(Role.WriteVgpr),
      second: side(Kind.Valu, Role.ReadVgpr),
      distance: 5,
      link: Link.AlsoUses,
    },
  ].map((stage) => ({
    ...stage,
    name: "partial-forwarding",
    on: inWave64("11"),
    counts: Kind.Valu,
    endedBy: [side(VECTOR_MEMORY_OR_EXPORT)],
    endedByOverwrite: true,
    depctr: VA_VDST,
  })),
  ...[
    { first: side(Kind.Salu, Role.WriteSgpr | Role.WriteVcc), depctr: SA_SDST },
    { first: valuWrites(Role.WriteSgpr), depctr: VA_SDST },
    { first: valuWrites(Role.WriteVcc), depctr: VA_VCC },
  ].map((writer) => ({
    ...writer,
    name: "mask-write",
    on: inWave64("11"),
    reason: "after the vector ALU has read an SGPR as a lane mask, a new value of it may not be forwarded",
    second: side(Kind.Any, Role.ReadSgpr | Role.ReadVcc),
    primed: true,
  })),
  {
    name: "valu-to-lds-direct",
    on: chips("11-120"),
    reason: "a parameter load can write its register before the vector ALU is done with it",
    first: side(Kind.Valu, Role.ReadVgpr | Role.WriteVgpr),
    second: side(Kind.LdsDirect, Role.WriteVgpr),
    distance: 15,
    counts: Kind.Valu,
    needs: (_first, { instruction }, _access, elapsed) =>
      INTERP.waitVaVdst.get(instruction.control) > elapsed ? 15 : 0,
    endedBy: [
      side(VECTOR_MEMORY_OR_EXPORT),
      side(Kind.LdsDirect, 0, ({ instruction }) => INTERP.waitVaVdst.get(instruction.control) === 0),
    ],
    depctr: VA_VDST,
    fix: Fix.OwnWait,
  },
  {
    name: "vmem-to-lds-direct",
    on: chips("11-120"),
    reason: "a parameter load can write its register before a memory instruction has read it",
    first: side(Kind.Vmem | Kind.Ds, Role.ReadVgpr | Role.WriteVgpr),
    second: side(Kind.LdsDirect, Role.WriteVgpr, (footprint) => !drainsSources(footprint)),
    endedBy: [side(Kind.Valu | Kind.Export), side(Kind.Wait, 0, waitsForAll), side(Kind.LdsDirect, 0, drainsSources)],
    depctr: VM_VSRC,
  },
  {
    name: "wmma-result",
    on: chips("11-"),
    reason: "a matrix operation's result isn't forwarded to the factors of the next",
    first: side(Kind.Matrix, Role.WriteVgpr),
    second: side(Kind.Matrix, Role.ReadVgpr),
    distance: 1,
    counts: Kind.Valu,
    needs: (_first, { instruction, role }, access) => {
      const isIndex = role[access] & Role.Source2 && instruction.opcode.name.startsWith("v_swmmac");
      return role[access] & (Role.Source0 | Role.Source1) || isIndex ? 1 : 0;
    },
    fix: Fix.VectorNops,
  },
  {
    name: "salu-sgpr-forwarding",
    on: chips("120"),
    reason: PRIMED_READ,
    // LLVM lets a callee read the return address at once.
    first: side(Kind.Salu, Role.WriteSgpr, ({ instruction }) => !CALLS.includes(instruction.opcode.id)),
    second: side(Kind.Valu | Kind.Scalar, Role.ReadSgpr),
    endedBy: [SGPR_FLUSHERS],
    depctr: SA_SDST,
    primed: true,
    endsAtCalls: true,
  },
  {
    name: "salu-vcc-forwarding",
    on: chips("120"),
    reason: PRIMED_READ,
    first: side(Kind.Salu, Role.WriteVcc),
    second: side(Kind.Valu | Kind.Scalar, Role.ReadVcc),
    endedBy: [SGPR_FLUSHERS, valuWrites(Role.WriteVcc)],
    depctr: SA_SDST,
    primed: true,
    endsAtCalls: true,
  },
  {
    name: "valu-sgpr-forwarding",
    on: chips("120"),
    reason: PRIMED_READ,
    first: valuWrites(Role.WriteSgpr),
    second: side(Kind.Valu, Role.ReadSgpr),
    endedBy: [SGPR_FLUSHERS],
    endedByScalarUse: Role.ReadSgpr,
    depctr: VA_SDST,
    primed: true,
    endsAtCalls: true,
  },
  {
    name: "valu-vcc-forwarding",
    on: chips("120"),
    reason: PRIMED_READ,
    first: valuWrites(Role.WriteVcc),
    second: side(Kind.Valu, Role.ReadVcc),
    endedBy: [SGPR_FLUSHERS],
    endedByScalarUse: Role.ReadVcc | Role.WriteVcc,
    depctr: VA_VCC,
    primed: true,
    endsAtCalls: true,
  },
  ...[
    { first: side(Kind.Transcendental, Role.WriteVgpr | Role.WriteSgpr), roles: Role.ReadVgpr | Role.ReadSgpr },
    { first: side(Kind.Transcendental, Role.ReadVgpr), roles: Role.WriteVgpr },
  ].map(({ first, roles }) => ({
    name: "transcendental-overlap",
    on: chips("1250"),
    reason: "a transcendental runs alongside the next vector operation",
    first,
    // LLVM overlooks what a pair writes, so only a compiler minds that.
    second: side(
      Kind.Valu,
      roles,
      ({ kinds, cautious, instruction }) =>
        !(kinds & Kind.Transcendental) && (cautious || roles !== Role.WriteVgpr || instruction.paired === null),
    ),
    distance: 1,
    counts: Kind.Valu,
    fix: Fix.VectorNops,
  })),
  ...[
    { first: side(Kind.Matrix, Role.WriteVgpr), roles: Role.ReadVgpr | Role.WriteVgpr },
    { first: side(Kind.Matrix, Role.ReadVgpr, null, Role.Source0 | Role.Source1), roles: Role.WriteVgpr },
  ].map(({ first, roles }) => ({
    name: "wmma-overlap",
    on: chips("1250"),
    reason: "a matrix operation runs alongside the vector operations after it",
    first,
    second: side(Kind.Valu, roles),
    distance: 9,
    counts: Kind.Valu,
    needs: afterWmma,
    fix: Fix.VectorNops,
  })),
];

/** gfx12's parameter loads can wait for memory instructions to read their sources. */
function drainsSources({ instruction, target }: Parameters<Test>[0]): boolean {
  return target.generation >= 12 && INTERP.waitVmVsrc.get(instruction.control) === 0;
}

export const PRIMERS: readonly Primer[] = [
  { on: inWave64("11"), by: side(Kind.Valu, Role.ReadSgpr | Role.ReadVcc, null, Role.LaneMask), lasting: false },
  { on: chips("120"), by: side(Kind.Valu, Role.ReadSgpr | Role.ReadVcc), lasting: true },
];
