// Where compares only narrow exec, they write it themselves, as `v_cmpx`.
import { Feature } from "../../isa/features.ts";
import { Encoding } from "../../isa/instruction.ts";
import { Format, type Opcode, OpcodeFlag, respelling } from "../../isa/opcode.ts";
import { operand, Reg } from "../../isa/operand.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";

const writingExec = respelling((name) => name.replace("v_cmp_", "v_cmpx_"));

const isExec = (temp: Temp | null): boolean => temp?.bank === Bank.Physical && (temp.low & 0xfff) === Reg.ExecLo;

/** Runs once registers are allocated: only then is it known that no move needs the mask, or the lanes that leave. */
export function narrowByCompares(fn: MachineFunction, block: Block): void {
  const { insts } = block;
  const end = insts.length - 3;
  if (end < 1 || insts[end].kind !== Kind.LaneEnd || block.laneMoves.length > 0) return;
  const narrowing = insts[end + 1];
  if (narrowing.opcode.id !== fn.maskOps.and || !isExec(narrowing.dst) || !isExec(narrowing.args[0])) return;

  // Each round takes the last compare off a conjunction.
  for (let at = end - 1; at > 0; at -= 2) {
    const mask = narrowing.args[1];
    const last = insts[at];
    if (last.dst !== mask || last.traits !== 0 || !endsHere(block, mask, at)) return;
    if (writeExec(fn, last)) {
      insts.splice(insts.lastIndexOf(narrowing), 1);
      return;
    }
    // Where compares still write their masks, one of the later ones could overwrite the other operand.
    if (at < end - 1 && !fn.target.has(Feature.CmpxWritesOnlyExec)) return;
    const compare = insts[at - 1];
    const slot = last.opcode.id === fn.maskOps.and ? last.args.indexOf(compare.dst!) : -1;
    const other = last.args[1 - slot];
    if (slot < 0 || other.bank !== Bank.Scalar || other === compare.dst || last.sdst !== null) return;
    if (!endsHere(block, compare.dst!, at) || !writeExec(fn, compare)) return;
    narrowing.args[1] = other;
    narrowing.sources[1] = last.sources[1 - slot];
    insts.splice(at, 1);
  }
}

/** No vector instruction after `at` reads the mask, and no later block. */
function endsHere({ insts, liveOut }: Block, { parts }: Temp, at: number): boolean {
  for (const part of parts) if (liveOut.includes(part)) return false;
  for (let index = at + 1; insts[index].kind !== Kind.LaneEnd; index++) {
    if (insts[index].args.some((arg) => arg.parts.some((part) => parts.includes(part)))) return false;
  }
  return true;
}

function execForm({ target }: MachineFunction, { format, flags, id }: Opcode): Opcode | undefined {
  return format === Format.Vopc && !(flags & OpcodeFlag.WritesExec) ? target.opcode(writingExec(id)) : undefined;
}

function writeExec(fn: MachineFunction, compare: Inst): boolean {
  const isPlain = compare.kind === Kind.Op && compare.traits === 0 && compare.encoding === Encoding.Short;
  const opcode = isPlain ? execForm(fn, compare.opcode) : undefined;
  if (opcode === undefined) return false;
  compare.opcode = opcode;
  if (fn.target.has(Feature.CmpxWritesOnlyExec)) compare.dstOperand = operand(Reg.ExecLo, fn.target.maskDwords);
  return true;
}
