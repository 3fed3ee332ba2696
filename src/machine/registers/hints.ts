// Finds the tuple that each value should be allocated for, and the values that phis would like in one register.

import { Reg } from "../../isa/operand.ts";
import { listOf } from "../../lists.ts";
import { tiedOperandOf } from "../liveness.ts";
import { Bank, type Constraints, type Inst, Kind, type MachineFunction, NO_TEMPS, type Temp, Trait } from "../mir.ts";

/** The value that stands for all those joined with this one. */
export function webOf(temp: Temp): Temp | null {
  let root = temp.web;
  if (root === null) return null;
  while (root.web !== root) {
    root.web = root.web!.web;
    root = root.web!;
  }
  temp.web = root;
  return root;
}

export function findHints(fn: MachineFunction): void {
  const tied: Inst[] = listOf();
  const transfers: Inst[] = listOf();
  for (const block of fn.blocks) {
    for (let index = 0; index < block.insts.length; index++) {
      const { args, traits, kind } = block.insts[index];
      if (kind === Kind.Call || kind === Kind.Return) transfers.push(block.insts[index]);
      if (traits & Trait.Tied) tied.push(block.insts[index]);
      for (let slot = 0; slot < args.length; slot++) {
        if (args[slot].dwords > 1) for (const part of args[slot].parts) part.home ??= args[slot];
      }
    }
  }
  // Backwards, so that a tuple's wish reaches the start of a chain of phis.
  for (let index = fn.blocks.length - 1; index >= 0; index--) {
    for (const phi of fn.blocks[index].phis) join(fn, phi.dst!, phi.args);
  }
  for (const transfer of transfers) wishForArguments(fn, transfer);
  for (let index = tied.length - 1; index >= 0; index--) joinTied(fn, tied[index]);
}

/** What a call or a return passes on is best made in the register that it is passed in. */
function wishForArguments(fn: MachineFunction, { args, data }: Inst): void {
  args.forEach((arg, slot) => {
    const code = (data as Constraints).registers[slot];
    const isInFile = arg.bank === (code >= Reg.V0 ? Bank.Vector : Bank.Scalar) && !arg.inAgpr;
    if (!isInFile || arg.dwords > 1 || arg.crossesCall) return;
    join(fn, arg, NO_TEMPS);
    webOf(arg)!.reg = code;
  });
}

/** What a result wishes, the operand whose register it takes should wish too. */
function joinTied(fn: MachineFunction, inst: Inst): void {
  tiedOperandOf(inst)?.parts.forEach((input, index) => {
    const result = inst.dst!.parts[index];
    if (result !== undefined && input.uses <= 1 && (result.web !== null || result.home !== null))
      join(fn, result, input.parts);
  });
}

function join(fn: MachineFunction, result: Temp, inputs: Temp[]): void {
  if (result.web === null) {
    result.web = fn.temp(result.bank);
    result.web.web = result.web;
  }
  const web = webOf(result)!;
  web.home ??= result.home;
  for (const input of inputs) {
    if (input.bank === Bank.Undefined) continue;
    const other = webOf(input);
    if (other === null) input.web = web;
    else other.web = web;
    // A tuple that defines an input fixes the layout of the others too.
    const made = input.def!.dst;
    const home =
      other?.home ?? input.home ?? (made !== null && made.dwords > 1 && made.bank === input.bank ? made : null);
    if (web.home === null && home !== null) web.home = home;
  }
}

/** Which part of `tuple` the value is, or shares a web with; -1 for none. */
export function placeIn(tuple: Temp, temp: Temp): number {
  const { parts } = tuple;
  const own = parts.indexOf(temp);
  if (own >= 0 || temp.web === null) return own;
  const web = webOf(temp);
  for (let index = 0; index < parts.length; index++) if (webOf(parts[index]) === web) return index;
  return -1;
}
