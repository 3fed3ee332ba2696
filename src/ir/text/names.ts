import type { Lexer } from "./lexer.ts";

/** What one name stands for. */
export class Name<T> {
  value: T | null = null;
  /** False while it has only been used. */
  defined = false;
  readonly start: number;
  readonly length: number;
  readonly hash: number;
  /** The next in its bucket. */
  next: Name<T> | null = null;

  constructor(start: number, length: number, hash: number) {
    this.start = start;
    this.length = length;
    this.hash = hash;
  }
}

/** Spreads the high bits, since generated names differ only in a few digits. */
const bucketOf = (hash: number, buckets: number): number => (Math.imul(hash, 0x9e3779b1) >>> 8) & (buckets - 1);

/** Maps names to values without making strings of them. */
export class NameTable<T> {
  private buckets: (Name<T> | undefined)[];
  private readonly numbered: (Name<T> | undefined)[];
  private count = 0;

  /** `expected` is a guess at the number of names. */
  constructor(expected: number) {
    this.buckets = new Array(16);
    this.numbered = new Array(expected);
  }

  /** The entry of the lexer's current name, made if it is new. */
  current(lexer: Lexer): Name<T> {
    if (lexer.number >= 0) return this.byNumber(lexer.number);
    const { bytes, hash, nameStart: start } = lexer;
    const length = lexer.nameEnd - start;
    for (let name = this.buckets[bucketOf(hash, this.buckets.length)] ?? null; name !== null; name = name.next) {
      if (name.hash !== hash || name.length !== length) continue;
      const other = name.start;
      let i = 0;
      while (i < length && bytes[start + i] === bytes[other + i]) i++;
      if (i === length) return name;
    }
    if (++this.count > this.buckets.length) this.grow();
    const name = new Name<T>(start, length, hash);
    this.link(name);
    return name;
  }

  byNumber(number: number): Name<T> {
    let name = this.numbered[number];
    if (name === undefined) {
      name = new Name<T>(0, 0, 0);
      this.numbered[number] = name;
    }
    return name;
  }

  private link(name: Name<T>): void {
    const bucket = bucketOf(name.hash, this.buckets.length);
    name.next = this.buckets[bucket] ?? null;
    this.buckets[bucket] = name;
  }

  private grow(): void {
    const old = this.buckets;
    this.buckets = new Array(old.length * 4);
    for (const first of old) {
      for (let name = first ?? null; name !== null; ) {
        const next = name.next;
        this.link(name);
        name = next;
      }
    }
  }
}
