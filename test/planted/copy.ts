import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { PROJECT_ROOT, scratchPath } from "../support/environment.ts";
import type { Bug } from "./bugs.ts";

const NOT_COPIED = [".git", "node_modules", "dist", "fuzz-failures"];
const FILE_TIME_LIMIT_MS = 600_000;

/** A temporary copy of the project, without a corpus. */
export class Copy {
  readonly root = scratchPath("planted");
  /** The paths under `test/` of what `npm test` runs. */
  readonly testFiles: string[];
  private readonly originals = new Map<string, string>();
  private isBuilt = false;

  constructor() {
    const filter = (path: string) => !NOT_COPIED.includes(relative(PROJECT_ROOT, path));
    cpSync(PROJECT_ROOT, this.root, { recursive: true, filter });
    symlinkSync(join(PROJECT_ROOT, "node_modules"), join(this.root, "node_modules"));
    const paths = readdirSync(join(this.root, "test"), { recursive: true, encoding: "utf8" });
    this.testFiles = paths.filter((path) => /^[^/]+\/[^/]+\.test\.ts$/.test(path)).sort();
  }

  /** False if its text is not there exactly once. */
  plant({ file, find, replace }: Bug): boolean {
    const path = join(this.root, "src", file);
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    const parts = text.split(find);
    if (parts.length !== 2) return false;
    if (!this.originals.has(path)) this.originals.set(path, text);
    writeFileSync(path, parts.join(replace));
    this.isBuilt = false;
    return true;
  }

  restore(): void {
    for (const [path, text] of this.originals) writeFileSync(path, text);
    this.originals.clear();
    this.isBuilt = false;
  }

  /** A bug may leave a name unused, but it is not the type checker that should catch it. */
  build(): void {
    if (this.isBuilt) return;
    const tsconfig = join(this.root, "tsconfig.json");
    writeFileSync(tsconfig, readFileSync(tsconfig, "utf8").replace(/("noUnused\w+"): true/g, "$1: false"));
    execFileSync("npm", ["run", "build"], { cwd: this.root, encoding: "utf8" });
    this.isBuilt = true;
  }

  /** The names of the tests that fail in one file. */
  failuresOf(file: string): string[] {
    const { status, signal, stdout } = spawnSync(
      process.execPath,
      ["--import", "tsx", "--test-reporter=tap", join("test", file)],
      {
        cwd: this.root,
        env: { ...process.env, WAVEC_CORPUS: join(this.root, "no-corpus") },
        encoding: "utf8",
        maxBuffer: 2 ** 28,
        timeout: FILE_TIME_LIMIT_MS,
      },
    );
    if (status === 0) return [];
    const names = [...stdout.matchAll(/^ *not ok \d+ - (.*)$/gm)].map((match) => match[1]);
    return names.length > 0 ? names : [`the file ends with ${signal ?? `status ${status}`}`];
  }
}
