// DPP moves. They have opcodes of their own until emission, so that no pass takes one for a copy.
import { mnemonic, type Opcode, type OperandInfo, Kind as OperandKind } from "../../isa/opcode.ts";
import type { Target } from "../../isa/target.ts";
import { V } from "../mnemonics.ts";

export const DPP_MOVE = mnemonic("v_mov_b32_dpp");

const opcodes = new WeakMap<Target, [plain: Opcode, tied: Opcode]>();

/** With `keepsOld`, a tied operand has what the lanes without a source get. */
export function dppMove(target: Target, keepsOld: boolean): Opcode {
  let forms = opcodes.get(target);
  if (forms === undefined) {
    const move: Opcode = { ...target.opcode(V.mov_b32)!, id: DPP_MOVE, name: "v_mov_b32_dpp" };
    const source: OperandInfo = { ...move.sources[0]!, kinds: OperandKind.Vgpr };
    forms = [
      { ...move, sources: [source] },
      { ...move, sources: [source, { ...source, implied: "tied" }] },
    ];
    opcodes.set(target, forms);
  }
  return forms[Number(keepsOld)];
}
