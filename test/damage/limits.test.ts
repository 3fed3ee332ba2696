import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { check, compile, WavecError } from "../../src/index.ts";
import { PROJECT_ROOT } from "../support/environment.ts";
import { EXTREME, LONG } from "./extremes.ts";

const OPTIONS = { cpu: "gfx1100", filetype: "obj" } as const;

test("long chains compile on a stack too small for recursion along them", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { compile } from "wavec";
    for (const [name, source] of JSON.parse(readFileSync(0, "utf8"))) {
      compile(source, ${JSON.stringify(OPTIONS)});
      console.log(name);
    }`;
  const input = JSON.stringify(Object.entries(LONG).map(([name, build]) => [name, build(2500)]));
  const flags = ["--stack-size=120", "--input-type=module", "-e", script];
  const { stdout, stderr } = spawnSync(process.execPath, flags, { cwd: PROJECT_ROOT, input, encoding: "utf8" });
  assert.deepEqual(stdout.trimEnd().split("\n"), Object.keys(LONG), stderr.slice(-1000));
});

for (const [name, { build, refusal }] of Object.entries(EXTREME)) {
  test(`${name}: ${refusal ? "refused at a line" : "compiled"}`, () => {
    if (refusal === undefined) return assert.ok(compile(build(), OPTIONS).output.length > 0);
    assert.throws(
      () => compile(build(), OPTIONS),
      (error) => error instanceof WavecError && refusal.test(error.message) && error.line !== undefined,
    );
  });
}

test("a section whose address is too large for exact sums is refused", () => {
  const code = Buffer.from(compile("define void @f() { ret void }", OPTIONS).output);
  const firstSection = Number(code.readBigUInt64LE(40)) + 64;
  code.writeBigUInt64LE(2n ** 55n, firstSection + 16);
  assert.throws(() => check(code), { name: "WavecError", message: /a section lies outside memory/ });
});
