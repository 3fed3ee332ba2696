// Which allocas are only loaded and stored, and the variables that each one splits into.
import type { Body, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { AddressSpace, type Type, TypeKind, vectorType } from "../../ir/types.ts";
import {
  dwordCount,
  integerOf,
  isComposite,
  isConstant,
  isPowerOfTwo,
  isZero,
  memberOffset,
  partCount,
  partType,
  scalarCount,
  signedOf,
} from "../values.ts";
import { Variable } from "./variables.ts";

/** Larger objects, and longer copies, stay in memory. */
const MAX_OBJECT_BYTES = 4096;
const MAX_ACCESS_BYTES = 256;

/** A dynamic index costs a select or two for each element, and the array holds its registers throughout. */
const MAX_INDEXED_ELEMENTS = 16;
const INDEXED_BYTES_PER_FUNCTION = 256;
/** What is spent to save one access to scratch. */
const SELECTS_PER_ACCESS = 16;

interface Access {
  user: Value;
  /** NaN if it is not a constant. */
  offset: number;
  type: Type;
  isWrite: boolean;
}

export class StackObject {
  readonly size: number;
  escapes = false;
  /** Its address is kept in memory, perhaps in another alloca. */
  isStored = false;
  readonly accesses: Access[] = [];
  /** Where each variable starts, then where the last one ends. */
  bounds: number[] = [];
  variables: Variable[] = [];
  /** For an object with dynamic indices, the size of the elements of its one variable; else 0. */
  elementSize = 0;

  constructor(size: number) {
    this.size = size;
  }
}

export interface Address {
  object: StackObject;
  offset: number;
}

/** The bytes that a `getelementptr` with these operands adds; NaN if that is not a constant. */
export function constantOffset(source: Type, args: Value[]): number {
  let type = source;
  let offset = 0;
  for (let i = 1; i < args.length; i++) {
    if (!isConstant(args[i]) || args[i].type.bits > 64) return Number.NaN;
    offset += i === 1 ? signedOf(args[i]) * type.size : memberOffset(type, signedOf(args[i]));
    if (i > 1) type = partType(type, args[i].imm);
  }
  return offset;
}

export const intrinsicName = (value: Value): string =>
  value.op === Op.Intrinsic ? (value.data as Intrinsic).name : "";

/** The integer that a short memcpy, memmove or memset moves, or null. */
export function transferType(call: Value): Type | null {
  if (!/^mem(cpy|move|set)/.test(intrinsicName(call))) return null;
  const [, source, length, isVolatile] = call.args;
  const isShort = isConstant(length) && length.imm2 === 0 && length.imm > 0 && length.imm <= MAX_ACCESS_BYTES;
  const hasKnownFill = source.type.kind === TypeKind.Pointer || isConstant(source);
  return isShort && hasKnownFill && isZero(isVolatile) ? integerOf(8 * length.imm) : null;
}

function noteAccess({ object, offset }: Address, user: Value, type: Type, isWrite: boolean): void {
  if (
    Math.max(type.storeSize, scalarCount(type)) > MAX_ACCESS_BYTES ||
    offset < 0 ||
    offset + type.storeSize > object.size
  )
    object.escapes = true;
  else if (isComposite(type)) {
    for (let i = 0; i < partCount(type); i++) {
      noteAccess({ object, offset: offset + memberOffset(type, i) }, user, partType(type, i), isWrite);
    }
    if (Number.isNaN(offset)) object.escapes = true;
  } else if (type.kind === TypeKind.Foreign) object.escapes = true;
  else object.accesses.push({ user, offset, type, isWrite });
}

/** Notes what `user` does with the address that is its operand `index`, and gives the address that it makes, if any. */
function noteUse(address: Address, user: Value, index: number): Address | undefined {
  const { op, type, args } = user;
  const { object } = address;
  const isPlain = !(user.flags & Flag.Volatile);
  if (op === Op.GetElementPtr && type.kind === TypeKind.Pointer) {
    const offset = address.offset + constantOffset(user.data as Type, args);
    // A dynamic index is taken from the 32-bit address.
    if (!Number.isNaN(offset) || type.space === AddressSpace.Private) return { object, offset };
  } else if (op === Op.AddrSpaceCast && !Number.isNaN(address.offset)) return address;
  else if (op === Op.Load && isPlain) return void noteAccess(address, user, type, false);
  else if (op === Op.Store && isPlain && index === 1) return void noteAccess(address, user, args[0].type, true);
  else if (intrinsicName(user).startsWith("lifetime.")) return undefined;
  else if (transferType(user) !== null) return void noteAccess(address, user, transferType(user)!, index === 0);
  object.escapes = true;
  object.isStored ||= op === Op.Store && index === 0;
  return undefined;
}

/** Cuts an object wherever an access starts or ends. A piece takes the type of an access to just that piece. */
function splitAtAccesses(object: StackObject): void {
  const ends = object.accesses.flatMap(({ offset, type }) => [offset, offset + type.storeSize]);
  const bounds = [...new Set(ends)].sort((a, b) => a - b);
  const types = bounds.slice(1).map((end, i) => integerOf(8 * (end - bounds[i])));
  object.bounds = bounds;
  for (const { offset, type } of object.accesses) {
    const at = variableAt(object, offset);
    if (type.bits === types[at].bits && types[at].kind === TypeKind.Int) types[at] = type;
  }
  object.variables = types.map((type) => new Variable(type));
  for (const { user, offset, type, isWrite } of object.accesses) {
    for (let at = variableAt(object, offset); bounds[at] < offset + type.storeSize; at++) {
      object.variables[at].note(user.block!, isWrite);
    }
  }
}

export function variableAt({ bounds }: StackObject, offset: number): number {
  let low = 0;
  for (let high = bounds.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (bounds[middle] < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Makes an object one vector, if each access is to whole elements of it. */
function holdAsVector(object: StackObject): boolean {
  const { accesses } = object;
  const { type: smallest } = accesses.reduce((best, access) => (access.type.bits < best.type.bits ? access : best));
  const size = smallest.storeSize;
  const fits = ({ user, offset, type }: Access) =>
    type.bits % (8 * size) === 0 &&
    (Number.isNaN(offset) ? user.op !== Op.Intrinsic && user.imm >= size : offset % size === 0);
  const count = Math.floor(object.size / size);
  if (!isPowerOfTwo(size) || count === 0 || count > MAX_INDEXED_ELEMENTS || !accesses.every(fits)) return false;
  const selects = (offset: number, type: Type) =>
    Number.isNaN(offset) ? count * Math.max(type.storeSize / size, dwordCount(type)) : 0;
  const cost = accesses.reduce((sum, { offset, type }) => sum + selects(offset, type), 0);
  if (cost > SELECTS_PER_ACCESS * accesses.length) return false;
  const variable = new Variable(vectorType(smallest.isFloat ? smallest : integerOf(8 * size), count));
  for (const { user, isWrite } of accesses) {
    variable.note(user.block!, false);
    variable.note(user.block!, isWrite);
  }
  object.variables = [variable];
  object.elementSize = size;
  return true;
}

/** The static allocas, and by id each address derived from one. Those that don't escape have their variables. */
export function findStackObjects(
  body: Body,
  indexed: boolean,
): { objects: StackObject[]; addresses: (Address | undefined)[] } {
  const objects: StackObject[] = [];
  const addresses = new Array<Address | undefined>(body.valueCount);
  for (const block of body.blocks) {
    for (const value of block.values) {
      const { args } = value;
      if (value.op === Op.Alloca && block.index === 0 && isConstant(args[0])) {
        const object = new StackObject((value.data as Type).size * signedOf(args[0]));
        object.escapes = object.size > MAX_OBJECT_BYTES || value.type.space !== AddressSpace.Private;
        objects.push(object);
        addresses[value.id] = { object, offset: 0 };
      }
      // Backwards, so that a copy is noted as reading before it writes.
      for (let i = args.length - 1; i >= 0; i--) {
        const address = addresses[args[i].id];
        if (address !== undefined) addresses[value.id] = noteUse(address, value, i);
      }
    }
  }
  for (const block of body.blocks) {
    for (const phi of block.phis) for (const { id } of phi.args) if (addresses[id]) addresses[id].object.escapes = true;
  }
  let budget = indexed ? INDEXED_BYTES_PER_FUNCTION : -1;
  for (const object of objects) {
    if (object.escapes) continue;
    if (!object.accesses.some(({ offset }) => Number.isNaN(offset))) splitAtAccesses(object);
    else if (object.size <= budget && holdAsVector(object)) budget -= object.size;
    else object.escapes = true;
  }
  return { objects, addresses };
}
