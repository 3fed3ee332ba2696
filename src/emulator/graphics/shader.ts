// Loads a shader, and describes it to the rest of the emulator as a kernel without arguments.
import { WavecError } from "../../error.ts";
import { Feature } from "../../isa/chips.ts";
import { decode } from "../../isa/decoder.ts";
import { OpcodeFlag } from "../../isa/opcode.ts";
import type { Target } from "../../isa/target.ts";
import { alignUp } from "../../numbers.ts";
import { DESCRIPTOR_SIZE, type KernelDescriptor, unpackDescriptor } from "../../object/descriptor.ts";
import { type OsAbi, SymbolType, viewOf } from "../../object/elf.ts";
import { readElf } from "../../object/elf-reader.ts";
import { targetOfElf } from "../../object/identity.ts";
import type { Image } from "../image.ts";
import { Kernel, loadImage } from "../kernel.ts";
import { launchError } from "../launch.ts";
import { RSRC1, readConfig, type ShaderConfig } from "./config.ts";
import type { ShaderLaunch } from "./launch.ts";

export interface Shader {
  kernel: Kernel;
  config: ShaderConfig;
  osAbi: OsAbi;
}

const RSRC1_OFFSET = 48;
const PROPERTIES_OFFSET = 56;
const WAVE32_PROPERTY = 1 << 10;
const KEEP_DENORMALS = 3;

function describe(config: ShaderConfig, target: Target, flushesDenormals: boolean | undefined): KernelDescriptor {
  const { stage, rsrc1, counts, statesFloatMode } = config;
  const bytes = new Uint8Array(DESCRIPTOR_SIZE);
  // The upper bits differ from stage to stage.
  viewOf(bytes).setInt32(RSRC1_OFFSET, stage === "cs" ? rsrc1 : rsrc1 & 0xffffff, true);
  viewOf(bytes).setUint16(PROPERTIES_OFFSET, target.waveSize === 32 ? WAVE32_PROPERTY : 0, true);
  const descriptor = unpackDescriptor(bytes, target);
  if (counts !== undefined) {
    // Without blocks in `rsrc1`, the descriptor has the smallest count, which is the unit.
    descriptor.next_free_vgpr = Math.min(alignUp(Math.max(counts.vgprs, 1), descriptor.next_free_vgpr), 256);
    descriptor.next_free_sgpr = Math.max(descriptor.next_free_sgpr, counts.sgprs);
  }
  if (!statesFloatMode) {
    descriptor.float_denorm_mode_32 = descriptor.float_denorm_mode_16_64 = KEEP_DENORMALS;
    descriptor.dx10_clamp = Number(target.has(Feature.IeeeMode));
  }
  if (flushesDenormals !== undefined) descriptor.float_denorm_mode_32 = flushesDenormals ? 0 : KEEP_DENORMALS;
  if (target.has(Feature.UnifiedRegisterFile)) descriptor.accum_offset = descriptor.next_free_vgpr;
  descriptor.private_segment_fixed_size = config.scratchBytes(target.waveSize);
  descriptor.enable_private_segment = Number(descriptor.private_segment_fixed_size > 0);
  descriptor.group_segment_fixed_size = config.ldsBytes;
  descriptor.system_vgpr_workitem_id = 2;
  descriptor.system_sgpr_workgroup_id_y = descriptor.system_sgpr_workgroup_id_z = 1;
  descriptor.workgroup_processor_mode = stage === "cs" ? RSRC1.wgpMode.get(rsrc1) : 0;
  return descriptor;
}

function runsOffItsEnd(image: Image, end: number, target: Target): boolean {
  const code = image.codeAt(end - 4);
  const last = code && decode(code.words, (end - 4 - code.start) >> 2, target);
  return !last || (last.instruction.opcode.flags & OpcodeFlag.NoFallThrough) === 0;
}

function load(image: Image, launch: ShaderLaunch): Shader {
  const original = readElf(image.bytes);
  const functions = image.file.symbols.filter(({ type, section }) => type === SymbolType.Function && section);
  const symbol = functions.find(({ name }) => name === launch.shader);
  if (symbol === undefined) {
    const names = functions.map(({ name }) => name).join(", ");
    throw new WavecError(`the object has no shader ${launch.shader}; it has ${names || "none"}`);
  }
  const chipOnly = targetOfElf(original);
  const config = readConfig(original, symbol, functions, chipOnly);
  config.ldsBytes = Math.max(config.ldsBytes, image.symbolLds);
  const known = chipOnly.generation >= 10 ? config.waveSize : 64;
  const waveSize = known ?? launch.wave ?? chipOnly.waveSize;
  if (waveSize !== (launch.wave ?? waveSize))
    throw launchError(launch, `wave is ${launch.wave}, but ${symbol.name} has waves of ${waveSize}`);
  const mode = config.stage === "cs" && RSRC1.wgpMode.get(config.rsrc1) ? "" : ",+cumode";
  const target = chipOnly.generation >= 10 ? targetOfElf(original, `+wavefrontsize${waveSize}${mode}`) : chipOnly;
  const descriptor = describe(config, target, launch.flushDenormals);
  const found = { name: symbol.name, symbol, descriptor, target, entry: symbol.value, metadata: {} };
  const kernel = new Kernel(image, found);
  const end = symbol.value + symbol.size;
  // A function that it calls may start right there.
  const isFollowed = functions.some(({ value }) => value === end) && !runsOffItsEnd(image, end, target);
  kernel.epilog = isFollowed ? -1 : end | 0;
  return { kernel, config, osAbi: original.osAbi };
}

const loaded = new WeakMap<Image, Map<string, Shader>>();

export function loadShader(object: Uint8Array, launch: ShaderLaunch): Shader {
  const image = loadImage(object);
  const shaders = loaded.get(image) ?? new Map<string, Shader>();
  loaded.set(image, shaders);
  const key = `${launch.wave} ${launch.flushDenormals} ${launch.shader}`;
  if (!shaders.has(key)) shaders.set(key, load(image, launch));
  return shaders.get(key)!;
}
