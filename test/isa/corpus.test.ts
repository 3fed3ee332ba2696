import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decode } from "../../src/isa/decoder.ts";
import { encodedDwords } from "../../src/isa/encoder.ts";
import { parseInstruction } from "../../src/isa/parser.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { corpusPath, needsCorpus } from "../support/environment.ts";
import { hexOf, wordsOf } from "./support.ts";

for (const cpu of ["tahiti", "tonga", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"]) {
  test(`${cpu} assembles and disassembles LLVM's table of encodings`, needsCorpus, () => {
    const target = resolveTarget(cpu);
    for (const row of readFileSync(corpusPath("llvm-mc", `${cpu}.tsv`), "utf8")
      .trim()
      .split("\n")) {
      const [text, bytes] = row.split("\t");
      const hex = bytes.replaceAll(" ", "");
      const parsed = parseInstruction(text, target);
      assert.equal(hexOf(parsed, target), hex, text);
      assert.equal(encodedDwords(parsed, target), hex.length / 8, text);
      const { instruction, dwords } = decode(wordsOf(hex), 0, target);
      assert.equal(dwords, hex.length / 8, text);
      assert.equal(hexOf(instruction, target), hex, text);
      // LLVM can't disassemble gfx6, so that table's text need not be what the bytes print as.
      if (cpu !== "tahiti") assert.equal(printInstruction(instruction, target), text);
    }
  });
}
