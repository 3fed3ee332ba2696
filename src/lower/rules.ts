// Which rule lowers each operation.
import type { Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { TypeKind } from "../ir/types.ts";
import { lowerAtomicRmw, lowerCompareExchange } from "./atomics.ts";
import type { Builder, Rule } from "./builder.ts";
import { lowerCall, lowerReturn } from "./calls.ts";
import { lowerBitCast } from "./dwords.ts";
import * as addresses from "./expand/addresses.ts";
import * as conversions from "./expand/conversions.ts";
import { lowerDivision } from "./expand/division.ts";
import { lowerFloatDivision, lowerFloatRemainder, lowerSquareRoot } from "./expand/float-division.ts";
import * as floats from "./expand/floats.ts";
import * as integers from "./expand/integers.ts";
import { lowerIntrinsic } from "./expand/intrinsics.ts";
import * as memory from "./expand/memory.ts";
import { nextVariadic } from "./expand/variadics.ts";
import * as vectors from "./expand/vectors.ts";
import { foldBinary } from "./fold.ts";
import { lowerInlineAsm } from "./inline-asm.ts";

const keep: Rule = (b, value) => b.append(value);

/** These see scalars only: on vectors they are applied lane by lane. */
const LANEWISE_RULES: [Op[], Rule][] = [
  [[Op.Add, Op.Sub, Op.Mul, Op.Shl, Op.LShr, Op.AShr, Op.And, Op.Or, Op.Xor], integers.lowerBinary],
  [[Op.SMin, Op.SMax, Op.UMin, Op.UMax], integers.lowerBinary],
  [[Op.UMulHigh, Op.SMulHigh], foldBinary],
  [[Op.UDiv, Op.SDiv, Op.URem, Op.SRem], lowerDivision],
  [[Op.UAddSat, Op.USubSat, Op.SAddSat, Op.SSubSat], integers.lowerSaturating],
  [[Op.Abs], integers.lowerAbs],
  [[Op.Ctlz, Op.Cttz], integers.lowerCountZeros],
  [[Op.Ctpop], integers.lowerPopulationCount],
  [[Op.BSwap, Op.BitReverse], integers.lowerReverse],
  [[Op.FShl, Op.FShr], integers.lowerFunnelShift],
  [[Op.ICmp], integers.lowerCompare],
  [[Op.Trunc], integers.lowerTrunc],
  [[Op.ZExt, Op.SExt], integers.lowerExtend],

  [[Op.FAdd, Op.FSub, Op.FMul, Op.Fma, Op.FMulAdd, Op.MinNum, Op.MaxNum, Op.Canonicalize], floats.lowerArithmetic],
  [[Op.FNeg, Op.FAbs, Op.CopySign], floats.lowerSign],
  [[Op.Floor, Op.Ceil, Op.FTrunc, Op.RoundEven], floats.lowerRounding],
  [[Op.Ldexp], floats.lowerLdexp],
  [[Op.FCmp], floats.lowerFloatCompare],
  [[Op.FDiv], lowerFloatDivision],
  [[Op.FRem], lowerFloatRemainder],
  [[Op.Sqrt], lowerSquareRoot],
  [[Op.FPExt], conversions.lowerFloatExtend],
  [[Op.FPTrunc], conversions.lowerFloatTrunc],
  [[Op.FPToUI, Op.FPToSI], conversions.lowerFloatToInt],
  [[Op.UIToFP, Op.SIToFP], conversions.lowerIntToFloat],

  [[Op.GetElementPtr], addresses.lowerGetElementPtr],
  [[Op.PtrAdd], addresses.lowerPtrAdd],
  [[Op.PtrToInt], addresses.lowerPtrToInt],
  [[Op.IntToPtr], addresses.lowerIntToPtr],
  [[Op.AddrSpaceCast], addresses.lowerAddressSpaceCast],
];

const WHOLE_RULES: [Op[], Rule][] = [
  [[Op.BitCast], lowerBitCast],
  [[Op.Select], vectors.lowerSelect],
  [[Op.Freeze], (b, value) => vectors.freeze(b, value.args[0])],
  [[Op.Aggregate], (_, value) => value],
  [[Op.ExtractElement], vectors.lowerExtractElement],
  [[Op.InsertElement], vectors.lowerInsertElement],
  [[Op.ShuffleVector], vectors.lowerShuffle],
  [[Op.ExtractValue], (_, value) => vectors.lowerExtractValue(value)],
  [[Op.InsertValue], vectors.lowerInsertValue],

  [[Op.Alloca], memory.lowerAlloca],
  [[Op.Load], memory.lowerLoad],
  [[Op.Store], memory.lowerStore],
  [[Op.AtomicRmw], lowerAtomicRmw],
  [[Op.CmpXchg], lowerCompareExchange],
  [[Op.Intrinsic], lowerIntrinsic],
  [[Op.Call], lowerCall],
  [[Op.InlineAsm], lowerInlineAsm],
  [[Op.VaArg], nextVariadic],
  [[Op.Return], lowerReturn],
  [[Op.Fence, Op.Jump, Op.Branch, Op.Switch, Op.Unreachable], keep],
];

const refuse: Rule = (b, value) => {
  throw b.error(`${Op[value.op]} is not supported`);
};

const rules = new Array<Rule>(Op.Unreachable + 1).fill(refuse);
const isLanewise = new Uint8Array(rules.length);
for (const [ops, rule] of WHOLE_RULES) for (const op of ops) rules[op] = rule;
for (const [ops, rule] of LANEWISE_RULES) {
  for (const op of ops) {
    rules[op] = rule;
    isLanewise[op] = 1;
  }
}

export const applyRule = (b: Builder, value: Value): Value =>
  value.type.kind === TypeKind.Vector && isLanewise[value.op] === 1
    ? vectors.scalarize(b, value)
    : rules[value.op](b, value);
