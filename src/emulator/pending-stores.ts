// Which of a wave's stores have been waited for.
import { type Counter, counterOf, Queue, queuesOf, UNORDERED } from "../isa/sync/index.ts";
import { DEPTH, HEAP, State } from "./core/heap.ts";
import type { Step } from "./step.ts";
import type { Store } from "./visibility.ts";
import type { Wave } from "./wave.ts";

interface PendingStore {
  store: Store;
  queue: Queue;
  counter: Counter;
  /** How many operations its queue had taken, with this one. */
  place: number;
}

/** The others wait for sources to be read. */
export const ANSWERED_QUEUES = (1 << Queue.ColorExport) - 1;
const LDS_QUEUES = (1 << Queue.Lds) | (1 << Queue.FlatLds);

export class PendingStores {
  private readonly stores: PendingStore[] = [];

  /** Takes what a step has stored, before its instruction is counted. */
  take(wave: Wave, { instruction }: Step): void {
    const queues = queuesOf(instruction, wave.dispatch.kernel.target) & ANSWERED_QUEUES;
    if (wave.ldsStore !== null) this.add(wave, wave.ldsStore, queues & LDS_QUEUES);
    if (wave.globalStore !== null) this.add(wave, wave.globalStore, queues & ~LDS_QUEUES);
    wave.ldsStore = wave.globalStore = null;
  }

  /** After a wait until at most `left` operations are in flight. */
  complete({ at }: Wave, counter: Counter, left: number): void {
    const { stores } = this;
    let [kept, counters] = [0, 0];
    for (let index = 0; index < stores.length; index++) {
      const pending = stores[index];
      const isProof = left === 0 || left >= DEPTH || ((UNORDERED >> pending.queue) & 1) === 0;
      const later = HEAP[at + State.Queued + pending.queue] - pending.place;
      if (pending.counter === counter && isProof && later >= left) pending.store.complete();
      else {
        stores[kept++] = pending;
        counters |= 1 << pending.counter;
      }
    }
    while (stores.length > kept) stores.pop();
    HEAP[at + State.StoreCounters] = counters;
  }

  hasLdsStores(): boolean {
    return this.stores.some(({ store }) => store.isLds);
  }

  /** At the wave's end. */
  drain(): void {
    for (const { store } of this.stores.splice(0)) store.complete();
  }

  private add(wave: Wave, store: Store, queues: number): void {
    // Only the program waits for gfx1250's asynchronous operations, and the checker doesn't follow it there.
    if (queues === 0) {
      store.complete();
      return;
    }
    const queue: Queue = 31 - Math.clz32(queues & -queues);
    const counter = counterOf(queue, wave.dispatch.kernel.target);
    this.stores.push({ store, queue, counter, place: HEAP[wave.at + State.Queued + queue] + 1 });
    HEAP[wave.at + State.StoreCounters] |= 1 << counter;
    if (this.stores.length > 4 * DEPTH) this.complete(wave, counter, DEPTH);
  }
}
