// The generator, the judge and the reducer, tested without wavec's compiler.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readModule } from "../../src/ir/read.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { FEATURES } from "./generator/features.ts";
import { generate } from "./generator/index.ts";
import { times } from "./generator/random.ts";
import { firstWorkItem, NOT_NATIVE, runNatively } from "./native.ts";
import { reduce } from "./reduce.ts";
import { expectedBuffers, judge, llc } from "./trial.ts";

const SETTINGS = { cpu: "gfx900", optimize: 2 };
// LLVM has no waterfall markers, and docs/testing.md lists its faults with the others.
const FOR_LLVM = { without: ["regions", "odd-widths", "indirect", "narrow", "variadics", "graphics-calls"] };

test("a seed decides its program", () => {
  assert.deepEqual(generate(7), generate(7));
  assert.notEqual(generate(7).source, generate(8).source);
});

test("programs have one right result, in either order of work-items", () => {
  for (let seed = 0; seed < 12; seed++) {
    const subject = generate(seed);
    assert.deepEqual(expectedBuffers(subject, SETTINGS, true), expectedBuffers(subject, SETTINGS), `seed ${seed}`);
  }
});

test("features appear, unless they are turned off", () => {
  const corpus = (without) => times(60, (seed) => generate(seed, { without }).source);
  const [all, none] = [corpus([]).join(), corpus(FEATURES).join()];
  for (const pattern of [
    /switch/,
    /phi i1 /,
    /atomicrmw/,
    /barrier/,
    /half/,
    /sdiv/,
    /alloca/,
    /addrspacecast/,
    /@helper/,
    /waterfall/,
    /ballot/,
  ]) {
    assert.match(all, pattern);
    assert.doesNotMatch(none, pattern);
  }
  const isIrreducible = (source) => {
    const module = readModule(source);
    return module
      .readBody(module.globals.find(({ name }) => name === "main"))
      .cycles.some((cycle) => cycle.irreducible);
  };
  assert.ok(corpus([]).some(isIrreducible));
  assert.ok(!corpus(["irreducible"]).some(isIrreducible));
});

test("LLVM accepts the programs", needsLlvm, () => {
  for (let seed = 0; seed < 20; seed++)
    assert.doesNotThrow(() => llvm("opt", ["--disable-output"], generate(seed, FOR_LLVM).source));
});

test("llc's code agrees with the interpreter", needsLlvm, () => {
  for (const seed of [0, 1, 2, 5, 7, 8, 9])
    assert.equal(judge(generate(seed, { ...FOR_LLVM, size: 0.3 }), SETTINGS, llc), null, `seed ${seed}`);
});

test("lli agrees with the interpreter on one work-item", needsLlvm, () => {
  for (let seed = 0; seed < Number(process.env.WAVEC_LLI_SEEDS ?? 12); seed++) {
    const subject = firstWorkItem(generate(seed, { without: NOT_NATIVE, size: 0.3 }));
    const expected = Buffer.concat(expectedBuffers(subject, SETTINGS).filter(Boolean));
    assert.ok(runNatively(subject).equals(expected), `seed ${seed}`);
  }
});

test("a planted miscompile is found and reduced", needsLlvm, () => {
  const faulty = (source, settings) => llc(source.replaceAll("= ashr i32", "= lshr i32"), settings);
  const fails = (subject) => judge(subject, SETTINGS, faulty)?.stage === "result";
  const start = times(20, (seed) => generate(seed, { without: FEATURES.slice(2), size: 0.2 })).find(fails);
  const { source } = reduce(start, (subject) => subject.source.includes("ashr") && fails(subject), 600);
  assert.match(source, /ashr i32/);
  assert.ok(source.split("\n").length < 20, source);
});
