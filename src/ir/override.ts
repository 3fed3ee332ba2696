import type { Module } from "./module.ts";

type Overrides = Partial<Pick<Module, "globals" | "readBody" | "attachment" | "namedMetadata" | "sourceLines">>;

/** A module that differs from another in a few members. */
export function overridden(module: Module, overrides: Overrides): Module {
  return {
    triple: module.triple,
    sourceName: module.sourceName,
    globals: overrides.globals ?? module.globals,
    moduleAsm: module.moduleAsm,
    readBody: overrides.readBody ?? module.readBody.bind(module),
    readInitializer: module.readInitializer.bind(module),
    attachment: overrides.attachment ?? module.attachment.bind(module),
    namedMetadata: overrides.namedMetadata ?? module.namedMetadata.bind(module),
    lineOf: module.lineOf.bind(module),
    sourceLines: overrides.sourceLines ?? module.sourceLines.bind(module),
    error: module.error.bind(module),
  };
}
