// Each kind of file that wavec reads: valid samples, how to damage them, and what users do with them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as wavec from "../../src/index.ts";
import { generate } from "../random/generator/index.ts";
import { type Random, times } from "../random/generator/random.ts";
import { hasLlvm, llvm, PROJECT_ROOT } from "../support/environment.ts";
import { oddIntrinsicCall } from "./intrinsic-calls.ts";
import { damageBytes, damageJson, damageText } from "./mutate.ts";

export interface Sample {
  bytes: Uint8Array;
  /** Each does one thing that a user might with the file, once it is damaged. */
  uses: ((bytes: Uint8Array) => unknown)[];
}

export interface Reader {
  extension: string;
  samples(): Sample[];
  damage(bytes: Uint8Array, random: Random): Uint8Array;
}

const CHIPS = ["gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
const FOLDERS = ["examples", "test/machine/cases", "test/damage/samples"];
/** Damage makes endless loops, which are findings once they reach this. */
const RUN_OPTIONS = { stepLimit: 5000 };

export const NOT_IN_LLVM = "llvm.amdgcn.waterfall";

const textOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString();

function filesEndingIn(suffix: string): string[] {
  const paths = FOLDERS.flatMap((folder) =>
    readdirSync(join(PROJECT_ROOT, folder)).map((name) => join(PROJECT_ROOT, folder, name)),
  );
  return paths.filter((path) => path.endsWith(suffix)).sort();
}

export function compiles(source: Uint8Array, cpu: string): boolean {
  try {
    return Boolean(wavec.compile(source, { cpu }));
  } catch (error) {
    if (error instanceof wavec.WavecError) return false;
    throw error;
  }
}

/** The two samples of this folder hold the most syntax, so they come several times. */
function programs(): { source: Uint8Array; cpu: string }[] {
  const files = filesEndingIn(".ll").flatMap((path) =>
    times(path.includes("samples") ? 12 : 1, () => readFileSync(path)),
  );
  const generated = times(12, (seed) => Buffer.from(generate(seed, { size: 0.05 }).source));
  return [...files, ...generated]
    .map((source, index) => ({ source, cpu: CHIPS[index % CHIPS.length] }))
    .filter(({ source, cpu }) => compiles(source, cpu));
}

function irSample(bytes: Uint8Array, cpu: string): Sample {
  const compileTo = (filetype: wavec.FileType, optimize: number) => (source: Uint8Array) =>
    wavec.compile(source, { cpu, filetype, optimize, verify: true });
  const analyze = (source: Uint8Array) => wavec.printUniformity(wavec.uniformity(source, { cpu }));
  return {
    bytes,
    uses: [compileTo("asm", 2), compileTo("obj", 2), compileTo("hsaco", 2), compileTo("obj", 0), analyze],
  };
}

function assemblySample(bytes: Uint8Array, cpu: string): Sample {
  const uses = (["obj", "hsaco"] as const).map(
    (filetype) => (text: Uint8Array) => wavec.assemble(text, { cpu, filetype }),
  );
  return { bytes, uses };
}

function launchable(): { code: Uint8Array; launchFile: Uint8Array }[] {
  return filesEndingIn(".launch.json").flatMap((path) =>
    ["gfx900", "gfx1100"].map((cpu) => ({
      code: wavec.compile(readFileSync(path.replace(".launch.json", ".ll")), { cpu, filetype: "hsaco" }).output,
      launchFile: readFileSync(path),
    })),
  );
}

function runAll(code: Uint8Array, launchFile: Uint8Array): void {
  for (const launch of wavec.parseLaunches(launchFile)) wavec.run(code, launch, RUN_OPTIONS);
}

const ELF_USES = [wavec.disassemble, wavec.check, wavec.stats].map((use) => (bytes: Uint8Array) => use(bytes));

export const READERS: Record<string, Reader> = {
  text: {
    extension: "ll",
    samples: () => programs().map(({ source, cpu }) => irSample(source, cpu)),
    damage: damageText,
  },
  bitcode: {
    extension: "bc",
    samples: () =>
      programs()
        .filter(({ source }) => hasLlvm && !textOf(source).includes(NOT_IN_LLVM))
        .map(({ source, cpu }) => irSample(llvm("llvm-as", [], source), cpu)),
    damage: damageBytes,
  },
  calls: {
    extension: "ll",
    samples: () => [...CHIPS, "gfx950", "gfx1250"].map((cpu) => irSample(new Uint8Array(), cpu)),
    damage: (_, random) => Buffer.from(oddIntrinsicCall(random)),
  },
  assembly: {
    extension: "s",
    samples: () => [
      ...programs().map(({ source, cpu }) => assemblySample(Buffer.from(wavec.compile(source, { cpu }).output), cpu)),
      ...filesEndingIn(".s").flatMap((path) => times(24, (i) => assemblySample(readFileSync(path), CHIPS[i % 6]))),
    ],
    damage: damageText,
  },
  elf: {
    extension: "o",
    samples: () => [
      ...programs().map(({ source, cpu }) => ({
        bytes: wavec.compile(source, { cpu, filetype: "obj" }).output,
        uses: ELF_USES,
      })),
      ...launchable().flatMap(({ code, launchFile }) => [
        { bytes: code, uses: ELF_USES },
        ...times(5, () => ({ bytes: code, uses: [(bytes: Uint8Array) => runAll(bytes, launchFile)] })),
      ]),
    ],
    damage: damageBytes,
  },
  launch: {
    extension: "json",
    samples: () =>
      launchable().map(({ code, launchFile }) => ({ bytes: launchFile, uses: [(bytes) => runAll(code, bytes)] })),
    damage: damageJson,
  },
};
