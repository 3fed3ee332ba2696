import { NO_ARGS, Value } from "../body.ts";
import { Op } from "../ops.ts";
import { typeName } from "../type-name.ts";
import { typeFault } from "../type-rules.ts";
import { I1, I8, memberType, pointerType, shapedLike, type Type, TypeKind } from "../types.ts";
import { addressType } from "../values.ts";
import { DROPPED_FLAG, Syntax, Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import { floatConstant, hexIntegerConstant, integerConstant } from "./literal-syntax.ts";
import type { GlobalEntry, Parser } from "./parser.ts";
import { readSizedType, readValueType } from "./type-syntax.ts";

export function readTypedValue(p: Parser): Value {
  return readValue(p, readValueType(p));
}

export function readValue(p: Parser, type: Type): Value {
  if (p.token !== Token.Local) return readConstant(p, type);
  if (!p.inBody) p.expected("a constant");
  const name = p.locals.current(p);
  let value = p.locals.get(name);
  if (value === undefined) {
    // Its definition will fill this in.
    value = p.pool.create(Op.Undef, type, NO_ARGS, p.start);
    p.locals.set(name, value);
    p.forward.push(value);
  } else if (!(value instanceof Value)) {
    p.fail(`${p.spellingAt(p.start)} is a label, not a value`);
  } else if (value.type !== type) {
    p.fail(`${p.spellingAt(p.start)} has type ${typeName(value.type)}, but ${typeName(type)} is expected here`);
  }
  p.next();
  return value;
}

export function readTypedConstant(p: Parser): Value {
  return readConstant(p, readValueType(p));
}

export function readConstant(p: Parser, type: Type): Value {
  let value: Value | null;
  switch (p.token) {
    case Token.Integer:
      value = integerConstant(p, type);
      break;
    case Token.Float:
    case Token.Hex:
      value = floatConstant(p, type);
      break;
    case Token.Global:
      value = globalAddress(p, currentGlobal(p));
      break;
    default:
      value = p.at(Token.Word) ? wordConstant(p, type) : null;
  }
  const start = p.start;
  if (value) {
    p.next();
  } else {
    p.enter();
    value = readCompoundConstant(p, type);
    p.leave();
  }
  if (value.type !== type)
    p.fail(`this has type ${typeName(value.type)}, but ${typeName(type)} is expected here`, start);
  return value;
}

export function currentGlobal(p: Parser): GlobalEntry {
  return p.globals.get(p.globals.current(p)) ?? p.fail(`${p.spellingAt(p.start)} is not defined`);
}

function globalAddress(p: Parser, entry: GlobalEntry): Value {
  const value = p.pool.compound(Op.Global, pointerType(entry.symbol.space), NO_ARGS, p.start);
  value.data = entry.symbol;
  return value;
}

/** The constant that the current word is by itself, if it is one. */
function wordConstant(p: Parser, type: Type): Value | null {
  const word = p.word;
  if (word === Word.poison || word === Word.undef) return p.pool.compound(Op.Undef, type, NO_ARGS, p.start);
  if (word === Word.true || word === Word.false) return p.pool.constant(I1, word === Word.true ? 1 : 0);
  if (word === Word.zeroinitializer) return p.pool.zero(type);
  if (word === Word.null && type.kind === TypeKind.Pointer) return p.pool.zero(type);
  if (word === Word.none && type.kind === TypeKind.Token) return p.pool.zero(type);
  return word.text === "" ? hexIntegerConstant(p, type) : null;
}

function readCompoundConstant(p: Parser, type: Type): Value {
  const { start, word } = p;
  if (p.take(Token.OpenAngle)) {
    if (!p.take(Token.OpenBrace)) return readElements(p, type, TypeKind.Vector, Token.CloseAngle, start);
    const packed = readElements(p, type, TypeKind.Struct, Token.CloseBrace, start);
    p.expect(Token.CloseAngle);
    return packed;
  }
  if (p.take(Token.OpenBrace)) return readElements(p, type, TypeKind.Struct, Token.CloseBrace, start);
  if (p.take(Token.OpenBracket)) return readElements(p, type, TypeKind.Array, Token.CloseBracket, start);
  if (p.takeWord(Word.splat)) {
    p.expect(Token.OpenParen);
    if (type.kind !== TypeKind.Vector || readValueType(p) !== type.element)
      p.fail(`this splat is not a ${typeName(type)}`, start);
    const elements = [readConstant(p, type.element)];
    while (elements.length < type.count) elements.push(elements[0]);
    p.expect(Token.CloseParen);
    return p.pool.compound(Op.Aggregate, type, elements, start);
  }
  if (p.takeWord(Word.c)) return readBytes(p, type, start);
  if (p.takeWord(Word.dso_local_equivalent) || p.takeWord(Word.no_cfi)) return readConstant(p, type);
  if (word === Word.blockaddress) p.fail("blockaddress is not supported on AMD GPUs");
  if (!p.at(Token.Word) || word.op === -1) p.expected(`a value of type ${typeName(type)}`);
  return readExpression(p);
}

function readElements(p: Parser, type: Type, kind: TypeKind, closer: Token, start: number): Value {
  const elements: Value[] = [];
  if (type.kind !== kind) p.fail(`this constant is not a ${typeName(type)}`, start);
  if (!p.at(closer)) {
    do {
      const at = p.start;
      const element = readTypedConstant(p);
      if (element.type !== memberType(type, elements.length)) p.fail(`${typeName(type)} has no such element`, at);
      elements.push(element);
    } while (p.take(Token.Comma));
  }
  p.expect(closer);
  if (memberType(type, elements.length)) p.fail(`too few elements for ${typeName(type)}`, start);
  return p.pool.compound(Op.Aggregate, type, elements, start);
}

function readBytes(p: Parser, type: Type, start: number): Value {
  if (!p.at(Token.String)) p.expected("a string");
  const bytes = p.nameBytes();
  if (type.kind !== TypeKind.Array || type.element !== I8 || type.count !== bytes.length) {
    p.fail(`this string has type [${bytes.length} x i8], but ${typeName(type)} is expected here`, start);
  }
  p.next();
  const value = p.pool.compound(Op.Bytes, type, NO_ARGS, start);
  value.data = bytes;
  return value;
}

/** `nuw`, `fast` and the like. */
export function readFlags(p: Parser): number {
  let flags = 0;
  while (p.word.flags !== 0) {
    flags |= p.word.flags;
    p.next();
  }
  return flags & ~DROPPED_FLAG;
}

export function readPredicate(p: Parser, op: Op): number {
  const predicate = op === Op.ICmp ? p.word.intPredicate : p.word.floatPredicate;
  if (predicate === -1) p.expected("a comparison");
  p.next();
  return predicate;
}

/** A constant expression, those that LLVM has since removed included. */
function readExpression(p: Parser): Value {
  const { start, word } = p;
  const op = word.op as Op;
  const known = word.syntax <= Syntax.Compare || op === Op.GetElementPtr || op === Op.Select;
  if (!known) p.fail(`${word.text} is not a constant expression`);
  p.next();
  const flags = readFlags(p);
  const predicate = word.syntax === Syntax.Compare ? readPredicate(p, op) : 0;
  if (p.takeWord(Word.inrange)) p.skipGroup();
  p.expect(Token.OpenParen);
  let source: Type | null = null;
  if (op === Op.GetElementPtr) {
    source = readSizedType(p);
    p.expect(Token.Comma);
  }
  const args: Value[] = [];
  do {
    p.takeWord(Word.inrange);
    args.push(readTypedConstant(p));
  } while (p.take(Token.Comma));
  const count = word.syntax === Syntax.Cast ? 1 : op === Op.Select ? 3 : 2;
  if (!source && args.length !== count) p.fail(`${word.text} takes ${count} operands`, start);
  let type = source ? addressType(args) : args[count - 1].type;
  if (word.syntax === Syntax.Compare) type = shapedLike(type, I1);
  if (word.syntax === Syntax.Cast) {
    p.expectWord(Word.to);
    type = readValueType(p);
  }
  p.expect(Token.CloseParen);
  const value = p.pool.compound(op, type, args, start);
  value.flags = flags;
  value.imm = predicate;
  value.data = source;
  const fault = typeFault(value);
  if (fault) p.fail(fault, start);
  return value;
}
