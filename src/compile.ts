// Compiles a module: what concerns all of it first, then one function at a time, callees before their callers.
import { WavecError } from "./error.ts";
import type { FunctionSymbol, Module } from "./ir/module.ts";
import { readModule } from "./ir/read.ts";
import { maxWorkGroupSize } from "./ir/work-group.ts";
import { Feature } from "./isa/features.ts";
import { extraSgprs, occupancy, resolveTarget, type Target } from "./isa/target.ts";
import { addCallees, LARGEST_WORKGROUP, registerLimits } from "./limits.ts";
import { DENORMAL_MODES, type Defaults, withDefaults } from "./lower/defaults.ts";
import { inlineCalls, noteHiddenCasts } from "./lower/index.ts";
import {
  type CallNode,
  codeObjectVersion,
  compileOrder,
  createProgram,
  describeKernel,
  describeShader,
  floatModeOf,
  isEntry,
  isKernel,
  type LdsLayout,
  layOutLds,
  maxWorkgroupSize,
  programSymbol,
  withConstructorKernels,
} from "./lower/module/index.ts";
import { Frame } from "./machine/frame.ts";
import { MachineFunction } from "./machine/mir.ts";
import { OsAbi } from "./object/elf.ts";
import { osAbiOf } from "./object/identity.ts";
import { writeAssembly, writeCodeObject, writeObject } from "./object/index.ts";
import { kernelRegisterLayout } from "./object/kernel-inputs.ts";
import { KernelInput, type ProgramFunction, type Resources, type Shader } from "./object/program.ts";
import { type Observer, runPasses, timed, type Unit } from "./pipeline.ts";

export type FileType = "asm" | "obj" | "hsaco";

export interface CompileOptions extends Defaults {
  /** A chip, or a target ID such as `gfx942:xnack-`. By default, the IR's "target-cpu". */
  cpu?: string;
  triple?: string;
  /** As in `-mattr`. */
  features?: string;
  filetype?: FileType;
  /** 0 to 3; the default is 2. */
  optimize?: number;
  /** As in `-fp-contract`. With "fast", any multiply and add may fuse; else those whose flags say so. */
  fpContract?: "fast" | "on" | "off";
  /** The name that errors give the source. */
  file?: string;
  /** Check the code between passes, and prove the register allocation. */
  verify?: boolean;
  /** Lower limits than the chip's, for each function. */
  maxVgprs?: number;
  maxSgprs?: number;
  observer?: Observer;
}

/** What a function needs, together with all that it calls. */
export interface FunctionReport {
  name: string;
  /** The hardware starts it: a kernel or a shader. */
  isKernel: boolean;
  sgprs: number;
  vgprs: number;
  /** Bytes a lane. */
  scratch: number;
  /** Bytes a work-group. */
  lds: number;
  /** Waves that fit on one SIMD. */
  occupancy: number;
  spilledSgprs: number;
  spilledVgprs: number;
}

export interface CompileResult<Output = string | Uint8Array> {
  output: Output;
  functions: FunctionReport[];
}

const WRITERS = { asm: writeAssembly, obj: writeObject, hsaco: writeCodeObject };
const DEFAULT_TRIPLE = "amdgcn-amd-amdhsa";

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
  try {
    checkOptions(options);
    return new ModuleCompiler(source, options).run();
  } catch (error) {
    if (error instanceof WavecError) error.file ??= options.file;
    throw error;
  }
}

function checkOptions(options: CompileOptions): void {
  const { filetype = "asm", optimize = 2, fpContract = "on", denormals = "ieee", denormals32 = "ieee" } = options;
  const require = (name: string, value: unknown, choices: readonly unknown[]): void => {
    if (!choices.includes(value))
      throw new WavecError(`${name} is ${String(value)}; it must be one of ${choices.join(", ")}`);
  };
  require("filetype", filetype, Object.keys(WRITERS));
  require("optimize", optimize, [0, 1, 2, 3]);
  require("fpContract", fpContract, ["fast", "on", "off"]);
  require("denormals", denormals, DENORMAL_MODES);
  require("denormals32", denormals32, DENORMAL_MODES);
}

const isDefinedFunction = (global: Module["globals"][number]): global is FunctionSymbol =>
  global.kind === "function" && global.isDefinition;

class ModuleCompiler {
  private readonly options: CompileOptions;
  private readonly module: Module;
  private readonly triple: string;
  private readonly cpu: string;
  private readonly nodes = new Map<FunctionSymbol, CallNode>();
  private readonly compiled = new Map<CallNode, Resources>();
  private readonly reports = new Map<ProgramFunction, FunctionReport>();

  constructor(source: string | Uint8Array, options: CompileOptions) {
    this.options = options;
    const module = timed(options.observer, "index", () => withDefaults(readModule(source), options));
    this.module = withConstructorKernels(options.optimize === 0 ? module : inlineCalls(module));
    this.triple = options.triple ?? module.triple ?? DEFAULT_TRIPLE;
    if (!/^amdgcn(-|$)/.test(this.triple))
      throw new WavecError(`this IR is for ${this.triple}, and wavec compiles for amdgcn`);
    const named = module.globals.filter(isDefinedFunction).find(({ attributes }) => attributes.get("target-cpu"));
    const cpu = options.cpu ?? named?.attributes.get("target-cpu");
    if (cpu === undefined) throw new WavecError("no chip is given", {}, "name one with -mcpu, such as -mcpu=gfx1100");
    this.cpu = cpu;
  }

  run(): CompileResult {
    const { module, options } = this;
    const target = this.targetOf(module.globals.find(isDefinedFunction));
    noteHiddenCasts(module, target);
    const order = compileOrder(module, target);
    const lds = layOutLds(module, order, target, this.triple);
    for (const node of order) this.nodes.set(node.symbol, node);
    const bySymbol = new Map(order.map((node) => [node.symbol, this.compileFunction(node, lds)]));
    const functions = module.globals.flatMap((global) => bySymbol.get(global as FunctionSymbol) ?? []);
    const write = WRITERS[options.filetype ?? "asm"];
    const output = timed(options.observer, "write", () =>
      write(createProgram(module, target, this.triple, functions, lds.linked)),
    );
    return { output, functions: functions.map((each) => this.reports.get(each)!) };
  }

  /** Features given as options outrank the function's own. */
  private targetOf(symbol: FunctionSymbol | undefined): Target {
    const own = symbol?.attributes.get("target-features");
    const { features } = this.options;
    return resolveTarget(this.cpu, own && features ? `${own},${features}` : (own ?? features));
  }

  private compileFunction(node: CallNode, lds: LdsLayout): ProgramFunction {
    const { module, options, triple } = this;
    const { symbol } = node;
    const system = osAbiOf(triple);
    const isGraphicsDriver = system === OsAbi.Pal || system === OsAbi.Mesa3d;
    if (isKernel(symbol) && system === OsAbi.Mesa3d) {
      const message = `@${symbol.name} is a kernel, and kernels are not supported for ${triple}`;
      throw module.error(symbol.position, message, "use -mtriple=amdgcn-amd-amdhsa");
    }
    const target = this.targetOf(symbol);
    if (target.has(Feature.PreciseMemory)) throw module.error(symbol.position, "+precise-memory is not supported");
    const shader = isEntry(symbol) && !isKernel(symbol) ? describeShader(module, symbol, target, triple) : null;
    const description = isKernel(symbol) ? describeKernel(module, symbol, target, triple) : null;
    const workgroupSize = description?.maxFlatWorkgroupSize ?? flatWorkgroupSize(symbol, shader, target);
    const takesPartInCalls = description === null || node.callees.length > 0 || node.callsUnknown;
    const limits = registerLimits(module, symbol, target, workgroupSize, takesPartInCalls, {
      sgprs: options.maxSgprs,
      vgprs: options.maxVgprs,
    });
    const frame = new Frame(target, isEntry(symbol), limits.sgprs, limits.vgprs);
    frame.shader = shader;
    frame.usesFlatScratch =
      node.reachesUnknown ||
      node.reachesRecursion ||
      node.callees.some((callee) => this.compiled.get(callee)?.usesFlatScratch);
    const staticLds = lds.sizeOf(symbol);
    const unit: Unit = {
      body: timed(options.observer, "read", () => module.readBody(symbol)),
      machine: new MachineFunction(target, frame, (message, position) =>
        module.error(position ?? symbol.position, message),
      ),
      code: null,
      context: {
        module,
        target,
        node,
        nodeOf: (callee) => this.nodes.get(callee),
        optimize: options.optimize ?? 2,
        floatMode: floatModeOf(symbol),
        contractsAll: options.fpContract === "fast",
        kernel: description,
        implicitOffset: description?.implicitOffset ?? 0,
        maxWorkgroupSize: description?.maxWorkgroupSize ?? maxWorkgroupSize(module, symbol),
        maxFlatWorkgroupSize: workgroupSize,
        ldsAddress: (variable) => lds.addressOf(variable, symbol),
        staticLds,
        allowsUnaligned: triple.includes("amdhsa") || target.has(Feature.UnalignedAccessMode),
        isGraphicsDriver,
        absoluteAddresses: isGraphicsDriver && options.filetype !== "hsaco",
        codeObjectVersion: codeObjectVersion(module),
      },
    };
    runPasses(unit, options.verify ?? false, options.observer);

    const { blocks, vgprs } = unit.code!;
    const sgprs = Math.max(unit.code!.sgprs, frame.namedSgprs);
    const resources: Resources = {
      sgprs: description === null ? sgprs : Math.max(sgprs, kernelRegisterLayout(frame.inputs, target).sgprs),
      vgprs: Math.max(vgprs, description === null ? 0 : workitemVgprs(frame.inputs, target)),
      agprs: frame.agprs,
      usesVcc: frame.usesVcc,
      usesFlatScratch: frame.usesFlatScratch || (frame.inputs & KernelInput.FlatScratchInit) !== 0,
      scratch: frame.size,
      dynamicStack: frame.hasDynamicStack,
      lds: staticLds,
      spilledSgprs: frame.spilledSgprs,
      spilledVgprs: frame.spilledVgprs,
    };
    if (frame.hasCalls) addCallees(resources, node, this.compiled, limits, target);
    this.compiled.set(node, resources);
    const { usesImplicitArguments } = node;
    const kernel =
      description?.finish({
        inputs: frame.inputs,
        usesImplicitArguments,
        usesDynamicLds: lds.usesDynamicLds(symbol),
      }) ?? null;
    const isCallable = (symbol.convention === "amdgpu_gfx" || shader?.isChained) && system === OsAbi.Pal;
    const callable = isCallable ? { floatMode: unit.context.floatMode, stack: frame.size } : null;
    const compiled = {
      ...programSymbol(symbol),
      target,
      blocks,
      sourceLines: module.sourceLines(symbol),
      spareSgprs: frame.spare,
      resources,
      kernel,
      shader: shader?.isChained ? null : shader,
      callable,
    };
    this.reports.set(compiled, reportOf(compiled, workgroupSize));
    return compiled;
  }
}

/** A graphics stage is one wave, unless it says otherwise. */
function flatWorkgroupSize(symbol: FunctionSymbol, shader: Shader | null, target: Target): number {
  if (shader === null) return LARGEST_WORKGROUP;
  const isStated = shader.stage === "cs" || symbol.attributes.has("amdgpu-flat-work-group-size");
  return isStated ? maxWorkGroupSize(symbol) : target.waveSize;
}

function workitemVgprs(inputs: number, target: Target): number {
  if (target.has(Feature.PackedWorkitemIds)) return 1;
  return inputs & KernelInput.WorkitemIdZ ? 3 : inputs & KernelInput.WorkitemIdY ? 2 : 1;
}

function reportOf({ name, kernel, shader, target, resources }: ProgramFunction, workgroupSize: number): FunctionReport {
  const { vgprs, scratch, lds, spilledSgprs, spilledVgprs } = resources;
  const sgprs = resources.sgprs + extraSgprs(target, resources.usesVcc, resources.usesFlatScratch);
  const waves = occupancy(target, vgprs, sgprs, lds, workgroupSize);
  return {
    name,
    isKernel: Boolean(kernel ?? shader),
    sgprs,
    vgprs,
    scratch,
    lds,
    occupancy: waves,
    spilledSgprs,
    spilledVgprs,
  };
}
