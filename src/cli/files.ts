import { fstatSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { WavecError } from "../error.ts";
import { type CommandLine, UsageError } from "./flags.ts";
import { replaceFile } from "./replace-file.ts";
import { fileError, inputPieces, isTerminal, Stream, writeStream } from "./streams.ts";

export const ASSEMBLY_EXTENSION = /\.(s|asm)$/i;

export interface Input {
  /** "-" for standard input. */
  path: string;
  /** For messages. */
  name: string;
  bytes: Buffer;
}

export const inputName = (path = "-"): string => (path === "-" ? "<stdin>" : path);

export function readInput(path: string): Input {
  const name = inputName(path);
  if (path === "-")
    return { path, name, bytes: Buffer.concat(Array.from(inputPieces(), (piece) => Buffer.from(piece))) };
  try {
    return { path, name, bytes: readFileSync(path) };
  } catch (error) {
    throw fileError("read", name, error);
  }
}

/** The one file that a command line names, or else standard input. */
export function readSoleInput({ inputs }: CommandLine): Input {
  if (inputs.length > 1) throw new UsageError(`there is more than one input: ${inputs[0]}, ${inputs[1]}`);
  if (inputs.length === 0 && isTerminal(Stream.Input))
    throw new UsageError("there is no input", "name a file, or - for standard input");
  return readInput(inputs[0] ?? "-");
}

export const print = (text: string): void => void writeStream(Stream.Output, text);
export const printError = (text: string): void => void writeStream(Stream.Error, text);
export const printJson = (report: unknown): void => print(`${JSON.stringify(report)}\n`);

export const isStandardOutput = (path: string): boolean => path === "-" || path === "/dev/stdout";

/** As llc names it: beside the input, with `extension` in place of one of the `replaced`. */
export const defaultOutput = ({ path }: Pick<Input, "path">, replaced: RegExp, extension: string): string =>
  path === "-" ? "-" : path.replace(replaced, "") + extension;

/** A file ends up with all of `content`, or stays as it was. */
export function writeOutput(path: string, content: string | Uint8Array, input: Pick<Input, "path">): void {
  try {
    if (isStandardOutput(path)) writeStream(Stream.Output, content);
    else writeFile(path, content, input.path);
  } catch (error) {
    throw error instanceof WavecError ? error : fileError("write", path, error);
  }
}

function writeFile(path: string, content: string | Uint8Array, inputPath: string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old) replaceFile(path, content);
  else if (!old.isFile()) writeFileSync(path, content);
  else {
    const source = inputPath === "-" ? fstatSync(Stream.Input) : statSync(inputPath);
    if (old.ino === source.ino && old.dev === source.dev) {
      throw new UsageError(`the output ${path} would replace the input`, "name another file with -o");
    }
    replaceFile(realpathSync.native(path), content, old.mode);
  }
}
