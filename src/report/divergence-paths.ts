// Finds, for each divergent value, the last step of a shortest path to it from a source of divergence.
import { isInvariant } from "../analysis/invariance.ts";
import { JoinFinder, type JoinListener } from "../analysis/joins.ts";
import { Cause } from "../analysis/uniformity.ts";
import type { Causes } from "../analysis/uniformity-report.ts";
import type { Block, Body, Cycle, Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { sameValue } from "../ir/values.ts";

export interface Step {
  cause: Cause;
  /** An operand or a branch; null for a source. */
  from: Value | null;
  /** The operand that comes out of the cycle whose exit `from` is. */
  carried?: Value;
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}

/** A breadth-first search. The analysis has settled which values are divergent; this only picks among their causes. */
export class PathFinder implements JoinListener {
  /** In the order of their distance, so it is the search's queue too. */
  private readonly steps = new Map<Value, Step>();
  private readonly body: Body;
  private readonly causes: Causes;
  private readonly dependents = new Map<Value, [user: Value, cause: Cause][]>();
  /** The uses after each cycle of what changes in it. */
  private readonly lateUses = new Map<Cycle, [user: Value, operand: Value][]>();
  /** The one that is being followed. */
  private branch: Value | null = null;

  constructor(body: Body, causes: Causes) {
    this.body = body;
    this.causes = causes;
  }

  run(): Map<Value, Step> {
    for (const [value, { cause, culprit }] of this.causes) {
      if (cause === Cause.Source) this.reach(value, { cause, from: null });
      else this.noteUses(value);
      if (cause === Cause.Irreducible) append(this.dependents, culprit!, [value, cause]);
    }
    let joins: JoinFinder | undefined;
    for (const value of this.steps.keys()) {
      for (const [user, cause] of this.dependents.get(value) ?? []) this.reach(user, { cause, from: value });
      if (value.op < Op.Jump || value.block!.succs.length < 2) continue;
      this.branch = value;
      joins ??= new JoinFinder(this.body, this);
      joins.followBranch(value.block!);
      while (joins.followExits());
    }
    // What the analysis assumed when a graph was too costly to follow.
    for (const [value, { cause, culprit }] of this.causes) this.reach(value, { cause, from: culprit });
    return this.steps;
  }

  onJoin(block: Block): void {
    for (const phi of block.phis) {
      const inputs = phi.args.filter(({ op }) => op !== Op.Undef);
      if (inputs.some((input) => !sameValue(input, inputs[0])))
        this.reach(phi, { cause: Cause.Join, from: this.branch });
    }
  }

  onDivergentExit(cycle: Cycle): void {
    for (const [user, carried] of this.lateUses.get(cycle) ?? [])
      this.reach(user, { cause: Cause.Temporal, from: this.branch, carried });
    this.lateUses.delete(cycle);
  }

  private noteUses(user: Value): void {
    for (const arg of user.args) {
      if (this.causes.has(arg)) append(this.dependents, arg, [user, Cause.Operand]);
      for (let cycle = arg.block?.cycle; cycle && !cycle.contains(user.block!); cycle = cycle.parent) {
        if (cycle.divergentExit && !isInvariant(arg, cycle)) append(this.lateUses, cycle, [user, arg]);
      }
    }
  }

  private reach(value: Value, step: Step): void {
    if (this.causes.has(value) && !this.steps.has(value)) this.steps.set(value, step);
  }
}
