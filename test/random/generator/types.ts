import {
  AddressSpace,
  BF16,
  F16,
  F32,
  F64,
  I1,
  I8,
  I16,
  I32,
  I64,
  intType,
  pointerType,
  type Type,
  TypeKind,
  vectorType,
} from "../../../src/ir/types.ts";
import type { Features } from "./features.ts";
import { type Random, times } from "./random.ts";

export const GLOBAL = pointerType(AddressSpace.Global);
export const LOCAL = pointerType(AddressSpace.Local);
export const PRIVATE = pointerType(AddressSpace.Private);
export const FLAT = pointerType(AddressSpace.Flat);

/** A type as it appears in the name of an intrinsic. */
export function suffix(type: Type): string {
  if (type.kind === TypeKind.Vector) return `v${type.count}${suffix(type.element)}`;
  if (type.kind === TypeKind.Pointer) return `p${type.space}`;
  if (type.kind === TypeKind.Token) return "token";
  if (type === BF16) return "bf16";
  return `${type.isFloat ? "f" : "i"}${type.bits}`;
}

/** The few types that one program uses, so that its values meet each other. */
export class Palette {
  readonly integers: Type[] = [I32, I32];
  readonly floats: Type[] = [];
  readonly vectors: Type[] = [];
  /** Of the matrix instructions, if the program has any. */
  readonly accumulator: Type | null;
  readonly all: Type[];

  constructor(random: Random, features: Features, accumulator: Type | null) {
    if (features.has("narrow")) this.integers.push(I8, ...times(random.pick([1, 1, 6]), () => I16));
    if (features.has("i64")) this.integers.push(I64);
    if (features.has("float")) this.floats.push(F32, F32);
    if (features.has("double")) this.floats.push(F64);
    if (features.has("half")) this.floats.push(F16);
    if (features.has("bfloat")) this.floats.push(BF16);
    const elements = [...this.integers, ...this.floats, I1];
    if (features.has("odd-widths")) {
      this.integers.push(
        intType(random.pick([24, 48, 96, 128])),
        intType(random.between(3, random.pick([31, 63, 200]))),
      );
    }
    for (let made = 0; features.has("vectors") && made < 4; made++) {
      this.vectors.push(vectorType(random.pick(elements), random.pick([2, 2, 2, 3, 4, 4, 5, 8])));
    }
    this.accumulator = accumulator;
    if (accumulator) this.vectors.push(accumulator);
    this.all = [...this.integers, ...this.floats, ...this.vectors, I1];
  }
}
