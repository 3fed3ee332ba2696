import { Block, type Body, NO_ARGS, type Value } from "../../ir/body.ts";

/** Makes one copy of a run of blocks, of this body or of another. */
export class Copier {
  /** What stands for each original. */
  readonly values = new Map<Value, Value>();
  private readonly body: Body;
  private readonly blocks = new Map<Block, Block>();
  private readonly isForeign: boolean;

  constructor(body: Body, isForeign: boolean) {
    this.body = body;
    this.isForeign = isForeign;
  }

  /** Blocks outside the run stand for themselves, and are not told of the edges that the copies have to them. */
  blockFor(source: Block): Block {
    return this.blocks.get(source) ?? source;
  }

  valueFor(source: Value): Value {
    const known = this.values.get(source);
    if (known !== undefined || !this.isForeign) return known ?? source;
    // A constant needs an id of this body.
    const constant = this.shell(source);
    constant.args = source.args.map((arg) => this.valueFor(arg));
    return constant;
  }

  private shell(source: Value): Value {
    const value = this.body.create(source.op, source.type, NO_ARGS, source.position);
    value.flags = source.flags;
    value.imm = source.imm;
    value.imm2 = source.imm2;
    value.bound = source.bound;
    value.divergent = source.divergent;
    value.data = source.data;
    this.values.set(source, value);
    return value;
  }

  copy(sources: Block[]): Block[] {
    const pairs: [Value, Value][] = [];
    const copies = sources.map((source) => {
      const block = new Block(0, source.position);
      const copyAll = (originals: Value[]) =>
        originals.map((original) => {
          const value = this.shell(original);
          value.block = block;
          pairs.push([original, value]);
          return value;
        });
      block.phis = copyAll(source.phis);
      block.values = copyAll(source.values);
      this.blocks.set(source, block);
      this.body.blocks.push(block);
      return block;
    });
    for (const [original, value] of pairs) value.args = original.args.map((arg) => this.valueFor(arg));
    for (const [i, source] of sources.entries()) {
      copies[i].preds = source.preds.map((pred) => this.blockFor(pred));
      copies[i].succs = source.succs.map((succ) => this.blockFor(succ));
    }
    return copies;
  }
}
