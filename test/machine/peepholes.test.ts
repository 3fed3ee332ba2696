// Each row's code must select the named instruction on some chip, and agree with the interpreter on all of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { checkOperation, kernelFor } from "../lower/operations.ts";

const CPUS = ["gfx700", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
const FLUSHES = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"';

/** `x = add a, b; r = smin x, 7` in the given type, with `a`, `b` and `c` as inputs. */
function expand(type, text) {
  const operand = (word) => (/^[a-z]$/.test(word) ? `%${word}` : word);
  const statement = (line) => {
    const [, name, op, rest] = /(\w) = (\S+) (.*)/.exec(line);
    const args = rest.split(", ").map(operand);
    if (/^(icmp|fcmp|select|[sz]ext|trunc|[su]itofp|fpext|fptrunc|bitcast|shuffle|insert|extract|call)/.test(op))
      return `%${name} = ${op} ${rest}`;
    if (!/min|max|fma|fabs/.test(op)) return `%${name} = ${op} ${type} ${args.join(", ")}`;
    return `%${name} = call ${type} @llvm.${op}(${args.map((arg) => `${type} ${arg}`).join(", ")})`;
  };
  return text.split("; ").map(statement).join("\n  ");
}

const UPPER_A = "u = extractelement <2 x half> %a, i32 1";
const LOWER_B = "l = extractelement <2 x half> %b, i32 0";
const pairOf = (low, high) =>
  `p = insertelement <2 x half> poison, half %${low}, i32 0; r = insertelement <2 x half> %p, half %${high}, i32 1`;
const HALF_OF_A =
  "i = bitcast float %a to <2 x half>; u = extractelement <2 x half> %i, i32 1; e = fpext half %u to float";

const VECTOR_ROWS = [
  ["v_add3_u32", "i32", "x = add a, b; r = add x, c"],
  ["v_lshl_add_u32", "i32", "x = shl a, 5; r = add b, x"],
  ["v_lshl_add_u32", "i32", "r = mul a, 17"],
  ["v_add_lshl_u32", "i32", "x = add a, b; r = shl x, 3"],
  ["v_lshl_or_b32", "i32", "x = shl a, 9; r = or x, b"],
  ["v_and_or_b32", "i32", "x = and a, b; r = or c, x"],
  ["v_or3_b32", "i32", "x = or a, b; r = or x, c"],
  ["v_xor3_b32", "i32", "x = xor a, b; r = xor x, c"],
  ["v_xad_u32", "i32", "x = xor a, b; r = add x, c"],
  ["v_mad_u32_u24", "i32", "x = lshr a, 9; y = lshr b, 8; z = mul x, y; r = add z, c"],
  ["v_mad_i32_i24", "i32", "x = ashr a, 9; y = ashr b, 8; z = mul x, y; r = add z, c"],
  ["v_min3_i32", "i32", "x = smin a, b; r = smin c, x"],
  ["v_max3_u32", "i32", "x = umax a, b; r = umax x, c"],
  ["v_minmax_i32", "i32", "x = smin a, b; r = smax x, c"],
  ["v_maxmin_u32", "i32", "x = umax a, b; r = umin c, x"],
  ["v_med3_i32", "i32", "x = smax a, -7; r = smin x, 60"],
  ["v_med3_u32", "i32", "x = umin a, 50; r = umax x, 3"],
  ["v_m(in|ax)", "i32", "x = smax a, 60; r = smin x, -7"],
  ["v_bfe_u32", "i32", "x = lshr a, 7; r = and x, 1023"],
  ["v_bfe_u32", "i32", "y = and b, 31; x = lshr a, y; r = and x, 7"],
  ["v_bfe_i32", "i32", "x = shl a, 5; r = ashr x, 21"],
  ["v_bfi_b32", "i32", "x = xor a, b; y = and x, c; r = xor y, b"],
  ["v_bfi_b32", "i32", "n = xor c, -1; x = and a, c; y = and n, b; r = or x, y"],
  ["v_bfi_b32", "i32", "x = and a, 4080; y = and b, -4081; r = or y, x"],
  ["v_bfi_b32", "i32", "n = xor b, -1; r = and a, n"],
  ["v_perm_b32", "i32", "x = and a, 65535; y = shl b, 16; r = or x, y"],
  ["v_perm_b32", "i32", "h = lshr b, 16; x = and a, 65535; y = shl h, 16; r = or y, x"],
  ["_sdwa", "i32", "x = lshr a, 8; y = and x, 255; r = sub b, y"],
  ["_sdwa", "i32", "x = ashr a, 16; y = lshr b, 24; r = smax x, y"],
  ["v_add_co_ci_u32|v_addc_co_u32", "i32", "k = icmp ult i32 %b, %c; x = zext i1 %k to i32; r = add a, x"],
  ["v_mad_i64_i32", "i64", "n = trunc i64 %a to i32; x = sext i32 %n to i64; y = shl x, 3; r = add b, y"],
  ["v_mad_u64_u32", "i64", "x = mul a, b; r = add x, c"],
  ["v_alignbit_b32", "i64", "x = ashr a, 11; n = trunc i64 %x to i32; r = zext i32 %n to i64"],
  ["v_cndmask_b32.* -v", "float", "n = fneg a; k = fcmp olt float %b, %c; r = select i1 %k, float %n, float %b"],
  ["v_med3(_num)?_f32", "float", "x = fadd a, b; y = maxnum x, -2.0; r = minnum y, 4.0"],
  ["v_mul_f32.* clamp", "float", "x = fmul a, b; y = maxnum x, 0.0; r = minnum y, 1.0"],
  ["v_minmax(_num)?_f32", "float", "x = minnum a, b; r = maxnum x, c"],
  [
    "v_cvt_f32_ubyte2",
    "i32",
    "h = lshr a, 16; x = and h, 255; f = uitofp i32 %x to float; r = bitcast float %f to i32",
  ],
  [
    "v_pk_add_f16.*op_sel:",
    "<2 x half>",
    "x = shufflevector <2 x half> %a, <2 x half> %a, <2 x i32> <i32 1, i32 1>; r = fadd x, b",
  ],
  [
    "v_pk_mul_f16.*op_sel_hi:",
    "<2 x half>",
    "x = shufflevector <2 x half> %a, <2 x half> %a, <2 x i32> zeroinitializer; r = fmul b, x",
  ],
  [
    "v_max3(_num)?_f32.*\\|",
    "float",
    "p = fadd a, b; q = fsub a, c; x = fabs p; y = fneg q; m = maxnum x, y; z = fmul b, c; w = fabs z; r = maxnum w, m",
  ],
  ["v_max3(_num)?_f16", "half", "x = maxnum a, b; r = maxnum x, c"],
  ["v_max_i32", "i32", "x = smin a, 0; r = xor x, a"],
  ["v_mad_i64_i32.*, 1, ", "i64", "n = trunc i64 %a to i32; x = sext i32 %n to i64; r = add b, x"],
  ["v_bfe_u32", "i32", "x = and a, 3855; r = lshr x, 8"],
  ["v_bfi_b32", "i32", "n = xor c, -1; x = and a, c; y = and n, b; r = add y, x"],
  ["v_bfi_b32", "i32", "d = xor b, c; x = and a, d; y = and c, b; r = xor x, y"],
  ["v_bfi_b32", "i32", "d = or b, c; x = and d, a; y = and c, b; r = or y, x"],
  ["v_xor_b32", "i32", "d = or b, c; x = and d, a; y = and c, b; r = xor y, x"],
  [
    "v_min3_i32.*\\s+v_min3_i32",
    "i32",
    "s = sub a, b; t = sub b, c; x = smin a, b; y = smin s, t; z = smin x, y; r = smin z, c",
  ],
  ["v_pk_fma_f32", "<4 x float>", "n = fneg b; r = fma a, n, c"],
  ["v_pk_add_f32", "<2 x float>", "r = fsub a, b"],
  [
    "v_pk_mul_f32.*op_sel",
    "<2 x float>",
    "x = shufflevector <2 x float> %b, <2 x float> %b, <2 x i32> <i32 1, i32 1>; r = fmul a, x",
  ],
  ["v_pk_mul_f32.*4.0", "<2 x float>", "r = fmul a, splat (float 4.0)"],
  ["v_perm_b32", "<4 x i8>", "r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 5, i32 0, i32 7, i32 2>"],
  ["v_perm_b32", "<4 x i8>", "x = add a, b; r = sub x, c"],
  ["v_perm_b32", "i32", "h = lshr a, 16; x = and h, 255; l = and b, 65280; y = shl l, 16; r = or x, y"],
  ["v_and_b32.*0xffffffc0", "i32", "x = ashr a, 6; r = shl x, 6"],
  ["v_xnor_b32", "i32", "x = xor a, b; r = xor x, -1"],
  ["v_bfi_b32.*-1", "i32", "x = xor a, -1; r = or x, b"],
  ["v_add_co_u32", "i32", "x = add a, b; k = icmp ult i32 %x, %b; r = select i1 %k, i32 %c, i32 %x"],
  [
    "v_add_co_ci_u32",
    "i64",
    "x = add a, b; k = icmp ugt i64 %a, %x; y = zext i1 %k to i64; z = xor x, c; r = add z, y",
  ],
  ["v_sub(rev)?_co_ci_u32", "i32", "k = icmp ult i32 %b, %c; x = zext i1 %k to i32; r = sub a, x"],
  ["v_sub(rev)?_co_ci_u32", "i64", "k = icmp ult i64 %b, %c; x = sext i1 %k to i64; r = add x, a"],
  ["v_cndmask_b32.* \\|v", "float", "n = fabs a; k = fcmp olt float %b, %c; r = select i1 %k, float %n, float %b"],
  ["v_mul_f64.* -v", "double", "x = fmul a, b; r = fneg x"],
  ["v_add_f16.* clamp", "half", "x = fadd a, b; y = maxnum x, 0.0; r = minnum y, 1.0"],
  ["v_med3(_num)?_f16", "half", "x = fadd a, b; y = maxnum x, -2.0; r = minnum y, -0.5"],
  ["v_fmac_f16", "half", "r = fma a, b, c"],
  ["v_fmac_f64", "double", "x = fma a, b, c; r = fma x, a, b"],
  ["v_min3_i16", "i16", "x = smin a, b; r = smin x, c"],
  ["v_max3_u16", "i16", "s = add a, b; t = sub a, b; x = umax s, t; r = umax c, x"],
  ["v_fma", "float", "x = fmul a, 2.0; r = fadd x, -1.0"],
  ["v_fma", "float", "x = fmul a, 0.5; r = fsub 0.5, x"],
  ["v_fma", "float", "s = fadd a, 3.0; x = fmul s, 0.25; r = fadd x, b"],
  ["v_fma", "float", "k = fcmp olt float %a, %c; s = select i1 %k, float 1.0, float 0.0; x = fmul s, a; r = fadd b, x"],
  ["v_mul_f32", "float", "x = fmul a, 2.0; r = fsub x, a"],
  ["v_mul_f32", "float", "x = fmul a, 0.5; r = fsub x, a"],
  ["v_mul_i32_i24", "i32", "s = shl a, 8; x = ashr s, 8; t = shl b, 8; y = ashr t, 8; r = mul x, y"],
  ["v_mad_u32_u24", "i32", "x = and a, 16777215; y = and b, 16777215; z = mul x, y; r = add z, c"],
  ["v_alignbit_b32", "i32", "x = lshr a, 16; y = shl b, 16; r = or x, y"],
  ["v_fma_mix_f32", "float", `${HALF_OF_A}; r = fmul e, b`],
  ["v_fma_mix_f32", "float", `${HALF_OF_A}; n = fabs b; r = fsub e, n`],
  ["v_fma_mix_f32", "float", `${HALF_OF_A}; n = fneg e; r = fma b, c, n`],
  ["v_fma_mixlo_f16", "float", "x = fmul a, b; h = fptrunc float %x to half; r = fpext half %h to float"],
  [
    "v_fma_mixhi_f16",
    "<2 x half>",
    `f = bitcast <2 x half> %a to float; g = bitcast <2 x half> %c to float; x = call float @llvm.fma(float %f, float %g, float %g); h = fptrunc float %x to half; ${LOWER_B}; ${pairOf("l", "h")}`,
  ],
  [
    "v_fma_f16 v\\d+.h, v\\d+.h",
    "<2 x half>",
    `${UPPER_A}; ${LOWER_B}; x = call half @llvm.fma(half %u, half %l, half %l); y = call half @llvm.floor(half %u); ${pairOf("y", "x")}`,
  ],
  [
    "dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE",
    "<2 x half>",
    `${UPPER_A}; ${LOWER_B}; x = call half @llvm.ceil(half %u); y = call half @llvm.floor(half %l); ${pairOf("y", "x")}`,
  ],
];

const SCALAR_ROWS = [
  ["s_max_i32", "i32", "x = smin a, 0; r = xor a, x"],
  ["s_max_u32", "i32", "k = icmp eq i32 %a, 0; r = select i1 %k, i32 1, i32 %a"],
  ["s_bitcmp0_b32", "i32", "x = and a, 4; k = icmp eq i32 %x, 0; r = select i1 %k, i32 %b, i32 %c"],
  ["s_bitcmp1_b32", "i32", "x = and a, 64; k = icmp ne i32 %x, 0; r = select i1 %k, i32 %b, i32 %c"],
  ["s_bfe_u32", "i32", "x = and a, 3855; r = lshr x, 8"],
  ["s_and_b32.*\\s+s_cselect", "i32", "x = and a, 5; k = icmp eq i32 %x, 0; r = select i1 %k, i32 %b, i32 %c"],
  ["s_bcnt1_i32_b64", "i64", "r = call i64 @llvm.ctpop(i64 %a)"],
  ["s_addc_u32", "i32", "k = icmp ult i32 %b, %c; x = zext i1 %k to i32; r = add a, x"],
  ["s_subb_u32", "i32", "k = icmp slt i32 %b, %c; x = sext i1 %k to i32; r = add a, x"],
  ["s_nand_b32", "i32", "x = and a, b; r = xor x, -1"],
  ["s_nor_b32", "i32", "x = or a, b; r = xor x, -1"],
  ["s_xnor_b32", "i32", "x = xor a, b; r = xor x, -1"],
  ["s_or_not1_b32", "i32", "x = xor a, -1; r = or x, b"],
  ["s_bfe_i32", "i32", "x = shl a, 5; r = ashr x, 21"],
  ["s_pack_hh_b32_b16", "i32", "x = lshr a, 16; h = lshr b, 16; y = shl h, 16; r = or x, y"],
  ["s_lshl3_add_u32", "i32", "x = shl a, 3; r = add x, b"],
  ["s_bfe_u32", "i32", "x = lshr a, 7; r = and x, 1023"],
  ["s_and(n2|_not1)_b32", "i32", "n = xor b, -1; r = and a, n"],
  ["s_pack_ll_b32_b16", "i32", "x = and a, 65535; y = shl b, 16; r = or x, y"],
  ["s_addc_u32", "i64", "x = add a, b; y = add a, b; z = sub y, c; r = xor x, z"],
  ["s_mul_hi_u32", "i64", "r = mul a, b"],
  ["s_sext_i32_i16", "i16", "x = add a, b; r = smin x, c"],
  ["s_cmp_(lt|nlt)_f32", "float", "x = fsub a, b; k = fcmp olt float %x, %c; r = select i1 %k, float %x, float %a"],
  ["s_fmac_f32", "float", "r = fma a, b, c"],
];

for (const [rows, groupSize] of [
  [VECTOR_ROWS, 64],
  [SCALAR_ROWS, 1],
]) {
  for (const [instruction, type, text] of rows) {
    test(`${instruction}: ${text}`, () => {
      const operands = [type, type, type];
      const code = expand(type, text);
      const source = kernelFor(operands, type, code, "", groupSize);
      assert.match(CPUS.map((cpu) => compile(source, { cpu }).output).join(""), new RegExp(instruction));
      checkOperation(operands, type, code, { cpus: CPUS, groupSize });
    });
  }
}

test("a product and a sum are one v_mad_f32 only where denormals are flushed", () => {
  const operands = ["float", "float", "float"];
  const code = expand("float", "x = fmul a, b; r = fsub c, x");
  const assembly = (attributes) => compile(kernelFor(operands, "float", code, attributes), { cpu: "gfx900" }).output;
  assert.match(assembly(FLUSHES), /v_ma[dc]_f32/);
  assert.doesNotMatch(assembly(""), /v_ma[dc]_f32|v_fma/);
});

for (const [instruction, text] of [
  ["v_madak_f32", "x = fmul a, b; r = fadd x, 100.0"],
  ["v_ma(c|dmk)_f32.*0xc2c80000", "x = fmul a, 100.0; r = fsub b, x"],
  ["v_ma(c|dmk)_f32.*0x42c80000", "x = fmul a, 100.0; r = fadd x, 7.0"],
  ["v_ma[dc]_f32", "x = fmul a, b; y = fadd x, c; z = fsub a, x; r = maxnum y, z"],
  ["v_ma[dc]_f32", "x = fmul a, b; n = fneg x; r = fsub c, n"],
]) {
  test(`${instruction}, with no multiply left: ${text}`, () => {
    const operands = ["float", "float", "float"];
    const code = expand("float", text);
    const { output } = compile(kernelFor(operands, "float", code, FLUSHES), { cpu: "gfx900" });
    assert.match(output, new RegExp(instruction));
    assert.doesNotMatch(output, /v_mul_f32/);
    // The interpreter keeps denormals.
    const isModerate = (bits) => Math.abs(Number((bits >> 23n) & 0xffn) - 127) < 30;
    checkOperation(operands, "float", code, {
      cpus: ["gfx700", "gfx900"],
      attributes: FLUSHES,
      applies: (row) => row.every(isModerate),
    });
  });
}
