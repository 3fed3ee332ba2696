// Global constructors and destructors: their addresses go in the linker's arrays, and a kernel calls each array.

import type { FunctionSymbol, Module, VariableSymbol } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { overridden } from "../../ir/override.ts";
import { readAddedModule } from "../../ir/read.ts";
import type { ProgramVariable } from "../../object/program.ts";
import { evaluateConstant } from "./constants.ts";

const KINDS = new Map([
  ["llvm.global_ctors", "init"],
  ["llvm.global_dtors", "fini"],
]);

const DEFAULT_PRIORITY = 65535;

const listsOf = ({ globals }: Module): VariableSymbol[] =>
  globals.filter(
    (global): global is VariableSymbol =>
      global.kind === "variable" && global.isDefinition && KINDS.has(global.name) && global.valueType.count > 0,
  );

/** The runtime launches it once. Destructors run from the last to the first. */
function kernelFor(kind: string): string {
  const [start, end] = [`@__${kind}_array_start`, `@__${kind}_array_end`];
  const isInit = kind === "init";
  return `
    ${start} = external hidden addrspace(1) constant ptr
    ${end} = external hidden addrspace(1) constant ptr
    define weak_odr amdgpu_kernel void @amdgcn.device.${kind}() "amdgpu-flat-work-group-size"="1,1" "device-${kind}" {
    entry:
      br label %call
    call:
      %at = phi ptr addrspace(1) [ ${isInit ? start : end}, %entry ], [ %next, %call ]
      %next = getelementptr ptr, ptr addrspace(1) %at, i64 ${isInit ? 1 : -1}
      %function = load ptr, ptr addrspace(1) ${isInit ? "%at" : "%next"}
      call void %function()
      %last = icmp eq ptr addrspace(1) %next, ${isInit ? end : start}
      br i1 %last, label %done, label %call
    done:
      ret void
    }`;
}

/** The module, with the kernels that its constructors and destructors need. */
export function withConstructorKernels(module: Module): Module {
  const kinds = listsOf(module).map(({ name }) => KINDS.get(name)!);
  const missing = kinds.filter((kind) => !module.globals.some(({ name }) => name === `amdgcn.device.${kind}`));
  if (missing.length === 0) return module;
  const added = readAddedModule(missing.map(kernelFor).join("\n"), listsOf(module)[0].position);
  const ownerOf = (symbol: FunctionSymbol): Module => (added.globals.includes(symbol) ? added : module);
  const features = module.globals.find((global) => global.kind === "function" && global.isDefinition);
  const inherited = (features as FunctionSymbol | undefined)?.attributes.get("target-features");
  for (const global of added.globals) {
    if (global.kind === "function" && inherited)
      global.attributes = new Map(global.attributes).set("target-features", inherited);
  }
  return overridden(module, {
    globals: [...module.globals, ...added.globals],
    readBody: (symbol, spellings) => ownerOf(symbol).readBody(symbol, spellings),
    attachment: (symbol, name) => ownerOf(symbol).attachment(symbol, name),
    sourceLines: (symbol) => ownerOf(symbol).sourceLines(symbol),
  });
}

/** One pointer for each constructor and destructor, in the section for its priority. */
export function constructorPointers(module: Module): ProgramVariable[] {
  return listsOf(module).flatMap((list) => {
    const kind = KINDS.get(list.name)!;
    const entries = module.readInitializer(list).args.filter(({ op }) => op === Op.Aggregate);
    return entries.flatMap(({ args: [{ imm: priority }, pointer] }, index): ProgramVariable[] => {
      const { base } = evaluateConstant(module, list, pointer);
      if (base === null) return [];
      const section = `.${kind}_array${priority === DEFAULT_PRIORITY ? "" : `.${priority >>> 0}`}`;
      const relocations = [{ offset: 0, symbol: base.name, kind: "abs64", addend: 0 } as const];
      const name = `__${kind}_array_entry.${index}`;
      return [{ name, binding: "local", visibility: "default", section, align: 8, size: 8, bytes: null, relocations }];
    });
  });
}
