import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile } from "../../src/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { sampleModules } from "../support/corpus.ts";
import { needsCorpus } from "../support/environment.ts";
import { example, holding, lineWith } from "./support.ts";

test("each instruction has the line of the IR that it came from", () => {
  const source = example("barrier.ll");
  for (const text of [source, `\uFEFF; größe\r\n${source.replaceAll("\n", "\r\n")}`]) {
    const { output, map } = compile(text, { cpu: "gfx1100", map: true });
    const assembly = output.split("\n");
    const linesOf = (mnemonic) =>
      map[0].instructions.filter((each) => assembly[each.assemblyLine - 1].includes(mnemonic)).map(({ line }) => line);
    assert.deepEqual(linesOf("s_barrier"), [lineWith(text, "s.barrier()")]);
    assert.deepEqual(linesOf("global_store"), [lineWith(text, "store i32 %result")]);
    assert.equal(linesOf("s_and_saveexec")[0], lineWith(text, "br i1 %adds"));
    assert.equal(linesOf("s_cbranch_scc")[0], lineWith(text, "br i1 %more"));
  }
});

test("pressure rises with each value that is held, and falls to nothing", () => {
  const source = holding(20);
  const { instructions } = compile(source, { cpu: "gfx900", map: true }).map[0];
  const after = (text) => instructions.findLast(({ line }) => line === lineWith(source, text)).vgprs;
  assert.equal(after("%v19 =") - after("%v4 ="), 15);
  assert.equal(instructions.at(-1).vgprs, 0);
});

test("a compile that does not ask has no map and no remarks", () => {
  assert.deepEqual(Object.keys(compile(example("collatz.ll"), { cpu: "gfx900" })), ["output", "functions"]);
});

/** The assembler says where each line of the text lands. */
function checkAgainstAssembler(source, options) {
  const { output, map } = compile(source, { ...options, map: true, remarks: true });
  assert.equal(output, compile(source, options).output);
  const offsets = new Map();
  const object = assemble(output, { cpu: options.cpu, onInstruction: (_, offset, line) => offsets.set(line, offset) });
  const { symbols } = readElf(object);
  for (const { name, instructions } of map) {
    const start = symbols.find((symbol) => symbol.name === name).value;
    for (const { assemblyLine, offset, line } of instructions) {
      assert.equal(offsets.get(assemblyLine), start + offset);
      assert.ok(line > 0);
    }
  }
  assert.equal(map.flatMap(({ instructions }) => instructions).length, offsets.size);
}

test("offsets and assembly lines are the assembler's, and asking changes no code", () => {
  for (const cpu of ["gfx900", "gfx1100"]) {
    checkAgainstAssembler(example("waterfall.ll") + example("barrier.ll").replace(/^target.*/m, ""), { cpu });
    checkAgainstAssembler(holding(40), { cpu, maxVgprs: 24 });
  }
});

test("the same holds for real programs", needsCorpus, () => {
  const small = sampleModules("kernels", 40).filter(({ source }) => source.length < 50_000);
  assert.ok(small.length > 0);
  for (const { source } of small) checkAgainstAssembler(source, { cpu: "gfx1100", maxVgprs: 64 });
});

test("code that wavec adds has the line of what called for it", () => {
  const source = `; ${"A comment that is longer than the added text. ".repeat(40)}
    @format = addrspace(4) constant [3 x i8] c"hi\\00"
    @llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
    declare i32 @printf(ptr addrspace(4), ...)
    define void @f() {
      %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format)
      ret void
    }`;
  for (const optimize of [0, 2]) {
    const { map } = compile(source, { cpu: "gfx1100", filetype: "hsaco", optimize, map: true });
    const linesOf = (functions) =>
      new Set(functions.flatMap(({ instructions }) => instructions.map(({ line }) => line)));
    assert.deepEqual(linesOf(map.filter(({ name }) => name === "amdgcn.device.init")), new Set([3]));
    assert.ok(linesOf(map).has(4), "the allocator is at printf's declaration");
    assert.ok(Math.min(...linesOf(map)) >= 3);
  }
});
