// One run of one compiler's code, and how two runs differ.
import { Dispatch } from "../emulator/dispatch.ts";
import type { Finding } from "../emulator/findings.ts";
import { isShaderLaunch, type MemoryArgument, type ShaderLaunch } from "../emulator/graphics/launch.ts";
import { Pipeline } from "../emulator/graphics/pipeline.ts";
import { loadKernel } from "../emulator/kernel.ts";
import type { Launch } from "../emulator/launch.ts";
import { IMAGE_BASE } from "../emulator/memory.ts";
import type { RunOptions } from "../emulator/options.ts";
import { WavecError } from "../error.ts";
import { hex } from "../numbers.ts";
import { Binding, SymbolType } from "../object/elf.ts";
import { watchCollisions } from "./collisions.ts";

export type AnyLaunch = Launch | ShaderLaunch;

/** By the emulator's cost model. */
export interface Cost {
  instructions: number;
  cycles: number;
}

export const totalCost = (costs: Cost[]): Cost => ({
  instructions: costs.reduce((sum, { instructions }) => sum + instructions, 0),
  cycles: costs.reduce((sum, { cycles }) => sum + cycles, 0),
});

export interface Outcome {
  /** Why the run doesn't count: its first finding, or the error that ended it. */
  fault: string | null;
  findings: Finding[];
  /** All that the code could write, as dwords by name. */
  outputs: Map<string, Int32Array>;
  wrote: boolean;
  /** It exports only a few different values, as when all are NaN or clamped. That hides most faults. */
  isMonotonous: boolean;
  /** Two lanes of a wave stored to the same bytes, if that was watched for. */
  collides: boolean;
  /** The addresses of the instructions that ran. */
  reached: Set<number>;
  cost: Cost;
}

/** Stands for any interleaved buffer among the names of outputs. */
export const RING = "the ring";

/** By output: for each dword of a pattern that repeats, the bits that the IR leaves undefined. */
export type UndefinedBits = ReadonlyMap<string, readonly number[]>;

export interface ObserveOptions extends RunOptions {
  undefinedBits?: UndefinedBits;
  /** See `Dispatch`. */
  bias?: number;
  /** Watches for races between the lanes of a wave. It is slow. */
  findsCollisions?: boolean;
}

const MIN_VARIETY = 10;

export function observe(code: Uint8Array, launch: AnyLaunch, options: ObserveOptions): Outcome {
  let dispatch: Dispatch | undefined;
  let fault: string | null = null;
  let collides = false;
  try {
    dispatch = isShaderLaunch(launch)
      ? new Pipeline(code, launch, options).dispatch
      : new Dispatch(loadKernel(code, launch.kernel), launch, options);
    dispatch.visited = new Set();
    dispatch.bias = options.bias ?? 0;
    if (options.findsCollisions)
      dispatch.watcher = watchCollisions(() => {
        collides = true;
      });
    dispatch.run();
  } catch (error) {
    if (!(error instanceof WavecError)) throw error;
    fault = error.message.replace(/(; its waves are)?\n.*/s, "");
  }
  const findings = dispatch?.findings.list ?? [];
  const outcome: Outcome = {
    fault: findings[0]?.message ?? fault,
    findings,
    outputs: new Map(),
    wrote: false,
    isMonotonous: false,
    collides,
    reached: new Set(),
    cost: { instructions: dispatch?.instructions ?? 0, cycles: dispatch?.cycles ?? 0 },
  };
  for (const block of dispatch?.visited ?? []) for (const address of block.addresses) outcome.reached.add(address);
  if (outcome.fault === null) collectOutputs(dispatch!, outcome);
  if (outcome.fault === null && options.undefinedBits) clearUndefined(dispatch!, outcome, options.undefinedBits);
  return outcome;
}

function clearUndefined({ launchMemory }: Dispatch, { outputs }: Outcome, undefinedBits: UndefinedBits): void {
  const rings = launchMemory.resources.buffers
    .filter(({ argument }) => (argument as MemoryArgument).descriptor?.interleave)
    .map(({ path }) => path);
  for (const [name, dwords] of outputs) {
    const bits = undefinedBits.get(rings.includes(name) ? RING : name);
    if (bits) for (let index = 0; index < dwords.length; index++) dwords[index] &= ~bits[index % bits.length];
  }
}

function collectOutputs({ launchMemory, kernel, memory, pipeline }: Dispatch, outcome: Outcome): void {
  const add = (name: string, bytes: Uint8Array, wasWritten: boolean): void => {
    const dwords = new Int32Array(Math.ceil(bytes.length / 4));
    new Uint8Array(dwords.buffer).set(bytes);
    outcome.outputs.set(name, dwords);
    outcome.wrote ||= wasWritten;
  };
  for (const region of [...launchMemory.buffers, ...launchMemory.resources.buffers.map((each) => each.region)]) {
    if (!region) continue;
    // The next launch reuses the region's bytes.
    if (region.size % 4 === 0) outcome.outputs.set(region.name, region.words.slice(0, region.size / 4));
    else add(region.name, region.bytes, false);
    outcome.wrote ||= region.shadow !== null;
  }
  for (const { name, type, binding, section, value, size } of kernel.image.file.symbols) {
    if (type !== SymbolType.Object || binding === Binding.Local || !section) continue;
    const region = memory.nearest(IMAGE_BASE + value);
    const start = IMAGE_BASE + value - region.base;
    if (region.writable) add(`@${name}`, region.bytes.subarray(start, start + size), region.shadow !== null);
  }
  const exported = new Set<number | null>();
  for (const [target, pixels] of Object.entries(pipeline?.exports.targets ?? {})) {
    const channels = pixels.flatMap((pixel) => pixel ?? [null, null, null, null]);
    outcome.outputs.set(
      target,
      Int32Array.from(channels, (channel) => channel ?? 0),
    );
    outcome.outputs.set(
      `the channels of ${target}`,
      Int32Array.from(channels, (channel) => Number(channel !== null)),
    );
    outcome.wrote ||= channels.some((channel) => channel !== null);
    for (const channel of channels) exported.add(channel);
  }
  outcome.isMonotonous = exported.size > 0 && exported.size < MIN_VARIETY;
}

/** The NaN that an invalid operation makes, in f16 and bf16, and in the top half of f32 and f64. */
const FRESH_NANS = [0x7e00, 0x7fc0, 0x7ff8];

/** IR leaves the sign of a NaN open, and it changes with where a compiler puts a negation. */
function agree(a: number, b: number): boolean {
  const halvesAgree = (x: number, y: number): boolean =>
    x === y || ((x ^ y) === 0x8000 && FRESH_NANS.includes(x & 0x7fff));
  return halvesAgree(a >>> 16, b >>> 16) && halvesAgree(a & 0xffff, b & 0xffff);
}

/** A line for each output that is not what the reference left. */
export function differences(found: Outcome, reference: Outcome): string[] {
  const lines: string[] = [];
  for (const name of new Set([...reference.outputs.keys(), ...found.outputs.keys()])) {
    const [ours, theirs] = [found.outputs.get(name), reference.outputs.get(name)];
    if (ours === undefined || theirs === undefined || ours.length !== theirs.length) {
      // A compiler may drop a variable that nothing uses.
      if (!name.startsWith("@"))
        lines.push(`${name} has ${ours?.length ?? 0} dwords; the reference has ${theirs?.length ?? 0}`);
      continue;
    }
    let first = -1;
    let count = 0;
    for (let index = 0; index < ours.length; index++) {
      if (ours[index] !== theirs[index] && !agree(ours[index], theirs[index]) && count++ === 0) first = index;
    }
    if (count === 0) continue;
    const [our, their] = [ours, theirs].map((dwords) => hex(dwords[first] >>> 0));
    const more = count > 1 ? `, and ${count - 1} more differ` : "";
    lines.push(`dword ${first} of ${name} is ${our} where the reference has ${their}${more}`);
  }
  return lines;
}
