import type { FunctionSymbol, Module } from "../../ir/module.ts";
import { OsAbi } from "../../object/elf.ts";
import { osAbiOf } from "../../object/identity.ts";
import type { Shader, ShaderStage } from "../../object/program.ts";
import { floatModeOf, integerAttribute } from "./attributes.ts";

/** What is known of a shader before selection hands out its registers. */
export function describeShader(module: Module, symbol: FunctionSymbol, triple: string): Shader {
  const system = osAbiOf(triple);
  if (system === OsAbi.Hsa) {
    const message = `@${symbol.name} is a shader, and ${triple} has only kernels`;
    throw module.error(symbol.position, message, "use -mtriple=amdgcn-amd-amdpal or -mtriple=amdgcn-mesa-mesa3d");
  }
  const [tableHigh = 0xffffffff] = integerAttribute(module, symbol, "amdgpu-git-ptr-high");
  return {
    stage: symbol.convention.slice("amdgpu_".length) as ShaderStage,
    system,
    floatMode: floatModeOf(symbol),
    // Under Mesa, the first two hold the implicit buffer pointer.
    sgprs: system === OsAbi.Mesa3d ? 2 : 0,
    vgprs: 0,
    enabledInputs: 0,
    placedInputs: (integerAttribute(module, symbol, "InitialPSInputAddr")[0] ?? 0) & 0xffff,
    tableHigh: tableHigh === 0xffffffff ? null : tableHigh,
  };
}
