import { existsSync } from "node:fs";
import { WavecError } from "../error.ts";
import { isTerminal, print, printError, printJson, readInput } from "./files.ts";
import { CommandLine, suggestion, UsageError } from "./flags.ts";
import { helpText } from "./help.ts";
import { formatError } from "./messages.ts";
import { COMMANDS, type Command, HELP, JSON_REPORT, VERSION } from "./table.ts";

/** From package.json, by the bundler. */
declare const WAVEC_VERSION: string;

enum Status {
  Fine = 0,
  Failed = 1,
  BadUsage = 2,
  /** EX_SOFTWARE. */
  Bug = 70,
}

function inputPath(command: Command, { inputs }: CommandLine): string {
  const [path] = inputs;
  if (path === undefined) {
    if (isTerminal(0)) throw new UsageError("there is no input", "name a file, or - for standard input");
    return "-";
  }
  if (command.name === "" && /^[a-z]+$/.test(path) && !existsSync(path)) {
    const names = COMMANDS.slice(1).map(({ name }) => name);
    if (names.includes(path)) throw new UsageError(`the command ${path} must come before any flag`);
    throw new UsageError(`${path} is no command and no file`, suggestion(path, names) ?? "--help lists the commands");
  }
  if (inputs.length > 1) throw new UsageError(`there is more than one input: ${inputs[0]}, ${inputs[1]}`);
  return path;
}

function report(error: unknown, wantsJson: boolean): Status {
  if (!(error instanceof WavecError)) {
    printError(`wavec: internal error; this is a bug in wavec\n${(error as Error).stack}\n`);
    return Status.Bug;
  }
  printError(formatError(error));
  const { message, file, line, column, hint } = error;
  if (wantsJson && file !== "<stdout>") printJson({ error: { message, file, line, column, hint } });
  return error instanceof UsageError ? Status.BadUsage : Status.Failed;
}

/** Runs a command line, and returns its exit status. */
export async function main(words: readonly string[]): Promise<Status> {
  const named = COMMANDS.slice(1).find(({ name }) => name === words[0]);
  const command = named ?? COMMANDS[0];
  let wantsJson = false;
  let inputName: string | undefined;
  try {
    if (words.length === 0) {
      printError(helpText(command));
      return Status.BadUsage;
    }
    const line = new CommandLine(named ? words.slice(1) : words, command.flags);
    wantsJson = line.has(JSON_REPORT);
    if (line.has(HELP) || line.has(VERSION)) {
      print(line.has(HELP) ? helpText(command) : `wavec ${WAVEC_VERSION}\n`);
      return Status.Fine;
    }
    const input = readInput(inputPath(command, line));
    inputName = input.name;
    const { execute } = await command.load();
    return (await execute(input, line)) ? Status.Fine : Status.Failed;
  } catch (error) {
    if (error instanceof WavecError && !(error instanceof UsageError)) error.file ??= inputName;
    return report(error, wantsJson);
  }
}
