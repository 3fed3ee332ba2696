// Operations on two 16-bit values in one dword.

import type { Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { TypeKind } from "../ir/types.ts";
import { Modifier } from "../isa/instruction.ts";
import { type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { mapped } from "../lists.ts";
import { Bank, isConstant, isVector, reaches, type Temp } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { type Half, halfOf, joinedHalves } from "../machine/peepholes/halves.ts";
import { isProduct, mayContract } from "./products.ts";
import { mustQuiet } from "./quiet-nans.ts";
import { onScalarPairs } from "./scalar-pairs.ts";
import type { Rule, Selector } from "./selector.ts";

interface PackedOp {
  id: Mnemonic;
  modifiers: number;
  /** Takes its operands in the opposite order. */
  reversed: boolean;
}

const packed = (name: string, modifiers = 0): PackedOp => ({
  id: mnemonic(`v_pk_${name}`),
  modifiers,
  reversed: name.includes("rev"),
});

const PACKED_OPS: Partial<Record<Op, PackedOp>> = {
  [Op.Add]: packed("add_u16"),
  [Op.Sub]: packed("sub_u16"),
  [Op.Mul]: packed("mul_lo_u16"),
  [Op.Shl]: packed("lshlrev_b16"),
  [Op.LShr]: packed("lshrrev_b16"),
  [Op.AShr]: packed("ashrrev_i16"),
  [Op.SMin]: packed("min_i16"),
  [Op.SMax]: packed("max_i16"),
  [Op.UMin]: packed("min_u16"),
  [Op.UMax]: packed("max_u16"),
  [Op.UAddSat]: packed("add_u16", Modifier.Clamp),
  [Op.USubSat]: packed("sub_u16", Modifier.Clamp),
  [Op.SAddSat]: packed("add_i16", Modifier.Clamp),
  [Op.SSubSat]: packed("sub_i16", Modifier.Clamp),
  [Op.FAdd]: packed("add_f16"),
  [Op.FMul]: packed("mul_f16"),
  [Op.Fma]: packed("fma_f16"),
  [Op.FMulAdd]: packed("fma_f16"),
  [Op.MinNum]: packed("min_f16"),
  [Op.MaxNum]: packed("max_f16"),
};

const BOTH_HIGH = Modifier.OpSelHi * 3;

/** The halves that a pair was put together from, if it was. */
function halvesOf(s: Selector, { def }: Temp): [low: Half, high: Half] | null {
  if (def === null || !reaches(def.block, s.block)) return null;
  if (def.opcode.id === V.alignbit_b32 && isConstant(def.args[2], 16)) {
    return [{ source: def.args[1], isUpper: true }, halfOf(def.args[0], def)];
  }
  const joined = def.opcode.id === V.or_b32 || def.opcode.id === S.or_b32 ? joinedHalves(def) : null;
  return joined && [halfOf(joined[0], def), halfOf(joined[1], def)];
}

/** The operands of the multiply-add that a sum may become. */
function contracted(s: Selector, sum: Value): Value[] | null {
  for (let side = 0; side < 2; side++) {
    const product = sum.args[side];
    const addend = sum.args[1 - side];
    if (isProduct(product) && s.isFoldable(product) && mayContract(s, product, addend, sum))
      return [...product.args, addend];
  }
  return null;
}

function selectPacked(s: Selector, value: Value): Temp {
  if (!value.divergent && !value.type.element.isFloat) {
    const [x, y] = mapped(value.args, (arg) => s.get(arg));
    if (!isVector(x) && !isVector(y)) return onScalarPairs(s, value.op, x, y);
  }
  const factorsAndAddend = value.op === Op.FAdd ? contracted(s, value) : null;
  const operands = factorsAndAddend ?? value.args;
  const { id, reversed, modifiers: own } = PACKED_OPS[factorsAndAddend === null ? value.op : Op.Fma]!;
  let modifiers = own;
  const args = mapped(reversed ? operands.toReversed() : operands, (arg, slot) => {
    const isNegated = arg.op === Op.FNeg;
    if (isNegated) modifiers |= (Modifier.Neg | Modifier.Abs) << slot;
    const temp = s.get(isNegated ? arg.args[0] : arg);
    // A constant whose halves are equal is read from the lower one twice, where it may be an inline constant.
    if (temp.bank === Bank.Constant && temp.low >> 16 === (temp.low << 16) >> 16) {
      return s.constant(value.type.element.isFloat ? temp.low & 0xffff : temp.low >> 16);
    }
    const quiets = (value.op === Op.MinNum || value.op === Op.MaxNum) && mustQuiet(s, value, arg);
    const source = quiets ? s.op(PACKED_OPS[Op.MaxNum]!.id, [temp, temp], BOTH_HIGH) : temp;
    const halves = halvesOf(s, source);
    if (halves === null || halves[0].source !== halves[1].source) {
      modifiers |= Modifier.OpSelHi << slot;
      return source;
    }
    modifiers |= ((halves[0].isUpper ? Modifier.OpSel : 0) | (halves[1].isUpper ? Modifier.OpSelHi : 0)) << slot;
    return halves[0].source;
  });
  return s.op(id, args, modifiers);
}

/** Extends a rule for scalars to the packed form of its operation. */
export const orPacked =
  (rule: Rule): Rule =>
  (s, value) =>
    value.type.kind === TypeKind.Vector ? selectPacked(s, value) : rule(s, value);
