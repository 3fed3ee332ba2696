// Merges scalar loads. Nothing writes what they read, so their order is free.

import { Format, type Opcode } from "../../isa/opcode.ts";
import { listOf, sortShort, tabulate } from "../../lists.ts";
import { accessOf, shareBase } from "../aliasing.ts";
import { memoryOp, Transfer } from "../memory-ops.ts";
import { Bank, type Inst, type MachineFunction, reaches, type Temp } from "../mir.ts";
import { isCandidate, setResult } from "./accesses.ts";

/** A merged scalar load has at least one byte in this many that is wanted. */
const SPARSEST_SCALAR_LOAD = 4;

const endOf = (load: Inst): number => load.immediate + accessOf(load).bytes;
const viaResource = (load: Inst): boolean => load.args[0].dwords === 4;
const powerOfTwoFor = (bytes: number): number => 1 << (32 - Math.clz32(bytes - 1));

const loadOf = ({ target }: MachineFunction, like: Inst, bytes: number): Opcode | undefined =>
  target.opcode(memoryOp(Format.Smem, Transfer.Load, bytes, viaResource(like)));

function widen(fn: MachineFunction, load: Inst, start: number, parts: Temp[]): void {
  setResult(fn, load, parts);
  load.opcode = loadOf(fn, load, 4 * parts.length)!;
  load.immediate = start;
  accessOf(load).bytes = 4 * parts.length;
}

/** Merges `loads[0]` with its neighbours in memory. */
export function mergeScalarLoads(fn: MachineFunction, loads: Inst[], merged: number): boolean {
  const [first] = loads;
  const group = loads.filter((load) => load.mark !== merged && isCandidate(load) && shareBase(first, load));
  if (group.length < 2) return false;
  sortShort(group, (a, b) => a.immediate - b.immediate);
  const { padded } = accessOf(first);
  // Bytes between two that are read lie on the same pages, as do those of one aligned piece.
  const limit = padded ? Infinity : endOf(group[group.length - 1]);
  const sizeOf = (from: number, to: number): number => {
    const start = group[from].immediate;
    const bytes = endOf(group[to]) - start;
    if (loadOf(fn, first, Math.min(bytes, fn.frame.widestScalarLoad)) !== undefined) return bytes;
    const rounded = powerOfTwoFor(bytes);
    return start + rounded <= limit || accessOf(group[from]).align >= rounded ? rounded : bytes;
  };

  for (let from = 0; from < group.length; ) {
    let best = from;
    let used = accessOf(group[from]).bytes;
    for (let to = from + 1; to < group.length; to++) {
      const gap = group[to].immediate - endOf(group[to - 1]);
      const bytes = sizeOf(from, to);
      if (gap < 0 || bytes > fn.frame.widestScalarLoad) break;
      // A descriptor must stay aligned in its registers.
      if (
        accessOf(group[to]).bytes >= 16 &&
        !viaResource(first) &&
        (group[to].immediate - group[from].immediate) % 16 !== 0
      )
        break;
      used += accessOf(group[to]).bytes;
      if (used * SPARSEST_SCALAR_LOAD >= bytes && loadOf(fn, first, bytes) !== undefined) best = to;
    }
    const members = group.slice(from, best + 1);
    if (members.includes(first)) {
      if (members.length === 1) return false;
      const bytes = sizeOf(from, best);
      const start = members[0].immediate;
      const parts = tabulate(bytes / 4, () => fn.temp(Bank.Scalar));
      for (const load of members) {
        parts.splice((load.immediate - start) / 4, load.dst!.dwords, ...load.dst!.parts);
        if (load !== first) load.mark = merged;
      }
      widen(fn, first, start, parts);
      return true;
    }
    from = best + 1;
  }
  return false;
}

/** Loading early lengthens lives, so a function does it for only this many SGPRs. */
const MOST_EARLY_DWORDS = 24;
/** How many earlier loads are looked at. */
const REMEMBERED_LOADS = 16;

/** Has the loads of earlier blocks bring what later ones want too. That is safe where reading can't fault. */
export class EarlierLoads {
  private readonly fn: MachineFunction;
  private readonly loads: Inst[] = listOf();
  private room = MOST_EARLY_DWORDS;

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  /** Says whether an earlier load now does its work. If not, it is remembered. */
  absorb(load: Inst): boolean {
    const { loads } = this;
    if (!accessOf(load).padded || !isCandidate(load)) return false;
    for (let index = loads.length - 1; index >= Math.max(loads.length - REMEMBERED_LOADS, 0); index--) {
      const earlier = loads[index];
      if (shareBase(earlier, load) && reaches(earlier.block, load.block) && this.join(earlier, load)) return true;
    }
    loads.push(load);
    return false;
  }

  private join(earlier: Inst, load: Inst): boolean {
    const { fn } = this;
    const start = Math.min(earlier.immediate, load.immediate);
    const wanted: Temp[] = listOf();
    let early = 0;
    for (const { dst, immediate } of [earlier, load]) {
      early = 0;
      for (const [index, part] of dst!.parts.entries()) {
        const place = (immediate - start) / 4 + index;
        if (part.uses === 0) continue;
        if (4 * place >= fn.frame.widestScalarLoad || wanted[place] !== undefined) return false;
        wanted[place] = part;
        early++;
      }
    }
    if (early > this.room) return false;
    this.room -= early;
    widen(
      fn,
      earlier,
      start,
      tabulate(powerOfTwoFor(wanted.length), (place) => wanted[place] ?? fn.temp(Bank.Scalar)),
    );
    return true;
  }
}
