// Firmware that preloads a kernel's arguments enters it 256 bytes in. Older firmware runs this code first.
import { Family } from "../../isa/chips.ts";
import { pickEncoding } from "../../isa/encoder.ts";
import { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { Format } from "../../isa/opcode.ts";
import { NONE, sgpr } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { KERNEL_ALIGNMENT } from "../../object/descriptor.ts";
import { layoutOf } from "../../object/kernel-inputs.ts";
import type { Frame } from "../frame.ts";
import { memoryOp, Transfer } from "../memory-ops.ts";
import { S } from "../mnemonics.ts";

/** Takes finished code, and renumbers its blocks. */
export function withPreloadPrologue(blocks: CodeBlock[], frame: Frame, target: Target): CodeBlock[] {
  if (frame.preloaded === 0 || target.chip.family === Family.Gfx125) return blocks;
  const { kernargSegmentPtr, preloadedArguments, userSgprs } = layoutOf(frame, target);
  const prologue = new CodeBlock(0);
  const put = (id: number, dst: number, sources: number[]): Instruction => {
    const instruction = new Instruction(target.opcode(id)!, dst, sources);
    prologue.instructions.push(instruction);
    return instruction;
  };
  for (let first = preloadedArguments, dwords = 0; first < userSgprs; first += dwords) {
    dwords = [8, 4, 2, 1].find((size) => first + size <= userSgprs && first % Math.min(size, 4) === 0)!;
    const id = memoryOp(Format.Smem, Transfer.Load, 4 * dwords);
    put(id, sgpr(first, dwords), [sgpr(kernargSegmentPtr, 2), NONE, NONE]).immediate = 4 * (first - preloadedArguments);
  }
  put(S.waitcnt, NONE, []);
  put(S.branch, NONE, []).target = blocks[0];
  for (const instruction of prologue.instructions) pickEncoding(instruction, target);
  prologue.succs.push(blocks[0]);
  blocks[0].preds.push(prologue);
  blocks[0].alignment = KERNEL_ALIGNMENT;
  for (const block of blocks) block.index++;
  return [prologue, ...blocks];
}
