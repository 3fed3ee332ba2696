// Spills and reloads of vector values. The first slots are the AGPRs that allocation left, and the rest are in scratch.
import { Feature } from "../../isa/features.ts";
import { codeOf, dwordsOf, operand, Reg } from "../../isa/operand.ts";
import { Transfer } from "../memory-ops.ts";
import { type Inst, Kind } from "../mir.ts";
import { WIDEST_SPILL } from "../registers/spill-slots.ts";
import { moveVector } from "./moves.ts";
import { accessLane, accessStack } from "./stack.ts";
import type { Writer } from "./writer.ts";

/** Emits the spill or reload at `index`, with the spills after it that continue it. Returns the last one's index. */
export function accessSlots(w: Writer, insts: Inst[], index: number): number {
  const { kind, sources, dstOperand, immediate: slot } = insts[index];
  const transfer = kind === Kind.Spill ? Transfer.Store : Transfer.Load;
  const register = kind === Kind.Spill ? sources[0] : dstOperand;
  const code = codeOf(register);
  if (code < Reg.V0) {
    accessLane(w, transfer, register, slot);
    return index;
  }
  let more = 0;
  while (kind === Kind.Spill && continues(insts[index + more], insts[index + more + 1])) more++;
  const dwords = dwordsOf(register) + more;
  for (let done = 0; done < dwords; ) done += accessRun(w, transfer, code + done, slot + done, dwords - done);
  return index + more;
}

const continues = (spill: Inst, next: Inst | undefined): boolean =>
  next?.kind === Kind.Spill && next.immediate === spill.immediate + 1 && next.sources[0] === spill.sources[0] + 1;

/** Moves as many of `dwords` as one access can, and returns that count. */
function accessRun(w: Writer, transfer: Transfer, code: number, slot: number, dwords: number): number {
  const { frame, target } = w;
  const isStore = transfer === Transfer.Store;
  if (slot < frame.agprSlots) {
    const agpr = Reg.A0 + frame.agprs - frame.agprSlots + slot;
    moveVector(w, isStore ? agpr : code, isStore ? code : agpr);
    return 1;
  }
  const offset = frame.spillOffset + 4 * (slot - frame.agprSlots);
  if (code >= Reg.A0 && !target.has(Feature.UnifiedRegisterFile)) {
    if (isStore) moveVector(w, frame.transit, code);
    accessStack(w, transfer, operand(frame.transit), frame.base, offset);
    if (!isStore) moveVector(w, code, frame.transit);
    return 1;
  }
  const isNarrow = frame.usesBuffer || (code % 2 === 1 && target.has(Feature.AlignedVgprs));
  const count = isNarrow ? 1 : Math.min(dwords, WIDEST_SPILL);
  accessStack(w, transfer, operand(code, count), frame.base, offset);
  return count;
}
