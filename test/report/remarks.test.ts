import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { kernel } from "../machine/support.ts";
import { example, holding, lineWith } from "./support.ts";

const remarksOf = (source, options = {}) => compile(source, { cpu: "gfx1100", remarks: true, ...options }).remarks;

function expectOne(source, kind, at, message, noteAt, options = {}) {
  const remarks = remarksOf(source, options).filter((remark) => remark.kind === kind);
  assert.equal(remarks.length, 1);
  assert.match(remarks[0].message, message);
  assert.equal(remarks[0].line, lineWith(source, at));
  if (noteAt) assert.equal(remarks[0].notes[0].line, lineWith(source, noteAt));
}

test("plain code gets no remark", () => {
  assert.deepEqual(remarksOf(example("collatz.ll")), []);
});

const bufferLoad = (index) =>
  kernel(`
  %table = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %entry.at = getelementptr <4 x i32>, ptr addrspace(4) %table, i32 ${index}
  %resource = load <4 x i32>, ptr addrspace(4) %entry.at
  %result = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %resource, i32 0, i32 0, i32 0)`);

test("a waterfall loop that wavec adds names the instruction, and where its operand starts to differ", () => {
  expectOne(bufferLoad("%id"), "waterfall", "%result =", /added a waterfall loop.*raw\.buffer\.load/, "%id =");
  assert.deepEqual(remarksOf(bufferLoad("%first")), []);
});

test("each region that needs its loop has a remark", () => {
  const source = example("waterfall.ll");
  const lines = remarksOf(source).map(({ line }) => line);
  assert.deepEqual(lines, [lineWith(source, "%outer ="), lineWith(source, "%inner =")]);
});

test("a spill names the peak and the limit, or the call", () => {
  expectOne(holding(40), "spill", "%v39 =", /VGPRs.*: 4\d are live here, and the function may use 24/, null, {
    maxVgprs: 24,
  });
  const calling = holding(50, "  call void @elsewhere()");
  expectOne(calling, "spill", "call void @elsewhere", /live across calls/, null, { maxVgprs: 64 });
});

const withArray = (count, use) =>
  `declare void @fill(ptr addrspace(5))${kernel(`
  %array = alloca [${count} x i32], addrspace(5)
  %third = getelementptr i32, ptr addrspace(5) %array, i32 2
  %any = getelementptr i32, ptr addrspace(5) %array, i32 ${use.includes("%any") ? "%id" : 0}
  ${use}
  %result = load i32, ptr addrspace(5) %third`)}`;

for (const [count, use, reason] of [
  [4, "call void @fill(ptr addrspace(5) %array)", /of 16 bytes.*passed to a function/],
  [4, "store volatile i32 %id, ptr addrspace(5) %array", /volatile/],
  [4, "store ptr addrspace(5) %array, ptr addrspace(1) %out", /address is stored/],
  [500, "store i32 %id, ptr addrspace(5) %any", /variable offset/],
]) {
  test(`an alloca stays in scratch after ${use}`, () => {
    expectOne(withArray(count, use), "scratch", "alloca", reason, use);
  });
}

test("an alloca that becomes registers gets no remark, unless at -O0", () => {
  const source = withArray(4, "store i32 %id, ptr addrspace(5) %any");
  assert.deepEqual(remarksOf(source), []);
  expectOne(source, "scratch", "alloca", /-O0/, null, { optimize: 0 });
});
