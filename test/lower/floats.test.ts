import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { F32 } from "../../src/ir/types.ts";
import { toNumber } from "../support/interpreter/floats.ts";
import { binary, call, cast, checkOperation, kernelFor } from "./operations.ts";

const TYPES = ["half", "bfloat", "float", "double"];
/** The oldest has neither 16-bit instructions nor f64 rounding. */
const cpus = ["gfx600", "gfx1100"];

const isNormal = (bits) => (bits & 0x7f800000n) !== 0n;
const FLUSHING = {
  attributes: '"denormal-fp-math-f32"="preserve-sign,preserve-sign"',
  applies: (operands, result) => [...operands, result].every(isNormal),
};

for (const type of TYPES) {
  test(`exact arithmetic on ${type}`, () => {
    for (const op of ["fadd", "fmul", "fdiv", "frem"]) binary(op, type, { cpus });
    for (const name of "sqrt floor ceil trunc rint round fabs".split(" ")) call(name, [type], type, { cpus });
    for (const name of ["minimum", "maximum", "copysign"]) call(name, [type, type], type, { cpus });
    call("ldexp", [type, "i8"], type, { cpus });
    for (const divisor of ["2.0", "3.0"]) checkOperation([type], type, `%r = fdiv ${type} %a, ${divisor}`);
    for (const mask of [0x93, 0x26c]) call("is.fpclass", [type], "i1", { cpus, constants: [`i32 ${mask}`] });
    const split = `%pair = call {${type}, i32} @llvm.frexp(${type} %a)\n%r = extractvalue {${type}, i32} %pair, 0`;
    checkOperation([type], type, split, { cpus });
  });

  test(`conversions of ${type}`, () => {
    for (const integer of ["i1", "i16", "i32", "i48", "i64", "i128"]) {
      for (const op of ["sitofp", "uitofp"]) cast(op, integer, type);
      for (const op of ["fptosi", "fptoui"]) cast(op, type, integer);
      for (const name of ["fptosi.sat", "fptoui.sat"]) call(name, [type], integer);
    }
    for (const wider of TYPES.slice(Math.max(2, TYPES.indexOf(type) + 1))) {
      cast("fpext", type, wider, { cpus });
      cast("fptrunc", wider, type, { cpus });
    }
  });
}

test("a half's fused multiply-add rounds once", () => call("fma", ["half", "half", "half"], "half", { cpus }));

test("a double just off a tie of halves rounds away from it", () => {
  const code = `%wide = fpext half %a to double
    %bits = bitcast double %wide to i64
    %tie = add i64 %bits, 2199023255552
    %nudge = sext i2 %b to i64
    %near = add i64 %tie, %nudge
    %x = bitcast i64 %near to double
    %r = fptrunc double %x to half`;
  checkOperation(["half", "i2"], "half", code);
});

test("division and square root stay exact where denormals are flushed", () => {
  binary("fdiv", "float", { ...FLUSHING, cpus: ["gfx900", "gfx1100"] });
  call("sqrt", ["float"], "float", FLUSHING);
});

test("!fpmath and afn bound the error", () => {
  const trailer = "!0 = !{float 2.5}";
  for (const mode of [{}, FLUSHING]) {
    for (const operands of ["%a, %b", "1.0, %b", "-1.0, %b", "%a, 3.0"]) {
      checkOperation(["float", "float"], "float", `%r = fdiv float ${operands}, !fpmath !0`, {
        ...mode,
        trailer,
        ulp: 2,
      });
    }
    call("sqrt", ["float"], "float", { ...mode, metadata: ", !fpmath !0", trailer, ulp: 1 });
  }
  const isModerate = (bits) => Math.abs(Number((bits >> 52n) & 2047n) - 1023) < 400;
  binary("fdiv afn", "double", { ulp: 1, applies: (operands) => operands.every(isModerate) });
});

test("exponentials and logarithms", () => {
  for (const name of ["exp", "exp2", "exp10", "log", "log2", "log10"]) {
    call(name, ["float"], "float", { ulp: 2 });
    call(name, ["float"], "float", { ...FLUSHING, ulp: 2 });
    call(name, ["half"], "half", { ulp: 1 });
  }
});

test("sine, cosine and powers", () => {
  const isMiddling = (bits) => Math.abs(toNumber(F32, bits)) > 0.25 && Math.abs(toNumber(F32, bits)) < 4;
  const applies = (operands, result) => [...operands, result].every(isMiddling);
  for (const name of ["sin", "cos"]) call(name, ["float"], "float", { cpus, ulp: 64, applies });
  call("pow", ["half", "half"], "half", { ulp: 1, applies: ([x]) => (x & 0x7fffn) !== 0x3c00n });
  const cube = "%square = fmul double %a, %a\n%r = fmul double %a, %square";
  call("powi", ["double"], "double", { constants: ["i32 3"], expected: cube });
});

test("gfx950 and gfx1250 round two floats to bfloats in one instruction", () => {
  const [operands, result, code] = [["<3 x float>"], "<3 x bfloat>", "%r = fptrunc <3 x float> %a to <3 x bfloat>"];
  for (const cpu of ["gfx950", "gfx1250"]) {
    checkOperation(operands, result, code, { cpus: [cpu] });
    assert.equal(compile(kernelFor(operands, result, code), { cpu }).output.match(/v_cvt_pk_bf16_f32/g).length, 2);
  }
});
