import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { compile } from "../../src/index.ts";
import { kernel } from "./support.ts";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function liveBytes() {
  collect();
  return process.memoryUsage().heapUsed;
}

test("a function's IR goes after selection, and its machine SSA after emission", () => {
  const steps = Array.from(
    { length: 40_000 },
    (_, i) => `%v${i + 1} = ${i & 1 ? "mul" : "xor"} i32 %v${i}, ${i + 101}`,
  );
  const source = kernel(`%v0 = add i32 %id, 1\n${steps.join("\n")}\n%result = add i32 %v40000, %id`);
  const after = {};
  const observer = { time: (pass) => Object.assign(after, { [pass]: liveBytes() }) };
  compile(source, { cpu: "gfx900", filetype: "obj", observer });
  const ir = after.read - after.index;
  const machine = after.select - after["split-at-kills"];
  assert.ok(after.select - after["remove-dead-code"] > 0.7 * ir, "the IR is still held");
  assert.ok(after.emit - after.waits > 0.85 * machine, "the machine SSA is still held");
});
