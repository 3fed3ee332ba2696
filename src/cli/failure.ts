import { WavecError } from "../error.ts";
import { UsageError } from "./flags.ts";
import { formatError } from "./messages.ts";

export enum Status {
  Fine = 0,
  Failed = 1,
  BadUsage = 2,
  /** EX_SOFTWARE. */
  Bug = 70,
}

/** An exception as plain data, which can go to another thread or process. */
export interface Failure {
  status: Status;
  /** As `--json` prints it. */
  error: { message: string; file?: string; line?: number; column?: number; hint?: string };
  /** As a person reads it. */
  text: string;
}

export function failureOf(thrown: unknown, isColoured = false): Failure {
  if (!(thrown instanceof WavecError)) {
    const message = "internal error; this is a bug in wavec";
    const hint = (thrown as Error).stack;
    return { status: Status.Bug, error: { message, hint }, text: `wavec: ${message}\n${hint}\n` };
  }
  const { message, file, line, column, hint } = thrown;
  const status = thrown instanceof UsageError ? Status.BadUsage : Status.Failed;
  return { status, error: { message, file, line, column, hint }, text: formatError(thrown, isColoured) };
}
