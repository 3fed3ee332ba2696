import type { FunctionSymbol, Module } from "../../ir/module.ts";
import { Feature } from "../../isa/features.ts";
import type { Target } from "../../isa/target.ts";
import { OsAbi } from "../../object/elf.ts";
import { osAbiOf } from "../../object/identity.ts";
import { KernelInput, type Shader, type ShaderStage } from "../../object/program.ts";
import { floatModeOf, integerAttribute } from "./attributes.ts";

export const FIRST_CHAINED_VGPR = 8;

const workgroupIds = ({ attributes }: FunctionSymbol): number =>
  [..."xyz"].reduce(
    (all, axis, index) =>
      all | (attributes.has(`amdgpu-no-workgroup-id-${axis}`) ? 0 : KernelInput.WorkgroupIdX << index),
    0,
  );

/** What is known of a shader before selection hands out its registers. */
export function describeShader(module: Module, symbol: FunctionSymbol, target: Target, triple: string): Shader {
  const system = osAbiOf(triple);
  if (system === OsAbi.Hsa) {
    const message = `@${symbol.name} is a shader, and ${triple} has only kernels`;
    throw module.error(symbol.position, message, "use -mtriple=amdgcn-amd-amdpal or -mtriple=amdgcn-mesa-mesa3d");
  }
  const [tableHigh = 0xffffffff] = integerAttribute(module, symbol, "amdgpu-git-ptr-high");
  const isChained = symbol.convention.startsWith("amdgpu_cs_chain");
  return {
    stage: isChained ? "cs" : (symbol.convention.slice("amdgpu_".length) as ShaderStage),
    isChained,
    preservesVgprs: symbol.convention === "amdgpu_cs_chain_preserve",
    system,
    inputs: symbol.convention === "amdgpu_cs" && target.has(Feature.ArchitectedSgprs) ? workgroupIds(symbol) : 0,
    floatMode: floatModeOf(symbol),
    // Under Mesa, the first two hold the implicit buffer pointer.
    sgprs: system === OsAbi.Mesa3d && !isChained ? 2 : 0,
    vgprs: isChained ? FIRST_CHAINED_VGPR : 0,
    enabledInputs: 0,
    placedInputs: (integerAttribute(module, symbol, "InitialPSInputAddr")[0] ?? 0) & 0xffff,
    tableHigh: tableHigh === 0xffffffff ? null : tableHigh,
  };
}
