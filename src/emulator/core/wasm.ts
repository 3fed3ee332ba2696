// As much of WebAssembly's binary format as the emulator needs.

/** Instructions, a letter for each byte. Strings join much faster than arrays while the engine is still cold. */
export type Code = string;

export const bytes = String.fromCharCode;

export function unsigned(value: number): Code {
  return value < 0x80 ? bytes(value) : bytes((value & 0x7f) | 0x80) + unsigned(value >>> 7);
}

function signed(value: number): Code {
  return value >= -64 && value < 64 ? bytes(value & 0x7f) : bytes((value & 0x7f) | 0x80) + signed(value >> 7);
}

export const I32 = "\x7f";
export const I64 = "\x7e";
export const V128 = "\x7b";

/** Takes the code of its operands. */
export type Operation = (first?: Code, second?: Code, third?: Code) => Code;

const plain =
  (opcode: Code): Operation =>
  (first = "", second = "", third = "") =>
    first + second + third + opcode;

export const simd = (opcode: number, immediates = ""): Operation => plain(`\xfd${unsigned(opcode)}${immediates}`);

export const get = (local: number): Code => `\x20${unsigned(local)}`;
export const set = (local: number, value: Code): Code => `${value}\x21${unsigned(local)}`;
export const when = (condition: Code, yes: Code, no = ""): Code => `${condition}\x04\x40${yes}\x05${no}\x0b`;
export const choose = (type: Code, condition: Code, yes: Code, no: Code): Code =>
  `${condition}\x04${type}${yes}\x05${no}\x0b`;
export const repeat = (body: Code, again: Code): Code => `\x03\x40${body}${again}\x0d\x00\x0b`;
export const leave = plain("\x0f");
export const drop = plain("\x1a");

/** What follows the opcode of a load or store. */
export const accessAt = (offset: number): Code => `\x00${unsigned(offset)}`;

export const i32 = {
  constant: (value: number): Code => `\x41${signed(value)}`,
  load: (address: Code, offset: number): Code => `${address}\x28${accessAt(offset)}`,
  store: (address: Code, offset: number, value: Code): Code => `${address}${value}\x36${accessAt(offset)}`,
  /** Yes, no, condition. */
  select: plain("\x1b"),
  less: plain("\x48"),
  add: plain("\x6a"),
  and: plain("\x71"),
  shiftLeft: plain("\x74"),
  shiftRightSigned: plain("\x75"),
  shiftRight: plain("\x76"),
  wrap: plain("\xa7"),
};

export const i64 = {
  constant: (value: number): Code => `\x42${signed(value)}`,
  load: (address: Code, offset: number): Code => `${address}\x29${accessAt(offset)}`,
  store: (address: Code, offset: number, value: Code): Code => `${address}${value}\x37${accessAt(offset)}`,
  or: plain("\x84"),
  shiftLeft: plain("\x86"),
  shiftRight: plain("\x88"),
  extend: plain("\xad"),
  extendSigned: plain("\xac"),
  join: (low: Code, high: Code): Code => i64.or(i64.extend(low), i64.shiftLeft(i64.extend(high), i64.constant(32))),
};

export const v128 = {
  constant: (buffer: ArrayBuffer): Code => `\xfd\x0c${bytes(...new Uint8Array(buffer))}`,
  load: (address: Code, offset: number): Code => `${address}\xfd\x00${accessAt(offset)}`,
  loadSplat: (address: Code, offset: number): Code => `${address}\xfd\x09${accessAt(offset)}`,
  store: (address: Code, offset: number, value: Code): Code => `${address}${value}\xfd\x0b${accessAt(offset)}`,
  /** Picks four of the eight dwords of two vectors. */
  shuffle: (...dwords: number[]): Operation =>
    simd(13, dwords.map((dword) => bytes(dword * 4, dword * 4 + 1, dword * 4 + 2, dword * 4 + 3)).join("")),
  splat: simd(17),
  lane: (vector: Code, lane: number): Code => `${vector}\xfd\x1b${bytes(lane)}`,
  withLane: (vector: Code, lane: number, value: Code): Code => `${vector}${value}\xfd\x1c${bytes(lane)}`,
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
};

const sized = (code: Code): Code => unsigned(code.length) + code;
const list = (items: readonly Code[]): Code => unsigned(items.length) + items.join("");
const section = (id: number, items: readonly Code[]): Code => bytes(id) + sized(list(items));

export const call = (index: number, operands: Code): Code => `${operands}\x10${unsigned(index)}`;

/** Calls entry `index` of the table. */
export const callEntry = (index: Code, operands: Code): Code => `${operands}${index}\x11\x00\x00`;

export type Compiled = (...operands: number[]) => number;

/** A function from int32s to an int32. */
export interface Definition {
  name: string;
  parameters: number;
  /** The types of the variables after its parameters. */
  locals: readonly Code[];
  body: Code;
}

export interface Imports {
  memory: WebAssembly.Memory;
  /** Each instance keeps its own copy of a table, so only one that calls entries should take it. */
  table?: WebAssembly.Table;
  /** Function 0. */
  callback?: (operand: number) => number;
}

const importOf = (name: keyof Imports, description: Code): Code => sized("wave") + sized(name) + description;

const codeOf = ({ locals, body }: Definition): Code => sized(`${list(locals.map((type) => `\x01${type}`))}${body}\x0b`);

/** `entryParameters` is how many the table's entries take. */
export function instantiate(
  definitions: readonly Definition[],
  entryParameters: number,
  imports: Imports,
): Record<string, Compiled> {
  const counts = [...new Set([entryParameters, 1, ...definitions.map(({ parameters }) => parameters)])];
  const typeOf = (parameters: number): Code => bytes(counts.indexOf(parameters));
  const imported = [importOf("memory", bytes(2, 0, 0))];
  if (imports.table !== undefined) imported.push(importOf("table", bytes(1, 0x70, 0, 0)));
  if (imports.callback !== undefined) imported.push(importOf("callback", bytes(0) + typeOf(1)));
  const first = Number(imports.callback !== undefined);
  const types = counts.map((count) => `\x60${sized(I32.repeat(count))}${sized(I32)}`);
  const functions = definitions.map(({ parameters }) => typeOf(parameters));
  const exported = definitions.map(({ name }, index) => sized(name) + bytes(0) + unsigned(first + index));
  const sections = section(1, types) + section(2, imported) + section(3, functions) + section(7, exported);
  const text = `\0asm\x01\0\0\0${sections}${section(10, definitions.map(codeOf))}`;
  const module = new WebAssembly.Module(binaryOf(text));
  return new WebAssembly.Instance(module, { wave: { ...imports } }).exports as Record<string, Compiled>;
}

function binaryOf(text: Code): Uint8Array<ArrayBuffer> {
  const binary = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) binary[index] = text.charCodeAt(index);
  return binary;
}
