// Compares wavec's code with llc's for each small kernel, shader and callable function of a folder, on edge values.
// docs/comparing.md describes it.
// Usage: node --import tsx bench/corners.ts [--cpu A,B] [--only REGEX] [--every N] [--seed N] [--variants A,B]
//        [--reasons] [--keep FOLDER] FOLDER
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { compareModule, type Failure, type Variant } from "./corners/module.ts";
import { jobsIn } from "./jobs.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx1100,gfx900" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    seed: { type: "string", default: "0" },
    variants: { type: "string", default: "O2,uniform,constant" },
    reasons: { type: "boolean", default: false },
    keep: { type: "string" },
  },
});

function variantOf(name: string): Variant {
  if (name === "uniform" || name === "constant") return { name, options: {}, arguments: name };
  if (name === "spills") return { name, options: { maxVgprs: 16, maxSgprs: 48 } };
  return { name, options: /^O\d$/.test(name) ? { optimize: Number(name[1]) } : { cpu: name, features: "" } };
}

function keep(label: string, { source, code, reference, launch }: Failure): void {
  if (options.keep === undefined) return;
  mkdirSync(options.keep, { recursive: true });
  const listed = (_: string, value: unknown): unknown => (value instanceof Uint32Array ? [...value] : value);
  const files = { ll: source, o: code, "llc.o": reference, "launch.json": JSON.stringify([launch], listed) };
  for (const [extension, contents] of Object.entries(files))
    writeFileSync(join(options.keep, `${label}.${extension}`), contents);
}

const settings = { seed: Number(options.seed), variants: options.variants.split(",").map(variantOf) };
const counts = () => ({ same: 0, different: 0, "not compared": 0 });
const totals = { kernel: counts(), shader: counts(), function: counts() };
for (const job of jobsIn(positionals[0], options)) {
  for (const { name, kind, reason, failure } of compareModule(readFileSync(job.path, "utf8"), { ...settings, job })) {
    const label = `${basename(job.path, ".ll")}.${job.cpu}@${name}`;
    totals[kind][failure ? "different" : reason ? "not compared" : "same"]++;
    if (reason && options.reasons) console.log(`${label}: ${kind} not compared: ${reason}`);
    if (!failure) continue;
    console.log(`${label}: ${kind} DIFFERENT with ${failure.variant}: ${failure.message}`);
    keep(kind === "shader" ? `shader.${label}` : label, failure);
    process.exitCode = 1;
  }
}
console.table(totals);
