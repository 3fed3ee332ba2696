import { WavecError } from "../../error.ts";
import { MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING, MAX_TYPE_BYTES, MAX_VECTOR_LENGTH } from "../limits.ts";
import {
  arrayType,
  BF16,
  F16,
  F32,
  F64,
  F128,
  foreignType,
  functionType,
  intType,
  isSized,
  LABEL,
  METADATA,
  NAMED_BARRIER,
  namedStructType,
  pointerType,
  structType,
  TOKEN,
  type Type,
  TypeKind,
  VOID,
  vectorType,
} from "../types.ts";
import { type BitRecord, malformed } from "./bitstream.ts";

enum Code {
  Count = 1,
  Opaque = 6,
  Integer = 7,
  TypedPointer = 8,
  Array = 11,
  Vector = 12,
  Struct = 18,
  Name = 19,
  NamedStruct = 20,
  Function = 21,
  Pointer = 25,
  Target = 26,
}

const SIMPLE_TYPES: Record<number, Type | undefined> = {
  2: VOID,
  3: F32,
  4: F64,
  5: LABEL,
  10: F16,
  13: foreignType("x86_fp80", 16),
  14: F128,
  16: METADATA,
  22: TOKEN,
  23: BF16,
};

function limited(number: number, limit: number, what: string): number {
  if (number > limit) throw new WavecError(`${what} can be at most ${limit}`);
  return number;
}

export class TypeTable {
  private readonly types: Type[] = [];
  /** For the next named type. */
  private name = "";

  get(id: number): Type {
    return this.types[id] ?? malformed("a type is not defined");
  }

  sized(id: number): Type {
    const type = this.get(id);
    return isSized(type) ? type : malformed("a type has no size");
  }

  add(record: BitRecord): void {
    if (record.code === Code.Name) this.name = record.takeText();
    if (record.code === Code.Name || record.code === Code.Count) return;
    const type = SIMPLE_TYPES[record.code] ?? this.build(record);
    limited(type.size, MAX_TYPE_BYTES, "the size of a type");
    limited(type.depth, MAX_NESTING, "the nesting of a type");
    this.types.push(type);
  }

  private part(record: BitRecord, isSized = true): Type {
    const id = record.take();
    return isSized ? this.sized(id) : this.get(id);
  }

  private parts(record: BitRecord, areSized = true): Type[] {
    const types: Type[] = [];
    while (record.left > 0) types.push(this.part(record, areSized));
    return types;
  }

  private takeName(): string {
    const name = this.name;
    this.name = "";
    return name || String(this.types.length);
  }

  private build(record: BitRecord): Type {
    switch (record.code) {
      case Code.Integer:
        return intType(limited(record.take(), MAX_INTEGER_BITS, "an integer's width") || malformed("an empty integer"));
      case Code.TypedPointer:
      case Code.Pointer:
        if (record.code === Code.TypedPointer) record.skip(1);
        return pointerType(limited(record.takeOr(0), MAX_ADDRESS_SPACE, "an address space"));
      case Code.Array: {
        const count = limited(record.take(), MAX_TYPE_BYTES, "an array's length");
        return arrayType(this.part(record), count);
      }
      case Code.Vector: {
        const count = limited(record.take(), MAX_VECTOR_LENGTH, "a vector's length");
        const element = this.part(record);
        if (record.takeOr(0) !== 0) throw new WavecError("scalable vectors do not exist on AMD GPUs");
        if (count === 0 || element.bits === 0 || element.kind === TypeKind.Vector) malformed("a bad vector type");
        return vectorType(element, count);
      }
      case Code.Struct:
      case Code.NamedStruct: {
        const packed = record.take() !== 0;
        const members = this.parts(record);
        return record.code === Code.Struct
          ? structType(members, packed)
          : namedStructType(this.takeName(), members, packed);
      }
      case Code.Opaque:
        return foreignType(`%${this.takeName()}`, 0);
      case Code.Function: {
        const variadic = record.take() !== 0;
        return functionType(this.part(record, false), this.parts(record, false), variadic);
      }
      default: {
        const name = record.code === Code.Target ? `target("${this.takeName()}")` : `with code ${record.code}`;
        if (name.includes('"amdgcn.named.barrier"')) return NAMED_BARRIER;
        throw new WavecError(`the type ${name} does not exist on AMD GPUs`);
      }
    }
  }
}
