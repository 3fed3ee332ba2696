// Shorter forms of an instruction that its registers turn out to allow.
import { pickEncoding } from "../../isa/encoder.ts";
import { Feature } from "../../isa/features.ts";
import { Encoding, Instruction } from "../../isa/instruction.ts";
import { Format, type Mnemonic, type Opcode } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, isVgpr, NONE, type Operand, operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { F, V } from "../mnemonics.ts";

interface MultiplyAddForms {
  accumulating: Mnemonic;
  literalAddend: Mnemonic;
  literalFactor: Mnemonic;
}

const FMA: MultiplyAddForms = { accumulating: F.fmac_f32, literalAddend: F.fmaak_f32, literalFactor: F.fmamk_f32 };
const MAD: MultiplyAddForms = { accumulating: F.mac_f32, literalAddend: F.madak_f32, literalFactor: F.madmk_f32 };

const FIRST_ADDRESS = 3;

/** An image's addresses need the longer encoding only if they don't lie side by side. */
function joinAddresses(sources: Operand[]): void {
  const first = codeOf(sources[FIRST_ADDRESS]);
  let end = first;
  for (let slot = FIRST_ADDRESS; slot < sources.length; slot++) {
    if (codeOf(sources[slot]) !== end) return;
    end += dwordsOf(sources[slot]);
  }
  sources.splice(FIRST_ADDRESS, sources.length, operand(first, end - first));
}

export function shorten(instruction: Instruction, target: Target): void {
  const { opcode, sources, dst } = instruction;
  if (opcode.format === Format.Image && target.generation < 12) joinAddresses(sources);
  const forms = opcode.id === F.fma_f32 ? FMA : opcode.id === F.mad_f32 ? MAD : null;
  if (forms === null || instruction.modifiers !== 0) return;
  const addend = sources[2];
  const vector = isVgpr(sources[1]) ? sources[1] : sources[0];
  const other = isVgpr(sources[1]) ? sources[0] : sources[1];
  if (!isVgpr(vector)) return;
  if (addend === dst) become(instruction, target.opcode(forms.accumulating), other, vector);
  else if (isLiteral(addend) && !isLiteral(other))
    become(instruction, target.opcode(forms.literalAddend), other, vector);
  else if (isLiteral(other) && isVgpr(addend)) become(instruction, target.opcode(forms.literalFactor), vector, other);
}

const isLiteral = (source: Operand): boolean => codeOf(source) === Reg.Literal;

function become(instruction: Instruction, shorter: Opcode | undefined, factor: Operand, otherFactor: Operand): void {
  if (shorter === undefined) return;
  instruction.opcode = shorter;
  instruction.sources[0] = factor;
  instruction.sources[1] = otherFactor;
}

const isVectorMove = ({ opcode, encoding, modifiers, dst }: Instruction): boolean =>
  opcode.id === V.mov_b32 && encoding === Encoding.Short && modifiers === 0 && isVgpr(dst);

/** The 64-bit operand with these halves, or `NONE`. */
function pairOf(low: Operand, high: Operand, target: Target): Operand {
  const code = codeOf(low);
  if (code === Reg.Zero && high === low) return operand(code, 2);
  const mayBeOdd = isVgpr(low) && !target.has(Feature.AlignedVgprs);
  const isRegister = isVgpr(low) || code < Reg.VccLo;
  return isRegister && codeOf(high) === code + 1 && (mayBeOdd || code % 2 === 0) ? operand(code, 2) : NONE;
}

/** Two moves as one 64-bit move, or else as a shift by zero, where that takes no longer than they do. */
function joinedMove(first: Instruction, second: Instruction, target: Target): Instruction | null {
  if (!isVectorMove(first) || !isVectorMove(second) || second.sources[0] === first.dst) return null;
  const [low, high] = first.dst < second.dst ? [first, second] : [second, first];
  const dst = pairOf(low.dst, high.dst, target);
  const source = pairOf(low.sources[0], high.sources[0], target);
  if (dst === NONE || source === NONE) return null;
  const move = target.opcode(V.mov_b64);
  const joined =
    move === undefined
      ? new Instruction(target.opcode(V.lshrrev_b64)!, dst, [operand(Reg.Zero), source])
      : new Instruction(move, dst, [source]);
  joined.position = first.position;
  return pickEncoding(joined, target) ? joined : null;
}

export function joinMoves(instructions: Instruction[], target: Target): void {
  // Chips that issue two moves at once shift more slowly.
  if (target.has(Feature.Vopd) || target.opcode(V.lshrrev_b64) === undefined) return;
  let kept = 0;
  for (let index = 0; index < instructions.length; index++) {
    const instruction = instructions[index];
    const joined = kept > 0 ? joinedMove(instructions[kept - 1], instruction, target) : null;
    if (joined === null) instructions[kept++] = instruction;
    else instructions[kept - 1] = joined;
  }
  instructions.length = kept;
}
