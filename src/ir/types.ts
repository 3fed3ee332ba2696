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
  /** Readable, but with no code on this target: fp128, x86_fp80, target("..."), opaque structs. */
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

const NO_MEMBERS: readonly Type[] = [];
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
  type.bits = bits;
  type.align = align;
  type.size = Math.ceil(bits / 8 / align) * align;
  return type;
}

const powerOfTwoBytes = (bits: number): number => 2 ** Math.max(0, Math.ceil(Math.log2(bits / 8)));

const integers = new Map<number, Type>();
const pointers = new Map<number, Type>();
const vectors = new WeakMap<Type, Type[]>();

export function intType(bits: number): Type {
  let type = integers.get(bits);
  if (!type) {
    type = scalar(TypeKind.Int, bits, Math.min(powerOfTwoBytes(bits), 8));
    integers.set(bits, type);
  }
  return type;
}

const POINTER_BITS = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];

export function pointerType(space: AddressSpace): Type {
  let type = pointers.get(space);
  if (!type) {
    const bits = POINTER_BITS[space] ?? 64;
    type = scalar(TypeKind.Pointer, bits, powerOfTwoBytes(bits));
    type.space = space;
    pointers.set(space, type);
  }
  return type;
}

export function vectorType(element: Type, count: number): Type {
  let byCount = vectors.get(element);
  if (!byCount) {
    byCount = [];
    vectors.set(element, byCount);
  }
  let type = byCount[count];
  if (!type) {
    type = scalar(TypeKind.Vector, element.bits * count, powerOfTwoBytes(element.bits * count));
    type.element = element;
    type.count = count;
    byCount[count] = type;
  }
  return type;
}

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
