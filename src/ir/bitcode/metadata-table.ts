import { WavecError } from "../../error.ts";
import { ValuePool } from "../body.ts";
import { MAX_NESTING } from "../limits.ts";
import { type Metadata, metadataString, type SourceLine, sourcePath } from "../module.ts";
import { type BitRecord, Bitstream, type BlockSpan, malformed } from "./bitstream.ts";
import type { ValueTable } from "./value-table.ts";

enum Code {
  Value = 2,
  Node = 3,
  Name = 4,
  DistinctNode = 5,
  Kind = 6,
  NamedNode = 10,
  File = 16,
  Subprogram = 21,
  LexicalBlock = 22,
  LexicalBlockFile = 23,
  Strings = 35,
  GlobalAttachment = 36,
  IndexOffset = 38,
  Index = 39,
}

/** Which operand of a scope is its file. */
const FILE_OPERANDS: Record<number, number | undefined> = {
  [Code.Subprogram]: 4,
  [Code.LexicalBlock]: 2,
  [Code.LexicalBlockFile]: 2,
};

const SUBPROGRAM_LINE = 5;

/** What has not been asked for yet: a string's bytes, a node's operands (each an id plus one), or a value's id. */
type Unread = Uint8Array | number[] | number;

/** The module's metadata, then that of the function being read. Debug nodes take an id and read as null. */
export class MetadataTable {
  /** `debug` holds ids: a scope's file, or a file's name and directory. */
  readonly entries: { unread: Unread | null; node: Metadata; debug: number[] | null }[] = [];
  readonly lists = new Map<string, number[]>();
  /** The names of attachments. */
  readonly kinds = new Map<number, string>();
  private readonly subprogramLines = new Map<number, number>();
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
        case Code.File:
          this.add(null, [record.lows[1] - 1, record.lows[2] - 1]);
          return;
        case Code.Subprogram:
        case Code.LexicalBlock:
        case Code.LexicalBlockFile:
          if (record.code === Code.Subprogram)
            this.subprogramLines.set(this.entries.length, record.lows[SUBPROGRAM_LINE]);
          this.add(null, [record.lows[FILE_OPERANDS[record.code]!] - 1]);
          return;
        default:
          this.add(
            record.code === Code.Node || record.code === Code.DistinctNode ? record.lows.slice(0, record.length) : null,
          );
      }
    });
  }

  private add(unread: Unread | null, debug: number[] | null = null): void {
    this.entries.push({ unread, node: null, debug });
  }

  /** The path of a debug scope's file. */
  fileOf(scope: number): string | null {
    const file = this.entries[this.entries[scope]?.debug?.[0] ?? -1];
    if (file?.debug?.length !== 2) return null;
    const [name, directory] = file.debug.map((id) => (id >= 0 ? this.get(id) : ""));
    return typeof name === "string" && typeof directory === "string" ? sourcePath(directory, name) : null;
  }

  /** Where a function starts, which is the line of its prologue. */
  startOf(subprogram: number): SourceLine | null {
    const file = this.fileOf(subprogram);
    return file === null ? null : { file, line: this.subprogramLines.get(subprogram) ?? 0, column: 0 };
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
