// Shorter forms of an instruction that its registers turn out to allow.
import type { Instruction } from "../../isa/instruction.ts";
import { Format, type Mnemonic } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, isVgpr, type Operand, operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { F } from "../mnemonics.ts";

interface MultiplyAddForms {
  accumulating: Mnemonic;
  literalAddend?: Mnemonic;
  literalFactor?: Mnemonic;
}

const FORMS: (MultiplyAddForms | undefined)[] = [];
FORMS[F.fma_f32] = { accumulating: F.fmac_f32, literalAddend: F.fmaak_f32, literalFactor: F.fmamk_f32 };
FORMS[F.mad_f32] = { accumulating: F.mac_f32, literalAddend: F.madak_f32, literalFactor: F.madmk_f32 };
FORMS[F.fma_f16] = { accumulating: F.fmac_f16 };
FORMS[F.fma_f64] = { accumulating: F.fmac_f64 };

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
  const forms = opcode.id < FORMS.length ? FORMS[opcode.id] : undefined;
  if (forms === undefined || instruction.modifiers !== 0) return;
  const addend = sources[2];
  const vector = isVgpr(sources[1]) ? sources[1] : sources[0];
  const other = isVgpr(sources[1]) ? sources[0] : sources[1];
  if (!isVgpr(vector)) return;
  if (addend === dst) become(instruction, target, forms.accumulating, other, vector);
  else if (isLiteral(addend) && !isLiteral(other)) become(instruction, target, forms.literalAddend, other, vector);
  else if (isLiteral(other) && isVgpr(addend)) become(instruction, target, forms.literalFactor, vector, other);
}

const isLiteral = (source: Operand): boolean => codeOf(source) === Reg.Literal;

function become(
  instruction: Instruction,
  target: Target,
  id: Mnemonic | undefined,
  factor: Operand,
  otherFactor: Operand,
): void {
  const shorter = id === undefined ? undefined : target.opcode(id);
  if (shorter === undefined) return;
  instruction.opcode = shorter;
  instruction.sources[0] = factor;
  instruction.sources[1] = otherFactor;
}
