// Which values can be computed again, and which are the same on every trip of a cycle.

import type { Cycle, Value } from "../ir/body.ts";
import { Effect, type Intrinsic, Uniformity } from "../ir/intrinsics.ts";
import { Flag, Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { truncate } from "../lists.ts";

/** Its result depends on its operands alone: not on when it runs, nor on which lane or which other lanes do. */
export function isRepeatable(value: Value): boolean {
  const { op, flags } = value;
  if (op === Op.Phi || flags & Flag.Volatile) return false;
  if (op === Op.Load) {
    const { space } = value.args[0].type;
    const isConstant = space === AddressSpace.Constant || space === AddressSpace.Constant32;
    return value.imm2 === 0 && (isConstant || (space === AddressSpace.Global && (flags & Flag.Invariant) !== 0));
  }
  if (op !== Op.Intrinsic) return op < Op.Alloca;
  const row = value.data as Intrinsic;
  if (row.effects !== Effect.None || !row.speculatable) return false;
  return row.uniformity !== Uniformity.AlwaysDivergent && !readsOtherLanes(row);
}

/** It may read its operands in lanes that are not active. */
export const readsOtherLanes = (row: Intrinsic): boolean =>
  row.convergent || /^amdgcn\.(image|interp)\.|w[qw]m$/.test(row.name);

/** A search that meets more instructions than this gives up. */
export const LARGEST_EXPRESSION = 64;

const members: Value[] = [];

/** Whether a value of a cycle is the same on every trip. */
export function isInvariant(value: Value, cycle: Cycle): boolean {
  let holds = true;
  members.push(value);
  for (let next = 0; holds && next < members.length; next++) {
    const member = members[next];
    holds = isRepeatable(member) && members.length <= LARGEST_EXPRESSION;
    for (let i = 0; holds && i < member.args.length; i++) {
      const arg = member.args[i];
      if (arg.block !== null && cycle.contains(arg.block) && !members.includes(arg)) members.push(arg);
    }
  }
  truncate(members, 0);
  return holds;
}
