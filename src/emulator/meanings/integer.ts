// Vector integer operations.
import { RANGES } from "../shape.ts";
import {
  add64,
  below64,
  countOnes,
  funnel,
  less64,
  lowMask,
  multiply64,
  multiplyAddSigned,
  saturate,
  shiftLeft64,
  shiftRight64,
  shiftRightSigned64,
  signedField,
  subtract64,
  unsignedField,
} from "./bits.ts";
import { define, definePacked, wide } from "./table.ts";

export function defineIntegerMeanings(): void {
  defineSums();
  defineProducts();
  defineLogic();
  defineShifts();
  defineOrder();
  defineBytes();
  definePackedForms();
}

function defineSums(): void {
  for (const type of ["i16", "u16", "i32", "u32"]) {
    const signature = `${type} ${type} > ${type}`;
    define(`v_add_nc_${type}`, signature, "(a, b) => a + b");
    define(`v_sub_nc_${type}`, signature, "(a, b) => a - b");
    define(`v_subrev_nc_${type} v_subrev_${type}`, signature, "(a, b) => b - a");
  }
  const add = (carry: string): string => `flagged(a + b + ${carry}, carryOf(a, b, a + b + ${carry}))`;
  // A difference borrows where adding the subtrahend back would carry.
  const subtract = (borrow: string): string => `flagged(a - b - ${borrow}, carryOf(a - b - ${borrow}, b, a))`;
  define("v_add_co_u32 s_add_u32", "u32 u32 > u32 flag", `(a, b) => ${add("0")}`);
  define("v_sub_co_u32 s_sub_u32", "u32 u32 > u32 flag", `(a, b) => ${subtract("0")}`);
  define("v_subrev_co_u32", "u32 u32 > u32 flag", `(b, a) => ${subtract("0")}`);
  define("v_add_co_ci_u32", "u32 u32 bit > u32 flag", `(a, b, carry) => ${add("carry")}`);
  define("v_sub_co_ci_u32", "u32 u32 bit > u32 flag", `(a, b, borrow) => ${subtract("borrow")}`);
  define("s_addc_u32", "u32 u32 scc > u32 flag", `(a, b, carry) => ${add("carry")}`);
  define("s_subb_u32", "u32 u32 scc > u32 flag", `(a, b, borrow) => ${subtract("borrow")}`);
  define("v_subrev_co_ci_u32", "u32 u32 bit > u32 flag", `(b, a, borrow) => ${subtract("borrow")}`);
  define("v_add3_u32", "i32 i32 i32 > i32", "(a, b, c) => (a + b + c) | 0");
  define("v_lshl_add_u32", "i32 i32 i32 > i32", "(a, shift, c) => ((a << shift) + c) | 0");
  define("v_add_lshl_u32", "i32 i32 i32 > i32", "(a, b, shift) => (a + b) << shift");
  define("v_xad_u32", "i32 i32 i32 > i32", "(a, b, c) => ((a ^ b) + c) | 0");

  define("v_add_nc_u64", "b64 b64 clamp > b64", (aLow, aHigh, bLow, bHigh, clamp) =>
    clamp && below64(~aLow, ~aHigh, bLow, bHigh) ? wide(-1, -1) : add64(aLow, aHigh, bLow, bHigh),
  );
  define("v_sub_nc_u64", "b64 b64 clamp > b64", (aLow, aHigh, bLow, bHigh, clamp) =>
    clamp && below64(aLow, aHigh, bLow, bHigh) ? wide(0, 0) : subtract64(aLow, aHigh, bLow, bHigh),
  );
  // The hardware takes a shift above 4 as none.
  define(
    "v_lshl_add_u64",
    "b64 i32 b64 > b64",
    `(low, high, amount, cLow, cHigh, shift = (amount & 7) > 4 ? 0 : amount & 7) =>
      add64(low << shift, (high << shift) | ((low >>> 1) >>> ~shift), cLow, cHigh)`,
  );
}

function defineProducts(): void {
  const signed24 = "((a << 8) >> 8) * ((b << 8) >> 8)";
  const unsigned24 = "(a & 0xffffff) * (b & 0xffffff)";
  const unsigned64 = "(a, b, low, high, clamp) => multiplyAddUnsigned(a, b, low, high, clamp)";
  define("v_mul_lo_u32 v_mul_lo_i32 s_mul_i32 s_mulk_i32", "i32 i32 > i32", "(a, b) => Math.imul(a, b)");
  define("v_mul_lo_u16", "u16 u16 > u16", "(a, b) => a * b");
  define("v_mul_hi_u32 s_mul_hi_u32", "i32 i32 > i32", "(a, b) => multiplyHighUnsigned(a, b)");
  define("v_mul_hi_i32 s_mul_hi_i32", "i32 i32 > i32", "(a, b) => multiplyHighSigned(a, b)");
  define("v_mul_u64", "b64 b64 > b64", multiply64);
  define("v_mul_u32_u24", "i32 i32 > u32", `(a, b) => ${unsigned24}`);
  define("v_mul_i32_i24", "i32 i32 > i32", `(a, b) => ${signed24}`);
  define("v_mul_hi_u32_u24", "i32 i32 > i32", "(a, b) => multiplyHighUnsigned(a & 0xffffff, b & 0xffffff)");
  define("v_mul_hi_i32_i24", "i32 i32 > i32", "(a, b) => multiplyHighSigned((a << 8) >> 8, (b << 8) >> 8)");
  define("v_mad_u32_u24", "i32 i32 u32 > u32", `(a, b, c) => ${unsigned24} + c`);
  define("v_mad_i32_i24", "i32 i32 i32 > i32", `(a, b, c) => ${signed24} + c`);
  define("v_mad_u32", "i32 i32 i32 > i32", "(a, b, c) => (Math.imul(a, b) + c) | 0");
  define("v_mad_u64_u32", "i32 i32 b64 clamp > b64 flag", unsigned64);
  define("v_mad_i64_i32", "i32 i32 b64 clamp > b64 flag", multiplyAddSigned);
  define("v_mad_nc_u64_u32", "i32 i32 b64 clamp > b64", unsigned64);
  define("v_mad_nc_i64_i32", "i32 i32 b64 clamp > b64", multiplyAddSigned);
  const multiplyAdd = "(a, b, c) => a * b + c";
  for (const sign of ["i", "u"]) {
    const [half, whole] = [`${sign}16`, `${sign}32`];
    define(`v_mad_${half}`, `${half} ${half} ${half} > ${half}`, multiplyAdd);
    define(`v_mad_legacy_${half}`, `${half} ${half} ${half} > ${half} zeroes`, multiplyAdd);
    define(`v_mad_${whole}_${half}`, `${half} ${half} ${whole} > ${whole}`, multiplyAdd);
    define(
      `v_dot2_${whole}_${half} v_dot2c_${whole}_${half}`,
      `${half}x2 ${half}x2 ${whole} > ${whole}`,
      (a0, a1, b0, b1, c) => a0 * b0 + a1 * b1 + c,
    );
  }
  for (const width of [8, 4]) {
    const name = `v_dot${32 / width}`;
    define(`${name}_u32_u${width}`, "i32 i32 u32 > u32", (a, b, c) => dot(a, b, width, 0) + c);
    define(`${name}_i32_i${width} ${name}c_i32_i${width}`, "i32 i32 i32 > i32", (a, b, c) => dot(a, b, width, 3) + c);
    define(`${name}_i32_iu${width}`, "i32 i32 i32 signs > i32", (a, b, c, signs) => dot(a, b, width, signs) + c);
  }
}

/** Sums the products of fields. The two bits of `signs` say whose fields are signed. */
function dot(a: number, b: number, width: number, signs: number): number {
  const fieldOfA = signs & 1 ? signedField : unsignedField;
  const fieldOfB = signs & 2 ? signedField : unsignedField;
  let sum = 0;
  for (let offset = 0; offset < 32; offset += width) sum += fieldOfA(a, offset, width) * fieldOfB(b, offset, width);
  return sum;
}

function applyTruthTable(a: number, b: number, c: number, table: number): number {
  let result = 0;
  for (let row = 0; row < 8; row++) {
    if ((table >>> row) & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

function defineLogic(): void {
  for (const [suffix, type] of Object.entries({ b16: "u16", b32: "i32" })) {
    define(`v_mov_${suffix}`, `${type} > ${type}`, "(a) => a");
    define(`v_not_${suffix}`, `${type} > ${type}`, "(a) => ~a");
    define(`v_and_${suffix}`, `${type} ${type} > ${type}`, "(a, b) => a & b");
    define(`v_or_${suffix}`, `${type} ${type} > ${type}`, "(a, b) => a | b");
    define(`v_xor_${suffix}`, `${type} ${type} > ${type}`, "(a, b) => a ^ b");
    define(`v_cndmask_${suffix}`, `${type} ${type} bit > ${type}`, "(a, b, second) => second ? b : a");
    define(`v_bitop3_${suffix}`, `${type} ${type} ${type} immediate > ${type}`, applyTruthTable);
  }
  define("v_dual_bitop2_b32", "i32 i32 immediate > i32", (a, b, table) => applyTruthTable(a, b, 0, table));
  define("v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", "i32 > i32", "(a) => a");
  define("v_xnor_b32", "i32 i32 > i32", "(a, b) => ~(a ^ b)");
  define("v_or3_b32", "i32 i32 i32 > i32", "(a, b, c) => a | b | c");
  define("v_xor3_b32", "i32 i32 i32 > i32", "(a, b, c) => a ^ b ^ c");
  define("v_and_or_b32", "i32 i32 i32 > i32", "(a, b, c) => (a & b) | c");
  define("v_bfi_b32", "i32 i32 i32 > i32", "(mask, a, b) => (mask & a) | (~mask & b)");
  define("v_bcnt_u32_b32", "i32 i32 > i32", "(a, b) => (countOnes(a) + b) | 0");
  define("v_mbcnt_lo_u32_b32", "i32 i32 lane > i32", (mask, b, lane) => (countOnes(mask & lowMask(lane)) + b) | 0);
  define("v_mbcnt_hi_u32_b32", "i32 i32 lane > i32", (mask, b, lane) => (countOnes(mask & lowMask(lane - 32)) + b) | 0);
  define("v_prng_b32", "i32 > i32", (a) => (a << 1) ^ (a < 0 ? 197 : 0));
}

function defineShifts(): void {
  define("v_lshlrev_b32", "i32 i32 > i32", "(shift, a) => a << shift");
  define("v_lshrrev_b32", "i32 i32 > i32", "(shift, a) => (a >>> shift) | 0");
  define("v_ashrrev_i32", "i32 i32 > i32", "(shift, a) => a >> shift");
  define("v_lshl_b32", "i32 i32 > i32", "(a, shift) => a << shift");
  define("v_lshr_b32", "i32 i32 > i32", "(a, shift) => (a >>> shift) | 0");
  define("v_ashr_i32", "i32 i32 > i32", "(a, shift) => a >> shift");
  define("v_lshlrev_b16", "u16 u16 > u16", "(shift, a) => (a << (shift & 15)) & 0xffff");
  define("v_lshrrev_b16", "u16 u16 > u16", "(shift, a) => a >>> (shift & 15)");
  define("v_ashrrev_i16", "u16 i16 > i16", "(shift, a) => a >> (shift & 15)");
  define("v_lshlrev_b64", "i32 b64 > b64", "(shift, low, high) => shiftLeft64(low, high, shift)");
  define("v_lshrrev_b64", "i32 b64 > b64", "(shift, low, high) => shiftRight64(low, high, shift)");
  define("v_ashrrev_i64", "i32 b64 > b64", "(shift, low, high) => shiftRightSigned64(low, high, shift)");
  define("v_lshl_b64", "b64 i32 > b64", shiftLeft64);
  define("v_lshr_b64", "b64 i32 > b64", shiftRight64);
  define("v_ashr_i64", "b64 i32 > b64", shiftRightSigned64);
  define("v_lshl_or_b32", "i32 i32 i32 > i32", "(a, shift, c) => (a << shift) | c");
  define("v_alignbit_b32", "i32 i32 u16 > i32", "(high, low, shift) => funnel(low, high, shift & 31)");
  define("v_alignbyte_b32", "i32 i32 u16 > i32", "(high, low, shift) => funnel(low, high, (shift & 3) * 8)");
  define("v_bfe_u32", "i32 i32 i32 > i32", "(a, offset, width) => unsignedField(a, offset, width & 31)");
  define("v_bfe_i32", "i32 i32 i32 > i32", (a, offset, width) => signedField(a, offset, width & 31));
}

function defineOrder(): void {
  const { min, max } = Math;
  for (const [type, [least, most]] of Object.entries(RANGES)) {
    const three = `${type} ${type} ${type} > ${type}`;
    define(`v_min_${type}`, `${type} ${type} > ${type}`, "(a, b) => Math.min(a, b)");
    define(`v_max_${type}`, `${type} ${type} > ${type}`, "(a, b) => Math.max(a, b)");
    define(`v_min3_${type}`, three, "(a, b, c) => Math.min(a, b, c)");
    define(`v_max3_${type}`, three, "(a, b, c) => Math.max(a, b, c)");
    define(`v_med3_${type}`, three, "(a, b, c) => Math.max(Math.min(a, b), Math.min(Math.max(a, b), c))");
    define(`v_minmax_${type}`, three, "(a, b, c) => Math.max(Math.min(a, b), c)");
    define(`v_maxmin_${type}`, three, "(a, b, c) => Math.min(Math.max(a, b), c)");
    const add = (a: number, b: number, clamp: number): number => {
      const sum = a + b;
      if (clamp) return saturate(sum, least, most);
      return sum > most ? sum - (most - least + 1) : sum < least ? sum + (most - least + 1) : sum;
    };
    const summed = `${type} ${type} ${type} clamp > ${type}`;
    define(`v_add_min_${type}`, summed, (a, b, c, clamp) => min(add(a, b, clamp), c));
    define(`v_add_max_${type}`, summed, (a, b, c, clamp) => max(add(a, b, clamp), c));
  }
  for (const [type, less] of Object.entries({ i64: less64, u64: below64 })) {
    define(`v_min_${type}`, "b64 b64 > b64", (aLow, aHigh, bLow, bHigh) =>
      less(aLow, aHigh, bLow, bHigh) ? wide(aLow, aHigh) : wide(bLow, bHigh),
    );
    define(`v_max_${type}`, "b64 b64 > b64", (aLow, aHigh, bLow, bHigh) =>
      less(aLow, aHigh, bLow, bHigh) ? wide(bLow, bHigh) : wide(aLow, aHigh),
    );
  }
}

const byteOf = (value: number, index: number): number => (value >>> (index * 8)) & 255;

/** The masked form passes over bytes where the reference `b` is zero. */
function byteDistance(a: number, b: number, masked: boolean): number {
  let sum = 0;
  for (let index = 0; index < 4; index++) {
    if (!masked || byteOf(b, index) !== 0) sum += Math.abs(byteOf(a, index) - byteOf(b, index));
  }
  return sum;
}

function defineBytes(): void {
  define("v_perm_b32", "i32 i32 i32 > i32", "(high, low, selectors) => permuteBytes(high, low, selectors)");
  define("v_lerp_u8", "i32 i32 i32 > i32", (a, b, c) => {
    let result = 0;
    for (let index = 0; index < 4; index++) {
      result |= ((byteOf(a, index) + byteOf(b, index) + (byteOf(c, index) & 1)) >> 1) << (index * 8);
    }
    return result;
  });
  define("v_sad_u8", "i32 i32 u32 > u32", (a, b, c) => byteDistance(a, b, false) + c);
  define("v_msad_u8", "i32 i32 u32 > u32", (a, b, c) => byteDistance(a, b, true) + c);
  define("v_sad_hi_u8", "i32 i32 u32 > u32", (a, b, c) => byteDistance(a, b, false) * 0x10000 + c);
  define("v_sad_u32", "u32 u32 u32 > u32", (a, b, c) => Math.abs(a - b) + c);
  define("v_sad_u16", "u16x2 u16x2 u32 > u32", (a0, a1, b0, b1, c) => Math.abs(a0 - b0) + Math.abs(a1 - b1) + c);
  for (const [name, masked] of Object.entries({ v_qsad_pk_u16_u8: false, v_mqsad_pk_u16_u8: true })) {
    define(name, "b64 i32 b64 > b64", (low, high, reference, sumsLow, sumsHigh) => {
      const sum = (byte: number, old: number): number =>
        (byteDistance(funnel(low, high, byte * 8), reference, masked) + old) & 0xffff;
      return wide(sum(0, sumsLow) | (sum(1, sumsLow >>> 16) << 16), sum(2, sumsHigh) | (sum(3, sumsHigh >>> 16) << 16));
    });
  }

  const packBytes = (a: number, b: number, min: number, max: number): number =>
    (saturate(a, min, max) & 255) | ((saturate(b, min, max) & 255) << 8);
  define("v_sat_pk_u8_i16", "i32 > u16", (a) => packBytes((a << 16) >> 16, a >> 16, 0, 255));
  define("v_ashr_pk_i8_i32", "i32 i32 i32 > u16", (a, b, shift) => packBytes(a >> shift, b >> shift, -128, 127));
  define("v_ashr_pk_u8_i32", "i32 i32 i32 > u16", (a, b, shift) => packBytes(a >> shift, b >> shift, 0, 255));
  define("v_pack_b32_f16", "u16 u16 > i32", "(a, b) => a | (b << 16)");
  define("v_cvt_i32_i16", "i16 > i32", "(a) => a");
  define("v_cvt_u32_u16", "u16 > i32", "(a) => a");
  define("v_cvt_pk_u16_u32", "u32 u32 > i32", (a, b) => Math.min(a, 0xffff) | (Math.min(b, 0xffff) << 16));
  const short = (value: number): number => saturate(value, -0x8000, 0x7fff) & 0xffff;
  define("v_cvt_pk_i16_i32", "i32 i32 > i32", (a, b) => short(a) | (short(b) << 16));
}

function definePackedForms(): void {
  for (const type of ["i16", "u16"]) {
    for (const name of ["add", "sub"]) definePacked(`v_pk_${name}_${type}`, `v_${name}_nc_${type}`);
    for (const name of ["mad", "min", "max", "min3", "max3", "add_min", "add_max"]) {
      definePacked(`v_pk_${name}_${type}`, `v_${name}_${type}`);
    }
  }
  for (const name of ["mul_lo_u16", "lshlrev_b16", "lshrrev_b16", "ashrrev_i16"]) {
    definePacked(`v_pk_${name}`, `v_${name}`);
  }
}
