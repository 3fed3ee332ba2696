// Fits V8's optimizer to a process that will soon end.

let mayTune = false;

/** Flags are part of a code cache's checksum, so a process that saves or loads one later must leave them alone. */
export function allowTuning(): void {
  mayTune = true;
}

export function tuneFor(inputBytes: number): void {
  if (!mayTune || inputBytes < 0 || !process.env.F) return;
  const { setFlagsFromString }: typeof import("node:v8") = require("node:v8");
  for (const flag of process.env.F.split(" ")) setFlagsFromString(flag);
}
