// The compiled code of each shape.
import { compileLaneLoop } from "./lane-loop.ts";
import { REGISTERS, Slot } from "./registers.ts";
import type { Shape } from "./shape.ts";
import { compileSimdLoop, runLoop } from "./simd/lane-loop.ts";
import type { Action, Step } from "./step.ts";
import type { Wave } from "./wave.ts";

export interface Routine {
  readonly run: Action;
  /** What `runSimd` needs in its step. */
  readonly loop: number;
}

const routines = new Map<string, Routine>();
/** By loop: its shape, and once a loop has given up, the code that does one lane at a time. */
const fallbacks: { shape: Shape; run: Action | null }[] = [];

export function routineOf(shape: Shape): Routine {
  const { meaning, scalar, modifiers, sdwa, mode, clearsHalf, obeysDenormalMode, alwaysScales } = shape;
  const choices = +scalar | (+clearsHalf << 1) | (+obeysDenormalMode << 2) | (+alwaysScales << 3);
  const key = `${meaning.name} ${modifiers} ${sdwa} ${mode} ${choices}`;
  let routine = routines.get(key);
  if (routine === undefined) {
    const loop = compileSimdLoop(shape);
    if (loop !== 0) fallbacks[loop] = { shape, run: null };
    routine = { loop, run: loop === 0 ? compileLaneLoop(shape) : runSimd };
    routines.set(key, routine);
  }
  return routine;
}

export function runSimd(wave: Wave, step: Step): void {
  const { base } = wave;
  if (step.hasConstants) {
    const slots = base + Slot.Constants;
    REGISTERS[slots] = step.constant0;
    REGISTERS[slots + 1] = step.constantHigh0;
    REGISTERS[slots + 2] = step.constant1;
    REGISTERS[slots + 3] = step.constantHigh1;
    REGISTERS[slots + 4] = step.constant2;
    REGISTERS[slots + 5] = step.constantHigh2;
  }
  const { loop, exec, dst, sdst, source0, source1, source2 } = step;
  if (runLoop(loop, wave.halves, base, exec, dst, sdst, source0, source1, source2) !== 0) finishLanes(wave, step);
}

function finishLanes(wave: Wave, step: Step): void {
  const fallback = fallbacks[step.loop];
  const { exec } = step;
  fallback.run ??= compileLaneLoop(fallback.shape);
  step.exec = Slot.Unfinished;
  fallback.run(wave, step);
  step.exec = exec;
}
