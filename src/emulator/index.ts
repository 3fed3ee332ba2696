import { WavecError } from "../error.ts";
import { viewOf } from "../object/elf.ts";
import { Dispatch, type RunOptions } from "./dispatch.ts";
import { type ElementType, matches, readElement, showElement } from "./elements.ts";
import type { Finding } from "./findings.ts";
import { type Exported, judgeExport } from "./graphics/exports.ts";
import { isShaderLaunch, type ShaderArgument, type ShaderLaunch } from "./graphics/launch.ts";
import { Pipeline } from "./graphics/pipeline.ts";
import { loadKernel } from "./kernel.ts";
import { type Launch, type LaunchArgument, validateLaunch } from "./launch.ts";

export type { RunOptions } from "./dispatch.ts";
export type { Element, ElementType } from "./elements.ts";
export type { Finding, FindingKind } from "./findings.ts";
export type { Exported } from "./graphics/exports.ts";
export type { ShaderArgument, ShaderLaunch } from "./graphics/launch.ts";
export { type Picture, pictureOf } from "./graphics/picture.ts";
export { type BufferArgument, type Launch, type LaunchArgument, parseLaunches } from "./launch.ts";

/** An element that is not what `expect` says. */
export interface Mismatch {
  /** -1 for an export or a ring. */
  argument: number;
  index: number;
  message: string;
}

export interface RunResult {
  /** There is no finding and no mismatch. */
  passed: boolean;
  /** By argument: a buffer's bytes after the launch, or null. */
  buffers: (Uint8Array | null)[];
  /** The buffers that are in tables, with paths such as `args[0].table[2]`. */
  tables: { path: string; type: ElementType; bytes: Uint8Array }[];
  /** What a shader exported, by target. */
  exports: Record<string, Exported>;
  /** What the kernel wrote with printf. */
  printed: string;
  findings: Finding[];
  /** The first hundred of each buffer. */
  mismatches: Mismatch[];
  /** Wave instructions executed, other than waits, nops and hints. */
  instructions: number;
  /** The sum over waves of the time that each would take alone, by the cost model. */
  cycles: number;
}

const MAX_MISMATCHES = 100;

/** Runs one launch of a kernel or a shader, and checks the code as it goes. */
export function run(codeObject: Uint8Array, launch: Launch | ShaderLaunch, options: RunOptions = {}): RunResult {
  if (!(codeObject instanceof Uint8Array)) throw new WavecError("the code object must be a Uint8Array");
  validateLaunch(launch);
  validateOptions(options);
  const dispatch = isShaderLaunch(launch)
    ? new Pipeline(codeObject, launch, options).dispatch
    : new Dispatch(loadKernel(codeObject, launch.kernel), launch, options);
  dispatch.run();
  const { buffers: pointed, resources, printfBuffer, hostcalls } = dispatch.launchMemory;
  const buffers = launch.args.map((_, position) => pointed[position]?.bytes.slice() ?? null);
  const mismatches = launch.args.flatMap((argument, position) => judge(argument, position, buffers[position]));
  const tables: RunResult["tables"] = [];
  for (const { path, argument, region } of resources.buffers) {
    const position = Number(/^args\[(\d+)/.exec(path)?.[1] ?? -1);
    if (argument === launch.args[position]) buffers[position] = region.bytes.slice();
    else tables.push({ path, type: argument.buffer, bytes: region.bytes.slice() });
    mismatches.push(...judge(argument, position, region.bytes, path));
  }
  const exports = dispatch.pipeline?.exports.targets ?? {};
  for (const [name, expected] of Object.entries((isShaderLaunch(launch) && launch.exports) || {}))
    mismatches.push(...judgeExport(name, exports[name], expected).slice(0, MAX_MISMATCHES));
  const { findings, instructions, cycles } = dispatch;
  const passed = findings.list.length === 0 && mismatches.length === 0;
  const printed = (printfBuffer?.text() ?? "") + (hostcalls?.text ?? "");
  return { passed, buffers, tables, exports, printed, findings: findings.list, mismatches, instructions, cycles };
}

function validateOptions(options: RunOptions): void {
  if (typeof options !== "object" || options === null) throw new WavecError("the options must be an object");
  for (const name of ["seed", "stepLimit", "stackBytes"] as const) {
    const value = options[name];
    if (value !== undefined && !(Number.isSafeInteger(value) && value >= 0)) {
      throw new WavecError(`${name} must be an integer that is not negative, but is ${String(value)}`);
    }
  }
  if (options.trace !== undefined && typeof options.trace !== "function")
    throw new WavecError("trace must be a function");
}

function judge(
  argument: LaunchArgument | ShaderArgument,
  position: number,
  bytes: Uint8Array | null,
  path = `args[${position}]`,
): Mismatch[] {
  if (bytes === null || !("expect" in argument) || argument.expect === undefined) return [];
  const view = viewOf(bytes);
  const mismatches: Mismatch[] = [];
  for (const [index, expected] of argument.expect.entries()) {
    if (expected === null) continue;
    const found = readElement(view, index, argument.buffer);
    if (matches(argument.buffer, found, expected, argument)) continue;
    const message = `${path}[${index}] is ${showElement(found)}, expected ${expected}`;
    if (mismatches.push({ argument: position, index, message }) === MAX_MISMATCHES) break;
  }
  return mismatches;
}
