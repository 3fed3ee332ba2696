// Makes room for what the core remembers of stores: see core/stores.ts.
import { COUNTERS } from "../isa/sync/index.ts";
import { At, HEAP, PAGE, PAGE_BITS, Shadowed, State, Stored } from "./core/heap.ts";
import { core } from "./core/index.ts";
import type { Form } from "./core/memory.ts";
import { type Region, reserveFor } from "./memory.ts";
import type { Wave } from "./wave.ts";

/** The last store to each part of a region. */
export class Shadow {
  readonly at: number;
  private readonly table: Int32Array;
  /** LDS has room for all its pages here. Other regions share theirs, and have 0. */
  private readonly ownPages: number;

  constructor({ name, words }: Region, isLds: boolean) {
    const entries = 4 * Math.ceil(words.length / PAGE);
    const end = Shadowed.Pages + entries;
    this.at = reserveFor(name, 4 * (isLds ? end + 1 + entries * PAGE : end)) >> 2;
    this.table = HEAP.subarray(this.at + Shadowed.Pages, this.at + end);
    this.ownPages = isLds ? this.at + end + 1 : 0;
    HEAP[this.at + Shadowed.Shift] = 2;
    HEAP[this.at + Shadowed.Pool] = isLds ? this.at + end : At.NextPage;
    this.clear();
  }

  get isLds(): boolean {
    return this.ownPages !== 0;
  }

  get pages(): Int32Array {
    return this.table.filter((page) => page !== 0);
  }

  clear(): void {
    this.table.fill(0);
    if (this.isLds) HEAP[HEAP[this.at + Shadowed.Pool]] = this.ownPages;
  }

  halveParts(): void {
    const { table } = this;
    for (let index = table.length / 2 - 1; index >= 0; index--) {
      const lower = table[index];
      const upper = lower && core.newPage(this.at);
      table[2 * index] = lower;
      table[2 * index + 1] = upper;
      for (let part = 2 * PAGE - 1; lower !== 0 && part >= 0; part--)
        HEAP[(part >> PAGE_BITS ? upper : lower) + (part % PAGE)] = HEAP[lower + (part >> 1)];
    }
    HEAP[this.at + Shadowed.Shift]--;
  }
}

/** With more than this still in use, stores are forgotten. */
const MAX_STORES = 2 ** 18;

/** The shadows of a launch. Past a limit they start over, so that a long launch stays within 1 GiB. */
export class Shadows {
  /** By `State.Serial`: those that run, or that a store may name. */
  readonly waves = new Map<number, Wave>();
  private readonly all: Shadow[] = [];

  add(region: Region, isLds: boolean): Shadow {
    const shadow = new Shadow(region, isLds);
    this.all.push(shadow);
    return shadow;
  }

  /** Lets the core record a store at `OFFSETS` between two indices. */
  makeRoom(shadow: Shadow, form: Form, from: number, to: number): void {
    if (core.canRecord(shadow.at, form, from, to)) return;
    if (HEAP[At.NextPage] > At.PagesEnd) this.forget(false);
    while (!core.coversWholeParts(shadow.at, form, from, to)) {
      if (!shadow.isLds && HEAP[At.NextPage] + shadow.pages.length * PAGE > At.PagesEnd) this.forget(false);
      shadow.halveParts();
    }
    if (core.canRecord(shadow.at, form, from, to)) return;
    for (const isLds of [false, true]) {
      if (this.collect() <= MAX_STORES) return;
      this.forget(isLds);
    }
    this.collect();
  }

  retire(wave: Wave): void {
    for (let counter = 0; HEAP[wave.at + State.PendingStores] > 0; counter++) core.completeStores(wave.at, counter, 0);
    if (HEAP[wave.at + State.HasStored] === 0) this.waves.delete(wave.serial);
  }

  private forget(isLds: boolean): void {
    for (const shadow of this.all) if (shadow.isLds === isLds) shadow.clear();
    if (!isLds) HEAP[At.NextPage] = At.Pages;
  }

  /** Frees the stores that nothing leads to, and returns how many are left. */
  private collect(): number {
    const isUsed = this.markUsed();
    const named = new Set<number>();
    let used = 0;
    HEAP[At.FreeStore] = 0;
    for (let store = At.Stores; store < HEAP[At.NextStore]; store += Stored.Size) {
      if (isUsed[store - At.Stores]) {
        named.add(HEAP[store + Stored.Wave]);
        used++;
      } else {
        HEAP[store + Stored.Next] = HEAP[At.FreeStore];
        HEAP[At.FreeStore] = store;
      }
    }
    for (const [serial, wave] of this.waves) if (wave.hasEnded && !named.has(serial)) this.waves.delete(serial);
    return used;
  }

  /** By a store's distance from `At.Stores`. */
  private markUsed(): Uint8Array {
    const isUsed = new Uint8Array(At.StoresEnd - At.Stores);
    for (const page of this.all.flatMap((shadow) => [...shadow.pages])) {
      for (let at = page; at < page + PAGE; at++) if (HEAP[at] !== 0) isUsed[HEAP[at] - At.Stores] = 1;
    }
    for (const wave of this.waves.values()) {
      for (let counter = 0; !wave.hasEnded && counter < COUNTERS; counter++) {
        for (let store = HEAP[wave.at + State.Pending + counter]; store !== 0; store = HEAP[store + Stored.Next])
          isUsed[store - At.Stores] = 1;
      }
    }
    return isUsed;
  }
}
