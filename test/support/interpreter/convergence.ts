// Says which executions of an instruction belong together in a wave, and in what order they come.
import type { Block, Body, Cycle, Value } from "../../../src/ir/body.ts";
import type { Intrinsic } from "../../../src/ir/intrinsics.ts";
import { Op } from "../../../src/ir/ops.ts";

export const intrinsicName = (value: Value): string =>
  value.op === Op.Intrinsic ? (value.data as Intrinsic).name : "";

/** A cycle, a waterfall region or a call that a work-item is in. */
interface Scope {
  owner: Cycle | Value;
  /** Where it starts in its function. */
  place: [block: number, step: number];
  /** The trip, the pass or the callee. */
  instance: number;
}

/** Lanes run an instruction together if their paths to it are equal. Paths sort in the order in which a wave runs. */
export type Path = number[];

export function comparePaths(a: Path, b: Path): number {
  const at = a.findIndex((step, index) => step !== b[index]);
  return at < 0 || at >= b.length ? a.length - b.length : a[at] - b[at];
}

const placeOf = (value: Value): [number, number] => {
  const { index, phis, values } = value.block!;
  return [index, value.op === Op.Phi ? phis.indexOf(value) : phis.length + values.indexOf(value)];
};

/** Where one work-item is. Lanes meet again as early as they can, and a trip ends at each return to a header. */
export class Whereabouts {
  private readonly scopes: Scope[] = [];

  pathTo(value: Value): Path {
    return [...this.scopes.flatMap(({ place, instance }) => [...place, instance]), ...placeOf(value)];
  }

  enter(value: Value, instance: number): void {
    this.scopes.push({ owner: value, place: placeOf(value), instance });
  }

  leave(value: Value): void {
    this.scopes.length = this.scopes.findLastIndex(({ owner }) => owner === value);
  }

  follow(from: Block, to: Block): void {
    for (let cycle = from.cycle; cycle && !cycle.contains(to); cycle = cycle.parent) this.scopes.pop();
    const entered: Scope[] = [];
    for (let cycle = to.cycle; cycle && !cycle.contains(from); cycle = cycle.parent) {
      entered.unshift({ owner: cycle, place: [cycle.header.index, -1], instance: 0 });
    }
    if (to.index <= from.index) this.scopes.at(-1)!.instance++;
    this.scopes.push(...entered);
  }
}

export interface Region {
  /** The last `begin` of its chain. */
  opener: Value;
  /** Lanes share a pass if all of these are equal. */
  indices: Value[];
  closer: Value;
}

const MARKER = "amdgcn.waterfall.";
const isBegin = (value: Value): boolean => intrinsicName(value) === `${MARKER}begin`;
const isLastUse = (value: Value): boolean => intrinsicName(value).startsWith(`${MARKER}last.use`);
const isCloser = (value: Value): boolean =>
  isLastUse(value) || /^amdgcn\.waterfall\.(loop\.)?end$/.test(intrinsicName(value));

/** The waterfall regions of a function whose markers are well formed, inner ones first. */
export function findRegions(body: Body): Region[] {
  const values = body.blocks.flatMap((block) => block.values);
  const begins = values.filter(isBegin);
  const chainOf = (token: Value): Value[] => (isBegin(token) ? [...chainOf(token.args[0]), token] : []);
  return begins
    .filter((begin) => !begins.some((other) => other.args[0] === begin))
    .flatMap((opener) => {
      const chain = chainOf(opener);
      const closes = (value: Value): boolean => isCloser(value) && chain.includes(value.args[0]);
      const closer = values.findLast(
        (value) => closes(value) || value.args.some((arg) => isLastUse(arg) && closes(arg)),
      );
      return closer ? [{ opener, indices: chain.map(({ args }) => args.at(-1)!), closer }] : [];
    })
    .reverse();
}
