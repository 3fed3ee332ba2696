import { constantBits, constantHighBits, isInlineConstant } from "../../isa/constants.ts";
import type { Instruction } from "../../isa/instruction.ts";
import { canonicalName, DataType } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import type { Block } from "../block.ts";
import { HEAP } from "../core/heap.ts";
import { Entry } from "../core/index.ts";
import { Field, type Finisher, newRecord, nextRecord, setOwner } from "../core/records.ts";
import { halt, stop } from "../findings.ts";
import type { Kernel } from "../kernel.ts";
import { GLOBAL_SCRATCH_APERTURE, PRIVATE_APERTURE, SHARED_APERTURE } from "../memory.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import type { Routine } from "../routines.ts";
import { type Action, constantSource, registerSource, type Source, Step } from "../step.ts";
import type { Wave } from "../wave.ts";

/** Read as 32 bits, an aperture gives its lower dword. */
const FIXED_SOURCES = new Map<number, Source>([
  [Reg.Null, constantSource(0)],
  [Reg.SharedBase, constantSource(0, SHARED_APERTURE)],
  [Reg.SharedLimit, constantSource(-1, SHARED_APERTURE)],
  [Reg.PrivateBase, constantSource(0, PRIVATE_APERTURE)],
  [Reg.PrivateLimit, constantSource(-1, PRIVATE_APERTURE)],
  [Reg.FlatScratchBaseLo, constantSource(0, GLOBAL_SCRATCH_APERTURE)],
  [Reg.FlatScratchBaseHi, constantSource(GLOBAL_SCRATCH_APERTURE)],
]);

/** Where a register is, from a wave's base. */
export function placeOf(code: number, kernel: Kernel): number {
  if (code >= Reg.FlatScratchLo) return Slot.FlatScratch + code - Reg.FlatScratchLo;
  if (code >= Reg.A0) return Slot.Vectors + (kernel.vgprs + code - Reg.A0) * ROW;
  return code >= Reg.V0 ? Slot.Vectors + (code - Reg.V0) * ROW : code;
}

/** One dword of a source, for steps that are written by hand. */
export const read = (wave: Wave, { at, spread, low }: Source, lane = 0): number =>
  at < 0 ? low : REGISTERS[wave.base + at + (lane & spread)];

export const readHigh = (wave: Wave, { at, high }: Source): number => (at < 0 ? high : REGISTERS[wave.base + at + 1]);

export const readWide = (wave: Wave, source: Source): number =>
  readHigh(wave, source) * 2 ** 32 + (read(wave, source) >>> 0);

/** Puts a source in an arithmetic operation's record. A fourth one is a mask in registers. */
export function setSource(record: number, index: number, { at, low, high }: Source): void {
  HEAP[record + Field.Sources + index] = at < 0 ? -1 : at * 4;
  if (at >= 0) return;
  HEAP[record + Field.Constants + 2 * index] = low;
  HEAP[record + Field.Constants + 2 * index + 1] = high;
}

export const isExec = (place: number): boolean => place >> 1 === Slot.Exec >> 1;

/** An instruction at its address, while its steps are added to a block. */
export class Site {
  readonly kernel: Kernel;
  readonly target: Target;
  readonly instruction: Instruction;
  /** Its canonical mnemonic. */
  readonly name: string;
  readonly address: number;
  /** The address after it. */
  readonly next: number;
  readonly mode: number;
  endsBlock = false;
  private readonly block: Block;

  constructor(kernel: Kernel, instruction: Instruction, address: number, block: Block) {
    this.kernel = kernel;
    this.target = kernel.target;
    this.instruction = instruction;
    this.name = canonicalName(instruction.opcode.id);
    this.address = address;
    this.next = block.end;
    this.mode = block.mode;
    this.block = block;
  }

  /** A step that JavaScript does. */
  emit(run: Action): void {
    this.block.listed = -1;
    this.addRecord(0, this.stepOf(run));
  }

  /** A step that the core does. */
  emitInCore(entry: Entry, operands: readonly number[], finisher: Finisher | null = null): void {
    const record = this.addRecord(entry, finisher);
    for (let index = 0; index < operands.length; index++) HEAP[record + index] = operands[index];
  }

  /** A step that the core tries first, if there are operands for it. It must leave exec alone. */
  tryInCore(entry: Entry, operands: readonly number[] | null, run: Action): void {
    if (operands === null) this.emit(run);
    else this.emitInCore(entry, operands, this.stepOf(run));
  }

  /** Returns the record, still empty, of a step that the core does and that writes a scalar register. */
  emitWriting(entry: Entry, result: number): number {
    if (isExec(result)) this.block.listed = -1;
    return this.addRecord(entry, null);
  }

  /** Returns the record of an arithmetic operation, which still lacks its sources. */
  emitRoutine(routine: Routine, dst: number, sdst: number = Slot.Discard, exec: number = Slot.Exec): number {
    const { block } = this;
    if (routine.needsQuads && block.listed !== exec) {
      HEAP[this.addRecord(Entry.listQuads, null)] = exec;
      block.listed = exec;
    }
    if (isExec(dst) || isExec(sdst)) block.listed = -1;
    const record = this.addRecord(routine.simd, routine);
    HEAP[record + Field.Dst] = dst * 4;
    HEAP[record + Field.Sdst] = sdst * 4;
    HEAP[record + Field.Exec] = exec;
    return record;
  }

  /** Has JavaScript do a record in place of its function. */
  takeOver(record: number, run: Action): void {
    this.block.listed = -1;
    HEAP[record + Field.Function] = 0;
    setOwner(record, new Step(run, this.instruction, this.address, this.delay, record));
  }

  private stepOf(run: Action): Step {
    return new Step(run, this.instruction, this.address, this.delay, nextRecord());
  }

  private addRecord(entry: number, finisher: Finisher | null): number {
    const record = newRecord(finisher);
    HEAP[record + Field.Address] = this.address;
    HEAP[record + Field.Function] = entry;
    return record;
  }

  /** Cycles from the start of the block. */
  get delay(): number {
    return this.block.cycles;
  }

  /** For a step that may jump, stop the wave or change its mode. */
  emitLast(run: Action): void {
    this.endsBlock = true;
    this.block.canChain = false;
    this.emit(run);
  }

  /** Stops the run if a wave gets here. */
  refuse(what = this.instruction.opcode.name): void {
    this.emitLast((wave, step) => stop(wave, step, `the emulator has no meaning for ${what}`));
  }

  /** The place of a register operand, which the wave must have. */
  place(register: Operand): number {
    const code = codeOf(register);
    if (register === NONE || code === Reg.Null) return Slot.Discard;
    const { sgprs, vgprs, agprs } = this.kernel;
    if (code < Reg.VccLo) this.checkCount(register, Reg.S0, sgprs, "SGPRs");
    else if (code >= Reg.V0 && code < Reg.A0) this.checkCount(register, Reg.V0, vgprs, "VGPRs");
    else if (code >= Reg.A0 && code < Reg.FlatScratchLo) this.checkCount(register, Reg.A0, agprs, "AGPRs");
    return placeOf(code, this.kernel);
  }

  /** As `place`, but -1 for an operand that is off. */
  optionalPlace(register: Operand): number {
    return register === NONE || codeOf(register) === Reg.Null ? -1 : this.place(register);
  }

  /** An operand that is off reads as 0. */
  source(value: Operand, type = DataType.B32, { literal, literalHigh }: Instruction = this.instruction): Source {
    const code = codeOf(value);
    if (value === undefined || value === NONE) return constantSource(0);
    if (code < Reg.M0 || (code >= Reg.V0 && code < Reg.FlatScratchLo)) return registerSource(this.place(value));
    if (isInlineConstant(code)) {
      return constantSource(constantBits(code, type), type === DataType.PackedF32 ? 0 : constantHighBits(code));
    }
    if (code === Reg.Literal64) return constantSource(literal, literalHigh);
    if (code === Reg.LdsDirect) this.refuse("lds_direct");
    if (code === Reg.Literal) {
      if (type === DataType.F64) return constantSource(0, literal);
      return constantSource(literal, type === DataType.I64 ? literal >> 31 : 0);
    }
    if (code === Reg.Vccz || code === Reg.Execz) this.deriveZeroFlag(code);
    return FIXED_SOURCES.get(code) ?? registerSource(this.place(value));
  }

  private deriveZeroFlag(flag: Reg): void {
    const mask = flag === Reg.Vccz ? Slot.Vcc : Slot.Exec;
    this.emit((wave) => {
      REGISTERS[wave.base + flag] = isEmpty(wave, mask) ? 1 : 0;
    });
  }

  private checkCount(register: Operand, first: Reg, count: number, bank: string): void {
    const needed = codeOf(register) - first + dwordsOf(register);
    if (needed <= count) return;
    const text = `it needs ${needed} ${bank}, but the kernel descriptor gives a wave ${count}`;
    this.emitLast((wave, step) => halt("register", wave, step, text));
  }
}

export const isEmpty = ({ base, halves }: Wave, mask: number): boolean =>
  (REGISTERS[base + mask] | REGISTERS[base + mask + halves - 1]) === 0;
