// What a shader does with each dword that it is given.
import type { Intrinsic } from "../../ir/intrinsics.ts";

/** Bits of `Input.uses`. */
export enum Use {
  Integer = 1 << 0,
  Float = 1 << 1,
  Half = 1 << 2,
  /** It decides an address, so it had better be small. */
  Index = 1 << 3,
  /** It is declared as a pointer. */
  Address = 1 << 4,
  // The first dword of one of these:
  Pointer = 1 << 5,
  Buffer = 1 << 6,
  Image = 1 << 7,
  Sampler = 1 << 8,
  // How a buffer is accessed:
  Indexed = 1 << 9,
  Interleaved = 1 << 10,
  // What the hardware supplies:
  Primitives = 1 << 11,
  GroupInfo = 1 << 12,
  Scratch = 1 << 13,
  /** A pointer that is also its own upper half. */
  Doubled = 1 << 14,
  Resource = Pointer | Buffer | Image | Sampler | Scratch,
}

/** A dword in a register or in memory. A pointer or descriptor has the dwords behind it as children. */
export class Input {
  readonly parent: Input | null;
  /** In bytes. */
  readonly offset: number;
  readonly children = new Map<number, Input>();
  uses = 0;
  /** If it is an element of an array, the bytes from one to the next. */
  readonly stride: number;
  /** Dwords that the code tests it against. */
  readonly constants: number[] = [];
  /** For a pointer of 32 bits, the rest of the address. */
  addressHigh: number | undefined;
  /** For an image. */
  readonly operations = new Set<Intrinsic>();
  hasWideAtomics = false;

  constructor(parent: Input | null = null, offset = 0, stride = 0) {
    this.stride = stride;
    this.parent = parent;
    this.offset = offset;
  }

  child(offset: number, stride = 0): Input {
    const key = stride * 2 ** 32 + offset;
    const child = this.children.get(key) ?? new Input(this, offset, stride);
    this.children.set(key, child);
    return child;
  }

  has(use: Use): boolean {
    return (this.uses & use) !== 0;
  }
}

/** A way in which a dword of a value comes about: an input, plus `offset`, plus some multiple of `stride`. */
export interface Origin {
  readonly input: Input | null;
  readonly offset: number;
  readonly stride: number;
  /** How far the input has been shifted right. */
  readonly shift: number;
  /** It is the input or the constant itself. */
  readonly isExact: boolean;
}

/** Several, where paths join. */
export type Dword = readonly Origin[];

export const constant = (offset: number): Origin => ({ input: null, offset, stride: 0, shift: 0, isExact: true });
export const copyOf = (input: Input): Origin => ({ ...constant(0), input });

export const UNKNOWN: Origin = { ...constant(0), stride: 1, isExact: false };
export const UNDEFINED: Dword = [];

export const constantIn = (dword: Dword | undefined): number | undefined =>
  dword?.length === 1 && dword[0].input === null && dword[0].isExact ? dword[0].offset : undefined;

export function mark(dword: Dword | undefined, use: Use): void {
  for (const { input } of dword ?? UNDEFINED) if (input !== null) input.uses |= use;
}
