// Turns allocas into SSA values. It runs before legalization, which folds away the casts and shifts made here.

import type { Block, Body, Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { I32, type Type, TypeKind, VOID, vectorType } from "../../ir/types.ts";
import { listOf } from "../../lists.ts";
import { current } from "../dead-code.ts";
import { integerOf, isComposite, log2, memberOffset, partCount, partType } from "../values.ts";
import { type Address, findStackObjects, intrinsicName, transferType, variableAt } from "./stack-objects.ts";
import { Renamer } from "./variables.ts";

/** Each round frees the allocas whose addresses the last one kept in variables. */
const MAX_ROUNDS = 4;

class Promoter {
  private readonly body: Body;
  private readonly addresses: (Address | undefined)[];
  private readonly renamer: Renamer;
  private block: Block;
  private position = 0;

  constructor(body: Body, addresses: (Address | undefined)[], renamer: Renamer) {
    this.body = body;
    this.addresses = addresses;
    this.renamer = renamer;
    this.block = body.blocks[0];
  }

  rewrite(block: Block): void {
    const { values } = block;
    this.block = block;
    block.values = listOf();
    for (const value of values) {
      this.position = value.position;
      if (!this.replace(value)) block.values.push(value);
    }
  }

  private addressOf(pointer: Value): Address | null {
    const address = pointer.id < this.addresses.length ? this.addresses[pointer.id] : undefined;
    return address === undefined || address.object.escapes ? null : address;
  }

  private replace(value: Value): boolean {
    const { op, args, type } = value;
    const made = this.addressOf(value);
    // An address that is left counts from the start of its object.
    if (made !== null && !Number.isNaN(made.offset)) value.replacement = this.body.constant(type, made.offset);
    else if (made !== null || !args.some((arg) => this.addressOf(arg) !== null)) return false;
    else if (op === Op.Load) value.replacement = this.load(args[0], type, value.imm);
    else if (op === Op.Store) this.store(args[1], args[0], value.imm);
    else if (intrinsicName(value).startsWith("memset"))
      this.store(args[0], this.repeated(args[1], transferType(value)!), 1);
    else if (transferType(value) !== null)
      this.store(args[0], this.load(args[1], transferType(value)!, value.imm2), value.imm);
    return true;
  }

  private add(op: Op, type: Type, args: Value[], data: unknown = null): Value {
    const value = this.body.create(op, type, args, this.position);
    value.block = this.block;
    value.data = data;
    this.block.values.push(value);
    return value;
  }

  private repeated(byte: Value, type: Type): Value {
    return this.body.bigConstant(type, (((1n << BigInt(type.bits)) - 1n) / 255n) * BigInt(byte.imm));
  }

  /** The same low bits in a type of any size. */
  private cast(x: Value, type: Type): Value {
    const from = x.type;
    if (from === type) return x;
    const unpointed = (of: Type) =>
      of.kind === TypeKind.Vector ? vectorType(integerOf(of.element.bits), of.count) : integerOf(of.bits);
    if (from.element.kind === TypeKind.Pointer) return this.cast(this.add(Op.PtrToInt, unpointed(from), [x]), type);
    if (type.element.kind === TypeKind.Pointer) return this.add(Op.IntToPtr, type, [this.cast(x, unpointed(type))]);
    if (from.bits === type.bits) return this.add(Op.BitCast, type, [x]);
    const resized = this.add(type.bits < from.bits ? Op.Trunc : Op.ZExt, integerOf(type.bits), [
      this.cast(x, integerOf(from.bits)),
    ]);
    return this.cast(resized, type);
  }

  private shift(op: Op, x: Value, bytes: number): Value {
    return bytes === 0 ? x : this.add(op, x.type, [x, this.body.bigConstant(x.type, BigInt(8 * bytes))]);
  }

  /** The bytes of some pieces in a row, each with its offset. */
  private concatenate(pieces: [Value, number][], type: Type): Value {
    if (pieces.length === 1) return this.cast(pieces[0][0], type);
    const whole = integerOf(8 * type.storeSize);
    const placed = pieces.map(([piece, offset]) => this.shift(Op.Shl, this.cast(piece, whole), offset));
    return this.cast(
      placed.reduce((low, high) => this.add(Op.Or, whole, [low, high])),
      type,
    );
  }

  private slice(x: Value, offset: number, type: Type): Value {
    return this.cast(
      offset === 0 ? x : this.shift(Op.LShr, this.cast(x, integerOf(8 * x.type.storeSize)), offset),
      type,
    );
  }

  /** The index of the element `skipped` bytes past a pointer into an object that is held as a vector. */
  private indexOf(pointer: Value, { object, offset }: Address, skipped: number): Value {
    const int = (number: number) => this.body.constant(I32, number);
    if (!Number.isNaN(offset)) return int((offset + skipped) / object.elementSize);
    const first = this.add(Op.LShr, I32, [this.add(Op.PtrToInt, I32, [pointer]), int(log2(object.elementSize))]);
    return this.add(Op.Add, I32, [first, int(skipped / object.elementSize)]);
  }

  private load(pointer: Value, type: Type, align: number, skipped = 0): Value {
    const address = this.addressOf(pointer);
    if (address === null) return Object.assign(this.add(Op.Load, type, [pointer]), { imm: align || 1 });
    if (isComposite(type)) {
      const member = (_: unknown, i: number) =>
        this.load(pointer, partType(type, i), align, skipped + memberOffset(type, i));
      return this.add(Op.Aggregate, type, Array.from({ length: partCount(type) }, member));
    }
    const { object } = address;
    const { variables, bounds, elementSize } = object;
    const pieces: [Value, number][] = [];
    if (elementSize > 0) {
      const vector = this.renamer.read(variables[0]);
      for (let at = 0; at < type.storeSize; at += elementSize) {
        pieces.push([
          this.add(Op.ExtractElement, vector.type.element, [vector, this.indexOf(pointer, address, skipped + at)]),
          at,
        ]);
      }
    } else {
      const start = address.offset + skipped;
      for (let i = variableAt(object, start); bounds[i] < start + type.storeSize; i++) {
        pieces.push([this.renamer.read(variables[i]), bounds[i] - start]);
      }
    }
    return this.concatenate(pieces, type);
  }

  private store(pointer: Value, x: Value, align: number, skipped = 0): void {
    const { type } = x;
    const { renamer } = this;
    const address = this.addressOf(pointer);
    if (address === null) this.add(Op.Store, VOID, [x, pointer]).imm = align || 1;
    else if (isComposite(type)) {
      for (let i = 0; i < partCount(type); i++) {
        this.store(
          pointer,
          this.add(Op.ExtractValue, partType(type, i), [x], [i]),
          align,
          skipped + memberOffset(type, i),
        );
      }
    } else if (address.object.elementSize > 0) {
      const [variable] = address.object.variables;
      for (let at = 0; at < type.storeSize; at += address.object.elementSize) {
        const operands = [
          renamer.read(variable),
          this.slice(x, at, variable.type.element),
          this.indexOf(pointer, address, skipped + at),
        ];
        renamer.write(variable, this.add(Op.InsertElement, variable.type, operands));
      }
    } else {
      const { variables, bounds } = address.object;
      const start = address.offset + skipped;
      for (let i = variableAt(address.object, start); bounds[i] < start + type.storeSize; i++) {
        renamer.write(variables[i], this.slice(x, bounds[i] - start, variables[i].type));
      }
    }
  }
}

/** Points every operand at its replacement. */
export function applyReplacements(body: Body): void {
  for (const block of body.blocks) {
    for (const list of [block.phis, block.values]) {
      for (const { args } of list) for (let i = 0; i < args.length; i++) args[i] = current(args[i]);
    }
  }
}

/** With `indexed`, small arrays with dynamic indices become vectors too. Says whether any alloca went. */
export function promoteAllocas(body: Body, indexed: boolean): boolean {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { objects, addresses } = findStackObjects(body, indexed);
    if (objects.every((object) => object.escapes)) return round > 0;
    const variables = objects.flatMap((object) => object.variables);
    const renamer = new Renamer(body, variables);
    const promoter = new Promoter(body, addresses, renamer);
    renamer.run((block) => promoter.rewrite(block));
    applyReplacements(body);
    if (!objects.some((object) => object.isStored)) break;
  }
  return true;
}
