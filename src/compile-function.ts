// Takes one function through the passes: what it is given beforehand, and what it turns out to need.
import type { FunctionSymbol, Module } from "./ir/module.ts";
import { Feature } from "./isa/features.ts";
import { extraSgprs, occupancy, type Target } from "./isa/target.ts";
import { addCallees, type RegisterLimits, registerLimits } from "./limits.ts";
import {
  type CallNode,
  codeObjectVersion,
  describeKernel,
  describeShader,
  floatModeOf,
  integerAttribute,
  isEntry,
  isKernel,
  type KernelDescription,
  type LdsLayout,
  maxWorkgroupSize,
  planPreload,
  programSymbol,
} from "./lower/module/index.ts";
import { withPreloadPrologue } from "./machine/emit/preload.ts";
import { Frame } from "./machine/frame.ts";
import { MachineFunction } from "./machine/mir.ts";
import { OsAbi } from "./object/elf.ts";
import { osAbiOf } from "./object/identity.ts";
import { layoutOf } from "./object/kernel-inputs.ts";
import { totalVgprs } from "./object/kernel-records.ts";
import { KernelInput, type ProgramFunction, type Resources, type Shader } from "./object/program.ts";
import type { CompileOptions } from "./options.ts";
import { runPasses, timed, type Unit, type Witness } from "./pipeline.ts";

/** What the functions of a module share. */
export interface ModuleState {
  readonly module: Module;
  readonly triple: string;
  readonly options: CompileOptions;
  readonly lds: LdsLayout;
  readonly nodes: ReadonlyMap<FunctionSymbol, CallNode>;
  /** What each function that is done needs, with all that it calls. */
  readonly resources: Map<CallNode, Resources>;
  readonly witness: Witness | null;
}

/** What a function needs, together with all that it calls. */
export interface FunctionReport {
  name: string;
  /** The hardware starts it: a kernel or a shader. */
  isKernel: boolean;
  sgprs: number;
  /** With the AGPRs where they share the file. */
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

export interface CompiledFunction {
  code: ProgramFunction;
  report: FunctionReport;
}

export class FunctionCompiler {
  private readonly state: ModuleState;
  private readonly node: CallNode;
  private readonly target: Target;
  private readonly system: OsAbi;
  private readonly shader: Shader | null;
  private readonly kernel: KernelDescription | null;
  private readonly workgroupSize: number;
  private readonly limits: RegisterLimits;
  private readonly frame: Frame;

  constructor(state: ModuleState, node: CallNode, target: Target) {
    const { module, triple, options } = state;
    const { symbol } = node;
    this.state = state;
    this.node = node;
    this.target = target;
    this.system = osAbiOf(triple);
    const [vgprBlock] =
      target.generation >= 12 ? integerAttribute(module, symbol, "amdgpu-dynamic-vgpr-block-size") : [];
    if (vgprBlock || target.has(Feature.DynamicVgprs))
      throw module.error(symbol.position, "dynamic VGPRs are not supported");
    this.shader = isEntry(symbol) && !isKernel(symbol) ? describeShader(module, symbol, target, triple) : null;
    this.kernel = isKernel(symbol) ? describeKernel(module, symbol, target, triple) : null;
    this.workgroupSize = this.kernel?.maxFlatWorkgroupSize ?? flatWorkgroupSize(node, this.shader, target);

    const takesPartInCalls = this.kernel === null || node.callees.length > 0 || node.callsUnknown;
    const asked = { sgprs: options.maxSgprs, vgprs: options.maxVgprs };
    this.limits = registerLimits(module, symbol, target, this.workgroupSize, takesPartInCalls, asked);
    this.frame = new Frame(target, isEntry(symbol), this.limits.sgprs, this.limits.vgprs);
    this.frame.maxAgprs = this.limits.agprs;
    this.frame.shader = this.shader;
    this.frame.usesFlatScratch =
      node.reachesUnknown ||
      node.reachesRecursion ||
      node.callees.some((callee) => state.resources.get(callee)?.usesFlatScratch);
  }

  run(): CompiledFunction {
    const { module, options, resources } = this.state;
    const { node, target, frame } = this;
    const { symbol } = node;
    const unit: Unit = {
      body: timed(options.observer, "read", () => module.readBody(symbol)),
      machine: new MachineFunction(target, frame, (message, position) =>
        module.error(position ?? symbol.position, message),
      ),
      code: null,
      context: this.createContext(),
    };
    runPasses(unit, options.verify ?? false, options.observer, this.state.witness);

    const needs = this.ownResources(unit);
    if (frame.hasCalls || frame.hasTailCalls) addCallees(needs, node, resources, this.limits, target);
    resources.set(node, needs);
    const code = this.describe(unit, needs);
    return { code, report: reportOf(code, this.workgroupSize) };
  }

  private createContext(): Unit["context"] {
    const { module, options, triple, lds, nodes } = this.state;
    const { node, target, kernel, system } = this;
    const { symbol } = node;
    const isGraphicsDriver = system === OsAbi.Pal || system === OsAbi.Mesa3d;
    return {
      module,
      target,
      node,
      nodeOf: (callee) => nodes.get(callee),
      optimize: options.optimize ?? 2,
      floatMode: floatModeOf(symbol),
      contractsAll: options.fpContract === "fast",
      kernel,
      implicitOffset: kernel?.implicitOffset ?? 0,
      preload: kernel && planPreload(node, kernel, target, system),
      maxWorkgroupSize: kernel?.maxWorkgroupSize ?? maxWorkgroupSize(module, symbol),
      maxFlatWorkgroupSize: this.workgroupSize,
      ldsAddress: (variable) => lds.addressOf(variable, symbol),
      staticLds: lds.sizeOf(symbol),
      gdsSize: () => lds.gdsOf(symbol),
      allowsUnaligned: triple.includes("amdhsa") || target.has(Feature.UnalignedAccessMode),
      isGraphicsDriver,
      absoluteAddresses: isGraphicsDriver && options.filetype !== "hsaco",
      codeObjectVersion: codeObjectVersion(module),
    };
  }

  /** A kernel also needs the registers that the hardware sets up, whether it reads them or not. */
  private ownResources({ code, context }: Unit): Resources {
    const { frame, target, kernel } = this;
    return {
      sgprs: Math.max(code!.sgprs, frame.namedSgprs, kernel ? layoutOf(frame, target).sgprs : 0),
      vgprs: Math.max(code!.vgprs, kernel ? workitemVgprs(frame.inputs, target) : 0),
      agprs: frame.agprs,
      usesVcc: frame.usesVcc,
      usesFlatScratch: frame.usesFlatScratch || (frame.inputs & KernelInput.FlatScratchInit) !== 0,
      scratch: frame.size,
      dynamicStack: frame.hasDynamicStack || frame.chainsOn,
      lds: context.staticLds,
      namedBarriers: this.state.lds.barriersOf(this.node.symbol),
      spilledSgprs: frame.spilledSgprs,
      spilledVgprs: frame.spilledVgprs,
    };
  }

  private describe({ code, context }: Unit, resources: Resources): ProgramFunction {
    const { module, lds } = this.state;
    const { frame, shader } = this;
    const { symbol, usesImplicitArguments } = this.node;
    const use = {
      inputs: frame.inputs,
      preloaded: frame.preloaded,
      usesImplicitArguments,
      usesDynamicLds: lds.usesDynamicLds(symbol),
    };
    const isCallable = (symbol.convention === "amdgpu_gfx" || shader?.isChained) && this.system === OsAbi.Pal;
    const { name, binding, visibility, align } = programSymbol(symbol);
    return {
      name,
      binding,
      visibility,
      align,
      target: this.target,
      blocks: withPreloadPrologue(code!.blocks, frame, this.target),
      section: symbol.section,
      error: (message) => module.error(symbol.position, message),
      sourceLines: module.sourceLines(symbol),
      spareSgprs: frame.spare,
      resources,
      kernel: this.kernel?.finish(use) ?? null,
      shader: shader?.isChained ? null : shader,
      callable: isCallable ? { floatMode: context.floatMode, stack: frame.size } : null,
    };
  }
}

/** A graphics stage is one wave, unless it says otherwise. */
function flatWorkgroupSize({ symbol, largestWorkgroup }: CallNode, shader: Shader | null, target: Target): number {
  const isStated = shader === null || shader.stage === "cs" || symbol.attributes.has("amdgpu-flat-work-group-size");
  return isStated ? largestWorkgroup : target.waveSize;
}

function workitemVgprs(inputs: number, target: Target): number {
  if (target.has(Feature.PackedWorkitemIds)) return 1;
  return inputs & KernelInput.WorkitemIdZ ? 3 : inputs & KernelInput.WorkitemIdY ? 2 : 1;
}

function reportOf({ name, kernel, shader, target, resources }: ProgramFunction, workgroupSize: number): FunctionReport {
  const { scratch, lds, spilledSgprs, spilledVgprs } = resources;
  const vgprs = totalVgprs(resources, target);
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
