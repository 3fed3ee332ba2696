import { WavecError } from "../../error.ts";

/** Zero bytes after the text, so that the lexer can look ahead with no bounds test. */
const PADDING = 24;
const LINE_END = /\r\n?|\n/g;
const MAX_EXCERPT = 400;

const encoder = new TextEncoder();
export const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** IR text twice over: bytes to lex, and a string with the same offsets for native searches and slices. */
export class Source {
  readonly bytes: Uint8Array;
  /** The same bytes, to compare four at a time. */
  readonly view: DataView;
  /** One character per byte. Only its ASCII means anything. */
  readonly text: string;
  private readonly isAscii: boolean;
  private readonly hasReturns: boolean;
  private lineStarts: number[] | null = null;

  constructor(input: string | Uint8Array) {
    const raw = typeof input === "string" ? encoder.encode(input) : input;
    const text = typeof input === "string" ? input : utf8.decode(input);
    this.bytes = new Uint8Array(raw.length + PADDING);
    this.bytes.set(raw);
    this.view = new DataView(this.bytes.buffer);
    this.isAscii = text.length === raw.length;
    this.text = this.isAscii ? text : utf8.decode(raw.map((byte) => (byte < 128 ? byte : 63)));
    this.hasReturns = this.text.includes("\r");
  }

  slice(start: number, end: number): string {
    return this.isAscii ? this.text.slice(start, end) : utf8.decode(this.bytes.subarray(start, end));
  }

  /** The next `character` from `start` on, or the end of the text. */
  find(character: string, start: number): number {
    const at = this.text.indexOf(character, start);
    return at < 0 ? this.text.length : at;
  }

  /** The last character of the line break after `start`, which is LF, CRLF or CR; or the end of the text. */
  lineEnd(start: number): number {
    if (!this.hasReturns) return this.find("\n", start);
    LINE_END.lastIndex = start;
    return LINE_END.test(this.text) ? LINE_END.lastIndex - 1 : this.text.length;
  }

  lineOf(position: number): number {
    if (!this.lineStarts) {
      this.lineStarts = [];
      for (let at = 0; at <= this.text.length; at = this.lineEnd(at) + 1) this.lineStarts.push(at);
    }
    let low = 0;
    let high = this.lineStarts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lineStarts[middle] <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  error(position: number, message: string, hint?: string): WavecError {
    const line = this.lineOf(position);
    const start = this.lineStarts![line - 1];
    const visible = (end: number): string => this.slice(start, end).replace(/^\uFEFF/, "");
    const excerpt = visible(Math.min(this.lineEnd(start), start + MAX_EXCERPT)).trimEnd();
    return new WavecError(message, { line, column: visible(position).length + 1, excerpt }, hint);
  }
}
