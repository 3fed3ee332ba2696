// Keeps the accumulators of matrix instructions in AGPRs: always where the chip demands it, and else where loops carry
// them and VGPRs run out. Such a value is marked `inAgpr`, and copied wherever it meets other code.

import { inlineConstant } from "../../isa/constants.ts";
import { Feature } from "../../isa/features.ts";
import { DataType, type Mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { operand, Reg } from "../../isa/operand.ts";
import { listOf, mapped } from "../../lists.ts";
import { alignUp } from "../../numbers.ts";
import { refreshLiveness } from "../liveness.ts";
import { Bank, type Block, Inst, isVector, Kind, type MachineFunction, type Temp, Trait, tiedSlot } from "../mir.ts";
import { V } from "../mnemonics.ts";
import { endOf, isConstantMove } from "./pool.ts";

const isMatrix = ({ kind, opcode }: Inst): boolean => kind === Kind.Op && (opcode.flags & OpcodeFlag.Matrix) !== 0;
const accumulatorOf = (inst: Inst): Temp => inst.args[tiedSlot(inst)];

export function placeAccumulators(fn: MachineFunction): void {
  const { target, frame } = fn;
  if (!target.has(Feature.Agprs)) return;
  const isRequired = !target.has(Feature.UnifiedRegisterFile);
  if (!isRequired && fn.vectorDemand <= frame.maxVgprs) return;
  const products = fn.blocks.flatMap((block) => block.insts.filter(isMatrix));
  if (products.length === 0) return;

  const widest = products.reduce((most, { dst }) => Math.max(most, dst!.dwords), 0);
  // Around a call, or in a callee, other code's parked lanes may have values in any AGPR.
  const hasRoom = frame.isKernel && !frame.hasCalls && frame.freeAgprs >= 2 * widest;
  const allocated = hasRoom ? products.filter(({ dst }) => dst!.bank === Bank.Vector) : [];
  const placer = new AccumulatorPlacer(fn);
  if (isRequired && allocated.length < products.length) {
    placer.reserveStage(widest);
    if (frame.freeAgprs < 2 * widest) allocated.length = 0;
  }
  const chosen = isRequired ? allocated : carriedByPhis(allocated);
  if (chosen.length === 0 && !isRequired) return;
  if (chosen.length > 0) {
    frame.transitVgpr = frame.pinnedVgprs;
    frame.pinnedVgprs += isRequired ? 2 : 1;
  }
  markAccumulators(chosen);
  placer.insertCopies(isRequired);
  refreshLiveness(fn, isVector);
}

/** Calls `visit` with each definition that an accumulator comes from, and goes on beyond those it returns true for. */
function walkBack(roots: Inst[], visit: (def: Inst) => boolean): void {
  const seen = new Set(roots);
  for (const pending = [...roots]; pending.length > 0; ) {
    const inst = pending.pop()!;
    for (const { def } of inst.kind === Kind.Phi ? inst.args : accumulatorOf(inst).parts) {
      if (def === null || seen.has(def)) continue;
      seen.add(def);
      if (visit(def)) pending.push(def);
    }
  }
}

/** Those whose result comes round as an accumulator again. A copy of any other result would follow at once. */
function carriedByPhis(products: Inst[]): Inst[] {
  const phis: Inst[] = listOf();
  walkBack(products, (def) => def.kind === Kind.Phi && phis.push(def) > 0);
  const candidates = new Set(products);
  const carried: Inst[] = listOf();
  walkBack(phis, (def) => candidates.has(def) && carried.push(def) > 0);
  return carried;
}

function markAccumulators(products: Inst[]): void {
  for (const { dst } of products) for (const part of dst!.parts) part.inAgpr = true;
  walkBack(products, (def) => {
    if (def.kind === Kind.Phi) def.dst!.inAgpr = true;
    return def.kind === Kind.Phi;
  });
}

class AccumulatorPlacer {
  private readonly fn: MachineFunction;
  /** The first of the AGPRs outside allocation that other products pass through. */
  private stage = -1;
  private block!: Block;
  private out: Inst[] = listOf();
  /** The block's VGPR copies of values in AGPRs. */
  private readonly reads = new Map<Temp, Temp>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  reserveStage(dwords: number): void {
    const { frame, target } = this.fn;
    this.stage = alignUp(frame.agprs, 2);
    if (!frame.admitAgprs(this.stage + dwords, target))
      throw this.fn.error("inline assembly leaves no AGPRs for the results of matrix instructions");
  }

  insertCopies(stagesOthers: boolean): void {
    for (const block of this.fn.blocks) {
      this.block = block;
      this.out = listOf();
      this.reads.clear();
      const end = endOf(block, Bank.Vector);
      block.insts.forEach((inst, index) => {
        if (index === end) this.feedPhis();
        this.rewrite(inst, stagesOthers);
      });
      if (end === block.insts.length) this.feedPhis();
      block.insts = this.out;
    }
    this.removeUnusedConstants();
  }

  private rewrite(inst: Inst, stagesOthers: boolean): void {
    const { args, dst } = inst;
    const accumulates = isMatrix(inst) && dst!.parts[0]?.inAgpr === true;
    for (let slot = 0; slot < args.length; slot++) {
      args[slot] = this.inFile(args[slot], accumulates && slot === tiedSlot(inst));
    }
    if (stagesOthers && isMatrix(inst) && !accumulates) this.passThroughStage(inst);
    else this.out.push(inst);
  }

  private feedPhis(): void {
    for (const succ of this.block.laneSuccs) {
      const edge = succ.phis.length > 0 ? succ.lanePreds.indexOf(this.block) : -1;
      for (const { dst, args } of succ.phis) {
        if (dst!.bank === Bank.Vector) args[edge] = this.inFile(args[edge], dst!.inAgpr);
      }
    }
  }

  private inFile(value: Temp, inAgpr: boolean): Temp {
    if (value.bank !== Bank.Vector || value.parts.every((part) => part.inAgpr === inAgpr)) return value;
    const copy = (part: Temp): Temp => (part.inAgpr === inAgpr ? part : inAgpr ? this.write(part) : this.read(part));
    return this.fn.tuple(mapped(value.parts, copy));
  }

  private read(part: Temp): Temp {
    let copy = this.reads.get(part);
    if (copy === undefined) {
      copy = this.fn.temp(Bank.Vector);
      copy.uses = part.uses;
      this.append(V.accvgpr_read_b32, copy, part);
      this.reads.set(part, copy);
    }
    return copy;
  }

  private write(part: Temp): Temp {
    const constant = isConstantMove(part) ? part.def!.args[0] : null;
    const isInline = constant !== null && inlineConstant(DataType.B32, constant.low, 0, this.fn.target) >= 0;
    const copy = this.fn.temp(Bank.Vector);
    copy.inAgpr = true;
    copy.uses = 1;
    this.append(V.accvgpr_write_b32, copy, isInline ? constant : part);
    return copy;
  }

  private append(id: Mnemonic, dst: Temp, source: Temp, traits = 0): void {
    const inst = new Inst(Kind.Op, this.fn.target.opcode(id)!, dst, [source], this.block);
    inst.traits = traits;
    this.out.push(inst);
  }

  /** A pinned result matters in all lanes. */
  private passThroughStage(inst: Inst): void {
    const { fn } = this;
    const result = inst.dst!;
    const traits = Trait.Effect | Trait.Barrier | (result.bank === Bank.Physical ? Trait.WholeWave : 0);
    const staged = (index: number, dwords = 1): Temp =>
      fn.physical(operand(Reg.A0 + this.stage + index, dwords), dwords);
    const accumulator = accumulatorOf(inst);
    for (let index = 0; index < result.dwords; index++) {
      this.append(V.accvgpr_write_b32, staged(index), this.dwordOf(accumulator, index), traits);
    }
    inst.dst = staged(0, result.dwords);
    inst.args[tiedSlot(inst)] = inst.dst;
    inst.traits |= Trait.Effect | Trait.Barrier;
    this.out.push(inst);
    for (let index = 0; index < result.dwords; index++) {
      this.append(V.accvgpr_read_b32, this.dwordOf(result, index), staged(index), traits);
    }
  }

  private dwordOf(value: Temp, index: number): Temp {
    return value.bank === Bank.Physical
      ? this.fn.physical(operand((value.low & 0xfff) + index), 1)
      : value.parts[index];
  }

  /** Constants that went straight into AGPRs may have left their VGPRs with no use. */
  private removeUnusedConstants(): void {
    const used = this.fn.stamp();
    for (const { phis, insts } of this.fn.blocks) {
      for (const { args } of [...phis, ...insts])
        for (const arg of args) for (const part of arg.parts) part.mark = used;
    }
    const isUnused = ({ dst }: Inst): boolean =>
      dst?.bank === Bank.Vector && dst.dwords === 1 && dst.mark !== used && isConstantMove(dst);
    for (const block of this.fn.blocks) block.insts = block.insts.filter((inst) => !isUnused(inst));
  }
}
