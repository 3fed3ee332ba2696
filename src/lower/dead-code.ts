// Removes phis that choose nothing, and all that no side effect depends on.

import { IntTable } from "../analysis/int-table.ts";
import type { Body, Value } from "../ir/body.ts";
import { Flag, Op, Ordering, orderingOf } from "../ir/ops.ts";
import { truncate } from "../lists.ts";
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

enum State {
  Unseen,
  Live,
  /** The sweep has passed it, and only a back edge can still bring it to life. */
  Passed,
}

const stateTable = new IntTable();

/** Operands that turn out live after the sweep has passed them. */
const revived: Value[] = [];

function markOperands({ args }: Value, states: Int32Array): void {
  for (let i = 0; i < args.length; i++) {
    let arg = args[i];
    if (arg.replacement !== null) arg = args[i] = current(arg);
    if (arg.block === null) continue;
    if (states[arg.id] === State.Passed) revived.push(arg);
    states[arg.id] = State.Live;
  }
}

/** Says whether any of them looks dead. */
function sweep(values: Value[], states: Int32Array): boolean {
  let hasDead = false;
  for (let i = values.length - 1; i >= 0; i--) {
    const value = values[i];
    const isLive = states[value.id] === State.Live || hasSideEffects(value);
    states[value.id] = isLive ? State.Live : State.Passed;
    if (isLive) markOperands(value, states);
    else hasDead = true;
  }
  return hasDead;
}

function keepLive(values: Value[], states: Int32Array): void {
  let kept = 0;
  for (let i = 0; i < values.length; i++) if (states[values[i].id] === State.Live) values[kept++] = values[i];
  truncate(values, kept);
}

export function removeDeadCode(body: Body): void {
  const { blocks } = body;
  if (blocks.length > 1) replaceTrivialPhis(body);
  const states = stateTable.filled(body.valueCount, State.Unseen);
  const withDead: Value[][] = [];
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { values, phis } = blocks[index];
    if (sweep(values, states)) withDead.push(values);
    if (phis.length > 0 && sweep(phis, states)) withDead.push(phis);
  }
  while (revived.length > 0) markOperands(revived.pop()!, states);
  for (const values of withDead) keepLive(values, states);
}
