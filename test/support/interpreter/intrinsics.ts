import type { Value } from "../../../src/ir/body.ts";
import type { Intrinsic } from "../../../src/ir/intrinsics.ts";
import { Op } from "../../../src/ir/ops.ts";
import { AddressSpace, I8, type Type } from "../../../src/ir/types.ts";
import { classOf, floatOperation, fromNumber, ldexp, preferringNumbers, toExact, toNumber } from "./floats.ts";
import { fits, integerOperation, saturate } from "./integers.ts";
import { baseOfResource, copy, load, type Memory, makeResource, type Place, spaceOfFlat, store } from "./memory.ts";
import { strictly } from "./operations.ts";
import { bitLength, type Choice, type Datum, defined, filled, pack, type Scalar, signed, wrap } from "./values.ts";

/** What an intrinsic may ask of the work-item that calls it. */
export interface Caller {
  memory: Memory;
  /** The results of intrinsics without operands, such as "amdgcn.workitem.id.x", and its "lane". */
  inputs: Record<string, bigint>;
  choose: Choice;
}

type Meaning = (call: Value, operands: Datum[], caller: Caller) => Datum;

/** `source` and `result` are the element types of the first operand and of the call. */
const onScalars =
  (compute: (operands: bigint[], source: Type, result: Type) => Scalar): Meaning =>
  ({ type, args }, operands) =>
    strictly(type, operands, (scalars) => compute(scalars, args[0].type.element, type.element));

const onNumbers = (compute: (...operands: number[]) => number): Meaning =>
  onScalars((operands, type) => fromNumber(type, compute(...operands.map((bits) => toNumber(type, bits)))));

const approximately =
  (compute: (...operands: number[]) => number): Meaning =>
  (call, operands, caller) => {
    caller.choose("an approximate function");
    return onNumbers(compute)(call, operands, caller);
  };

const valueAs = (isSigned: boolean, type: Type, bits: bigint): bigint => (isSigned ? signed(type, bits) : bits);

const withOverflow =
  (isSigned: boolean, compute: (a: bigint, b: bigint) => bigint): Meaning =>
  ({ args: [{ type }] }, operands) => {
    const { element } = type;
    const exact = ([a, b]: bigint[]) => compute(valueAs(isSigned, element, a), valueAs(isSigned, element, b));
    return [
      strictly(type, operands, (scalars) => wrap(element, exact(scalars))),
      strictly(type, operands, (scalars) => BigInt(!fits(element, isSigned, exact(scalars)))),
    ];
  };

const threeWay = (isSigned: boolean): Meaning =>
  onScalars(([a, b], source, result) => {
    const difference = valueAs(isSigned, source, a) - valueAs(isSigned, source, b);
    return wrap(result, BigInt(Math.sign(Number(difference))));
  });

const saturatingShift = (isSigned: boolean): Meaning =>
  onScalars(([a, b], type) => (b < type.bits ? saturate(type, isSigned, valueAs(isSigned, type, a) << b) : null));

const saturatingConversion = (isSigned: boolean): Meaning =>
  onScalars(([bits], source, result) => {
    const finite = Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, toNumber(source, bits) || 0));
    return saturate(result, isSigned, BigInt(Math.trunc(finite)));
  });

const reduction =
  (op: Op): Meaning =>
  ({ type, flags }, operands, { choose }) =>
    (operands.flat() as Scalar[]).reduce((a, b) => {
      if (a === null || b === null) return null;
      return type.isFloat ? floatOperation(op, type, [a, b], flags, choose) : integerOperation(op, type, [a, b], 0);
    });

const frexp: Meaning = ({ type: { members } }, operands, { choose }) => {
  const type = members[0].element;
  const powerOf = ([bits]: bigint[]): bigint => {
    const number = toNumber(type, bits);
    if (!Number.isFinite(number)) choose("the exponent of an infinity or NaN");
    if (!Number.isFinite(number) || number === 0) return 0n;
    const { mantissa, exponent } = toExact(type, fromNumber(type, Math.abs(number)));
    return BigInt(exponent + bitLength(mantissa));
  };
  return [
    strictly(members[0], operands, (scalars) => ldexp(type, scalars[0], -powerOf(scalars))),
    strictly(members[1], operands, (scalars) => wrap(members[1].element, powerOf(scalars))),
  ];
};

const transfer =
  (isSet: boolean): Meaning =>
  ({ args }, operands, { memory }) => {
    const size = Number(defined(operands[2], "a length"));
    if (size === 0) return null;
    const place = (index: number) =>
      memory.locate(args[index].type.space, defined(operands[index], "an address"), size);
    const { allocation, offset } = place(0);
    if (!isSet) copy(place(0), place(1), size);
    else for (let byte = 0; byte < size; byte++) store(I8, { allocation, offset: offset + byte }, operands[1]);
    return null;
  };

const fillWithPattern: Meaning = ({ args: [pointer, { type }] }, [start, pattern, count], { memory }) => {
  for (let index = 0n; index < defined(count, "a count"); index++) {
    const address = defined(start, "an address") + index * BigInt(type.size);
    store(type, memory.locate(pointer.type.space, address, type.storeSize), pattern);
  }
  return null;
};

/** Where each element of a masked access lies, or null where its mask is clear. It has one pointer, or one for each. */
function maskedPlaces({ memory }: Caller, element: Type, pointer: Value, at: Datum, mask: Datum): (Place | null)[] {
  return (mask as Datum[]).map((bit, index) => {
    if (!defined(bit, "a mask")) return null;
    const address = Array.isArray(at) ? at[index] : defined(at, "an address") + BigInt(index * element.size);
    return memory.locate(pointer.type.element.space, defined(address, "an address"), element.size);
  });
}

const loadMasked: Meaning = ({ type: { element }, args }, [at, mask, others], caller) =>
  maskedPlaces(caller, element, args[0], at, mask).map((place, index) =>
    place ? load(element, place) : (others as Datum[])[index],
  );

const storeMasked: Meaning = ({ args: [{ type }, pointer] }, [data, at, mask], caller) => {
  for (const [index, place] of maskedPlaces(caller, type.element, pointer, at, mask).entries())
    if (place) store(type.element, place, (data as Datum[])[index]);
  return null;
};

const nothing: Meaning = () => null;
const firstOperand: Meaning = (_, operands) => operands[0];
const pointsInto = (space: AddressSpace): Meaning => onScalars(([address]) => BigInt(spaceOfFlat(address) === space));

const lastOperand: Meaning = (_, operands) => operands.at(-1)!;

/** Adds the number of lower lanes whose bits are set in one half of a mask. */
const countLowerLanes =
  (half: bigint): Meaning =>
  ({ type }, operands, { inputs }) =>
    strictly(type, operands, ([mask, base]) => {
      const lower = mask & (((1n << inputs.lane) - 1n) >> (32n * half));
      return wrap(type, base + integerOperation(Op.Ctpop, type, [lower], 0)!);
    });

/** Null past the end of a raw buffer. */
function placeInBuffer({ memory }: Caller, { storeSize }: Type, address: Datum[]): Place | null {
  const [resource, offset, scalarOffset] = address.map((part) => defined(part, "a buffer's address"));
  if (offset + BigInt(storeSize) > resource >> 64n) return null;
  return memory.locate(AddressSpace.Global, baseOfResource(resource) + offset + scalarOffset, storeSize, 4);
}

const loadBuffer: Meaning = ({ type }, address, caller) => {
  const place = placeInBuffer(caller, type, address);
  return place ? load(type, place) : filled(type, 0n);
};

const storeBuffer: Meaning = ({ args: [{ type }] }, [datum, ...address], caller) => {
  const place = placeInBuffer(caller, type, address);
  if (place) store(type, place, datum);
  return null;
};

const addProductOfZeros =
  (accumulator: number): Meaning =>
  (_, operands) => {
    if (operands.toSpliced(accumulator, 1).flat().some(Boolean))
      throw new Error("the interpreter lacks matrix factors other than zero");
    return operands[accumulator];
  };

/** A field that runs past the top of the dword ends there. */
const bitField = (isSigned: boolean): Meaning =>
  onScalars(([bits, offset, width], type) => {
    const field = valueAs(isSigned, type, bits) >> (offset & 31n);
    return wrap(type, (isSigned ? BigInt.asIntN : BigInt.asUintN)(Number(width & 31n), field));
  });

const multiply24 = (extend: typeof BigInt.asIntN): Meaning =>
  onScalars(([a, b], _, result) => wrap(result, extend(24, a) * extend(24, b)));

/** Selectors 8 to 11 spread the sign of an odd byte; 12 gives zeros, and the rest ones. */
const permuteBytes = onScalars(([high, low, selectors]) => {
  const both = (high << 32n) | low;
  const byteFor = (selector: bigint): bigint => {
    if (selector < 8n) return (both >> (8n * selector)) & 255n;
    if (selector < 12n) return 255n * ((both >> (16n * (selector - 8n) + 15n)) & 1n);
    return selector === 12n ? 0n : 255n;
  };
  return [0n, 8n, 16n, 24n].reduce((word, shift) => word | (byteFor((selectors >> shift) & 255n) << shift), 0n);
});

const loadScalarBuffer: Meaning = (call, [descriptor, offset], caller) => {
  const { bits } = pack(call.args[0].type, descriptor);
  return loadBuffer(call, [BigInt.asUintN(96, bits), offset, 0n], caller);
};

const MEANINGS: Record<string, Meaning> = {
  "lifetime.start": nothing,
  "lifetime.end": nothing,
  "experimental.noalias.scope.decl": nothing,
  assume: nothing,
  va_end: nothing,
  expect: firstOperand,
  stacksave: (_call, _operands, { memory }) => BigInt(memory.stack.allocations.length),
  stackrestore: (_call, [mark], { memory }) => {
    memory.stack.allocations.length = Number(defined(mark, "a saved stack"));
    return null;
  },
  memcpy: transfer(false),
  "memcpy.inline": transfer(false),
  memmove: transfer(false),
  memset: transfer(true),
  "memset.inline": transfer(true),
  "experimental.memset.pattern": fillWithPattern,
  "masked.load": loadMasked,
  "masked.gather": loadMasked,
  "masked.store": storeMasked,
  "masked.scatter": storeMasked,
  ptrmask: onScalars(([address, mask]) => address & mask),
  "uadd.with.overflow": withOverflow(false, (a, b) => a + b),
  "sadd.with.overflow": withOverflow(true, (a, b) => a + b),
  "usub.with.overflow": withOverflow(false, (a, b) => a - b),
  "ssub.with.overflow": withOverflow(true, (a, b) => a - b),
  "umul.with.overflow": withOverflow(false, (a, b) => a * b),
  "smul.with.overflow": withOverflow(true, (a, b) => a * b),
  ucmp: threeWay(false),
  scmp: threeWay(true),
  "ushl.sat": saturatingShift(false),
  "sshl.sat": saturatingShift(true),
  "fptoui.sat": saturatingConversion(false),
  "fptosi.sat": saturatingConversion(true),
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
  "is.fpclass": onScalars(([bits, mask], type) => (mask >> BigInt(classOf(type, bits))) & 1n),
  frexp,
  round: onNumbers((x) => Math.sign(x) * Math.round(Math.abs(x))),
  minimum: onNumbers(Math.min),
  maximum: onNumbers(Math.max),
  minimumnum: onNumbers(preferringNumbers(Math.min)),
  maximumnum: onNumbers(preferringNumbers(Math.max)),
  exp: approximately(Math.exp),
  exp2: approximately((x) => 2 ** x),
  exp10: approximately((x) => 10 ** x),
  log: approximately(Math.log),
  log2: approximately(Math.log2),
  log10: approximately(Math.log10),
  sin: approximately(Math.sin),
  cos: approximately(Math.cos),
  pow: approximately(Math.pow),
  "amdgcn.exp2": approximately((x) => 2 ** x),
  "amdgcn.log": approximately(Math.log2),
  "amdgcn.rcp": approximately((x) => 1 / x),
  "amdgcn.rsq": approximately((x) => 1 / Math.sqrt(x)),
  "amdgcn.sqrt": approximately(Math.sqrt),
  "amdgcn.mbcnt.lo": countLowerLanes(0n),
  "amdgcn.mbcnt.hi": countLowerLanes(1n),
  "amdgcn.inverse.ballot": ({ type }, operands, { inputs }) =>
    strictly(type, operands, ([mask]) => (mask >> inputs.lane) & 1n),
  "amdgcn.ubfe": bitField(false),
  "amdgcn.sbfe": bitField(true),
  "amdgcn.mul.u24": multiply24(BigInt.asUintN),
  "amdgcn.mul.i24": multiply24(BigInt.asIntN),
  "amdgcn.perm": permuteBytes,
  "amdgcn.s.buffer.load": loadScalarBuffer,
  "amdgcn.waterfall.begin": () => 0n,
  "amdgcn.waterfall.loop.end": nothing,
  "amdgcn.waterfall.end": lastOperand,
  "amdgcn.waterfall.last.use": lastOperand,
  "amdgcn.waterfall.last.use.vgpr": lastOperand,
  "amdgcn.set.inactive": firstOperand,
  "amdgcn.make.buffer.rsrc": onScalars(([base, , bytes]) => makeResource(base, bytes)),
  "amdgcn.raw.ptr.buffer.load": loadBuffer,
  "amdgcn.raw.ptr.buffer.store": storeBuffer,
  "amdgcn.mfma.i32.16x16x16i8": addProductOfZeros(2),
  "amdgcn.mfma.i32.16x16x32.i8": addProductOfZeros(2),
  "amdgcn.wmma.i32.16x16x16.iu8": addProductOfZeros(4),
  "amdgcn.is.shared": pointsInto(AddressSpace.Local),
  "amdgcn.is.private": pointsInto(AddressSpace.Private),
};

export function callIntrinsic(call: Value, operands: Datum[], caller: Caller): Datum {
  const { name } = call.data as Intrinsic;
  if (name in caller.inputs) return caller.inputs[name];
  if (!(name in MEANINGS)) throw new Error(`the interpreter lacks llvm.${name}`);
  return MEANINGS[name](call, operands, caller);
}
