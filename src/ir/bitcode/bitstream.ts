import { WavecError } from "../../error.ts";

export function malformed(what: string): never {
  throw new WavecError(`this bitcode is damaged: ${what}`);
}

export const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

let taken = new Uint8Array(256);

/** The operands of a record, with a cursor. They are 64 bits wide, so each is kept as two unsigned halves. */
export class BitRecord {
  code = 0;
  /** The byte at which it starts. */
  position = 0;
  length = 0;
  lows: number[] = [];
  highs: number[] = [];
  blob: Uint8Array | null = null;
  at = 0;

  get left(): number {
    return this.length - this.at;
  }

  /** The next operand. It is exact up to 2^53. */
  take(): number {
    if (this.at >= this.length) malformed("a record is too short");
    const high = this.highs[this.at];
    return high === 0 ? this.lows[this.at++] : high * 2 ** 32 + this.lows[this.at++];
  }

  takeOr(absent: number): number {
    return this.at < this.length ? this.take() : absent;
  }

  takeBig(): bigint {
    this.take();
    return (BigInt(this.highs[this.at - 1]) << 32n) | BigInt(this.lows[this.at - 1]);
  }

  /** Signed numbers keep their sign in the lowest bit, and "minus zero" is the most negative one. */
  takeSigned(): bigint {
    const coded = this.takeBig();
    return coded === 1n ? -(2n ** 63n) : coded & 1n ? -(coded >> 1n) : coded >> 1n;
  }

  skip(count: number): void {
    if (count > this.left) malformed("a record is too short");
    this.at += count;
  }

  /** They are valid until the next call. */
  takeBytes(count = this.left): Uint8Array {
    this.skip(count);
    if (count > taken.length) taken = new Uint8Array(count);
    const bytes = taken.subarray(0, count);
    for (let i = 0; i < count; i++) bytes[i] = this.lows[this.at - count + i];
    return bytes;
  }

  takeText(count = this.left): string {
    return utf8.decode(this.takeBytes(count));
  }

  /** The stream reuses its record, so one that is decoded later needs a copy. */
  copy(): BitRecord {
    const copy = new BitRecord();
    copy.code = this.code;
    copy.position = this.position;
    copy.length = this.length;
    copy.blob = this.blob;
    copy.at = this.at;
    copy.lows = this.lows.slice(0, this.length);
    copy.highs = this.highs.slice(0, this.length);
    return copy;
  }

  rewind(): BitRecord {
    this.at = 0;
    return this;
  }
}

enum Encoding {
  Literal,
  Fixed,
  Variable,
  Array,
  Char6,
  Blob,
}

type Abbreviation = { encoding: Encoding; value: number }[];

enum Builtin {
  EndBlock,
  EnterBlock,
  DefineAbbreviation,
  Unabbreviated,
  FirstAbbreviation,
}

const CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const BLOCK_INFO = 0;
const SET_BLOCK_ID = 1;
const MAX_FIELDS = 256;

/** A block that has not been read yet. */
export interface BlockSpan {
  id: number;
  /** Of its abbreviation ids. */
  width: number;
  /** In bits. */
  start: number;
  end: number;
}

/** LLVM's container format: nested blocks of records. */
export class Bitstream {
  private readonly bytes: Uint8Array;
  /** Of a copy with spare bytes, so that any field can be read as part of four. */
  private readonly view: DataView;
  /** The abbreviations that every block with some id starts with. */
  private readonly shared = new Map<number, Abbreviation[]>();
  private readonly record = new BitRecord();
  private bit = 0;
  private end: number;
  /** The upper half of what `variable` read last. */
  private high = 0;

  constructor(bytes: Uint8Array) {
    const padded = new Uint8Array(bytes.length + 4);
    padded.set(bytes);
    this.bytes = bytes;
    this.view = new DataView(padded.buffer);
    this.end = bytes.length * 8;
  }

  /** Up to 32 bits. */
  private fixed(width: number): number {
    return width > 24 ? this.narrow(16) + this.narrow(width - 16) * 65536 : this.narrow(width);
  }

  /** Up to 24 bits. */
  private narrow(width: number): number {
    const { bit } = this;
    if (bit + width > this.end) malformed("it ends too early");
    this.bit = bit + width;
    return (this.view.getInt32(bit >>> 3, true) >> (bit & 7)) & ((1 << width) - 1);
  }

  /** A number in chunks, each of whose top bit says that another follows. Returns its lower half. */
  variable(width: number): number {
    const first = this.fixed(width);
    this.high = 0;
    return first >>> (width - 1) === 0 ? first : this.longVariable(width, first);
  }

  private longVariable(width: number, first: number): number {
    const more = 1 << (width - 1);
    let low = first & ~more;
    let high = 0;
    for (let shift = width - 1; ; shift += width - 1) {
      if (shift >= 64) malformed("a number is too long");
      const chunk = this.fixed(width);
      const bits = chunk & ~more;
      if (shift < 32) low |= bits << shift;
      if (shift + width > 32) high |= shift >= 32 ? bits << (shift - 32) : bits >>> (32 - shift);
      if ((chunk & more) === 0) break;
    }
    this.high = high >>> 0;
    return low >>> 0;
  }

  private align(): void {
    this.bit += -this.bit & 31;
  }

  /** Reads a block's header, and moves past the block. */
  private span(): BlockSpan {
    const id = this.variable(8);
    const width = this.variable(4);
    this.align();
    const bits = this.fixed(32) * 32;
    if (width < 2 || width > 24) malformed("a block has a bad header");
    if (this.bit + bits > this.end) malformed("it ends too early");
    this.bit += bits;
    return { id, width, start: this.bit - bits, end: this.bit };
  }

  /** The blocks after the magic number. Linkers may have padded the file. */
  topLevelBlocks(): BlockSpan[] {
    const spans: BlockSpan[] = [];
    this.bit = 32;
    while (this.bit + 64 < this.end && this.fixed(2) === Builtin.EnterBlock) spans.push(this.span());
    return spans;
  }

  /** Hands over a block's records and inner blocks in order. Either callback may read other blocks. */
  read(block: BlockSpan, onRecord: (record: BitRecord) => void, onBlock?: (inner: BlockSpan) => void): void {
    const { bit, end } = this;
    let abbreviations = [...(this.shared.get(block.id) ?? [])];
    this.bit = block.start;
    this.end = block.end;
    for (let id = this.fixed(block.width); id !== Builtin.EndBlock; id = this.fixed(block.width)) {
      if (id === Builtin.DefineAbbreviation) {
        abbreviations.push(this.abbreviation());
      } else if (id === Builtin.EnterBlock) {
        const inner = this.span();
        if (inner.id !== BLOCK_INFO) onBlock?.(inner);
        else if (block.id !== BLOCK_INFO) this.read(inner, () => {});
      } else {
        const record = this.readRecord(id, abbreviations);
        if (block.id === BLOCK_INFO && record.code === SET_BLOCK_ID) {
          abbreviations = [];
          this.shared.set(record.take(), abbreviations);
        }
        onRecord(record);
      }
    }
    this.bit = bit;
    this.end = end;
  }

  private abbreviation(): Abbreviation {
    const fields: Abbreviation = [];
    for (let count = this.variable(5); count > 0; count--) {
      if (this.fixed(1) === 1) {
        fields.push({ encoding: Encoding.Literal, value: this.variable(8) });
        continue;
      }
      const encoding: Encoding = this.fixed(3);
      const hasWidth = encoding === Encoding.Fixed || encoding === Encoding.Variable;
      const width = hasWidth ? this.variable(5) : 0;
      const isValid =
        encoding === Encoding.Array ? count === 2 : encoding >= Encoding.Fixed && encoding <= Encoding.Blob;
      if (!isValid || width > 32 || (encoding === Encoding.Variable && width === 1)) malformed("a bad abbreviation");
      fields.push({ encoding: hasWidth && width === 0 ? Encoding.Literal : encoding, value: width });
    }
    if (fields.length === 0 || fields.length > MAX_FIELDS) malformed("a bad abbreviation");
    return fields;
  }

  private scalar({ encoding, value }: Abbreviation[number]): number {
    if (encoding === Encoding.Variable) return this.variable(value);
    this.high = 0;
    if (encoding === Encoding.Literal) return value;
    if (encoding === Encoding.Fixed) return this.fixed(value);
    return encoding === Encoding.Char6 ? CHAR6.charCodeAt(this.fixed(6)) : malformed("a bad abbreviation");
  }

  private push(low: number): void {
    const record = this.record;
    record.lows[record.length] = low;
    record.highs[record.length++] = this.high;
  }

  /** A count of things that each take at least a bit. */
  private count(): number {
    const count = this.variable(6);
    return count <= this.end - this.bit ? count : malformed("it ends too early");
  }

  private readRecord(id: number, abbreviations: Abbreviation[]): BitRecord {
    const record = this.record.rewind();
    record.position = this.bit >>> 3;
    record.length = 0;
    record.blob = null;
    if (id === Builtin.Unabbreviated) {
      record.code = this.variable(6);
      for (let count = this.count(); count > 0; count--) this.push(this.variable(6));
      return record;
    }
    const fields = abbreviations[id - Builtin.FirstAbbreviation] ?? malformed("an abbreviation is not defined");
    record.code = this.scalar(fields[0]);
    for (let i = 1; i < fields.length; i++) {
      if (fields[i].encoding === Encoding.Array) {
        const element = fields[++i];
        for (let count = this.count(); count > 0; count--) this.push(this.scalar(element));
      } else if (fields[i].encoding === Encoding.Blob) {
        const length = this.count();
        this.align();
        record.blob = this.bytes.subarray(this.bit >>> 3, (this.bit >>> 3) + length);
        this.bit += length * 8;
        this.align();
      } else {
        this.push(this.scalar(fields[i]));
      }
    }
    return record;
  }
}
