// `wavec run A --against B`.
import { type CompareOptions, type Costs, type Coverage, compare, type KernelComparison } from "../compare/index.ts";
import { counted } from "../words.ts";
import { print, printJson } from "./files.ts";
import type { CommandLine } from "./flags.ts";
import { printable } from "./messages.ts";
import { FEATURES, JSON_REPORT, SEED, STACK_BYTES, STEP_LIMIT, TRIES } from "./table.ts";

const SHOWN_MESSAGES = 5;

const share = ({ executed, instructions }: Coverage): string =>
  `${Math.floor((100 * executed) / Math.max(instructions, 1))}% of ${counted(instructions, "instruction")} executed`;

const costs = ({ cost, referenceCost }: Costs): string =>
  `ran ${counted(cost.instructions, "instruction")} in ${counted(cost.cycles, "cycle")}; ` +
  `the reference ran ${referenceCost.instructions} in ${referenceCost.cycles}`;

function describe(kernel: KernelComparison): string {
  const { name, compared, discarded, reason, disagreements } = kernel;
  if (compared === 0) return `NOT COMPARED  ${name}: no launch suits the reference\n  ${reason}`;
  const launches = `${compared} of ${compared + discarded} launches compared`;
  if (disagreements.length === 0) return `same  ${name}: ${launches}, ${share(kernel)}\n  ${costs(kernel)}`;
  const messages = [...new Set(disagreements.flatMap((each) => each.messages))].slice(0, SHOWN_MESSAGES);
  const lines = [...messages, `${disagreements.length} of them failed; --json has each as a launch`];
  return `DIFFERENT  ${name}: ${launches}, ${share(kernel)}\n  ${lines.join("\n  ")}`;
}

export function compareAndReport(
  code: Uint8Array,
  reference: Uint8Array,
  given: Pick<CompareOptions, "launches" | "source">,
  line: CommandLine,
): boolean {
  const comparison = compare(code, reference, {
    seed: line.integer(SEED),
    tries: line.integer(TRIES),
    stepLimit: line.integer(STEP_LIMIT),
    stackBytes: line.integer(STACK_BYTES),
    features: line.get(FEATURES),
    ...given,
  });
  if (line.has(JSON_REPORT)) printJson(comparison);
  else print(`${printable(comparison.kernels.map(describe).join("\n"))}\n`);
  return comparison.passed;
}
