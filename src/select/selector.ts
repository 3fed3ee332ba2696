// The state of selection: which machine value each IR value has become.

import { IntTable } from "../analysis/int-table.ts";
import type { WavecError } from "../error.ts";
import type { Body, Block as IrBlock, Value } from "../ir/body.ts";
import type { Global } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { I1, type Type } from "../ir/types.ts";
import { listOf, mapped } from "../lists.ts";
import { Builder } from "../machine/builder.ts";
import { Bank, type Block, type MachineFunction, type Temp } from "../machine/mir.ts";
import { V } from "../machine/mnemonics.ts";
import type { AsmStatement } from "./asm-statement.ts";
import type { SelectContext } from "./context.ts";
import { GraphicsState } from "./graphics/state.ts";
import { Inputs } from "./inputs.ts";
import { compareWithZero } from "./scalar-or-vector.ts";

/** Emits the code of one IR value, and returns its result. */
export type Rule = (s: Selector, value: Value) => Temp | null;
export type Rules = Partial<Record<Op, Rule>>;

export const dwordsOf = (type: Type): number => (type.bits + 31) >> 5;

/** Whether lanes that ran `from` on different trips of a cycle can meet in `to`. */
function leavesDivergentCycle(from: IrBlock, to: IrBlock): boolean {
  for (let cycle = from.cycle; cycle !== null && !cycle.contains(to); cycle = cycle.parent) {
    if (cycle.divergentExit) return true;
  }
  return false;
}

const useTable = new IntTable();
const foldedUseTable = new IntTable();

export class Selector extends Builder {
  readonly context: SelectContext;
  readonly inputs: Inputs;
  readonly graphics = new GraphicsState();
  readonly zero: Temp;
  /** By `Value.id`. */
  readonly temps: (Temp | undefined)[];
  readonly uses: Int32Array;
  /** Of those, how many can do the value's work themselves: a pointer's as an address, and a product's in a sum. */
  readonly foldedUses: Int32Array;
  /** The latest address taken of each global. */
  readonly symbols = new Map<Global, { block: Block; address: Temp }>();
  readonly tailCalls: Value[] = listOf();
  /** By their text. */
  asmStatements: Map<string, AsmStatement> | null = null;
  private readonly rules: readonly (Rule | undefined)[];
  /** For a scalar that is used after a cycle with a divergent exit: the VGPR that keeps each lane's last value. */
  private readonly lastValues = new Map<Temp, Temp>();
  /** The same for a lane mask, of which each lane keeps its own bit. One scalar can be both a mask and its ballot. */
  private readonly lastBits = new Map<Temp, Temp>();

  constructor(fn: MachineFunction, body: Body, context: SelectContext, rules: readonly (Rule | undefined)[]) {
    super(fn, body.valueCount);
    this.context = context;
    this.rules = rules;
    this.zero = fn.constant(0);
    this.temps = new Array(body.valueCount);
    this.uses = useTable.zeroed(body.valueCount);
    this.foldedUses = foldedUseTable.zeroed(body.valueCount);
    this.moveTo(fn.blocks[0]);
    this.inputs = new Inputs(this);
  }

  refuse(message: string): WavecError {
    return this.fn.error(message, this.position);
  }

  select(value: Value): Temp | null {
    const rule = this.rules[value.op];
    if (rule === undefined) throw this.refuse(`${Op[value.op]} is not supported here`);
    return rule(this, value);
  }

  /** A value as the current block sees it. One that has not been selected is computed here. */
  get(value: Value): Temp {
    const temp = this.temps[value.id];
    if (temp === undefined) return value.op === Op.Constant ? this.constantOf(value) : this.select(value)!;
    const { block } = value;
    if (block === null || block.cycle === null || block === this.block.source) return temp;
    if (temp.bank === Bank.Vector || temp.bank === Bank.Constant) return temp;
    return leavesDivergentCycle(block, this.block.source) ? this.lastValueOf(value, temp) : temp;
  }

  constant(bits: number): Temp {
    return this.fn.constant(bits);
  }

  low(temp: Temp): Temp {
    return this.fn.part(temp, 0);
  }

  high(temp: Temp): Temp {
    return this.fn.part(temp, 1);
  }

  partsOf(temp: Temp, start = 0, count = temp.dwords - start): Temp[] {
    const parts: Temp[] = listOf();
    for (let index = start; index < start + count; index++) parts.push(this.fn.part(temp, index));
    return parts;
  }

  slice(temp: Temp, start: number, count: number): Temp {
    return count === temp.dwords ? temp : this.fn.tuple(this.partsOf(temp, start, count));
  }

  /** Its one user is in its own block, so folding it into that user repeats no work. */
  isFoldable(value: Value): boolean {
    return this.uses[value.id] === 1 && value.block === this.block.source;
  }

  /** Emits at the end of another block. */
  within<Result>(block: IrBlock, action: () => Result): Result {
    const { block: current, out } = this;
    this.moveTo(this.fn.stations[block.index].body);
    const result = action();
    this.moveTo(current, out);
    return result;
  }

  /** Emits a vector instruction in the block that defines the last of its operands, so for all the lanes that have them. */
  besideDefinition(operands: Value[], emit: () => Temp): Temp {
    const [home] = operands.flatMap(({ block }) => block ?? []).sort((a, b) => b.index - a.index);
    return home === undefined || home === this.block.source ? emit() : this.within(home, emit);
  }

  private constantOf({ id, type, imm, imm2 }: Value): Temp {
    if (type === I1) return this.fn.mask(imm !== 0);
    if (type.bits > 32) return this.fn.constant64(imm, imm2);
    this.temps[id] = this.fn.constant(imm);
    return this.temps[id];
  }

  private lastValueOf(value: Value, temp: Temp): Temp {
    if (value.type === I1) {
      const ownBit = (): Temp => this.emit(V.cndmask_b32, [this.zero, this.constant(1), temp]).dst!;
      return compareWithZero(this, this.keep(this.lastBits, temp, value.block!, ownBit));
    }
    const parts = mapped(temp.parts, (part) => {
      const home = part.def?.block.source;
      if (part.bank !== Bank.Scalar || !leavesDivergentCycle(home!, this.block.source)) return part;
      return this.keep(this.lastValues, part, home!, () => this.emit(V.mov_b32, [part]).dst!);
    });
    return this.fn.tuple(parts);
  }

  private keep(copies: Map<Temp, Temp>, scalar: Temp, home: IrBlock, copy: () => Temp): Temp {
    let kept = copies.get(scalar);
    if (kept === undefined || kept.def!.block.source !== home) {
      kept = this.within(home, copy);
      copies.set(scalar, kept);
    }
    return kept;
  }
}
