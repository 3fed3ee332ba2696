import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workspace } from "../support/command.ts";
import { PROJECT_ROOT } from "../support/environment.ts";

test("the manual's pixel shader runs, and its exports are shown", () => {
  const manual = readFileSync(join(PROJECT_ROOT, "docs/pixel-launches.md"), "utf8");
  const listing = (language) => manual.split(`\`\`\`${language}`)[1].split("```")[0];
  const { wavec, path } = workspace();
  writeFileSync(path("ramp.ll"), listing("llvm"));
  writeFileSync(path("ramp.json"), listing("json"));
  const command = "run ramp.ll -mcpu=gfx1030 --launch ramp.json";
  const { status, stdout } = wavec(command);
  assert.equal(status, 0);
  assert.match(stdout, /^ok {2}one quad: .*\n.*\n {2}mrt0 = none \(15 0.5 0 1\) \(20 0.75 0 1\) none\n$/);
  const [{ exports }] = JSON.parse(wavec(`${command} --json`).stdout).launches;
  assert.deepEqual(exports, { mrt0: ["none", [15, 0.5, 0, 1], [20, 0.75, 0, 1], "none"] });
});
