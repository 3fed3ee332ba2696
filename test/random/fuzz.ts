import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Launch } from "../../src/emulator/index.ts";
import { FEATURES, type Feature } from "./generator/features.ts";
import { type Case, generate } from "./generator/index.ts";
import { times } from "./generator/random.ts";
import { reduce } from "./reduce.ts";
import * as trial from "./trial.ts";
import { wavec, wavecAndLlvmMc } from "./wavec.ts";

const HELP = `Usage: npm run fuzz -- [options]

Compiles random programs, runs them in the emulator and compares them with the IR interpreter.

  --seeds A..B,C    the seeds to try (default 0..199)
  --cpu A,B         the chips to draw from (default: one or two of each family)
  --without A,B     leave out some of: ${FEATURES.join(" ")}
  --size N          scale the programs; under 1, launches shrink too (default 1)
  --llvm-mc         also check that llvm-mc makes the same object from the assembly
  --uniformity      also check that what is called uniform is equal in all active lanes
  --llc             test llc's code, and with it the generator, the interpreter and the emulator
  --out DIR         where failing cases go (default fuzz-failures)
  --cases N         how many failures of each kind to reduce and write (default 1)
  --reduce SECONDS  the most time for reducing one (default 60)
`;

const { values: options } = parseArgs({
  options: {
    seeds: { type: "string", default: "0..199" },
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
  },
});

function usage(problem: string): never {
  console.error(`${problem}\n\n${HELP}`);
  process.exit(2);
}

/** The launch with the interpreter's buffers as its expected values. */
function withExpectations(subject: Case, settings: trial.Settings): Launch {
  const buffers = trial.expectedBuffers(subject, settings);
  const args = subject.launch.args.map((argument, index) => {
    return buffers[index] ? { ...argument, expect: [...new Uint32Array(buffers[index].buffer)] } : argument;
  });
  return { ...subject.launch, args };
}

function save(seed: number, subject: Case, settings: trial.Settings, failure: trial.Failure): string {
  const stem = join(options.out, `seed-${seed}`);
  const hasRun = ["emulate", "finding", "result"].includes(failure.stage);
  const command = [
    `wavec run ${stem}.ll --launch ${stem}.launch.json -verify-machineinstrs`,
    ...trial.sharedFlags(settings),
    ...(settings.maxVgprs ? [`-max-vgprs=${settings.maxVgprs}`] : []),
    ...(settings.maxSgprs ? [`-max-sgprs=${settings.maxSgprs}`] : []),
  ];
  mkdirSync(options.out, { recursive: true });
  writeFileSync(`${stem}.ll`, `; ${failure.stage}: ${failure.message}\n; ${command.join(" ")}\n${subject.source}`);
  writeFileSync(
    `${stem}.launch.json`,
    `${JSON.stringify([hasRun ? withExpectations(subject, settings) : subject.launch])}\n`,
  );
  return `${stem}.ll`;
}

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

const compiler = options.llc ? trial.llc : options["llvm-mc"] ? wavecAndLlvmMc : wavec;
const judge = (subject: Case, settings: trial.Settings): trial.Failure | null =>
  trial.judge(subject, settings, compiler, options.uniformity);
if (options.llc) without.push("regions");

const seedsByKind = new Map<string, number[]>();
for (const [done, seed] of seeds.entries()) {
  if (done > 0 && done % 1000 === 0) console.log(`${done} of ${seeds.length} tried`);
  const settings = trial.settingsFor(seed, options.cpu?.split(","));
  const subject = generate(seed, {
    without: [...without, ...trial.missingFeatures(settings)],
    size: Number(options.size),
  });
  let failure = judge(subject, settings);
  if (!failure) continue;
  const kind = trial.kindOf(failure);
  seedsByKind.set(kind, [...(seedsByKind.get(kind) ?? []), seed]);
  if (seedsByKind.get(kind)!.length > Number(options.cases)) continue;

  console.log(`FAIL seed ${seed} ${JSON.stringify(settings)}\n  ${failure.stage}: ${failure.message}`);
  if (failure.stack) console.log(failure.stack);
  const stillFails = (candidate: Case): boolean => {
    const found = judge(candidate, settings);
    if (!found || trial.kindOf(found) !== kind) return false;
    failure = found;
    return true;
  };
  const reduced = reduce(subject, stillFails, Number(options.reduce));
  console.log(`  ${save(seed, reduced, settings, failure)}: ${reduced.source.split("\n").length} lines`);
}

for (const [kind, failing] of seedsByKind) console.log(`${failing.length} x ${kind}\n    seeds ${failing}`);
const failed = [...seedsByKind.values()].flat().length;
console.log(`${seeds.length - failed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
