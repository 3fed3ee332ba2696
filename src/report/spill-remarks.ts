// Says what was spilled, and which demand made that necessary.
import { measurePressure } from "../machine/liveness.ts";
import { Bank, type Inst, Kind, type MachineFunction } from "../machine/mir.ts";
import type { Unit } from "../pipeline.ts";
import { counted } from "../words.ts";
import type { Draft, Note } from "./remarks.ts";

const FILES = [
  { bank: Bank.Scalar, name: "SGPR", demand: "scalarDemand", limit: "maxSgprs", spilled: "spilledSgprs" },
  { bank: Bank.Vector, name: "VGPR", demand: "vectorDemand", limit: "maxVgprs", spilled: "spilledVgprs" },
] as const;

/** What one register file would need without spills. */
export interface RegisterDemand {
  most: number;
  /** Where it is highest, or -1. */
  position: number;
}

/** For each file. The passes before `spill` keep the demand of blocks, but not that of each instruction. */
export function measureDemand(fn: MachineFunction): RegisterDemand[] {
  const holders = [fn, ...fn.blocks];
  const kept = holders.map(({ scalarDemand, vectorDemand, agprDemand }) => ({
    scalarDemand,
    vectorDemand,
    agprDemand,
  }));
  measurePressure(fn);
  const demands = FILES.map(({ demand }) => {
    let peak: Inst | null = null;
    for (const inst of instructionsOf(fn)) if (inst.position >= 0 && inst[demand] > (peak?.[demand] ?? -1)) peak = inst;
    return { most: fn[demand], position: peak?.position ?? -1 };
  });
  // Asking for remarks must not change the code.
  for (const [index, holder] of holders.entries()) Object.assign(holder, kept[index]);
  return demands;
}

const instructionsOf = ({ blocks }: MachineFunction): Inst[] => blocks.flatMap((block) => block.insts);

export function spillRemarks({ machine, body }: Unit, demands: RegisterDemand[]): Draft[] {
  const insts = instructionsOf(machine);
  return FILES.flatMap(({ bank, name, limit, spilled }, index): Draft[] => {
    const count = machine.frame[spilled];
    if (count === 0) return [];
    const stores = insts.filter(({ kind, args }) => kind === Kind.Spill && args[0].bank === bank);
    const reloads = insts.filter(({ kind, dst }) => kind === Kind.Reload && dst!.bank === bank);
    const looping = [...stores, ...reloads].filter(({ block }) => block.loopDepth > 0).length;
    const cost = `${counted(stores.length, "store")} and ${counted(reloads.length, "reload")}, ${looping} in loops`;
    const what = `spilled ${counted(count, name)} (${cost})`;
    const notes = firstSpilled(stores);
    const { most, position } = demands[index];
    const available = machine.frame[limit];
    const call = insts.find(({ kind }) => kind === Kind.Call);
    if (call !== undefined && most < available) {
      const message = `${what}: more values live across calls than a callee preserves`;
      return [{ kind: "spill", position: call.position, message, notes, hint: "inlining the callee would avoid that" }];
    }
    const accumulator = stores.find(({ args }) => args[0].inAgpr)?.args[0].def;
    if (accumulator && most <= available) {
      const message = `${what}: more values of matrix instructions are live than there are AGPRs`;
      return [{ kind: "spill", position: Math.max(accumulator.position, body.symbol.position), message, notes }];
    }
    const reserved = most <= available ? ", some of them reserved" : "";
    const message = `${what}: ${most} are live here, and the function may use ${available}${reserved}`;
    const hint = bank === Bank.Vector && available < machine.target.maxVgprs ? LIMIT_HINT : undefined;
    return [{ kind: "spill", position: position < 0 ? body.symbol.position : position, message, notes, hint }];
  });
}

const LIMIT_HINT =
  'the limit follows from "amdgpu-flat-work-group-size", "amdgpu-waves-per-eu", "amdgpu-num-vgpr" and -max-vgprs';
const MAX_NOTES = 3;

function firstSpilled(stores: Inst[]): Note[] {
  const positions = new Set(stores.map(({ args }) => args[0].def?.position ?? -1).filter((position) => position >= 0));
  return [...positions].slice(0, MAX_NOTES).map((position) => ({ position, message: "one value that is spilled" }));
}
