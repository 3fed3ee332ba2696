// Narrows a vector load whose first or last dwords nothing reads, which frees their registers while it is in flight.
import { Format } from "../../isa/opcode.ts";
import { alignAt } from "../../lower/values.ts";
import { accessOf } from "../aliasing.ts";
import type { Inst, MachineFunction } from "../mir.ts";
import { isCandidate, opcodeForSize, setResult } from "./accesses.ts";

/** Flat and scratch instructions check their base alone, so their offsets stay. */
const largestOffset = ({ target }: MachineFunction, format: Format): number =>
  format === Format.Ds ? 0xffff : format === Format.Global ? target.globalOffsets.max : -Infinity;

export function trimLoad(fn: MachineFunction, load: Inst): void {
  const { dst, opcode } = load;
  const { format } = opcode;
  if (dst === null || dst.dwords < 2 || format < Format.Ds || format > Format.Scratch || !isCandidate(load)) return;
  const { parts } = dst;
  if (parts[0].uses > 0 && parts[parts.length - 1].uses > 0) return;
  const end = parts.findLastIndex(({ uses }) => uses > 0) + 1;
  const first = parts.findIndex(({ uses }) => uses > 0);
  const start = load.immediate + 4 * first <= largestOffset(fn, format) ? first : 0;
  const access = accessOf(load);
  const bytes = 4 * (end - start);
  const align = alignAt(access.align, 4 * start);
  const narrower = end === 0 ? undefined : opcodeForSize(fn, load, bytes, align);
  if (narrower === undefined) return;
  load.opcode = narrower;
  load.immediate += 4 * start;
  access.bytes = bytes;
  access.align = align;
  setResult(fn, load, parts.slice(start, end));
}
