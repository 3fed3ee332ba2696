import { Char, isNameByte, Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";

const BEFORE_ASSEMBLY = /[ \t](asm|sideeffect|alignstack|inteldialect|unwind)[ \t]*$/;

/** Whether the "ca" at `at` starts the keyword `call`. */
function isCall(bytes: Uint8Array, at: number): boolean {
  if (bytes[at + 2] !== Char.LowerL || bytes[at + 3] !== Char.LowerL) return false;
  const before = bytes[at - 1];
  const after = bytes[at + 4];
  const startsWord = !isNameByte(before) && before !== Token.Local && before !== Token.Global && before !== Token.Bang;
  return startsWord && !isNameByte(after) && after !== Token.Colon;
}

/**
 * Finds the end of a body or an attribute group without lexing it. Only a few characters matter, and a native search
 * for each of them is several times faster than a look at every byte. Each search result is kept until it is passed.
 */
export class BraceScanner {
  private readonly p: Parser;
  private open = -1;
  private close = -1;
  private quote = -1;
  private semicolon = -1;
  private slash = -1;
  private global = -1;
  /** One search serves for both "call" and "addrspacecast". */
  private word = -1;
  /** What the last skipped text held. */
  calls = 0;
  casts = false;

  constructor(p: Parser) {
    this.p = p;
  }

  /** Skips from a "{" past its "}", and adds the globals named on the way to `Parser.mentions`. */
  skip(): void {
    const p = this.p;
    const source = p.source;
    if (!p.at(Token.OpenBrace)) p.expected("'{'");
    let at = p.end;
    this.calls = 0;
    this.casts = false;
    for (let depth = 1; depth > 0; ) {
      if (this.open < at) this.open = source.find("{", at);
      if (this.close < at) this.close = source.find("}", at);
      if (this.quote < at) this.quote = source.find('"', at);
      if (this.semicolon < at) this.semicolon = source.find(";", at);
      if (this.slash < at) this.slash = source.find("/", at);
      if (this.global < at) this.global = source.find("@", at);
      const next = Math.min(this.open, this.close, this.quote, this.semicolon, this.slash, this.global);
      if (next === source.text.length) p.fail("this '{' is not closed");
      this.countWords(at, next);
      at = next + 1;
      if (next === this.global) p.mentions.push(next);
      else if (next === this.quote) at = this.skipString(next);
      else if (next === this.open) depth++;
      else if (next === this.close) depth--;
      else at = p.skipComment(next);
    }
    p.seek(at);
  }

  private countWords(start: number, end: number): void {
    const { source, bytes } = this.p;
    if (this.word < start) this.word = source.find("ca", start);
    for (; this.word < end; this.word = source.find("ca", this.word + 2)) {
      const at = this.word;
      if (isCall(bytes, at)) this.calls++;
      else if (bytes[at - 1] === Char.LowerE) this.casts ||= source.text.endsWith("addrspacecast", at + "cast".length);
    }
  }

  private skipString(at: number): number {
    const p = this.p;
    if (this.calls > 0 && BEFORE_ASSEMBLY.test(p.source.text.slice(Math.max(0, at - 24), at))) this.calls--;
    return p.closingQuote(at) + 1;
  }
}
