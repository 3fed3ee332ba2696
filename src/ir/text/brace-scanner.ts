import { isNameByte, Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";

const BEFORE_ASSEMBLY = /[ \t](asm|sideeffect|alignstack|inteldialect|unwind)[ \t]*$/;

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
  private call = -1;
  private cast = -1;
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
    if (this.cast < start) this.cast = source.find("addrspacecast", start);
    if (this.cast < end) this.casts = true;
    if (this.call < start) this.call = source.find("call", start);
    for (; this.call < end; this.call = source.find("call", this.call + 4)) {
      const before = bytes[this.call - 1];
      const after = bytes[this.call + 4];
      const startsWord =
        !isNameByte(before) && before !== Token.Local && before !== Token.Global && before !== Token.Bang;
      if (startsWord && !isNameByte(after) && after !== Token.Colon) this.calls++;
    }
  }

  private skipString(at: number): number {
    const p = this.p;
    if (this.calls > 0 && BEFORE_ASSEMBLY.test(p.source.text.slice(Math.max(0, at - 24), at))) this.calls--;
    return p.closingQuote(at) + 1;
  }
}
