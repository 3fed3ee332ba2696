// Random programs with cross-lane code in divergent branches and loops, judged lane by lane.
import assert from "node:assert/strict";
import { test } from "node:test";
import { llvm, needsLlvm } from "../support/environment.ts";
import { KERNEL_CHIPS, PIXEL_CHIPS, trial, withWavec } from "./trials.ts";

const SETTINGS = {
  "by default": {},
  unoptimized: { optimize: 0 },
  "short of registers": { maxVgprs: 48, maxSgprs: 40 },
};

function judge(seeds, chips, isPixel, build, portable = false) {
  for (let seed = 0; seed < seeds; seed++) {
    const chip = chips[seed % chips.length];
    assert.deepEqual(trial(seed, chip, isPixel, build, portable).problems.slice(0, 3), [], `seed ${seed} on ${chip}`);
  }
}

for (const [name, options] of Object.entries(SETTINGS)) {
  test(`lane reads, lane writes, matrices and whole-wave sums, ${name}`, () =>
    judge(60, KERNEL_CHIPS, false, withWavec(options)));

  test(`derivatives, samples, kills, demotes and atomics, ${name}`, () =>
    judge(90, PIXEL_CHIPS, true, withWavec(options)));
}

test("a loop's saved exec has no helper lanes, though a load goes above the last sample", () => {
  for (const seed of [1371, 1507]) assert.deepEqual(trial(seed, "gfx1030", true, withWavec({})).problems, []);
});

function withLlc(source, { cpu, triple, features }) {
  const flags = [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`, "-filetype=obj", "-o", "-"];
  return llvm("llc", flags, llvm("opt", ["-passes=mem2reg"], source));
}

test("llc's pixel shaders give the values that are expected of wavec's", needsLlvm, () => {
  for (const build of [withLlc, withWavec({})]) judge(18, PIXEL_CHIPS, true, build, true);
});
