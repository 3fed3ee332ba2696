// Switches exec around the instructions that run in other lanes than their block. It is done at emission, so that the
// moves, spills and reloads of allocation always run in the block's own lanes.
import { LaneLoss } from "../../ir/body.ts";
import { AddressSpace } from "../../ir/types.ts";
import { inlineConstant } from "../../isa/constants.ts";
import { EXPORT } from "../../isa/controls.ts";
import { Instruction } from "../../isa/instruction.ts";
import { DataType, Format, mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, isVgpr, NONE, type Operand, operand, Reg, sgpr, vgpr } from "../../isa/operand.ts";
import { accessOf } from "../aliasing.ts";
import { isScalarAlu, isVectorAlu } from "../builder.ts";
import type { Writer } from "../emit/writer.ts";
import { Bank, type Block, type Inst, isConstant, Kind, type LanePlan, type Temp, Trait } from "../mir.ts";
import { S, V } from "../mnemonics.ts";
import { DPP_MOVE } from "./dpp.ts";

const EXPORT_OP = mnemonic("exp");
const WHOLE_QUADS = { 32: mnemonic("s_wqm_b32"), 64: mnemonic("s_wqm_b64") };
const MASK_TYPES = [DataType.B32, DataType.B64];

enum Mode {
  /** The block's lanes. In every other mode, the spare SGPRs hold them. */
  Own,
  NoHelpers,
  StrictQuads,
  WholeWave,
}

export const isExec = (temp: Temp | null): boolean =>
  temp?.bank === Bank.Physical && codeOf(temp.low) >> 1 === Reg.ExecLo >> 1;

function hidesFromHelpers(inst: Inst): boolean {
  if (inst.traits & Trait.NoHelpers || inst.opcode.format === Format.Export) return true;
  if (!(inst.opcode.flags & OpcodeFlag.Store) || inst.opcode.format === Format.Scratch) return false;
  return !(inst.traits & Trait.Memory) || accessOf(inst).space !== AddressSpace.Private;
}

function ignoresExec({ kind, opcode, dst, args, data }: Inst): boolean {
  if (kind === Kind.Code) return (data as Instruction[]).length === 0;
  if (kind !== Kind.Op) return false;
  if (opcode.id === V.readlane_b32 || opcode.format === Format.Smem) return true;
  if (!isScalarAlu(opcode) || opcode.format === Format.Sopp || dst?.bank !== Bank.Scalar) return false;
  return !(opcode.flags & (OpcodeFlag.ReadsExec | OpcodeFlag.WritesExec)) && !args.some(isExec);
}

export class ExecSwitches {
  private readonly w: Writer;
  private readonly plan: LanePlan;
  /** Branches to the code of `endEarly` if SCC is clear. */
  private readonly leaveUnlessScc: () => void;
  /** The lanes that are neither helpers nor killed. */
  private readonly live: Operand = NONE;
  private mode = Mode.Own;
  private hasHelpers = false;
  /** In the block where helper lanes stop, the last instruction that needs them. */
  private lastWithHelpers: Inst | undefined;

  /** It takes its registers from the frame. */
  constructor(w: Writer, plan: LanePlan, leaveUnlessScc: () => void) {
    const { frame, target } = w;
    this.w = w;
    this.plan = plan;
    this.leaveUnlessScc = leaveUnlessScc;
    if (!plan.tracksLiveLanes) return;
    this.live = sgpr(frame.spare, target.maskDwords);
    frame.sgprs = frame.spare + 2;
  }

  beginBlock(block: Block): void {
    if (block !== this.plan.exactFrom) return;
    this.lastWithHelpers = block.insts.findLast((inst) => inst.traits & Trait.Derivatives);
    if (this.lastWithHelpers === undefined) this.dropHelpers();
  }

  endBlock(): void {
    this.switchTo(Mode.Own);
  }

  /** Says whether it has emitted the instruction itself. */
  before(inst: Inst): boolean {
    // A sample needs its operands in helper lanes, but not its result.
    if (inst === this.lastWithHelpers && inst.opcode.format === Format.Image) this.dropHelpers();
    if (!ignoresExec(inst)) this.switchTo(this.modeOf(inst));
    if (inst.kind !== Kind.Op) return false;
    this.completeOperands(inst);
    if (inst.traits & Trait.LosesLanes) this.loseLanes(inst);
    else if (inst.opcode.id === DPP_MOVE) this.moveAcross(inst);
    else return false;
    this.after(inst);
    return true;
  }

  after(inst: Inst): void {
    const { w } = this;
    if (inst === this.lastWithHelpers && this.hasHelpers) this.dropHelpers();
    if (inst.kind !== Kind.Entry || !this.plan.tracksLiveLanes) return;
    w.put(w.ops.mov, this.live, [w.exec]);
    this.hasHelpers = this.plan.exactFrom !== null;
    if (this.hasHelpers) this.fillQuads(w.exec, w.exec);
  }

  /** What a wave does when it has no live lanes left. */
  endEarly(): void {
    const { w } = this;
    const { finalExport } = this.plan;
    if (finalExport !== null) {
      w.putWith(w.ops.mov, w.exec, [NONE], 0);
      const validMask = EXPORT.validMask.of(Number(w.target.generation < 11));
      w.put(EXPORT_OP, NONE, [NONE, NONE, NONE, NONE]).control = finalExport | EXPORT.done.of(1) | validMask;
    }
    w.put(S.endpgm, NONE, []);
  }

  private modeOf(inst: Inst): Mode {
    if (inst.kind !== Kind.Op) return Mode.Own;
    if (inst.traits & Trait.WholeWave) return Mode.WholeWave;
    if (inst.traits & Trait.StrictQuads) return Mode.StrictQuads;
    return this.hasHelpers && hidesFromHelpers(inst) ? Mode.NoHelpers : Mode.Own;
  }

  private switchTo(mode: Mode): void {
    if (mode === this.mode) return;
    const { w } = this;
    const own = w.spare(w.target.maskDwords);
    if (this.mode !== Mode.Own) w.put(w.ops.mov, w.exec, [own]);
    this.mode = mode;
    if (mode === Mode.WholeWave) w.putWith(w.ops.orSaveExec, own, [NONE], -1);
    if (mode === Mode.NoHelpers) w.put(w.ops.andSaveExec, own, [this.live]);
    if (mode !== Mode.StrictQuads) return;
    w.put(w.ops.mov, own, [w.exec]);
    this.fillQuads(w.exec, w.exec);
  }

  private dropHelpers(): void {
    this.mode = Mode.Own;
    this.hasHelpers = false;
    this.w.put(this.w.ops.mov, this.w.exec, [this.live]);
  }

  private fillQuads(to: Operand, from: Operand): void {
    this.w.put(WHOLE_QUADS[this.w.target.waveSize], to, [from]);
  }

  /** Fills in the registers that were not known before allocation. */
  private completeOperands(inst: Inst): void {
    const { w } = this;
    const { args, sources, dst } = inst;
    const isPin = (temp: Temp): boolean => temp.bank === Bank.Physical && isVgpr(temp.low);
    const registerOf = ({ low, dwords }: Temp): Operand => vgpr(w.frame.wholeWaveVgpr(codeOf(low) - Reg.V0), dwords);
    if (dst !== null && isPin(dst)) inst.dstOperand = registerOf(dst);
    for (let slot = 0; slot < args.length; slot++) {
      if (isPin(args[slot])) sources[slot] = registerOf(args[slot]);
      else if (this.mode !== Mode.Own && isVectorAlu(inst.opcode) && isExec(args[slot]))
        sources[slot] = w.spare(w.target.maskDwords);
    }
    if (inst.traits & Trait.ReadsLiveLanes && this.hasHelpers) sources[0] = this.live;
  }

  private moveAcross({ dstOperand, sources, encoding, control }: Inst): void {
    const instruction = new Instruction(this.w.target.opcode(V.mov_b32)!, dstOperand, [sources[0]]);
    instruction.encoding = encoding;
    instruction.control = control;
    this.w.push(instruction);
  }

  /** A killed lane stops at once. A demoted one helps on while its quad has a live lane. */
  private loseLanes({ args, sources, block }: Inst): void {
    const { w, live, plan } = this;
    const { ops, exec, target } = w;
    const [{ bank, low, high, dwords }] = args;
    const staying =
      bank === Bank.Constant ? operand(inlineConstant(MASK_TYPES[dwords - 1], low, high, target), dwords) : sources[0];
    if (!this.hasHelpers && !plan.lossesNeedLiveLanes) {
      w.put(ops.and, exec, [exec, staying]);
      if (plan.endsEarly) this.leaveUnlessScc();
      return;
    }
    const scratch = w.spare(target.maskDwords);
    const lost = isConstant(args[0], 0) ? exec : scratch;
    if (lost !== exec) w.put(ops.andNot, lost, [exec, staying]);
    w.put(ops.andNot, live, [live, lost]);
    if (plan.endsEarly) this.leaveUnlessScc();
    const demotes = this.hasHelpers && block.source.loss === LaneLoss.Demote;
    if (demotes) this.fillQuads(scratch, live);
    w.put(ops.and, exec, [exec, demotes ? scratch : staying]);
  }
}
