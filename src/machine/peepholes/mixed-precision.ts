// `v_fma_mix` converts its operands from halves, and its result to one, by itself.
import { Modifier } from "../../isa/instruction.ts";
import { Bank, type Inst, isConstant, type MachineFunction, type Temp, Trait } from "../mir.ts";
import { F } from "../mnemonics.ts";
import { halfOf } from "./halves.ts";
import { fuse, isPlain, noBarrierBetween, type Peephole, type Row, SIGN, soleFeeder } from "./rewriting.ts";

const ONE = 0x3f800000;
const HALF_ONE = 0x3c00;

interface MultiplyAdd {
  args: Temp[];
  modifiers: number;
}

/** A product by one and a sum with -0 change nothing, so products and sums are fused multiply-adds too. */
function asMultiplyAdd(fn: MachineFunction, { opcode: { id }, args, modifiers }: Inst): MultiplyAdd | null {
  if (id === F.fma_f32 || id === F.fma_mix_f32) return { args: [...args], modifiers };
  if (id === F.mul_f32) return { args: [...args, fn.constant(0)], modifiers: modifiers | (Modifier.Neg << 2) };
  if (id !== F.add_f32 && id !== F.sub_f32) return null;
  const moved = (modifiers & ~(SIGN << 1)) | ((modifiers & (SIGN << 1)) << 1);
  return {
    args: [args[0], fn.constant(ONE), args[1]],
    modifiers: id === F.sub_f32 ? moved ^ (Modifier.Neg << 2) : moved,
  };
}

/** The half that an operand is converted from, if nothing else needs the conversion. */
function convertedHalf(inst: Inst, { def, uses }: Temp): Temp | null {
  if (def?.opcode.id !== F.cvt_f32_f16 || uses > 1 || def.modifiers !== 0 || !isPlain(def)) return null;
  return noBarrierBetween(def, inst) && def.args[0].bank !== Bank.Constant ? def.args[0] : null;
}

/** Has the operation read halves where it can. Fails on constants, which these instructions read as halves. */
function readHalves(fn: MachineFunction, inst: Inst, operation: MultiplyAdd): boolean {
  const { args } = operation;
  for (let slot = 0; slot < 3; slot++) {
    if (operation.modifiers & (Modifier.OpSelHi << slot) || isConstant(args[slot], 0)) continue;
    const converted = isConstant(args[slot], ONE) ? fn.constant(HALF_ONE) : convertedHalf(inst, args[slot]);
    if (converted === null && args[slot].bank === Bank.Constant) return false;
    if (converted === null) continue;
    const { source, isUpper } = halfOf(converted, inst);
    args[slot] = source;
    operation.modifiers |= (Modifier.OpSelHi | (isUpper ? Modifier.OpSel : 0)) << slot;
  }
  return true;
}

const convertOperands: Peephole = (fn, inst) => {
  const { args } = inst;
  let slot = 0;
  while (slot < args.length && convertedHalf(inst, args[slot]) === null) slot++;
  if (slot === args.length) return false;
  const operation = asMultiplyAdd(fn, inst)!;
  return readHalves(fn, inst, operation) && fuse(fn, inst, F.fma_mix_f32, operation.args, operation.modifiers);
};

const convertResult: Peephole = (fn, inst) => {
  const def = soleFeeder(inst, 0);
  const operation = def !== null && noBarrierBetween(def, inst) ? asMultiplyAdd(fn, def) : null;
  if (operation === null || !readHalves(fn, inst, operation)) return false;
  // It keeps the other half of its register, so it takes that of an operand that dies.
  const dying = operation.args.find(({ bank, uses }) => bank === Bank.Vector && uses === 1);
  if (dying === undefined || !fuse(fn, inst, F.fma_mixlo_f16, [...operation.args, dying], operation.modifiers))
    return false;
  inst.traits = Trait.Tied;
  return true;
};

export const MIXED_PRECISION_PEEPHOLES: Row[] = [
  [F.fma_f32, convertOperands, true],
  [F.mul_f32, convertOperands, true],
  [F.add_f32, convertOperands, true],
  [F.sub_f32, convertOperands, true],
  [F.cvt_f16_f32, convertResult],
];
