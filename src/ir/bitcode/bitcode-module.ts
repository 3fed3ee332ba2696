import { WavecError } from "../../error.ts";
import { Body, type Value, ValuePool } from "../body.ts";
import { finishBody } from "../finish-body.ts";
import { MAX_ADDRESS_SPACE } from "../limits.ts";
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
import { printValue } from "../printer.ts";
import { GlobalSymbol, type Qualifiers, unnamedSymbol } from "../symbols.ts";
import { typeName } from "../type-name.ts";
import { pointerType, TypeKind } from "../types.ts";
import { upgradeFunction } from "../upgrade.ts";
import { type BitRecord, Bitstream, type BlockSpan, malformed, utf8 } from "./bitstream.ts";
import { alignmentOf, BlockId, LINKAGES, VISIBILITIES } from "./codes.ts";
import { conventionOf, FunctionReader } from "./function-reader.ts";
import { Tables } from "./tables.ts";

enum Code {
  Version = 1,
  Triple = 2,
  DataLayout = 3,
  Assembly = 4,
  Section = 5,
  Variable = 7,
  Function = 8,
  Alias = 14,
  SourceName = 16,
  IndirectFunction = 18,
}

/** Names have been in a table of their own since LLVM 5. */
const VERSION = 2;
const KINDS_AS_PRINTED = ["variable", "alias", "function"];
/** Bodies are read to index them. Up to this many of their values are kept for `readBody`. */
const MAX_KEPT_VALUES = 50_000;

export const isBitcode = (bytes: Uint8Array): boolean =>
  bytes[0] === 0x42 && bytes[1] === 0x43 && bytes[2] === 0xc0 && bytes[3] === 0xde;

interface Definition {
  span: BlockSpan;
  attachments: Map<string, Metadata>;
  kept: Body | null;
}

/** A module of LLVM bitcode. It has no lines, so its errors name the function instead. */
export class BitcodeModule implements Module {
  triple: string | null = null;
  sourceName = "";
  moduleAsm = "";
  readonly globals: Global[] = [];
  private readonly stream: Bitstream;
  private readonly tables = new Tables();
  private names: Uint8Array = new Uint8Array(0);
  private readonly sections: (string | null)[] = [null];
  private readonly bodies: BlockSpan[] = [];
  private readonly definitions = new Map<FunctionSymbol, Definition>();
  /** The value id of each initializer and each alias's target. */
  private readonly initializers = new Map<Global, number>();

  constructor(bytes: Uint8Array) {
    this.stream = new Bitstream(bytes);
    const blocks = this.stream.topLevelBlocks();
    const modules = blocks.filter((block) => block.id === BlockId.Module);
    if (modules.length > 1) throw new WavecError("this bitcode has several modules", {}, "join them with llvm-link");
    const names = blocks.find((block) => block.id === BlockId.Strings);
    if (modules.length === 0 || !names) malformed("it is not complete, or older than LLVM 5");
    this.stream.read(names, (record) => {
      this.names = record.blob ?? this.names;
    });
    this.stream.read(
      modules[0],
      (record) => this.readRecord(record),
      (block) => this.readBlock(block),
    );
    const functions = this.globals.filter((symbol) => symbol.kind === "function" && symbol.isDefinition);
    if (functions.length !== this.bodies.length) malformed("a function has no body");
    this.globals.sort((a, b) => KINDS_AS_PRINTED.indexOf(a.kind) - KINDS_AS_PRINTED.indexOf(b.kind));
    for (const [number, symbol] of this.globals.filter((other) => other.name === "").entries())
      symbol.name = unnamedSymbol(number);
    if (new Set(this.globals.map((symbol) => symbol.name)).size < this.globals.length)
      malformed("a name is defined twice");
    this.indexBodies(functions as FunctionSymbol[]);
    this.indexInitializers();
  }

  private readBlock(block: BlockSpan): void {
    const { stream, tables } = this;
    switch (block.id) {
      case BlockId.Types:
        stream.read(block, (record) => tables.types.add(record));
        return;
      case BlockId.AttributeGroups:
        stream.read(block, (record) => tables.attributes.addGroup(record));
        return;
      case BlockId.AttributeLists:
        stream.read(block, (record) => tables.attributes.addList(record));
        return;
      case BlockId.Constants:
        tables.values.readConstants(stream, block);
        return;
      case BlockId.Metadata:
      case BlockId.MetadataKinds:
        tables.metadata.read(stream, block);
        return;
      case BlockId.Scopes:
        stream.read(block, (record) => tables.scopes.push(record.takeText()));
        return;
      case BlockId.BundleTags:
        stream.read(block, (record) => tables.bundleTags.push(record.takeText()));
        return;
      case BlockId.Function:
        this.bodies.push(block);
    }
  }

  private readRecord(record: BitRecord): void {
    switch (record.code) {
      case Code.Version:
        if (record.take() !== VERSION) malformed("its version is not that of LLVM 5 to 22");
        return;
      case Code.Triple:
        this.triple = record.takeText() || null;
        return;
      case Code.DataLayout:
        this.tables.stackSpace = Number(/(?:^|-)A(\d+)/.exec(record.takeText())?.[1] ?? 0);
        return;
      case Code.Assembly:
        this.moduleAsm = record.takeText();
        return;
      case Code.SourceName:
        this.sourceName = record.takeText();
        return;
      case Code.Section:
        this.sections.push(record.takeText());
        return;
      case Code.IndirectFunction:
        throw new WavecError("ifunc is not supported on AMD GPUs");
      case Code.Variable:
      case Code.Function:
      case Code.Alias: {
        const start = record.take();
        const name = utf8.decode(this.names.subarray(start, start + record.take()));
        const fields = record.lows.slice(record.at, record.length);
        if (fields.length < 6) malformed("a record is too short");
        const read =
          record.code === Code.Variable ? this.variable : record.code === Code.Alias ? this.alias : this.function;
        const symbol = read.call(this, name, record.position, fields);
        if (symbol.space > MAX_ADDRESS_SPACE) malformed("a bad address space");
        this.globals.push(symbol);
        this.tables.values.entries.push(symbol);
      }
    }
  }

  private variable(name: string, position: number, fields: number[]): Global {
    const [type, packed, initializer, linkage, align, section, visibility = 0, threadLocal = 0] = fields;
    if (threadLocal !== 0) throw new WavecError(`thread-local variables, such as @${name}, do not exist on AMD GPUs`);
    const qualifiers = qualifiersOf(linkage, visibility, fields[13]);
    const symbol = new GlobalSymbol("variable" as const, name, position, qualifiers, this.tables.types.sized(type));
    symbol.isConstant = (packed & 1) !== 0;
    symbol.isExternallyInitialized = fields[9] === 1;
    symbol.space = packed >>> 2;
    symbol.align = alignmentOf(align);
    symbol.section = this.sections[section] ?? null;
    symbol.isDefinition = initializer > 0;
    if (symbol.isDefinition) this.initializers.set(symbol, initializer - 1);
    return symbol;
  }

  private alias(name: string, position: number, fields: number[]): Global {
    const [type, space, target, linkage, visibility] = fields;
    const qualifiers = qualifiersOf(linkage, visibility, fields[8]);
    const symbol = new GlobalSymbol("alias" as const, name, position, qualifiers, this.tables.types.get(type));
    symbol.space = space;
    symbol.isDefinition = true;
    this.initializers.set(symbol, target);
    return symbol;
  }

  private function(name: string, position: number, fields: number[]): Global {
    const [typeId, convention, isDeclaration, linkage, attributes, align, section, visibility = 0] = fields;
    const type = this.tables.types.get(typeId);
    if (type.kind !== TypeKind.Function) malformed("a function has no function type");
    if (fields[10] || fields[13]) {
      throw new WavecError(`@${name} has a prologue or a prefix, which is not supported on AMD GPUs`);
    }
    const symbol = new GlobalSymbol(
      "function" as const,
      name,
      position,
      qualifiersOf(linkage, visibility, fields[15]),
      type,
    );
    const list = this.tables.attributes.get(attributes);
    symbol.convention = conventionOf(convention);
    symbol.isDefinition = isDeclaration === 0;
    symbol.space = fields[16] ?? 0;
    symbol.align = alignmentOf(align);
    symbol.section = this.sections[section] ?? null;
    symbol.attributes = list.attributes;
    symbol.result = list.result;
    symbol.params = type.members.map((_, i) => list.param(i));
    symbol.paramNames = type.members.map(() => "");
    upgradeFunction(symbol);
    return symbol;
  }

  private indexBodies(functions: FunctionSymbol[]): void {
    let values = 0;
    for (const [i, symbol] of functions.entries()) {
      const { body, attachments } = this.decode(symbol, this.bodies[i]);
      values += body.valueCount;
      this.definitions.set(symbol, {
        span: this.bodies[i],
        attachments,
        kept: values <= MAX_KEPT_VALUES ? body : null,
      });
    }
  }

  private indexInitializers(): void {
    for (const symbol of this.initializers.keys()) {
      const references = new Set<Global>();
      this.tables.values.onAddress = (other) => references.add(other);
      this.readInitializer(symbol as VariableSymbol | AliasSymbol);
      symbol.references = [...references];
      for (const other of references) other.addressTaken = true;
    }
    this.tables.values.onAddress = null;
  }

  private decode(symbol: FunctionSymbol, span: BlockSpan): FunctionReader {
    const reader = new FunctionReader(this.stream, this.tables, new Body(symbol, this));
    try {
      reader.read(span);
    } catch (error) {
      throw error instanceof WavecError ? this.error(span.start >>> 3, error.message, error.hint) : error;
    }
    return reader;
  }

  readBody(symbol: FunctionSymbol, spellings?: Spellings): Body {
    const definition = this.definitions.get(symbol)!;
    const body = definition.kept ?? this.decode(symbol, definition.span).body;
    definition.kept = null;
    finishBody(body, this);
    if (!spellings) return body;
    for (const param of body.params) spellings.set(param, `${typeName(param.type)} %${param.id}`);
    for (const block of body.blocks) {
      spellings.set(block, `bb${block.index}`);
      for (const value of block.phis.concat(block.values)) spellings.set(value, printValue(value));
    }
    return body;
  }

  readInitializer(symbol: VariableSymbol | AliasSymbol): Value {
    this.tables.values.pool = new ValuePool();
    const value = this.tables.values.get(this.initializers.get(symbol)!, symbol.position);
    const type = symbol.kind === "alias" ? pointerType(symbol.space) : symbol.valueType;
    return value.type === type ? value : malformed(`@${symbol.name} has an initializer of the wrong type`);
  }

  attachment(symbol: FunctionSymbol, name: string): Metadata | undefined {
    return this.definitions.get(symbol)?.attachments.get(name);
  }

  namedMetadata(name: string): readonly Metadata[] {
    const metadata = this.tables.metadata;
    return metadata.lists.get(name)?.map((id) => metadata.get(id)) ?? [];
  }

  sourceLines(): ((position: number) => SourceLine | null) | null {
    const { sourceLines } = this.tables;
    return sourceLines.size === 0 ? null : (position) => sourceLines.get(position) ?? null;
  }

  lineOf(): number {
    return 0;
  }

  error(position: number, message: string, hint?: string): WavecError {
    const index = this.bodies.findIndex((span) => span.start >>> 3 <= position && position < span.end >>> 3);
    const functions = this.globals.filter((symbol) => symbol.kind === "function" && symbol.isDefinition);
    const symbol = functions[index] ?? this.globals.find((other) => other.position === position);
    return new WavecError(symbol ? `in @${symbol.name}: ${message}` : message, {}, hint);
  }
}

function qualifiersOf(linkage: number, visibility: number, dsoLocal: number | undefined): Qualifiers {
  return {
    linkage: LINKAGES[linkage] ?? malformed("an unknown linkage"),
    visibility: VISIBILITIES[visibility] ?? malformed("an unknown visibility"),
    dsoLocal: dsoLocal === 1,
  };
}
