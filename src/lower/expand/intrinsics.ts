// A row for each generic intrinsic, and the way through for those of the target.

import { boundedBits, type Value } from "../../ir/body.ts";
import { Effect, type Intrinsic, intrinsic } from "../../ir/intrinsics.ts";
import { Flag, IntPredicate, Op } from "../../ir/ops.ts";
import { AddressSpace, F16, F32, F64, I1, I16, type Type, TypeKind } from "../../ir/types.ts";
import { listOf, mapped } from "../../lists.ts";
import type { Builder, Rule } from "../builder.ts";
import { countDwords, elementsOf, fromDwords, fromRegisters, registerType, toInteger, toRegisters } from "../dwords.ts";
import { ifElse } from "../flow.ts";
import { REGION_RULES } from "../regions/rules.ts";
import { alignAt, isConstant, isWhole, isZero } from "../values.ts";
import { offsetBy } from "./addresses.ts";
import { lowerCopy, lowerFill, lowerPatternFill } from "./bulk-memory.ts";
import { CONSTRAINED_RULES } from "./constrained.ts";
import { saturateToInt } from "./conversions.ts";
import { isFat, loadFatToLds } from "./fat-pointers.ts";
import { isInClass, isPromoted, keepsDenormals32, propagateNaN, roundHalfAway, splitFloat } from "./floats.ts";
import { compareLanes, makeBufferResource } from "./graphics.ts";
import { limitToward, overflowOfSum } from "./integers.ts";
import { load, store } from "./memory.ts";
import {
  COSINE,
  constantPower,
  exponential,
  logarithm,
  type Precision,
  power,
  SINE,
  trigonometric,
} from "./transcendentals.ts";
import { copyVariadics, startVariadics } from "./variadics.ts";
import { laneArgs } from "./vectors.ts";
import { WAVE_RULES } from "./wave.ts";
import { multiplyHigh } from "./wide.ts";

const { Ne, Ugt, Ult, Sgt, Slt } = IntPredicate;

export const KERNARG_SEGMENT = intrinsic("amdgcn.kernarg.segment.ptr");

/** As a mask of `llvm.is.fpclass`. */
const INFINITIES = 0x204;

const rowOf = (call: Value): Intrinsic => call.data as Intrinsic;

const laneType = (type: Type): Type => (type.kind === TypeKind.Vector ? type.element : type);

/** A rule for scalars that serves vectors too. A struct of results becomes a struct of vectors. */
function lanewise(rule: (b: Builder, args: Value[], type: Type, call: Value) => Value | Value[]): Rule {
  return (b, call) => {
    const { type, args } = call;
    const apply = (own: Value[]) =>
      rule(b, own, laneType(type.kind === TypeKind.Struct ? type.members[1] : type), call);
    if (args[0].type.kind !== TypeKind.Vector) {
      const result = apply(args);
      return Array.isArray(result) ? b.parts(type, result) : result;
    }
    const lanes = mapped(args[0].args, (_, lane) => apply(laneArgs(args, lane)));
    if (type.kind !== TypeKind.Struct) return b.parts(type, lanes as Value[]);
    const column = (i: number) => lanes.map((lane) => (lane as Value[])[i]);
    const members = type.members.map((member, i) => b.parts(member, column(i)));
    return b.parts(type, members);
  };
}

/** A library function that exists for floats only. Smaller types borrow it, and need less accuracy. */
const floatFunction = (rule: (b: Builder, x: Value, precision: Precision, y: Value) => Value): Rule =>
  lanewise((b, args, type, call) => {
    if (type === F64) throw b.error(`llvm.${rowOf(call).name} has no double form on AMD GPUs`, "link a math library");
    const [x, y] = mapped(args, (arg) => b.convert(arg, F32));
    const flags = type === F32 ? call.flags : call.flags | Flag.Approximate;
    return b.convert(rule(b, x, { flags, hasDenormals: type !== F16 && keepsDenormals32(b) }, y), type);
  });

function orHalfInstruction(name: string, otherwise: Rule): Rule {
  const direct = lanewise((b, [x]) => b.call(intrinsic(name), F16, [x]));
  return (b, call) => (laneType(call.type) === F16 && !isPromoted(b, F16) ? direct : otherwise)(b, call);
}

const exponentialOf = (log2OfBase: number) =>
  floatFunction((b, x, precision) => exponential(b, x, log2OfBase, precision));
const logarithmOf = (logOfTwo: number) => floatFunction((b, x, precision) => logarithm(b, x, logOfTwo, precision));

const binary = (op: Op): Rule => lanewise((b, [x, y], _, call) => b.binary(op, x, y, call.flags));
const nanPropagating = (op: Op): Rule => lanewise((b, [x, y], _, call) => propagateNaN(b, op, x, y, call.flags));

const sumWithOverflow = (signed: boolean, op: Op): Rule =>
  lanewise((b, [x, y]) => {
    const result = b.binary(op, x, y);
    return [result, overflowOfSum(b, signed, op === Op.Add, x, y, result)];
  });

const productWithOverflow = (signed: boolean): Rule =>
  lanewise((b, [x, y]) => {
    const product = b.mul(x, y);
    return [product, b.icmp(Ne, multiplyHigh(b, signed, x, y), signed ? b.signMask(product) : 0)];
  });

const saturatingShift = (signed: boolean): Rule =>
  lanewise((b, [x, amount], type) => {
    const shifted = b.shl(x, amount);
    const lostBits = b.icmp(Ne, b.binary(signed ? Op.AShr : Op.LShr, shifted, amount), x);
    return b.select(lostBits, signed ? limitToward(b, x) : b.constant(type, -1), shifted);
  });

const threeWay = (less: IntPredicate, greater: IntPredicate): Rule =>
  lanewise((b, [x, y], type) =>
    b.select(b.icmp(less, x, y), b.constant(type, -1), b.resize(b.icmp(greater, x, y), type)),
  );

const roundToInt = (round: (b: Builder, x: Value) => Value): Rule =>
  lanewise((b, [x], type) => b.cast(Op.FPToSI, type, round(b, x)));

/** In order, after the start value if there is one. */
const reduction =
  (combine: Op | ((b: Builder, x: Value, y: Value, flags: number) => Value)): Rule =>
  (b, { args, flags }) =>
    [...args.slice(0, -1), ...args[args.length - 1].args].reduce((x, y) =>
      typeof combine === "function" ? combine(b, x, y, flags) : b.binary(combine, x, y, flags),
    );

const firstOperand: Rule = (_, call) => call.args[0];
const dropped: Rule = (b, call) => b.undefined(call.type);

const frexp = lanewise((b, [x], exponentType) => {
  const [fraction, exponent] = splitFloat(b, x.type.bits === 16 ? b.convert(x, F32) : x);
  return [b.convert(fraction, x.type), b.resize(exponent, exponentType, true)];
});

const workItemId =
  (dimension: number): Rule =>
  (b, call) =>
    b.context.maxWorkgroupSize[dimension] === 1 || boundedBits(call) === 0 ? b.int(0) : b.place(call);

const isInSpace =
  (space: AddressSpace): Rule =>
  (b, call) => {
    const pointer = call.args[0];
    const isKnown = pointer.op === Op.AddrSpaceCast && (pointer.args[0].type.bits === 64 || pointer.flags !== 0);
    return isKnown ? b.constant(I1, Number(pointer.args[0].type.space === space)) : passThrough(b, call);
  };

/** The pointer, alignment and mask bit of each lane of a masked access. `at` is the place of its pointer operand. */
function maskedLanes(b: Builder, call: Value, at: number, { element }: Type): [Value, number, Value][] {
  const { args } = call;
  const pointer = args[at];
  // Older IR has the alignment as an operand.
  const hasAlignOperand = args[at + 1].type.kind !== TypeKind.Vector;
  const align = (hasAlignOperand ? args[at + 1].imm : at === 0 ? call.imm : call.imm2) || 1;
  if (element.bits % 8 !== 0) throw b.error(`llvm.${rowOf(call).name} needs elements of whole bytes`);
  return args[at + (hasAlignOperand ? 2 : 1)].args.map((isOn, i) => {
    if (pointer.type.kind === TypeKind.Vector) return [pointer.args[i], align, isOn];
    return [offsetBy(b, pointer, i * element.storeSize, 0), alignAt(align, i * element.storeSize), isOn];
  });
}

const maskedLoad: Rule = (b, call) => {
  const { type, args } = call;
  const elements = maskedLanes(b, call, 0, type).map(([pointer, align, isOn], i) => {
    const fetch = () => load(b, type.element, pointer, align);
    return ifElse(b, isOn, fetch, () => args[args.length - 1].args[i]);
  });
  return b.parts(type, elements);
};

const maskedStore: Rule = (b, call) => {
  const vector = call.args[0];
  for (const [i, [pointer, align, isOn]] of maskedLanes(b, call, 1, vector.type).entries()) {
    const write = () => {
      store(b, vector.args[i], pointer, align);
      return null;
    };
    ifElse(b, isOn, write, () => null);
  }
  return call;
};

/** The element width and count of a vector that became dwords, and whether it is of bfloat; of a struct, those of its first member. */
function shapeOf(type: Type): number {
  const first = type.kind === TypeKind.Struct ? type.members[0] : type;
  return first.element.bits | (Math.max(first.count, 1) << 8) | (Number(first.element.kind === TypeKind.BFloat) << 24);
}

/** Leaves an intrinsic to selection, with its operands and result in registers. */
function passThrough(b: Builder, call: Value): Value {
  const { type, args } = call;
  const row = rowOf(call);
  const isPure = row.effects === Effect.None && row.removable && !row.convergent;
  let legal = call;
  if (!isWhole(type) || !args.every(hasWholeType)) {
    const operands = args.slice();
    for (let i = 0; i < args.length; i++) operands[i] = toRegisters(b, args[i]);
    legal = b.copy(call, registerType(type), operands);
    legal.bound = call.bound;
    legal.imm = shapeOf(type);
    legal.imm2 = args.length > 0 ? shapeOf(args[0].type) : 0;
  }
  const result = isPure ? b.place(legal) : b.append(legal);
  return type.kind === TypeKind.Struct ? membersOf(b, result, type) : fromRegisters(b, result, type);
}

const hasWholeType = ({ type }: Value): boolean => isWhole(type);

/** A struct from the tuple in which an intrinsic gives it. */
function membersOf(b: Builder, result: Value, type: Type): Value {
  const dwords = elementsOf(b, result);
  let next = 0;
  const members = type.members.map((member) => {
    const start = next;
    next += countDwords(member);
    return member === I1 ? b.element(result, start, I1) : fromDwords(b, member, dwords, 32 * start);
  });
  return b.parts(type, members);
}

/** Each key is a list of names. */
const makeRules = (): Record<string, Rule> => ({
  ...REGION_RULES,
  ...WAVE_RULES,
  ...CONSTRAINED_RULES,
  "lifetime.start lifetime.end invariant.start invariant.end assume donothing sideeffect": dropped,
  "experimental.noalias.scope.decl var.annotation codeview.annotation pseudoprobe fake.use": dropped,
  "experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop prefetch": dropped,
  "expect expect.with.probability annotation ptr.annotation ssa.copy threadlocal.address": firstOperand,
  "launder.invariant.group strip.invariant.group": firstOperand,
  "arithmetic.fence": (b, call) => {
    // Without its flags, the operand can't be fused with its users.
    for (const part of call.type.kind === TypeKind.Vector ? call.args[0].args : call.args) part.flags &= ~Flag.Contract;
    return firstOperand(b, call);
  },
  "is.constant": (b, call) => b.constant(I1, Number(isConstant(call.args[0]))),
  objectsize: (b, call) => b.constant(call.type, isZero(call.args[1]) ? -1 : 0),
  "allow.runtime.check allow.ubsan.check experimental.widenable.condition": (b) => b.constant(I1, 1),
  "trap debugtrap ubsantrap readcyclecounter readsteadycounter stacksave stackrestore returnaddress": passThrough,
  "frameaddress read_register read_volatile_register write_register get.rounding set.rounding": passThrough,
  "get.fpenv set.fpenv get.fpmode set.fpmode to.bfloat": passThrough,

  "memcpy memcpy.inline": (b, call) => lowerCopy(b, call, false),
  memmove: (b, call) => lowerCopy(b, call, true),
  "memset memset.inline": lowerFill,
  "masked.load masked.gather": maskedLoad,
  "masked.store masked.scatter": maskedStore,
  ptrmask: lanewise((b, [pointer, mask], type) => {
    // Bits past the mask stay.
    const address = toInteger(b, pointer);
    const wideMask = mask.type === address.type ? mask : b.not(b.resize(b.not(mask), address.type));
    return b.cast(Op.IntToPtr, type, b.and(address, wideMask));
  }),
  "experimental.memset.pattern": lowerPatternFill,
  va_start: startVariadics,
  va_copy: copyVariadics,
  va_end: dropped,

  "uadd.with.overflow": sumWithOverflow(false, Op.Add),
  "sadd.with.overflow": sumWithOverflow(true, Op.Add),
  "usub.with.overflow": sumWithOverflow(false, Op.Sub),
  "ssub.with.overflow": sumWithOverflow(true, Op.Sub),
  "umul.with.overflow": productWithOverflow(false),
  "smul.with.overflow": productWithOverflow(true),
  "ushl.sat": saturatingShift(false),
  "sshl.sat": saturatingShift(true),
  ucmp: threeWay(Ult, Ugt),
  scmp: threeWay(Slt, Sgt),

  minimumnum: binary(Op.MinNum),
  maximumnum: binary(Op.MaxNum),
  minimum: nanPropagating(Op.MinNum),
  maximum: nanPropagating(Op.MaxNum),
  round: lanewise((b, [x], type) => b.convert(roundHalfAway(b, isPromoted(b, type) ? b.convert(x, F32) : x), type)),
  "lround llround": roundToInt(roundHalfAway),
  "lrint llrint": roundToInt((b, x) => b.unary(Op.RoundEven, x)),
  "fptosi.sat": lanewise((b, [x], type) => saturateToInt(b, x, type, true)),
  "fptoui.sat": lanewise((b, [x], type) => saturateToInt(b, x, type, false)),
  "convert.to.fp16": (b, call) => b.bitcast(b.convert(call.args[0], F16), I16),
  "convert.from.fp16": (b, call) => b.convert(b.bitcast(call.args[0], F16), call.type),
  "is.fpclass": lanewise((b, [x, mask]) => isInClass(b, x, mask.imm)),
  frexp,
  "fptrunc.round": lanewise((b, args, type, call) => passThrough(b, b.copy(call, type, args))),
  sincos: lanewise((b, [x], type) => [b.call(intrinsic("sin"), type, [x]), b.call(intrinsic("cos"), type, [x])]),
  modf: lanewise((b, [x], type) => {
    const whole = b.unary(Op.FTrunc, x);
    const fraction = b.select(isInClass(b, x, INFINITIES), b.constant(type, 0), b.fsub(x, whole));
    return [b.binary(Op.CopySign, fraction, x), whole];
  }),
  exp: exponentialOf(Math.LOG2E),
  exp2: orHalfInstruction("amdgcn.exp2", exponentialOf(1)),
  exp10: exponentialOf(Math.log2(10)),
  log: logarithmOf(Math.LN2),
  log2: orHalfInstruction("amdgcn.log", logarithmOf(1)),
  log10: logarithmOf(Math.log10(2)),
  sin: floatFunction((b, x) => trigonometric(b, SINE, x)),
  cos: floatFunction((b, x) => trigonometric(b, COSINE, x)),
  pow: floatFunction((b, x, precision, y) => power(b, x, y, precision)),
  powi: lanewise((b, [x, exponent], type) => {
    const product = constantPower(b, x, exponent);
    return product ?? b.call(intrinsic("pow"), type, [x, b.cast(Op.SIToFP, type, exponent)]);
  }),

  "vector.reduce.add": reduction(Op.Add),
  "vector.reduce.mul": reduction(Op.Mul),
  "vector.reduce.and": reduction(Op.And),
  "vector.reduce.or": reduction(Op.Or),
  "vector.reduce.xor": reduction(Op.Xor),
  "vector.reduce.smin": reduction(Op.SMin),
  "vector.reduce.smax": reduction(Op.SMax),
  "vector.reduce.umin": reduction(Op.UMin),
  "vector.reduce.umax": reduction(Op.UMax),
  "vector.reduce.fadd": reduction(Op.FAdd),
  "vector.reduce.fmul": reduction(Op.FMul),
  "vector.reduce.fmin": reduction(Op.MinNum),
  "vector.reduce.fmax": reduction(Op.MaxNum),
  "vector.reduce.fminimum": reduction((b, x, y, flags) => propagateNaN(b, Op.MinNum, x, y, flags)),
  "vector.reduce.fmaximum": reduction((b, x, y, flags) => propagateNaN(b, Op.MaxNum, x, y, flags)),
  stepvector: (b, { type }) =>
    b.parts(
      type,
      Array.from({ length: type.count }, (_, i) => b.constant(type.element, i)),
    ),
  "vector.reverse": (b, { type, args }) => b.parts(type, args[0].args.toReversed()),
  "vector.interleave2": (b, { type, args: [even, odd] }) =>
    b.parts(
      type,
      even.args.flatMap((element, i) => [element, odd.args[i]]),
    ),
  "vector.deinterleave2": (b, { type, args: [whole] }) =>
    b.parts(
      type,
      type.members.map((half, side) =>
        b.parts(
          half,
          whole.args.filter((_, i) => i % 2 === side),
        ),
      ),
    ),
  "vector.extract": (b, { type, args }) => b.parts(type, args[0].args.slice(args[1].imm, args[1].imm + type.count)),
  "vector.insert": (b, { type, args: [whole, part, at] }) =>
    b.parts(type, whole.args.toSpliced(at.imm, part.args.length, ...part.args)),

  "amdgcn.workitem.id.x": workItemId(0),
  "amdgcn.workitem.id.y": workItemId(1),
  "amdgcn.workitem.id.z": workItemId(2),
  "amdgcn.make.buffer.rsrc": makeBufferResource,
  "amdgcn.load.to.lds": (b, call) => (isFat(call.args[0].type) ? loadFatToLds : passThrough)(b, call),
  "amdgcn.icmp": compareLanes(false),
  "amdgcn.fcmp": compareLanes(true),
  "amdgcn.kill amdgcn.wqm.demote": (b, call) => {
    b.body.losesLanes = true;
    return passThrough(b, call);
  },
  "amdgcn.wwm amdgcn.strict.wwm amdgcn.strict.wqm": (b, call) => {
    b.body.gainsLanes = true;
    return passThrough(b, call);
  },
  "amdgcn.wavefrontsize": (b) => b.int(b.context.target.waveSize),
  "amdgcn.is.shared": isInSpace(AddressSpace.Local),
  "amdgcn.is.private": isInSpace(AddressSpace.Private),
  "amdgcn.addrspacecast.nonnull": (b, call) => b.make(Op.AddrSpaceCast, call.type, call.args, Flag.NonNegative),
  "amdgcn.implicitarg.ptr": (b, call) => {
    const { kernel } = b.context;
    return kernel === null
      ? b.place(call)
      : offsetBy(b, b.call(KERNARG_SEGMENT, call.type, listOf()), kernel.implicitOffset);
  },
});

const unknown: Rule = (b, call) => {
  throw b.error(`llvm.${rowOf(call).name} is not supported`);
};

let rulesByName: Map<string, Rule> | undefined;
const rulesById: Rule[] = [];

function findRule({ name }: Intrinsic): Rule {
  rulesByName ??= new Map(
    Object.entries(makeRules()).flatMap(([names, rule]) => names.split(" ").map((one) => [one, rule])),
  );
  return rulesByName.get(name) ?? (name.startsWith("amdgcn.") ? passThrough : unknown);
}

export function lowerIntrinsic(b: Builder, call: Value): Value {
  const row = rowOf(call);
  rulesById[row.id] ??= findRule(row);
  return rulesById[row.id](b, call);
}
