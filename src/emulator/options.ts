import { WavecError } from "../error.ts";
import type { FunctionMap } from "../report/code-map.ts";

export interface RunOptions {
  /** Decides the order of waves and the noise. 0 by default. */
  seed?: number;
  /** How many instructions, waits and hints included, all waves together may run. */
  stepLimit?: number;
  /** Bytes a lane on top of the fixed scratch, for a kernel whose stack is dynamic. */
  stackBytes?: number;
  /** Races on LDS are no findings. */
  allowRaces?: boolean;
  /** What `compile` returned with `map: true`. Findings, errors and the profile then name lines of the IR. */
  map?: readonly FunctionMap[];
  /** Gets a line for each instruction that a wave runs, with what it wrote. */
  trace?: (line: string) => void;
  /** Only this wave is traced. Waves count from 0, through one work-group after another. */
  traceWave?: number;
  /** Counts how often each instruction runs, and with how many lanes. */
  profile?: boolean;
  /** Is called after every million instructions or so. */
  progress?: (progress: Progress) => void;
}

export interface Progress {
  /** Work-groups that have ended, of all that the launch has. */
  groupsDone: number;
  groups: number;
  instructions: number;
}

type Rule = [wanted: string, holds: (value: unknown) => boolean];

const COUNT: Rule = ["an integer that is not negative", (value) => Number.isSafeInteger(value) && Number(value) >= 0];
const SWITCH: Rule = ["true or false", (value) => typeof value === "boolean"];
const CALLBACK: Rule = ["a function", (value) => typeof value === "function"];

const RULES: Record<keyof RunOptions, Rule> = {
  seed: COUNT,
  stepLimit: COUNT,
  stackBytes: COUNT,
  allowRaces: SWITCH,
  map: [
    "the map from compile",
    (value) => Array.isArray(value) && value.every((fn) => Array.isArray(fn?.instructions)),
  ],
  trace: CALLBACK,
  traceWave: COUNT,
  profile: SWITCH,
  progress: CALLBACK,
};

export function validateOptions(options: RunOptions): void {
  if (typeof options !== "object" || options === null) throw new WavecError("the options must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || !Object.hasOwn(RULES, name)) continue;
    const [wanted, holds] = RULES[name as keyof RunOptions];
    if (!holds(value)) throw new WavecError(`${name} must be ${wanted}, but is ${String(value).slice(0, 40)}`);
  }
}
