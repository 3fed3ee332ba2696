import type { Global, Module, VariableSymbol } from "../../ir/module.ts";
import type { Target } from "../../isa/target.ts";
import { KERNEL_ALIGNMENT } from "../../object/descriptor.ts";
import { OsAbi } from "../../object/elf.ts";
import { osAbiOf } from "../../object/identity.ts";
import { type PalMap, readPalDocument } from "../../object/pal-document.ts";
import type { Program, ProgramFunction, ProgramSymbol } from "../../object/program.ts";
import { codeObjectVersion, isEntry, tupleOf } from "./attributes.ts";
import { emitAliases, emitVariables } from "./variables.ts";

/** Whether this module's output defines it. */
export const isEmitted = (global: Global): boolean => global.isDefinition && global.linkage !== "available_externally";

function bindingOf({ linkage }: Global): ProgramSymbol["binding"] {
  if (linkage === "internal" || linkage === "private") return "local";
  return linkage === "external" || linkage === "available_externally" ? "global" : "weak";
}

export function programSymbol(global: Global): ProgramSymbol {
  const least = global.kind !== "function" ? 1 : isEntry(global) ? KERNEL_ALIGNMENT : 4;
  const { name, visibility } = global;
  return { name, binding: bindingOf(global), visibility, align: Math.max(least, global.align) };
}

/** Whether code must find its address in the GOT (`gotpcrel32`), since lld allows no `rel32` to it. */
export function isPreemptible(global: Global): boolean {
  return bindingOf(global) !== "local" && (global.visibility === "default" || global.linkage === "extern_weak");
}

function readPalMetadata(module: Module): PalMap | undefined {
  const [node] = module.namedMetadata("amdgpu.pal.metadata.msgpack");
  const [blob] = tupleOf(node);
  if (node === undefined && module.namedMetadata("amdgpu.pal.metadata").length > 0) {
    throw module.error(0, "the old !amdgpu.pal.metadata is not supported", "write !amdgpu.pal.metadata.msgpack");
  }
  if (node === undefined || blob === "") return undefined;
  if (!(blob instanceof Uint8Array)) throw module.error(0, "!amdgpu.pal.metadata.msgpack must hold a MessagePack map");
  return readPalDocument(blob);
}

/** Completes the compiled functions with the module's variables, aliases and the like. */
export function createProgram(
  module: Module,
  target: Target,
  triple: string,
  functions: ProgramFunction[],
  linkedLds: readonly VariableSymbol[] = [],
): Program {
  const declarations: ProgramSymbol[] = [];
  for (const global of module.globals) {
    const isSpecial = global.linkage === "extern_weak" || global.visibility !== "default";
    if (isSpecial && !isEmitted(global)) declarations.push(programSymbol(global));
  }
  return {
    target,
    triple,
    codeObjectVersion: codeObjectVersion(module),
    functions,
    variables: emitVariables(module),
    aliases: emitAliases(module),
    declarations,
    ldsSymbols: linkedLds.map(({ name, align, valueType }) => ({ name, size: valueType.size, align: align || 4 })),
    printfFormats: module.namedMetadata("llvm.printf.fmts").map((node) => String(tupleOf(node)[0] ?? "")),
    assembly: module.moduleAsm,
    palMetadata: osAbiOf(triple) === OsAbi.Pal ? readPalMetadata(module) : undefined,
  };
}
