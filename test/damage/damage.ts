import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { llvm } from "../support/environment.ts";
import { compiles, NOT_IN_LLVM, READERS } from "./readers.ts";
import { tryDamaged } from "./trial.ts";

const HELP = `Usage: npm run damage -- [options]

Damages valid files, and checks that each gives a result or a WavecError.

  --first N      the first seed (default 0)
  --count N      how many files of each kind (default 1000)
  --kinds A,B    some of: ${Object.keys(READERS).join(" ")}
  --verifier     also list IR that wavec compiles and LLVM rejects for types, dominance, phis or intrinsics
  --out DIR      where the first file of each fault goes (default fuzz-failures)
`;

const { values: options } = parseArgs({
  options: {
    first: { type: "string", default: "0" },
    count: { type: "string", default: "1000" },
    kinds: { type: "string", default: Object.keys(READERS).join() },
    verifier: { type: "boolean" },
    out: { type: "string", default: "fuzz-failures" },
    help: { type: "boolean" },
  },
});
const kinds = options.kinds.split(",");
if (options.help || !kinds.every((kind) => kind in READERS)) {
  console.log(HELP);
  process.exit(options.help ? 0 : 2);
}

/** wavec skips what can't change the code, such as debug information, so only faults of these kinds count. */
const MUST_REJECT = /type|dominate|PHI|intrinsic|operand|referenc/i;
const UNREAD = /![A-Z]|^!\d|metadata|module flag|fpmath/m;

function objectionOfLlvm(source: Uint8Array): string | null {
  if (Buffer.from(source).includes(NOT_IN_LLVM) || !compiles(source, "gfx1100")) return null;
  try {
    llvm("llvm-as", ["-disable-output"], source);
    return null;
  } catch (error) {
    const lines = (error as Error).message.replace(/^.*(error: |verify as correct!\n)/, "").split("\n");
    const objection = lines.slice(0, 2).join("\n");
    return MUST_REJECT.test(lines[0]) && !UNREAD.test(objection) ? `LLVM rejects it: ${objection}` : null;
  }
}

/** By a fault's first lines, without their names and numbers. */
const counts = new Map<string, number>();
let slowest = { milliseconds: 0, name: "" };
for (const kind of kinds) {
  const reader = READERS[kind];
  const samples = reader.samples();
  const count = samples.length > 0 ? Number(options.count) : 0;
  let accepted = 0;
  for (let seed = Number(options.first); seed < Number(options.first) + count; seed++) {
    const name = `${kind}-${seed}.${reader.extension}`;
    const start = performance.now();
    const outcome = tryDamaged(reader, samples, seed);
    const milliseconds = performance.now() - start;
    if (milliseconds > slowest.milliseconds) slowest = { milliseconds, name };
    if (outcome.isAccepted) accepted++;
    const asksLlvm = options.verifier && kind === "text" && outcome.isAccepted;
    const fault = outcome.fault ?? (asksLlvm ? objectionOfLlvm(outcome.bytes) : null);
    if (fault === null) continue;
    const [message, place = ""] = fault.split("\n");
    const key = message.replace(/'.*?'|\d+/g, "#").slice(0, 60) + (outcome.fault ? place : "");
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (counts.get(key)! > 1) continue;
    mkdirSync(options.out, { recursive: true });
    writeFileSync(join(options.out, name), outcome.bytes);
    console.log(`FAIL ${join(options.out, name)}: ${fault}`);
  }
  console.log(`${kind}: ${count} files, ${accepted} accepted`);
}
const failed = [...counts.values()].reduce((sum, count) => sum + count, 0);
console.log(`${failed} failed; the slowest was ${slowest.name}, at ${slowest.milliseconds.toFixed(0)} ms`);
process.exitCode = failed ? 1 : 0;
