import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseLaunches } from "../../../src/index.ts";
import { PROJECT_ROOT } from "../../support/environment.ts";
import { testOnChips } from "./support.ts";

const manual = readFileSync(join(PROJECT_ROOT, "docs/pixel-launches.md"), "utf8");
const listing = (language) => manual.split(`\`\`\`${language}`)[1].split("```")[0];

testOnChips(
  "the manual's example passes",
  (runner) => {
    const [launch] = parseLaunches(listing("json"));
    const { exports } = runner.check(runner.compile(listing("llvm")), launch);
    assert.deepEqual(exports.mrt0[1], [0x41700000, 0x3f000000, 0, 0x3f800000]);
  },
  ["gfx1030"],
);
