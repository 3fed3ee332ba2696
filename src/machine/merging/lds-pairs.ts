// LDS instructions with two offsets.
import { Format, mnemonic } from "../../isa/opcode.ts";
import { accessOf, shareBase } from "../aliasing.ts";
import type { Builder } from "../builder.ts";
import type { Inst, MachineFunction } from "../mir.ts";
import { V } from "../mnemonics.ts";
import { dataOf, isCandidate, setResult } from "./accesses.ts";

/** By whether it stores, whether its elements are 8 bytes, and whether its offsets count in 64s. */
const DS_PAIRS = ["load", "store"].map((kind) =>
  [32, 64].map((bits) => ["", "_stride64"].map((stride) => mnemonic(`ds_${kind}_2addr${stride}_b${bits}`))),
);

/** Each offset has eight bits. */
const OFFSET_UNITS = 256;

export function mergePair(fn: MachineFunction, kept: Inst, gone: Inst): boolean {
  const { bytes, isStore } = accessOf(kept);
  if (kept.opcode.format !== Format.Ds || bytes > 8 || accessOf(gone).bytes !== bytes) return false;
  if (kept.immediate === gone.immediate || Math.min(accessOf(kept).align, accessOf(gone).align) < bytes) return false;
  const [lower, upper] = kept.immediate < gone.immediate ? [kept, gone] : [gone, kept];
  const fits = (unit: number): boolean =>
    (lower.immediate | upper.immediate) % unit === 0 && upper.immediate < OFFSET_UNITS * unit;
  const isStrided = !fits(bytes);
  const unit = isStrided ? 64 * bytes : bytes;
  if (!fits(unit)) return false;

  if (isStore) kept.args = [kept.args[0], lower.args[1], upper.args[1]];
  else setResult(fn, kept, [...dataOf(fn, lower), ...dataOf(fn, upper)]);
  kept.opcode = fn.target.opcode(DS_PAIRS[Number(isStore)][Number(bytes === 8)][Number(isStrided)])!;
  kept.immediate = (lower.immediate / unit) | ((upper.immediate / unit) << 8);
  accessOf(kept).scattered = true;
  return true;
}

/** A new base costs one instruction, and each pair saves one. */
const FEWEST_TO_REBASE = 4;

const lowestOffset = (accesses: Inst[]): number => Math.min(...accesses.map(({ immediate }) => immediate));

/** Those that one base reaches in steps of `unit` bytes, together with the first. */
function inReach(accesses: Inst[], unit: number): Inst[] {
  const span = OFFSET_UNITS * unit;
  const near = accesses.filter(({ immediate }) => {
    const distance = Math.abs(immediate - accesses[0].immediate);
    return distance < span && distance % unit === 0;
  });
  const end = lowestOffset(near) + span;
  return near.filter(({ immediate }) => immediate < end);
}

/**
 * Gives `accesses[0]` and its neighbours a base of their own, from which their offsets suit pairs. `meets` says whether
 * one can move to the first.
 */
export function rebase(accesses: Inst[], meets: (other: Inst) => boolean, builder: () => Builder): boolean {
  const [first] = accesses;
  const { bytes, align, isStore } = accessOf(first);
  if (bytes > 8 || align < bytes || first.immediate === 0) return false;
  const isAlike = (inst: Inst): boolean =>
    isCandidate(inst) && accessOf(inst).bytes === bytes && accessOf(inst).isStore === isStore && shareBase(first, inst);
  const alike = accesses.filter(isAlike);
  const near = inReach(alike, bytes);
  const members = near.length >= FEWEST_TO_REBASE ? near : inReach(alike, 64 * bytes);
  if (members.length < FEWEST_TO_REBASE || !members.some(meets)) return false;
  const start = lowestOffset(members);
  const b = builder();
  const base = b.emit(V.add_nc_u32, [first.args[0], b.fn.constant(start)]).dst!;
  for (const member of members) {
    member.args[0] = base;
    member.immediate -= start;
  }
  return true;
}
