// Options that stand in for what the IR leaves unsaid. What it does say outranks them, as in llc.

import { ValuePool } from "../ir/body.ts";
import type { Metadata, Module } from "../ir/module.ts";
import { overridden } from "../ir/override.ts";
import { I32 } from "../ir/types.ts";

export const DENORMAL_MODES = ["ieee", "preserve-sign", "positive-zero", "dynamic"] as const;

export type DenormalMode = (typeof DENORMAL_MODES)[number];

export interface Defaults {
  /** For functions without "denormal-fp-math". */
  denormals?: DenormalMode;
  /** For functions without "denormal-fp-math-f32". */
  denormals32?: DenormalMode;
  /** 4, 5 or 6, for a module whose flags name none. */
  codeObjectVersion?: number;
}

const MODULE_FLAGS = "llvm.module.flags";

function addAttribute(module: Module, name: string, value: string | undefined): void {
  if (value === undefined) return;
  for (const symbol of module.globals) {
    if (symbol.kind === "function" && !symbol.attributes.has(name))
      symbol.attributes = new Map(symbol.attributes).set(name, value);
  }
}

/** The module, with more nodes at the end of one of its named lists. */
export function withNamedMetadata(module: Module, list: string, added: readonly Metadata[]): Module {
  const namedMetadata = (name: string) => [...module.namedMetadata(name), ...(name === list ? added : [])];
  return overridden(module, { namedMetadata });
}

export function withDefaults(module: Module, { denormals, denormals32, codeObjectVersion }: Defaults): Module {
  addAttribute(module, "denormal-fp-math", denormals);
  addAttribute(module, "denormal-fp-math-f32", denormals32);
  if (codeObjectVersion === undefined) return module;
  const version = new ValuePool().constant(I32, 100 * codeObjectVersion);
  return withNamedMetadata(module, MODULE_FLAGS, [[null, "amdhsa_code_object_version", version]]);
}
