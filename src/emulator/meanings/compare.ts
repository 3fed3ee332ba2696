// Comparisons of both units. A `v_cmpx` has the meaning of its `v_cmp`.
import { define } from "./table.ts";

/** Of `a` and `b`. */
const ORDERS = { f: "a < a", lt: "a < b", eq: "a === b", le: "a <= b", gt: "a > b", ge: "a >= b", t: "!(a < a)" };

const INTEGER = { ...ORDERS, ne: "a !== b", lg: "a !== b" };

const FLOAT = {
  ...ORDERS,
  tru: ORDERS.t,
  lg: "a < b || a > b",
  o: "a < b || a >= b",
  u: "!(a < b || a >= b)",
  nge: "!(a >= b)",
  nlg: "!(a < b || a > b)",
  ngt: "!(a > b)",
  nle: "!(a <= b)",
  neq: "a !== b",
  nlt: "!(a < b)",
};

/**
 * Tests the bit of a class mask that describes a float: its signalling or quiet NaN, then from -infinity up to
 * +infinity. `bits` has the sign on top, and anything in `lower` extends the fraction.
 */
const classTest = (operands: string, exponentBits: number): string => `(${operands},
  exponent = (bits << 1) >>> ${32 - exponentBits}, fraction = bits << ${exponentBits + 1},
  hasFraction = (fraction | lower) !== 0, isSpecial = exponent === ${2 ** exponentBits - 1},
  size = isSpecial ? 3 : exponent !== 0 ? 2 : hasFraction ? 1 : 0,
  bit = isSpecial && hasFraction ? fraction >>> 31 : bits < 0 ? 5 - size : 6 + size) => ((mask >>> bit) & 1) !== 0`;

export function defineComparisons(): void {
  for (const [name, test] of Object.entries(INTEGER)) {
    for (const type of ["i16", "u16", "i32", "u32"]) {
      define(
        `v_cmp_${name}_${type} s_cmp_${name}_${type} s_cmpk_${name}_${type}`,
        `${type} ${type} > bit`,
        `(a, b) => ${test}`,
      );
    }
    for (const [type, less] of Object.entries({ i64: "less64", u64: "below64" })) {
      // Each side counts 1 if it is the larger, which keeps their order.
      const ranks = `a = ${less}(bLow, bHigh, aLow, aHigh) ? 1 : 0, b = ${less}(aLow, aHigh, bLow, bHigh) ? 1 : 0`;
      define(
        `v_cmp_${name}_${type} s_cmp_${name}_${type}`,
        "b64 b64 > bit",
        `(aLow, aHigh, bLow, bHigh, ${ranks}) => ${test}`,
      );
    }
  }
  for (const [name, test] of Object.entries(FLOAT)) {
    for (const type of ["f16", "f32", "f64"]) {
      define(
        `v_cmp_${name}_${type} v_cmps_${name}_${type} s_cmp_${name}_${type}`,
        `${type} ${type} > bit`,
        `(a, b) => ${test}`,
      );
    }
  }
  define("v_cmp_class_f16", "u16 u16 > bit", classTest("half, mask, bits = half << 16, lower = 0", 5));
  define("v_cmp_class_f32", "i32 i32 > bit", classTest("bits, mask, lower = 0", 8));
  define("v_cmp_class_f64", "b64 i32 > bit", classTest("lower, bits, mask", 11));
}
