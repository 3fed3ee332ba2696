// From allocated machine SSA to blocks of real instructions.

import { type CodeBlock, Encoding, Instruction, type SymbolReference } from "../../isa/instruction.ts";
import { Format } from "../../isa/opcode.ts";
import { codeOf, NONE, operand, Reg, sgpr } from "../../isa/operand.ts";
import { listOf, mapped } from "../../lists.ts";
import { isVectorAlu } from "../builder.ts";
import { RETURN_ADDRESS } from "../frame.ts";
import {
  Bank,
  type Block,
  type Constraints,
  type Inst,
  Kind,
  type MachineFunction,
  type Move,
  Trait,
  tiedSlot,
} from "../mir.ts";
import { S, V } from "../mnemonics.ts";
import { ExecSwitches } from "../quads/switches.ts";
import { narrowByCompares } from "./exec-compares.ts";
import { InlineAssembler, lendRegisters, reclaimRegisters } from "./inline-asm.ts";
import { layOut, Piece } from "./layout.ts";
import { emitFarMoves, emitMoves } from "./moves.ts";
import { shorten } from "./shorten.ts";
import { accessSlots } from "./slots.ts";
import { Linkage, spillArgumentsAfterExec } from "./stack.ts";
import { LITERAL, Writer } from "./writer.ts";

export interface EmittedCode {
  blocks: CodeBlock[];
  sgprs: number;
  vgprs: number;
}

export function emitCode(fn: MachineFunction): EmittedCode {
  return new Emitter(fn).run();
}

class Emitter {
  private readonly fn: MachineFunction;
  private readonly w: Writer;
  private readonly linkage: Linkage;
  private assembler: InlineAssembler | null = null;
  /** The first piece of each block. */
  private readonly starts: Piece[];
  private readonly pieces: Piece[] = listOf();
  /** Moves on the edges that skip code. They are rare, and go after all else. */
  private readonly detours: Piece[] = listOf();
  /** Where a shader that returns values runs off its end, into the code that the driver appends. */
  private readonly end = new Piece();
  private readonly switches: ExecSwitches | null;
  /** Where a wave goes when it has no live lanes left. */
  private earlyEnd: Piece | null = null;
  private piece!: Piece;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.w = new Writer(fn);
    this.linkage = new Linkage(this.w);
    this.switches = fn.lanePlan && new ExecSwitches(this.w, fn.lanePlan, () => this.leaveUnlessScc());
    this.starts = mapped(fn.blocks, () => new Piece());
  }

  run(): EmittedCode {
    const { fn, w } = this;
    if (fn.frame.initializesExec) spillArgumentsAfterExec(fn);
    for (const block of fn.blocks) this.emitBlock(block);
    const { frame } = fn;
    const blocks = layOut(this.pieces.concat(this.detours, this.end), fn.target);
    const reserved =
      !frame.isKernel || frame.movesStack
        ? Math.max(34, frame.spare + 2, ...frame.alsoSaved.map((code) => code + 1))
        : w.usesSpare
          ? frame.spare + 2
          : 0;
    return { blocks, sgprs: Math.max(frame.sgprs, reserved, this.linkage.scratchSgprs), vgprs: this.linkage.vgprs };
  }

  private begin(piece: Piece, list = this.pieces): void {
    list.push(piece);
    this.piece = piece;
    this.w.out = piece.instructions;
    this.w.spareOffset = -1;
  }

  private emitBlock(block: Block): void {
    const { w, switches } = this;
    this.begin(this.starts[block.index]);
    narrowByCompares(this.fn, block);
    switches?.beginBlock(block);
    let lanesHaveEnded = false;
    for (let index = 0; index < block.insts.length; index++) {
      const inst = block.insts[index];
      if (switches?.before(inst)) continue;
      if (inst.kind === Kind.Op) this.emitOperation(inst);
      else if (inst.kind === Kind.Spill || inst.kind === Kind.Reload) index = accessSlots(w, block.insts, index);
      else this.emitPseudo(inst);
      switches?.after(inst);
      this.fn.onEmit?.(inst, w.out);
      lanesHaveEnded ||= inst.kind === Kind.LaneEnd;
    }
    switches?.endBlock();
    if (!lanesHaveEnded) emitMoves(w, block.laneMoves);

    const { piece } = this;
    const [first, second] = block.waveSuccs;
    if (second === undefined) {
      emitMoves(w, block.waveMoves);
      if (first !== undefined) piece.next = this.starts[first.index];
      return;
    }
    piece.taken = this.starts[first.index];
    piece.next = this.starts[second.index];
    if (block.waveMoves.length === 0) return;
    this.begin(new Piece(), this.detours);
    emitMoves(w, block.waveMoves);
    this.piece.next = piece.taken;
    piece.taken = this.piece;
  }

  private leaveUnlessScc(): void {
    const { piece } = this;
    if (this.earlyEnd === null) {
      this.earlyEnd = new Piece();
      this.begin(this.earlyEnd, this.detours);
      this.switches!.endEarly();
    }
    piece.branch = S.cbranch_scc0;
    piece.taken = this.earlyEnd;
    piece.next = new Piece();
    this.begin(piece.next);
  }

  private emitOperation(inst: Inst): void {
    const { w } = this;
    const { args, sources, opcode } = inst;
    if (opcode.id === S.mov_b32 && inst.dst!.bank === Bank.Scalar) {
      if (sources[0] !== inst.dstOperand) w.moveScalar(codeOf(inst.dstOperand), sources[0], args[0].low);
      return;
    }
    if (opcode.id === V.mov_b32 && sources[0] === inst.dstOperand && inst.encoding === Encoding.Short) return;
    if (args.length > 0 && args[args.length - 1].bank === Bank.Scc) sources.pop();
    if (isVectorAlu(opcode) && sources.length > opcode.sources.length) sources.pop();
    // What a load with a status overwrites is no operand of its encoding.
    if (inst.traits & Trait.Memory && inst.traits & Trait.Tied && opcode.sources[tiedSlot(inst)] === null)
      sources[tiedSlot(inst)] = NONE;
    const instruction = new Instruction(opcode, inst.dstOperand, sources);
    instruction.sdst = inst.sdstOperand;
    instruction.modifiers = inst.modifiers;
    instruction.immediate = inst.immediate;
    instruction.control = inst.control;
    instruction.position = inst.position;
    instruction.encoding = inst.encoding;
    for (let slot = 0; slot < sources.length; slot++) {
      if (args[slot].bank === Bank.Constant && sources[slot] === NONE)
        w.setConstant(instruction, slot, args[slot].low, args[slot].high);
    }
    shorten(instruction, w.target);
    w.push(instruction);
  }

  private emitPseudo(inst: Inst): void {
    const { w, linkage } = this;
    const returnAddress = sgpr(RETURN_ADDRESS, 2);
    if (inst.kind !== Kind.Copy) w.spareOffset = -1;
    switch (inst.kind) {
      case Kind.Entry:
        linkage.enter();
        break;
      case Kind.Copy:
        emitMoves(w, inst.data as Move[]);
        break;
      case Kind.LaneEnd:
        if (inst.args.length === 0) emitMoves(w, inst.block.laneMoves);
        else if (inst.block.laneMoves.length > 0) emitFarMoves(w, inst.block, inst.sources[0]);
        break;
      case Kind.Branch:
        this.emitBranch(inst);
        break;
      case Kind.Code:
        w.out.push(...(inst.data as Instruction[]));
        break;
      case Kind.Address:
        this.emitAddress(codeOf(inst.dstOperand), inst.data as SymbolReference);
        break;
      case Kind.Call:
        w.put(S.swappc_b64, returnAddress, [returnAddress]);
        linkage.openLds();
        break;
      case Kind.Return:
        if (w.frame.shader !== null) {
          this.leaveShader(inst);
          break;
        }
        linkage.leave();
        w.put(S.setpc_b64, NONE, [sgpr(inst.immediate, 2)]);
        this.begin(new Piece());
        break;
      case Kind.InlineAsm:
        this.assembler ??= new InlineAssembler(this.fn);
        lendRegisters(w, inst);
        this.splice(this.assembler.assemble(inst));
        reclaimRegisters(w, inst);
        break;
    }
  }

  /** A jump to a chained shader has its address in the SGPRs from `immediate` on, and then its exec. */
  private leaveShader({ opcode, immediate, data }: Inst): void {
    const { w } = this;
    if (opcode.id !== S.setpc_b64) {
      this.piece.next = this.end;
      return;
    }
    this.linkage.leaveChain((data as Constraints).registers);
    w.put(w.ops.mov, w.exec, [sgpr(immediate + 2, w.target.maskDwords)]);
    w.put(S.setpc_b64, NONE, [sgpr(immediate, 2)]);
    this.begin(new Piece());
  }

  /** A mask can be tested as it is only where a compare has just left it in vcc. */
  private emitBranch({ opcode, args: [test], sources, traits }: Inst): void {
    const { w, piece } = this;
    piece.branch = opcode.id;
    if (test?.bank !== Bank.Scalar) return;
    const vcc = operand(Reg.VccLo, w.target.maskDwords);
    const writer = w.out.findLast((each) => codeOf(each.dst) >> 1 === Reg.VccLo >> 1 || each.sdst === vcc);
    const isFresh = traits & Trait.Exact && sources[0] === vcc && writer?.opcode.format === Format.Vopc;
    if (isFresh && w.target.generation >= 8) return;
    w.put(w.ops.and, w.spare(w.target.maskDwords), [sources[0], w.exec]);
    piece.branch = S.cbranch_scc1;
  }

  /** Each addend is the distance from where `s_getpc` points to its own literal. */
  private emitAddress(first: number, { symbol, kind }: SymbolReference): void {
    const { w } = this;
    const [low, high] = [sgpr(first), sgpr(first + 1)];
    if (kind.startsWith("abs")) {
      w.put(S.mov_b32, low, [LITERAL]).reference = { symbol, kind, addend: 0 };
      return;
    }
    w.put(S.getpc_b64, sgpr(first, 2), []);
    // These chips leave the upper bits of the address clear.
    const extendsSign = w.target.generation >= 12 && w.target.opcode(V.add_nc_u64) === undefined;
    if (extendsSign) w.put(S.sext_i32_i16, high, [high]);
    const addend = extendsSign ? 8 : 4;
    const name = kind === "gotpcrel" ? "gotpcrel32" : "rel32";
    w.put(S.add_u32, low, [low, LITERAL]).reference = { symbol, kind: `${name}@lo`, addend };
    w.put(S.addc_u32, high, [high, LITERAL]).reference = { symbol, kind: `${name}@hi`, addend: addend + 8 };
  }

  /** Inline assembly may have branches of its own. */
  private splice(blocks: CodeBlock[]): void {
    const pieces = mapped(blocks, (_, index) => (index === 0 && blocks.length === 1 ? this.piece : new Piece()));
    if (pieces[0] !== this.piece) this.piece.next = pieces[0];
    blocks.forEach(({ instructions }, index) => {
      const piece = pieces[index];
      if (piece !== this.piece) this.begin(piece);
      piece.next = pieces[index + 1] ?? null;
      piece.isVerbatim = true;
      for (const instruction of instructions) {
        if (instruction.target === null) {
          piece.instructions.push(instruction);
        } else if (instruction.opcode.id === S.branch) {
          piece.next = pieces[instruction.target.index];
        } else {
          piece.branch = instruction.opcode.id;
          piece.taken = pieces[instruction.target.index];
        }
      }
    });
  }
}
