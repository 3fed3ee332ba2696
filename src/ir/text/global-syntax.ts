import type { AliasSymbol, FunctionSymbol, Global, VariableSymbol } from "../module.ts";
import { GlobalSymbol, type Qualifiers, unnamedSymbol } from "../symbols.ts";
import { AddressSpace, functionType, type Type, TypeKind, VOID } from "../types.ts";
import {
  readAlignment,
  readConvention,
  readParamInfo,
  skipFunctionAttributes,
  skipParamInfo,
} from "./attribute-syntax.ts";
import { Role, Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import { skipMetadata } from "./metadata-syntax.ts";
import type { NameKey } from "./names.ts";
import { GlobalEntry, type Parser } from "./parser.ts";
import { readAddressSpace, readSizedType, readType, takeEllipsis } from "./type-syntax.ts";

export const EXTERNAL: Qualifiers = { linkage: "external", visibility: "default", dsoLocal: false };

/** `linkage` is empty where it is left out. */
function readQualifiers(p: Parser): Qualifiers {
  const qualifiers: Qualifiers = { linkage: "", visibility: "default", dsoLocal: false };
  for (; p.at(Token.Word); p.next()) {
    const word = p.word;
    if (word.role === Role.Linkage) qualifiers.linkage = word.text;
    else if (word.role === Role.Visibility) qualifiers.visibility = word.text as Global["visibility"];
    else if (word === Word.dso_local) qualifiers.dsoLocal = true;
    else if (word === Word.thread_local) p.fail("thread-local variables do not exist on AMD GPUs");
    else if (word.role !== Role.Ignored) break;
  }
  return qualifiers;
}

const NO_SIGNATURE = functionType(VOID, []);

export function functionSymbol(name: string, position: number, qualifiers: Qualifiers): FunctionSymbol {
  return new GlobalSymbol("function" as const, name, position, qualifiers, NO_SIGNATURE);
}

function newName(p: Parser): NameKey<GlobalEntry> {
  if (!p.at(Token.Global)) p.expected("a global's name");
  const name = p.globals.current(p);
  if (p.globals.get(name)) p.fail(`${p.spellingAt(p.start)} is defined twice`);
  return name;
}

const symbolName = (p: Parser): string => (p.number < 0 ? p.name() : unnamedSymbol(p.number));

/** Reads one of the properties that follow a global's type, if it is there. */
function takeProperty(p: Parser, symbol: Global): boolean {
  if (p.takeWord(Word.align)) symbol.align = readAlignment(p);
  else if (p.takeWord(Word.section)) symbol.section = p.takeString();
  else if (p.takeWord(Word.partition) || p.takeWord(Word.code_model) || p.takeWord(Word.gc)) p.takeString();
  else if (!p.takeWord(Word.comdat)) return false;
  else if (p.at(Token.OpenParen)) p.skipGroup();
  return true;
}

function skipAttachments(p: Parser, names: number[] | null): void {
  while (p.at(Token.MetadataName)) {
    names?.push(p.nameStart, p.nameEnd);
    p.next();
    skipMetadata(p);
  }
}

/** Nothing unwinds on a GPU, so nothing calls it. */
function skipPersonality(p: Parser): void {
  p.next();
  readType(p);
  if (p.at(Token.Global) || p.word === Word.null) p.next();
  else p.fail("a personality must be the name of a function");
}

/** Reads `define` or `declare` up to the body. */
export function readFunctionHeader(p: Parser): GlobalEntry {
  const isDefinition = p.word === Word.define;
  p.next();
  skipAttachments(p, null);
  const qualifiers = readQualifiers(p);
  const convention = readConvention(p);
  const result = readParamInfo(p);
  const resultType = readType(p);
  const name = newName(p);
  const symbol = functionSymbol(symbolName(p), p.start, qualifiers);
  const entry = new GlobalEntry(symbol);
  p.globals.set(name, entry);
  const isIntrinsic = symbol.name.startsWith("llvm.");
  if (isIntrinsic && isDefinition) p.fail("an intrinsic cannot be defined");
  symbol.isDefinition = isDefinition;
  symbol.convention = convention;
  symbol.result = result;
  p.next();
  entry.paramsAt = p.start;
  symbol.valueType = readParams(p, symbol, resultType, isIntrinsic);
  while (p.word.role === Role.Ignored) p.next();
  symbol.space = readAddressSpace(p);
  if (!isIntrinsic) entry.attributesAt = p.start;
  do skipFunctionAttributes(p);
  while (takeProperty(p, symbol));
  if (p.word === Word.prefix || p.word === Word.prologue) p.fail(`${p.word.text} is not supported on AMD GPUs`);
  if (p.word === Word.personality) skipPersonality(p);
  if (isDefinition) skipAttachments(p, entry.attachmentNames);
  return entry;
}

function readParams(p: Parser, symbol: FunctionSymbol, result: Type, isIntrinsic: boolean): Type {
  const types: Type[] = [];
  let variadic = false;
  p.expect(Token.OpenParen);
  if (!p.at(Token.CloseParen)) {
    do {
      variadic = takeEllipsis(p);
      if (variadic) break;
      const start = p.start;
      const type = readType(p);
      if (type === VOID || type.kind === TypeKind.Function) p.fail("a parameter cannot have this type", start);
      types.push(type);
      if (isIntrinsic) skipParamInfo(p);
      symbol.params.push(readParamInfo(p));
      symbol.paramNames.push(p.at(Token.Local) && p.number < 0 ? p.name() : "");
      p.take(Token.Local);
    } while (p.take(Token.Comma));
  }
  p.expect(Token.CloseParen);
  return functionType(result, types, variadic);
}

/** Reads a variable or an alias, skipping its initializer. */
export function readVariable(p: Parser): GlobalEntry {
  const name = newName(p);
  const position = p.start;
  const text = symbolName(p);
  p.next();
  p.expect(Token.Equals);
  const qualifiers = readQualifiers(p);
  const space = readAddressSpace(p);
  while (p.word.role === Role.Ignored) p.next();
  const isExternallyInitialized = p.takeWord(Word.externally_initialized);
  let symbol: VariableSymbol | AliasSymbol;
  let definitionAt: number;
  if (p.takeWord(Word.alias)) {
    symbol = new GlobalSymbol("alias" as const, text, position, qualifiers, readType(p));
    p.expect(Token.Comma);
    // A constant expression comes without its type.
    symbol.space = p.word.op === -1 ? readType(p).space : AddressSpace.Flat;
    symbol.isDefinition = true;
    definitionAt = p.start;
  } else {
    if (p.word === Word.ifunc) p.fail("ifunc is not supported on AMD GPUs");
    const isConstant = p.takeWord(Word.constant);
    if (!isConstant) p.expectWord(Word.global);
    symbol = new GlobalSymbol("variable" as const, text, position, qualifiers, readSizedType(p));
    symbol.isConstant = isConstant;
    symbol.isExternallyInitialized = isExternallyInitialized;
    symbol.space = space;
    symbol.isDefinition = qualifiers.linkage !== "external" && qualifiers.linkage !== "extern_weak";
    definitionAt = p.start;
  }
  const entry = new GlobalEntry(symbol);
  p.globals.set(name, entry);
  entry.definitionAt = definitionAt;
  if (symbol.isDefinition) skipConstant(p, symbol);
  while (p.take(Token.Comma)) {
    if (p.take(Token.MetadataName)) skipMetadata(p);
    else if (!takeProperty(p, symbol) && !p.take(Token.Word)) p.expected("a property of a global");
  }
  skipFunctionAttributes(p);
  return entry;
}

function skipConstant(p: Parser, symbol: Global): void {
  const isUntypedTarget = symbol.kind === "alias" && p.word.op !== -1;
  const start = p.start;
  for (;;) {
    const word = p.word;
    const isPrefix =
      word === Word.c || word === Word.splat || word === Word.dso_local_equivalent || word === Word.no_cfi;
    if (p.takeWord(Word.inrange)) p.skipGroup();
    else if (isPrefix || word.op !== -1 || word.flags !== 0 || word.intPredicate !== -1) p.next();
    else break;
  }
  p.skipGroup(true);
  if (!isUntypedTarget) return;
  // The expression's type is its cast's target, or else that of its first pointer.
  const text = p.source.text.slice(start, p.previousEnd);
  const pointer = text.startsWith("getelementptr")
    ? /, *ptr( addrspace\((\d+)\))?/
    : / to ptr( addrspace\((\d+)\))?\)$/;
  symbol.space = Number(pointer.exec(text)?.[2] ?? 0);
}
