import { existsSync } from "node:fs";
import { WavecError } from "../error.ts";
import { allowTuning } from "./engine.ts";
import { failureOf, Status } from "./failure.ts";
import { inputName, print, printError, printJson, readInput } from "./files.ts";
import { CommandLine, UsageError } from "./flags.ts";
import { helpText } from "./help.ts";
import { hasColour, Stream } from "./streams.ts";
import { suggestion } from "./suggestions.ts";
import { COMMANDS, FLAG_FILE, HELP, JSON_REPORT, PERSISTENT_WORKER, VERSION } from "./table.ts";

/** From package.json, by the bundler. */
declare const WAVEC_VERSION: string;

/** A bare word that names no file was meant as a command. */
function refuseMisspeltCommand(word = ""): void {
  if (!/^[a-z]+$/.test(word) || existsSync(word)) return;
  const names = COMMANDS.slice(1).map(({ name }) => name);
  if (names.includes(word)) throw new UsageError(`the command ${word} must come before any flag`);
  if (word === "compile") throw new UsageError("compiling needs no command", "write wavec FILE -mcpu=CHIP");
  throw new UsageError(`${word} is no command and no file`, suggestion(word, names) ?? "--help lists the commands");
}

function report(thrown: unknown, wantsJson: boolean): Status {
  const { status, error, text } = failureOf(thrown, hasColour(Stream.Error));
  // With no standard error, the status is all that can be told.
  if (error.file !== "<stderr>") printError(text);
  if (wantsJson && error.file !== "<stdout>") printJson({ error });
  return status;
}

/** A build system passes a long command line in a file, one word a line. */
function expandFlagFiles(words: readonly string[]): string[] {
  const rest = [...words];
  const expanded: string[][] = [];
  while (rest.length > 0 && rest[0] !== "--") {
    const word = rest.shift()!;
    const match = /^--?flagfile(?:=(.*))?$/s.exec(word);
    const path = match && (match[1] ?? rest.shift());
    const text = path ? new TextDecoder().decode(readInput(path).bytes) : undefined;
    expanded.push(text === undefined ? [word] : text.split(/\r?\n/).filter((each) => each !== ""));
  }
  return [...expanded, rest].flat();
}

/** `wavec help run` is `wavec run --help`, and likewise `wavec version`. */
function withWordAsFlag(words: string[]): string[] {
  const [first, ...rest] = words;
  return (first === "help" || first === "version") && !existsSync(first) ? [...rest, `--${first}`] : words;
}

/** Runs a command line, and returns its exit status. */
async function main(given: readonly string[]): Promise<Status> {
  let line: CommandLine | undefined;
  try {
    const words = withWordAsFlag(expandFlagFiles(given));
    const named = COMMANDS.slice(1).find(({ name }) => name === words[0]);
    const command = named ?? COMMANDS[0];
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
    const misplaced = [FLAG_FILE, PERSISTENT_WORKER].find((flag) => line!.has(flag));
    if (misplaced) throw new UsageError(`${misplaced.name} must be a word of the command line itself`);
    if (!named) refuseMisspeltCommand(line.inputs[0]);
    const { execute } = await command.load();
    const outcome = await execute(line);
    return outcome === true ? Status.Fine : outcome === false ? Status.Failed : outcome;
  } catch (error) {
    if (error instanceof WavecError && !(error instanceof UsageError)) error.file ??= inputName(line?.inputs[0]);
    return report(error, line?.has(JSON_REPORT) ?? false);
  }
}

/** What the launcher calls. */
export async function start(words: readonly string[], savesCodeCache: boolean): Promise<Status> {
  const shared = words.filter((word) => !/^--?persistent_worker$/.test(word));
  if (shared.length < words.length) {
    const { serveBazel } = await import("./worker/bazel.ts");
    return serveBazel((own) => main([...shared, ...own])).then(
      () => Status.Fine,
      (error) => report(error, false),
    );
  }
  if (!savesCodeCache) allowTuning();
  return main(words);
}
