// What an intrinsic asks of its types beyond its signature: how the overloaded ones relate, and which have a meaning.
import { listOf } from "../../lists.ts";
import type { Value } from "../body.ts";
import type { Intrinsic } from "../intrinsics.ts";
import { BF16, I1, I16, I32, I64, METADATA, scalarOf, shapedLike, type Type, TypeKind, VOID } from "../types.ts";

export interface TypeCheck {
  holds(call: Value): boolean;
  /** The rest of a sentence that starts with the intrinsic's name. */
  fault: string;
}

const lanesOf = (type: Type): number => (type.kind === TypeKind.Vector ? type.count : 0);
const isScalar = (type: Type): boolean => type.bits > 0 && type.kind !== TypeKind.Vector;
const isInteger = (type: Type): boolean => scalarOf(type).kind === TypeKind.Int;
const isFloat = (type: Type): boolean => scalarOf(type).isFloat;
const isWord = (type: Type): boolean => type === I32 || type === I64;

/** Of the results and the operands, but for metadata. */
function everyType({ type, args }: Value, test: (type: Type) => boolean): boolean {
  for (let i = 0; i < args.length; i++) if (args[i].type !== METADATA && !test(args[i].type)) return false;
  return type.members.length > 0 ? type.members.every(test) : type === VOID || test(type);
}

const hasBytes = (type: Type): boolean => type.size > 0;

/** The mask is last, or else just before the lanes that a load keeps. LLVM 21 and before had an alignment ahead of it. */
function fitsMask({ type, args }: Value, isScattered: boolean): boolean {
  const isLoad = type !== VOID;
  const data = isLoad ? type : args[0].type;
  const pointer = args[isLoad ? 0 : 1].type;
  if (args.length < 3 || args.length > 4 || lanesOf(pointer) !== (isScattered ? data.count : 0)) return false;
  return args.at(isLoad ? -2 : -1)!.type === shapedLike(data, I1) && (!isLoad || args.at(-1)!.type === data);
}

const isImageOperand = ({ type }: Value): boolean =>
  type.bits === 128 || type.bits === 256 || (isScalar(type) && type.bits <= 32);

const isPartOf = (part: Type, whole: Type, start: Value): boolean =>
  part.element === whole.element && start.imm2 === 0 && (start.imm >>> 0) + part.count <= whole.count;
const isHalfOf = (half: Type, whole: Type): boolean => half.element === whole.element && 2 * half.count === whole.count;
const widens = (from: Type, to: Type): boolean => from.element.bits < to.element.bits;

/** Operations of one instruction each. Those of the first list have a form for bfloat on some chips. */
const TRANSCENDENTAL = "rcp|rsq|sqrt|exp2|log|sin|cos|tanh";
const OTHER_ARITHMETIC =
  "fract|fmed3|class|frexp|trig|div|fmad|rsq\\.clamp|log\\.clamp|sffbh|[su]bfe|s\\.sendmsg\\.rtn";

/** A pair of 16-bit floats is the only vector that a buffer atomic adds. Swaps only move bits. */
const isAtomicOperand = (type: Type): boolean =>
  isScalar(type) || (type.bits === 32 && type.element.bits === 16 && isFloat(type));

/** A call must pass each check whose pattern matches its name. */
const CHECKS: [pattern: RegExp, holds: TypeCheck["holds"], fault: string][] = [
  [/^amdgcn\.(?!waterfall|cs\.chain)/, (call) => everyType(call, hasBytes), "takes and gives no token or empty value"],
  [/^amdgcn\.cs\.chain$/, (call) => everyType(call, ({ kind }) => kind !== TypeKind.Token), "takes no token"],
  [
    /^([su]cmp|frexp|ll?(round|rint)|fpto[su]i\.sat|fptrunc\.round|ptrmask|experimental\.constrained\..*)$/,
    (call) => everyType(call, (type) => lanesOf(type) === lanesOf(call.args[0].type)),
    "takes and gives vectors of one length, or else scalars",
  ],
  [
    /^(mem(cpy|move|set)|convert\.|(return|frame)address|amdgcn\.(ballot|[if]cmp|div\.scale|wave\.reduce|make\.buffer\.rsrc)\b)/,
    (call) => everyType(call, isScalar),
    "takes and gives only scalars",
  ],
  [
    new RegExp(`^amdgcn\\.(${TRANSCENDENTAL}|${OTHER_ARITHMETIC})\\b`),
    (call) => everyType(call, isScalar),
    "takes and gives only scalars",
  ],
  [
    new RegExp(`^amdgcn\\.(${OTHER_ARITHMETIC}|.*tbuffer|.*format|image\\.(?!atomic))`),
    (call) => everyType(call, (type) => scalarOf(type) !== BF16),
    "is not for bfloat",
  ],
  [
    /^amdgcn\.image\.atomic\.pk\.add/,
    ({ type }) => type.element.bits === 16 && (type.count === 2 || type.count === 4),
    "is for two or four 16-bit floats",
  ],
  [/^amdgcn\..*buffer\.atomic\.fadd/, ({ type }) => isAtomicOperand(type), "is for scalars, or two 16-bit floats"],
  [
    /^amdgcn\.(.*buffer|image|flat|global)\.atomic\.(?!fadd|pk\.add|swap|cmpswap)/,
    ({ type }) => isScalar(type),
    "is for scalars",
  ],
  [/^convert\./, (call) => everyType(call, (type) => type !== BF16), "is not for bfloat"],
  [/^amdgcn\.image\.atomic/, ({ args }) => isScalar(args[1].type), "takes scalar coordinates"],
  [
    /^ldexp$/,
    ({ type, args }) => [0, lanesOf(type)].includes(lanesOf(args[1].type)),
    "takes an exponent for each element",
  ],
  [
    /^amdgcn\.make\.buffer\.rsrc/,
    ({ type }) => type.bits === 128 || type.bits === 160,
    "gives a resource or a fat pointer",
  ],
  [/^amdgcn\..*buffer\.(load|store)$/, (call) => everyType(call, (type) => type !== I1), "takes and gives no i1"],
  [/^amdgcn\.div\.scale/, ({ args }) => args[0].type.bits >= 32, "is for float or double"],
  [
    /^amdgcn\.image\.(?!store|atomic|bvh)/,
    ({ args }) => args.every(isImageOperand),
    "takes descriptors, and scalars of at most 32 bits",
  ],
  [/^amdgcn\.frexp\.exp/, ({ type }) => type === I16 || type === I32, "gives i16 or i32"],
  [/^powi$/, ({ args }) => isScalar(args[1].type), "takes a scalar exponent"],
  [/^experimental\.memset/, ({ args }) => isScalar(args[0].type) && isScalar(args[2].type), "takes a scalar count"],
  [
    /^amdgcn\.(flat|global)\.atomic\.f/,
    ({ type, args }) => args[0].type.bits === 64 && isScalar(args[0].type) && args[1].type === type,
    "updates one address",
  ],
  [/^amdgcn\..*\.atomic\.(?!buffer)/, ({ type }) => type.kind !== TypeKind.Struct, "gives no struct"],
  [/^amdgcn\.(ballot|[if]cmp|mul\.[iu]24|.*gs\.reg\.rtn)$/, ({ type }) => isWord(type), "gives i32 or i64"],
  [/^amdgcn\.inverse\.ballot$/, ({ args }) => isWord(args[0].type), "takes i32 or i64"],
  [/^amdgcn\.s\.(wqm|quadmask)$/, ({ type, args }) => isWord(type) && args[0].type === type, "is for i32 or i64"],
  [/^[gs]et\.rounding$/, (call) => everyType(call, (type) => type === I32), "is for i32"],
  [/^(vector|amdgcn\.wave)\.reduce\.f/, ({ type }) => isFloat(type), "is for floating-point numbers"],
  [/^(vector|amdgcn\.wave)\.reduce\.[^f]/, ({ type }) => isInteger(type), "is for integers"],
  [/\.fpext$/, ({ type, args }) => widens(args[0].type, type), "must widen its operand"],
  [/(\.fptrunc|^fptrunc\.round)$/, ({ type, args }) => widens(type, args[0].type), "must narrow its operand"],
  [/^masked\.(gather|scatter)$/, (call) => fitsMask(call, true), "takes a pointer and an i1 for each element"],
  [/^masked\.(?!gather|scatter)/, (call) => fitsMask(call, false), "takes one pointer, and an i1 for each element"],
  [/^vector\.extract$/, ({ type, args }) => isPartOf(type, args[0].type, args[1]), "gives a part of its operand"],
  [/^vector\.insert$/, ({ type, args }) => isPartOf(args[1].type, type, args[2]), "replaces a part of its operand"],
  [/^vector\.interleave2$/, ({ type, args }) => isHalfOf(args[0].type, type), "gives twice as many elements"],
  [/^vector\.deinterleave2$/, ({ type, args }) => isHalfOf(type.members[0], args[0].type), "gives two halves"],
];

const OVERLOADED = /\b(any|int|fp|ptr|vec)\b/;

export function typeChecksOf({ name, signature }: Intrinsic): TypeCheck[] {
  const checks: TypeCheck[] = listOf();
  if (!OVERLOADED.test(signature)) return checks;
  for (const [pattern, holds, fault] of CHECKS) if (pattern.test(name)) checks.push({ holds, fault });
  return checks;
}
