// Source lines of the code: `.file` and `.loc` in assembly, and a DWARF 4 `.debug_line` in objects.
import type { SourceLine } from "../ir/module.ts";
import { encodedDwords } from "../isa/encoder.ts";
import type { Instruction } from "../isa/instruction.ts";
import type { PlacedFunction } from "./code-layout.ts";

export interface Row {
  /** Bytes from the start of the function. */
  offset: number;
  /** Counts from 1. */
  file: number;
  line: number;
  column: number;
}

/** The instructions at which the source line changes. */
export class LineTable {
  readonly files = new Map<string, number>();
  readonly rows = new Map<PlacedFunction, Map<Instruction, Row>>();

  constructor(functions: readonly PlacedFunction[]) {
    for (const placed of functions) {
      const rows = placed.source.sourceLines ? this.rowsOf(placed, placed.source.sourceLines) : null;
      if (rows?.size) this.rows.set(placed, rows);
    }
  }

  private rowsOf(placed: PlacedFunction, lineAt: (position: number) => SourceLine | null): Map<Instruction, Row> {
    const rows = new Map<Instruction, Row>();
    let last: SourceLine | null = null;
    placed.code.forEach((instructions, block) => {
      let offset = placed.blockStarts[block] * 4 - placed.start;
      for (const instruction of instructions) {
        const here = instruction.position < 0 ? null : lineAt(instruction.position);
        if (here !== null && (here.line !== last?.line || here.column !== last.column || here.file !== last.file)) {
          if (!this.files.has(here.file)) this.files.set(here.file, this.files.size + 1);
          rows.set(instruction, { offset, file: this.files.get(here.file)!, line: here.line, column: here.column });
          last = here;
        }
        offset += 4 * encodedDwords(instruction, placed.source.target);
      }
    });
    return rows;
  }
}

const utf8 = new TextEncoder();

export function printFiles({ files }: LineTable): string {
  const escaped = (byte: number): string =>
    byte < 32 || byte > 126 || byte === 34 || byte === 92
      ? `\\${byte.toString(8).padStart(3, "0")}`
      : String.fromCharCode(byte);
  return [...files]
    .map(([path, number]) => `\t.file ${number} "${Array.from(utf8.encode(path), escaped).join("")}"\n`)
    .join("");
}

export const printRow = ({ file, line, column }: Row): string => `\t.loc ${file} ${line} ${column}\n`;

enum LineOp {
  Extended = 0,
  Copy = 1,
  AdvancePc = 2,
  AdvanceLine = 3,
  SetFile = 4,
  SetColumn = 5,
}
const END_SEQUENCE = 1;
const SET_ADDRESS = 2;
const VERSION = 4;
/** The address step and operations an instruction, is_stmt, and a range of special opcodes that goes unused. */
const PARAMETERS = [1, 1, 1, 0, 1];
/** How many operands each standard opcode has. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

function leb128(value: number, signed: boolean): number[] {
  const bytes: number[] = [];
  for (let rest = value; ; ) {
    const low = ((rest % 128) + 128) % 128;
    rest = Math.floor(rest / 128);
    if (rest === (signed && low >= 64 ? -1 : 0)) return [...bytes, low];
    bytes.push(low | 128);
  }
}

const word = (value: number): number[] => [...new Uint8Array(Uint32Array.of(value).buffer)];

/** The section's bytes, and where in them each function's address goes. */
export function encodeLineTable({ files, rows }: LineTable): { bytes: Uint8Array; addresses: Map<number, string> } {
  // No directories; each file has a directory, a time and a size of 0.
  const names = [...files.keys()].flatMap((path) => [...utf8.encode(path), 0, 0, 0, 0]);
  const header = [...PARAMETERS, OPERAND_COUNTS.length + 1, ...OPERAND_COUNTS, 0, ...names, 0];
  const bytes = [...word(0), VERSION, 0, ...word(header.length), ...header];
  const addresses = new Map<number, string>();
  for (const [{ source, size }, own] of rows) {
    bytes.push(LineOp.Extended, 9, SET_ADDRESS);
    addresses.set(bytes.length, source.name);
    bytes.push(...word(0), ...word(0));
    let last: Row = { offset: 0, file: 1, line: 1, column: 0 };
    for (const row of own.values()) {
      if (row.file !== last.file) bytes.push(LineOp.SetFile, ...leb128(row.file, false));
      if (row.line !== last.line) bytes.push(LineOp.AdvanceLine, ...leb128(row.line - last.line, true));
      bytes.push(LineOp.SetColumn, ...leb128(row.column, false));
      bytes.push(LineOp.AdvancePc, ...leb128(row.offset - last.offset, false), LineOp.Copy);
      last = row;
    }
    bytes.push(LineOp.AdvancePc, ...leb128(size - last.offset, false), LineOp.Extended, 1, END_SEQUENCE);
  }
  const section = Uint8Array.from(bytes);
  section.set(word(bytes.length - 4));
  return { bytes: section, addresses };
}
