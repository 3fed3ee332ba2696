import { type Block, type Body, boundedBits, type Value } from "../../../src/ir/body.ts";
import type { Global, InlineAsm, ParamInfo } from "../../../src/ir/module.ts";
import { atomicOpOf, Op } from "../../../src/ir/ops.ts";
import { AddressSpace, type Type } from "../../../src/ir/types.ts";
import { findRegions, intrinsicName, type Region, Whereabouts } from "./convergence.ts";
import { type Caller, callIntrinsic } from "./intrinsics.ts";
import { Allocation, copy, load, type Memory, type Place, store } from "./memory.ts";
import { atomicResult, evaluate, exposeBits, strictly } from "./operations.ts";
import { wholeWave, wholeWaveInputs } from "./permutes.ts";
import { type Choice, type Datum, defined, UndefinedBehaviour } from "./values.ts";
import { type Agenda, CROSS_LANE, differ, type Execution, findPass, type Meeting } from "./waves.ts";

/** What the work-items of a launch share. */
export interface Program {
  addressOf(symbol: Global): bigint;
  functionAt(address: bigint): Body;
  /** Counts instructions, and throws once there have been too many. */
  spend(steps: number): void;
  choose: Choice;
  /** If given, it is told of each value marked uniform that differs between the lanes that compute it together. */
  notUniform?(value: Value): void;
}

export function constantOf(value: Value, program: Program): Datum {
  if (value.op === Op.Global) return program.addressOf(value.data as Global);
  const operands = value.args.map((arg) => constantOf(arg, program));
  return evaluate(value, operands, program.choose);
}

const ASSEMBLY_MEANINGS: Record<string, (type: Type, operands: Datum[]) => Datum> = {
  identity: (_, [x]) => x,
  xor: (type, operands) => strictly(type, operands, ([x, y]) => x ^ y),
  swap: (_, [x, y]) => [y, x],
};

const regionsByBody = new WeakMap<Body, Region[]>();

/** Runs one work-item. Its generators pause wherever it must meet others. */
export class WorkItem implements Caller {
  readonly program: Program;
  readonly memory: Memory;
  readonly inputs: Record<string, bigint>;
  readonly choose: Choice;
  private readonly whereabouts = new Whereabouts();
  /** The variable arguments that are left, by the address of their `va_list`. */
  private readonly argumentLists = new Map<Datum, Datum[]>();

  constructor(program: Program, memory: Memory, inputs: Record<string, bigint>) {
    this.program = program;
    this.memory = memory;
    this.inputs = inputs;
    this.choose = program.choose;
  }

  *call(body: Body, args: Datum[]): Execution {
    if (!regionsByBody.has(body)) regionsByBody.set(body, findRegions(body));
    const regions = regionsByBody.get(body)!;
    const stackDepth = this.memory.stack.allocations.length;
    const results: Datum[] = Array(body.valueCount);
    const read = (value: Value): Datum => {
      if (results[value.id] === undefined) results[value.id] = constantOf(value, this.program);
      return results[value.id];
    };
    body.params.forEach((param, index) => {
      results[param.id] = this.receive(body.symbol.params[index], args[index]);
    });

    let block = body.blocks[0];
    for (;;) {
      this.program.spend(block.phis.length + block.values.length);
      for (const phi of block.phis) if (this.isClaimedUniform(phi)) yield this.comparison(phi, results[phi.id]);
      for (const value of block.values.slice(0, -1)) {
        const operands = value.args.map(read);
        const name = intrinsicName(value);
        if (value.op === Op.Call) {
          const address = defined(operands.pop()!, "a callee");
          this.whereabouts.enter(value, Number(address));
          results[value.id] = yield* this.call(this.program.functionAt(address), operands);
          this.whereabouts.leave(value);
        } else if (name === "amdgcn.s.barrier" || name in CROSS_LANE) {
          results[value.id] = yield this.meeting(value, operands, CROSS_LANE[name] ?? null);
        } else if (name === "amdgcn.strict.wwm") {
          results[value.id] = yield this.meeting(value, wholeWaveInputs(value).map(read), wholeWave);
        } else if (name === "va_start") {
          this.argumentLists.set(operands[0], args.slice(body.params.length));
        } else results[value.id] = this.execute(value, operands);
        if (this.isClaimedUniform(value)) yield this.comparison(value, results[value.id]);
        for (const { opener, indices, closer } of regions) {
          if (value === closer) this.whereabouts.leave(opener);
          if (value === opener)
            this.whereabouts.enter(value, Number(yield this.meeting(value, indices.map(read), findPass)));
        }
      }

      const operands = block.terminator.args.map(read);
      if (block.terminator.op === Op.Return) {
        this.memory.stack.allocations.length = stackDepth;
        return operands[0] ?? null;
      }
      const next = successor(block, operands);
      if (this.isClaimedUniform(block.terminator)) yield this.comparison(block.terminator, BigInt(next.index));
      this.whereabouts.follow(block, next);
      const edge = next.preds.indexOf(block);
      const incoming = next.phis.map((phi) => read(phi.args[edge]));
      next.phis.forEach((phi, index) => {
        results[phi.id] = incoming[index];
      });
      block = next;
    }
  }

  private meeting(value: Value, operands: Datum[], agenda: Agenda | null): Meeting {
    return { value, path: this.whereabouts.pathTo(value), operands, agenda };
  }

  private isClaimedUniform(value: Value): boolean {
    return this.program.notUniform !== undefined && !value.divergent && value.op !== Op.Jump;
  }

  private comparison(value: Value, result: Datum): Meeting {
    const meeting = this.meeting(value, [result], ([first], self) => {
      if (differ(first.operands, self.operands)) this.program.notUniform!(value);
      return null;
    });
    // It comes after any meeting that computed the value.
    meeting.path.push(Number.POSITIVE_INFINITY);
    return meeting;
  }

  /** A `byval` parameter points to a copy. */
  private receive({ attributes, pointee }: ParamInfo, arg: Datum): Datum {
    if (!attributes.has("byval")) return arg;
    const { size } = pointee!;
    const allocation = new Allocation(size);
    copy({ allocation, offset: 0 }, this.memory.locate(AddressSpace.Private, defined(arg, "an address"), size), size);
    return this.memory.stack.add(allocation);
  }

  private execute(value: Value, operands: Datum[]): Datum {
    const place = (pointer: number, type: Type): Place => {
      const address = defined(operands[pointer], "an address");
      return this.memory.locate(value.args[pointer].type.space, address, type.storeSize, value.imm || 1);
    };
    const write = (pointer: number, type: Type, datum: Datum): void => {
      exposeBits(type, datum, this.choose);
      store(type, place(pointer, type), datum);
    };
    switch (value.op) {
      case Op.Alloca: {
        const size = (value.data as Type).size * Number(defined(operands[0], "a count"));
        return this.memory.stack.add(new Allocation(size));
      }
      case Op.Load: {
        const loaded = load(value.type, place(0, value.type));
        return typeof loaded === "bigint" && loaded >> BigInt(boundedBits(value)) ? null : loaded;
      }
      case Op.Store:
        write(1, value.args[0].type, operands[0]);
        return null;
      case Op.AtomicRmw: {
        const { type } = value;
        const old = load(type, place(0, type));
        const update = ([a, b]: bigint[]) => atomicResult(atomicOpOf(value.imm2), type.element, a, b, this.choose);
        write(0, type, strictly(type, [old, operands[1]], update));
        return old;
      }
      case Op.CmpXchg: {
        const { type } = value.args[1];
        const old = defined(load(type, place(0, type)), "the memory of a cmpxchg");
        const matches = old === defined(operands[1], "an expected value");
        if (matches) write(0, type, operands[2]);
        return [old, BigInt(matches)];
      }
      case Op.Fence:
        return null;
      case Op.Intrinsic:
        return callIntrinsic(value, operands, this);
      case Op.InlineAsm: {
        const meaning = ASSEMBLY_MEANINGS[(value.data as InlineAsm).text.split("; ")[1]];
        if (!meaning) throw new Error("the interpreter lacks inline assembly, but where a comment names its meaning");
        return meaning(value.type, operands);
      }
      case Op.VaArg:
        return this.argumentLists.get(operands[0])?.shift() ?? null;
      default:
        return evaluate(value, operands, this.choose);
    }
  }
}

function successor({ terminator, succs }: Block, operands: Datum[]): Block {
  switch (terminator.op) {
    case Op.Jump:
      return succs[0];
    case Op.Branch:
      return succs[defined(operands[0], "a branch condition") ? 0 : 1];
    case Op.Switch:
      return succs[Math.max(operands.indexOf(defined(operands[0], "a switch value"), 1), 0)];
    default:
      throw new UndefinedBehaviour("unreachable code was reached");
  }
}
