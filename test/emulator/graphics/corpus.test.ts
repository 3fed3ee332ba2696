import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../../../src/index.ts";
import { corpusPath, llvm, needsLlvmAndCorpus } from "../../support/environment.ts";
import { compareShader, withoutUndefined } from "./shader-comparison.ts";

/** Set it to 1 to compare every shader. */
const EVERY = Number(process.env.WAVEC_SHADERS_EVERY ?? 29);
/** With these, derivatives are defined wherever a shader takes them. */
const SEEDS = [4, 6];

test("wavec's shaders export and store what llc's do", needsLlvmAndCorpus, () => {
  const names = readdirSync(corpusPath("shaders")).filter((name) => name.endsWith(".ll"));
  const reports = names
    .sort()
    .filter((_, index) => index % EVERY === 0)
    .map((name) => {
      const source = withoutUndefined(readFileSync(corpusPath("shaders", name), "utf8"));
      const cpu = name.split(".").at(-2);
      const reference = llvm("llc", [`-mcpu=${cpu}`, "-filetype=obj", "-o", "-"], source);
      return { name, ...compareShader(source, reference, compile(source, { cpu, filetype: "obj" }).output, SEEDS) };
    });
  assert.deepEqual(
    reports.flatMap(({ name, differences }) => differences.map((text) => `${name}, ${text}`)),
    [],
  );
  assert.ok(reports.filter(({ executed }) => executed > 0.5).length > reports.length / 2, "too little code ran");
});
