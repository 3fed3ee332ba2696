import { test } from "node:test";
import { binary, call, cast, checkOperation } from "./operations.ts";

const WIDTHS = [1, 7, 8, 16, 24, 32, 48, 64, 96, 100, 128];

for (const bits of WIDTHS) {
  const type = `i${bits}`;
  test(`arithmetic on ${type}`, () => {
    for (const op of "add sub mul xor shl lshr ashr udiv sdiv urem srem".split(" ")) binary(op, type);
    for (const predicate of ["eq", "ult", "uge", "slt", "sge"]) {
      checkOperation([type, type], "i1", `%r = icmp ${predicate} ${type} %a, %b`);
    }
  });

  test(`intrinsics on ${type}`, () => {
    for (const name of "smin umax uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat".split(" ")) {
      call(name, [type, type], type);
    }
    for (const name of ["abs", "ctlz", "cttz"]) call(name, [type], type, { constants: ["i1 false"] });
    for (const name of ["ctpop", "bitreverse", ...(bits % 16 === 0 ? ["bswap"] : [])]) call(name, [type], type);
    for (const name of ["fshl", "fshr"]) call(name, [type, type, type], type);
    call("scmp", [type, type], "i8");
    for (const op of ["uadd", "usub", "umul", "sadd", "ssub", "smul"]) {
      const code = `%pair = call {${type}, i1} @llvm.${op}.with.overflow(${type} %a, ${type} %b)
        %r = extractvalue {${type}, i1} %pair, 1`;
      checkOperation([type, type], "i1", code);
    }
  });
}

test("casts between all kinds of width", () => {
  for (const [i, narrow] of [1, 8, 24, 32, 48, 64, 100].entries()) {
    for (const wide of [8, 24, 32, 48, 64, 100, 128].slice(i)) {
      for (const op of ["zext", "sext"]) cast(op, `i${narrow}`, `i${wide}`);
      cast("trunc", `i${wide}`, `i${narrow}`);
    }
  }
});

test("division by constants", () => {
  const divisors = {
    i16: [7, -10],
    i32: [1, 2, 3, 7, 14, 641, 1024, -2, -7, -8, 2 ** 31 - 1, -(2 ** 31)],
    i64: [3, 7, 10, 28, 4096, 1000000007, 2n ** 32n + 1n, -5, -(2n ** 63n)],
  };
  for (const [type, list] of Object.entries(divisors)) {
    for (const divisor of list) {
      for (const op of ["udiv", "sdiv", "srem"]) checkOperation([type], type, `%r = ${op} ${type} %a, ${divisor}`);
    }
  }
});

test("division narrowed by known bits", () => {
  const cases = [32, 64].flatMap((bits) => [20, 21, 22, 24, 31, 32, 33].filter((k) => k < bits).map((k) => [bits, k]));
  for (const [bits, kept] of cases) {
    const type = `i${bits}`;
    for (const [shift, op] of [
      ["lshr", "udiv"],
      ["ashr", "sdiv"],
      ["lshr", "srem"],
    ]) {
      const code = `%x = ${shift} ${type} %a, ${bits - kept}
        %y = ${shift} ${type} %b, ${bits - kept}
        %q = ${op} ${type} %x, %y
        %s = ${op} ${type} %x, 7
        %r = xor ${type} %q, %s`;
      checkOperation([type, type], type, code);
    }
  }
});

test("a short dividend over a long divisor", () => {
  for (const op of ["udiv", "urem", "sdiv", "srem"]) {
    checkOperation(["i32", "i64"], "i64", `%x = zext i32 %a to i64\n%r = ${op} i64 %x, %b`);
  }
});

test("a multiple of the divisor, or one less, divides exactly", () => {
  for (const [type, half] of [
    ["i20", "i10"],
    ["i32", "i16"],
    ["i64", "i32"],
  ]) {
    const code = `%x = zext ${half} %a to ${type}
      %y = zext ${half} %b to ${type}
      %less = zext i1 %c to ${type}
      %product = mul ${type} %x, %y
      %n = sub ${type} %product, %less
      %r = udiv ${type} %n, %y`;
    checkOperation([half, half, "i1"], type, code);
  }
});

test("shifts and rotations by constants", () => {
  for (const type of ["i64", "i128"]) {
    for (const amount of [1, 31, 32, 33, 63]) {
      for (const op of ["shl", "lshr", "ashr"]) checkOperation([type], type, `%r = ${op} ${type} %a, ${amount}`);
      for (const name of ["fshl", "fshr"]) call(name, [type, type], type, { constants: [`${type} ${amount}`] });
    }
  }
});

test("64-bit arithmetic on extended and shifted halves", () => {
  const halves = ["zext i32 %a to i64", "sext i32 %a to i64", "shl i64 %c, 32", "and i64 %c, 65535", "lshr i64 %c, 40"];
  for (const first of halves) {
    for (const op of ["add", "sub", "mul", "and", "or"]) {
      const code = `%x = ${first}
        %small = lshr i32 %b, 16
        %y = zext i32 %small to i64
        %z = ${op} i64 %x, %y
        %w = ${op} i64 %x, 12884901888
        %v = ashr i64 %w, 30
        %less = icmp slt i64 %x, %y
        %r = select i1 %less, i64 %z, i64 %v`;
      checkOperation(["i32", "i32", "i64"], "i64", code);
    }
  }
});

test("an upper half is dropped only where nothing reads it", () => {
  for (const last of ["shl i64 %sum, 32", "shl i64 %sum, 31", "and i64 %sum, 4294967295", "and i64 %sum, 8589934591"]) {
    checkOperation(["i64", "i64"], "i64", `%product = mul i64 %a, %b\n%sum = add i64 %product, %a\n%r = ${last}`);
  }
});
