import { HEAP, State } from "./core/heap.ts";
import { MARK_DWORDS } from "./core/memory.ts";
import type { Dispatch } from "./dispatch.ts";
import { Region, reserveFor } from "./memory.ts";
import type { Wave } from "./wave.ts";

/** The LDS and scratch that resident work-groups use in turn. */
export class Seat {
  private readonly dispatch: Dispatch;
  private lds: Region | undefined;
  private readonly scratch: Region[] = [];
  /** Those of an earlier work-group lie before the horizon of a new wave, so they can stay. */
  private marks = 0;

  constructor(dispatch: Dispatch) {
    this.dispatch = dispatch;
  }

  freshLds(): Region {
    const { launchMemory, noise, findsRaces, shadows, wavesPerGroup } = this.dispatch;
    if (this.lds !== undefined) return this.lds.renew(noise);
    this.lds = new Region("LDS", 0, launchMemory.ldsBytes, true, noise);
    if (wavesPerGroup > 1) this.lds.shadow = shadows.add(this.lds, true);
    if (findsRaces) {
      const dwords = this.lds.words.length * MARK_DWORDS;
      this.marks = reserveFor("LDS", dwords * 4) >> 2;
      HEAP.fill(0, this.marks, this.marks + dwords);
    }
    return this.lds;
  }

  place(wave: Wave): void {
    const { scratchStride, noise } = this.dispatch;
    HEAP[wave.at + State.Lds] = this.lds!.at;
    HEAP[wave.at + State.Marks] = this.marks;
    HEAP[wave.at + State.LdsShadow] = this.lds!.shadow?.at ?? 0;
    if (scratchStride === 0) return;
    const bytes = scratchStride * wave.halves * 32;
    wave.scratch = this.scratch[wave.index]?.renew(noise) ?? new Region("scratch", 0, bytes, true, noise);
    this.scratch[wave.index] = wave.scratch;
    HEAP[wave.at + State.Scratch] = wave.scratch.at;
  }
}
