// Finds the instructions that must run in the whole wave, or in whole quads, because a marked value depends on them.
import { OpcodeFlag } from "../../isa/opcode.ts";
import { Bank, type Constraints, type Inst, Kind, type MachineFunction, type Temp, Trait } from "../mir.ts";
import { V } from "../mnemonics.ts";

export const STRICT_MODES = Trait.WholeWave | Trait.StrictQuads;

/** Its first operand is for the inactive lanes, and its second for the active ones. */
export const setsInactive = ({ opcode, args }: Inst): boolean =>
  opcode.id === V.cndmask_b32 && args[2].bank === Bank.Physical;

export function spreadStrictModes(fn: MachineFunction, markers: Inst[]): void {
  const special = findValuesOfInactiveLanes(fn, markers);
  for (const marker of markers) {
    const mode = marker.traits & STRICT_MODES;
    const pending = [...marker.args];
    while (pending.length > 0) {
      const value = pending.pop()!;
      const { def } = value;
      if (def === null || def.traits & (mode | Trait.WholeWave)) continue;
      if (isBareCopy(def)) becomeMove(fn, def);
      if (def.kind !== Kind.Op || def.opcode.flags & OpcodeFlag.Store || def.traits & Trait.ReadsLiveLanes) {
        if (!special.has(value) || mode !== Trait.WholeWave) continue;
        const what = def.kind === Kind.Phi ? "a phi" : "a call, an atomic or inline assembly";
        throw fn.error(`whole-wave code that goes through ${what} is not supported`, marker.immediate);
      }
      // Lane 0 would be the first, and may never have had the value.
      if (def.opcode.id === V.readfirstlane_b32 && !special.has(def.args[0])) continue;
      def.traits |= mode | Trait.Barrier;
      for (const arg of setsInactive(def) ? [def.args[0]] : def.args) {
        if (arg.bank === Bank.Scc) pending.push(arg);
        else pending.push(...arg.parts);
      }
    }
    marker.args = [];
    marker.traits &= ~STRICT_MODES;
  }
}

/** The VGPR values that depend on a `set.inactive`, up to the markers that end whole-wave code. */
function findValuesOfInactiveLanes(fn: MachineFunction, markers: Inst[]): Set<Temp> {
  const ends = new Set(markers.flatMap((marker) => marker.args));
  const found = new Set<Temp>();
  // The mark spares most operands a look in the set.
  const isFound = fn.stamp();
  const visit = (inst: Inst): void => {
    if (inst.dst?.bank !== Bank.Vector || !(setsInactive(inst) || readsMarked(inst, isFound))) return;
    for (const part of inst.dst.parts) {
      if (ends.has(part)) continue;
      found.add(part);
      part.mark = isFound;
    }
  };
  // Only a phi can take a value from further on.
  for (let known = -1; known < found.size; ) {
    for (const block of fn.blocks) {
      block.phis.forEach(visit);
      block.insts.forEach(visit);
    }
    known = found.size;
    for (const block of fn.blocks) block.phis.forEach(visit);
  }
  return found;
}

function readsMarked({ args }: Inst, mark: number): boolean {
  for (const arg of args) for (const part of arg.parts) if (part.mark === mark) return true;
  return false;
}

/** Inline assembly that is only a comment around a tied VGPR, as front ends write to stop optimizers. */
function isBareCopy({ kind, data, dst, args }: Inst): boolean {
  if (kind !== Kind.InlineAsm || args.length !== 1 || dst?.bank !== Bank.Vector || dst.dwords !== 1) return false;
  const { text, ties } = data as Constraints;
  return ties[0] === 0 && dst.fixed < 0 && /^\s*(;.*)?$/.test(text);
}

function becomeMove(fn: MachineFunction, inst: Inst): void {
  inst.kind = Kind.Op;
  inst.opcode = fn.target.opcode(V.mov_b32)!;
  inst.traits = 0;
  inst.immediate = 0;
  inst.data = null;
}
