import { slotsFor } from "../../lists.ts";
import { applyResultRange, BAD_RANGE } from "../attachments.ts";
import { NO_ARGS, type Value } from "../body.ts";
import { bindCall, type IntrinsicCallee, intrinsicCallee } from "../callee.ts";
import type { CallSite, InlineAsm, ParamInfo } from "../module.ts";
import { Op } from "../ops.ts";
import { typeName } from "../type-name.ts";
import { functionType, METADATA, pointerType, type Type, TypeKind, VOID } from "../types.ts";
import {
  atAttribute,
  readConvention,
  readFunctionAttributes,
  readParamInfo,
  skipFunctionAttributes,
  skipParamInfo,
} from "./attribute-syntax.ts";
import { CALL, type Keyword, Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import { readMetadata } from "./metadata-syntax.ts";
import type { GlobalEntry, Parser } from "./parser.ts";
import { readAddressSpace, readType, readValueType } from "./type-syntax.ts";
import { currentGlobal, readFlags, readValue } from "./value-syntax.ts";

/** Starts after `first`, which is `call` or a tail marker. */
export function readCall(p: Parser, first: Keyword, start: number): Value {
  if (first !== CALL) p.expectWord(CALL);
  const flags = readFlags(p);
  const convention = readConvention(p);
  const result = readParamInfo(p);
  const space = readAddressSpace(p);
  const written = readType(p);
  const type = written.kind === TypeKind.Function ? written.element : written;
  const entry = p.at(Token.Global) ? currentGlobal(p) : null;
  let call: Value;
  if (entry !== null && (entry.intrinsic !== null || entry.symbol.name.startsWith("llvm."))) {
    call = readIntrinsicCall(p, entry, type, start);
  } else if (p.takeWord(Word.asm)) {
    call = readInlineAsm(p, type, start);
  } else {
    const callee = readValue(p, pointerType(entry ? entry.symbol.space : space));
    const params: ParamInfo[] = [];
    const args = readArguments(p, params);
    const attributes = readFunctionAttributes(p);
    const tail = (first === CALL ? "" : first.text) as CallSite["tail"];
    const signature = checkedSignature(p, written, args, start);
    const site: CallSite = { type: signature, convention, attributes, result, params, tail };
    args.push(callee);
    call = p.pool.create(Op.Call, type, args, start);
    call.data = site;
  }
  skipBundles(p, call);
  call.flags = flags;
  if (!applyResultRange(call, result)) p.fail(BAD_RANGE, start);
  return call;
}

function checkedSignature(p: Parser, written: Type, args: Value[], start: number): Type {
  const types = args.map((arg) => arg.type);
  if (written.kind !== TypeKind.Function) return functionType(written, types);
  const fits = written.members.every((member, i) => member === types[i]);
  if (!fits || (!written.special && types.length > written.members.length)) {
    p.fail(`the arguments do not match ${typeName(written)}`, start);
  }
  return written;
}

function readArguments(p: Parser, params: ParamInfo[]): Value[] {
  const args: Value[] = [];
  p.expect(Token.OpenParen);
  if (!p.at(Token.CloseParen)) {
    do {
      const type = readValueType(p);
      params.push(readParamInfo(p));
      args.push(readValue(p, type));
    } while (p.take(Token.Comma));
  }
  p.expect(Token.CloseParen);
  return args;
}

function calleeOf(p: Parser, entry: GlobalEntry): IntrinsicCallee {
  const name = entry.symbol.name;
  entry.intrinsic ??= intrinsicCallee(name) ?? p.fail(`${name} is not an intrinsic that wavec knows`);
  return entry.intrinsic;
}

/** Its attributes say nothing that the intrinsic's row does not, apart from alignment. */
function readIntrinsicCall(p: Parser, entry: GlobalEntry, type: Type, start: number): Value {
  const callee = calleeOf(p, entry);
  const call = p.pool.create(Op.Intrinsic, type, NO_ARGS, start);
  p.next();
  if (callee.current?.isDebug) {
    call.data = callee.current;
    p.skipGroup();
  } else {
    const args = slotsFor(entry.symbol.valueType.members.length, call);
    let count = 0;
    p.expect(Token.OpenParen);
    if (!p.at(Token.CloseParen)) {
      do {
        const argumentType = readType(p);
        if (atAttribute(p)) {
          const align = skipParamInfo(p);
          if (count === 0) call.imm = align;
          if (count === 1) call.imm2 = align;
        }
        args[count++] = argumentType === METADATA ? readMetadataArgument(p) : readValue(p, argumentType);
      } while (p.take(Token.Comma));
    }
    p.expect(Token.CloseParen);
    call.args = count < args.length ? args.slice(0, count) : args;
    const fault = bindCall(call, callee);
    if (fault !== null) p.fail(fault, start);
    if (entry.paramsAt > 0 && !callee.old && !fitsDeclaration(call, entry.symbol.valueType))
      p.fail(`this call does not match the declaration of @${entry.symbol.name}`, start);
    p.needsUpgrade ||= call.data === callee.old;
  }
  skipFunctionAttributes(p);
  return call;
}

function fitsDeclaration({ type, args }: Value, { element, members, special }: Type): boolean {
  if (type !== element || (special ? args.length < members.length : args.length !== members.length)) return false;
  for (let i = 0; i < members.length; i++) if (args[i].type !== members[i]) return false;
  return true;
}

function readMetadataArgument(p: Parser): Value {
  const value = p.pool.compound(Op.Metadata, METADATA, NO_ARGS, p.start);
  value.data = readMetadata(p);
  return value;
}

function readInlineAsm(p: Parser, type: Type, start: number): Value {
  const hasSideEffects = p.takeWord(Word.sideeffect);
  p.takeWord(Word.alignstack);
  p.takeWord(Word.inteldialect);
  p.takeWord(Word.unwind);
  const text = p.takeString();
  p.expect(Token.Comma);
  const constraints = p.takeString();
  const params: ParamInfo[] = [];
  const call = p.pool.create(Op.InlineAsm, type, readArguments(p, params), start);
  call.data = { text, constraints, hasSideEffects, params } satisfies InlineAsm;
  skipFunctionAttributes(p);
  return call;
}

/** Convergence follows the cycle nest, so its tokens go unused; what `llvm.assume` is told goes unused too. */
function skipBundles(p: Parser, call: Value): void {
  if (!p.take(Token.OpenBracket)) return;
  do {
    const start = p.start;
    const tag = p.takeString();
    if (tag !== "convergencectrl" && (call.op !== Op.Intrinsic || call.type !== VOID)) {
      p.fail(`the operand bundle "${tag}" is not supported`, start);
    }
    p.skipGroup();
  } while (p.take(Token.Comma));
  p.expect(Token.CloseBracket);
}
