import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { compare, compile } from "../../../src/index.ts";
import { corpusPath, llvm, needsLlvmAndCorpus } from "../../support/environment.ts";
import { makeLaunch, withoutUndefined } from "./shader-launches.ts";

/** Set it to 1 to compare every shader. */
const EVERY = Number(process.env.WAVEC_SHADERS_EVERY ?? 29);
/** With these, derivatives are defined wherever a shader takes them. */
const SEEDS = [4, 6];

function compareWithLlc(name) {
  const source = withoutUndefined(readFileSync(corpusPath("shaders", name), "utf8"));
  const cpu = name.split(".").at(-2);
  const reference = llvm("llc", [`-mcpu=${cpu}`, "-filetype=obj", "-o", "-"], source);
  const launches = SEEDS.map((seed) => makeLaunch(source, seed));
  const { kernels } = compare(compile(source, { cpu, filetype: "obj" }).output, reference, {
    launches,
    stepLimit: 300_000,
  });
  return { ...kernels[0], name };
}

test("wavec's shaders export and store what llc's do", needsLlvmAndCorpus, () => {
  const names = readdirSync(corpusPath("shaders")).filter((name) => name.endsWith(".ll"));
  const reports = names
    .sort()
    .filter((_, index) => index % EVERY === 0)
    .map(compareWithLlc);
  const faults = reports.flatMap(({ name, disagreements }) =>
    disagreements.map(({ messages }) => `${name}: ${messages[0]}`),
  );
  assert.deepEqual(faults, []);
  const covered = reports.filter(({ executed, instructions }) => executed > instructions / 2);
  assert.ok(covered.length > reports.length / 2, "too little code ran");
});
