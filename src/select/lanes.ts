// Intrinsics that look across the lanes of a wave.
import type { Value } from "../ir/body.ts";
import { I1 } from "../ir/types.ts";
import { type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { operand, Reg } from "../isa/operand.ts";
import { ABSENT, Bank, type Inst, isVector, type Temp, Trait } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { isExactMask } from "./conditions.ts";
import type { Rule, Selector } from "./selector.ts";

function convergent(s: Selector, id: Mnemonic, args: Temp[]): Inst {
  const inst = s.emit(id, args);
  inst.traits |= Trait.Convergent;
  return inst;
}

/** Applies an operation to each dword of operand `slot`. */
function byDword(s: Selector, value: Value, slot: number, operation: (part: Temp, index: number) => Temp): Temp {
  if (value.type === I1) throw s.refuse("reading another lane's i1 is not supported");
  return s.fn.tuple(s.partsOf(s.get(value.args[slot])).map(operation));
}

function selectBallot(s: Selector, { args, type }: Value): Temp {
  const condition = s.get(args[0]);
  const mask = isExactMask(s, condition) ? condition : convergent(s, s.fn.maskOps.and, [condition, s.exec]).dst!;
  if (type.bits <= s.target.waveSize) return s.slice(mask, 0, type.bits >> 5);
  return s.fn.pair(mask, s.zero);
}

function selectWriteLane(s: Selector, value: Value): Temp {
  let lane = s.get(value.args[1]);
  // With room for only one SGPR, the lane's number goes through m0.
  if (s.target.constantBusWidth === 1 && lane.bank !== Bank.Constant) {
    const m0 = s.fn.physical(operand(Reg.M0), 1);
    s.write(S.mov_b32, m0, [lane]);
    lane = m0;
  }
  const old = s.get(value.args[2]);
  return byDword(s, value, 0, (part, index) => {
    const inst = convergent(s, V.writelane_b32, [part, lane, s.fn.part(old, index)]);
    inst.traits |= Trait.Barrier;
    return inst.dst!;
  });
}

function permutation(name: string): Rule {
  const id = mnemonic(name);
  return (s, value) => byDword(s, value, 1, (part) => convergent(s, id, [s.get(value.args[0]), part, ABSENT]).dst!);
}

const SWIZZLE = mnemonic("ds_swizzle_b32");

const maskCount =
  (id: Mnemonic): Rule =>
  (s, { args }) =>
    s.op(id, [s.get(args[0]), s.get(args[1])]);

export const LANE_INTRINSICS: Record<string, Rule> = {
  ballot: selectBallot,
  "inverse.ballot": (s, { args }) => {
    const parts = s.partsOf(s.get(args[0]), 0, s.target.maskDwords);
    return s.fn.tuple(parts.map((part) => (isVector(part) ? convergent(s, V.readfirstlane_b32, [part]).dst! : part)));
  },
  readfirstlane: (s, value) =>
    byDword(s, value, 0, (part) => (isVector(part) ? convergent(s, V.readfirstlane_b32, [part]).dst! : part)),
  readlane: (s, value) =>
    byDword(s, value, 0, (part) =>
      isVector(part) ? convergent(s, V.readlane_b32, [part, s.get(value.args[1])]).dst! : part,
    ),
  writelane: selectWriteLane,
  "mbcnt.lo": maskCount(V.mbcnt_lo_u32_b32),
  "mbcnt.hi": maskCount(V.mbcnt_hi_u32_b32),
  "ds.permute": permutation("ds_permute_b32"),
  "ds.bpermute": permutation("ds_bpermute_b32"),
  "ds.swizzle": (s, { args }) => {
    const inst = convergent(s, SWIZZLE, [s.get(args[0]), ABSENT, ABSENT]);
    inst.immediate = args[1].imm;
    return inst.dst!;
  },
};
