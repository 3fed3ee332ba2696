// The `wavec` program. It is built as CommonJS, since Node takes 8 ms to start its loader of ES modules.
import { withoutInterruption } from "../replace-file.ts";
import { CodeCache } from "./code-cache.ts";

/** By the bundler. */
declare const COMMAND_NAMES: string[];

/** Each job has a code cache of its own. */
function jobOf(words: string[]): string {
  if (words.some((word) => /^(--?h|-{0,2}(help|version))$/.test(word))) return "help";
  if (words.some((word) => /^--?(flagfile|persistent_worker)\b/.test(word))) return "any";
  return COMMAND_NAMES.includes(words[0]) ? words[0] : "compile";
}

const words = process.argv.slice(2);
const cache = new CodeCache(jobOf(words));

cache.command.start(words, cache.isLearning).then(async (status) => {
  if (status === 0 && cache.isLearning) await withoutInterruption(() => cache.save());
  // An ordinary end would wait for all the functions that V8 has queued to optimize.
  process.once("beforeExit", () => process.exit(status));
});
