import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { codeOf, dwordsOf } from "../../src/isa/operand.ts";
import { pairOperations } from "../../src/machine/finish/pairs.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { blocksOf, finish, linesOf, printBlocks, targetOf } from "./support.ts";

const pair = (text: string, chip = "gfx1100") => finish(chip, text, ["pairs"]);

test("independent operations pair, with sources swapped to clear a bank", () => {
  assert.deepEqual(pair("v_add_nc_u32 v0, v4, v5; v_sub_f32 v1, v8, v6"), [
    "v_dual_subrev_f32 v1, v6, v8 :: v_dual_add_nc_u32 v0, v4, v5",
  ]);
});

for (const [why, text, chip] of [
  ["one reads the other's result", "v_mov_b32 v0, 0; v_mov_b32 v1, v0"],
  ["both results are even", "v_mov_b32 v0, 0; v_mov_b32 v2, 0"],
  ["their literals differ", "v_mov_b32 v0, 0x100; v_mov_b32 v1, 0x200"],
  ["they read three scalars", "v_cndmask_b32 v0, s0, v2, vcc_lo; v_mov_b32 v1, s1"],
  ["neither can lead", "v_and_b32 v0, 1, v2; v_add_nc_u32 v1, 1, v3"],
  ["exec changes between them", "v_mov_b32 v0, 0; s_mov_b32 exec_lo, s0; v_mov_b32 v1, 0"],
  ["the wave has 64 lanes", "v_mov_b32 v0, 0; v_mov_b32 v1, 0", "gfx1100 +wavefrontsize64"],
]) {
  test(`no pair where ${why}`, () => assert.equal(pair(text, chip).length, linesOf(text).length));
}

test("the use of a load stays where it is, and its partner comes down", () => {
  const lines = pair("global_load_b32 v4, v8, s[0:1]; v_mov_b32 v0, 0; v_floor_f32 v6, v6; v_mov_b32 v1, v4");
  assert.deepEqual(lines.slice(1), ["v_floor_f32 v6, v6", "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, v4"]);
});

const v = fc.integer({ min: 0, max: 9 }).map((index) => `v${index}`);
const source = fc.oneof(v, v, fc.constantFrom("s0", "s1", "1.0", "0x1234", "0x4321"));
const line = fc
  .tuple(fc.nat(11), v, source, v, v)
  .map(
    ([form, d, a, b, c]) =>
      [
        `v_mov_b32 ${d}, ${a}`,
        `v_add_f32 ${d}, ${a}, ${b}`,
        `v_sub_f32 ${d}, ${a}, ${b}`,
        `v_fmac_f32 ${d}, ${a}, ${b}`,
        `v_fmamk_f32 ${d}, ${c}, 0x1234, ${b}`,
        `v_fmaak_f32 ${d}, ${c}, ${b}, 0x4321`,
        `v_cndmask_b32 ${d}, ${a}, ${b}, vcc_lo`,
        `v_lshlrev_b32 ${d}, ${a}, ${b}`,
        `v_cmp_eq_u32 vcc_lo, ${a}, ${b}`,
        `v_readfirstlane_b32 s0, ${b}`,
        `global_load_b64 v[2:3], ${b}, s[0:1]`,
        `v_add_f64 v[4:5], v[6:7], v[2:3]`,
      ][form],
  );
const program = fc.array(line, { minLength: 10, maxLength: 30 }).map((lines) => lines.join("\n"));

/** What each register ends up holding, as the number of a term. */
function evaluate({ instructions }, terms: Map<string, number>) {
  const registers = new Map<number, number | string>();
  for (const instruction of instructions) {
    const results = [instruction, instruction.paired].filter(Boolean).map(({ opcode, sources, dst, literal }) => {
      const parts = (value: number) => Array.from({ length: dwordsOf(value) }, (_, part) => codeOf(value) + part);
      const inputs = sources.map((value) =>
        parts(value)
          .map((code) => (code === 255 ? `#${literal}` : (registers.get(code) ?? `r${code}`)))
          .join(),
      );
      const commutes = /add_f32|fmac|fmaak/.test(opcode.name);
      if (opcode.name.includes("subrev") || (commutes && inputs[0] > inputs[1]))
        inputs.splice(0, 2, inputs[1], inputs[0]);
      return parts(dst).map((code, part) => [
        code,
        `${opcode.name.replace("subrev", "sub")}.${part}(${inputs.join(" ")})`,
      ]);
    });
    for (const [code, term] of results.flat())
      registers.set(code, terms.get(term) ?? terms.set(term, terms.size).get(term));
  }
  return registers;
}

function paired(text: string, target) {
  const blocks = blocksOf(text, target);
  pairOperations({ blocks, target, isKernel: true, vgprs: 10, usesScratch: false });
  return blocks;
}

test("pairing leaves the same values in all registers", () => {
  const target = targetOf("gfx1100");
  const property = fc.property(program, (text) => {
    const terms = new Map();
    assert.deepEqual(evaluate(paired(text, target)[0], terms), evaluate(blocksOf(text, target)[0], terms));
  });
  fc.assert(property, { numRuns: 500, seed: 1 });
});

for (const chip of ["gfx1100", "gfx1201", "gfx1250"]) {
  test(`llvm-mc accepts every pair for ${chip}`, needsLlvm, () => {
    const target = targetOf(chip);
    const lines = fc
      .sample(program, { numRuns: 200, seed: 2 })
      .flatMap((text) => printBlocks(paired(text, target), target));
    const pairs = lines.filter((each) => each.includes("::"));
    assert.ok(pairs.length > 200);
    const printed = String(llvm("llvm-mc", ["-triple=amdgcn", `-mcpu=${chip}`], pairs.join("\n")));
    assert.equal(printed.match(/::/g).length, pairs.length);
  });
}
