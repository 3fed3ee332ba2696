// Builds SSA form for variables that instructions read and write: phis at iterated dominance frontiers, then renaming.

import { type Block, type Body, NO_ARGS, type Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import type { Type } from "../../ir/types.ts";
import { listOf, mapped, slotsFor } from "../../lists.ts";

export class Variable {
  readonly type: Type;
  /** The blocks that write it, in order. */
  readonly writers: Block[] = listOf();
  /** Some block reads it before writing it. */
  crossesBlocks = false;
  /** Its value at the point that renaming has reached. */
  value: Value | null = null;

  constructor(type: Type) {
    this.type = type;
  }

  /** Accesses must be noted in the order of the code. */
  note(block: Block, isWrite: boolean): void {
    if (this.writers.at(-1) === block) return;
    if (isWrite) this.writers.push(block);
    else this.crossesBlocks = true;
  }
}

function findFrontiers(blocks: Block[]): Block[][] {
  const frontiers: Block[][] = mapped(blocks, () => []);
  for (const join of blocks) {
    if (join.preds.length < 2) continue;
    for (const pred of join.preds) {
      for (let at = pred; at !== join.dominator && frontiers[at.index].at(-1) !== join; at = at.dominator!) {
        frontiers[at.index].push(join);
      }
    }
  }
  return frontiers;
}

export class Renamer {
  private readonly body: Body;
  /** By block. */
  private readonly phis: [Variable, Value][][];
  /** Earlier values, to restore on leaving a block's part of the dominator tree. */
  private readonly undo: [Block, Variable, Value | null][] = [];
  private block: Block;

  constructor(body: Body, variables: Variable[]) {
    const { blocks } = body;
    this.body = body;
    this.block = blocks[0];
    this.phis = mapped(blocks, () => []);
    const frontiers = findFrontiers(blocks);
    for (const variable of variables) {
      const work = variable.crossesBlocks ? variable.writers.slice() : [];
      while (work.length > 0) {
        for (const join of frontiers[work.pop()!.index]) {
          if (this.phis[join.index].at(-1)?.[0] === variable) continue;
          const phi = body.create(Op.Phi, variable.type, slotsFor<Value>(join.preds.length, null!), join.position);
          phi.block = join;
          join.phis.push(phi);
          this.phis[join.index].push([variable, phi]);
          work.push(join);
        }
      }
    }
  }

  read(variable: Variable): Value {
    return variable.value ?? this.body.create(Op.Undef, variable.type, NO_ARGS, 0);
  }

  write(variable: Variable, value: Value): void {
    this.undo.push([this.block, variable, variable.value]);
    variable.value = value;
  }

  /** Has `rewrite` go through each block with `read` and `write`, dominators first. */
  run(rewrite: (block: Block) => void): void {
    const { undo, body } = this;
    const edges: [Block, number][][] = mapped(body.blocks, () => []);
    for (const join of body.blocks) {
      if (this.phis[join.index].length > 0)
        for (const [i, pred] of join.preds.entries()) edges[pred.index].push([join, i]);
    }
    for (const block of body.blocks.toSorted((a, b) => a.treeStart - b.treeStart)) {
      while (undo.length > 0 && !undo[undo.length - 1][0].dominates(block)) {
        const [, variable, value] = undo.pop()!;
        variable.value = value;
      }
      this.block = block;
      for (const [variable, phi] of this.phis[block.index]) this.write(variable, phi);
      rewrite(block);
      for (const [join, edge] of edges[block.index]) {
        for (const [variable, phi] of this.phis[join.index]) phi.args[edge] = this.read(variable);
      }
    }
  }
}
