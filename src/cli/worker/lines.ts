// The loop that both of the worker's protocols share: a line of JSON in, a line of JSON out.
import { WavecError } from "../../error.ts";
import { inputPieces, Stream, writeStream } from "../streams.ts";

const NEWLINE = 10;
const MAX_LINE_MIB = 256;

/** Null stands for a line that is too long, of which nothing is kept. */
function* inputLines(): Generator<string | null> {
  const decoder = new TextDecoder();
  let held: Buffer[] = [];
  let length = 0;
  const finish = (last: Buffer): string | null => {
    const fits = length + last.length <= MAX_LINE_MIB << 20;
    const line = fits ? decoder.decode(length === 0 ? last : Buffer.concat([...held, last])) : null;
    [held, length] = [[], 0];
    return line;
  };
  for (let piece of inputPieces()) {
    for (let end = piece.indexOf(NEWLINE); end >= 0; end = piece.indexOf(NEWLINE)) {
      yield finish(piece.subarray(0, end));
      piece = piece.subarray(end + 1);
    }
    length += piece.length;
    if (length > MAX_LINE_MIB << 20) held = [];
    else held.push(Buffer.from(piece));
  }
  yield finish(Buffer.alloc(0));
}

export type Message = Record<string, unknown>;

function parse(line: string | null): Message {
  if (line === null) throw new WavecError(`the request is longer than ${MAX_LINE_MIB} MiB`);
  let request: unknown;
  try {
    request = JSON.parse(line);
  } catch (error) {
    throw new WavecError(`the request is not one line of JSON: ${(error as Error).message}`);
  }
  if (typeof request === "object" && request !== null && !Array.isArray(request)) return request as Message;
  throw new WavecError("the request is not a JSON object");
}

export interface Protocol {
  answer(request: Message): object | Promise<object>;
  /** The answer to a line that is no request, or to a request for which `answer` threw. */
  refuse(error: unknown, request: Message): object;
}

/** Ends when standard input does, or when no one reads the answers. */
export async function serve({ answer, refuse }: Protocol): Promise<void> {
  for (const line of inputLines()) {
    if (line?.trim() === "") continue;
    let request: Message = {};
    let response: object;
    try {
      request = parse(line);
      response = await answer(request);
    } catch (error) {
      response = refuse(error, request);
    }
    if (!writeStream(Stream.Output, `${JSON.stringify(response)}\n`)) return;
  }
}
