import type { Lexer } from "./lexer.ts";

/** A name that is not a number. */
class Name<T> {
  value: T | undefined = undefined;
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

/** A name's place in its table. */
export type NameKey<T> = Name<T> | number;

function sameBytes({ bytes, view }: Lexer, a: number, b: number, length: number): boolean {
  let at = 0;
  for (; at + 4 <= length; at += 4) if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
  for (; at < length; at++) if (bytes[a + at] !== bytes[b + at]) return false;
  return true;
}

/** Spreads the high bits, since generated names differ only in a few digits. */
const bucketOf = (hash: number, buckets: number): number => (Math.imul(hash, 0x9e3779b1) >>> 8) & (buckets - 1);

/** Maps names to values without making strings of them. */
export class NameTable<T> {
  private buckets: (Name<T> | undefined)[];
  private readonly numbered: (T | undefined)[];
  /** The numbers past that list, which the engine would make slow if it had gaps. */
  private highNumbered: Map<number, T> | null = null;
  private count = 0;

  /** `expected` is a guess at the number of names. */
  constructor(expected: number) {
    this.buckets = new Array(16);
    this.numbered = new Array(expected).fill(undefined);
  }

  /** The key of the lexer's current name. */
  current(lexer: Lexer): NameKey<T> {
    return lexer.number >= 0 ? lexer.number : this.named(lexer);
  }

  get(key: NameKey<T>): T | undefined {
    if (typeof key !== "number") return key.value;
    return key < this.numbered.length ? this.numbered[key] : this.highNumbered?.get(key);
  }

  set(key: NameKey<T>, value: T): void {
    if (typeof key !== "number") {
      key.value = value;
    } else if (key < this.numbered.length) {
      this.numbered[key] = value;
    } else {
      this.highNumbered ??= new Map();
      this.highNumbered.set(key, value);
    }
  }

  private named(lexer: Lexer): Name<T> {
    const { hash, nameStart: start } = lexer;
    const length = lexer.nameEnd - start;
    for (let name = this.buckets[bucketOf(hash, this.buckets.length)] ?? null; name !== null; name = name.next) {
      if (name.hash === hash && name.length === length && sameBytes(lexer, start, name.start, length)) return name;
    }
    if (++this.count > this.buckets.length) this.grow();
    const name = new Name<T>(start, length, hash);
    this.link(name);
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
