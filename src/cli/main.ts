import { existsSync } from "node:fs";
import { WavecError } from "../error.ts";
import { inputName, print, printError, printJson } from "./files.ts";
import { CommandLine, suggestion, UsageError } from "./flags.ts";
import { helpText } from "./help.ts";
import { formatError } from "./messages.ts";
import { COMMANDS, HELP, JSON_REPORT, VERSION } from "./table.ts";

/** From package.json, by the bundler. */
declare const WAVEC_VERSION: string;

enum Status {
  Fine = 0,
  Failed = 1,
  BadUsage = 2,
  /** EX_SOFTWARE. */
  Bug = 70,
}

/** A bare word that names no file was meant as a command. */
function refuseMisspeltCommand(word = ""): void {
  if (!/^[a-z]+$/.test(word) || existsSync(word)) return;
  const names = COMMANDS.slice(1).map(({ name }) => name);
  if (names.includes(word)) throw new UsageError(`the command ${word} must come before any flag`);
  throw new UsageError(`${word} is no command and no file`, suggestion(word, names) ?? "--help lists the commands");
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
  let line: CommandLine | undefined;
  try {
    if (words.length === 0) {
      printError(helpText(command));
      return Status.BadUsage;
    }
    if (!named) refuseMisspeltCommand(words[0]);
    line = new CommandLine(named ? words.slice(1) : words, command.flags);
    if (line.has(HELP) || line.has(VERSION)) {
      print(line.has(HELP) ? helpText(command) : `wavec ${WAVEC_VERSION}\n`);
      return Status.Fine;
    }
    if (!named) refuseMisspeltCommand(line.inputs[0]);
    const { execute } = await command.load();
    return (await execute(line)) ? Status.Fine : Status.Failed;
  } catch (error) {
    if (error instanceof WavecError && !(error instanceof UsageError)) error.file ??= inputName(line?.inputs[0]);
    return report(error, line?.has(JSON_REPORT) ?? false);
  }
}
