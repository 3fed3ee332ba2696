import assert from "node:assert/strict";
import { test } from "node:test";
import { constantBits, constantHighBits, inlineConstant, is16Bit, isInlineConstant } from "../../src/isa/constants.ts";
import { packWaitcnt, unpackWaitcnt } from "../../src/isa/controls.ts";
import { decode } from "../../src/isa/decoder.ts";
import { pickEncoding } from "../../src/isa/encoder.ts";
import { CodeBlock, Encoding, Instruction, Modifier } from "../../src/isa/instruction.ts";
import { DataType, mnemonic } from "../../src/isa/opcode.ts";
import { NONE, operand, Reg, sgpr, vgpr } from "../../src/isa/operand.ts";
import { parseInstruction } from "../../src/isa/parser.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { hexOf, randomFrom, wordsOf } from "./support.ts";

const [gfx900, gfx1100, gfx1201] = ["gfx900", "gfx1100", "gfx1201"].map((cpu) => resolveTarget(cpu));
const make = (target, name, dst, sources, fields = {}) =>
  Object.assign(new Instruction(target.opcode(mnemonic(name)), dst, sources), fields);
const picked = (inst, target) => (pickEncoding(inst, target) ? printInstruction(inst, target) : null);

test("inline constants give back their bits", () => {
  for (const type of [DataType.F16, DataType.BF16, DataType.B32, DataType.F32, DataType.F64, DataType.B64]) {
    for (let code = 0; code < 256; code++) {
      if (!isInlineConstant(code)) continue;
      const low = constantBits(code, type);
      assert.equal(inlineConstant(type, is16Bit(type) ? low & 0xffff : low, constantHighBits(code), gfx900), code);
    }
  }
  assert.equal(inlineConstant(DataType.F32, 0x3e22f983, 0, resolveTarget("gfx700")), -1);
  assert.equal(inlineConstant(DataType.B64, -1, 0, gfx900), -1);
  assert.equal(inlineConstant(DataType.B16, 0x3c00, 0, gfx900), -1);
});

test("wait counts lie where each generation keeps them", () => {
  assert.equal(packWaitcnt(gfx900, 17, Infinity, 2), 0x4271);
  assert.equal(packWaitcnt(gfx1100, 17, Infinity, 2), 0x4427);
  assert.deepEqual(unpackWaitcnt(gfx900, 0x4271), { vm: 17, exp: 7, lgkm: 2 });
});

test("pickEncoding takes the shortest encoding that fits", () => {
  const add = (target, sources, fields) => picked(make(target, "v_add_f32", vgpr(0), sources, fields), target);
  assert.equal(add(gfx900, [sgpr(1), vgpr(2)]), "v_add_f32_e32 v0, s1, v2");
  assert.equal(add(gfx900, [vgpr(2), sgpr(1)]), "v_add_f32_e64 v0, v2, s1");
  assert.equal(add(gfx900, [sgpr(1), vgpr(2)], { modifiers: Modifier.Neg << 1 }), "v_add_f32_e64 v0, s1, -v2");
  assert.equal(add(gfx900, [sgpr(1), sgpr(2)]), null);
  assert.equal(add(gfx900, [vgpr(1), operand(Reg.Literal)], { literal: 99 }), null);
  assert.equal(add(gfx1100, [sgpr(1), operand(Reg.Literal)], { literal: 99 }), "v_add_f32_e64 v0, s1, 0x63");
});

test("16-bit operands reach the upper registers and halves only where assembly can say so", () => {
  const add = (target, first, modifiers) =>
    picked(make(target, "v_add_f16", vgpr(0), [vgpr(first), vgpr(2)], { modifiers }), target);
  assert.equal(add(gfx1100, 127, Modifier.OpSel), "v_add_f16_e32 v0.l, v127.h, v2.l");
  assert.equal(add(gfx1100, 128, Modifier.OpSel), "v_add_f16_e64 v0.l, v128.h, v2.l op_sel:[1,0,0]");
  assert.equal(add(gfx1201, 128, 0), "v_add_f16_e64 v0, v128, v2");
  assert.equal(add(gfx1201, 1, Modifier.OpSel), null);
});

test("symbols and labels print as llc prints them", () => {
  const add = (symbol, addend) => {
    const reference = { symbol, kind: "rel32@lo", addend };
    return printInstruction(make(gfx900, "s_add_u32", sgpr(4), [sgpr(4), operand(Reg.Literal)], { reference }), gfx900);
  };
  assert.equal(add("table", 4), "s_add_u32 s4, s4, table@rel32@lo+4");
  assert.equal(add("v1", -8), 's_add_u32 s4, s4, "v1"@rel32@lo-8');
  const branch = make(gfx900, "s_branch", NONE, [], { target: new CodeBlock(3) });
  assert.equal(
    printInstruction(branch, gfx900, (block) => `.LBB0_${block.index}`),
    "s_branch .LBB0_3",
  );
});

test("the parser takes aliases, omitted suffixes and loose spellings", () => {
  const cases = [
    [gfx1100, "global_load_dword v1, v[2:3], off", "global_load_b32 v1, v[2:3], off"],
    [gfx1100, "v_add_u32 v0, v1, s2", "v_add_nc_u32_e64 v0, v1, s2"],
    [gfx1100, "\tV_CNDMASK_B32 v0,v1,v[2]\r", "v_cndmask_b32_e32 v0, v1, v2, vcc_lo"],
    [gfx1201, "s_add_u32 s0, s1, 0b101", "s_add_co_u32 s0, s1, 5"],
    [gfx900, "v_cmp_lt_f32 v0, v1", "v_cmp_lt_f32_e32 vcc, v0, v1"],
    [gfx900, "v_add_f32 v0, -abs(v1), 1.0", "v_add_f32_e64 v0, -|v1|, 1.0"],
    [gfx900, "v_add_f32 v0, neg(2.0), v1", "v_add_f32_e32 v0, -2.0, v1"],
    [gfx900, "v_add_f16 v0, 1.5, v1", "v_add_f16_e32 v0, 0x3e00, v1"],
    [gfx900, "s_mov_b64 [s2,s3], exec", "s_mov_b64 s[2:3], exec"],
    [gfx900, "s_waitcnt vmcnt(0) & lgkmcnt_sat(99)", "s_waitcnt vmcnt(0)"],
    [
      gfx900,
      "v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0",
      "v_mov_b32_dpp v0, v1 row_shl:1 row_mask:0xf bank_mask:0xf bound_ctrl:1",
    ],
  ];
  for (const [target, text, canonical] of cases)
    assert.equal(printInstruction(parseInstruction(text, target), target), canonical);
});

test("the parser hands expressions to its context", () => {
  const reference = { symbol: "far", kind: "abs32@lo", addend: 0 };
  const evaluate = (text, position) => {
    const [name] = /^[\w@]+/.exec(text.slice(position));
    return { end: position + name.length, ...(name === "four" ? { value: 4 } : { value: undefined, reference }) };
  };
  const parse = (text) => parseInstruction(text, gfx900, { evaluate });
  assert.equal(printInstruction(parse("ds_read_b32 v[four], v0 offset:four"), gfx900), "ds_read_b32 v4, v0 offset:4");
  assert.equal(hexOf(parse("s_mov_b32 s0, four"), gfx900), "840080be");
  assert.equal(hexOf(parse("s_mov_b32 s0, far@abs32@lo"), gfx900), "ff0080be00000000");
  assert.equal(parse("s_mov_b32 s0, far@abs32@lo").reference, reference);
  assert.throws(() => parse("ds_read_b32 v0, v0 offset:far"), { message: /must be known/, column: 27 });
});

test("errors name the cause and its column", () => {
  const cases = [
    ["v_bogus v0", 1, /unknown instruction/],
    ["global_load_b32 v0, v[0:1], off", 1, /does not exist on gfx900/],
    ["v_add_f32 v0, v1", 17, /too few operands/],
    ["v_add_f32 s0, v1, v2", 11, /expected a VGPR/],
    ["v_add_f32 v0, s1, s2", 1, /too many different SGPRs/],
    ["v_add_f32 v256, v1, v2", 11, /v255/],
    ["v_and_b32 v0, -v1, v2", 15, /no such modifier/],
    ["s_mov_b64 s[1:2], 0", 11, /multiple of 2/],
    ["s_mov_b32 s0, null", 15, /gfx900 has no null/],
    ["s_add_u32 s0, 100, 101", 20, /only one literal/],
    ["s_mov_b32 s0, 0x100000000", 15, /doesn't fit/],
    ["global_load_dword v0, v[0:1], off offset:4096", 42, /-4096 to 4095/],
    ["global_load_dword v0, v0, off", 1, /v\[0:1\], not v0/],
    ["global_load_dword v0, v[0:1], off dlc", 35, /takes no dlc/],
    ["global_atomic_add v0, v[0:1], v2, off", 1, /has a result exactly if/],
  ];
  for (const [text, column, message] of cases) {
    assert.throws(() => parseInstruction(text, gfx900), { name: "WavecError", column, message }, text);
  }
});

test("the decoder gives null for what is cut short or no instruction", () => {
  assert.equal(decode(wordsOf("ff0080be"), 0, gfx900), null);
  assert.equal(decode(wordsOf("ffffffff00000000"), 0, gfx900), null);
  assert.equal(decode(wordsOf("0000000000000dd2"), 1, gfx900), null);
  assert.equal(decode(wordsOf("ff0080be63000000"), 0, gfx900).instruction.encoding, Encoding.Short);
});

test("random bytes and damaged text never crash", () => {
  const random = randomFrom(3);
  const tokens = [
    "",
    ",",
    "[",
    "]",
    "(",
    ")",
    "|",
    "-",
    ":",
    "::",
    " ",
    "v1",
    "s[2:3]",
    "a0",
    "off",
    "null",
    ".h",
    "1e99",
    "09",
    "0x",
    "lit(",
    "99999999999999999999999",
    "é",
  ];
  for (const target of ["gfx700", "gfx950", "gfx1030", "gfx1100", "gfx1250"].map((cpu) => resolveTarget(cpu))) {
    let decoded = 0;
    for (let round = 0; round < 8000; round++) {
      const words = Int32Array.from(
        { length: 6 },
        (_, index) => (random.bits() & random.bits()) | (index === 0 ? random.bits() & 0xfc000000 : 0),
      );
      const found = decode(words, 0, target);
      if (found === null) continue;
      decoded++;
      const parts = printInstruction(found.instruction, target).split(/\b/);
      parts.splice(random.below(parts.length + 1), random.below(3), random.pick(tokens));
      try {
        assert.doesNotMatch(printInstruction(parseInstruction(parts.join(""), target), target), /undefined|NaN/);
      } catch (error) {
        assert.equal(error.name, "WavecError", `${parts.join("")}: ${error.stack}`);
        assert.doesNotMatch(error.message, /undefined|NaN/, parts.join(""));
      }
    }
    assert.ok(decoded > 800);
  }
});
