// Says why one value is divergent: the shortest chain to it from a source of divergence.
import { matchOf } from "../analysis/regions/markers.ts";
import { Cause } from "../analysis/uniformity.ts";
import {
  analyzeSource,
  type DivergenceReason,
  REASON_KINDS,
  type UniformityOptions,
} from "../analysis/uniformity-report.ts";
import { WavecError } from "../error.ts";
import type { Value } from "../ir/body.ts";
import type { FunctionSymbol, Module, SourceLine, Spellings } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { readModule } from "../ir/read.ts";
import { PathFinder, type Step } from "./divergence-paths.ts";

export interface ChainStep {
  /** How it follows from the step before. */
  kind: DivergenceReason["kind"];
  /** The same in words. */
  why: string;
  /** The argument or instruction, as the source spells it. */
  text: string;
  line: number;
  /** Where debug information places it in the front end's source. */
  source: SourceLine | null;
}

export interface Explanation {
  function: string;
  text: string;
  line: number;
  divergent: boolean;
  /** From a source of divergence to the value itself. Empty if that is uniform. */
  chain: ChainStep[];
}

export interface ExplainOptions extends UniformityOptions {
  /** Look only in the function of this name. */
  function?: string;
}

/** `subject` is a name such as `%x`, or the number of a line. There is one answer for each value that it fits. */
export function explain(
  source: string | Uint8Array,
  subject: string | number,
  options: ExplainOptions = {},
): Explanation[] {
  const module = readModule(source);
  const wanted = typeof subject === "string" ? bareName(subject) : subject;
  let symbols = module.globals.filter(
    (symbol): symbol is FunctionSymbol => symbol.kind === "function" && symbol.isDefinition,
  );
  if (options.function !== undefined) {
    symbols = symbols.filter(({ name }) => name === options.function);
    if (symbols.length === 0) throw new WavecError(`no function @${options.function} is defined`);
  }
  if (typeof wanted === "number")
    symbols = symbols.filter(({ position }) => module.lineOf(position) <= wanted).slice(-1);
  const explanations = symbols.flatMap((symbol) => explainIn(module, symbol, wanted, options));
  if (explanations.length > 0) return explanations;
  const what = typeof wanted === "number" ? `is on line ${wanted}` : `is named %${wanted}`;
  throw new WavecError(`no argument or reachable instruction ${what}`);
}

const bareName = (name: string): string => name.replace(/^%/, "").replace(/^"(.*)"$/s, "$1");

/** An instruction's text starts with its name, and an argument's ends with it. */
export function spelledName(text: string, isArgument: boolean): string {
  return (isArgument ? /%("[^"]*"|[^\s%"]+)$/ : /^%("[^"]*"|[^\s:=]+)/).exec(text)?.[0] ?? "";
}

const nameOf = (value: Value, spellings: Spellings): string =>
  spelledName(spellings.get(value) ?? "", value.op === Op.Argument);

function explainIn(
  module: Module,
  symbol: FunctionSymbol,
  wanted: string | number,
  options: UniformityOptions,
): Explanation[] {
  const spellings: Spellings = new Map();
  const body = module.readBody(symbol, spellings);
  const place = (value: Value) => ({ text: spellings.get(value) ?? "", line: module.lineOf(value.position) });
  const fits = (value: Value): boolean =>
    typeof wanted === "number" ? place(value).line === wanted : wanted === bareName(nameOf(value, spellings));
  const values = body.params.concat(body.blocks.flatMap((block) => block.phis.concat(block.values))).filter(fits);
  if (values.length === 0 || wanted === "") return [];
  const steps = new PathFinder(body, analyzeSource(module, body, spellings, options)).run();
  const sourceLines = module.sourceLines(symbol);

  const chainTo = (last: Value): ChainStep[] => {
    const chain: ChainStep[] = [];
    for (let value: Value | null = last; value !== null && steps.has(value); value = steps.get(value)!.from) {
      const step = steps.get(value)!;
      // The branch of a region's loop has the place of the marker, and so has the test before it.
      if (step.cause === Cause.Operand && step.from!.position === value.position) continue;
      const why = describeStep(value, step, (other) => nameOf(other, spellings));
      const source = sourceLines?.(value.position) ?? null;
      chain.push({ kind: REASON_KINDS[step.cause], why, ...place(value), source });
    }
    return chain.reverse();
  };
  return values.map((value) => ({
    function: symbol.name,
    ...place(value),
    divergent: steps.has(value),
    chain: chainTo(value),
  }));
}

function describeStep(value: Value, { cause, from, carried }: Step, name: (value: Value) => string): string {
  switch (cause) {
    case Cause.Source:
      return describeSource(value);
    case Cause.Operand:
      return value.op >= Op.Jump ? `lanes part here, since it tests ${name(from!)}` : `it uses ${name(from!)}`;
    case Cause.Join:
      return "lanes meet here from different paths";
    case Cause.Temporal: {
      const own = `each has its own ${name(carried ?? from ?? value)}`;
      const cycle = from?.block?.cycle;
      return cycle && matchOf(cycle) === from.args[0]
        ? `lanes run that region in different passes, and ${own}`
        : `lanes leave the loop on different trips, and ${own}`;
    }
    case Cause.Irreducible:
      return "it is in a cycle with several entries, which the lanes that parted can run out of step";
  }
}

function describeSource({ op }: Value): string {
  switch (op) {
    case Op.Argument:
      return "an argument that is not inreg has a value for each lane";
    case Op.Load:
      return "private and flat memory can hold a value for each lane at one address";
    case Op.AtomicRmw:
    case Op.CmpXchg:
      return "an atomic answers each lane in turn";
    case Op.Call:
      return "a call can return a value for each lane";
    case Op.Intrinsic:
      return "this intrinsic gives each lane its own value";
    default:
      return "it makes a value for each lane";
  }
}

/** Each step has its place in `file`, as a compiler's messages do. */
export function printExplanations(explanations: readonly Explanation[], file: string): string {
  const placeOf = (line: number): string => (line > 0 ? `${file}:${line}` : file);
  const printStep = ({ kind, why, text, line, source }: ChainStep): string => {
    const origin = source ? ` (${source.file}:${source.line})` : "";
    return `${placeOf(line)}: ${kind}: ${why}${origin}\n    ${text}\n`;
  };
  return explanations
    .map(({ function: name, text, line, divergent, chain }) => {
      const verdict = `${placeOf(line)}: ${divergent ? "divergent" : "uniform"} in @${name}: ${text}\n`;
      return verdict + chain.map(printStep).join("");
    })
    .join("\n");
}
