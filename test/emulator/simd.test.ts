// A formula is compiled twice: to JavaScript for one lane, and to WebAssembly for four. Both must give the same bits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, setSource } from "../../src/emulator/bind/site.ts";
import { Block } from "../../src/emulator/block.ts";
import { RECORD_DWORDS } from "../../src/emulator/core/heap.ts";
import { runRecords, startCore } from "../../src/emulator/core/index.ts";
import { meaningOf } from "../../src/emulator/meanings/index.ts";
import { namesWithFormulas } from "../../src/emulator/meanings/table.ts";
import { Noise } from "../../src/emulator/noise.ts";
import { REGISTERS, ROW, Slot } from "../../src/emulator/registers.ts";
import { routineOf } from "../../src/emulator/routines.ts";
import { isHalf, operandTypes } from "../../src/emulator/shape.ts";
import { constantSource, registerSource } from "../../src/emulator/step.ts";
import { packSdwa } from "../../src/isa/controls.ts";
import { Modifier } from "../../src/isa/instruction.ts";

const noise = new Noise(1);
const pick = (choices) => choices[noise.below(choices.length)];
const END = Slot.Vectors + 8 * ROW;

// Edges of integers and halves, of singles, and of the upper dwords of doubles.
const EDGES = [0, 0, 1, -1, 12, 31, 32, 0x7fff, 0x8000, 0xffff, 0x7fffffff, 1 << 31, 0x0c0b0908];
EDGES.push(0x00800000, 0x007fffff, 0x3f000000, 0x3f800000, 0x4f000000, 0x4f800000, 0x7f7fffff, 0x00100000, 0x7fe00000);

function randomDword(withNans) {
  if (withNans && noise.below(16) === 0) return pick([0x7f800000, 0x7f800001, 0x7ff00000, -1]);
  const nearOne = 0x3f000000 + (noise.next() >>> 7);
  const dword = pick([pick(EDGES), noise.next(), nearOne, nearOne & ~0xfff]) ^ (noise.below(2) << 31);
  return withNans || (dword & 0x7f800000) !== 0x7f800000 ? dword : 0;
}

const isScalar = ({ name }) => /^(v_)?s_/.test(name);

function randomShape(meaning, isPlain) {
  const types = operandTypes(meaning);
  const isNarrow =
    [...types, meaning.result].every((type) => !type.endsWith("64")) && !meaning.traits.includes("packed");
  const sdwa = !isPlain && isNarrow && noise.below(3) === 0;
  const signsAndHalves = noise.next() & (Modifier.Clamp - 1) & ~(sdwa ? Modifier.OpSel * 15 : 0);
  const clamp = isHalf(meaning.result) && noise.below(2) ? Modifier.Clamp : 0;
  return {
    meaning,
    scalar: isScalar(meaning),
    modifiers: isPlain ? 0 : signsAndHalves | clamp,
    sdwa: sdwa
      ? packSdwa(noise.below(7), noise.below(3), noise.below(7), noise.below(7)) | (noise.next() & 0x80800)
      : -1,
    mode: isPlain ? 0x3f0 : noise.next() & 0x3f0,
    clearsHalf: noise.below(2) === 0,
    obeysDenormalMode: true,
    alwaysScales: false,
  };
}

/** Returns the first record, and the operation's own. */
function emitRandomly(meaning, routine) {
  const block = new Block(0, 0);
  const site = new Site({}, { opcode: { id: 0 } }, 0, block);
  const dst = meaning.result === "bit" || isScalar(meaning) ? 2 : Slot.Vectors + pick([0, 1, 6]) * ROW;
  const record = site.emitRoutine(routine, dst, pick([4, 10]));
  for (const [index, type] of operandTypes(meaning).entries()) {
    const others = [registerSource(2 * index), ...(index < 3 ? [constantSource(randomDword(), randomDword())] : [])];
    const vector = registerSource(Slot.Vectors + 2 * index * ROW);
    setSource(record, index, type === "bit" || isScalar(meaning) || noise.below(4) === 0 ? pick(others) : vector);
  }
  return { first: block.firstRecord, record };
}

test("all SIMD code agrees with its JavaScript", () => {
  startCore();
  meaningOf("v_mov_b32");
  let compared = 0;
  for (const name of namesWithFormulas()) {
    for (const shape of [true, isScalar({ name })].map((isPlain) => randomShape(meaningOf(name), isPlain))) {
      const routine = routineOf(shape);
      if (routine.simd === 0) continue;
      for (let round = 0; round < 12; round++) {
        const before = new Int32Array(END).map((_, at) =>
          at < 8 || at >= Slot.Vectors ? randomDword(round % 4 === 0) : 0,
        );
        before.set([pick([-1, -1, noise.next(), 0]), pick([-1, noise.next()])], Slot.Exec);
        before[Slot.Scc] = noise.below(2);
        const wave = { base: 0, halves: pick([1, 2]) };
        const { first, record } = emitRandomly(shape.meaning, routine);
        const inCore = () => runRecords(wave, first, record + RECORD_DWORDS);
        const [fast, slow] = [inCore, () => routine.run(wave, record, Slot.Exec)].map((run) => {
          REGISTERS.set(before);
          run();
          return REGISTERS.slice(0, END).fill(0, Slot.FlatScratch, Slot.Vectors);
        });
        const at = fast.findIndex((dword, index) => dword !== slow[index]);
        assert.equal(fast[at], slow[at], `${name} at ${at}, in ${JSON.stringify({ ...shape, meaning: undefined })}`);
      }
      compared++;
    }
  }
  assert.ok(compared > 500, `${compared} shapes were compared`);
});
