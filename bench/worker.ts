// A client of `wavec worker`, and what a long life costs it.
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { COMMAND } from "../test/support/command.ts";
import { type Job, sum } from "./support.ts";

export class WorkerClient {
  private readonly child = spawn(process.execPath, [COMMAND, "worker"], { stdio: ["pipe", "pipe", "inherit"] });
  private readonly answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();

  /** As a JIT would: it pays for encoding the request and decoding the answer. */
  async compile(source: string, cpu: string): Promise<Buffer> {
    this.child.stdin.write(`${JSON.stringify({ source, cpu, filetype: "obj" })}\n`);
    const { base64, error } = JSON.parse((await this.answers.next()).value);
    if (error) throw new Error(error.text);
    return Buffer.from(base64, "base64");
  }

  get residentMib(): number {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.child.pid)])) / 1024;
  }

  close(): void {
    this.child.stdin.end();
  }
}

const STAGES = 5;
const REQUESTS_A_STAGE = 2000;

/** Every request has names of its own, so that a table which keeps them would grow. */
export async function reportWorkerMemory(jobs: Job[]): Promise<void> {
  const client = new WorkerClient();
  const stages: string[] = [];
  for (let stage = 0, count = 0; stage < STAGES; stage++) {
    const samples: number[] = [];
    for (; count < (stage + 1) * REQUESTS_A_STAGE; count++) {
      const { source, cpu } = jobs[count % jobs.length];
      await client.compile(`${source}\ndefine i32 @f${count}(i32 %x${count}) { ret i32 ${count} }`, cpu);
      if (count % 100 === 0) samples.push(client.residentMib);
    }
    stages.push((sum(samples) / samples.length).toFixed(0));
  }
  client.close();
  console.log(`the worker's mean resident memory in each ${REQUESTS_A_STAGE} requests: ${stages.join(", ")} MiB`);
}
