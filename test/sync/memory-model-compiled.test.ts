import assert from "node:assert/strict";
import { test } from "node:test";
import { readFunctions } from "../../src/check/functions.ts";
import { compile } from "../../src/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { cases, METADATA, stepsOf } from "./memory-cases.ts";
import { targetOf } from "./support.ts";

/** Stores to global memory and LDS come first, so that a release has something to wait for. */
const functionOf = ({ ir, space }, index: number) => `
  define i32 @f${index}(ptr addrspace(${space}) %p, i32 %v, ptr addrspace(1) %global, ptr addrspace(3) %local) {
    store i32 %v, ptr addrspace(1) %global
    fence syncscope("singlethread") seq_cst
    store i32 %v, ptr addrspace(3) %local
    fence syncscope("singlethread") seq_cst
    ${ir}
    ret i32 ${ir.startsWith("%r") ? "%r" : "%v"}
  }`;

const withoutTranslationWaits = (steps) => steps?.replaceAll(",0;", ",255;").replaceAll(/wait (255,)+255; /g, "");

function stepsByFunction(object: Uint8Array) {
  return new Map(
    readFunctions(readElf(object)).map(({ name, blocks, target }) => {
      const instructions = blocks.flatMap((block) => block.instructions);
      return [name, stepsOf(instructions, target).join("; ")];
    }),
  );
}

for (const cpu of ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"]) {
  test(`${cpu}: compiled accesses have llc's waits, cache operations and cache bits`, needsLlvm, () => {
    const every = Number(process.env.WAVEC_EVERY ?? 7);
    const sample = [...cases(targetOf(cpu), true)].filter((_, index) => index % every === 0);
    const source = `target triple = "amdgcn-amd-amdhsa"\n${sample.map(functionOf).join("")}\n${METADATA}`;
    // By way of text, since llc's own object for gfx90a sets bits on buffer_wbl2 that its assembly doesn't have.
    const assembly = llvm("llc", [`-mcpu=${cpu}`], source);
    const flags = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj"];
    const expected = stepsByFunction(llvm("llvm-mc", flags, assembly));
    const actual = stepsByFunction(compile(source, { cpu, filetype: "obj" }).output);
    const differences = sample.flatMap(({ ir, space }, index) => {
      // gfx1250 makes a flat address of a private one, and may then wait until it can reuse a register.
      const [ours, theirs] = [actual, expected]
        .map((steps) => steps.get(`f${index}`))
        .map((steps) => (space === 5 ? withoutTranslationWaits(steps) : steps));
      return ours !== undefined && ours === theirs ? [] : `${ir}: ${ours}, not ${theirs}`;
    });
    assert.deepEqual(
      differences.slice(0, 4),
      [],
      `${differences.length} of ${sample.length}\n${differences.slice(0, 4).join("\n")}`,
    );
  });
}
