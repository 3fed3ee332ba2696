import { NO_ARGS, type Value } from "../body.ts";
import { AtomicOp, Flag, Op, Ordering } from "../ops.ts";
import { scopedInfo } from "../scopes.ts";
import { AddressSpace, I1, I32, pointerType, structType, type Type, VOID } from "../types.ts";
import { addressType } from "../values.ts";
import { readAlignment } from "./attribute-syntax.ts";
import { Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";
import { readAddressSpace, readSizedType } from "./type-syntax.ts";
import { readTypedValue } from "./value-syntax.ts";

// Each of these starts after the opcode, and may also take the comma before the attachments.

function readOrdering(p: Parser): Ordering {
  const ordering = p.word.ordering;
  if (ordering === Ordering.NotAtomic) p.expected("an atomic ordering");
  p.next();
  return ordering;
}

function readAtomicInfo(p: Parser, operation = AtomicOp.Xchg, hasFailure = false): number {
  const start = p.start;
  let name = "";
  if (p.takeWord(Word.syncscope)) {
    p.expect(Token.OpenParen);
    name = p.takeString();
    p.expect(Token.CloseParen);
  }
  const ordering = readOrdering(p);
  const failure = hasFailure ? readOrdering(p) : Ordering.NotAtomic;
  return (
    scopedInfo(name, ordering, operation, failure) ?? p.fail(`the scope "${name}" does not exist on AMD GPUs`, start)
  );
}

function readOperandAfterComma(p: Parser): Value {
  p.expect(Token.Comma);
  return readTypedValue(p);
}

function finishAccess(p: Parser, value: Value, isVolatile: boolean, info: number, defaultAlign: number): Value {
  value.flags = isVolatile ? Flag.Volatile : 0;
  value.imm = p.take(Token.Comma) && p.takeWord(Word.align) ? readAlignment(p) : defaultAlign | 0;
  value.imm2 = info;
  return value;
}

export function readLoad(p: Parser, start: number): Value {
  const isAtomic = p.takeWord(Word.atomic);
  const isVolatile = p.takeWord(Word.volatile);
  const type = readSizedType(p);
  const load = p.pool.create(Op.Load, type, [readOperandAfterComma(p)], start);
  return finishAccess(p, load, isVolatile, isAtomic ? readAtomicInfo(p) : 0, type.align);
}

export function readStore(p: Parser, start: number): Value {
  const isAtomic = p.takeWord(Word.atomic);
  const isVolatile = p.takeWord(Word.volatile);
  const stored = readTypedValue(p);
  const store = p.pool.create(Op.Store, VOID, [stored, readOperandAfterComma(p)], start);
  return finishAccess(p, store, isVolatile, isAtomic ? readAtomicInfo(p) : 0, stored.type.align);
}

const naturalAlignment = (type: Type): number => Math.max(type.align, type.size & -type.size);

export function readAtomicRmw(p: Parser, start: number): Value {
  const isVolatile = p.takeWord(Word.volatile);
  const operation = p.word.atomicOp;
  if (operation === -1) p.expected("an atomic operation");
  p.next();
  const args = [readTypedValue(p), readOperandAfterComma(p)];
  const atomic = p.pool.create(Op.AtomicRmw, args[1].type, args, start);
  return finishAccess(p, atomic, isVolatile, readAtomicInfo(p, operation), naturalAlignment(atomic.type));
}

export function readCmpXchg(p: Parser, start: number): Value {
  p.takeWord(Word.weak);
  const isVolatile = p.takeWord(Word.volatile);
  const args = [readTypedValue(p), readOperandAfterComma(p), readOperandAfterComma(p)];
  const atomic = p.pool.create(Op.CmpXchg, structType([args[1].type, I1]), args, start);
  return finishAccess(p, atomic, isVolatile, readAtomicInfo(p, AtomicOp.Xchg, true), naturalAlignment(args[1].type));
}

export function readFence(p: Parser, start: number): Value {
  const fence = p.pool.create(Op.Fence, VOID, NO_ARGS, start);
  fence.imm2 = readAtomicInfo(p);
  return fence;
}

export function readAlloca(p: Parser, start: number): Value {
  p.takeWord(Word.inalloca);
  p.takeWord(Word.swifterror);
  const allocated = readSizedType(p);
  let count: Value | null = null;
  let align = allocated.align | 0;
  let space = AddressSpace.Flat;
  while (p.take(Token.Comma) && !p.at(Token.MetadataName)) {
    if (p.takeWord(Word.align)) align = readAlignment(p);
    else if (p.word === Word.addrspace) space = readAddressSpace(p);
    else count = readTypedValue(p);
  }
  const alloca = p.pool.create(Op.Alloca, pointerType(space), [count ?? p.pool.constant(I32, 1)], start);
  p.needsUpgrade ||= space === AddressSpace.Flat;
  alloca.imm = align;
  alloca.data = allocated;
  return alloca;
}

export function readGetElementPtr(p: Parser, start: number): Value {
  const source = readSizedType(p);
  const base = readOperandAfterComma(p);
  const indexed = p.take(Token.Comma) && !p.at(Token.MetadataName);
  const args = indexed ? [base, readTypedValue(p)] : [base];
  while (p.take(Token.Comma) && !p.at(Token.MetadataName)) args.push(readTypedValue(p));
  const address = p.pool.create(Op.GetElementPtr, addressType(args), args, start);
  address.data = source;
  return address;
}
