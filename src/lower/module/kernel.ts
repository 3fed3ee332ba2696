import { Value } from "../../ir/body.ts";
import type { FunctionSymbol, Module } from "../../ir/module.ts";
import { type Type, TypeKind } from "../../ir/types.ts";
import { maxWorkGroupSize } from "../../ir/work-group.ts";
import { Feature } from "../../isa/chips.ts";
import type { Target } from "../../isa/target.ts";
import { alignUp } from "../../numbers.ts";
import { OsAbi } from "../../object/elf.ts";
import { osAbiOf } from "../../object/identity.ts";
import type { MetadataMap } from "../../object/kernels.ts";
import { type Kernel, KernelInput } from "../../object/program.ts";
import {
  codeObjectVersion,
  floatModeOf,
  integerAttribute,
  integersOf,
  maxWorkgroupSize,
  tupleOf,
} from "./attributes.ts";
import { argumentType, describeArguments } from "./explicit-arguments.ts";
import { hiddenArguments, hiddenBytes } from "./hidden-arguments.ts";

/** What a kernel's code, with all that it calls, turned out to use. */
export interface KernelUse {
  /** `KernelInput` bits. */
  inputs: number;
  preloaded: number;
  usesImplicitArguments: boolean;
  usesDynamicLds: boolean;
}

export interface KernelDescription {
  /** Of each parameter, in the kernel argument segment. */
  offsets: number[];
  /** Of the hidden arguments. */
  implicitOffset: number;
  maxWorkgroupSize: [number, number, number];
  maxFlatWorkgroupSize: number;
  /** The kernel's record for the `Program`, with its size of arguments and its metadata. */
  finish(use: KernelUse): Kernel;
}

/** With no operating system in the triple, the sizes of the grid come before the arguments. */
const GRID_BYTES = 36;

/** LLVM makes parameters of the first hidden arguments, to preload them. */
const HIDDEN_PARAMETER = "amdgpu-hidden-argument";

export function describeKernel(
  module: Module,
  symbol: FunctionSymbol,
  target: Target,
  triple: string,
): KernelDescription {
  const osAbi = osAbiOf(triple);
  const base = osAbi === OsAbi.None ? GRID_BYTES : 0;
  const offsets: number[] = [];
  let size = 0;
  let align = 4;
  const explicit = symbol.params.filter(({ attributes }) => !attributes.has(HIDDEN_PARAMETER));
  explicit.forEach(({ attributes, pointee }, index) => {
    if (symbol.params[index] !== explicit[index])
      throw module.error(symbol.position, `parameters with "${HIDDEN_PARAMETER}" must come last`);
    const type = argumentType(symbol, index);
    const ownAlign = (pointee && attributes.has("byref") && Number(attributes.get("align"))) || type.align;
    offsets.push(base + alignUp(size, ownAlign));
    size = alignUp(size, ownAlign) + type.size;
    align = Math.max(align, ownAlign);
  });
  const implicitAlign = osAbi === OsAbi.Hsa ? 8 : 4;
  const implicitOffset = base + alignUp(size, implicitAlign);
  let hiddenSize = 0;
  for (const type of symbol.valueType.members.slice(explicit.length)) {
    offsets.push(implicitOffset + alignUp(hiddenSize, type.align));
    hiddenSize = alignUp(hiddenSize, type.align) + type.size;
  }
  const flatSize = maxWorkGroupSize(symbol);

  const finish = (use: KernelUse): Kernel => {
    const version = codeObjectVersion(module);
    const hasHidden =
      use.usesImplicitArguments || hiddenSize > 0 || !symbol.attributes.has("amdgpu-no-implicitarg-ptr");
    const hidden = hasHidden ? hiddenBytes(module, symbol, osAbi, version) : 0;
    const kernargSize = alignUp(hidden ? implicitOffset + hidden : base + size, 4);
    const args = describeArguments(module, symbol, offsets, explicit.length);
    if (hidden) {
      const present = {
        printf: module.namedMetadata("llvm.printf.fmts").length > 0,
        dynamicLds: use.usesDynamicLds || args.some((each) => each[".address_space"] === "local"),
        apertures: !target.has(Feature.ApertureRegisters),
        queue: mayUseQueue(symbol, use, target),
      };
      args.push(...hiddenArguments(symbol, version, implicitOffset, hidden, present));
    }
    const metadata: MetadataMap = {
      ".args": args,
      ".kernarg_segment_align": Math.max(align, hidden ? implicitAlign : 0),
      ".kernarg_segment_size": kernargSize,
      ".max_flat_workgroup_size": flatSize,
      ".name": symbol.name,
      ".symbol": `${symbol.name}.kd`,
    };
    addAttributes(module, symbol, version, metadata);
    return { inputs: use.inputs, preloaded: use.preloaded, floatMode: floatModeOf(symbol), kernargSize, metadata };
  };
  const maxSizes = maxWorkgroupSize(module, symbol);
  return { offsets, implicitOffset, maxWorkgroupSize: maxSizes, maxFlatWorkgroupSize: flatSize, finish };
}

/** Without aperture registers, a trap finds the queue among the hidden arguments. */
const mayUseQueue = ({ attributes, references }: FunctionSymbol, { inputs }: KernelUse, target: Target): boolean =>
  !attributes.has("amdgpu-no-queue-ptr") ||
  (inputs & KernelInput.QueuePtr) !== 0 ||
  (!target.has(Feature.ApertureRegisters) && references.some(({ name }) => name === "llvm.trap"));

const INTEGER_NAMES: Record<number, string> = { 8: "char", 16: "short", 32: "int", 64: "long" };
const FLOAT_NAMES: Partial<Record<TypeKind, string>> = {
  [TypeKind.Half]: "half",
  [TypeKind.Float]: "float",
  [TypeKind.Double]: "double",
};

function openClTypeName(type: Type, signed: boolean): string {
  if (type.kind === TypeKind.Vector) return openClTypeName(type.element, signed) + type.count;
  if (type.kind === TypeKind.Int) return (signed ? "" : "u") + (INTEGER_NAMES[type.bits] ?? `i${type.bits}`);
  return FLOAT_NAMES[type.kind] ?? "unknown";
}

const NO_LIMIT = 0xffffffff;

function addAttributes(module: Module, symbol: FunctionSymbol, version: number, metadata: MetadataMap): void {
  const language = integersOf(module.namedMetadata("opencl.ocl.version")[0]);
  if (language.length >= 2) {
    metadata[".language"] = "OpenCL C";
    metadata[".language_version"] = language.slice(0, 2);
  }
  const required = integersOf(module.attachment(symbol, "reqd_work_group_size"));
  if (required.length === 3) metadata[".reqd_workgroup_size"] = required;
  const hint = integersOf(module.attachment(symbol, "work_group_size_hint"));
  if (hint.length === 3) metadata[".workgroup_size_hint"] = hint;
  const vectorHint = module.attachment(symbol, "vec_type_hint");
  const example = tupleOf(vectorHint)[0];
  if (example instanceof Value)
    metadata[".vec_type_hint"] = openClTypeName(example.type, integersOf(vectorHint)[1] > 0);

  const { attributes } = symbol;
  if (attributes.has("device-init")) metadata[".kind"] = "init";
  else if (attributes.has("device-fini")) metadata[".kind"] = "fini";
  if (version >= 5 && attributes.get("uniform-work-group-size") === "true") metadata[".uniform_work_group_size"] = 1;
  integerAttribute(module, symbol, "amdgpu-max-num-workgroups").forEach((limit, axis) => {
    if (axis < 3 && limit !== 0 && limit !== NO_LIMIT) metadata[`.max_num_workgroups_${"xyz"[axis]}`] = limit;
  });
  const cluster = integerAttribute(module, symbol, "amdgpu-cluster-dims");
  const isFixed = cluster.length === 3 && cluster.every((size) => size > 0 && size < 1024);
  if (version >= 6 && isFixed) metadata[".cluster_dims"] = cluster;
}
