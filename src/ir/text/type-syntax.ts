import { MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING, MAX_TYPE_BYTES, MAX_VECTOR_LENGTH } from "../limits.ts";
import { typeName } from "../type-name.ts";
import {
  AddressSpace,
  arrayType,
  foreignType,
  functionType,
  intType,
  isSized,
  NAMED_BARRIER,
  namedStructType,
  pointerType,
  structType,
  type Type,
  TypeKind,
  vectorType,
} from "../types.ts";
import { Word } from "./keywords.ts";
import { Char, isDigit, Token } from "./lexer.ts";
import { Deferred, type Parser } from "./parser.ts";

const SYMBOLIC_SPACES = new Map([
  ["A", AddressSpace.Private],
  ["G", AddressSpace.Global],
  ["P", AddressSpace.Flat],
]);
const POINTERS = Array.from({ length: 10 }, (_, space) => pointerType(space));

export function readType(p: Parser): Type {
  let type = p.word.type;
  if (type !== null && p.token === Token.Word) p.next();
  else type = readCompoundType(p);
  return p.token === Token.Star || p.token === Token.OpenParen || p.word === Word.addrspace
    ? readSuffixes(p, type)
    : type;
}

/** A type that a value can have. */
export function readValueType(p: Parser): Type {
  const start = p.start;
  const type = readType(p);
  if (type.bits === 0 && !isSized(type) && type.kind !== TypeKind.Token) {
    p.fail(`a value cannot have type ${typeName(type)}`, start);
  }
  return type;
}

/** A type that memory can hold. */
export function readSizedType(p: Parser): Type {
  const start = p.start;
  const type = readType(p);
  if (!isSized(type)) p.fail(`${typeName(type)} has no size`, start);
  return type;
}

/** Reads `addrspace(N)` if it is there. */
export function readAddressSpace(p: Parser): AddressSpace {
  if (!p.takeWord(Word.addrspace)) return AddressSpace.Flat;
  p.expect(Token.OpenParen);
  const space = p.at(Token.String)
    ? (SYMBOLIC_SPACES.get(p.takeString()) ?? p.fail("unknown address space"))
    : p.takeCount("an address space", MAX_ADDRESS_SPACE);
  p.expect(Token.CloseParen);
  return space;
}

/** Parameter lists, and the stars of typed pointers. */
function readSuffixes(p: Parser, base: Type): Type {
  let type = base;
  for (;;) {
    if (p.at(Token.OpenParen)) {
      type = readFunctionType(p, type);
    } else if (p.at(Token.Star) || p.word === Word.addrspace) {
      const space = readAddressSpace(p);
      p.expect(Token.Star);
      // Constant memory was space 2 in the days of typed pointers.
      type = pointerType(space === AddressSpace.Region ? AddressSpace.Constant : space);
    } else {
      return type;
    }
  }
}

/** Takes the `...` of a variadic list. */
export function takeEllipsis(p: Parser): boolean {
  return p.bytes[p.start] === Char.Dot && p.source.text.slice(p.start, p.end) === "..." && p.take(Token.Word);
}

function readFunctionType(p: Parser, result: Type): Type {
  const params: Type[] = [];
  let variadic = false;
  p.enter();
  p.next();
  if (!p.at(Token.CloseParen)) {
    do {
      variadic = takeEllipsis(p);
      if (!variadic) params.push(readType(p));
    } while (!variadic && p.take(Token.Comma));
  }
  p.expect(Token.CloseParen);
  p.leave();
  return functionType(result, params, variadic);
}

function readCompoundType(p: Parser): Type {
  if (p.takeWord(Word.ptr)) {
    const space = readAddressSpace(p);
    return space < POINTERS.length ? POINTERS[space] : pointerType(space);
  }
  const start = p.start;
  p.enter();
  const type = readNestedType(p);
  p.leave();
  if (type.size > MAX_TYPE_BYTES) p.fail("this type is larger than the address space", start);
  if (type.depth > MAX_NESTING) p.fail(`this is nested more than ${MAX_NESTING} deep`, start);
  return type;
}

function readNestedType(p: Parser): Type {
  switch (p.token) {
    case Token.OpenAngle:
      p.next();
      return p.at(Token.OpenBrace) ? structType(readMembers(p, true), true) : readVectorType(p);
    case Token.OpenBrace:
      return structType(readMembers(p, false));
    case Token.OpenBracket: {
      p.next();
      const count = p.takeCount("an array's length", MAX_TYPE_BYTES);
      p.expectWord(Word.x);
      const element = readSizedType(p);
      p.expect(Token.CloseBracket);
      return arrayType(element, count);
    }
    case Token.Local:
      return readNamedType(p);
    default:
      return p.word === Word.target ? readTargetType(p) : readIntegerType(p);
  }
}

function readVectorType(p: Parser): Type {
  if (p.word === Word.vscale) p.fail("scalable vectors do not exist on AMD GPUs");
  const start = p.start;
  const count = p.takeCount("a vector's length", MAX_VECTOR_LENGTH);
  p.expectWord(Word.x);
  const element = readType(p);
  if (count === 0) p.fail("a vector cannot be empty", start);
  if (element.bits === 0 || element.kind === TypeKind.Vector)
    p.fail(`a vector cannot hold ${typeName(element)}`, start);
  p.expect(Token.CloseAngle);
  return vectorType(element, count);
}

function readIntegerType(p: Parser): Type {
  if (!p.at(Token.Word) || p.bytes[p.start] !== Char.LowerI) p.expected("a type");
  let bits = 0;
  for (let at = p.start + 1; at < p.end; at++) {
    if (!isDigit(p.bytes[at])) p.expected("a type");
    bits = bits * 10 + p.bytes[at] - Char.Zero;
  }
  if (bits < 1 || bits > MAX_INTEGER_BITS) p.fail(`an integer type has from 1 to ${MAX_INTEGER_BITS} bits`);
  p.next();
  return intType(bits);
}

function readTargetType(p: Parser): Type {
  const start = p.start;
  p.next();
  p.skipGroup();
  const name = p.source.slice(start, p.previousEnd);
  if (!name.includes('"amdgcn.named.barrier"')) p.fail(`the type ${name} does not exist on AMD GPUs`, start);
  return NAMED_BARRIER;
}

function readMembers(p: Parser, packed: boolean): Type[] {
  const members: Type[] = [];
  p.expect(Token.OpenBrace);
  if (!p.at(Token.CloseBrace)) {
    do members.push(readSizedType(p));
    while (p.take(Token.Comma));
  }
  p.expect(Token.CloseBrace);
  if (packed) p.expect(Token.CloseAngle);
  return members;
}

function readNamedType(p: Parser): Type {
  const start = p.start;
  const name = p.types.current(p);
  if (!p.types.get(name) && !p.allTypesIndexed) indexLaterTypes(p);
  const definition = p.types.get(name) ?? p.fail(`the type ${p.spellingAt(start)} is not defined`);
  p.next();
  // What a typed pointer points to does not matter, and may be the struct that holds it.
  if (p.at(Token.Star) || p.word === Word.addrspace) return POINTERS[0];
  if (definition.reading) p.fail(`the type ${p.spellingAt(start)} contains itself`);
  return p.resolve(definition, readTypeDefinition);
}

/** Returns the first definition of the current name, which is this one if there is none yet. */
function noteType(p: Parser): Deferred<Type> {
  const name = p.types.current(p);
  const first = p.types.get(name) ?? new Deferred(p.start);
  p.types.set(name, first);
  return first;
}

/** For a type that is used above its definition, which is rare. */
function indexLaterTypes(p: Parser): void {
  const start = p.start;
  for (const match of p.source.text.matchAll(/^[ \t]*%(?:"[^"\n]*"|[-\w$.]+)[ \t]*=\s*type\b/gm)) {
    p.seek(match.index);
    noteType(p);
  }
  p.allTypesIndexed = true;
  p.seek(start);
}

function readTypeDefinition(p: Parser): Type {
  const name = p.name();
  p.next();
  p.expect(Token.Equals);
  p.expectWord(Word.type);
  if (p.takeWord(Word.opaque)) return foreignType(`%${name}`, 0);
  const start = p.start;
  const packed = p.take(Token.OpenAngle);
  if (p.at(Token.OpenBrace)) return namedStructType(name, readMembers(p, packed), packed);
  p.seek(start);
  return readType(p);
}

/** Notes where `%name = type ...` is, and skips it. */
export function indexType(p: Parser): void {
  const start = p.start;
  if (noteType(p).position !== start) p.fail(`the type ${p.spellingAt(start)} is defined twice`);
  p.next();
  p.expect(Token.Equals);
  p.expectWord(Word.type);
  if (p.at(Token.OpenBrace) || p.at(Token.OpenAngle) || p.word === Word.opaque) p.skipGroup();
  else readType(p);
}
