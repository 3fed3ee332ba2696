// DPP moves. They have opcodes of their own until emission, so that no pass takes one for a copy.
import { DPP } from "../../isa/controls.ts";
import { Encoding } from "../../isa/instruction.ts";
import { DataType, Format, mnemonic, type Opcode, type OperandInfo, Kind as OperandKind } from "../../isa/opcode.ts";
import type { Target } from "../../isa/target.ts";
import { commute } from "../commute.ts";
import { removeDeadCode } from "../dead-code.ts";
import { Bank, type Inst, Kind, type MachineFunction, Trait } from "../mir.ts";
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

function takesDpp({ kind, opcode, args, encoding, modifiers, traits, sdst }: Inst): boolean {
  if (kind !== Kind.Op || opcode.format !== Format.Vop2 || encoding !== Encoding.Short) return false;
  if (modifiers !== 0 || traits !== 0 || sdst !== null || args.length !== 2 || opcode.traits.has("nodpp")) return false;
  const { type } = opcode.dst!;
  return (type === DataType.B32 || type === DataType.F32) && args.every((arg) => arg.bank === Bank.Vector);
}

/** The move that makes an operand, if that is its only use and it leaves no lane with an old value. */
function moveInto(user: Inst, slot: number): Inst | null {
  const { def, uses } = user.args[slot];
  if (def!.opcode.id !== DPP_MOVE || uses !== 1 || def!.block !== user.block || def!.traits & Trait.Tied) return null;
  const isUnmasked = (DPP.rowMask.get(def!.control) & DPP.bankMask.get(def!.control)) === 15;
  return def!.encoding === Encoding.Dpp8 || isUnmasked ? def : null;
}

/** Arithmetic can take its first operand from another lane itself. */
export function foldDppMoves(fn: MachineFunction): void {
  let changed = false;
  for (const block of fn.blocks) {
    for (const inst of block.insts) {
      if (!takesDpp(inst)) continue;
      if (moveInto(inst, 0) === null && moveInto(inst, 1) !== null) commute(inst, fn.target);
      const move = moveInto(inst, 0);
      if (move === null) continue;
      inst.args[0] = move.args[0];
      inst.encoding = move.encoding;
      inst.control = move.control;
      inst.traits = Trait.Convergent;
      changed = true;
    }
  }
  if (changed) removeDeadCode(fn);
}
