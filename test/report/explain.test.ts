import assert from "node:assert/strict";
import { test } from "node:test";
import { explain, uniformity } from "../../src/index.ts";
import { kernel } from "../machine/support.ts";
import { sampleModules } from "../support/corpus.ts";
import { llvm, needsCorpus, needsLlvm } from "../support/environment.ts";
import { example, lineWith } from "./support.ts";

/** Each step's kind, and the first word of its text. */
const stepsTo = (source, subject, options) =>
  explain(source, subject, options)[0].chain.map(({ kind, text }) => `${kind} ${text.split(" ")[0]}`);

test("of several chains it gives the shortest, whichever operand comes first", () => {
  const source = kernel(`
  %a = add i32 %id, 1
  %b = add i32 %a, 1
  %result = add i32 %b, %id`);
  assert.deepEqual(stepsTo(source, "%result"), ["source %id", "operand %result"]);
});

test("a chain goes through the nearest of the branches that meet at a phi", () => {
  const source = kernel(`
  %a = add i32 %id, 1
  %b = mul i32 %a, 3
  %far = icmp eq i32 %b, 6
  br i1 %far, label %meet, label %second
second:
  %near = icmp eq i32 %id, 0
  br i1 %near, label %meet, label %third
third:
  br label %meet
meet:
  %result = phi i32 [ 1, %entry ], [ 2, %second ], [ 3, %third ]`);
  assert.deepEqual(stepsTo(source, "result"), ["source %id", "operand %near", "operand br", "join %result"]);
  assert.equal(explain(source, "result")[0].chain[2].line, lineWith(source, "br i1 %near"));
});

test("a chain goes through the exit of a loop, and through the passes of a region", () => {
  assert.deepEqual(stepsTo(example("mandelbrot.ll"), "%trips").slice(-3), [
    "operand %escapes",
    "operand br",
    "temporal %trips",
  ]);
  const source = kernel(`
  %t = call token @llvm.amdgcn.waterfall.begin.i32(token poison, i32 %id)
  %inside = mul i32 %id, 3
  call void @llvm.amdgcn.waterfall.loop.end(token %t)
  %result = add i32 %inside, 1`);
  const { chain } = explain(source, "%result")[0];
  assert.deepEqual(
    chain.map(({ line }) => line),
    ["%id =", "%t =", "%result ="].map((text) => lineWith(source, text)),
  );
  assert.match(chain.at(-1).why, /region in different passes, and each has its own %inside/);
});

test("a value is found by its name in each function, or by its line", () => {
  const source = `define i32 @f(i32 %"a b") {\n  ret i32 %"a b"\n}\ndefine i32 @g(i32 inreg %"a b") {\n  ret i32 0\n}`;
  const verdicts = (...args) => explain(source, ...args).map((each) => [each.function, each.divergent]);
  assert.deepEqual(verdicts('%"a b"'), [
    ["f", true],
    ["g", false],
  ]);
  assert.deepEqual(verdicts("a b", { function: "g" }), [["g", false]]);
  assert.deepEqual(verdicts(2), [["f", true]]);
  assert.throws(() => explain(source, "%a"), /no argument or reachable instruction is named %a/);
  assert.throws(() => explain(source, 3), /is on line 3/);
  assert.throws(() => explain(source, "%a", { function: "h" }), /no function @h/);
});

test("steps have the front end's lines, in text and in bitcode", needsLlvm, () => {
  const c = "kernel void k(global int *out) {\n  int id = __builtin_amdgcn_workitem_id_x();\n  out[0] = id * id;\n}";
  const flags = "-x cl -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O2 -gline-tables-only -emit-llvm -o - -";
  for (const form of ["-S", "-c"]) {
    const source = llvm("clang", [form, ...flags.split(" ")], c);
    const { name, blocks } = uniformity(source).functions[0];
    const product = blocks[0].definitions.find(({ text }) => text.includes("= mul"));
    const [{ chain }] = explain(source, /^%\w+/.exec(product.text)[0], { function: name });
    assert.deepEqual(
      chain.map((step) => step.source.line),
      [2, 3],
    );
  }
});

test("every divergent value of real programs has a chain from a source", needsCorpus, () => {
  let chains = 0;
  for (const { source } of sampleModules("kernels", 25).filter((module) => module.source.length < 20_000)) {
    for (const fact of uniformity(source).functions[0].blocks.flatMap(({ definitions }) => definitions.slice(0, 2))) {
      const [{ divergent, chain }] = explain(source, fact.line);
      assert.equal(divergent, fact.divergent);
      if (!divergent) continue;
      assert.deepEqual([chain[0].kind, chain.at(-1).line], ["source", fact.line]);
      chains++;
    }
  }
  assert.ok(chains > 0);
});
