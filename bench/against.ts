// Compares wavec's code with llc's for each module of a folder. docs/comparing.md describes it.
// Usage: node --import tsx bench/against.ts [--cpu gfx1100,gfx900] [--only REGEX] [--every N] [--tries N] [--seed N]
//        [--keep FOLDER] FOLDER
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Comparison, compare, compile, type KernelComparison } from "../src/index.ts";
import { withExactFloats, withoutUndefined } from "../test/compare/exact-ir.ts";
import { llvm } from "../test/support/environment.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx1100,gfx900" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    tries: { type: "string" },
    seed: { type: "string", default: "0" },
    keep: { type: "string" },
  },
});
const [folder] = positionals;
const CACHE = join(tmpdir(), "wavec-against");

function llcObject(source: string, cpu: string): Uint8Array {
  // llc makes a product that is rounded to f16 a mixed fma with +0, which loses the sign of a zero.
  const flags = /fptrunc.* to .*half/.test(source) ? ["-mattr=-fma-mix-insts,-mad-mix-insts"] : [];
  const path = join(CACHE, `${createHash("sha256").update(source).update(flags.join()).digest("hex")}.${cpu}.o`);
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    const partial = `${path}.${process.pid}`;
    llvm("llc", ["-O2", "-filetype=obj", `-mcpu=${cpu}`, ...flags, "-o", partial], source);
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

function compareSource(source: string, cpu: string) {
  const code = compile(source, { cpu, filetype: "obj" }).output as Uint8Array;
  const reference = llcObject(source, cpu);
  const tries = options.tries === undefined ? undefined : Number(options.tries);
  return { source, reference, comparison: compare(code, reference, { tries, seed: Number(options.seed) }) };
}

function compareModule(name: string, cpu: string, label: string): void {
  const exact = withExactFloats(readFileSync(join(folder, name), "utf8"));
  const first = compareSource(exact, cpu);
  // A kernel that stores an undefined value, such as a vector's unused element, differs or varies through no fault.
  const mayBeUndefined = ({ compared, disagreements }: KernelComparison): boolean =>
    compared === 0 || disagreements.some(({ kind }) => kind === "difference");
  const hasFinding = first.comparison.kernels.some((each) => each.disagreements.some(({ kind }) => kind === "finding"));
  const defined = !hasFinding && first.comparison.kernels.some(mayBeUndefined) ? withoutUndefined(exact) : exact;
  const { source, reference, comparison } = defined === exact ? first : compareSource(defined, cpu);
  const { kernels, executed, instructions } = comparison;
  const compared = kernels.filter((kernel) => kernel.compared > 0).length;
  const failing = (kind: string): number =>
    kernels.filter(({ disagreements }) => disagreements.some((each) => each.kind === kind)).length;
  const [differences, findings] = [failing("difference"), failing("finding")];
  const state = compared === 0 ? "not compared" : `${compared} of ${kernels.length} kernels compared`;
  console.log(
    `${label}: ${state}, ${percent(executed, instructions)} of ${instructions} instructions executed, ` +
      `${differences} with differences, ${findings} with findings${source === exact ? "" : ", with undefined values made zero"}`,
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
