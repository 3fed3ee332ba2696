// Code for the stack: spills, and what a function does on entry and before it returns.

import { HardwareRegister, packHwreg } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { Format } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, operand, Reg, sgpr, vgpr } from "../../isa/operand.ts";
import { tabulate } from "../../lists.ts";
import { FIRST_CHAINED_VGPR } from "../../lower/module/shader.ts";
import { alignUp } from "../../numbers.ts";
import { layoutOf } from "../../object/kernel-inputs.ts";
import { KernelInput } from "../../object/program.ts";
import { FRAME_POINTER, SCRATCH_RESOURCE, STACK_ALIGNMENT, STACK_POINTER } from "../frame.ts";
import { memoryOp, Transfer } from "../memory-ops.ts";
import { Bank, type Inst, Kind, type MachineFunction } from "../mir.ts";
import { S, V } from "../mnemonics.ts";
import { setUpShaderScratch } from "./shader-scratch.ts";
import type { Writer } from "./writer.ts";

const ZERO = operand(Reg.Zero);
const SP = sgpr(STACK_POINTER);
const FP = sgpr(FRAME_POINTER);

const largestOffset = ({ frame, target }: Writer): number =>
  (frame.usesBuffer ? target.bufferOffsets : target.scratchOffsets).max;

/** Stores or loads VGPRs at an offset from a stack register, or from nothing if that is -1. */
export function accessStack(w: Writer, transfer: Transfer, register: Operand, base: number, offset: number): void {
  const { target, frame } = w;
  const own = offset & largestOffset(w);
  let start = base < 0 ? NONE : sgpr(base);
  if (own !== offset || (base < 0 && !frame.usesBuffer && !target.has(Feature.ScratchWithoutAddress))) {
    const rest = (offset - own) * frame.stackScale;
    const isAtHand = base === frame.base && w.spareOffset === rest;
    const spare = w.spare();
    if (!isAtHand && base < 0) w.putWith(S.mov_b32, spare, [NONE], rest);
    else if (!isAtHand) w.putWith(S.add_i32, spare, [start, NONE], rest);
    if (base === frame.base) w.spareOffset = rest;
    start = spare;
  }
  const [dst, data] = transfer === Transfer.Store ? [NONE, register] : [register, NONE];
  const access = frame.usesBuffer
    ? w.put(memoryOp(Format.Mubuf, transfer, 4), dst, [NONE, sgpr(frame.scratchResource, 4), start || ZERO, data])
    : w.put(memoryOp(Format.Scratch, transfer, 4 * dwordsOf(register)), dst, [NONE, start, data]);
  access.immediate = own;
}

/** Stores or loads an SGPR in a lane of the whole-wave VGPRs. */
export function accessLane(w: Writer, transfer: Transfer, register: Operand, slot: number): void {
  const { waveSize } = w.target;
  const lanes = vgpr(w.frame.wholeWaveVgpr(w.frame.pinnedVgprs + Math.floor(slot / waveSize)));
  const lane = operand(Reg.Zero + (slot % waveSize));
  if (transfer === Transfer.Store) w.put(V.writelane_b32, lanes, [register, lane, lanes]);
  else w.put(V.readlane_b32, register, [lanes, lane]);
}

/** A shader that sets its own exec must do so before it spills the VGPRs that it is entered with. */
export function spillArgumentsAfterExec({ blocks: [entry] }: MachineFunction): void {
  const end = entry.insts.findIndex(({ dst }) => dst?.bank === Bank.Physical && codeOf(dst.low) === Reg.ExecLo) + 1;
  const start = entry.insts.slice(0, end);
  const isLate = ({ kind, args }: Inst): boolean => kind === Kind.Spill && args[0].bank !== Bank.Scalar;
  entry.insts.splice(0, end, ...start.filter((inst) => !isLate(inst)), ...start.filter(isLate));
}

/** The code at a function's ends. Making it completes the frame. */
export class Linkage {
  private readonly w: Writer;
  private readonly savedSgprs: number[];
  private readonly savedVgprs: number[];
  private readonly wholeWaveVgprs: number[];
  private readonly saveArea: number;
  /** One past the highest SGPR that the set-up of scratch uses. */
  scratchSgprs = 0;

  constructor(w: Writer) {
    const { frame, target } = w;
    this.w = w;
    if (frame.shader !== null) {
      frame.sgprs = Math.max(frame.sgprs, frame.shader.sgprs);
      frame.vgprs = Math.max(frame.vgprs, frame.shader.vgprs);
    }
    this.savedSgprs = frame.clobbered.filter((code) => code < Reg.V0).concat(frame.alsoSaved);
    this.savedVgprs = frame.clobbered.filter((code) => code >= Reg.V0);
    if (!frame.isKernel && frame.movesStack) this.savedSgprs.push(FRAME_POINTER);
    const count = frame.pinnedVgprs + Math.ceil((frame.scalarSlots + this.savedSgprs.length) / target.waveSize);
    this.wholeWaveVgprs = tabulate(count, (index) => frame.wholeWaveVgpr(index));
    if (this.vgprs > target.maxVgprs) throw w.fn.error("inline assembly leaves no VGPR to keep SGPRs in");
    if (frame.shader?.preservesVgprs) {
      if (frame.hasCalls) throw w.fn.error("an amdgpu_cs_chain_preserve function can't make calls");
      for (let index = FIRST_CHAINED_VGPR; index < frame.vgprs; index++) this.wholeWaveVgprs.push(index);
    }
    this.placeSpillSlots();
    const savesNothing = frame.isKernel && !frame.shader?.isChained;
    this.saveArea = savesNothing ? 0 : frame.allocate(4 * (this.wholeWaveVgprs.length + this.savedVgprs.length), 4);
    frame.size = alignUp(frame.size, frame.movesStack ? STACK_ALIGNMENT : 4);
  }

  private placeSpillSlots(): void {
    const { frame } = this.w;
    frame.agprSlots = Math.min(frame.vectorSlots, frame.freeAgprs);
    frame.agprs += frame.agprSlots;
    if (frame.vectorSlots > frame.agprSlots)
      frame.spillOffset = frame.allocate(4 * (frame.vectorSlots - frame.agprSlots), 4);
  }

  /** One past the highest VGPR, whole-wave ones included. */
  get vgprs(): number {
    const { vgprs, paddingVgprs } = this.w.frame;
    return Math.max(vgprs + paddingVgprs, ...this.wholeWaveVgprs.map((index) => index + 1));
  }

  enter(): void {
    const { w } = this;
    const { frame } = w;
    if (frame.isKernel) {
      this.setUpScratch();
      if (frame.shader?.isChained) this.transferVgprs(Transfer.Store);
      if (frame.movesStack) w.moveScalar(STACK_POINTER, NONE, frame.size * frame.stackScale);
    } else {
      this.transferVgprs(Transfer.Store);
      this.transferSgprs(Transfer.Store);
      if (frame.movesStack) {
        w.put(S.mov_b32, FP, [SP]);
        w.putWith(S.add_i32, SP, [SP, NONE], frame.size * frame.stackScale);
      }
    }
    this.openLds();
  }

  leave(): void {
    if (this.w.frame.movesStack) this.w.put(S.mov_b32, SP, [FP]);
    this.transferSgprs(Transfer.Load);
    this.transferVgprs(Transfer.Load);
  }

  /** Before a jump to a chained shader, whose arguments are in the registers `passed`. */
  leaveChain(passed: readonly number[]): void {
    if (this.w.frame.shader!.isChained) this.transferVgprs(Transfer.Load, passed);
  }

  /** On old chips m0 bounds LDS accesses, and any callee may have changed it. */
  openLds(): void {
    const { w } = this;
    if (w.frame.usesLds && w.target.has(Feature.DsNeedsM0)) w.putWith(S.mov_b32, operand(Reg.M0), [NONE], -1);
  }

  private transferSgprs(transfer: Transfer): void {
    for (const [index, code] of this.savedSgprs.entries())
      accessLane(this.w, transfer, sgpr(code), this.w.frame.scalarSlots + index);
  }

  /** The spare SGPRs may be the caller's here, so it is the stack pointer that moves to reach a far place. */
  private transferVgprs(transfer: Transfer, except: readonly number[] = []): void {
    const { w, saveArea } = this;
    const bytes = 4 * (this.savedVgprs.length + this.wholeWaveVgprs.length);
    const isFar = !w.frame.isKernel && bytes > 0 && saveArea + bytes > largestOffset(w);
    if (isFar) w.putWith(S.add_i32, SP, [SP, NONE], saveArea * w.frame.stackScale);
    this.transferVgprsAt(isFar ? 0 : saveArea, transfer, except);
    if (isFar) w.putWith(S.add_i32, SP, [SP, NONE], -saveArea * w.frame.stackScale);
  }

  /** The caller's inactive lanes keep values in any VGPR, so a whole-wave one is saved in all lanes. */
  private transferVgprsAt(start: number, transfer: Transfer, except: readonly number[]): void {
    const { w } = this;
    let offset = start;
    const access = (register: Operand): void => {
      if (!except.includes(codeOf(register)))
        accessStack(w, transfer, register, w.frame.isKernel ? -1 : STACK_POINTER, offset);
      offset += 4;
    };
    for (const code of this.savedVgprs) access(operand(code));
    if (this.wholeWaveVgprs.length === 0) return;
    const saved = operand(Reg.VccLo, w.target.maskDwords);
    w.frame.usesVcc = true;
    w.putWith(w.ops.orSaveExec, saved, [NONE], -1);
    for (const index of this.wholeWaveVgprs) access(vgpr(index));
    w.put(w.ops.mov, w.exec, [saved]);
  }

  /** Adds the wave's offset to the addresses of scratch that the hardware hands a kernel. */
  private setUpScratch(): void {
    const { w } = this;
    const { frame, target } = w;
    if (frame.size === 0 && !frame.movesStack && !frame.chainsOn) return;
    frame.inputs |= KernelInput.PrivateSegment;
    if (target.has(Feature.ArchitectedFlatScratch)) return;
    if (frame.shader !== null) {
      this.scratchSgprs = setUpShaderScratch(w, frame.shader);
      return;
    }
    const { scratchWaveOffset, flatScratchInit } = layoutOf(frame, target);
    const offset = sgpr(scratchWaveOffset);
    const add = (low: Operand, high: Operand, first: number): void => {
      w.put(S.add_u32, low, [sgpr(first), offset]);
      w.put(S.addc_u32, high, [sgpr(first + 1), ZERO]);
    };
    if (frame.usesBuffer) add(sgpr(SCRATCH_RESOURCE), sgpr(SCRATCH_RESOURCE + 1), SCRATCH_RESOURCE);
    if (flatScratchInit < 0) return;

    const [low, high] = [sgpr(flatScratchInit), sgpr(flatScratchInit + 1)];
    if (target.generation >= 10) {
      add(low, high, flatScratchInit);
      w.put(S.setreg_b32, NONE, [low]).immediate = packHwreg(HardwareRegister.FlatScratchLo);
      w.put(S.setreg_b32, NONE, [high]).immediate = packHwreg(HardwareRegister.FlatScratchHi);
    } else if (target.generation === 9) {
      add(operand(Reg.FlatScratchLo), operand(Reg.FlatScratchHi), flatScratchInit);
    } else {
      // Here the pair is a lane's size, and an offset in units of 256 bytes.
      w.put(S.mov_b32, operand(Reg.FlatScratchLo), [high]);
      w.put(S.add_i32, low, [low, offset]);
      w.putWith(S.lshr_b32, operand(Reg.FlatScratchHi), [low, NONE], 8);
    }
  }
}
