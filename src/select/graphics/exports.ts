// What a shader sends to the rest of the pipeline: exports and messages.

import type { Value } from "../../ir/body.ts";
import { EXPORT } from "../../isa/controls.ts";
import { mnemonic } from "../../isa/opcode.ts";
import { exportTargetNames } from "../../isa/syntax/memory.ts";
import type { Target } from "../../isa/target.ts";
import { listOf, mapped } from "../../lists.ts";
import { perTarget } from "../../machine/finish/code.ts";
import { ABSENT, Bank, type Inst, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { dwordsOf, type Rule, type Selector } from "../selector.ts";
import { needM0 } from "./m0.ts";
import { nameOf, opcodeFor, vectorOperand } from "./operands.ts";

const EXP = mnemonic("exp");
const RETURNING_MESSAGES = [mnemonic("s_sendmsg_rtn_b32"), mnemonic("s_sendmsg_rtn_b64")];
const targetsOf = perTarget(exportTargetNames);

/** From gfx11 on, exports have no compressed form and no valid mask, but can name a row. */
const hasRows = ({ generation }: Target): boolean => generation >= 11;

/** `sources` has the operand of each of the four channels. */
function emitExport(s: Selector, call: Value, sources: number[], enabled = call.args[1].imm): Inst {
  const { args } = call;
  const opcode = opcodeFor(s, call, EXP);
  const destination = args[0].imm;
  if (targetsOf(s.target)[destination] === undefined)
    throw s.refuse(`${s.target.chip.name} has no export target ${destination}`);
  if (args[2].type.bits !== 32) throw s.refuse(`${nameOf(call)} takes 32-bit values`);
  const values: Temp[] = listOf();
  const channels = mapped(sources, (source, channel) => {
    if (!((enabled >> channel) & 1)) return ABSENT;
    values[source] ??= vectorOperand(s, args[source]);
    return values[source];
  });
  const inst = s.append(Kind.Op, opcode, null, channels, Trait.Effect | Trait.NoHelpers);
  inst.control = EXPORT.target.of(destination) | EXPORT.done.of(args[args.length - 2].imm);
  if (!hasRows(s.target)) inst.control |= EXPORT.validMask.of(args[args.length - 1].imm);
  return inst;
}

function message(name: string): Rule {
  const id = mnemonic(name);
  return (s, { args }) => {
    const inst = s.write(id, null, listOf());
    inst.immediate = args[0].imm & 0xffff;
    needM0(s, inst, s.get(args[1]));
    return null;
  };
}

const EACH_CHANNEL = [2, 3, 4, 5];

export const EXPORT_INTRINSICS: Record<string, Rule> = {
  exp: (s, call) => emitExport(s, call, EACH_CHANNEL).dst,
  "exp.compr": (s, call) => {
    if (hasRows(s.target)) throw s.refuse(`${nameOf(call)} does not exist on ${s.target.chip.name}`);
    // The hardware enables a register's two halves together.
    const { imm } = call.args[1];
    emitExport(s, call, [2, 2, 3, 3], (imm & 3 ? 3 : 0) | (imm & 12 ? 12 : 0)).control |= EXPORT.compressed.of(1);
    return null;
  },
  "exp.row": (s, call) => {
    if (!hasRows(s.target)) throw s.refuse(`${nameOf(call)} does not exist on ${s.target.chip.name}`);
    const inst = emitExport(s, call, EACH_CHANNEL);
    inst.control |= EXPORT.rowEnable.of(1);
    needM0(s, inst, s.get(call.args[7]));
    return null;
  },
  "s.sendmsg": message("s_sendmsg"),
  "s.sendmsghalt": message("s_sendmsghalt"),
  "s.sendmsg.rtn": (s, call) => {
    const dwords = dwordsOf(call.type);
    const { id } = opcodeFor(s, call, RETURNING_MESSAGES[dwords - 1]);
    const inst = s.write(id, s.fn.temp(Bank.Scalar, dwords), listOf());
    inst.immediate = call.args[0].imm & 0xff;
    return inst.dst;
  },
};
