// The compiled code of each shape.
import { compileLaneLoop } from "./lane-loop.ts";
import type { Shape } from "./shape.ts";
import { compileSimd } from "./simd/operation.ts";
import type { Action } from "./step.ts";

export interface Routine {
  readonly run: Action;
  /** The SIMD function that does the same, or 0. */
  readonly simd: number;
  /** That function works on a list of quads. */
  readonly needsQuads: boolean;
}

const routines = new Map<string, Routine>();

export function routineOf(shape: Shape): Routine {
  const { meaning, scalar, modifiers, sdwa, mode, clearsHalf, obeysDenormalMode, alwaysScales } = shape;
  const choices = +scalar | (+clearsHalf << 1) | (+obeysDenormalMode << 2) | (+alwaysScales << 3);
  const key = `${meaning.name} ${modifiers} ${sdwa} ${mode} ${choices}`;
  let routine = routines.get(key);
  if (routine === undefined) {
    const simd = compileSimd(shape);
    routine = {
      simd,
      needsQuads: simd !== 0 && !scalar,
      run: simd === 0 ? compileLaneLoop(shape) : compileOnFirstUse(shape),
    };
    routines.set(key, routine);
  }
  return routine;
}

/** Beside SIMD code, JavaScript is needed only for NaNs, indexed registers and traces. */
function compileOnFirstUse(shape: Shape): Action {
  let run: Action | undefined;
  return (wave, step) => {
    run ??= compileLaneLoop(shape);
    run(wave, step);
  };
}
