// Phis and branches. The exec-mask pass finishes what depends on the wave graph.

import type { Block as IrBlock, Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { F32, I1 } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { appended, listOf } from "../lists.ts";
import { Bank, Inst, isVector, Kind, type Station, type Temp, Trait } from "../machine/mir.ts";
import { S } from "../machine/mnemonics.ts";
import { boundsPass, nearSide } from "../machine/stations.ts";
import { invertedMask, invertsFreely, isExactMask, uniformCondition } from "./conditions.ts";
import { dwordsOf, type Rules, type Selector } from "./selector.ts";

/** Where lanes park, they come by different edges even to a uniform phi, and so it takes a VGPR. */
function bankOfPhi(s: Selector, phi: Value, station: Station): Bank {
  if (phi.type === I1) return Bank.Scalar;
  if (
    phi.divergent ||
    station.flow !== null ||
    (phi.type.isFloat && !(phi.type === F32 && s.target.has(Feature.ScalarFloat)))
  )
    return Bank.Vector;
  for (const arg of phi.args) {
    const temp = s.temps[arg.id];
    if (temp !== undefined && isVector(temp)) return Bank.Vector;
  }
  return Bank.Scalar;
}

/** Defines a block's phis. Their operands follow once all blocks are selected. */
export function beginPhis(s: Selector, station: Station): void {
  const { body, source } = station;
  for (const phi of source.phis) {
    const isMask = phi.type === I1;
    const result = s.fn.temp(bankOfPhi(s, phi, station), isMask ? s.target.maskDwords : dwordsOf(phi.type));
    s.temps[phi.id] = result;
    const kind = isMask && station.flow !== null ? Kind.MaskPhi : Kind.Phi;
    for (const part of kind === Kind.MaskPhi ? [result] : result.parts) {
      body.phis = appended(body.phis, new Inst(kind, s.pseudo, part, listOf(), body));
    }
  }
}

export function finishPhis(s: Selector, source: IrBlock): void {
  for (let edge = 0; edge < source.preds.length; edge++) {
    s.moveTo(s.fn.stations[source.preds[edge].index].body);
    for (const phi of source.phis) {
      const arg = phi.args[edge];
      const input = arg.op === Op.Undef ? s.fn.undefined : s.get(arg);
      const result = s.temps[phi.id]!;
      if (result.def?.kind === Kind.MaskPhi) result.def.args.push(input);
      else
        for (let index = 0; index < result.dwords; index++) result.parts[index].def!.args.push(s.fn.part(input, index));
    }
  }
}

function endLanes(s: Selector, args: Temp[], traits = 0): void {
  s.moveTo(s.block, s.block.tail);
  s.append(Kind.LaneEnd, s.pseudo, null, args, Trait.Effect | traits);
}

function branchDivergently(s: Selector, { args: [condition], block }: Value): void {
  const near = nearSide(block!);
  const far = s.fn.stations[block!.succs[1 - near].index];
  // A mask that gathers lanes wants those that park. `saveexec` wants those that go on.
  const gathers = far.twin === null && (far.source.preds.length > 1 || far.source.cycle !== block!.cycle);
  const inverts = (near === 0) === gathers && invertsFreely(s, condition);
  const mask = inverts ? invertedMask(s, condition) : s.get(condition);
  s.block.conditionIsFar = (near === 0) === inverts;
  endLanes(s, [mask], isExactMask(s, mask) ? Trait.Exact : 0);
}

function branchUniformly(s: Selector, { args: [condition] }: Value): void {
  const mask = s.get(condition);
  const traits = isExactMask(s, mask) ? Trait.Exact : 0;
  endLanes(s, listOf());
  const test = uniformCondition(s, mask);
  const id = test.bank === Bank.Scc ? S.cbranch_scc1 : S.cbranch_vccnz;
  s.append(Kind.Branch, s.opcode(id), null, [test], Trait.Effect | traits);
}

/** Only the top of a pass has a condition, and that only where its compares give a mask. */
function boundPass(s: Selector, { args: [condition] }: Value): void {
  const mask = s.get(condition);
  endLanes(s, mask.bank === Bank.Scalar ? [mask] : listOf());
}

export const CONTROL_FLOW_RULES: Rules = {
  [Op.Jump]: () => null,
  [Op.Branch]: (s, value) => {
    if (boundsPass(value.block!)) boundPass(s, value);
    else if (value.divergent) branchDivergently(s, value);
    else branchUniformly(s, value);
    return null;
  },
};
