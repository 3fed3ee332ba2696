// Counts the uses of every value, and removes the instructions that no effect depends on.
import { listOf, truncate } from "../lists.ts";
import { Bank, type Inst, type MachineFunction, type Temp, Trait } from "./mir.ts";

/** One walk backwards meets each use before its definition, but for what phis take from a latch. */
export function removeDeadCode(fn: MachineFunction): void {
  const counter = new UseCounter(fn.stamp());
  for (let index = fn.blocks.length - 1; index >= 0; index--) {
    const { tail, insts, phis } = fn.blocks[index];
    counter.visitBackwards(tail);
    counter.visitBackwards(insts);
    counter.visitBackwards(phis);
  }
  for (const { phis, insts, tail } of fn.blocks) {
    counter.sweep(phis);
    counter.sweep(insts);
    counter.sweep(tail);
  }
}

class UseCounter {
  /** The mark of values with a use, and of instructions that stay. Its negation marks those passed over so far. */
  private readonly live: number;
  /** Passed over, and then found to be needed. */
  private readonly revived: Inst[] = listOf();

  constructor(live: number) {
    this.live = live;
  }

  visitBackwards(insts: Inst[]): void {
    for (let index = insts.length - 1; index >= 0; index--) {
      const inst = insts[index];
      if (inst.mark !== this.live && !(inst.traits & Trait.Effect)) {
        inst.mark = -this.live;
        continue;
      }
      inst.mark = this.live;
      this.useOperands(inst);
      while (this.revived.length > 0) this.useOperands(this.revived.pop()!);
    }
  }

  private useOperands({ args }: Inst): void {
    for (let slot = 0; slot < args.length; slot++) {
      const arg = args[slot];
      if (arg.dwords === 1) this.use(arg);
      else for (let index = 0; index < arg.parts.length; index++) this.use(arg.parts[index]);
    }
  }

  private use(temp: Temp): void {
    const { def } = temp;
    if (def === null) return;
    temp.uses = temp.mark === this.live ? temp.uses + 1 : 1;
    temp.mark = this.live;
    if (def.mark === -this.live) this.revived.push(def);
    def.mark = this.live;
  }

  sweep(insts: Inst[]): void {
    let kept = 0;
    for (let index = 0; index < insts.length; index++) {
      const inst = insts[index];
      if (inst.mark !== this.live) continue;
      insts[kept++] = inst;
      const { dst, sdst } = inst;
      if (dst !== null && (dst.dwords > 1 || dst.mark !== this.live)) this.clearUnused(dst);
      if (sdst === null) continue;
      if (sdst.bank === Bank.Scc && sdst.mark !== this.live) inst.sdst = null;
      else this.clearUnused(sdst);
    }
    truncate(insts, kept);
  }

  private clearUnused(result: Temp): void {
    for (const part of result.parts) if (part.mark !== this.live) part.uses = 0;
  }
}

export function isUnused(result: Temp): boolean {
  for (const part of result.parts) if (part.uses > 0) return false;
  return true;
}
