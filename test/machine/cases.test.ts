// Each file in cases/ says in its comments what its code must look like:
//   ; chips: gfx900 gfx1100    compile it for each
//   ; has: PATTERN             a later line matches; `; has gfx900: ...` applies to one chip
//   ; lacks: PATTERN           no line matches
//   ; refused: PATTERN         the error, with its line, matches
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { check, compile } from "../../src/index.ts";

const folder = new URL("cases/", import.meta.url);

function judge(source, cpu) {
  const rules = [...source.matchAll(/^; (has|lacks|refused)(?: (\w+))?: (.*)$/gm)]
    .filter(([, , chip = cpu]) => chip === cpu)
    .map(([, kind, , pattern]) => ({ kind, pattern: new RegExp(pattern) }));
  assert.notEqual(rules.length, 0);
  const build = () => compile(source, { cpu, verify: true }).output;
  if (rules[0].kind === "refused") {
    assert.throws(
      build,
      (error) => error.name === "WavecError" && rules[0].pattern.test(`${error.line}: ${error.message}`),
    );
    return;
  }
  const assembly = build();
  const lines = assembly.split("\n").filter((line) => /^\t[a-z]/.test(line));
  let next = 0;
  for (const { kind, pattern } of rules) {
    const found = lines.findIndex((line, index) => (kind === "lacks" || index >= next) && pattern.test(line));
    assert.equal(found >= 0, kind === "has", `${kind} ${pattern} in\n${lines.join("\n")}`);
    if (kind === "has") next = found + 1;
  }
  assert.deepEqual(check(assembly, { cpu }).findings, []);
}

for (const name of readdirSync(folder)) {
  const source = readFileSync(new URL(name, folder), "utf8");
  for (const cpu of /^; chips: (.*)$/m.exec(source)[1].split(" ")) test(`${name} on ${cpu}`, () => judge(source, cpu));
}
