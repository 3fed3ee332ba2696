// Compares the statistics of two sets of functions.
import type { FunctionStats } from "./function-stats.ts";

/** Less is better in all but occupancy. */
const MEASURES = {
  instructions: ({ instructions }) => instructions,
  size: ({ size }) => size,
  vgprs: ({ vgprs }) => vgprs,
  sgprs: ({ sgprs }) => sgprs,
  spilledVgprs: ({ spilledVgprs }) => spilledVgprs,
  spilledSgprs: ({ spilledSgprs }) => spilledSgprs,
  scratch: ({ scratch }) => scratch,
  lds: ({ lds }) => lds,
  // Only what the hardware starts has waves of its own.
  occupancy: ({ isKernel, occupancy }) => (isKernel ? occupancy.waves : null),
  valu: ({ mix }) => mix.valu + mix.matrix,
  salu: ({ mix }) => mix.salu,
  memory: ({ mix }) => mix.smem + mix.vmem + mix.lds,
  branch: ({ mix }) => mix.branch,
} satisfies Record<string, (stats: FunctionStats) => number | null>;

export type Measure = keyof typeof MEASURES;

export interface MeasureChange {
  measure: Measure;
  before: number;
  after: number;
}

export interface StatsComparison {
  /** The functions that both sides have, each with the measures that differ. */
  functions: { name: string; changes: MeasureChange[] }[];
  /** Sums over those functions, and in how many each measure got better or worse. */
  totals: (MeasureChange & { better: number; worse: number })[];
  onlyBefore: string[];
  onlyAfter: string[];
}

/** Pairs functions by name. A measure that either of a pair lacks is left out for that pair. */
export function compareStats(before: readonly FunctionStats[], after: readonly FunctionStats[]): StatsComparison {
  const unpaired = new Map(after.map((stats) => [stats.name, stats]));
  const totals = (Object.keys(MEASURES) as Measure[]).map((measure) => ({
    measure,
    before: 0,
    after: 0,
    better: 0,
    worse: 0,
  }));
  const functions: StatsComparison["functions"] = [];
  const onlyBefore: string[] = [];
  for (const old of before) {
    const fresh = unpaired.get(old.name);
    if (fresh === undefined) {
      onlyBefore.push(old.name);
      continue;
    }
    unpaired.delete(old.name);
    const changes: MeasureChange[] = [];
    for (const total of totals) {
      const { measure } = total;
      const [was, is] = [MEASURES[measure](old), MEASURES[measure](fresh)];
      if (was === null || is === null) continue;
      total.before += was;
      total.after += is;
      if (was === is) continue;
      const change = { measure, before: was, after: is };
      total[isBetter(change) ? "better" : "worse"]++;
      changes.push(change);
    }
    functions.push({ name: old.name, changes });
  }
  return { functions, totals, onlyBefore, onlyAfter: [...unpaired.keys()] };
}

export const isBetter = ({ measure, before, after }: MeasureChange): boolean =>
  measure === "occupancy" ? after > before : after < before;
