// Compares wavec's code with llc's for each module of a folder. docs/comparing.md describes it.
// Usage: node --import tsx bench/against.ts [--cpu gfx1100,gfx900] [--only REGEX] [--every N] [--tries N] [--seed N]
//        [--search] [--quiet] [--max-vgprs N] [--keep FOLDER] FOLDER
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Cost } from "../src/compare/index.ts";
import { llcObject } from "./against/cache.ts";
import { compareModule, type Result } from "./against/module.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx1100,gfx900" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    tries: { type: "string" },
    seed: { type: "string", default: "0" },
    search: { type: "boolean", default: false },
    quiet: { type: "boolean", default: false },
    "max-vgprs": { type: "string" },
    keep: { type: "string" },
  },
});
const [folder] = positionals;
const numberOf = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text));
const settings = {
  seed: Number(options.seed),
  tries: numberOf(options.tries),
  maxVgprs: numberOf(options["max-vgprs"]),
  searches: options.search,
};
const SHOWN_WORST = 10;

/** Saves what it takes to look into a disagreement with `wavec run`. */
function keep(label: string, cpu: string, { source, failures }: Result): void {
  const launches = failures.flatMap(([, disagreements]) => disagreements.map(({ launch }) => launch));
  if (options.keep === undefined || launches.length === 0) return;
  mkdirSync(options.keep, { recursive: true });
  writeFileSync(join(options.keep, `${label}.ll`), source);
  writeFileSync(join(options.keep, `${label}.llc.o`), llcObject(source, cpu));
  writeFileSync(join(options.keep, `${label}.launch.json`), JSON.stringify(launches));
}

const percent = (part: number, whole: number): string => `${((100 * part) / Math.max(whole, 1)).toFixed(0)}%`;
const times = (ratio: number): string => `${ratio.toFixed(3)}x`;
const totals = {
  modules: 0,
  compared: 0,
  overHalf: 0,
  overHalfWithProbes: 0,
  executed: 0,
  instructions: 0,
  difference: 0,
  finding: 0,
  errors: 0,
};
/** wavec's cost over llc's, for each module on which they agree. */
const ratios: (Cost & { label: string })[] = [];

function report(label: string, result: Result): void {
  const { executed, instructions, launches, failures, silent, probed, cost, referenceCost } = result;
  const facts = [`${launches.length} launches, ${percent(executed, instructions)} of ${instructions} instructions`];
  if (launches.length > 0 && failures.length === 0) {
    const ratio = {
      label,
      instructions: cost.instructions / referenceCost.instructions,
      cycles: cost.cycles / referenceCost.cycles,
    };
    ratios.push(ratio);
    facts.push(`executed ${times(ratio.instructions)}, cycles ${times(ratio.cycles)}`);
  }
  if (result.zeroesUndefined) facts.push("undefined values made zero");
  if (probed.length > 0) facts.push("with probes");
  if (!options.quiet || failures.length > 0) {
    console.log(`${label}: ${facts.join("; ")}`);
    for (const [name, reason] of silent) console.log(`  ${name} is not compared: ${reason}`);
  }
  for (const [name, disagreements] of failures) {
    console.log(`  ${name} FAILS ${disagreements.length} launches: ${disagreements[0].messages[0]}`);
    for (const kind of new Set(disagreements.map((each) => each.kind))) totals[kind]++;
  }
  const isOverHalf = 2 * executed > instructions;
  totals.compared += Number(launches.length > 0);
  totals.overHalf += Number(isOverHalf);
  totals.overHalfWithProbes += Number(isOverHalf && probed.length > 0);
  totals.executed += executed;
  totals.instructions += instructions;
}

const sizeOf = (name: string): number => statSync(join(folder, name)).size;
const names = readdirSync(folder)
  .filter((name) => name.endsWith(".ll") && new RegExp(options.only).test(name))
  .sort((a, b) => sizeOf(a) - sizeOf(b))
  .filter((_, index) => index % Number(options.every) === 0);
for (const name of names) {
  const own = /\.(gfx\w+)\.ll$/.exec(name)?.[1];
  for (const cpu of own ? [own] : options.cpu.split(",")) {
    const label = `${name.replace(/(\.gfx\w+)?\.ll$/, "")}.${cpu}`;
    totals.modules++;
    try {
      const result = compareModule(readFileSync(join(folder, name), "utf8"), { ...settings, cpu });
      report(label, result);
      keep(label, cpu, result);
    } catch (error) {
      totals.errors++;
      console.log(`${label}: not compared, ERROR ${(error as Error).message.split("\n")[0]}`);
    }
  }
}

for (const field of ["instructions", "cycles"] as const) {
  const mean = Math.exp(ratios.reduce((sum, each) => sum + Math.log(each[field]), 0) / ratios.length);
  const worst = ratios.toSorted((a, b) => b[field] - a[field]).slice(0, SHOWN_WORST);
  console.log(`${field}: ${times(mean)} llc's in the geometric mean of ${ratios.length} modules; the worst:`);
  for (const each of worst) console.log(`  ${times(each[field])} ${each.label}`);
}
console.log(
  `${totals.compared} of ${totals.modules} modules compared, ${totals.overHalf} with over half of their instructions ` +
    `executed (${totals.overHalfWithProbes} of them with probes); ${percent(totals.executed, totals.instructions)} ` +
    `of all instructions executed; ${totals.difference} kernels with differences, ${totals.finding} with findings; ` +
    `${totals.errors} errors`,
);
process.exitCode = totals.difference + totals.finding + totals.errors > 0 ? 1 : 0;
