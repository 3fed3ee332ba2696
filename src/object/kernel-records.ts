import { Feature } from "../isa/chips.ts";
import type { Target } from "../isa/target.ts";
import { alignUp } from "../numbers.ts";
import type { PlacedCode, PlacedFunction } from "./code-layout.ts";
import {
  defaultDescriptor,
  hasWgpMode,
  type KernelDescriptor,
  setInputs,
  sgprLimit,
  totalSgprs,
} from "./descriptor.ts";
import { OsAbi } from "./elf.ts";
import { fullTargetId } from "./identity.ts";
import { layoutOf } from "./kernel-inputs.ts";
import type { MetadataMap } from "./kernels.ts";
import { mergeSorted } from "./metadata.ts";
import { KernelInput, type Program, type ProgramFunction, type Resources, type Shader } from "./program.ts";

/** A kernel or a shader. A shader has no descriptor in memory, but its registers have the same fields. */
export interface KernelRecord {
  source: ProgramFunction;
  descriptor: KernelDescriptor;
}

/** Version 4 can't say that a stack is dynamic, so it gets this many bytes more. */
const ASSUMED_STACK = 16384;
const BARRIER_BLOCK = 4;
const PREFETCH_UNIT = 128;

/** The VGPRs that a wave is charged for, with its AGPRs. */
export function totalVgprs({ vgprs, agprs }: Pick<Resources, "vgprs" | "agprs">, target: Target): number {
  return agprs > 0 && target.has(Feature.UnifiedRegisterFile) ? alignUp(vgprs, 4) + agprs : Math.max(vgprs, agprs);
}

/** A wave's scratch is stated as a count of blocks: their bytes, and the bits of the count. */
export const scratchBlocks = ({ generation }: Target): [number, number] =>
  generation >= 11 ? [256, generation >= 12 ? 18 : 15] : [1024, 13];

function checkScratch(source: ProgramFunction, bytes: number): void {
  const [blockBytes, countBits] = scratchBlocks(source.target);
  checkLimit(source, bytes, (blockBytes * (2 ** countBits - 1)) / source.target.waveSize, "bytes of scratch a lane");
}

export function kernelRecords(program: Program, code: PlacedCode): KernelRecord[] {
  // Any kernel may call the function that has a long branch.
  let leastSgprs = 0;
  for (const { source, longBranches } of code.functions) {
    checkScratch(source, source.resources.scratch);
    if (longBranches) leastSgprs = Math.max(leastSgprs, source.spareSgprs + 2);
  }
  const kernels = code.functions.filter(({ source }) => source.kernel || source.shader || source.callable);
  return kernels.map((placed) => ({ source: placed.source, descriptor: describe(program, placed, leastSgprs) }));
}

function describe(program: Program, { source, size }: PlacedFunction, leastSgprs: number): KernelDescriptor {
  const { target, resources } = source;
  const { kernel, shader } = source;
  const { floatMode } = (kernel ?? shader ?? source.callable)!;
  const hasDynamicField = program.codeObjectVersion >= 5;
  const scratch = resources.scratch + (resources.dynamicStack && !hasDynamicField ? ASSUMED_STACK : 0);
  const inputs =
    ((kernel ?? shader)?.inputs ?? 0) | (scratch > 0 || resources.dynamicStack ? KernelInput.PrivateSegment : 0);
  const registers = kernel ? layoutOf({ inputs, preloaded: kernel.preloaded }, target) : shaderRegisterLayout(shader);

  const descriptor = defaultDescriptor(target);
  setInputs(descriptor, inputs, target);
  const workitemVgprs = target.has(Feature.PackedWorkitemIds) ? 1 : descriptor.system_vgpr_workitem_id + 1;
  descriptor.group_segment_fixed_size = resources.lds;
  descriptor.private_segment_fixed_size = scratch;
  descriptor.named_barrier_count = Math.ceil(resources.namedBarriers / BARRIER_BLOCK);
  descriptor.kernarg_size = kernel?.kernargSize ?? 0;
  descriptor.user_sgpr_count = registers.userSgprs;
  descriptor.user_sgpr_kernarg_preload_length = kernel?.preloaded ?? 0;
  descriptor.uses_dynamic_stack = Number(resources.dynamicStack && hasDynamicField);
  descriptor.next_free_vgpr = Math.max(totalVgprs(resources, target), workitemVgprs);
  descriptor.next_free_sgpr = Math.max(resources.sgprs, registers.sgprs, leastSgprs);
  descriptor.accum_offset = alignUp(Math.max(resources.vgprs, 1), 4);
  descriptor.reserve_vcc = Number(resources.usesVcc);
  descriptor.reserve_flat_scratch &= Number(resources.usesFlatScratch);
  descriptor.float_denorm_mode_32 = floatMode.denormals32;
  descriptor.float_denorm_mode_16_64 = floatMode.denormals16And64;
  descriptor.dx10_clamp &= Number(floatMode.dx10Clamp);
  descriptor.ieee_mode &= Number(floatMode.ieee);
  descriptor.inst_pref_size = Math.min(Math.ceil(size / PREFETCH_UNIT), target.generation >= 12 ? 255 : 63);

  checkScratch(source, scratch);
  checkLimit(source, descriptor.next_free_sgpr, sgprLimit(descriptor, target), "SGPRs");
  return descriptor;
}

/** It is the driver that counts a shader's arguments as user SGPRs. */
const shaderRegisterLayout = (shader: Shader | null | undefined) => ({
  userSgprs: shader?.system === OsAbi.Mesa3d ? 2 : 0,
  sgprs: shader?.sgprs ?? 0,
});

function checkLimit({ name, target, error }: ProgramFunction, needed: number, limit: number, what: string): void {
  if (needed > limit) throw error(`@${name} needs ${needed} ${what}, but ${target.chip.name} allows ${limit}`);
}

/** The document of an amdhsa program's metadata note, with sorted keys. */
export function programMetadata(program: Program, kernels: readonly KernelRecord[]): MetadataMap {
  const isVersion4 = program.codeObjectVersion === 4;
  const entries = kernels.map(({ source: { kernel, resources, target }, descriptor }) => {
    const entry: MetadataMap = {
      ".group_segment_fixed_size": descriptor.group_segment_fixed_size,
      ".private_segment_fixed_size": descriptor.private_segment_fixed_size,
      ".sgpr_count": totalSgprs(descriptor, target),
      ".sgpr_spill_count": resources.spilledSgprs,
      ".vgpr_count": totalVgprs(resources, target),
      ".vgpr_spill_count": resources.spilledVgprs,
      ".wavefront_size": target.waveSize,
    };
    if (target.has(Feature.Agprs)) entry[".agpr_count"] = resources.agprs;
    if (!isVersion4) entry[".uses_dynamic_stack"] = resources.dynamicStack;
    if (!isVersion4 && hasWgpMode(target)) entry[".workgroup_processor_mode"] = descriptor.workgroup_processor_mode;
    return mergeSorted(entry, kernel!.metadata);
  });
  const document: MetadataMap = { "amdhsa.kernels": entries };
  if (program.printfFormats?.length) document["amdhsa.printf"] = program.printfFormats;
  document["amdhsa.target"] = fullTargetId(program.triple, program.target);
  document["amdhsa.version"] = [1, isVersion4 ? 1 : 2];
  return document;
}
