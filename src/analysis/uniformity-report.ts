import { WavecError } from "../error.ts";
import type { Block, Body, Cycle, Value } from "../ir/body.ts";
import type { FunctionSymbol, Module, Spellings } from "../ir/module.ts";
import { readModule } from "../ir/read.ts";
import { maxWorkGroupSize, requiredWorkGroupSize } from "../ir/work-group.ts";
import { resolveTarget, type Target } from "../isa/target.ts";
import { formRegions } from "./regions/form.ts";
import { hasMarkers } from "./regions/markers.ts";
import { analyzeUniformity, Cause } from "./uniformity.ts";
import { type WaveShape, waveShapeOf } from "./wave-shape.ts";

export interface DivergenceReason {
  /**
   * "source": it has a value for each lane by nature. "operand": an operand is divergent. "join": it is a phi where the
   * lanes of a divergent branch meet. "temporal": an operand comes from a cycle that lanes leave on different trips.
   * "irreducible": it is in a cycle with several entries, where LLVM leaves open which lanes run together.
   */
  kind: "source" | "operand" | "join" | "temporal" | "irreducible";
  /** That operand or that branch. */
  from: { text: string; line: number } | null;
}

/** An argument or an instruction. */
export interface UniformityFact {
  /** As the source spells it. */
  text: string;
  line: number;
  divergent: boolean;
  reason: DivergenceReason | null;
}

export interface BlockUniformity {
  name: string;
  line: number;
  definitions: UniformityFact[];
  terminator: UniformityFact;
  /** The names of the blocks that it branches to, in the order of its operands. */
  successors: string[];
}

export interface CycleUniformity {
  /** 1 for an outermost cycle. */
  depth: number;
  /** The header first. */
  entries: string[];
  /** The other blocks, but for those of the cycles within it. */
  blocks: string[];
  divergentExit: boolean;
}

export interface FunctionUniformity {
  name: string;
  line: number;
  arguments: UniformityFact[];
  /** The reachable ones, in source order. */
  blocks: BlockUniformity[];
  cycles: CycleUniformity[];
}

export interface UniformityReport {
  functions: FunctionUniformity[];
}

export interface UniformityOptions {
  /** Without one, the function's "target-cpu" is used; without that, the answer holds for any chip before gfx1250. */
  cpu?: string;
  features?: string;
}

/** Says which values can differ between the lanes of a wave, and why. */
export function uniformity(source: string | Uint8Array, options: UniformityOptions = {}): UniformityReport {
  const module = readModule(source);
  const functions: FunctionUniformity[] = [];
  for (const symbol of module.globals) {
    if (symbol.kind === "function" && symbol.isDefinition) functions.push(describeFunction(module, symbol, options));
  }
  return { functions };
}

export const REASON_KINDS = {
  [Cause.Source]: "source",
  [Cause.Operand]: "operand",
  [Cause.Join]: "join",
  [Cause.Temporal]: "temporal",
  [Cause.Irreducible]: "irreducible",
} as const;

/** Why the analysis found each divergent value to be so. */
export type Causes = Map<Value, { cause: Cause; culprit: Value | null }>;

/** Analyses a body as its source has it. That forms its regions, which splits blocks and adds cycles. */
export function analyzeSource(module: Module, body: Body, spellings: Spellings, options: UniformityOptions): Causes {
  const causes: Causes = new Map();
  const shape = waveShapeOf(module, body.symbol, targetOf(body.symbol, options));
  if (hasMarkers(body)) formKeepingSpellings(body, module, shape, spellings);
  if (hasOneLane(module, body.symbol)) for (const cycle of body.cycles) cycle.divergentExit = false;
  else analyzeUniformity(body, shape, (value, cause, culprit) => causes.set(value, { cause, culprit }));
  return causes;
}

function describeFunction(module: Module, symbol: FunctionSymbol, options: UniformityOptions): FunctionUniformity {
  const spellings: Spellings = new Map();
  const body = module.readBody(symbol, spellings);
  const place = (item: Value | Block) => ({ text: spellings.get(item) ?? "", line: module.lineOf(item.position) });
  const nameOf = (block: Block): string => place(block).text;
  // The source's own blocks and cycles are noted before regions are formed.
  const blocks = body.blocks
    .toSorted((a, b) => a.position - b.position)
    .map((block) => ({ block, values: block.phis.concat(block.values), successors: block.succs.map(nameOf) }));
  const cycles = describeCycles(body, nameOf);
  const causes = analyzeSource(module, body, spellings, options);
  const fact = (value: Value): UniformityFact => {
    const found = causes.get(value);
    const reason = found ? { kind: REASON_KINDS[found.cause], from: found.culprit && place(found.culprit) } : null;
    return { ...place(value), divergent: reason !== null, reason };
  };
  const describeBlock = ({ block, values, successors }: (typeof blocks)[number]): BlockUniformity => ({
    name: nameOf(block),
    line: place(block).line,
    definitions: values.slice(0, -1).map(fact),
    terminator: fact(values[values.length - 1]),
    successors,
  });
  return {
    name: symbol.name,
    line: module.lineOf(symbol.position),
    arguments: body.params.map(fact),
    blocks: blocks.map(describeBlock),
    cycles: [...cycles].map(([{ header }, cycle]) => ({ ...cycle, divergentExit: header.cycle!.divergentExit })),
  };
}

/** What a region adds is spelled as the instruction that it stands for. */
function formKeepingSpellings(body: Body, module: Module, shape: WaveShape, spellings: Spellings): void {
  const instructions = (): Value[] => body.blocks.flatMap((block) => block.values);
  const byPosition = new Map(instructions().map((value) => [value.position, spellings.get(value)]));
  formRegions(body, module, shape);
  for (const value of instructions())
    if (!spellings.has(value)) spellings.set(value, byPosition.get(value.position) ?? "");
}

function targetOf({ attributes }: FunctionSymbol, options: UniformityOptions): Target | null {
  const features = [attributes.get("target-features"), options.features].filter(Boolean).join();
  if (options.cpu) return resolveTarget(options.cpu, features);
  try {
    return resolveTarget(attributes.get("target-cpu") ?? "", features);
  } catch (error) {
    // The analysis needs no chip, so a function may name none, or one that wavec does not know.
    if (error instanceof WavecError) return null;
    throw error;
  }
}

function hasOneLane(module: Module, symbol: FunctionSymbol): boolean {
  return maxWorkGroupSize(symbol) === 1 || requiredWorkGroupSize(module, symbol)?.every((size) => size === 1) === true;
}

function describeCycles(body: Body, nameOf: (block: Block) => string): Map<Cycle, CycleUniformity> {
  const described = new Map(
    body.cycles.map((cycle) => {
      const { depth, divergentExit } = cycle;
      return [cycle, { depth, entries: [], blocks: [], divergentExit } as CycleUniformity];
    }),
  );
  for (const block of body.blocks) {
    for (let cycle = block.cycle; cycle !== null; cycle = cycle.parent) {
      const isEntry = block.preds.some((pred) => !cycle.contains(pred));
      if (isEntry || cycle === block.cycle) described.get(cycle)![isEntry ? "entries" : "blocks"].push(nameOf(block));
      if (!isEntry) break;
    }
  }
  return described;
}

/** The report in the layout of `opt -passes='print<uniformity>'`. */
export function printUniformity(report: UniformityReport): string {
  return report.functions
    .flatMap((item) => [`UniformityInfo for function '${item.name}':`, ...functionLines(item), ""].join("\n"))
    .join("");
}

function functionLines({ arguments: args, blocks, cycles }: FunctionUniformity): string[] {
  const isDivergent = (fact: UniformityFact): boolean => fact.divergent;
  const varies = (block: BlockUniformity): boolean => block.terminator.divergent || block.definitions.some(isDivergent);
  if (!args.some(isDivergent) && !blocks.some(varies)) return ["ALL VALUES UNIFORM"];
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [title].concat(lines) : []);
  const cycleLine = ({ depth, entries, blocks: others }: CycleUniformity): string =>
    [`  depth=${depth}: entries(${entries.join(" ")})`].concat(others).join(" ");
  const line = (fact: UniformityFact): string => `${fact.divergent ? "  DIVERGENT:" : "            "}   ${fact.text}`;
  return [
    section(
      "DIVERGENT ARGUMENTS:",
      args.filter(isDivergent).map((fact) => `  DIVERGENT: ${fact.text}`),
    ),
    section("CYCLES WITH DIVERGENT EXIT:", cycles.filter((cycle) => cycle.divergentExit).map(cycleLine)),
    blocks.flatMap((block) =>
      ["", `BLOCK ${block.name}`, "DEFINITIONS"].concat(
        block.definitions.map(line),
        "TERMINATORS",
        line(block.terminator),
        "END BLOCK",
      ),
    ),
  ].flat();
}
