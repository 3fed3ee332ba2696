// Starts the command's bundle from V8's bytecode, which saves parsing it. docs/command.md says where that is kept.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Script } from "node:vm";
import { replaceFile } from "../replace-file.ts";
import type * as Command from "./compiler-bundle.ts";

/** By the bundler. V8 checks only that a cache fits its own version and flags, and the source's length. */
declare const BUNDLE_HASH: string;
/** Where each lies in bundles.br, once that is unpacked. */
declare const BUNDLES: Record<string, { start: number; length: number }>;
/** V8 caches only the functions that have run, so this many runs each add theirs. */
declare const LEARNING_RUNS: number;

const BUILT = join(__dirname, "cache");
const KEPT_MS = 30 * 24 * 3600 * 1000;

interface Folder {
  path: string;
  /** Who must own its files. Under sudo, a home folder can be another user's. */
  owner?: number;
}

/** The user's, and then the one that the build makes and the package leaves out. */
function cacheFolders(): Folder[] {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const home = XDG_CACHE_HOME || LOCALAPPDATA || join(HOME ?? "", ".cache");
  const built = { path: join(BUILT, BUNDLE_HASH) };
  return isAbsolute(home) ? [{ path: join(home, "wavec", BUNDLE_HASH), owner: process.geteuid?.() }, built] : [built];
}

function readCached({ path, owner }: Folder, name: string): Buffer | undefined {
  const file = join(path, name);
  try {
    return existsSync(file) && (owner === undefined || statSync(file).uid === owner) ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

function unpack(bundle: string): Buffer {
  const { brotliDecompressSync }: typeof import("node:zlib") = require("node:zlib");
  const { start, length } = BUNDLES[bundle];
  return brotliDecompressSync(readFileSync(join(__dirname, "bundles.br"))).subarray(start, start + length);
}

/** Tells apart the engines and flags whose bytecode differs. node:crypto would take longer to load than all this. */
function engineKey(): string {
  const flags = `${process.execArgv} ${process.env.NODE_OPTIONS ?? ""}`;
  const hash = [...flags].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0);
  return `${process.version}-${process.arch}-${hash.toString(16)}`;
}

const nearestOwner = (path: string): number => (existsSync(path) ? statSync(path).uid : nearestOwner(dirname(path)));

function removeOldBundles(root: string): void {
  for (const name of readdirSync(root).filter((each) => /^[0-9a-f]{16}$/.test(each))) {
    const path = join(root, name);
    if (Date.now() - statSync(path).mtimeMs > KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
}

/** The bytecode of one job. Its file holds V8's data, and then a byte that counts the runs that have added to it. */
export class CodeCache {
  /** Only the bundle for compiling has `joinBatch`. */
  readonly command: typeof Command;
  private readonly folders = cacheFolders();
  private readonly name: string;
  private readonly bundle: string;
  private readonly source: Buffer;
  private readonly script: Script;
  private readonly runs: number;

  constructor(job: string) {
    this.name = `${job}-${engineKey()}`;
    this.bundle = job === "compile" ? "compiler.js" : "commands.js";
    this.source =
      this.find(this.bundle, (bytes) => bytes.length === BUNDLES[this.bundle].length) ?? unpack(this.bundle);
    const cached = this.find(this.name, (bytes) => bytes.length > 1);
    const cachedData = cached?.subarray(0, -1);
    this.script = new Script(this.source.toString("latin1"), { filename: this.bundle, cachedData });
    this.runs = cached && !this.script.cachedDataRejected ? cached.at(-1)! : 0;
    this.command = this.script.runInThisContext()(require, __dirname);
  }

  get isLearning(): boolean {
    return this.runs < LEARNING_RUNS;
  }

  /** Where no folder can be written, the command only starts more slowly. */
  save(): void {
    const isPackaged = !existsSync(BUILT);
    for (const folder of isPackaged ? this.folders.slice(0, -1) : this.folders.toReversed()) {
      try {
        // Root's files in another user's home folder would lock that user out.
        if (folder.owner === 0 && nearestOwner(folder.path) !== 0) continue;
        if (mkdirSync(folder.path, { recursive: true, mode: 0o755 })) removeOldBundles(dirname(folder.path));
        if (readCached(folder, this.bundle)?.length !== this.source.length)
          replaceFile(join(folder.path, this.bundle), this.source);
        const bytes = Buffer.concat([this.script.createCachedData(), Buffer.of(this.runs + 1)]);
        replaceFile(join(folder.path, this.name), bytes);
        return;
      } catch {}
    }
  }

  private find(name: string, isWhole: (bytes: Buffer) => boolean): Buffer | undefined {
    for (const folder of this.folders) {
      const bytes = readCached(folder, name);
      if (bytes && isWhole(bytes)) return bytes;
    }
    return undefined;
  }
}
