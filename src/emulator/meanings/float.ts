// Float operations of both units. A result narrower than a double may be returned unrounded.
import {
  addNarrow,
  BF16,
  current,
  F16,
  F32,
  F64,
  type FloatFormat,
  flush,
  fmaNarrow,
  roundInto,
  roundToEven,
  scaleDouble,
} from "../floats.ts";
import { saturate } from "./bits.ts";
import { define, definePacked, pair } from "./table.ts";

const FORMATS = { f16: F16, bf16: BF16, f32: F32, f64: F64 };

export function defineFloatMeanings(): void {
  for (const [type, format] of Object.entries(FORMATS)) {
    defineArithmetic(type, format);
    defineParts(type, format);
    defineOrder(type);
    defineTranscendentals(type, format);
  }
  defineOlderProducts();
  defineMixedProducts();
  defineConversions();
  defineCubeMap();
  for (const type of ["f16", "bf16", "f32"]) {
    for (const name of ["add", "mul", "fma", "fmac", "min", "max", "min3", "max3"]) {
      definePacked(`v_pk_${name}_${type} v_pk_${name}_num_${type}`, `v_${name}_${type}`);
    }
  }
  for (const name of ["minimum", "maximum", "minimum3", "maximum3"]) definePacked(`v_pk_${name}_f16`, `v_${name}_f16`);
}

/** Names an operation of both units. */
const both = (type: string, ...names: string[]): string =>
  names.map((name) => `v_${name}_${type} s_${name}_${type}`).join(" ");

function defineArithmetic(type: string, format: FloatFormat): void {
  const [add, fma] = format === F64 ? ["addDouble", "fmaDouble"] : ["addNarrow", "fmaNarrow"];
  const two = `${type} ${type} > ${type}`;
  define(both(type, "add"), two, `(a, b) => ${add}(a, b)`);
  define(both(type, "sub"), two, `(a, b) => ${add}(a, -b)`);
  define(both(type, "subrev"), two, `(a, b) => ${add}(b, -a)`);
  define(both(type, "mul"), two, format === F64 ? "(a, b) => multiplyDouble(a, b)" : "(a, b) => a * b");
  define(both(type, "fma", "fmac", "fmamk", "fmaak"), `${type} ${two}`, `(a, b, c) => ${fma}(a, b, c)`);
}

function defineParts(type: string, format: FloatFormat): void {
  const one = `${type} > ${type}`;
  define(both(type, "floor"), one, "(a) => Math.floor(a)");
  define(both(type, "ceil"), one, "(a) => Math.ceil(a)");
  define(both(type, "trunc"), one, "(a) => Math.trunc(a)");
  define(both(type, "rndne"), one, "(a) => roundToEven(a)");
  const belowOne = 1 - 2 ** -(format.fractionBits + 1);
  define(`v_fract_${type}`, one, `(a) => Math.min(double(a) - Math.floor(a), ${belowOne})`);

  const integer = format === F16 ? "i16" : "i32";
  const exponent = "a === 0 || a - a !== 0 ? 0 : exponentOf(a) + 1";
  define(`v_frexp_exp_${integer}_${type}`, `${type} > ${integer}`, `(a) => ${exponent}`);
  define(`v_frexp_mant_${type}`, one, `(a) => scaleDouble(a, -(${exponent}))`);
  const scale = format === F64 ? "scaleDouble" : "scaleNarrow";
  define(`v_ldexp_${type}`, `${type} ${integer} > ${type}`, `(a, by) => ${scale}(a, by)`);
}

/** Farther than this, no narrow float tells the difference. */
export const scaleNarrow = (a: number, by: number): number => scaleDouble(a, saturate(by, -500, 500));

/** A NaN loses to a number, unless it signals. */
export function minNumber(a: number, b: number, signals: number): number {
  if (a < b) return a;
  if (b < a) return b;
  if (signals & 3) return NaN;
  return Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b);
}

export const maxNumber = (a: number, b: number, signals: number): number => -minNumber(-a, -b, signals);

function defineOrder(type: string): void {
  const chain = (first: string, second: string): string =>
    `(a, b, c, signals) => ${second}Number(${first}Number(a, b, signals), c, signals >> 2)`;
  const two = `${type} ${type} signals > ${type} selects`;
  const three = `${type} ${two}`;
  const { min, max } = Math;
  define(both(type, "min", "min_num"), two, "(a, b, signals) => minNumber(a, b, signals)");
  define(both(type, "max", "max_num"), two, "(a, b, signals) => maxNumber(a, b, signals)");
  define(both(type, "min3", "min3_num"), three, chain("min", "min"));
  define(both(type, "max3", "max3_num"), three, chain("max", "max"));
  define(both(type, "minmax", "minmax_num"), three, chain("min", "max"));
  define(both(type, "maxmin", "maxmin_num"), three, chain("max", "min"));
  define(
    both(type, "med3", "med3_num"),
    three,
    `(a, b, c, signals, median = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c))) =>
      median === median ? median : minNumber(minNumber(a, b, signals), c, signals >> 2)`,
  );
  const plain = `${type} ${type} > ${type}`;
  define(both(type, "minimum"), plain, min);
  define(both(type, "maximum"), plain, max);
  define(`v_minimum3_${type}`, `${type} ${plain}`, min);
  define(`v_maximum3_${type}`, `${type} ${plain}`, max);
  define(`v_minimummaximum_${type}`, `${type} ${plain}`, (a, b, c) => max(min(a, b), c));
  define(`v_maximumminimum_${type}`, `${type} ${plain}`, (a, b, c) => min(max(a, b), c));
  // A plain comparison, so any NaN gives the second source.
  const firstIf = (test: (a: number, b: number) => boolean) => (a: number, b: number) => (test(a, b) ? a : b);
  define(
    `v_min_legacy_${type}`,
    `${plain} selects`,
    firstIf((a, b) => a < b),
  );
  define(
    `v_max_legacy_${type}`,
    `${plain} selects`,
    firstIf((a, b) => a >= b),
  );
}

/** The sine of an angle in turns, exact at the quarters. */
function sineOfTurns(turns: number): number {
  if (turns === 0) return turns;
  const angle = turns - Math.round(turns);
  const folded = Math.abs(angle) > 0.25 ? Math.sign(angle) / 2 - angle : angle;
  return Math.sin(2 * Math.PI * folded);
}

const cosineOfTurns = (turns: number): number => sineOfTurns(0.25 - Math.abs(turns - Math.round(turns)));

/** Of `e ** t` from the term of this degree on. Thirteen terms give a double's precision for the `t` below. */
const series = (degree: number): string =>
  degree > 13 ? "1" : `1 + t * ${(1 / degree).toFixed(20)} * (${series(degree + 1)})`;

const EXP_SINGLE = `(a, x = Math.max(-200, Math.min(a, 200)), whole = roundToEven(x), t = double(x - whole) * ${Math.LN2}) =>
  scaleDouble(${series(1)}, toSigned(whole))`;

function defineTranscendentals(type: string, format: FloatFormat): void {
  const one = `${type} > ${type} nearest`;
  const approximate = type === "f32" ? `${one} flushes` : one;
  const names = (name: string): string => `v_${name}_${type} v_s_${name}_${type}`;
  define(`${names("rcp")} v_rcp_iflag_${type}`, approximate, "(a) => 1 / a");
  define(names("rsq"), approximate, "(a) => 1 / Math.sqrt(double(a))");
  define(names("sqrt"), approximate, "(a) => Math.sqrt(a)");
  define(`${names("exp")} v_exp_legacy_${type}`, approximate, format === F32 ? EXP_SINGLE : (a) => 2 ** a);
  define(`${names("log")} v_log_legacy_${type}`, approximate, Math.log2);
  // gfx6 and gfx7 can turn an infinite result into the largest value, or into zero.
  const finite = { rcp: (a: number) => 1 / a, rsq: (a: number) => 1 / Math.sqrt(a), log: Math.log2 };
  for (const [name, apply] of Object.entries(finite)) {
    define(`v_${name}_clamp_${type}`, approximate, (a) => saturate(apply(a), -format.max, format.max));
    if (name !== "log") define(`v_${name}_legacy_${type}`, approximate, (a) => (a === 0 ? a : apply(a)));
  }
  define(names("sin"), one, sineOfTurns);
  define(names("cos"), one, cosineOfTurns);
  define(names("tanh"), one, Math.tanh);
}

/** A product that is rounded and flushed before the sum. */
const unfused = (format: FloatFormat) => (a: number, b: number, c: number) =>
  addNarrow(flush(roundInto(a * b, format, current.rounding), format.minNormal), c);

export const madSingle = unfused(F32);

function defineOlderProducts(): void {
  define("v_mad_f32 v_mac_f32 v_madak_f32 v_madmk_f32", "f32 f32 f32 > f32 flushes", "(a, b, c) => madSingle(a, b, c)");
  define("v_mad_f16 v_mac_f16 v_madak_f16 v_madmk_f16", "f16 f16 f16 > f16 flushes", unfused(F16));
  define("v_mad_legacy_f16", "f16 f16 f16 > f16 flushes zeroes", unfused(F16));
  define("v_fma_legacy_f16", "f16 f16 f16 > f16 zeroes", fmaNarrow);

  // Direct3D 9's rule: zero times anything is zero.
  const multiply = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);
  define("v_mul_dx9_zero_f32", "f32 f32 > f32", multiply);
  define("v_fma_dx9_zero_f32 v_fmac_dx9_zero_f32", "f32 f32 f32 > f32", (a, b, c) => fmaNarrow(multiply(a, b), 1, c));
  define("v_mad_legacy_f32 v_mac_legacy_f32", "f32 f32 f32 > f32 flushes", (a, b, c) =>
    madSingle(multiply(a, b), 1, c),
  );
  define("v_mullit_f32", "f32 f32 f32 > f32", (a, b, c) => (b > -F32.max && c > 0 ? multiply(a, b) : -F32.max));
}

function defineMixedProducts(): void {
  const fmaSingle = (a: number, b: number, c: number): number => roundInto(fmaNarrow(a, b, c), F32, current.rounding);
  define("v_fma_mix_f32", "mix mix mix > f32", fmaNarrow);
  define("v_fma_mixlo_f16", "mix mix mix > f16 preserves", fmaSingle);
  define("v_fma_mixhi_f16", "mix mix mix > f16 upper", fmaSingle);
  define("v_fma_mix_f32_bf16", "mixbf mixbf mixbf > f32", fmaNarrow);
  define("v_fma_mixlo_bf16", "mixbf mixbf mixbf > bf16 preserves", fmaSingle);
  define("v_fma_mixhi_bf16", "mixbf mixbf mixbf > bf16 upper", fmaSingle);
  const madThenRound = (a: number, b: number, c: number): number => Math.fround(madSingle(a, b, c));
  define("v_mad_mix_f32", "mix mix mix > f32 flushes", madSingle);
  define("v_mad_mixlo_f16", "mix mix mix > f16 preserves", madThenRound);
  define("v_mad_mixhi_f16", "mix mix mix > f16 upper", madThenRound);

  const dot = (a0: number, a1: number, b0: number, b1: number, c: number): number =>
    fmaNarrow(a1, b1, fmaNarrow(a0, b0, c));
  for (const type of ["f16", "bf16"]) {
    define(
      `v_dot2_f32_${type} v_dot2acc_f32_${type} v_dual_dot2acc_f32_${type} v_dot2c_f32_${type}`,
      `${type}x2 ${type}x2 f32 > f32`,
      dot,
    );
    define(`v_dot2_${type}_${type}`, `${type}x2 ${type}x2 ${type} > ${type}`, dot);
  }
}

/** Rounds toward zero and saturates; a NaN gives zero. */
export const toInteger = (min: number, max: number) => (a: number) => Math.trunc(saturate(a, min, max)) || 0;

function defineConversions(): void {
  const same = "(a) => a";
  for (const types of ["f32 i32", "f32 u32", "f16 i16", "f16 u16", "f32 f64", "f64 f32"]) {
    const [to, from] = types.split(" ");
    define(both(from, `cvt_${to}`), `${from} > ${to}`, same);
  }
  for (const from of ["i32", "u32"]) define(`v_cvt_f64_${from}`, `${from} > f64`, (a) => a);
  define(both("f32", "cvt_f16"), "f32 > f16", same);
  define(both("f16", "cvt_f32"), "f16 > f32", same);
  define("v_cvt_f32_bf16", "bf16 > f32", same);
  define("s_cvt_hi_f32_f16", "f16x2 > f32", (_, upper) => upper);
  for (const byte of [0, 1, 2, 3]) define(`v_cvt_f32_ubyte${byte}`, "i32 > f32", `(a) => (a >> ${byte * 8}) & 255`);
  define("v_cvt_off_f32_i4", "i32 > f32", (a) => ((a << 28) >> 28) / 16);

  const toI32 = toInteger(-(2 ** 31), 2 ** 31 - 1);
  const toI16 = toInteger(-0x8000, 0x7fff);
  const toU16 = toInteger(0, 0xffff);
  define(both("f32", "cvt_i32"), "f32 > i32", "(a) => toSigned(a)");
  define(both("f32", "cvt_u32"), "f32 > u32", "(a) => toUnsigned(a)");
  define("v_cvt_i32_f64", "f64 > i32", toI32);
  define("v_cvt_u32_f64", "f64 > u32", toInteger(0, 2 ** 32 - 1));
  define("v_cvt_floor_i32_f32", "f32 > i32", (a) => toI32(Math.floor(a)));
  define("v_cvt_nearest_i32_f32", "f32 > i32", (a) => toI32(Math.floor(a + 0.5)));

  const normalized = {
    i16: (a: number) => toI16(roundToEven(saturate(a, -1, 1) * 0x7fff)),
    u16: (a: number) => toU16(roundToEven(saturate(a, 0, 1) * 0xffff)),
  };
  for (const [type, convert] of [["i16", toI16] as const, ["u16", toU16] as const]) {
    const normalize = normalized[type];
    define(`v_cvt_${type}_f16`, `f16 > ${type}`, convert);
    define(`v_cvt_norm_${type}_f16`, `f16 > ${type}`, normalize);
    define(`v_cvt_pk_${type}_f32`, `f32 f32 > ${type}x2`, (a, b) => pair(convert(a), convert(b)));
    for (const from of ["f16", "f32"]) {
      define(`v_cvt_pk_norm_${type}_${from}`, `${from} ${from} > ${type}x2`, (a, b) =>
        pair(normalize(a), normalize(b)),
      );
    }
  }
  define(both("f32", "cvt_pk_rtz_f16"), "f32 f32 > f16x2 truncates", pair);
  define("v_cvt_pk_f16_f32", "f32 f32 > f16x2", pair);
  define("v_cvt_pk_bf16_f32", "f32 f32 > bf16x2 nearest", pair);
  const toByte = toInteger(0, 255);
  define("v_cvt_pk_u8_f32 v_cvt_pkaccum_u8_f32", "f32 i32 i32 > i32", (a, byte, old) => {
    const shift = (byte & 3) * 8;
    return (old & ~(255 << shift)) | (toByte(roundToEven(a)) << shift);
  });
}

/** The axis that a direction leans to most: 0 for x, 1 for y, 2 for z. */
function majorAxis(x: number, y: number, z: number): number {
  if (Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y)) return 2;
  return Math.abs(y) >= Math.abs(x) ? 1 : 0;
}

function defineCubeMap(): void {
  const signature = "f32 f32 f32 > f32";
  const major = (x: number, y: number, z: number): number => [x, y, z][majorAxis(x, y, z)];
  define("v_cubeid_f32", signature, (x, y, z) => 2 * majorAxis(x, y, z) + (major(x, y, z) < 0 ? 1 : 0));
  define("v_cubema_f32", signature, (x, y, z) => 2 * major(x, y, z));
  define("v_cubesc_f32", signature, (x, y, z) => [x < 0 ? z : -z, x, z < 0 ? -x : x][majorAxis(x, y, z)]);
  define("v_cubetc_f32", signature, (x, y, z) => (majorAxis(x, y, z) !== 1 ? -y : y < 0 ? -z : z));
}
