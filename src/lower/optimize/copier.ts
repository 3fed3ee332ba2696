import { Block, type Body, NO_ARGS, type Value } from "../../ir/body.ts";
import { listOf, mapped } from "../../lists.ts";

/**
 * Makes one copy of a run of blocks, of this body or of another. Until `release`, each original has its copy as its
 * `replacement`, so only one copier of a body can be at work.
 */
export class Copier {
  private readonly body: Body;
  private readonly isForeign: boolean;
  private readonly originals: Value[] = listOf();
  private sources: Block[] = listOf();
  private copies: Block[] = listOf();

  constructor(body: Body, isForeign: boolean) {
    this.body = body;
    this.isForeign = isForeign;
  }

  /** Blocks outside the run stand for themselves, and are not told of the edges that the copies have to them. */
  blockFor(source: Block): Block {
    const place = source.index - (this.sources[0]?.index ?? 0);
    return place >= 0 && this.sources[place] === source ? this.copies[place] : source;
  }

  valueFor(source: Value): Value {
    if (source.replacement !== null || !this.isForeign) return source.replacement ?? source;
    // A constant needs an id of this body.
    const constant = this.shell(source);
    constant.args = this.valuesFor(source.args);
    return constant;
  }

  substitute(original: Value, value: Value): void {
    original.replacement = value;
    this.originals.push(original);
  }

  release(): void {
    for (const original of this.originals) original.replacement = null;
  }

  private valuesFor(sources: Value[]): Value[] {
    if (sources.length === 0) return NO_ARGS;
    const values = sources.slice();
    for (let i = 0; i < values.length; i++) values[i] = this.valueFor(values[i]);
    return values;
  }

  private shell(source: Value): Value {
    const value = this.body.create(source.op, source.type, source.args, source.position);
    value.flags = source.flags;
    value.imm = source.imm;
    value.imm2 = source.imm2;
    value.bound = source.bound;
    value.divergent = source.divergent;
    value.data = source.data;
    this.substitute(source, value);
    return value;
  }

  private shells(sources: Value[], block: Block): Value[] {
    const values = sources.slice();
    for (let i = 0; i < values.length; i++) {
      values[i] = this.shell(values[i]);
      values[i].block = block;
    }
    return values;
  }

  /** The blocks must have consecutive indices. */
  copy(sources: Block[]): Block[] {
    this.sources = sources;
    this.copies = mapped(sources, (source) => {
      const block = new Block(-1, source.position);
      block.phis = this.shells(source.phis, block);
      block.values = this.shells(source.values, block);
      this.body.blocks.push(block);
      return block;
    });
    const blockFor = (source: Block) => this.blockFor(source);
    for (const [i, block] of this.copies.entries()) {
      for (const phi of block.phis) phi.args = this.valuesFor(phi.args);
      for (const value of block.values) value.args = this.valuesFor(value.args);
      block.preds = mapped(sources[i].preds, blockFor);
      block.succs = mapped(sources[i].succs, blockFor);
    }
    return this.copies;
  }
}
