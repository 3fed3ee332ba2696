import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "./generator/index.ts";
import { judge, missingFeatures, settingsFor } from "./trial.ts";
import { wavec } from "./wavec.ts";

for (let seed = 0; seed < 60; seed++) {
  const settings = settingsFor(seed);
  test(`npm run fuzz -- --seeds ${seed} (${settings.cpu})`, () => {
    assert.equal(judge(generate(seed, { without: missingFeatures(settings) }), settings, wavec), null);
  });
}
