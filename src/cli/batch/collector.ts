import { type Failure, failureOf, Status } from "../failure.ts";
import { printError, writeOutput } from "../files.ts";
import { ProgressLine } from "../progress.ts";
import type { Job } from "./plan.ts";
import type { Outcome } from "./share.ts";

/** Writes each file as it comes, and messages in the order of the inputs. */
export class Collector {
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

  async take({ index, printed, result }: Outcome): Promise<void> {
    const { input, output } = this.jobs[index];
    this.messages[index] = printed;
    try {
      if ("error" in result) this.fail(index, result);
      else {
        if (output !== null) await writeOutput(output, result.output, { path: input });
        this.reports[index] = { input, output, functions: result.functions, remarks: result.remarks };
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
