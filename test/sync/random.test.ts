import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { describeViolation, SyncTracker } from "../../src/isa/sync/index.ts";
import { fallsThrough } from "../../src/machine/finish/code.ts";
import { FINISH_PASSES } from "../../src/machine/finish/index.ts";
import { blocksOf, targetOf, violationsOf } from "./support.ts";

function lineOf(target, [form, a, b, s]: number[]) {
  const [vcc, exec, bits] = target.waveSize === 32 ? ["vcc_lo", "exec_lo", 32] : ["vcc", "exec", 64];
  const pair = (index: number) => `[${index & ~1}:${index | 1}]`;
  const isNew = target.generation >= 11;
  const [dword, two] = isNew ? ["b32", "b64"] : ["dword", "dwordx2"];
  return [
    `global_load_${two} v${pair(a)}, v${b}, s${pair(s)}`,
    `global_store_${dword} v${a}, v${b}, s${pair(s)}`,
    `flat_load_${dword} v${a}, v${pair(b)}`,
    `${isNew ? "ds_load_b32" : "ds_read_b32"} v${a}, v${b}`,
    `s_load_${dword} s${s}, s${pair(b)}, 0x0`,
    `v_add_f32 v${a}, s${s}, v${b}`,
    `v_mul_f32 v${a}, v${s}, v${b}`,
    `v_rcp_f32 v${a}, v${b}`,
    `v_readfirstlane_b32 s${s}, v${b}`,
    `v_cmp_lt_f32 ${vcc}, v${a}, v${b}`,
    `v_cndmask_b32 v${a}, 0, v${b}, ${vcc}`,
    `v_div_fmas_f32 v${a}, v${b}, v${b}, v${b}`,
    `s_mov_b32 s${s}, s${b}`,
    `s_mov_b${bits} ${exec}, ${vcc}`,
    `s_mov_b${bits} ${vcc}, 0`,
  ][form];
}

const register = fc.nat(5);
const body = fc.array(fc.tuple(fc.nat(14), register, register, register), { maxLength: 8 });
const graph = fc.array(fc.tuple(body, fc.nat(3), fc.nat(), fc.nat()), { minLength: 1, maxLength: 8 });

/** Any graph, irreducible ones too, whose blocks end in a branch, a jump, both or neither. */
function textOf(target, blocks) {
  const lines = blocks.flatMap(([instructions, ending, taken, other], index) => [
    `${index + 1}:`,
    ...instructions.map((each) => lineOf(target, each)),
    ...(ending > 0 ? [`s_cbranch_vccnz ${1 + (taken % blocks.length)}`] : []),
    ...(ending > 2 ? [`s_branch ${1 + (other % (blocks.length + 1))}`] : []),
  ]);
  return [...lines, `${blocks.length + 1}:`, "s_endpgm"].join("\n");
}

/** Follows one path with a tracker that never joins, as the emulator does. */
function violationsAlong(blocks, target, choices: boolean[]) {
  const tracker = SyncTracker.start(target);
  const found = [];
  for (let block = blocks[0], step = 0; block !== undefined && step < choices.length; step++) {
    let next = fallsThrough(block) ? blocks[block.index + 1] : undefined;
    for (const instruction of block.instructions) {
      found.push(...tracker.step(instruction, 0));
      if (instruction.target === null || !(choices[step] || instruction.opcode.name === "s_branch")) continue;
      next = instruction.target;
      break;
    }
    block = next;
  }
  return found;
}

const CHIPS = ["gfx900", "gfx942", "gfx1010", "gfx1100", "gfx1100 +wavefrontsize64", "gfx1201", "gfx1250"];

for (const chip of CHIPS) {
  test(`finished random code for ${chip} breaks no rule on any path`, () => {
    const target = targetOf(chip);
    let unfinished = 0;
    const property = fc.property(graph, fc.array(fc.boolean(), { minLength: 30, maxLength: 30 }), (shape, choices) => {
      const blocks = blocksOf(textOf(target, shape), target);
      unfinished += violationsAlong(blocks, target, choices).length;
      for (const pass of FINISH_PASSES) pass.run({ blocks, target, isKernel: true, vgprs: 8, usesScratch: false });
      const found = [...violationsOf(blocks, target), ...violationsAlong(blocks, target, choices)];
      assert.deepEqual(
        found.map((violation) => describeViolation(violation, target, (site) => `#${site}`)),
        [],
      );
    });
    fc.assert(property, { numRuns: Number(process.env.WAVEC_RUNS ?? 200), seed: 3 });
    assert.ok(unfinished > 200);
  });
}
