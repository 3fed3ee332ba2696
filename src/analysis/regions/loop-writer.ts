// Rewrites a block with marked cycles around some of its instructions:
//
//   header:  keys; branch on MATCH to the pass, else to the latch
//   pass:    ...; branch on DONE to the exit, else to the latch
//   latch:   jump to the header

import { Block, type Body, NO_ARGS, type Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { I1, type Type, VOID } from "../../ir/types.ts";
import { listOf } from "../../lists.ts";
import { DONE, KEY, MATCH } from "./markers.ts";

export interface OpenLoop {
  keys: Value[];
  latch: Block;
}

/** The blocks that it adds are in no order. */
export class LoopWriter {
  /** The block that grows. */
  block!: Block;
  /** The source position that new values get. */
  position = 0;
  private readonly body: Body;

  constructor(body: Body) {
    this.body = body;
  }

  /** Empties a block and hands its instructions to `write`, which must `append` them all. */
  rewrite(block: Block, write: (value: Value) => void): void {
    const { values, succs } = block;
    this.block = block;
    block.values = listOf();
    for (const value of values) write(value);
    if (this.block === block) return;
    this.block.succs = succs;
    for (const succ of succs) succ.preds[succ.preds.indexOf(block)] = this.block;
  }

  append(value: Value): Value {
    value.block = this.block;
    this.block.values.push(value);
    return value;
  }

  open(indices: readonly Value[]): OpenLoop {
    const [header, pass, latch] = [this.addBlock(), this.addBlock(), this.addBlock()];
    this.leave(null, [header], latch);
    this.leave(null, [header], header);
    const keys = indices.map((index) => this.call(KEY, index.type, [index]));
    const pairs = indices.flatMap((index, slot) => [index, keys[slot]]);
    this.leave(this.call(MATCH, I1, pairs), [pass, latch], pass);
    return { keys, latch };
  }

  close({ latch }: OpenLoop): void {
    const exit = this.addBlock();
    this.leave(this.call(DONE, I1, NO_ARGS), [exit, latch], exit);
  }

  private addBlock(): Block {
    const block = new Block(this.body.blocks.length, this.position);
    this.body.blocks.push(block);
    return block;
  }

  private call(row: Intrinsic, type: Type, args: Value[]): Value {
    const call = this.body.create(Op.Intrinsic, type, args, this.position);
    call.data = row;
    return this.append(call);
  }

  /** Ends the block, and goes on writing in `next`. */
  private leave(condition: Value | null, succs: Block[], next: Block): void {
    const args = condition === null ? NO_ARGS : [condition];
    this.append(this.body.create(condition === null ? Op.Jump : Op.Branch, VOID, args, this.position));
    this.block.succs = succs;
    for (const succ of succs) succ.preds.push(this.block);
    this.block = next;
  }
}

/** An instruction like `model`, in no block, on other operands. */
export function copyWith(body: Body, model: Value, args: Value[]): Value {
  const copy = body.create(model.op, model.type, args, model.position);
  copy.flags = model.flags;
  copy.imm = model.imm;
  copy.imm2 = model.imm2;
  copy.data = model.data;
  copy.bound = model.bound;
  return copy;
}
