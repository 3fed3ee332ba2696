// Target intrinsics that are plain arithmetic on other values.
import type { Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import { FloatPredicate, IntPredicate } from "../../ir/ops.ts";
import { I32, I64 } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import type { Builder, Rule } from "../builder.ts";
import { countDwords, fromDwords, toDwords } from "../dwords.ts";

/** Each dword of the resource is then as uniform as its own ingredients. A fat pointer starts at offset 0. */
export function makeBufferResource(b: Builder, { args, type }: Value): Value {
  const [low, high = b.int(0)] = toDwords(b, args[0]);
  const stride = b.resize(args[1], I32);
  const records = b.resize(args[2], I64);
  const flags = args[3];
  const dwords = b.has(Feature.WideBufferRecords)
    ? [
        low,
        b.or(high, b.shl(b.low(records), 25)),
        b.low(b.lshr(records, 7)),
        b.or(b.or(b.lshr(b.high(records), 7), b.shl(stride, 12)), b.shl(flags, 28)),
      ]
    : [low, b.or(b.and(high, 0xffff), b.shl(stride, 16)), b.low(records), flags];
  return fromDwords(b, type, countDwords(type) > dwords.length ? [b.int(0), ...dwords] : dwords);
}

/** LLVM's number for the first integer predicate. */
const FIRST_INT_PREDICATE = 32;

/** The lanes in which a comparison holds. An unknown predicate gives poison. */
export const compareLanes =
  (isFloat: boolean): Rule =>
  (b, { args: [x, y, { imm }], type }) => {
    const predicate = (isFloat ? imm : imm - FIRST_INT_PREDICATE) >>> 0;
    if (predicate > (isFloat ? FloatPredicate.True : IntPredicate.Sle)) return b.undefined(type);
    const holds = isFloat ? b.fcmp(predicate, x, y) : b.icmp(predicate, x, y);
    return b.call(intrinsic("amdgcn.ballot"), type, [holds]);
  };
