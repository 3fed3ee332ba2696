import { WavecError } from "../error.ts";
import { Family, Feature } from "../isa/chips.ts";
import { printInstruction } from "../isa/printer.ts";
import { extraSgprs, resolveTarget, type Target } from "../isa/target.ts";
import { hex } from "../numbers.ts";
import { inputsOf, type KernelDescriptor } from "../object/descriptor.ts";
import { viewOf } from "../object/elf.ts";
import { type KernelRegisterLayout, kernelRegisterLayout } from "../object/kernel-inputs.ts";
import type { FoundKernel, MetadataMap } from "../object/kernels.ts";
import { startCore } from "./core/index.ts";
import { forgetRecords, recordCount } from "./core/records.ts";
import { Image } from "./image.ts";
import { initialMode } from "./mode.ts";
import { Paths } from "./paths.ts";
import { plainName } from "./places.ts";
import type { Step } from "./step.ts";

/** A kernel that may preload arguments starts with this many bytes of code for firmware that can't. */
const PRELOAD_PROLOGUE = 256;

/** What all launches of one kernel share. */
export class Kernel {
  readonly name: string;
  readonly image: Image;
  readonly target: Target;
  readonly descriptor: KernelDescriptor;
  readonly metadata: MetadataMap;
  readonly layout: KernelRegisterLayout;
  readonly entry: number;
  readonly mode: number;
  /** The registers that a wave is given. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
  /** A work-group's waves may sit behind different caches. */
  readonly spansCaches: boolean;
  /** One wave's global store may be overtaken by another wave of its work-group. */
  readonly reordersWithinGroup: boolean;
  readonly paths: Paths;
  /** For a shader, the address after its code. One that returns values runs into it. */
  epilog = -1;

  constructor(image: Image, { name, target, descriptor, metadata, entry }: FoundKernel) {
    if (metadata === undefined) throw new WavecError(`the code object has no metadata for kernel ${name}`);
    this.name = name;
    this.image = image;
    // Code may name register halves wherever the hardware has them, whatever a compiler does by default.
    this.target = resolveTarget(
      target.id,
      `+real-true16,+wavefrontsize${target.waveSize},${target.cumode ? "+" : "-"}cumode`,
    );
    this.descriptor = descriptor;
    this.metadata = metadata;
    this.layout = kernelRegisterLayout(inputsOf(descriptor, target), target, descriptor.user_sgpr_count);
    const skipsPrologue = descriptor.user_sgpr_kernarg_preload_length > 0 && target.family !== Family.Gfx125;
    // What is read from a file arrives as a double. `| 0` keeps that out of the fields that every step reads.
    this.entry = (entry + (skipsPrologue ? PRELOAD_PROLOGUE : 0)) | 0;
    this.mode = initialMode(descriptor);

    const total = descriptor.next_free_vgpr | 0;
    const isUnified = target.has(Feature.UnifiedRegisterFile);
    // A descriptor doesn't say whether vcc and flat scratch take their places, so only what is certain is left out.
    const optional = extraSgprs(target, true, true) - extraSgprs(target, false, false);
    this.sgprs = Math.min(descriptor.next_free_sgpr + optional, target.maxSgprs) | 0;
    this.vgprs = isUnified ? Math.min(descriptor.accum_offset | 0, total) : total;
    this.agprs = isUnified ? total - this.vgprs : target.has(Feature.Agprs) ? total : 0;
    this.spansCaches = descriptor.workgroup_processor_mode !== 0 || descriptor.tg_split !== 0;
    this.reordersWithinGroup = this.spansCaches || target.family === Family.Gfx125;
    this.paths = new Paths(this);
  }

  describe({ instruction, address }: Pick<Step, "instruction" | "address">): string {
    return `\`${printInstruction(instruction, this.target)}\` at ${hex(address)}`;
  }
}

interface Loaded {
  image: Image;
  kernels: Map<string, Kernel>;
}

/** Launches of one code object, or of two that are compared, come together and share what is decoded and checked. */
let recent: Loaded[] = [];
const MAX_RECENT = 2;
/** A launch always has the rest of the records for itself. */
const MAX_KEPT_RECORDS = 1 << 17;

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const [first, second] = [viewOf(a), viewOf(b)];
  let at = 0;
  for (; at + 4 <= a.length; at += 4) if (first.getInt32(at, true) !== second.getInt32(at, true)) return false;
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

function load(codeObject: Uint8Array): Loaded {
  startCore();
  let loaded = recent.find(({ image }) => sameBytes(image.bytes, codeObject));
  if (recordCount() > MAX_KEPT_RECORDS || (loaded === undefined && recent.length === MAX_RECENT)) {
    [recent, loaded] = [[], undefined];
    forgetRecords();
  }
  if (loaded === undefined) {
    loaded = { image: new Image(codeObject), kernels: new Map() };
    recent.push(loaded);
  }
  return loaded;
}

export const loadImage = (codeObject: Uint8Array): Image => load(codeObject).image;

export function loadKernel(codeObject: Uint8Array, name: string): Kernel {
  const { image, kernels } = load(codeObject);
  if (!kernels.has(name)) {
    const found = image.kernels.find((kernel) => kernel.name === name);
    if (found === undefined) {
      const names = image.kernels.map((kernel) => kernel.name).join(", ");
      throw new WavecError(plainName(`the code object has no kernel ${name}; it has ${names || "none"}`));
    }
    kernels.set(name, new Kernel(image, found));
  }
  return kernels.get(name)!;
}
