// DPP moves. They have opcodes of their own until emission, so that no pass takes one for a copy.

import { DPP } from "../../isa/controls.ts";
import { Encoding } from "../../isa/instruction.ts";
import { DataType, Format, mnemonic, type Opcode, type OperandInfo, Kind as OperandKind } from "../../isa/opcode.ts";
import { loadOpcode } from "../../isa/table.ts";
import type { Target } from "../../isa/target.ts";
import { commute } from "../commute.ts";
import { removeDeadCode } from "../dead-code.ts";
import { Bank, type Inst, isConstant, Kind, type MachineFunction, type Temp, Trait } from "../mir.ts";
import { V } from "../mnemonics.ts";
import type { Departures } from "./departures.ts";

export const DPP_MOVE = mnemonic("v_mov_b32_dpp");

const opcodes = new WeakMap<Target, [plain: Opcode, tied: Opcode]>();

/** Made by changing new rows, since copies would have a shape of their own, and slow all code that reads opcodes. */
function makeDppMove(target: Target, keepsOld: boolean): Opcode {
  const move = (): Opcode => loadOpcode(target, V.mov_b32)!;
  const source = (implied: OperandInfo["implied"]): OperandInfo =>
    Object.assign(move().sources[0]!, { kinds: OperandKind.Vgpr, implied });
  const sources = keepsOld ? [source(null), source("tied")] : [source(null)];
  return Object.assign(move(), { id: DPP_MOVE, name: "v_mov_b32_dpp", sources });
}

/** With `keepsOld`, a tied operand has what the lanes without a source get. */
export function dppMove(target: Target, keepsOld: boolean): Opcode {
  let forms = opcodes.get(target);
  if (forms === undefined) {
    forms = [makeDppMove(target, false), makeDppMove(target, true)];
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

/** The value with which an operation leaves its other operand as it is. */
const IDENTITIES = new Map([
  ...[V.add_nc_u32, V.or_b32, V.xor_b32, V.max_u32].map((id) => [id, 0] as const),
  [V.and_b32, -1],
  [V.min_u32, -1],
  [V.min_i32, 0x7fffffff],
  [V.max_i32, 1 << 31],
]);

function isIdentity({ def }: Temp, user: Inst): boolean {
  const identity = IDENTITIES.get(user.opcode.id);
  return identity !== undefined && def!.opcode.id === V.mov_b32 && isConstant(def!.args[0], identity);
}

/** The move that makes an operand, if that is its only use, and the lanes that it leaves out can skip the user too. */
function moveInto(user: Inst, slot: number): Inst | null {
  const { def, uses } = user.args[slot];
  if (def!.opcode.id !== DPP_MOVE || uses !== 1 || def!.block !== user.block) return null;
  if (def!.traits & Trait.Tied) return isIdentity(def!.args[1], user) ? def : null;
  return def!.encoding === Encoding.Dpp8 || isUnmasked(def!) ? def : null;
}

const isUnmasked = ({ control }: Inst): boolean => (DPP.rowMask.get(control) & DPP.bankMask.get(control)) === 15;

const LAST_QUAD_PATTERN = 0xff;

/** Where helper lanes fill every quad, a move within quads finds all its sources, and needs no old value. */
export function untieQuadMoves(fn: MachineFunction, departures: Departures): void {
  let changed = false;
  let hasHelpers = false;
  for (const { insts, source } of fn.blocks.toReversed()) {
    const hasAllLanes = !departures.othersWait(source) && !departures.followsKill(source);
    for (let index = insts.length - 1; index >= 0; index--) {
      const inst = insts[index];
      hasHelpers ||= (inst.traits & Trait.Derivatives) !== 0;
      if (!hasHelpers || !hasAllLanes) continue;
      if (inst.opcode.id !== DPP_MOVE || !(inst.traits & Trait.Tied) || !isUnmasked(inst)) continue;
      if (DPP.pattern.get(inst.control) > LAST_QUAD_PATTERN) continue;
      inst.opcode = dppMove(fn.target, false);
      inst.args.pop();
      inst.traits = (inst.traits & ~Trait.Tied) | Trait.Derivatives;
      changed = true;
    }
  }
  if (changed) removeDeadCode(fn);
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
      inst.traits = move.traits;
      if (move.traits & Trait.Tied) inst.args.push(inst.args[1]);
      changed = true;
    }
  }
  if (changed) removeDeadCode(fn);
}
