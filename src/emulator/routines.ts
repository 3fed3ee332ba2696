// The compiled code of each shape.
import { HEAP } from "./core/heap.ts";
import { Field, type Finisher } from "./core/records.ts";
import { compileLaneLoop, type LaneLoop } from "./lane-loop.ts";
import { Slot } from "./registers.ts";
import type { Shape } from "./shape.ts";
import { compileSimd } from "./simd/operation.ts";
import type { Wave } from "./wave.ts";

export class Routine implements Finisher {
  /** The SIMD function, or 0. */
  readonly simd: number;
  /** That function works on a list of quads. */
  readonly needsQuads: boolean;
  private readonly shape: Shape;
  /** Beside SIMD code, JavaScript is needed only for NaNs and indexed registers. */
  private loop: LaneLoop | null = null;

  constructor(shape: Shape) {
    this.shape = shape;
    this.simd = compileSimd(shape);
    this.needsQuads = this.simd !== 0 && !shape.scalar;
  }

  /** Runs a record in JavaScript, for the lanes of the mask at a place. */
  run(wave: Wave, record: number, exec: number): void {
    this.loop ??= compileLaneLoop(this.shape);
    this.loop(record, wave.base, wave.halves, exec);
  }

  finish(wave: Wave, record: number): void {
    this.run(wave, record, this.simd === 0 ? HEAP[record + Field.Exec] : Slot.Unfinished);
  }
}

const routines = new Map<string, Routine>();

export function routineOf(shape: Shape): Routine {
  const { meaning, scalar, modifiers, sdwa, mode, clearsHalf, obeysDenormalMode, alwaysScales } = shape;
  const choices = +scalar | (+clearsHalf << 1) | (+obeysDenormalMode << 2) | (+alwaysScales << 3);
  const key = `${meaning.name} ${modifiers} ${sdwa} ${mode} ${choices}`;
  if (!routines.has(key)) routines.set(key, new Routine(shape));
  return routines.get(key)!;
}
