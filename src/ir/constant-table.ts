import type { Value } from "./body.ts";
import type { Type } from "./types.ts";

const FIRST_SIZE = 64;

/** The numbers that a body has made. Most are used many times, and each value costs room in every side table. */
export class ConstantTable {
  private slots = new Array<Value | undefined>(FIRST_SIZE);
  private count = 0;

  get(type: Type, low: number, high: number): Value | undefined {
    return this.slots[this.slotOf(type, low, high)];
  }

  add(constant: Value): void {
    if (2 * ++this.count > this.slots.length) this.grow();
    this.put(constant);
  }

  /** Drops a table that has grown. */
  shrink(): void {
    if (this.slots.length === FIRST_SIZE) return;
    this.slots = new Array(FIRST_SIZE);
    this.count = 0;
  }

  private put(constant: Value): void {
    this.slots[this.slotOf(constant.type, constant.imm, constant.imm2)] = constant;
  }

  private slotOf(type: Type, low: number, high: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let at = Math.imul(low ^ Math.imul(high + type.bits, 0x2c1b3c6d), 0x9e3779b1) >>> Math.clz32(mask);
    for (let held = slots[at]; held !== undefined; held = slots[at]) {
      if (held.imm === low && held.type === type && held.imm2 === high) break;
      at = (at + 1) & mask;
    }
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Array(4 * old.length);
    for (const constant of old) if (constant !== undefined) this.put(constant);
  }
}
