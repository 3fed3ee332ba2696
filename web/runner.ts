// Runs launches in a worker of their own, so that a long one holds nothing up and can be stopped.
import { Client } from "./client.ts";
import { byId } from "./dom.ts";
import type { GoTo } from "./panels/messages.ts";
import { showOutcomes, showRunNotice } from "./panels/run.ts";
import type { Problem, RequestOf } from "./protocol.ts";

/** In milliseconds. A run that is out of date is left to end within this, which keeps its worker warm. */
const PATIENCE = 1000;

export class Runner {
  private readonly client = new Client();
  private readonly goTo: GoTo;
  private readonly onDone: (problem: Problem | undefined) => void;
  private timer = 0;

  constructor(goTo: GoTo, onDone: (problem: Problem | undefined) => void) {
    this.goTo = goTo;
    this.onDone = onDone;
    byId("stop").addEventListener("click", () => this.stop("Stopped."));
  }

  start(request: RequestOf<"run">): void {
    if (request.launch.trim() === "") {
      this.stop("Write a launch in the Launch tab, or drop a launch file on the page.");
      return;
    }
    clearTimeout(this.timer);
    const ask = (): void =>
      this.client.ask("run", request, (reply) => {
        this.setBusy(false);
        showOutcomes(reply, this.goTo);
        this.onDone(reply.problem);
      });
    const wasBusy = this.client.busyFor > 0;
    this.setBusy(true);
    ask();
    if (!wasBusy) return;
    this.timer = window.setTimeout(() => {
      if (this.client.busyFor < PATIENCE) return;
      this.client.stop();
      ask();
    }, PATIENCE);
  }

  private stop(notice: string): void {
    clearTimeout(this.timer);
    this.client.forget("run");
    this.client.stop();
    this.setBusy(false);
    showRunNotice(notice);
  }

  private setBusy(isBusy: boolean): void {
    byId("stop").hidden = !isBusy;
    byId("run").ariaBusy = String(isBusy);
    if (isBusy && !byId("run").hasChildNodes()) showRunNotice("Running…");
  }
}
