// Gives each instruction operands that it can encode: the right bank, tuples in registers, and no more SGPRs and
// literals than the constant bus carries. Selection and the peepholes can so ignore all that.

import type { Cycle } from "../ir/body.ts";
import { inlineConstant } from "../isa/constants.ts";
import { Feature } from "../isa/features.ts";
import { Encoding } from "../isa/instruction.ts";
import { DataType, Format, OpcodeFlag, type OperandInfo, Kind as OperandKind } from "../isa/opcode.ts";
import { Reg } from "../isa/operand.ts";
import { listOf } from "../lists.ts";
import { Builder, isScalarAlu, isVectorAlu } from "./builder.ts";
import { commute } from "./commute.ts";
import {
  ABSENT,
  Bank,
  type Block,
  type Constraints,
  type Inst,
  isVector,
  Kind,
  type MachineFunction,
  Role,
  reaches,
  type Temp,
  Trait,
} from "./mir.ts";
import { F, S, V } from "./mnemonics.ts";

export function legalizeOperands(fn: MachineFunction): void {
  const legalizer = new Legalizer(fn);
  for (const block of fn.blocks) legalizer.legalizeBlock(block);
  for (const block of fn.blocks) for (const phi of block.phis) legalizer.legalizePhi(phi);
}

/** Up to this many copies run on both sides of a branch, to save the edge a block of its own. */
const MOST_EARLY_COPIES = 8;
/** A copy before a loop holds its VGPR throughout it. */
const MOST_HOISTED_COPIES = 16;
/** By bank, how many blocks later a copy is used again. It is cheaper to make anew than to hold for long. */
const COPY_REACH = [128, 4];

/** In a loop of many blocks a copy saves little, and is live in each of them. */
const isShort = ({ header, last }: Cycle): boolean => last.index - header.index < 128;

class Legalizer {
  private readonly fn: MachineFunction;
  private readonly b: Builder;
  /** Constants have a copy in each bank: `Temp.copy` is the one in a VGPR. */
  private readonly scalarConstants = new Map<Temp, Temp>();
  private readonly hoistedCopies = new Map<Cycle, number>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.b = new Builder(fn);
  }

  legalizeBlock(block: Block): void {
    const { insts } = block;
    block.insts = listOf();
    this.b.moveTo(block);
    for (const inst of insts) {
      this.legalize(inst);
      block.insts.push(inst);
    }
    for (const inst of block.tail) this.legalize(inst);
  }

  /** A phi's operands are made ready before the branch, unless that would repeat them in a loop. */
  legalizePhi(phi: Inst): void {
    const { bank } = phi.dst!;
    for (let edge = 0; edge < phi.args.length; edge++) {
      const input = phi.args[edge];
      if (phi.kind === Kind.MaskPhi || input.bank === bank || input.bank === Bank.Undefined) continue;
      const pred = phi.block.lanePreds[edge];
      const isCheap = pred.source.cycle === phi.block.source.cycle && phi.block.phis.length <= MOST_EARLY_COPIES;
      this.b.moveTo(pred.role === Role.Edge && isCheap ? pred.lanePreds[0] : pred);
      phi.args[edge] = this.copy(input, bank);
    }
  }

  private legalize(inst: Inst): void {
    const { args, opcode } = inst;
    if (inst.kind === Kind.Op) {
      if (isVectorAlu(opcode)) this.legalizeVectorAlu(inst);
      else if (isScalarAlu(opcode)) this.legalizeScalarAlu(inst);
      else this.legalizeMemory(inst);
    } else if (inst.kind === Kind.LaneEnd || inst.kind === Kind.Branch) {
      if (args.length > 0 && args[0].bank !== Bank.Scc) args[0] = this.inBank(args[0], Bank.Scalar);
    } else if (inst.kind === Kind.Call || inst.kind === Kind.Return) {
      const { registers } = inst.data as Constraints;
      for (let slot = 0; slot < args.length; slot++) {
        if (registers[slot] < Reg.V0 && isVector(args[slot])) args[slot] = this.inBank(args[slot], Bank.Scalar);
      }
    }
    this.separateTuples(args);
  }

  private legalizeMemory({ args, opcode }: Inst): void {
    for (let slot = 0; slot < args.length; slot++) {
      const arg = args[slot];
      if (arg.bank === Bank.Physical) continue;
      // Further image addresses have no row, nor has what a load overwrites.
      const info = slot < opcode.sources.length ? opcode.sources[slot] : null;
      if (info === null || info.kinds & OperandKind.Vgpr) args[slot] = this.inBank(arg, Bank.Vector);
      else if (!this.isInline(arg, info)) args[slot] = this.inBank(arg, Bank.Scalar);
    }
  }

  private legalizeScalarAlu({ args, opcode, traits }: Inst): void {
    let literal: Temp | null = null;
    for (let slot = 0; slot < args.length; slot++) {
      const arg = args[slot];
      const isTied = traits & Trait.Tied && slot === args.length - 1;
      if (arg.bank === Bank.Vector || arg.bank === Bank.Mixed || isTied) args[slot] = this.inBank(arg, Bank.Scalar);
      if (args[slot].bank !== Bank.Constant || this.isInline(arg, opcode.sources[slot]!)) continue;
      if (arg.dwords === 1 && (literal === null || literal === arg)) literal = arg;
      else args[slot] = this.inBank(arg, Bank.Scalar);
    }
  }

  private legalizeVectorAlu(inst: Inst): void {
    const { args } = inst;
    let scalars = 0;
    // An instruction that writes half of a register has one more operand, a VGPR, for the half that it keeps.
    for (let slot = 0; slot < inst.opcode.sources.length; slot++) {
      const arg = args[slot];
      const info = inst.opcode.sources[slot]!;
      if (!(info.kinds & OperandKind.Vgpr) && !(inst.opcode.flags & OpcodeFlag.Matrix)) {
        const stays = arg.bank === Bank.Physical || (info.type !== DataType.LaneMask && this.isInline(arg, info));
        if (!stays) args[slot] = this.inBank(arg, Bank.Scalar);
      } else if (!(info.kinds & OperandKind.Sgpr) || info.implied === "tied") {
        // A matrix's accumulator of zeros is already an inline constant.
        if (arg.bank === Bank.Physical && inst.opcode.flags & OpcodeFlag.Matrix) continue;
        args[slot] = this.inBank(arg, Bank.Vector);
      } else if (arg.bank === Bank.Mixed) {
        args[slot] = this.inBank(arg, isVector(arg) ? Bank.Vector : Bank.Scalar);
      }
      if (args[slot].bank !== Bank.Vector) scalars++;
    }
    if (scalars === 0) return;
    const { format } = inst.opcode;
    if (
      inst.encoding === Encoding.Short &&
      (format === Format.Vop2 || format === Format.Vopc) &&
      args[0].bank === Bank.Vector &&
      args[1].bank !== Bank.Vector
    ) {
      commute(inst, this.fn.target);
    }
    this.limitConstantBus(inst);
  }

  private limitConstantBus(inst: Inst): void {
    const { args, opcode } = inst;
    const { target } = this.fn;
    const isShift = opcode.id === V.lshlrev_b64 || opcode.id === V.lshrrev_b64 || opcode.id === V.ashrrev_i64;
    let room = isShift ? 1 : target.constantBusWidth;
    let counted = 0;
    let literal: Temp | null = null;
    // Operands that can only be scalar claim the bus first, then those that have no VGPR copy at hand.
    for (let round = 0; round < 3; round++) {
      for (let slot = 0; slot < args.length; slot++) {
        const arg = args[slot];
        const info = opcode.sources[slot]!;
        if (arg.bank === Bank.Vector || counted & (1 << slot)) continue;
        const isFixed = !(info.kinds & OperandKind.Vgpr);
        if (!isFixed && (round === 0 || (round === 1 && this.copyAtHand(arg, Bank.Vector) !== null))) continue;
        counted |= 1 << slot;
        if (this.isInline(arg, info)) continue;
        if (!isFixed && room <= 0) {
          args[slot] = this.inBank(arg, Bank.Vector);
          continue;
        }
        room--;
        if (arg.bank === Bank.Constant && literal === null && this.takesLiteral(inst, slot)) literal = arg;
        else if (arg.bank === Bank.Constant) args[slot] = this.inBank(arg, Bank.Scalar);
        for (let other = slot + 1; other < args.length; other++) {
          if (args[other] !== arg || (literal === arg && opcode.sources[other]!.type !== info.type)) continue;
          args[other] = args[slot];
          counted |= 1 << other;
        }
      }
    }
  }

  private takesLiteral({ args, opcode, modifiers, sdst, encoding }: Inst, slot: number): boolean {
    if (encoding !== Encoding.Short) return false;
    const arg = args[slot];
    const info = opcode.sources[slot]!;
    // A literal is the upper dword of a double.
    if (arg.dwords === 2 && (info.type !== DataType.F64 || arg.low !== 0)) return false;
    if (this.fn.target.has(Feature.Vop3Literal)) return (info.kinds & OperandKind.Literal) !== 0;
    if (modifiers !== 0 || sdst !== null) return false;
    if (opcode.id === F.mad_f32) return this.hasLiteralForm(args, slot, info);
    if (slot !== 0) return false;
    return (
      opcode.format === Format.Vop1 ||
      (opcode.format === Format.Vop2 && args.length === 2 && args[1].bank === Bank.Vector)
    );
  }

  /** Whether `v_madak` or `v_madmk` can hold a constant. It fills the constant bus, so other scalars go to VGPRs. */
  private hasLiteralForm(args: Temp[], slot: number, info: OperandInfo): boolean {
    if (args.lastIndexOf(args[slot]) !== args.indexOf(args[slot])) return false;
    if (slot === 2) return args[0].bank === Bank.Vector || args[1].bank === Bank.Vector;
    return args[1 - slot].bank === Bank.Vector && !this.isInline(args[2], info);
  }

  private isInline(arg: Temp, { type, kinds }: OperandInfo): boolean {
    const mayBeInline = arg.bank === Bank.Constant && (kinds & OperandKind.Constant) !== 0;
    return mayBeInline && inlineConstant(type, arg.low, arg.high, this.fn.target) >= 0;
  }

  /** A dword can have only one place, so it can't be in two different tuples of an instruction, nor twice in one. */
  private separateTuples(args: Temp[]): void {
    let seen = 0;
    for (let slot = 0; slot < args.length; slot++) {
      const arg = args[slot];
      if (arg.dwords < 2 || arg.bank > Bank.Vector || args.indexOf(arg) < slot) continue;
      seen ||= this.fn.stamp();
      let { parts } = arg;
      for (let index = 0; index < parts.length; index++) {
        const part = parts[index];
        if (part.mark === seen) {
          const { opcode, args: moved } = part.def!;
          // Only a constant is still what it was: a move may keep a scalar's value from an earlier trip of a loop.
          const source = opcode.id === V.mov_b32 && moved[0].bank === Bank.Constant ? moved[0] : part;
          parts = parts.with(index, this.copy(source, arg.bank));
        }
        part.mark = seen;
      }
      if (parts === arg.parts) continue;
      const separate = this.fn.tuple(parts);
      for (let same = slot; same < args.length; same++) if (args[same] === arg) args[same] = separate;
    }
  }

  private inBank(value: Temp, bank: Bank): Temp {
    if (value.bank === bank || value === ABSENT) return value;
    if (value.dwords === 1) return this.copyAtHand(value, bank) ?? this.sharedCopy(value, bank);
    // One SGPR for a constant in several tuples would be moved from each to the next.
    const ownsConstants = bank === Bank.Scalar && value.bank === Bank.Mixed && !isVector(value);
    if (ownsConstants && value.copy !== null && reaches(this.homeOf(value.copy, value), this.b.block))
      return value.copy;
    const parts: Temp[] = listOf();
    for (let index = 0; index < value.dwords; index++) {
      const part = this.fn.part(value, index);
      parts.push(ownsConstants && part.bank !== bank ? this.copy(part, bank) : this.inBank(part, bank));
    }
    const tuple = this.fn.tuple(parts);
    if (ownsConstants) value.copy = tuple;
    return tuple;
  }

  /** The block in which a tuple's constants were put in registers. */
  private homeOf(copy: Temp, original: Temp): Block {
    return copy.parts[original.parts.findIndex(({ bank }) => bank !== Bank.Scalar)].def!.block;
  }

  private copyAtHand(value: Temp, bank: Bank): Temp | null {
    const isScalarConstant = value.bank === Bank.Constant && bank === Bank.Scalar;
    const copy = isScalarConstant ? (this.scalarConstants.get(value) ?? null) : value.copy;
    if (copy === null) return null;
    const { block } = this.b;
    const home = copy.def!.block;
    const isNear = block.index - home.index < COPY_REACH[bank];
    const staysOutOfLoop = home.loopDepth < block.loopDepth && isShort(block.source.cycle!);
    return (isNear || staysOutOfLoop) && reaches(home, block) ? copy : null;
  }

  /** A copy that later instructions can use too. It goes before the innermost loop, if the value is older. */
  private sharedCopy(value: Temp, bank: Bank): Temp {
    const { block, out } = this.b;
    const { cycle } = block.source;
    const isOlder =
      value.bank === Bank.Constant || (value.bank === Bank.Scalar && !cycle?.contains(value.def!.block.source));
    if (cycle !== null && !cycle.irreducible && isOlder && this.mayHoist(cycle, bank))
      this.b.moveTo(this.fn.stations[cycle.header.index - 1].body);
    const copy = this.copy(value, bank);
    this.b.moveTo(block, out);
    if (value.bank === Bank.Constant && bank === Bank.Scalar) this.scalarConstants.set(value, copy);
    else if (value.bank !== Bank.Physical) value.copy = copy;
    return copy;
  }

  private mayHoist(cycle: Cycle, bank: Bank): boolean {
    if (!isShort(cycle)) return false;
    if (bank !== Bank.Vector) return true;
    const count = this.hoistedCopies.get(cycle) ?? 0;
    this.hoistedCopies.set(cycle, count + 1);
    return count < MOST_HOISTED_COPIES;
  }

  private copy(value: Temp, bank: Bank): Temp {
    const id = bank === Bank.Vector ? V.mov_b32 : value.bank === Bank.Vector ? V.readfirstlane_b32 : S.mov_b32;
    return this.b.emit(id, [value]).dst!;
  }
}
