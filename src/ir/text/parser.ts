import { listOf } from "../../lists.ts";
import { type Block, type Value, ValuePool } from "../body.ts";
import type { IntrinsicCallee } from "../callee.ts";
import { MAX_NESTING } from "../limits.ts";
import type { Attributes, Global, Metadata } from "../module.ts";
import type { Type } from "../types.ts";
import { Lexer, Token } from "./lexer.ts";
import { NameTable } from "./names.ts";

/** A definition that is read when it is first needed. */
export class Deferred<T> {
  readonly position: number;
  value: T | undefined = undefined;
  reading = false;

  constructor(position: number) {
    this.position = position;
  }
}

/** A global, and where its unread parts are. */
export class GlobalEntry {
  readonly symbol: Global;
  /** The parameter list of a function. */
  paramsAt = 0;
  /** The body, the initializer or the alias's target. */
  definitionAt = 0;
  definitionEnd = 0;
  /** The first function attribute; 0 for none. */
  attributesAt = 0;
  /** Where the name of each attachment starts and ends. */
  readonly attachmentNames: number[] = [];
  /** Its run in `Parser.mentions`. */
  firstMention = 0;
  lastMention = 0;
  /** How many calls its body has, other than of inline assembly. */
  calls = 0;
  /** The global that named it last, so that each reference is listed once. */
  namedBy: GlobalEntry | null = null;
  intrinsic: IntrinsicCallee | null = null;

  constructor(symbol: Global) {
    this.symbol = symbol;
  }
}

const NO_LOCALS = new NameTable<Value | Block>(0);

/** The lexer with the tables of one module. The grammar is in the functions that take it. */
export class Parser extends Lexer {
  readonly globals = new NameTable<GlobalEntry>(0);
  readonly types = new NameTable<Deferred<Type>>(0);
  allTypesIndexed = false;
  readonly attributeGroups: (Deferred<Attributes> | undefined)[] = listOf();
  readonly metadata: (Deferred<Metadata> | undefined)[] = listOf();
  /** Offsets of the globals named in what was skipped. */
  readonly mentions: number[] = [];

  /** Where new values go. */
  pool = new ValuePool();
  locals = NO_LOCALS;
  /** Locals that were used before their definition. */
  forward: (Value | Block)[] = [];
  /** The body has something that `upgradeBody` rewrites. */
  needsUpgrade = false;
  private depth = 0;

  /** Starts on a body, or with no `locals` on something outside one. */
  begin(position: number, pool: ValuePool, locals = NO_LOCALS): void {
    this.pool = pool;
    this.locals = locals;
    this.forward = [];
    this.needsUpgrade = false;
    this.depth = 0;
    this.seek(position);
  }

  /** The table of names would otherwise keep every value alive until the next body. */
  endBody(): void {
    this.locals = NO_LOCALS;
    this.forward = [];
  }

  get inBody(): boolean {
    return this.locals !== NO_LOCALS;
  }

  enter(): void {
    if (++this.depth > MAX_NESTING) this.fail(`this is nested more than ${MAX_NESTING} deep`);
  }

  leave(): void {
    this.depth--;
  }

  /** Reads a definition elsewhere in the text, once, and comes back to the current token. */
  resolve<T>(deferred: Deferred<T>, read: (parser: Parser) => T): T {
    if (deferred.value !== undefined) return deferred.value;
    const { start, previousEnd } = this;
    this.enter();
    deferred.reading = true;
    try {
      this.seek(deferred.position);
      deferred.value = read(this);
    } finally {
      deferred.reading = false;
    }
    this.leave();
    this.seek(start);
    this.previousEnd = previousEnd;
    return deferred.value;
  }

  /** Skips one token, or from an opening bracket past its closing one. */
  skipGroup(noteMentions = false): void {
    const start = this.start;
    let depth = 0;
    do {
      switch (this.token) {
        case Token.OpenParen:
        case Token.OpenBracket:
        case Token.OpenBrace:
        case Token.OpenAngle:
          depth++;
          break;
        case Token.CloseParen:
        case Token.CloseBracket:
        case Token.CloseBrace:
        case Token.CloseAngle:
          if (--depth < 0) this.expected("a value");
          break;
        case Token.Global:
          if (noteMentions) this.mentions.push(this.start);
          break;
        case Token.End:
          this.fail(depth > 0 ? "this bracket is not closed" : "the file ends too early", start);
      }
      this.next();
    } while (depth > 0);
  }
}
