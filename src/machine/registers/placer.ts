// Chooses the registers of one instruction at a time, and collects the moves that must come before it.

import { Reg } from "../../isa/operand.ts";
import { listOf } from "../../lists.ts";
import { isCalleeSaved, outlivesCall } from "../frame.ts";
import { Bank, type Inst, Kind, type MachineFunction, type Move, type Temp } from "../mir.ts";
import { ANY_PROMISE, CODES, RegisterFile } from "./file.ts";
import { webOf } from "./hints.ts";
import type { Timeline } from "./timeline.ts";
import { wishInTuple, wishOf } from "./wishes.ts";

/** By `Reg` code: the last instruction for which nothing may be moved into or out of it; negated if it is reserved. */
const pinnedFor = new Int32Array(CODES);

/** Aligned tuples leave gaps among SGPRs, which cost no occupancy. */
const SPARE_SGPRS = 8;

/** In moves: to move the result of a load is to wait for it. */
const STALL_COST = 8;
const WAVE_COST = 100;

export class Placer {
  readonly scalars: RegisterFile;
  readonly vectors: RegisterFile;
  readonly agprs: RegisterFile | null = null;
  private readonly fn: MachineFunction;
  private readonly time: Timeline;
  private current = 0;
  /** Each starts where its value was before the instruction; `to` is -1 until the value has come to rest. */
  private moves: Move[] = listOf();
  private dying: Temp[] = listOf();
  private dyingCount = 0;
  private releasedScalars = false;
  private releasedVectors = false;
  private hasFixedPlaces = false;

  constructor(fn: MachineFunction, time: Timeline) {
    const { frame } = fn;
    this.fn = fn;
    this.time = time;
    this.scalars = new RegisterFile(fn, time, 0, frame.maxSgprs, fn.scalarDemand + SPARE_SGPRS);
    this.vectors = new RegisterFile(fn, time, Reg.V0, frame.maxVgprs, fn.vectorDemand);
    if (fn.agprDemand > 0)
      this.agprs = new RegisterFile(
        fn,
        time,
        Reg.A0 + frame.maxAgprs - frame.freeAgprs,
        frame.freeAgprs,
        fn.agprDemand,
      );
    pinnedFor.fill(0);
  }

  fileOf(temp: Temp): RegisterFile {
    if (temp.bank !== Bank.Vector) return this.scalars;
    return this.agprs !== null && temp.parts[0].inAgpr ? this.agprs : this.vectors;
  }

  private fileAt(code: number): RegisterFile {
    return code >= Reg.A0 ? this.agprs! : code >= Reg.V0 ? this.vectors : this.scalars;
  }

  beginBlock(): void {
    this.current = this.time.now;
    this.scalars.clear();
    this.vectors.clear();
    this.agprs?.clear();
  }

  /** Starts an instruction, which is the last use of the first `count` of `dying`. */
  begin(dying: Temp[], count: number): void {
    this.current = ++this.time.now;
    this.dying = dying;
    this.dyingCount = count;
    this.releasedScalars = false;
    this.releasedVectors = false;
    this.hasFixedPlaces = false;
  }

  /** From now on, this instruction's operands and results stay where they are first put. */
  fixPlaces(): void {
    this.hasFixedPlaces = true;
  }

  finish(): Move[] | null {
    if (this.moves.length === 0) return null;
    for (const move of this.moves) if (move.to < 0) move.to = move.value.reg;
    const moves = this.moves.filter((move) => move.to !== move.from);
    this.moves = [];
    return moves.length > 0 ? moves : null;
  }

  /** Frees the registers of the operands that end here, in one bank or both. */
  releaseOperands(bank?: Bank): void {
    const scalars = !this.releasedScalars && bank !== Bank.Vector;
    const vectors = !this.releasedVectors && bank !== Bank.Scalar;
    if (!scalars && !vectors) return;
    for (let index = 0; index < this.dyingCount; index++) {
      const temp = this.dying[index];
      const file = this.fileOf(temp);
      if ((temp.bank === Bank.Vector ? vectors : scalars) && file.holder(temp.reg) === temp) file.free(temp.reg);
    }
    this.releasedScalars ||= scalars;
    this.releasedVectors ||= vectors;
  }

  /** Brings an operand's parts side by side, at `required` unless that is -1, and keeps them there. */
  gather(tuple: Temp, required: number): void {
    const file = this.fileOf(tuple);
    const { parts, dwords } = tuple;
    let start = parts[0].reg;
    let inPlace = required < 0 ? file.fits(start, dwords) : start === required;
    for (let index = 0; index < dwords && inPlace; index++) {
      inPlace = parts[index].reg === start + index && (required >= 0 || pinnedFor[start + index] !== -this.current);
    }
    if (!inPlace) {
      start = required >= 0 ? required : this.findWindow(file, tuple, true);
      this.moveTo(file, parts, start);
    }
    this.pin(start, dwords);
    if (file === this.vectors && this.dyingCount > 0) this.keepGaps(parts, start);
  }

  /** Parts that live on are often joined by new ones in the same places, so the result should stay out of those. */
  private keepGaps(parts: Temp[], start: number): void {
    const { now } = this.time;
    if (!parts.some((part) => this.time.isInLaterTuple(part))) return;
    for (let index = 0; index < parts.length; index++) this.vectors.promise(start + index, now + 1);
  }

  /** Keeps other results and operands out of registers that a fixed result will take. */
  reserve(start: number, dwords: number): void {
    for (let code = start; code < start + dwords; code++) pinnedFor[code] = -this.current;
  }

  /** Places a result, at `preferred` if nothing better is known, and returns its first register. */
  place(result: Temp, preferred: number): number {
    if (result.dwords === 1) {
      this.placeOne(result, preferred);
      pinnedFor[result.reg] = this.current;
      return result.reg;
    }
    const file = this.fileOf(result);
    const { parts, dwords } = result;
    let start = -1;
    let until = 0;
    for (let index = 0; index < dwords && start < 0; index++) {
      const wish = wishOf(file, this.time, result, index) - index;
      if (this.isOpen(file, wish, dwords)) start = wish;
      until = Math.max(until, this.time.endOf(parts[index]));
    }
    if (start < 0 && this.isOpen(file, preferred, dwords)) start = preferred;
    if (start < 0) start = file.findRun(dwords, file.limit, until);
    if (start < 0) start = file.findRun(dwords, file.limit, ANY_PROMISE);
    if (!this.isOpen(file, start, dwords)) start = this.findWindow(file, result, false);
    return this.placeAt(result, start);
  }

  placeAt(result: Temp, start: number): number {
    const file = this.fileOf(result);
    // An operand that was gathered just there, and ends here, is overwritten where it is.
    for (let code = start; code < start + result.dwords; code++) {
      const holder = pinnedFor[code] === this.current ? file.holder(code) : null;
      if (holder !== null && this.endsHere(holder)) file.free(code);
    }
    this.clearWindow(file, start, result.dwords);
    for (let index = 0; index < result.dwords; index++) this.settle(file, start + index, result.parts[index]);
    this.pin(start, result.dwords);
    return start;
  }

  /** Places a result that starts out as the value of `tied`. With `isShared`, another operand needs that intact. */
  placeOver(result: Temp, tied: Temp, isShared = false): number {
    const file = this.fileOf(result);
    if (!isShared && tied.bank === result.bank && tied.parts.every((part) => this.endsHere(part))) {
      const start = tied.parts[0].reg;
      for (let index = 0; index < result.dwords; index++) this.settle(file, start + index, result.parts[index]);
      this.pin(start, result.dwords);
      return start;
    }
    const start = this.place(result, -1);
    for (let index = 0; index < result.dwords; index++) this.copyTo(start + index, this.fn.part(tied, index));
    return start;
  }

  placeOne(temp: Temp, preferred: number): void {
    const file = this.fileOf(temp);
    let code = temp.home === null && temp.web === null ? -1 : wishOf(file, this.time, temp, 0);
    if (code < 0 || !this.canWrite(file, code, 1)) {
      const isFree = preferred >= 0 && !temp.crossesCall && this.canWrite(file, preferred, 1);
      code = isFree && !file.isPromisedBefore(preferred, this.time.endOf(temp)) ? preferred : file.findOne(temp);
    }
    if (code < 0 || pinnedFor[code] === -this.current) code = this.findShelter(file, -1, 0, true);
    this.settle(file, code, temp);
  }

  /** For a scalar that the first predecessor doesn't have. */
  keepOrPlace(temp: Temp): void {
    if (temp.reg >= 0 && this.fileOf(temp).isFree(temp.reg)) this.fileOf(temp).take(temp.reg, temp);
    else this.placeOne(temp, -1);
  }

  /** Steers other values away from the registers that the block's results will have to reach for their phis. */
  keepForWebs(): void {
    const { time } = this;
    for (let web = time.webs.pop(); web !== undefined; web = time.webs.pop()) {
      if (web.reg >= 0) this.fileAt(web.reg).promise(web.reg, time.startOf(web));
    }
  }

  /** Steers other values away from the SGPRs in which earlier predecessors have left these phis' operands. */
  keepForPhis(phis: Inst[]): void {
    for (let index = 0; index < phis.length; index++) {
      const { reg } = webOf(phis[index].dst!)!;
      if (reg >= 0 && reg < Reg.V0) this.scalars.promise(reg, this.time.blockEnd);
    }
  }

  /** Gives a phi the register of one of its operands, if one is free. */
  placePhiOnInput(phi: Inst): boolean {
    const result = phi.dst!;
    const file = this.fileOf(result);
    const isLoop = isHeader(phi);
    for (let edge = isLoop || phi.args.length < 3 ? 0 : -1; edge < phi.args.length; edge++) {
      const input = edge < 0 ? commonestInput(phi) : phi.args[edge];
      if (input.reg < 0 || input.bank !== result.bank || !file.isFree(input.reg)) continue;
      // A move before a loop is cheaper than one in it.
      if (isLoop && (input.reg === Reg.VccLo || (result.crossesCall && !isCalleeSaved(input.reg)))) continue;
      if (isLoop && !linesUp(file, phi)) continue;
      this.settle(file, input.reg, result);
      return true;
    }
    return false;
  }

  placePhiElsewhere(phi: Inst): void {
    const result = phi.dst!;
    const file = this.fileOf(result);
    const wish = isHeader(phi) ? wishInTuple(file, this.time, result, 0) : -1;
    if (wish >= 0) this.settle(file, wish, result);
    else this.placeOne(result, -1);
  }

  /** Writes a copy of a value to a register that nothing needs any more. */
  copyTo(code: number, value: Temp): void {
    if (value.bank === Bank.Undefined) return;
    const from = value.bank <= Bank.Vector ? (this.moveOf(value)?.from ?? value.reg) : -1;
    this.moves.push({ to: code, from, value });
    const file = this.fileAt(code);
    if (code < file.end) file.used = Math.max(file.used, code + 1);
  }

  /** Moves all that outlives a call into callee-saved registers. */
  shelterFromCall(results: number): void {
    this.releaseOperands();
    for (const file of [this.scalars, this.vectors]) {
      const end = file === this.scalars ? Reg.VccHi + 1 : file.used;
      for (let code = file.first; code < end; code++) {
        const temp = outlivesCall(code, results) ? null : file.holder(code);
        if (temp === null) continue;
        this.lift(temp);
        file.take(file.findSaved(results), temp);
      }
    }
  }

  private settle(file: RegisterFile, code: number, temp: Temp): void {
    file.take(code, temp);
    if (temp.web !== null) webOf(temp)!.reg = code;
  }

  private endsHere(temp: Temp): boolean {
    for (let index = 0; index < this.dyingCount; index++) if (this.dying[index] === temp) return true;
    return false;
  }

  private isOpen(file: RegisterFile, start: number, dwords: number): boolean {
    return start >= 0 && file.fits(start, dwords) && this.canWrite(file, start, dwords);
  }

  private canWrite(file: RegisterFile, start: number, dwords: number): boolean {
    for (let code = start; code < start + dwords; code++) {
      if (!file.isFree(code) || pinnedFor[code] === -this.current) return false;
    }
    return true;
  }

  private pin(start: number, dwords: number): void {
    for (let code = start; code < start + dwords; code++) pinnedFor[code] = this.current;
  }

  private findWindow(file: RegisterFile, tuple: Temp, isOperand: boolean): number {
    let start = this.cheapestWindow(file, tuple, isOperand);
    if (start < 0 && file !== this.scalars && !this.hasFixedPlaces && !this.releasedVectors) {
      this.packOperands(file);
      start = this.cheapestWindow(file, tuple, isOperand);
    }
    if (start < 0) throw this.fn.error(`there is no room for a value of ${tuple.dwords} registers`);
    return start;
  }

  /** Slides the operands that have been gathered towards the file's start, which joins the gaps between them. */
  private packOperands(file: RegisterFile): void {
    let next = file.first;
    for (let start = file.first; start < file.end; start++) {
      let dwords = 0;
      while (start + dwords < file.end && pinnedFor[start + dwords] === this.current) dwords++;
      if (dwords === 0) continue;
      while (next < start && !file.fits(next, dwords)) next++;
      const parts = Array.from({ length: dwords }, (_, index) => file.holder(start + index)!);
      pinnedFor.fill(0, start, start + dwords);
      this.moveTo(file, parts, next);
      this.pin(next, dwords);
      next += dwords;
      start += dwords;
    }
  }

  private moveTo(file: RegisterFile, parts: Temp[], start: number): void {
    for (const part of parts) this.lift(part);
    this.clearWindow(file, start, parts.length);
    for (let index = 0; index < parts.length; index++) file.take(start + index, parts[index]);
  }

  /** The window for a tuple that takes the fewest moves, or -1. */
  private cheapestWindow(file: RegisterFile, tuple: Temp, isOperand: boolean): number {
    const { parts, dwords } = tuple;
    const { cheap, limit, roomy } = file;
    let best = -1;
    let bestCost = Infinity;
    for (let start = file.first; start + dwords <= file.end; start += file.alignment(dwords)) {
      if (start > limit && best >= 0) break;
      if (!file.fits(start, dwords)) continue;
      const end = start + dwords;
      let cost = end <= cheap ? 0 : end <= limit ? 0.75 : end <= roomy ? 3 : WAVE_COST;
      for (let index = 0; index < dwords && cost < bestCost; index++) {
        const holder = file.holder(start + index);
        const pin = pinnedFor[start + index];
        if (pin === -this.current) cost = Infinity;
        if (isOperand && holder === parts[index]) continue;
        if (pin === this.current && (holder !== null || isOperand)) cost = Infinity;
        if (isOperand) cost += 1;
        if (holder !== null && !(isOperand && parts.includes(holder)))
          cost += this.time.isLoading(holder) ? STALL_COST : 1.25;
        else if (file.isBusy(start + index)) cost += STALL_COST;
        else if (file.isPromisedBefore(start + index, this.time.blockEnd + 1)) cost += 0.25;
      }
      if (cost < bestCost) {
        best = start;
        bestCost = cost;
      }
    }
    return best;
  }

  private clearWindow(file: RegisterFile, start: number, dwords: number): void {
    for (let code = start; code < start + dwords; code++) {
      const holder = file.holder(code);
      if (holder === null) continue;
      const shelter = this.findShelter(file, start, dwords, false);
      this.lift(holder);
      file.take(shelter, holder);
    }
  }

  /** A free register outside a window. A move comes before the instruction, so it can't go to an operand's. */
  private findShelter(file: RegisterFile, start: number, dwords: number, isResult: boolean): number {
    let fallback = -1;
    for (let code = file.first; code < file.end; code++) {
      if (!this.canWrite(file, code, 1) || (code >= start && code < start + dwords)) continue;
      if (!isResult && this.isOperandAt(code)) continue;
      if (!file.isPromisedBefore(code, this.time.blockEnd + 1))
        return fallback >= 0 && code >= file.cheap ? fallback : code;
      if (fallback < 0) fallback = code;
    }
    if (fallback < 0) throw this.fn.error("the operands of one instruction need more registers than there are");
    return fallback;
  }

  private isOperandAt(code: number): boolean {
    if (!(code >= Reg.V0 ? this.releasedVectors : this.releasedScalars)) return false;
    for (let index = 0; index < this.dyingCount; index++) if (this.dying[index].reg === code) return true;
    return false;
  }

  private moveOf(temp: Temp): Move | undefined {
    return this.moves.find((move) => move.value === temp && move.to < 0);
  }

  /** Takes a value out of its register, to be put down elsewhere before the instruction. */
  private lift(temp: Temp): void {
    if (this.moveOf(temp) === undefined) this.moves.push({ to: -1, from: temp.reg, value: temp });
    this.fileOf(temp).free(temp.reg);
  }
}

const isHeader = ({ block: { source } }: Inst): boolean => source.cycle?.header === source;

/** Whether the phis that make up a tuple with this one get their first operands side by side. */
function linesUp(file: RegisterFile, { dst, args, block }: Inst): boolean {
  const { home } = dst!;
  if (home === null) return true;
  const start = args[0].reg - home.parts.indexOf(dst!);
  const isInPlace = ({ def }: Temp, index: number): boolean =>
    def!.kind !== Kind.Phi || def!.block !== block || def!.args[0].reg === start + index;
  return file.fits(start, home.dwords) && home.parts.every(isInPlace);
}

/** An operand in the register that most of them are in, if there is such a register. */
function commonestInput({ args }: Inst): Temp {
  let leader = args[0];
  let lead = 0;
  for (const input of args) {
    if (input.reg < 0) continue;
    if (lead === 0) leader = input;
    lead += input.reg === leader.reg ? 1 : -1;
  }
  return lead > 0 ? leader : args[0];
}
