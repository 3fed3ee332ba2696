// Waits and hazards depend only on the way that a wave took. So the checker runs once for each block and each state in
// which it is entered, and a wave just follows the graph of those pairs.
import { describeViolation, SyncTracker } from "../isa/sync/index.ts";
import { hex } from "../numbers.ts";
import { Block } from "./block.ts";
import { Node } from "./core/control.ts";
import { HEAP } from "./core/heap.ts";
import { newRecord, setOwner } from "./core/records.ts";
import type { FindingKind } from "./findings.ts";
import type { Kernel } from "./kernel.ts";

export interface PathFinding {
  kind: FindingKind;
  address: number;
  text: string;
}

const NO_LINK = -(2 ** 31);

/** A block, as entered in one state of the checker. */
export class Path {
  readonly block: Block;
  readonly findings: PathFinding[] = [];
  /** The checker's state after the block. */
  readonly tracker: SyncTracker;
  readonly successors: Path[] = [];
  /** The record that stands for it in the core, or 0. */
  node = 0;
  /** The tracker's, once the path has been left. */
  key: string | undefined = undefined;

  constructor(block: Block, tracker: SyncTracker) {
    this.block = block;
    this.tracker = tracker;
  }

  /** Lets the core go on from here to `next`. Such a block has two ways out at most. */
  link(next: Path): void {
    if (this.node === 0 || !this.block.canChain) return;
    const first = this.node + Node.Links;
    const at = HEAP[first] === NO_LINK || HEAP[first + 1] === next.node ? first : first + 2;
    HEAP[at] = next.block.address;
    HEAP[at + 1] = next.node;
  }
}

/** Past this many, the graph starts over, so that a program with endless states can't fill the memory. */
const MAX_PATHS = 50_000;
/** A return or a computed jump can have many successors; the rest are looked up by key. */
const MAX_SUCCESSORS = 64;

export class Paths {
  /** Comes before the kernel's first block. */
  readonly start: Path;
  private readonly kernel: Kernel;
  private readonly blocks = new Map<string, Block>();
  private readonly known = new Map<string, Path>();
  private readonly spareNodes: number[] = [];

  constructor(kernel: Kernel) {
    this.kernel = kernel;
    this.start = new Path(new Block(-1, 0), SyncTracker.start(kernel.target, kernel.image.survey(kernel.target).kinds));
  }

  follow(from: Path, address: number, mode: number): Path {
    const { successors } = from;
    for (let index = 0; index < successors.length; index++) {
      const { block } = successors[index];
      if (block.address === address && block.mode === mode) return successors[index];
    }
    return this.extend(from, address, mode);
  }

  private extend(from: Path, address: number, mode: number): Path {
    if (this.known.size >= MAX_PATHS) this.forget();
    const place = `${address} ${mode}`;
    from.key ??= from.tracker.key();
    const key = `${place} ${from.key}`;
    let path = this.known.get(key);
    if (path === undefined) {
      const block = this.blocks.get(place) ?? new Block(address, mode).fill(this.kernel);
      this.blocks.set(place, block);
      path = this.check(block, from.tracker.clone());
      this.known.set(key, path);
      this.writeNode(path);
    }
    if (from.successors.length < MAX_SUCCESSORS) from.successors.push(path);
    return path;
  }

  private check(block: Block, tracker: SyncTracker): Path {
    const path = new Path(block, tracker);
    const { instructions, addresses } = block;
    for (let index = 0; index < instructions.length; index++) {
      const address = addresses[index];
      const violations = tracker.step(instructions[index], address);
      if (violations.length === 0) continue;
      for (const violation of violations) {
        const text = describeViolation(violation, this.kernel.target, (site) => `at ${hex(site)}`);
        path.findings.push({ kind: violation.rule === "wait" ? "wait" : "hazard", address, text });
      }
    }
    return path;
  }

  private writeNode(path: Path): void {
    const { block } = path;
    const node = this.spareNodes.pop() ?? newRecord(path);
    path.node = node;
    setOwner(node, path);
    HEAP[node + Node.First] = block.firstRecord;
    HEAP[node + Node.End] = block.endOfRecords;
    HEAP[node + Node.Next] = block.end;
    HEAP[node + Node.Cycles] = block.cycles;
    HEAP[node + Node.Steps] = block.instructions.length;
    HEAP[node + Node.Work] = block.work;
    HEAP[node + Node.Launch] = 0;
    HEAP[node + Node.Links] = HEAP[node + Node.Links + 2] = NO_LINK;
  }

  private forget(): void {
    this.start.successors.length = 0;
    for (const path of this.known.values()) {
      this.spareNodes.push(path.node);
      path.node = path.successors.length = 0;
    }
    this.known.clear();
  }
}
