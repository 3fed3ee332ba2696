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
    let position = -1;
    placed.code.forEach((instructions, block) => {
      let offset = placed.blockStarts[block] * 4 - placed.start;
      for (const instruction of instructions) {
        const here =
          instruction.position < 0 || instruction.position === position ? null : lineAt(instruction.position);
        position = instruction.position;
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

function pushOp(bytes: number[], op: LineOp, operand: number): void {
  const isSigned = op === LineOp.AdvanceLine;
  bytes.push(op);
  for (let rest = operand; ; ) {
    const low = rest & 127;
    rest = Math.floor(rest / 128);
    const isLast = rest === (isSigned && low >= 64 ? -1 : 0);
    bytes.push(isLast ? low : low | 128);
    if (isLast) return;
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
      if (row.file !== last.file) pushOp(bytes, LineOp.SetFile, row.file);
      if (row.line !== last.line) pushOp(bytes, LineOp.AdvanceLine, row.line - last.line);
      pushOp(bytes, LineOp.SetColumn, row.column);
      pushOp(bytes, LineOp.AdvancePc, row.offset - last.offset);
      bytes.push(LineOp.Copy);
      last = row;
    }
    pushOp(bytes, LineOp.AdvancePc, size - last.offset);
    bytes.push(LineOp.Extended, 1, END_SEQUENCE);
  }
  const section = new Uint8Array(bytes);
  section.set(word(bytes.length - 4));
  return { bytes: section, addresses };
}
