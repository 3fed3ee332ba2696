// Intrinsics that look across the lanes of a wave.

import type { Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { I1 } from "../ir/types.ts";
import { DPP, DppPattern, packDpp } from "../isa/controls.ts";
import { Feature } from "../isa/features.ts";
import { Encoding, Modifier } from "../isa/instruction.ts";
import { canonicalName, type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { operand, Reg } from "../isa/operand.ts";
import { isDppPattern } from "../isa/syntax/lanes.ts";
import { mapped } from "../lists.ts";
import { ABSENT, Bank, define, type Inst, isConstant, isVector, Kind, type Temp, Trait } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { dppMove } from "../machine/quads/dpp.ts";
import { isExactMask } from "./conditions.ts";
import { changesM0 } from "./graphics/m0.ts";
import { constraintsOf } from "./inputs.ts";
import { compareWithZero, shiftLeft } from "./scalar-or-vector.ts";
import type { Rule, Selector } from "./selector.ts";

export function convergent(s: Selector, id: Mnemonic, args: Temp[], traits = 0): Inst {
  const inst = s.emit(id, args);
  inst.traits |= Trait.Convergent | traits;
  s.fn.crossesLanes ||= traits !== 0;
  return inst;
}

function dwordsOfOperand(s: Selector, value: Value): Temp[] {
  if (value.type !== I1) return s.partsOf(s.get(value));
  return [s.besideDefinition([value], () => s.op(V.cndmask_b32, [s.zero, s.constant(1), s.get(value)]))];
}

/** Applies an operation to each dword of operand `slot`, with the same dword of operand `otherSlot`. */
export function byDword(
  s: Selector,
  { args, type }: Value,
  slot: number,
  operation: (part: Temp, other: Temp) => Temp,
  otherSlot = slot,
): Temp {
  const others = dwordsOfOperand(s, args[otherSlot]);
  const result = s.fn.tuple(mapped(dwordsOfOperand(s, args[slot]), (part, index) => operation(part, others[index])));
  return type === I1 ? compareWithZero(s, result) : result;
}

const firstLane = (s: Selector, part: Temp): Temp =>
  isVector(part) ? convergent(s, V.readfirstlane_b32, [part]).dst! : part;

/** A condition as a mask that is clear in the inactive lanes. */
export function activeLanesOf(s: Selector, condition: Value): Temp {
  const mask = s.get(condition);
  return isExactMask(s, mask) ? mask : convergent(s, s.fn.maskOps.and, [mask, s.exec]).dst!;
}

/** Elsewhere a constant mask holds all lanes or none, so this one goes in a register. */
function selectInverseBallot(s: Selector, { args }: Value): Temp {
  const inRegister = (part: Temp): Temp =>
    part.bank === Bank.Constant ? s.emit(S.mov_b32, [part]).dst! : firstLane(s, part);
  const parts = [...s.partsOf(s.get(args[0])), s.zero];
  return s.fn.tuple(mapped(parts.slice(0, s.target.maskDwords), inRegister));
}

function selectBallot(s: Selector, { args, type }: Value): Temp {
  const mask = activeLanesOf(s, args[0]);
  if (type.bits <= s.target.waveSize) return s.slice(mask, 0, (type.bits + 31) >> 5);
  return s.fn.pair(mask, s.zero);
}

function selectReadLane(s: Selector, value: Value): Temp {
  const lane = s.get(value.args[1]);
  const read = (part: Temp): Temp => convergent(s, V.readlane_b32, [part, lane], Trait.ReadsOutsideExec).dst!;
  return byDword(s, value, 0, (part) => (isVector(part) ? read(part) : part));
}

function selectWriteLane(s: Selector, value: Value): Temp {
  let lane = s.get(value.args[1]);
  // The hardware reads six bits at most, and those make an inline constant.
  if (lane.bank === Bank.Constant) lane = s.constant(lane.low & 63);
  // With room for only one SGPR, the lane's number goes through m0.
  if (s.target.constantBusWidth === 1 && lane.bank !== Bank.Constant) {
    const m0 = s.fn.physical(operand(Reg.M0), 1);
    changesM0(s, s.write(S.mov_b32, m0, [lane]));
    lane = m0;
  }
  const traits = Trait.Barrier | Trait.ReadsOutsideExec | Trait.WritesOutsideExec;
  return byDword(s, value, 0, (part, old) => convergent(s, V.writelane_b32, [part, lane, old], traits).dst!, 2);
}

/** With `old` as null, lanes that the move leaves out may hold anything. */
function moveAcross(s: Selector, encoding: Encoding, control: number, source: Temp, old: Temp | null): Temp {
  const opcode = dppMove(s.target, old !== null);
  const args = old === null ? [source] : [source, old];
  const traits = Trait.Convergent | (old === null ? 0 : Trait.Tied);
  const inst = s.append(Kind.Op, opcode, s.fn.temp(Bank.Vector), args, traits);
  inst.control = control;
  inst.encoding = encoding;
  s.fn.crossesLanes = true;
  return inst.dst!;
}

/** The source is operand `slot`, and the controls follow it. Lanes that are left out keep operand 0. */
const dpp =
  (slot: number): Rule =>
  (s, value) => {
    const [pattern, rows, banks, readsZero] = value.args.slice(slot + 1).map((arg) => arg.imm);
    if (pattern < DppPattern.QuadPerm || !isDppPattern(pattern, s.target)) {
      throw s.refuse(`${s.target.chip.name} has no DPP control 0x${(pattern >>> 0).toString(16)}`);
    }
    const control = packDpp(pattern, rows, banks, readsZero !== 0);
    const writesAll = (rows & banks & 15) === 15;
    const move = (source: Temp, old: Temp): Temp => {
      if (value.args[0].op === Op.Undef) return moveAcross(s, Encoding.Dpp16, control, source, null);
      if (!writesAll || !(readsZero || isConstant(old, 0))) return moveAcross(s, Encoding.Dpp16, control, source, old);
      return moveAcross(s, Encoding.Dpp16, DPP.boundControl.set(control, 1), source, null);
    };
    return byDword(s, value, slot, move, 0);
  };

function selectDpp8(s: Selector, value: Value): Temp {
  if (!s.target.has(Feature.Dpp8)) throw s.refuse(`${s.target.chip.name} has no DPP8`);
  return byDword(s, value, 0, (source) => moveAcross(s, Encoding.Dpp8, value.args[1].imm & 0xffffff, source, null));
}

/** The operands are the old value, the source, the selectors, and the flags `fi` and `bound_ctrl`. */
function rowPermutation(name: string): Rule {
  const id = mnemonic(name);
  return (s, value) => {
    s.opcode(id);
    const selectors = mapped(value.args.slice(2, -2), (arg) => s.get(arg));
    const [fetchesInactive, readsZero] = value.args.slice(-2).map((arg) => arg.imm !== 0);
    const ignoresOld = fetchesInactive || readsZero || value.args[0].op === Op.Undef;
    const permute = (source: Temp, old: Temp): Temp => {
      if (fetchesInactive && !isVector(source)) return source;
      const args = [source, ...selectors, ignoresOld ? source : old];
      const inst = convergent(s, id, args, fetchesInactive ? Trait.ReadsOutsideExec : 0);
      inst.modifiers = (fetchesInactive ? Modifier.OpSel : 0) | (readsZero ? Modifier.OpSel << 1 : 0);
      return inst.dst!;
    };
    return byDword(s, value, 1, permute, 0);
  };
}

/** The first operand may come from any lane; the others say which. */
function lanePermutation(name: string): Rule {
  const id = mnemonic(name);
  return (s, value) => {
    const selectors = mapped(value.args.slice(1), (arg) => s.get(arg));
    s.opcode(id);
    const permute = (part: Temp): Temp => convergent(s, id, [part, ...selectors], Trait.ReadsOutsideExec).dst!;
    return byDword(s, value, 0, (part) => (isVector(part) ? permute(part) : part));
  };
}

/** A swap has two tied results, which only the constraints of inline assembly can say. */
function rowSwap(name: string): Rule {
  const id = mnemonic(name);
  return (s, { args, position }) => {
    s.opcode(id);
    const [fetchesInactive, readsZero] = [args[2].imm, args[3].imm];
    const copy = (arg: Value): Temp => s.emit(V.mov_b32, [s.get(arg)]).dst!;
    const operands = args
      .slice(0, 2)
      .map((arg) => (fetchesInactive ? s.besideDefinition([arg], () => copy(arg)) : copy(arg)));
    const results = mapped(operands, () => s.fn.temp(Bank.Vector));
    const traits = Trait.Convergent | Trait.Barrier | Trait.EarlyClobber;
    const inst = s.append(Kind.InlineAsm, s.pseudo, null, operands, traits);
    const flags = `${readsZero ? " bound_ctrl:1" : ""}${fetchesInactive ? " fi:1" : ""}`;
    const text = `${canonicalName(id)} $0, $1${flags}`;
    inst.data = { ...constraintsOf([-1, -1], results), ties: [0, 1], text, position };
    inst.immediate = results.length;
    inst.dst = s.fn.tuple([...results]);
    define(inst.dst, inst);
    if (fetchesInactive) inst.traits |= Trait.ReadsOutsideExec;
    s.fn.crossesLanes = true;
    return inst.dst;
  };
}

function ldsPermutation(name: string, traits = 0): Rule {
  const id = mnemonic(name);
  return (s, value) =>
    byDword(s, value, 1, (part) => {
      if (traits & Trait.ReadsOutsideExec && !isVector(part) && s.has(id)) return part;
      return convergent(s, id, [s.get(value.args[0]), part, ABSENT], traits).dst!;
    });
}

const BACKWARD_PERMUTE = mnemonic("ds_bpermute_b32");

function selectShuffle(s: Selector, value: Value): Temp {
  const { generation, waveSize, chip } = s.target;
  // On these chips a permute stays within each half of the wave.
  if (waveSize === 64 && generation >= 10 && generation < 12) {
    throw s.refuse(`llvm.amdgcn.wave.shuffle is not supported in wave64 on ${chip.name}`);
  }
  const address = shiftLeft(s, s.get(value.args[1]), s.constant(2));
  return byDword(s, value, 0, (part) => convergent(s, BACKWARD_PERMUTE, [address, part, ABSENT]).dst!);
}

const SWIZZLE = mnemonic("ds_swizzle_b32");
const INDEX_GENERATOR = mnemonic("v_permlane_idx_gen_b32");
const acrossHalves = lanePermutation("v_permlane64_b32");

/** Several and, or and xor masks give a lane's number the same fixed bit. Assembly has a name for only one of them. */
function spellableSwizzle(pattern: number): number {
  if (pattern & 0x8000) return pattern;
  const [and, or, xor] = [0, 5, 10].map((shift) => (pattern >> shift) & 31);
  const kept = and & ~or;
  return kept | (((or ^ xor) & ~kept) << 5) | ((xor & kept) << 10);
}

const maskCount =
  (id: Mnemonic): Rule =>
  (s, { args }) =>
    s.op(id, [s.get(args[0]), s.get(args[1])]);

export const LANE_INTRINSICS: Record<string, Rule> = {
  ballot: selectBallot,
  "inverse.ballot": selectInverseBallot,
  readfirstlane: (s, value) => byDword(s, value, 0, (part) => firstLane(s, part)),
  readlane: selectReadLane,
  writelane: selectWriteLane,
  "mbcnt.lo": maskCount(V.mbcnt_lo_u32_b32),
  "mbcnt.hi": maskCount(V.mbcnt_hi_u32_b32),

  "mov.dpp": dpp(0),
  "update.dpp": dpp(1),
  "mov.dpp8": selectDpp8,
  permlane16: rowPermutation("v_permlane16_b32"),
  permlanex16: rowPermutation("v_permlanex16_b32"),
  "permlane16.var": rowPermutation("v_permlane16_var_b32"),
  "permlanex16.var": rowPermutation("v_permlanex16_var_b32"),
  "permlane16.swap": rowSwap("v_permlane16_swap_b32"),
  "permlane32.swap": rowSwap("v_permlane32_swap_b32"),
  permlane64: (s, value) => (s.target.waveSize === 32 ? s.get(value.args[0]) : acrossHalves(s, value)),
  "permlane.bcast": lanePermutation("v_permlane_bcast_b32"),
  "permlane.up": lanePermutation("v_permlane_up_b32"),
  "permlane.down": lanePermutation("v_permlane_down_b32"),
  "permlane.xor": lanePermutation("v_permlane_xor_b32"),
  "permlane.idx.gen": (s, { args }) => convergent(s, INDEX_GENERATOR, [s.get(args[0]), s.get(args[1])]).dst!,

  "wave.shuffle": selectShuffle,
  "ds.permute": ldsPermutation("ds_permute_b32"),
  "ds.bpermute": ldsPermutation("ds_bpermute_b32"),
  "ds.bpermute.fi.b32": ldsPermutation("ds_bpermute_fi_b32", Trait.ReadsOutsideExec),
  "ds.swizzle": (s, { args }) => {
    const inst = convergent(s, SWIZZLE, [s.get(args[0]), ABSENT, ABSENT]);
    inst.immediate = spellableSwizzle(args[1].imm & 0xffff);
    return inst.dst!;
  },
};
