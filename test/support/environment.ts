import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));

const LLVM_BIN = process.env.WAVEC_LLVM_BIN ?? "/usr/lib/llvm-22/bin";
const CORPUS = process.env.WAVEC_CORPUS ?? join(PROJECT_ROOT, "../shared/corpus");

export const hasLlvm = ["llc", "llvm-mc", "ld.lld"].every((tool) => existsSync(join(LLVM_BIN, tool)));
export const hasCorpus = existsSync(CORPUS);

/** Options for node:test, as in `test("name", needsLlvm, () => ...)`. */
export const needsLlvm = { skip: hasLlvm ? false : `LLVM 22 is not in ${LLVM_BIN} (set WAVEC_LLVM_BIN)` };
export const needsCorpus = { skip: hasCorpus ? false : "there is no corpus (set WAVEC_CORPUS)" };
export const needsLlvmAndCorpus = { skip: needsLlvm.skip || needsCorpus.skip };

export const needsProgram = (name: string) => ({
  skip: spawnSync("sh", ["-c", 'command -v "$0"', name]).status === 0 ? false : `${name} is not installed`,
});

export const corpusPath = (...parts: string[]): string => join(CORPUS, ...parts);
export const llvmPath = (tool: string): string => join(LLVM_BIN, tool);

/** Runs an LLVM tool, named without its version, and returns its standard output. Throws if it fails. */
export function llvm(tool: string, args: string[], input?: string | Uint8Array): Buffer {
  const result = spawnSync(join(LLVM_BIN, tool), args, { input, maxBuffer: 2 ** 30, timeout: 300_000 });
  if (result.status === 0) return result.stdout;
  throw new Error(`${tool}: ${result.error?.message ?? result.signal ?? ""}${result.stderr ?? ""}`);
}

let scratch: string | undefined;

/** A path in a folder that is removed when the process ends. */
export function scratchPath(...parts: string[]): string {
  if (!scratch) {
    const folder = mkdtempSync(join(tmpdir(), "wavec-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    scratch = folder;
  }
  return join(scratch, ...parts);
}
