import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assemble, check, compile, disassemble, parseLaunches, run } from "../../src/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { workspace } from "../support/command.ts";
import { llvm, needsLlvm, PROJECT_ROOT } from "../support/environment.ts";

const cpu = "gfx1100";
const read = (path) => readFileSync(join(PROJECT_ROOT, path), "utf8");
const IR = read("test/damage/samples/module.ll");
const LAUNCHES = read("examples/collatz.launch.json");

const WAYS_TO_SAVE = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\uFEFF${text}`,
  // YAML, in the metadata at the end, gives tabs no width.
  tabs: (text) => text.replace(/^.*?(?=\.amdgpu_metadata|$)/s, (code) => code.replace(/^ +|(?<=^[^"\n]*,) /gm, "\t")),
  "no final newline": (text) => text.trimEnd(),
  "trailing blanks": (text) => text.replace(/(?<!---|\.\.\.)\n/g, " \t\n"),
};

const FILES = [
  ["IR", IR, (source) => compile(source, { cpu }).output],
  ["assembly", compile(IR, { cpu }).output, (source) => assemble(source, { cpu })],
  ["assembly with macros", read("test/damage/samples/macros.s"), (source) => assemble(source, { cpu })],
  ["a launch file", LAUNCHES, parseLaunches],
];

for (const [kind, clean, use] of FILES) {
  for (const [way, save] of Object.entries(WAYS_TO_SAVE)) {
    test(`${kind} with ${way} reads as the clean file`, () => {
      assert.deepEqual(use(save(clean)), use(clean));
      assert.deepEqual(use(Buffer.from(save(clean))), use(clean));
    });
  }
}

const NAMES = ["größe 核", "a;b//c/*", "x: y #z", "...", "---", "true", "7", "v0", "a@b", "$0", ".5", "\t'"];
const UNSPELLABLE = ['a"b', "a\\b", "a\nb: s_trap 2"];
const quoted = (name) => `"${name.replace(/["\\\n\t]/g, (c) => `\\${Buffer.from(c).toString("hex")}`)}"`;

const namedEverywhere = (name) => `source_filename = ${quoted(name)}
@${quoted(`${name}.v`)} = addrspace(1) global i32 5, section ${quoted(`.data.${name}`)}
define amdgpu_kernel void @${quoted(name)}(ptr addrspace(1) %${quoted(name)}) !kernel_arg_type !{!${quoted(name)}} {
${quoted(`${name}.entry`)}:
  %x = load i32, ptr addrspace(1) @${quoted(`${name}.v`)}
  store i32 %x, ptr addrspace(1) %${quoted(name)}
  ret void
}`;

const contentsOf = (object) => {
  const { sections, symbols } = readElf(object);
  const kept = sections.filter(({ name }) => name === ".text" || name === ".note");
  return { bytes: kept.map(({ bytes }) => [...bytes]), names: symbols.map(({ name }) => name).sort() };
};

for (const name of NAMES) {
  test(`the name ${JSON.stringify(name)} stays a name in assembly, metadata and a launch`, () => {
    const source = namedEverywhere(name);
    const object = compile(source, { cpu, filetype: "obj" }).output;
    assert.ok(contentsOf(object).names.includes(name));
    for (const text of [compile(source, { cpu }).output, disassemble(object)]) {
      assert.deepEqual(contentsOf(assemble(text, { cpu })), contentsOf(object));
    }
    const launch = { kernel: name, grid: [1], workgroup: [1], args: [{ buffer: "u32", count: 1, expect: [5] }] };
    assert.ok(run(compile(source, { cpu, filetype: "hsaco" }).output, launch).passed);
  });
}

test("a name that would break out of assembly is refused there, and kept in an object", () => {
  for (const name of UNSPELLABLE) {
    assert.throws(() => compile(namedEverywhere(name), { cpu }), { name: "WavecError", message: /cannot spell/ });
    assert.ok(contentsOf(compile(namedEverywhere(name), { cpu, filetype: "obj" }).output).names.includes(name));
  }
});

test("llvm-mc reads those names as the same names", needsLlvm, () => {
  for (const name of NAMES) {
    const source = namedEverywhere(name);
    const flags = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", "-o", "-"];
    const theirs = contentsOf(llvm("llvm-mc", flags, compile(source, { cpu }).output));
    assert.deepEqual(theirs, contentsOf(compile(source, { cpu, filetype: "obj" }).output), name);
  }
});

test("paths may have spaces and any letters", () => {
  const { wavec, path } = workspace();
  writeFileSync(path("my größe.ll"), read("examples/collatz.ll"));
  writeFileSync(path("my launch.json"), LAUNCHES);
  assert.equal(wavec(["my größe.ll", `-mcpu=${cpu}`]).status, 0);
  assert.equal(wavec(["run", "my größe.s", "--launch", "my launch.json"]).status, 0);
});

const OBJECT = compile(IR, { cpu, filetype: "obj" }).output;
const OTHER_KINDS = [
  ["an ELF file for another processor", readFileSync(process.execPath).subarray(0, 4096), process.platform === "linux"],
  ["an ELF file for an AMD GPU", OBJECT],
  ["text in UTF-16", Buffer.from(`\uFEFF${IR}`, "utf16le")],
  ["SPIR-V", Buffer.from(Uint32Array.of(0x07230203, 0x10000, 0, 9, 0).buffer)],
  ["a compressed file", gzipSync(IR)],
  ["C source", "// A kernel.\n__kernel void add(__global int *p) { *p += 1; }\n"],
  ["C source", "#include <stdio.h>\n"],
  ["IR for another processor", 'target triple = "x86_64-linux"\n@t = thread_local global i32 0'],
  ["AMDGPU assembly", "main:\n  s_endpgm\n"],
  ["a launch file", LAUNCHES],
];

for (const [what, input, applies = true] of OTHER_KINDS) {
  test(`${what} is named, in place of IR`, { skip: !applies }, () => {
    assert.throws(() => compile(input, { cpu }), { message: `this is ${what}, where LLVM IR is expected` });
  });
}

test("the other readers name wrong kinds too", () => {
  assert.throws(() => compile('target triple = "x86_64-linux"', { cpu }), /this IR is for x86_64-linux/);
  assert.throws(() => assemble(IR, { cpu }), /this is LLVM IR, where AMDGPU assembly is expected/);
  assert.throws(() => check(Buffer.from(IR), { cpu }), /this is LLVM IR/);
  assert.throws(() => parseLaunches(OBJECT), /this is an ELF file for an AMD GPU, where a launch file is expected/);
  assert.throws(() => run(Buffer.from(IR), parseLaunches(LAUNCHES)[0]), /this is LLVM IR, where an ELF file/);
});
