// What the calling convention fixes, and what one function turns out to need of registers and stack.

import { Feature } from "../isa/features.ts";
import { Reg } from "../isa/operand.ts";
import type { Target } from "../isa/target.ts";
import { alignUp } from "../numbers.ts";
import type { Shader } from "../object/program.ts";

export const SCRATCH_RESOURCE = 0;
/** Where a chained shader is passed it. */
export const CHAINED_RESOURCE = 48;
export const RETURN_ADDRESS = 30;
export const STACK_POINTER = 32;
export const FRAME_POINTER = 33;
/** A function's pair of SGPRs for swaps, large offsets and long branches. A kernel takes the first pair it leaves. */
export const FUNCTION_SPARE = 28;
/** Takes its place where that holds arguments. */
export const OTHER_SPARE = 34;
export const STACK_ALIGNMENT = 16;
/** Arguments and results take v0 on; a call's last one is the work-item ids. */
export const WORKITEM_IDS = 31;
const FIRST_SAVED_VGPR = 40;
/** Where AGPRs share the file. Elsewhere a callee saves none. */
export const FIRST_SAVED_AGPR = 32;
const WHOLE_WAVE_ROOM = 2;
const FEWEST_VGPRS = 64;

/** A callee gives it back as it found it. */
export function isCalleeSaved(code: number): boolean {
  if (code >= Reg.V0) return code - Reg.V0 >= FIRST_SAVED_VGPR && (code & 8) !== 0;
  if (code < 40) return code >= STACK_POINTER;
  return code >= 96 ? code < Reg.VccLo : (code & 8) === 0;
}

/** The same, in a call with so many VGPRs of results. */
export const outlivesCall = (code: number, results: number): boolean =>
  isCalleeSaved(code) && (code < Reg.V0 || code >= Reg.V0 + results);

export class Frame {
  /** The hardware starts it: a kernel or a shader. */
  readonly isKernel: boolean;
  shader: Shader | null = null;
  /** Scratch is reached through the buffer resource in `scratchResource`, and stack pointers count bytes of the whole wave. */
  readonly usesBuffer: boolean;
  /** What a lane's byte is in a stack pointer. */
  readonly stackScale: number;
  hasCalls = false;
  /** It ends by jumping to another function, which needs no frame around it. */
  hasTailCalls = false;
  /** It jumps to a chained shader, which finds scratch as it was set up here. */
  chainsOn = false;
  initializesExec = false;
  hasDynamicStack = false;
  /** Flat instructions may reach private memory. */
  usesFlatScratch = false;
  usesLds = false;
  /** Bytes a lane: incoming stack arguments, then allocas, then spills. */
  size = 0;
  /** The `KernelInput` bits that it uses. */
  inputs = 0;
  /** How many dwords of a kernel's arguments arrive in SGPRs. */
  preloaded = 0;

  /** How many registers of each file it may use, reserved ones included. */
  maxSgprs: number;
  maxVgprs: number;
  maxAgprs = 0;
  private fewestVgprs = FEWEST_VGPRS;
  /** One past the highest that allocation used. */
  sgprs = 0;
  vgprs = 0;
  usesVcc = false;
  /** The callee-saved registers that it writes, as `Reg` codes. */
  clobbered: number[] = [];
  /** The VGPRs of its own result, and of the largest result of its calls. None of those is saved by its callee. */
  returnedVgprs = 0;
  receivedVgprs = 0;
  /** SGPRs that it must keep clear of, or save whether it writes them or not, for a convention other than C's. */
  avoided: Set<number> | null = null;
  alsoSaved: readonly number[] = [];
  functionSpare = FUNCTION_SPARE;
  /** Lanes of whole-wave VGPRs that hold SGPRs: those lent to inline assembly, and then spilled ones. */
  scalarSlots = 0;
  /** Slots of spilled vector values. The first `agprSlots` are the last of `agprs`, and the rest start at an offset. */
  vectorSlots = 0;
  agprSlots = 0;
  spillOffset = 0;
  spilledSgprs = 0;
  spilledVgprs = 0;
  /** VGPRs that are kept out of allocation for `scalarSlots`, and for the SGPRs that a callee saves. */
  wholeWaveVgprs = 0;
  /** Around calls, how many callee-saved VGPRs lie below them. */
  private skippedVgprs = 0;
  /** The `Reg` codes that inline assembly writes by name. */
  readonly named: number[] = [];
  /** The first this many of those hold values that matter outside exec, and start at a multiple of the alignment. */
  pinnedVgprs = 0;
  pinAlignment = 1;
  /** Which of those carries values between AGPRs, or -1. A chip with no move between AGPRs takes the next one too. */
  transitVgpr = -1;
  /** SGPRs that a shader keeps out of allocation for the mask of its live lanes. */
  liveMaskSgprs = 0;
  /** VGPRs that the wave must own beyond those it uses. */
  paddingVgprs = 0;
  /** One past the highest AGPR. Those of inline assembly come first, then the allocated ones, then spill slots. */
  agprs = 0;
  /** One past the highest SGPR outside allocation that inline assembly uses. */
  namedSgprs = 0;

  constructor(target: Target, isKernel: boolean, maxSgprs: number, maxVgprs: number) {
    this.isKernel = isKernel;
    this.usesBuffer = !target.has(Feature.FlatScratch);
    this.stackScale = this.usesBuffer ? target.waveSize : 1;
    this.maxSgprs = maxSgprs;
    this.maxVgprs = maxVgprs;
  }

  /** Moves the stack pointer, and so needs a frame pointer of its own. */
  get movesStack(): boolean {
    return this.hasCalls || this.hasDynamicStack;
  }

  /** In bytes. In a small file, the operands of a wider load could leave no aligned run for its result. */
  get widestScalarLoad(): number {
    return this.maxSgprs < 72 ? 32 : 64;
  }

  /** The SGPR that frame offsets count from, or -1 in a kernel, whose frame starts at 0. */
  get base(): number {
    if (this.isKernel) return -1;
    return this.movesStack ? FRAME_POINTER : STACK_POINTER;
  }

  /** The first of four SGPRs. A shader's arguments have the lowest ones, so it takes the last that calls preserve. */
  get scratchResource(): number {
    if (this.shader === null) return SCRATCH_RESOURCE;
    let first = (this.maxSgprs - 4) & ~3;
    while (this.hasCalls && !isCalleeSaved(first)) first -= 4;
    return first;
  }

  /** Some chips check 16-bit image data against the wave's registers as if it were 32-bit. */
  allowForUnpackedData(): void {
    this.paddingVgprs = 2;
    this.maxVgprs = Math.min(this.maxVgprs, 256 - this.paddingVgprs);
  }

  /** Lets allocation use a register that inline assembly names, if that can be arranged. */
  admit(code: number): boolean {
    if (code >= Reg.V0) this.raiseVgprs(code - Reg.V0 + 1 + WHOLE_WAVE_ROOM);
    return this.isAllocatable(code);
  }

  /** Whether an SGPR holds nothing that inline assembly must leave as it is. */
  mayOverwrite(code: number): boolean {
    if (this.shader !== null || this.isAllocatable(code)) return false;
    if (this.isKernel && !this.movesStack) return code >= SCRATCH_RESOURCE + 4;
    return (code & ~1) === this.functionSpare;
  }

  /** Where AGPRs share the file, they leave fewer VGPRs, though never too few for those that inline assembly names. */
  admitAgprs(count: number, target: Target): boolean {
    const more = Math.max(alignUp(count, 4) - alignUp(this.agprs, 4), 0);
    if (more > 0 && target.has(Feature.UnifiedRegisterFile) && this.maxVgprs < 256)
      this.maxVgprs = Math.max(this.maxVgprs - more, Math.min(this.maxVgprs, this.fewestVgprs));
    this.agprs = Math.max(this.agprs, count);
    return count <= 256;
  }

  /** How many more AGPRs it may take, from an even one on. Calls would overwrite them. */
  get freeAgprs(): number {
    return this.hasCalls ? 0 : Math.max(this.maxAgprs - alignUp(this.agprs, 2), 0);
  }

  /** The `Reg` code of `transitVgpr`. */
  get transit(): number {
    return Reg.V0 + this.wholeWaveVgpr(this.transitVgpr);
  }

  allocate(bytes: number, alignment: number): number {
    const offset = alignUp(this.size, alignment);
    this.size = offset + bytes;
    return offset;
  }

  /** Whether allocation may use a register. */
  isAllocatable(code: number): boolean {
    if (code >= Reg.A0) return code - Reg.A0 < this.maxAgprs;
    if (code >= Reg.V0) {
      const index = code - Reg.V0;
      if (!this.hasCalls) return index < this.maxVgprs - this.wholeWaveVgprs;
      return index < this.maxVgprs && !this.isWholeWaveAroundCalls(code);
    }
    if (code >= Reg.VccLo) return code <= Reg.VccHi;
    if (
      this.shader !== null
        ? code >= this.scratchResource - 2 - this.liveMaskSgprs
        : this.usesBuffer && code < SCRATCH_RESOURCE + 4
    )
      return false;
    if (this.isKernel && !this.movesStack) return code < (this.maxSgprs & ~1) - 2;
    const reserved = code === STACK_POINTER || code === FRAME_POINTER || (code & ~1) === this.functionSpare;
    return code < this.maxSgprs && !reserved && this.avoided?.has(code) !== true;
  }

  private isWholeWaveAroundCalls(code: number): boolean {
    const rank = isCalleeSaved(code) ? savedVgprsBelow(code - Reg.V0) - this.skippedVgprs : -1;
    return rank >= 0 && rank < this.wholeWaveVgprs;
  }

  /** The first SGPR of the spare pair. It is known after allocation. */
  get spare(): number {
    return this.isKernel && !this.movesStack ? alignUp(this.sgprs, 2) : this.functionSpare;
  }

  /** The number of a whole-wave VGPR. Around calls they are the first callee-saved ones, else the first left over. */
  wholeWaveVgpr(index: number): number {
    if (!this.hasCalls) return alignUp(this.vgprs, this.pinAlignment) + index;
    const rank = index + this.skippedVgprs;
    return FIRST_SAVED_VGPR + (rank >> 3) * 16 + (rank & 7);
  }

  /** Sets whole-wave VGPRs aside, clear of those that inline assembly names. */
  reserveWholeWave(count: number): void {
    this.wholeWaveVgprs = count;
    const isInTheWay = (code: number): boolean => code >= Reg.V0 && this.isWholeWaveAroundCalls(code);
    while (this.hasCalls && this.named.some(isInTheWay)) this.skippedVgprs += 8;
  }

  /** Makes sure of VGPRs that the convention passes values in, and of whole-wave ones above them. */
  makeRoomFor(count: number): void {
    this.passesIn(count - 1);
    this.raiseVgprs(this.hasCalls ? this.wholeWaveVgpr(7) + 1 : count + WHOLE_WAVE_ROOM);
  }

  private raiseVgprs(count: number): void {
    this.fewestVgprs = Math.max(this.fewestVgprs, Math.min(count, 256));
    this.maxVgprs = Math.max(this.maxVgprs, Math.min(count, 256));
  }

  /** Keeps the whole-wave VGPRs above a VGPR in which it takes or passes a value. */
  passesIn(index: number): void {
    if (index >= FIRST_SAVED_VGPR) this.skippedVgprs = Math.max(this.skippedVgprs, (savedVgprsBelow(index) & ~7) + 8);
  }
}

const savedVgprsBelow = (index: number): number => ((index - FIRST_SAVED_VGPR) >> 4) * 8 + (index & 7);
