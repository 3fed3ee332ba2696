import { existsSync, readdirSync, readFileSync } from "node:fs";
import { type Launch, parseLaunches } from "../../src/emulator/launch.ts";
import { corpusPath } from "./environment.ts";

export interface CorpusModule {
  /** With its folder. */
  name: string;
  source: Buffer;
  launches: Launch[];
}

/** Every `stride`th module of a corpus folder, from the one at `start`. */
export function sampleModules(folder: string, stride: number, start = 0): CorpusModule[] {
  const names = readdirSync(corpusPath(folder)).filter((name) => name.endsWith(".ll"));
  return names
    .sort()
    .filter((_, index) => index % stride === start % stride)
    .map((name) => {
      const launchPath = corpusPath(folder, name.replace(/ll$/, "launch.json"));
      const launches = existsSync(launchPath) ? parseLaunches(readFileSync(launchPath, "utf8")) : [];
      return { name: `${folder}/${name}`, source: readFileSync(corpusPath(folder, name)), launches };
    });
}
