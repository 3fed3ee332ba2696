import { MAX_ALIGNMENT } from "../limits.ts";
import { type Attributes, NO_ATTRIBUTES, type ParamInfo, PLAIN_PARAM } from "../module.ts";
import { NUMBERED_CONVENTIONS } from "../symbols.ts";
import type { Type } from "../types.ts";
import { Role, Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";
import { readType } from "./type-syntax.ts";

/** A keyword's text is a slice of a longer string, which is slow to compare. */
const INTERNED = new Map([...NUMBERED_CONVENTIONS.values()].map((name) => [name, name]));

export function readConvention(p: Parser): string {
  const { word, start } = p;
  if (word.role === Role.Convention) {
    p.next();
    return INTERNED.get(word.text) ?? word.text;
  }
  if (!p.takeWord(Word.cc)) return "ccc";
  const number = p.takeCount("a calling convention", 1023);
  return NUMBERED_CONVENTIONS.get(number) ?? p.fail(`calling convention ${number} does not exist on AMD GPUs`, start);
}

export const atAttribute = (p: Parser): boolean =>
  p.token === Token.String ||
  (p.token === Token.Word && (p.word.role === Role.Attribute || p.word.role === Role.TypeAttribute));

/** Reads the number after `align`. */
export function readAlignment(p: Parser): number {
  const start = p.start;
  const parenthesized = p.take(Token.OpenParen);
  const align = p.takeCount("an alignment", 2 ** 32);
  if (align < 2 ** 32 && (align === 0 || (align & (align - 1)) !== 0))
    p.fail("an alignment must be a power of two", start);
  if (parenthesized) p.expect(Token.CloseParen);
  return Math.min(align, MAX_ALIGNMENT) | 0;
}

/** Adds one attribute to `attributes`, or skips it if that is null. Returns its type argument, if it has one. */
function readAttribute(p: Parser, attributes: Map<string, string> | null): Type | null {
  if (p.at(Token.String)) {
    const key = p.takeString();
    const value = p.take(Token.Equals) ? p.takeString() : "";
    attributes?.set(key, value);
    return null;
  }
  const word = p.word;
  let argument = "";
  let type: Type | null = null;
  p.next();
  if (p.take(Token.Equals) || word === Word.align) {
    argument = String(readAlignment(p));
  } else if (p.at(Token.OpenParen)) {
    const start = p.end;
    if (word.role === Role.TypeAttribute) {
      p.next();
      type = readType(p);
      p.expect(Token.CloseParen);
    } else {
      p.skipGroup();
    }
    if (attributes) argument = p.source.slice(start, p.previousEnd - 1);
  }
  attributes?.set(word.text, argument);
  return type;
}

/** The attributes of a parameter, an argument or a result. */
export function readParamInfo(p: Parser): ParamInfo {
  if (!atAttribute(p)) return PLAIN_PARAM;
  const attributes = new Map<string, string>();
  let pointee: Type | null = null;
  while (atAttribute(p)) pointee = readAttribute(p, attributes) ?? pointee;
  return { attributes, pointee };
}

/** Skips the same, and returns their alignment or 0. */
export function skipParamInfo(p: Parser): number {
  let align = 0;
  while (atAttribute(p)) {
    if (p.takeWord(Word.align)) align = readAlignment(p);
    else readAttribute(p, null);
  }
  return align;
}

const atGroup = (p: Parser): boolean => p.token === Token.Hash && p.number >= 0;

/** After a parameter list, `align` is a property of the function. */
const atFunctionAttribute = (p: Parser): boolean => atAttribute(p) && p.word !== Word.align;

export function skipFunctionAttributes(p: Parser): void {
  for (;;) {
    if (atGroup(p)) p.next();
    else if (atFunctionAttribute(p)) readAttribute(p, null);
    else return;
  }
}

/** Attributes and groups of them, merged. The module must have been indexed. */
export function readFunctionAttributes(p: Parser): Attributes {
  let onlyGroup = NO_ATTRIBUTES;
  if (atGroup(p)) onlyGroup = readGroupReference(p);
  if (!atGroup(p) && !atFunctionAttribute(p)) return onlyGroup;
  const merged = new Map(onlyGroup);
  for (;;) {
    if (atGroup(p)) for (const [key, value] of readGroupReference(p)) merged.set(key, value);
    else if (atFunctionAttribute(p)) readAttribute(p, merged);
    else return merged;
  }
}

function readGroupReference(p: Parser): Attributes {
  const group = p.attributeGroups[p.number];
  p.next();
  // LLVM takes a group that is never defined to be empty.
  return group ? p.resolve(group, readGroup) : NO_ATTRIBUTES;
}

function readGroup(p: Parser): Attributes {
  const attributes = new Map<string, string>();
  p.expect(Token.OpenBrace);
  while (atAttribute(p)) readAttribute(p, attributes);
  if (!p.at(Token.CloseBrace)) p.expected("an attribute that LLVM 22 has");
  return attributes;
}
