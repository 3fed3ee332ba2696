const POOL_DWORDS = 1 << 14;
let pool: Int32Array | undefined;

/** A seeded source of numbers: for the order of waves, and for whatever a program has not written yet. */
export class Noise {
  private state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return again ^ (again >>> 15);
  }

  below(limit: number): number {
    return (this.next() >>> 1) % limit;
  }

  /** Copies stretches of one fixed pool, which is much faster than drawing every dword. */
  fill(words: Int32Array, start = 0, end = words.length): void {
    pool ??= createPool();
    for (let at = start; at < end; at += POOL_DWORDS / 2) {
      const from = this.below(POOL_DWORDS / 2);
      words.set(pool.subarray(from, from + Math.min(POOL_DWORDS / 2, end - at)), at);
    }
  }
}

function createPool(): Int32Array {
  const source = new Noise(0);
  return new Int32Array(POOL_DWORDS).map(() => source.next());
}
