// C's printf, with OpenCL's vectors.
import { WavecError } from "../../error.ts";
import { viewOf } from "../../object/elf.ts";
import { readElement } from "../elements.ts";

/** The bytes of the next argument, if there is one. */
export type NextArgument = (isString: boolean) => Uint8Array | undefined;

const CONVERSION = /%%|%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(?:v(\d\d?))?(hh|hl|ll|[hljzt])?([diouxXcspfFeEgGaA])/g;

const MAX_FIELD = 4096;

const LENGTH_BITS: Record<string, number> = { "": 32, hh: 8, h: 16, hl: 32 };
const RADIXES: Record<string, number> = { o: 8, x: 16, X: 16 };

const utf8 = new TextDecoder();

const stringIn = (bytes: Uint8Array): string =>
  utf8.decode(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);

export const integerIn = (bytes: Uint8Array): bigint =>
  bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

interface Conversion {
  flags: string;
  width: number;
  /** Negative where none is given. */
  precision: number;
  length: string;
  letter: string;
}

function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return quotient + (excess > 0n ? 1n : excess === 0n ? quotient & 1n : 0n);
}

/** A finite number's size, as an integer and the power of two that scales it. */
function decompose(x: number): [bigint, number] {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const exponent = Number(bits >> 52n);
  return [BigInt.asUintN(52, bits) | (exponent > 0 ? 1n << 52n : 0n), Math.max(exponent, 1) - 1075];
}

/** The digits of `x * 10 ** power`. JavaScript's own formats round ties up, where C's round them to even. */
function digitsOf(x: number, power: number): string {
  const [integer, exponent] = decompose(x);
  const scale = (twos: number, tens: number): bigint => (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return String(divideToEven(integer * scale(exponent, power), scale(-exponent, -power)));
}

/** The power of ten of the first digit, after rounding to so many more. */
function exponentOf(x: number, places: number): number {
  const exponent = Number(x.toExponential(30).split("e")[1]);
  return digitsOf(x, places - exponent).length > places + 1 ? exponent + 1 : exponent;
}

function withPoint(digits: string, places: number): string {
  const padded = digits.padStart(places + 1, "0");
  return `${padded.slice(0, padded.length - places)}.${padded.slice(padded.length - places)}`;
}

const signed = (number: number, digits: number): string =>
  (number < 0 ? "-" : "+") + String(Math.abs(number)).padStart(digits, "0");

/** The digits with their point, and the exponent. */
function floatParts(x: number, style: string, precision: number): [string, string] {
  if (style === "a") {
    const [integer, exponent] = decompose(x);
    const places = precision < 0 ? 13 : precision;
    const digits = divideToEven(integer << BigInt(4 * places), 1n << 52n).toString(16);
    return [withPoint(digits, places), `p${signed(x === 0 ? 0 : exponent + 52, 1)}`];
  }
  const given = precision < 0 ? 6 : precision;
  if (style === "f") return [withPoint(digitsOf(x, given), given), ""];
  const places = style === "g" ? Math.max(given - 1, 0) : given;
  const exponent = exponentOf(x, places);
  if (style === "g" && exponent >= -4 && exponent <= places) return floatParts(x, "f", places - exponent);
  return [withPoint(digitsOf(x, places - exponent), places), `e${signed(exponent, 2)}`];
}

const signOf = (isNegative: boolean, flags: string): string =>
  isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";

function pad({ flags, width }: Conversion, prefix: string, text: string, takesZeros = false): string {
  if (flags.includes("-")) return (prefix + text).padEnd(width);
  if (takesZeros && flags.includes("0")) return prefix + text.padStart(width - prefix.length, "0");
  return (prefix + text).padStart(width);
}

function formatFloat(conversion: Conversion, bytes: Uint8Array): string {
  const { flags, precision, letter } = conversion;
  const type = bytes.length >= 8 ? "f64" : bytes.length >= 4 ? "f32" : "f16";
  const x = Number(readElement(viewOf(bytes), 0, type));
  const sign = signOf(bytes[bytes.length - 1] >= 0x80, flags);
  if (!Number.isFinite(x)) return pad(conversion, sign, Number.isNaN(x) ? "nan" : "inf");
  const style = letter.toLowerCase();
  const [digits, exponent] = floatParts(x, style, precision);
  const isAlternate = flags.includes("#");
  const dropsZeros = style === "g" ? !isAlternate : style === "a" && precision < 0;
  const short = dropsZeros ? digits.replace(/0+$/, "") : digits;
  const text = (isAlternate ? short : short.replace(/\.$/, "")) + exponent;
  return pad(conversion, style === "a" ? `${sign}0x` : sign, text, true);
}

function formatInteger(conversion: Conversion, bytes: Uint8Array): string {
  const { flags, precision, length, letter } = conversion;
  const isSigned = letter === "d" || letter === "i";
  const bits = Math.min(LENGTH_BITS[length] ?? 64, 8 * bytes.length);
  const x = isSigned ? BigInt.asIntN(bits, integerIn(bytes)) : BigInt.asUintN(bits, integerIn(bytes));
  const radix = RADIXES[letter] ?? 10;
  const digits = precision === 0 && x === 0n ? "" : (x < 0n ? -x : x).toString(radix).padStart(precision, "0");
  const isAlternate = flags.includes("#");
  const prefix = isSigned ? signOf(x < 0n, flags) : isAlternate && radix === 16 && x !== 0n ? "0x" : "";
  return pad(conversion, prefix, isAlternate && radix === 8 ? digits.replace(/^0?/, "0") : digits, precision < 0);
}

function formatScalar(conversion: Conversion, bytes: Uint8Array): string {
  const { letter, precision } = conversion;
  if (letter === "s") return pad(conversion, "", stringIn(precision < 0 ? bytes : bytes.subarray(0, precision)));
  if (letter === "c") return pad(conversion, "", String.fromCharCode(bytes[0]));
  if (letter === "p") return pad(conversion, "0x", integerIn(bytes).toString(16));
  const text = "diouxX".includes(letter) ? formatInteger(conversion, bytes) : formatFloat(conversion, bytes);
  return "XFEGA".includes(letter) ? text.toUpperCase() : text;
}

/** A conversion that is not understood, or has no argument, stays as it is written. */
export function formatText(format: string, next: NextArgument): string {
  const numberOf = (text: string): number =>
    text === "*" ? Number(BigInt.asIntN(32, integerIn(next(false) ?? new Uint8Array()))) : Number(text);
  return format.replace(
    CONVERSION,
    (whole, flags, widthText, precisionText = "-1", lanes = "1", length = "", letter) => {
      if (whole === "%%") return "%";
      const [width, precision] = [numberOf(widthText), numberOf(precisionText)];
      if (Math.max(Math.abs(width), letter === "s" ? 0 : precision) > MAX_FIELD)
        throw new WavecError(`printf's ${whole} asks for a field of more than ${MAX_FIELD} characters`);
      const conversion = { flags: width < 0 ? `-${flags}` : flags, width: Math.abs(width), precision, length, letter };
      const bytes = next(letter === "s");
      const count = Number(lanes);
      // A vector of three takes the room of four.
      const stride = (bytes?.length ?? 0) / (count === 3 ? 4 : count);
      if (bytes === undefined || !Number.isInteger(stride) || stride < (/[fega]/i.test(letter) ? 2 : 1)) return whole;
      const element = (_: unknown, i: number) => formatScalar(conversion, bytes.subarray(i * stride, (i + 1) * stride));
      return Array.from({ length: count }, element).join(",");
    },
  );
}

/** HIP's layout: each argument takes 8 bytes, and a string a multiple of 8. Without `format`, that comes first. */
export function formatHipMessage(bytes: Uint8Array, format?: string): string {
  let at = 0;
  const next: NextArgument = (isString) => {
    if (at + 8 > bytes.length) return undefined;
    const start = at;
    const last = isString ? bytes.indexOf(0, start) : start;
    at = last < 0 ? bytes.length : (last | 7) + 1;
    return bytes.subarray(start, at);
  };
  return formatText(format ?? stringIn(next(true) ?? new Uint8Array()), next);
}
