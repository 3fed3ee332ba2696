import { WavecError } from "../../error.ts";

/** Where a statement stands in the source. */
export interface Place {
  line: number;
  /** The text that its columns count in. */
  excerpt: string;
}

export const errorAt = ({ line, excerpt }: Place, position: number, message: string, hint?: string): WavecError =>
  new WavecError(message, { line, column: position + 1, excerpt }, hint);

const NAME = /[A-Za-z_.$\u0080-\uffff][\w.$\u0080-\uffff]*/y;
const STRING_PIECE = /\\(?:([0-7]{1,3})|[xX]([\da-fA-F]+)|(.))|[^\\]+/g;
const ESCAPES: Record<string, number> = { b: 8, t: 9, n: 10, f: 12, r: 13, '"': 34, "\\": 92 };
const utf8 = new TextEncoder();

/** Where the quote is that closes the one at `start`; the end of the line if there is none. */
export function closingQuote(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== "\n")
    at += text[at] === "\\" && text[at + 1] !== "\n" ? 2 : 1;
  return at;
}

/** Reads the tokens of one statement. Its text has blanks for comments, so positions are columns. */
export class Scanner implements Place {
  readonly text: string;
  readonly line: number;
  readonly excerpt: string;
  position = 0;

  constructor(text: string, line: number, excerpt = text) {
    this.text = text;
    this.line = line;
    this.excerpt = excerpt;
  }

  /** Skips blanks, and returns the next character; "" at the end. */
  peek(): string {
    const { text } = this;
    while (this.position < text.length && text.charCodeAt(this.position) <= 32) this.position++;
    return text.charAt(this.position);
  }

  take(token: string): boolean {
    this.peek();
    if (!this.text.startsWith(token, this.position)) return false;
    this.position += token.length;
    return true;
  }

  expect(token: string): void {
    if (!this.take(token)) throw this.error(`expected "${token}"`);
  }

  expectEnd(): void {
    if (this.peek() !== "") throw this.error("expected the end of the line");
  }

  /** Takes what a sticky pattern matches next. */
  match(pattern: RegExp): string | undefined {
    this.peek();
    const start = this.position;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.position = pattern.lastIndex;
    return this.text.slice(start, this.position);
  }

  /** A bare or quoted name. In quotes, only a quote and a backslash are escaped. */
  optionalName(): string | undefined {
    return this.peek() === '"' ? this.quoted().replace(/\\(["\\])/g, "$1") : this.match(NAME);
  }

  name(): string {
    const name = this.optionalName();
    if (!name) throw this.error("expected a name");
    return name;
  }

  /** What is between the quotes, as it is written. */
  quoted(): string {
    if (this.peek() !== '"') throw this.error("expected a string");
    const start = this.position;
    const end = closingQuote(this.text, start);
    if (this.text[end] !== '"') throw this.error("this string has no end");
    this.position = end + 1;
    return this.text.slice(start + 1, end);
  }

  /** The bytes of a string with C's escapes. */
  stringBytes(): Uint8Array {
    const start = this.position;
    const text = this.quoted();
    const bytes = new Uint8Array(3 * text.length);
    let length = 0;
    for (const [piece, octal, hex, letter] of text.matchAll(STRING_PIECE)) {
      if (octal) bytes[length++] = Number.parseInt(octal, 8);
      else if (hex) bytes[length++] = Number.parseInt(hex.slice(-2), 16);
      else if (!letter) length += utf8.encodeInto(piece, bytes.subarray(length)).written;
      else if (letter in ESCAPES) bytes[length++] = ESCAPES[letter];
      else throw this.error(`unknown escape ${piece}`, start);
    }
    return bytes.subarray(0, length);
  }

  /** Takes all that is left, without blanks around it. */
  rest(): string {
    const text = this.text.slice(this.position).trim();
    this.position = this.text.length;
    return text;
  }

  /** Reads items separated by commas, to the end of the line. */
  list(read: () => void): void {
    if (this.peek() === "") return;
    do read();
    while (this.take(","));
  }

  error(message: string, position = this.position, hint?: string): WavecError {
    return errorAt(this, position, message, hint);
  }
}
