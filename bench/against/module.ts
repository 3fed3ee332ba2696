// Compares one module: by a search for launches the first time, and then by replaying them.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { coverageOf, instructionAddresses } from "../../src/compare/coverage.ts";
import type { Cost, Costs, Coverage, Disagreement } from "../../src/compare/index.ts";
import { type AnyLaunch, observe, totalCost } from "../../src/compare/outcome.ts";
import { Image } from "../../src/emulator/image.ts";
import { compare, compile } from "../../src/index.ts";
import { withExactFloats, withoutUndefined, withProbes } from "../../test/compare/exact-ir.ts";
import { hashOf, llcObject, load, save } from "./cache.ts";

export interface Settings {
  cpu: string;
  seed: number;
  tries?: number;
  maxVgprs?: number;
  /** Search even if launches are cached. */
  searches: boolean;
}

/** The changes that the IR needed, beyond exact floats. */
interface Changes {
  zeroesUndefined: boolean;
  probed: string[];
}

interface Suite extends Changes {
  launches: AnyLaunch[];
  /** The kernels that no launch suits, with the reason. */
  silent: [string, string][];
  /** Of all that the launches wrote when they last agreed with llc's code. It saves running that again. */
  digest: string | null;
  referenceCost: Cost;
}

export interface Result extends Coverage, Costs, Suite {
  source: string;
  /** By kernel. */
  failures: [string, Disagreement[]][];
}

const STEP_LIMIT = 1_000_000;
/** The cached cost of llc's code holds only under the same model. */
const COST_MODEL = readFileSync(new URL("../../src/emulator/costs.ts", import.meta.url));

function changed(exact: string, { zeroesUndefined, probed }: Changes): string {
  const source = zeroesUndefined ? withoutUndefined(exact) : exact;
  return probed.length > 0 ? withProbes(source, probed) : source;
}

const build = (source: string, { cpu, maxVgprs }: Settings): Uint8Array =>
  compile(source, { cpu, filetype: "obj", maxVgprs }).output as Uint8Array;

function replay(code: Uint8Array, launches: AnyLaunch[], seed: number) {
  const hash = createHash("sha1").update(COST_MODEL);
  const reached = new Set<number>();
  const costs = launches.map((launch) => {
    const outcome = observe(code, launch, { seed, stepLimit: 4 * STEP_LIMIT });
    hash.update(String(outcome.fault));
    for (const [name, dwords] of outcome.outputs) hash.update(name).update(dwords);
    for (const address of outcome.reached) reached.add(address);
    return outcome.cost;
  });
  return { digest: hash.digest("hex"), cost: totalCost(costs), reached };
}

/** Runs both compilers' code, on the launches of `suite` or else on new ones. */
function compareBoth(exact: string, changes: Changes, settings: Settings, suite: Suite | null): Result {
  const { cpu, seed, tries } = settings;
  const source = changed(exact, changes);
  const code = build(source, settings);
  const launches: AnyLaunch[] = [];
  const { kernels, executed, instructions, cost, referenceCost } = compare(code, llcObject(source, cpu), {
    seed,
    tries,
    launches: suite?.launches,
    source,
    stepLimit: STEP_LIMIT,
    onLaunch: (launch) => launches.push(launch),
  });
  const failures: Result["failures"] = [];
  const silent = [...(suite?.silent ?? [])];
  for (const { name, reason, disagreements } of kernels) {
    if (reason !== null) silent.push([name, reason]);
    if (disagreements.length > 0) failures.push([name, disagreements]);
  }
  const digest = failures.length === 0 ? replay(code, launches, seed).digest : null;
  return { ...changes, launches, silent, digest, source, failures, executed, instructions, cost, referenceCost };
}

function compareFully(exact: string, settings: Settings, suite: Suite | null): Result {
  const changes: Changes = { zeroesUndefined: suite?.zeroesUndefined ?? false, probed: suite?.probed ?? [] };
  let result = compareBoth(exact, changes, settings, suite);
  const retry = (change: Partial<Changes>, given: Suite | null): void => {
    const isNew = changed(exact, { ...changes, ...change }) !== result.source;
    if (isNew) result = compareBoth(exact, Object.assign(changes, change), settings, given);
  };
  // A kernel that stores an undefined value, such as a vector's unused element, differs or varies through no fault.
  const kinds = result.failures.flatMap(([, disagreements]) => disagreements.map(({ kind }) => kind));
  const varies = suite === null && result.silent.some(([, reason]) => reason.includes("varies"));
  if (!kinds.includes("finding") && (varies || kinds.length > 0))
    retry({ zeroesUndefined: true }, varies ? null : result);
  if (suite === null && result.failures.length === 0) retry({ probed: result.silent.map(([name]) => name) }, null);
  return result;
}

export function compareModule(original: string, settings: Settings): Result {
  const { cpu, seed, tries, searches } = settings;
  const exact = withExactFloats(original);
  const name = `${hashOf(exact)}.${cpu}.${seed}.${tries ?? "usual"}.launches`;
  const cached = searches ? null : load(name);
  const suite: Suite | null = cached && deserialize(cached);
  if (suite !== null) {
    const source = changed(exact, suite);
    const code = build(source, settings);
    const { digest, cost, reached } = replay(code, suite.launches, seed);
    const coverage = coverageOf(instructionAddresses(new Image(code)), reached);
    if (digest === suite.digest) return { ...suite, ...coverage, cost, source, failures: [] };
  }
  const result = compareFully(exact, settings, suite?.launches.length ? suite : null);
  const { source, failures, executed, instructions, cost, ...kept } = result;
  if (suite === null || failures.length === 0) save(name, serialize(kept satisfies Suite));
  return result;
}
