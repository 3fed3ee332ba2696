// Registers that m0 selects.
import { BitField } from "../../isa/controls.ts";
import { Encoding } from "../../isa/instruction.ts";
import { MODE } from "../../isa/mode.ts";
import { dwordsOf, NONE } from "../../isa/operand.ts";
import { HEAP } from "../core/heap.ts";
import { Field, ownerOf } from "../core/records.ts";
import { halt } from "../findings.ts";
import { hasLane, REGISTERS, ROW, Slot } from "../registers.ts";
import type { Routine } from "../routines.ts";
import type { Step } from "../step.ts";
import type { Wave } from "../wave.ts";
import { isEmpty, read, readHigh, type Site } from "./site.ts";

/** A read past the wave's registers gives its first, as on hardware: an index may be poison and go unused. */
function offsetPlace(wave: Wave, step: Step, at: number, index: number, isWrite: boolean, dwords = 1): number {
  const { sgprs, vgprs } = wave.dispatch.kernel;
  const isVector = at >= Slot.Vectors;
  const number = (isVector ? (at - Slot.Vectors) / ROW : at) + (index >>> 0) + dwords - 1;
  const count = isVector ? vgprs : sgprs;
  if (index === 0 || number < count) return at + index * (isVector ? ROW : 1);
  if (!isWrite) return isVector ? Slot.Vectors : 0;
  halt(
    "register",
    wave,
    step,
    `it writes ${isVector ? "v" : "s"}${number}, but the kernel descriptor gives a wave ${count}`,
  );
}

/** What each move adds to its source and to its destination. */
const MOVES: Record<string, (m0: number) => [number, number]> = {
  movrels: (m0) => [m0, 0],
  movreld: (m0) => [0, m0],
  movrelsd: (m0) => [m0, m0],
  movrelsd_2: (m0) => [m0 & 0x3ff, (m0 >> 16) & 0x3ff],
  swaprel: (m0) => [m0 & 0x3ff, (m0 >> 16) & 0x3ff],
};

export function bindIndexed(site: Site): boolean {
  if (site.name.startsWith("s_set_gpr_idx")) return bindIndexMode(site);
  const operation = site.name.slice(2, -4);
  if (!Object.hasOwn(MOVES, operation) || site.instruction.encoding > Encoding.Vop3) return false;
  const { dst, sources, opcode } = site.instruction;
  const source = site.source(sources[0], opcode.sources[0]?.type);
  const result = site.place(dst);
  site.emit((wave, step) => {
    const { base } = wave;
    const [sourceIndex, resultIndex] = MOVES[operation](REGISTERS[base + Slot.M0]);
    const from =
      source.at < 0
        ? source
        : { ...source, at: offsetPlace(wave, step, source.at, sourceIndex, operation === "swaprel") };
    if (result < Slot.Vectors) {
      const to = base + offsetPlace(wave, step, result, resultIndex, true, dwordsOf(dst));
      REGISTERS.set([read(wave, from), readHigh(wave, from)].slice(0, dwordsOf(dst)), to);
      return;
    }
    if (isEmpty(wave, Slot.Exec)) return;
    const to = base + offsetPlace(wave, step, result, resultIndex, true);
    for (let lane = 0; lane < site.target.waveSize; lane++) {
      if (!hasLane(base + Slot.Exec, lane)) continue;
      const value = read(wave, from, lane);
      if (operation === "swaprel") REGISTERS[base + from.at + lane] = REGISTERS[to + lane];
      REGISTERS[to + lane] = value;
    }
  });
  return true;
}

// In index mode, m0 holds the index and a bit for each of the three sources and the destination.
const INDEX = new BitField(0, 8);
const INDEXED_OPERANDS = new BitField(12, 4);

function bindIndexMode(site: Site): boolean {
  const { sources, immediate } = site.instruction;
  const operation = site.name.slice("s_set_gpr_idx_".length);
  const index = site.source(sources[0]);
  site.emitLast((wave) => {
    const at = wave.base + Slot.M0;
    if (operation === "on" || operation === "idx") REGISTERS[at] = INDEX.set(REGISTERS[at], read(wave, index));
    if (operation === "on" || operation === "mode") REGISTERS[at] = INDEXED_OPERANDS.set(REGISTERS[at], immediate);
    if (operation === "on" || operation === "off")
      wave.mode = MODE.indexesVgprs.set(wave.mode, Number(operation === "on"));
  });
  return true;
}

/** In the order of `INDEXED_OPERANDS`. */
const INDEXED_FIELDS = [Field.Sources, Field.Sources + 1, Field.Sources + 2, Field.Dst];

/** Takes over a vector operation with `sourceCount` sources that runs in index mode. */
export function indexOperands(site: Site, record: number, sourceCount: number): void {
  const routine = ownerOf<Routine>(record);
  const places = INDEXED_FIELDS.map((field, bit) => (bit < sourceCount || bit === 3 ? HEAP[record + field] >> 2 : -1));
  const { sources, dst } = site.instruction;
  const widths = [sources[0], sources[1], sources[2], dst].map((each) => dwordsOf(each ?? NONE));
  site.takeOver(record, (wave, step) => {
    const m0 = REGISTERS[wave.base + Slot.M0];
    for (const [bit, field] of INDEXED_FIELDS.entries()) {
      if (places[bit] < Slot.Vectors) continue;
      const isIndexed = (INDEXED_OPERANDS.get(m0) >> bit) & 1 && !isEmpty(wave, Slot.Exec);
      const index = isIndexed ? INDEX.get(m0) : 0;
      HEAP[record + field] = offsetPlace(wave, step, places[bit], index, field === Field.Dst, widths[bit]) * 4;
    }
    routine.run(wave, record, HEAP[record + Field.Exec]);
  });
}
