// A slice of `npm run fuzz -- --from csmith`, `--from llvm-stress` and `--from opt`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Tally } from "../random/tally.ts";
import { CHIPS, judge } from "../random/trial.ts";
import { wavec } from "../random/wavec.ts";
import { needsLlvm, needsProgram } from "../support/environment.ts";
import { csmithAttempts } from "./csmith.ts";
import { optAttempts } from "./opt.ts";
import { stressAttempts } from "./stress.ts";

/** Returns how many results were compared. */
function tryAll(attemptsOf, seeds) {
  const tally = new Tally();
  for (const seed of seeds) {
    for (const { subject, settings } of attemptsOf(seed, CHIPS, { size: 0.3 }))
      assert.equal(judge(subject, settings, wavec, false, tally), null, `seed ${seed}`);
  }
  return tally.counts.get("compiles").get("run and compared");
}

test("Csmith's programs give their native checksums", { skip: needsLlvm.skip || needsProgram("csmith").skip }, () => {
  assert.equal(tryAll(csmithAttempts, [1, 5]), 6);
});

test("llvm-stress's functions compile, and agree with the interpreter", needsLlvm, () => {
  assert.ok(tryAll(stressAttempts, [0, 1, 2, 3, 4, 5, 6, 7]) >= 6);
});

test("random programs keep their results after LLVM's optimizer", needsLlvm, () => {
  assert.equal(tryAll(optAttempts, [0, 1, 2, 3, 4, 5, 6, 7]), 8);
});
