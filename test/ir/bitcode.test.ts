import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { printUniformity, uniformity } from "../../src/analysis/uniformity-report.ts";
import { WavecError } from "../../src/error.ts";
import { readModule } from "../../src/ir/read.ts";
import { randomSource } from "../analysis/graphs.ts";
import { corpusPath, llvm, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { describeModule, EVERYTHING } from "./support.ts";

const assemble = (text, flags = []) => llvm("llvm-as", flags, text);

function assertReadsAsItsText(bitcode, message) {
  assert.equal(describeModule(bitcode), describeModule(llvm("llvm-dis", [], bitcode)), message);
}

test("bitcode reads as its text does", needsLlvm, () => {
  assertReadsAsItsText(assemble(EVERYTHING));
});

test("so does bitcode with debug information, or with numbers for vectors", needsLlvm, () => {
  for (const flags of [
    ["-passes=debugify"],
    ["-use-constant-int-for-fixed-length-splat", "-use-constant-fp-for-fixed-length-splat"],
  ]) {
    assertReadsAsItsText(llvm("opt", flags, EVERYTHING), flags[0]);
  }
});

test("so do real kernels", needsLlvmAndCorpus, () => {
  for (const name of ["bfs", "fft", "black-scholes", "div64"]) {
    assertReadsAsItsText(assemble(readFileSync(corpusPath("kernels", `${name}.ll`))), name);
  }
});

test("so do integers beside each power of two, alone and in arrays", needsLlvm, () => {
  const globals = [8, 16, 31, 32, 33, 64, 65, 128].flatMap((bits) => {
    const powers = Array.from({ length: bits }, (_, power) => 1n << BigInt(power));
    const numbers = powers.flatMap((power) => [power - 1n, power, -power, -power - 1n]);
    const constants = numbers.map((number) => `i${bits} ${BigInt.asIntN(bits, number)}`);
    return [...constants, `[${constants.length} x i${bits}] [${constants}]`];
  });
  assertReadsAsItsText(assemble(globals.map((value, i) => `@g${i} = addrspace(1) global ${value}`).join("\n")));
});

test("so do an fp128 and a personality", needsLlvm, () => {
  const quad = "@q = addrspace(1) global fp128 0xL0123456789ABCDEFBFFF000000000001";
  assertReadsAsItsText(assemble(`${quad}\ndeclare i32 @p(...)\ndefine void @f() personality ptr @p { ret void }`));
});

test("attributes are spelled as in text", needsLlvm, () => {
  const spellings = ["none", "read", "argmem: readwrite", "read, argmem: none, inaccessiblemem: write"];
  const text = spellings.map((effects, i) => `declare void @f${i}(ptr captures(none)) memory(${effects})`).join("\n");
  const { globals } = readModule(assemble(text));
  assert.deepEqual(
    globals.map((symbol) => symbol.attributes.get("memory")),
    spellings,
  );
  assert.equal(globals[0].params[0].attributes.get("captures"), "none");
});

test("a body can be read twice", needsLlvm, () => {
  const module = readModule(assemble(EVERYTHING));
  const kernel = module.globals.find((symbol) => symbol.name === "kernel");
  const [first, second] = [module.readBody(kernel), module.readBody(kernel)];
  assert.notEqual(first, second);
  assert.equal(first.valueCount, second.valueCount);
});

test("uniformity names values by number", needsLlvm, () => {
  assert.match(
    printUniformity(uniformity(assemble(EVERYTHING))),
    /DIVERGENT: +%\d+: i32 = intrinsic amdgcn.workitem.id.x/,
  );
});

test("an error names the function", needsLlvm, () => {
  const bitcode = assemble(
    'define void @f() { ret void }\ndefine void @g() { fence syncscope("device") acquire ret void }',
  );
  assert.throws(() => readModule(bitcode), { message: 'in @g: the scope "device" does not exist on AMD GPUs' });
});

test("damaged bitcode is read or refused, and nothing else", needsLlvm, () => {
  const whole = assemble(EVERYTHING);
  const random = randomSource(3);
  assert.throws(() => readModule(whole.subarray(0, whole.length >> 1)), {
    message: "this bitcode is damaged: it ends too early",
  });
  for (let i = 0; i < 3000; i++) {
    const bit = 32 + random(whole.length * 8 - 32);
    const damaged = Uint8Array.from(whole);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    try {
      describeModule(damaged);
    } catch (error) {
      assert.ok(error instanceof WavecError, `bit ${bit}: ${error.stack}`);
    }
  }
});
