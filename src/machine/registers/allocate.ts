// Gives each value a register, block by block in order. Where a tuple or a call needs values elsewhere, it moves them.

import { IntTable } from "../../analysis/int-table.ts";
import { Feature } from "../../isa/features.ts";
import { DataType } from "../../isa/opcode.ts";
import { NONE, type Operand, operand, Reg } from "../../isa/operand.ts";
import { listOf } from "../../lists.ts";
import { isLoad } from "../clock.ts";
import { isCalleeSaved } from "../frame.ts";
import {
  Bank,
  type Block,
  type Constraints,
  type Inst,
  Kind,
  type MachineFunction,
  type Move,
  type Temp,
  Trait,
  tiedSlot,
} from "../mir.ts";
import { F } from "../mnemonics.ts";
import { copyOf, resolveEdges } from "./edges.ts";
import { findHints } from "./hints.ts";
import { Placer } from "./placer.ts";
import { Timeline } from "./timeline.ts";

const liveRegisterTable = new IntTable();

export function allocateRegisters(fn: MachineFunction): void {
  findHints(fn);
  let count = 0;
  for (const block of fn.blocks) {
    block.firstEntry = count;
    block.firstExit = count + block.liveIn.length;
    count = block.firstExit + block.liveOut.length;
  }
  fn.liveRegisters = liveRegisterTable.sized(count);
  const allocator = new Allocator(fn);
  for (const block of fn.blocks) allocator.allocateBlock(block);
  allocator.recordUse();
  resolveEdges(fn);
}

class Allocator {
  private readonly fn: MachineFunction;
  private readonly placer: Placer;
  private readonly hasNull: boolean;
  private readonly time: Timeline;
  private readonly dying: Temp[] = listOf();
  private readonly unused: Temp[] = listOf();

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.time = new Timeline(fn);
    this.placer = new Placer(fn, this.time);
    this.hasNull = fn.target.has(Feature.NullRegister);
  }

  allocateBlock(block: Block): void {
    this.enter(block, this.time.enter(block));
    this.placer.keepForWebs();
    if (block.waveSuccs.length === 1) this.placer.keepForPhis(block.waveSuccs[0].phis);
    const { insts } = block;
    // Most blocks need no moves, and keep their list.
    let out: Inst[] | null = null;
    for (let index = 0; index < insts.length; index++) {
      const moves = this.allocate(insts[index]);
      if (moves !== null) {
        out ??= insts.slice(0, index);
        out.push(copyOf(this.fn, insts[index].block, moves));
      }
      out?.push(insts[index]);
    }
    block.insts = out ?? insts;
    const { liveOut, firstExit } = block;
    const { liveRegisters } = this.fn;
    for (let index = 0; index < liveOut.length; index++) liveRegisters[firstExit + index] = liveOut[index].reg;
  }

  recordUse(): void {
    const { frame } = this.fn;
    const { scalars, vectors, agprs } = this.placer;
    if (agprs !== null) frame.agprs = agprs.used - Reg.A0;
    frame.sgprs = scalars.used;
    frame.vgprs = vectors.used - Reg.V0;
    frame.usesVcc = scalars.wasWritten(Reg.VccLo) || scalars.wasWritten(Reg.VccHi);
    if (frame.isKernel) return;
    for (const file of [scalars, vectors]) {
      for (let code = file.first + (file === vectors ? frame.returnedVgprs : 0); code < file.used; code++) {
        if (isCalleeSaved(code) && file.wasWritten(code)) frame.clobbered.push(code);
      }
    }
  }

  /** Values stay where the first predecessor has them, since that is the edge least able to hold moves. */
  private enter(block: Block, live: number): void {
    const { placer } = this;
    const { liveIn, wavePreds, lanePreds, firstEntry } = block;
    const { liveRegisters } = this.fn;
    placer.beginBlock();
    const inherited = this.fn.stamp();
    if (wavePreds.length > 0) this.inherit(wavePreds[0], Bank.Scalar, live, inherited);
    if (lanePreds.length > 0) this.inherit(lanePreds[0], Bank.Vector, live, inherited);
    for (let index = 0; index < liveIn.length; index++) {
      if (liveIn[index].mark === inherited) placer.fileOf(liveIn[index]).take(liveIn[index].reg, liveIn[index]);
    }
    for (let index = 0; index < liveIn.length; index++) {
      const temp = liveIn[index];
      if (temp.mark === live) placer.keepOrPlace(temp);
      liveRegisters[firstEntry + index] = temp.mark === live || temp.mark === inherited ? temp.reg : -1;
    }
    if (block.phis.length > 0) this.placePhis(block, live);
  }

  /** Takes one bank's registers from the end of `pred`, and marks anew the values there that are `live`. */
  private inherit({ liveOut, firstExit }: Block, bank: Bank, live: number, inherited: number): void {
    const { liveRegisters } = this.fn;
    for (let index = 0; index < liveOut.length; index++) {
      const temp = liveOut[index];
      if (temp.bank !== bank) continue;
      temp.reg = liveRegisters[firstExit + index];
      if (temp.mark === live) temp.mark = inherited;
    }
  }

  private placePhis(block: Block, live: number): void {
    const { placer } = this;
    const phis = block.phis.filter(({ dst }) => dst!.mark === live);
    const homeless = phis.filter((phi) => !placer.placePhiOnInput(phi));
    for (const phi of homeless) placer.placePhiElsewhere(phi);
    for (const phi of phis) phi.dstOperand = operand(phi.dst!.reg);
    block.phis = phis;
  }

  /** Returns the moves that must come before it. */
  private allocate(inst: Inst): Move[] | null {
    const { placer, dying, unused } = this;
    const { endings } = this.time;
    let dyingCount = 0;
    let unusedCount = 0;
    for (let temp = endings.pop()!; temp !== null; temp = endings.pop()!) dying[dyingCount++] = temp;
    for (let temp = endings.pop()!; temp !== null; temp = endings.pop()!) unused[unusedCount++] = temp;
    placer.begin(dying, dyingCount);

    if (inst.kind === Kind.Call || inst.kind === Kind.Return) this.allocateTransfer(inst);
    else if (inst.kind === Kind.Entry || inst.kind === Kind.InlineAsm) this.allocateConstrained(inst);
    else this.allocatePlain(inst, unusedCount);

    const moves = placer.finish();
    for (let index = 0; index < unusedCount; index++) {
      const { reg } = unused[index];
      if (reg < 0) continue;
      const file = placer.fileOf(unused[index]);
      file.free(reg);
      if (isLoad(inst)) file.markBusy(reg, this.time.firstUseOf(inst.dst!));
    }
    return moves;
  }

  private allocatePlain(inst: Inst, unusedCount: number): void {
    const { placer } = this;
    const { args, dst, sdst, opcode } = inst;
    if (opcode.id === F.div_fmas_f32 || opcode.id === F.div_fmas_f64) placer.gather(args[3], Reg.VccLo);
    for (let slot = 0; slot < args.length; slot++) {
      if (args[slot].dwords > 1 && args[slot].bank <= Bank.Vector) placer.gather(args[slot], -1);
    }

    if (dst !== null && dst.bank <= Bank.Vector) {
      if (inst.traits & Trait.Tied) {
        inst.dstOperand = operand(placer.placeOver(dst, args[tiedSlot(inst)]), dst.dwords);
      } else {
        if (!(inst.traits & Trait.EarlyClobber)) placer.releaseOperands();
        const wantsVcc = opcode.dst?.type === DataType.LaneMask && dst.home?.dwords !== 4;
        inst.dstOperand = operand(placer.place(dst, wantsVcc ? Reg.VccLo : accumulatorOf(inst)), dst.dwords);
      }
    } else if (dst !== null) {
      inst.dstOperand = dst.low;
    }
    if (sdst?.bank === Bank.Scalar) {
      const isDropped = this.hasNull && this.unused.lastIndexOf(sdst.parts[0], unusedCount - 1) >= 0 && unusedCount > 0;
      if (!isDropped) placer.releaseOperands(Bank.Scalar);
      inst.sdstOperand = operand(isDropped ? Reg.Null : placer.place(sdst, Reg.VccLo), sdst.dwords);
    }
    inst.sources = locateAll(args);
    if (inst.traits & Trait.Tied) inst.sources[tiedSlot(inst)] = inst.dstOperand;
    placer.releaseOperands();
  }

  /** A call's or return's operands are copied into place, since nothing outlives it in those registers. */
  private allocateTransfer(inst: Inst): void {
    const { placer } = this;
    const { registers, results } = inst.data as Constraints;
    if (inst.kind === Kind.Call) placer.shelterFromCall(results.length);
    inst.args.forEach((arg, index) => {
      placer.copyTo(registers[index], arg);
    });
    inst.sources = registers.map((code) => operand(code));
    placer.releaseOperands();
    for (const result of results) placer.fileOf(result).take(result.fixed, result);
  }

  private allocateConstrained(inst: Inst): void {
    const { placer } = this;
    const constraints = inst.data as Constraints;
    const { registers, results, ties } = constraints;
    const inRegisters = inst.args.map((arg) => arg.bank <= Bank.Vector);
    placer.fixPlaces();
    for (const result of results) if (result.fixed >= 0) placer.reserve(result.fixed, result.dwords);
    inst.args.forEach((arg, index) => {
      if (inRegisters[index] && registers[index] >= 0) placer.gather(arg, registers[index]);
    });
    const placeResult = (result: Temp, index: number): number => {
      if (result.fixed >= 0) return placer.placeAt(result, result.fixed);
      if (ties[index] < 0) return placer.place(result, -1);
      const tied = inst.args[ties[index]];
      const overlaps = (arg: Temp, slot: number): boolean =>
        slot !== ties[index] && arg.parts.some((part) => tied.parts.includes(part));
      return placer.placeOver(result, tied, inst.args.some(overlaps));
    };
    inst.args.forEach((arg, index) => {
      if (inRegisters[index] && registers[index] < 0) placer.gather(arg, -1);
    });
    constraints.placed = results.map((result, index) => operand(placeResult(result, index), result.dwords));
    inst.sources = locateAll(inst.args);
    ties.forEach((tie, index) => {
      if (tie >= 0) inst.sources[tie] = constraints.placed[index];
    });
    placer.releaseOperands();
  }
}

/** Constants get their operands at emission, where the instruction's final form is known. */
function locate(arg: Temp): Operand {
  if (arg.bank <= Bank.Vector) return operand(arg.parts[0].reg, arg.dwords);
  return arg.bank === Bank.Physical ? arg.low : NONE;
}

/** Not `map`, which makes lists of two shapes; every later pass reads these. */
function locateAll(args: Temp[]): Operand[] {
  if (args.length === 1) return [locate(args[0])];
  if (args.length === 2) return [locate(args[0]), locate(args[1])];
  if (args.length === 3) return [locate(args[0]), locate(args[1]), locate(args[2])];
  if (args.length === 4) return [locate(args[0]), locate(args[1]), locate(args[2]), locate(args[3])];
  const sources: Operand[] = [];
  for (const arg of args) sources.push(locate(arg));
  return sources;
}

/** A multiply-add that overwrites its addend has a shorter form. */
function accumulatorOf({ opcode, args }: Inst): number {
  if (opcode.id !== F.fma_f32 && opcode.id !== F.mad_f32 && opcode.id !== F.fma_f16) return -1;
  return args[2].bank === Bank.Vector ? args[2].reg : -1;
}
