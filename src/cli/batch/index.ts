// `wavec A.ll B.ll ... -j N`. The main thread compiles too, and writes every file and message.
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { printedPasses } from "../compile-flags.ts";
import { tuneFor } from "../engine.ts";
import type { Status } from "../failure.ts";
import { printJson } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { nextTurn } from "../replace-file.ts";
import { hasColour, Stream } from "../streams.ts";
import { JSON_REPORT, THREADS } from "../table.ts";
import { targetOptions } from "../target-flags.ts";
import { Collector } from "./collector.ts";
import { planJobs } from "./plan.ts";
import { type Batch, compileShare, type Outcome } from "./share.ts";

/** Each thread warms up a compiler of its own, which less IR than this doesn't repay. */
const BYTES_A_THREAD = 4_000_000;
/** V8 optimizes the compiler in threads of its own. */
const CORES_A_THREAD = 2;
const MAX_THREADS = 256;

async function threadCount(line: CommandLine, files: number, bytes: number): Promise<number> {
  const asked = line.integer(THREADS);
  if (asked === 0 || (asked ?? 0) > MAX_THREADS) throw new UsageError(`-j takes 1 to ${MAX_THREADS}`);
  const { availableParallelism } = await import("node:os");
  const repaid = Math.min(bytes / BYTES_A_THREAD, availableParallelism() / CORES_A_THREAD);
  return Math.min(asked ?? Math.max(Math.floor(repaid), 1), files);
}

async function compileInThreads(batch: Batch, count: number, collector: Collector): Promise<void> {
  const arrived: (Outcome | Error)[] = [];
  let wake = (): void => {};
  const receive = (news: Outcome | Error): void => {
    arrived.push(news);
    wake();
  };
  const collect = async (): Promise<void> => {
    await nextTurn();
    for (const news of arrived.splice(0)) {
      if (news instanceof Error) throw news;
      await collector.take(news);
    }
  };

  const threads: Worker[] = [];
  try {
    while (threads.length < count - 1) {
      const { Worker } = await import("node:worker_threads");
      const thread = new Worker(join(__dirname, "thread.js"), { workerData: batch });
      threads.push(thread.on("message", receive).on("error", receive));
    }
    await compileShare(batch, (outcome) => {
      receive(outcome);
      return collect();
    });
    while (!collector.isComplete) {
      if (arrived.length === 0) {
        await new Promise<void>((resume) => {
          wake = resume;
        });
      }
      await collect();
    }
  } finally {
    collector.progress.clear();
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

export async function compileBatch(line: CommandLine): Promise<Status> {
  // A wrong flag is told once, not for each input.
  targetOptions(line);
  printedPasses(line);
  const jobs = planJobs(line);
  const bytes = jobs.reduce((sum, job) => sum + job.bytes, 0);
  const count = await threadCount(line, jobs.length, bytes);
  if (count === 1) tuneFor(bytes);
  // Large inputs go first, so that threads end together.
  const order = [...jobs.keys()].sort((a, b) => (count > 1 ? jobs[b].bytes - jobs[a].bytes : 0));
  const isColoured = hasColour(Stream.Error);
  const batch: Batch = { words: line.words, order, taken: new Int32Array(new SharedArrayBuffer(4)), isColoured };
  const collector = new Collector(jobs, isColoured);
  await compileInThreads(batch, count, collector);
  if (line.has(JSON_REPORT)) printJson({ files: collector.reports });
  return collector.status;
}
