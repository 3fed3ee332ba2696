import type { Assembler, Directive } from "./assembler.ts";
import { Scanner } from "./scanner.ts";
import { firstWord } from "./source.ts";

/** Conditional assembly, repetition and macros. */

export interface Macro {
  /** With their defaults; null for one that is required. */
  parameters: Map<string, string | null>;
  /** The last parameter takes all the arguments that are left. */
  variadic: boolean;
  body: Scanner[];
}

const REPETITIONS = [".rept", ".rep", ".irp"];

function isDefined(assembler: Assembler, line: Scanner): boolean {
  const symbol = assembler.symbols.find(line.name());
  return symbol !== undefined && (symbol.isDefined || symbol.isAssigned);
}

const sameArguments = (line: Scanner): boolean => new Set(splitArguments(line.rest())).size === 1;

const CONDITIONS: Record<string, (assembler: Assembler, line: Scanner) => boolean> = {
  ".if": (assembler, line) => assembler.constant(line) !== 0n,
  ".ifne": (assembler, line) => assembler.constant(line) !== 0n,
  ".ifeq": (assembler, line) => assembler.constant(line) === 0n,
  ".ifdef": isDefined,
  ".ifndef": (assembler, line) => !isDefined(assembler, line),
  ".ifb": (_, line) => line.rest() === "",
  ".ifnb": (_, line) => line.rest() !== "",
  ".ifc": (_, line) => sameArguments(line),
  ".ifnc": (_, line) => !sameArguments(line),
};

const CONDITIONALS = Object.keys(CONDITIONS);

function conditional(assembler: Assembler, opener: Scanner, directive: string): void {
  let taken = CONDITIONS[directive](assembler, opener);
  const lines = assembler.source.block(opener, [".endif"], CONDITIONALS);
  let start = 0;
  let end = 0;
  for (let depth = 0; end < lines.length; end++) {
    const line = lines[end];
    const word = firstWord(line);
    if (CONDITIONALS.includes(word)) depth++;
    if (word === ".endif") depth--;
    if (depth > 0 || (word !== ".else" && word !== ".elseif")) continue;
    if (taken) break;
    line.position = 0;
    line.name();
    taken = word === ".else" || assembler.constant(line) !== 0n;
    line.expectEnd();
    start = end + 1;
  }
  if (taken) assembler.source.insert(opener, lines.slice(start, end));
}

/** Splits at commas outside brackets and strings; with no such comma, at blanks that no operator is next to. */
function splitArguments(text: string): string[] {
  const splitAt = (separator: RegExp): string[] => {
    const parts = [""];
    let depth = 0;
    for (const [token] of text.matchAll(/"[^"]*"|\s*[-+*/%&|^<>=]+\s+|\s+|[\w.$]+|./g)) {
      if (token === "(" || token === "[") depth++;
      if (token === ")" || token === "]") depth--;
      if (depth === 0 && separator.test(token)) parts.push("");
      else parts[parts.length - 1] += token;
    }
    return parts.map((part) => part.trim());
  };
  if (text === "") return [];
  const parts = splitAt(/^,$/);
  return parts.length > 1 ? parts : splitAt(/^\s+$/);
}

/** Replaces each `\name`. `\@` counts expansions, and `\()` ends a name. */
function substitute(assembler: Assembler, cause: Scanner, body: Scanner[], values: Map<string, string>): Scanner[] {
  const count = String(assembler.expansions++);
  return body.map(({ text, line }) => {
    const replaced = text.replace(/\\(@|\(\)|[\w$]+)/g, (match, name: string) => {
      const value = name === "@" ? count : name === "()" ? "" : (values.get(name) ?? match);
      assembler.source.charge(cause, 0, value.length);
      return value;
    });
    return new Scanner(replaced, line);
  });
}

export function expandMacro(assembler: Assembler, line: Scanner, { parameters, variadic, body }: Macro): void {
  const start = line.position;
  const names = [...parameters.keys()];
  const given = splitArguments(line.rest());
  if (variadic) given.push(given.splice(names.length - 1).join(", "));
  if (given.length > names.length) throw line.error(`this macro takes ${names.length} arguments`, start);
  const values = new Map<string, string>();
  given.forEach((argument, index) => {
    const [, name, value] = /^([\w$]+)\s*=(?!=)(.*)/.exec(argument) ?? [];
    if (parameters.has(name)) values.set(name, value.trim());
    else if (argument !== "") values.set(names[index], argument.replace(/^"(.*)"$/, "$1"));
  });
  for (const [name, initial] of parameters) {
    if (values.has(name)) continue;
    if (initial === null) throw line.error(`the argument ${name} is required`, start);
    values.set(name, initial);
  }
  assembler.source.insert(line, substitute(assembler, line, body, values));
}

function defineMacro(assembler: Assembler, line: Scanner): void {
  const name = line.name();
  if (assembler.macros.has(name)) throw line.error(`the macro ${name} is already defined`);
  const parameters = new Map<string, string | null>();
  let variadic = false;
  for (line.take(","); line.peek() !== ""; line.take(",")) {
    const parameter = line.name();
    const qualifier = line.take(":") ? line.name() : "";
    const initial = line.take("=") ? (line.match(/[^\s,]+/y) ?? "") : "";
    parameters.set(parameter, qualifier === "req" ? null : initial);
    variadic = qualifier === "vararg";
  }
  const body = assembler.source.block(line, [".endm", ".endmacro"], [".macro"]);
  assembler.macros.set(name, { parameters, variadic, body });
}

function repeat(assembler: Assembler, line: Scanner): void {
  const count = assembler.count(line);
  assembler.source.insert(line, assembler.source.block(line, [".endr"], REPETITIONS), count);
}

function repeatForEach(assembler: Assembler, line: Scanner): void {
  const name = line.name();
  line.expect(",");
  const values = splitArguments(line.rest());
  const body = assembler.source.block(line, [".endr"], REPETITIONS);
  assembler.source.charge(line, values.length * body.length, 0);
  const lines = values.flatMap((value) => substitute(assembler, line, body, new Map([[name, value]])));
  assembler.source.insert(line, lines);
}

export const MACRO_DIRECTIVES: Record<string, Directive> = {
  ...Object.fromEntries(CONDITIONALS.map((name) => [name, conditional])),
  ".macro": defineMacro,
  ".purgem": (assembler, line) => assembler.macros.delete(line.name()),
  ".rept": repeat,
  ".rep": repeat,
  ".irp": repeatForEach,
  ".end": (assembler) => assembler.source.stop(),
  ".error": (_, line) => {
    const start = line.position;
    throw line.error(line.peek() === "" ? ".error was reached" : line.quoted(), start);
  },
};
