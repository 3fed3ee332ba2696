// What PAL, the layer under AMD's Vulkan and Direct3D drivers, is told of a program. It joins what the front end wrote.
import { Feature } from "../isa/features.ts";
import { alignUp } from "../numbers.ts";
import { totalSgprs } from "./descriptor.ts";
import { NOTE_AMDGPU_METADATA } from "./elf.ts";
import { noteBytes } from "./elf-writer.ts";
import { type KernelRecord, totalVgprs } from "./kernel-records.ts";
import { isPalMap, type PalMap, writePalDocument } from "./pal-document.ts";
import type { Program, ShaderStage } from "./program.ts";
import {
  extraLdsBlocks,
  ldsBlocks,
  RESOURCE_REGISTERS,
  resourceRegisters,
  SPI_PS_INPUT_ADDR,
  SPI_PS_INPUT_ENA,
  stageOf,
} from "./stage-registers.ts";

const VGT_SHADER_STAGES_EN = 0x28b54;
const SPI_PS_IN_CONTROL = 0x286d8;
const COMPUTE_DISPATCH_INITIATOR = 0xb800;

/** The register and the bit that say that a stage runs in wave32. */
const WAVE32_BITS: Partial<Record<ShaderStage, [number, number]>> = {
  hs: [VGT_SHADER_STAGES_EN, 21],
  gs: [VGT_SHADER_STAGES_EN, 22],
  vs: [VGT_SHADER_STAGES_EN, 23],
  ps: [SPI_PS_IN_CONTROL, 15],
  cs: [COMPUTE_DISPATCH_INITIATOR, 15],
};

/** By slot. */
const PIXEL_INPUTS = [
  ...["persp_sample", "persp_center", "persp_centroid", "persp_pull_model"],
  ...["linear_sample", "linear_center", "linear_centroid", "line_stipple_tex"],
  ...["pos_x_float", "pos_y_float", "pos_z_float", "pos_w_float"],
  ...["front_face", "ancillary", "sample_coverage", "pos_fixed_pt"],
];

/** A driver's document may hold anything where a number belongs. */
const numberIn = (node: unknown): number => (typeof node === "object" ? 0 : Number(node));

/** The map under a key, which is made if there is none. */
function child(parent: PalMap, key: string): PalMap {
  if (!Object.hasOwn(parent, key) || !isPalMap(parent[key])) parent[key] = Object.create(null);
  return parent[key] as PalMap;
}

class Pipeline {
  private readonly root: PalMap;
  /** From version 3 on, settings have names in place of registers. */
  private readonly namesSettings: boolean;
  private readonly namesEntryPoints: boolean;

  constructor(document: PalMap) {
    const { "amdpal.version": version, "amdpal.pipelines": given } = document;
    const [major = 2, minor = 6] = Array.isArray(version) ? version.map(numberIn) : [];
    this.namesSettings = major >= 3;
    this.namesEntryPoints = major < 3 || (major === 3 && minor < 6);
    const pipelines = Array.isArray(given) ? given : [];
    this.root = isPalMap(pipelines[0]) ? pipelines[0] : Object.create(null);
    pipelines[0] = this.root;
    document["amdpal.pipelines"] = pipelines;
  }

  addEntry(record: KernelRecord): void {
    const { source, descriptor } = record;
    const { target, resources, shader } = source;
    const name = stageOf(source);
    const stage = this.stage(name);
    stage[".entry_point_symbol"] = source.name;
    if (this.namesEntryPoints) stage[".entry_point"] = `_amdgpu_${name}_main`;
    stage[".vgpr_count"] = descriptor.next_free_vgpr;
    stage[".sgpr_count"] = Math.max(totalSgprs(descriptor, target), 1);
    stage[".scratch_memory_size"] = alignUp(descriptor.private_segment_fixed_size, 16);
    if (target.has(Feature.Agprs)) stage[".agpr_count"] = resources.agprs;
    this.addSettings(record);

    if (this.namesSettings) {
      stage[".debug_mode"] = false;
      stage[".scratch_en"] = descriptor.enable_private_segment !== 0;
      if (name === "ps") this.namePixelInputs(record);
      return;
    }
    if (name === "ps") {
      this.setBits(SPI_PS_INPUT_ENA, shader!.enabledInputs);
      this.setBits(SPI_PS_INPUT_ADDR, shader!.placedInputs);
    }
    const wave32 = target.waveSize === 32 && shader ? WAVE32_BITS[name] : undefined;
    if (wave32) this.setBits(wave32[0], 1 << wave32[1]);
  }

  /** A function that other pipelines call. It runs as part of a compute shader. */
  addCallable(record: KernelRecord): void {
    const { name, resources, target } = record.source;
    this.addSettings(record);
    Object.assign(child(child(this.root, ".shader_functions"), name), {
      ".backend_stack_size": record.source.callable!.stack,
      ".stack_frame_size_in_bytes": record.source.callable!.stack,
      ".lds_size": resources.lds,
      ".sgpr_count": totalSgprs(record.descriptor, target),
      ".vgpr_count": totalVgprs(resources, target),
    });
  }

  private stage(name: ShaderStage): PalMap {
    return child(child(this.root, ".hardware_stages"), `.${name}`);
  }

  private setBits(address: number, bits: number): void {
    const registers = child(this.root, ".registers");
    registers[address >> 2] = (numberIn(registers[address >> 2] ?? 0) | bits) >>> 0;
  }

  private addSettings(record: KernelRecord): void {
    const { source, descriptor } = record;
    const name = stageOf(source);
    if (!this.namesSettings) {
      for (const [index, bits] of resourceRegisters(record).entries())
        this.setBits(RESOURCE_REGISTERS[name] + 4 * index, bits);
      return;
    }
    const stage = this.stage(name);
    if (source.target.has(Feature.IeeeMode)) stage[".ieee_mode"] = descriptor.ieee_mode !== 0;
    stage[".wgp_mode"] = descriptor.workgroup_processor_mode !== 0;
    stage[".mem_ordered"] = descriptor.memory_ordered !== 0;
    stage[".forward_progress"] = descriptor.forward_progress !== 0;
    stage[".lds_size"] = ldsBlocks(source) * source.target.ldsGranule;
    if (name === "cs") Object.assign(stage, { ".trap_present": false, ".excp_en": 0 });
  }

  private namePixelInputs({ source }: KernelRecord): void {
    const settings = child(this.root, ".graphics_registers");
    const { enabledInputs, placedInputs } = source.shader!;
    settings[".ps_extra_lds_size"] = extraLdsBlocks(source) * (source.target.generation >= 11 ? 1024 : 512);
    PIXEL_INPUTS.forEach((input, slot) => {
      child(settings, ".spi_ps_input_ena")[`.${input}_ena`] = ((enabledInputs >> slot) & 1) !== 0;
      child(settings, ".spi_ps_input_addr")[`.${input}_ena`] = ((placedInputs >> slot) & 1) !== 0;
    });
  }
}

/** Null where there is nothing to tell. */
export function palMetadata(program: Program, records: readonly KernelRecord[]): PalMap | null {
  if (records.length === 0) return program.palMetadata ?? null;
  const document: PalMap = program.palMetadata ?? {};
  const pipeline = new Pipeline(document);
  for (const record of records) {
    if (record.source.callable) pipeline.addCallable(record);
    else pipeline.addEntry(record);
  }
  return document;
}

export const palNote = (document: PalMap): Uint8Array =>
  noteBytes("AMDGPU", NOTE_AMDGPU_METADATA, writePalDocument(document));
