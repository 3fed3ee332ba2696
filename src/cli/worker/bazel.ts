// Bazel's JSON protocol for persistent workers: a request is a command line, and its answer is what that printed.
import { WavecError } from "../../error.ts";
import { failureOf, Status } from "../failure.ts";
import { capture } from "../streams.ts";
import { serve } from "./lines.ts";

export const serveBazel = (runCommand: (words: string[]) => Promise<Status>): Promise<void> =>
  serve({
    async answer({ arguments: words = [], requestId = 0 }) {
      if (!Array.isArray(words) || words.some((word) => typeof word !== "string")) {
        throw new WavecError('"arguments" must be an array of strings');
      }
      const { result, printed } = await capture(() => runCommand(words));
      return { exitCode: result, output: printed, requestId };
    },
    refuse: (error, { requestId = 0 }) => ({ exitCode: Status.Failed, output: failureOf(error).text, requestId }),
  });
