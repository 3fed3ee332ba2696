import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { PROJECT_ROOT } from "../support/environment.ts";

const OPERATIONS = ["add", "xor", "mul", "and", "or", "sub"];

/** Each 64-bit operation shares its lower half with a 32-bit one, which value numbering finds unless hashes collide. */
function repetitive(count) {
  const steps = Array.from({ length: count }, (_, i) => {
    const operation = OPERATIONS[i % OPERATIONS.length];
    return `  %x${i} = ${operation} i64 %a, ${(BigInt(1 + (i >> 9)) << 32n) + BigInt(100 + (i % 510))}
  store volatile i64 %x${i}, ptr addrspace(1) %p`;
  });
  return `define void @f(ptr addrspace(1) %p, i64 %a) {\n${steps.join("\n")}\n  ret void\n}`;
}

test("the code is the same in a fresh process as after other compiles", () => {
  const source = repetitive(2000);
  compile(repetitive(10), { cpu: "gfx700" });
  const command = [join(PROJECT_ROOT, "dist/wavec.js"), "-mcpu=gfx1100", "-o", "-"];
  const fresh = execFileSync(process.execPath, command, { input: source, encoding: "utf8", maxBuffer: 2 ** 26 });
  assert.ok(compile(source, { cpu: "gfx1100" }).output === fresh);
});
