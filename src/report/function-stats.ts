// The statistics of one function, whoever compiled it.
import type { SourceLine } from "../ir/module.ts";
import type { Instruction } from "../isa/instruction.ts";
import { printInstruction } from "../isa/printer.ts";
import { Kind, kindsOf } from "../isa/sync/kinds.ts";
import { extraSgprs, type Target } from "../isa/target.ts";
import type { PlacedFunction } from "../object/code-layout.ts";
import { totalVgprs } from "../object/kernel-records.ts";
import type { FunctionMap } from "./code-map.ts";
import { describeOccupancy, type Occupancy } from "./occupancy-limits.ts";

/** An instruction is in the first class that fits it. */
const CLASSES = {
  branch: Kind.Branch | Kind.Transfer,
  wait: Kind.Wait | Kind.AluWait,
  matrix: Kind.Matrix,
  valu: Kind.Valu,
  salu: Kind.Salu,
  smem: Kind.Smem,
  vmem: Kind.Vmem,
  lds: Kind.Ds | Kind.LdsDirect,
  export: Kind.Export,
  other: -1,
};

/** Instructions in the code, by class. A VOPD pair is one; "other" has nops, hints, barriers and messages. */
export type InstructionMix = Record<keyof typeof CLASSES, number>;

/** The first instruction after which the most VGPRs are live. */
export interface Peak {
  vgprs: number;
  /** In bytes from the function's symbol. */
  offset: number;
  instruction: string;
  /** Of the input, if that is text; else 0. */
  line: number;
  source: SourceLine | null;
}

/** What the hardware must set aside for a function. */
export interface Usage {
  /** The hardware starts it: a kernel or a shader. */
  isKernel: boolean;
  /** With the AGPRs where they share the file. */
  vgprs: number;
  agprs: number;
  /** With vcc and the like. */
  sgprs: number;
  /** Null where an object does not say. */
  spilledVgprs: number | null;
  spilledSgprs: number | null;
  /** Bytes a lane. Null where an object does not say. */
  scratch: number | null;
  /** Recursion or a dynamic alloca may need more scratch. */
  dynamicStack: boolean;
  /** Bytes a work-group. */
  lds: number;
  /** The most work-items in a work-group. */
  workgroupSize: number;
}

export interface FunctionStats extends Usage {
  name: string;
  cpu: string;
  waveSize: number;
  /** Bytes of code. */
  size: number;
  instructions: number;
  mix: InstructionMix;
  occupancy: Occupancy;
  /** Null for a function without code. */
  peak: Peak | null;
}

export interface Code {
  name: string;
  target: Target;
  size: number;
  instructions: readonly Instruction[];
  /** For each instruction. */
  places: readonly Omit<Peak, "instruction">[];
}

export function functionStats(code: Code, usage: Usage): FunctionStats {
  const { name, target, size, instructions } = code;
  return {
    name,
    cpu: target.chip.name,
    waveSize: target.waveSize,
    ...usage,
    size,
    instructions: instructions.length,
    mix: mixOf(instructions),
    occupancy: describeOccupancy(
      target,
      { vgprs: usage.vgprs, sgprs: usage.sgprs, lds: usage.lds },
      usage.workgroupSize,
    ),
    peak: peakOf(code),
  };
}

function mixOf(instructions: readonly Instruction[]): InstructionMix {
  const names = Object.keys(CLASSES) as (keyof InstructionMix)[];
  const mix = Object.fromEntries(names.map((name) => [name, 0])) as InstructionMix;
  for (const { opcode } of instructions) mix[names.find((name) => CLASSES[name] & kindsOf(opcode)) ?? "other"]++;
  return mix;
}

function peakOf({ places, instructions, target }: Code): Peak | null {
  if (places.length === 0) return null;
  const at = places.reduce((best, { vgprs }, index) => (vgprs > places[best].vgprs ? index : best), 0);
  const { vgprs, offset, line, source } = places[at];
  return { vgprs, offset, instruction: printInstruction(instructions[at], target), line, source };
}

export function statsOfCompiled(placed: PlacedFunction, map: FunctionMap, workgroupSize: number): FunctionStats {
  const { name, target, resources, kernel, shader } = placed.source;
  return functionStats(
    { name, target, size: placed.size, instructions: placed.code.flat(), places: map.instructions },
    {
      isKernel: Boolean(kernel ?? shader),
      vgprs: totalVgprs(resources, target),
      agprs: resources.agprs,
      sgprs: resources.sgprs + extraSgprs(target, resources.usesVcc, resources.usesFlatScratch),
      spilledVgprs: resources.spilledVgprs,
      spilledSgprs: resources.spilledSgprs,
      scratch: resources.scratch,
      dynamicStack: resources.dynamicStack,
      lds: resources.lds,
      workgroupSize,
    },
  );
}
