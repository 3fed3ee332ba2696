// Replaces phis that don't fit in registers by stores to a slot, one for each edge.
import { listOf } from "../../lists.ts";
import { Bank, type Block, type Inst, type Temp } from "../mir.ts";
import { endOf } from "./pool.ts";
import type { SpillSlots } from "./spill-slots.ts";

/** Instructions to insert into a block, by the index that they go before. */
class Insertions {
  readonly before = new Map<number, Inst[]>();
  /** One past the last instruction that defines or uses each value. */
  private readonly afterDefinition = new Map<Temp, number>();
  private readonly afterLastUse = new Map<Temp, number>();
  readonly liveOut: Set<Temp>;
  readonly end: number;

  constructor(block: Block, bank: Bank) {
    this.end = endOf(block, bank);
    this.liveOut = new Set(block.liveOut);
    block.insts.forEach(({ dst, sdst, args }, index) => {
      for (const part of [...(dst?.parts ?? []), ...(sdst?.parts ?? [])]) this.afterDefinition.set(part, index + 1);
      for (const arg of args) for (const part of arg.parts) this.afterLastUse.set(part, index + 1);
    });
  }

  /** The first place where `input` is there and `phi` is no longer needed. */
  earliest(input: Temp, phi: Temp): number {
    return Math.max(this.afterDefinition.get(input) ?? 0, this.afterLastUse.get(phi) ?? 0);
  }

  add(index: number, inst: Inst): void {
    if (!this.before.has(index)) this.before.set(index, []);
    this.before.get(index)!.push(inst);
  }
}

/** Returns the values that now live in their slots from the start. The others are loaded where their phis were. */
export function movePhisToMemory(phis: ReadonlySet<Inst>, slots: SpillSlots): Temp[] {
  const changes = new Map<Block, Insertions>();
  const stored: Temp[] = listOf();
  const feeding = new Set<Temp>();
  for (const block of new Set([...phis].map((phi) => phi.block))) {
    for (const { args } of block.phis) for (const arg of args) if (arg.def?.block === block) feeding.add(arg);
    block.phis = block.phis.filter((phi) => !phis.has(phi));
  }
  for (const phi of phis) {
    const { block } = phi;
    const result = phi.dst!;
    const { bank } = result;
    const changesTo = (of: Block): Insertions => changes.get(of) ?? changes.set(of, new Insertions(of, bank)).get(of)!;
    // A value that another phi takes is still needed when its own operand is stored, so that goes to a slot of its own.
    const owner = feeding.has(result) ? slots.meetingPlace() : result;
    block.preds(bank).forEach((pred, edge) => {
      const input = phi.args[edge];
      if (input.bank === Bank.Undefined || input.def!.block.index > pred.index) return;
      slots.keepThrough(owner, pred);
      const home = input.def!.block;
      // A header's two edges can't cross, so its operands can be stored as soon as they are made.
      const isHeader = block.source.cycle?.header === block.source && !block.source.cycle.irreducible;
      const isEarly =
        bank === Bank.Vector &&
        owner === result &&
        !phis.has(input.def!) &&
        (home === pred || (isHeader && home.source.cycle === pred.source.cycle));
      if (isEarly && !changesTo(home).liveOut.has(result)) {
        changesTo(home).add(changesTo(home).earliest(input, result), slots.store(input, owner, home));
      } else {
        changesTo(pred).add(changesTo(pred).end, slots.store(input, owner, pred));
      }
    });
    if (owner === result) {
      stored.push(result);
    } else {
      result.def = slots.load(result, owner, block);
      changesTo(block).add(-1, result.def);
    }
  }
  for (const [block, { before }] of changes) {
    const at = (index: number): Inst[] => before.get(index) ?? [];
    const out = listOf(...at(-1));
    for (const [index, inst] of block.insts.entries()) out.push(...at(index), inst);
    out.push(...at(block.insts.length));
    block.insts = out;
  }
  return stored;
}
