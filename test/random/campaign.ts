// Tries seeds one after another, and reduces and saves what fails.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { csmithAttempts } from "../foreign/csmith.ts";
import { optAttempts } from "../foreign/opt.ts";
import { stressAttempts } from "../foreign/stress.ts";
import { KERNEL_CHIPS, laneCase, PIXEL_CHIPS } from "../quads/trials.ts";
import type { Feature } from "./generator/features.ts";
import type { Case } from "./generator/index.ts";
import { Random } from "./generator/random.ts";
import { rangeAttempts } from "./ranges.ts";
import { reduce } from "./reduce.ts";
import { surroundedAttempts } from "./surroundings.ts";
import { Tally } from "./tally.ts";
import * as trial from "./trial.ts";
import { wavec, wavecAndLlvmMc } from "./wavec.ts";

export interface Campaign {
  origin: keyof typeof ORIGINS;
  seeds: number[];
  chips: readonly string[];
  without: Feature[];
  size: number;
  compiler: keyof typeof COMPILERS;
  checksUniformity: boolean;
  /** Where failing cases go. */
  folder: string;
  casesOfEachKind: number;
  reduceSeconds: number;
  /** Shared with the main thread: how many seeds are done. */
  progress: Int32Array;
}

const COMPILERS = { wavec, "llvm-mc": wavecAndLlvmMc, llc: trial.llc };

/** Kernels and pixel shaders in turn, on chips of their own. */
function quadAttempts(seed: number): trial.Attempt[] {
  const isPixel = seed % 4 >= 2;
  const random = new Random(seed);
  const { source, target, launch } = laneCase(seed, random.pick(isPixel ? PIXEL_CHIPS : KERNEL_CHIPS), isPixel);
  const limits = random.pick([{}, { maxVgprs: 48, maxSgprs: 40 }]);
  return [
    {
      subject: { source, launch, oracle: "launch" },
      settings: { ...target, ...limits, optimize: random.pick([0, 2, 2]) },
    },
  ];
}

/** Each makes one program from a seed, and the ways to try it. */
export const ORIGINS = {
  generator: (seed: number, chips: readonly string[], campaign: Campaign) => [trial.generated(seed, chips, campaign)],
  quads: quadAttempts,
  opt: optAttempts,
  csmith: csmithAttempts,
  "llvm-stress": stressAttempts,
  intrinsics: surroundedAttempts,
  ranges: (seed: number, chips: readonly string[]) => rangeAttempts(seed, chips),
};

function save(stem: string, attempt: trial.Attempt, failure: trial.Failure): void {
  const { subject, settings } = attempt;
  const hasRun = ["emulate", "finding", "result"].includes(failure.stage);
  const command = [
    `wavec run ${stem}.ll --launch ${stem}.launch.json -verify-machineinstrs`,
    ...trial.sharedFlags(settings),
    ...(settings.maxVgprs ? [`-max-vgprs=${settings.maxVgprs}`] : []),
    ...(settings.maxSgprs ? [`-max-sgprs=${settings.maxSgprs}`] : []),
  ];
  writeFileSync(`${stem}.ll`, `; ${failure.stage}: ${failure.message}\n; ${command.join(" ")}\n${subject.source}`);
  writeFileSync(
    `${stem}.launch.json`,
    `${JSON.stringify([hasRun ? trial.withExpectations(attempt) : subject.launch])}\n`,
  );
}

function report(campaign: Campaign, seed: number, attempt: trial.Attempt, first: trial.Failure): void {
  const { origin, folder, compiler, checksUniformity } = campaign;
  const { settings } = attempt;
  console.log(`FAIL seed ${seed} ${JSON.stringify(settings)}\n  ${first.stage}: ${first.message}`);
  if (first.stack) console.log(first.stack);
  let failure = first;
  const stillFails = (candidate: Case): boolean => {
    const found = trial.judge(candidate, settings, COMPILERS[compiler], checksUniformity);
    if (!found || trial.kindOf(found) !== trial.kindOf(first)) return false;
    failure = found;
    return true;
  };
  const subject =
    origin === "generator" ? reduce(attempt.subject, stillFails, campaign.reduceSeconds) : attempt.subject;
  const stem = join(folder, `${origin}-${seed}`);
  mkdirSync(folder, { recursive: true });
  save(stem, { subject, settings }, failure);
  console.log(`  ${stem}.ll: ${subject.source.split("\n").length} lines`);
}

export function runCampaign(campaign: Campaign): Tally {
  const tally = new Tally();
  for (const seed of campaign.seeds) {
    const attempts = ORIGINS[campaign.origin](seed, campaign.chips, campaign);
    tally.count("programs", attempts.length > 0 ? "tried" : "skipped");
    for (const attempt of attempts) {
      const { subject, settings } = attempt;
      const failure = trial.judge(subject, settings, COMPILERS[campaign.compiler], campaign.checksUniformity, tally);
      tally.count("chips", settings.cpu);
      for (const name of settings.features?.split(",") ?? []) tally.count("switches", name);
      tally.count("levels", `-O${settings.optimize}`);
      for (const feature of subject.features ?? []) tally.count("features", feature);
      if (!failure) continue;
      if (tally.fail(trial.kindOf(failure), seed) <= campaign.casesOfEachKind) report(campaign, seed, attempt, failure);
      break;
    }
    Atomics.add(campaign.progress, 0, 1);
  }
  return tally;
}
