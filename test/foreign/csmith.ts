// Csmith's C programs, through clang. The judge is the checksum that each prints on this machine.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Launch } from "../../src/emulator/index.ts";
import { Random } from "../random/generator/random.ts";
import { type Attempt, hasFlat, settingsFor } from "../random/trial.ts";
import { llvm, PROJECT_ROOT, scratchPath } from "../support/environment.ts";

const CSMITH_HEADERS = process.env.WAVEC_CSMITH_HEADERS ?? "/usr/include/csmith";
/** Making a program takes far longer than testing it. */
const CACHE = join(PROJECT_ROOT, ".cache/csmith");
const NATIVE_LIMIT_MS = 2000;

/** A GPU has no C library, and the programs need nothing of it. */
const EMPTY_HEADERS = ["assert.h", "math.h", "stdio.h", "string.h"];
const DEVICE_FLAGS = [
  ...["--target=amdgcn-amd-amdhsa", "-nogpulib", "-nostdlibinc", "-ffreestanding", "-fbuiltin"],
  ...["-Wno-implicit-function-declaration", "-Dprintf(...)=0", "-Dmain=program", "-S", "-emit-llvm", "-o", "-"],
];
const KERNEL = `
__attribute__((amdgpu_kernel)) void checksum(__attribute__((address_space(1))) uint32_t *out) {
  program();
  *out = ~crc32_context;
}`;

interface Program {
  checksum: number;
  /** IR, by the flags that clang made it with. */
  forms: Record<string, string>;
}

function writeC(random: Random, seed: number): string {
  const flags = [
    ...["--seed", seed, "--max-funcs", random.pick([2, 3, 5]), "--max-block-depth", random.pick([3, 4])],
    ...["--no-argc", "--max-array-len-per-dim", 5],
    ...["--no-volatiles", "--no-pointers", "--inline-function"].filter(() => random.chance(0.35)),
  ];
  // Csmith leaves a file in its working folder.
  return execFileSync("csmith", flags.map(String), { cwd: scratchPath(), encoding: "utf8" });
}

const clang = (flags: string[], source: string): string =>
  String(llvm("clang", ["-w", `-I${CSMITH_HEADERS}`, ...flags, "-xc", "-"], source));

/** Null for a program that does not end. */
function makeProgram(seed: number): Program | null {
  const random = new Random(seed);
  const source = writeC(random, seed);
  const native = scratchPath("native");
  clang(["-o", native], source);
  const printed = /checksum = (\w+)/.exec(String(spawnSync(native, { timeout: NATIVE_LIMIT_MS }).stdout));
  if (!printed) return null;
  for (const header of EMPTY_HEADERS) writeFileSync(scratchPath(header), "");
  const levels = ["-O0", "-O2 -Xclang -disable-llvm-passes", random.pick(["-O1", "-O2", "-Os"])];
  const forDevice = (level: string): string =>
    clang([...DEVICE_FLAGS, `-I${scratchPath()}`, ...level.split(" ")], source + KERNEL);
  return {
    checksum: Number.parseInt(printed[1], 16),
    forms: Object.fromEntries(levels.map((level) => [level, forDevice(level)])),
  };
}

function cachedProgram(seed: number): Program | null {
  const path = join(CACHE, `${seed}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  const program = makeProgram(seed);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, JSON.stringify(program));
  return program;
}

export function csmithAttempts(seed: number, chips: readonly string[]): Attempt[] {
  const program = cachedProgram(seed);
  if (!program) return [];
  const args = [{ buffer: "u32", count: 1, expect: [program.checksum] }];
  const launch = { name: `seed ${seed}`, kernel: "checksum", grid: [1], workgroup: [1], args } as Launch;
  return Object.values(program.forms).map((source, form, all) => ({
    subject: { source, launch, oracle: "launch" },
    settings: settingsFor(seed * all.length + form, chips.filter(hasFlat)),
  }));
}
