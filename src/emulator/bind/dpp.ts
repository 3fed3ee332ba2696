// DPP: an operation's first source comes from another lane.
import { DPP, DPP8, DppPattern } from "../../isa/controls.ts";
import { Encoding } from "../../isa/instruction.ts";
import { dwordsOf } from "../../isa/operand.ts";
import { hasLane, REGISTERS, ROW, Slot } from "../registers.ts";
import { registerSource, type Source } from "../step.ts";
import type { Site } from "./site.ts";

const NO_LANE = -1;
const UNKNOWN_PATTERN = -2;

function sourceLane(pattern: number, lane: number): number {
  const row = lane & ~15;
  const column = lane & 15;
  const amount = pattern & 15;
  if (pattern < DppPattern.RowShl) return (lane & ~3) | ((pattern >> ((lane & 3) * 2)) & 3);
  switch (pattern & ~15) {
    case DppPattern.RowShl:
      return column + amount < 16 ? lane + amount : NO_LANE;
    case DppPattern.RowShr:
      return column >= amount ? lane - amount : NO_LANE;
    case DppPattern.RowRor:
      return row | ((column - amount) & 15);
    case DppPattern.RowShare:
      return row | amount;
    case DppPattern.RowXmask:
      return lane ^ amount;
  }
  switch (pattern) {
    case DppPattern.WaveShl1:
      return lane < 63 ? lane + 1 : NO_LANE;
    case DppPattern.WaveRol1:
      return (lane + 1) & 63;
    case DppPattern.WaveShr1:
      return lane > 0 ? lane - 1 : NO_LANE;
    case DppPattern.WaveRor1:
      return (lane - 1) & 63;
    case DppPattern.RowMirror:
      return lane ^ 15;
    case DppPattern.RowHalfMirror:
      return lane ^ 7;
    case DppPattern.RowBcast15:
      return row > 0 ? row - 1 : NO_LANE;
    case DppPattern.RowBcast31:
      return lane >= 32 ? 31 : NO_LANE;
    default:
      return UNKNOWN_PATTERN;
  }
}

/** Emits the permutation, and returns its result. `Slot.Enabled` gets the lanes that it leaves on. */
export function permuteSource(site: Site, { at: source }: Source): Source {
  const { encoding, control, sources } = site.instruction;
  const isDpp8 = encoding === Encoding.Dpp8 || encoding === Encoding.Vop3Dpp8;
  const lanes = Array.from({ length: site.target.waveSize }, (_, lane) =>
    isDpp8 ? (lane & ~7) | ((control >> ((lane & 7) * 3)) & 7) : sourceLane(DPP.pattern.get(control), lane),
  );
  if (lanes.includes(UNKNOWN_PATTERN)) site.refuse("this DPP pattern");
  const isUnmasked = (lane: number): boolean =>
    isDpp8 || ((DPP.rowMask.get(control) >> (lane >> 4)) & (DPP.bankMask.get(control) >> ((lane >> 2) & 3)) & 1) !== 0;
  const readsInactive = (isDpp8 ? DPP8 : DPP).fetchInactive.get(control) !== 0;
  const readsZero = isDpp8 || DPP.boundControl.get(control) !== 0;
  const rows = dwordsOf(sources[0]);
  site.emit(({ base }) => {
    const exec = base + Slot.Exec;
    REGISTERS.fill(0, base + Slot.Enabled, base + Slot.Enabled + 2);
    for (let lane = 0; lane < lanes.length; lane++) {
      const from = lanes[lane];
      const isValid = from !== NO_LANE && (readsInactive || hasLane(exec, from));
      if (!hasLane(exec, lane) || !isUnmasked(lane) || !(isValid || readsZero)) continue;
      REGISTERS[base + Slot.Enabled + (lane >> 5)] |= 1 << lane;
      for (let row = base; row < base + rows * ROW; row += ROW) {
        REGISTERS[row + Slot.Permuted + lane] = isValid ? REGISTERS[row + source + from] : 0;
      }
    }
  });
  return registerSource(Slot.Permuted);
}
