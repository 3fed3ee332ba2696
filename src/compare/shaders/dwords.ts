// Follows inputs through moves and integer arithmetic, a dword at a time.
import type { Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { memberType, type Type, TypeKind } from "../../ir/types.ts";
import { constant, constantIn, type Dword, type Origin, UNDEFINED, UNKNOWN, Use } from "./input.ts";

const MAX_ORIGINS = 8;
/** Larger values hold no descriptors. */
const MAX_DWORDS = 256;

export const dwordsIn = (type: Type): number => Math.min(Math.ceil(type.storeSize / 4), MAX_DWORDS);

export const fill = (type: Type, dwordAt: (index: number) => Dword | undefined): Dword[] =>
  Array.from({ length: dwordsIn(type) }, (_, index) => dwordAt(index) ?? [UNKNOWN]);

const altered = (origin: Origin, change: Partial<Origin> = {}): Origin => ({
  ...origin,
  ...change,
  isExact: false,
});

function join(dwords: (Dword | undefined)[]): Dword {
  const origins = [...new Set(dwords.flatMap((dword) => dword ?? []))];
  const inputs = origins.filter(({ input }) => input !== null);
  return origins.length === 0 ? UNDEFINED : (inputs.length > 0 ? inputs : origins).slice(0, MAX_ORIGINS);
}

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

/** `index` as a plain number, times a factor. */
export function scaled([index = UNKNOWN, other]: Dword, factor: number): Origin {
  const stride = index.input !== null ? 1 : gcd(index.stride, other ? other.offset - index.offset : 0);
  return { ...UNKNOWN, offset: Math.imul(index.offset, factor), stride: Math.abs(Math.imul(stride, factor)) };
}

/** An array within an array counts as the outer one, whose stride is the larger. */
export const moved = (base: Dword, { offset, stride }: Origin): Dword =>
  (base.length > 0 ? base : [UNKNOWN]).map((origin) =>
    altered(origin, { offset: (origin.offset + offset) | 0, stride: Math.max(origin.stride, stride) }),
  );

/** How likely a value is to be the base of an address. */
const rank = ([low, high]: Dword[]): number =>
  Number(low.some(({ input }) => input !== null)) +
  Number(high?.some(({ input }) => input !== null) ?? false) +
  Number(low.some(({ input }) => input?.has(Use.Address | Use.Pointer))) * 2;

function sum(a: Dword[], b: Dword[]): Dword[] {
  const [base, index] = rank(b) > rank(a) ? [b, a] : [a, b];
  return base.with(0, moved(base[0], scaled(index[0], 1)));
}

function bitwise(op: Op, a: Dword, b: Dword): Dword {
  const [left, right] = [constantIn(a), constantIn(b)];
  if (left !== undefined && right !== undefined) return [constant(op === Op.And ? left & right : left | right)];
  const [variable, mask] = left === undefined ? [a, right] : [b, left];
  if (mask === (op === Op.And ? -1 : 0)) return variable;
  if (op === Op.And && mask === 0) return [constant(0)];
  // LLVM makes an addition an `or` where no bit carries.
  if (op === Op.Or && mask !== undefined) return moved(variable, constant(mask));
  return join([a, b]).map((origin) => altered(origin));
}

export const shiftedRight = (dword: Dword, bits: number): Dword =>
  dword.map((origin) => (origin.input ? altered(origin, { shift: origin.shift + bits }) : UNKNOWN));

/** The byte at which a member starts. */
function placeOf(type: Type, path: readonly number[]): number {
  let place = 0;
  let outer: Type | undefined = type;
  for (const index of path) {
    place += outer?.kind === TypeKind.Struct ? outer.offsets[index] : index * (outer?.element.size ?? 0);
    outer = outer && memberType(outer, index);
  }
  return place;
}

function addressOf({ args, data }: Value, [base, ...indices]: Dword[][]): Dword[] {
  let [address] = base;
  let type = data as Type;
  for (const [level, [index]] of indices.entries()) {
    const field = args[level + 1].imm;
    const isField = level > 0 && type.kind === TypeKind.Struct;
    const outer = type;
    if (level > 0) type = isField ? type.members[field] : type.element;
    address = moved(address, isField ? constant(outer.offsets[field]) : scaled(index, type.size));
  }
  return base.with(0, address);
}

/** Members narrower than a dword share it. */
function inserted(whole: Dword[], part: Dword[], place: number, type: Type): Dword[] {
  const first = place >> 2;
  const isNarrow = type.size < 4;
  return whole.map((dword, index) => {
    const fresh = part[index - first];
    return fresh === undefined ? dword : isNarrow ? join([dword, fresh]) : fresh;
  });
}

function extracted(whole: Dword[], place: number, type: Type): Dword[] {
  const dwords = fill(type, (index) => whole[(place >> 2) + index]);
  return place % 4 === 0 ? dwords : [shiftedRight(dwords[0], 8 * (place % 4))];
}

/** The dwords of a value that is computed from its operands alone, or null if they don't survive in it. */
export function combine(value: Value, operands: Dword[][]): Dword[] | null {
  const { op, type, args } = value;
  const [a, b] = operands;
  const amount = constantIn(b?.[0]);
  const isScalar = type.kind !== TypeKind.Vector;
  switch (op) {
    case Op.Constant:
      return fill(type, (index) => [constant(index === 0 ? value.imm : value.imm2)]);
    case Op.Zero:
      return fill(type, () => [constant(0)]);
    case Op.Undef:
      return fill(type, () => UNDEFINED);
    case Op.Aggregate:
      return operands.reduce(
        (whole, part, index) => inserted(whole, part, placeOf(type, [index]), args[index].type),
        fill(type, () => UNDEFINED),
      );
    case Op.Phi:
      return fill(type, (index) => join(operands.map((operand) => operand[index])));
    case Op.Select:
      return fill(type, (index) => join([b[index], operands[2][index]]));
    case Op.ZExt:
    case Op.IntToPtr:
      return isScalar ? fill(type, (index) => a[index] ?? [constant(0)]) : null;
    case Op.BitCast:
    case Op.Freeze:
    case Op.SExt:
    case Op.Trunc:
    case Op.PtrToInt:
    case Op.AddrSpaceCast:
      return fill(type, (index) => a[index]);
    case Op.ExtractElement:
      return extracted(a, placeOf(args[0].type, [amount ?? 0]), type);
    case Op.ExtractValue:
      return extracted(a, placeOf(args[0].type, value.data as number[]), type);
    case Op.InsertElement:
      return inserted(a, b, placeOf(type, [constantIn(operands[2][0]) ?? 0]), args[1].type);
    case Op.InsertValue:
      return inserted(a, b, placeOf(type, value.data as number[]), args[1].type);
    case Op.ShuffleVector: {
      const { size } = type.element;
      const { count } = args[0].type;
      return fill(type, (index) => {
        const lane = (value.data as number[])[Math.floor((4 * index) / size)];
        const within = index % Math.max(size >> 2, 1);
        return lane < 0 ? UNDEFINED : (lane < count ? a : b)[(((lane % count) * size) >> 2) + within];
      });
    }
    case Op.And:
    case Op.Or:
      return fill(type, (index) => bitwise(op, a[index], b[index]));
    case Op.GetElementPtr:
      return isScalar ? addressOf(value, operands) : null;
    case Op.Add:
      return isScalar ? sum(a, b) : null;
    case Op.Shl:
      if (amount === 32 && type.bits === 64) return [[constant(0)], a[0]];
      return isScalar && amount !== undefined ? fill(type, () => [scaled(a[0], 1 << amount)]) : null;
    case Op.Mul:
      return isScalar && amount !== undefined ? fill(type, () => [scaled(a[0], amount)]) : null;
    case Op.LShr:
    case Op.AShr:
      if (amount === undefined || !isScalar) return null;
      return fill(type, (index) => shiftedRight(a[index + (amount >> 5)] ?? [UNKNOWN], amount & 31));
    default:
      return null;
  }
}
