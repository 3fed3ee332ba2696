import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type * as Library from "../src/index.ts";

// The bundle is what users run; the sources are slower through tsx.
export const wavec: typeof Library = await import(new URL("../dist/index.mjs", import.meta.url).href);

export interface Job {
  name: string;
  path: string;
  source: Buffer;
  cpu: string;
}

export interface Settings {
  /** The best of this many times counts. */
  runs: number;
  warmMs: number;
}

function compiles({ name, source, cpu }: Job): boolean {
  try {
    wavec.compile(source, { cpu, filetype: "obj" });
    return true;
  } catch (error) {
    if (!(error instanceof wavec.WavecError)) throw error;
    console.log(`left out ${name}: ${error.message}`);
    return false;
  }
}

/** Of each path, a file or a folder, every `every`th .ll file that matches and that wavec compiles. */
export function findJobs(paths: string[], only: RegExp, every: number, cpu: string): Job[] {
  const filesOf = (path: string): string[] =>
    (statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path])
      .filter((file) => file.endsWith(".ll") && only.test(basename(file)))
      .sort()
      .filter((_, index) => index % every === 0);
  const jobOf = (path: string): Job => {
    return { name: basename(path), path, source: readFileSync(path), cpu: /\.(gfx\w+)\.ll$/.exec(path)?.[1] ?? cpu };
  };
  return paths.flatMap(filesOf).map(jobOf).filter(compiles);
}

export async function fastest(count: number, action: () => unknown): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  for (let run = 0; run < count; run++) {
    const start = performance.now();
    await action();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** Each action's best time, after they have all run by turns for `warmMs`. */
export async function timeEach(actions: (() => unknown)[], { runs, warmMs }: Settings): Promise<number[]> {
  for (const end = performance.now() + warmMs; performance.now() < end; ) for (const action of actions) await action();
  const times: number[] = [];
  for (const action of actions) times.push(await fastest(runs, action));
  return times;
}

export const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
export const geometricMean = (numbers: number[]): number => Math.exp(sum(numbers.map(Math.log)) / numbers.length);
export const cell = (value: number): string => (Number.isNaN(value) ? "-" : value.toFixed(2)).padStart(11);
export const heading = (...titles: string[]): string => `\n${titles.map((title) => title.padStart(11)).join("")}`;
