import { ELEMENT_SIZES, readElement, showElement } from "../../emulator/elements.ts";
import {
  type Element,
  type Launch,
  type LaunchArgument,
  parseLaunches,
  type RunResult,
  run,
} from "../../emulator/index.ts";
import { WavecError } from "../../error.ts";
import { viewOf } from "../../object/elf.ts";
import { isElf } from "../../object/elf-reader.ts";
import { ASSEMBLY_EXTENSION, type Input, print, printError, printJson, readInput, readSoleInput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { counted, printable } from "../messages.ts";
import { JSON_REPORT, LAUNCH, SEED, STACK_BYTES, STEP_LIMIT, TRACE } from "../table.ts";

const SHOWN_ELEMENTS = 16;
const SHOWN_PROBLEMS = 10;

async function codeObjectOf(input: Input, line: CommandLine): Promise<Uint8Array> {
  if (isElf(input.bytes)) return input.bytes;
  if (ASSEMBLY_EXTENSION.test(input.path)) return (await import("./asm.ts")).assembleInput(input, line, "hsaco");
  return (await import("../compile-flags.ts")).compileInput(input, line, "hsaco").output as Uint8Array;
}

/** The first `limit` elements of a buffer, as a launch file would spell them. */
function elementsOf(argument: LaunchArgument, bytes: Uint8Array | null, limit: number): Element[] | null {
  if (bytes === null || !("buffer" in argument) || argument.buffer === null) return null;
  const type = argument.buffer;
  const view = viewOf(bytes);
  return Array.from({ length: Math.min(bytes.length / ELEMENT_SIZES[type], limit) }, (_, index) => {
    const text = showElement(readElement(view, index, type));
    return /^[iu]64$/.test(type) || String(Number(text)) !== text ? text : Number(text);
  });
}

function describe(launch: Launch, { passed, buffers, findings, mismatches, instructions, cycles }: RunResult): string {
  const cost = `${counted(instructions, "instruction")}, ${counted(cycles, "cycle")}`;
  const lines = [`${passed ? "ok" : "FAILED"}  ${launch.name ?? launch.kernel}: ${cost}`];
  for (const problems of [findings, mismatches]) {
    lines.push(...problems.slice(0, SHOWN_PROBLEMS).map(({ message }) => `  ${message}`));
    if (problems.length > SHOWN_PROBLEMS) lines.push("  and more; --json lists them");
  }
  launch.args.forEach((argument, index) => {
    const elements = elementsOf(argument, buffers[index], SHOWN_ELEMENTS + 1);
    if (elements === null) return;
    const shown = elements.map((element, position) => (position < SHOWN_ELEMENTS ? element : "..."));
    lines.push(`  args[${index}] = ${shown.join(" ")}`);
  });
  return `${printable(lines.join("\n"))}\n`;
}

export async function execute(line: CommandLine): Promise<boolean> {
  const input = readSoleInput(line);
  const path = line.get(LAUNCH);
  if (path === undefined) throw new UsageError("there is no launch file", "name one with --launch");
  if (path === "-" && input.path === "-") throw new UsageError("the code and the launches can't share standard input");
  const options = {
    seed: line.integer(SEED),
    stepLimit: line.integer(STEP_LIMIT),
    stackBytes: line.integer(STACK_BYTES),
    trace: line.has(TRACE) ? (text: string) => printError(`${text}\n`) : undefined,
  };
  const launchFile = readInput(path);
  const launches = parseLaunches(launchFile.bytes.toString(), launchFile.name);
  if (launches.length === 0) throw new WavecError("there is no launch in it", { file: launchFile.name });
  const codeObject = await codeObjectOf(input, line);

  const reports: unknown[] = [];
  let passed = true;
  for (const launch of launches) {
    const result = run(codeObject, launch, options);
    passed &&= result.passed;
    if (line.has(JSON_REPORT)) {
      const buffers = launch.args.map((argument, index) => elementsOf(argument, result.buffers[index], Infinity));
      reports.push({ name: launch.name, kernel: launch.kernel, ...result, buffers });
    } else print(describe(launch, result));
  }
  if (line.has(JSON_REPORT)) printJson({ passed, launches: reports });
  return passed;
}
