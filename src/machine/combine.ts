// Peepholes: fuses an instruction with the one that makes its operand, and trims those whose results are half unused.
import { inlineConstant } from "../isa/constants.ts";
import { Feature } from "../isa/features.ts";
import { Encoding, Modifier } from "../isa/instruction.ts";
import { DataType, type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { isUnused, removeDeadCode } from "./dead-code.ts";
import { Bank, type Inst, isConstant, Kind, type MachineFunction, type Temp } from "./mir.ts";
import { F, S, V } from "./mnemonics.ts";
import { fieldOf, selectSubDwords } from "./sub-dwords.ts";

/**
 * `outer(inner(a, b), c)` is `fused` of those three in the given order. `outer` is symmetric, unless `slot` says
 * where the inner result must be.
 */
type Fusion = [outer: Mnemonic, inner: Mnemonic, fused: Mnemonic, order: string, slot?: number];

const FUSIONS: Fusion[] = [
  [V.add_nc_u32, V.mul_u32_u24, V.mad_u32_u24, "abc"],
  [V.add_nc_u32, V.mul_i32_i24, V.mad_i32_i24, "abc"],
  [V.add_nc_u32, V.lshlrev_b32, V.lshl_add_u32, "bac"],
  [V.add_nc_u32, V.add_nc_u32, V.add3_u32, "abc"],
  [V.add_nc_u32, V.xor_b32, V.xad_u32, "abc"],
  [V.lshlrev_b32, V.add_nc_u32, V.add_lshl_u32, "abc", 1],
  [V.or_b32, V.lshlrev_b32, V.lshl_or_b32, "bac"],
  [V.or_b32, V.and_b32, V.and_or_b32, "abc"],
  [V.or_b32, V.or_b32, V.or3_b32, "abc"],
  [V.xor_b32, V.xor_b32, V.xor3_b32, "abc"],
  [V.min_i32, V.min_i32, V.min3_i32, "abc"],
  [V.max_i32, V.max_i32, V.max3_i32, "abc"],
  [V.min_u32, V.min_u32, V.min3_u32, "abc"],
  [V.max_u32, V.max_u32, V.max3_u32, "abc"],
  [F.min_f32, F.min_f32, F.min3_f32, "abc"],
  [F.max_f32, F.max_f32, F.max3_f32, "abc"],
  ...["i32", "u32", "f32"].flatMap((type): Fusion[] => [
    [mnemonic(`v_max_${type}`), mnemonic(`v_min_${type}`), mnemonic(`v_minmax_${type}`), "abc"],
    [mnemonic(`v_min_${type}`), mnemonic(`v_max_${type}`), mnemonic(`v_maxmin_${type}`), "abc"],
  ]),
];

type Peephole = (fn: MachineFunction, inst: Inst) => boolean;

/** The instruction that makes an operand, if nothing else needs it and it is plain enough to fold. */
function feeder(inst: Inst, slot: number, id: Mnemonic): Inst | null {
  const { def, uses } = inst.args[slot];
  if (def === null || def.opcode.id !== id || uses !== 1 || def.block !== inst.block) return null;
  const isPlain = def.kind === Kind.Op && def.encoding === Encoding.Short && def.traits === 0;
  return isPlain && def.modifiers === 0 && def.sdst === null ? def : null;
}

function become(fn: MachineFunction, inst: Inst, id: Mnemonic, args: Temp[]): boolean {
  const opcode = fn.target.opcode(id);
  if (opcode === undefined) return false;
  inst.opcode = opcode;
  inst.args = args;
  return true;
}

/** Whether three operands fit one instruction with no copy, which would cost what fusing saves. */
function fitsBus({ target }: MachineFunction, args: Temp[]): boolean {
  let scalars = 0;
  let literals = 0;
  for (let slot = 0; slot < args.length; slot++) {
    const { bank, low } = args[slot];
    if (bank === Bank.Vector || args.indexOf(args[slot]) < slot) continue;
    if (bank === Bank.Constant && inlineConstant(DataType.B32, low, 0, target) >= 0) continue;
    scalars++;
    if (bank === Bank.Constant) literals++;
  }
  return scalars <= target.constantBusWidth && literals <= 1;
}

function fusion([, inner, fused, order, onlySlot]: Fusion): Peephole {
  const picks = [...order].map((letter) => "abc".indexOf(letter));
  return (fn, inst) => {
    for (let slot = onlySlot ?? 0; slot <= (onlySlot ?? 1); slot++) {
      const def = feeder(inst, slot, inner);
      if (def === null) continue;
      const sources = [def.args[0], def.args[1], inst.args[1 - slot]];
      const args = [sources[picks[0]], sources[picks[1]], sources[picks[2]]];
      if (fitsBus(fn, args) && become(fn, inst, fused, args)) return true;
    }
    return false;
  };
}

/** `(x >> offset) & ones` is a bit field. */
const bitField =
  (isScalar: boolean): Peephole =>
  (fn, inst) => {
    const mask = inst.args[1];
    const shift = feeder(inst, 0, isScalar ? S.lshr_b32 : V.lshrrev_b32);
    if (shift === null || mask.bank !== Bank.Constant || mask.low <= 0 || (mask.low & (mask.low + 1)) !== 0)
      return false;
    const [x, offset] = isScalar ? shift.args : shift.args.toReversed();
    if (!isScalar) return become(fn, inst, V.bfe_u32, [x, offset, fn.constant(mask.width)]);
    return (
      offset.bank === Bank.Constant &&
      become(fn, inst, S.bfe_u32, [x, fn.constant((offset.low & 31) | (mask.width << 16))])
    );
  };

/** `(x << 16) >> 16` and the like, with sign. */
const signedField: Peephole = (fn, inst) => {
  const right = inst.args[0];
  const shift = feeder(inst, 1, V.lshlrev_b32);
  if (shift === null || right.bank !== Bank.Constant || shift.args[0].bank !== Bank.Constant) return false;
  const offset = right.low - shift.args[0].low;
  if (offset < 0 || right.low > 31 || shift.args[0].low < 1) return false;
  return become(fn, inst, V.bfe_i32, [shift.args[1], fn.constant(offset), fn.constant(32 - right.low)]);
};

/** `((x ^ y) & m) ^ y` takes the bits of x where m is set, and else those of y. */
const insertByXor: Peephole = (fn, inst) => {
  for (let choice = 0; choice < 8; choice++) {
    const [outer, middle, inner] = [choice & 1, (choice >> 1) & 1, choice >> 2];
    const masked = feeder(inst, outer, V.and_b32);
    const difference = masked && feeder(masked, middle, V.xor_b32);
    const y = inst.args[1 - outer];
    if (difference?.args[inner] !== y) continue;
    return become(fn, inst, V.bfi_b32, [masked!.args[1 - middle], difference.args[1 - inner], y]);
  }
  return false;
};

/** `(x & m) | (y & ~m)`, also with xor or add, since the sides share no bit. */
const insertByMasks: Peephole = (fn, inst) => {
  const sides = [feeder(inst, 0, V.and_b32), feeder(inst, 1, V.and_b32)];
  if (sides[0] === null || sides[1] === null) return false;
  for (let choice = 0; choice < 8; choice++) {
    const [set, clear] = choice & 1 ? sides : sides.toReversed();
    const [maskSlot, inverseSlot] = [(choice >> 1) & 1, choice >> 2];
    const mask = set!.args[maskSlot];
    const inverse = clear!.args[inverseSlot];
    const isInverse =
      mask.bank === Bank.Constant
        ? isConstant(inverse, ~mask.low)
        : inverse.def?.opcode.id === V.not_b32 && inverse.def.args[0] === mask;
    if (isInverse) return become(fn, inst, V.bfi_b32, [mask, set!.args[1 - maskSlot], clear!.args[1 - inverseSlot]]);
  }
  return false;
};

/** `x & ~m` is one instruction on either unit. */
const andNot =
  (not: Mnemonic): Peephole =>
  (fn, inst) => {
    for (let slot = 0; slot < 2; slot++) {
      const mask = feeder(inst, slot, not)?.args[0];
      const x = inst.args[1 - slot];
      if (mask === undefined) continue;
      return not === S.not_b32
        ? become(fn, inst, S.and_not1_b32, [x, mask])
        : become(fn, inst, V.bfi_b32, [mask, fn.constant(0), x]);
    }
    return false;
  };

/** A minimum of a maximum, with constant bounds in order, is a median. */
const clamp =
  (inner: Mnemonic, median: Mnemonic, innerIsLower: boolean): Peephole =>
  (fn, inst) => {
    const def = feeder(inst, 0, inner);
    if (def === null || def.args[1].bank !== Bank.Constant || inst.args[1].bank !== Bank.Constant) return false;
    const [lower, upper] = innerIsLower ? [def.args[1], inst.args[1]] : [inst.args[1], def.args[1]];
    const inOrder = median === V.med3_i32 ? lower.low <= upper.low : lower.low >>> 0 <= upper.low >>> 0;
    const args = [def.args[0], lower, upper];
    return inOrder && fitsBus(fn, args) && become(fn, inst, median, args);
  };

const scalarShiftAdd: Peephole = (fn, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const shift = feeder(inst, slot, S.lshl_b32);
    const amount = shift?.args[1].bank === Bank.Constant ? shift.args[1].low : 0;
    if (amount < 1 || amount > 4) continue;
    const id = [S.lshl1_add_u32, S.lshl2_add_u32, S.lshl3_add_u32, S.lshl4_add_u32][amount - 1];
    return become(fn, inst, id, [shift!.args[0], inst.args[1 - slot]]);
  }
  return false;
};

const countAndAdd: Peephole = (fn, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const count = feeder(inst, slot, V.bcnt_u32_b32);
    if (count !== null && isConstant(count.args[1], 0))
      return become(fn, inst, V.bcnt_u32_b32, [count.args[0], inst.args[1 - slot]]);
  }
  return false;
};

const dropCarry =
  (plain: Mnemonic): Peephole =>
  (fn, inst) => {
    if (!isUnused(inst.sdst!) || !fn.target.has(Feature.AddNoCarry)) return false;
    inst.sdst = null;
    return become(fn, inst, plain, inst.args);
  };

/** Only the lower dword of a 64-bit shift by a constant is used. */
const lowerHalfOnly =
  (isLeft: boolean): Peephole =>
  (fn, inst) => {
    const [amount, x] = inst.args;
    const [low, high] = inst.dst!.parts;
    if (high.uses > 0 || amount.bank !== Bank.Constant || amount.low >>> 0 > 31) return false;
    inst.dst = low;
    if (isLeft) return become(fn, inst, V.lshlrev_b32, [amount, fn.part(x, 0)]);
    return become(fn, inst, V.alignbit_b32, [fn.part(x, 1), fn.part(x, 0), amount]);
  };

const BYTE_CONVERSIONS = [F.cvt_f32_ubyte0, F.cvt_f32_ubyte1, F.cvt_f32_ubyte2, F.cvt_f32_ubyte3];

const convertByte: Peephole = (fn, inst) => {
  const field = fieldOf(inst.args[0], inst.block);
  if (field === null || field.signed || field.bits !== 8) return false;
  return become(fn, inst, BYTE_CONVERSIONS[field.offset >> 3], [field.source]);
};

/** Where assembly can name a register's upper half, that needs no shift. */
const convertUpperHalf: Peephole = (fn, inst) => {
  const field = fn.target.has(Feature.HalfRegisterNames) ? fieldOf(inst.args[0], inst.block) : null;
  if (field?.offset !== 16 || field.bits !== 16) return false;
  inst.modifiers = Modifier.OpSel;
  return become(fn, inst, inst.opcode.id, [field.source]);
};

/** A select can flip the sign of a dword as it reads it. */
const selectNegated: Peephole = (_, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const flip = feeder(inst, slot, V.xor_b32);
    if (flip === null || !isConstant(flip.args[1], 1 << 31)) continue;
    inst.args[slot] = flip.args[0];
    inst.modifiers |= Modifier.Neg << slot;
  }
  return inst.modifiers !== 0;
};

/** `(x & 0xffff) | (y << 16)` joins two halves. */
const packHalves =
  (isScalar: boolean): Peephole =>
  (fn, inst) => {
    for (let slot = 0; slot < 2; slot++) {
      const low = feeder(inst, slot, isScalar ? S.and_b32 : V.and_b32);
      const high = feeder(inst, 1 - slot, isScalar ? S.lshl_b32 : V.lshlrev_b32);
      if (low === null || high === null || !isConstant(low.args[1], 0xffff)) continue;
      const [y, amount] = isScalar ? high.args : high.args.toReversed();
      if (!isConstant(amount, 16)) continue;
      if (isScalar) return become(fn, inst, S.pack_ll_b32_b16, [low.args[0], y]);
      const upper = [low.args[0], y]
        .map((half) => fieldOf(half, inst.block))
        .map((field) => (field?.offset === 16 && field.bits === 16 ? field.source : null));
      const selector = (upper[0] ? 0x0302 : 0x0100) | ((upper[1] ? 0x0706 : 0x0504) << 16);
      return become(fn, inst, V.perm_b32, [upper[1] ?? y, upper[0] ?? low.args[0], fn.constant(selector)]);
    }
    return false;
  };

/** Each is tried in order, until one applies. */
const PEEPHOLES: [Mnemonic, Peephole][] = [
  [V.and_b32, bitField(false)],
  [S.and_b32, bitField(true)],
  [V.and_b32, andNot(V.not_b32)],
  [S.and_b32, andNot(S.not_b32)],
  [V.ashrrev_i32, signedField],
  [V.xor_b32, insertByXor],
  [V.or_b32, packHalves(false)],
  [S.or_b32, packHalves(true)],
  [V.or_b32, insertByMasks],
  [V.xor_b32, insertByMasks],
  [V.min_i32, clamp(V.max_i32, V.med3_i32, true)],
  [V.max_i32, clamp(V.min_i32, V.med3_i32, false)],
  [V.min_u32, clamp(V.max_u32, V.med3_u32, true)],
  [V.max_u32, clamp(V.min_u32, V.med3_u32, false)],
  [F.cvt_f32_ubyte0, convertByte],
  [F.cvt_f32_f16, convertUpperHalf],
  [V.cndmask_b32, selectNegated],
  [S.add_i32, scalarShiftAdd],
  [V.add_nc_u32, countAndAdd],
  [V.add_co_u32, dropCarry(V.add_nc_u32)],
  [V.sub_co_u32, dropCarry(V.sub_nc_u32)],
  [V.lshlrev_b64, lowerHalfOnly(true)],
  [V.lshrrev_b64, lowerHalfOnly(false)],
  [V.ashrrev_i64, lowerHalfOnly(false)],
  ...FUSIONS.map((row): [Mnemonic, Peephole] => [row[0], fusion(row)]),
];

const peepholesByMnemonic: Peephole[][] = [];
for (const [id, peephole] of PEEPHOLES) {
  while (peepholesByMnemonic.length <= id) peepholesByMnemonic.push([]);
  peepholesByMnemonic[id].push(peephole);
}

export function combine(fn: MachineFunction): void {
  let changed = false;
  for (const block of fn.blocks) {
    for (const inst of block.insts) {
      const { id } = inst.opcode;
      if (id >= peepholesByMnemonic.length || inst.modifiers !== 0 || inst.traits !== 0) continue;
      if (inst.sdst?.bank === Bank.Scc || inst.encoding !== Encoding.Short) continue;
      const peepholes = peepholesByMnemonic[id];
      for (let index = 0; index < peepholes.length; index++) {
        if (!peepholes[index](fn, inst)) continue;
        changed = true;
        break;
      }
    }
  }
  if (fn.target.has(Feature.SdwaScalar) && selectSubDwords(fn)) changed = true;
  if (changed) removeDeadCode(fn);
}
