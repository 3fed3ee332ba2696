import { ELEMENT_SIZES, readElement, showElement } from "../../emulator/elements.ts";
import { exportedElements } from "../../emulator/graphics/exports.ts";
import { isShaderLaunch } from "../../emulator/graphics/launch.ts";
import {
  type Element,
  type ElementType,
  type Launch,
  type LaunchArgument,
  parseLaunches,
  type RunResult,
  run,
  type ShaderArgument,
  type ShaderLaunch,
} from "../../emulator/index.ts";
import { WavecError } from "../../error.ts";
import { viewOf } from "../../object/elf.ts";
import { isElf } from "../../object/elf-reader.ts";
import { ASSEMBLY_EXTENSION, type Input, print, printError, printJson, readInput, readSoleInput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { counted, printable } from "../messages.ts";
import { AGAINST, JSON_REPORT, LAUNCH, SEED, STACK_BYTES, STEP_LIMIT, TRACE } from "../table.ts";

const SHOWN_ELEMENTS = 16;
const SHOWN_PROBLEMS = 10;

async function codeObjectOf(input: Input, line: CommandLine, filetype: "obj" | "hsaco"): Promise<Uint8Array> {
  if (isElf(input.bytes)) return input.bytes;
  if (ASSEMBLY_EXTENSION.test(input.path)) return (await import("./asm.ts")).assembleInput(input, line, filetype);
  return (await import("../compile-flags.ts")).compileInput(input, line, filetype).output as Uint8Array;
}

/** As a launch file would spell it. */
function spell(value: number | bigint, type: ElementType = "f32"): Element {
  const text = showElement(value);
  return /^[iu]64$/.test(type) || String(Number(text)) !== text ? text : Number(text);
}

function elementsIn(type: ElementType, bytes: Uint8Array, limit: number): Element[] {
  const view = viewOf(bytes);
  const length = Math.min(bytes.length / ELEMENT_SIZES[type], limit);
  return Array.from({ length }, (_, index) => spell(readElement(view, index, type), type));
}

/** The first `limit` elements of a buffer. */
function elementsOf(
  argument: LaunchArgument | ShaderArgument,
  bytes: Uint8Array | null,
  limit: number,
): Element[] | null {
  if (bytes === null || !("buffer" in argument) || argument.buffer === null) return null;
  return elementsIn(argument.buffer, bytes, limit);
}

/** By target, what the first `limit` pixels exported. */
function exportsOf(launch: Launch | ShaderLaunch, { exports }: RunResult, limit: number) {
  return Object.entries(exports).map(([name, pixels]) => {
    const expected = isShaderLaunch(launch) ? launch.exports?.[name] : undefined;
    const elements = (channels: (number | null)[]) =>
      exportedElements(channels, expected).map((value) => (value === null ? null : spell(value)));
    return [name, pixels.slice(0, limit).map((channels) => (channels === null ? "none" : elements(channels)))] as const;
  });
}

function describe(launch: Launch | ShaderLaunch, result: RunResult): string {
  const { passed, buffers, tables, findings, mismatches, instructions, cycles } = result;
  const cost = `${counted(instructions, "instruction")}, ${counted(cycles, "cycle")}`;
  const lines = [
    `${passed ? "ok" : "FAILED"}  ${launch.name ?? launch.kernel ?? (launch as ShaderLaunch).shader}: ${cost}`,
  ];
  for (const problems of [findings, mismatches]) {
    lines.push(...problems.slice(0, SHOWN_PROBLEMS).map(({ message }) => `  ${message}`));
    if (problems.length > SHOWN_PROBLEMS) lines.push("  and more; --json lists them");
  }
  const show = (name: string, elements: Element[] | null): void => {
    const shown = elements?.map((element, position) => (position < SHOWN_ELEMENTS ? element : "..."));
    if (shown) lines.push(`  ${name} = ${shown.join(" ")}`);
  };
  const limit = SHOWN_ELEMENTS + 1;
  for (const [index, argument] of launch.args.entries())
    show(`args[${index}]`, elementsOf(argument, buffers[index], limit));
  for (const { path, type, bytes } of tables) show(path, elementsIn(type, bytes, limit));
  for (const [name, pixels] of exportsOf(launch, result, limit))
    show(
      name,
      pixels.map((pixel) => (pixel === "none" ? pixel : `(${pixel.map((value) => value ?? "off").join(" ")})`)),
    );
  if (result.printed !== "") lines.push(result.printed.replace(/\n$/, ""));
  return `${printable(lines.join("\n"))}\n`;
}

function readLaunches(path: string): (Launch | ShaderLaunch)[] {
  const { bytes, name } = readInput(path);
  const launches = parseLaunches(bytes.toString(), name);
  if (launches.length === 0) throw new WavecError("there is no launch in it", { file: name });
  return launches;
}

export async function execute(line: CommandLine): Promise<boolean> {
  const input = readSoleInput(line);
  const [path, against] = [line.get(LAUNCH), line.get(AGAINST)];
  if (against !== undefined) {
    if ([input.path, path, against].filter((each) => each === "-").length > 1)
      throw new UsageError("only one file can be standard input");
    const launches = path === undefined ? undefined : readLaunches(path);
    const other = readInput(against);
    const source = [input, other].find(({ bytes, path }) => !isElf(bytes) && !ASSEMBLY_EXTENSION.test(path))?.bytes;
    const reference = await codeObjectOf(other, line, "obj");
    const code = await codeObjectOf(input, line, "obj");
    return (await import("../against.ts")).compareAndReport(code, reference, { launches, source }, line);
  }
  if (path === undefined) throw new UsageError("there is no launch file", "name one with --launch");
  if (path === "-" && input.path === "-") throw new UsageError("the code and the launches can't share standard input");
  const options = {
    seed: line.integer(SEED),
    stepLimit: line.integer(STEP_LIMIT),
    stackBytes: line.integer(STACK_BYTES),
    trace: line.has(TRACE) ? (text: string) => printError(`${text}\n`) : undefined,
  };
  const launches = readLaunches(path);
  const codeObject = await codeObjectOf(input, line, launches.some(isShaderLaunch) ? "obj" : "hsaco");

  const reports: unknown[] = [];
  let passed = true;
  for (const launch of launches) {
    const result = run(codeObject, launch, options);
    passed &&= result.passed;
    if (line.has(JSON_REPORT)) {
      const buffers = launch.args.map((argument, index) => elementsOf(argument, result.buffers[index], Infinity));
      const tables = result.tables.map(({ path, type, bytes }) => ({
        path,
        elements: elementsIn(type, bytes, Infinity),
      }));
      const exports = Object.fromEntries(exportsOf(launch, result, Infinity));
      const { name, kernel, shader } = launch as ShaderLaunch;
      reports.push({ name, kernel, shader, ...result, buffers, tables, exports });
    } else print(describe(launch, result));
  }
  if (line.has(JSON_REPORT)) printJson({ passed, launches: reports });
  return passed;
}
