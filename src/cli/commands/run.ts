import { reportOf } from "../../emulator/describe.ts";
import { isShaderLaunch } from "../../emulator/graphics/launch.ts";
import {
  completeLaunch,
  describeRun,
  type Launch,
  parseLaunches,
  type RunOptions,
  type RunResult,
  run,
  type ShaderLaunch,
} from "../../emulator/index.ts";
import { WavecError } from "../../error.ts";
import { isElf, readElf } from "../../object/elf-reader.ts";
import { requireChip, targetOfElf } from "../../object/identity.ts";
import type { FunctionMap } from "../../report/code-map.ts";
import {
  ASSEMBLY_EXTENSION,
  type Input,
  print,
  printError,
  printJson,
  readInput,
  readSoleInput,
  writeOutput,
} from "../files.ts";
import { type CommandLine, type Flag, UsageError } from "../flags.ts";
import { LAUNCH_FLAGS, launchFromFlags } from "../launch-flags.ts";
import { paint, printable } from "../messages.ts";
import { ProgressLine } from "../progress.ts";
import { type Saved, savedFiles } from "../save-flags.ts";
import { hasColour, Stream } from "../streams.ts";
import * as table from "../table.ts";
import { targetOptions } from "../target-flags.ts";

type AnyLaunch = Launch | ShaderLaunch;

const isIr = ({ bytes, path }: Input): boolean => !isElf(bytes) && !ASSEMBLY_EXTENSION.test(path);

async function build(
  input: Input,
  line: CommandLine,
  filetype: "obj" | "hsaco",
): Promise<{ code: Uint8Array; map?: FunctionMap[] }> {
  if (isElf(input.bytes)) return { code: input.bytes };
  if (!isIr(input)) return { code: (await import("./asm.ts")).assembleInput(input, line, filetype) };
  const { compileInput } = await import("../compile-flags.ts");
  const { output, map } = compileInput(input, line, filetype, { map: !line.has(table.AGAINST) });
  return { code: output as Uint8Array, map };
}

function refuseTogether(line: CommandLine, flag: Flag, others: readonly Flag[]): void {
  const other = others.find((each) => line.has(each));
  if (line.has(flag) && other !== undefined) throw new UsageError(`${other.name} can't go with ${flag.name}`);
}

function readLaunches(line: CommandLine): AnyLaunch[] | undefined {
  const path = line.get(table.LAUNCH);
  if (path === undefined) return undefined;
  const { bytes, name } = readInput(path);
  const launches = parseLaunches(bytes, name);
  if (launches.length === 0) throw new WavecError("there is no launch in it", { file: name });
  return launches;
}

async function runAgainst(input: Input, against: string, line: CommandLine): Promise<boolean> {
  const { SAVE, SHOW, TRACE, TRACE_WAVE, PROFILE, ALLOW_RACES, EXPECT } = table;
  refuseTogether(line, table.AGAINST, [SAVE, SHOW, TRACE, TRACE_WAVE, PROFILE, ALLOW_RACES, EXPECT]);
  let launches = readLaunches(line);
  const other = readInput(against);
  const { code: reference } = await build(other, line, "obj");
  const { code } = await build(input, line, "obj");
  if (LAUNCH_FLAGS.some((flag) => line.has(flag))) launches = [completeLaunch(code, launchFromFlags(line))];
  const source = [input, other].find(isIr)?.bytes;
  return (await import("../against.ts")).compareAndReport(code, reference, { launches, source }, line);
}

function optionsOf(line: CommandLine): RunOptions {
  const traces = line.has(table.TRACE) || line.has(table.TRACE_WAVE);
  return {
    seed: line.integer(table.SEED),
    stepLimit: line.integer(table.STEP_LIMIT),
    stackBytes: line.integer(table.STACK_BYTES),
    allowRaces: line.has(table.ALLOW_RACES),
    profile: line.has(table.PROFILE),
    trace: traces ? (text) => printError(`${text}\n`) : undefined,
    traceWave: line.get(table.TRACE_WAVE) === "all" ? undefined : (line.integer(table.TRACE_WAVE) ?? 0),
  };
}

function runWithProgress(code: Uint8Array, launch: AnyLaunch, options: RunOptions): RunResult {
  const name = launch.name ?? launch.kernel ?? (launch as ShaderLaunch).shader;
  const shown = new ProgressLine();
  let isShown = false;
  const progress: RunOptions["progress"] = ({ groupsDone, groups, instructions }) => {
    isShown = true;
    shown.show(`${groupsDone} of ${groups} work-groups, ${Math.round(instructions / 1e6)} M instructions: ${name}`);
  };
  try {
    return run(code, launch, { ...options, progress: options.trace ? undefined : progress });
  } finally {
    if (isShown) shown.clear();
  }
}

/** What faulty code leaves is not worth an older file. */
async function save(files: readonly Saved[], result: RunResult, input: Input): Promise<void> {
  if (result.findings.length > 0) {
    for (const { path } of files) printError(printable(`${path} was not written, since the run has a finding\n`));
    return;
  }
  const contents = await Promise.all(files.map((file) => file.content(result)));
  for (const [index, { path }] of files.entries()) await writeOutput(path, contents[index], input);
}

export async function execute(line: CommandLine): Promise<boolean> {
  refuseTogether(line, table.LAUNCH, LAUNCH_FLAGS);
  if (line.has(table.TRIES) && !line.has(table.AGAINST)) throw new UsageError("--tries goes with --against");
  const input = readSoleInput(line, "a launch file goes after --launch, and each argument after an --arg of its own");
  if (isElf(input.bytes)) requireChip(targetOfElf(readElf(input.bytes)), targetOptions(line).cpu);
  const against = line.get(table.AGAINST);
  if ([input.path, line.get(table.LAUNCH), against].filter((each) => each === "-").length > 1)
    throw new UsageError("only one file can be standard input");
  if (against !== undefined) return runAgainst(input, against, line);

  const options = optionsOf(line);
  const elements = line.integer(table.SHOW);
  const given = readLaunches(line) ?? launchFromFlags(line);
  const isShader = Array.isArray(given) && given.some(isShaderLaunch);
  const { code, map } = await build(input, line, isShader ? "obj" : "hsaco");
  const launches = Array.isArray(given) ? given : [completeLaunch(code, given)];
  const files = savedFiles(line, launches);
  const source = map && input.bytes.toString();

  const reports: object[] = [];
  let passed = true;
  for (const launch of launches) {
    const result = runWithProgress(code, launch, { ...options, map });
    passed &&= result.passed;
    if (line.has(table.JSON_REPORT)) reports.push(reportOf(launch, result));
    else {
      const text = printable(describeRun(launch, result, { elements, source }));
      print(
        text.replace(/^\w+/, (verdict) => paint(verdict, result.passed ? "green" : "red", hasColour(Stream.Output))),
      );
    }
    await save(files, result, input);
  }
  if (line.has(table.JSON_REPORT)) printJson({ passed, launches: reports });
  return passed;
}
