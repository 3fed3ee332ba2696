import assert from "node:assert/strict";
import { test } from "node:test";
import { readElf } from "../../src/object/elf-reader.ts";
import { assemble, disassemble, writeAssembly, writeCodeObject, writeObject } from "../../src/object/index.ts";
import { findKernels } from "../../src/object/kernels.ts";
import { needsLlvm } from "../support/environment.ts";
import { lldCodeObject } from "../support/reference.ts";
import { hex, llvmMc, loaderView, makeFunction, makeKernel, makeProgram, summary } from "./support.ts";

const addressOf = (name, kind) => `s_add_u32 s0, s0, ${name}@${kind}@lo+4\ns_addc_u32 s1, s1, ${name}@${kind}@hi+12\n`;
const variable = (name, section, size, rest) => ({
  ...{ name, section, size, align: 8, binding: "global", visibility: "default", bytes: null, relocations: [] },
  ...rest,
});

function sampleProgram(cpu, rest = {}) {
  const loop = "again: s_add_u32 s2, s2, 1000\ns_cbranch_scc0 again\n";
  const kernel = makeKernel(
    "main",
    cpu,
    `${addressOf("helper", "rel32")}${loop}${addressOf("table", "gotpcrel32")}s_endpgm`,
  );
  kernel.blocks[1].alignment = 64;
  const helper = makeFunction("helper", cpu, `${addressOf("zeros", "rel32")}s_endpgm`, { binding: "local" });
  const bytes = Uint8Array.from({ length: 203 }, (_, index) => (index > 40 && index < 150 ? 0 : index));
  const relocations = [{ offset: 8, symbol: "zeros", kind: "abs64", addend: -3 }];
  const variables = [
    variable("table", ".rodata", bytes.length, { bytes }),
    variable("zeros", ".bss", 100, { binding: "local" }),
    variable("pointers", ".data.rel.ro", 24, { relocations, visibility: "protected" }),
    variable("other", "my data", 4, { bytes: Uint8Array.of(1, 2, 3, 4), binding: "weak", visibility: "hidden" }),
  ];
  const aliases = [{ name: "middle", binding: "global", visibility: "default", aliasee: "table", offset: 0 }];
  return makeProgram([helper, kernel], { variables, aliases, printfFormats: ['1:1:4:%d; "a"\n'], ...rest });
}

function agreesWithLlvmMc(program) {
  const text = writeAssembly(program);
  const object = summary(writeObject(program));
  assert.deepEqual(object, summary(llvmMc(text, program.target.chip.name, program.triple)));
  assert.deepEqual(object, summary(assemble(text)));
}

for (const cpu of [
  "gfx600",
  "gfx802",
  "gfx900",
  "gfx90a",
  "gfx942",
  "gfx1010",
  "gfx1100",
  "gfx12-generic",
  "gfx1250",
]) {
  test(`${cpu}: the object is llvm-mc's of the assembly, and the code object is lld's of the object`, needsLlvm, () => {
    const program = sampleProgram(cpu);
    agreesWithLlvmMc(program);
    assert.equal(loaderView(writeCodeObject(program)), loaderView(lldCodeObject(writeObject(program))));
  });
}

test("older code object versions and other systems", needsLlvm, () => {
  for (const codeObjectVersion of [4, 5]) agreesWithLlvmMc(sampleProgram("gfx900", { codeObjectVersion }));
  agreesWithLlvmMc(sampleProgram("gfx1100", { triple: "amdgcn-unknown-unknown" }));
  assert.throws(
    () => writeObject(sampleProgram("gfx11-generic", { codeObjectVersion: 5 })),
    /needs code object version 6/,
  );
});

test("any name stays a name", needsLlvm, () => {
  for (const name of [
    "v0",
    "vcc",
    "abs",
    "a b",
    'q"\\',
    "x; s_nop 0",
    "a//b",
    "é",
    "1st",
    "n",
    "a@b",
    "a: #b",
    ".",
    ".LBB1_0",
  ]) {
    const caller = makeFunction(
      "caller",
      "gfx900",
      `${addressOf("callee", "rel32")}s_cbranch_scc0 1f\ns_nop 0\n1: s_endpgm`,
    );
    for (const { reference } of caller.blocks[0].instructions) if (reference) reference.symbol = name;
    const program = makeProgram([makeKernel(name, "gfx900", "s_endpgm"), caller]);
    if (name.startsWith(".") || name.includes('"')) assert.throws(() => writeAssembly(program), /cannot spell/);
    else agreesWithLlvmMc(program);
  }
  assert.throws(() => writeAssembly(makeProgram([makeKernel("two\nlines", "gfx900", "s_endpgm")])), /cannot spell/);
});

test("labels keep clear of a local symbol that looks like one", () => {
  const program = makeProgram([makeFunction(".LBB0_1", "gfx900", "s_branch 1f\n1: s_endpgm", { binding: "local" })]);
  assert.deepEqual(summary(assemble(writeAssembly(program))).sections, summary(writeObject(program)).sections);
});

/** Branches forwards and backwards over `count` dwords. */
function spanning(cpu, count) {
  const kernel = makeKernel("far", cpu, "top: s_cbranch_scc1 end\ns_nop 1\ns_branch top\nend: s_endpgm");
  const { instructions } = kernel.blocks[1];
  kernel.blocks[1].instructions = [...new Array(count).fill(instructions[0]), instructions[1]];
  return makeProgram([kernel]);
}

const codeOf = (program) => readElf(writeObject(program)).sections.find(({ name }) => name === ".text").bytes;

test("branches that 16 bits reach stay short", () => {
  assert.doesNotMatch(writeAssembly(spanning("gfx900", 32766)), /s_setpc/);
  assert.match(writeAssembly(spanning("gfx900", 32767)), /s_setpc/);
});

for (const cpu of ["gfx900", "gfx1010", "gfx1201"]) {
  test(`${cpu}: long branches land on their targets`, needsLlvm, () => {
    const program = spanning(cpu, 40000);
    assert.equal(hex(codeOf(program)), summary(llvmMc(writeAssembly(program), cpu)).sections[".text"].split(" ")[1]);
    const offsets = [];
    const text = disassemble(codeOf(program), { cpu });
    assemble(text, { cpu, onInstruction: (_, offset) => offsets.push(offset) });
    const lines = text.split("\n");
    const landings = lines.flatMap((line, index) => {
      if (!line.startsWith("s_getpc")) return [];
      const [low, high] = lines.slice(index, index + 4).filter((each) => /^s_add(c|_co_ci)_u32/.test(each));
      const distance = Number(low.split(", ")[2]) + Number(high.split(", ")[2]) * 2 ** 32;
      return [offsets[index + 1] + distance];
    });
    assert.deepEqual(landings, [offsets[lines.indexOf("s_endpgm")], 0]);
    assert.ok(findKernels(readElf(writeCodeObject(program)))[0].metadata[".sgpr_count"] >= 22);
  });
}

test("gfx10.1 gets no branch with the offset 0x3f", needsLlvm, () => {
  const firstOffset = (cpu) => codeOf(spanning(cpu, 62))[0];
  assert.deepEqual([firstOffset("gfx1030"), firstOffset("gfx1010")], [0x3f, 0x40]);
  agreesWithLlvmMc(spanning("gfx1010", 62));
});

test("a module's own assembly is part of its object", () => {
  const caller = makeFunction("caller", "gfx900", `${addressOf("written", "rel32")}s_endpgm`);
  const file = readElf(writeCodeObject(makeProgram([caller], { assembly: ".globl written\nwritten: s_endpgm" })));
  assert.deepEqual(file.dynamicSymbols.map(({ name }) => name).sort(), ["caller", "written"]);
});

test("too much scratch is refused with both numbers", () => {
  const kernel = makeKernel("greedy", "gfx900", "s_endpgm");
  kernel.resources.scratch = 200000;
  assert.throws(() => writeObject(makeProgram([kernel])), /200000 bytes of scratch a lane, but gfx900 allows 131056/);
});
