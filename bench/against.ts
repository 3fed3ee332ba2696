// Compares wavec's code with llc's for each module of a folder. docs/comparing.md describes it.
// Usage: node --import tsx bench/against.ts [--cpu gfx1100,gfx900] [--only REGEX] [--every N] [--tries N] [--seed N]
//        [--max-vgprs N] [--keep FOLDER] FOLDER
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Comparison, compare, compile } from "../src/index.ts";
import { withExactFloats, withoutUndefined, withProbes } from "../test/compare/exact-ir.ts";
import { llvm } from "../test/support/environment.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx1100,gfx900" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    tries: { type: "string" },
    seed: { type: "string", default: "0" },
    "max-vgprs": { type: "string" },
    keep: { type: "string" },
  },
});
const [folder] = positionals;
const numberOf = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text));
const CACHE = join(tmpdir(), "wavec-against");

function llcObject(source: string, cpu: string): Uint8Array {
  const path = join(CACHE, `${createHash("sha256").update(source).digest("hex")}.${cpu}.o`);
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    const partial = `${path}.${process.pid}`;
    llvm("llc", ["-O2", "-filetype=obj", `-mcpu=${cpu}`, "-o", partial], source);
    renameSync(partial, path);
  }
  return readFileSync(path);
}

/** Saves what it takes to look into a disagreement with `wavec run`. */
function keep(label: string, source: string, reference: Uint8Array, { kernels }: Comparison): void {
  const launches = kernels.flatMap(({ disagreements }) => disagreements.map(({ launch }) => launch));
  if (options.keep === undefined || launches.length === 0) return;
  mkdirSync(options.keep, { recursive: true });
  writeFileSync(join(options.keep, `${label}.ll`), source);
  writeFileSync(join(options.keep, `${label}.llc.o`), reference);
  writeFileSync(join(options.keep, `${label}.launch.json`), JSON.stringify(launches));
}

const percent = (part: number, whole: number): string => `${((100 * part) / Math.max(whole, 1)).toFixed(0)}%`;
const totals = {
  modules: 0,
  compared: 0,
  overHalf: 0,
  executed: 0,
  instructions: 0,
  difference: 0,
  finding: 0,
  errors: 0,
};

const failing = ({ kernels }: Comparison, kind: string): number =>
  kernels.filter(({ disagreements }) => disagreements.some((each) => each.kind === kind)).length;

function compareSource(source: string, cpu: string) {
  const code = compile(source, { cpu, filetype: "obj", maxVgprs: numberOf(options["max-vgprs"]) }).output as Uint8Array;
  const reference = llcObject(source, cpu);
  const tries = numberOf(options.tries);
  return { source, reference, comparison: compare(code, reference, { tries, seed: Number(options.seed) }) };
}

function compareModule(name: string, cpu: string, label: string): void {
  const exact = withExactFloats(readFileSync(join(folder, name), "utf8"));
  let result = compareSource(exact, cpu);
  let changes = "";
  const retry = (source: string, change: string): void => {
    if (source === result.source) return;
    result = compareSource(source, cpu);
    changes += `, ${change}`;
  };
  // A kernel that stores an undefined value, such as a vector's unused element, differs or varies through no fault.
  const varies = result.comparison.kernels.some(({ reason }) => reason?.includes("varies"));
  if (failing(result.comparison, "finding") === 0 && (varies || failing(result.comparison, "difference") > 0))
    retry(withoutUndefined(exact), "undefined values made zero");
  const silent = result.comparison.kernels.filter(({ compared }) => compared === 0).map(({ name }) => name);
  if (failing(result.comparison, "finding") + failing(result.comparison, "difference") === 0)
    retry(withProbes(result.source, silent), "with probes");
  const { source, reference, comparison } = result;
  const { kernels, executed, instructions } = comparison;
  const compared = kernels.filter((kernel) => kernel.compared > 0).length;
  const [differences, findings] = [failing(comparison, "difference"), failing(comparison, "finding")];
  const state = compared === 0 ? "not compared" : `${compared} of ${kernels.length} kernels compared`;
  console.log(
    `${label}: ${state}, ${percent(executed, instructions)} of ${instructions} instructions executed, ` +
      `${differences} with differences, ${findings} with findings${changes}`,
  );
  for (const { name, reason, disagreements, compared } of kernels) {
    if (reason !== null) console.log(`  ${name} is not compared: ${reason}`);
    const [first] = disagreements;
    if (first) console.log(`  ${name} FAILS ${disagreements.length} of ${compared} launches: ${first.messages[0]}`);
  }
  keep(label, source, reference, comparison);
  totals.compared += Number(compared > 0);
  totals.overHalf += Number(2 * executed > instructions);
  totals.executed += executed;
  totals.instructions += instructions;
  totals.difference += differences;
  totals.finding += findings;
}

const sizeOf = (name: string): number => statSync(join(folder, name)).size;
const names = readdirSync(folder)
  .filter((name) => name.endsWith(".ll") && new RegExp(options.only).test(name))
  .sort((a, b) => sizeOf(a) - sizeOf(b))
  .filter((_, index) => index % Number(options.every) === 0);
for (const name of names) {
  const own = /\.(gfx\w+)\.ll$/.exec(name)?.[1];
  for (const cpu of own ? [own] : options.cpu.split(",")) {
    const label = `${name.split(".")[0]}.${cpu}`;
    totals.modules++;
    try {
      compareModule(name, cpu, label);
    } catch (error) {
      totals.errors++;
      console.log(`${label}: not compared, ERROR ${(error as Error).message.split("\n")[0]}`);
    }
  }
}
console.log(
  `${totals.compared} of ${totals.modules} modules compared, ${totals.overHalf} with over half of their instructions ` +
    `executed; ${percent(totals.executed, totals.instructions)} of all instructions executed; ${totals.difference} ` +
    `kernels with differences, ${totals.finding} with findings; ${totals.errors} errors`,
);
process.exitCode = totals.difference + totals.finding + totals.errors > 0 ? 1 : 0;
