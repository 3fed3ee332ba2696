// What each atomic operation leaves in memory, in LDS and elsewhere. core/atomics.ts has those on integers.
import { INTEGER_ATOMICS } from "./core/atomics.ts";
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
import { maxNumber, minNumber } from "./meanings/float.ts";
import { wide } from "./meanings/table.ts";

/** Takes the old value, the data and the second data, each as two dwords, and returns as `wide` does. */
export type Atomic = (low: number, high: number, aLow: number, aHigh: number, bLow: number, bHigh: number) => number;

const arrive: Atomic = (low, high, count) => {
  const pending = low & 0x1fffffff;
  return wide(count >>> 0 <= pending ? low - count : (low - pending - (1 << 29)) | (high & 0xffff), high);
};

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

/** `operation` and `type` are parts of a mnemonic, such as `add` and `u32`. A number is one of the core's. */
export function atomicOf(operation: string, type: string): Atomic | number | undefined {
  const name = SYNONYMS[operation] ?? operation;
  if (name === "pk_add") {
    if (type === "f16") return packedSum(halfOf, (sum) => bitsOfHalf(roundInto(sum, F16, Rounding.Nearest)));
    return packedSum(brainOf, (sum) => bitsOfBrain(roundInto(sum, BF16, Rounding.Nearest)));
  }
  if (name === "barrier_arrive") return arrive;
  if (!type.startsWith("f")) return INTEGER_ATOMICS.includes(name) ? INTEGER_ATOMICS.indexOf(name) : undefined;
  const apply = FLOAT_ATOMICS[name];
  if (apply === undefined) return undefined;
  if (type === "f32") return (old, _, a, __, b) => bitsOfSingle(apply(singleOf(old), singleOf(a), singleOf(b)));
  return (low, high, aLow, aHigh, bLow, bHigh) => {
    DOUBLE[0] = apply(doubleOf(low, high), doubleOf(aLow, aHigh), doubleOf(bLow, bHigh));
    return wide(WORDS[0], WORDS[1]);
  };
}
