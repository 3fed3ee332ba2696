// Looks for launches that the reference runs soundly, and that together reach as much of a kernel as possible.
import type { Finding } from "../emulator/findings.ts";
import type { Noise } from "../emulator/noise.ts";
import { type AnyLaunch, differences, type ObserveOptions, type Outcome, observe } from "./outcome.ts";
import { pick } from "./values.ts";

/** Launches that reach nothing new still bring other values, so this many are kept anyway. */
const SPARE_LAUNCHES = 4;
/** The search ends once it has executed this many wave instructions for each try that it may make. */
const WORK_PER_TRY = 50_000;
/** Below this share of the code, a search that makes no progress still uses all its tries. */
const FAIR_SHARE = 2 / 3;
/** How many launches whose lanes race are kept, for code that no other launch reaches. */
const MAX_COLLIDING = 8;
/** A race may show under few orders of waves, so the reference runs under more before the code gets the blame. */
const LAST_VARIANT = 9;
const MAX_REPAIRS = 6;
/** After this many tries without a sound launch, the next ones may run for as long as the step limit allows. */
const HASTY_TRIES = 2;

/** Makes up the launches of one kernel or shader. */
export interface Maker<L extends AnyLaunch> {
  /** How many first guesses it has. */
  readonly guesses: number;
  guess(index: number): L;
  /** A launch that differs from another in one thing or a few. */
  vary(launch: L): L;
  /** The same launch with another of the possible work-groups, if there are that many. */
  reshape(launch: L, shape: number): L | null;
  /** The same launch with more memory, if a finding shows that this would help. */
  repair(launch: L, finding: Finding): L | null;
  /** The latest launch reached new code, so what it changed is worth changing again. */
  reward(): void;
}

export interface Budget {
  tries: number;
  stepLimit: number;
  /** The search may end once it has reached this many of the reference's instructions. */
  enough: number;
}

export interface Trial {
  launch: AnyLaunch;
  expected: Outcome;
  /** Lanes race in it. It counts if the two sides agree, and proves nothing if they don't. */
  collides?: boolean;
}

/** The reference's code, and the launches of one kernel that it runs well enough to judge by. */
export class Reference {
  readonly trials: Trial[] = [];
  /** Why launches were set aside, in order. */
  readonly discarded: string[] = [];
  work = 0;
  private readonly code: Uint8Array;
  private readonly options: ObserveOptions & { seed: number };

  constructor(code: Uint8Array, options: ObserveOptions & { seed: number }) {
    this.code = code;
    this.options = options;
  }

  /** Each `variant` has its own noise and order of waves. The first two orders are opposite, which shows most races. */
  run(launch: AnyLaunch, variant = 0, stepLimit = this.options.stepLimit): Outcome {
    const outcome = observe(this.code, launch, {
      ...this.options,
      stepLimit,
      seed: this.options.seed + variant,
      bias: [-1, 1][variant],
      findsCollisions: variant === 1,
    });
    this.work += outcome.cost.instructions;
    return outcome;
  }

  /** Why a launch can't be judged by, if any of the variants from `first` to `last` shows a reason. */
  private doubt(trial: Trial, first: number, last: number): string | null {
    const { launch, expected } = trial;
    if (expected.fault !== null) return expected.fault;
    if (!expected.wrote) return "it writes nothing";
    for (let variant = first; variant <= last; variant++) {
      const again = this.run(launch, variant);
      if (again.fault !== null) return again.fault;
      trial.collides ||= again.collides;
      if (differences(again, expected).length > 0) return "it varies with the initial noise or the order of waves";
    }
    return null;
  }

  /** Why the code may disagree on a launch through no fault. */
  excuse(trial: Trial): string | null {
    return trial.collides ? "two lanes of a wave store to the same bytes" : this.doubt(trial, 2, LAST_VARIANT);
  }

  /** Whether a launch can be judged by. If not, it counts as discarded. */
  accepts(trial: Trial): boolean {
    const doubt = this.doubt(trial, 1, 1);
    if (doubt !== null) this.discarded.push(doubt);
    return doubt === null;
  }
}

export function search<L extends AnyLaunch>(reference: Reference, maker: Maker<L>, noise: Noise, budget: Budget): void {
  const { tries, stepLimit, enough } = budget;
  const covered = new Set<number>();
  /** The part of that which ran in launches with varied results. */
  const wellCovered = new Set<number>();
  /** Launches to vary: those that reached new code. */
  const parents: L[] = [];
  /** Of the launches that were discarded, the one that reached most that is not covered. */
  let nearMiss: { launch: L; reached: Set<number> } | undefined;
  /** The next work-group to try it with. */
  let shape = 0;
  const gainOf = (reached: Set<number>, known = covered): number => {
    let gain = 0;
    for (const address of reached) if (!known.has(address)) gain++;
    return gain;
  };
  const next = (attempt: number): L => {
    if (attempt < maker.guesses) return maker.guess(attempt);
    // The code may assume a shape of work-group that nothing states.
    if (nearMiss && parents.length === 0) return maker.reshape(nearMiss.launch, shape++) ?? maker.vary(nearMiss.launch);
    return maker.vary(nearMiss && noise.below(3) === 0 ? nearMiss.launch : pick(noise, parents));
  };
  const colliding: Trial[] = [];
  let spares = 0;
  let lastGain = 0;

  for (let attempt = 0; attempt < tries; attempt++) {
    if (attempt - lastGain >= tries / 3 + maker.guesses && wellCovered.size >= enough * FAIR_SHARE) break;
    if (reference.work > tries * WORK_PER_TRY) break;
    if (wellCovered.size >= enough && spares === SPARE_LAUNCHES) break;
    let launch = next(attempt);

    // Most launches that run far longer than those that worked have taken a float for a count.
    const longest = Math.max(0, ...reference.trials.map(({ expected }) => expected.cost.instructions));
    const isStuck = longest === 0 && attempt >= HASTY_TRIES;
    const limit = isStuck ? stepLimit : Math.min(stepLimit, Math.max(stepLimit / 10, 4 * longest));
    let expected = reference.run(launch, 0, Math.ceil(limit));
    for (let repairs = 0; repairs < MAX_REPAIRS && expected.findings.length > 0; repairs++) {
      const repaired = maker.repair(launch, expected.findings[0]);
      if (repaired === null) break;
      launch = repaired;
      expected = reference.run(launch, 0, Math.ceil(limit));
    }
    const gain = gainOf(expected.reached);
    const isNew = gain > 0 || (!expected.isMonotonous && gainOf(expected.reached, wellCovered) > 0);
    const wantsSpare = spares < SPARE_LAUNCHES && attempt >= maker.guesses;
    if (!isNew && expected.fault === null && !wantsSpare) continue;
    const trial: Trial = { launch, expected };
    const isAccepted = reference.accepts(trial);
    if (isAccepted) (trial.collides ? colliding : reference.trials).push(trial);
    if (!isAccepted || trial.collides) {
      const best = nearMiss ? gainOf(nearMiss.reached) : 0;
      if (gain > best) shape = 0;
      if (gain >= best) nearMiss = { launch, reached: expected.reached };
    } else if (!isNew) spares++;
    else {
      for (const address of expected.reached) covered.add(address);
      if (!expected.isMonotonous) for (const address of expected.reached) wellCovered.add(address);
      parents.push(launch);
      maker.reward();
      lastGain = attempt;
      if (nearMiss && gainOf(nearMiss.reached) === 0) nearMiss = undefined;
    }
  }
  colliding.sort((a, b) => gainOf(b.expected.reached) - gainOf(a.expected.reached));
  for (const trial of colliding.slice(0, MAX_COLLIDING)) {
    if (gainOf(trial.expected.reached) === 0) continue;
    reference.trials.push(trial);
    for (const address of trial.expected.reached) covered.add(address);
  }
}
