// Shorter forms of an instruction that its registers turn out to allow.
import type { Instruction } from "../../isa/instruction.ts";
import { Format, type Mnemonic } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, isVgpr, type Operand, operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { F } from "../mnemonics.ts";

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
  const [first, second, addend] = sources;
  const [other, vector] = isVgpr(second) ? [first, second] : [second, first];
  if (!isVgpr(vector)) return;
  const become = (id: Mnemonic, factor: number, otherFactor: number): void => {
    const shorter = target.opcode(id);
    if (shorter === undefined) return;
    instruction.opcode = shorter;
    sources[0] = factor;
    sources[1] = otherFactor;
  };
  if (addend === dst) become(forms.accumulating, other, vector);
  else if (codeOf(addend) === Reg.Literal && codeOf(other) !== Reg.Literal) become(forms.literalAddend, other, vector);
  else if (codeOf(other) === Reg.Literal && isVgpr(addend)) become(forms.literalFactor, vector, other);
}
