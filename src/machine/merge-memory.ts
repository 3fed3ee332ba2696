// Makes one instruction of loads, or of stores, that share a base. A merged load takes the first one's place, and a
// merged store the last one's.

import { AddressSpace } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Format, mnemonic } from "../isa/opcode.ts";
import { tabulate } from "../lists.ts";
import { accessOf, conflict, shareBase } from "./aliasing.ts";
import { dataSlot, memoryOp, Transfer } from "./memory-ops.ts";
import { Bank, type Block, define, type Inst, type MachineFunction, type Temp, Trait } from "./mir.ts";
import { joinedFormat } from "./typed-buffers.ts";

/** How many memory instructions apart two may be. */
const WINDOW = 24;
/** A merged scalar load has at least one byte in this many that is wanted. */
const SPARSEST_SCALAR_LOAD = 4;

/** By whether it stores, whether its elements are 8 bytes, and whether its offsets count in 64s. */
const DS_PAIRS = ["load", "store"].map((kind) =>
  [32, 64].map((bits) => ["", "_stride64"].map((stride) => mnemonic(`ds_${kind}_2addr${stride}_b${bits}`))),
);

export function mergeMemory(fn: MachineFunction): void {
  for (const block of fn.blocks) mergeInBlock(fn, block);
}

function mergeInBlock(fn: MachineFunction, block: Block): void {
  const merged = fn.stamp();
  let changed = false;
  let run: Inst[] = [];
  const finishRun = (): void => {
    if (run.length > 1) changed = mergeRun(fn, run, merged) || changed;
    if (run.length > 0) run = [];
  };
  for (const inst of block.insts) {
    if (inst.traits & Trait.Memory) run.push(inst);
    else if (inst.traits & Trait.Barrier) finishRun();
  }
  finishRun();
  if (changed) block.insts = block.insts.filter((inst) => inst.mark !== merged);
}

const isCandidate = (inst: Inst): boolean => {
  const { plain, bytes, scattered } = accessOf(inst);
  return plain && bytes >= 4 && !scattered;
};

/** `run` holds a block's accesses between two barriers. Those that go get the mark `merged`. */
function mergeRun(fn: MachineFunction, run: Inst[], merged: number): boolean {
  let changed = false;
  for (let index = 0; index < run.length; index++) {
    const first = run[index];
    if (first.mark === merged || !isCandidate(first)) continue;
    const { format } = first.opcode;
    if (format === Format.Smem) {
      changed = mergeScalarLoads(fn, run.slice(index, index + 2 * WINDOW), merged) || changed;
      continue;
    }
    if (accessOf(first).space === AddressSpace.Private && fn.frame.usesBuffer) continue;
    const { isStore } = accessOf(first);
    for (let next = index + 1; next < Math.min(run.length, index + WINDOW); next++) {
      const second = run[next];
      if (second.mark === merged) continue;
      const isPartner = isCandidate(second) && accessOf(second).isStore === isStore && shareBase(first, second);
      const [kept, gone] = isStore ? [second, first] : [first, second];
      if (
        isPartner &&
        canMeet(run, index, next, merged) &&
        (mergeAdjacent(fn, kept, gone) || mergePair(fn, kept, gone))
      ) {
        gone.mark = merged;
        changed = true;
        if (isStore || !isCandidate(first)) break;
        next = index;
      }
    }
  }
  return changed;
}

function canMeet(run: Inst[], first: number, second: number, merged: number): boolean {
  const { isStore } = accessOf(run[first]);
  for (let index = first + 1; index < second; index++) {
    const between = run[index];
    if (between.mark !== merged && (isStore ? conflict(run[first], between) : conflict(between, run[second])))
      return false;
  }
  return true;
}

function dataOf(fn: MachineFunction, inst: Inst): Temp[] {
  const data = inst.dst ?? inst.args[dataSlot(inst.opcode.format)];
  return tabulate(data.dwords, (index) => fn.part(data, index));
}

function setResult(fn: MachineFunction, load: Inst, parts: Temp[]): void {
  load.dst = fn.tuple(parts);
  define(load.dst, load);
}

function mergeAdjacent(fn: MachineFunction, kept: Inst, gone: Inst): boolean {
  const [lower, upper] = kept.immediate < gone.immediate ? [kept, gone] : [gone, kept];
  const { format } = kept.opcode;
  const { bytes: lowerBytes, align, isStore } = accessOf(lower);
  const bytes = lowerBytes + accessOf(upper).bytes;
  if (lower.immediate + lowerBytes !== upper.immediate || bytes > 16 || Math.min(align, accessOf(upper).align) < 4)
    return false;
  const mayBeLds = format === Format.Ds || accessOf(kept).space === AddressSpace.Flat;
  if (mayBeLds && align < (bytes === 12 ? 16 : bytes)) return false;
  if (bytes === 12 && !fn.target.has(Feature.Dwordx3)) return false;
  const opcode = fn.target.opcode(memoryOp(format, isStore ? Transfer.Store : Transfer.Load, bytes));
  const control = format === Format.Mtbuf ? joinedFormat(fn.target, kept.control, gone.control, bytes / 4) : 0;
  if (opcode === undefined || control < 0) return false;

  kept.control = control;
  const parts = [...dataOf(fn, lower), ...dataOf(fn, upper)];
  if (isStore) kept.args[dataSlot(format)] = fn.tuple(parts);
  else setResult(fn, kept, parts);
  kept.opcode = opcode;
  kept.immediate = lower.immediate;
  const access = accessOf(kept);
  access.bytes = bytes;
  access.align = align;
  access.invariant &&= accessOf(gone).invariant;
  return true;
}

/** LDS instructions can take two offsets. */
function mergePair(fn: MachineFunction, kept: Inst, gone: Inst): boolean {
  const { bytes, isStore } = accessOf(kept);
  if (kept.opcode.format !== Format.Ds || bytes > 8 || accessOf(gone).bytes !== bytes) return false;
  if (kept.immediate === gone.immediate || Math.min(accessOf(kept).align, accessOf(gone).align) < bytes) return false;
  const [lower, upper] = kept.immediate < gone.immediate ? [kept, gone] : [gone, kept];
  const fits = (unit: number): boolean =>
    (lower.immediate | upper.immediate) % unit === 0 && upper.immediate < 256 * unit;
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

/** Merges `loads[0]` with its neighbours in memory. Nothing writes what scalar loads read, so order is free. */
function mergeScalarLoads(fn: MachineFunction, loads: Inst[], merged: number): boolean {
  const [first] = loads;
  const endOf = (load: Inst): number => load.immediate + accessOf(load).bytes;
  const group = loads.filter((load) => load.mark !== merged && isCandidate(load) && shareBase(first, load));
  if (group.length < 2) return false;
  group.sort((a, b) => a.immediate - b.immediate);
  const { padded } = accessOf(first);
  const viaResource = first.args[0].dwords === 4;
  const opcodeFor = (bytes: number) => fn.target.opcode(memoryOp(Format.Smem, Transfer.Load, bytes, viaResource));
  // Bytes between two that are read lie on the same pages, as do those of one aligned piece.
  const limit = padded ? Infinity : endOf(group[group.length - 1]);
  const sizeOf = (from: number, to: number): number => {
    const start = group[from].immediate;
    const bytes = endOf(group[to]) - start;
    if (opcodeFor(Math.min(bytes, fn.frame.widestScalarLoad)) !== undefined) return bytes;
    const rounded = 1 << (32 - Math.clz32(bytes - 1));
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
      if (accessOf(group[to]).bytes >= 16 && !viaResource && (group[to].immediate - group[from].immediate) % 16 !== 0)
        break;
      used += accessOf(group[to]).bytes;
      if (used * SPARSEST_SCALAR_LOAD >= bytes && opcodeFor(bytes) !== undefined) best = to;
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
      setResult(fn, first, parts);
      first.opcode = opcodeFor(bytes)!;
      first.immediate = start;
      accessOf(first).bytes = bytes;
      return true;
    }
    from = best + 1;
  }
  return false;
}
