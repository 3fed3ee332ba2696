// A plain interpreter for wavec's IR. It runs one work-item at a time, and knows nothing of chips.
import { ELEMENT_SIZES, type Element, type ElementType, fillElements } from "../../../src/emulator/elements.ts";
import { bufferCount, type Launch, type LaunchArgument } from "../../../src/emulator/launch.ts";
import type { Body } from "../../../src/ir/body.ts";
import type { FunctionSymbol, Global, Module } from "../../../src/ir/module.ts";
import { readModule } from "../../../src/ir/read.ts";
import { AddressSpace, I16, I32, I64, type Type } from "../../../src/ir/types.ts";
import { Allocation, load, Memory, Segment, store } from "./memory.ts";
import { type Datum, UndefinedBehaviour } from "./values.ts";
import { runGroup } from "./waves.ts";
import { constantOf, type Program, WorkItem } from "./work-item.ts";

export { UndefinedBehaviour };

export interface InterpreterOptions {
  /** Runs work-groups and work-items last first. A program without races gives the same buffers. */
  backwards?: boolean;
  stepLimit?: number;
  /** 64 by default. */
  waveSize?: number;
  /** Marks a function's values. Those that it calls uniform are then compared between the lanes of each wave. */
  analyze?(body: Body, module: Module): void;
}

export interface Interpretation {
  /** By argument. */
  buffers: (Uint8Array | null)[];
  /** By argument: the bits that hold poison. */
  poison: (Uint8Array | null)[];
  /** Why a correct compiler might give other bytes. Empty if these are the only right ones. */
  choices: string[];
  /** The lines of the values and branches that `analyze` wrongly called uniform. */
  notUniform: number[];
  steps: number;
}

export const POISON_LEFT = "poison left in a buffer";
const DEFAULT_WAVE_SIZE = 64;
const RECORD_BYTES = 256;

function bytesOf(type: ElementType, count: number, data: Element[] = []): Uint8Array {
  const bytes = new Uint8Array(count * ELEMENT_SIZES[type]);
  fillElements(bytes, type, data);
  return bytes;
}

/** Every point of a box, x fastest. */
function* points([width, height, depth]: number[]): Generator<number[]> {
  for (let z = 0; z < depth; z++) for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) yield [x, y, z];
}

const padded = (numbers: number[] = [], filler = 1): number[] => [...numbers, filler, filler, filler].slice(0, 3);

const byAxis = (name: string, point: number[]) =>
  Object.fromEntries(point.map((value, axis) => [`amdgcn.${name}.id.${"xyz"[axis]}`, BigInt(value)]));

class Dispatch implements Program {
  readonly choices = new Set<string>();
  readonly buffers: (Allocation | null)[] = [];
  readonly notUniformLines = new Set<number>();
  readonly notUniform: Program["notUniform"];
  steps = 0;
  private readonly module: Module;
  private readonly launch: Launch;
  private readonly options: InterpreterOptions;
  private readonly global = new Segment(32);
  /** Each work-group starts from an empty copy of this. */
  private readonly localLayout = new Segment(20);
  private readonly addresses = new Map<Global, bigint>();
  private readonly bodies = new Map<bigint, Body>();

  constructor(module: Module, launch: Launch, options: InterpreterOptions) {
    this.module = module;
    this.launch = launch;
    this.options = options;
    if (options.analyze) this.notUniform = ({ position }) => void this.notUniformLines.add(module.lineOf(position));
    const dynamicLds = this.localLayout.add(new Allocation(launch.lds ?? 0));
    for (const symbol of module.globals) {
      if (symbol.kind !== "variable" || symbol.space !== AddressSpace.Local) continue;
      const address = symbol.isDefinition ? this.localLayout.add(new Allocation(symbol.valueType.size)) : dynamicLds;
      this.addresses.set(symbol, address);
    }
  }

  readonly choose = (what: string): void => void this.choices.add(what);

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > (this.options.stepLimit ?? 1e8)) throw new UndefinedBehaviour("the launch does not end");
  }

  addressOf(symbol: Global): bigint {
    const known = this.addresses.get(symbol);
    if (known !== undefined) return known;
    if (!symbol.isDefinition) throw new Error(`@${symbol.name} has no definition`);
    if (symbol.kind === "alias") return constantOf(this.module.readInitializer(symbol), this) as bigint;
    const allocation = new Allocation(symbol.kind === "variable" ? symbol.valueType.size : 0);
    const address = this.global.add(allocation);
    this.addresses.set(symbol, address);
    if (symbol.kind === "function") {
      const body = this.module.readBody(symbol);
      this.options.analyze?.(body, this.module);
      this.bodies.set(address, body);
    } else store(symbol.valueType, { allocation, offset: 0 }, constantOf(this.module.readInitializer(symbol), this));
    return address;
  }

  functionAt(address: bigint): Body {
    const body = this.bodies.get(address);
    if (!body) throw new UndefinedBehaviour("a call's target is no function");
    return body;
  }

  run(kernel: FunctionSymbol): void {
    const body = this.functionAt(this.addressOf(kernel));
    const args = this.launch.args.map((argument, index) => this.argument(argument, kernel, index));
    const [grid, size] = [padded(this.launch.grid), padded(this.launch.workgroup)];
    const pointers = this.runtimePointers(grid, size);
    const { backwards = false, waveSize = DEFAULT_WAVE_SIZE } = this.options;
    const groups = [...points(grid.map((items, axis) => Math.ceil(items / size[axis])))];
    for (const group of backwards ? groups.reverse() : groups) {
      const local = new Segment(20);
      for (const { bytes } of this.localLayout.allocations) local.add(new Allocation(bytes.length));
      const extent = size.map((items, axis) => Math.min(items, grid[axis] - group[axis] * items));
      const items = [...points(extent)].map((item, index) => {
        const inputs = {
          ...pointers,
          ...byAxis("workgroup", group),
          ...byAxis("workitem", item),
          lane: BigInt(index % waveSize),
        };
        return new WorkItem(this, new Memory(this.global, local), inputs).call(body, args);
      });
      runGroup(items, waveSize, backwards);
    }
  }

  private argument(argument: LaunchArgument, kernel: FunctionSymbol, index: number): Datum {
    this.buffers[index] = null;
    if ("local" in argument) return this.localLayout.add(new Allocation(argument.local));
    if ("value" in argument) {
      const allocation = new Allocation(bytesOf(argument.value, argument.data.length, argument.data));
      if (kernel.params[index].pointee) return this.global.add(allocation);
      return load(kernel.valueType.members[index], { allocation, offset: 0 });
    }
    if (argument.buffer === null) return 0n;
    const buffer = new Allocation(bytesOf(argument.buffer, bufferCount(argument), argument.data));
    this.buffers[index] = buffer;
    return this.global.add(buffer);
  }

  /** HSA's dispatch packet and the hidden arguments of code object v5, as far as they describe the grid. */
  private runtimePointers(grid: number[], size: number[]): Record<string, bigint> {
    const record = (...fields: [offset: number, type: Type, values: number[]][]): bigint => {
      const allocation = new Allocation(new Uint8Array(RECORD_BYTES));
      for (const [offset, type, values] of fields) {
        for (const [axis, value] of values.entries()) {
          store(type, { allocation, offset: offset + axis * type.size }, BigInt(value));
        }
      }
      return this.global.add(allocation);
    };
    const dimensions = [this.launch.grid.length];
    return {
      "amdgcn.dispatch.ptr": record([2, I16, dimensions], [4, I16, size], [12, I32, grid]),
      "amdgcn.implicitarg.ptr": record(
        [0, I32, grid.map((items, axis) => Math.floor(items / size[axis]))],
        [12, I16, size],
        [18, I16, grid.map((items, axis) => items % size[axis])],
        [40, I64, padded(this.launch.offset, 0)],
        [64, I16, dimensions],
      ),
    };
  }
}

/** Runs a launch on IR. Throws `UndefinedBehaviour` if the program has any. */
export function interpret(
  source: string | Uint8Array,
  launch: Launch,
  options: InterpreterOptions = {},
): Interpretation {
  const module = readModule(source);
  const kernel = module.globals.find(({ name }) => name === launch.kernel);
  if (kernel?.kind !== "function") throw new Error(`there is no kernel ${launch.kernel}`);
  const dispatch = new Dispatch(module, launch, options);
  dispatch.run(kernel);
  if (dispatch.buffers.some((buffer) => buffer?.poison.some(Boolean))) dispatch.choose(POISON_LEFT);
  return {
    buffers: dispatch.buffers.map((buffer) => buffer?.bytes ?? null),
    poison: dispatch.buffers.map((buffer) => buffer?.poison ?? null),
    choices: [...dispatch.choices],
    notUniform: [...dispatch.notUniformLines],
    steps: dispatch.steps,
  };
}
