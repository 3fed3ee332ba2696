import type { Store } from "./visibility.ts";

const PAGE_BITS = 12;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

type Page = (Store | null)[];

/** The last store to each part of a region: by dword, until some store is narrower or unaligned, and then by byte. */
export class Shadow {
  isEmpty = true;
  /** From an offset to its part. */
  shift = 2;
  private pages: (Page | null)[] = [];

  get(part: number): Store | null {
    const index = part >> PAGE_BITS;
    const page = index < this.pages.length ? this.pages[index] : null;
    return page === null ? null : page[part & PAGE_MASK];
  }

  record(offset: number, size: number, store: Store): void {
    if (this.shift !== 0 && (offset | size) & 3) this.refine();
    this.isEmpty = false;
    const end = (offset + size) >> this.shift;
    for (let part = offset >> this.shift; part < end; part++) this.set(part, store);
  }

  private set(part: number, store: Store): void {
    const index = part >> PAGE_BITS;
    while (this.pages.length <= index) this.pages.push(null);
    this.pages[index] ??= new Array(PAGE_MASK + 1).fill(null);
    this.pages[index][part & PAGE_MASK] = store;
  }

  private refine(): void {
    const coarse = this.pages;
    this.pages = [];
    this.shift = 0;
    for (const [index, page] of coarse.entries()) {
      page?.forEach((store, within) => {
        if (store) this.record(((index << PAGE_BITS) + within) * 4, 4, store);
      });
    }
  }
}
