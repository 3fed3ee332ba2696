// Runs the commands of docs/recipes.md as they stand there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { COMMAND, workspace } from "../support/command.ts";
import { llvmPath, needsLlvm, needsProgram, PROJECT_ROOT } from "../support/environment.ts";

const sections = readFileSync(join(PROJECT_ROOT, "docs/recipes.md"), "utf8").split(/^## /m).slice(1);
const TRITON_BIN = process.env.WAVEC_TRITON_BIN;
const needsTriton = { skip: TRITON_BIN ? false : "set WAVEC_TRITON_BIN to the folder of a python3 that has Triton" };

/** By heading: what the recipe needs, and what it prints. */
const RECIPES = {
  "OpenCL C": [needsLlvm, /^ok .*12\.5 25 37\.5 50 62\.5 60/s],
  HIP: [needsLlvm, /^ok .*6 5 4 3 2 1/s],
  "A Makefile": [needsProgram("make"), /gfx900\/collatz\.hsaco.*\nok /s],
  "A JIT in Node": [{}, /^\d+ VGPRs: 0\.5 -0\.5 2\.5 9\.5\n$/],
  Triton: [needsTriton, /^ok {2}64 by 64/],
};

for (const section of sections) {
  const [title] = section.split("\n");
  const [needs, expected] = RECIPES[title];
  test(title, needs, () => {
    const { folder, path } = workspace();
    mkdirSync(path("node_modules/.bin"), { recursive: true });
    symlinkSync(PROJECT_ROOT, path("node_modules/wavec"));
    symlinkSync(COMMAND, path("node_modules/.bin/wavec"));
    const bins = [path("node_modules/.bin"), dirname(llvmPath("clang")), TRITON_BIN, process.env.PATH];
    const env = { ...process.env, PATH: bins.filter(Boolean).join(":"), TRITON_HOME: folder };
    const script = /```sh\n(.*?)```/s.exec(section)[1];
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", script], { cwd: folder, env, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, expected);
  });
}
