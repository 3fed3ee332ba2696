// `wavec A.ll B.ll ... -j N`. The main thread compiles too, and writes every file and message.
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { printedPasses } from "../compile-flags.ts";
import { type Failure, failureOf, Status } from "../failure.ts";
import { printError, printJson, writeOutput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { ProgressLine } from "../progress.ts";
import { hasColour, Stream } from "../streams.ts";
import { JSON_REPORT, THREADS } from "../table.ts";
import { targetOptions } from "../target-flags.ts";
import { type Job, planJobs } from "./plan.ts";
import { type Batch, compileShare, type Outcome } from "./share.ts";

/** Each thread warms up a compiler of its own, which less IR than this doesn't repay. */
const BYTES_A_THREAD = 4_000_000;
/** V8 optimizes the compiler in threads of its own. */
const CORES_A_THREAD = 2;
const MAX_THREADS = 256;
const SIGNALS = ["SIGINT", "SIGTERM"] as const;

async function threadCount(line: CommandLine, jobs: Job[]): Promise<number> {
  const asked = line.integer(THREADS);
  if (asked === 0 || (asked ?? 0) > MAX_THREADS) throw new UsageError(`-j takes 1 to ${MAX_THREADS}`);
  const bytes = jobs.reduce((sum, job) => sum + job.bytes, 0);
  const { availableParallelism } = await import("node:os");
  const repaid = Math.min(bytes / BYTES_A_THREAD, availableParallelism() / CORES_A_THREAD);
  return Math.min(asked ?? Math.max(Math.floor(repaid), 1), jobs.length);
}

/** Writes each file as it comes, and messages in the order of the inputs. */
class Collector {
  readonly reports: object[] = [];
  status = Status.Fine;
  readonly progress = new ProgressLine();
  private readonly messages: string[] = [];
  private shown = 0;
  private finished = 0;

  constructor(
    private readonly jobs: Job[],
    private readonly isColoured: boolean,
  ) {}

  get isComplete(): boolean {
    return this.finished === this.jobs.length;
  }

  take({ index, printed, result }: Outcome): void {
    const { input, output } = this.jobs[index];
    this.messages[index] = printed;
    try {
      if ("error" in result) this.fail(index, result);
      else {
        if (output !== null) writeOutput(output, result.output, { path: input });
        this.reports[index] = { input, output, functions: result.functions };
      }
    } catch (error) {
      this.fail(index, failureOf(error, this.isColoured));
    }
    for (; this.messages[this.shown] !== undefined; this.shown++) {
      if (this.messages[this.shown] === "") continue;
      this.progress.clear();
      printError(this.messages[this.shown]);
    }
    this.progress.show(`[${++this.finished}/${this.jobs.length}] ${input}`);
  }

  private fail(index: number, { status, error, text }: Failure): void {
    const { input } = this.jobs[index];
    this.reports[index] = { input, error };
    this.messages[index] += error.file === undefined ? `${input}: ${text}` : text;
    this.status = Math.max(this.status, status);
  }
}

async function compileInThreads(batch: Batch, count: number, collector: Collector): Promise<void> {
  const threads: Worker[] = [];
  if (count > 1) {
    const { Worker } = await import("node:worker_threads");
    while (threads.length < count - 1) threads.push(new Worker(join(__dirname, "thread.js"), { workerData: batch }));
  }
  const isComplete = new Promise<void>((resolve, reject) => {
    const take = (outcome: Outcome): Promise<void> => {
      collector.take(outcome);
      if (collector.isComplete) resolve();
      // Lets other threads' results and signals in.
      return new Promise((resume) => setImmediate(resume));
    };
    for (const thread of threads) thread.on("message", take).on("error", reject);
    compileShare(batch, take).catch(reject);
  });
  await isComplete.finally(() => Promise.all(threads.map((thread) => thread.terminate())));
}

export async function compileBatch(line: CommandLine): Promise<Status> {
  // A wrong flag is told once, not for each input.
  targetOptions(line);
  printedPasses(line);
  const jobs = planJobs(line);
  const count = await threadCount(line, jobs);
  // Large inputs go first, so that threads end together.
  const order = [...jobs.keys()].sort((a, b) => (count > 1 ? jobs[b].bytes - jobs[a].bytes : 0));
  const isColoured = hasColour(Stream.Error);
  const batch: Batch = { words: line.words, order, taken: new Int32Array(new SharedArrayBuffer(4)), isColoured };
  const collector = new Collector(jobs, isColoured);

  // A handler runs between two files, so that an interruption leaves no temporary one.
  const stop = (signal: NodeJS.Signals): void => {
    collector.progress.clear();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    await compileInThreads(batch, count, collector);
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    collector.progress.clear();
  }
  if (line.has(JSON_REPORT)) printJson({ files: collector.reports });
  return collector.status;
}
