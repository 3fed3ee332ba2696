import { WavecError } from "../error.ts";
import { resolveTarget } from "../isa/target.ts";
import { type CommandLine, UsageError } from "./flags.ts";
import { editDistance } from "./suggestions.ts";
import { CPU, FEATURES } from "./table.ts";

/** The features that people type. Drivers pass many more of LLVM's, which are passed over. */
const TYPED_FEATURES = ["wavefrontsize32", "wavefrontsize64", "xnack", "sramecc", "cumode", "tgsplit"];

/** Passing over a misspelt one would give code for another mode than the one asked for. */
function refuseMisspeltFeature(word: string): void {
  const name = word.trim().replace(/^\+/, "");
  if (TYPED_FEATURES.includes(name) || name.startsWith("-")) return;
  const guess = name.toLowerCase().replace(/^wave\D*/, "wavefrontsize");
  const meant = TYPED_FEATURES.find((each) => editDistance(guess.slice(0, 80), each) <= 1);
  if (meant) throw new UsageError(`unknown feature ${name}`, `did you mean +${meant}?`);
}

/** A chip that wavec doesn't know is the command line's fault, not the input's. */
export function targetOptions(line: CommandLine): { cpu: string | undefined; features: string | undefined } {
  const [cpu, features] = [line.get(CPU) || undefined, line.get(FEATURES)];
  features?.split(",").forEach(refuseMisspeltFeature);
  try {
    if (cpu) resolveTarget(cpu, features);
  } catch (error) {
    throw error instanceof WavecError ? new UsageError(error.message, error.hint) : error;
  }
  return { cpu, features };
}
