import type { Global, Module, VariableSymbol } from "../../ir/module.ts";
import type { Target } from "../../isa/target.ts";
import { KERNEL_ALIGNMENT } from "../../object/descriptor.ts";
import { OsAbi } from "../../object/elf.ts";
import { osAbiOf } from "../../object/identity.ts";
import { readPalDocument } from "../../object/pal-document.ts";
import { documentOfPairs } from "../../object/pal-pairs.ts";
import type { Program, ProgramFunction, ProgramSymbol } from "../../object/program.ts";
import { codeObjectVersion, integersOf, isEntry, tupleOf } from "./attributes.ts";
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

function readPalMetadata(module: Module): Pick<Program, "palMetadata" | "hasOldPalFormat"> {
  const [node] = module.namedMetadata("amdgpu.pal.metadata.msgpack");
  const [blob] = tupleOf(node);
  const pairs = integersOf(module.namedMetadata("amdgpu.pal.metadata")[0]);
  if (node === undefined && pairs.length > 1) return { palMetadata: documentOfPairs(pairs), hasOldPalFormat: true };
  if (node === undefined || blob === "") return {};
  if (!(blob instanceof Uint8Array)) throw module.error(0, "!amdgpu.pal.metadata.msgpack must hold a MessagePack map");
  return { palMetadata: readPalDocument(blob) };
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
    ...(osAbiOf(triple) === OsAbi.Pal ? readPalMetadata(module) : null),
  };
}
