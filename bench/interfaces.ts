// Each interface beside its peer, on small and large inputs.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { COMMAND } from "../test/support/command.ts";
import { hasLlvm, llvm, scratchPath } from "../test/support/environment.ts";
import { EMPTY, featuresOf, LLC, lessStartUp, MC, OBJDUMP, OPT, type Peer, timePeer } from "./peers.ts";
import { cell, fastest, geometricMean, heading, type Job, type Settings, sum, timeEach, wavec } from "./support.ts";
import { reportWorkerMemory, WorkerClient } from "./worker.ts";

const LARGE_BYTES = 50_000;

const node = (...args: string[]): unknown => execFileSync(process.execPath, args);
const targetOf = (job: Job) => ({ cpu: job.cpu, features: featuresOf(job) });
const textOf = (job: Job): Buffer => job.source;
const objectOf = ({ source, cpu }: Job): Uint8Array => wavec.compile(source, { cpu, filetype: "obj" }).output;
const compileWords = (cpu: string, output: string): string[] => [
  COMMAND,
  `-mcpu=${cpu}`,
  "-filetype=obj",
  "-o",
  scratchPath(output),
];

let client: WorkerClient | undefined;

interface Interface {
  name: string;
  peer?: Peer;
  /** A warm interface is compared with its peer less the peer's start-up. */
  isCold?: boolean;
  /** What both sides read, if the job has it. */
  input(job: Job): string | Uint8Array | undefined;
  /** Returns what is timed. */
  prepare(input: Buffer, job: Job): () => unknown;
}

const compiling: Interface["prepare"] = (input, job) => () => objectOf({ ...job, source: input });
const launchFile = ({ path }: Job): string => path.replace(/\.ll$/, ".launch.json");

const INTERFACES: Interface[] = [
  { name: "library", peer: LLC, input: textOf, prepare: compiling },
  {
    name: "bitcode",
    peer: LLC,
    input: ({ source }) => (hasLlvm ? llvm("llvm-as", [], source) : undefined),
    prepare: compiling,
  },
  {
    name: "worker",
    peer: LLC,
    input: textOf,
    prepare(input, { cpu }) {
      const source = String(input);
      client ??= new WorkerClient();
      return () => client!.compile(source, cpu);
    },
  },
  {
    name: "command",
    peer: LLC,
    isCold: true,
    input: textOf,
    prepare: (_, job) => () => node(...compileWords(job.cpu, "out.o"), job.path),
  },
  {
    name: "asm",
    peer: MC,
    input: ({ source, cpu }) => wavec.compile(source, { cpu }).output,
    prepare: (input, job) => wavec.assemble.bind(null, String(input), targetOf(job)),
  },
  {
    name: "disasm",
    peer: OBJDUMP,
    input: objectOf,
    prepare: (input, job) => wavec.disassemble.bind(null, input, targetOf(job)),
  },
  {
    name: "uniformity",
    peer: OPT,
    input: textOf,
    prepare: (input, job) => () => wavec.printUniformity(wavec.uniformity(input, { cpu: job.cpu })),
  },
  { name: "check", input: objectOf, prepare: (input, job) => wavec.check.bind(null, input, targetOf(job)) },
  {
    name: "run",
    input: (job) =>
      existsSync(launchFile(job)) ? wavec.compile(job.source, { cpu: job.cpu, filetype: "hsaco" }).output : undefined,
    prepare(input, job) {
      const launches = wavec.parseLaunches(readFileSync(launchFile(job), "utf8"));
      return () => launches.map((launch) => wavec.run(input, launch));
    },
  },
];

const files = new Map<string, string>();

/** The same bytes get the same path, so that a peer is timed once. */
function fileWith(bytes: Buffer): string {
  const key = bytes.toString("latin1");
  if (!files.has(key)) {
    files.set(key, scratchPath(`input-${files.size}`));
    writeFileSync(files.get(key)!, bytes);
  }
  return files.get(key)!;
}

async function peerTime(
  { peer, isCold, input }: Interface,
  bytes: Buffer,
  job: Job,
  settings: Settings,
): Promise<number> {
  if (!peer) return Number.NaN;
  const ms = await timePeer(peer, fileWith(bytes), job, settings);
  return isCold ? ms : lessStartUp(ms, await timePeer(peer, fileWith(Buffer.from(input(EMPTY)!)), EMPTY, { runs: 9 }));
}

interface Timing {
  job: Job;
  ours: number;
  theirs: number;
}

async function measure(subject: Interface, jobs: Job[], settings: Settings): Promise<Timing[]> {
  const cases = jobs.flatMap((job) => {
    const input = subject.input(job);
    return input === undefined ? [] : [{ job, bytes: Buffer.from(input) }];
  });
  const actions = cases.map(({ job, bytes }) => subject.prepare(bytes, job));
  const ours = await timeEach(actions, subject.isCold ? { ...settings, warmMs: 0 } : settings);
  const timings: Timing[] = [];
  for (const [index, { job, bytes }] of cases.entries()) {
    timings.push({ job, ours: ours[index], theirs: await peerTime(subject, bytes, job, settings) });
  }
  return timings;
}

/** One process for each chip's files, against one of llc for each file. */
async function batchCells(all: Job[], settings: Settings): Promise<string> {
  const times = new Map<Job, number>();
  for (const job of all) times.set(job, await timePeer(LLC, fileWith(job.source), job, settings));
  const jobs = hasLlvm ? all.filter((job) => times.get(job)! > 0) : all;
  const theirs = sum(jobs.map((job) => times.get(job)!));
  let ours = 0;
  for (const cpu of new Set(jobs.map((job) => job.cpu))) {
    const paths = jobs.filter((job) => job.cpu === cpu).map((job) => job.path);
    ours += await fastest(settings.runs, () => node(...compileWords(cpu, "out/"), ...paths));
  }
  return [ours / jobs.length, theirs / jobs.length, theirs / ours].map(cell).join("");
}

function meanCells(timings: Timing[]): string {
  const compared = timings.filter(({ theirs }) => theirs > 0);
  const counted = compared.length > 0 ? compared : timings;
  const [ours, theirs] = [
    geometricMean(counted.map((each) => each.ours)),
    geometricMean(counted.map((each) => each.theirs)),
  ];
  return [ours, theirs, theirs / ours].map(cell).join("");
}

async function reportOverheads(small: Job[], timings: Map<string, Timing[]>): Promise<void> {
  const times = (name: string): number[] =>
    timings.get(name)?.flatMap(({ job, ours }) => (small.includes(job) ? ours : [])) ?? [];
  if (times("command").length > 0) {
    writeFileSync(scratchPath("empty.cjs"), "");
    const extra = geometricMean(times("command")) - (await fastest(9, () => node(scratchPath("empty.cjs"))));
    console.log(`the command takes ${extra.toFixed(0)} ms more than bare node on a small input`);
  }
  if (times("worker").length > 0 && times("library").length > 0) {
    const extra = (sum(times("worker")) - sum(times("library"))) / small.length;
    console.log(`a small request to the worker takes ${extra.toFixed(2)} ms more than the library call`);
  }
}

export async function benchInterfaces(jobs: Job[], wanted: RegExp, settings: Settings): Promise<void> {
  const small = jobs.filter(({ source }) => source.length < LARGE_BYTES);
  const large = jobs.filter((job) => !small.includes(job));
  console.log(`${small.length} small inputs, and then ${large.length} of ${LARGE_BYTES / 1000} kB or more`);
  console.log(heading("wavec ms", "peer ms", "ratio", "wavec ms", "peer ms", "ratio"));
  const timings = new Map<string, Timing[]>();
  for (const subject of INTERFACES.filter(({ name }) => wanted.test(name))) {
    const all = await measure(subject, jobs, settings);
    const cells = [small, large].map((group) => meanCells(all.filter(({ job }) => group.includes(job))));
    console.log(`${cells.join("")}  ${subject.name}${subject.peer ? `, ${subject.peer.name}` : ""}`);
    timings.set(subject.name, all);
  }
  client?.close();
  if (wanted.test("batch")) {
    console.log(`${await batchCells(small, settings)}${await batchCells(large, settings)}  batch, llc`);
  }
  console.log();
  await reportOverheads(small, timings);
  if (wanted.test("memory") && small.length > 0) await reportWorkerMemory(small);
}
