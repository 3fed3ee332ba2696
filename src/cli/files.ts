import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { WavecError } from "../error.ts";
import { type CommandLine, UsageError } from "./flags.ts";
import { replaceFile, withoutInterruption } from "./replace-file.ts";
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

/** Less than the longest string that V8 can make. */
const MAX_INPUT_MIB = 500;

function readWhole(descriptor: number, name: string): Buffer {
  const checkSize = (size: number): void => {
    if (size > MAX_INPUT_MIB << 20) throw new WavecError(`it is larger than ${MAX_INPUT_MIB} MiB`, { file: name });
  };
  const status = fstatSync(descriptor);
  if (status.isDirectory()) throw new WavecError("this is a folder", { file: name }, "name a file in it");
  checkSize(status.size);
  if (status.isFile() && descriptor !== Stream.Input) return readFileSync(descriptor);
  const pieces: Buffer[] = [];
  let size = 0;
  for (const piece of inputPieces(descriptor, name)) {
    size += piece.length;
    checkSize(size);
    pieces.push(Buffer.from(piece));
  }
  return Buffer.concat(pieces);
}

export function readInput(path: string): Input {
  const name = inputName(path);
  let opened: number | undefined;
  try {
    if (path !== "-") opened = openSync(path, "r");
    return { path, name, bytes: readWhole(opened ?? Stream.Input, name) };
  } catch (error) {
    throw error instanceof WavecError ? error : fileError("read", name, error);
  } finally {
    if (opened !== undefined) closeSync(opened);
  }
}

/** The one file that a command line names, or else standard input. */
export function readSoleInput({ inputs }: CommandLine, hintForMore?: string): Input {
  if (inputs.length > 1) throw new UsageError(`there is more than one input: ${inputs[0]}, ${inputs[1]}`, hintForMore);
  if (inputs.length === 0 && isTerminal(Stream.Input))
    throw new UsageError("there is no input", "name a file, or - for standard input");
  return readInput(inputs[0] ?? "-");
}

export const print = (text: string): void => void writeStream(Stream.Output, text);
export const printError = (text: string): void => void writeStream(Stream.Error, text);
export const printJson = (report: unknown): void => print(`${JSON.stringify(report)}\n`);

export const isStandardOutput = (path: string): boolean => path === "-" || path === "/dev/stdout";

/** What can't be looked at is no folder, and fails when it is opened. */
export function isFolder(path: string): boolean {
  try {
    return path !== "-" && statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}

/** The same for all names of one file, whether it exists yet or not. */
export function fileIdentity(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? resolve(path) : join(fileIdentity(dirname(path)), basename(path));
  }
}

/** The kind of ELF file that an output's name stands for. */
export function elfTypeOf(path = ""): "obj" | "hsaco" | undefined {
  if (/\.(hsaco|co)$/i.test(path)) return "hsaco";
  return /\.o$/i.test(path) ? "obj" : undefined;
}

/** As llc names it: beside the input, with `extension` in place of one of the `replaced`. */
export const defaultOutput = ({ path }: Pick<Input, "path">, replaced: RegExp, extension: string): string =>
  path === "-" ? "-" : path.replace(replaced, "") + extension;

/** A file ends up with all of `content`, or stays as it was. */
export async function writeOutput(path: string, content: string | Uint8Array, input: Pick<Input, "path">) {
  try {
    if (isStandardOutput(path)) writeStream(Stream.Output, content);
    else await writeFile(path, content, input.path);
  } catch (error) {
    if (error instanceof WavecError) throw error;
    const folder = dirname(path);
    throw fileError("write", path, error, existsSync(folder) ? undefined : `make the folder ${folder} first`);
  }
}

async function writeFile(path: string, content: string | Uint8Array, inputPath: string): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old) return withoutInterruption(() => replaceFile(path, content));
  if (!old.isFile()) return writeFileSync(path, content);
  const source = inputPath === "-" ? fstatSync(Stream.Input) : statSync(inputPath);
  if (old.ino === source.ino && old.dev === source.dev) {
    throw new UsageError(`the output ${path} would replace the input`, "name another file with -o");
  }
  return withoutInterruption(() => replaceFile(realpathSync.native(path), content, old.mode));
}
