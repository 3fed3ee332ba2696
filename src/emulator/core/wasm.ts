// As much of WebAssembly's binary format as the emulator needs.

/** Instructions, as bytes in nested arrays. */
export type Code = readonly (number | Code)[];

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)];
}

export const I32 = 0x7f;
export const I64 = 0x7e;
export const V128 = 0x7b;

/** Takes the code of its operands. */
export type Operation = (...operands: Code[]) => Code;

const plain =
  (...opcode: number[]): Operation =>
  (...operands) => [operands, opcode];

export const simd = (opcode: number, ...immediates: number[]): Operation =>
  plain(0xfd, ...unsigned(opcode), ...immediates);

export const get = (local: number): Code => [0x20, unsigned(local)];
export const set = (local: number, value: Code): Code => [value, 0x21, unsigned(local)];
export const when = (condition: Code, ...body: Code[]): Code => [condition, 0x04, 0x40, body, 0x0b];
export const choose = (condition: Code, yes: Code, no: Code): Code => [condition, 0x04, V128, yes, 0x05, no, 0x0b];
export const repeat = (body: Code, again: Code): Code => [0x03, 0x40, body, again, 0x0d, 0, 0x0b];
export const leave = plain(0x0f);

export const i32 = {
  constant: (value: number): Code => [0x41, signed(value)],
  load: (address: Code, offset: number): Code => [address, 0x28, 2, unsigned(offset)],
  store: plain(0x36, 2, 0),
  /** Yes, no, condition. */
  select: plain(0x1b),
  isZero: plain(0x45),
  less: plain(0x48),
  add: plain(0x6a),
  and: plain(0x71),
  shiftLeft: plain(0x74),
  shiftRightSigned: plain(0x75),
  shiftRight: plain(0x76),
  wrap: plain(0xa7),
};

export const i64 = {
  constant: (value: number): Code => [0x42, signed(value)],
  load: (address: Code, offset = 0): Code => [address, 0x29, 2, unsigned(offset)],
  store: plain(0x37, 2, 0),
  or: plain(0x84),
  shiftLeft: plain(0x86),
  shiftRight: plain(0x88),
  extend: plain(0xad),
  extendSigned: plain(0xac),
};

const LOAD_SPLAT = 9;
const SHUFFLE = 13;

export const v128 = {
  constant: (bytes: ArrayBuffer): Code => simd(12, ...new Uint8Array(bytes))(),
  load: (address: Code, offset: number): Code => simd(0, 2, ...unsigned(offset))(address),
  loadSplat: (address: Code, offset: number): Code => simd(LOAD_SPLAT, 2, ...unsigned(offset))(address),
  store: (address: Code, offset: number, value: Code): Code => simd(11, 2, ...unsigned(offset))(address, value),
  /** Picks four of the eight dwords of two vectors. */
  shuffle: (...dwords: number[]): Operation =>
    simd(SHUFFLE, ...dwords.flatMap((dword) => [0, 1, 2, 3].map((byte) => dword * 4 + byte))),
  splat: simd(17),
  lane: (vector: Code, lane: number): Code => simd(27, lane)(vector),
  withLane: (vector: Code, lane: number, value: Code): Code => simd(28, lane)(vector, value),
  equal: simd(55),
  not: simd(77),
  and: simd(78),
  or: simd(80),
  xor: simd(81),
  /** Yes, no, mask. */
  select: simd(82),
  anyTrue: simd(83),
  allTrue: simd(163),
  signBits: simd(164),
  /** The lowest four bits, as dwords of all ones or zeros. */
  expand(bits: Code): Code {
    const each = v128.constant(Int32Array.of(1, 2, 4, 8).buffer);
    return v128.equal(v128.and(v128.splat(bits), each), each);
  },
};

/** Starts a part that begins with its own length. */
const SIZE = -1;

function flatten(code: Code, bytes: number[]): number[] {
  const start = bytes.length;
  for (let index = 0; index < code.length; index++) {
    const part = code[index];
    if (typeof part === "number") bytes.push(part);
    else flatten(part, bytes);
  }
  if (code[0] === SIZE) {
    const size = bytes.length - start - 3;
    [bytes[start], bytes[start + 1], bytes[start + 2]] = [size | 0x80, (size >> 7) | 0x80, size >> 14];
  }
  return bytes;
}

/** The length always takes three bytes, so that the code needn't move. */
const sized = (code: Code): Code => [SIZE, 0, 0, code];

const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
const section = (id: number, ...items: Code[]): Code => [id, sized(list(items))];
const name = (text: string): Code => sized([...text].map((letter) => letter.charCodeAt(0)));

export const call = (index: number, operands: Code[]): Code => [operands, 0x10, unsigned(index)];

/** Calls entry `index` of the table. */
export const callEntry = (index: Code, ...operands: Code[]): Code => [operands, index, 0x11, 0, 0];

export type Compiled = (...operands: number[]) => number;

/** A function from int32s to an int32. */
export interface Definition {
  name: string;
  parameters: number;
  /** The types of the variables after its parameters. */
  locals: readonly number[];
  body: Code;
}

export interface Imports {
  memory: WebAssembly.Memory;
  /** Each instance keeps its own copy of a table, so only one that calls entries should take it. */
  table?: WebAssembly.Table;
  /** Function 0. */
  callback?: (operand: number) => number;
}

/** `entryParameters` is how many the table's entries take. */
export function instantiate(
  definitions: readonly Definition[],
  entryParameters: number,
  imports: Imports,
): Record<string, Compiled> {
  const counts = [...new Set([entryParameters, 1, ...definitions.map(({ parameters }) => parameters)])];
  const imported: Code[] = [[name("wave"), name("memory"), 2, 0, 0]];
  if (imports.table !== undefined) imported.push([name("wave"), name("table"), 1, 0x70, 0, 0]);
  if (imports.callback !== undefined) imported.push([name("wave"), name("callback"), 0, counts.indexOf(1)]);
  const first = Number(imports.callback !== undefined);
  const parts = [
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, ...counts.map((count) => [0x60, list(new Array(count).fill([I32])), list([[I32]])])),
    section(2, ...imported),
    section(3, ...definitions.map(({ parameters }) => [counts.indexOf(parameters)])),
    section(7, ...definitions.map((each, index) => [name(each.name), 0, unsigned(first + index)])),
    section(10, ...definitions.map(({ locals, body }) => sized([list(locals.map((type) => [1, type])), body, 0x0b]))),
  ];
  const module = new WebAssembly.Module(new Uint8Array(flatten(parts, [])));
  return new WebAssembly.Instance(module, { wave: { ...imports } }).exports as Record<string, Compiled>;
}
