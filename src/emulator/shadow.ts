import type { Store } from "./visibility.ts";

const PAGE_BITS = 9;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

type Page = (Store | null)[];

const BLANK_PAGE: Page = Array.from({ length: PAGE_MASK + 1 }, () => null);

/** The last store to each part of a region. Parts are dwords until some store needs them smaller. */
export class Shadow {
  isEmpty = true;
  /** From an offset to its part. */
  shift = 2;
  private pages: Page[] = [];

  get(part: number): Store | null {
    const index = part >> PAGE_BITS;
    return index < this.pages.length ? this.pages[index][part & PAGE_MASK] : null;
  }

  record(offsets: Int32Array, from: number, to: number, size: number, store: Store): void {
    this.isEmpty = false;
    for (let index = from; index < to; index++) {
      const offset = offsets[index];
      while ((offset | size) & ((1 << this.shift) - 1)) this.halveParts();
      const end = (offset + size) >> this.shift;
      for (let part = offset >> this.shift; part < end; part++) this.set(part, store);
    }
  }

  private set(part: number, store: Store): void {
    const { pages } = this;
    const index = part >> PAGE_BITS;
    while (pages.length <= index) pages.push(BLANK_PAGE);
    if (pages[index] === BLANK_PAGE) pages[index] = BLANK_PAGE.slice();
    pages[index][part & PAGE_MASK] = store;
  }

  private halveParts(): void {
    const halfOf = (page: Page, start: number): Page =>
      page === BLANK_PAGE ? page : page.map((_, part) => page[start + (part >> 1)]);
    this.pages = this.pages.flatMap((page) => [halfOf(page, 0), halfOf(page, page.length / 2)]);
    this.shift--;
  }
}
