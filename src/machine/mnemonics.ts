// The operations that the compiler names, as `S.add_u32` or `V.fma_f32`.
import { type Mnemonic, mnemonic } from "../isa/opcode.ts";

type Words<Line extends string> = Line extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Line;

function named<const Lines extends string[]>(prefix: string, ...lines: Lines): Record<Words<Lines[number]>, Mnemonic> {
  const words = lines.join(" ").split(" ");
  return Object.fromEntries(words.map((word) => [word, mnemonic(prefix + word)])) as Record<string, Mnemonic>;
}

export const S = named(
  "s_",
  "mov_b32 mov_b64 movk_i32 cselect_b32 cselect_b64 cmp_lg_u32 cmp_eq_u32",
  "add_u32 addc_u32 sub_u32 subb_u32 add_i32 sub_i32 add_nc_u64 mul_u64 mul_i32 mul_hi_u32 mul_hi_i32",
  "min_i32 max_i32 min_u32 max_u32 abs_i32 lshl1_add_u32 lshl2_add_u32 lshl3_add_u32 lshl4_add_u32",
  "and_b32 or_b32 xor_b32 not_b32 and_not1_b32 and_b64 or_b64 xor_b64",
  "lshl_b32 lshr_b32 ashr_i32 lshl_b64 lshr_b64 ashr_i64 bfe_u32 bfe_i32 sext_i32_i8 sext_i32_i16",
  "bfm_b64 bcnt1_i32_b32 bcnt1_i32_b64 brev_b32 clz_i32_u32 ctz_i32_b32 cls_i32 pack_ll_b32_b16",
  "branch cbranch_scc0 cbranch_scc1 cbranch_vccz cbranch_vccnz cbranch_execz cbranch_execnz",
  "getpc_b64 setpc_b64 swappc_b64 endpgm nop trap sleep setprio getreg_b32 setreg_b32 setreg_imm32_b32",
  "memtime memrealtime waitcnt",
);

export const V = named(
  "v_",
  "mov_b32 mov_b64 swap_b32 cndmask_b32 readfirstlane_b32 readlane_b32 writelane_b32",
  "accvgpr_read_b32 accvgpr_write_b32 accvgpr_mov_b32",
  "add_nc_u32 sub_nc_u32 add_co_u32 sub_co_u32 add_co_ci_u32 sub_co_ci_u32",
  "add_nc_i32 sub_nc_i32 add_nc_u64 lshl_add_u64",
  "mul_lo_u32 mul_hi_u32 mul_hi_i32 mul_u32_u24 mul_i32_i24 mul_hi_u32_u24 mul_hi_i32_i24",
  "mad_u32_u24 mad_i32_i24 mad_u64_u32 mad_i64_i32",
  "min_i32 max_i32 min_u32 max_u32 min_i16 max_i16 min_u16 max_u16",
  "med3_i32 med3_u32 and_b32 or_b32 xor_b32 not_b32 bfe_u32 bfe_i32 bfi_b32 perm_b32",
  "alignbit_b32 lshlrev_b32 lshrrev_b32 ashrrev_i32 lshlrev_b64 lshrrev_b64 ashrrev_i64",
  "lshl_b64 lshr_b64 ashr_i64 lshrrev_b16 ashrrev_i16",
  "add3_u32 or3_b32 xor3_b32 and_or_b32 lshl_add_u32 add_lshl_u32 lshl_or_b32 xad_u32",
  "bcnt_u32_b32 bfrev_b32 clz_i32_u32 ctz_i32_b32 cls_i32 mbcnt_lo_u32_b32 mbcnt_hi_u32_b32",
);

export const F = named(
  "v_",
  "fma_f16 fmac_f16 fma_f64 fmac_f64 ldexp_f16 fma_mix_f32 fma_mixlo_f16 fma_mixhi_f16 cvt_pk_bf16_f32",
  "add_f32 sub_f32 mul_f32 fma_f32 mad_f32 min_f32 max_f32 ldexp_f32",
  "fmac_f32 fmaak_f32 fmamk_f32 mac_f32 madak_f32 madmk_f32",
  "min_f64 max_f64 ldexp_f64 div_fmas_f32 div_fmas_f64 div_scale_f32 div_scale_f64",
  "cvt_f32_f16 cvt_f16_f32 cvt_f64_f32 cvt_f32_f64 cvt_i32_f32 cvt_u32_f32 cvt_i32_f64 cvt_u32_f64",
  "cvt_f32_i32 cvt_f32_u32 cvt_f64_i32 cvt_f64_u32 cvt_f32_ubyte0 cvt_f32_ubyte1 cvt_f32_ubyte2 cvt_f32_ubyte3",
);

/** Scalar operations as wide as a lane mask. */
export interface MaskOps {
  mov: Mnemonic;
  and: Mnemonic;
  or: Mnemonic;
  xor: Mnemonic;
  not: Mnemonic;
  andNot: Mnemonic;
  orNot: Mnemonic;
  select: Mnemonic;
  andSaveExec: Mnemonic;
  /** Keeps the lanes that are not in its operand. */
  andNotSaveExec: Mnemonic;
  orSaveExec: Mnemonic;
  /** Gives the lanes of its operand that are not in exec, and makes them exec. */
  andNotWriteExec: Mnemonic;
}

function maskOps(bits: number): MaskOps {
  const op = (name: string): Mnemonic => mnemonic(`s_${name}_b${bits}`);
  return {
    mov: op("mov"),
    and: op("and"),
    or: op("or"),
    xor: op("xor"),
    not: op("not"),
    andNot: op("and_not1"),
    orNot: op("or_not1"),
    select: op("cselect"),
    andSaveExec: op("and_saveexec"),
    andNotSaveExec: op("and_not0_saveexec"),
    orSaveExec: op("or_saveexec"),
    andNotWriteExec: op("and_not1_wrexec"),
  };
}

export const MASK_OPS = { 32: maskOps(32), 64: maskOps(64) };
