// Launches whose values lie at the edges of their types.
import { pick } from "../../src/compare/values.ts";
import {
  bitsOfBrain,
  bitsOfHalf,
  bitsOfSingle,
  DOUBLE,
  F16,
  Rounding,
  roundInto,
  WORDS,
} from "../../src/emulator/floats.ts";
import type { Kernel } from "../../src/emulator/kernel.ts";
import type { Launch, LaunchArgument } from "../../src/emulator/launch.ts";
import { Noise } from "../../src/emulator/noise.ts";
import { callerName, MARGIN, MAX_GROUP, SLOT } from "./callers.ts";
import type { Definition } from "./source.ts";

/** `tame` values suit indices, counts and shifts, and `aligned` ones offsets. */
type Mood = "edges" | "tame" | "aligned";

const POOL_DWORDS = 2 ** 15;
const KERNEL_BUFFER_DWORDS = 2 ** 11;
/** It fits a wave of either size. */
export const SMALL_GROUP = 31;
const UNIFORM_GROUPS = 24;

const FLOAT_EDGES = [0, 0, 1, 1, 0.5, 2, 4, 1.5, 2.5, 255, 256, 2 ** 15, 2 ** 24, 2 ** 31, 2 ** 32, 2 ** 63, Infinity];

/** By format: its least denormal, its least normal and its greatest value. */
const FLOAT_LIMITS: Record<string, number[]> = {
  half: [2 ** -24, 2 ** -14, 65504],
  bfloat: [2 ** -133, 2 ** -126, 2 ** 127 * (2 - 2 ** -7)],
  float: [2 ** -149, 2 ** -126, 2 ** 127 * (2 - 2 ** -23)],
  double: [Number.MIN_VALUE, 2 ** -1022, Number.MAX_VALUE],
};

/** Its only NaN is the plain one, since compilers need not keep a payload. */
function drawFloat(type: string, mood: Mood, noise: Noise): number {
  const limits = FLOAT_LIMITS[type];
  const digits = (noise.next() + noise.next() / 2 ** 32) / 2 ** 31;
  const sign = pick(noise, [1, -1]);
  const choice = mood === "edges" ? noise.below(16) : 0;
  if (choice < 6) return digits * 2 ** (noise.below(8) - 2);
  if (choice < 8) return digits * 2 ** (noise.below(80) - 16);
  if (choice < 9) return digits * pick(noise, limits);
  if (choice < 10) return sign * pick(noise, limits);
  return choice < 15 ? sign * pick(noise, FLOAT_EDGES) : Number.NaN;
}

function drawInteger(bits: number, mood: Mood, noise: Noise): bigint {
  const random = (BigInt(noise.next()) << 32n) ^ BigInt(noise.next() >>> 0);
  const choice = noise.below(8);
  if (mood === "tame") return BigInt(noise.below(pick(noise, [2, 4, 8])));
  if (mood === "aligned") return BigInt(16 * choice);
  if (choice < 2) return random;
  if (choice < 3) return random >> BigInt(64 - noise.below(bits));
  if (choice < 5) return BigInt(noise.below(pick(noise, [4, 70])) - 1);
  const power =
    1n << BigInt(choice < 6 ? noise.below(bits) : Math.min(bits, pick(noise, [8, 16, 24, 32, 64])) - noise.below(2));
  return pick(noise, [power, power, power - 1n, power + 1n, -power]);
}

const pools = new Map<string, Uint32Array>();

function poolOf(element: string, mood: Mood): Uint32Array {
  const known = pools.get(element + mood);
  if (known) return known;
  const noise = new Noise(1);
  const pool = new Uint32Array(POOL_DWORDS);
  const view = new DataView(pool.buffer);
  const bits = /^i/.test(element) ? Number(element.slice(1)) : ({ double: 64, float: 32 }[element] ?? 16);
  const size = 2 ** Math.ceil(Math.log2(Math.min(Math.max(bits, 8), 64) / 8));
  const float = (): number => drawFloat(element, mood, noise);
  const draws: Record<string, () => bigint> = {
    half: () => BigInt(bitsOfHalf(roundInto(float(), F16, Rounding.Nearest))),
    bfloat: () => BigInt(bitsOfBrain(float())),
    float: () => BigInt(bitsOfSingle(float())),
    double: () => {
      DOUBLE[0] = float();
      return (BigInt(WORDS[1]) << 32n) | BigInt(WORDS[0] >>> 0);
    },
  };
  // The bits of a byte beyond its integer's must be zero.
  const draw =
    draws[element] ?? (() => BigInt.asUintN(Math.min(bits, 64), drawInteger(Math.min(bits, 64), mood, noise)));
  for (let at = 0; at + 8 <= view.byteLength; at += size) view.setBigUint64(at, BigInt.asUintN(64, draw()), true);
  pools.set(element + mood, pool);
  return pool;
}

const ELEMENT = /\b(?:i\d+|half|bfloat|float|double)\b/;

/** For a pointer, the type that is loaded through it, or else the first that the function loads. */
function elementOf({ parameters, text }: Definition, index: number): string {
  const { type, name } = parameters[index];
  if (!type.startsWith("ptr")) return ELEMENT.exec(type)?.[0] ?? "i32";
  const loads = text.match(/ = (?:load|atomicrmw) .*/g) ?? [];
  const aliases = [...text.matchAll(/(%\S+) = getelementptr .*? (%[^,]+),/g)].filter(([, , base]) => base === name);
  const pointers = [name, ...aliases.map(([, alias]) => alias)];
  const own = loads.find((line) => pointers.some((pointer) => line.includes(`${pointer},`)));
  return ELEMENT.exec(own ?? loads[0] ?? "")?.[0] ?? "i32";
}

function draw(element: string, mood: Mood, dwords: number, noise: Noise): Uint32Array {
  const start = 2 * noise.below((POOL_DWORDS - dwords) / 2 - 1);
  return poolOf(element, mood).subarray(start, start + dwords);
}

function buffer({ parameters, text }: Definition, index: number, data: Uint32Array): LaunchArgument {
  if (!parameters[index].isResource) return { buffer: "u32", data };
  const descriptor = { stride: text.includes(".struct.") ? 16 : 0, format: "32_32_32_32_FLOAT" };
  return { buffer: "u32", data: data.subarray(0, KERNEL_BUFFER_DWORDS), descriptor };
}

/** In a `mixed` launch each argument has its own mood. */
const moodOf = (mood: Mood | "mixed", noise: Noise): Mood => (mood === "mixed" ? pick(noise, ["edges", "tame"]) : mood);

/** In a launch of one work-item a group, all values are uniform. */
export function callerLaunches(callee: Definition, noise: Noise): Launch[] {
  const shapes = [
    [MAX_GROUP, MAX_GROUP, "edges"],
    [SMALL_GROUP, 2 * SMALL_GROUP, "edges"],
    [SMALL_GROUP, SMALL_GROUP, "tame"],
    [1, UNIFORM_GROUPS, "edges"],
    [1, UNIFORM_GROUPS / 3, "mixed"],
    [1, 1, "aligned"],
    [MAX_GROUP, MAX_GROUP, "mixed"],
  ] as const;
  const elements = callee.parameters.map((_, index) => elementOf(callee, index));
  return shapes.map(([size, items, mood]) => {
    const count = ((items + 2 * MARGIN) * SLOT) / 4;
    const inputs = elements.map((each, index) => buffer(callee, index, draw(each, moodOf(mood, noise), count, noise)));
    const args: LaunchArgument[] = [{ buffer: "u32", count }, { value: "u32", data: [size] }, ...inputs];
    return { kernel: callerName(callee), grid: [items], workgroup: [size], args };
  });
}

export function kernelLaunches(definition: Definition, { name, metadata }: Kernel, noise: Noise): Launch[] {
  const shapes = [
    [1, "edges"],
    [1, "edges"],
    [1, "mixed"],
    [1, "tame"],
    [SMALL_GROUP, "edges"],
    [2 * MAX_GROUP, "tame"],
    [MAX_GROUP, "mixed"],
  ] as const;
  const listed = (metadata[".args"] ?? []) as Record<string, string | number>[];
  const explicit = listed.filter((entry) => !String(entry[".value_kind"]).startsWith("hidden_"));
  const elements = explicit.map((_, index) => elementOf(definition, index));
  return shapes.map(([items, mood]) => {
    const args = explicit.map((entry, index): LaunchArgument => {
      const isBuffer = entry[".value_kind"] === "global_buffer" || definition.parameters[index].isResource;
      const size = isBuffer ? 4 * KERNEL_BUFFER_DWORDS : Math.min(Number(entry[".size"]), POOL_DWORDS);
      const data = draw(elements[index], moodOf(mood, noise), Math.ceil(size / 4), noise);
      return isBuffer
        ? buffer(definition, index, data)
        : { value: "u8", data: [...new Uint8Array(data.buffer, data.byteOffset, size)] };
    });
    const most = Math.min(items, Number(metadata[".max_flat_workgroup_size"]));
    const workgroup = (metadata[".reqd_workgroup_size"] ?? [most]) as number[];
    return { kernel: name, grid: workgroup, workgroup, args };
  });
}
