// The files that `wavec run --save` writes.

import { isShaderLaunch } from "../emulator/graphics/launch.ts";
import { pictureOf } from "../emulator/graphics/picture.ts";
import { type Launch, type RunResult, type ShaderLaunch, writeNpy } from "../emulator/index.ts";
import { WavecError } from "../error.ts";
import { fileIdentity } from "./files.ts";
import { type CommandLine, UsageError } from "./flags.ts";
import { arrayFiles, bufferAt, shapes, splitPair } from "./launch-flags.ts";
import { SAVE } from "./table.ts";

export interface Saved {
  path: string;
  content(result: RunResult): Uint8Array | Promise<Uint8Array>;
}

async function pngOf(launch: ShaderLaunch, target: string, { exports }: RunResult): Promise<Uint8Array> {
  if (!Object.hasOwn(exports, target)) throw new WavecError(`the shader exported nothing to ${target}`);
  const picture = pictureOf(launch, target, exports[target]);
  if (picture === null) throw new WavecError("the quads lie too far apart for a picture");
  const { encode } = await import("fast-png");
  return encode({ width: picture.width, height: picture.height, data: picture.rgba });
}

function savedOf(launch: Launch | ShaderLaunch, key: string, path: string): Saved {
  const extension = /^mrt[0-7]$/.test(key) ? ".png" : ".npy";
  if (!path.toLowerCase().endsWith(extension))
    throw new UsageError(`${SAVE.name} ${key} needs a name that ends in ${extension}`);
  if (extension === ".png") {
    if (!isShaderLaunch(launch) || launch.grid) throw new UsageError(`${SAVE.name}: only a pixel shader has ${key}`);
    return { path, content: (result) => pngOf(launch, key, result) };
  }
  const argument = bufferAt(SAVE, launch.args, key);
  return { path, content: ({ buffers }) => writeNpy(argument.buffer, buffers[Number(key)]!, shapes.get(argument)) };
}

/** Checks the flags before anything runs. */
export function savedFiles(line: CommandLine, launches: readonly (Launch | ShaderLaunch)[]): Saved[] {
  if (line.has(SAVE) && launches.length > 1)
    throw new UsageError(`${SAVE.name} takes one launch, but the file has ${launches.length}`);
  const saved = line.all(SAVE).map((each) => savedOf(launches[0], ...splitPair(SAVE, each)));
  const taken = new Set(arrayFiles(line).map(fileIdentity));
  for (const { path } of saved) {
    if (taken.has(fileIdentity(path)))
      throw new UsageError(`${SAVE.name} would replace ${path}, which this run uses`, "name another file");
    taken.add(fileIdentity(path));
  }
  return saved;
}
