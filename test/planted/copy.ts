import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { createInterface } from "node:readline";
import { PROJECT_ROOT, scratchPath } from "../support/environment.ts";
import type { Bug } from "./bugs.ts";

const NOT_COPIED = [".git", "node_modules", "dist", "fuzz-failures"];
const FILE_TIME_LIMIT_MS = 600_000;
const TEST_FLAGS = ["--import=tsx", "--import=./test/planted/report-at-once.ts", "--test-reporter=tap"];

/** Stands for a test's name where its file ends without a report. */
export const CRASH = "(a crash or a hang)";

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

  /** The name of the first test of a file that fails and is not `excused`, or null. With `only`, just that test runs. */
  async firstFailure(file: string, excused: readonly string[], only?: string): Promise<string | null> {
    const filter = only === undefined ? [] : [`--test-name-pattern=^${only.replace(/[^\w ]/g, ".")}$`];
    const child = spawn(process.execPath, [...TEST_FLAGS, ...filter, join("test", file)], {
      cwd: this.root,
      env: { ...process.env, WAVEC_CORPUS: join(this.root, "no-corpus"), TMPDIR: dirname(this.root) },
      stdio: ["ignore", "pipe", "ignore"],
      timeout: FILE_TIME_LIMIT_MS,
    });
    const ended = once(child, "exit");
    let failures = 0;
    for await (const line of createInterface(child.stdout)) {
      const name = /^not ok \d+ - (.*)$/.exec(line)?.[1].replace(/\\(.)/g, "$1");
      if (name === undefined) continue;
      failures++;
      if (excused.includes(name)) continue;
      child.kill();
      await ended;
      return name;
    }
    const [status] = await ended;
    return status === 0 || failures > 0 || excused.includes(CRASH) ? null : CRASH;
  }
}
