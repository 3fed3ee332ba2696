// What peepholes match and rewrite instructions with. Use counts stay right, so that one can build on another.
import { inlineConstant } from "../../isa/constants.ts";
import { Encoding, Modifier } from "../../isa/instruction.ts";
import type { Mnemonic, Opcode } from "../../isa/opcode.ts";
import { Bank, type Inst, isConstant, Kind, type MachineFunction, reaches, type Temp } from "../mir.ts";

/** Says whether it has rewritten the instruction. */
export type Peephole = (fn: MachineFunction, inst: Inst) => boolean;

/** Unless `takesModifiers`, the peephole sees only instructions that have none. */
export type Row = [id: Mnemonic, peephole: Peephole, takesModifiers?: boolean];

/** The modifiers that change the sign of the first operand. */
export const SIGN = Modifier.Neg | Modifier.Abs;

/** One instruction whose only result depends on its operands alone. */
export const isPlain = (inst: Inst): boolean =>
  inst.kind === Kind.Op && inst.encoding === Encoding.Short && inst.traits === 0 && inst.sdst === null;

/** The plain instruction that makes a value, if `user` can read that one's operands too. */
export function definitionOf({ def }: Temp, user: Inst): Inst | null {
  return def !== null && isPlain(def) && reaches(def.block, user.block) ? def : null;
}

/** The plain instruction that makes an operand, if nothing else needs it. */
export function soleFeeder(inst: Inst, slot: number): Inst | null {
  const { def, uses } = inst.args[slot];
  return def !== null && uses === 1 && def.block === inst.block && isPlain(def) ? def : null;
}

/** As `soleFeeder`, for one operation with no modifiers. */
export function feeder(inst: Inst, slot: number, id: Mnemonic): Inst | null {
  const { def } = inst.args[slot];
  return def !== null && def.opcode.id === id && def.modifiers === 0 ? soleFeeder(inst, slot) : null;
}

/** The other operand of `def`, if that is an `id` with this constant in `slot`. */
export const beside = (def: Inst | null, id: Mnemonic, slot: number, bits: number): Temp | null =>
  def?.opcode.id === id && def.modifiers === 0 && isConstant(def.args[slot], bits) ? def.args[1 - slot] : null;

/** Then they have the same lanes and float mode. `combine` marks the instructions between two barriers alike. */
export const noBarrierBetween = (a: Inst, b: Inst): boolean => a.mark === b.mark;

/** How far back the death of an instruction is followed. Beyond that, counts are too high, which is safe. */
const DEEPEST_RELEASE = 4;

function release(temp: Temp, depth: number): void {
  for (const part of temp.parts) {
    const { def } = part;
    if (def === null || --part.uses > 0 || depth === DEEPEST_RELEASE || def.dst !== part || !isPlain(def)) continue;
    for (const arg of def.args) release(arg, depth + 1);
  }
}

export function setOperand(inst: Inst, slot: number, temp: Temp): void {
  for (const part of temp.parts) part.uses++;
  release(inst.args[slot], 0);
  inst.args[slot] = temp;
}

export function rewrite(inst: Inst, opcode: Opcode, args: Temp[]): true {
  for (const arg of args) for (const part of arg.parts) part.uses++;
  for (const arg of inst.args) release(arg, 0);
  inst.opcode = opcode;
  inst.args = args;
  return true;
}

/** Rewrites an instruction, if the chip has the operation. */
export function become(fn: MachineFunction, inst: Inst, id: Mnemonic, args: Temp[], modifiers = 0): boolean {
  const opcode = fn.target.opcode(id);
  if (opcode === undefined) return false;
  inst.modifiers = modifiers;
  return rewrite(inst, opcode, args);
}

export const isInline = ({ target }: MachineFunction, opcode: Opcode, slot: number, arg: Temp): boolean =>
  arg.bank === Bank.Constant && inlineConstant(opcode.sources[slot]!.type, arg.low, 0, target) >= 0;

/** As `become`, unless an operand would need a copy, which would cost what fusing saves. */
export function fuse(fn: MachineFunction, inst: Inst, id: Mnemonic, args: Temp[], modifiers = 0): boolean {
  const opcode = fn.target.opcode(id);
  return opcode !== undefined && fitsBus(fn, opcode, args) && become(fn, inst, id, args, modifiers);
}

export function fitsBus(fn: MachineFunction, opcode: Opcode, args: Temp[]): boolean {
  let scalars = 0;
  let literals = 0;
  for (let slot = 0; slot < args.length; slot++) {
    const arg = args[slot];
    if (arg.bank === Bank.Vector || args.indexOf(arg) < slot || isInline(fn, opcode, slot, arg)) continue;
    scalars++;
    if (arg.bank === Bank.Constant) literals++;
  }
  return scalars <= fn.target.constantBusWidth && literals <= 1;
}
