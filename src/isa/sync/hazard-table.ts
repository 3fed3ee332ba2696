// Every pair of instructions that the hardware doesn't keep apart by itself.
import { Family, inRange } from "../chips.ts";
import { HardwareRegister, HWREG, INTERP, SDWA, SdwaSelect, unpackWaitcnt } from "../controls.ts";
import { encodedDwords } from "../encoder.ts";
import { Feature } from "../features.ts";
import { Encoding, Modifier } from "../instruction.ts";
import { canonicalName, Format, mnemonic, OpcodeFlag } from "../opcode.ts";
import { codeOf, dwordsOf, NONE, operand, Reg } from "../operand.ts";
import type { Target } from "../target.ts";
import { loadsToLds, usesGds } from "./counters.ts";
import { Role } from "./footprint.ts";
import {
  type Distance,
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
} from "./hazard-rule.ts";
import { Kind } from "./kinds.ts";
import {
  afterAccumulatorRead,
  afterAgprRead,
  afterAgprResult,
  afterMatrixResult,
  afterWmma,
  isDoubleMatrix,
} from "./matrix-timing.ts";

const chips = (range: string) => (target: Target) => inRange(target.chip, range);
const having = (feature: Feature) => (target: Target) => target.has(feature);
const inWave64 = (range: string) => (target: Target) => target.waveSize === 64 && inRange(target.chip, range);
const mayReplay = (target: Target): boolean => target.xnack === "any" || target.xnack === "on";

function named(pattern: RegExp): Test {
  const answers = new Map<number, boolean>();
  return ({ instruction: { opcode } }) => {
    if (!answers.has(opcode.id)) answers.set(opcode.id, pattern.test(canonicalName(opcode.id)));
    return answers.get(opcode.id)!;
  };
}

const S_WAITCNT = mnemonic("s_waitcnt");
const S_WAITCNT_VSCNT = mnemonic("s_waitcnt_vscnt");
const V_NOP = mnemonic("v_nop");

const isNot = (kinds: number): Test => {
  return (footprint) => (footprint.kinds & kinds) === 0;
};
const stores: Test = ({ instruction }) => (instruction.opcode.flags & OpcodeFlag.Store) !== 0;
const hasResult: Test = ({ instruction }) => instruction.dst !== NONE;
const overwritesSource: Test = (footprint) => footprint.overwritesSource();
const waitsForAll: Test = ({ instruction }) => instruction.opcode.id === S_WAITCNT && instruction.immediate === 0;
const waitsForScalarLoads: Test = ({ instruction, target }) =>
  instruction.opcode.id === S_WAITCNT && unpackWaitcnt(target, instruction.immediate).lgkm === 0;
const waitsForStores: Test = ({ instruction }) =>
  instruction.opcode.id === S_WAITCNT_VSCNT && instruction.immediate === 0;
const isRealWork: Test = ({ instruction }) => instruction.opcode.id !== V_NOP;
const writesWholeVcc: Test = ({ instruction: { dst, sdst } }) =>
  dst === operand(Reg.VccLo, 2) || sdst === operand(Reg.VccLo, 2);

/** More than 64 bits of data are read a cycle late, unless a buffer's scalar offset has delayed the store. */
const storesWideData: Test = (footprint) => {
  const { sources } = footprint.instruction;
  if (!stores(footprint)) return false;
  if ((footprint.kinds & Kind.Buffer) === 0) return dwordsOf(sources[2] ?? NONE) > 2;
  return dwordsOf(sources[3] ?? NONE) > 2 && (sources[2] === NONE || codeOf(sources[2]) > Reg.ExecHi);
};

const isByteConversion = named(/^v_cvt_(sr_[fb][pf]8|scalef32_sr_[fb][pf]8)/);
const isNibbleConversion = named(/^v_cvt_scalef32_(sr_)?pk_fp4/);
const shiftsResult: Test = (footprint) => {
  const { encoding, control, modifiers, opcode } = footprint.instruction;
  if (encoding === Encoding.Sdwa) return SDWA.dstSelect.get(control) !== SdwaSelect.Dword;
  if (opcode.format === Format.Vop3p)
    return (modifiers & Modifier.OpSelHi) !== 0 && (footprint.kinds & Kind.Matrix) === 0;
  if (modifiers & Modifier.OpSelDst) return true;
  if (modifiers & (Modifier.OpSel << 2) && isByteConversion(footprint)) return true;
  return footprint.target.family === Family.Gfx950 && isNibbleConversion(footprint);
};

const readsM0Early = named(/^s_movrel|^ds_\w+_addtid|^v_interp/);
const isTrace = named(/^s_ttracedata/);

const sameHardwareRegister =
  (distance: (target: Target) => number): Distance =>
  (first, { instruction, target }) =>
    HWREG.id.get(first.immediate) === HWREG.id.get(instruction.immediate) ? distance(target) : 0;

const valuWrites = (roles: number) => side(Kind.Valu, roles);
const VECTOR_MEMORY_OR_EXPORT = Kind.Vmem | Kind.Ds | Kind.Export;
const ADDRESSED_VMEM = Kind.Buffer | Kind.Image | Kind.Segment;

/** With XNACK, a fault replays a whole run of memory instructions of one unit, so their sources must survive it. */
function replayRows(unit: string, kinds: number, on: (target: Target) => boolean): HazardRow[] {
  const common = {
    name: `${unit}-replay`,
    on,
    reason: "a page fault replays both, and by then a source may have been overwritten",
    endedBy: [side(Kind.Any, 0, isNot(kinds))],
  };
  const overwriter = side(kinds, Role.Write);
  return [
    // LLVM looks only five instructions back. Unless XNACK is surely on, a checker asks no more of code than that.
    {
      ...common,
      on: (target) => on(target) && target.xnack !== "on",
      first: side(kinds, Role.Read, hasResult),
      second: overwriter,
      distance: 5,
      needs: (_first, _second, _access, elapsed) => elapsed + 1,
      checkerOnly: true,
    },
    {
      ...common,
      on: (target) => on(target) && target.xnack === "on",
      first: side(kinds, Role.Read, hasResult),
      second: overwriter,
      checkerOnly: true,
    },
    { ...common, first: side(kinds, Role.Read), second: overwriter, cautious: true },
    { ...common, first: side(kinds, 0, overwritesSource), second: side(kinds) },
    { ...common, first: side(kinds, 0, hasResult), second: side(kinds, 0, overwritesSource) },
    {
      ...common,
      reason: "a page fault replays both, and the load may then see what was stored",
      first: side(kinds, 0, hasResult),
      second: side(kinds, 0, stores),
    },
  ];
}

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

const GCN_ROWS: readonly HazardRow[] = [
  ...replayRows("scalar", Kind.Smem, mayReplay),
  ...replayRows("vector", Kind.Vmem, (target) => mayReplay(target) && target.generation <= 9),
  {
    name: "valu-sgpr-to-smem",
    on: chips("6"),
    reason: "scalar memory doesn't wait for the vector ALU to write an SGPR",
    first: valuWrites(Role.WriteScalar),
    second: side(Kind.Smem, Role.ReadScalar),
    distance: 4,
  },
  {
    name: "salu-to-buffer-smem",
    on: chips("6"),
    reason: "a scalar buffer load reads its descriptor early",
    first: side(Kind.Salu, Role.WriteScalar),
    second: side(Kind.Smem, Role.ReadScalar, named(/^s_buffer/)),
    distance: 4,
  },
  {
    name: "valu-sgpr-to-vmem",
    on: chips("8-9"),
    reason: "vector memory doesn't wait for the vector ALU to write an SGPR",
    first: valuWrites(Role.WriteScalar),
    second: side(Kind.Vmem, Role.ReadScalar),
    distance: 5,
  },
  {
    name: "valu-sgpr-to-vmem",
    on: chips("6-7"),
    first: valuWrites(Role.WriteScalar),
    second: side(Kind.Vmem, Role.ReadScalar),
    distance: 5,
    cautious: true,
  },
  {
    name: "vgpr-to-dpp",
    on: chips("8-9"),
    reason: "DPP reads registers before a new result is forwarded",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.Dpp, Role.ReadVgpr),
    distance: 2,
  },
  {
    name: "vgpr-to-dpp",
    on: chips("8-9"),
    // Lanes that DPP leaves out keep the destination's old value, which is a read too.
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.Dpp, Role.WriteVgpr),
    distance: 2,
    cautious: true,
  },
  {
    name: "exec-to-dpp",
    on: chips("8-9"),
    reason: "DPP doesn't wait for the vector ALU to write exec",
    first: side(Kind.Valu, Role.WriteExec),
    second: side(Kind.Dpp),
    distance: 5,
  },
  {
    name: "vcc-to-div-fmas",
    on: chips("6-9"),
    reason: "v_div_fmas doesn't wait for the vector ALU to write vcc",
    first: valuWrites(Role.WriteVcc),
    second: side(Kind.DivFmas),
    distance: 4,
  },
  {
    name: "valu-sgpr-to-lane-select",
    on: chips("6-9"),
    reason: "a lane number is read before the vector ALU has written it",
    first: valuWrites(Role.WriteScalar),
    second: side(Kind.LaneAccess, Role.ReadScalar, null, Role.Source1),
    distance: 4,
  },
  {
    name: "setreg-to-getreg",
    on: chips("6-9"),
    reason: "a hardware register takes time to change",
    first: side(Kind.SetReg),
    second: side(Kind.GetReg),
    distance: 2,
    needs: sameHardwareRegister(() => 2),
  },
  {
    name: "setreg-to-setreg",
    on: chips("6-9"),
    reason: "a hardware register takes time to change",
    first: side(Kind.SetReg),
    second: side(Kind.SetReg),
    distance: 2,
    needs: sameHardwareRegister((target) => (target.generation <= 7 ? 1 : 2)),
  },
  {
    name: "setreg-to-rfe",
    on: chips("8-9"),
    reason: "the trap status takes time to change",
    first: side(
      Kind.SetReg,
      0,
      ({ instruction }) => HWREG.id.get(instruction.immediate) === HardwareRegister.TrapStatus,
    ),
    second: side(Kind.Salu, 0, named(/^s_rfe/)),
    distance: 1,
  },
  {
    name: "wide-store-data",
    on: chips("7-90a"),
    reason: "a store of more than 64 bits reads its data late",
    first: side(Kind.Buffer | Kind.Flat | Kind.Segment, Role.ReadVector, storesWideData, Role.Data),
    second: valuWrites(Role.WriteVector),
    distance: 1,
  },
  {
    name: "m0-to-message",
    on: chips("8-9"),
    reason: "messages and GDS don't wait for the scalar ALU to write m0",
    first: side(Kind.Salu, Role.WriteM0),
    second: side(Kind.Control | Kind.Ds, 0, (footprint) =>
      footprint.kinds & Kind.Ds
        ? usesGds(footprint.instruction)
        : !!(footprint.kinds & Kind.Message) || isTrace(footprint),
    ),
    distance: 1,
  },
  {
    name: "m0-to-lds",
    on: chips("9"),
    reason: "it doesn't wait for the scalar ALU to write m0",
    first: side(Kind.Salu, Role.WriteM0),
    second: side(Kind.Any, 0, (footprint) =>
      footprint.kinds & Kind.Vmem ? loadsToLds(footprint.instruction) : readsM0Early(footprint),
    ),
    distance: 1,
  },
  {
    name: "half-vcc-to-vccz",
    on: chips("6-9"),
    reason: "writing half of vcc leaves vccz as it was",
    first: side(Kind.Salu | Kind.Valu | Kind.Smem, Role.WriteVcc, (footprint) => !writesWholeVcc(footprint)),
    second: side(Kind.ReadsVccz),
    endedBy: [side(Kind.Any, Role.WriteVcc, writesWholeVcc)],
    fix: Fix.RewriteVcc,
  },
  {
    name: "smem-to-vccz",
    on: chips("6-7"),
    // A scalar load that finishes can corrupt vccz.
    first: side(Kind.Smem),
    second: side(Kind.ReadsVccz),
    fix: Fix.RewriteVcc,
    cautious: true,
  },
];

const CDNA_ROWS: readonly HazardRow[] = [
  {
    name: "wide-store-data",
    on: chips("94"),
    reason: "a store of more than 64 bits reads its data late",
    first: side(Kind.Buffer | Kind.Flat | Kind.Segment, Role.ReadVector, storesWideData, Role.Data),
    second: valuWrites(Role.WriteVector),
    distance: 2,
  },
  {
    name: "transcendental-forwarding",
    on: chips("94"),
    reason: "a transcendental's result isn't forwarded to the other vector operations",
    first: side(Kind.Transcendental, Role.WriteVgpr),
    second: side(Kind.Valu, Role.ReadVgpr, isNot(Kind.Transcendental)),
    distance: 1,
  },
  {
    name: "shifted-result-forwarding",
    on: chips("94"),
    reason: "a result that goes to part of a register is forwarded before it is in place",
    first: side(Kind.Valu, Role.WriteVgpr, shiftsResult),
    second: side(Kind.Valu, Role.ReadVgpr | Role.WriteVgpr),
    distance: 1,
  },
  {
    name: "valu-sgpr-to-valu",
    on: chips("94"),
    reason: "the vector ALU doesn't wait for its own write of an SGPR",
    first: valuWrites(Role.WriteScalar),
    second: side(Kind.Valu, Role.ReadScalar, null, Role.Named),
    distance: 2,
  },
  {
    name: "vgpr-to-readlane",
    on: chips("94"),
    reason: "a lane is read before a new result is forwarded",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.LaneAccess, Role.ReadVgpr, null, Role.Source0),
    distance: 1,
  },
  {
    name: "exec-to-lane-access",
    on: chips("94"),
    reason: "lane reads and writes don't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.LaneAccess),
    distance: 4,
  },
  {
    name: "exec-to-permlane",
    on: chips("950"),
    reason: "a permute doesn't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Permlane),
    distance: 4,
  },
  {
    name: "vgpr-to-permlane",
    on: chips("950"),
    reason: "a permute reads registers before a new result is forwarded",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.Permlane, Role.ReadVgpr),
    distance: 2,
  },
  {
    name: "exec-to-matrix",
    on: chips("908-94"),
    reason: "the matrix unit doesn't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Matrix),
    distance: 4,
  },
  {
    name: "valu-to-matrix",
    on: chips("90a-94"),
    reason: "results aren't forwarded to the matrix unit",
    first: side(Kind.Valu, Role.WriteVector, isNot(Kind.Matrix | Kind.Dot)),
    second: side(Kind.Matrix, Role.ReadVector),
    distance: 2,
  },
  {
    name: "matrix-result",
    on: chips("90a-94"),
    reason: "nothing waits for a matrix operation to write its result",
    first: side(Kind.Matrix, Role.WriteVector),
    second: side(Kind.Valu | VECTOR_MEMORY_OR_EXPORT, Role.ReadVector | Role.WriteVector),
    distance: 20,
    needs: afterMatrixResult,
  },
  {
    name: "matrix-accumulator",
    on: chips("90a-94"),
    reason: "a matrix operation reads its accumulator late",
    first: side(Kind.Matrix, Role.ReadVector, null, Role.Source2),
    second: side(Kind.Valu | VECTOR_MEMORY_OR_EXPORT, Role.WriteVector),
    distance: 15,
    needs: afterAccumulatorRead,
  },
  {
    name: "double-matrix-to-fma",
    on: chips("90a-94"),
    reason: "f64 matrix operations and f64 FMAs share a unit",
    first: side(Kind.Matrix, 0, ({ instruction }) => isDoubleMatrix(instruction)),
    second: side(Kind.Valu, 0, named(/^v_fmac?_f64/)),
    distance: 2,
  },
  { name: "valu-to-memory", on: chips("90a"), first: valuWrites(Role.WriteVector), distance: 1 },
  {
    name: "valu-to-memory",
    on: chips("90a"),
    reason: "an f64 matrix operation hides the vector result before it from memory instructions",
    link: Link.Continues,
    first: side(Kind.Matrix, 0, ({ instruction }) => isDoubleMatrix(instruction)),
    second: side(Kind.Vmem | Kind.Ds, Role.ReadVector),
    distance: 1,
  },
  {
    name: "dot-result",
    on: chips("90a-94"),
    reason: "a dot product's result is forwarded only to the accumulator of the same operation",
    first: side(Kind.Dot, Role.WriteVgpr),
    second: side(Kind.Valu | VECTOR_MEMORY_OR_EXPORT, Role.ReadVgpr | Role.WriteVgpr, isNot(Kind.Matrix)),
    distance: 3,
    needs: (first, second, access) =>
      first.opcode === second.instruction.opcode && second.role[access] & (Role.Source2 | Role.Write) ? 0 : 3,
  },
  {
    name: "valu-to-agpr-unit",
    on: chips("908"),
    reason: "results aren't forwarded to the matrix unit",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.Valu, Role.ReadVgpr, ({ roles }) => (roles & Role.WriteAgpr) !== 0),
    distance: 2,
  },
  {
    name: "exec-to-agpr-write",
    on: chips("908"),
    reason: "the matrix unit doesn't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Valu, 0, ({ roles }) => (roles & Role.WriteAgpr) !== 0),
    distance: 4,
  },
  {
    name: "matrix-result",
    on: chips("908"),
    reason: "nothing waits for a matrix operation to write its result",
    first: side(Kind.Matrix, Role.WriteAgpr),
    second: side(Kind.Valu, Role.ReadAgpr | Role.WriteAgpr),
    distance: 18,
    needs: afterAgprResult,
  },
  {
    name: "matrix-accumulator",
    on: chips("908"),
    reason: "a matrix operation reads its accumulator late",
    first: side(Kind.Matrix, Role.ReadAgpr, null, Role.Source2),
    second: side(Kind.Valu, Role.WriteAgpr),
    distance: 13,
    needs: afterAgprRead,
  },
  {
    name: "agpr-write",
    on: chips("908"),
    reason: "a write of an AGPR isn't forwarded",
    first: side(Kind.Valu, Role.WriteAgpr, isNot(Kind.Matrix)),
    second: side(Kind.Valu, Role.ReadAgpr),
    distance: 3,
    needs: (_first, second, access) => (second.role[access] & Role.Source2 ? 1 : 3),
  },
  {
    name: "agpr-read-to-memory",
    on: chips("908"),
    reason: "memory instructions don't wait for v_accvgpr_read",
    first: side(Kind.Valu, Role.WriteVgpr, ({ roles }) => (roles & Role.ReadAgpr) !== 0),
    second: side(Kind.Vmem | Kind.Ds, Role.ReadVgpr),
    distance: 2,
  },
  {
    name: "agpr-move-to-memory",
    on: chips("908"),
    // An AGPR move hides the vector result before it from memory instructions.
    first: side(
      Kind.Valu,
      0,
      ({ roles, kinds }) => !(kinds & Kind.Matrix) && !!(roles & (Role.ReadAgpr | Role.WriteAgpr)),
    ),
    second: side(Kind.Vmem | Kind.Ds),
    distance: 1,
    cautious: true,
  },
];

const CALLS = [mnemonic("s_swappc_b64"), mnemonic("s_call_b64")];
const SGPR_FLUSHERS = side(Kind.Smem | Kind.Buffer | Kind.Image);
const PRIMED_READ = "after the vector ALU has read an SGPR, a new value of it may not be forwarded";

const RDNA_ROWS: readonly HazardRow[] = [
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

export const HAZARDS: readonly HazardRow[] = [...GCN_ROWS, ...CDNA_ROWS, ...RDNA_ROWS];

export const PRIMERS: readonly Primer[] = [
  { on: inWave64("11"), by: side(Kind.Valu, Role.ReadSgpr | Role.ReadVcc, null, Role.LaneMask), lasting: false },
  { on: chips("120"), by: side(Kind.Valu, Role.ReadSgpr | Role.ReadVcc), lasting: true },
];
