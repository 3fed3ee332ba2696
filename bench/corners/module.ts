// Compares each kernel, shader and callable function of one module.
import { type AnyLaunch, differences, observe } from "../../src/compare/outcome.ts";
import { Reference, type Trial } from "../../src/compare/search.ts";
import { loadKernel } from "../../src/emulator/kernel.ts";
import type { Launch } from "../../src/emulator/launch.ts";
import { Noise } from "../../src/emulator/noise.ts";
import { type CompileOptions, compare, compile, WavecError } from "../../src/index.ts";
import { llcObject } from "../against/cache.ts";
import type { Job } from "../jobs.ts";
import { callersOf, linked, stubsOf } from "./callers.ts";
import { withConstants } from "./constants.ts";
import { callerLaunches, kernelLaunches, SMALL_GROUP } from "./launches.ts";
import { withoutPoison } from "./poison.ts";
import * as ir from "./source.ts";

export type Kind = "kernel" | "shader" | "function";

/** One way for wavec to compile a module. All are held against the same code of llc's. */
export interface Variant {
  name: string;
  options: CompileOptions;
  /** What becomes of the arguments: all go in SGPRs, or some are constants. */
  arguments?: "uniform" | "constant";
}

export interface Failure {
  variant: string;
  message: string;
  launch: AnyLaunch;
  /** What it takes to run the launch again. */
  source: string;
  code: Uint8Array;
  reference: Uint8Array;
}

export interface Verdict {
  name: string;
  kind: Kind;
  /** Why it was not compared. */
  reason: string | null;
  failure: Failure | null;
}

interface Settings {
  job: Job;
  variants: Variant[];
  seed: number;
}

const LIMITS = { stepLimit: 100_000, stackBytes: 1024 };
const SHADER_TRIES = 12;

const build = (source: string, { cpu, features }: Job, options: CompileOptions = {}): Uint8Array =>
  compile(source, { cpu, features, filetype: "obj", verify: true, ...options }).output as Uint8Array;

const CALL = /call [^@\n]*(?:@(?!llvm\.)|%\S+\()/;
const PARTICULAR_TO_CHIP = / asm |"target-|@llvm\.(?!amdgcn\.work)(?:amdgcn|read|get)|addrspace\([78]\)/;

/** A callee's arguments can't change behind its caller's back. */
const suits = (variant: Variant, source: string): boolean =>
  !(variant.arguments && CALL.test(source)) && !(variant.options.cpu && PARTICULAR_TO_CHIP.test(source));

function compareShaders(source: string, shaders: ir.Definition[], { job, variants, seed }: Settings): Verdict[] {
  const reference = llcObject(source, job.cpu, job.features);
  const options = { ...LIMITS, seed, source, features: job.features, tries: SHADER_TRIES };
  const verdicts = new Map<string, Verdict>();
  const launches: AnyLaunch[] = [];
  for (const variant of variants.filter((each) => !each.arguments && each.options.cpu === undefined)) {
    const code = build(source, job, variant.options);
    const { kernels } =
      verdicts.size === 0
        ? compare(code, reference, {
            ...options,
            kernels: shaders.map(plainName),
            onLaunch: (each) => launches.push(each),
          })
        : compare(code, reference, { ...options, launches });
    for (const { name, reason, disagreements } of kernels) {
      const verdict = verdicts.get(name) ?? { name, kind: "shader", reason, failure: null };
      verdicts.set(name, verdict);
      for (const { messages, launch } of disagreements)
        verdict.failure ??= { variant: variant.name, message: messages[0], launch, source, code, reference };
    }
    if (launches.length === 0) break;
  }
  return [...verdicts.values()];
}

const plainName = ({ name }: ir.Definition): string => name.replaceAll('"', "");

/** The variants run one after another, since the emulator keeps only two code objects decoded. */
function compareCompute(source: string, definitions: ir.Definition[], kind: Kind, settings: Settings): Verdict[] {
  const { job, seed } = settings;
  const names = definitions.map(({ name }) => name);
  const runnable = (object: Uint8Array, text: string, options?: CompileOptions): Uint8Array => {
    const declared = ir.declarationsOf(text);
    const stubs = declared.length > 0 ? [build(stubsOf(text, declared), job, options)] : [];
    if (kind === "kernel") return linked(...stubs, object);
    const callees = ir.definitionsOf(text).filter(({ name }) => names.includes(name));
    return linked(...stubs, object, build(callersOf(text, callees), job, options));
  };
  const reference = runnable(llcObject(source, job.cpu, job.features), source);
  const subjects = definitions.map((definition) => {
    const name = plainName(definition);
    const noise = new Noise(seed + definition.text.length);
    const launches =
      kind === "kernel"
        ? kernelLaunches(definition, loadKernel(reference, name), noise)
        : callerLaunches(definition, noise);
    const [constant, constantLaunch] = withConstants(definition, launches.pop()!, noise);
    const texts = { uniform: ir.withUniformArguments(definition), constant };
    const judge = new Reference(reference, { ...LIMITS, seed });
    const trials: Trial[] = [...launches, constantLaunch].map((launch) => ({ launch, expected: judge.run(launch) }));
    const verdict: Verdict = { name, kind, reason: trials[0].expected.fault ?? "it writes nothing", failure: null };
    const sound = trials.filter(({ expected }) => expected.fault === null && expected.wrote);
    return { judge, verdict, texts, constantLaunch, trials: sound };
  });
  for (const variant of settings.variants) {
    const change = variant.arguments;
    if (!suits(variant, source) || (change === "uniform" && kind === "kernel")) continue;
    const text = change
      ? ir.rewritten(source, (each) => subjects[names.indexOf(each.name)]?.texts[change] ?? each.text)
      : source;
    const { cpu = job.cpu, features = job.features } = variant.options;
    let code: Uint8Array;
    try {
      code = runnable(build(text, job, variant.options), text, { cpu, features });
    } catch (error) {
      if (error instanceof WavecError && variant !== settings.variants[0]) continue;
      throw error;
    }
    // Where lanes race, the size of a wave decides who wins.
    const largestGroup = change === "uniform" ? 1 : cpu === job.cpu ? Infinity : SMALL_GROUP;
    for (const subject of subjects) {
      const { judge, verdict } = subject;
      subject.trials = subject.trials.filter((trial) => {
        const { launch, expected } = trial;
        if (verdict.failure || (launch as Launch).workgroup[0] > largestGroup) return true;
        if (change === "constant" && launch !== subject.constantLaunch) return true;
        const outcome = observe(code, launch, { ...LIMITS, seed, stepLimit: 50 * LIMITS.stepLimit });
        const message = outcome.fault ?? differences(outcome, expected)[0];
        const isCertain = outcome.findings.some((each) => each.kind === "wait" || each.kind === "hazard");
        const excuse =
          !message || isCertain ? null : judge.accepts(trial) ? judge.excuse(trial) : judge.discarded.at(-1)!;
        verdict.reason &&= excuse;
        if (message && !excuse)
          verdict.failure = { variant: variant.name, message, launch, source: text, code, reference };
        return !excuse;
      });
    }
  }
  return subjects.map(({ verdict }) => verdict);
}

function compareSome(source: string, isWanted: (name: string) => boolean, settings: Settings): Verdict[] {
  const wanted = (text: string): ir.Definition[] =>
    ir.definitionsOf(text).filter((each) => !each.isLocal && isWanted(plainName(each)));
  const compute = ir.computePart(source);
  const [shaders, others] = [wanted(source).filter(ir.isShader), wanted(compute)];
  const groups: [Kind, ir.Definition[]][] = [
    ["shader", shaders],
    ["kernel", others.filter(ir.isKernel)],
    ["function", others.filter((each) => !ir.isKernel(each))],
  ];
  return groups.flatMap(([kind, definitions]) => {
    if (definitions.length === 0) return [];
    try {
      return kind === "shader"
        ? compareShaders(ir.shaderPart(source), definitions, settings)
        : compareCompute(compute, definitions, kind, settings);
    } catch (error) {
      const reason = `${error instanceof WavecError ? "" : "ERROR "}${(error as Error).message.split("\n")[0]}`;
      return definitions.map((each) => ({ name: plainName(each), kind, reason, failure: null }));
    }
  });
}

/** One function that wavec refuses would keep all the others from being compared. */
function withoutRefused(source: string, job: Job): string {
  try {
    compile(source, { cpu: job.cpu, features: job.features, filetype: "obj" });
    return source;
  } catch (error) {
    if (!(error instanceof WavecError) || !error.excerpt) return source;
    const rest = ir.rewritten(source, ({ text }) => (text.includes(error.excerpt!) ? "" : text));
    return rest === source ? source : withoutRefused(rest, job);
  }
}

/** What differs is tried again without poison, and fails only if it still differs. */
export function compareModule(original: string, settings: Settings): Verdict[] {
  const source = withoutRefused(ir.runnable(original), settings.job);
  const verdicts = compareSome(source, () => true, settings);
  const failed = new Set(verdicts.filter(({ failure }) => failure).map(({ name }) => name));
  const defined = withoutPoison(source);
  if (failed.size === 0 || defined === source) return verdicts;
  const again = compareSome(defined, (name) => failed.has(name), settings);
  return verdicts.map(
    (first) =>
      again.find(({ name, kind, reason }) => name === first.name && kind === first.kind && reason === null) ?? first,
  );
}
