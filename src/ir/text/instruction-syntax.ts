import { appended, listOf } from "../../lists.ts";
import { Block, NO_ARGS, type Value } from "../body.ts";
import { Op } from "../ops.ts";
import { typeName } from "../type-name.ts";
import { I1, LABEL, memberType, shapedLike, type Type, TypeKind, VOID, vectorType } from "../types.ts";
import { BAD_SHUFFLE, shuffleMask } from "../values.ts";
import { readCall } from "./call-syntax.ts";
import { type Keyword, Syntax, Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import {
  readAlloca,
  readAtomicRmw,
  readCmpXchg,
  readFence,
  readGetElementPtr,
  readLoad,
  readStore,
} from "./memory-syntax.ts";
import type { Parser } from "./parser.ts";
import { readValueType } from "./type-syntax.ts";
import { readFlags, readPredicate, readTypedConstant, readTypedValue, readValue } from "./value-syntax.ts";

/** Reads from the opcode up to the attachments. A terminator's targets go into `block`; a phi's blocks into its `data`. */
export function readInstruction(p: Parser, block: Block): Value {
  const { start, word } = p;
  if (word.syntax === Syntax.None || !p.at(Token.Word)) p.expected("an instruction");
  if (word.syntax === Syntax.Unsupported) p.fail(`${word.text} is not supported on AMD GPUs`);
  const op = word.op as Op;
  p.next();
  if (op === Op.Call) return readCall(p, word, start);
  const flags = readFlags(p);
  let value: Value;
  switch (word.syntax) {
    case Syntax.Binary: {
      const type = readValueType(p);
      value = p.pool.create(op, type, readPair(p, type), start);
      break;
    }
    case Syntax.Compare: {
      const predicate = readPredicate(p, op);
      const type = readValueType(p);
      value = p.pool.create(op, shapedLike(type, I1), readPair(p, type), start);
      value.imm = predicate;
      break;
    }
    case Syntax.Cast: {
      const source = readTypedValue(p);
      p.expectWord(Word.to);
      value = p.pool.create(op, readValueType(p), [source], start);
      break;
    }
    case Syntax.List:
      value = readListed(p, op, start);
      break;
    case Syntax.Path:
      value = readMemberAccess(p, op, start);
      break;
    default:
      value = readSpecial(p, op, block, start);
  }
  value.flags |= flags;
  return value;
}

function readPair(p: Parser, type: Type): Value[] {
  const left = readValue(p, type);
  p.expect(Token.Comma);
  return [left, readValue(p, type)];
}

function readListed(p: Parser, op: Op, start: number): Value {
  const first = readTypedValue(p);
  if (op === Op.FNeg || op === Op.Freeze) return p.pool.create(op, first.type, [first], start);
  p.expect(Token.Comma);
  const second = readTypedValue(p);
  if (op === Op.ExtractElement) return p.pool.create(op, first.type.element, [first, second], start);
  p.expect(Token.Comma);
  if (op === Op.ShuffleVector) return readShuffle(p, first, second, start);
  return p.pool.create(op, op === Op.Select ? second.type : first.type, [first, second, readTypedValue(p)], start);
}

function readShuffle(p: Parser, first: Value, second: Value, start: number): Value {
  const at = p.start;
  const mask = shuffleMask(readTypedConstant(p), first.type) ?? p.fail(BAD_SHUFFLE, at);
  const shuffle = p.pool.create(Op.ShuffleVector, vectorType(first.type.element, mask.length), [first, second], start);
  shuffle.data = mask;
  return shuffle;
}

function readMemberAccess(p: Parser, op: Op, start: number): Value {
  const args = [readTypedValue(p)];
  if (op === Op.InsertValue) {
    p.expect(Token.Comma);
    args.push(readTypedValue(p));
  }
  const path: number[] = [];
  let member = args[0].type;
  p.expect(Token.Comma);
  do {
    const at = p.start;
    const index = p.takeCount("an index", 2 ** 31 - 1);
    const inner = member.kind === TypeKind.Vector ? undefined : memberType(member, index);
    member = inner ?? p.fail(`${typeName(member)} has no member ${index}`, at);
    path.push(index);
  } while (p.take(Token.Comma) && !p.at(Token.MetadataName));
  if (op === Op.InsertValue && args[1].type !== member) p.fail(`this member has type ${typeName(member)}`, start);
  const value = p.pool.create(op, op === Op.InsertValue ? args[0].type : member, args, start);
  value.data = path;
  return value;
}

function readSpecial(p: Parser, op: Op, block: Block, start: number): Value {
  switch (op) {
    case Op.GetElementPtr:
      return readGetElementPtr(p, start);
    case Op.Load:
      return readLoad(p, start);
    case Op.Store:
      return readStore(p, start);
    case Op.Phi:
      return readPhi(p, start);
    case Op.Branch:
      return readBranch(p, block, start);
    case Op.Return:
      return p.pool.create(op, VOID, takeType(p, VOID) ? NO_ARGS : [readTypedValue(p)], start);
    case Op.Switch:
      return readSwitch(p, block, start);
    case Op.Alloca:
      return readAlloca(p, start);
    case Op.AtomicRmw:
      return readAtomicRmw(p, start);
    case Op.CmpXchg:
      return readCmpXchg(p, start);
    case Op.Fence:
      return readFence(p, start);
    case Op.VaArg: {
      const list = readTypedValue(p);
      p.expect(Token.Comma);
      return p.pool.create(op, readValueType(p), [list], start);
    }
    default:
      return p.pool.create(Op.Unreachable, VOID, NO_ARGS, start);
  }
}

function takeType(p: Parser, type: Type): boolean {
  const word: Keyword = p.word;
  return word.type === type && p.take(Token.Word);
}

function readBlockName(p: Parser): Block {
  if (!p.at(Token.Local)) p.expected("a label");
  const name = p.locals.current(p);
  let block = p.locals.get(name);
  if (block === undefined) {
    block = new Block(-1, p.start);
    p.locals.set(name, block);
    p.forward.push(block);
  } else if (!(block instanceof Block)) {
    p.fail(`${p.spellingAt(p.start)} is a value, not a label`);
  }
  p.next();
  return block;
}

function readTarget(p: Parser, from: Block): Block {
  if (!takeType(p, LABEL)) p.expected("'label'");
  const target = readBlockName(p);
  target.preds = appended(target.preds, from);
  return target;
}

function readBranch(p: Parser, block: Block, start: number): Value {
  if (p.word.type === LABEL) {
    block.succs = listOf(readTarget(p, block));
    return p.pool.create(Op.Jump, VOID, NO_ARGS, start);
  }
  const condition = readTypedValue(p);
  p.expect(Token.Comma);
  const taken = readTarget(p, block);
  p.expect(Token.Comma);
  block.succs = listOf(taken, readTarget(p, block));
  return p.pool.create(Op.Branch, VOID, [condition], start);
}

function readSwitch(p: Parser, block: Block, start: number): Value {
  const args = [readTypedValue(p)];
  p.expect(Token.Comma);
  block.succs = listOf(readTarget(p, block));
  p.expect(Token.OpenBracket);
  while (!p.take(Token.CloseBracket)) {
    args.push(readTypedConstant(p));
    p.expect(Token.Comma);
    block.succs.push(readTarget(p, block));
  }
  return p.pool.create(Op.Switch, VOID, args, start);
}

function readPhi(p: Parser, start: number): Value {
  const type = readValueType(p);
  let args: Value[] = [];
  let sources: Block[] = [];
  while (p.take(Token.OpenBracket)) {
    args = appended(args, readValue(p, type));
    p.expect(Token.Comma);
    sources = appended(sources, readBlockName(p));
    p.expect(Token.CloseBracket);
    if (!p.take(Token.Comma)) break;
  }
  const phi = p.pool.create(Op.Phi, type, args, start);
  phi.data = sources;
  return phi;
}
