import { tabulate } from "../../../src/lists.ts";

/** A seeded source of choices: a Weyl sequence through MurmurHash3's finalizer. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2c9277b5);
  }

  word(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (mixed ^ (mixed >>> 16)) >>> 0;
  }

  below(limit: number): number {
    return this.word() % limit;
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  chance(probability: number): boolean {
    return this.word() < probability * 2 ** 32;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  weighted<T extends { weight: number }>(choices: readonly T[]): T {
    let rest = this.below(choices.reduce((sum, { weight }) => sum + weight, 0));
    return choices.find(({ weight }) => {
      rest -= weight;
      return rest < 0;
    })!;
  }

  bits(width: number): bigint {
    let bits = 0n;
    for (let made = 0; made < width; made += 32) bits = (bits << 32n) | BigInt(this.word());
    return BigInt.asUintN(width, bits);
  }
}

export const times = <T>(count: number, make: (index: number) => T): T[] => tabulate(count, make);
