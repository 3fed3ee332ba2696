// The `wavec` program. It starts the command's bundle from a V8 code cache, which saves parsing and compiling it.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import type { main } from "./main.ts";

/** Holds a hash of the bundle, since V8 checks only that a cache fits its own version and the source's length. */
declare const COMMAND_STEM: string;

const bundle = new URL(`${COMMAND_STEM}.js`, import.meta.url);
const cache = new URL(`${COMMAND_STEM}.cache`, import.meta.url);
const script = new Script(readFileSync(bundle, "utf8"), {
  filename: bundle.href,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
const command: { main: typeof main } = script.runInThisContext()(createRequire(import.meta.url));
process.exitCode = await command.main(process.argv.slice(2));
