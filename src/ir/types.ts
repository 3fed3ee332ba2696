import { listOf } from "../lists.ts";
export enum TypeKind {
  Void,
  Int,
  Half,
  BFloat,
  Float,
  Double,
  Pointer,
  Vector,
  Array,
  Struct,
  Function,
  Label,
  Token,
  Metadata,
  /** With no arithmetic on this target: fp128, x86_fp80, target("..."), opaque structs. One with `bits` can be moved. */
  Foreign,
}

export enum AddressSpace {
  Flat = 0,
  Global = 1,
  Region = 2,
  Local = 3,
  Constant = 4,
  Private = 5,
  Constant32 = 6,
  BufferFat = 7,
  BufferResource = 8,
  BufferStrided = 9,
}

const NO_MEMBERS: readonly Type[] = listOf();
const NO_OFFSETS: readonly number[] = [];

/** Types are interned, so `===` compares them. Layout is the AMDGPU data layout's. */
export class Type {
  readonly kind: TypeKind;
  /** Width of a scalar, or of all the elements of a vector; 0 for other types. */
  bits = 0;
  /** Bytes from one array element of this type to the next. */
  size = 0;
  align = 1;
  /** Elements of a vector or array. */
  count = 0;
  /** The element of a vector or array, the result of a function type, and else the type itself. */
  element: Type = this;
  space: AddressSpace = AddressSpace.Flat;
  /** Fields of a struct, or parameters of a function type. */
  members: readonly Type[] = NO_MEMBERS;
  /** Byte offset of each field of a struct. */
  offsets: readonly number[] = NO_OFFSETS;
  /** A packed struct, or a variadic function type. */
  special = false;
  /** Of a named struct or a foreign type. */
  name = "";
  /** How many arrays, structs and function types lie within each other in it. */
  depth = 0;
  /** The vectors of it that have been made, by their length. */
  vectors: Type[] | null = null;

  constructor(kind: TypeKind) {
    this.kind = kind;
  }

  /** Bytes that a store writes. */
  get storeSize(): number {
    return this.bits > 0 ? (this.bits + 7) >> 3 : this.size;
  }

  get isFloat(): boolean {
    return this.kind >= TypeKind.Half && this.kind <= TypeKind.Double;
  }
}

function scalar(kind: TypeKind, bits: number, align: number): Type {
  const type = new Type(kind);
  type.bits = bits | 0;
  type.align = align | 0;
  type.size = (Math.ceil(bits / 8 / align) * align) | 0;
  return type;
}

const powerOfTwoBytes = (bits: number): number => 2 ** Math.max(0, Math.ceil(Math.log2(bits / 8)));

/** By width and by address space. The engine keeps sparse lists as dictionaries. */
const integers: Type[] = new Array(129);
const pointers: Type[] = [];

export function intType(bits: number): Type {
  let type = integers[bits];
  if (!type) {
    type = scalar(TypeKind.Int, bits, Math.min(powerOfTwoBytes(bits), 8));
    integers[bits] = type;
  }
  return type;
}

const POINTER_BITS = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];

export function pointerType(space: AddressSpace): Type {
  let type = pointers[space];
  if (!type) {
    const bits = POINTER_BITS[space] ?? 64;
    type = scalar(TypeKind.Pointer, bits, powerOfTwoBytes(bits));
    type.space = space;
    pointers[space] = type;
  }
  return type;
}

export function vectorType(element: Type, count: number): Type {
  element.vectors ??= [];
  let type = element.vectors[count];
  if (!type) {
    type = scalar(TypeKind.Vector, element.bits * count, powerOfTwoBytes(element.bits * count));
    type.element = element;
    type.count = count;
    element.vectors[count] = type;
  }
  return type;
}

const arrays = new WeakMap<Type, Map<number, Type>>();

export function arrayType(element: Type, count: number): Type {
  let byCount = arrays.get(element);
  if (!byCount) {
    byCount = new Map();
    arrays.set(element, byCount);
  }
  let type = byCount.get(count);
  if (!type) {
    type = new Type(TypeKind.Array);
    type.element = element;
    type.count = count;
    type.size = element.size * count;
    type.align = element.align;
    type.depth = element.depth + 1;
    byCount.set(count, type);
  }
  return type;
}

/** Interns lists of types. Its keys are weak, so what a module's named structs lead to goes with that module. */
class TypeList {
  private longer: WeakMap<Type, TypeList> | null = null;
  /** Most lists go on in only one way, with a type of no module's own. */
  private likelyMember: Type | null = null;
  private likelyList: TypeList = this;
  type: Type | null = null;

  with(member: Type): TypeList {
    if (member === this.likelyMember) return this.likelyList;
    if (this.likelyMember === null && member.kind <= TypeKind.Vector) {
      this.likelyMember = member;
      this.likelyList = new TypeList();
      return this.likelyList;
    }
    this.longer ??= new WeakMap();
    let list = this.longer.get(member);
    if (!list) {
      list = new TypeList();
      this.longer.set(member, list);
    }
    return list;
  }

  withAll(members: readonly Type[]): TypeList {
    let list: TypeList = this;
    for (const member of members) list = list.with(member);
    return list;
  }
}

const structs = [new TypeList(), new TypeList()];
const functions = [new TypeList(), new TypeList()];

/** A named struct differs from every other type, so each call makes a new one. */
export function namedStructType(name: string, members: readonly Type[], packed: boolean): Type {
  const type = new Type(TypeKind.Struct);
  const offsets: number[] = [];
  let end = 0;
  for (const member of members) {
    const align = packed ? 1 : member.align;
    const offset = Math.ceil(end / align) * align;
    offsets.push(offset);
    end = offset + member.size;
    type.align = Math.max(type.align, align);
    type.depth = Math.max(type.depth, member.depth + 1);
  }
  type.size = Math.ceil(end / type.align) * type.align;
  type.members = members;
  type.offsets = offsets;
  type.special = packed;
  type.name = name;
  return type;
}

export function structType(members: readonly Type[], packed = false): Type {
  const list = structs[Number(packed)].withAll(members);
  list.type ??= namedStructType("", members, packed);
  return list.type;
}

export function functionType(result: Type, params: readonly Type[], variadic = false): Type {
  const list = functions[Number(variadic)].with(result).withAll(params);
  if (!list.type) {
    list.type = new Type(TypeKind.Function);
    list.type.element = result;
    list.type.members = params;
    list.type.special = variadic;
    list.type.depth = params.reduce((most, { depth }) => Math.max(most, depth), result.depth) + 1;
  }
  return list.type;
}

export function foreignType(name: string, size: number): Type {
  const type = new Type(TypeKind.Foreign);
  type.name = name;
  type.size = size;
  type.align = size || 1;
  return type;
}

/** The element of a vector, and else the type itself. */
export const scalarOf = (type: Type): Type => (type.kind === TypeKind.Vector ? type.element : type);

/** `element`, or a vector of it as long as `shape`. */
export const shapedLike = (shape: Type, element: Type): Type =>
  shape.kind === TypeKind.Vector ? vectorType(element, shape.count) : element;

/** The type of one member of a struct, array or vector; undefined if it has no such member. */
export function memberType(type: Type, index: number): Type | undefined {
  if (type.kind === TypeKind.Struct) return type.members[index];
  return index >= 0 && index < type.count ? type.element : undefined;
}

/** Memory can hold it. */
export const isSized = (type: Type): boolean =>
  (type.kind >= TypeKind.Int && type.kind <= TypeKind.Struct) || type.kind === TypeKind.Foreign;

/** LDS and GDS, whose variables are in no section. */
export const isOnChip = (space: AddressSpace): boolean => space === AddressSpace.Local || space === AddressSpace.Region;

export const NAMED_BARRIER = foreignType('target("amdgcn.named.barrier", 0)', 16);
NAMED_BARRIER.align = 4;
export const F128 = foreignType("fp128", 16);
F128.bits = 128;
export const LABEL = new Type(TypeKind.Label);
export const TOKEN = new Type(TypeKind.Token);
export const METADATA = new Type(TypeKind.Metadata);
export const VOID = new Type(TypeKind.Void);
export const I1 = intType(1);
export const I8 = intType(8);
export const I16 = intType(16);
export const I32 = intType(32);
export const I64 = intType(64);
export const F16 = scalar(TypeKind.Half, 16, 2);
export const BF16 = scalar(TypeKind.BFloat, 16, 2);
export const F32 = scalar(TypeKind.Float, 32, 4);
export const F64 = scalar(TypeKind.Double, 64, 8);
