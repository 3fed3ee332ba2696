import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PROJECT_ROOT } from "../support/environment.ts";

function output(flags, script) {
  const source = `import { readFileSync } from "node:fs";\nimport { compile } from "wavec";\n${script}`;
  const words = ["--expose-gc", ...flags, "--input-type=module", "-e", source];
  return execFileSync(process.execPath, words, { cwd: PROJECT_ROOT, encoding: "utf8", maxBuffer: 2 ** 28 });
}

test("a full collection leaves the compiler's optimized code in place", () => {
  const trace = output(
    ["--trace-opt", "--trace-deopt", "--no-concurrent-recompilation"],
    `const source = readFileSync("examples/collatz.ll");
    for (let i = 0; i < 600; i++) compile(source, { cpu: "gfx1100", filetype: "obj" });
    for (let i = 0; i < 4; i++) gc();`,
  );
  const optimized = trace.match(/completed (compiling|optimizing)/g).length;
  const dropped = trace.match(/reason: weak objects/g)?.length ?? 0;
  assert.ok(optimized > 30 && dropped < optimized / 10, `${dropped} of ${optimized} functions were dropped`);
});

test("nothing stays of a compile that is large, or that fails", () => {
  const growth = output(
    [],
    `const used = () => (gc(), gc(), process.memoryUsage().heapUsed);
    const before = used();
    const remainder = (type) => \`define void @f(ptr %p) {
      %x = load volatile \${type}, ptr %p
      %y = frem \${type} %x, %x
      store \${type} %y, ptr %p
      ret void }\`;
    let refusal;
    try { compile(remainder("<8000 x double>"), { cpu: "gfx1100" }); } catch (error) { refusal = error.name; }
    compile(remainder("<400 x double>"), { cpu: "gfx1100" });
    console.log(refusal, (used() - before) >> 20);`,
  );
  const [refusal, mebibytes] = growth.trim().split(" ");
  assert.equal(refusal, "WavecError");
  assert.ok(Number(mebibytes) < 12, `${mebibytes} MiB stay`);
});
