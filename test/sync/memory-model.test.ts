import assert from "node:assert/strict";
import { test } from "node:test";
import { parseInstruction } from "../../src/isa/parser.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { barrierCode, memoryRules } from "../../src/machine/finish/memory-model.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { accessStep, cases, METADATA, stepsOf } from "./memory-cases.ts";
import { linesOf, targetOf } from "./support.ts";

const CHIPS = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx90a +tgsplit", "gfx942", "gfx1030"];
CHIPS.push("gfx1030 +cumode", "gfx1100", "gfx1201", "gfx1201 +cumode", "gfx1250");

for (const chip of CHIPS) {
  test(`${chip}: every ordering, scope and space has llc's waits, cache operations and cache bits`, needsLlvm, () => {
    const target = targetOf(chip);
    const all = [...cases(target)];
    // One function for each kind of pointer keeps llc quick. At -O0 it drops no wait, and a fence parts the cases.
    const spaces = [...new Set(all.map((each) => each.space))];
    const ordered = spaces.flatMap((space) => all.filter((each) => each.space === space));
    const body = (each, index) => `fence seq_cst
      call void asm sideeffect "; begin", ""()
      ${each.ir.replace(/^%\w+/, `%r${index}`)}
      call void asm sideeffect "; end", ""()
      ${each.ir.startsWith("%r") ? `call void asm sideeffect "", "v"(i32 %r${index})` : ""}`;
    const functions = spaces.map(
      (space) => `define void @in${space}(ptr addrspace(${space}) %p, i32 %v) {
        ${ordered.flatMap((each, index) => (each.space === space ? body(each, index) : [])).join("\n")}
        ret void
      }`,
    );
    const [cpu, features = ""] = chip.split(" ");
    const flags = ["-O0", "-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, `-mattr=${features}`];
    const assembly = String(llvm("llc", flags, `${functions.join("\n")}\n${METADATA}`));
    const regions = [...assembly.matchAll(/; begin(.*?); end/gs)];
    assert.equal(regions.length, ordered.length);

    const differences = [];
    for (const [index, each] of ordered.entries()) {
      const lines = linesOf(regions[index][1].replace(/;.*/g, ""));
      const expected = stepsOf(
        lines.map((line) => parseInstruction(line, target)),
        target,
      );
      const { before, modifiers, after } = memoryRules(target, each);
      const actual = stepsOf([...before, ...(each.kind === "fence" ? [] : [accessStep(modifiers)]), ...after], target);
      if (actual.join() !== expected.join())
        differences.push(`${each.ir}: ${actual.join("; ")}, not ${expected.join("; ")}`);
    }
    assert.deepEqual(differences.slice(0, 4), []);
  });
}

test("a barrier is split on gfx12, and left out for a workgroup of one wave", () => {
  const print = (chip: string, size: number) =>
    barrierCode(targetOf(chip), size).map((instruction) => printInstruction(instruction, targetOf(chip)));
  assert.deepEqual(print("gfx1100", 64), ["s_barrier"]);
  assert.deepEqual(print("gfx900", 64), []);
  assert.deepEqual(print("gfx1201", 64), ["s_barrier_signal -1", "s_barrier_wait 0xffff"]);
});
