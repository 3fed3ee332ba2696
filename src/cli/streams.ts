// Standard input, output and error. Node's stream objects take milliseconds to make, so these use the descriptors.
import { fstatSync, readSync, writeSync } from "node:fs";
import { WavecError } from "../error.ts";
import { UsageError } from "./flags.ts";

export enum Stream {
  Input,
  Output,
  Error,
}

const NAMES = ["<stdin>", "<stdout>", "<stderr>"];

/** What has been printed while `capture` runs. */
let captured: string[] | undefined;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export function fileError(verb: string, file: string, error: unknown, hint?: string): WavecError {
  // Node says "ENOENT: no such file or directory, open 'name'".
  const reason = (error as Error).message.replace(/^[A-Z]+: ([^,]*).*/s, "$1");
  return new WavecError(`can't ${verb} it: ${reason}`, { file }, hint);
}

const objectOf = (stream: Stream) => process[(["stdin", "stdout", "stderr"] as const)[stream]];

export const isTerminal = (stream: Stream): boolean =>
  captured === undefined && fstatSync(stream).isCharacterDevice() && objectOf(stream).isTTY === true;

/** Node's answer takes in NO_COLOR and TERM. */
export const hasColour = (stream: Stream.Output | Stream.Error): boolean =>
  isTerminal(stream) && (objectOf(stream) as NodeJS.WriteStream).hasColors();

/** Runs `action` apart from the real streams, and returns what it printed on either. */
export async function capture<T>(action: () => T | Promise<T>): Promise<{ result: T; printed: string }> {
  const [outer, texts] = [captured, [] as string[]];
  captured = texts;
  try {
    return { result: await action(), printed: texts.join("") };
  } finally {
    captured = outer;
  }
}

/** A descriptor that a parent left non-blocking can only be polled. */
const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);

/** A stream, as it arrives. Each piece lasts until the next is asked for. */
export function* inputPieces(descriptor: number = Stream.Input, name = NAMES[Stream.Input]): Generator<Buffer> {
  if (captured && descriptor === Stream.Input)
    throw new UsageError("a worker's request can't read standard input", "name a file");
  const buffer = Buffer.allocUnsafe(1 << 20);
  for (;;) {
    let length: number;
    try {
      length = readSync(descriptor, buffer);
    } catch (error) {
      if (codeOf(error) === "EOF") return;
      if (codeOf(error) !== "EAGAIN") throw fileError("read", name, error);
      pause();
      continue;
    }
    if (length === 0) return;
    yield buffer.subarray(0, length);
  }
}

/** Returns whether anyone still reads. A reader's leaving is no error, so that the exit status tells the result. */
export function writeStream(stream: Stream, content: string | Uint8Array): boolean {
  if (typeof content !== "string" && (captured || isTerminal(stream))) {
    throw new UsageError(
      `binary output would go to ${captured ? "a worker's answer" : "the terminal"}`,
      "name a file with -o",
    );
  }
  if (captured) {
    captured.push(content as string);
    return true;
  }
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(stream, bytes, written);
    } catch (error) {
      if (codeOf(error) === "EPIPE" || codeOf(error) === "ECONNRESET") return false;
      if (codeOf(error) !== "EAGAIN") throw fileError("write", NAMES[stream], error);
      pause();
    }
  }
  return true;
}
