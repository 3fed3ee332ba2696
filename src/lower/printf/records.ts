// One call of OpenCL's printf as the record that it appends to the runtime's buffer.
import { WavecError } from "../../error.ts";
import type { Block, Body, Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import { type CallSite, type FunctionSymbol, type Module, NO_ATTRIBUTES, PLAIN_PARAM } from "../../ir/module.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import { F32, F64, I1, I32, pointerType, type Type, TypeKind, VOID, vectorType } from "../../ir/types.ts";
import { evaluateConstant } from "../module/constants.ts";
import { emitVariable } from "../module/variables.ts";
import { integerOf, isComposite, memberOffset, partCount, partType } from "../values.ts";

const CONVERSION = /%%|%[^%cdieEfFgGaAosuxXp]*([cdieEfFgGaAosuxXp])/g;

const ESCAPES: Record<string, string> = {
  "\x07": "a",
  "\b": "b",
  "\f": "f",
  "\n": "n",
  "\r": "r",
  "\v": "v",
  ":": "72",
};

/** What `%s` prints for a string that is not a constant. */
const UNKNOWN_STRING = new TextEncoder().encode("???");

/** The bytes before the terminator, or null if a pointer leads to no constant string. */
function constantString(module: Module, user: FunctionSymbol, pointer: Value): Uint8Array | null {
  try {
    const { base, bits } = evaluateConstant(module, user, pointer);
    if (base?.kind !== "variable" || !base.isConstant || !base.isDefinition) return null;
    // The linker may choose another definition.
    if (base.linkage === "weak" || base.linkage === "linkonce") return null;
    const bytes = (emitVariable(module, base).bytes ?? new Uint8Array()).subarray(Number(bits));
    return bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes;
  } catch (error) {
    if (error instanceof WavecError) return null;
    throw error;
  }
}

/** Adds to a block the code that replaces a call. */
export class RecordWriter {
  private readonly module: Module;
  private readonly body: Body;
  private readonly block: Block;
  private readonly call: Value;
  /** Scalars and vectors, each with its offset in the record. */
  private readonly fields: [Value, number][] = [];
  private size = 0;

  constructor(module: Module, body: Body, call: Value) {
    this.module = module;
    this.body = body;
    this.block = call.block!;
    this.call = call;
  }

  /** Returns the record's entry in the metadata. The call becomes its result: 0, or -1 if the buffer is full. */
  write(id: number, allocator: FunctionSymbol): string {
    const { module, body, call } = this;
    const [pointer, ...args] = call.args.slice(0, -1);
    const isAbsent = pointer === undefined || pointer.op === Op.Undef || pointer.op === Op.Constant;
    const bytes = isAbsent ? new Uint8Array() : constantString(module, body.symbol, pointer);
    if (bytes === null) throw module.error(call.position, "the format of printf must be a constant string");
    const format = new TextDecoder().decode(bytes);
    const letters = [...format.matchAll(CONVERSION)].flatMap(([, letter]) => letter ?? []);
    this.append(body.constant(I32, id));
    const sizes = args.slice(0, letters.length).map((arg, i) => {
      const isString = letters[i] === "s" && arg.type.kind === TypeKind.Pointer;
      return isString ? this.appendString(arg) : this.append(this.stored(arg, letters[i]));
    });

    const place = this.allocate(allocator);
    const hasRoom = this.add(Op.ICmp, I1, [place, body.zero(place.type)]);
    hasRoom.imm = IntPredicate.Ne;
    const operands = [this.asVector(this.record()), place, this.asVector(hasRoom)];
    this.add(Op.Intrinsic, VOID, operands, intrinsic("masked.store")).imm2 = 4;
    if (call.type.kind === TypeKind.Int) {
      const results = [body.zero(call.type), body.bigConstant(call.type, -1n)];
      this.block.values.push(Object.assign(call, { op: Op.Select, args: [hasRoom, ...results], data: null, flags: 0 }));
    } else if (call.type !== VOID) throw module.error(call.position, "printf must return an integer");
    const escaped = format.replace(/./gs, (letter) => (letter in ESCAPES ? `\\${ESCAPES[letter]}` : letter));
    return [id, args.length, ...sizes, escaped].join(":");
  }

  private add(op: Op, type: Type, args: Value[], data: unknown = null): Value {
    const value = this.body.create(op, type, args, this.call.position);
    value.block = this.block;
    value.data = data;
    this.block.values.push(value);
    return value;
  }

  private cast(op: Op, x: Value, type: Type): Value {
    return x.type === type ? x : this.add(op, type, [x]);
  }

  private asVector(x: Value): Value {
    return this.add(Op.BitCast, vectorType(x.type, 1), [x]);
  }

  /** The same shape with integer elements, of their own width unless one is given. */
  private asIntegers(x: Value, op = Op.BitCast, bits?: number): Value {
    const isVector = x.type.kind === TypeKind.Vector;
    const element = isVector ? x.type.element : x.type;
    const integer = integerOf(bits ?? element.bits);
    const type = isVector ? vectorType(integer, x.type.count) : integer;
    return this.cast(element.kind === TypeKind.Pointer ? Op.PtrToInt : op, x, type);
  }

  /** An argument in the form that the runtime expects for its conversion. */
  private stored(arg: Value, letter: string): Value {
    const { type } = arg;
    if (letter === "f" && type === F64) {
      if (arg.op === Op.Constant) return this.add(Op.FPTrunc, F32, [arg]);
      if (arg.op === Op.FPExt && arg.args[0].type === F32) return arg.args[0];
    }
    if (type.size % 4 === 0 || isComposite(type)) return arg;
    return this.asIntegers(this.asIntegers(arg), "xXuo".includes(letter) ? Op.ZExt : Op.SExt, 32);
  }

  /** Returns the bytes that it takes. */
  private append(x: Value, size = (x.type.size + 3) & -4): number {
    this.addFields(x, this.size);
    this.size += size;
    return size;
  }

  private appendString(pointer: Value): number {
    const bytes = constantString(this.module, this.body.symbol, pointer) ?? UNKNOWN_STRING;
    const hex = Array.from(bytes.toReversed(), (byte) => byte.toString(16).padStart(2, "0")).join("");
    const size = (bytes.length + 4) & -4;
    return this.append(this.body.bigConstant(integerOf(8 * size), BigInt(`0x0${hex}`)), size);
  }

  private addFields(x: Value, offset: number): void {
    const { type } = x;
    if (!isComposite(type)) this.fields.push([x, offset]);
    for (let i = 0; isComposite(type) && i < partCount(type); i++)
      this.addFields(this.add(Op.ExtractValue, partType(type, i), [x], [i]), offset + memberOffset(type, i));
  }

  /** The whole record as one integer. */
  private record(): Value {
    const type = integerOf(8 * this.size);
    const placed = this.fields.map(([x, offset]) => {
      const bits = this.cast(Op.BitCast, this.asIntegers(x), integerOf(x.type.bits));
      return this.add(Op.Shl, type, [this.cast(Op.ZExt, bits, type), this.body.bigConstant(type, BigInt(8 * offset))]);
    });
    return placed.reduce((sum, field) => this.add(Op.Or, type, [sum, field]));
  }

  private allocate(allocator: FunctionSymbol): Value {
    const callee = this.body.compound(Op.Global, pointerType(allocator.space), [], this.call.position);
    callee.data = allocator;
    const { valueType: type, convention } = allocator;
    const site: CallSite = {
      type,
      convention,
      attributes: NO_ATTRIBUTES,
      result: PLAIN_PARAM,
      params: [PLAIN_PARAM],
      tail: "",
    };
    return this.add(Op.Call, type.element, [this.body.constant(I32, this.size), callee], site);
  }
}
