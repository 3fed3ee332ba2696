import assert from "node:assert/strict";
import { test } from "node:test";
import { readElf } from "../../src/object/elf-reader.ts";
import { assemble } from "../../src/object/index.ts";
import { link } from "../../src/object/linker.ts";
import { needsLlvm } from "../support/environment.ts";
import { lldCodeObject } from "../support/reference.ts";
import { LINKED_MODULE, llc, llvmMc, loaderView } from "./support.ts";

const sameAsLld = (object) => assert.equal(loaderView(link(readElf(object))), loaderView(lldCodeObject(object)));

for (const cpu of ["gfx900", "gfx1100", "gfx1250"]) {
  test(`links llc's object for ${cpu} as lld does`, needsLlvm, () =>
    sameAsLld(llc(LINKED_MODULE, cpu, "-filetype=obj")),
  );
}

test("builds lld's hash tables for any number of symbols", needsLlvm, () => {
  for (const count of [0, 1, 7, 300]) {
    const symbols = Array.from({ length: count }, (_, index) => `.globl "é${index * 7919}"\n"é${index * 7919}":\n`);
    sameAsLld(llvmMc(`${symbols.join("s_nop 0\n")}s_endpgm\n`, "gfx900"));
  }
});

test("gathers sections by the stems of their names", needsLlvm, () => {
  const text = `s_nop 0
    .section .text.second,"ax"\n.p2align 6\nsecond: s_endpgm
    .section .data.rel.ro.x,"aw"\n.quad second+4
    .section .rodata.str,"a"\n.asciz "text"
    .section .bss.y,"aw",@nobits\n.zero 9\n`;
  sameAsLld(llvmMc(text, "gfx1030"));
});

test("refuses what a code object cannot hold", () => {
  const build = (text) => () => assemble(text, { cpu: "gfx900", filetype: "hsaco" });
  assert.throws(build("s_add_u32 s0, s0, other@rel32@lo"), { name: "WavecError", message: "undefined symbol: other" });
  assert.throws(build("s_add_u32 s0, s0, __ocml_sin_f32@gotpcrel32@lo"), { hint: /device libraries/ });
  assert.throws(build("here: s_mov_b32 s0, here@abs32@lo"), /absolute address/);
  assert.throws(build("here: .quad here"), /read-only/);
});

test("a damaged ELF file gives a result or a WavecError", () => {
  const whole = assemble(".globl f\nf: s_add_u32 s0, s0, g@rel32@lo\n.data\ng: .quad f", { cpu: "gfx900" });
  for (let length = 0; length < whole.length; length += 5) {
    assert.throws(() => readElf(whole.subarray(0, length)), { name: "WavecError" });
  }
  for (let at = 0; at < whole.length; at++) {
    try {
      link(readElf(whole.with(at, whole[at] ^ 0x85)));
    } catch (error) {
      assert.equal(error.name, "WavecError", `byte ${at}: ${error.stack}`);
    }
  }
});
