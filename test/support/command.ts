import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT, scratchPath } from "./environment.ts";

/** The built command, which `npm test` makes first. */
export const COMMAND = join(PROJECT_ROOT, "dist/wavec.js");

/** A new folder with a copy of the examples, and a way to run wavec there. */
export function workspace() {
  const folder = mkdtempSync(scratchPath("work-"));
  cpSync(join(PROJECT_ROOT, "examples"), folder, { recursive: true });
  return {
    folder,
    path: (name: string): string => join(folder, name),
    /** A string of `words` is split at spaces. */
    wavec(words: string | string[], input: string | Uint8Array = "") {
      const args = [COMMAND, ...(Array.isArray(words) ? words : words.split(" ").filter(Boolean))];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, input, timeout: 60_000 });
      return { status, bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
    },
    /** What a terminal would be sent. It needs the program `script`. */
    inTerminal(words: string, more: Record<string, string> = {}): string {
      const env = { PATH: process.env.PATH, TERM: "xterm-256color", NODE: process.execPath, COMMAND, ...more };
      const args = ["-qc", `"$NODE" "$COMMAND" ${words}`, "/dev/null"];
      return spawnSync("script", args, { cwd: folder, env, encoding: "utf8", timeout: 60_000 }).stdout;
    },
  };
}
