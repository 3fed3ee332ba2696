import { appended } from "../../lists.ts";
import { Block, Body, NO_ARGS, Value } from "../body.ts";
import type { Intrinsic } from "../intrinsics.ts";
import type { FunctionSymbol, Spellings } from "../module.ts";
import { Op } from "../ops.ts";
import { typeName } from "../type-name.ts";
import { VOID } from "../types.ts";
import { fillIn } from "../values.ts";
import { skipParamInfo } from "./attribute-syntax.ts";
import { readInstruction } from "./instruction-syntax.ts";
import { Word } from "./keywords.ts";
import { Token } from "./lexer.ts";
import { readAttachments } from "./metadata-syntax.ts";
import { type NameKey, NameTable } from "./names.ts";
import type { GlobalEntry, Parser } from "./parser.ts";
import { readType } from "./type-syntax.ts";

type Local = NameKey<Value | Block>;

/** False for what stands in for a name that has only been used. */
const isDefined = (local: Value | Block): boolean =>
  local instanceof Block ? local.index >= 0 : local.block !== null || local.op === Op.Argument;

/** Sizes the table of numbered names. */
const BYTES_PER_VALUE = 24;

/** Reads one definition as it is written: its blocks are in source order, and each phi's `data` lists its blocks. */
export class BodyReader {
  private readonly p: Parser;
  private readonly body: Body;
  private readonly spellings: Spellings | undefined;
  /** What the next unnamed value or block is called. */
  private nextNumber = 0;

  constructor(p: Parser, entry: GlobalEntry, spellings: Spellings | undefined) {
    this.p = p;
    this.body = new Body(entry.symbol as FunctionSymbol, p.source);
    this.spellings = spellings;
    const expected = ((entry.definitionEnd - entry.definitionAt) / BYTES_PER_VALUE) | 0;
    p.begin(entry.paramsAt, this.body, new NameTable(expected + this.body.symbol.params.length));
  }

  read(definitionAt: number): Body {
    const p = this.p;
    this.readParams();
    p.seek(definitionAt);
    p.expect(Token.OpenBrace);
    do this.readBlock();
    while (!p.at(Token.CloseBrace) && p.word !== Word.uselistorder);
    for (const local of p.forward) if (!isDefined(local)) p.fail(`${p.spellingAt(local.position)} is not defined`);
    p.endBody();
    return this.body;
  }

  /** The name that the current token defines. */
  private newName(): Local {
    const p = this.p;
    const name = p.locals.current(p);
    const known = p.locals.get(name);
    if (known !== undefined && isDefined(known)) p.fail(`${p.spellingAt(p.start)} is defined twice`);
    if (p.number >= 0) {
      if (p.number < this.nextNumber) p.fail(`unnamed values must count up: expected %${this.nextNumber} or more`);
      this.nextNumber = p.number + 1;
    }
    return name;
  }

  private takeName(): Local {
    const name = this.newName();
    this.p.next();
    return name;
  }

  private implicitName(): Local {
    return this.nextNumber++;
  }

  private readParams(): void {
    const { p, body } = this;
    const { valueType, params, paramNames } = body.symbol;
    for (let i = 0; i < valueType.members.length; i++) {
      p.next();
      const param = body.create(Op.Argument, valueType.members[i], NO_ARGS, p.start);
      param.imm = i;
      param.imm2 = params[i].attributes.has("inreg") ? 1 : 0;
      body.params.push(param);
      readType(p);
      skipParamInfo(p);
      const start = p.start;
      p.locals.set(p.at(Token.Local) ? this.takeName() : this.implicitName(), param);
      if (this.spellings) {
        const spelled = paramNames[i] ? p.source.slice(start, p.previousEnd) : `%${this.nextNumber - 1}`;
        this.spellings.set(param, `${typeName(param.type)} ${spelled}`);
      }
    }
  }

  private readLabel(): Block {
    const { p, body } = this;
    const start = p.start;
    const named = p.at(Token.Label);
    const name = named ? this.takeName() : this.implicitName();
    const block = p.locals.get(name) ?? new Block(0, start);
    if (!(block instanceof Block)) return p.fail("this label is used as a value", start);
    p.locals.set(name, block);
    block.index = body.blocks.length;
    block.position = start;
    body.blocks.push(block);
    this.spellings?.set(block, named ? p.source.slice(start, p.previousEnd - 1) : String(this.nextNumber - 1));
    return block;
  }

  private readBlock(): void {
    const p = this.p;
    const block = this.readLabel();
    for (;;) {
      while (p.take(Token.Hash)) p.skipGroup();
      const start = p.start;
      let name: Local | null = null;
      if (p.at(Token.Local)) {
        name = this.newName();
        p.skipToAssigned();
      } else if (p.at(Token.Label) || p.at(Token.CloseBrace)) {
        p.fail("the block before this does not end in a terminator");
      }
      let value = readInstruction(p, block);
      if (p.take(Token.Comma) || p.at(Token.MetadataName)) readAttachments(p, value);
      if (value.type !== VOID) value = this.define(name ?? this.implicitName(), value);
      else if (name !== null) p.fail("this instruction has no result to name", start);
      else if (value.op === Op.Intrinsic && (value.data as Intrinsic).isDebug) continue;
      if (this.spellings) this.spell(value, start, name !== null);
      value.block = block;
      if (value.op !== Op.Phi) block.values.push(value);
      else if (block.values.length === 0) block.phis = appended(block.phis, value);
      else p.fail("a phi must come before the other instructions of its block", value.position);
      if (value.op >= Op.Jump) return;
    }
  }

  /** Returns the value that the name stands for: the one that earlier uses hold, if there were any. */
  private define(name: Local, value: Value): Value {
    const p: Parser = this.p;
    const used = p.locals.get(name);
    if (used === undefined) {
      p.locals.set(name, value);
      return value;
    }
    if (!(used instanceof Value)) p.fail(`${p.spellingAt(used.position)} is a value, not a label`);
    if (used.type !== value.type) {
      p.fail(
        `${p.spellingAt(used.position)} has type ${typeName(value.type)}, but ${typeName(used.type)} is expected here`,
      );
    }
    return fillIn(used, value);
  }

  private spell(value: Value, start: number, named: boolean): void {
    const text = this.p.source.slice(start, this.p.previousEnd).replace(/(;[^\r\n"]*)?[\r\n]\s*/g, " ");
    this.spellings?.set(value, named || value.type === VOID ? text : `%${this.nextNumber - 1} = ${text}`);
  }
}
