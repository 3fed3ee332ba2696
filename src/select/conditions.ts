// Comparisons, logic on i1, and selects. Every i1 is a lane mask that is right in the active lanes;
// where a scalar compare decides a select or a branch, it is done again there, into SCC.
import type { Value } from "../ir/body.ts";
import { FloatPredicate, IntPredicate, Op } from "../ir/ops.ts";
import { I1 } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Format, type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { Bank, isConstant, isVector, sameTemps, type Temp } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { floatOp } from "./floats.ts";
import { extended } from "./integers.ts";
import { narrow } from "./scalar-or-vector.ts";
import type { Rules, Selector } from "./selector.ts";

const INT_NAMES = ["eq_u", "ne_u", "gt_u", "ge_u", "lt_u", "le_u", "gt_i", "ge_i", "lt_i", "le_i"];
const FLOAT_NAMES = "f eq gt ge lt le lg o u nlg nle nlt nge ngt neq t".split(" ");
const { Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle } = IntPredicate;
const OPPOSITES = [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt];

/** By width in bits over 32, rounded down, and then by predicate. */
const byWidth = (names: string[], spell: (name: string, bits: number) => string): Mnemonic[][] =>
  [16, 32, 64].map((bits) => names.map((name) => mnemonic(spell(name, bits))));
const VECTOR_COMPARES = byWidth(INT_NAMES, (name, bits) => `v_cmp_${name}${bits}`);
const SCALAR_COMPARES = byWidth(INT_NAMES, (name, bits) => `s_cmp_${name.replace("ne", "lg")}${bits}`);
const FLOAT_COMPARES = byWidth(FLOAT_NAMES, (name, bits) => `v_cmp_${name}_f${bits}`);

const isNot = ({ op, args }: Value): boolean => op === Op.Xor && args[1].op === Op.Constant && args[1].imm === 1;

/** Compares two dwords or two pairs. The result is SCC where the scalar unit can do it, else a mask. */
function compare(s: Selector, predicate: IntPredicate, x: Temp, y: Temp): Temp {
  if (x.dwords === 2 && isConstant(s.high(x), 0) && isConstant(s.high(y), 0)) {
    return compare(s, predicate >= Sgt ? predicate - (Sgt - Ugt) : predicate, s.low(x), s.low(y));
  }
  if (x.dwords === 2 && isConstant(y, 0) && (predicate === Slt || predicate === Sge)) {
    return compare(s, predicate, s.high(x), s.zero);
  }
  const scalar = SCALAR_COMPARES[x.dwords][predicate];
  if (isVector(x) || isVector(y) || !s.has(scalar)) return s.op(VECTOR_COMPARES[x.dwords][predicate], [x, y]);
  return s.sccOf(s.emit(scalar, [x, y]));
}

function compareIntegers(s: Selector, { args, imm }: Value, inverted: boolean): Temp {
  const predicate: IntPredicate = inverted ? OPPOSITES[imm] : imm;
  const { bits } = args[0].type;
  const x = s.get(args[0]);
  const y = s.get(args[1]);
  if (bits >= 32) return compare(s, predicate, x, y);
  if (bits === 16 && (isVector(x) || isVector(y)) && s.target.has(Feature.Insts16Bit)) {
    return s.op(VECTOR_COMPARES[0][predicate], [x, y]);
  }
  const signed = predicate >= Sgt || (predicate <= Ne && x.signedWidth <= bits && x.width > bits);
  return compare(s, predicate, extended(s, args[0], signed), extended(s, args[1], signed));
}

function compareFloats(s: Selector, value: Value, inverted: boolean): Temp {
  const predicate: FloatPredicate = inverted ? value.imm ^ FloatPredicate.True : value.imm;
  if (predicate === FloatPredicate.False || predicate === FloatPredicate.True) return s.fn.mask(predicate !== 0);
  return toMask(s, floatOp(s, FLOAT_COMPARES[value.args[0].type.bits >> 5][predicate], value.args, value));
}

function toMask(s: Selector, condition: Temp): Temp {
  return condition.bank === Bank.Scc ? choose(s, condition, s.fn.mask(true), s.fn.mask(false), true) : condition;
}

const DEEPEST_INVERSION = 4;

/** Whether the opposite of a condition costs no more than the condition. */
export function invertsFreely(s: Selector, condition: Value, depth = 0): boolean {
  const { op, args } = condition;
  if (isNot(condition)) return true;
  if (!s.isFoldable(condition)) return false;
  if (op === Op.ICmp || op === Op.FCmp) return true;
  if ((op !== Op.And && op !== Op.Or) || depth === DEEPEST_INVERSION) return false;
  // One operand can be negated by the instruction that joins them.
  return invertsFreely(s, args[0], depth + 1) || invertsFreely(s, args[1], depth + 1);
}

export function invertedMask(s: Selector, condition: Value, depth = 0): Temp {
  const { op, args } = condition;
  if (isNot(condition)) return s.get(args[0]);
  if (!invertsFreely(s, condition, depth)) return s.op(s.fn.maskOps.not, [s.get(condition)]);
  if (op === Op.ICmp) return toMask(s, compareIntegers(s, condition, true));
  if (op === Op.FCmp) return compareFloats(s, condition, true);
  const { and, andNot, or, orNot } = s.fn.maskOps;
  const [free, other] = invertsFreely(s, args[0], depth + 1) ? args : args.toReversed();
  const first = invertedMask(s, free, depth + 1);
  if (!invertsFreely(s, other, depth + 1)) return s.op(op === Op.And ? orNot : andNot, [first, s.get(other)]);
  return s.op(op === Op.And ? or : and, [first, invertedMask(s, other, depth + 1)]);
}

/** A uniform condition as SCC, just written, if a scalar compare gives it. Else as a mask. */
export function uniformCondition(s: Selector, mask: Temp): Temp {
  const source = mask.def?.opcode.id === s.fn.maskOps.select ? mask.def.args[2].def : null;
  if (source === null || source.opcode.format !== Format.Sopc || !isConstant(mask.def!.args[0], -1)) return mask;
  if (!isConstant(mask.def!.args[1], 0)) return mask;
  // Selects in a row share one compare.
  const last = s.out[s.out.length - 1];
  const scc = last?.opcode.id === S.cselect_b32 ? last.args[2] : null;
  const same = scc !== null && scc.def!.opcode === source.opcode && sameTemps(scc.def!.args, source.args);
  return same ? scc : s.sccOf(s.emit(source.opcode.id, [...source.args]));
}

/** `ifSet` where the condition, SCC or a mask, holds. With `whole`, the operands are lane masks. */
export function choose(s: Selector, condition: Temp, ifSet: Temp, ifClear: Temp, whole = false): Temp {
  if (whole) return s.emit(s.fn.maskOps.select, [ifSet, ifClear, condition]).dst!;
  if (ifSet.dwords === 2) {
    const low = choose(s, condition, s.low(ifSet), s.low(ifClear));
    return s.fn.pair(low, choose(s, condition, s.high(ifSet), s.high(ifClear)));
  }
  if (ifSet === ifClear) return ifSet;
  if (condition.bank === Bank.Constant) return condition.low === 0 ? ifClear : ifSet;
  const result =
    condition.bank === Bank.Scc
      ? s.emit(S.cselect_b32, [ifSet, ifClear, condition]).dst!
      : s.op(V.cndmask_b32, [ifClear, ifSet, condition]);
  result.signedWidth = Math.min(result.signedWidth, Math.max(ifSet.signedWidth, ifClear.signedWidth));
  return narrow(result, Math.max(ifSet.width, ifClear.width));
}

export function chooseByCompare(
  s: Selector,
  predicate: IntPredicate,
  x: Temp,
  y: Temp,
  ifSet: Temp,
  ifClear: Temp,
): Temp {
  const condition = compare(s, predicate, x, y);
  return choose(s, isVector(ifSet) || isVector(ifClear) ? toMask(s, condition) : condition, ifSet, ifClear);
}

export const maskOfCompare = (s: Selector, predicate: IntPredicate, x: Temp, y: Temp): Temp =>
  toMask(s, compare(s, predicate, x, y));

export function chooseByCondition(s: Selector, condition: Value, ifSet: Temp, ifClear: Temp, divergent: boolean): Temp {
  if (isNot(condition)) return chooseByCondition(s, condition.args[0], ifClear, ifSet, divergent);
  if (divergent || isVector(ifSet) || isVector(ifClear)) return choose(s, s.get(condition), ifSet, ifClear);
  let test = uniformCondition(s, s.get(condition));
  if (test.bank === Bank.Scalar) test = s.sccOf(s.emit(s.fn.maskOps.and, [test, s.exec]));
  return choose(s, test, ifSet, ifClear);
}

/** `x op y`, or with `negated`, `x op !y`. */
function combineMasks(s: Selector, op: Op, x: Value, y: Value, negated: boolean): Temp {
  if (isNot(y)) return combineMasks(s, op, x, y.args[0], !negated);
  if (isNot(x) && !negated) return combineMasks(s, op, y, x.args[0], true);
  const { and, andNot, or, orNot } = s.fn.maskOps;
  const id = op === Op.And ? (negated ? andNot : and) : negated ? orNot : or;
  return s.op(id, [s.get(x), s.get(y)]);
}

export function maskLogic(s: Selector, value: Value): Temp {
  const [x, y] = value.args;
  if (isNot(value)) return invertedMask(s, x);
  return value.op === Op.Xor ? s.op(s.fn.maskOps.xor, [s.get(x), s.get(y)]) : combineMasks(s, value.op, x, y, false);
}

function selectMask(s: Selector, [condition, ifSet, ifClear]: Value[]): Temp {
  if (ifClear.op === Op.Constant)
    return combineMasks(s, ifClear.imm ? Op.Or : Op.And, ifSet, condition, ifClear.imm === 1);
  if (ifSet.op === Op.Constant) return combineMasks(s, ifSet.imm ? Op.Or : Op.And, ifClear, condition, ifSet.imm === 0);
  const set = combineMasks(s, Op.And, ifSet, condition, false);
  return s.op(s.fn.maskOps.or, [set, combineMasks(s, Op.And, ifClear, condition, true)]);
}

export const CONDITION_RULES: Rules = {
  [Op.ICmp]: (s, value) => toMask(s, compareIntegers(s, value, false)),
  [Op.FCmp]: (s, value) => compareFloats(s, value, false),
  [Op.Select]: (s, { args, type, divergent }) => {
    if (type === I1) return selectMask(s, args);
    return chooseByCondition(s, args[0], s.get(args[1]), s.get(args[2]), divergent);
  },
};

/** Whether a mask is clear in the lanes that are not active here. */
export function isExactMask(s: Selector, mask: Temp, depth = 0): boolean {
  const { def } = mask;
  if (def === null || def.block !== s.block || def.dst !== mask || depth > 4 || s.fn.gainsLanes) return false;
  if (def.opcode.format === Format.Vopc) return true;
  const { and, andNot, or, xor } = s.fn.maskOps;
  const isExact = (slot: number): boolean => isExactMask(s, def.args[slot], depth + 1);
  const { id } = def.opcode;
  if (id === and || id === andNot) return isExact(0) || (id === and && isExact(1));
  return (id === or || id === xor) && isExact(0) && isExact(1);
}
