// From legal IR to machine SSA, one value at a time. Pure instructions are numbered as they are made.

import type { Body, Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { I1 } from "../ir/types.ts";
import { listOf, mapped, slotsFor } from "../lists.ts";
import type { MachineFunction, Temp } from "../machine/mir.ts";
import { planStations } from "../machine/stations.ts";
import { hasConstantOffset } from "./addresses.ts";
import { ATOMIC_RULES } from "./atomics.ts";
import { CALL_RULES, noteCall, receiveParameters } from "./calls.ts";
import { CONDITION_RULES } from "./conditions.ts";
import type { SelectContext } from "./context.ts";
import { beginPhis, CONTROL_FLOW_RULES, finishPhis } from "./control-flow.ts";
import { reserveForConventions } from "./conventions.ts";
import { FLOAT_BOUND_RULES } from "./float-bounds.ts";
import { FLOAT_RULES } from "./floats.ts";
import { receiveShaderInputs } from "./graphics/entry.ts";
import { placeM0Writes } from "./graphics/m0.ts";
import { INLINE_ASM_RULES } from "./inline-asm.ts";
import { INTEGER_RULES } from "./integers.ts";
import { INTRINSIC_RULES } from "./intrinsics.ts";
import { MEMORY_RULES } from "./memory.ts";
import { POINTER_RULES, placeAlloca } from "./pointers.ts";
import { dwordsOf, type Rule, type Rules, Selector } from "./selector.ts";

export type { SelectContext } from "./context.ts";

const sameBits: Rule = (s, { args }) => s.get(args[0]);

function zeros(s: Selector, { type }: Value): Temp {
  return type === I1 ? s.fn.mask(false) : s.fn.tuple(slotsFor(dwordsOf(type), s.zero));
}

/** What only names dwords anew. */
const COMPOSITION_RULES: Rules = {
  [Op.Undef]: zeros,
  [Op.Zero]: zeros,
  [Op.BitCast]: sameBits,
  [Op.PtrToInt]: sameBits,
  [Op.IntToPtr]: sameBits,
  [Op.Aggregate]: (s, { args }) => s.fn.tuple(mapped(args, (arg) => s.get(arg))),
  [Op.ExtractElement]: (s, { args, type }) => {
    const tuple = s.get(args[0]);
    return type === I1 ? s.slice(tuple, args[1].imm, s.target.maskDwords) : s.fn.part(tuple, args[1].imm);
  },
};

const RULES: (Rule | undefined)[] = Object.assign(
  new Array(Op.Unreachable + 1).fill(undefined),
  COMPOSITION_RULES,
  INTEGER_RULES,
  FLOAT_RULES,
  FLOAT_BOUND_RULES,
  CONDITION_RULES,
  POINTER_RULES,
  MEMORY_RULES,
  ATOMIC_RULES,
  INTRINSIC_RULES,
  CALL_RULES,
  INLINE_ASM_RULES,
  CONTROL_FLOW_RULES,
);

export function selectInstructions(fn: MachineFunction, body: Body, context: SelectContext): void {
  planStations(fn, body);
  const s = new Selector(fn, body, context, RULES);
  const stackObjects = survey(s, body);
  s.position = body.symbol.position;
  if (!fn.frame.isKernel || fn.frame.hasCalls) reserveForConventions(s, body);
  if (fn.frame.shader !== null) receiveShaderInputs(s, body);
  else if (!fn.frame.isKernel) receiveParameters(s, body);
  for (const object of stackObjects) placeAlloca(s, object);

  for (const station of fn.stations) {
    // A function that never returns still has its last block.
    if (station.source.index > 0 && station.source.preds.length === 0) break;
    s.moveTo(station.body);
    beginPhis(s, station);
    for (const value of station.source.values) {
      // Memory instructions hold these offsets themselves, and other users compute them where they are.
      if (value.op === Op.PtrAdd && s.foldedUses[value.id] === s.uses[value.id] && hasConstantOffset(value)) continue;
      s.position = value.position;
      s.temps[value.id] = s.select(value) ?? undefined;
    }
  }
  for (const block of body.blocks) if (block.phis.length > 0) finishPhis(s, block);
  placeM0Writes(s);
  s.inputs.finish();
}

/** Counts uses and finds what the frame must allow for. Returns the allocas that have a fixed place. */
function survey(s: Selector, body: Body): Value[] {
  const stackObjects: Value[] = listOf();
  const { uses, foldedUses } = s;
  const { frame } = s.fn;
  for (const block of body.blocks) {
    for (const phi of block.phis) for (const arg of phi.args) uses[arg.id]++;
    for (const value of block.values) {
      const { op, args, imm2 } = value;
      for (let slot = 0; slot < args.length; slot++) uses[args[slot].id]++;
      if (op === Op.Load || op === Op.Store) foldedUses[args[args.length - 1].id]++;
      else if (op === Op.FAdd || op === Op.FSub) for (const arg of args) foldedUses[arg.id]++;
      else if (op === Op.Call) noteCall(s, value, body);
      else if (op === Op.Alloca && imm2 < 0) frame.hasDynamicStack = true;
      else if (op === Op.Alloca) stackObjects.push(value);
    }
  }
  return stackObjects;
}
