import { At, HEAP, State } from "./core/heap.ts";
import { NEVER } from "./core/stores.ts";
import type { Dispatch } from "./dispatch.ts";
import type { Region } from "./memory.ts";
import type { Path } from "./paths.ts";
import { readAddress, writeAddress } from "./registers.ts";
import { Outlook, tick } from "./visibility.ts";

export enum WaveState {
  Running,
  /** Lets the others run first. */
  Yielding,
  AtBarrier,
  Ended,
}

const NO_OUTLOOK = new Outlook();

export class Wave {
  readonly dispatch: Dispatch;
  readonly group: Workgroup;
  /** In its work-group. */
  readonly index: number;
  /** In its launch, from 1. */
  readonly serial: number;
  /** Where its registers start. */
  readonly base: number;
  /** Where its `State` is. */
  readonly at: number;
  /** Dwords in a lane mask. */
  readonly halves: number;
  state = WaveState.Running;
  mode: number;
  /** The block that it ran last. */
  path: Path;
  scratch: Region | null = null;
  /** Where the ABI says its scratch is, past `SCRATCH_BASE`. */
  scratchOffset = 0;

  /** Barriers that it has passed. */
  passages = 0;
  outlook = new Outlook();
  /** Its `passages` when it last invalidated its cache. */
  invalidatedPhase = 0;

  /** `place` counts the resident waves. */
  constructor(dispatch: Dispatch, group: Workgroup, index: number, place: number, serial: number) {
    const { kernel } = dispatch;
    this.dispatch = dispatch;
    this.group = group;
    this.index = index;
    this.serial = serial;
    this.base = Math.imul(place, dispatch.waveDwords);
    this.at = At.States + place * State.Size;
    HEAP.fill(0, this.at, this.at + State.Answers);
    HEAP[this.at + State.Index] = index;
    HEAP[this.at + State.Serial] = serial;
    HEAP[this.at + State.TrustedPlace] = -1;
    this.orderAfter(tick());
    this.halves = kernel.target.maskDwords;
    this.pc = kernel.entry;
    this.mode = kernel.mode;
    this.path = kernel.paths.start;
  }

  get hasEnded(): boolean {
    return this.state === WaveState.Ended;
  }

  /** Barriers that it has arrived at. */
  get arrivals(): number {
    return HEAP[this.at + State.Arrivals];
  }

  get observed(): number {
    return HEAP[this.at + State.Observed];
  }

  get pc(): number {
    return readAddress(this.at + State.Pc);
  }

  set pc(address: number) {
    writeAddress(this.at + State.Pc, address);
  }

  get now(): number {
    return readAddress(this.at + State.Now);
  }

  set now(cycles: number) {
    writeAddress(this.at + State.Now, cycles);
  }

  /** What any wave did to LDS up to this time no longer races with this one. */
  orderAfter(time: number): void {
    HEAP[this.at + State.Horizon] = Math.max(HEAP[this.at + State.Horizon], time);
  }

  /** Lets go of all but its identity, which records of its stores keep alive. */
  release(): void {
    this.scratch = null;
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
  readonly outlook = new Outlook();

  constructor(id: readonly number[], seat: number, lds: Region) {
    this.id = id;
    this.seat = seat;
    this.lds = lds;
  }

  get observed(): number {
    return HEAP[this.waves[0].at + State.GroupObserved];
  }

  /** How many barriers are complete. A wave that has ended is not waited for. */
  get completedBarriers(): number {
    const { waves } = this;
    let completed = NEVER;
    for (let index = 0; index < waves.length; index++) {
      if (waves[index].state !== WaveState.Ended) completed = Math.min(completed, waves[index].arrivals);
    }
    return completed;
  }
}
