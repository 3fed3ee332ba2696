import type { WavecError } from "../error.ts";
import type { SourceLine } from "../ir/module.ts";
import type { CodeBlock, SymbolReference } from "../isa/instruction.ts";
import type { Target } from "../isa/target.ts";
import type { OsAbi } from "./elf.ts";
import type { PalMap } from "./pal-document.ts";

/** A compiled module, ready to be written as assembly, an object or a code object. */
export interface Program {
  target: Target;
  triple: string;
  codeObjectVersion: number;
  functions: ProgramFunction[];
  variables: ProgramVariable[];
  aliases?: ProgramAlias[];
  /** Undefined symbols that are weak or not of default visibility. Others need no entry. */
  declarations?: ProgramSymbol[];
  /** LDS that the driver places. */
  ldsSymbols?: { name: string; size: number; align: number }[];
  /** The metadata's `amdhsa.printf`. */
  printfFormats?: string[];
  /** The module's own assembly text, which goes before all else. */
  assembly?: string;
  /** What the front end has to tell PAL. */
  palMetadata?: PalMap;
  /** It came as pairs of a register and a value, and so it is written. */
  hasOldPalFormat?: boolean;
}

export interface ProgramSymbol {
  name: string;
  binding: "local" | "global" | "weak";
  visibility: "default" | "hidden" | "protected";
  /** In bytes. Code is always aligned to 4, and a kernel's to 256. */
  align?: number;
}

export interface ProgramAlias extends ProgramSymbol {
  /** A function or variable that the program defines. */
  aliasee: string;
  offset: number;
}

export interface ProgramFunction extends ProgramSymbol {
  /** A wave64 function in a wave32 module has a target of its own. */
  target: Target;
  /** Where its code goes, if that is not `.text`. */
  section?: string | null;
  blocks: CodeBlock[];
  /** Makes an error that is located at it. */
  error(message: string): WavecError;
  /** Says where each `Instruction.position` lies in the front end's source. */
  sourceLines?: ((position: number) => SourceLine | null) | null;
  /** The first of two aligned SGPRs that hold nothing across a branch, for branches that turn out too long. */
  spareSgprs: number;
  resources: Resources;
  kernel: Kernel | null;
  shader?: Shader | null;
  /** Of a function that PAL is told about, since other pipelines call it. `stack` leaves out its callees. */
  callable?: { floatMode: FloatMode; stack: number } | null;
}

export interface ProgramVariable extends ProgramSymbol {
  /** The name decides the flags; for a name that is not a standard one, `readOnly` does. */
  section: string;
  readOnly?: boolean;
  align: number;
  size: number;
  /** Null for all zeros. */
  bytes: Uint8Array | null;
  relocations: (SymbolReference & { offset: number })[];
}

/** What a function and all that it calls need. */
export interface Resources {
  /** One past the highest numbered register; vcc and the like are not counted. */
  sgprs: number;
  vgprs: number;
  agprs: number;
  usesVcc: boolean;
  usesFlatScratch: boolean;
  /** Bytes a lane. */
  scratch: number;
  /** Recursion or a dynamic alloca may need more than `scratch`. */
  dynamicStack: boolean;
  lds: number;
  namedBarriers: number;
  spilledSgprs: number;
  spilledVgprs: number;
}

/** What the hardware hands a kernel's wave, as bits, in the order of their registers. */
export enum KernelInput {
  PrivateSegmentBuffer = 1 << 0,
  DispatchPtr = 1 << 1,
  QueuePtr = 1 << 2,
  KernargSegmentPtr = 1 << 3,
  DispatchId = 1 << 4,
  FlatScratchInit = 1 << 5,
  PrivateSegmentSize = 1 << 6,
  WorkgroupIdX = 1 << 7,
  WorkgroupIdY = 1 << 8,
  WorkgroupIdZ = 1 << 9,
  WorkgroupInfo = 1 << 10,
  /** Scratch is on. Chips without architected flat scratch get the wave's offset in an SGPR. */
  PrivateSegment = 1 << 11,
  WorkitemIdY = 1 << 12,
  WorkitemIdZ = 1 << 13,
}

export interface FloatMode {
  /** The mode register's fields: 0 flushes inputs and results, 3 keeps both. */
  denormals32: number;
  denormals16And64: number;
  ieee: boolean;
  dx10Clamp: boolean;
}

export type ShaderStage = "ps" | "vs" | "gs" | "es" | "hs" | "ls" | "cs";

export interface Shader {
  stage: ShaderStage;
  /** Another compute shader jumps to it. */
  isChained: boolean;
  /** It passes on unchanged all the VGPRs from v8 on that are not arguments of its jump. */
  preservesVgprs: boolean;
  system: OsAbi;
  floatMode: FloatMode;
  /** `KernelInput` bits: where work-group ids have registers of their own, a compute shader can ask for them. */
  inputs: number;
  /** How many registers the hardware and the driver fill. */
  sgprs: number;
  vgprs: number;
  /** Of a pixel shader: `SPI_PS_INPUT_ENA` and `SPI_PS_INPUT_ADDR`. */
  enabledInputs: number;
  placedInputs: number;
  /** Under PAL, the upper half of the address of its global table; null if it is that of the code. */
  tableHigh: number | null;
}

export interface Kernel {
  /** `KernelInput` bits. */
  inputs: number;
  /** How many dwords of its arguments arrive in SGPRs. */
  preloaded: number;
  floatMode: FloatMode;
  /** Bytes of explicit and hidden arguments. */
  kernargSize: number;
  /** The kernel's entry of `amdhsa.kernels`, but for the fields that follow from `Resources` and the target. */
  metadata: Record<string, unknown>;
}
