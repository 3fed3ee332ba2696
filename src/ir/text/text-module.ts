import type { WavecError } from "../../error.ts";
import { listOf } from "../../lists.ts";
import { type Body, type Value, ValuePool } from "../body.ts";
import { finishBody } from "../finish-body.ts";
import type {
  AliasSymbol,
  FunctionSymbol,
  Global,
  Metadata,
  Module,
  SourceLine,
  Spellings,
  VariableSymbol,
} from "../module.ts";
import { pointerType } from "../types.ts";
import { upgradeBody, upgradeFunction } from "../upgrade.ts";
import { readFunctionAttributes } from "./attribute-syntax.ts";
import { BodyReader } from "./body-syntax.ts";
import { BraceScanner } from "./brace-scanner.ts";
import { DebugLines } from "./debug-lines.ts";
import { EXTERNAL, functionSymbol, readFunctionHeader, readVariable } from "./global-syntax.ts";
import { Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import { indexMetadata, readMetadata, skipMetadata } from "./metadata-syntax.ts";
import { Deferred, GlobalEntry, Parser } from "./parser.ts";
import { Source } from "./source.ts";
import { indexType } from "./type-syntax.ts";
import { readConstant } from "./value-syntax.ts";

const startsWithByteOrderMark = (bytes: Uint8Array): boolean =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;

interface NamedMetadata {
  /** The offset of each list that has the name. */
  starts: number[];
  /** Null until they are read. */
  nodes: Metadata[] | null;
}

const NO_NODES: readonly Metadata[] = [];

/** A module of IR text. Making one indexes it. */
export class TextModule implements Module {
  triple: string | null = null;
  sourceName = "";
  moduleAsm = "";
  readonly globals: Global[] = listOf();
  private readonly entries = new Map<Global, GlobalEntry>();
  private readonly lists = new Map<string, NamedMetadata>();
  private readonly p: Parser;
  private debugLines: DebugLines | null = null;

  constructor(input: string | Uint8Array) {
    const p = new Parser(new Source(input));
    this.p = p;
    const braces = new BraceScanner(p);
    p.seek(startsWithByteOrderMark(p.bytes) ? 3 : 0);
    while (!p.at(Token.End)) this.indexEntity(braces);
    for (const entry of this.entries.values()) this.resolve(entry);
  }

  private indexEntity(braces: BraceScanner): void {
    const p: Parser = this.p;
    const firstMention = p.mentions.length;
    if (p.at(Token.MetadataName)) {
      if (p.number >= 0) indexMetadata(p);
      else this.indexNamedMetadata();
    } else if (p.word === Word.define || p.word === Word.declare) {
      const entry = readFunctionHeader(p);
      if (entry.symbol.isDefinition) {
        entry.definitionAt = p.start;
        braces.skip();
        entry.definitionEnd = p.start;
        entry.calls = braces.calls;
        (entry.symbol as FunctionSymbol).castsAddressSpace = braces.casts;
      }
      this.add(entry, firstMention);
    } else if (p.takeWord(Word.attributes)) {
      const number = p.number;
      if (number < 0 || !p.take(Token.Hash)) p.expected("the number of an attribute group");
      p.expect(Token.Equals);
      p.attributeGroups[number] = new Deferred(p.start);
      braces.skip();
    } else if (p.at(Token.Global)) {
      this.add(readVariable(p), firstMention);
    } else if (p.at(Token.Local)) {
      indexType(p);
    } else {
      this.readDirective();
    }
  }

  private readDirective(): void {
    const p: Parser = this.p;
    if (p.takeWord(Word.target)) {
      const isTriple = p.takeWord(Word.triple);
      if (!isTriple) p.expectWord(Word.datalayout);
      p.expect(Token.Equals);
      const text = p.takeString();
      if (isTriple) this.triple = text || null;
    } else if (p.takeWord(Word.source_filename)) {
      p.expect(Token.Equals);
      this.sourceName = p.takeString();
    } else if (p.takeWord(Word.module)) {
      p.expectWord(Word.asm);
      this.moduleAsm += `${p.takeString()}\n`;
    } else if (p.take(Token.Comdat)) {
      p.expect(Token.Equals);
      p.expectWord(Word.comdat);
      p.skipGroup();
    } else if (p.take(Token.Summary)) {
      p.expect(Token.Equals);
      p.skipGroup();
      p.skipGroup();
    } else if (p.takeWord(Word.uselistorder) || p.takeWord(Word.uselistorder_bb)) {
      while (!p.at(Token.OpenBrace)) p.skipGroup();
      p.skipGroup();
    } else {
      p.expected("a function, a global or another top-level entity");
    }
  }

  private indexNamedMetadata(): void {
    const p = this.p;
    const name = p.name();
    p.next();
    p.expect(Token.Equals);
    const list = this.lists.get(name);
    if (list) list.starts.push(p.start);
    else this.lists.set(name, { starts: [p.start], nodes: null });
    skipMetadata(p);
  }

  private add(entry: GlobalEntry, firstMention: number): void {
    entry.firstMention = firstMention;
    entry.lastMention = this.p.mentions.length;
    this.entries.set(entry.symbol, entry);
    this.globals.push(entry.symbol);
  }

  /** Fills in what may be defined further down: attributes, and the globals that it names. */
  private resolve(entry: GlobalEntry): void {
    const p: Parser = this.p;
    const symbol = entry.symbol;
    if (symbol.kind === "function" && entry.attributesAt > 0) {
      p.seek(entry.attributesAt);
      symbol.attributes = readFunctionAttributes(p);
      upgradeFunction(symbol);
    }
    let directCalls = 0;
    for (let i = entry.firstMention; i < entry.lastMention; i++) {
      p.seek(p.mentions[i]);
      const target = p.globals.get(p.globals.current(p)) ?? this.declareIntrinsic();
      if (target.namedBy !== entry) symbol.references.push(target.symbol);
      target.namedBy = entry;
      p.next();
      if (p.at(Token.OpenParen)) directCalls++;
      else target.symbol.addressTaken = true;
    }
    if (symbol.kind === "function") symbol.callsIndirectly = entry.calls > directCalls;
  }

  /** Intrinsics need no declaration. */
  private declareIntrinsic(): GlobalEntry {
    const p = this.p;
    if (!p.name().startsWith("llvm.")) p.fail(`${p.spellingAt(p.start)} is not defined`);
    const entry = new GlobalEntry(functionSymbol(p.name(), p.start, EXTERNAL));
    p.globals.set(p.globals.current(p), entry);
    this.add(entry, p.mentions.length);
    return entry;
  }

  readBody(symbol: FunctionSymbol, spellings?: Spellings): Body {
    const entry = this.entries.get(symbol)!;
    const body = new BodyReader(this.p, entry, spellings).read(entry.definitionAt);
    if (this.p.needsUpgrade) upgradeBody(body);
    finishBody(body, this);
    return body;
  }

  readInitializer(symbol: VariableSymbol | AliasSymbol): Value {
    this.p.begin(this.entries.get(symbol)!.definitionAt, new ValuePool());
    return readConstant(this.p, symbol.kind === "alias" ? pointerType(symbol.space) : symbol.valueType);
  }

  attachment(symbol: FunctionSymbol, name: string): Metadata | undefined {
    const p = this.p;
    const names = this.entries.get(symbol)?.attachmentNames ?? [];
    for (let i = 0; i < names.length; i += 2) {
      if (names[i + 1] - names[i] !== name.length || !p.source.text.startsWith(name, names[i])) continue;
      p.begin(names[i + 1], p.pool);
      return readMetadata(p);
    }
    return undefined;
  }

  namedMetadata(name: string): readonly Metadata[] {
    const list = this.lists.get(name);
    if (list === undefined) return NO_NODES;
    if (list.nodes !== null) return list.nodes;
    const nodes: Metadata[] = listOf();
    for (const start of list.starts) {
      this.p.begin(start, this.p.pool);
      const tuple = readMetadata(this.p);
      if (Array.isArray(tuple)) for (const node of tuple) nodes.push(node);
    }
    list.nodes = nodes;
    return nodes;
  }

  sourceLines(): ((position: number) => SourceLine | null) | null {
    if (!this.lists.has("llvm.dbg.cu")) return null;
    this.debugLines ??= new DebugLines(this.p);
    return (position) => this.debugLines!.at(position);
  }

  lineOf(position: number): number {
    return this.p.source.lineOf(position);
  }

  error(position: number, message: string, hint?: string): WavecError {
    return this.p.source.error(position, message, hint);
  }
}
