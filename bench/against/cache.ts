// What one comparison with llc leaves for the next: llc's objects, and the launches that were found on them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { llvm } from "../../test/support/environment.ts";

const FOLDER = join(tmpdir(), "wavec-against");

export const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

export const load = (name: string): Buffer | null =>
  existsSync(join(FOLDER, name)) ? readFileSync(join(FOLDER, name)) : null;

/** Runs may overlap, so a file appears whole or not at all. */
export function save(name: string, bytes: Uint8Array): void {
  mkdirSync(FOLDER, { recursive: true });
  const partial = join(FOLDER, `${name}.${process.pid}`);
  writeFileSync(partial, bytes);
  renameSync(partial, join(FOLDER, name));
}

export function llcObject(source: string, cpu: string, features = ""): Uint8Array {
  const name = `${hashOf(source + features)}.${cpu}.o`;
  const flags = ["-O2", "-filetype=obj", `-mcpu=${cpu}`, `-mattr=${features}`, "-o", "-"];
  if (load(name) === null) save(name, llvm("llc", flags, source));
  return load(name)!;
}
