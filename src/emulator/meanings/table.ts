/**
 * How an operation sees an operand or gives a result.
 *
 * | type | the function gets, or returns |
 * | --- | --- |
 * | `i16` `u16` `i32` `u32` | the integer; a result is exact, and wraps or saturates by the clamp bit |
 * | `f16` `bf16` `f32` `f64` | the number; a result is rounded by the float mode |
 * | `b64` | two int32s, the lower first; a result is the lower, with the upper in `extra.high` |
 * | `i16x2` `u16x2` `f16x2` `bf16x2` `f32x2` | two numbers, as for `b64` |
 * | `mix` `mixbf` | an f32, or the 16-bit half that `op_sel` picks |
 * | `bit` | this lane's bit of a mask; a result is a boolean, which a scalar operation puts in SCC |
 */
export type ValueType =
  | "i16"
  | "u16"
  | "i32"
  | "u32"
  | "f16"
  | "bf16"
  | "f32"
  | "f64"
  | "b64"
  | "i16x2"
  | "u16x2"
  | "f16x2"
  | "bf16x2"
  | "f32x2"
  | "mix"
  | "mixbf"
  | "bit";

/**
 * Arguments that are no operand: SCC, the lane's number, the clamp bit, the instruction's `immediate`, its `neg` bits where
 * they mark sources as signed, its `op_sel` bits, whether the mode saturates narrow floats, and a bit for each
 * source that is a signalling NaN which the mode doesn't ignore.
 */
export const CONTEXTS = ["scc", "lane", "clamp", "immediate", "signs", "opsel", "saturates", "signals"] as const;
export type Context = (typeof CONTEXTS)[number];

/**
 * | trait | the operation |
 * | --- | --- |
 * | `flag` | leaves a carry or SCC in `extra.flag` |
 * | `nonzero` | sets SCC if its result isn't zero |
 * | `bitwise` | is scalar, and makes each bit from that bit of its sources |
 * | `packed` | applies to both halves of its operands |
 * | `flushes` | flushes denormals whatever the mode |
 * | `keeps` | never flushes its inputs |
 * | `selects` | is a minimum or maximum, which older chips never flush |
 * | `truncates` `nearest` | has a rounding of its own |
 * | `zeroes` `preserves` `upper` | clears the other half of a 16-bit result, keeps it, or writes the upper half |
 */
export type Trait =
  | "flag"
  | "nonzero"
  | "bitwise"
  | "packed"
  | "flushes"
  | "keeps"
  | "selects"
  | "truncates"
  | "nearest"
  | "zeroes"
  | "preserves"
  | "upper";

export type Compute = (...values: number[]) => number | boolean;

/** What an arithmetic operation computes for one lane, whatever its encoding and chip. */
export interface Meaning {
  readonly name: string;
  readonly parameters: readonly (ValueType | Context)[];
  readonly result: ValueType;
  readonly traits: readonly Trait[];
  /** Either a function, or the text of one that can also be compiled for SIMD: see core/formula.ts. */
  readonly compute: Compute | undefined;
  readonly formula: string | undefined;
}

/** What a function returns besides its value. */
export const extra = { high: 0, flag: 0 };

/** Returns a 64-bit result. */
export function wide(low: number, high: number): number {
  extra.high = high | 0;
  return low | 0;
}

/** The upper of two float results. */
export const UPPER = new Float64Array(1);

export function pair(lower: number, upper: number): number {
  UPPER[0] = upper;
  return lower;
}

export function flagged(value: number, flag: boolean | number): number {
  extra.flag = flag ? 1 : 0;
  return value;
}

const rows = new Map<string, { signature: string; compute: Compute | string }>();

/** Gives each canonical mnemonic in `names` a meaning. A signature reads `parameters > result traits`. */
export function define(names: string, signature: string, compute: Compute | string): void {
  const row = { signature, compute };
  for (const name of names.split(" ")) rows.set(name, row);
}

export function findMeaning(name: string): Meaning | undefined {
  const row = rows.get(name);
  if (row === undefined) return undefined;
  const [parameters, [result, ...traits]] = row.signature.split(" > ").map((part) => part.split(" "));
  const [compute, formula] = typeof row.compute === "string" ? [undefined, row.compute] : [row.compute];
  return { name, parameters, result, traits, compute, formula } as Meaning;
}

/** Defines the operation that does `half` to both halves. */
export function definePacked(names: string, half: string): void {
  const { signature, compute } = rows.get(half)!;
  define(names, `${signature} packed`, compute);
}

export const namesWithFormulas = (): string[] =>
  [...rows].filter(([, row]) => typeof row.compute === "string").map(([name]) => name);
