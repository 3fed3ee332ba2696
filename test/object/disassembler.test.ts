import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, disassemble } from "../../src/object/index.ts";
import { needsLlvm } from "../support/environment.ts";
import { lldCodeObject } from "../support/reference.ts";
import { HSA, hex, LINKED_MODULE, llc, llvmMc, summary } from "./support.ts";

for (const [cpu, features] of [
  ["gfx803"],
  ["gfx942"],
  ["gfx1100"],
  ["gfx1030", "+wavefrontsize64"],
  ["gfx1201"],
  ["gfx1250"],
]) {
  test(`${cpu}: an object and a code object assemble again`, needsLlvm, () => {
    const object = llc(LINKED_MODULE, cpu, "-filetype=obj", `-mattr=${features ?? ""}`);
    const text = disassemble(object);
    assert.deepEqual(summary(assemble(text)), summary(object));
    assert.deepEqual(summary(llvmMc(text, cpu, HSA, features)), summary(object));
    assert.match(text, /s_cbranch_\w+ \.L/);

    const codeObject = lldCodeObject(object);
    const linked = disassemble(codeObject);
    assert.match(linked, /helper@rel/);
    assert.match(linked, /indirect@gotpcrel/);
    const loaded = (bytes) => Object.entries(summary(bytes).sections).filter(([name]) => !/dyn|hash/.test(name));
    assert.deepEqual(loaded(assemble(linked, { filetype: "hsaco" })), loaded(codeObject));
  });
}

test("raw bytes are one instruction a line, and data where they are none", () => {
  const bytes = Buffer.from("010080bfffffffff030082bf0102", "hex");
  assert.equal(disassemble(bytes, { cpu: "gfx900" }), "s_nop 1\n.long 0xffffffff\ns_branch 3\n.byte 1, 2\n");
  assert.throws(() => disassemble(bytes), /no chip is named/);
});

test("any bytes assemble again", () => {
  let state = 1;
  const words = Int32Array.from({ length: 4000 }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state ^ (state >>> 15);
  });
  const bytes = new Uint8Array(words.buffer);
  for (const cpu of ["gfx900", "gfx1100"]) {
    assert.equal(hex(assemble(disassemble(bytes, { cpu }), { cpu, filetype: "raw" })), hex(bytes));
  }
});

test("a file for another chip is refused", () => {
  assert.throws(() => disassemble(assemble("s_nop 0", { cpu: "gfx900" }), { cpu: "gfx1100" }), /code for gfx900/);
});
