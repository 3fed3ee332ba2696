// The hardware's registers that describe a kernel or a shader, for the drivers that set them directly.
import { DESCRIPTOR_SIZE, packDescriptor } from "./descriptor.ts";
import { type KernelRecord, scratchBlocks } from "./kernel-records.ts";
import type { ProgramFunction, ShaderStage } from "./program.ts";

/** The byte address of each stage's first resource register. The second follows it. */
export const RESOURCE_REGISTERS: Record<ShaderStage, number> = {
  ps: 0xb028,
  vs: 0xb128,
  gs: 0xb228,
  es: 0xb328,
  hs: 0xb428,
  ls: 0xb528,
  cs: 0xb848,
};

export const SPI_PS_INPUT_ENA = 0x286cc;
export const SPI_PS_INPUT_ADDR = 0x286d0;
const SPI_TMPRING_SIZE = 0x286e8;
const COMPUTE_TMPRING_SIZE = 0xb860;
const SPILLED_SGPRS = 4;
const SPILLED_VGPRS = 8;

/** The bits of the first register that count registers, and those that are the same in every stage. */
const REGISTER_COUNTS = 0x3ff;
const COMMON_BITS = 0xffffff;

/** Where graphics stages have these two bits in their first register. */
const MEMORY_ORDERED: Partial<Record<ShaderStage, number>> = { ps: 25, vs: 27, gs: 25, hs: 24 };
const WGP_MODE: Partial<Record<ShaderStage, number>> = { gs: 27, hs: 26 };

export const stageOf = ({ shader }: ProgramFunction): ShaderStage => shader?.stage ?? "cs";

export const ldsBlocks = ({ resources, target }: ProgramFunction): number =>
  Math.ceil(resources.lds / target.ldsGranule);

/** The LDS that a pixel shader has besides its attributes. */
export const extraLdsBlocks = (source: ProgramFunction): number =>
  Math.ceil(ldsBlocks(source) / (source.target.generation >= 11 ? 2 : 1));

export function resourceRegisters({ source, descriptor }: KernelRecord): [number, number] {
  const view = new DataView(new ArrayBuffer(DESCRIPTOR_SIZE));
  packDescriptor(descriptor, source.target, view, 0);
  const [first, second] = [view.getUint32(48, true), view.getUint32(52, true)];
  const stage = stageOf(source);
  if (stage === "cs") return [first, second + (ldsBlocks(source) << 15)];
  const bit = (place: number | undefined, value: number): number => (place === undefined ? 0 : value << place);
  const ordered = bit(MEMORY_ORDERED[stage], descriptor.memory_ordered);
  const wgp = bit(WGP_MODE[stage], descriptor.workgroup_processor_mode);
  const extraLds = stage === "ps" ? extraLdsBlocks(source) << 8 : 0;
  return [(first & COMMON_BITS) | ordered | wgp, descriptor.enable_private_segment | extraLds];
}

/** Nothing but its place says which function a part describes, so one that is only called has a part too. */
const CALLED_CONFIG = [
  RESOURCE_REGISTERS.cs,
  RESOURCE_REGISTERS.cs + 4,
  COMPUTE_TMPRING_SIZE,
  SPILLED_SGPRS,
  SPILLED_VGPRS,
];

/** A function's part of `.AMDGPU.config`: pairs of a register and its value. */
export function configWords(record: KernelRecord | undefined): number[] {
  if (record === undefined) return CALLED_CONFIG.flatMap((address) => [address, 0]);
  const { source, descriptor } = record;
  const { target, resources, shader } = source;
  const stage = stageOf(source);
  const address = RESOURCE_REGISTERS[stage];
  const [first, second] = resourceRegisters(record);
  const scratch = Math.ceil((descriptor.private_segment_fixed_size * target.waveSize) / scratchBlocks(target)[0]) << 12;
  const words =
    stage === "cs"
      ? [address, first, address + 4, second, COMPUTE_TMPRING_SIZE, scratch]
      : [address, first & REGISTER_COUNTS, SPI_TMPRING_SIZE, scratch];
  if (stage === "ps") {
    words.push(address + 4, second & ~1);
    words.push(SPI_PS_INPUT_ENA, shader!.enabledInputs, SPI_PS_INPUT_ADDR, shader!.placedInputs);
  }
  return [...words, SPILLED_SGPRS, resources.spilledSgprs, SPILLED_VGPRS, resources.spilledVgprs];
}
