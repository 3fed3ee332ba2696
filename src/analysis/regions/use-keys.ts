// In a pass, each index equals its key. So the code of a region reads the keys instead, and computes again from them
// what was computed from the indices before the region. All that is then uniform.

import type { Block, Body, Cycle, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { listOf } from "../../lists.ts";
import { isRepeatable, LARGEST_EXPRESSION, readsOtherLanes } from "../invariance.ts";
import { variesAt } from "../uniformity.ts";
import { copyWith } from "./loop-writer.ts";
import { KEY, MATCH, markerOf, matchOf } from "./markers.ts";

/** Needs a uniformity analysis, which it keeps roughly current. That decides only what is worth computing again. */
export function useKeys(body: Body, cycle: Cycle): void {
  const pass = cycle.header.succs[0];
  const derived = new DerivedValues(body, cycle, pass);
  for (let index = pass.index; index < cycle.last.index; index++) {
    const block = body.blocks[index];
    for (const user of block.phis.concat(block.values)) {
      const { args } = user;
      for (let slot = 0; slot < args.length; slot++) {
        if (readsOwnLane(user, slot)) args[slot] = derived.standIn(args[slot]);
      }
      if (user.divergent && isRepeatable(user)) user.divergent = args.some((arg) => variesAt(arg, block));
    }
  }
  pass.values = derived.copies.concat(pass.values);
}

/** Another pass's lanes have other indices, and an operation that can see them must be given the original. */
function readsOwnLane(user: Value, slot: number): boolean {
  if (user.op === Op.InlineAsm) return false;
  if (user.op !== Op.Intrinsic) return true;
  const row = user.data as Intrinsic;
  if (row === KEY || row === MATCH || markerOf(user) || row.scalarOperands.includes(slot)) return true;
  if (row.name === "amdgcn.readlane" || row.name === "amdgcn.writelane") return slot === 1;
  if (row.name === "amdgcn.readfirstlane" || row.name === "amdgcn.ballot") return true;
  return !readsOtherLanes(row);
}

class DerivedValues {
  /** What has to be computed at the top of the pass, in order. */
  readonly copies: Value[] = listOf();
  private readonly body: Body;
  private readonly cycle: Cycle;
  private readonly pass: Block;
  /** Null for a value that can differ within a pass. */
  private readonly known = new Map<Value, Value | null>();

  constructor(body: Body, cycle: Cycle, pass: Block) {
    this.body = body;
    this.cycle = cycle;
    this.pass = pass;
    const { args } = matchOf(cycle)!;
    for (let slot = 0; slot < args.length; slot += 2) {
      if (variesAt(args[slot], cycle.header)) this.known.set(args[slot], args[slot + 1]);
    }
  }

  standIn(value: Value): Value {
    return value.block !== null && this.cycle.contains(value.block) ? value : (this.derive(value, 0) ?? value);
  }

  /** A uniform value that equals `value` in the lanes of a pass. */
  private derive(value: Value, depth: number): Value | null {
    let result = this.known.get(value);
    if (result !== undefined) return result;
    if (!variesAt(value, this.cycle.header)) return value;
    result = value.block !== null && isRepeatable(value) && depth < LARGEST_EXPRESSION ? this.copy(value, depth) : null;
    this.known.set(value, result);
    return result;
  }

  private copy(value: Value, depth: number): Value | null {
    const args: Value[] = [];
    for (const arg of value.args) {
      const standIn = this.derive(arg, depth + 1);
      if (standIn === null) return null;
      args.push(standIn);
    }
    const copy = copyWith(this.body, value, args);
    copy.block = this.pass;
    copy.divergent = false;
    this.copies.push(copy);
    return copy;
  }
}
