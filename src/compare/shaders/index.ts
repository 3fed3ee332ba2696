// Finds the shaders of a module of IR.
import type { Image } from "../../emulator/image.ts";
import { readModule } from "../../ir/read.ts";
import { readElf } from "../../object/elf-reader.ts";
import { targetOfElf } from "../../object/identity.ts";
import { ShaderInterface } from "./interface.ts";

const SHADER_CONVENTION = /^amdgpu_[pvgehlc]s$/;

/** `features` are those that the compilers got on top of each function's own. */
export function readShaders(source: string | Uint8Array, features: string, reference: Image): ShaderInterface[] {
  const module = readModule(source);
  const file = readElf(reference.bytes);
  return module.globals.flatMap((symbol) => {
    if (symbol.kind !== "function" || !symbol.isDefinition || !SHADER_CONVENTION.test(symbol.convention)) return [];
    const target = targetOfElf(file, `${symbol.attributes.get("target-features") ?? ""},${features}`);
    return new ShaderInterface(module, symbol, target, file.osAbi);
  });
}
