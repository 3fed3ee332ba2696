import { Block, type Body, NO_ARGS, type Value } from "../body.ts";
import { Op } from "../ops.ts";
import { isSized, type Type, TypeKind } from "../types.ts";
import { fillIn } from "../values.ts";
import { BitRecord, malformed } from "./bitstream.ts";
import type { Tables } from "./tables.ts";

/** Takes the operands of a function's instructions from their records. Most ids count back from the next one. */
export class Operands {
  readonly tables: Tables;
  readonly body: Body;
  record = new BitRecord();
  /** The body has something that `upgradeBody` rewrites. */
  needsUpgrade = false;
  /** Placeholders for the values that were used before their definition. */
  readonly forward = new Map<number, Value>();

  constructor(tables: Tables, body: Body) {
    this.tables = tables;
    this.body = body;
  }

  create(op: Op, type: Type, args: Value[]): Value {
    return this.body.create(op, type, args, this.record.position);
  }

  /** Gives a value the next id. Returns what earlier uses hold, if there were any. */
  define(value: Value): Value {
    const entries = this.tables.values.entries;
    const placeholder = this.forward.size > 0 ? this.forward.get(entries.length) : undefined;
    if (placeholder && placeholder.type !== value.type) malformed("a value is used with the wrong type");
    if (placeholder) this.forward.delete(entries.length);
    entries.push(placeholder ? fillIn(placeholder, value) : value);
    return placeholder ?? value;
  }

  type(): Type {
    const type = this.tables.types.get(this.record.take());
    return isSized(type) || type.kind === TypeKind.Token ? type : malformed("no value has this type");
  }

  id(): number {
    return (this.tables.values.entries.length - this.record.take()) | 0;
  }

  /** A value, which is followed by its type if it is not defined yet. */
  any(id = this.id()): Value {
    const values = this.tables.values;
    return id < values.entries.length ? values.get(id, this.record.position) : this.typed(this.type(), id);
  }

  typed(type: Type, id = this.id()): Value {
    const values = this.tables.values;
    let value = id < values.entries.length ? values.get(id, this.record.position) : this.forward.get(id);
    if (!value) {
      value = this.create(Op.Undef, type, NO_ARGS);
      this.forward.set(id, value);
    }
    return value.type === type ? value : malformed("a value is used with the wrong type");
  }

  /** A phi's operands can count forwards. */
  signed(type: Type): Value {
    const coded = this.record.take();
    return this.typed(type, this.tables.values.entries.length + (coded & 1 ? coded >>> 1 : -(coded >>> 1)));
  }

  declareBlocks(count: number): void {
    for (let i = 0; i < count; i++) this.body.blocks.push(new Block(i, this.record.position));
  }

  block(): Block {
    return this.body.blocks[this.record.take()] ?? malformed("a block is not defined");
  }
}
