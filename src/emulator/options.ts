import { CALLBACK, COUNT, type Rules, SWITCH } from "../arguments.ts";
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

export const RUN_RULES: Rules<RunOptions> = {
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
