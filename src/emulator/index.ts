import { BYTES, checkArgument, checkOptions } from "../arguments.ts";
import { Dispatch } from "./dispatch.ts";
import type { ElementType } from "./elements.ts";
import type { Finding } from "./findings.ts";
import { type Exported, judgeExport } from "./graphics/exports.ts";
import { isShaderLaunch, type ShaderLaunch } from "./graphics/launch.ts";
import { Pipeline } from "./graphics/pipeline.ts";
import { Judge, type Mismatch } from "./judge.ts";
import { loadKernel } from "./kernel.ts";
import { type Launch, validateLaunch } from "./launch.ts";
import { RUN_RULES, type RunOptions } from "./options.ts";
import type { ProfileRow } from "./profile.ts";

export { bufferElements, type DescribeOptions, describeRun } from "./describe.ts";
export type { Element, ElementArray, ElementType } from "./elements.ts";
export type { Finding, FindingKind } from "./findings.ts";
export type { Exported } from "./graphics/exports.ts";
export type { ShaderArgument, ShaderLaunch } from "./graphics/launch.ts";
export { type Picture, pictureOf } from "./graphics/picture.ts";
export type { Mismatch } from "./judge.ts";
export { type BufferArgument, type Launch, type LaunchArgument, parseLaunches } from "./launch.ts";
export { type NpyArray, readNpy, writeNpy } from "./npy.ts";
export type { Progress, RunOptions } from "./options.ts";
export type { Place } from "./places.ts";
export type { ProfileRow } from "./profile.ts";
export { completeLaunch, type SimpleLaunch } from "./simple-launch.ts";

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
  /** How many there are in all. */
  mismatchCount: number;
  /** With the option `profile`. */
  profile: ProfileRow[] | null;
  /** Wave instructions executed, other than waits, nops and hints. */
  instructions: number;
  /** The sum over waves of the time that each would take alone, by the cost model. */
  cycles: number;
}

/** Runs one launch of a kernel or a shader, and checks the code as it goes. */
export function run(codeObject: Uint8Array, launch: Launch | ShaderLaunch, options: RunOptions = {}): RunResult {
  checkArgument("the code object", codeObject, BYTES);
  validateLaunch(launch);
  checkOptions(options, RUN_RULES);
  const dispatch = isShaderLaunch(launch)
    ? new Pipeline(codeObject, launch, options).dispatch
    : new Dispatch(loadKernel(codeObject, launch.kernel), launch, options);
  dispatch.run();
  const { buffers: pointed, resources, printfBuffer, hostcalls } = dispatch.launchMemory;
  const buffers = launch.args.map((_, position) => pointed[position]?.bytes.slice() ?? null);
  const judge = new Judge();
  for (const [position, argument] of launch.args.entries()) judge.buffer(argument, position, buffers[position]);
  const tables: RunResult["tables"] = [];
  for (const { path, argument, region } of resources.buffers) {
    const position = Number(/^args\[(\d+)/.exec(path)?.[1] ?? -1);
    if (argument === launch.args[position]) buffers[position] = region.bytes.slice();
    else tables.push({ path, type: argument.buffer, bytes: region.bytes.slice() });
    judge.buffer(argument, position, region.bytes, path);
  }
  const exports = dispatch.pipeline?.exports.targets ?? {};
  for (const [name, expected] of Object.entries((isShaderLaunch(launch) && launch.exports) || {}))
    judge.add(judgeExport(name, exports[name], expected));
  const findings = dispatch.findings.list;
  return {
    passed: findings.length === 0 && judge.count === 0,
    buffers,
    tables,
    exports,
    printed: (printfBuffer?.text() ?? "") + (hostcalls?.text ?? ""),
    findings,
    mismatches: judge.mismatches,
    mismatchCount: judge.count,
    profile: dispatch.profile?.rows(dispatch) ?? null,
    instructions: dispatch.instructions,
    cycles: dispatch.cycles,
  };
}
