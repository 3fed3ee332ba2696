// Times the built library beside llc on a folder of IR.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type * as Library from "../src/index.ts";
import { hasLlvm, llvm, needsLlvm, scratchPath } from "../test/support/environment.ts";

const HELP = `Usage: npm run bench -- DIR [options]

Compiles each .ll file of DIR to an object, with wavec (warm, in this process) and with llc -O2 (less its start-up).

  --cpu CHIP    for files whose name has no chip, as in blur.gfx900.ll (default gfx1100)
  --only REGEX  the files whose name matches
  --runs N      keep the best of N times (default 3)
  --warm MS     how long wavec compiles the files before it is timed (default 3000)
`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx1100" },
    only: { type: "string", default: "" },
    runs: { type: "string", default: "3" },
    warm: { type: "string", default: "3000" },
    help: { type: "boolean" },
  },
});
const runs = Number(options.runs);
if (options.help || positionals.length !== 1 || !(runs >= 1)) {
  console.log(HELP);
  process.exit(options.help ? 0 : 2);
}

// The bundle is what users run; the sources are slower through tsx.
const { compile, WavecError }: typeof Library = await import(new URL("../dist/index.mjs", import.meta.url).href);

interface Job {
  name: string;
  path: string;
  source: Buffer;
  cpu: string;
}

function fastest(count: number, action: () => unknown): number {
  const times = Array.from({ length: count }, () => {
    const start = performance.now();
    action();
    return performance.now() - start;
  });
  return Math.min(...times);
}

const runWavec = ({ source, cpu }: Job, observer?: Library.CompileOptions["observer"]) =>
  compile(source, { cpu, filetype: "obj", observer });

function runLlc(path: string, cpu: string): void {
  const triple = readFileSync(path).includes("target triple") ? [] : ["-mtriple=amdgcn-amd-amdhsa"];
  llvm("llc", ["-O2", "-filetype=obj", `-mcpu=${cpu}`, ...triple, path, "-o", scratchPath("timed.o")]);
}

function compiles(job: Job): boolean {
  try {
    runWavec(job);
    return true;
  } catch (error) {
    if (!(error instanceof WavecError)) throw error;
    console.log(`left out ${job.name}: ${error.message}`);
    return false;
  }
}

/** NaN where there is no llc, or it fails. */
function timeLlc(jobs: Job[]): number[] {
  if (!hasLlvm) console.log(`no comparison: ${needsLlvm.skip}`);
  if (!hasLlvm) return jobs.map(() => Number.NaN);
  writeFileSync(scratchPath("empty.ll"), "");
  const startUp = fastest(9, () => runLlc(scratchPath("empty.ll"), options.cpu));
  console.log(`llc starts in ${startUp.toFixed(1)} ms, which is not counted`);
  return jobs.map(({ name, path, cpu }) => {
    try {
      return Math.max(fastest(runs, () => runLlc(path, cpu)) - startUp, 0.1);
    } catch (error) {
      console.log(`llc fails on ${name}: ${(error as Error).message.split("\n")[0]}`);
      return Number.NaN;
    }
  });
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
const cell = (value: number): string => (Number.isNaN(value) ? "-" : value.toFixed(2)).padStart(11);
const heading = (...titles: string[]): string => `\n${titles.map((title) => title.padStart(11)).join("")}`;

const [folder] = positionals;
const jobs = readdirSync(folder)
  .filter((name) => name.endsWith(".ll") && new RegExp(options.only).test(name))
  .sort()
  .map((name): Job => {
    const path = join(folder, name);
    return { name, path, source: readFileSync(path), cpu: /\.(gfx\w+)\.ll$/.exec(name)?.[1] ?? options.cpu };
  })
  .filter(compiles);
if (jobs.length === 0) {
  console.error(`${folder} has no .ll file that wavec compiles`);
  process.exit(1);
}

const theirs = timeLlc(jobs);
for (const end = performance.now() + Number(options.warm); performance.now() < end; )
  for (const job of jobs) runWavec(job);
const ours = jobs.map((job) => fastest(runs, () => runWavec(job)));

console.log(heading("llc ms", "wavec ms", "ratio"));
for (const [index, { name }] of jobs.entries()) {
  console.log(`${cell(theirs[index])}${cell(ours[index])}${cell(theirs[index] / ours[index])}  ${name}`);
}
const ratios = theirs.map((ms, index) => ms / ours[index]).filter((ratio) => ratio > 0);
const mean = Math.exp(sum(ratios.map(Math.log)) / ratios.length);
console.log(`${cell(sum(theirs))}${cell(sum(ours))}${cell(mean)}  totals, and the geometric mean of the ratios`);

const passTimes = new Map<string, number>();
const time = (pass: string, ms: number): void => void passTimes.set(pass, (passTimes.get(pass) ?? 0) + ms / runs);
for (let round = 0; round < runs; round++) for (const job of jobs) runWavec(job, { time });
console.log(heading("wavec ms", "%"));
for (const [pass, ms] of passTimes)
  console.log(`${cell(ms)}${cell((100 * ms) / sum([...passTimes.values()]))}  ${pass}`);
