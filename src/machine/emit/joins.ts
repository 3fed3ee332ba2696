// Two instructions in a row whose results lie side by side, as one on 64 bits.

import { isInlineConstant } from "../../isa/constants.ts";
import { pickEncoding } from "../../isa/encoder.ts";
import { Feature } from "../../isa/features.ts";
import { Encoding, Instruction, Modifier } from "../../isa/instruction.ts";
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { codeOf, isVgpr, NONE, type Operand, operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { truncate } from "../../lists.ts";
import { F, V } from "../mnemonics.ts";

type Join = (low: Instruction, high: Instruction, dst: Operand, target: Target) => Instruction | null;

export function joinNeighbours(instructions: Instruction[], target: Target): void {
  // Chips that issue two instructions at once do better with that, and before gfx9 a 64-bit shift can be slow.
  if (target.has(Feature.Vopd) || target.generation < 9) return;
  const packs = target.opcode(PACKED_FMA) !== undefined;
  let kept = 0;
  for (let index = 0; index < instructions.length; index++) {
    const instruction = instructions[index];
    const join = instruction.opcode.id === V.mov_b32 ? joinMoves : packs ? joinFloats : null;
    const joined = kept > 0 && join !== null ? joinTwo(instructions[kept - 1], instruction, join, target) : null;
    if (joined === null) instructions[kept++] = instruction;
    else instructions[kept - 1] = joined;
  }
  truncate(instructions, kept);
}

function joinTwo(first: Instruction, second: Instruction, join: Join, target: Target): Instruction | null {
  if (first.encoding > Encoding.Vop3 || second.encoding > Encoding.Vop3 || !isVgpr(first.dst)) return null;
  const low = first.dst < second.dst ? first : second;
  const high = low === first ? second : first;
  const dst = pairOf(low.dst, high.dst, target);
  const joined = dst === NONE || second.sources.includes(first.dst) ? null : join(low, high, dst, target);
  if (joined === null || !pickEncoding(joined, target)) return null;
  joined.position = first.position;
  return joined;
}

const isRegister = (source: Operand): boolean => isVgpr(source) || codeOf(source) < Reg.VccLo;

/** The 64-bit operand with these halves, or `NONE`. */
function pairOf(low: Operand, high: Operand, target: Target): Operand {
  const code = codeOf(low);
  if (code === Reg.Zero && high === low) return operand(code, 2);
  const mayBeOdd = isVgpr(low) && !target.has(Feature.AlignedVgprs);
  return isRegister(low) && codeOf(high) === code + 1 && (mayBeOdd || code % 2 === 0) ? operand(code, 2) : NONE;
}

/** A 64-bit move, or else a shift by zero, which takes as long as two moves. */
const joinMoves: Join = (low, high, dst, target) => {
  if (low.opcode !== high.opcode || low.modifiers !== 0 || high.modifiers !== 0) return null;
  const source = pairOf(low.sources[0], high.sources[0], target);
  if (source === NONE) return null;
  const move = target.opcode(V.mov_b64);
  if (move !== undefined) return new Instruction(move, dst, [source]);
  return new Instruction(target.opcode(V.lshrrev_b64)!, dst, [operand(Reg.Zero), source]);
};

const PACKED_FMA = mnemonic("v_pk_fma_f32");
const PACKED_ADD = mnemonic("v_pk_add_f32");

/** The packed form of an operation, and the operands that it must negate. */
const PACKED_FORMS = new Map<Mnemonic, { id: Mnemonic; negates: number }>([
  [F.fma_f32, { id: PACKED_FMA, negates: 0 }],
  [F.fmac_f32, { id: PACKED_FMA, negates: 0 }],
  [F.mul_f32, { id: mnemonic("v_pk_mul_f32"), negates: 0 }],
  [F.add_f32, { id: PACKED_ADD, negates: 0 }],
  [F.sub_f32, { id: PACKED_ADD, negates: Modifier.Neg << 1 }],
  [mnemonic("v_subrev_f32"), { id: PACKED_ADD, negates: Modifier.Neg }],
]);

/** Integers from -16 to 64, and some floats up to 1 / 2π. */
const NEGATIONS = 7 * Modifier.Neg;

/** Each operand of packed math is one aligned pair, of which each half of the result reads either dword. */
const joinFloats: Join = (low, high, dst, target) => {
  const lowForm = PACKED_FORMS.get(low.opcode.id);
  const highForm = PACKED_FORMS.get(high.opcode.id);
  if (lowForm === undefined || lowForm.id !== highForm?.id || (low.modifiers | high.modifiers) & ~NEGATIONS)
    return null;
  const joined = new Instruction(target.opcode(lowForm.id)!, dst, []);
  joined.modifiers = (low.modifiers ^ lowForm.negates) | ((high.modifiers ^ highForm.negates) * Modifier.Abs);
  for (let slot = 0; slot < low.sources.length; slot++) {
    const [x, y] = [codeOf(low.sources[slot]), codeOf(high.sources[slot])];
    if (isRegister(low.sources[slot]) && x >> 1 === y >> 1) {
      joined.sources.push(operand(x & ~1, 2));
      joined.modifiers |= ((x & 1) * Modifier.OpSel + (y & 1) * Modifier.OpSelHi) << slot;
    } else if (x === y && isInlineConstant(x)) {
      joined.sources.push(operand(x, 2));
    } else {
      return null;
    }
  }
  return joined;
};
