// Appends instructions to a block, and reuses a pure one that has already been computed.
import { IntTable } from "../analysis/int-table.ts";
import { Feature } from "../isa/features.ts";
import { canonicalName, DataType, Format, type Mnemonic, type Opcode, OpcodeFlag } from "../isa/opcode.ts";
import { operand, Reg } from "../isa/operand.ts";
import type { Target } from "../isa/target.ts";
import { listOf } from "../lists.ts";
import {
  Bank,
  type Block,
  define,
  Inst,
  Kind,
  type MachineFunction,
  reaches,
  sameTemps,
  type Temp,
  Trait,
} from "./mir.ts";
import { S, V } from "./mnemonics.ts";

export const isVectorAlu = (opcode: Opcode): boolean => opcode.format >= Format.Vop1 && opcode.format <= Format.Vop3p;
export const isScalarAlu = (opcode: Opcode): boolean => opcode.format <= Format.Sopp;

function resultBank(opcode: Opcode): Bank {
  if (opcode.format <= Format.Smem || opcode.dst!.type === DataType.LaneMask) return Bank.Scalar;
  return opcode.id === V.readfirstlane_b32 || opcode.id === V.readlane_b32 ? Bank.Scalar : Bank.Vector;
}

const slotTable = new IntTable();
const MOST_EXPECTED = 1 << 15;

export class Builder {
  readonly fn: MachineFunction;
  readonly target: Target;
  readonly exec: Temp;
  /** Stands in as the opcode of what is not one instruction. */
  readonly pseudo: Opcode;
  block!: Block;
  /** The list of `block` that grows. */
  out!: Inst[];
  /** The source position that errors name. */
  position: number | undefined;
  private known: Inst[] = listOf();
  /** By hash, a place in `known`, from 1. A collision forgets the older one, which costs only a repeat. */
  private readonly slots: Int32Array;
  private readonly shift: number;

  constructor(fn: MachineFunction, expectedInsts = 1) {
    this.fn = fn;
    this.target = fn.target;
    this.exec = fn.physical(operand(Reg.ExecLo, fn.target.maskDwords), fn.target.maskDwords);
    this.pseudo = this.opcode(S.nop);
    this.shift = Math.clz32(Math.min(expectedInsts, MOST_EXPECTED)) - 2;
    this.slots = slotTable.filled(1 << (32 - this.shift), 0);
  }

  moveTo(block: Block, out = block.insts): void {
    this.block = block;
    this.out = out;
  }

  has(id: Mnemonic): boolean {
    return this.target.opcode(id) !== undefined;
  }

  opcode(id: Mnemonic): Opcode {
    const opcode = this.target.opcode(id);
    if (opcode !== undefined) return opcode;
    throw this.fn.error(`this needs ${canonicalName(id)}, which ${this.target.chip.name} lacks`, this.position);
  }

  /** A new instruction with fresh results. */
  emit(id: Mnemonic, args: Temp[], modifiers = 0): Inst {
    const opcode = this.opcode(id);
    const dst = opcode.dst === null ? null : this.fn.temp(resultBank(opcode), opcode.dst.dwords);
    const inst = this.append(Kind.Op, opcode, dst, args);
    inst.modifiers = modifiers;
    if (opcode.sdst !== null) {
      inst.sdst = this.fn.temp(Bank.Scalar, this.target.maskDwords);
      define(inst.sdst, inst);
      if (dst!.dwords > 1 && this.target.has(Feature.MadIntraForwardBug)) inst.traits |= Trait.EarlyClobber;
    }
    if (opcode.flags & OpcodeFlag.TiedDestination) inst.traits |= Trait.Tied;
    return inst;
  }

  append(kind: Kind, opcode: Opcode, dst: Temp | null, args: Temp[], traits = 0): Inst {
    const inst = new Inst(kind, opcode, dst, args, this.block);
    inst.traits = traits;
    inst.position = this.position ?? -1;
    this.out.push(inst);
    return inst;
  }

  /** An instruction that writes a register outside allocation, such as exec. */
  write(id: Mnemonic, register: Temp | null, args: Temp[]): Inst {
    return this.append(Kind.Op, this.opcode(id), register, args, Trait.Effect | Trait.Barrier);
  }

  /** The result of a pure operation. */
  op(id: Mnemonic, args: Temp[], modifiers = 0): Temp {
    return this.pure(id, args, modifiers).dst!;
  }

  pure(id: Mnemonic, args: Temp[], modifiers = 0): Inst {
    const slot = this.slotOf(this.opcode(id), args, modifiers);
    return this.match(slot, id, args, modifiers, 0) ?? this.put(slot, this.emit(id, args, modifiers));
  }

  find(id: Mnemonic, args: Temp[], modifiers = 0, immediate = 0): Inst | null {
    return this.match(this.slotOf(this.opcode(id), args, modifiers + immediate), id, args, modifiers, immediate);
  }

  remember(inst: Inst): Inst {
    return this.put(this.slotOf(inst.opcode, inst.args, inst.modifiers + inst.immediate), inst);
  }

  /** After the float mode changes, equal instructions give different results. */
  forget(): void {
    this.known = listOf();
  }

  /** The SCC that the instruction just appended writes. */
  sccOf(inst: Inst): Temp {
    if (inst.sdst === null) {
      inst.sdst = this.fn.temp(Bank.Scc);
      inst.sdst.def = inst;
    }
    return inst.sdst;
  }

  /** A slot may be left from before `forget`, or from another builder, so only an equal instruction counts. */
  private match(slot: number, id: Mnemonic, args: Temp[], modifiers: number, immediate: number): Inst | null {
    const place = this.slots[slot];
    if (place === 0 || place > this.known.length) return null;
    const inst = this.known[place - 1];
    if (inst.opcode.id !== id || inst.modifiers !== modifiers || inst.immediate !== immediate) return null;
    return sameTemps(inst.args, args) && reaches(inst.block, this.block) ? inst : null;
  }

  private put(slot: number, inst: Inst): Inst {
    this.slots[slot] = this.known.push(inst);
    return inst;
  }

  /** Not from the mnemonic: that depends on what the process compiled before, and collisions show in the code. */
  private slotOf({ code, format }: Opcode, args: Temp[], extra: number): number {
    let hash = ((format << 10) + code + Math.imul(extra, 0x10001)) | 0;
    for (let index = 0; index < args.length; index++) hash = (Math.imul(hash, 0x9e3779b1) + args[index].id) | 0;
    return Math.imul(hash, 0x85ebca6b) >>> this.shift;
  }
}
