// Counts the uses of every value, and removes the instructions that no effect depends on.
import { Bank, type Inst, Kind, type MachineFunction, type Temp, Trait } from "./mir.ts";

export function removeDeadCode(fn: MachineFunction): void {
  const live = fn.stamp();
  const pending: Inst[] = [];
  const use = (temp: Temp): void => {
    if (temp.mark !== live) {
      temp.mark = live;
      temp.uses = 0;
    }
    temp.uses++;
    const { def } = temp;
    if (def === null || def.mark === live) return;
    def.mark = live;
    pending.push(def);
  };
  const keepEffects = (insts: Inst[]): void => {
    for (const inst of insts) {
      if (!(inst.traits & Trait.Effect)) continue;
      inst.mark = live;
      pending.push(inst);
    }
  };
  for (const block of fn.blocks) {
    keepEffects(block.insts);
    keepEffects(block.tail);
  }
  while (pending.length > 0) {
    for (const arg of pending.pop()!.args) {
      if (arg.bank === Bank.Scc) use(arg);
      else for (const part of arg.parts) use(part);
    }
  }
  for (const block of fn.blocks) {
    sweep(block.phis, live);
    sweep(block.insts, live);
    sweep(block.tail, live);
  }
}

function sweep(insts: Inst[], live: number): void {
  let kept = 0;
  for (const inst of insts) {
    if (inst.mark !== live) continue;
    insts[kept++] = inst;
    const { dst, sdst } = inst;
    if (dst !== null && (dst.dwords > 1 || inst.kind !== Kind.Op || sdst !== null || inst.traits !== 0)) {
      clearUnused(dst, live);
    }
    if (sdst?.bank === Bank.Scc && sdst.mark !== live) inst.sdst = null;
    else if (sdst !== null) clearUnused(sdst, live);
  }
  if (kept < insts.length) insts.length = kept;
}

function clearUnused(result: Temp, live: number): void {
  for (const part of result.parts) if (part.mark !== live) part.uses = 0;
}

export function isUnused(result: Temp): boolean {
  for (const part of result.parts) if (part.uses > 0) return false;
  return true;
}
