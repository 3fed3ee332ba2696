import { findKeyword, hashStep, type Keyword, NOT_A_KEYWORD, POINTER_WORDS, startsLike, Word } from "./keywords.ts";
import { type Source, utf8 } from "./source.ts";

/** Punctuation is its own character code. */
export enum Token {
  End = 0,
  Word = 1,
  /** `name:`, `7:` or `"name":`. */
  Label = 2,
  Integer = 3,
  Float = 4,
  /** `0x...`, the bits of a float. */
  Hex = 5,
  String = 6,
  /** `!name` or `!7`. */
  MetadataName = 7,
  Bang = 33,
  /** `#7`, or the `#dbg_value` of a debug record. */
  Hash = 35,
  Comdat = 36,
  Local = 37,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Comma = 44,
  Colon = 58,
  OpenAngle = 60,
  Equals = 61,
  CloseAngle = 62,
  Global = 64,
  OpenBracket = 91,
  CloseBracket = 93,
  Summary = 94,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
}

export enum Char {
  Space = 32,
  Quote = 34,
  Plus = 43,
  Minus = 45,
  Dot = 46,
  Zero = 48,
  Nine = 57,
  Semicolon = 59,
  Backslash = 92,
  LowerA = 97,
  LowerE = 101,
  LowerI = 105,
  LowerL = 108,
  LowerX = 120,
}

enum Class {
  Invalid,
  Blank,
  Comment,
  Punctuation,
  Sigil,
  Quote,
  Plus,
  // Those from here on can be part of a name.
  Letter,
  Digit,
  Minus,
  Dollar,
}

const CLASSES = new Uint8Array(256);
const classify = (characters: string, kind: Class): void => {
  for (let i = 0; i < characters.length; i++) CLASSES[characters.charCodeAt(i)] = kind;
};
classify(" \t\r\n", Class.Blank);
classify(";/", Class.Comment);
classify("()*,:<=>[]{|}", Class.Punctuation);
classify("%@!#^", Class.Sigil);
classify('"', Class.Quote);
classify("+", Class.Plus);
classify("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ._", Class.Letter);
classify("0123456789", Class.Digit);
classify("-", Class.Minus);
classify("$", Class.Dollar);

export const isNameByte = (byte: number): boolean => CLASSES[byte] >= Class.Letter;
export const isDigit = (byte: number): boolean => byte >= Char.Zero && byte <= Char.Nine;

/** -1 for what is no hexadecimal digit. */
export function hexDigit(byte: number): number {
  if (isDigit(byte)) return byte - Char.Zero;
  const letter = (byte | 32) - 97;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

/** More digits than this may not be exact in `Lexer.integer`. */
export const EXACT_DIGITS = 15;
const MAX_NUMBERED_DIGITS = 9;
const LONGEST_TYPE_WORD = 16;
const SPACE_DIGIT = "ptr addrspace(".length;

/** Holds one token at a time, as offsets into the bytes. */
export class Lexer {
  readonly source: Source;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  token = Token.End;
  start = 0;
  end = 0;
  previousEnd = 0;
  /** Of a word or a metadata name. */
  word: Keyword = NOT_A_KEYWORD;
  /** A name or string, without its sigil and quotes. */
  nameStart = 0;
  nameEnd = 0;
  hash = 0;
  /** Of a numbered name; -1 for another name. */
  number = -1;
  integer = 0.5;

  constructor(source: Source) {
    this.source = source;
    this.bytes = source.bytes;
    this.view = source.view;
  }

  seek(position: number): void {
    this.end = position;
    this.next();
  }

  next(): void {
    const bytes = this.bytes;
    let at = this.end;
    this.previousEnd = at;
    let byte = bytes[at];
    if (byte === Char.Space) byte = bytes[++at];
    let kind: Class = CLASSES[byte];
    while (kind === Class.Blank || kind === Class.Comment) {
      at = kind === Class.Blank ? at + 1 : this.skipComment(at);
      byte = bytes[at];
      kind = CLASSES[byte];
    }
    this.start = at;
    this.word = NOT_A_KEYWORD;
    if (kind === Class.Punctuation) {
      this.token = byte;
      this.end = at + 1;
      if (byte === Token.OpenAngle && isDigit(bytes[at + 1])) this.tryVectorWord();
    } else if (kind === Class.Letter) {
      const end = this.scanName(at);
      if (bytes[end] === Token.Colon) {
        this.token = Token.Label;
        this.end = end + 1;
      } else {
        this.token = Token.Word;
        this.word = findKeyword(this.view, at, end - at, this.hash);
        this.end = end;
        if (this.word === Word.ptr && bytes[end + 1] === Char.LowerA) this.tryPointerWord();
      }
    } else if (kind === Class.Sigil) {
      this.token = byte;
      if (byte === Token.Bang) this.scanMetadata(at + 1);
      else this.end = this.scanAnyName(at + 1);
    } else if (kind === Class.Digit || kind === Class.Minus || kind === Class.Plus) {
      this.scanNumber(at);
    } else {
      this.scanRare(at, kind);
    }
  }

  /** Extends a `ptr` through its address space, if that is in the keyword table. */
  private tryPointerWord(): void {
    const digit = this.bytes[this.start + SPACE_DIGIT];
    if (!isDigit(digit)) return;
    const word = POINTER_WORDS[digit - Char.Zero];
    if (!startsLike(this.view, this.start, word, word.length)) return;
    this.word = word;
    this.end = this.start + word.length;
  }

  /** Extends a "<" through its ">", if that makes it a type in the keyword table. */
  private tryVectorWord(): void {
    const { bytes, start } = this;
    let at = start;
    let hash = 0;
    let byte: number;
    do {
      byte = bytes[at++];
      if (byte > Token.CloseBrace || at - start > LONGEST_TYPE_WORD) return;
      hash = hashStep(hash, byte);
    } while (byte !== Token.CloseAngle);
    const word = findKeyword(this.view, start, at - start, hash);
    if (word === NOT_A_KEYWORD) return;
    this.token = Token.Word;
    this.word = word;
    this.end = at;
  }

  /** Moves past the current token and the "=" after it. */
  skipToAssigned(): void {
    if (this.bytes[this.end] === Char.Space && this.bytes[this.end + 1] === Token.Equals) {
      this.seek(this.end + 2);
    } else {
      this.next();
      this.expect(Token.Equals);
    }
  }

  /** Returns where the comment that starts at `at` ends. */
  skipComment(at: number): number {
    if (this.bytes[at] === Char.Semicolon) return this.source.lineEnd(at);
    if (this.bytes[at + 1] !== Token.Star) this.fail("unexpected '/'", at);
    const end = this.source.text.indexOf("*/", at + 2);
    if (end < 0) this.fail("this comment is not closed", at);
    return end + 2;
  }

  /** Returns the offset of the quote that closes the one at `at`. */
  closingQuote(at: number): number {
    const end = this.source.text.indexOf('"', at + 1);
    if (end < 0) this.fail("this string is not closed", at);
    return end;
  }

  private scanName(start: number): number {
    const bytes = this.bytes;
    let at = start;
    const classes = CLASSES;
    let hash = 0;
    for (let byte = bytes[at]; classes[byte] >= Class.Letter; byte = bytes[++at]) hash = hashStep(hash, byte);
    this.nameStart = start;
    this.nameEnd = at;
    this.hash = hash;
    this.number = -1;
    return at;
  }

  private scanAnyName(start: number): number {
    const bytes = this.bytes;
    let byte = bytes[start];
    if (isDigit(byte)) {
      let at = start;
      let number = 0;
      for (; isDigit(byte); byte = bytes[++at]) number = (number * 10 + byte - Char.Zero) | 0;
      if (at - start > MAX_NUMBERED_DIGITS) this.fail("this number is too large for a name", start);
      if (CLASSES[byte] >= Class.Letter) return this.scanName(start);
      this.nameStart = start;
      this.nameEnd = at;
      this.number = number;
      return at;
    }
    if (byte === Char.Quote) return this.scanQuotedName(start);
    if (CLASSES[byte] < Class.Letter) this.fail("expected a name", start);
    return this.scanName(start);
  }

  private scanQuotedName(start: number): number {
    this.nameStart = start + 1;
    this.nameEnd = this.closingQuote(start);
    this.number = -1;
    let hash = 0;
    for (let at = this.nameStart; at < this.nameEnd; at++) hash = hashStep(hash, this.bytes[at]);
    this.hash = hash;
    return this.nameEnd + 1;
  }

  private scanMetadata(start: number): void {
    this.end = start;
    if (CLASSES[this.bytes[start]] < Class.Letter) return;
    this.token = Token.MetadataName;
    this.end = this.scanAnyName(start);
    if (this.number < 0) this.word = findKeyword(this.view, start, this.end - start, this.hash);
  }

  private scanNumber(start: number): void {
    const bytes = this.bytes;
    const first = isDigit(bytes[start]) ? start : start + 1;
    let at = first;
    let value = 0;
    let byte = bytes[at];
    for (; isDigit(byte); byte = bytes[++at]) value = value * 10 + (byte - Char.Zero);
    if (at > first && CLASSES[byte] < Class.Letter && byte !== Token.Colon) {
      this.token = Token.Integer;
      this.integer = bytes[start] === Char.Minus ? 0 - value : value;
      this.end = at;
      return;
    }
    let nameEnd = at;
    while (CLASSES[bytes[nameEnd]] >= Class.Letter) nameEnd++;
    if (bytes[nameEnd] === Token.Colon && bytes[start] !== Char.Plus) {
      this.token = Token.Label;
      this.end = this.scanAnyName(start) + 1;
    } else if (byte === Char.LowerX && at === start + 1 && value === 0) {
      this.token = Token.Hex;
      this.end = nameEnd;
    } else if (byte === Char.Dot && at > first) {
      this.token = Token.Float;
      this.end = this.skipFraction(at + 1);
    } else {
      this.fail("malformed number", start);
    }
  }

  private skipFraction(start: number): number {
    const bytes = this.bytes;
    let at = start;
    while (isDigit(bytes[at])) at++;
    if ((bytes[at] | 32) !== Char.LowerE) return at;
    at += bytes[at + 1] === Char.Plus || bytes[at + 1] === Char.Minus ? 2 : 1;
    if (!isDigit(bytes[at])) this.fail("malformed number");
    while (isDigit(bytes[at])) at++;
    return at;
  }

  private scanRare(at: number, kind: Class): void {
    if (kind === Class.Quote) {
      this.token = Token.String;
      this.nameStart = at + 1;
      this.nameEnd = this.closingQuote(at);
      this.end = this.nameEnd + 1;
      if (this.bytes[this.end] === Token.Colon) {
        this.token = Token.Label;
        this.end = this.scanQuotedName(at) + 1;
      }
    } else if (kind === Class.Dollar) {
      this.token = Token.Comdat;
      this.end = this.bytes[at + 1] === Char.Quote ? this.scanQuotedName(at + 1) : this.scanName(at);
      if (this.bytes[this.end] === Token.Colon) {
        this.token = Token.Label;
        this.end++;
      }
    } else if (at >= this.source.text.length) {
      this.token = Token.End;
      this.end = at;
    } else {
      const code = this.source.slice(at, at + 4).codePointAt(0)!;
      const shown =
        code > 32 && code < 127
          ? `'${String.fromCharCode(code)}'`
          : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
      this.fail(`unexpected character ${shown}`, at);
    }
  }

  /** A method, because TypeScript would narrow `token` across calls that change it. */
  at(token: Token): boolean {
    return this.token === token;
  }

  take(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: Token): void {
    if (this.token !== token) this.expected(`'${String.fromCharCode(token)}'`);
    this.next();
  }

  takeWord(word: Keyword): boolean {
    if (this.word !== word || this.token !== Token.Word) return false;
    this.next();
    return true;
  }

  expectWord(word: Keyword): void {
    if (!this.takeWord(word)) this.expected(`'${word.text}'`);
  }

  /** Takes an integer from 0 to `limit`. */
  takeCount(what: string, limit: number): number {
    if (this.token !== Token.Integer || this.integer < 0) this.expected(what);
    if (this.integer > limit) this.fail(`${what} can be at most ${limit}`);
    const count = this.integer;
    this.next();
    return count <= 0x7fffffff ? count | 0 : count;
  }

  takeString(): string {
    if (this.token !== Token.String) this.expected("a string");
    const text = this.name();
    this.next();
    return text;
  }

  /** The current name or string, unescaped. */
  name(): string {
    const text = this.source.slice(this.nameStart, this.nameEnd);
    return text.includes("\\") ? utf8.decode(this.nameBytes()) : text;
  }

  nameBytes(): Uint8Array {
    const bytes = this.bytes;
    const out = new Uint8Array(this.nameEnd - this.nameStart);
    let length = 0;
    for (let at = this.nameStart; at < this.nameEnd; at++) {
      let byte = bytes[at];
      if (byte === Char.Backslash) {
        const escaped = (hexDigit(bytes[at + 1]) << 4) | hexDigit(bytes[at + 2]);
        if (escaped >= 0) {
          byte = escaped;
          at += 2;
        } else if (bytes[at + 1] === Char.Backslash) {
          at++;
        }
      }
      out[length++] = byte;
    }
    return out.subarray(0, length);
  }

  /** The token at `position` as it is written, for a message. */
  spellingAt(position: number): string {
    this.seek(position);
    return this.source.slice(
      this.start,
      Math.min(this.token === Token.Label ? this.end - 1 : this.end, this.start + 80),
    );
  }

  expected(what: string): never {
    this.fail(
      `expected ${what}, found ${this.token === Token.End ? "the end of the file" : `'${this.spellingAt(this.start)}'`}`,
    );
  }

  fail(message: string, position = this.start, hint?: string): never {
    throw this.source.error(position, message, hint);
  }
}
