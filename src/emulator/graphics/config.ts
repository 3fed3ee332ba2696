// Reads how a shader's waves are set up from `.AMDGPU.config` or PAL metadata.
import { WavecError } from "../../error.ts";
import { BitField } from "../../isa/controls.ts";
import type { Target } from "../../isa/target.ts";
import { type ElfSymbol, viewOf } from "../../object/elf.ts";
import type { ElfFile } from "../../object/elf-reader.ts";
import { type MetadataMap, readMetadata } from "../../object/kernels.ts";

/** Each hardware stage, with the byte address of its `PGM_RSRC1`, which `PGM_RSRC2` follows. */
const STAGES = { ps: 0xb028, vs: 0xb128, gs: 0xb228, es: 0xb328, hs: 0xb428, ls: 0xb528, cs: 0xb848 };
export type Stage = keyof typeof STAGES;

const STAGE_NAMES = Object.keys(STAGES) as Stage[];

enum Register {
  ComputeDispatchInitiator = 0xb800,
  ComputeTmpringSize = 0xb860,
  PsInputEna = 0x286cc,
  PsInputAddr = 0x286d0,
  PsInControl = 0x286d8,
  TmpringSize = 0x286e8,
  ShaderStagesEnable = 0x28b54,
}

/** The register and the bit that make a stage's waves 32 wide. */
const WAVE32: Partial<Record<Stage, [Register, number]>> = {
  ps: [Register.PsInControl, 15],
  cs: [Register.ComputeDispatchInitiator, 15],
  hs: [Register.ShaderStagesEnable, 21],
  gs: [Register.ShaderStagesEnable, 22],
  vs: [Register.ShaderStagesEnable, 23],
};

export const RSRC1 = {
  floatMode: new BitField(12, 8),
  dx10Clamp: new BitField(21, 1),
  ieee: new BitField(23, 1),
  wgpMode: new BitField(29, 1),
};
const COMPUTE_LDS_BLOCKS = new BitField(15, 9);
const PIXEL_LDS_BLOCKS = new BitField(8, 8);
const SCRATCH_BLOCKS = new BitField(12, 18);

/** How PAL 3 names the bits of `SPI_PS_INPUT_ENA`. */
const PAL_INPUTS = `persp_sample persp_center persp_centroid persp_pull_model linear_sample linear_center
  linear_centroid line_stipple_tex pos_x_float pos_y_float pos_z_float pos_w_float front_face ancillary
  sample_coverage pos_fixed_pt`.split(/\s+/);

export interface ShaderConfig {
  stage: Stage;
  /** Undefined where the object doesn't say. */
  waveSize: number | undefined;
  rsrc1: number;
  /** Where `rsrc1` doesn't hold them. */
  counts?: { vgprs: number; sgprs: number };
  /** Where it doesn't, the driver chooses. */
  statesFloatMode: boolean;
  ldsBytes: number;
  scratchBytes(waveSize: number): number;
  inputsEnabled: number;
  inputsPlaced: number;
}

type Registers = (address: number) => number;

function fromRegisters(stage: Stage, register: Registers, { generation }: Target): ShaderConfig {
  const rsrc2 = register(STAGES[stage] + 4);
  const ldsUnit = generation === 6 ? 256 : 512;
  const pixelLds = PIXEL_LDS_BLOCKS.get(rsrc2) * (generation >= 11 ? 2 : 1);
  const scratch = SCRATCH_BLOCKS.get(register(stage === "cs" ? Register.ComputeTmpringSize : Register.TmpringSize));
  return {
    stage,
    waveSize: undefined,
    rsrc1: register(STAGES[stage]),
    statesFloatMode: stage === "cs",
    ldsBytes: ldsUnit * (stage === "cs" ? COMPUTE_LDS_BLOCKS.get(rsrc2) : stage === "ps" ? pixelLds : 0),
    scratchBytes: (waveSize) => (scratch * (generation >= 11 ? 256 : 1024)) / waveSize,
    inputsEnabled: register(Register.PsInputEna),
    inputsPlaced: register(Register.PsInputAddr),
  };
}

/** The section has a run of registers for each function, in their order. Each run starts with `PGM_RSRC1`. */
function fromSection(bytes: Uint8Array, symbol: ElfSymbol, functions: ElfSymbol[], target: Target): ShaderConfig {
  const view = viewOf(bytes);
  const runs: { stage: Stage; values: Map<number, number> }[] = [];
  for (let at = 0; at + 8 <= bytes.length; at += 8) {
    const address = view.getUint32(at, true);
    const stage = STAGE_NAMES.find((name) => STAGES[name] === address);
    if (stage !== undefined) runs.push({ stage, values: new Map() });
    runs.at(-1)?.values.set(address, view.getUint32(at + 4, true));
  }
  // An alias has no run of its own. A function without code has one, though the next starts where it does.
  const isSame = (a: ElfSymbol, b?: ElfSymbol): boolean =>
    a === b || (a.value === b?.value && a.size > 0 && b.size > 0);
  const sorted = functions.toSorted((a, b) => a.value - b.value || a.size - b.size);
  const described = sorted.filter((each, index) => !isSame(each, sorted[index - 1]));
  if (runs.length !== described.length)
    throw new WavecError(`.AMDGPU.config describes ${runs.length} functions, but the object has ${described.length}`);
  const { stage, values } = runs[described.findIndex((each) => isSame(each, symbol))];
  return fromRegisters(stage, (address) => values.get(address) ?? 0, target);
}

const mapOf = (value: unknown): MetadataMap => (typeof value === "object" && value ? (value as MetadataMap) : {});
const countOf = (value: unknown): number => Number(value) >>> 0;

function fromPipeline(pipeline: MetadataMap, name: string, target: Target): ShaderConfig {
  const stages = mapOf(pipeline[".hardware_stages"]);
  const stage = STAGE_NAMES.find((each) => {
    const entry = mapOf(stages[`.${each}`]);
    return (entry[".entry_point_symbol"] ?? entry[".entry_point"]) === name;
  });
  if (stage === undefined) throw new WavecError(`the PAL metadata has no hardware stage whose entry point is ${name}`);
  const field = (key: string): unknown => mapOf(stages[`.${stage}`])[key];
  const registers = mapOf(pipeline[".registers"]);
  const register: Registers = (address) => countOf(registers[address / 4]);
  const scratchBytes = (): number => countOf(field(".scratch_memory_size"));
  if (STAGES[stage] / 4 in registers) {
    const flag = WAVE32[stage];
    const waveSize = flag && ((register(flag[0]) >> flag[1]) & 1 ? 32 : 64);
    return { ...fromRegisters(stage, register, target), waveSize, statesFloatMode: true, scratchBytes };
  }

  // From version 3 on, fields have names.
  const graphics = mapOf(pipeline[".graphics_registers"]);
  const inputs = (key: string): number =>
    PAL_INPUTS.reduce((bits, input, bit) => bits | (countOf(mapOf(graphics[key])[`.${input}_ena`]) << bit), 0);
  return {
    stage,
    waveSize: countOf(field(".wavefront_size")) || undefined,
    counts: { vgprs: countOf(field(".vgpr_count")), sgprs: countOf(field(".sgpr_count")) },
    rsrc1:
      RSRC1.floatMode.of(countOf(field(".float_mode"))) |
      RSRC1.dx10Clamp.of(1) |
      RSRC1.ieee.of(countOf(field(".ieee_mode"))) |
      RSRC1.wgpMode.of(countOf(field(".wgp_mode"))),
    statesFloatMode: field(".float_mode") !== undefined,
    ldsBytes: countOf(field(".lds_size")),
    scratchBytes,
    inputsEnabled: inputs(".spi_ps_input_ena"),
    inputsPlaced: inputs(".spi_ps_input_addr"),
  };
}

export function readConfig(file: ElfFile, symbol: ElfSymbol, functions: ElfSymbol[], target: Target): ShaderConfig {
  const pipelines = readMetadata(file)?.["amdpal.pipelines"];
  if (Array.isArray(pipelines)) return fromPipeline(mapOf(pipelines[0]), symbol.name, target);
  const section = file.sections.find(({ name }) => name === ".AMDGPU.config");
  if (section !== undefined) return fromSection(section.bytes, symbol, functions, target);
  const hint = "compile shaders for amdgcn-mesa-mesa3d or amdgcn-amd-amdpal; a kernel's launch names it with `kernel`";
  throw new WavecError("the object has neither .AMDGPU.config nor PAL metadata", {}, hint);
}
