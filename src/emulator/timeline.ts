// The cost model: what instructions take, and when memory answers.
import { Message } from "../isa/controls.ts";
import type { Instruction } from "../isa/instruction.ts";
import { canonicalName, type Opcode, OpcodeFlag } from "../isa/opcode.ts";
import { COUNTERS, type Counter, Kind, kindsOf, Queue, UNORDERED } from "../isa/sync/index.ts";
import type { Store } from "./visibility.ts";

export const TAKEN_BRANCH_CYCLES = 8;
const SLOW_CYCLES = 4;

export function latencyOf(opcode: Opcode): number {
  const kinds = kindsOf(opcode);
  return kinds & Kind.Vmem ? 320 : kinds & Kind.Ds ? 32 : 40;
}

const HINT = /^s_(delay_alu|clause|code_end)$|prefetch/;
const IDLE = /^(s_wait|s_nop|v_nop)/;
const MULTIPLY = /^v_(mul_(lo|hi)_[iu]32|mad_(nc_)?[iu]64_[iu]32|mad_u32|mul_u64)$/;

export interface Cost {
  readonly cycles: number;
  /** Whether it counts as an executed instruction. */
  readonly isWork: boolean;
}

const FREE: Cost = { cycles: 0, isWork: false };
const costs = new Map<Opcode, Cost>();

function costOfOpcode(opcode: Opcode): Cost {
  const name = canonicalName(opcode.id);
  if (HINT.test(name)) return FREE;
  const isHeavy = (opcode.flags & (OpcodeFlag.Transcendental | OpcodeFlag.Double)) !== 0 || MULTIPLY.test(name);
  return { cycles: isHeavy && kindsOf(opcode) & Kind.Valu ? SLOW_CYCLES : 1, isWork: !IDLE.test(name) };
}

export function costOf({ opcode, immediate, paired }: Instruction, generation: number): Cost {
  if (opcode.name === "s_nop") return { cycles: (immediate & 0xffff) + 1, isWork: false };
  if (opcode.name === "s_sendmsg" && generation >= 11 && immediate === Message.DeallocVgprs) return FREE;
  let cost = costs.get(opcode);
  if (cost === undefined) {
    cost = costOfOpcode(opcode);
    costs.set(opcode, cost);
  }
  const second = paired && costOf(paired, generation);
  return second && second.cycles > cost.cycles ? second : cost;
}

/** No counter can have more operations in flight. */
const DEPTH = 64;

interface PendingStore {
  store: Store;
  queue: Queue;
  counter: Counter;
  /** How many operations its queue had taken, with this one. */
  place: number;
}

/** One wave's time, and its memory operations in flight. */
export class Timeline {
  /** In cycles, at the start of the block that is running. */
  now = 0;
  private readonly counted: number[] = new Array(COUNTERS).fill(0);
  private readonly queued: number[] = new Array(Queue.ColorExport).fill(0);
  /** For each counter, when its last operations are answered. */
  private readonly answers: number[][] = Array.from({ length: COUNTERS }, () => []);
  private readonly stores: PendingStore[] = [];

  issue(queue: Queue, counter: Counter, answerDelay: number, store: Store | null): void {
    const answers = this.answers[counter];
    const count = this.counted[counter]++;
    answers[count % DEPTH] = Math.max(this.now + answerDelay, count === 0 ? 0 : answers[(count - 1) % DEPTH]);
    const place = ++this.queued[queue];
    if (store === null) return;
    this.stores.push({ store, queue, counter, place });
    if (this.stores.length > 4 * DEPTH) this.completeStores(counter, DEPTH);
  }

  /** Stalls, `delay` cycles into the block, until at most `left` operations are in flight. */
  wait(counter: Counter, left: number, delay: number): void {
    const last = this.counted[counter] - left - 1;
    if (last < 0) return;
    this.now = Math.max(this.now, this.answers[counter][last % DEPTH] - delay);
    if (this.stores.length > 0) this.completeStores(counter, left);
  }

  hasLdsStores(): boolean {
    return this.stores.some(({ store }) => store.isLds);
  }

  /** At the wave's end. */
  drain(): void {
    for (const { store } of this.stores.splice(0)) store.complete();
  }

  private completeStores(counter: Counter, left: number): void {
    let kept = 0;
    for (let index = 0; index < this.stores.length; index++) {
      const pending = this.stores[index];
      const isProof = left === 0 || left >= DEPTH || ((UNORDERED >> pending.queue) & 1) === 0;
      const isDone = pending.counter === counter && isProof && this.queued[pending.queue] - pending.place >= left;
      if (isDone) pending.store.complete();
      else this.stores[kept++] = pending;
    }
    while (this.stores.length > kept) this.stores.pop();
  }
}
