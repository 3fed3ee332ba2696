// Times the built library and command beside LLVM's tools.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { generate } from "../test/random/generator/index.ts";
import { hasLlvm, needsLlvm, PROJECT_ROOT, scratchPath } from "../test/support/environment.ts";
import { benchInterfaces } from "./interfaces.ts";
import { benchPasses } from "./passes.ts";
import { findJobs } from "./support.ts";

const HELP = `Usage: npm run bench -- [DIR or FILE.ll]... [options]

Times each interface of wavec beside its peer: library, bitcode, worker, command and batch beside llc -O2; asm beside
llvm-mc; disasm beside llvm-objdump; uniformity beside opt; check and run alone. "memory" watches a worker over 10,000
requests. With no input, it takes the examples and random programs.

  --interfaces REGEX  only these
  --passes            instead, time the library file by file, and each pass
  --cpu CHIP          for files whose name has no chip, as in blur.gfx900.ll (default gfx1100)
  --only REGEX        the files whose name matches
  --every N           every Nth file of each folder
  --runs N            keep the best of N times (default 3)
  --warm MS           how long a warm interface runs before it is timed (default 3000)
`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    interfaces: { type: "string", default: "" },
    passes: { type: "boolean" },
    cpu: { type: "string", default: "gfx1100" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    runs: { type: "string", default: "3" },
    warm: { type: "string", default: "3000" },
    help: { type: "boolean" },
  },
});
const settings = { runs: Number(options.runs), warmMs: Number(options.warm) };
const every = Number(options.every);
if (options.help || !(settings.runs >= 1 && every >= 1)) {
  console.log(HELP);
  process.exit(options.help ? 0 : 2);
}

function ownInputs(): string[] {
  const folder = scratchPath("random");
  mkdirSync(folder);
  for (const [seed, size] of [0.05, 0.1, 0.2, 0.5, 1, 2].entries()) {
    const { source, launch } = generate(seed, { size });
    writeFileSync(join(folder, `${seed}.ll`), source);
    writeFileSync(join(folder, `${seed}.launch.json`), JSON.stringify([launch]));
  }
  return [join(PROJECT_ROOT, "examples"), join(PROJECT_ROOT, "scripts/training"), folder];
}

const paths = positionals.length > 0 ? positionals : ownInputs();
const jobs = findJobs(paths, new RegExp(options.only), every, options.cpu);
if (jobs.length === 0) {
  console.error("there is no .ll file that wavec compiles");
  process.exit(1);
}
if (!hasLlvm) console.log(`no comparison: ${needsLlvm.skip}`);
if (options.passes) await benchPasses(jobs, settings);
else await benchInterfaces(jobs, new RegExp(options.interfaces), settings);
