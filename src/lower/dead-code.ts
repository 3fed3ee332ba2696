// Removes phis that choose nothing, and all that no side effect depends on.
import { IntTable } from "../analysis/int-table.ts";
import type { Body, Value } from "../ir/body.ts";
import { Flag, Op, Ordering, orderingOf } from "../ir/ops.ts";
import { isRemovableCall } from "./effects.ts";
import { isSame } from "./values.ts";

export function hasSideEffects(value: Value): boolean {
  const { op } = value;
  if (op < Op.Load) return false;
  if (op === Op.Load) return (value.flags & Flag.Volatile) !== 0 || orderingOf(value.imm2) > Ordering.Unordered;
  return !isRemovableCall(value);
}

/** Follows replacements, and shortens the chain for the next time. */
export function current(value: Value): Value {
  let last = value;
  while (last.replacement !== null) last = last.replacement;
  for (let link = value; link !== last; ) {
    const next = link.replacement!;
    link.replacement = last;
    link = next;
  }
  return last;
}

/** The one input of a phi other than itself, or null. */
function onlyInput(phi: Value): Value | null {
  let only: Value | null = null;
  for (let i = 0; i < phi.args.length; i++) {
    const input = current(phi.args[i]);
    if (input === phi) continue;
    if (only !== null && !isSame(input, only)) return null;
    only = input;
  }
  return only;
}

/** A round settles one more level of nested cycles. */
function replaceTrivialPhis(body: Body): void {
  for (let again = true; again; ) {
    again = false;
    for (const block of body.blocks) {
      for (const phi of block.phis) {
        if (phi.replacement !== null) continue;
        phi.replacement = onlyInput(phi);
        if (phi.replacement !== null && block.cycle !== null) again = true;
      }
    }
  }
}

const liveTable = new IntTable();

function keepLive(values: Value[], live: Int32Array): void {
  let kept = 0;
  for (let i = 0; i < values.length; i++) if (live[values[i].id] !== 0) values[kept++] = values[i];
  if (kept < values.length) values.length = kept;
}

export function removeDeadCode(body: Body): void {
  const { blocks } = body;
  if (blocks.length > 1) replaceTrivialPhis(body);
  const live = liveTable.filled(body.valueCount, 0);
  const work: Value[] = [];
  for (const block of blocks) {
    const { values } = block;
    for (let i = 0; i < values.length; i++) {
      if (!hasSideEffects(values[i])) continue;
      live[values[i].id] = 1;
      work.push(values[i]);
    }
  }
  while (work.length > 0) {
    const { args } = work.pop()!;
    for (let i = 0; i < args.length; i++) {
      let arg = args[i];
      if (arg.replacement !== null) arg = args[i] = current(arg);
      if (arg.block === null || live[arg.id] !== 0) continue;
      live[arg.id] = 1;
      work.push(arg);
    }
  }
  for (const block of blocks) {
    keepLive(block.phis, live);
    keepLive(block.values, live);
  }
}
