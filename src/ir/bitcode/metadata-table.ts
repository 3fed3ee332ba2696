import { WavecError } from "../../error.ts";
import { ValuePool } from "../body.ts";
import { MAX_NESTING } from "../limits.ts";
import { type Metadata, metadataString } from "../module.ts";
import { type BitRecord, Bitstream, type BlockSpan, malformed } from "./bitstream.ts";
import type { ValueTable } from "./value-table.ts";

enum Code {
  Value = 2,
  Node = 3,
  Name = 4,
  DistinctNode = 5,
  Kind = 6,
  NamedNode = 10,
  Strings = 35,
  GlobalAttachment = 36,
  IndexOffset = 38,
  Index = 39,
}

/** What has not been asked for yet: a string's bytes, a node's operands (each an id plus one), or a value's id. */
type Unread = Uint8Array | number[] | number;

/** The module's metadata, then that of the function being read. Debug nodes take an id and read as null. */
export class MetadataTable {
  readonly entries: { unread: Unread | null; node: Metadata }[] = [];
  readonly lists = new Map<string, number[]>();
  /** The names of attachments. */
  readonly kinds = new Map<number, string>();
  private readonly values: ValueTable;

  constructor(values: ValueTable) {
    this.values = values;
  }

  read(stream: Bitstream, block: BlockSpan): void {
    let name = "";
    stream.read(block, (record) => {
      switch (record.code) {
        case Code.Name:
          name = record.takeText();
          return;
        case Code.NamedNode:
          this.lists.set(name, record.lows.slice(0, record.length));
          return;
        case Code.Kind:
          this.kinds.set(record.take(), record.takeText());
          return;
        case Code.Strings:
          this.addStrings(record);
          return;
        case Code.GlobalAttachment:
        case Code.IndexOffset:
        case Code.Index:
          return;
        case Code.Value:
          record.skip(1);
          this.add(record.take());
          return;
        default:
          this.add(
            record.code === Code.Node || record.code === Code.DistinctNode ? record.lows.slice(0, record.length) : null,
          );
      }
    });
  }

  private add(unread: Unread | null): void {
    this.entries.push({ unread, node: null });
  }

  /** The blob has the lengths, and from an offset on the characters. */
  private addStrings(record: BitRecord): void {
    const count = record.take();
    let at = record.take();
    const blob = record.blob ?? malformed("metadata strings are missing");
    const lengths = new Bitstream(blob.subarray(0, at));
    for (let i = 0; i < count; i++) {
      const length = lengths.variable(6);
      this.add(blob.subarray(at, at + length));
      at += length;
    }
  }

  /** A node reads as null where it refers to itself. */
  get(id: number, depth = 0): Metadata {
    const entry = this.entries[id] ?? malformed("a metadata node is not defined");
    const unread = entry.unread;
    if (unread === null) return entry.node;
    if (depth > MAX_NESTING) throw new WavecError(`metadata is nested more than ${MAX_NESTING} deep`);
    entry.unread = null;
    if (typeof unread === "number") entry.node = this.constant(unread);
    else if (Array.isArray(unread))
      entry.node = unread.map((operand) => (operand === 0 ? null : this.get(operand - 1, depth + 1)));
    else entry.node = metadataString(unread);
    return entry.node;
  }

  /** Nodes outlive the body that first asks for them, so their constants must not take its ids. */
  private constant(id: number): Metadata {
    const { pool, onAddress } = this.values;
    Object.assign(this.values, { pool: new ValuePool(), onAddress: null });
    const value = this.values.get(id, 0);
    Object.assign(this.values, { pool, onAddress });
    return value;
  }
}
