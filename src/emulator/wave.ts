import type { Dispatch } from "./dispatch.ts";
import type { Region } from "./memory.ts";
import type { Path } from "./paths.ts";
import { Timeline } from "./timeline.ts";
import { Outlook, type Store } from "./visibility.ts";

export enum WaveState {
  Running,
  /** Lets the others run first. */
  Yielding,
  AtBarrier,
  Ended,
}

const NO_TIMELINE = new Timeline();
const NO_OUTLOOK = new Outlook();

export class Wave {
  readonly dispatch: Dispatch;
  readonly group: Workgroup;
  /** In its work-group. */
  readonly index: number;
  /** Where its registers start. */
  readonly base: number;
  /** Dwords in a lane mask. */
  readonly halves: number;
  state = WaveState.Running;
  /** The next instruction's address in the code object. While a block runs, the address after that block. */
  pc: number;
  mode: number;
  /** The block that it ran last. */
  path: Path;
  timeline = new Timeline();
  scratch: Region | null = null;
  /** Where the ABI says its scratch is, past `SCRATCH_BASE`. */
  scratchOffset = 0;

  /** Barriers that it has arrived at, and that it has passed. */
  arrivals = 0;
  passages = 0;
  outlook = new Outlook();
  /** Its `passages` when it last invalidated its cache. */
  invalidatedPhase = 0;
  /** What the current instruction has stored, until the timeline takes it. */
  globalStore: Store | null = null;
  ldsStore: Store | null = null;

  constructor(dispatch: Dispatch, group: Workgroup, index: number, base: number) {
    const { kernel } = dispatch;
    this.dispatch = dispatch;
    this.group = group;
    this.index = index;
    this.base = base;
    this.halves = kernel.target.maskDwords;
    this.pc = kernel.entry;
    this.mode = kernel.mode;
    this.path = kernel.paths.start;
  }

  /** Lets go of all but its identity, which records of its stores keep alive. */
  release(): void {
    this.scratch = null;
    this.timeline = NO_TIMELINE;
    this.outlook = NO_OUTLOOK;
  }

  get name(): string {
    return `wave ${this.index} of work-group ${this.group.id.join(",")}`;
  }
}

export class Workgroup {
  /** One number for each dimension of the launch. */
  readonly id: readonly number[];
  /** Which of the places for resident work-groups it has. */
  readonly seat: number;
  /** Dropped at its end, since records of its stores keep the work-group itself alive. */
  lds: Region | null;
  readonly waves: Wave[] = [];
  /** Some wave has come to a barrier with an LDS store in flight. Until then no load of LDS can be a finding. */
  hasLateLdsStore = false;
  readonly outlook = new Outlook();

  constructor(id: readonly number[], seat: number, lds: Region) {
    this.id = id;
    this.seat = seat;
    this.lds = lds;
  }

  /** How many barriers are complete. A wave that has ended is not waited for. */
  get completedBarriers(): number {
    let completed = Infinity;
    for (const wave of this.waves) if (wave.state !== WaveState.Ended) completed = Math.min(completed, wave.arrivals);
    return completed;
  }
}
