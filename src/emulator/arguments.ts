// Lays a launch out in memory, as a runtime would: buffers, kernel arguments, the dispatch packet and the queue.

import { alignUp } from "../numbers.ts";
import { setInt64 } from "../object/elf.ts";
import { readMetadata } from "../object/kernels.ts";
import { counted } from "../words.ts";
import { ELEMENT_SIZES, fillElements } from "./elements.ts";
import { needsResources, type ResourceArgument } from "./graphics/launch.ts";
import { Resources } from "./graphics/resources.ts";
import type { Kernel } from "./kernel.ts";
import { bufferCount, type Launch, type LaunchArgument, launchError } from "./launch.ts";
import { type Memory, PRIVATE_APERTURE, type Region, SHARED_APERTURE } from "./memory.ts";
import { plainName } from "./places.ts";
import { PrintfBuffer } from "./printf/buffer.ts";
import { Hostcalls, makesHostcalls } from "./printf/hostcall.ts";

/** Compilers widen loads of arguments, so this much past the last may be read. */
const KERNARG_PADDING = 64;
const LISTED_PARAMETERS = 64;
const MAX_KERNARG_BYTES = 2 ** 24;
/** LDS for a `local` argument is aligned for any type where the metadata names none. */
const LOCAL_ALIGNMENT = 16;

interface Parameter {
  kind: string;
  offset: number;
  size: number;
  pointeeAlign: number;
  /** Its type and name in the source, as far as the metadata has them. */
  declaration: string;
}

/** What a launch must give for a parameter. */
function wanted({ kind, size }: Parameter): string {
  if (kind === "global_buffer") return "a buffer";
  if (kind === "dynamic_shared_pointer") return "a pointer to LDS (local)";
  return `${kind === "by_value" ? "a value" : plainName(kind)} of ${counted(size, "byte")}`;
}

function listParameters(parameters: readonly Parameter[]): string | undefined {
  const rows = parameters.slice(0, LISTED_PARAMETERS).map((parameter, index) => {
    const declaration = parameter.declaration && ` (${plainName(parameter.declaration)})`;
    return `args[${index}]${declaration}: ${wanted(parameter)}`;
  });
  return rows.join("\n") || undefined;
}

export class LaunchMemory {
  /** By argument. */
  readonly buffers: (Region | null)[];
  /** What descriptors and tables lead to. */
  readonly resources: Resources;
  readonly kernarg: Region;
  readonly packet: Region;
  readonly queue: Region;
  /** For each work-group. */
  ldsBytes: number;
  printfBuffer: PrintfBuffer | null = null;
  hostcalls: Hostcalls | null = null;
  private readonly kernel: Kernel;
  private readonly launch: Launch;
  private readonly memory: Memory;

  constructor(kernel: Kernel, launch: Launch, memory: Memory, scratchBytes: number) {
    this.kernel = kernel;
    this.launch = launch;
    this.memory = memory;
    this.resources = new Resources(kernel.target, memory, launch);
    const parameters = this.readParameters();
    const explicit = parameters.filter(({ kind }) => !kind.startsWith("hidden_"));
    if (explicit.length !== launch.args.length) {
      const message = `${kernel.name} takes ${counted(explicit.length, "argument")}, but gets ${launch.args.length}`;
      throw launchError(launch, message, listParameters(explicit));
    }
    const size = parameters.reduce(
      (end, { offset, size }) => Math.max(end, offset + size),
      kernel.descriptor.kernarg_size,
    );
    if (size > MAX_KERNARG_BYTES)
      this.fail(`${kernel.name} has ${size} bytes of arguments; the limit is ${MAX_KERNARG_BYTES}`);
    this.kernarg = memory.allocate("the kernel arguments", size + KERNARG_PADDING, false);
    this.packet = memory.allocate("the dispatch packet", 64, false);
    this.queue = memory.allocate("the queue", 256, false);

    this.ldsBytes = Math.max(kernel.descriptor.group_segment_fixed_size, kernel.image.symbolLds) + (launch.lds ?? 0);
    this.buffers = launch.args.map((argument, index) => this.pass(argument, explicit[index], index));
    if (this.ldsBytes > kernel.target.maxLds) {
      this.fail(
        `a work-group needs ${this.ldsBytes} bytes of LDS; ${kernel.target.chip.name} has ${kernel.target.maxLds}`,
      );
    }
    for (const parameter of parameters) {
      if (parameter.kind.startsWith("hidden_"))
        this.write(parameter, this.hiddenValue(parameter.kind.slice("hidden_".length)));
    }
    this.writePacket(scratchBytes);
    this.queue.view.setUint32(0x40, SHARED_APERTURE, true);
    this.queue.view.setUint32(0x44, PRIVATE_APERTURE, true);
  }

  private fail(message: string): never {
    throw launchError(this.launch, message);
  }

  private readParameters(): Parameter[] {
    const listed = this.kernel.metadata[".args"] ?? [];
    const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
    const isSound = (entry: Record<string, unknown> | null): boolean =>
      typeof entry?.[".value_kind"] === "string" &&
      [entry[".offset"], entry[".size"], entry[".pointee_align"] ?? 0].every(isCount);
    if (!Array.isArray(listed) || !listed.every(isSound))
      this.fail(`the metadata of ${this.kernel.name} has damaged .args`);
    return listed.map((entry) => ({
      kind: entry[".value_kind"],
      offset: entry[".offset"],
      size: entry[".size"],
      pointeeAlign: entry[".pointee_align"] ?? 0,
      declaration: [entry[".type_name"], entry[".name"]].filter((part) => typeof part === "string").join(" "),
    }));
  }

  private write({ offset, size }: Parameter, value: number): void {
    for (let byte = 0; byte < size; byte++) this.kernarg.bytes[offset + byte] = Math.floor(value / 256 ** byte) % 256;
  }

  private pass(argument: LaunchArgument, parameter: Parameter, index: number): Region | null {
    const { kind, offset, size } = parameter;
    const mismatch = (given: string): never =>
      this.fail(`args[${index}] is ${given}, but ${this.kernel.name} takes ${wanted(parameter)} there`);
    if (needsResources(argument)) {
      const bytes = new Uint8Array(this.resources.encode(argument as ResourceArgument, `args[${index}]`).buffer);
      if (bytes.length !== size) mismatch(`a descriptor or pointer of ${bytes.length} bytes`);
      this.kernarg.bytes.set(bytes, offset);
    } else if ("local" in argument && argument.local !== undefined) {
      if (kind === "global_buffer" || size !== 4) mismatch("local");
      const start = alignUp(this.ldsBytes, Math.max(parameter.pointeeAlign, LOCAL_ALIGNMENT));
      this.ldsBytes = start + argument.local;
      this.write(parameter, start);
    } else if ("value" in argument && argument.value !== undefined) {
      const bytes = argument.data.length * ELEMENT_SIZES[argument.value];
      // A vector of three takes the room of four.
      const isPadded = argument.data.length === 3 && bytes * 4 === size * 3;
      if (bytes !== size && !isPadded) mismatch(`a value of ${counted(bytes, "byte")}`);
      fillElements(this.kernarg.bytes.subarray(offset, offset + bytes), argument.value, argument.data);
    } else if ("buffer" in argument) {
      if (size !== 8) mismatch("a buffer");
      this.write(parameter, 0);
      if (argument.buffer === null) return null;
      const region = this.memory.allocate(
        `args[${index}]`,
        bufferCount(argument) * ELEMENT_SIZES[argument.buffer],
        true,
      );
      fillElements(region.bytes, argument.buffer, argument.data ?? []);
      this.write(parameter, region.base);
      return region;
    }
    return null;
  }

  /** Services other than printf that need a host, such as the heap, get a null pointer. */
  private hiddenValue(name: string): number {
    const { image, target } = this.kernel;
    if (name === "printf_buffer") {
      this.printfBuffer ??= new PrintfBuffer(this.memory, readMetadata(image.file)?.["amdhsa.printf"]);
      return this.printfBuffer.region.base;
    }
    if (name === "hostcall_buffer" && makesHostcalls(image, target)) {
      this.hostcalls ??= new Hostcalls(this.memory);
      return this.hostcalls.region.base;
    }
    const { grid, workgroup, offset } = this.launch;
    const axis = "xyz".indexOf(name.at(-1)!);
    const [items, size] = [grid[axis] ?? 1, workgroup[axis] ?? 1];
    const values: Record<string, number> = {
      block_count: Math.floor(items / size),
      group_size: size,
      remainder: items % size,
      global_offset: offset?.[axis] ?? 0,
      grid_dims: grid.length,
      dynamic_lds_size: this.ldsBytes - this.kernel.descriptor.group_segment_fixed_size,
      private_base: PRIVATE_APERTURE,
      shared_base: SHARED_APERTURE,
      queue_ptr: this.queue.base,
    };
    const key = name.replace(/_[xyz]$/, "");
    return Object.hasOwn(values, key) ? values[key] : 0;
  }

  private writePacket(scratchBytes: number): void {
    const { grid, workgroup } = this.launch;
    const { view, bytes } = this.packet;
    const KERNEL_DISPATCH = 2;
    bytes.fill(0);
    view.setUint16(0, KERNEL_DISPATCH, true);
    view.setUint16(2, grid.length, true);
    for (let axis = 0; axis < 3; axis++) {
      view.setUint16(4 + 2 * axis, workgroup[axis] ?? 1, true);
      view.setUint32(12 + 4 * axis, grid[axis] ?? 1, true);
    }
    view.setUint32(24, scratchBytes, true);
    view.setUint32(28, this.ldsBytes, true);
    setInt64(view, 40, this.kernarg.base);
  }
}
