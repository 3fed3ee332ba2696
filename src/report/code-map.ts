// Where each instruction came from, and how many registers are live there. Only compiles that ask come here.
import type { Module, SourceLine } from "../ir/module.ts";
import { encode } from "../isa/encoder.ts";
import type { Instruction } from "../isa/instruction.ts";
import { OpcodeFlag } from "../isa/opcode.ts";
import { measurePressure } from "../machine/liveness.ts";
import { type Block, type Inst, Kind, type MachineFunction, Role } from "../machine/mir.ts";
import { printName } from "../object/assembly-text.ts";
import { MAX_INSTRUCTION_DWORDS, type PlacedFunction } from "../object/code-layout.ts";

export interface MappedInstruction {
  /** In bytes from the function's symbol. */
  offset: number;
  /** Its line in the output; 0 unless that is assembly. */
  assemblyLine: number;
  /** The line of the IR; 0 in bitcode. */
  line: number;
  /** The same for the second operation of a VOPD pair; else 0. */
  pairedLine: number;
  /** Where debug information places that IR in the front end's source. */
  source: SourceLine | null;
  /** Registers that hold a value once it has run. */
  sgprs: number;
  vgprs: number;
}

export interface FunctionMap {
  name: string;
  /** Bytes of code. */
  size: number;
  /** In the order of memory. */
  instructions: MappedInstruction[];
}

/** What one instruction of machine SSA hands on to those that are emitted for it. */
interface Origin {
  position: number;
  sgprs: number;
  vgprs: number;
}

export class CodeMapper {
  private readonly emittedFor = new Map<Instruction, Inst>();
  /** The branch or edge after an instruction. Layout makes their code, after emission. */
  private readonly followedBy = new Map<Instruction, Inst>();
  private readonly origins = new Map<Instruction, Origin>();
  private readonly branchPositions = new Map<Instruction, number>();
  private list: readonly Instruction[] = [];

  /** `list` ends with the code of `inst`, if it has any. */
  readonly onEmit = (inst: Inst, list: readonly Instruction[]): void => {
    // Code that ends a block starts a new list.
    if (list !== this.list) this.claim(this.list, inst);
    this.claim(list, inst);
    this.list = list;
    if (list.length > 0 && (inst.kind === Kind.Branch || inst.kind === Kind.LaneEnd))
      this.followedBy.set(list[list.length - 1], inst);
  };

  private claim(list: readonly Instruction[], inst: Inst): void {
    for (let at = list.length - 1; at >= 0 && !this.emittedFor.has(list[at]); at--) this.emittedFor.set(list[at], inst);
  }

  /** Keeps what the map needs of a function that has been emitted, so that the rest can be dropped. */
  settle(fn: MachineFunction, functionPosition: number): void {
    measurePressure(fn);
    const positions = new Map<Inst, number>();
    for (const block of fn.blocks) placeInstructions(block, functionPosition, positions);
    let vgprs = 0;
    for (const [instruction, inst] of this.emittedFor) {
      // VGPRs are followed only through the blocks that lanes run.
      if (inst.block.role !== Role.Flow) vgprs = inst.vectorDemand;
      const position = positions.get(inst) ?? functionPosition;
      this.origins.set(instruction, { position, sgprs: inst.scalarDemand, vgprs });
    }
    for (const [instruction, { block }] of this.followedBy) this.branchPositions.set(instruction, endOf(block));
    this.list = [];
    this.emittedFor.clear();
    this.followedBy.clear();
  }

  /** `assembly` is the output, where that is text. */
  finish(functions: PlacedFunction[], module: Module, assembly: string | null): FunctionMap[] {
    const listing = assembly === null ? null : new Listing(assembly);
    return functions.map((placed) => this.mapFunction(placed, module, listing));
  }

  private mapFunction(placed: PlacedFunction, module: Module, listing: Listing | null): FunctionMap {
    const { name, target, sourceLines } = placed.source;
    const words = new Int32Array(MAX_INSTRUCTION_DWORDS);
    const lineOf = (origin?: Origin): number => (origin && origin.position >= 0 ? module.lineOf(origin.position) : 0);
    const origins = this.originsOf(placed.code.flat());
    const instructions: MappedInstruction[] = [];
    listing?.enter(name);
    for (const [block, code] of placed.code.entries()) {
      let offset = 4 * placed.blockStarts[block] - placed.start;
      for (const instruction of code) {
        const origin = origins[instructions.length];
        const paired = instruction.paired ? this.origins.get(instruction.paired) : undefined;
        instructions.push({
          offset,
          assemblyLine: listing?.nextInstruction() ?? 0,
          line: lineOf(origin),
          pairedLine: lineOf(paired),
          source: sourceLines?.(origin.position) ?? null,
          sgprs: origin.sgprs,
          vgprs: Math.max(origin.vgprs, paired?.vgprs ?? 0),
        });
        offset += 4 * encode(instruction, target, words, 0);
      }
    }
    return { name, size: placed.size, instructions };
  }

  /** Of what came after emission, a branch belongs to the block that it ends, and a wait or hint to what follows. */
  private originsOf(code: readonly Instruction[]): Origin[] {
    const origins: Origin[] = [];
    let last: Origin = { position: -1, sgprs: 0, vgprs: 0 };
    let branchPosition = -1;
    const catchUp = (end: number, position: number): void => {
      while (origins.length < end) origins.push({ ...last, position });
    };
    for (const [index, instruction] of code.entries()) {
      const own = this.origins.get(instruction);
      const origin =
        own ?? (instruction.opcode.flags & OpcodeFlag.Branch ? { ...last, position: branchPosition } : null);
      if (origin === null) continue;
      catchUp(index, origin.position);
      origins.push(origin);
      last = origin;
      branchPosition = this.branchPositions.get(instruction) ?? origin.position;
    }
    catchUp(code.length, last.position);
    return origins;
  }
}

/** Code that takes up parked lanes belongs to the block's label, and other control flow to its terminator. */
const endOf = ({ role, source }: Block): number => (role === Role.Flow ? source.position : source.terminator.position);

/** A copy or a reload belongs to the instruction that it prepares, and a spill to the value that it stores. */
function placeInstructions(block: Block, functionPosition: number, positions: Map<Inst, number>): void {
  let next = endOf(block);
  for (const inst of block.insts.toReversed()) {
    if (inst.position >= 0) next = inst.position;
    const stored = inst.kind === Kind.Spill ? (inst.args[0].def?.position ?? -1) : -1;
    positions.set(inst, inst.kind === Kind.Entry ? functionPosition : stored >= 0 ? stored : next);
  }
}

/** Walks the instructions of assembly that wavec wrote. */
class Listing {
  private readonly lines: string[];
  /** How many lines have been passed. */
  private passed = 0;

  constructor(text: string) {
    this.lines = text.split("\n");
  }

  enter(name: string): void {
    this.passed = this.lines.indexOf(`${printName(name)}:`, this.passed) + 1;
  }

  nextInstruction(): number {
    while (this.passed < this.lines.length && !/^\t[a-z]/.test(this.lines[this.passed])) this.passed++;
    return ++this.passed;
  }
}
