// Operations over all the active lanes of a wave.

import type { Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import { I1, I32, I64, type Type } from "../../ir/types.ts";
import type { Builder, Rule } from "../builder.ts";
import { repeat } from "../flow.ts";

const BALLOT = intrinsic("amdgcn.ballot");
const READ_LANE = intrinsic("amdgcn.readlane");

type Start = number | ((b: Builder, type: Type) => Value);

const largest: Start = (b, type) => b.lshr(b.constant(type, -1), 1);
const smallest: Start = (b, type) => b.shl(b.constant(type, 1), type.bits - 1);

export const laneMaskType = (b: Builder): Type => (b.context.target.waveSize === 32 ? I32 : I64);

const ballot = (b: Builder, condition: Value): Value => b.call(BALLOT, laneMaskType(b), [condition]);

export const activeLanes = (b: Builder): Value => ballot(b, b.constant(I1, 1));

/** How many lanes of a mask lie below each lane. */
export function countLanesBelow(b: Builder, lanes: Value): Value {
  const low = b.call(intrinsic("amdgcn.mbcnt.lo"), I32, [b.low(lanes), b.int(0)]);
  return lanes.type === I32 ? low : b.call(intrinsic("amdgcn.mbcnt.hi"), I32, [b.high(lanes), low]);
}

const lowestLane = (b: Builder, lanes: Value): Value => b.resize(b.countZeros(Op.Cttz, lanes, true), I32);

/** The largest unsigned value in the active lanes. Each trip goes to a lane with a larger one, so a uniform value takes one. */
export function waveMaximum(b: Builder, x: Value): Value {
  if (x.op === Op.Constant) return x;
  const [maximum] = repeat(b, [b.constant(x.type, 0), activeLanes(b)], ([, lanes]) => {
    const candidate = b.call(READ_LANE, x.type, [x, lowestLane(b, lanes)]);
    const larger = ballot(b, b.icmp(IntPredicate.Ugt, x, candidate));
    return { next: [candidate, larger], again: b.icmp(IntPredicate.Ne, larger, 0) };
  });
  return maximum;
}

/** A scalar loop that takes the lanes in order, lowest first. */
const reduce =
  (op: Op, start: Start): Rule =>
  (b, { type, args: [value] }) => {
    const lanes = activeLanes(b);
    const initial = typeof start === "number" ? b.constant(type, start) : start(b, type);
    const [result] = repeat(b, [initial, lanes], ([total, left]) => {
      const lane = lowestLane(b, left);
      const rest = b.and(left, b.sub(left, 1));
      const next = b.binary(op, total, b.call(READ_LANE, type, [value, lane]));
      return { next: [next, rest], again: b.icmp(IntPredicate.Ne, rest, 0) };
    });
    return result;
  };

export const WAVE_RULES: Record<string, Rule> = {
  "amdgcn.wave.reduce.add": reduce(Op.Add, 0),
  "amdgcn.wave.reduce.sub": reduce(Op.Sub, 0),
  "amdgcn.wave.reduce.and": reduce(Op.And, -1),
  "amdgcn.wave.reduce.or": reduce(Op.Or, 0),
  "amdgcn.wave.reduce.xor": reduce(Op.Xor, 0),
  "amdgcn.wave.reduce.min": reduce(Op.SMin, largest),
  "amdgcn.wave.reduce.max": reduce(Op.SMax, smallest),
  "amdgcn.wave.reduce.umin": reduce(Op.UMin, -1),
  "amdgcn.wave.reduce.umax": reduce(Op.UMax, 0),
  "amdgcn.wave.reduce.fadd": reduce(Op.FAdd, -0),
  "amdgcn.wave.reduce.fsub": reduce(Op.FSub, 0),
  "amdgcn.wave.reduce.fmin": reduce(Op.MinNum, Number.NaN),
  "amdgcn.wave.reduce.fmax": reduce(Op.MaxNum, Number.NaN),
};
