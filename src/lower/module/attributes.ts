import { Value } from "../../ir/body.ts";
import type { FunctionSymbol, Metadata, Module } from "../../ir/module.ts";
import { maxWorkGroupSize, requiredWorkGroupSize } from "../../ir/work-group.ts";
import { CODE_OBJECT_VERSIONS, DEFAULT_CODE_OBJECT_VERSION } from "../../object/identity.ts";
import type { FloatMode } from "../../object/program.ts";

const GRAPHICS_STAGES = new Set(["amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps"]);

export const isKernel = ({ convention }: FunctionSymbol): boolean =>
  convention === "amdgpu_kernel" || convention === "spir_kernel";

/** Also `amdgpu_cs_chain` and `amdgpu_cs_chain_preserve`. */
const isShader = ({ convention }: FunctionSymbol): boolean =>
  convention.startsWith("amdgpu_cs") || GRAPHICS_STAGES.has(convention);

/** A function that nothing calls: a kernel, or a shader that the hardware starts or another jumps to. */
export const isEntry = (symbol: FunctionSymbol): boolean => isKernel(symbol) || isShader(symbol);

export const tupleOf = (node: Metadata | undefined): readonly Metadata[] => (Array.isArray(node) ? node : []);

export const integersOf = (node: Metadata | undefined): number[] =>
  tupleOf(node).map((element) => (element instanceof Value ? element.imm >>> 0 : 0));

/** The numbers of an attribute such as "1,256"; none if it is absent. */
export function integerAttribute(module: Module, symbol: FunctionSymbol, name: string): number[] {
  const text = symbol.attributes.get(name);
  if (text === undefined) return [];
  const numbers = text.split(",").map(Number);
  if (!numbers.every((number) => Number.isInteger(number) && number >= 0)) {
    throw module.error(symbol.position, `the attribute "${name}" takes whole numbers, not "${text}"`);
  }
  return numbers;
}

export function codeObjectVersion(module: Module): number {
  for (const flag of module.namedMetadata("llvm.module.flags")) {
    const name = tupleOf(flag)[1];
    if (name !== "amdhsa_code_object_version" && name !== "amdgpu_code_object_version") continue;
    const version = integersOf(flag)[2] / 100;
    if (CODE_OBJECT_VERSIONS.includes(version)) return version;
    throw module.error(0, `code object version ${version} is not supported`, "use version 4, 5 or 6");
  }
  return DEFAULT_CODE_OBJECT_VERSION;
}

const SETTINGS = /[+-](xnack|sramecc)\b/g;

/** An object has one target ID, so a setting that any function states holds for all. The result is as in `-mattr`. */
export function sharedSettings(module: Module): string {
  const stated = new Map<string, string>();
  let previous: string | undefined;
  for (const global of module.globals) {
    const features = global.kind === "function" && global.isDefinition && global.attributes.get("target-features");
    if (!features || features === previous) continue;
    previous = features;
    for (const [setting, name] of features.matchAll(SETTINGS)) {
      if ((stated.get(name) ?? setting) !== setting)
        throw module.error(global.position, `@${global.name} has ${setting}, but an earlier function has the opposite`);
      stated.set(name, setting);
    }
  }
  return [...stated.values()].join();
}

/** The mode register's field for "output,input": bit 0 keeps denormal inputs, and bit 1 denormal results. */
function denormalMode(attribute: string | undefined): number {
  if (!attribute) return 3;
  const [output, input = output] = attribute.split(",");
  return (input === "preserve-sign" ? 0 : 1) | (output === "preserve-sign" ? 0 : 2);
}

export function floatModeOf(symbol: FunctionSymbol): FloatMode {
  const { attributes } = symbol;
  const denormals = attributes.get("denormal-fp-math");
  const ieee = attributes.get("amdgpu-ieee");
  const isGraphics = isShader(symbol);
  return {
    denormals32: denormalMode(attributes.get("denormal-fp-math-f32") || denormals),
    denormals16And64: denormalMode(denormals),
    ieee: ieee ? ieee === "true" : !isGraphics,
    dx10Clamp: attributes.get("amdgpu-dx10-clamp") !== "false",
  };
}

/** The largest size of a work-group in each dimension, for any function. */
export function maxWorkgroupSize(module: Module, symbol: FunctionSymbol): [number, number, number] {
  const flat = maxWorkGroupSize(symbol);
  const [x, y, z] = requiredWorkGroupSize(module, symbol) ?? [flat, flat, flat];
  return [x, y, z];
}
