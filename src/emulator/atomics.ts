// What each atomic operation leaves in memory, in LDS and elsewhere.
import {
  BF16,
  bitsOfBrain,
  bitsOfHalf,
  bitsOfSingle,
  brainOf,
  DOUBLE,
  doubleOf,
  F16,
  halfOf,
  Rounding,
  roundInto,
  singleOf,
  WORDS,
} from "./floats.ts";
import { add64, below64, less64, subtract64 } from "./meanings/bits.ts";
import { maxNumber, minNumber } from "./meanings/float.ts";
import { wide } from "./meanings/table.ts";

/** Takes the old value, the data and the second data, each as two dwords, and returns as `wide` does. */
export type Atomic = (low: number, high: number, aLow: number, aHigh: number, bLow: number, bHigh: number) => number;

type Less = typeof less64;

/** A 32-bit operation is the 64-bit one on values extended by their type. */
function integerAtomics(less: Less): Record<string, Atomic> {
  return {
    swap: (_, __, aLow, aHigh) => wide(aLow, aHigh),
    cmpswap: (low, high, aLow, aHigh, bLow, bHigh) =>
      low === bLow && high === bHigh ? wide(aLow, aHigh) : wide(low, high),
    add: add64,
    sub: subtract64,
    rsub: (low, high, aLow, aHigh) => subtract64(aLow, aHigh, low, high),
    and: (low, high, aLow, aHigh) => wide(low & aLow, high & aHigh),
    or: (low, high, aLow, aHigh) => wide(low | aLow, high | aHigh),
    xor: (low, high, aLow, aHigh) => wide(low ^ aLow, high ^ aHigh),
    mskor: (low, high, aLow, aHigh, bLow, bHigh) => wide((low & ~aLow) | bLow, (high & ~aHigh) | bHigh),
    min: (low, high, aLow, aHigh) => (less(aLow, aHigh, low, high) ? wide(aLow, aHigh) : wide(low, high)),
    max: (low, high, aLow, aHigh) => (less(low, high, aLow, aHigh) ? wide(aLow, aHigh) : wide(low, high)),
    inc: (low, high, aLow, aHigh) => (less(low, high, aLow, aHigh) ? add64(low, high, 1, 0) : wide(0, 0)),
    dec: (low, high, aLow, aHigh) =>
      (low | high) === 0 || less(aLow, aHigh, low, high) ? wide(aLow, aHigh) : subtract64(low, high, 1, 0),
    csub: (low, high, aLow, aHigh) => (less(low, high, aLow, aHigh) ? wide(0, 0) : subtract64(low, high, aLow, aHigh)),
    cond_sub: (low, high, aLow, aHigh) =>
      less(low, high, aLow, aHigh) ? wide(low, high) : subtract64(low, high, aLow, aHigh),
    wrap: (low, high, aLow, aHigh, bLow) => (less(low, high, aLow, aHigh) ? low + bLow : low - aLow) | 0,
    barrier_arrive: (low, high, count) => {
      const pending = low & 0x1fffffff;
      return wide(count >>> 0 <= pending ? low - count : (low - pending - (1 << 29)) | (high & 0xffff), high);
    },
  };
}

const FLOAT_ATOMICS: Record<string, (old: number, a: number, b: number) => number> = {
  add: (old, a) => old + a,
  min: (old, a) => minNumber(old, a, 0),
  max: (old, a) => maxNumber(old, a, 0),
  cmpswap: (old, a, b) => (old === b ? a : old),
};

const SYNONYMS: Record<string, string> = {
  storexchg: "swap",
  cmpstore: "cmpswap",
  cmpst: "cmpswap",
  sub_clamp: "csub",
  min_num: "min",
  max_num: "max",
};

function packedSum(decode: (bits: number) => number, encode: (value: number) => number): Atomic {
  const sum = (a: number, b: number): number => encode(decode(a) + decode(b));
  return (old, _, data) => sum(old & 0xffff, data & 0xffff) | (sum(old >>> 16, data >>> 16) << 16);
}

/** `operation` and `type` are parts of a mnemonic, such as `add` and `u32`. */
export function atomicOf(operation: string, type: string): Atomic | undefined {
  const name = SYNONYMS[operation] ?? operation;
  if (name === "pk_add") {
    if (type === "f16") return packedSum(halfOf, (sum) => bitsOfHalf(roundInto(sum, F16, Rounding.Nearest)));
    return packedSum(brainOf, (sum) => bitsOfBrain(roundInto(sum, BF16, Rounding.Nearest)));
  }
  if (!type.startsWith("f")) return integerAtomics(type.startsWith("i") ? less64 : below64)[name];
  const apply = FLOAT_ATOMICS[name];
  if (apply === undefined) return undefined;
  if (type === "f32") return (old, _, a, __, b) => bitsOfSingle(apply(singleOf(old), singleOf(a), singleOf(b)));
  return (low, high, aLow, aHigh, bLow, bHigh) => {
    DOUBLE[0] = apply(doubleOf(low, high), doubleOf(aLow, aHigh), doubleOf(bLow, bHigh));
    return wide(WORDS[0], WORDS[1]);
  };
}
