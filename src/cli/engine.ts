// Fits V8 to a process that compiles a little and ends.

/** V8 complains of flags that it doesn't know. These were measured on Node 20; later ones have a faster optimizer. */
const TUNED_ENGINE = "11.3.";
const SHORT_RUN_FLAGS = [
  // Optimize later and less: most optimized code would arrive too late to repay its making.
  "--interrupt-budget=500000",
  "--no-turbo-inlining",
  // V8 would start a full collection of a heap that is nearly all alive.
  "--no-incremental-marking",
];
/** Less input doesn't repay loading node:v8, and more is worth optimizing in full. */
const SHORT_RUN_BYTES = { least: 16_000, most: 3_000_000 };

let mayTune = false;

/** Flags are part of a code cache's checksum, so a process that saves or loads one later must leave them alone. */
export function allowTuning(): void {
  mayTune = process.versions.v8.startsWith(TUNED_ENGINE);
}

export function tuneFor(inputBytes: number): void {
  if (!mayTune || inputBytes < SHORT_RUN_BYTES.least || inputBytes > SHORT_RUN_BYTES.most) return;
  const { setFlagsFromString }: typeof import("node:v8") = require("node:v8");
  for (const flag of SHORT_RUN_FLAGS) setFlagsFromString(flag);
}
