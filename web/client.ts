// Talks to one worker. Of the requests of a kind only the latest counts, so work never piles up behind typing.
import type { Reply, ReplyOf, RequestOf, ServiceName } from "./protocol.ts";

/** The bundle of worker/main.ts, by the build. */
declare const WORKER_SOURCE: string;

const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

interface Job {
  name: ServiceName;
  request: unknown;
  /** Null once its answer is of no use. */
  onReply: ((reply: Reply<never>) => void) | null;
}

export class Client {
  private worker: Worker | null = null;
  private current: Job | null = null;
  private startedAt = 0;
  private readonly waiting = new Map<ServiceName, Job>();

  /** How many milliseconds the current request has taken; 0 without one. */
  get busyFor(): number {
    return this.current === null ? 0 : performance.now() - this.startedAt;
  }

  ask<Name extends ServiceName>(name: Name, request: RequestOf<Name>, onReply: (reply: ReplyOf<Name>) => void): void {
    this.forget(name);
    this.waiting.set(name, { name, request, onReply });
    this.startNext();
  }

  forget(...names: ServiceName[]): void {
    for (const name of names) this.waiting.delete(name);
    if (this.current !== null && names.includes(this.current.name)) this.current.onReply = null;
  }

  /** Ends the current request unanswered. The next one gets a new worker. */
  stop(): void {
    this.worker?.terminate();
    this.worker = null;
    this.current = null;
  }

  private startNext(): void {
    const [job] = this.waiting.values();
    if (this.current !== null || job === undefined) return;
    this.waiting.delete(job.name);
    this.current = job;
    this.startedAt = performance.now();
    this.worker ??= this.startWorker();
    this.worker.postMessage({ name: job.name, request: job.request });
  }

  private startWorker(): Worker {
    const worker = new Worker(WORKER_URL);
    worker.onmessage = ({ data }) => this.finish(data);
    worker.onerror = ({ message }) => this.finish({ problem: { message: `the worker failed: ${message}` } });
    return worker;
  }

  private finish(reply: Reply<never>): void {
    const job = this.current;
    this.current = null;
    job?.onReply?.(reply);
    this.startNext();
  }
}
