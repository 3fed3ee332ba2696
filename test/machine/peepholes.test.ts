// Each row's code must select the named instruction on some chip, and agree with the interpreter on all of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { checkOperation, kernelFor } from "../lower/operations.ts";

const CPUS = ["gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1201"];
const FLUSHES = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"';

/** `x = add a, b; r = smin x, 7` in the given type, with `a`, `b` and `c` as inputs. */
function expand(type, text) {
  const operand = (word) => (/^[a-z]$/.test(word) ? `%${word}` : word);
  const statement = (line) => {
    const [, name, op, rest] = /(\w) = (\S+) (.*)/.exec(line);
    const args = rest.split(", ").map(operand);
    if (/^(icmp|fcmp|select|[sz]ext|trunc|uitofp|bitcast|shuffle)/.test(op)) return `%${name} = ${op} ${rest}`;
    if (!/min|max|fma/.test(op)) return `%${name} = ${op} ${type} ${args.join(", ")}`;
    return `%${name} = call ${type} @llvm.${op}(${args.map((arg) => `${type} ${arg}`).join(", ")})`;
  };
  return text.split("; ").map(statement).join("\n  ");
}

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
];

const SCALAR_ROWS = [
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
