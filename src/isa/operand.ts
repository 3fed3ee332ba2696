/**
 * An operand is one number: a `Reg` code, and its width in dwords. Codes are the same on every chip;
 * the encoder maps those that moved between generations.
 */
export type Operand = number;

export enum Reg {
  /** s0 to s105. */
  S0 = 0,
  VccLo = 106,
  VccHi = 107,
  /** ttmp0 to ttmp15. */
  Ttmp0 = 108,
  M0 = 124,
  Null = 125,
  ExecLo = 126,
  ExecHi = 127,
  /** Inline integers: 0 to 64 count up from here, and -1 to -16 from 193. */
  Zero = 128,
  FlatScratchBaseLo = 230,
  FlatScratchBaseHi = 231,
  SharedBase = 235,
  SharedLimit = 236,
  PrivateBase = 237,
  PrivateLimit = 238,
  PopsExitingWaveId = 239,
  /** Inline floats: 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi). */
  Half = 240,
  /** With `Feature.Literal64`: the value is `Instruction.literal` and `literalHigh`. */
  Literal64 = 249,
  Vccz = 251,
  Execz = 252,
  Scc = 253,
  LdsDirect = 254,
  /** The value is `Instruction.literal`. */
  Literal = 255,
  /** v0 to v1023. */
  V0 = 256,
  /** a0 to a255. */
  A0 = 1280,
  FlatScratchLo = 1536,
  FlatScratchHi = 1537,
  XnackMaskLo = 1538,
  TbaLo = 1540,
  TmaLo = 1542,
}

/** An operand that is absent, or `off`. */
export const NONE: Operand = 0;

export const operand = (code: number, dwords = 1): Operand => code | (dwords << 12);
export const codeOf = (value: Operand): number => value & 0xfff;
export const dwordsOf = (value: Operand): number => value >> 12;
export const sgpr = (index: number, dwords = 1): Operand => operand(index, dwords);
export const vgpr = (index: number, dwords = 1): Operand => operand(Reg.V0 + index, dwords);
export const isVgpr = (value: Operand): boolean => codeOf(value) >= Reg.V0 && codeOf(value) < Reg.A0;
