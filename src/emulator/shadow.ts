import type { Store } from "./visibility.ts";

export const PAGE_BITS = 9;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

type Page = (Store | null)[];

const BLANK_PAGE: Page = Array.from({ length: PAGE_MASK + 1 }, () => null);

/** The last store to each part of a region. Parts are dwords until some store needs them smaller. */
export class Shadow {
  isEmpty = true;
  /** From an offset to its part. */
  shift = 2;
  /** Those that are not blank. */
  pageCount = 0;
  private pages: Page[] = [BLANK_PAGE];

  get(part: number): Store | null {
    const index = part >> PAGE_BITS;
    return index < this.pages.length ? this.pages[index][part & PAGE_MASK] : null;
  }

  record(offsets: Int32Array, from: number, to: number, size: number, store: Store): void {
    let bits = size;
    for (let index = from; index < to; index++) bits |= offsets[index];
    while (bits & ((1 << this.shift) - 1)) this.halveParts();
    this.isEmpty = false;
    const { shift } = this;
    let page = BLANK_PAGE;
    let pageNumber = -1;
    for (let index = from; index < to; index++) {
      const end = (offsets[index] + size) >> shift;
      for (let part = offsets[index] >> shift; part < end; part++) {
        if (part >> PAGE_BITS !== pageNumber) {
          pageNumber = part >> PAGE_BITS;
          page = this.writablePage(pageNumber);
        }
        page[part & PAGE_MASK] = store;
      }
    }
  }

  forget(): void {
    this.pages = [BLANK_PAGE];
    this.pageCount = 0;
  }

  private writablePage(index: number): Page {
    const { pages } = this;
    while (pages.length <= index) pages.push(BLANK_PAGE);
    if (pages[index] !== BLANK_PAGE) return pages[index];
    this.pageCount++;
    pages[index] = BLANK_PAGE.slice();
    return pages[index];
  }

  private halveParts(): void {
    const halfOf = (page: Page, start: number): Page =>
      page === BLANK_PAGE ? page : page.map((_, part) => page[start + (part >> 1)]);
    this.pages = this.pages.flatMap((page) => [halfOf(page, 0), halfOf(page, page.length / 2)]);
    this.shift--;
    this.pageCount *= 2;
  }
}
