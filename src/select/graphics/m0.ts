// Writes m0 for the instructions that read it, and only where its value changes.

import { Feature } from "../../isa/features.ts";
import { Format } from "../../isa/opcode.ts";
import { operand, Reg } from "../../isa/operand.ts";
import { listOf } from "../../lists.ts";
import { Bank, type Block, type Inst, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { S } from "../../machine/mnemonics.ts";
import type { Selector } from "../selector.ts";

/** `inst` is the latest instruction, but for any that computed `value`. It goes after those. */
export function needM0(s: Selector, inst: Inst, value: Temp): void {
  s.out.push(...s.out.splice(s.out.lastIndexOf(inst), 1));
  s.graphics.m0Needs ??= new Map();
  s.graphics.m0Needs.set(inst, value);
}

/** `inst` leaves a value of its own in m0. */
export function changesM0(s: Selector, inst: Inst): void {
  s.graphics.m0Needs ??= new Map();
  s.graphics.m0Writers ??= new Set();
  s.graphics.m0Writers.add(inst);
}

const writesM0 = (s: Selector, inst: Inst): boolean =>
  inst.kind === Kind.Call || s.graphics.m0Writers?.has(inst) === true;

const isAtHandOnEntry = ({ bank, def }: Temp): boolean => bank === Bank.Constant || def?.kind === Kind.Entry;

/** Runs once all instructions are selected. */
export function placeM0Writes(s: Selector): void {
  const needs = s.graphics.m0Needs;
  if (needs === null) return;
  const { blocks, frame } = s.fn;
  const m0 = s.fn.physical(operand(Reg.M0), 1);
  const bound = frame.usesLds && s.target.has(Feature.DsNeedsM0) ? s.constant(-1) : null;
  if (needs.size === 0 && bound === null) return;
  const [only, other] = new Set(needs.values());
  const isFixed = other === undefined && bound === null && isAtHandOnEntry(only) && only.bank !== Bank.Vector;
  if (isFixed && !blocks.some(({ insts }) => insts.some((inst) => writesM0(s, inst)))) {
    // With one value throughout, its readers are free to move.
    s.moveTo(blocks[0], listOf());
    blocks[0].insts.splice(1, 0, s.write(S.mov_b32, m0, [only]));
    if (s.target.generation >= 11) for (const { insts } of blocks) groupParameterLoads(insts);
    return;
  }
  for (const block of blocks) placeInBlock(s, block, needs, m0, bound);
}

const LARGEST_GROUP = 4;
const FURTHEST_MOVE = 40;

/** Parameter loads in a row share one wait, and one switch to whole quads. */
function groupParameterLoads(insts: Inst[]): void {
  let end = 0;
  let size = LARGEST_GROUP;
  for (let index = 0; index < insts.length; index++) {
    const inst = insts[index];
    if (inst.traits & Trait.Barrier) size = LARGEST_GROUP;
    if (inst.opcode.format !== Format.LdsDirect || inst.traits & Trait.Barrier) continue;
    if (size === LARGEST_GROUP || index - end > FURTHEST_MOVE) {
      end = index;
      size = 0;
    }
    insts.copyWithin(end + 1, end, index);
    insts[end++] = inst;
    size++;
  }
}

/** Where m0 is the `bound` of LDS accesses, it has that value between blocks. Emission restores it after a call. */
function placeInBlock(s: Selector, block: Block, needs: Map<Inst, Temp>, m0: Temp, bound: Temp | null): void {
  const { insts } = block;
  block.insts = listOf();
  s.moveTo(block);
  let held = bound;
  const hold = (value: Temp): void => {
    if (value !== held) s.write(S.mov_b32, m0, [value]);
    held = value;
  };
  for (const inst of insts) {
    const needed = needs.get(inst);
    const { format } = inst.opcode;
    const mayReachLds = inst.kind === Kind.InlineAsm || format === Format.Ds || format === Format.Flat;
    if (needed !== undefined) {
      hold(needed);
      inst.traits |= Trait.Convergent;
    } else if (bound !== null && mayReachLds) {
      hold(bound);
    }
    block.insts.push(inst);
    if (writesM0(s, inst)) held = null;
  }
  const last = insts[insts.length - 1];
  const ends = last?.kind === Kind.Return || last?.opcode.id === S.endpgm;
  if (bound !== null && !ends) hold(bound);
}
