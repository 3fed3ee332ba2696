// Runs the waves of one launch, in a seeded order.

import { WavecError } from "../error.ts";
import { counterOf, QUEUES } from "../isa/sync/counters.ts";
import { alignUp, hex, product } from "../numbers.ts";
import { LaunchMemory } from "./arguments.ts";
import type { Block } from "./block.ts";
import { Node } from "./core/control.ts";
import { At, HEAP, MAX_RESIDENT_WAVES } from "./core/heap.ts";
import { runPaths } from "./core/index.ts";
import { ownerOf } from "./core/records.ts";
import { Findings, Halt } from "./findings.ts";
import { checkFit, findCluster } from "./fit.ts";
import type { Pipeline } from "./graphics/pipeline.ts";
import type { Kernel } from "./kernel.ts";
import { type Launch, launchError } from "./launch.ts";
import { Memory, type Region } from "./memory.ts";
import { Noise } from "./noise.ts";
import type { RunOptions } from "./options.ts";
import type { Path } from "./paths.ts";
import { Places, plainName } from "./places.ts";
import { Profile } from "./profile.ts";
import { ROW, Slot } from "./registers.ts";
import { Seat } from "./seat.ts";
import { Shadows } from "./shadow.ts";
import type { Space } from "./spaces.ts";
import type { Step } from "./step.ts";
import { stepThrough } from "./trace.ts";
import type { Transfer } from "./transfer.ts";
import { tick } from "./visibility.ts";
import { Wave, WaveState, Workgroup } from "./wave.ts";
import { setUpWave } from "./wave-setup.ts";

/** Sees each store to global memory, by `LANES` and `OFFSETS` between two indices. */
export type StoreWatcher = (
  wave: Wave,
  step: Step,
  transfer: Transfer,
  region: Region,
  from: number,
  to: number,
) => void;

const DEFAULT_STEP_LIMIT = 200_000_000;
const DEFAULT_STACK_BYTES = 16384;
const MAX_RESIDENT_SCRATCH = 2 ** 26;
/** A wave runs for a random number of instructions below this, unless it must wait. */
const LONGEST_TURN = 2048;
const PROGRESS_STEPS = 2 ** 20;
const LISTED_WAVES = 8;

export class Dispatch {
  readonly kernel: Kernel;
  readonly noise: Noise;
  readonly memory: Memory;
  readonly launchMemory: LaunchMemory;
  readonly places: Places;
  readonly profile: Profile | null;
  readonly findings = new Findings();
  readonly shadows = new Shadows();
  /** Work-groups in a cluster, by axis, if the launch has clusters. */
  readonly cluster: readonly number[] | null;
  /** Of each lane. */
  readonly scratchBytes: number;
  readonly laneScratch: Space;
  readonly scratchStride: number;
  /** Of registers, for each wave. */
  readonly waveDwords: number;
  /** Whether races on LDS are looked for. */
  readonly findsRaces: boolean;
  instructions = 0;
  cycles = 0;
  /** For a shader. */
  pipeline: Pipeline | null = null;
  /** If set, gets each block that runs. */
  visited: Set<Block> | null = null;
  /** 1 gives most turns to the last wave that is ready, and -1 to the first. */
  bias = 0;
  watcher: StoreWatcher | null = null;

  readonly launch: Launch;
  readonly stepLimit: number;
  private readonly options: RunOptions;
  /** The one wave to trace, once it has started. */
  private traced: Wave | null = null;
  private wavesStarted = 0;
  private nextProgress = PROGRESS_STEPS;
  private steps = 0;
  readonly groupCounts: number[];
  readonly wavesPerGroup: number;
  private groupsStarted = 0;
  private readonly resident = new Set<Workgroup>();
  private readonly seats: Seat[] = [];
  private readonly ready: Wave[] = [];

  constructor(kernel: Kernel, launch: Launch, options: RunOptions) {
    const { descriptor, target } = kernel;
    this.kernel = kernel;
    this.launch = launch;
    this.stepLimit = options.stepLimit ?? DEFAULT_STEP_LIMIT;
    this.options = options;
    this.places = new Places(kernel.image, options.map);
    this.profile = options.profile ? new Profile() : null;
    this.groupCounts = launch.grid.map((items, axis) => Math.ceil(items / launch.workgroup[axis]));
    this.waveDwords = Slot.Vectors + (kernel.vgprs + kernel.agprs) * ROW;
    this.wavesPerGroup = Math.ceil(product(launch.workgroup) / target.waveSize);
    this.findsRaces = this.wavesPerGroup > 1 && !options.allowRaces;
    const stack = descriptor.uses_dynamic_stack ? (options.stackBytes ?? DEFAULT_STACK_BYTES) : 0;
    this.scratchBytes = descriptor.enable_private_segment
      ? alignUp(descriptor.private_segment_fixed_size + stack, 4)
      : 0;
    this.scratchStride = alignUp(this.scratchBytes, 16) | 0;
    this.laneScratch = { name: "scratch", size: this.scratchBytes | 0 };
    checkFit(this, options.traceWave);
    this.cluster = findCluster(this);

    this.noise = new Noise(options.seed ?? 0);
    this.memory = new Memory(this.noise);
    kernel.image.mapInto(this.memory);
    this.launchMemory = new LaunchMemory(kernel, launch, this.memory, this.scratchBytes);
  }

  run(): void {
    const groupScratch = this.scratchStride * this.kernel.target.waveSize * this.wavesPerGroup;
    const seats = Math.min(
      Math.min(MAX_RESIDENT_WAVES, At.Lanes / this.waveDwords) / this.wavesPerGroup,
      Math.max(MAX_RESIDENT_SCRATCH / groupScratch, 1),
    );
    HEAP.set([this.scratchBytes, this.scratchStride, this.launchMemory.ldsBytes], At.ScratchBytes);
    for (let queue = 0; queue < QUEUES; queue++) HEAP[At.CounterOf + queue] = counterOf(queue, this.kernel.target);
    for (let seat = 0; seat + 1 <= seats; seat++) this.startGroup(seat);
    try {
      while (this.ready.length > 0) this.takeTurn();
    } catch (error) {
      // A finding explains whatever went wrong after it.
      const isExplained = error instanceof Halt || (error instanceof WavecError && this.findings.list.length > 0);
      if (!isExplained) throw error;
      for (const wave of this.liveWaves()) this.cycles += wave.now;
      return;
    }
    this.reportDeadlock();
  }

  private startGroup(seat: number): void {
    if (this.groupsStarted === product(this.groupCounts)) return;
    const { grid, workgroup } = this.launch;
    const number = this.groupsStarted++;
    const id = this.groupCounts.map(
      (count, axis) => Math.floor(number / product(this.groupCounts.slice(0, axis))) % count,
    );
    const size = [0, 1, 2].map((axis) =>
      axis < id.length ? Math.min(workgroup[axis], grid[axis] - id[axis] * workgroup[axis]) : 1,
    );
    this.seats[seat] ??= new Seat(this);
    const group = new Workgroup(id, seat, this.seats[seat].freshLds());
    for (let index = 0; index * this.kernel.target.waveSize < product(size); index++) {
      const wave = new Wave(this, group, index, seat * this.wavesPerGroup + index, this.wavesStarted + 1);
      this.shadows.waves.set(wave.serial, wave);
      this.seats[seat].place(wave);
      setUpWave(wave, size);
      this.pipeline?.setUp(wave);
      if (this.wavesStarted++ === this.options.traceWave) this.traced = wave;
      group.waves.push(wave);
      this.ready.push(wave);
    }
    this.resident.add(group);
  }

  private takeTurn(): void {
    const { ready, noise } = this;
    let index = noise.below(ready.length);
    if (this.bias !== 0 && noise.below(64) !== 0)
      index = ready.reduce((best, { base }, at) => (this.bias * (base - ready[best].base) > 0 ? at : best), 0);
    const wave = ready[index];
    this.advance(wave, this.steps + noise.below(LONGEST_TURN));
    this.launchMemory.hostcalls?.serve();
    if (wave.state === WaveState.Yielding) wave.state = WaveState.Running;
    if (wave.state !== WaveState.Running) {
      ready[index] = ready[ready.length - 1];
      ready.pop();
    }
    if (wave.state === WaveState.Ended) this.retire(wave);
    this.openBarrier(wave.group);
    if (this.steps > this.stepLimit) throw this.hang();
    if (this.steps > this.nextProgress) this.reportProgress();
  }

  private reportProgress(): void {
    this.nextProgress += PROGRESS_STEPS;
    const groupsDone = this.groupsStarted - this.resident.size;
    this.options.progress?.({ groupsDone, groups: product(this.groupCounts), instructions: this.instructions });
  }

  /** Runs whole blocks, until the wave stops or the dispatch has taken `until` steps. */
  private advance(wave: Wave, until: number): void {
    const { trace, traceWave } = this.options;
    const write = traceWave === undefined || wave === this.traced ? trace : undefined;
    do {
      const path = this.enter(wave);
      if (write !== undefined || this.profile !== null) {
        stepThrough(wave, path.block, this.profile, write);
        this.count(path.block.instructions.length, path.block.work);
        continue;
      }
      HEAP[At.Steps] = HEAP[At.Work] = 0;
      try {
        wave.path = ownerOf<Path>(runPaths(wave, path.node, until - this.steps));
      } finally {
        this.count(HEAP[At.Steps], HEAP[At.Work]);
      }
    } while (wave.state === WaveState.Running && this.steps < until);
  }

  /** Takes the wave into its next block. */
  private enter(wave: Wave): Path {
    const path = this.kernel.paths.follow(wave.path, wave.pc, wave.mode);
    wave.path.link(path);
    wave.path = path;
    if (HEAP[path.node + Node.Launch] === HEAP[At.Launch]) return path;
    HEAP[path.node + Node.Launch] = HEAP[At.Launch];
    for (const { kind, address, text } of path.findings) this.findings.add(kind, wave, address, text);
    this.visited?.add(path.block);
    return path;
  }

  private count(steps: number, work: number): void {
    this.steps += steps;
    this.instructions += work;
  }

  private retire(wave: Wave): void {
    const { group } = wave;
    this.pipeline?.exports.finish(wave);
    this.shadows.retire(wave);
    this.cycles += wave.now;
    wave.release();
    if (group.waves.some(({ state }) => state !== WaveState.Ended)) return;
    this.resident.delete(group);
    group.lds = null;
    this.startGroup(group.seat);
  }

  private openBarrier(group: Workgroup): void {
    const completed = group.completedBarriers;
    for (const wave of group.waves) {
      if (wave.state !== WaveState.AtBarrier || wave.passages >= completed) continue;
      wave.passages++;
      wave.orderAfter(tick());
      wave.state = WaveState.Running;
      this.ready.push(wave);
    }
  }

  private liveWaves(): Wave[] {
    return [...this.resident].flatMap(({ waves }) => waves.filter(({ state }) => state !== WaveState.Ended));
  }

  private reportDeadlock(): void {
    for (const wave of this.liveWaves()) {
      const last = wave.path.block.last;
      const absent = wave.group.waves.find(
        ({ state, arrivals }) => state !== WaveState.Ended && arrivals <= wave.passages,
      )!;
      const reason = `the barrier can't complete, since wave ${absent.index} never arrives`;
      this.findings.add("barrier", wave, last.address, `${this.kernel.describe(last)}: ${reason}`);
    }
  }

  private hang(): WavecError {
    const byPlace = new Map<string, Wave[]>();
    for (const wave of this.liveWaves()) {
      const verb = wave.state === WaveState.AtBarrier ? "at the barrier before" : "at";
      const place = `${verb} ${hex(wave.pc)} (${this.places.describe(wave.pc)})`;
      byPlace.set(place, [...(byPlace.get(place) ?? []), wave]);
    }
    const lines = [...byPlace].map(([place, waves]) => {
      const names = waves.slice(0, LISTED_WAVES).map(({ name }) => name);
      if (waves.length > names.length) names.push(`and ${waves.length - names.length} more`);
      return `\n  ${place}: ${names.join("; ")}`;
    });
    const where = lines.length > 0 ? `; its waves are${lines.join("")}` : "";
    const message = `${plainName(this.kernel.name)} has not ended after ${this.stepLimit} steps${where}`;
    return launchError(this.launch, message, "if the launch is just long, raise the step limit");
  }
}
