// Compiles one case, runs it in the emulator, and compares its buffers with the interpreter's.
import { isDeepStrictEqual } from "node:util";
import { formRegions } from "../../src/analysis/regions/form.ts";
import { analyzeUniformity } from "../../src/analysis/uniformity.ts";
import { waveShapeOf } from "../../src/analysis/wave-shape.ts";
import { type Launch, run } from "../../src/emulator/index.ts";
import { WavecError } from "../../src/error.ts";
import type { Body, Value } from "../../src/ir/body.ts";
import type { Module } from "../../src/ir/module.ts";
import { Feature as ChipFeature } from "../../src/isa/features.ts";
import { resolveTarget, type Target } from "../../src/isa/target.ts";
import { FAST_MATH } from "../support/interpreter/floats.ts";
import { type Interpretation, interpret, POISON_LEFT, UndefinedBehaviour } from "../support/interpreter/index.ts";
import { FROZEN_POISON } from "../support/interpreter/operations.ts";
import { llcCodeObject } from "../support/reference.ts";
import type { Feature } from "./generator/features.ts";
import { type Case, type GeneratorOptions, generate } from "./generator/index.ts";
import { Random } from "./generator/random.ts";
import type { Tally } from "./tally.ts";

export interface Settings {
  cpu: string;
  triple?: string;
  features?: string;
  optimize: number;
  maxVgprs?: number;
  maxSgprs?: number;
}

export interface Attempt {
  subject: Case;
  settings: Settings;
}

/** Makes a code object. */
export type Compiler = (source: string, settings: Settings) => Uint8Array;

export interface Failure {
  /** "program" means that the case itself is at fault. */
  stage: "program" | "uniformity" | "compile" | "emulate" | "finding" | "result";
  message: string;
  /** For an exception that is no `WavecError`. */
  stack?: string;
}

export const CHIPS: readonly string[] = [
  ["gfx600", "gfx700", "gfx803", "gfx900", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"],
  ["gfx1010", "gfx1030", "gfx1100", "gfx1100", "gfx1150", "gfx1201", "gfx1250"],
  // These differ from their families in bugs, replays, packed halves or the size of the register file.
  ["gfx802", "gfx810", "gfx1012", "gfx1102", "gfx11-generic"],
].flat();

/** What `-mattr` may say, for what share of the seeds, and to which chips. */
const SWITCHES: [string, number, (target: Target) => boolean][] = [
  ["+wavefrontsize64", 0.3, (target) => target.waveSize === 32 && target.has(ChipFeature.Wave64)],
  ["-xnack", 0.3, ({ xnack }) => xnack === "any"],
  ["-sramecc", 0.3, ({ sramecc }) => sramecc === "any"],
  ["+cumode", 0.2, ({ cumode }) => !cumode],
  ["+enable-flat-scratch", 0.3, (target) => target.generation >= 9 && !target.has(ChipFeature.FlatScratch)],
  ["-unaligned-access-mode", 0.15, () => true],
];

const STEP_LIMIT = 20_000_000;
const EMULATION = { stepLimit: STEP_LIMIT, stackBytes: 32768 };

export function settingsFor(seed: number, chips = CHIPS): Settings {
  const random = new Random(~seed);
  const cpu = random.pick(chips);
  const target = resolveTarget(cpu);
  const switches = SWITCHES.filter(([, share, applies]) => random.chance(share) && applies(target));
  return {
    cpu,
    features: switches.map(([name]) => name).join() || undefined,
    optimize: random.pick([0, 2, 2, 2]),
    maxVgprs: random.pick([undefined, undefined, 64, 40, 24, 16]),
    maxSgprs: random.pick([undefined, undefined, 64, 48, 32]),
  };
}

export const hasFlat = (cpu: string): boolean => resolveTarget(cpu).has(ChipFeature.FlatInstructions);

/** What programs for a chip must leave out. */
export const missingFeatures = ({ cpu }: Settings): Feature[] => (hasFlat(cpu) ? [] : ["flat"]);

/** A seed's program, with all that the chip of its settings can do. */
export function generated(seed: number, chips = CHIPS, { without = [], size }: GeneratorOptions = {}): Attempt {
  const settings = settingsFor(seed, chips);
  const target = resolveTarget(settings.cpu, settings.features);
  return { subject: generate(seed, { without: [...without, ...missingFeatures(settings)], size, target }), settings };
}

/** The flags that llc and wavec's command share. */
export const sharedFlags = ({ cpu, triple, features, optimize }: Settings): string[] => [
  `-mcpu=${cpu}`,
  `-O${optimize}`,
  ...(triple ? [`-mtriple=${triple}`] : []),
  ...(features ? [`-mattr=${features}`] : []),
];

export const llc: Compiler = (source, settings) => llcCodeObject(source, sharedFlags(settings));

function caught(stage: Failure["stage"], error: unknown): Failure {
  const { message, stack } = error as Error;
  const frames = error instanceof WavecError ? null : stack?.match(/^ +at .*/gm);
  return { stage, message: message.trim().split("\n")[0], stack: frames?.slice(0, 6).join("\n") };
}

/** With `checksUniformity`, what the analysis calls uniform is compared between the lanes that run it together. */
export function interpretFor(
  { source, launch }: Case,
  settings: Settings,
  { backwards = false, checksUniformity = false } = {},
): Interpretation {
  const target = resolveTarget(settings.cpu, settings.features);
  const analyze = checksUniformity
    ? (body: Body, module: Module) => markUniformValues(body, module, target)
    : undefined;
  return interpret(source, launch, { backwards, analyze, waveSize: target.waveSize, stepLimit: STEP_LIMIT });
}

function withOneResult(subject: Case, interpretation: Interpretation): Interpretation {
  // The generator puts fast-math flags only where nothing rounds, and compares frozen poison only with itself.
  const harmless = [
    subject.oracle === "defined bytes" && POISON_LEFT,
    subject.features?.has("fast-math") && FAST_MATH,
    subject.features?.has("poison") && FROZEN_POISON,
  ];
  const choice = interpretation.choices.find((each) => !harmless.includes(each));
  if (choice) throw new UndefinedBehaviour(`the result depends on ${choice}`);
  return interpretation;
}

export const expectedBuffers = (subject: Case, settings: Settings, backwards = false): (Uint8Array | null)[] =>
  withOneResult(subject, interpretFor(subject, settings, { backwards })).buffers;

/** The launch with the interpreter's buffers as its expected values. */
export function withExpectations({ subject, settings }: Attempt): Launch {
  if (subject.oracle === "launch") return subject.launch;
  const { buffers, poison } = interpretFor(subject, settings);
  const args = subject.launch.args.map((argument, index) => {
    if (!buffers[index]) return argument;
    const open = new Uint32Array(poison[index]!.buffer);
    return {
      ...argument,
      expect: Array.from(new Uint32Array(buffers[index].buffer), (w, at) => (open[at] ? null : w)),
    };
  });
  return { ...subject.launch, args };
}

function difference(found: (Uint8Array | null)[], { buffers, poison }: Interpretation): Failure | null {
  for (const [argument, bytes] of buffers.entries()) {
    if (!bytes || Buffer.compare(bytes, found[argument]!) === 0) continue;
    const at = bytes.findIndex((byte, index) => (byte ^ found[argument]![index]) & ~poison[argument]![index]);
    if (at >= 0) return { stage: "result", message: `argument ${argument} is wrong at word ${at >> 2}` };
  }
  return null;
}

function emulate(codeObject: Uint8Array, { launch }: Case, expected?: Interpretation, tally?: Tally): Failure | null {
  try {
    const { findings, mismatches, buffers, instructions } = run(codeObject, launch, EMULATION);
    tally?.count("compiles", "run and compared");
    tally?.count("instructions", "emulated", instructions);
    if (findings.length) return { stage: "finding", message: findings[0].message };
    if (mismatches.length) return { stage: "result", message: mismatches[0].message };
    return expected ? difference(buffers, expected) : null;
  } catch (error) {
    return caught("emulate", error);
  }
}

const isShortOfRegisters = ({ features }: Case, { maxVgprs }: Settings, error: unknown): boolean =>
  Boolean(maxVgprs && features?.has("matrices")) &&
  error instanceof WavecError &&
  /needs more .*VGPRs/.test(error.message);

export function judge(
  subject: Case,
  settings: Settings,
  compiler: Compiler,
  checksUniformity = false,
  tally?: Tally,
): Failure | null {
  let codeObject: Uint8Array;
  try {
    codeObject = compiler(subject.source, settings);
  } catch (error) {
    if (!isShortOfRegisters(subject, settings, error)) return caught("compile", error);
    tally?.count("not run", "since matrices don't fit in the VGPR limit");
    return null;
  }
  tally?.count("compiles", "in all");
  if (subject.oracle === "none") return null;
  if (subject.oracle === "launch") return emulate(codeObject, subject, undefined, tally);

  let expected: Interpretation;
  try {
    expected = withOneResult(subject, interpretFor(subject, settings, { checksUniformity }));
  } catch (error) {
    if (subject.oracle !== "defined bytes" || !(error instanceof UndefinedBehaviour)) return caught("program", error);
    tally?.count("not run", `since ${error.message.replace(/0x\w+|\d+/g, "#")}`);
    return null;
  }
  tally?.count("instructions", "interpreted", expected.steps);
  const [line] = expected.notUniform;
  if (line)
    return { stage: "uniformity", message: `lanes differ at \`${subject.source.split("\n")[line - 1].trim()}\`` };
  const failure = emulate(codeObject, subject, expected, tally);
  return failure && (findRace(subject, settings, expected.buffers) ?? failure);
}

/** The analysis turns regions into cycles first, so it gets a copy, and its verdicts come back by source position. */
function markUniformValues(body: Body, module: Module, target: Target): void {
  const copy = module.readBody(body.symbol);
  const shape = waveShapeOf(module, body.symbol, target);
  formRegions(copy, module, shape);
  analyzeUniformity(copy, shape);
  const valuesOf = ({ blocks }: Body): Value[] => blocks.flatMap(({ phis, values }) => [...phis, ...values]);
  const identity = ({ position, op }: Value): string => `${position} ${op}`;
  const verdicts = new Map<string, boolean>();
  for (const value of valuesOf(copy)) verdicts.set(identity(value), verdicts.get(identity(value)) || value.divergent);
  for (const value of valuesOf(body)) value.divergent = verdicts.get(identity(value)) ?? true;
}

/** Reducing a case can give it a race, which excuses any result. */
function findRace(subject: Case, settings: Settings, expected: (Uint8Array | null)[]): Failure | null {
  try {
    if (isDeepStrictEqual(expectedBuffers(subject, settings, true), expected)) return null;
    return { stage: "program", message: "the result depends on the order of the work-items" };
  } catch (error) {
    return caught("program", error);
  }
}

/** Equal for failures that differ only in their instructions and numbers. */
export const kindOf = ({ stage, message }: Failure): string =>
  `${stage}: ${message.replace(/`.*?`|0x[\da-f]+|\d+/g, "#").slice(0, 45)}`;
