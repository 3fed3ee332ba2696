import type { Value } from "../body.ts";
import { doubleWords, narrowDouble } from "../floats.ts";
import { MAX_INTEGER_BITS } from "../limits.ts";
import { typeName } from "../type-name.ts";
import { BF16, F16, F64, F128, type Type, TypeKind } from "../types.ts";
import { Char, EXACT_DIGITS, hexDigit, Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";

/** The current integer token as a constant. Like LLVM, it drops the bits that do not fit. */
export function integerConstant(p: Parser, type: Type): Value {
  if (type.kind !== TypeKind.Int) p.fail(`an integer is not a valid ${typeName(type)}`);
  if (type.bits > 64 || p.end - p.start > EXACT_DIGITS) {
    if (p.end - p.start > MAX_INTEGER_BITS) p.fail("this integer is too long");
    return p.pool.bigConstant(type, BigInt(p.source.text.slice(p.start, p.end)));
  }
  return p.pool.integer(type, p.integer);
}

/** `u0x1F` and `s0x1F`, whose sign is its highest set bit. Null if the current word is neither. */
export function hexIntegerConstant(p: Parser, type: Type): Value | null {
  const match = /^([us])(0x[0-9a-fA-F]+)$/.exec(p.source.text.slice(p.start, p.end));
  if (!match || type.kind !== TypeKind.Int) return null;
  const number = BigInt(match[2]);
  return p.pool.bigConstant(type, match[1] === "s" ? BigInt.asIntN(number.toString(2).length, number) : number);
}

/** Powers of ten that a double holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** LLVM prints "d.dddddde+dd", which one exact multiplication or division rounds correctly. */
function decimalValue({ bytes, start, end, source }: Parser): number {
  const at = bytes[start] === Char.Minus ? start + 1 : start;
  const sign = bytes[at + 9];
  if (end - at === 12 && bytes[at + 1] === Char.Dot && (sign === Char.Plus || sign === Char.Minus)) {
    let digits = bytes[at] - Char.Zero;
    for (let i = 2; i < 8; i++) digits = digits * 10 + bytes[at + i] - Char.Zero;
    const exponent = (bytes[at + 10] - Char.Zero) * 10 + bytes[at + 11] - Char.Zero;
    const power = (sign === Char.Plus ? exponent : -exponent) - 6;
    if (Math.abs(power) < POWERS_OF_TEN.length) {
      const size = power < 0 ? digits / POWERS_OF_TEN[-power] : digits * POWERS_OF_TEN[power];
      return at > start ? -size : size;
    }
  }
  return Number(source.text.slice(start, end));
}

/** `0xL`, the low 64 bits, and the high ones. */
function quadConstant(p: Parser): Value {
  const match = /^0xL([\da-fA-F]{16})([\da-fA-F]{16})$/.exec(p.source.text.slice(p.start, p.end));
  if (!match) return p.fail("an fp128 is written as 0xL and 32 hexadecimal digits");
  return p.pool.bigConstant(F128, BigInt(`0x${match[2]}${match[1]}`));
}

/** The current decimal or hexadecimal token as a constant. */
export function floatConstant(p: Parser, type: Type): Value {
  if (type === F128) return quadConstant(p);
  if (type.kind === TypeKind.Foreign) p.fail(`${type.name} does not exist on AMD GPUs`);
  if (!type.isFloat) p.fail(`a floating-point number is not a valid ${typeName(type)}`);
  let low = 0;
  let high = 0;
  if (p.at(Token.Float)) {
    const words = doubleWords(decimalValue(p));
    low = words[0];
    high = words[1];
  } else {
    const marker = p.source.text[p.start + 2];
    const short = marker === "H" ? F16 : marker === "R" ? BF16 : null;
    const first = p.start + (short ? 3 : 2);
    if (p.end === first || p.end - first > (short ? 4 : 16)) p.fail("malformed number");
    for (let at = first; at < p.end; at++) {
      const digit = hexDigit(p.bytes[at]);
      if (digit < 0) p.fail("malformed number");
      high = (high << 4) | (low >>> 28);
      low = (low << 4) | digit;
    }
    if (short === type) return p.pool.constant(type, low);
    if (short) p.fail(`a ${typeName(short)} is not a valid ${typeName(type)}`);
  }
  if (type === F64) return p.pool.constant(type, low, high);
  const bits = narrowDouble(low, high, type);
  if (bits === null) {
    p.fail(
      `a ${typeName(type)} cannot hold this number exactly`,
      p.start,
      "write the rounded value, in hexadecimal as a double",
    );
  }
  return p.pool.constant(type, bits);
}
