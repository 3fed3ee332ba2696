import { chmodSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Whatever happens, and whoever else writes or reads it, the file has all of `content` or is as it was. */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  const temporary = join(dirname(path), `.wavec-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    writeFileSync(temporary, content, { flag: "wx" });
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Node looks for signals, and for other threads' messages, between two turns of its loop. */
export const nextTurn = (): Promise<void> => new Promise((resume) => setImmediate(resume));

/** Holds Ctrl-C back while files are replaced, so that it leaves no temporary one. */
export async function withoutInterruption(write: () => void): Promise<void> {
  const passOn = (signal: NodeJS.Signals): boolean => process.kill(process.pid, signal);
  for (const signal of SIGNALS) process.once(signal, passOn);
  try {
    write();
  } finally {
    await nextTurn();
    await nextTurn();
    for (const signal of SIGNALS) process.off(signal, passOn);
  }
}
