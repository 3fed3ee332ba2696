import type { Global, Module } from "../../ir/module.ts";
import type { Target } from "../../isa/target.ts";
import { KERNEL_ALIGNMENT } from "../../object/descriptor.ts";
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

/** Completes the compiled functions with the module's variables, aliases and the like. */
export function createProgram(module: Module, target: Target, triple: string, functions: ProgramFunction[]): Program {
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
    printfFormats: module.namedMetadata("llvm.printf.fmts").map((node) => String(tupleOf(node)[0] ?? "")),
    assembly: module.moduleAsm,
  };
}
