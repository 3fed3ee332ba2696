// What the editor needs to shade divergent values.
import { type FunctionUniformity, uniformity } from "../../src/index.ts";
import { spelledName } from "../../src/report/explain.ts";
import type { FunctionShading, Input } from "../protocol.ts";

/** The graph is asked for right after the shading. */
let latest: { source: Input["source"]; target: string; functions: FunctionUniformity[] } | null = null;

export function analyze({ source, options: { cpu, features } }: Input): FunctionUniformity[] {
  const target = `${cpu} ${features}`;
  if (latest?.source !== source || latest.target !== target)
    latest = { source, target, functions: uniformity(source, { cpu, features }).functions };
  return latest.functions;
}

export function shade(input: Input): FunctionShading[] {
  return analyze(input).map(({ name, line, arguments: args, blocks }) => {
    const parameters = args.filter(({ divergent }) => divergent).map(({ text }) => spelledName(text, true));
    const results = blocks
      .flatMap(({ definitions }) => definitions.filter(({ divergent }) => divergent))
      .map(({ text }) => spelledName(text, false));
    const branches = blocks.filter(({ terminator, successors }) => terminator.divergent && successors.length > 1);
    return {
      name,
      line,
      divergentNames: new Set(parameters.concat(results)),
      divergentBranchLines: new Set(branches.map(({ terminator }) => terminator.line)),
    };
  });
}
