// Scalar integer operations, but for those that share a meaning with the vector unit.
import {
  countOnes,
  field64,
  leadingZeros,
  leadingZeros64,
  lowMask,
  multiply64,
  reverseBits,
  shiftLeft64,
  shiftRight64,
  signedField,
  subtract64,
  trailingZeros,
  trailingZeros64,
  unsignedField,
} from "./bits.ts";
import { define, flagged, wide } from "./table.ts";

/** Of `a` and `b`. The `saveexec` and `wrexec` forms apply these to their source and exec. */
const BITWISE = {
  and: "a & b",
  or: "a | b",
  xor: "a ^ b",
  nand: "~(a & b)",
  nor: "~(a | b)",
  xnor: "~(a ^ b)",
  and_not0: "~a & b",
  and_not1: "a & ~b",
  or_not0: "~a | b",
  or_not1: "a | ~b",
};

/** A bit for each group of four that has any set, in the group's lowest place. */
const anyInQuad = (mask: number): number => (mask | (mask >>> 1) | (mask >>> 2) | (mask >>> 3)) & 0x11111111;
const wholeQuads = (mask: number): number => anyInQuad(mask) * 15;

function quadMask(mask: number): number {
  let quads = 0;
  for (let quad = 0; quad < 8; quad++) if ((mask >>> (quad * 4)) & 15) quads |= 1 << quad;
  return quads;
}

/** Each of the lowest 16 bits, twice. */
function doubleBits(value: number): number {
  let doubled = 0;
  for (let bit = 0; bit < 16; bit++) if ((value >>> bit) & 1) doubled |= 3 << (bit * 2);
  return doubled;
}

export function defineScalarMeanings(): void {
  defineMoves();
  defineArithmetic();
  defineLogic();
  defineBitFields();
}

function defineMoves(): void {
  define("s_mov_b32 s_movk_i32", "i32 > i32 bitwise", "(a) => a");
  define("s_mov_b64", "b64 > b64 bitwise", "(low, high) => wide(low, high)");
  define("v_mov_b64", "b64 > b64", "(low, high) => wide(low, high)");
  define("s_cselect_b32 s_cmov_b32 s_cmovk_i32", "i32 i32 scc > i32", "(a, b, scc) => scc ? a : b");
  define(
    "s_cselect_b64 s_cmov_b64",
    "b64 b64 scc > b64",
    "(aLow, aHigh, bLow, bHigh, scc) => wide(scc ? aLow : bLow, scc ? aHigh : bHigh)",
  );
  define("s_sext_i32_i8", "i32 > i32", "(a) => (a << 24) >> 24");
  define("s_sext_i32_i16", "i32 > i32", "(a) => (a << 16) >> 16");
  define("s_pack_ll_b32_b16", "i32 i32 > i32", "(a, b) => (a & 0xffff) | (b << 16)");
  define("s_pack_lh_b32_b16", "i32 i32 > i32", "(a, b) => (a & 0xffff) | (b & ~0xffff)");
  define("s_pack_hl_b32_b16", "i32 i32 > i32", "(a, b) => (a >>> 16) | (b << 16)");
  define("s_pack_hh_b32_b16", "i32 i32 > i32", "(a, b) => (a >>> 16) | (b & ~0xffff)");
}

function defineArithmetic(): void {
  define(
    "s_add_i32 s_addk_i32",
    "i32 i32 > i32 flag",
    "(a, b, sum = a + b) => flagged(sum, ((a ^ sum) & (b ^ sum)) < 0)",
  );
  define("s_sub_i32", "i32 i32 > i32 flag", "(a, b, rest = a - b) => flagged(rest, ((a ^ b) & (a ^ rest)) < 0)");
  for (const shift of [1, 2, 3, 4]) {
    define(`s_lshl${shift}_add_u32`, "u32 u32 > u32 flag", (a, b) =>
      flagged((a << shift) + b, a * 2 ** shift + b >= 2 ** 32),
    );
  }
  for (const type of ["i32", "u32"]) {
    define(`s_min_${type}`, `${type} ${type} > ${type} flag`, "(a, b) => flagged(Math.min(a, b), a < b)");
    define(`s_max_${type}`, `${type} ${type} > ${type} flag`, "(a, b) => flagged(Math.max(a, b), a > b)");
  }
  define("s_abs_i32", "i32 > i32 nonzero", Math.abs);
  define("s_absdiff_i32", "i32 i32 > i32 nonzero", (a, b) => Math.abs((a - b) | 0));
  define("s_add_nc_u64", "b64 b64 > b64", "(aLow, aHigh, bLow, bHigh) => add64(aLow, aHigh, bLow, bHigh)");
  define("s_sub_nc_u64", "b64 b64 > b64", subtract64);
  define("s_mul_u64", "b64 b64 > b64", multiply64);
}

function defineLogic(): void {
  for (const [name, bits] of Object.entries(BITWISE)) {
    const half = (suffix: string): string => bits.replace(/\w/g, `$&${suffix}`);
    define(`s_${name}_b32`, "i32 i32 > i32 nonzero bitwise", `(a, b) => ${bits}`);
    define(
      `s_${name}_b64`,
      "b64 b64 > b64 nonzero bitwise",
      `(aLow, aHigh, bLow, bHigh) => wide(${half("Low")}, ${half("High")})`,
    );
  }
  define("s_not_b32", "i32 > i32 nonzero bitwise", "(a) => ~a");
  define("s_not_b64", "b64 > b64 nonzero bitwise", "(low, high) => wide(~low, ~high)");
  define("s_lshl_b32", "i32 i32 > i32 nonzero", "(a, shift) => a << shift");
  define("s_lshr_b32", "i32 i32 > i32 nonzero", "(a, shift) => (a >>> shift) | 0");
  define("s_ashr_i32", "i32 i32 > i32 nonzero", "(a, shift) => a >> shift");
  define("s_lshl_b64", "b64 i32 > b64 nonzero", "(low, high, shift) => shiftLeft64(low, high, shift)");
  define("s_lshr_b64", "b64 i32 > b64 nonzero", "(low, high, shift) => shiftRight64(low, high, shift)");
  define("s_ashr_i64", "b64 i32 > b64 nonzero", "(low, high, shift) => shiftRightSigned64(low, high, shift)");
  define("s_wqm_b32", "i32 > i32 nonzero", wholeQuads);
  define("s_wqm_b64", "b64 > b64 nonzero", (low, high) => wide(wholeQuads(low), wholeQuads(high)));
  define("s_quadmask_b32", "i32 > i32 nonzero", quadMask);
  define("s_quadmask_b64", "b64 > b64 nonzero", (low, high) => wide(quadMask(low) | (quadMask(high) << 8), 0));
  define("s_bitreplicate_b64_b32", "i32 > b64", (a) => wide(doubleBits(a), doubleBits(a >>> 16)));
}

function defineBitFields(): void {
  const widthOf = (field: number): number => (field >>> 16) & 127;
  define("s_bfe_u32", "i32 i32 > i32 nonzero", (a, field) => unsignedField(a, field, widthOf(field)));
  define("s_bfe_i32", "i32 i32 > i32 nonzero", (a, field) => signedField(a, field, widthOf(field)));
  define("s_bfe_u64", "b64 i32 > b64 nonzero", (low, high, field) => field64(low, high, field, widthOf(field), false));
  define("s_bfe_i64", "b64 i32 > b64 nonzero", (low, high, field) => field64(low, high, field, widthOf(field), true));
  define("s_bfm_b32 v_bfm_b32", "i32 i32 > i32", (width, offset) => lowMask(width & 31) << offset);
  define("s_bfm_b64", "i32 i32 > b64", (width, offset) =>
    shiftLeft64(lowMask(width & 63), lowMask((width & 63) - 32), offset),
  );
  define("s_brev_b32 v_bfrev_b32", "i32 > i32", "(a) => reverseBits(a)");
  define("s_brev_b64", "b64 > b64", (low, high) => wide(reverseBits(high), reverseBits(low)));

  define("s_bcnt1_i32_b32", "i32 > i32 nonzero", "(a) => countOnes(a)");
  define("s_bcnt0_i32_b32", "i32 > i32 nonzero", (a) => countOnes(~a));
  define("s_bcnt1_i32_b64", "b64 > i32 nonzero", "(low, high) => countOnes(low) + countOnes(high)");
  define("s_bcnt0_i32_b64", "b64 > i32 nonzero", (low, high) => countOnes(~low) + countOnes(~high));
  define("s_ctz_i32_b32 v_ctz_i32_b32", "i32 > i32", "(a) => trailingZeros(a)");
  define("s_ctz_i32_b64", "b64 > i32", "(low, high) => trailingZeros64(low, high)");
  define("s_ff0_i32_b32", "i32 > i32", (a) => trailingZeros(~a));
  define("s_ff0_i32_b64", "b64 > i32", (low, high) => trailingZeros64(~low, ~high));
  define("s_clz_i32_u32 v_clz_i32_u32", "i32 > i32", "(a) => leadingZeros(a)");
  define("s_clz_i32_u64", "b64 > i32", leadingZeros64);
  define("s_cls_i32 v_cls_i32", "i32 > i32", (a) => leadingZeros(a ^ (a >> 31)));
  define("s_cls_i32_i64", "b64 > i32", (low, high) => leadingZeros64(low ^ (high >> 31), high ^ (high >> 31)));

  define("s_bitset0_b32", "i32 i32 > i32", (bit, old) => old & ~(1 << bit));
  define("s_bitset1_b32", "i32 i32 > i32", (bit, old) => old | (1 << bit));
  define("s_bitset0_b64", "i32 b64 > b64", (bit, low, high) =>
    bit & 32 ? wide(low, high & ~(1 << bit)) : wide(low & ~(1 << bit), high),
  );
  define("s_bitset1_b64", "i32 b64 > b64", (bit, low, high) =>
    bit & 32 ? wide(low, high | (1 << bit)) : wide(low | (1 << bit), high),
  );
  for (const value of [0, 1]) {
    define(`s_bitcmp${value}_b32`, "i32 i32 > bit", (a, bit) => ((a >>> bit) & 1) === value);
    define(`s_bitcmp${value}_b64`, "b64 i32 > bit", (low, high, bit) => (shiftRight64(low, high, bit) & 1) === value);
  }
}
