import { spawnSync } from "node:child_process";
import { encode } from "../../src/isa/encoder.ts";
import { mnemonic } from "../../src/isa/opcode.ts";
import { canonicalNames } from "../../src/isa/table.ts";
import { llvmPath } from "../support/environment.ts";

/** An instruction's bytes in memory order, as hex. */
export function hexOf(inst, target) {
  const words = new Int32Array(8);
  return Buffer.from(words.buffer, 0, 4 * encode(inst, target, words, 0)).toString("hex");
}

export const wordsOf = (hex) => new Int32Array(Uint8Array.from(Buffer.from(hex, "hex")).buffer);

export const opcodesOf = (target) => canonicalNames().flatMap((name) => target.opcode(mnemonic(name)) ?? []);

/** For each line, llvm-mc's `{ text, hex }` or `{ error }`. */
export function assembleEach(lines, cpu, features = "") {
  const input = lines.map((line, index) => `line${index}: ${line}\n`).join("");
  const flags = ["-triple=amdgcn", `-mcpu=${cpu}`, `-mattr=${features}`, "-show-encoding"];
  const { stdout, stderr } = spawnSync(llvmPath("llvm-mc"), flags, { input, encoding: "utf8", maxBuffer: 2 ** 30 });
  const results = lines.map(() => ({ error: "no output" }));
  for (const [, index, text, bytes] of stdout.matchAll(/^line(\d+):\n\t(.*?) *(?:;.*\n *)?; encoding: \[(.*)\]/gm)) {
    results[index] = { text, hex: bytes.replace(/0x|,/g, "") };
  }
  for (const [, line, error] of stderr.matchAll(/^<stdin>:(\d+):\d+: error: (.*)/gm)) results[line - 1] = { error };
  return results;
}

/** A seeded xorshift generator. */
export function randomFrom(seed) {
  let state = seed;
  const bits = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  };
  const below = (limit) => (bits() >>> 1) % limit;
  return { bits, below, pick: (items) => items[below(items.length)] };
}
