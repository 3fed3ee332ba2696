// Runs two compilers' code on the same launches, and compares all that it writes.
import {
  BYTES,
  CALLBACK,
  COUNT,
  checkArgument,
  checkOptions,
  LIST,
  type Rules,
  TEXT,
  TEXT_OR_BYTES,
} from "../arguments.ts";
import { isShaderLaunch } from "../emulator/graphics/launch.ts";
import { Image } from "../emulator/image.ts";
import { validateLaunch } from "../emulator/launch.ts";
import { Noise } from "../emulator/noise.ts";
import { WavecError } from "../error.ts";
import { type Coverage, coverageOf, instructionAddresses } from "./coverage.ts";
import { kernelMaker, shaderMaker } from "./makers.ts";
import { type AnyLaunch, type Cost, differences, type ObserveOptions, observe, totalCost } from "./outcome.ts";
import { Reference, search } from "./search.ts";
import { readShaders } from "./shaders/index.ts";

export type { Cost, Coverage };

export interface CompareOptions {
  /** Decides the launches that are made up, the noise and the order of waves. 0 by default. */
  seed?: number;
  /** The most launches to make up for a kernel. */
  tries?: number;
  /** Instructions after which a launch of the reference is a hang. */
  stepLimit?: number;
  stackBytes?: number;
  /** Compare these, and make none up. */
  launches?: AnyLaunch[];
  /** The IR that both were compiled from, and the features that the compilers were given. Shaders need it. */
  source?: string | Uint8Array;
  features?: string;
  /** Compare only these kernels and shaders. */
  kernels?: string[];
  /** Gets each launch that is compared. */
  onLaunch?: (launch: AnyLaunch) => void;
}

/** A launch on which the code fails where the reference doesn't. */
export interface Disagreement {
  /** A `finding` is the emulator's, or the error that ended the run. */
  kind: "difference" | "finding";
  messages: string[];
  launch: AnyLaunch;
}

/** What the compared launches took on each side. */
export interface Costs {
  cost: Cost;
  referenceCost: Cost;
}

export interface KernelComparison extends Coverage, Costs {
  name: string;
  /** How many launches were compared, and how many were not. */
  compared: number;
  discarded: number;
  /** If none was compared, the commonest reason. */
  reason: string | null;
  disagreements: Disagreement[];
}

export interface Comparison extends Coverage, Costs {
  /** Every kernel was compared, and there is no disagreement. */
  passed: boolean;
  kernels: KernelComparison[];
}

const DEFAULT_TRIES = 150;
/** For made-up launches, which are small. */
const DEFAULT_STEP_LIMIT = 1_000_000;
/** The code may be this much slower than the reference, as unoptimized code is. */
const STEP_ALLOWANCE = 50;

export function compare(code: Uint8Array, reference: Uint8Array, options: CompareOptions = {}): Comparison {
  checkArgument("the code", code, BYTES);
  checkArgument("the reference", reference, BYTES);
  checkOptions(options, COMPARE_RULES);
  for (const launch of options.launches ?? []) validateLaunch(launch);
  const { seed = 0, tries = DEFAULT_TRIES, stackBytes, launches, source, features = "" } = options;
  const stepLimit = options.stepLimit ?? (launches ? undefined : DEFAULT_STEP_LIMIT);
  const [ours, theirs] = [new Image(code), new Image(reference)];
  const shaders = source === undefined ? [] : readShaders(source, features, theirs);
  const found = launches?.map(nameOf) ?? [...theirs.kernels, ...shaders].map(({ name }) => name);
  const names = options.kernels ?? [...new Set(found)];
  if (names.length === 0)
    throw new WavecError("there is no kernel to compare", {}, "a shader needs its IR, or launches");
  const referenceFunctions = launches ? [] : instructionAddresses(theirs);
  const functions = instructionAddresses(ours);
  const reachedByAll = new Set<number>();

  const kernels = names.map((name): KernelComparison => {
    const shader = shaders.find((each) => each.name === name);
    const settings = { seed, stackBytes, undefinedBits: shader?.undefinedBits };
    const judge = new Reference(reference, { ...settings, stepLimit });
    if (launches) {
      for (const launch of launches.filter((each) => nameOf(each) === name)) {
        const trial = { launch, expected: judge.run(launch) };
        if (judge.accepts(trial)) judge.trials.push(trial);
      }
    } else {
      const noise = new Noise(seed);
      const maker = shader ? shaderMaker(shader, ours, theirs, noise) : kernelMaker(name, ours, theirs, noise);
      // Which other functions it calls is not known.
      const enough = referenceFunctions
        .filter((each) => each.name === name || !found.includes(each.name))
        .reduce((sum, { addresses }) => sum + addresses.length, 0);
      search<AnyLaunch>(judge, maker, noise, { tries, stepLimit: stepLimit!, enough });
    }
    const limits = { ...settings, stepLimit: stepLimit && Math.min(stepLimit * STEP_ALLOWANCE, 2 ** 50) };
    const { reached, disagreements, costs } = judgeCode(code, judge, limits, options.onLaunch);
    for (const address of reached) reachedByAll.add(address);
    const entered = functions.filter((each) => each.name === name || reached.has(each.addresses[0]));
    const compared = costs.length;
    const reason = compared === 0 ? commonest(judge.discarded) : null;
    return {
      name,
      ...coverageOf(entered, reached),
      ...totalCosts(costs),
      compared,
      discarded: judge.discarded.length,
      reason,
      disagreements,
    };
  });
  const passed = kernels.every(({ compared, disagreements }) => compared > 0 && disagreements.length === 0);
  return { passed, ...coverageOf(functions, reachedByAll), ...totalCosts(kernels), kernels };
}

/** Runs the code on the reference's trials. */
function judgeCode(code: Uint8Array, judge: Reference, limits: ObserveOptions, onLaunch: CompareOptions["onLaunch"]) {
  const reached = new Set<number>();
  const disagreements: Disagreement[] = [];
  const costs: Costs[] = [];
  for (const trial of judge.trials) {
    const { launch, expected } = trial;
    const outcome = observe(code, launch, limits);
    const { fault, findings } = outcome;
    const faults = findings.length > 0 ? findings.map(({ message }) => message) : [fault!];
    const messages = fault === null ? differences(outcome, expected) : faults;
    // No launch excuses a missing wait or a hazard.
    const isCertain = findings.some(({ kind }) => kind === "wait" || kind === "hazard");
    const excuse = messages.length > 0 && !isCertain ? judge.excuse(trial) : null;
    if (excuse !== null) {
      judge.discarded.push(excuse);
      continue;
    }
    costs.push({ cost: outcome.cost, referenceCost: expected.cost });
    onLaunch?.(launch);
    if (messages.length > 0) disagreements.push({ kind: fault === null ? "difference" : "finding", messages, launch });
    for (const address of outcome.reached) reached.add(address);
  }
  return { reached, disagreements, costs };
}

const totalCosts = (parts: Costs[]): Costs => ({
  cost: totalCost(parts.map(({ cost }) => cost)),
  referenceCost: totalCost(parts.map(({ referenceCost }) => referenceCost)),
});

const COMPARE_RULES: Rules<CompareOptions> = {
  seed: COUNT,
  tries: COUNT,
  stepLimit: COUNT,
  stackBytes: COUNT,
  launches: LIST,
  kernels: LIST,
  source: TEXT_OR_BYTES,
  features: TEXT,
  onLaunch: CALLBACK,
};

const nameOf = (launch: AnyLaunch): string => (isShaderLaunch(launch) ? launch.shader : launch.kernel) ?? "the shader";

/** Reasons that differ only in numbers count as one. */
function commonest(reasons: string[]): string {
  const counts = new Map<string, number>();
  const shapeOf = (reason: string): string => reason.replace(/0x[\da-f]+|\d+/g, "");
  for (const reason of reasons) counts.set(shapeOf(reason), (counts.get(shapeOf(reason)) ?? 0) + 1);
  const most = Math.max(0, ...counts.values());
  return reasons.find((reason) => counts.get(shapeOf(reason)) === most) ?? "no launch was tried";
}
