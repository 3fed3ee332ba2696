import { checkArgument, TEXT_OR_BYTES } from "../arguments.ts";
import { WavecError } from "../error.ts";
import { FileKind, refuseOtherKinds } from "../file-kinds.ts";
import { BitcodeModule, isBitcode } from "./bitcode/bitcode-module.ts";
import { checkGlobals } from "./check-globals.ts";
import { MAX_SOURCE_BYTES } from "./limits.ts";
import type { Module } from "./module.ts";
import { overridden } from "./override.ts";
import { TextModule } from "./text/text-module.ts";

/** Indexes a module of LLVM IR, as text or as bitcode. */
export function readModule(source: string | Uint8Array): Module {
  checkArgument("the source", source, TEXT_OR_BYTES);
  if (source.length > MAX_SOURCE_BYTES) throw new WavecError(`the input is larger than ${MAX_SOURCE_BYTES >> 20} MiB`);
  const module = refuseOtherKinds(source, FileKind.Ir, () =>
    typeof source !== "string" && isBitcode(source) ? new BitcodeModule(source) : new TextModule(source),
  );
  checkGlobals(module);
  return module;
}

/** Reads IR that wavec adds to a module. All of it is placed at `position`, that of what called for it there. */
export function readAddedModule(text: string, position: number): Module {
  const module = readModule(text);
  for (const global of module.globals) global.position = position;
  const readBody: Module["readBody"] = (symbol, spellings) => {
    const body = module.readBody(symbol, spellings);
    for (const block of body.blocks) {
      for (const placed of [block, ...block.phis, ...block.values]) placed.position = position;
    }
    for (const param of body.params) param.position = position;
    return body;
  };
  return overridden(module, { readBody });
}
