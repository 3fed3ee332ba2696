import { WavecError } from "../error.ts";
import { resolveTarget } from "../isa/target.ts";
import { type CommandLine, UsageError } from "./flags.ts";
import { CPU, FEATURES } from "./table.ts";

/** A chip that wavec doesn't know is the command line's fault, not the input's. */
export function targetOptions(line: CommandLine): { cpu: string | undefined; features: string | undefined } {
  const [cpu, features] = [line.get(CPU) || undefined, line.get(FEATURES)];
  try {
    if (cpu) resolveTarget(cpu, features);
  } catch (error) {
    throw error instanceof WavecError ? new UsageError(error.message, error.hint) : error;
  }
  return { cpu, features };
}
