// Expected values follow from AMD's manuals and IEEE 754.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resultsOf } from "./support.ts";

/** Each row is code, the first values of v1, v2, v3 and v4, and v1 afterwards. */
function check(cpu, rows, options) {
  const pieces = rows.map(([code, values]) =>
    [...values.map((value, index) => `v_mov_b32 v${index + 1}, ${value}`), code].join("; "),
  );
  const describe = (values) =>
    rows.map(([code, inputs], index) => `${code} of ${inputs} is ${(values[index] >>> 0).toString(16)}`);
  assert.deepEqual(describe(resultsOf(cpu, pieces, options).flat()), describe(rows.map((row) => row[2])));
}

const [ONE, TWO, INF, QUIET, SIGNALLING] = [0x3f800000, 0x40000000, 0x7f800000, 0x7fc00001, 0x7f800001];
const KEEP_DENORMALS = { directives: ".amdhsa_float_denorm_mode_32 3" };

test("scalar operations and SCC", () => {
  const value = (code, expected) => [`${code}; v_mov_b32 v1, s8`, [], expected];
  const scc = (code, expected) => value(`${code}; s_cselect_b32 s8, 1, 0`, expected);
  check("gfx1100", [
    scc("s_add_u32 s8, -1, 1", 1),
    scc("s_add_i32 s8, -1, 1", 0),
    scc("s_add_i32 s8, 0x7fffffff, 1", 1),
    scc("s_sub_u32 s8, 0, 1", 1),
    scc("s_lshl4_add_u32 s8, 0x10000000, 0", 1),
    scc("s_mov_b32 s8, 0xffff; s_cmpk_eq_u32 s8, 0xffff", 1),
    scc("s_mov_b32 s8, -1; s_cmpk_eq_i32 s8, 0xffff", 1),
    scc("s_bitcmp1_b64 -1, 63", 1),
    value("s_mov_b32 s8, 5; s_mulk_i32 s8, 0xfffe", -10),
    value("s_mov_b32 s8, 5; s_cmp_eq_u32 0, 1; s_cmovk_i32 s8, 9", 5),
    value("s_mov_b32 s8, 0xabcd1234; s_bfe_i32 s8, s8, 0x80018", -0x55),
    value("s_bfm_b64 s[8:9], 8, 28; s_mov_b32 s8, s9", 0xf),
    value("s_mov_b64 s[8:9], 0x80000000; s_bfe_i64 s[8:9], s[8:9], 0x200000; s_mov_b32 s8, s9", -1),
    value("s_wqm_b32 s8, 0x20104", 0xf0f0f),
    value("s_quadmask_b32 s8, 0x20104", 0x15),
    value("s_cls_i32 s8, 0xffff0000", 16),
    value("s_absdiff_i32 s8, 0x80000000, 1", 0x7fffffff),
    value("s_mul_hi_i32 s8, 0x80000000, 0x80000000", 0x40000000),
    value("s_mov_b32 s10, 7; s_mov_b32 m0, 2; s_movrels_b32 s8, s8", 7),
    value("s_mov_b32 s8, 0; s_bitset1_b32 s8, 33", 2),
  ]);
});

test("scalar logic takes registers and constants, and only moves leave SCC alone", () => {
  const rules = {
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    nand: (a, b) => ~(a & b),
    nor: (a, b) => ~(a | b),
    xnor: (a, b) => ~(a ^ b),
    and_not1: (a, b) => a & ~b,
    or_not1: (a, b) => a | ~b,
  };
  const start = "s_mov_b32 s10, 0x0c; s_mov_b32 s11, 0x0a; s_mov_b32 s12, 0x1a; s_mov_b32 s13, 0x0c";
  const value = (code, register, expected) => [`${start}; ${code}; v_mov_b32 v1, ${register}`, [], expected];
  check("gfx1100", [
    ...Object.entries(rules).flatMap(([name, rule]) => [
      value(`s_${name}_b32 s8, s10, s12`, "s8", rule(0x0c, 0x1a)),
      value(`s_${name}_b32 s8, 0x1234, s12`, "s8", rule(0x1234, 0x1a)),
      value(`s_${name}_b32 s8, 12, 10`, "s8", rule(12, 10)),
      value(`s_${name}_b64 s[10:11], s[10:11], s[12:13]`, "s11", rule(0x0a, 0x0c)),
      value(`s_${name}_b64 s[8:9], s[10:11], -6`, "s8", rule(0x0c, -6)),
      value(`s_${name}_b64 s[8:9], s[10:11], -6`, "s9", rule(0x0a, -1)),
    ]),
    value("s_not_b32 s10, s10", "s11", 0x0a),
    value("s_and_b64 s[8:9], s[10:11], -16; s_cselect_b32 s8, 1, 0", "s8", 1),
    value("s_and_b32 s8, s10, -16; s_mov_b32 s8, 5; s_cselect_b32 s8, 1, 0", "s8", 0),
  ]);
});

test("an f32 fma breaks a tie by what a double would lose, and v_exp is exact at whole numbers", () => {
  // 4097 * 4097 and 0.5 * 5 * 2^-149 lie halfway between two singles.
  const [FACTOR, TINY] = [0x45800800, 0x0d800000];
  check(
    "gfx1030",
    [
      ["v_fma_f32 v1, v1, v1, v2", [FACTOR, 0], 0x4b801000],
      ["v_fma_f32 v1, v1, v1, v2", [FACTOR, TINY], 0x4b801001],
      ["v_fma_f32 v1, v1, 0.5, 0", [5], 2],
      // (1 + 2^-23) * (1 - 2^-23) * 2^-150 falls short of the tie that follows an odd denormal.
      ["v_fma_f32 v1, v1, v2, v3", [0x1a000001, 0x19fffffe, 0x00400001], 0x00400001],
      ["v_exp_f32 v1, v1", [0xc2fc0000], 0x00800000],
      ["v_exp_f32 v1, 0.5", [], 0x3fb504f3],
      ["v_exp_f32 v1, v1", [0x43000000], INF],
      ["v_exp_f32 v1, -v1", [INF], 0],
    ],
    KEEP_DENORMALS,
  );
});

test("each integer atomic leaves its result, and returns the old value", () => {
  const rows = [
    ["add_rtn_u32", [-1, 2], 1],
    ["sub_rtn_u32", [1, 2], -1],
    ["rsub_rtn_u32", [1, 3], 2],
    ["min_rtn_u32", [-1, 2], 2],
    ["min_rtn_i32", [-1, 2], -1],
    ["max_rtn_u32", [2, -1], -1],
    ["max_rtn_i32", [-1, 2], 2],
    ["inc_rtn_u32", [5, -1], 6],
    ["inc_rtn_u32", [5, 5], 0],
    ["dec_rtn_u32", [0, 7], 7],
    ["dec_rtn_u32", [-1, 7], 7],
    ["dec_rtn_u32", [7, 7], 6],
    ["and_rtn_b32", [12, 10], 8],
    ["or_rtn_b32", [12, 10], 14],
    ["xor_rtn_b32", [12, 10], 6],
    ["storexchg_rtn_b32", [12, 10], 10],
    ["mskor_rtn_b32", [12, 10, 1], 5],
    ["cmpstore_rtn_b32", [-2, 9, -2], 9],
    ["cmpstore_rtn_b32", [-2, 9, 2], -2],
    ["wrap_rtn_b32", [3, 5, 10], 13],
    ["wrap_rtn_b32", [5, 5, 10], 0],
  ];
  const wait = "s_waitcnt lgkmcnt(0)";
  const narrow = rows.flatMap(([name, values, result]) => {
    const code = `ds_store_b32 v9, v1; ds_${name} v1, v9, v2${values.length > 2 ? ", v3" : ""}; ${wait}`;
    return [
      [code, values, values[0]],
      [`${code}; ds_load_b32 v1, v9; ${wait}`, values, result],
    ];
  });
  const upper = (name, values, result) => [
    `ds_store_b64 v9, v[1:2]; ds_${name} v9, v[3:4]; ds_load_b32 v1, v9 offset:4; ${wait}`,
    values,
    result,
  ];
  const wide = [
    upper("add_u64", [-1, 1, 1, 2], 4),
    upper("min_u64", [0, -1, 9, 2], 2),
    upper("min_i64", [0, -1, 9, 2], -1),
  ];
  check("gfx1100", [...narrow, ...wide], { lds: 8 });
});

test("integer operations wrap, or saturate under clamp", () => {
  check("gfx1030", [
    ["v_add_nc_u32 v1, v1, v2", [-1, 2], 1],
    ["v_add_nc_u32 v1, v1, v2 clamp", [-1, 2], -1],
    ["v_sub_nc_i32 v1, v1, v2 clamp", [0x80000000, 1], 0x80000000],
    ["v_mul_hi_u32 v1, v1, v2", [-1, -1], -2],
    ["v_mad_i32_i24 v1, v1, v2, v3", [0x12ffffff, 3, 1], -2],
    ["v_mad_u64_u32 v[2:3], s8, v1, v1, v[2:3]; v_mov_b32 v1, s8", [-1, -1, -1], 1],
    ["v_perm_b32 v1, v1, v2, v3", [0x80776655, 0x44332211, 0x0b0c0400], 0xff005511],
    ["v_alignbit_b32 v1, v1, v2, 32", [1, 2], 2],
    ["v_bfe_i32 v1, v1, 28, 8", [0x80000000], -8],
    ["v_pk_sub_u16 v1, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] clamp", [0x00090002, 0x00030004], 5],
    ["v_dot4_i32_i8 v1, v1, v2, v3", [0xff020304, 0x02020202, 1], 17],
    ["v_sad_u8 v1, v1, v2, v3", [0x01ff0000, 0xff010001, 1], 510],
  ]);
});

test("a 16-bit result clears or keeps the other half, by generation", () => {
  const add = (name, expected) => [`${name} v1, v2, v2`, [0x12340000, 0x10001], expected];
  check("gfx900", [
    add("v_add_u16", 2),
    add("v_add_i16", 0x12340002),
    ["v_mad_legacy_u16 v1, v2, v2, v2", [0x12340000, 2], 6],
    ["v_mad_u16 v1, v2, v2, v2 op_sel:[1,0,0,1]", [0x12345678, 0x30002], 0x85678],
  ]);
  check("gfx1030", [add("v_add_nc_u16", 0x12340002)]);
  check("gfx1100", [["v_add_f16 v1.h, v2.h, v2.l", [0x5678, 0x3c004000], 0x42005678]]);
});

test("SDWA selects and places fields", () => {
  const add = (controls, expected) => [
    `v_add_u32_sdwa v1, sext(v2), v3 ${controls}`,
    [0x11223344, 0xfe00, 0x10000],
    expected,
  ];
  const sources = "src0_sel:BYTE_1 src1_sel:WORD_1";
  check("gfx900", [
    add(`dst_sel:DWORD dst_unused:UNUSED_PAD ${sources}`, -1),
    add(`dst_sel:BYTE_1 dst_unused:UNUSED_PAD ${sources}`, 0xff00),
    add(`dst_sel:BYTE_1 dst_unused:UNUSED_SEXT ${sources}`, 0xffffff00),
    add(`dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE ${sources}`, 0x11ff3344),
  ]);
});

test("both halves of a VOPD pair read before either writes", () => {
  check("gfx1100", [["v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v1; v_lshl_or_b32 v1, v1, 4, v2", [1, 2], 0x21]]);
});

test("denormals follow the mode, and a few operations ignore it", () => {
  const rows = (kept) => [
    ["v_add_f32 v1, v1, v1", [1], kept ? 2 : 0],
    ["v_mul_f32 v1, -0.5, v1", [0x00800000], kept ? 0x80400000 : 0x80000000],
    ["v_cmp_eq_f32 vcc, 0, v1; v_cndmask_b32 v1, 0, 1, vcc", [1], kept ? 0 : 1],
    ["v_mad_f32 v1, v1, 1.0, 0", [1], 0],
    ["v_rcp_f32 v1, v1", [0x7f000000], 0],
    ["v_add_f16 v1, v1, v1", [1], 2],
  ];
  check("gfx900", rows(false));
  check("gfx900", rows(true), KEEP_DENORMALS);
  check("gfx1100", [
    [
      "s_denorm_mode 15; v_add_f32 v1, v1, v1; s_denorm_mode 12; v_mov_b32 v2, 1; v_add_f32 v2, v2, v2; v_add_nc_u32 v1, v1, v2",
      [1],
      2,
    ],
  ]);
});

test("rounding follows the mode register", () => {
  const rounded = (mode, code, values, expected) => [`s_round_mode ${mode}; ${code}`, values, expected];
  check("gfx1100", [
    rounded(0, "v_add_f32 v1, v1, v2", [ONE, 0x00800000], ONE),
    rounded(1, "v_add_f32 v1, v1, v2", [ONE, 0x00800000], ONE + 1),
    rounded(3, "v_sub_f32 v1, v1, v2", [ONE, 0x00800000], ONE - 1),
    rounded(2, "v_sub_f32 v1, v1, v1", [ONE], 0x80000000),
    rounded(3, "v_cvt_f32_u32 v1, v1", [-1], 0x4f7fffff),
    rounded(4, "v_add_f64 v[1:2], v[1:2], v[3:4]", [0, 0x3ff00000, 1, 0], 1),
    rounded(0, "v_cvt_pk_rtz_f16_f32 v1, v1, v2", [0x7f000000, 0x3f803fff], 0x3c017bff),
  ]);
});

test("NaNs in minimum, maximum and clamp", () => {
  const rows = (ieee) => [
    ["v_min_f32 v1, v1, v2", [QUIET, ONE], ONE],
    ["v_max_f32 v1, v1, v2", [ONE, SIGNALLING], ieee ? QUIET : ONE],
    ["v_min_f32 v1, v1, v2", [0, 0x80000000], 0x80000000],
    ["v_med3_f32 v1, v1, v2, v3", [TWO, QUIET, ONE], ONE],
    ["v_add_f32 v1, v1, v2", [ONE, SIGNALLING], QUIET],
    ["v_add_f32_e64 v1, v1, v1 clamp", [QUIET], 0],
  ];
  check("gfx1100", rows(true));
  check("gfx1100", rows(false), { directives: ".amdhsa_ieee_mode 0" });
  check("gfx1201", [...rows(false), ["v_minimum_f32 v1, v1, v2", [ONE, QUIET], QUIET]]);
  check("gfx1100", [["v_add_f32_e64 v1, v1, v1 clamp", [QUIET], QUIET]], { directives: ".amdhsa_dx10_clamp 0" });
});

test("the output scale needs IEEE mode off and denormals flushed", () => {
  const doubled = (expected) => [["v_add_f32_e64 v1, v1, 0 mul:2", [ONE], expected]];
  check("gfx900", doubled(ONE));
  check("gfx900", doubled(TWO), { directives: ".amdhsa_ieee_mode 0" });
  check("gfx900", doubled(ONE), { directives: `.amdhsa_ieee_mode 0; ${KEEP_DENORMALS.directives}` });
});

test("conversions, parts and mixed precision", () => {
  const rows = [
    ["v_cvt_i32_f32 v1, v1", [INF], 0x7fffffff],
    ["v_cvt_u32_f32 v1, -v1", [ONE], 0],
    ["v_cvt_i32_f32 v1, v1", [QUIET], 0],
    ["v_fract_f32 v1, v1", [0x80000001], ONE - 1],
    ["v_rndne_f32 v1, v1", [0xbf000000], 0x80000000],
    ["v_frexp_exp_i32_f32 v1, v1", [1], -148],
    ["v_sin_f32 v1, 0.5", [], 0],
    ["v_cos_f32 v1, 0.5", [], 0xbf800000],
    ["v_fma_mix_f32 v1, v1, -v2, v1 op_sel:[1,0,0] op_sel_hi:[1,0,1]", [0x40003c00, TWO], 0xc0400000],
    ["v_pk_mul_f16 v1, v1, 2.0 op_sel_hi:[1,0] neg_hi:[1,0]", [0x3c003c00], 0xc0004000],
    ["v_trig_preop_f64 v[2:3], 1.0, 0; v_mov_b32 v1, v3", [], 0x3fe45f30],
    ["v_trig_preop_f64 v[1:2], 1.0, 0", [], 0x6dc9c882],
  ];
  check("gfx1100", rows, KEEP_DENORMALS);
});

test("m0 indexes vector registers", () => {
  check("gfx1030", [["s_mov_b32 m0, 2; v_movrels_b32 v1, v2", [1, 2, 3, 4], 4]]);
  check("gfx900", [
    ["s_mov_b32 s8, 2; s_set_gpr_idx_on s8, gpr_idx(SRC0); v_mov_b32 v1, v2; s_set_gpr_idx_off", [1, 2, 3, 4], 4],
  ]);
});

test("gfx1250 reaches VGPRs past 255, and has constants of its own", () => {
  const rows = [
    [
      "s_set_vgpr_msb 0x40; v_mov_b32 v2, 7; s_set_vgpr_msb 0x4001; v_add_nc_u32 v1, v2, v2; s_set_vgpr_msb 0x100",
      [0, 1],
      8,
    ],
    ["v_pk_add_bf16 v1, v1, 2.0 op_sel:[0,1] op_sel_hi:[1,0]", [0x3f803f80], 0x3f804040],
    ["v_mov_b64 v[2:3], 0x123456789a; v_mov_b32 v1, v3", [], 0x12],
  ];
  check("gfx1250", rows, { vgprs: 272 });
});
