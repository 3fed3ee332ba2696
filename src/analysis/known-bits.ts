import { type Block, boundedBits, type Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { Flag, IntPredicate, Op } from "../ir/ops.ts";
import { TypeKind } from "../ir/types.ts";
import { MAX_WORK_GROUP } from "../ir/work-group.ts";

// Facts about integers and pointers of up to 64 bits. Nothing is cached, so a pass may ask while it rebuilds a body.
// They hold of the bits of the value's type, not of the register's bits above those.

/** How many operations back a question looks. */
const DEPTH = 6;
/** A phi's inputs are looked at only this far back, and only so many of them. */
const PHI_DEPTH = 3;
const MAX_PHI_INPUTS = 4;

/** How many of the top bits are known to be zero. */
export const leadingZeros = (value: Value): number => (isTracked(value) ? value.type.bits - width(value, DEPTH) : 0);

/** How many of the bottom bits are known to be zero. */
export const trailingZeros = (value: Value): number => zerosBelow(value, DEPTH);

/** How many of the top bits are known to equal the sign bit, which is one of them. */
export const signBits = (value: Value): number =>
  isTracked(value) ? value.type.bits + 1 - signedWidth(value, DEPTH) : 1;

/** An `add` or `or` of a constant that meets only zeros, so that the two are the same. */
export function fillsLowZeros({ op, args }: Value): boolean {
  if ((op !== Op.Add && op !== Op.Or) || !isConstant(args[1])) return false;
  return widthOf(args[1].imm, args[1].imm2) <= Math.min(trailingZeros(args[0]), 31);
}

function isTracked({ type }: Value): boolean {
  return (type.kind === TypeKind.Int || type.kind === TypeKind.Pointer) && type.bits <= 64;
}

const widthOf = (low: number, high: number): number => (high !== 0 ? 64 - Math.clz32(high) : 32 - Math.clz32(low));
const zerosOf = (word: number): number => (word === 0 ? 32 : 31 - Math.clz32(word & -word));

/** The amount of a shift, or -1 unless it is a constant in range. */
function shiftOf(shift: Value): number {
  const { op, imm, imm2 } = shift.args[1];
  return op === Op.Constant && imm2 === 0 && imm >= 0 && imm < shift.type.bits ? imm : -1;
}

const isConstant = (value: Value): boolean => value.op === Op.Constant;

const isCall = (value: Value, name: string): boolean =>
  value.op === Op.Intrinsic && (value.data as Intrinsic).name === name;

/** The two dwords of a 64-bit value that is made of them. */
function halvesOf(value: Value): Value[] | null {
  const tuple = value.args[0];
  const isPair = value.op === Op.BitCast && tuple.op === Op.Aggregate && tuple.args.length === 2;
  return isPair && value.type.bits === 64 && isTracked(tuple.args[0]) ? tuple.args : null;
}

/** The 64-bit value that an `ExtractElement` takes a dword of. */
function wholeOf(element: Value): Value | null {
  const tuple = element.args[0];
  if (tuple.op !== Op.BitCast || element.type.bits !== 32 || element.args[1].op !== Op.Constant) return null;
  return tuple.type.bits === 64 && isTracked(tuple.args[0]) ? tuple.args[0] : null;
}

/** The fewest bits known to hold it as an unsigned number. */
function width(value: Value, depth: number): number {
  const bits = value.type.bits;
  if (!isTracked(value)) return bits;
  if (value.op === Op.Constant) return widthOf(value.imm, value.imm2);
  if (value.op === Op.Load || value.op === Op.Call) return boundedBits(value);
  return depth === 0 && value.op !== Op.Intrinsic
    ? bits
    : Math.max(0, Math.min(bits, operationWidth(value, depth - 1)));
}

function operationWidth(value: Value, depth: number): number {
  const { args, flags } = value;
  const bits = value.type.bits;
  switch (value.op) {
    case Op.ZExt:
      return Math.min(width(args[0], depth), args[0].type.bits - (flags & Flag.NonNegative ? 1 : 0));
    case Op.SExt: {
      const source = width(args[0], depth);
      return source < args[0].type.bits ? source : bits;
    }
    case Op.Trunc:
    case Op.PtrToInt:
    case Op.IntToPtr:
      return width(args[0], depth);
    case Op.And:
    case Op.UMin:
    case Op.URem:
      return Math.min(width(args[0], depth), width(args[1], depth));
    case Op.Or:
    case Op.Xor:
    case Op.UMax:
    case Op.SMin:
      return widest(args[0], args[1], depth);
    case Op.SMax: {
      const left = width(args[0], depth);
      const right = width(args[1], depth);
      return Math.min(Math.max(left, right), Math.min(left, right) < bits ? bits - 1 : bits);
    }
    case Op.Select:
      return widest(args[1], args[2], depth);
    case Op.Add:
    case Op.PtrAdd:
    case Op.UAddSat: {
      const operands = widest(args[0], args[1], depth);
      return operands === bits - 1 && staysSigned(value) ? operands : operands + 1;
    }
    case Op.Sub:
      return flags & Flag.NoUnsignedWrap ? width(args[0], depth) : bits;
    case Op.Mul: {
      const left = width(args[0], depth);
      const right = width(args[1], depth);
      return Math.min(productWidth(left, right), left < bits && right < bits && staysSigned(value) ? bits - 1 : bits);
    }
    case Op.UMulHigh:
      return width(args[0], depth) + width(args[1], depth) - bits;
    case Op.Shl: {
      const source = width(args[0], depth);
      const amount = shiftOf(value) >= 0 ? shiftOf(value) : (1 << Math.min(width(args[1], depth), 7)) - 1;
      return Math.min(source + amount, source < bits && staysSigned(value) ? bits - 1 : bits);
    }
    case Op.LShr:
      return width(args[0], depth) - Math.max(shiftOf(value), 0);
    case Op.AShr: {
      const source = width(args[0], depth);
      return source < bits ? source - Math.max(shiftOf(value), 0) : bits;
    }
    case Op.UDiv:
      return width(args[0], depth) - (isConstant(args[1]) ? Math.max(width(args[1], 0) - 1, 0) : 0);
    case Op.USubSat:
    case Op.SRem:
      return width(args[0], depth);
    case Op.SDiv:
      return width(args[1], depth) < bits ? width(args[0], depth) : bits;
    case Op.Abs:
      return signedWidth(args[0], depth);
    case Op.Ctpop:
      return widthOf(bits, 0);
    case Op.Ctlz:
    case Op.Cttz:
      // Where zero gives poison, the hardware's answer is -1.
      return args[1].op === Op.Constant && args[1].imm === 0 ? widthOf(bits, 0) : bits;
    case Op.BitCast: {
      const halves = halvesOf(value);
      const high = halves ? width(halves[1], depth) : 32;
      return halves ? (high > 0 ? 32 + high : width(halves[0], depth)) : bits;
    }
    case Op.ExtractElement: {
      const whole = wholeOf(value);
      return whole ? width(whole, depth) - (args[1].imm === 1 ? 32 : 0) : bits;
    }
    case Op.Intrinsic:
      return Math.min(boundedBits(value), intrinsicWidth(value, depth));
    case Op.Phi:
      return phiWidth(value, Math.min(depth, PHI_DEPTH));
    default:
      return bits;
  }
}

const staysSigned = (value: Value): boolean => (value.flags & Flag.NoSignedWrap) !== 0 && value.op !== Op.PtrAdd;
const productWidth = (left: number, right: number): number => (left <= 1 || right <= 1 ? left * right : left + right);

function widest(left: Value, right: Value, depth: number): number {
  const first = width(right, depth);
  return first === right.type.bits ? first : Math.max(first, width(left, depth));
}

function intrinsicWidth(call: Value, depth: number): number {
  const args = call.args;
  switch ((call.data as Intrinsic).name) {
    case "amdgcn.workitem.id.x":
    case "amdgcn.workitem.id.y":
    case "amdgcn.workitem.id.z":
      return widthOf(MAX_WORK_GROUP - 1, 0);
    case "amdgcn.mbcnt.lo":
    case "amdgcn.mbcnt.hi": {
      const base = depth < 0 ? 32 : width(args[1], depth);
      // The two halves together count at most the 63 lanes below.
      const addsHalves = isCall(call, "amdgcn.mbcnt.hi") && isCall(args[1], "amdgcn.mbcnt.lo");
      return base === 0 || (addsHalves && width(args[1].args[1], 0) === 0) ? 6 : Math.max(base, 6) + 1;
    }
    case "amdgcn.readfirstlane":
    case "region.key":
      return depth < 0 || !isTracked(args[0]) ? 64 : width(args[0], depth);
    case "amdgcn.ubfe":
      return args[2].op === Op.Constant && args[2].imm >>> 0 < 32 ? args[2].imm : 64;
    default:
      return 64;
  }
}

/** What `next` adds to `phi`, or null if it is not such a step. */
function stepOf(phi: Value, next: Value): Value | null {
  if (next.op !== Op.Add && next.op !== Op.PtrAdd) return null;
  return next.args[0] === phi ? next.args[1] : next.args[1] === phi ? next.args[0] : null;
}

const isSmallPhi = (phi: Value): boolean => phi.args.length > 0 && phi.args.length <= MAX_PHI_INPUTS;

function phiWidth(phi: Value, depth: number): number {
  const bits = phi.type.bits;
  if (!isSmallPhi(phi)) return bits;
  let result = 0;
  for (let i = 0; i < phi.args.length && result < bits; i++) {
    const input = phi.args[i];
    const step = stepOf(phi, input);
    // By induction: if the other inputs are not negative, neither is this one.
    const staysPositive = step !== null && staysSigned(input) && width(step, depth) < bits;
    const own = step === null ? width(input, depth) : staysPositive ? bits - 1 : bits;
    result = Math.max(result, step === null ? own : Math.min(own, guardedWidth(phi, i, step, staysPositive, depth)));
  }
  return result;
}

/** What the test that repeats a counted loop says of the counter's next value, input `index` of its phi. */
function guardedWidth(phi: Value, index: number, step: Value, staysPositive: boolean, depth: number): number {
  const next = phi.args[index];
  const bits = phi.type.bits;
  if (phi.block === null || phi.block.preds.length !== phi.args.length) return bits;
  let target: Block = phi.block;
  let from = target.preds[index];
  if (from.succs.length === 1 && from.preds.length === 1) {
    target = from;
    from = from.preds[0];
  }
  const branch = from.values.length > 0 ? from.terminator : null;
  if (branch?.op !== Op.Branch || from.succs[0] === from.succs[1]) return bits;
  const test = branch.args[0];
  if (test.op !== Op.ICmp) return bits;
  const limit = test.args[1];
  const repeatsIfTrue = from.succs[0] === target;
  if (test.args[0] === phi && test.imm === (repeatsIfTrue ? IntPredicate.Ult : IntPredicate.Ugt)) {
    return widest(limit, step, depth) + 1;
  }
  if (test.args[0] !== next) return bits;
  if (test.imm === (repeatsIfTrue ? IntPredicate.Ult : IntPredicate.Ugt)) return width(limit, depth);
  if (test.imm === (repeatsIfTrue ? IntPredicate.Slt : IntPredicate.Sgt))
    return staysPositive ? width(limit, depth) : bits;
  if (test.imm !== (repeatsIfTrue ? IntPredicate.Ne : IntPredicate.Eq) || phi.args.length !== 2) return bits;
  const start = phi.args[1 - index];
  if (!isSmallConstant(start) || !isSmallConstant(step) || !isSmallConstant(limit)) return bits;
  const meetsLimit = start.imm < limit.imm && step.imm > 0 && (limit.imm - start.imm) % step.imm === 0;
  return meetsLimit ? widthOf(limit.imm - step.imm, 0) : bits;
}

const isSmallConstant = (value: Value): boolean => value.op === Op.Constant && value.imm2 === 0 && value.imm >= 0;

/** The fewest bits known to hold it as a signed number. */
function signedWidth(value: Value, depth: number): number {
  const bits = value.type.bits;
  if (!isTracked(value)) return bits;
  if (value.op === Op.Constant) {
    const unused = -bits & 31;
    if (bits <= 32) return 1 + widthOf(magnitude((value.imm << unused) >> unused), 0);
    const high = (value.imm2 << unused) >> unused;
    return 1 + widthOf(value.imm ^ (high >> 31), magnitude(high));
  }
  const signed = depth === 0 ? bits : operationSignedWidth(value, depth - 1);
  // Asking for the unsigned width at every level would take too long, so only the top and the leaves do.
  const asksUnsigned = signed < 0 || depth === DEPTH;
  return Math.max(1, Math.min(signed < 0 ? bits : signed, bits, asksUnsigned ? width(value, depth) + 1 : bits));
}

const magnitude = (word: number): number => word ^ (word >> 31);

/** -1 where only the unsigned width can say anything. */
function operationSignedWidth(value: Value, depth: number): number {
  const args = value.args;
  const bits = value.type.bits;
  switch (value.op) {
    case Op.SExt:
    case Op.Trunc:
      return signedWidth(args[0], depth);
    case Op.AShr:
      return Math.max(1, signedWidth(args[0], depth) - Math.max(shiftOf(value), 0));
    case Op.Shl:
      return shiftOf(value) < 0 ? -1 : signedWidth(args[0], depth) + shiftOf(value);
    case Op.And:
      return isConstant(args[1]) && width(args[1], 0) < bits ? -1 : widestSigned(args[0], args[1], depth);
    case Op.Or:
    case Op.Xor:
    case Op.SMin:
    case Op.SMax:
      return widestSigned(args[0], args[1], depth);
    case Op.Select:
      return widestSigned(args[1], args[2], depth);
    case Op.Add:
    case Op.Sub:
      return widestSigned(args[0], args[1], depth) + 1;
    case Op.Mul:
      return signedWidth(args[0], depth) + signedWidth(args[1], depth);
    case Op.SDiv:
      return signedWidth(args[0], depth) + 1;
    case Op.SRem:
      return Math.min(signedWidth(args[0], depth), signedWidth(args[1], depth));
    case Op.ExtractElement: {
      const whole = wholeOf(value);
      return whole ? Math.max(1, signedWidth(whole, depth) - (args[1].imm === 1 ? 32 : 0)) : -1;
    }
    case Op.Intrinsic: {
      const isField = isCall(value, "amdgcn.sbfe") && isSmallConstant(args[2]) && args[2].imm < 32;
      return isField ? Math.max(1, args[2].imm) : -1;
    }
    default:
      return -1;
  }
}

function widestSigned(left: Value, right: Value, depth: number): number {
  const first = signedWidth(right, depth);
  return first === right.type.bits ? first : Math.max(first, signedWidth(left, depth));
}

function zerosBelow(value: Value, depth: number): number {
  if (!isTracked(value)) return 0;
  const bits = value.type.bits;
  if (value.op === Op.Constant) return Math.min(bits, value.imm !== 0 ? zerosOf(value.imm) : 32 + zerosOf(value.imm2));
  return depth === 0 ? 0 : Math.min(bits, operationZerosBelow(value, depth - 1));
}

function operationZerosBelow(value: Value, depth: number): number {
  const args = value.args;
  switch (value.op) {
    case Op.ZExt:
    case Op.SExt:
    case Op.Trunc:
    case Op.PtrToInt:
    case Op.IntToPtr:
      return zerosBelow(args[0], depth);
    case Op.And:
      return Math.max(zerosBelow(args[0], depth), zerosBelow(args[1], depth));
    case Op.Or:
    case Op.Xor:
    case Op.Add:
    case Op.Sub:
    case Op.PtrAdd:
    case Op.SMin:
    case Op.SMax:
    case Op.UMin:
    case Op.UMax:
      return fewestZeros(args[0], args[1], depth);
    case Op.Select:
      return fewestZeros(args[1], args[2], depth);
    case Op.Mul:
      return zerosBelow(args[0], depth) + zerosBelow(args[1], depth);
    case Op.Shl:
      return zerosBelow(args[0], depth) + Math.max(shiftOf(value), 0);
    case Op.LShr:
    case Op.AShr:
      return shiftOf(value) < 0 ? 0 : Math.max(0, zerosBelow(args[0], depth) - shiftOf(value));
    case Op.BitCast: {
      const halves = halvesOf(value);
      const low = halves ? zerosBelow(halves[0], depth) : 0;
      return halves && low === 32 ? 32 + zerosBelow(halves[1], depth) : low;
    }
    case Op.ExtractElement: {
      const whole = wholeOf(value);
      return whole ? Math.max(0, zerosBelow(whole, depth) - (args[1].imm === 0 ? 0 : 32)) : 0;
    }
    case Op.Phi: {
      let zeros = isSmallPhi(value) ? 64 : 0;
      for (let i = 0; i < args.length && zeros > 0; i++) {
        zeros = Math.min(zeros, zerosBelow(stepOf(value, args[i]) ?? args[i], Math.min(depth, PHI_DEPTH)));
      }
      return zeros;
    }
    default:
      return 0;
  }
}

function fewestZeros(left: Value, right: Value, depth: number): number {
  const first = zerosBelow(right, depth);
  return first === 0 ? 0 : Math.min(first, zerosBelow(left, depth));
}
