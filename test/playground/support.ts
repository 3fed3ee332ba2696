import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { COMMAND } from "../support/command.ts";

export const CHROMIUM =
  process.env.WAVEC_CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const needsChromium = { skip: CHROMIUM ? false : "Chromium is not on PATH (set WAVEC_CHROMIUM)" };

/** Starts `wavec playground` on a free port. */
export async function serve() {
  const server = spawn(process.execPath, [COMMAND, "playground", "--port", "0", "--json"]);
  const [line] = await once(server.stdout, "data");
  return { url: JSON.parse(line).url, stop: () => server.kill() };
}
