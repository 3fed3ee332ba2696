import { Value } from "../../ir/body.ts";
import type { FunctionSymbol, Metadata, Module } from "../../ir/module.ts";
import { CODE_OBJECT_VERSIONS, DEFAULT_CODE_OBJECT_VERSION } from "../../object/identity.ts";
import type { FloatMode } from "../../object/program.ts";

const MAX_WORKGROUP_SIZE = 1024;
const GRAPHICS_STAGES = new Set(["amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps"]);

export const isKernel = ({ convention }: FunctionSymbol): boolean =>
  convention === "amdgpu_kernel" || convention === "spir_kernel";

const isShader = ({ convention }: FunctionSymbol): boolean =>
  convention === "amdgpu_cs" || GRAPHICS_STAGES.has(convention);

/** A function that the hardware starts: a kernel or a shader. */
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
  const isGraphics = isShader(symbol) || symbol.convention.startsWith("amdgpu_cs_chain");
  return {
    denormals32: denormalMode(attributes.get("denormal-fp-math-f32") || denormals),
    denormals16And64: denormalMode(denormals),
    ieee: ieee ? ieee === "true" : !isGraphics,
    dx10Clamp: attributes.get("amdgpu-dx10-clamp") !== "false",
  };
}

/** The most work-items in a work-group that runs this function. A range that no chip allows counts as absent. */
export function maxFlatWorkgroupSize(module: Module, symbol: FunctionSymbol, waveSize: number): number {
  const [least, most] = integerAttribute(module, symbol, "amdgpu-flat-work-group-size");
  if (least >= 1 && least <= most && most <= MAX_WORKGROUP_SIZE) return most;
  return GRAPHICS_STAGES.has(symbol.convention) ? waveSize : MAX_WORKGROUP_SIZE;
}

/** The largest size of a work-group in each dimension, for any function. */
export function maxWorkgroupSize(module: Module, symbol: FunctionSymbol, waveSize: number): [number, number, number] {
  const required = integersOf(module.attachment(symbol, "reqd_work_group_size"));
  if (required.length === 3 && !required.includes(0)) return required as [number, number, number];
  const flat = maxFlatWorkgroupSize(module, symbol, waveSize);
  return [flat, flat, flat];
}
