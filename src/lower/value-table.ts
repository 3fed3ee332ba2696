import { IntTable } from "../analysis/int-table.ts";
import { type Block, standingFor, type Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { listOf } from "../lists.ts";
import { isSame } from "./values.ts";

function hashOf(value: Value): number {
  const { args } = value;
  let hash = value.op + (value.type.bits << 8) + (value.imm << 16);
  if (value.op === Op.Intrinsic) hash += (value.data as { id: number }).id << 16;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + (arg.op === Op.Constant ? ~(arg.imm ^ arg.imm2) : arg.id);
    hash |= 0;
  }
  return Math.imul(hash, 0x9e3779b1);
}

function isEqual(a: Value, b: Value): boolean {
  if (a.op !== b.op || a.type !== b.type || a.imm !== b.imm || a.imm2 !== b.imm2 || a.data !== b.data) return false;
  if (a.args.length !== b.args.length) return false;
  for (let i = 0; i < a.args.length; i++) if (!isSame(a.args[i], b.args[i])) return false;
  return true;
}

/** Using a value after its cycle would keep it alive there, and may make it divergent. */
export const reaches = (from: Block, to: Block): boolean =>
  from === to || (from.dominates(to) && (from.cycle === null || from.cycle.contains(to)));

const sharedSlots = new IntTable();

/** Finds common subexpressions. Of equal instructions it remembers the latest. Only the newest table can be used. */
export class ValueTable {
  private readonly values: Value[] = listOf();
  /** Places in `values`, from 1. */
  private slots: Int32Array;
  private shift: number;

  constructor(expected: number) {
    this.shift = Math.clz32(Math.max(expected, 32)) - 1;
    this.slots = sharedSlots.filled(1 << (32 - this.shift), 0);
  }

  /** An equal instruction that `block` can use, or null. */
  find(value: Value, block: Block): Value | null {
    const place = this.slots[this.slotOf(value)];
    return place !== 0 && reaches(this.values[place - 1].block!, block) ? this.values[place - 1] : null;
  }

  /** An equal instruction that `block` can use; else null, and `value` is remembered. */
  findOrAdd(value: Value, block: Block): Value | null {
    const { values } = this;
    const at = this.slotOf(value);
    const place = this.slots[at];
    if (place === 0) {
      this.slots[at] = values.push(value);
      if (values.length >>> (31 - this.shift) !== 0) this.grow();
      return null;
    }
    const known = values[place - 1];
    if (reaches(known.block!, block)) {
      known.flags &= value.flags;
      return standingFor(known, value);
    }
    values[place - 1] = value;
    return null;
  }

  private slotOf(value: Value): number {
    const { slots, values, shift } = this;
    let at = hashOf(value) >>> shift;
    while (slots[at] !== 0 && !isEqual(values[slots[at] - 1], value)) at = (at + 1) & (-1 >>> shift);
    return at;
  }

  private grow(): void {
    this.shift -= 2;
    this.slots = sharedSlots.filled(1 << (32 - this.shift), 0);
    for (let i = 0; i < this.values.length; i++) this.slots[this.slotOf(this.values[i])] = i + 1;
  }
}
