import {
  chmodSync,
  fstatSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { WavecError } from "../error.ts";
import { type CommandLine, UsageError } from "./flags.ts";

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

export const ASSEMBLY_EXTENSION = /\.(s|asm)$/i;

export interface Input {
  /** "-" for standard input. */
  path: string;
  /** For messages. */
  name: string;
  bytes: Buffer;
}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function fileError(verb: string, file: string, error: unknown): WavecError {
  // Node says "ENOENT: no such file or directory, open 'name'".
  const reason = (error as Error).message.replace(/^[A-Z]+: ([^,]*).*/s, "$1");
  return new WavecError(`can't ${verb} it: ${reason}`, { file });
}

function isTerminal(descriptor: number): boolean {
  // Asking the streams costs milliseconds, so files and pipes are ruled out first.
  return fstatSync(descriptor).isCharacterDevice() && (descriptor === STDIN ? process.stdin : process.stdout).isTTY;
}

export const inputName = (path = "-"): string => (path === "-" ? "<stdin>" : path);

export function readInput(path: string): Input {
  const name = inputName(path);
  try {
    return { path, name, bytes: readFileSync(path === "-" ? STDIN : path) };
  } catch (error) {
    throw fileError("read", name, error);
  }
}

/** The one file that a command line names, or else standard input. */
export function readSoleInput({ inputs }: CommandLine): Input {
  if (inputs.length > 1) throw new UsageError(`there is more than one input: ${inputs[0]}, ${inputs[1]}`);
  if (inputs.length === 0 && isTerminal(STDIN))
    throw new UsageError("there is no input", "name a file, or - for standard input");
  return readInput(inputs[0] ?? "-");
}

/** Goes on quietly once the reader has left, so that the exit status still tells the result. */
function writeStream(descriptor: number, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) === "EPIPE") return;
      if (codeOf(error) !== "EAGAIN") throw fileError("write", descriptor === STDOUT ? "<stdout>" : "<stderr>", error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export const print = (text: string): void => writeStream(STDOUT, text);
export const printError = (text: string): void => writeStream(STDERR, text);
export const printJson = (report: unknown): void => print(`${JSON.stringify(report)}\n`);

export const isStandardOutput = (path: string): boolean => path === "-" || path === "/dev/stdout";

/** As llc names it: beside the input, with `extension` in place of one of the `replaced`. */
export const defaultOutput = ({ path }: Input, replaced: RegExp, extension: string): string =>
  path === "-" ? "-" : path.replace(replaced, "") + extension;

/** A file ends up with all of `content`, or stays as it was. */
export function writeOutput(path: string, content: string | Uint8Array, input: Input): void {
  if (isStandardOutput(path)) {
    if (typeof content !== "string" && isTerminal(STDOUT)) {
      throw new UsageError("binary output would go to the terminal", "name a file with -o");
    }
    writeStream(STDOUT, content);
    return;
  }
  try {
    replaceFile(path, content, input);
  } catch (error) {
    throw error instanceof WavecError ? error : fileError("write", path, error);
  }
}

function replaceFile(path: string, content: string | Uint8Array, input: Input): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) {
    writeFileSync(path, content);
    return;
  }
  const source = input.path === "-" ? fstatSync(STDIN) : statSync(input.path);
  if (old?.ino === source.ino && old.dev === source.dev) {
    throw new UsageError(`the output ${path} would replace the input`, "name another file with -o");
  }
  const target = old ? realpathSync(path) : path;
  const temporary = join(dirname(target), `.wavec-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    writeFileSync(temporary, content, { flag: "wx" });
    if (old) chmodSync(temporary, old.mode);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
