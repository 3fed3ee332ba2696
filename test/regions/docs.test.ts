import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compile, parseLaunches, run, uniformity } from "../../src/index.ts";
import { PROJECT_ROOT } from "../support/environment.ts";
import { SETTINGS } from "./support.ts";

const page = (name) => readFileSync(join(PROJECT_ROOT, "docs", name), "utf8");
const blockOf = (text, language) => text.split(`\`\`\`${language}`)[1].split("```")[0];

test("the example of regions.md gives the values of its launch file", () => {
  const text = page("regions.md");
  const [launch] = parseLaunches(blockOf(text, "json"));
  for (const options of SETTINGS) {
    const { passed, findings } = run(compile(blockOf(text, "llvm"), { ...options, filetype: "hsaco" }).output, launch);
    assert.deepEqual({ passed, findings }, { passed: true, findings: [] }, options.cpu);
  }
});

test("the example of uniformity.md has the verdicts of its table, and runs", () => {
  const text = page("uniformity.md");
  const source = blockOf(text, "llvm");
  const [{ blocks, cycles }] = uniformity(source).functions;
  const facts = blocks.flatMap((block) => block.definitions);
  const rows = [...text.matchAll(/^\| `(%\w+)` \| (\w+) \|/gm)];
  assert.equal(rows.length, 7);
  for (const [, name, verdict] of rows) {
    assert.equal(facts.find((fact) => fact.text.startsWith(`${name} =`)).reason?.kind ?? "uniform", verdict, name);
  }
  assert.deepEqual([blocks.length, cycles.map((cycle) => cycle.divergentExit)], [3, [true]]);

  const expect = Array.from({ length: 20 }, (_, id) => (6 * Math.max(Math.ceil(id / 6), 1) + 1) * 7 + 1);
  const args = [
    { buffer: "i32", count: 20, expect },
    { value: "i32", data: [3] },
  ];
  const { output } = compile(source, { cpu: "gfx1100", filetype: "hsaco" });
  assert.ok(run(output, { kernel: "search", grid: [20], workgroup: [20], args }).passed);
});
