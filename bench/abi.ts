// Compares the headers, symbols, descriptors, config registers and metadata of wavec's objects with llc's, and runs
// the checker on wavec's. docs/support.md describes it.
// Usage: node --import tsx bench/abi.ts [--cpu gfx1100,gfx900] [--only REGEX] [--every N] [--cache FOLDER] FOLDER...
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { check, compile, WavecError } from "../src/index.ts";
import { abiDifferences } from "../test/object/abi.ts";
import { llvm } from "../test/support/environment.ts";
import { type Job, jobsIn } from "./jobs.ts";

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx1100,gfx900" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    cache: { type: "string", default: join(tmpdir(), "wavec-abi") },
  },
});

function llcObject(source: Buffer, { cpu, features }: Job): Uint8Array {
  const flags = [`-mcpu=${cpu}`, ...(features ? [`-mattr=${features}`] : [])];
  const path = join(options.cache, `${createHash("sha256").update(source).update(flags.join()).digest("hex")}.o`);
  if (!existsSync(path)) {
    mkdirSync(options.cache, { recursive: true });
    llvm("llc", ["-O2", "-filetype=obj", ...flags, "-o", `${path}.${process.pid}`], source);
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path);
}

/** For each kind of difference, an example from each module that has it. */
const kinds = new Map<string, Map<Job, string>>();
const totals = { compared: 0, differing: 0, withFindings: 0, refused: 0 };

function note(kind: string, job: Job, example: string): void {
  const examples = kinds.get(kind) ?? new Map();
  if (!examples.has(job)) kinds.set(kind, examples.set(job, `${job.path} ${job.cpu}: ${example}`));
}

function compareModule(job: Job): void {
  const source = readFileSync(job.path);
  const { cpu, features } = job;
  const ours = compile(source, { cpu, features, filetype: "obj" }).output;
  const differences = abiDifferences(String(source), ours, llcObject(source, job));
  for (const { path, ours, theirs } of differences)
    note(path.replace(/\/.*\//, " "), job, `${path} is ${ours}, and llc's ${theirs}`);
  const wave64 = source.includes("+wavefrontsize64") ? "+wavefrontsize64" : undefined;
  const { findings } = check(ours, { features: features ?? wave64 });
  if (findings.length > 0) note("finding", job, findings[0].message);
  totals.compared++;
  totals.differing += Number(differences.length > 0);
  totals.withFindings += Number(findings.length > 0);
}

for (const job of folders.flatMap((folder) => jobsIn(folder, options))) {
  try {
    compareModule(job);
  } catch (error) {
    const { message } = error as Error;
    if (!(error instanceof WavecError) && !message.startsWith("llc:")) throw error;
    totals.refused++;
    note(error instanceof WavecError ? "refused" : "refused by llc", job, message.split("\n")[0].slice(0, 120));
  }
}
for (const [kind, examples] of kinds)
  console.log(`${kind}, in ${examples.size}:\n  ${[...examples.values()].slice(0, 4).join("\n  ")}`);
console.log(
  `${totals.compared} modules compared: ${totals.differing} differ, ${totals.withFindings} have findings; ` +
    `${totals.refused} refused`,
);
process.exitCode = totals.differing + totals.withFindings > 0 ? 1 : 0;
