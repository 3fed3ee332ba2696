// The layouts of `Instruction.control`, the same on every chip, and of the immediates that have fields.
import type { Target } from "./target.ts";

/** A run of bits. `DPP.rowMask.get(control)` reads one; `DPP.rowMask.of(15) | ...` builds a value. */
export class BitField {
  readonly shift: number;
  /** Its largest value. */
  readonly max: number;

  constructor(shift: number, width: number) {
    this.shift = shift;
    this.max = 2 ** width - 1;
  }

  get(bits: number): number {
    return (bits >>> this.shift) & this.max;
  }

  of(value: number): number {
    return (value & this.max) << this.shift;
  }

  /** `bits`, with this field replaced. */
  set(bits: number, value: number): number {
    return (bits & ~(this.max << this.shift)) | this.of(value);
  }
}

const field = (shift: number, width = 1): BitField => new BitField(shift, width);

/** With `Encoding.Dpp16` and `Vop3Dpp16`. */
export const DPP = {
  /** A `DppPattern`, plus its argument. */
  pattern: field(0, 9),
  fetchInactive: field(10),
  /** A lane with no source reads 0, rather than be left unwritten. */
  boundControl: field(11),
  bankMask: field(16, 4),
  rowMask: field(20, 4),
};

export enum DppPattern {
  /** Plus two bits for each lane of a quad. */
  QuadPerm = 0,
  /** Each of these three plus 1 to 15. */
  RowShl = 0x100,
  RowShr = 0x110,
  RowRor = 0x120,
  WaveShl1 = 0x130,
  WaveRol1 = 0x134,
  WaveShr1 = 0x138,
  WaveRor1 = 0x13c,
  RowMirror = 0x140,
  RowHalfMirror = 0x141,
  RowBcast15 = 0x142,
  RowBcast31 = 0x143,
  /** Plus a lane; `row_newbcast` on gfx90a and gfx942. */
  RowShare = 0x150,
  RowXmask = 0x160,
}

export const packDpp = (pattern: number, rowMask = 15, bankMask = 15, boundControl = false): number =>
  pattern | DPP.rowMask.of(rowMask) | DPP.bankMask.of(bankMask) | DPP.boundControl.of(Number(boundControl));

/** With `Encoding.Dpp8` and `Vop3Dpp8`. */
export const DPP8 = {
  /** Three bits for each of eight lanes. */
  lanes: field(0, 24),
  fetchInactive: field(24),
};

export enum SdwaSelect {
  Byte0,
  Byte1,
  Byte2,
  Byte3,
  Word0,
  Word1,
  Dword,
}

/** What becomes of the destination's other bits. */
export enum SdwaUnused {
  Pad,
  SignExtend,
  Preserve,
}

/** With `Encoding.Sdwa`. Fields of operands that the operation lacks are ignored. */
export const SDWA = {
  dstSelect: field(0, 3),
  dstUnused: field(3, 2),
  src0Select: field(8, 3),
  src0SignExtend: field(11),
  src1Select: field(16, 3),
  src1SignExtend: field(19),
};

export const packSdwa = (dst: SdwaSelect, unused: SdwaUnused, src0: SdwaSelect, src1 = SdwaSelect.Dword): number =>
  SDWA.dstSelect.of(dst) | SDWA.dstUnused.of(unused) | SDWA.src0Select.of(src0) | SDWA.src1Select.of(src1);

export enum ImageDim {
  D1,
  D2,
  D3,
  Cube,
  D1Array,
  D2Array,
  D2Msaa,
  D2MsaaArray,
}

/** With `Format.Image`. `tfe` and the cache bits are `MemoryModifier`s. */
export const IMAGE = {
  dmask: field(0, 4),
  /** From gfx10 on. */
  dim: field(4, 3),
  unorm: field(7),
  /** Before gfx10: the image is an array or a cube. */
  da: field(8),
  r128: field(9),
  a16: field(10),
  d16: field(11),
  lwe: field(12),
};

/** With `Format.Mtbuf`: from gfx10 on one number, and before that its two parts. */
export const BUFFER_FORMAT = { unified: field(0, 7), data: field(0, 4), numeric: field(4, 3) };

export enum ExportTarget {
  Mrt0 = 0,
  MrtZ = 8,
  Null = 9,
  Position0 = 12,
  Primitive = 20,
  DualSourceBlend0 = 21,
  Parameter0 = 32,
}

/** With `Format.Export`. A channel is enabled where its source isn't `NONE`; compressed, a register is named twice. */
export const EXPORT = {
  target: field(0, 6),
  compressed: field(6),
  done: field(7),
  validMask: field(8),
  rowEnable: field(9),
};

/** With `Format.Vintrp`, `Vinterp` and `LdsDirect`, and the VOP3 interpolations. */
export const INTERP = {
  attribute: field(0, 6),
  channel: field(6, 2),
  /** The attribute's upper half. */
  high: field(8),
  /** What `v_interp_mov_f32` reads: 0 for p10, 1 for p20, 2 for p0. */
  parameter: field(9, 2),
  waitExp: field(11, 3),
  waitVaVdst: field(14, 4),
  waitVmVsrc: field(18),
};

/** With MFMA operations. For f64, `blgp` holds the three negations. */
export const MFMA = { cbsz: field(0, 3), abid: field(3, 4), blgp: field(7, 3) };

/** With WMMA operations. */
export const WMMA = {
  indexKey: field(0, 2),
  reuseA: field(2),
  reuseB: field(3),
  formatA: field(4, 3),
  formatB: field(7, 3),
  scaleRowA: field(10),
  scaleRowB: field(11),
  scaleFormatA: field(12, 2),
  scaleFormatB: field(14, 2),
};

/** With `Format.Smem`. */
export const SMEM = {
  /** The number that a prefetch or a probe has in place of data. */
  argument: field(0, 7),
  /** gfx9 has two encodings of a register offset plus 0; this is the one that spells the 0 out. */
  bothOffsets: field(7),
};

/** The immediate of `s_getreg` and `s_setreg`. */
export const HWREG = { id: field(0, 6), offset: field(6, 5), sizeMinusOne: field(11, 5) };

export enum HardwareRegister {
  Mode = 1,
  Status = 2,
  TrapStatus = 3,
  /** gfx9 to gfx11. */
  MemoryBases = 15,
  /** From gfx10 on. */
  FlatScratchLo = 20,
  FlatScratchHi = 21,
  ShaderCycles = 29,
}

export const packHwreg = (id: number, offset = 0, size = 32): number =>
  HWREG.id.of(id) | HWREG.offset.of(offset) | HWREG.sizeMinusOne.of(size - 1);

/** The immediate of `s_sendmsg` before gfx11. From then on it is the message alone, in eight bits. */
export const SENDMSG = { message: field(0, 4), operation: field(4, 3), stream: field(8, 2) };

export enum Message {
  Interrupt = 1,
  /** Before gfx11. */
  Gs = 2,
  GsDone = 3,
  GetDoorbell = 10,
  /** From gfx11 on. */
  // biome-ignore lint/suspicious/noDuplicateEnumValues: the hardware reuses the number
  DeallocVgprs = 3,
  ReturnDoorbell = 128,
  ReturnRealtime = 131,
}

/** The immediate of `s_waitcnt_depctr` (`s_wait_alu`). A field at its largest waits for nothing. */
export const DEPCTR = {
  holdCnt: field(7),
  saSdst: field(0),
  vaVdst: field(12, 4),
  vaSdst: field(9, 3),
  vaSsrc: field(8),
  vaVcc: field(1),
  vmVsrc: field(2, 3),
};

/** Lower a field of this by `set`. */
export const DEPCTR_NO_WAIT = 0xffff;

/** The immediate of `s_delay_alu`. `skip` is 0 for the same instruction, 1 for the next, and so on up to 5. */
export const DELAY_ALU = { first: field(0, 4), skip: field(4, 3), second: field(7, 4) };

export enum AluDelay {
  None = 0,
  /** Up to 4 instructions back. */
  Valu1 = 1,
  /** Up to 3 back. */
  Transcendental1 = 5,
  FmaAccumulate1 = 8,
  /** Up to 3 cycles. */
  SaluCycle1 = 9,
}

/** The immediate of gfx12's `s_wait_loadcnt_dscnt` and `s_wait_storecnt_dscnt`. */
export const COMBINED_WAIT = { ds: field(0, 6), memory: field(8, 6) };

/** The counters of `s_waitcnt`. */
export interface Waitcnt {
  vm: number;
  exp: number;
  lgkm: number;
}

/** The largest count of each, which waits for nothing. */
export const waitcntLimits = (target: Target): Waitcnt => unpackWaitcnt(target, 0xffff);

/** Counts past a counter's limit, `Infinity` included, wait for nothing. */
export function packWaitcnt(target: Target, vm: number, exp: number, lgkm: number): number {
  const { generation } = target;
  const vmBits = Math.min(vm, generation >= 9 ? 63 : 15);
  const expBits = Math.min(exp, 7);
  const lgkmBits = Math.min(lgkm, generation >= 10 ? 63 : 15);
  if (generation >= 11) return expBits | (lgkmBits << 4) | (vmBits << 10);
  return (vmBits & 15) | (expBits << 4) | (lgkmBits << 8) | ((vmBits >> 4) << 14);
}

export function unpackWaitcnt(target: Target, immediate: number): Waitcnt {
  const { generation } = target;
  if (generation >= 11) return { vm: (immediate >> 10) & 63, exp: immediate & 7, lgkm: (immediate >> 4) & 63 };
  const vmHigh = generation >= 9 ? (immediate >> 14) & 3 : 0;
  const lgkm = (immediate >> 8) & (generation >= 10 ? 63 : 15);
  return { vm: (immediate & 15) | (vmHigh << 4), exp: (immediate >> 4) & 7, lgkm };
}
