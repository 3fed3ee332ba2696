// Flags as LLVM's tools spell them: one or two dashes, and a value after "=" or a space.
import { WavecError } from "../error.ts";
import { bare, suggestion } from "./suggestions.ts";

/** The command line is wrong, as opposed to an input. */
export class UsageError extends WavecError {
  constructor(message: string, hint?: string) {
    super(message, {}, hint);
  }
}

export interface Flag {
  /** As the help shows it, with its dashes. */
  name: string;
  /** The word that stands for its value in the help, or all the values that it takes. A switch has neither. */
  value?: string | readonly string[];
  /** The value must then follow "=", and is empty if it is left out. */
  isValueOptional?: boolean;
  /** May be given several times; the values are joined with commas. Otherwise the last one counts. */
  list?: boolean;
  /** Empty for a flag that is accepted and has no effect. */
  help: string;
}

export function requireChoice(flag: Flag, value: string, choices: readonly string[]): void {
  if (!choices.includes(value))
    throw new UsageError(`${flag.name} can't be "${value}"`, `it takes ${choices.join(", ")}`);
}

/** The next word, unless that is another flag. A value may start with a dash, as in `-mattr -xnack`. */
function takeValue(rest: string[], flags: readonly Flag[]): string | undefined {
  const name = /^--?([^=]+)/.exec(rest[0] ?? "")?.[1];
  return flags.some((flag) => flag.help !== "" && bare(flag.name) === name) ? undefined : rest.shift();
}

export class CommandLine {
  /** The words that are no flags. */
  readonly inputs: string[] = [];
  /** As given, so that another thread can read them again. */
  readonly words: readonly string[];
  private readonly values = new Map<Flag, string>();
  private readonly given: { flag: Flag; value: string }[] = [];

  constructor(words: readonly string[], flags: readonly Flag[]) {
    this.words = words;
    const rest = [...words];
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      if (word === "--") this.inputs.push(...rest.splice(0));
      else if (word === "-" || !word.startsWith("-")) this.inputs.push(word);
      else this.readFlag(word, rest, flags);
    }
  }

  get(flag: Flag): string | undefined {
    return this.values.get(flag);
  }

  /** Each value of a flag that is given many times. */
  all(flag: Flag): string[] {
    return this.given.filter((each) => each.flag === flag).map(({ value }) => value);
  }

  has(flag: Flag): boolean {
    return this.values.has(flag);
  }

  integer(flag: Flag): number | undefined {
    const text = this.get(flag);
    if (text === undefined) return undefined;
    if (!/^\d{1,15}$/.test(text)) throw new UsageError(`${flag.name} takes a whole number, not "${text}"`);
    return Number(text);
  }

  private readFlag(word: string, rest: string[], flags: readonly Flag[]): void {
    // The values of -O and -j may follow with nothing between.
    const [, name, attached] = /^--?(O|j(?=\d))=?(.+)$/s.exec(word) ?? /^--?([^=]*)(?:=(.*))?$/s.exec(word)!;
    const flag = flags.find((each) => bare(each.name) === (name === "h" ? "help" : name));
    if (!flag) {
      const names = flags.map((each) => each.name);
      throw new UsageError(`unknown flag ${word.split("=")[0]}`, suggestion(name, names) ?? "--help lists the flags");
    }
    if (flag.value === undefined) {
      if (attached !== undefined) requireChoice(flag, attached, ["true", "false", "1", "0"]);
      if (attached === "false" || attached === "0") this.values.delete(flag);
      else this.values.set(flag, "");
      return;
    }
    const value = attached ?? (flag.isValueOptional ? "" : takeValue(rest, flags));
    if (value === undefined) throw new UsageError(`${flag.name} needs a value`);
    if (typeof flag.value !== "string") requireChoice(flag, value, flag.value);
    this.given.push({ flag, value });
    this.values.set(flag, flag.list && this.has(flag) ? `${this.get(flag)},${value}` : value);
  }
}
