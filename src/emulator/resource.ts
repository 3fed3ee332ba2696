// Buffer resources: the four SGPRs that describe a buffer.
import { Family } from "../isa/chips.ts";
import type { Target } from "../isa/target.ts";
import { REGISTERS } from "./registers.ts";

/** What makes an access out of range, by gfx10's `OOB_SELECT`. */
enum Bounds {
  IndexAndStride,
  Index,
  NotEmpty,
  Bytes,
  /** gfx1250: the whole offset, with the index. */
  TotalBytes,
  TotalBytesAndStride,
  None,
}

export class Resource {
  readonly base: number;
  readonly stride: number;
  readonly records: number;
  readonly addsLane: boolean;
  /** Bytes that a swizzled buffer keeps together, or 0. */
  readonly element: number;
  readonly indexStride: number;
  private readonly bounds: Bounds;

  constructor(at: number, target: Target, isIndexed: boolean) {
    const [low, high, records, flags] = [REGISTERS[at], REGISTERS[at + 1], REGISTERS[at + 2], REGISTERS[at + 3]];
    const { generation } = target;
    if (target.family === Family.Gfx125) {
      this.base = (high & 0x1ffffff) * 2 ** 32 + (low >>> 0);
      this.records = (high >>> 25) + (records >>> 0) * 2 ** 7 + (flags & 63) * 2 ** 39;
      this.stride = ((flags >>> 12) & 0x3fff) * [1, 4, 8, 32][(flags >>> 26) & 3];
      this.addsLane = false;
      this.element = flags & (1 << 28) ? 16 : 0;
      this.indexStride = 32;
      this.bounds = this.element ? Bounds.None : flags & (1 << 29) ? Bounds.TotalBytesAndStride : Bounds.TotalBytes;
      return;
    }
    this.base = (high & 0xffff) * 2 ** 32 + (low >>> 0);
    this.records = records >>> 0;
    this.stride = (high >>> 16) & 0x3fff;
    this.addsLane = (flags & (1 << 23)) !== 0;
    this.indexStride = 8 << ((flags >>> 21) & 3);
    if (generation >= 11) this.element = [0, 4, 0, 16][high >>> 30];
    else this.element = high >= 0 ? 0 : generation >= 9 ? 4 : 2 << ((flags >>> 19) & 3);
    const isStructured = this.stride !== 0 && (generation >= 10 || generation === 8 ? this.element !== 0 : isIndexed);
    const selected = generation >= 10 ? (flags >>> 28) & 3 : Bounds.Bytes;
    this.bounds = selected === Bounds.Bytes && isStructured ? Bounds.IndexAndStride : selected;
    if (generation === 8 && this.bounds === Bounds.Bytes) this.bounds = Bounds.TotalBytes;
  }

  /** `end` is the offset past the access, without the scalar offset. */
  holds(index: number, end: number, scalarOffset: number): boolean {
    const { records, stride } = this;
    const fitsInTotal = index * stride + end + scalarOffset <= records;
    switch (this.bounds) {
      case Bounds.IndexAndStride:
        return index < records && end <= stride;
      case Bounds.Index:
        return index < records;
      case Bounds.NotEmpty:
        return records !== 0;
      case Bounds.Bytes:
        return end + scalarOffset <= records;
      case Bounds.TotalBytes:
        return fitsInTotal;
      case Bounds.TotalBytesAndStride:
        return fitsInTotal && end <= stride;
      default:
        return true;
    }
  }

  /** From the base. */
  offsetOf(index: number, offset: number): number {
    const { element, indexStride, stride } = this;
    if (element === 0) return index * stride + offset;
    const tile = Math.floor(index / indexStride) * stride + offset - (offset % element);
    return tile * indexStride + (index % indexStride) * element + (offset % element);
  }
}
