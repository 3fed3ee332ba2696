// Runs the launches, and keeps of their results what the page shows.
import { ELEMENT_SIZES } from "../../src/emulator/elements.ts";
import { isShaderLaunch } from "../../src/emulator/graphics/launch.ts";
import {
  bufferElements,
  type CompileResult,
  compile,
  type ElementType,
  type Launch,
  parseLaunches,
  pictureOf,
  type RunResult,
  run,
  type ShaderLaunch,
} from "../../src/index.ts";
import type { LaunchOutcome, RequestOf, ShownBuffer, ShownPicture } from "../protocol.ts";
import { isObject } from "./compile.ts";
import { LAUNCH_FILE } from "./problems.ts";

const SHOWN_ELEMENTS = 256;
const SHOWN_BUFFERS = 16;
const SHOWN_MISMATCHES = 8;
const SHOWN_LETTERS = 20_000;

export function runLaunches({ source, options, launch: text }: RequestOf<"run">): LaunchOutcome[] {
  const launches = parseLaunches(text, LAUNCH_FILE);
  const { output, map, stats }: CompileResult<Uint8Array> = isObject(source)
    ? { output: source, functions: [] }
    : compile(source, { ...options, filetype: "hsaco", map: true, stats: true });
  // An object for Mesa does not say how wide its waves are.
  const waveOf = ({ shader }: ShaderLaunch) =>
    stats?.find(({ name }) => name === shader)?.waveSize as 32 | 64 | undefined;
  return launches.map((launch, index) => {
    const result = run(output, isShaderLaunch(launch) ? { wave: waveOf(launch), ...launch } : launch, { map });
    const { passed, instructions, cycles, findings, mismatches, printed } = result;
    return {
      name: launch.name ?? `launch ${index + 1}`,
      passed,
      instructions,
      cycles,
      problems: [
        ...findings.map(({ message, line }) => ({ message, line: line ?? undefined })),
        ...mismatches.slice(0, SHOWN_MISMATCHES).map(({ message }) => ({ message })),
      ],
      buffers: buffersOf(launch, result).slice(0, SHOWN_BUFFERS),
      pictures: isShaderLaunch(launch) ? picturesOf(launch, result) : [],
      printed: printed.slice(0, SHOWN_LETTERS),
    };
  });
}

function shownBuffer(name: string, type: ElementType, bytes: Uint8Array, wrong: number[]): ShownBuffer {
  const elements = bufferElements(type, bytes, SHOWN_ELEMENTS).map(String);
  return { name, type, count: bytes.length / ELEMENT_SIZES[type], elements, wrong };
}

function buffersOf({ args }: Launch | ShaderLaunch, { buffers, tables, mismatches }: RunResult): ShownBuffer[] {
  const own = args.flatMap((argument, position) => {
    const bytes = buffers[position];
    if (bytes === null || !("buffer" in argument) || argument.buffer === null) return [];
    const wrong = mismatches.filter((each) => each.argument === position).map(({ index }) => index);
    return shownBuffer(`args[${position}]`, argument.buffer, bytes, wrong);
  });
  return own.concat(tables.map(({ path, type, bytes }) => shownBuffer(path, type, bytes, [])));
}

function picturesOf(launch: ShaderLaunch, { exports }: RunResult): ShownPicture[] {
  return Object.entries(exports).flatMap(([name, exported]) => {
    const picture = /^mrt\d/.test(name) ? pictureOf(launch, name, exported) : null;
    return picture === null ? [] : { name, ...picture };
  });
}
