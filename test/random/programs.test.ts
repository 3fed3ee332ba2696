import assert from "node:assert/strict";
import { test } from "node:test";
import { sampleModules } from "../support/corpus.ts";
import { needsCorpus } from "../support/environment.ts";
import { generated, interpretFor, judge } from "./trial.ts";
import { wavec } from "./wavec.ts";

for (let seed = 0; seed < 60; seed++) {
  const { subject, settings } = generated(seed);
  test(`npm run fuzz -- --seeds ${seed} (${settings.cpu})`, () => {
    assert.equal(judge(subject, settings, wavec, true), null);
  });
}

test("what is called uniform in the corpus's kernels is equal in all lanes", needsCorpus, () => {
  for (const { name, source, launches } of sampleModules("kernels", 1)) {
    const firstGroup = { ...launches[0], grid: launches[0].workgroup };
    const subject = { source: String(source), launch: firstGroup };
    assert.deepEqual(
      interpretFor(subject, { cpu: "gfx1100", optimize: 2 }, { checksUniformity: true }).notUniform,
      [],
      name,
    );
  }
});
