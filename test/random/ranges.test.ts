// A sample of `npm run fuzz -- --from ranges`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATION_COUNT, rangeAttempts } from "./ranges.ts";
import { judge } from "./trial.ts";
import { wavec } from "./wavec.ts";

test("every 251st row of each operation's range", () => {
  for (let seed = 0; seed < OPERATION_COUNT; seed++) {
    const attempts = rangeAttempts(seed, ["gfx700", "gfx1100"], 251);
    for (const { subject, settings } of attempts) assert.equal(judge(subject, settings, wavec), null, `seed ${seed}`);
  }
});
