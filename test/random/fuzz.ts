import { once } from "node:events";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { type Campaign, ORIGINS, runCampaign } from "./campaign.ts";
import { FEATURES, type Feature } from "./generator/features.ts";
import { times } from "./generator/random.ts";
import { Tally } from "./tally.ts";
import { CHIPS } from "./trial.ts";

const HELP = `Usage: npm run fuzz -- [options]

Compiles random programs, runs them in the emulator and compares their results with the right ones.

  --from ORIGIN     ${Object.keys(ORIGINS).join(", ")} (default generator)
  --seeds A..B,C    the seeds to try (default 0..199)
  --jobs N          threads (default 1)
  --cpu A,B         the chips to draw from (default: one or two of each family)
  --without A,B     leave out some of: ${FEATURES.join(" ")}
  --size N          scale the programs; under 1, launches shrink too (default 1)
  --llvm-mc         also check that llvm-mc makes the same object from the assembly
  --uniformity      also check that what is called uniform is equal in all active lanes
  --llc             test llc's code, and with it the generator, the interpreter and the emulator
  --out DIR         where failing cases go (default fuzz-failures)
  --cases N         how many failures of each kind each thread reduces and writes (default 1)
  --reduce SECONDS  the most time for reducing one (default 60)
`;

const OPTIONS = {
  from: { type: "string", default: "generator" },
  seeds: { type: "string", default: "0..199" },
  jobs: { type: "string", default: "1" },
  cpu: { type: "string" },
  without: { type: "string" },
  size: { type: "string", default: "1" },
  "llvm-mc": { type: "boolean" },
  uniformity: { type: "boolean" },
  llc: { type: "boolean" },
  out: { type: "string", default: "fuzz-failures" },
  cases: { type: "string", default: "1" },
  reduce: { type: "string", default: "60" },
  help: { type: "boolean" },
} as const;

const HANG_SECONDS = 120;

function usage(problem: string): never {
  console.error(`${problem}\n\n${HELP}`);
  process.exit(2);
}

/** One campaign for each thread. */
function readCommandLine(): Campaign[] {
  const { values: options } = parseArgs({ options: OPTIONS });
  if (options.help) {
    console.log(HELP);
    process.exit(0);
  }
  const seeds = options.seeds.split(",").flatMap((range) => {
    const [, first, last = first] = /^(\d+)(?:\.\.(\d+))?$/.exec(range) ?? usage("--seeds takes N or A..B");
    return times(Number(last) - Number(first) + 1, (index) => Number(first) + index);
  });
  const without = (options.without?.split(",") ?? []) as Feature[];
  for (const feature of without) if (!FEATURES.includes(feature)) usage(`there is no feature ${feature}`);
  if (seeds.length === 0) usage("the range of seeds is empty");
  if (!(options.from in ORIGINS)) usage(`there is no origin ${options.from}`);
  if (!/^[1-9]\d*$/.test(options.jobs)) usage("--jobs takes a count");
  const jobs = Number(options.jobs);
  return times(jobs, (job) => ({
    origin: options.from as Campaign["origin"],
    seeds: seeds.filter((_, index) => index % jobs === job),
    chips: options.cpu?.split(",") ?? CHIPS,
    without: options.llc ? [...without, "regions", "variadics"] : without,
    size: Number(options.size),
    compiler: options.llc ? "llc" : options["llvm-mc"] ? "llvm-mc" : "wavec",
    checksUniformity: options.uniformity ?? false,
    folder: options.out,
    casesOfEachKind: Number(options.cases),
    reduceSeconds: Number(options.reduce),
    progress: new Int32Array(new SharedArrayBuffer(4)),
  }));
}

/** Shows progress, and ends the run if a thread hangs. */
function watch({ seeds, progress, reduceSeconds }: Campaign): void {
  let before = -1;
  const look = (): void => {
    const done = Atomics.load(progress, 0);
    if (done === seeds.length) return;
    console.log(
      done === before ? `FAIL seed ${seeds[done]} hangs` : `${done} of a thread's ${seeds.length} seeds tried`,
    );
    if (done === before) process.exit(1);
    before = done;
  };
  setInterval(look, 1000 * (HANG_SECONDS + reduceSeconds)).unref();
}

async function main(): Promise<void> {
  const campaigns = readCommandLine();
  const replies = campaigns.map((campaign) =>
    once(new Worker(new URL(import.meta.url), { workerData: campaign }), "message"),
  );
  campaigns.forEach(watch);
  const tally = new Tally();
  for (const [part] of await Promise.all(replies)) tally.add(part);
  const { user, system } = process.cpuUsage();
  const seeds = campaigns.reduce((sum, campaign) => sum + campaign.seeds.length, 0);
  console.log(
    `${tally}\n${((user + system) / 1000 / seeds).toFixed(1)} ms of CPU a seed, without other programs' time`,
  );
  console.log(`${seeds - tally.failures} passed, ${tally.failures} failed`);
  process.exitCode = tally.failures ? 1 : 0;
}

if (isMainThread) await main();
else parentPort!.postMessage(runCampaign(workerData));
