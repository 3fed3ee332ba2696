import { BAD_RANGE } from "../attachments.ts";
import { type Value, ValuePool } from "../body.ts";
import { type Metadata, metadataString } from "../module.ts";
import { Word } from "./keywords.ts";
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
  const lineEnd = p.source.lineEnd(start);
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
  if (p.at(Token.String)) {
    const written = p.source.slice(p.nameStart, p.nameEnd);
    const string = written.includes("\\") ? metadataString(p.nameBytes()) : written;
    p.next();
    return string;
  }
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

/** Nodes outlive the body that first asks for them, so their constants must not take its ids. */
function readMetadataConstant(p: Parser): Value {
  const pool = p.pool;
  p.pool = new ValuePool();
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
    if (word.attachmentRule === null) skipMetadata(p);
    else if (word.attachmentRule(value, readMetadata(p)) === false) p.fail(BAD_RANGE, value.position);
    value.flags |= word.attachedFlag;
  } while (p.take(Token.Comma));
}
