// Statistics of an object or a code object: what it declares, and else what its code shows.
import { type DecodedFunction, readFunctions } from "../check/functions.ts";
import { readConfig, type ShaderConfig } from "../emulator/graphics/config.ts";
import { WavecError } from "../error.ts";
import { MAX_WORK_GROUP } from "../ir/work-group.ts";
import { mnemonic } from "../isa/opcode.ts";
import { Reg } from "../isa/operand.ts";
import { Footprint, Role } from "../isa/sync/footprint.ts";
import { extraSgprs } from "../isa/target.ts";
import { totalSgprs } from "../object/descriptor.ts";
import { type ElfSymbol, SymbolType } from "../object/elf.ts";
import { type ElfFile, readElf } from "../object/elf-reader.ts";
import { targetOfElf } from "../object/identity.ts";
import { totalVgprs } from "../object/kernel-records.ts";
import { type FoundKernel, findKernels } from "../object/kernels.ts";
import { type FunctionStats, functionStats, type Usage } from "./function-stats.ts";
import { countLiveVgprs } from "./live-vgprs.ts";

const S_ENDPGM = mnemonic("s_endpgm");

/** The line of assembly text at an offset of a section, or 0. */
export type LineFinder = (section: string, offset: number) => number;

export function statsOfObject(bytes: Uint8Array, features = "", lineAt: LineFinder = () => 0): FunctionStats[] {
  const file = readElf(bytes);
  const kernels = new Map(findKernels(file).map((kernel) => [kernel.name, kernel]));
  const symbols = file.symbols.filter(({ type, section }) => type === SymbolType.Function && section);
  const byName = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  return readFunctions(file, features).map((code) => {
    const { name, section, offset: start, offsets } = code;
    const kernel = kernels.get(name);
    const symbol = byName.get(name);
    const config = kernel || !symbol || code.isCallable ? null : shaderConfig(file, symbol, symbols, code);
    const stated = config?.waveSize ? targetOfElf(file, `${features},+wavefrontsize${config.waveSize}`) : code.target;
    const target = kernel?.target ?? stated;

    const instructions = [...offsets.keys()];
    const live = countLiveVgprs(code);
    const places = [...offsets].map(([instruction, offset]) => ({
      vgprs: live.get(instruction)!,
      offset: offset - start,
      line: lineAt(section, offset),
      source: null,
    }));
    const shown = shownUsage(code);
    const usage = kernel ? kernelUsage(kernel, shown) : config ? shaderUsage(config, target.waveSize, shown) : shown;
    return functionStats({ name, target, size: code.end - start, instructions, places }, usage);
  });
}

/** Null for a function that the object does not describe as a shader. */
function shaderConfig(file: ElfFile, symbol: ElfSymbol, all: ElfSymbol[], code: DecodedFunction): ShaderConfig | null {
  try {
    return readConfig(file, symbol, all, code.target);
  } catch (error) {
    if (error instanceof WavecError) return null;
    throw error;
  }
}

/** From the registers that the function's own code names. */
function shownUsage({ offsets, target, isCallable }: DecodedFunction): Usage {
  const footprint = new Footprint(target);
  const named = { vgprs: 0, agprs: 0, sgprs: 0 };
  let roles = 0;
  for (const instruction of offsets.keys()) {
    roles |= footprint.of(instruction).roles;
    for (let access = 0; access < footprint.count; access++) {
      const role = footprint.role[access];
      const end = (footprint.to[access] + 1) >> 1;
      if (role & (Role.ReadVgpr | Role.WriteVgpr)) named.vgprs = Math.max(named.vgprs, end - Reg.V0);
      else if (role & (Role.ReadAgpr | Role.WriteAgpr)) named.agprs = Math.max(named.agprs, end - Reg.A0);
      else if (end <= Reg.VccLo) named.sgprs = Math.max(named.sgprs, end);
    }
  }
  return {
    isKernel: !isCallable && [...offsets.keys()].some(({ opcode }) => opcode.id === S_ENDPGM),
    vgprs: totalVgprs(named, target),
    agprs: named.agprs,
    sgprs: named.sgprs + extraSgprs(target, (roles & (Role.ReadVcc | Role.WriteVcc)) !== 0, false),
    spilledVgprs: null,
    spilledSgprs: null,
    scratch: null,
    dynamicStack: false,
    lds: 0,
    workgroupSize: MAX_WORK_GROUP,
  };
}

function kernelUsage({ descriptor, metadata, target }: FoundKernel, shown: Usage): Usage {
  const stated = (key: string): number | null => {
    const value = metadata?.[key];
    return typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? value : null;
  };
  return {
    isKernel: true,
    vgprs: stated(".vgpr_count") ?? descriptor.next_free_vgpr,
    agprs: stated(".agpr_count") ?? shown.agprs,
    // From gfx10 on, a descriptor has no count of SGPRs.
    sgprs: stated(".sgpr_count") ?? (target.generation >= 10 ? shown.sgprs : totalSgprs(descriptor, target)),
    spilledVgprs: stated(".vgpr_spill_count"),
    spilledSgprs: stated(".sgpr_spill_count"),
    scratch: descriptor.private_segment_fixed_size,
    dynamicStack: Boolean(descriptor.uses_dynamic_stack),
    lds: descriptor.group_segment_fixed_size,
    workgroupSize: stated(".max_flat_workgroup_size") || MAX_WORK_GROUP,
  };
}

function shaderUsage(config: ShaderConfig, waveSize: number, shown: Usage): Usage {
  return {
    ...shown,
    ...config.counts,
    isKernel: true,
    scratch: config.scratchBytes(waveSize),
    lds: config.ldsBytes,
    // An object does not say how large a shader's work-groups are.
    workgroupSize: config.stage === "cs" ? MAX_WORK_GROUP : waveSize,
  };
}
