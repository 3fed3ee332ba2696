// Allocation keeps a VGPR value only in the lanes that are on their way to a use, and lends the register's other
// lanes to other values. So what is read or written outside exec goes to a pin, wherever that could matter.

import { Format, OpcodeFlag } from "../../isa/opcode.ts";
import { listOf, mapped } from "../../lists.ts";
import { isVectorAlu } from "../builder.ts";
import { removeDeadCode } from "../dead-code.ts";
import { Bank, type Block, Inst, Kind, type MachineFunction, reaches, type Temp, Trait, tiedSlot } from "../mir.ts";
import { V } from "../mnemonics.ts";
import type { Departures } from "./departures.ts";
import { Pin, Pins, type Place } from "./pins.ts";
import { STRICT_MODES, setsInactive } from "./strict-modes.ts";

const READS_OTHER_LANES = STRICT_MODES | Trait.ReadsOutsideExec | Trait.Derivatives;

const FIRST_ADDRESS = 3;
const MOST_COORDINATES = 3;

/** An offset, a bias and a value to compare with come first. */
const firstCoordinate = ({ opcode }: Inst): number => opcode.name.match(/_[obc](?=_|$)/g)?.length ?? 0;

const coordinateOf = (sample: Inst): Temp =>
  sample.args.slice(FIRST_ADDRESS).flatMap((arg) => arg.parts)[firstCoordinate(sample)];

function holdsCoordinate(sample: Inst, slot: number): boolean {
  const start = sample.args.slice(FIRST_ADDRESS, slot).reduce((sum, arg) => sum + arg.dwords, -firstCoordinate(sample));
  return start < MOST_COORDINATES && start + sample.args[slot].dwords > 0;
}

/** Whether lanes outside exec are read in one operand of an instruction that has one of those traits. */
function readsOtherLanes(inst: Inst, slot: number): boolean {
  const { opcode, traits } = inst;
  if (traits & STRICT_MODES) return !(slot === 1 && setsInactive(inst));
  if (opcode.flags & OpcodeFlag.Matrix) return slot !== tiedSlot(inst);
  if (opcode.format === Format.Vinterp) return slot === 0 || (slot === 2 && opcode.name.includes("p10"));
  if (opcode.format === Format.Image) return slot >= FIRST_ADDRESS && holdsCoordinate(inst, slot);
  if (opcode.format === Format.Ds) return slot === 1;
  return slot === 0 || opcode.id === V.writelane_b32 || inst.kind !== Kind.Op;
}

/** What a VGPR is a plain copy of, if that is the same in all lanes. */
function uniformSourceOf({ def }: Temp): Temp | null {
  const isCopy = def!.kind === Kind.Op && def!.opcode.id === V.mov_b32 && def!.modifiers === 0;
  return isCopy && (def!.args[0].bank === Bank.Scalar || def!.args[0].bank === Bank.Constant) ? def!.args[0] : null;
}

const isWholeWaveConstant = ({ traits, dst }: Inst): boolean =>
  (traits & Trait.WholeWave) !== 0 && dst?.bank === Bank.Vector && uniformSourceOf(dst)?.bank === Bank.Constant;

/** It makes one VGPR in the lanes of exec, and can as well write a pin. */
const isPlainArithmetic = ({ kind, opcode, dst, traits }: Inst): boolean =>
  kind === Kind.Op && isVectorAlu(opcode) && dst!.bank === Bank.Vector && dst!.dwords === 1 && traits === 0;

export class OutsideExec {
  private readonly fn: MachineFunction;
  private readonly departures: Departures;
  private readonly pins: Pins;
  /** Where the dwords are that were defined in pins. Each has an ordinary copy under its old name. */
  private readonly pinned = new Map<Temp, Place>();
  /** Operands that have been copied into pins, and the blocks that did it. */
  private readonly copied = new Map<Temp, { operand: Temp; blocks: Block[] }>();
  /** Constants that whole-wave code reads. Each is made where it is used, so that no pin holds it through a cycle. */
  private readonly remade = new Set<Temp>();
  private block!: Block;

  constructor(fn: MachineFunction, departures: Departures) {
    this.fn = fn;
    this.departures = departures;
    this.pins = new Pins(fn);
  }

  run(): void {
    const { fn } = this;
    if (!fn.blocks.some((block) => block.insts.some((inst) => this.mayNeedPins(inst)))) return;
    removeDeadCode(fn);
    for (const block of fn.blocks) {
      const { insts } = block;
      this.block = block;
      block.insts = listOf();
      for (const inst of insts) {
        if (isWholeWaveConstant(inst)) {
          inst.traits = 0;
          this.remade.add(inst.dst!);
        }
        if (this.mayNeedPins(inst)) this.rewrite(inst);
        else block.insts.push(inst);
      }
    }
    removeDeadCode(fn);
    this.pins.assign();
  }

  private mayNeedPins(inst: Inst): boolean {
    if (!(inst.traits & (READS_OTHER_LANES | Trait.WritesOutsideExec)) || inst.kind === Kind.Code) return false;
    if (inst.traits & STRICT_MODES || this.overwritesOthers(inst)) return true;
    if (inst.opcode.format === Format.Image) {
      // A coordinate that was made in these lanes alone gives no derivatives beyond them.
      const first = coordinateOf(inst);
      if (uniformSourceOf(first) === null && !this.needsPin(first, inst)) return false;
    }
    return inst.args.some((arg, slot) => readsOtherLanes(inst, slot) && this.needsPin(arg, inst));
  }

  /** A function's caller may have parked lanes too. */
  private overwritesOthers({ traits, block }: Inst): boolean {
    return (
      (traits & Trait.WritesOutsideExec) !== 0 && (!this.fn.frame.isKernel || this.departures.othersWait(block.source))
    );
  }

  private needsPin(arg: Temp, user: Inst): boolean {
    if (arg.bank !== Bank.Vector) return false;
    const isApart = (part: Temp): boolean => this.departures.between(part.def!.block.source, user.block.source);
    // A scalar factor is copied to a VGPR where it is used, so only in the lanes that came there.
    const lacksLanes = (user.opcode.flags & OpcodeFlag.Matrix) !== 0 && this.departures.othersWait(user.block.source);
    return arg.parts.some(
      (part) => this.isEverywhere(part, user) || isApart(part) || (lacksLanes && uniformSourceOf(part) !== null),
    );
  }

  private isEverywhere(part: Temp, user: Inst): boolean {
    return this.remade.has(part) || this.placeOf(part, user) !== undefined;
  }

  /** After a cycle a pin has only the last trip's value, so each lane's own is in the ordinary copy. */
  private placeOf(part: Temp, user: Inst): Place | undefined {
    const place = this.pinned.get(part);
    if (place === undefined) return undefined;
    return reaches(part.def!.block, user.block) || user.opcode.format === Format.Vinterp ? place : undefined;
  }

  private rewrite(inst: Inst): void {
    const { args, dst } = inst;
    if (inst.kind !== Kind.Op) throw this.fn.error("a lane swap that fetches inactive lanes is not supported here");
    const tie = inst.traits & Trait.Tied ? tiedSlot(inst) : -1;
    const keepsOtherLanes = tie >= 0 && readsOtherLanes(inst, tie) && this.needsPin(args[tie], inst);
    const pinsResult =
      dst?.bank === Bank.Vector && (inst.traits & STRICT_MODES || keepsOtherLanes || this.overwritesOthers(inst));
    const needs = args.map((arg, slot) => readsOtherLanes(inst, slot) && this.needsPin(arg, inst));
    // A constant coordinate must be there for the same lanes as the others.
    const sharesLanes = inst.opcode.format === Format.Image && needs.includes(true);
    const result = pinsResult ? this.pinOfResult(inst, tie) : null;
    args.forEach((arg, slot) => {
      if (slot === tie || arg.bank !== Bank.Vector) return;
      if (needs[slot] || (sharesLanes && readsOtherLanes(inst, slot))) args[slot] = this.inPin(arg, inst);
    });
    this.block.insts.push(inst);
    if (result === null) return;

    inst.dst = this.pins.operand(result);
    inst.traits |= this.traitsOfWriter(this.block);
    if (tie >= 0) args[tie] = inst.dst;
    dst!.parts.forEach((part, offset) => {
      this.pinned.set(part, { pin: result, offset });
      this.block.insts.push(this.move(part, this.pins.operand(result, offset, 1), this.block, Trait.Barrier));
    });
  }

  /** A tied result starts as a copy of its operand, or takes over the pin of one that has no other use. */
  private pinOfResult(inst: Inst, tie: number): Pin {
    const { dwords } = inst.dst!;
    if (tie < 0) return new Pin(dwords);
    const tied = inst.args[tie];
    const place = this.wholePlaceOf(tied, inst);
    const isLastUse = tied.parts.every((part) => part.uses === 1 && part.def!.block === this.block);
    if (place?.pin.dwords === dwords && isLastUse) return place.pin;
    const pin = new Pin(dwords);
    if (!readsOtherLanes(inst, tie)) {
      for (const [offset, part] of tied.parts.entries()) this.copy(pin, offset, part, this.block, 0);
      return pin;
    }
    // The instruction overwrites its copy, which so can't be made before a cycle.
    const isApart = tied.parts.some((part) => !this.isEverywhere(part, inst) && this.needsPin(part, inst));
    const source = isApart ? new Pin(dwords) : pin;
    this.fill(source, tied, inst);
    for (let offset = 0; isApart && offset < dwords; offset++) {
      this.copy(pin, offset, this.pins.operand(source, offset, 1), this.block, wideMode(inst));
    }
    return pin;
  }

  /** The place of an operand whose dwords were defined side by side in one pin. */
  private wholePlaceOf({ parts }: Temp, user: Inst): Place | undefined {
    const first = this.placeOf(parts[0], user);
    if (first === undefined || (parts.length > 1 && first.offset % 2 !== 0)) return undefined;
    const follows = (part: Temp, index: number): boolean => {
      const place = this.placeOf(part, user);
      return place?.pin === first.pin && place.offset === first.offset + index;
    };
    return parts.every(follows) ? first : undefined;
  }

  private inPin(arg: Temp, user: Inst): Temp {
    const place = this.wholePlaceOf(arg, user);
    if (place !== undefined) return this.pins.operand(place.pin, place.offset, arg.dwords);
    const known = this.copied.get(arg);
    if (known?.blocks.every((block) => reaches(block, this.block))) return known.operand;
    const pin = new Pin(arg.dwords);
    const operand = this.pins.operand(pin);
    this.copied.set(arg, { operand, blocks: this.fill(pin, arg, user) });
    return operand;
  }

  /** Brings each dword into a pin while all the lanes that have it are active. Returns the blocks that do. */
  private fill(pin: Pin, value: Temp, user: Inst): Block[] {
    const traits = user.traits & (Trait.Derivatives | Trait.StrictQuads) ? Trait.Derivatives : 0;
    return mapped(value.parts, (part, offset) => {
      const def = part.def!;
      const place = this.placeOf(part, user);
      if (this.isEverywhere(part, user) || (uniformSourceOf(part) !== null && reaches(def.block, this.block))) {
        const everywhere = place === undefined ? def.args[0] : this.pins.operand(place.pin, place.offset, 1);
        this.copy(pin, offset, everywhere, this.block, Trait.WholeWave);
        return this.block;
      }
      if (part.uses === 1 && isPlainArithmetic(def)) {
        def.dst = this.pins.operand(pin, offset, 1);
        def.traits |= traits | this.traitsOfWriter(def.block);
        return def.block;
      }
      const source = this.departures.lastTogether(def.block.source, this.block.source);
      const block = source === this.block.source ? this.block : this.fn.stations[source.index].body;
      this.copy(pin, offset, part, block, traits);
      return block;
    });
  }

  /** The scheduler can't see that a load reads a pin, and must not move it above the writer. */
  private traitsOfWriter(block: Block): number {
    return block === this.block ? Trait.Effect | Trait.Barrier : Trait.Effect;
  }

  /** Goes at the end of a block so far, but before its kill, and sooner if that frees the value's own register. */
  private copy(pin: Pin, offset: number, value: Temp, block: Block, traits: number): void {
    const { insts } = block;
    const { def } = value;
    const move = this.move(this.pins.operand(pin, offset, 1), value, block, traits | this.traitsOfWriter(block));
    let at = insts.length;
    if (block !== this.block) {
      const after = def!.block === block ? insts.lastIndexOf(def!) + 1 : 0;
      if (after > 0 && isPlainArithmetic(def!)) at = after;
      else if (at > 0 && insts[at - 1].traits & Trait.LosesLanes) at--;
    }
    insts.splice(at, 0, move);
  }

  private move(to: Temp, from: Temp, block: Block, traits: number): Inst {
    const inst = new Inst(Kind.Op, this.fn.target.opcode(V.mov_b32)!, to, [from], block);
    inst.traits = traits;
    return inst;
  }
}

const wideMode = ({ traits }: Inst): number => traits & STRICT_MODES || Trait.WholeWave;
