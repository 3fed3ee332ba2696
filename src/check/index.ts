// `wavec check`: the wait and hazard rules, applied along every path of an object or of assembly text.
import { checkArgument, TEXT_OR_BYTES } from "../arguments.ts";
import { WavecError } from "../error.ts";
import type { Instruction } from "../isa/instruction.ts";
import { printInstruction } from "../isa/printer.ts";
import { describeViolation } from "../isa/sync/tracker.ts";
import { assemble } from "../object/assemble.ts";
import { isElf, readElf } from "../object/elf-reader.ts";
import { requireChip, targetOfElf } from "../object/identity.ts";
import { type DecodedFunction, readFunctions } from "./functions.ts";
import { findViolations } from "./violations.ts";

export interface CheckOptions {
  /** A chip or a target ID. An object names its own, and so may assembly text. */
  cpu?: string;
  /** As in `-mattr`. Code without a kernel descriptor needs `+wavefrontsize64` where that isn't the chip's default. */
  features?: string;
  /** The input's name, for errors. */
  file?: string;
}

export interface CheckedInstruction {
  text: string;
  /** In bytes from the start of the section. */
  offset: number;
  /** Where the input was text. */
  line?: number;
}

export interface CheckFinding {
  /** "wait", or the name of a hazard. */
  rule: string;
  function: string;
  section: string;
  /** Null where the earlier instruction is the caller's, or could be any of several. */
  first: CheckedInstruction | null;
  /** The instruction that comes too soon. */
  second: CheckedInstruction;
  reason: string;
  fix: string;
  /** All of the above in one sentence. */
  message: string;
}

export interface CheckResult {
  findings: CheckFinding[];
  /** How much was checked. */
  functions: number;
  instructions: number;
}

/** By section, then by offset. */
type Lines = Map<string, Map<number, number>>;

/** Checks an ELF object or code object, or assembly text as a string or as bytes. */
export function check(input: string | Uint8Array, options: CheckOptions = {}): CheckResult {
  checkArgument("the input", input, TEXT_OR_BYTES);
  try {
    const lines: Lines = new Map();
    const isObject = typeof input !== "string" && isElf(input);
    const file = readElf(isObject ? input : assembleText(input, options, lines));
    requireChip(targetOfElf(file), options.cpu);
    const settings = options.cpu?.split(":").slice(1) ?? [];
    // Only amdhsa's header keeps a target ID's settings.
    const features = [options.features ?? "", ...settings.map((each) => each.slice(-1) + each.slice(0, -1))].join();
    const functions = readFunctions(file, features);
    if (functions.length === 0) throw new WavecError("there is no code to check");
    return {
      findings: functions.flatMap((code) => findingsOf(code, lines.get(code.section))),
      functions: functions.length,
      instructions: functions.reduce((count, code) => count + code.offsets.size, 0),
    };
  } catch (error) {
    if (error instanceof WavecError) error.file ??= options.file;
    throw error;
  }
}

function assembleText(input: string | Uint8Array, { cpu, features }: CheckOptions, lines: Lines): Uint8Array {
  const onInstruction = (section: string, offset: number, line: number): void => {
    lines.set(section, (lines.get(section) ?? new Map()).set(offset, line));
  };
  return assemble(input, { cpu, features, onInstruction });
}

function findingsOf(code: DecodedFunction, lines: Map<number, number> | undefined): CheckFinding[] {
  const place = (offset: number): string =>
    lines?.has(offset) ? `on line ${lines.get(offset)}` : `at ${code.section}+0x${offset.toString(16)}`;
  const checked = (instruction: Instruction, offset: number): CheckedInstruction => ({
    text: printInstruction(instruction, code.target),
    offset,
    line: lines?.get(offset),
  });
  return findViolations(code).map((violation) => ({
    rule: violation.rule,
    function: code.name,
    section: code.section,
    first: violation.first && checked(violation.first, violation.firstSite),
    second: checked(violation.second, violation.secondSite),
    reason: violation.reason,
    fix: violation.fix,
    message: `${code.name}: ${describeViolation(violation, code.target, place)}`,
  }));
}
