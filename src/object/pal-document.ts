// PAL's metadata as MessagePack. The `msgpack` package can't carry it: it has integer keys, and floats such as 1.0.
import { WavecError } from "../error.ts";

/** A float, which stays one even where its value is whole. */
export class Float {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }

  toString(): string {
    return Number.isInteger(this.value) && Math.abs(this.value) < 1e21 ? this.value.toFixed(1) : String(this.value);
  }
}

/** A key of digits stands for an integer. */
export type PalMap = { [key: string]: PalNode };
export type PalNode = null | boolean | number | bigint | string | Float | PalNode[] | PalMap;

export const isPalMap = (node: unknown): node is PalMap =>
  typeof node === "object" && node !== null && !Array.isArray(node) && !(node instanceof Float);

const DEEPEST = 64;

// Where a kind has several sizes, this is the first byte of the smallest.
const FIXED_MAP = 0x80;
const FIXED_ARRAY = 0x90;
const FIXED_STRING = 0xa0;
const NIL = 0xc0;
const FALSE = 0xc2;
const TRUE = 0xc3;
const FLOAT32 = 0xca;
const FLOAT64 = 0xcb;
const UNSIGNED = 0xcc;
const SIGNED = 0xd0;
const STRING = 0xd9;
const ARRAY = 0xdc;
const MAP = 0xde;
const FIXED_NEGATIVE = 0xe0;

export function readPalDocument(bytes: Uint8Array): PalMap {
  let at = 0;
  const damaged = (): WavecError => new WavecError("the PAL metadata is not a MessagePack map");
  const take = (count: number): Uint8Array => {
    if (at + count > bytes.length) throw damaged();
    at += count;
    return bytes.subarray(at - count, at);
  };
  const unsigned = (size: number): bigint => take(size).reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  const length = (size: number): number => Number(unsigned(size));
  const integer = (value: bigint): number | bigint => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
  const view = (size: number): DataView => new DataView(Uint8Array.from(take(size)).buffer);
  const string = (count: number): string => new TextDecoder().decode(take(count));
  const array = (count: number, depth: number): PalNode[] => {
    const elements: PalNode[] = [];
    while (elements.length < count) elements.push(node(depth + 1));
    return elements;
  };
  const map = (count: number, depth: number): PalMap => {
    const entries: PalMap = Object.create(null);
    for (let index = 0; index < count; index++) {
      const key = node(depth + 1);
      if (typeof key === "object") throw damaged();
      entries[String(key)] = node(depth + 1);
    }
    return entries;
  };
  const node = (depth: number): PalNode => {
    const [first] = take(1);
    if (depth > DEEPEST) throw damaged();
    if (first < FIXED_MAP) return first;
    if (first < FIXED_ARRAY) return map(first - FIXED_MAP, depth);
    if (first < FIXED_STRING) return array(first - FIXED_ARRAY, depth);
    if (first < NIL) return string(first - FIXED_STRING);
    if (first >= FIXED_NEGATIVE) return first - 256;
    if (first >= MAP) return map(length(2 << (first - MAP)), depth);
    if (first >= ARRAY) return array(length(2 << (first - ARRAY)), depth);
    if (first >= STRING) return string(length(1 << (first - STRING)));
    if (first === NIL) return null;
    if (first === FALSE || first === TRUE) return first === TRUE;
    if (first === FLOAT32) return new Float(view(4).getFloat32(0));
    if (first === FLOAT64) return new Float(view(8).getFloat64(0));
    if (first < UNSIGNED || first >= SIGNED + 4) throw damaged();
    const size = 1 << (first & 3);
    return integer(first < SIGNED ? unsigned(size) : BigInt.asIntN(8 * size, unsigned(size)));
  };
  const document = node(0);
  if (!isPalMap(document)) throw damaged();
  return document;
}

const isIntegerKey = (key: string): boolean => /^\d+$/.test(key);

/** Every value takes its shortest form, and keys are sorted, as in LLVM's. */
export function writePalDocument(document: PalMap): Uint8Array {
  const out: number[] = [];
  const put = (first: number, value: number | bigint, size: number): void => {
    out.push(first);
    for (let byte = size - 1; byte >= 0; byte--) out.push(Number((BigInt(value) >> BigInt(8 * byte)) & 255n));
  };
  /** `first` is for a field of `least` bytes, and each next one for twice as many. */
  const sized = (first: number, value: number | bigint, least: number, signed = false): void => {
    let step = 0;
    const limit = (): number => 2 ** (8 * (least << step) - Number(signed));
    while (least << step < 8 && (value >= limit() || value < -limit())) step++;
    put(first + step, value, least << step);
  };
  const write = (node: PalNode): void => {
    if (node === null || typeof node === "boolean") out.push(node === null ? NIL : node ? TRUE : FALSE);
    else if (typeof node === "number" || typeof node === "bigint") {
      if (node >= -32 && node < 128) out.push(Number(node) & 255);
      else sized(node < 0 ? SIGNED : UNSIGNED, node, 1, node < 0);
    } else if (typeof node === "string") {
      const bytes = new TextEncoder().encode(node);
      if (bytes.length < 32) out.push(FIXED_STRING + bytes.length);
      else sized(STRING, bytes.length, 1);
      for (const byte of bytes) out.push(byte);
    } else if (node instanceof Float) {
      if (Math.fround(node.value) === node.value)
        put(FLOAT32, new Uint32Array(Float32Array.of(node.value).buffer)[0], 4);
      else put(FLOAT64, new BigUint64Array(Float64Array.of(node.value).buffer)[0], 8);
    } else if (Array.isArray(node)) {
      if (node.length < 16) out.push(FIXED_ARRAY + node.length);
      else sized(ARRAY, node.length, 2);
      node.forEach(write);
    } else {
      const all = Object.keys(node);
      const keys = [...all.filter(isIntegerKey), ...all.filter((key) => !isIntegerKey(key)).sort()];
      if (keys.length < 16) out.push(FIXED_MAP + keys.length);
      else sized(MAP, keys.length, 2);
      for (const key of keys) {
        write(isIntegerKey(key) ? BigInt(key) : key);
        write(node[key]);
      }
    }
  };
  write(document);
  return Uint8Array.from(out);
}

/** From YAML that was read with its integers as bigints. LLVM prints a register's key as "0x2c0a (NAME)". */
export function palNodeOfYaml(node: unknown, depth = 0): PalNode {
  if (depth > DEEPEST) throw new WavecError(`it is nested more than ${DEEPEST} deep`);
  if (typeof node === "number") return new Float(node);
  if (Array.isArray(node)) return node.map((element) => palNodeOfYaml(element, depth + 1));
  if (!isPalMap(node)) return node as PalNode;
  const keyOf = (key: string): string => (/^0x[\da-f]+ \(/i.test(key) ? String(Number.parseInt(key, 16)) : key);
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [keyOf(key), palNodeOfYaml(value, depth + 1)]));
}
