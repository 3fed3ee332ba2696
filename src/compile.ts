// Compiles a module: what concerns all of it first, then one function at a time, callees before their callers.
import { checkArgument, checkOptions, TEXT_OR_BYTES } from "./arguments.ts";
import { type CompiledFunction, FunctionCompiler, type FunctionReport, type ModuleState } from "./compile-function.ts";
import { WavecError } from "./error.ts";
import type { FunctionSymbol, Global, Module } from "./ir/module.ts";
import { readModule } from "./ir/read.ts";
import { resolveTarget, type Target } from "./isa/target.ts";
import { withDefaults } from "./lower/defaults.ts";
import { inlineCalls, noteHiddenCasts } from "./lower/index.ts";
import {
  compileOrder,
  createProgram,
  layOutLds,
  sharedSettings,
  withConstructorKernels,
} from "./lower/module/index.ts";
import { bindPrintf, withPrintfAllocator } from "./lower/printf/index.ts";
import { DEFAULT_TRIPLE } from "./object/identity.ts";
import { writeAssembly, writeCodeObject, writeObject } from "./object/index.ts";
import { COMPILE_RULES, type CompileOptions } from "./options.ts";
import { timed } from "./pipeline.ts";
import { Reporter, type Reports } from "./report/reporter.ts";
import { keepingShapes } from "./shapes.ts";

export interface CompileResult<Output = string | Uint8Array> extends Reports {
  output: Output;
  functions: FunctionReport[];
  /** With the option `assembly`. */
  assembly?: string;
}

const WRITERS = { asm: writeAssembly, obj: writeObject, hsaco: writeCodeObject };

export function compile(
  source: string | Uint8Array,
  options: CompileOptions & { filetype: "obj" | "hsaco" },
): CompileResult<Uint8Array>;
export function compile(
  source: string | Uint8Array,
  options?: CompileOptions & { filetype?: "asm" },
): CompileResult<string>;
export function compile(source: string | Uint8Array, options?: CompileOptions): CompileResult;
export function compile(source: string | Uint8Array, options: CompileOptions = {}): CompileResult {
  checkOptions(options, COMPILE_RULES);
  checkArgument("the source", source, TEXT_OR_BYTES);
  try {
    return keepingShapes(
      source.length,
      () => new ModuleCompiler(source, options).run(),
      ({ output }) => output.length,
    );
  } catch (error) {
    if (error instanceof WavecError) error.file ??= options.file;
    throw error;
  }
}

const isDefinedFunction = (global: Global): global is FunctionSymbol =>
  global.kind === "function" && global.isDefinition;

class ModuleCompiler {
  private readonly options: CompileOptions;
  private readonly module: Module;
  private readonly triple: string;
  private readonly cpu: string;
  private readonly features: string;

  constructor(source: string | Uint8Array, options: CompileOptions) {
    this.options = options;
    const read = timed(options.observer, "index", () => bindPrintf(withDefaults(readModule(source), options)));
    this.triple = options.triple ?? read.triple ?? DEFAULT_TRIPLE;
    if (!/^amdgcn(-|$)/.test(this.triple)) {
      const hint = `give its front end the target ${DEFAULT_TRIPLE}`;
      throw new WavecError(`this IR is for ${this.triple}, and wavec compiles for amdgcn`, {}, hint);
    }
    const module = options.filetype === "hsaco" ? withPrintfAllocator(read) : read;
    this.module = withConstructorKernels(options.optimize === 0 ? module : inlineCalls(module));
    const named = module.globals.filter(isDefinedFunction).find(({ attributes }) => attributes.get("target-cpu"));
    const cpu = options.cpu ?? named?.attributes.get("target-cpu");
    if (cpu === undefined)
      throw new WavecError("no chip is given", {}, "name one, as in -mcpu=gfx1100 or the option cpu");
    this.cpu = cpu;
    this.features = [sharedSettings(module), options.features].filter(Boolean).join();
  }

  run(): CompileResult {
    const { module, options } = this;
    const target = this.targetOf(module.globals.find(isDefinedFunction));
    noteHiddenCasts(module, target);
    const order = compileOrder(module, target);
    const lds = layOutLds(module, order, target, this.triple);
    const nodes = new Map(order.map((node) => [node.symbol, node]));
    const witness = options.map || options.remarks || options.stats ? new Reporter(module, options) : null;
    const state: ModuleState = { module, triple: this.triple, options, lds, nodes, resources: new Map(), witness };
    const bySymbol = new Map<Global, CompiledFunction>();
    for (const node of order)
      bySymbol.set(node.symbol, new FunctionCompiler(state, node, this.targetOf(node.symbol)).run());
    const compiled = module.globals.map((global) => bySymbol.get(global)).filter((each) => each !== undefined);
    const functions = compiled.map(({ code }) => code);
    const write = WRITERS[options.filetype ?? "asm"];
    const program = timed(options.observer, "write", () =>
      createProgram(module, target, this.triple, functions, lds.linked),
    );
    const output = timed(options.observer, "write", () => write(program));
    const result: CompileResult = { output, functions: compiled.map(({ report }) => report) };
    if (options.assembly) result.assembly = typeof output === "string" ? output : writeAssembly(program);
    return witness === null ? result : { ...result, ...witness.finish(program, output) };
  }

  /** Features given as options outrank the function's own. */
  private targetOf(symbol: FunctionSymbol | undefined): Target {
    const own = symbol?.attributes.get("target-features");
    const { features } = this;
    return resolveTarget(this.cpu, own && features ? `${own},${features}` : (own ?? features));
  }
}
