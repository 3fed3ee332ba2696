import { WavecError } from "../../src/index.ts";
import type { Problem } from "../protocol.ts";

/** The file that errors in launches name. */
export const LAUNCH_FILE = "launch.json";

export function problemOf(error: unknown): Problem {
  if (!(error instanceof WavecError)) return { message: `internal error; this is a bug in wavec: ${error}` };
  const { message, hint, line, column, file } = error;
  return { message, hint, line, column, inLaunch: file === LAUNCH_FILE };
}
