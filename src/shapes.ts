// Keeps the compiler and the assembler warm through a pause.
//
// V8 collects hard once a process is idle. A class with no instance left then loses its hidden class, and with that all
// the optimized code that knew it. So one instance of each class stays, from the first small job that makes one.

/** Of source and output together. A sample holds on to much of the job that it came from. */
const MOST_BYTES = 512 * 1024;

/** By class. `scripts/keep-shapes.mjs` adds it to a bundle, whose constructors then fill the slots that are null. */
declare const SHAPE_SAMPLES: (object | null | undefined)[];

export function keepingShapes<Result>(
  sourceBytes: number,
  job: () => Result,
  bytesOf: (result: Result) => number,
): Result {
  if (typeof SHAPE_SAMPLES === "undefined" || sourceBytes > MOST_BYTES) return job();
  const open: number[] = [];
  for (let index = 0; index < SHAPE_SAMPLES.length; index++) {
    if (SHAPE_SAMPLES[index] !== undefined) continue;
    SHAPE_SAMPLES[index] = null;
    open.push(index);
  }
  let isSmall = false;
  try {
    const result = job();
    isSmall = sourceBytes + bytesOf(result) <= MOST_BYTES;
    return result;
  } finally {
    for (const index of open) if (!isSmall || SHAPE_SAMPLES[index] === null) SHAPE_SAMPLES[index] = undefined;
  }
}
