// Makes launches up from a kernel's metadata, and varies them.

import type { Finding } from "../emulator/findings.ts";
import type { Kernel } from "../emulator/kernel.ts";
import { type Launch, type LaunchArgument, MAX_WORKGROUP } from "../emulator/launch.ts";
import type { Noise } from "../emulator/noise.ts";
import { product } from "../numbers.ts";
import type { Maker } from "./search.ts";
import { drawDwords, isKnownType, pick, type Style, stylesOf } from "./values.ts";

/** Contents repeat after this many dwords. It is prime, so that no likely stride meets the same values. */
const PERIOD = 509;
const FIRST_BUFFER_DWORDS = 2 ** 13;
const MAX_BUFFER_DWORDS = 2 ** 20;
/** Sizes and counts tend to be at the start of a struct. */
const HEADER_DWORDS = [4, 4, 16, 64];
const IMAGE_SIDE = 24;
const MAX_VALUE_BYTES = 2 ** 16;
const WORKGROUPS = [[64], [8, 8], [16, 16], [16, 4], [32], [4, 4, 4], [256], [1]];

/**
 * The size of every integer, and what buffers hold if not what their types suggest. A second size is for the integers
 * after a width and a height, which are often margins and offsets.
 */
const FIRST_GUESSES: readonly [number, Style?, number?][] = [
  [16],
  [64],
  [1, "flags"],
  [4, "small"],
  [1],
  [128],
  [0],
  [2, "bits"],
  [256],
  [24, undefined, 1],
  [24, "flags", 0],
];

interface Parameter {
  kind: string;
  size: number;
  typeName: string;
}

/** C++ passes iterators and spans of one pointer by value. */
const mayBePointer = ({ kind, size, typeName }: Parameter): boolean =>
  kind === "by_value" && size === 8 && typeName === "";

function byValue(dwords: number[], size: number): LaunchArgument {
  if (size % 4 === 0) return { value: "u32", data: dwords };
  return { value: "u8", data: [...new Uint8Array(Uint32Array.from(dwords).buffer, 0, size)] };
}

export class LaunchMaker implements Maker<Launch> {
  readonly guesses = FIRST_GUESSES.length;
  private readonly kernel: Kernel;
  private readonly noise: Noise;
  private readonly parameters: Parameter[];
  private readonly workgroups: number[][];
  /** What each `local` argument gets, or else the dynamic LDS. */
  private readonly ldsShare: number;
  private readonly takesDynamicLds: boolean;
  /** By argument. They grow as launches overrun them. */
  private readonly bufferDwords: number[];
  /** By argument: counts up through the cases that a switch on it may have. */
  private readonly nextCase: number[];
  /** The arguments whose change reached new code, once for each time, and those that the latest launch changed. */
  private readonly fruitful: number[] = [];
  private changed: number[] = [];

  /** `fixedLds` is the most that either compiler's kernel takes for itself. */
  constructor(kernel: Kernel, fixedLds: number, noise: Noise) {
    this.kernel = kernel;
    this.noise = noise;
    const listed = kernel.metadata[".args"];
    const all: Parameter[] = (Array.isArray(listed) ? listed : []).map((entry) => ({
      kind: String(entry?.[".value_kind"]),
      size: Math.min(entry?.[".size"] >>> 0, MAX_VALUE_BYTES),
      typeName: String(entry?.[".type_name"] ?? ""),
    }));
    this.parameters = all.filter(({ kind }) => !kind.startsWith("hidden_"));
    this.bufferDwords = this.parameters.map(() => FIRST_BUFFER_DWORDS);
    this.nextCase = this.parameters.map(() => 0);
    this.workgroups = this.possibleWorkgroups();
    const locals = all.filter(({ kind }) => kind === "dynamic_shared_pointer").length;
    const room = Math.min(kernel.target.maxLds, 2 ** 16) - fixedLds - 128 * locals;
    this.ldsShare = Math.max(room / Math.max(locals, 1), 0) & -16;
    // Spare LDS would hide an overrun of the kernel's own variables.
    this.takesDynamicLds =
      locals === 0 && (fixedLds === 0 || all.some(({ kind }) => kind.endsWith("dynamic_lds_size")));
  }

  /** One work-group, and one size for every integer, which suits widths, heights and strides alike. */
  guess(number: number): Launch {
    const [size, pointees, margin = size] = FIRST_GUESSES[number];
    let integers = 0;
    const args = this.parameters.map((parameter, index) => {
      const { value, pointee } = stylesOf(parameter.typeName);
      if (mayBePointer(parameter) && size <= 16) return this.buffer(index, drawDwords("small", PERIOD, this.noise));
      if (parameter.kind === "by_value" && value[0] === "sizes")
        return this.integers(parameter, () => (integers++ < 2 ? size : margin));
      if (parameter.kind !== "global_buffer") return this.argument(parameter, value[0]);
      const isStruct = parameter.typeName !== "" && !isKnownType(parameter.typeName);
      const data = drawDwords(pointees ?? pointee[0], PERIOD, this.noise);
      return this.buffer(index, isStruct ? data.fill(size, 0, pointees ? HEADER_DWORDS[2] : HEADER_DWORDS[0]) : data);
    });
    const [workgroup] = this.workgroups;
    return {
      kernel: this.kernel.name,
      grid: workgroup,
      workgroup,
      lds: this.takesDynamicLds ? this.ldsShare : 0,
      args,
    };
  }

  vary(launch: Launch): Launch {
    const { noise, parameters } = this;
    const varied = { ...launch, args: [...launch.args] };
    const changes = pick(noise, [1, 1, 2, 3, 1 + (parameters.length >> 1)]);
    this.changed = [];
    for (let change = 0; change < changes; change++) {
      if (parameters.length === 0 || noise.below(10) === 0) {
        varied.workgroup = pick(noise, this.workgroups);
        const axes = [...varied.workgroup, 1].slice(0, Math.max(varied.workgroup.length, 2));
        varied.workgroup = axes;
        varied.grid = axes.map((size, axis) => size * (axis < 2 ? pick(noise, [1, 1, 2, 3 - axis]) : 1));
        continue;
      }
      // Values steer more branches than buffers do, so they get a second chance.
      let index = noise.below(parameters.length);
      if (parameters[index].kind !== "by_value") index = noise.below(parameters.length);
      if (change === 0 && this.fruitful.length > 0 && noise.below(2) === 0) index = pick(noise, this.fruitful);
      this.changed.push(index);
      varied.args[index] = this.varyArgument(index, varied.args[index]);
    }
    return this.resized(varied);
  }

  reshape(launch: Launch, shape: number): Launch | null {
    const workgroup = this.workgroups[shape];
    return workgroup ? { ...launch, workgroup, grid: workgroup } : null;
  }

  reward(): void {
    if (this.changed.length <= 2) this.fruitful.push(...this.changed);
  }

  repair(launch: Launch, { kind, message }: Finding): Launch | null {
    const overrun = kind === "access" && /at offset (\d+) of args\[(\d+)\], which has/.exec(message);
    if (!overrun) return null;
    const [dword, index] = [Number(overrun[1]) / 4, Number(overrun[2])];
    const wanted = Math.min(2 ** Math.ceil(Math.log2(2 * dword + 2)), MAX_BUFFER_DWORDS);
    if (dword >= wanted || wanted <= this.bufferDwords[index]) return null;
    this.bufferDwords[index] = wanted;
    return this.resized(launch);
  }

  private resized(launch: Launch): Launch {
    const args = launch.args.map((each, index) =>
      "count" in each ? { ...each, count: this.bufferDwords[index] } : each,
    );
    return { ...launch, args };
  }

  /** The likeliest comes first. */
  private possibleWorkgroups(): number[][] {
    const { metadata, descriptor } = this.kernel;
    const [required, stated] = [metadata[".reqd_workgroup_size"], metadata[".max_flat_workgroup_size"]];
    if (Array.isArray(required)) return [required];
    const most = typeof stated === "number" ? stated : MAX_WORKGROUP;
    const fitting = WORKGROUPS.filter((sizes) => product(sizes) <= most);
    // Outside OpenCL, a limit is mostly the very size that the kernel was written for.
    if (most < MAX_WORKGROUP && this.parameters.every(({ typeName }) => typeName === ""))
      return [[most], [most], [most], ...fitting.slice(0, 2)];
    const isFlat = descriptor.system_vgpr_workitem_id === 0;
    return isFlat ? fitting : fitting.toSorted((a, b) => Number(b.length === 2) - Number(a.length === 2));
  }

  private varyArgument(index: number, old: LaunchArgument): LaunchArgument {
    const { noise } = this;
    const parameter = this.parameters[index];
    const { value, pointee } = stylesOf(parameter.typeName);
    if (mayBePointer(parameter) && noise.below(3) === 0)
      return this.buffer(index, drawDwords(pick(noise, pointee), PERIOD, noise));
    if (parameter.kind === "by_value" && value[0] === "sizes" && noise.below(2) === 0)
      return this.integers(parameter, () => this.nextCase[index]++);
    if (parameter.kind === "by_value") return this.argument(parameter, pick(noise, value));
    if (parameter.kind !== "global_buffer") return this.argument(parameter, pick(noise, ["fractions", "floats"]));
    const oldData = (old as { data: number[] }).data;
    if (isKnownType(parameter.typeName)) return this.buffer(index, drawDwords(pick(noise, pointee), PERIOD, noise));
    const header = pick(noise, HEADER_DWORDS);
    const choice = noise.below(3);
    if (choice === 0) return this.buffer(index, oldData.with(noise.below(header), drawDwords("sizes", 1, noise)[0]));
    const fresh = drawDwords(pick(noise, pointee), PERIOD, noise);
    return this.buffer(index, choice === 1 ? fresh : [...oldData.slice(0, header), ...fresh.slice(header)]);
  }

  private buffer(index: number, data: number[]): LaunchArgument {
    return { buffer: "u32", count: this.bufferDwords[index], data };
  }

  /** Eight bytes are one integer unless the type says that they are two. */
  private integers({ size, typeName }: Parameter, draw: () => number): LaunchArgument {
    const isLong = /^u?long/.test(typeName) || (size === 8 && !isKnownType(typeName));
    const dwords = Array.from({ length: Math.ceil(size / 4) }, (_, index) => (isLong && index & 1 ? 0 : draw()));
    return byValue(dwords, size);
  }

  private argument(parameter: Parameter, style: Style): LaunchArgument {
    const { noise } = this;
    const { kind, size } = parameter;
    if (kind === "dynamic_shared_pointer") return { local: this.ldsShare };
    if (kind === "sampler") return { table: [{ sampler: { unnormalized: true, address: "clamp" } }] };
    if (kind === "image") {
      const image = { format: "32_32_32_32_FLOAT", size: [IMAGE_SIDE, IMAGE_SIDE] };
      const data = drawDwords(style === "sizes" ? "fractions" : style, PERIOD, noise);
      // OpenCL's runtime puts the channel type, the channel order and the width after the descriptor.
      const facts: LaunchArgument = { value: "u32", data: [14, 5, IMAGE_SIDE, 0] };
      return { table: [{ buffer: "u32", count: 4 * IMAGE_SIDE ** 2, data, image }, facts] };
    }
    if (style === "sizes") return this.integers(parameter, () => drawDwords(style, 1, noise)[0]);
    return byValue(drawDwords(style, Math.ceil(size / 4), noise), size);
  }
}
