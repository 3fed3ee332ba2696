import { HardwareRegister, HWREG } from "../../controls.ts";
import { NONE, operand, Reg } from "../../operand.ts";
import type { Target } from "../../target.ts";
import { loadsToLds, usesGds } from "../counters.ts";
import { Role } from "../footprint.ts";
import { type Distance, Fix, type HazardRow, side, type Test } from "../hazard-rule.ts";
import { Kind } from "../kinds.ts";
import { chips, isNot, named, stores, storesWideData, valuWrites } from "./conditions.ts";

const mayReplay = (target: Target): boolean => target.xnack === "any" || target.xnack === "on";

const hasResult: Test = ({ instruction }) => instruction.dst !== NONE;
const overwritesSource: Test = (footprint) => footprint.overwritesSource();
const writesWholeVcc: Test = ({ instruction: { dst, sdst } }) =>
  dst === operand(Reg.VccLo, 2) || sdst === operand(Reg.VccLo, 2);

const readsM0Early = named(/^s_movrel|^ds_\w+_addtid|^v_interp/);
const isTrace = named(/^s_ttracedata/);

const sameHardwareRegister =
  (distance: (target: Target) => number): Distance =>
  (first, { instruction, target }) =>
    HWREG.id.get(first.immediate) === HWREG.id.get(instruction.immediate) ? distance(target) : 0;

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

export const GCN_ROWS: readonly HazardRow[] = [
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
