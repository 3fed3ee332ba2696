import type { Form } from "./forms.ts";

/** Names an operation on every chip. See `mnemonic`. */
export type Mnemonic = number;

const ids = new Map<string, Mnemonic>();
const names: string[] = [];

/**
 * The id of an operation, by its canonical name: gfx1100's spelling, or for what gfx1100 lacks, that of the newest
 * chip that has it. Loads no table, so it suits constants at the top of a file.
 */
export function mnemonic(name: string): Mnemonic {
  let id = ids.get(name);
  if (id === undefined) {
    id = names.push(name) - 1;
    ids.set(name, id);
  }
  return id;
}

export const canonicalName = (id: Mnemonic): string => names[id];

/** Maps an operation to the one whose name `respell` makes of its own. Each name is worked out once. */
export function respelling(respell: (name: string) => string): (id: Mnemonic) => Mnemonic {
  const known: Mnemonic[] = [];
  return (id) => (known[id] ??= mnemonic(respell(names[id])));
}

/** The family of encodings. For a vector ALU operation, that of its shortest form. */
export enum Format {
  Sop1,
  Sop2,
  Sopk,
  Sopc,
  Sopp,
  Smem,
  Vop1,
  Vop2,
  Vopc,
  Vop3,
  Vop3p,
  Vintrp,
  Vinterp,
  LdsDirect,
  Ds,
  Flat,
  Global,
  Scratch,
  Mubuf,
  Mtbuf,
  Image,
  Export,
}

/** How an operand's bits are read, which decides what its inline constants and literals mean. */
export enum DataType {
  /** Registers only: descriptors, addresses, memory data, matrices. */
  Raw,
  B16,
  B32,
  B64,
  /** As B64, but a 32-bit literal is sign-extended. */
  I64,
  F16,
  BF16,
  F32,
  F64,
  PackedB16,
  PackedF16,
  PackedBF16,
  PackedF32,
  /** One bit a lane: as wide as the wave. */
  LaneMask,
}

/** Kinds of operand, as bits. */
export enum Kind {
  /** Also vcc, exec, m0 and the like. */
  Sgpr = 1 << 0,
  Vgpr = 1 << 1,
  Agpr = 1 << 2,
  Constant = 1 << 3,
  Literal = 1 << 4,
  LdsDirect = 1 << 5,
}

export interface OperandInfo {
  readonly type: DataType;
  /** In the target's wave size; 0 where the instruction's other fields decide. */
  readonly dwords: number;
  /** The `Kind`s that it can be in the operation's most general encoding. */
  readonly kinds: number;
  /** Has no field of its own: a tied destination, vcc, or the literal of `fmamk` and its kin. */
  readonly implied: "tied" | "vcc" | "literal" | null;
  /** With `Feature.True16`, it is half a VGPR, and `Modifier.OpSel` says which. */
  readonly isHalf: boolean;
}

/** Bits of `Opcode.flags`. */
export enum OpcodeFlag {
  ReadsScc = 1 << 0,
  WritesScc = 1 << 1,
  /** Other than through an operand. Every vector instruction that obeys exec reads it. */
  ReadsExec = 1 << 2,
  WritesExec = 1 << 3,
  ReadsM0 = 1 << 4,
  Load = 1 << 5,
  Store = 1 << 6,
  /** Load and Store are set too. */
  Atomic = 1 << 7,
  /** Has a `target`. */
  Branch = 1 << 8,
  /** Never goes on to the next instruction. */
  NoFallThrough = 1 << 9,
  /** The last source, or a memory operation's data, is the destination's old value, in the same register. */
  TiedDestination = 1 << 10,
  Transcendental = 1 << 11,
  Matrix = 1 << 12,
  Dot = 1 << 13,
  /** Does 64-bit float arithmetic or conversion. */
  Double = 1 << 14,
  /** Writes its first source too, as `v_swap_b32` does. */
  WritesSource = 1 << 15,
  WritesM0 = 1 << 16,
}

/** One operation on one target. */
export interface Opcode {
  readonly id: Mnemonic;
  /** As this chip spells it, without an encoding suffix. */
  readonly name: string;
  readonly format: Format;
  readonly flags: number;
  readonly dst: OperandInfo | null;
  readonly sdst: OperandInfo | null;
  /** Matches `Instruction.sources`; null for a slot of the format that this operation leaves empty. */
  readonly sources: readonly (OperandInfo | null)[];
  /** The opcode field's value in its own format. */
  readonly code: number;
  /** The `Modifier`s that a vector ALU operation takes in its most general encoding. */
  readonly modifiers: number;
  /** What a plain use has: `OpSelHi` on each source of packed math. */
  readonly defaultModifiers: number;
  /** Its opcode in a VOPD pair, or -1. */
  readonly dualCode: number;
  /** The row's traits that hold on this chip, with their values; tables/README.md lists them. */
  readonly traits: ReadonlyMap<string, string>;
  /** By `Encoding`; `formOf` fills it. */
  readonly forms: (Form | null | undefined)[];
  /** What `kindsOf` and `traitsOf` say of it; 0 until they first see it. */
  syncKinds: number;
  syncTraits: number;
}
