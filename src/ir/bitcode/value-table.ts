import { WavecError } from "../../error.ts";
import { slotsFor } from "../../lists.ts";
import { NO_ARGS, Value, type ValuePool } from "../body.ts";
import { MAX_NESTING } from "../limits.ts";
import type { Global, InlineAsm } from "../module.ts";
import { Flag, Op } from "../ops.ts";
import { typeFault } from "../type-rules.ts";
import { F128, I1, I8, I32, memberType, pointerType, shapedLike, type Type, TypeKind } from "../types.ts";
import { addressType } from "../values.ts";
import { takeRange } from "./attribute-table.ts";
import { type BitRecord, type Bitstream, type BlockSpan, malformed } from "./bitstream.ts";
import { binaryOp, castOp, comparison, flagsOf } from "./codes.ts";
import type { TypeTable } from "./type-table.ts";

enum Code {
  SetType = 1,
  Null = 2,
  Undef = 3,
  Integer = 4,
  WideInteger = 5,
  Float = 6,
  Aggregate = 7,
  String = 8,
  TerminatedString = 9,
  Binary = 10,
  Cast = 11,
  OldAddress = 12,
  Select = 13,
  Compare = 17,
  InBoundsAddress = 20,
  BlockAddress = 21,
  Data = 22,
  AddressWithIndex = 24,
  Poison = 26,
  LocalEquivalent = 27,
  UntypedAsm = 28,
  NoCfi = 29,
  Asm = 30,
  AddressWithRange = 31,
  Address = 32,
}

/** A constant is made anew for each use, as the text reader would. */
class ConstantRecord {
  readonly type: Type;
  readonly record: BitRecord;

  constructor(type: Type, record: BitRecord) {
    this.type = type;
    this.record = record;
  }
}

/** Constants can share parts, so a small file can spell a tree of any size. */
const MAX_CONSTANT_PARTS = 1 << 23;

/** Everything that has a value id: the module's globals and constants, then those of the function being read. */
export class ValueTable {
  readonly entries: (Global | ConstantRecord | Value)[] = [];
  private readonly types: TypeTable;
  /** Where new values go. */
  pool: ValuePool;
  /** Hears of each global whose address is used. */
  onAddress: ((symbol: Global) => void) | null = null;
  private parts = 0;

  constructor(types: TypeTable, pool: ValuePool) {
    this.types = types;
    this.pool = pool;
  }

  readConstants(stream: Bitstream, block: BlockSpan): void {
    let type = I32;
    stream.read(block, (record) => {
      if (record.code === Code.SetType) type = this.types.get(record.take());
      else this.entries.push(new ConstantRecord(type, record.copy()));
    });
  }

  globalAt(id: number): Global | null {
    const entry = this.entries[id];
    return entry === undefined || entry instanceof Value || entry instanceof ConstantRecord ? null : entry;
  }

  assemblyAt(id: number): Omit<InlineAsm, "params"> | null {
    const entry = this.entries[id];
    if (!(entry instanceof ConstantRecord)) return null;
    const record = entry.record.rewind();
    if (record.code === Code.Asm) record.skip(1);
    else if (record.code !== Code.UntypedAsm) return null;
    const hasSideEffects = (record.take() & 1) !== 0;
    return { text: record.takeText(record.take()), constraints: record.takeText(record.take()), hasSideEffects };
  }

  get(id: number, position: number): Value {
    const entry = this.entries[id];
    if (entry instanceof Value) return entry;
    this.parts = 0;
    return this.constant(id, position, 0);
  }

  addressOf(symbol: Global, position: number): Value {
    const address = this.pool.compound(Op.Global, pointerType(symbol.space), NO_ARGS, position);
    address.data = symbol;
    return address;
  }

  private constant(id: number, position: number, depth: number): Value {
    const entry = this.entries[id];
    if (entry === undefined || entry instanceof Value) malformed("a constant is not defined");
    if (!(entry instanceof ConstantRecord)) {
      this.onAddress?.(entry);
      return this.addressOf(entry, position);
    }
    this.parts += 1 + entry.record.length;
    if (depth > MAX_NESTING) throw new WavecError(`a constant is nested more than ${MAX_NESTING} deep`);
    if (depth > 0 && this.parts > MAX_CONSTANT_PARTS) throw new WavecError("a constant has too many parts");
    const record = entry.record.rewind();
    const isNumber = record.code === Code.Integer || record.code === Code.Float;
    if (isNumber && entry.type === entry.type.element) return this.number(entry.type, record);
    const value = this.build(entry.type, record, position, depth);
    return value.type === entry.type ? value : malformed("a constant has the wrong type");
  }

  private build(type: Type, record: BitRecord, position: number, depth: number): Value {
    const pool = this.pool;
    const part = (): Value => this.constant(record.take(), position, depth + 1);
    const aggregate = (element: () => Value): Value => {
      const args: Value[] = [];
      while (record.left > 0) args.push(element());
      const fits = args.every((arg, i) => arg.type === memberType(type, i)) && !memberType(type, args.length);
      return fits && type.kind >= TypeKind.Vector
        ? pool.compound(Op.Aggregate, type, args, position)
        : malformed("a bad aggregate");
    };
    switch (record.code) {
      case Code.Null:
        return pool.zero(type);
      case Code.Undef:
      case Code.Poison:
        return pool.compound(Op.Undef, type, NO_ARGS, position);
      case Code.Integer:
      case Code.WideInteger:
      case Code.Float: {
        const number = this.number(type.element, record);
        if (type.kind !== TypeKind.Vector) return number;
        return pool.compound(Op.Aggregate, type, slotsFor(type.count, number), position);
      }
      case Code.Aggregate:
        return aggregate(part);
      case Code.Data:
        return aggregate(() => this.number(type.element, record));
      case Code.String:
      case Code.TerminatedString: {
        const length = record.length + (record.code === Code.String ? 0 : 1);
        if (type.element !== I8 || type.count !== length) malformed("a bad string");
        if (type.kind === TypeKind.Vector) return aggregate(() => pool.constant(I8, record.take() & 255));
        const bytes = new Uint8Array(length);
        bytes.set(record.takeBytes());
        return Object.assign(pool.compound(Op.Bytes, type, NO_ARGS, position), { data: bytes });
      }
      case Code.LocalEquivalent:
      case Code.NoCfi:
        record.skip(1);
        return part();
      default: {
        const value = this.expression(type, record, position, part);
        const fault = typeFault(value);
        return fault ? malformed(fault) : value;
      }
    }
  }

  private number(type: Type, record: BitRecord): Value {
    if (type === F128) return this.pool.bigConstant(type, record.takeBig() | (record.takeBig() << 64n));
    if (type.kind === TypeKind.Foreign) throw new WavecError(`${type.name} does not exist on AMD GPUs`);
    if (type.kind !== TypeKind.Int && !type.isFloat) malformed("a number has the wrong type");
    const isSigned = record.code === Code.Integer;
    if (record.code !== Code.WideInteger) {
      if (type.bits > 64 || record.highs[record.at] !== 0)
        return this.pool.bigConstant(type, isSigned ? record.takeSigned() : record.takeBig());
      const coded = record.take();
      if (!isSigned) return this.pool.integer(type, coded);
      const size = coded === 1 ? 2 ** 63 : coded >>> 1;
      return this.pool.integer(type, coded & 1 ? -size : size);
    }
    let bits = 0n;
    for (let shift = 0; record.left > 0 && shift < type.bits; shift += 64) {
      bits |= BigInt.asUintN(64, record.takeSigned()) << BigInt(shift);
    }
    return this.pool.bigConstant(type, bits);
  }

  private expression(type: Type, record: BitRecord, position: number, part: () => Value): Value {
    const make = (op: Op, args: Value[], result = type): Value => this.pool.compound(op, result, args, position);
    const typedPart = (): Value => {
      record.skip(1);
      return part();
    };
    switch (record.code) {
      case Code.Binary: {
        const op = binaryOp(record.take(), type);
        return Object.assign(make(op, [part(), part()]), { flags: flagsOf(op, record.takeOr(0)) });
      }
      case Code.Cast:
        return make(castOp(record.take()), [typedPart()]);
      case Code.Select:
        return make(Op.Select, [part(), part(), part()]);
      case Code.Compare: {
        const args = [typedPart(), part()];
        const [op, imm] = comparison(record.take());
        return Object.assign(make(op, args, shapedLike(args[0].type, I1)), { imm });
      }
      case Code.OldAddress:
      case Code.InBoundsAddress:
      case Code.AddressWithIndex:
      case Code.AddressWithRange:
      case Code.Address: {
        const data = this.types.sized(record.take());
        let flags = record.code === Code.InBoundsAddress ? Flag.InBounds : 0;
        if (record.code === Code.AddressWithIndex) flags = flagsOf(Op.GetElementPtr, record.take() & 1);
        if (record.code >= Code.AddressWithRange) flags = flagsOf(Op.GetElementPtr, record.take());
        if (record.code === Code.AddressWithRange) takeRange(record, record.take());
        const args = [typedPart()];
        while (record.left > 0) args.push(typedPart());
        return Object.assign(make(Op.GetElementPtr, args, addressType(args)), { data, flags });
      }
      default: {
        const what = record.code === Code.BlockAddress ? "blockaddress" : `a constant with code ${record.code}`;
        throw new WavecError(`${what} is not supported on AMD GPUs`);
      }
    }
  }
}
