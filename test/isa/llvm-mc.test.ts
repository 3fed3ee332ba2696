// Random instructions of every operation, judged by llvm-mc. WAVEC_ISA_ROUNDS=20 makes a longer run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { WavecError } from "../../src/error.ts";
import { CHIPS } from "../../src/isa/chips.ts";
import { inlineConstant } from "../../src/isa/constants.ts";
import { decode } from "../../src/isa/decoder.ts";
import { pairEncoding, pickEncoding } from "../../src/isa/encoder.ts";
import { formOf, maskOf, positionOf } from "../../src/isa/forms.ts";
import { Encoding, Instruction } from "../../src/isa/instruction.ts";
import { DataType, Format, Kind, OpcodeFlag } from "../../src/isa/opcode.ts";
import { NONE, operand, Reg, sgpr, vgpr } from "../../src/isa/operand.ts";
import { parseInstruction } from "../../src/isa/parser.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { needsLlvm } from "../support/environment.ts";
import { assembleEach, hexOf, opcodesOf, randomFrom } from "./support.ts";

const ROUNDS = Number(process.env.WAVEC_ISA_ROUNDS ?? 1);
const TARGETS = [
  ...["gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx950"].map((cpu) => [cpu, ""]),
  ...["gfx1010", "gfx1100", "gfx1201", "gfx1250"].map((cpu) => [cpu, ""]),
  ["gfx1030", "+wavefrontsize64"],
  ["gfx1150", "+wavefrontsize64,-real-true16"],
  ["gfx1201", "+wavefrontsize64,+real-true16"],
];

/** Each text must give the instruction's bytes by wavec's parser and, but for a share that it refuses, by llvm-mc. */
function assertAgreement(instructions, cpu, features, mayRefuse) {
  const target = resolveTarget(cpu, features);
  const texts = instructions.map((inst) => printInstruction(inst, target));
  const results = assembleEach(texts, cpu, features);
  const refused = results.flatMap(({ error }, index) => (error ? `${texts[index]}: ${error}` : []));
  if (refused.length > mayRefuse * texts.length) assert.fail(refused.slice(0, 20).join("\n"));
  const failures = results.flatMap((result, index) => {
    const hex = hexOf(instructions[index], target);
    const reparsed = parseOrNull(texts[index], target);
    const ours = reparsed && hexOf(reparsed, target);
    return (result.hex ?? hex) === hex && ours === hex ? [] : `${texts[index]} is ${hex}: ${result.hex}, ${ours}`;
  });
  assert.deepEqual(failures.slice(0, 20), []);
}

function parseOrNull(text, target) {
  try {
    return parseInstruction(text, target);
  } catch (error) {
    if (error instanceof WavecError) return null;
    throw error;
  }
}

function randomRegister(info, random, target) {
  if (info.type === DataType.LaneMask) return operand(random.pick([Reg.VccLo, Reg.VccLo, 8]), info.dwords);
  if (info.kinds & Kind.Vgpr)
    return vgpr(random.pick([0, 2, 4, 6, 126, 128, 200]) + (info.dwords > 1 ? 0 : random.below(2)), info.dwords);
  if (info.kinds & Kind.Agpr) return operand(Reg.A0 + 2 * random.below(8), info.dwords);
  return sgpr(random.pick([0, 4, target.maxSgprs - 6]), info.dwords);
}

/** What a compiler might ask for, with no regard to what an encoding can hold. */
function randomAlu(opcode, random, target) {
  const dst = opcode.dst === null ? NONE : randomRegister(opcode.dst, random, target);
  const inst = new Instruction(opcode, dst, []);
  if (opcode.sdst !== null) inst.sdst = randomRegister(opcode.sdst, random, target);
  inst.literal = random.pick([0x1234, 0x40490fdb, -1000]);
  for (const info of opcode.sources) {
    const kind =
      info.type === DataType.LaneMask ? 0 : random.pick([0, 0, 0, Kind.Sgpr, Kind.Constant, Kind.Literal]) & info.kinds;
    let source = randomRegister(info, random, target);
    if (kind === Kind.Sgpr) source = sgpr(4 * random.below(3), info.dwords);
    if (kind === Kind.Constant) source = operand(inlineConstant(info.type, random.below(65), 0, target), info.dwords);
    if (kind === Kind.Literal || info.implied === "literal") source = operand(Reg.Literal, info.dwords);
    if (info.implied === "vcc") source = operand(Reg.VccLo, info.dwords);
    inst.sources.push(info.implied === "tied" ? dst : source);
  }
  inst.modifiers =
    opcode.defaultModifiers ^
    (random.below(2) ? 0 : random.bits() & random.bits() & 0xffff & (random.below(4) ? opcode.modifiers : -1));
  return inst;
}

const isPlainAlu = ({ format, flags, sources, traits }) =>
  (format === Format.Sop2 || (format >= Format.Vop1 && format <= Format.Vop3p)) &&
  (flags & OpcodeFlag.Matrix) === 0 &&
  !traits.has("attribute") &&
  !sources.some((info) => info.implied === "literal" && info.dwords === 2);

for (const [cpu, features] of TARGETS) {
  test(`${cpu} ${features}: llvm-mc takes what pickEncoding and pairEncoding allow`, needsLlvm, () => {
    const target = resolveTarget(cpu, features);
    const random = randomFrom(1);
    const opcodes = opcodesOf(target).filter(isPlainAlu);
    const singles = opcodes
      .flatMap((opcode) => Array.from({ length: 4 * ROUNDS }, () => randomAlu(opcode, random, target)))
      .filter((inst) => pickEncoding(inst, target));
    assert.ok(singles.length > opcodes.length);

    // llvm-mc's bank rules for v_dual_dot2acc_f32_bf16 on gfx1250 look at the wrong operands.
    const duals = opcodes.filter(
      ({ dualCode, name }) => dualCode >= 0 && !(cpu === "gfx1250" && name.endsWith("bf16")),
    );
    const pairs = Array.from({ length: duals.length * 100 * ROUNDS }, () => {
      const [x, y] = [0, 1].map(() => randomAlu(random.pick(duals), random, target));
      x.encoding = pairEncoding(x, y, target);
      x.paired = y;
      return x;
    }).filter((inst) => inst.encoding >= 0);
    assert.equal(pairs.length > 0, target.generation >= 11 && target.waveSize === 32);
    assertAgreement([...singles, ...pairs], cpu, features, 0);
  });

  test(`${cpu} ${features}: random fields print as llvm-mc reads them`, needsLlvm, () => {
    const target = resolveTarget(cpu, features);
    const random = randomFrom(2);
    const instructions = [];
    for (const opcode of opcodesOf(target)) {
      for (let encoding = Encoding.Short; encoding <= Encoding.Vop3Dpp8; encoding++) {
        const form = formOf(opcode, encoding, target);
        for (let round = 0; form !== null && round < 3 * ROUNDS; round++) {
          const words = Int32Array.from({ length: 8 }, (_, index) =>
            index < form.dwords ? form.template[index] : random.bits(),
          );
          for (const move of form.moves) {
            const position = positionOf(move);
            words[position >> 5] |= (random.bits() & random.bits() & maskOf(move)) << (position & 31);
          }
          const decoded = decode(words, 0, target);
          const text = decoded && printInstruction(decoded.instruction, target);
          assert.doesNotMatch(`${text}`, /undefined|NaN/);
          const parsed = text && parseOrNull(text, target);
          // llvm-mc drops these cache bits without a word.
          if (parsed && !/_atomic_\w+_f\d+ .* sc[c1]$|^buffer_(inv|wbl2).* nt\b/.test(text)) instructions.push(parsed);
        }
      }
    }
    assert.ok(instructions.length > 1000);
    // llvm-mc has no entry for some combinations that the encoding allows, such as a gather with d16 and tfe.
    assertAgreement(instructions, cpu, features, 0.01);
  });
}

test("each chip has the instructions that llvm-mc gives it", needsLlvm, () => {
  const namesOf = (chip) =>
    opcodesOf(resolveTarget(chip.name)).flatMap(({ name }) => (name.startsWith("v_dual_") ? [] : name));
  const chips = CHIPS.filter((chip, index) => index === 0 || `${namesOf(chip)}` !== `${namesOf(CHIPS[index - 1])}`);
  const spellings = [...new Set(chips.flatMap(namesOf))];
  for (const chip of ROUNDS > 1 ? CHIPS : chips) {
    const own = namesOf(chip);
    // Chips that renamed instructions take more names than they print, so there only their own are asked about.
    const asked = chip.generation >= 11 ? own : spellings;
    const target = resolveTarget(chip.name);
    const wrong = assembleEach(asked, chip.name).flatMap(({ error }, index) => {
      let weKnow = true;
      try {
        parseInstruction(asked[index], target);
      } catch ({ message }) {
        weKnow = !/does not exist|unknown instruction/.test(message);
      }
      return weKnow === !/not supported on this GPU|invalid instruction/.test(`${error}`) ? [] : asked[index];
    });
    assert.deepEqual(wrong, [], chip.name);
  }
});
