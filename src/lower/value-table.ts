import type { Block, Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { isSame } from "./values.ts";

function hashOf(value: Value): number {
  const { args } = value;
  let hash = value.op + (value.type.bits << 8) + (value.imm << 16);
  if (args.length === 0) hash += (value.data as { id: number }).id << 16;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + (arg.op === Op.Constant ? ~(arg.imm ^ arg.imm2) : arg.id);
    hash |= 0;
  }
  return Math.imul(hash, 0x9e3779b1);
}

function isEqual(a: Value, b: Value): boolean {
  if (a.op !== b.op || a.type !== b.type || a.imm !== b.imm || a.data !== b.data) return false;
  if (a.args.length !== b.args.length) return false;
  for (let i = 0; i < a.args.length; i++) if (!isSame(a.args[i], b.args[i])) return false;
  return true;
}

/** Using a value after its cycle would keep it alive there, and may make it divergent. */
export const reaches = (from: Block, to: Block): boolean =>
  from === to || (from.dominates(to) && (from.cycle === null || from.cycle.contains(to)));

/** Finds common subexpressions. Of equal instructions it remembers the latest. */
export class ValueTable {
  private slots: (Value | undefined)[];
  private shift: number;
  private count = 0;

  constructor(expected: number) {
    this.shift = Math.clz32(Math.max(expected, 32)) - 1;
    this.slots = new Array(1 << (32 - this.shift));
  }

  /** An equal instruction that `block` can use; else null, and `value` is remembered. */
  findOrAdd(value: Value, block: Block): Value | null {
    const at = this.slotOf(value);
    const known = this.slots[at];
    if (known !== undefined && reaches(known.block!, block)) {
      known.flags &= value.flags;
      return known;
    }
    this.slots[at] = value;
    if (known === undefined && ++this.count * 2 > this.slots.length) this.grow();
    return null;
  }

  private slotOf(value: Value): number {
    const { slots } = this;
    let at = hashOf(value) >>> this.shift;
    for (let known = slots[at]; known !== undefined && !isEqual(known, value); known = slots[at]) {
      at = (at + 1) & (slots.length - 1);
    }
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.shift -= 2;
    this.slots = new Array(old.length * 4);
    for (const value of old) if (value !== undefined) this.slots[this.slotOf(value)] = value;
  }
}
