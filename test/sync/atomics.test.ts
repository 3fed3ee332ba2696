import assert from "node:assert/strict";
import { test } from "node:test";
import { readFunctions } from "../../src/check/functions.ts";
import { compile } from "../../src/index.ts";
import { Family } from "../../src/isa/chips.ts";
import { Feature } from "../../src/isa/features.ts";
import { OpcodeFlag } from "../../src/isa/opcode.ts";
import { NO_WAIT } from "../../src/isa/sync/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { stepsOf } from "./memory-cases.ts";
import { targetOf } from "./support.ts";

const INTEGER_OPERATIONS = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
const FLOAT_OPERATIONS = "fadd fsub fmax fmin fmaximum fminimum";
const OPERATIONS = [
  ...INTEGER_OPERATIONS.split(" ").flatMap((name) => ["i16", "i32", "i64"].map((type) => [name, type])),
  ...FLOAT_OPERATIONS.split(" ").flatMap((name) =>
    ["float", "double", "<2 x half>", "<2 x bfloat>"].map((type) => [name, type]),
  ),
  ["xchg", "float"],
  ["xchg", "ptr"],
];
const FINE = ", !amdgpu.no.fine.grained.memory !0";
const PROMISES = ["", FINE, ", !amdgpu.no.remote.memory !0", `${FINE}, !amdgpu.ignore.denormal.mode !0`];
const ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];
/** Whether an operation is one instruction depends on its being in the first list or the second. */
const SCOPES = [
  ["", "one-as"],
  ["agent", "workgroup", "agent-one-as", "wavefront", "cluster", "workgroup-one-as", "singlethread"],
];

function crashesLlc(name, type, space, target) {
  const { generation } = target;
  if (space === 5 && target.has(Feature.GloballyAddressableScratch))
    return !/^i(32|64)$/.test(type) || /nand|usub/.test(name);
  if (generation < 8 && space === 1 && /^fm(ax|in)$/.test(name)) return true;
  return name === "usub_sat" && type === "i32" && generation >= 10 && (space === 0 || (space === 3 && generation < 12));
}

/** wavec has a loop where llc branches to an LDS and a global `fadd`, and where gfx908's returns nothing. */
const keepsLoop = (name, type, space, { family }) =>
  name === "fadd" &&
  (family === Family.Gfx908 ? space <= 1 : family === Family.Gfx90a && space === 0 && type === "float");

/** Orderings and scopes take turns: memory-model-compiled.test.ts has each pair of them. */
function* functions(target) {
  let turn = 0;
  for (const [name, type] of OPERATIONS) {
    for (const space of target.has(Feature.FlatInstructions) ? [0, 1, 3, 5] : [1, 3, 5]) {
      if (crashesLlc(name, type, space, target) || keepsLoop(name, type, space, target)) continue;
      for (const promise of space <= 1 ? PROMISES : [""]) {
        for (const scopes of SCOPES) {
          for (const result of ["%old", "%v"]) {
            const sync = `syncscope("${scopes[(++turn >> 2) % scopes.length]}") ${ORDERINGS[turn % ORDERINGS.length]}`;
            const pointer = `ptr addrspace(${space}) %p`;
            const notPrivate = space === 0 ? ", !noalias.addrspace !1" : "";
            const atomic = `atomicrmw ${name} ${pointer}, ${type} %v ${sync}${promise}${notPrivate}`;
            yield `define ${type} @f${turn}(${pointer}, ${type} %v) {\n  %old = ${atomic}\n  ret ${type} ${result}\n}`;
          }
        }
      }
    }
  }
}

/** For each function, its atomic instructions, and its waits, cache operations and cache bits. */
function summarize(object: Uint8Array) {
  return readFunctions(readElf(object)).map(({ blocks, target }) => {
    const instructions = blocks.flatMap((block) => block.instructions);
    const atomics = instructions.filter(({ opcode }) => opcode.flags & OpcodeFlag.Atomic);
    return [...atomics.map(({ opcode }) => opcode.name), ...stepsOf(instructions, target)].join("; ");
  });
}

/**
 * LLVM's memory model has a release wait for its write-back, and for the invalidation of a loop's previous trip. llc
 * drops that wait for loads where nothing else is in flight, and wavec keeps it.
 */
function withoutWaitForCache(summary: string) {
  const steps = summary.split("; ");
  const at = steps.findLastIndex((step) => step.startsWith("access")) - 1;
  if (!/wbl2|global_wb|global_inv/.test(summary) || !steps[at].startsWith("wait 0,")) return summary;
  steps[at] = steps[at].replace("0", `${NO_WAIT}`);
  return steps.filter((step, index) => index !== at || /\b0\b/.test(step)).join("; ");
}

const CPUS = process.env.WAVEC_CPUS ?? "gfx700 gfx900 gfx90a gfx942 gfx1030 gfx1100 gfx1201 gfx1250";

for (const cpu of CPUS.split(" ")) {
  test(`${cpu}: each atomicrmw is llc's instruction or loop, with its waits and cache control`, needsLlvm, () => {
    const every = Number(process.env.WAVEC_EVERY ?? 23);
    const sample = [...functions(targetOf(cpu))].filter((_, index) => index % every === 0);
    const source = `target triple = "amdgcn-amd-amdhsa"\n${sample.join("\n")}\n!0 = !{}\n!1 = !{i32 5, i32 6}`;
    const flags = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj"];
    const expected = summarize(llvm("llvm-mc", flags, llvm("llc", [`-mcpu=${cpu}`], source)));
    const actual = summarize(compile(source, { cpu, filetype: "obj" }).output);
    assert.equal(actual.length, sample.length);
    const differences = sample.flatMap((text, index) =>
      [actual[index], withoutWaitForCache(actual[index])].includes(expected[index])
        ? []
        : `${text}\nwavec: ${actual[index]}\nllc:   ${expected[index]}`,
    );
    assert.equal(
      differences.length,
      0,
      `${differences.length} of ${sample.length}\n${differences.slice(0, 4).join("\n")}`,
    );
  });
}
