// The generator's programs after LLVM's optimizer, which gives them the shapes and flags of real input.
import type { Feature } from "../random/generator/features.ts";
import type { GeneratorOptions } from "../random/generator/index.ts";
import { Random } from "../random/generator/random.ts";
import { type Attempt, generated, withExpectations } from "../random/trial.ts";
import { llvm } from "../support/environment.ts";

/** LLVM has no waterfall markers, is free to change which lanes run together, and takes a null for a private pointer. */
const UNSAFE: Feature[] = ["regions", "cross-lane", "pointers"];
const PIPELINES = ["default<O1>", "default<O2>", "default<O3>", "default<Oz>", "sroa,instcombine<no-verify-fixpoint>"];

export function optAttempts(
  seed: number,
  chips: readonly string[],
  { without = [], size }: GeneratorOptions,
): Attempt[] {
  const original = generated(seed, chips, { without: [...without, ...UNSAFE], size });
  const { subject, settings } = original;
  const flags = ["-S", `-mcpu=${settings.cpu}`, `-passes=${new Random(seed).pick(PIPELINES)}`];
  const source = String(llvm("opt", flags, subject.source));
  return [{ subject: { source, launch: withExpectations(original), oracle: "launch" }, settings }];
}
