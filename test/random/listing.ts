// The generator's IR as lines of text, with the edits that the reducer makes.
import { readModule } from "../../src/ir/read.ts";
import type { Type } from "../../src/ir/types.ts";

export type Types = Map<string, Type>;

export interface TextBlock {
  label: string;
  /** Without their indent. The last is the terminator. */
  lines: string[];
}

export interface TextFunction {
  header: string;
  blocks: TextBlock[];
}

export interface Listing {
  functions: TextFunction[];
  /** The triple, variables and declarations. */
  others: string[];
}

export function parseListing(source: string): Listing {
  const listing: Listing = { functions: [], others: [] };
  for (const line of source.split("\n")) {
    const blocks = listing.functions.at(-1)?.blocks;
    if (line.startsWith("define ")) listing.functions.push({ header: line, blocks: [] });
    else if (line.startsWith("  ")) blocks!.at(-1)!.lines.push(line.trim());
    else if (/^\w+:$/.test(line)) blocks!.push({ label: `%${line.slice(0, -1)}`, lines: [] });
    else if (line !== "}" && line !== "") listing.others.push(line);
  }
  return listing;
}

const printFunction = ({ header, blocks }: TextFunction): string =>
  [header, ...blocks.map(({ label, lines }) => [`${label.slice(1)}:`, ...lines].join("\n  ")), "}"].join("\n");

/** Leaves out the functions, variables and declarations that the last function does not reach. */
export function printListing({ functions, others }: Listing): string {
  const parts = [...others, ...functions.map(printFunction)];
  const namesIn = (part: string): string[] => part.match(/@[\w.]+/g) ?? [];
  const kept = new Set([parts[0], parts.at(-1)!]);
  for (const part of kept) {
    const names = new Set(namesIn(part));
    for (const other of parts) if (names.has(namesIn(other)[0])) kept.add(other);
  }
  return `${parts.filter((part) => kept.has(part)).join("\n")}\n`;
}

export const resultOf = (line: string): string | undefined => /^(%\w+) = /.exec(line)?.[1];
export const operandsOf = (line: string): string[] => line.replace(/^%\w+ = /, "").match(/%\w+/g) ?? [];
export const targetsOf = ({ lines }: TextBlock): string[] => lines.at(-1)!.match(/(?<=label )%\w+/g) ?? [];
export const hasEffect = (line: string): boolean =>
  !resultOf(line) || /= (atomicrmw|cmpxchg|call (ccc|fastcc|.*waterfall\.(end|last)))/.test(line);

/** The types of the named values of each function. */
export function typesByFunction(source: string): Map<string, Types> {
  const module = readModule(source);
  const result = new Map<string, Types>();
  for (const symbol of module.globals) {
    if (symbol.kind !== "function" || !symbol.isDefinition) continue;
    const types: Types = new Map(symbol.paramNames.map((name, index) => [`%${name}`, symbol.valueType.members[index]]));
    for (const { position, type } of module
      .readBody(symbol)
      .blocks.flatMap((block) => [...block.phis, ...block.values])) {
      const name = resultOf(source.slice(source.lastIndexOf("\n", position), position + 20).trim());
      if (name) types.set(name, type);
    }
    result.set(symbol.name, types);
  }
  return result;
}

/** Deletes the lines that define the keys, and puts the values in their place. */
export function substitute(code: TextFunction, replacements: Map<string, string>): void {
  const resolve = (name: string): string => {
    let text = name;
    // Phis can name each other in a ring.
    for (let left = replacements.size; left > 0 && replacements.has(text); left--) text = replacements.get(text)!;
    return text;
  };
  for (const block of code.blocks) {
    const kept = block.lines.filter((line) => !replacements.has(resultOf(line)!));
    block.lines = kept.map((line) => line.replace(/%\w+/g, resolve));
  }
}

function removeUnreachable(code: TextFunction): void {
  const reached = new Set([code.blocks[0]]);
  for (const block of reached) {
    for (const target of targetsOf(block)) reached.add(code.blocks.find(({ label }) => label === target)!);
  }
  code.blocks = code.blocks.filter((block) => reached.has(block));
}

const predsOf = (code: TextFunction, { label }: TextBlock): TextBlock[] =>
  code.blocks.flatMap((pred) => targetsOf(pred).flatMap((target) => (target === label ? [pred] : [])));

/** Gives each phi one input for each edge that is left. */
function repairPhis(code: TextFunction): void {
  const replacements = new Map<string, string>();
  for (const block of code.blocks) {
    const preds = predsOf(code, block);
    block.lines = block.lines.map((line) => {
      if (!line.includes(" = phi ")) return line;
      const inputs = new Map(Array.from(line.matchAll(/\[ (.*?), (%b\d+) \]/g), ([, value, label]) => [label, value]));
      const distinct = new Set(
        preds.map(({ label }) => inputs.get(label)!).filter((value) => value !== resultOf(line)),
      );
      if (distinct.size === 1) replacements.set(resultOf(line)!, [...distinct][0]);
      return (
        line.slice(0, line.indexOf("[ ")) + preds.map(({ label }) => `[ ${inputs.get(label)}, ${label} ]`).join(", ")
      );
    });
  }
  substitute(code, replacements);
}

function mergeBlocks(code: TextFunction): void {
  for (const block of code.blocks.slice(1)) {
    const [pred, ...others] = predsOf(code, block);
    if (others.length || targetsOf(pred).length > 1) continue;
    pred.lines.splice(-1, 1, ...block.lines);
    code.blocks = code.blocks.filter((other) => other !== block);
    substitute(code, new Map([[block.label, pred.label]]));
  }
}

function removeUnused(code: TextFunction): void {
  const lines = code.blocks.flatMap((block) => block.lines);
  const definitions = new Map(lines.map((line) => [resultOf(line), line]));
  const live = new Set(lines.filter(hasEffect));
  for (const line of live) for (const name of operandsOf(line)) live.add(definitions.get(name) ?? line);
  for (const block of code.blocks) block.lines = block.lines.filter((line) => live.has(line));
}

/** Makes a function valid again after an edit. */
export function repair(code: TextFunction): void {
  removeUnreachable(code);
  repairPhis(code);
}

/** Drops what an edit left useless. */
export function tidy(code: TextFunction): void {
  mergeBlocks(code);
  removeUnused(code);
}
