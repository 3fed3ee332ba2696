import { boundBits, Value, ValuePool } from "../body.ts";
import { floatValue } from "../floats.ts";
import type { Metadata } from "../module.ts";
import { Flag, Op } from "../ops.ts";
import { AddressSpace, TypeKind } from "../types.ts";
import { ATTACHMENT_FLAGS, NOALIAS_ADDRSPACE, Word } from "./keywords.ts";
import { Char, isDigit, Token } from "./lexer.ts";
import { Deferred, type Parser } from "./parser.ts";
import { readTypedConstant } from "./value-syntax.ts";

/** Notes where `!7 = ...` is, and skips it. */
export function indexMetadata(p: Parser): void {
  const number = p.number;
  if (p.metadata[number]) p.fail(`!${number} is defined twice`);
  p.next();
  if (!p.at(Token.Equals)) p.expected("'='");
  const start = p.end;
  p.metadata[number] = new Deferred(start);
  // As LLVM prints them, the next "=" is on the next line and belongs to the next node.
  const lineEnd = p.source.find("\n", start);
  let at = lineEnd + 2;
  while (isDigit(p.bytes[at])) at++;
  if (p.bytes[lineEnd + 1] === Token.Bang && p.bytes[at] === Char.Space && p.source.find("=", start) === at + 1) {
    p.seek(lineEnd + 1);
  } else {
    p.next();
    skipMetadata(p);
  }
}

export function skipMetadata(p: Parser): void {
  p.takeWord(Word.distinct);
  if (p.at(Token.MetadataName) && p.number >= 0) p.next();
  else if (p.take(Token.MetadataName) || p.take(Token.Bang)) p.skipGroup();
  else p.expected("metadata");
}

/** Debug nodes, and a node where it refers to itself, read as null. */
export function readMetadata(p: Parser): Metadata {
  p.takeWord(Word.distinct);
  if (p.at(Token.MetadataName)) {
    if (p.number < 0) {
      skipMetadata(p);
      return null;
    }
    const node = p.metadata[p.number] ?? p.fail(`!${p.number} is not defined`);
    p.next();
    return node.reading ? null : p.resolve(node, readMetadata);
  }
  if (p.takeWord(Word.null)) return null;
  if (!p.take(Token.Bang)) return readMetadataConstant(p);
  if (p.at(Token.String)) return p.takeString();
  const elements: Metadata[] = [];
  p.enter();
  p.expect(Token.OpenBrace);
  if (!p.at(Token.CloseBrace)) {
    do elements.push(readMetadata(p));
    while (p.take(Token.Comma));
  }
  p.expect(Token.CloseBrace);
  p.leave();
  return elements;
}

const metadataPool = new ValuePool();

/** Nodes outlive the body that first asks for them, so their constants must not take its ids. */
function readMetadataConstant(p: Parser): Value {
  const pool = p.pool;
  metadataPool.valueCount = 0;
  p.pool = metadataPool;
  const value = readTypedConstant(p);
  p.pool = pool;
  return value;
}

/** Reads the attachments of an instruction, from the first one's name, and keeps what they say about its code. */
export function readAttachments(p: Parser, value: Value): void {
  do {
    if (!p.at(Token.MetadataName)) p.expected("a metadata attachment");
    const word = p.word;
    p.next();
    if (word === Word.fpmath) applyAccuracy(value, readMetadata(p));
    else if (word === Word.range) applyRange(value, readMetadata(p));
    else if (word === Word.mmra) applyFenceSpaces(value, readMetadata(p));
    else if (word === NOALIAS_ADDRSPACE) applyExcludedSpaces(value, readMetadata(p));
    else skipMetadata(p);
    value.flags |= word.flags & ATTACHMENT_FLAGS;
  } while (p.take(Token.Comma));
}

const isConstant = (node: Metadata): node is Value => node instanceof Value && node.op === Op.Constant;

function constantsOf(node: Metadata): readonly Value[] {
  return Array.isArray(node) && node.every(isConstant) ? node : [];
}

const MAX_TENTHS_OF_ULP = 1_000_000;

function applyAccuracy(value: Value, node: Metadata): void {
  const ulps = constantsOf(node)[0];
  if (!ulps?.type.isFloat || (value.op !== Op.FDiv && value.op !== Op.Sqrt)) return;
  const tenths = floatValue(ulps.type, ulps.imm, ulps.imm2) * 10;
  value.imm = Math.min(Math.max(tenths, 0), MAX_TENTHS_OF_ULP) | 0;
}

/** Records that an integer lies in [low, high), where both are below 2^32. */
export function boundByRange(value: Value, low: number, high: number): void {
  if (value.type.kind === TypeKind.Int && low >= 0 && low < high && high <= 2 ** Math.min(value.type.bits, 32)) {
    boundBits(value, 32 - Math.clz32(high - 1));
  }
}

function applyRange(value: Value, node: Metadata): void {
  const ends = constantsOf(node);
  if (ends.length === 2 && ends[0].imm2 === 0 && ends[1].imm2 === 0 && value.type.bits <= 64) {
    boundByRange(value, ends[0].imm >>> 0, ends[1].imm >>> 0);
  }
}

function applyExcludedSpaces(value: Value, node: Metadata): void {
  const ends = constantsOf(node);
  for (let i = 0; i + 1 < ends.length; i += 2) {
    if (ends[i].imm <= AddressSpace.Private && AddressSpace.Private < ends[i + 1].imm) value.flags |= Flag.NotPrivate;
  }
}

/** `!mmra` is one tag, or a list of tags. LLVM 20 and before had another name for this one. */
function applyFenceSpaces(value: Value, node: Metadata): void {
  if (value.op !== Op.Fence || !Array.isArray(node)) return;
  for (const tag of typeof node[0] === "string" ? [node] : node) {
    if (!Array.isArray(tag) || (tag[0] !== "amdgpu-synchronize-as" && tag[0] !== "amdgpu-as")) continue;
    if (tag[1] === "local") value.flags |= Flag.FenceLocal;
    if (tag[1] === "global") value.flags |= Flag.FenceGlobal;
  }
}
