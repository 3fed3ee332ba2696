// Machine SSA. docs/architecture.md explains its two graphs, and why values are dwords.

import type { WavecError } from "../error.ts";
import type { Block as IrBlock } from "../ir/body.ts";
import type { AddressSpace } from "../ir/types.ts";
import { Encoding, type Instruction } from "../isa/instruction.ts";
import { Format, type Opcode, OpcodeFlag } from "../isa/opcode.ts";
import { NONE, type Operand } from "../isa/operand.ts";
import type { Target } from "../isa/target.ts";
import { listOf } from "../lists.ts";
import type { Frame } from "./frame.ts";
import { MASK_OPS, type MaskOps } from "./mnemonics.ts";

export enum Bank {
  /** SGPRs. They follow the wave graph. */
  Scalar,
  /** VGPRs. They follow the lane graph. */
  Vector,
  /** The scalar condition code. Nothing may write it between its definition and its uses. */
  Scc,
  /** `low` and `high` are its bits. */
  Constant,
  /** A register that is not allocated, such as exec; `low` is its `Operand`. */
  Physical,
  /** A tuple whose parts are not all in one bank, or not all in registers. */
  Mixed,
  /** Any value will do. */
  Undefined,
}

export const NO_TEMPS: Temp[] = listOf();

/**
 * A machine value: one dword, or a tuple that names several. A tuple has no register of its own. Where it is an
 * operand or a result, its parts must lie side by side.
 */
export class Temp {
  readonly id: number;
  readonly bank: Bank;
  readonly dwords: number;
  /** The dwords of a tuple, or this one itself. Empty for what takes no register. */
  parts: Temp[] = NO_TEMPS;
  def: Inst | null = null;
  uses = 0;
  low = 0;
  high = 0;
  /** The bits above this many are known to be zero. */
  width = 32;
  /** The value is known to be the sign extension of this many bits. */
  signedWidth = 32;
  /** The latest tuple that starts with this dword, so that equal tuples are mostly one object. */
  leads: Temp | null = null;
  /** Its latest copy in the other bank. */
  copy: Temp | null = null;
  /** The `Reg` code that its definition must write, or -1. */
  fixed = -1;
  /** The `Reg` code where allocation last had it; of a tuple, where its first part is planned. */
  reg = -1;
  /** The tuple that it should be allocated for. */
  home: Temp | null = null;
  /** Stands for the values that phis join with it, which should share a register. */
  web: Temp | null = null;
  crossesCall = false;
  /** A vector dword that lives in an AGPR. */
  inAgpr = false;
  /** For one pass at a time. Compare it with a fresh `MachineFunction.stamp()`. */
  mark = 0;

  constructor(id: number, bank: Bank, dwords: number) {
    this.id = id;
    this.bank = bank;
    this.dwords = dwords;
  }
}

/** An operand slot that is empty, or `off`. */
export const ABSENT = new Temp(-1, Bank.Physical, 0);

export enum Kind {
  /** One machine instruction. */
  Op,
  /** One dword. Its `args` match the block's predecessors in its bank's graph. */
  Phi,
  /** A lane mask whose lanes come from the lane graph's predecessors. The exec-mask pass replaces it. */
  MaskPhi,
  /** Defines what the function is entered with. */
  Entry,
  /** Defines a register and leaves it as it is. */
  Undefined,
  /** Where a block's own lanes are done. Before a divergent branch, its operand is the condition. */
  LaneEnd,
  /** To `waveSuccs[0]` if the condition of `opcode` holds, else to `waveSuccs[1]`. */
  Branch,
  /** `data` is its `Constraints`, as for the next two. */
  Call,
  Return,
  InlineAsm,
  /** The address of the `SymbolReference` in `data`. */
  Address,
  /** Finished code with no allocated operands: `data` is an Instruction[]. */
  Code,
  /** `immediate` is a spill slot. A reload defines its value again, under the same name. */
  Spill,
  Reload,
  /** Parallel moves between registers: `data` is a Move[]. */
  Copy,
}

/** Bits of `Inst.traits`. */
export enum Trait {
  /** Stays even if its results are unused. */
  Effect = 1 << 0,
  /** Nothing moves across it. */
  Barrier = 1 << 1,
  /** The result takes the register of the operand in `tiedSlot`. */
  Tied = 1 << 2,
  /** The result shares no register with an operand. */
  EarlyClobber = 1 << 3,
  /** Reads other lanes, or exec: stays in its block and is never merged. */
  Convergent = 1 << 4,
  /** Its `MemoryAccess` is in `data`. */
  Memory = 1 << 5,
  /** A lane mask that is used as a whole, and whose inactive lanes are zero. */
  Exact = 1 << 6,
  /** Takes derivatives: in a pixel shader, helper lanes must compute its operands too. */
  Derivatives = 1 << 16,
  /** Helper lanes must not run it: a store, an atomic or an export. */
  NoHelpers = 1 << 17,
  /** Runs in all four lanes of each quad that has an active lane, even in a divergent branch. */
  StrictQuads = 1 << 18,
  /** Runs in all lanes of the wave. */
  WholeWave = 1 << 19,
  /** Reads its VGPR operands in lanes outside exec. */
  ReadsOutsideExec = 1 << 20,
  /** Writes its result in lanes outside exec. */
  WritesOutsideExec = 1 << 21,
  /** Helper lanes compute its operands if the shader has any. */
  HelpersIfAny = 1 << 22,
  /** A kill or a demote. Its operand is the lanes that stay. */
  LosesLanes = 1 << 23,
  /** Its operand, exec, stands for the lanes that are not helpers. */
  ReadsLiveLanes = 1 << 24,
}

export interface MemoryAccess {
  space: AddressSpace;
  bytes: number;
  align: number;
  isStore: boolean;
  /** No store of this launch can change what it reads. */
  invariant: boolean;
  /** Neither volatile nor atomic. */
  plain: boolean;
  /** Bytes next to it can be read too. */
  padded: boolean;
  /** It has two offsets, so `bytes` and the immediate don't say where it is. */
  scattered: boolean;
}

/** The registers that a call, a return or inline assembly needs its operands in. */
export interface Constraints {
  /** For each operand, a `Reg` code or -1. */
  registers: number[];
  /** The results, each a dword or a tuple. `Inst.dst` only lists their parts. */
  results: Temp[];
  /** For each result, the operand whose register it takes, or -1. */
  ties: number[];
  /** Where allocation put each result. */
  placed: Operand[];
  loans: Loan[];
  /** The template of inline assembly, and its place in the source. */
  text: string;
  position: number;
}

/** An SGPR that inline assembly names, and that allocation can't give it. Emission moves values in and out. */
export interface Loan {
  code: number;
  /** The operand that goes there, and the result that comes from there, or -1. */
  input: number;
  output: number;
  /** The scalar slot that keeps what it held, or -1. */
  slot: number;
}

export interface Move {
  to: number;
  /** A `Reg` code, or -1 for `value`. */
  from: number;
  value: Temp;
}

const NO_OPERANDS: Operand[] = [];

export class Inst {
  kind = Kind.Op;
  opcode: Opcode;
  dst: Temp | null;
  /** A carry, or SCC. */
  sdst: Temp | null = null;
  /** In the slots of `Instruction.sources`, and then SCC if it is read. */
  args: Temp[];
  modifiers = 0;
  immediate = 0;
  control = 0;
  /** `Short` leaves the choice between it and VOP3 to emission. */
  encoding = Encoding.Short;
  traits = 0;
  data: unknown = null;
  /** Of the IR that it was selected for, or -1. */
  position = -1;
  block: Block;
  /** For one pass at a time, like `Temp.mark`. */
  mark = 0;
  /** Dwords of each bank that are live after it. Set by `measurePressure`. */
  scalarDemand = 0;
  vectorDemand = 0;
  /** Set by allocation. */
  dstOperand: Operand = NONE;
  sdstOperand: Operand = NONE;
  sources: Operand[] = NO_OPERANDS;

  constructor(kind: Kind, opcode: Opcode, dst: Temp | null, args: Temp[], block: Block) {
    this.kind = kind;
    this.opcode = opcode;
    this.dst = dst;
    this.args = args;
    this.block = block;
    if (dst !== null) define(dst, this);
  }
}

/** The last operand, except that an image's addresses and a matrix's scales follow it, and LDS has a second data slot. */
export function tiedSlot({ opcode, args }: Pick<Inst, "opcode" | "args">): number {
  const isScaled = args.length === 5 && (opcode.flags & OpcodeFlag.Matrix) !== 0;
  return opcode.format === Format.Image || isScaled ? 2 : opcode.format === Format.Ds ? 1 : args.length - 1;
}

export const readsScc = ({ args }: Inst): boolean => args.length > 0 && args[args.length - 1].bank === Bank.Scc;

export function define(temp: Temp, inst: Inst): void {
  temp.def = inst;
  if (temp.dwords > 1) for (const part of temp.parts) part.def = inst;
}

export enum Role {
  /** Holds the code of its source block. */
  Body,
  /** Stands on an edge that leaves its source block. */
  Edge,
  /** Takes up the lanes parked at its source block. It is in the wave graph only. */
  Flow,
}

const NO_MOVES: Move[] = listOf();
const NO_INDICES: number[] = [];
const NO_INTS = new Int32Array(0);

export class Block {
  index: number;
  readonly role: Role;
  readonly source: IrBlock;
  phis: Inst[] = listOf();
  insts: Inst[] = listOf();
  /** From `Kind.LaneEnd` on. The exec-mask pass appends it to `insts`. */
  tail: Inst[] = listOf();
  lanePreds: Block[] = listOf();
  /** After a divergent branch, the near block and then the far one. */
  laneSuccs: Block[] = listOf();
  wavePreds: Block[] = listOf();
  waveSuccs: Block[] = listOf();
  /** Without its phis. Set by `findLiveness`, as is `liveOut`, which includes what phis take from here. */
  liveIn: Temp[] = listOf();
  liveOut: Temp[] = listOf();
  /** Where the registers of each of those start in `MachineFunction.liveRegisters`. */
  firstEntry = 0;
  firstExit = 0;
  /** VGPR moves on the edge to the last of `laneSuccs`, and SGPR moves on that to the first of `waveSuccs`. */
  laneMoves: Move[] = NO_MOVES;
  waveMoves: Move[] = NO_MOVES;
  /** The condition of its divergent branch is set for the lanes that go to the far block. */
  conditionIsFar = false;
  scalarDemand = 0;
  vectorDemand = 0;
  agprDemand = 0;
  mark = 0;

  constructor(index: number, role: Role, source: IrBlock) {
    this.index = index;
    this.role = role;
    this.source = source;
  }

  get loopDepth(): number {
    return this.source.cycle?.depth ?? 0;
  }

  preds(bank: Bank): Block[] {
    return bank === Bank.Vector ? this.lanePreds : this.wavePreds;
  }

  succs(bank: Bank): Block[] {
    return bank === Bank.Vector ? this.laneSuccs : this.waveSuccs;
  }
}

/** How an IR block is laid out as machine blocks, and where its lanes may have to wait. */
export class Station {
  readonly source: IrBlock;
  body!: Block;
  /** Null unless lanes can park here. */
  flow: Block | null = null;
  /** For each successor, the machine block that the edge to it leaves from. */
  exits: Block[] = listOf();
  /** The indices of the blocks that may have parked lanes when the wave gets here, in order. */
  waiting: readonly number[] = NO_INDICES;
  /** A dominator whose lanes all come here, so that its exec is this block's. */
  twin: Station | null = null;
  /** This is the twin of a block where lanes park. */
  savesExec = false;

  constructor(source: IrBlock) {
    this.source = source;
  }
}

/** What emission must know to switch exec. */
export interface LanePlan {
  /** Helper lanes run from the entry until this block has no more need of them. Null if they never do. */
  exactFrom: Block | null;
  /** SGPRs outside allocation hold the lanes that are neither helpers nor killed. */
  tracksLiveLanes: boolean;
  /** Lanes may wait elsewhere at a kill, so exec alone can't tell whether any are left. */
  lossesNeedLiveLanes: boolean;
  /** A wave with no live lanes ends, after an empty export to this target if there is one. */
  endsEarly: boolean;
  finalExport: number | null;
}

export class MachineFunction {
  readonly target: Target;
  readonly frame: Frame;
  readonly maskOps: MaskOps;
  blocks: Block[] = listOf();
  /** By the index of their IR blocks. */
  stations: Station[] = listOf();
  tempCount = 0;
  /** Selection has emitted something that the passes in machine/quads/ must look at. */
  crossesLanes = false;
  /** Some instructions run in more lanes than their block, so a compare may set bits outside exec. */
  gainsLanes = false;
  /** Set by `planLanes`, if it crosses lanes. */
  lanePlan: LanePlan | null = null;
  /** The most live dwords of each bank. Set by `measurePressure`. */
  scalarDemand = 0;
  vectorDemand = 0;
  agprDemand = 0;
  /** Where allocation has each block's live values; -1 where the block doesn't need one after all. */
  liveRegisters: Int32Array = NO_INTS;
  /** Hears of each instruction once `list` ends with its code. */
  onEmit: ((inst: Inst, list: readonly Instruction[]) => void) | null = null;
  /** Makes an error located at a position of the source, or else at the function. */
  readonly error: (message: string, position?: number) => WavecError;
  readonly undefined: Temp;
  readonly constants = new Map<number, Temp>();
  private stamps = 0;

  constructor(target: Target, frame: Frame, error: (message: string, position?: number) => WavecError) {
    this.target = target;
    this.frame = frame;
    this.error = error;
    this.maskOps = MASK_OPS[target.waveSize];
    this.undefined = new Temp(this.tempCount++, Bank.Undefined, 1);
  }

  stamp(): number {
    return ++this.stamps;
  }

  entryRegistersOf({ firstEntry, liveIn }: Block): Int32Array {
    return this.liveRegisters.subarray(firstEntry, firstEntry + liveIn.length);
  }

  /** A new value in registers. */
  temp(bank: Bank, dwords = 1): Temp {
    const temp = new Temp(this.tempCount++, bank, dwords);
    if (dwords === 1) {
      if (bank !== Bank.Scc) temp.parts = [temp];
      return temp;
    }
    temp.parts = [this.temp(bank), this.temp(bank)];
    for (let index = 2; index < dwords; index++) temp.parts.push(this.temp(bank));
    temp.parts[0].leads = temp;
    return temp;
  }

  constant(bits: number): Temp {
    const value = bits | 0;
    let temp = this.constants.get(value);
    if (temp === undefined) {
      temp = new Temp(this.tempCount++, Bank.Constant, 1);
      temp.low = value;
      temp.width = 32 - Math.clz32(value);
      temp.signedWidth = 33 - Math.clz32(value ^ (value >> 31));
      this.constants.set(value, temp);
    }
    return temp;
  }

  constant64(low: number, high: number): Temp {
    const first = this.constant(low);
    if (first.leads?.bank === Bank.Constant && first.leads.high === (high | 0)) return first.leads;
    const temp = new Temp(this.tempCount++, Bank.Constant, 2);
    temp.low = low | 0;
    temp.high = high | 0;
    first.leads = temp;
    return temp;
  }

  /** The lane mask with all lanes set, or none. */
  mask(set: boolean): Temp {
    const bits = set ? -1 : 0;
    return this.target.waveSize === 32 ? this.constant(bits) : this.constant64(bits, bits);
  }

  physical(register: Operand, dwords: number): Temp {
    const temp = new Temp(this.tempCount++, Bank.Physical, dwords);
    temp.low = register;
    return temp;
  }

  /** Dword `index` of a value. */
  part(temp: Temp, index: number): Temp {
    if (temp.dwords === 1) return temp;
    if (temp.bank === Bank.Constant) return this.constant(index === 0 ? temp.low : temp.high);
    return temp.parts[index];
  }

  /** The value made of these dwords. It keeps the array. */
  tuple(parts: Temp[]): Temp {
    const first = parts[0];
    if (parts.length === 1) return first;
    if (parts.length === 2 && first.bank === Bank.Constant && parts[1].bank === Bank.Constant) {
      return this.constant64(first.low, parts[1].low);
    }
    if (first.leads !== null && sameTemps(first.leads.parts, parts)) return first.leads;
    let bank = first.bank <= Bank.Vector ? first.bank : Bank.Mixed;
    for (const part of parts) if (part.bank !== bank) bank = Bank.Mixed;
    const temp = new Temp(this.tempCount++, bank, parts.length);
    temp.parts = parts;
    first.leads = temp;
    return temp;
  }

  pair(low: Temp, high: Temp): Temp {
    return this.tuple([low, high]);
  }
}

export function sameTemps(a: readonly Temp[], b: readonly Temp[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** Some of it is in VGPRs. */
export function isVector(temp: Temp): boolean {
  if (temp.bank !== Bank.Mixed) return temp.bank === Bank.Vector;
  for (const part of temp.parts) if (part.bank === Bank.Vector) return true;
  return false;
}

export const isConstant = (temp: Temp, bits: number): boolean =>
  temp.bank === Bank.Constant && temp.low === bits && (temp.dwords === 1 || temp.high === bits >> 31);

/** Whether what `from` computed is still whole in `block`: it dominates it, and no cycle ends between them. */
export function reaches(from: Block, block: Block): boolean {
  if (from === block) return true;
  const { source } = from;
  if (from.role !== Role.Body || !source.dominates(block.source)) return false;
  return source.cycle === null || source.cycle.contains(block.source);
}
