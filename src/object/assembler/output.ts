import { WavecError } from "../../error.ts";
import { type Section, SectionType } from "../elf.ts";

const MAX_STORED_BYTES = 2 ** 28;

export function checkStoredSize(bytes: number): void {
  if (bytes > MAX_STORED_BYTES) throw new WavecError(`code and data may have ${MAX_STORED_BYTES} bytes at most`);
}

/** Adds zeros to a section, and returns where they start. Its `bytes` may have room beyond its `size`. */
export function grow(section: Section, count: number): number {
  const start = section.size;
  section.size += count;
  if (section.type === SectionType.NoBits || section.size <= section.bytes.length) return start;
  checkStoredSize(section.size);
  const bytes = new Uint8Array(Math.max(section.size, 2 * start));
  bytes.set(section.bytes);
  section.bytes = bytes;
  return start;
}

function checkStorable(section: Section): void {
  if (section.type === SectionType.NoBits) throw new WavecError(`${section.name} can hold only zeros`);
}

export function appendBytes(section: Section, bytes: Uint8Array): void {
  checkStorable(section);
  const at = grow(section, bytes.length);
  section.bytes.set(bytes, at);
}

export function appendWords(section: Section, words: Int32Array, count: number): void {
  checkStorable(section);
  const at = grow(section, 4 * count);
  for (let index = 0; index < 4 * count; index++) section.bytes[at + index] = words[index >> 2] >> (8 * index);
}

/** Stores the low `width` bytes of a number. */
export function store(section: Section, at: number, width: number, value: bigint): void {
  if (value !== 0n) checkStorable(section);
  for (let index = 0; index < width; index++) section.bytes[at + index] = Number((value >> BigInt(8 * index)) & 0xffn);
}

/** Appends `bytes` bytes that repeat a number of `width` bytes. */
export function appendPattern(section: Section, bytes: number, width: number, value: bigint): void {
  const at = grow(section, bytes);
  if (bytes === 0 || value === 0n) return;
  store(section, at, width, value);
  for (let done = width; done < bytes; done *= 2)
    section.bytes.copyWithin(at + done, at, at + Math.min(done, bytes - done));
}

/** Whether a number fits, as a signed or an unsigned one. */
export const fits = (value: bigint, width: number): boolean =>
  BigInt.asIntN(8 * width, value) === value || BigInt.asUintN(8 * width, value) === value;
