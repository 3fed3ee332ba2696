// Chooses the registers of one instruction at a time, and collects the moves that must come before it.
import { Reg } from "../../isa/operand.ts";
import { maxVgprsForOccupancy, occupancy } from "../../isa/target.ts";
import { isCalleeSaved } from "../frame.ts";
import { Bank, type Inst, type MachineFunction, type Move, type Temp } from "../mir.ts";
import { RegisterFile } from "./file.ts";
import { placeIn, webOf } from "./hints.ts";

export class Placer {
  readonly scalars: RegisterFile;
  readonly vectors: RegisterFile;
  private readonly fn: MachineFunction;
  /** Up to here a tuple takes new VGPRs rather than move other values aside. */
  private readonly growthLimit: number;
  /** By `Reg` code: the number of the last instruction for which nothing may be moved into or out of it. */
  private readonly pinnedFor: number[] = new Array(Reg.V0 + 256).fill(0);
  private current = 0;
  /** Each starts where its value was before the instruction; `to` is -1 until the value has come to rest. */
  private moves: Move[] = [];
  private dying: Temp[] = [];
  private dyingCount = 0;
  private releasedScalars = false;
  private releasedVectors = false;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.scalars = new RegisterFile(fn, Bank.Scalar);
    this.vectors = new RegisterFile(fn, Bank.Vector);
    const sameOccupancy = maxVgprsForOccupancy(fn.target, occupancy(fn.target, fn.vectorDemand, 0));
    this.growthLimit = Reg.V0 + Math.min(sameOccupancy, fn.vectorDemand + 2 + (fn.vectorDemand >> 3));
  }

  fileOf(temp: Temp): RegisterFile {
    return temp.bank === Bank.Vector ? this.vectors : this.scalars;
  }

  beginBlock(): void {
    this.current++;
    this.scalars.clear();
    this.vectors.clear();
  }

  /** Starts an instruction, which is the last use of the first `count` of `dying`. */
  begin(dying: Temp[], count: number): void {
    this.current++;
    this.dying = dying;
    this.dyingCount = count;
    this.releasedScalars = false;
    this.releasedVectors = false;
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
      if ((temp.bank === Bank.Vector ? vectors : scalars) && file.holders[temp.reg] === temp) file.free(temp.reg);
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
      inPlace =
        parts[index].reg === start + index && (required >= 0 || this.pinnedFor[start + index] !== -this.current);
    }
    if (!inPlace) {
      start = required >= 0 ? required : this.cheapestWindow(file, tuple, true);
      for (const part of parts) this.lift(part);
      this.clearWindow(file, start, dwords);
      for (let index = 0; index < dwords; index++) file.take(start + index, parts[index]);
    }
    this.pin(start, dwords);
  }

  /** Keeps other results and operands out of registers that a fixed result will take. */
  reserve(start: number, dwords: number): void {
    for (let code = start; code < start + dwords; code++) this.pinnedFor[code] = -this.current;
  }

  /** Places a result, at `preferred` if nothing better is known, and returns its first register. */
  place(result: Temp, preferred: number): number {
    if (result.dwords === 1) {
      this.placeOne(result, preferred);
      this.pinnedFor[result.reg] = this.current;
      return result.reg;
    }
    const file = this.fileOf(result);
    const { parts, dwords } = result;
    const isOpen = (start: number): boolean =>
      start >= 0 && file.fits(start, dwords) && this.canWrite(file, start, dwords);
    let start = -1;
    for (let index = 0; index < dwords && start < 0; index++) {
      const wish = this.wishOf(parts[index], result) - index;
      if (isOpen(wish)) start = wish;
    }
    if (start < 0 && isOpen(preferred)) start = preferred;
    const limit = file === this.vectors ? Math.max(this.growthLimit, file.used) : file.end;
    if (start < 0) start = file.findRun(dwords, Math.max(file.wanted, file.used), true);
    if (start < 0) start = file.findRun(dwords, limit, false);
    if (!isOpen(start)) start = this.cheapestWindow(file, result, false);
    return this.placeAt(result, start);
  }

  placeAt(result: Temp, start: number): number {
    const file = this.fileOf(result);
    // An operand that was gathered just there, and ends here, is overwritten where it is.
    for (let code = start; code < start + result.dwords; code++) {
      const holder = this.pinnedFor[code] === this.current ? file.holder(code) : null;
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
    let code = temp.home === null && temp.web === null ? -1 : this.wishOf(temp, temp);
    if (code < 0 || !this.canWrite(file, code, 1)) {
      const isFree =
        preferred >= 0 && !temp.crossesCall && this.canWrite(file, preferred, 1) && !file.isPromised(preferred);
      code = isFree ? preferred : file.findOne(temp.crossesCall);
    }
    if (code < 0 || this.pinnedFor[code] === -this.current) code = this.findShelter(file, -1, 0, true);
    this.settle(file, code, temp);
  }

  /** For a scalar that the first predecessor doesn't have. */
  keepOrPlace(temp: Temp): void {
    if (temp.reg >= 0 && this.fileOf(temp).isFree(temp.reg)) this.fileOf(temp).take(temp.reg, temp);
    else this.placeOne(temp, -1);
  }

  /** Steers other values away from the SGPRs in which earlier predecessors have left these phis' operands. */
  keepForPhis(phis: Inst[]): void {
    for (let index = 0; index < phis.length; index++) {
      const { reg } = webOf(phis[index].dst!)!;
      if (reg >= 0 && reg < Reg.V0) this.scalars.promise(reg);
    }
  }

  /** Gives a phi the register of one of its operands, if one is free. */
  placePhiOnInput(phi: Inst): boolean {
    const result = phi.dst!;
    const file = this.fileOf(result);
    const isLoop = phi.block.source.cycle?.header === phi.block.source;
    for (const input of phi.args) {
      if (input.reg < 0 || input.bank !== result.bank || !file.isFree(input.reg)) continue;
      // A move before a loop is cheaper than one in it.
      if (isLoop && (input.reg === Reg.VccLo || (result.crossesCall && !isCalleeSaved(input.reg)))) continue;
      this.settle(file, input.reg, result);
      return true;
    }
    return false;
  }

  /** Writes a copy of a value to a register that nothing needs any more. */
  copyTo(code: number, value: Temp): void {
    if (value.bank === Bank.Undefined) return;
    const from = value.bank <= Bank.Vector ? (this.moveOf(value)?.from ?? value.reg) : -1;
    this.moves.push({ to: code, from, value });
    const file = code >= Reg.V0 ? this.vectors : this.scalars;
    if (code < file.end) file.used = Math.max(file.used, code + 1);
  }

  /** Moves all that outlives a call into callee-saved registers. */
  shelterFromCall(): void {
    this.releaseOperands();
    for (const file of [this.scalars, this.vectors]) {
      const end = file === this.scalars ? Reg.VccHi + 1 : file.used;
      for (let code = file.first; code < end; code++) {
        const temp = isCalleeSaved(code) ? null : file.holder(code);
        if (temp === null) continue;
        this.lift(temp);
        file.take(file.findSaved(), temp);
      }
    }
  }

  private settle(file: RegisterFile, code: number, temp: Temp): void {
    file.take(code, temp);
    if (temp.web !== null) webOf(temp)!.reg = code;
  }

  /** The register that would spare `temp` a move later, or -1. It is being defined as part of `result`. */
  private wishOf(temp: Temp, result: Temp): number {
    const file = this.fileOf(temp);
    const web = webOf(temp);
    if (web !== null && web.reg >= 0 && file.isFree(web.reg)) return web.reg;
    const home = temp.home ?? web?.home ?? null;
    if (home === null || home === result || (temp.crossesCall && !this.fn.frame.isKernel)) return -1;
    const place = placeIn(home, temp);
    if (place < 0) return -1;

    const { parts, dwords } = home;
    for (let index = 0; index < dwords; index++) {
      const { reg } = parts[index];
      if (reg < 0 || file.holder(reg) !== parts[index]) continue;
      if (file.fits(reg - index, dwords) && file.isFree(reg - index + place)) return reg - index + place;
    }
    if (home.reg >= 0 && file.isFree(home.reg + place)) return home.reg + place;
    if (temp.crossesCall) return -1;
    home.reg = this.planWindow(file, home, place);
    if (home.reg < 0) return -1;
    for (let index = 0; index < dwords; index++) file.promise(home.reg + index);
    return home.reg + place;
  }

  /** Where to build a tuple whose part `place` is defined now. The other registers may come free in time. */
  private planWindow(file: RegisterFile, home: Temp, place: number): number {
    const { dwords } = home;
    const cheap = Math.max(file.wanted, file.used);
    const start = file.findRun(dwords, cheap, true);
    if (start >= 0) return start;
    // The instruction that defines the next part often ends a value, whose register it can then take.
    const next = home.parts[place + 1]?.def;
    for (const arg of next?.args ?? []) {
      const wish = arg.reg - place - 1;
      if (dwords === 2 && arg.bank === home.bank && arg.dwords === 1 && file.fits(wish, 2) && file.isFree(wish))
        return wish;
    }
    return file.findRun(dwords, file === this.vectors ? Math.max(this.growthLimit, cheap) : file.end, true);
  }

  private endsHere(temp: Temp): boolean {
    for (let index = 0; index < this.dyingCount; index++) if (this.dying[index] === temp) return true;
    return false;
  }

  private canWrite(file: RegisterFile, start: number, dwords: number): boolean {
    for (let code = start; code < start + dwords; code++) {
      if (!file.isFree(code) || this.pinnedFor[code] === -this.current) return false;
    }
    return true;
  }

  private pin(start: number, dwords: number): void {
    for (let code = start; code < start + dwords; code++) this.pinnedFor[code] = this.current;
  }

  /** The window for a tuple that takes the fewest moves. */
  private cheapestWindow(file: RegisterFile, tuple: Temp, isOperand: boolean): number {
    const { parts, dwords } = tuple;
    const cheap = Math.max(file.wanted, file.used);
    const limit = file === this.vectors ? Math.max(this.growthLimit, cheap) : file.end;
    let best = -1;
    let bestCost = Infinity;
    for (let start = file.first; start + dwords <= file.end; start += file.alignment(dwords)) {
      if (start > limit && best >= 0) break;
      if (!file.fits(start, dwords)) continue;
      let cost = start + dwords > limit ? 100 : start + dwords > cheap ? 0.75 : 0;
      for (let index = 0; index < dwords; index++) {
        const holder = file.holder(start + index);
        const pin = this.pinnedFor[start + index];
        if (pin === -this.current) cost = Infinity;
        if (isOperand && holder === parts[index]) continue;
        if (pin === this.current && (holder !== null || isOperand)) cost = Infinity;
        if (isOperand) cost += 1;
        if (holder !== null && !(isOperand && parts.includes(holder))) cost += 1.25;
        else if (file.isPromised(start + index)) cost += 0.25;
      }
      if (cost < bestCost) {
        best = start;
        bestCost = cost;
      }
    }
    if (best < 0) throw this.fn.error(`there is no room for a value of ${dwords} registers`);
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
      if (!file.isPromised(code)) return fallback >= 0 && code >= Math.max(file.wanted, file.used) ? fallback : code;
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
