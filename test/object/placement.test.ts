// Where code goes, and what is said when a kernel doesn't fit.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { compileAndRun, kernel, perLane, runCode } from "../machine/support.ts";
import { llvm, needsLlvm, scratchPath } from "../support/environment.ts";

const SECTIONS = `${kernel("  %result = call i32 @far(i32 %id)").replace('64" {', '64" section ".text.start" {')}
define hidden i32 @far(i32 %x) noinline section "cold" {
  %y = call i32 @near(i32 %x)
  %z = add i32 %y, 1
  ret i32 %z
}
define internal i32 @near(i32 %x) noinline {
  %y = mul i32 %x, %x
  ret i32 %y
}`;

function placesIn(object) {
  const { symbols } = readElf(object);
  return ["k", "far", "near"].map((name) => symbols.find((symbol) => symbol.name === name).section);
}

test("functions go in the sections that they name", () => {
  const names = placesIn(compile(SECTIONS, { cpu: "gfx1100", filetype: "obj" }).output).map(({ name }) => name);
  assert.deepEqual(names, [".text.start", "cold", ".text"]);
  assert.deepEqual(
    compileAndRun(SECTIONS, { cpu: "gfx1100" }),
    perLane((id) => id * id + 1),
  );
  assert.throws(() => compile(SECTIONS.replace('"cold"', '".data"'), { cpu: "gfx900" }), /cannot hold code/);
});

test("llvm-mc makes the same sections of the assembly", needsLlvm, () => {
  const flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj"];
  const theirs = llvm("llvm-mc", flags, compile(SECTIONS, { cpu: "gfx1100" }).output);
  const summary = (object) => placesIn(object).map(({ name, flags, bytes }) => [name, flags, [...bytes]]);
  assert.deepEqual(summary(compile(SECTIONS, { cpu: "gfx1100", filetype: "obj" }).output), summary(theirs));
});

// What C++ front ends put in every module that uses an inline function.
const INLINE = `target triple = "amdgcn-amd-amdhsa"
$count = comdat any
$next = comdat any
@count = linkonce_odr hidden addrspace(1) global i32 7, comdat
define linkonce_odr hidden i32 @next(i32 %x) noinline comdat {
  %old = load volatile i32, ptr addrspace(1) @count
  %y = add i32 %old, %x
  ret i32 %y
}`;

test("linkonce definitions link with llc's COMDAT groups, in either order", needsLlvm, () => {
  const [ours, theirs, linked] = ["ours.o", "theirs.o", "both.hsaco"].map((name) => scratchPath(name));
  const caller = INLINE + kernel("  %result = call i32 @next(i32 %id)");
  writeFileSync(ours, compile(caller, { cpu: "gfx900", filetype: "obj" }).output);
  llvm("llc", ["-mcpu=gfx900", "-filetype=obj", "-o", theirs], INLINE);
  for (const objects of [
    [ours, theirs],
    [theirs, ours],
  ]) {
    llvm("ld.lld", ["-shared", ...objects, "-o", linked]);
    assert.deepEqual(
      runCode(readFileSync(linked)),
      perLane((id) => id + 7),
    );
  }
});

const touching = (space, pointer) =>
  `%p = getelementptr i8, ptr addrspace(${space}) ${pointer}, i32 %i\nstore volatile i8 0, ptr addrspace(${space}) %p`;
const clobbering = (register) => `call void asm sideeffect "s_nop 0", "~{${register}}"()`;

for (const [body, message] of [
  [touching(3, "@lds"), /needs 70000 bytes of LDS, but gfx900 has 65536/],
  [`%a = alloca [200000 x i8], addrspace(5)\n${touching(5, "%a")}`, /needs 200000 bytes of scratch.* allows 131056/],
  [clobbering("v256"), /needs 257 VGPRs, but gfx900 has 256/],
  [clobbering("s104"), /needs 105 SGPRs, but gfx900 allows 102/],
]) {
  test(`a kernel that ${message.source} is refused at its line`, () => {
    const source = `@lds = addrspace(3) global [70000 x i8] poison\ndefine amdgpu_kernel void @k(i32 %i) { ${body}\nret void }`;
    assert.throws(() => compile(source, { cpu: "gfx900" }), { message, line: 2 });
  });
}
