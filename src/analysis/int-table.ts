/** Up to here a loop is faster than a call of `fill`. */
const LONGEST_BY_LOOP = 100;

/** A side table that is kept from one function to the next, because typed arrays are slow to allocate. */
export class IntTable {
  private ints = new Int32Array(64);

  /** At least `count` entries, which hold anything. */
  sized(count: number): Int32Array {
    if (count > this.ints.length) this.ints = new Int32Array(count * 2);
    return this.ints;
  }

  filled(count: number, value: number): Int32Array {
    const ints = this.sized(count);
    if (count > LONGEST_BY_LOOP) ints.fill(value, 0, count);
    else for (let i = 0; i < count; i++) ints[i] = value;
    return ints;
  }

  /** Exactly `count` zeros. */
  zeroed(count: number): Int32Array {
    return this.filled(count, 0).subarray(0, count);
  }
}
