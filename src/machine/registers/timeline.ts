// When each value of the block that is being allocated starts and ends. Positions count instructions through the
// whole function, so what an earlier block left here lies in the past.

import { IntTable } from "../../analysis/int-table.ts";
import { listOf } from "../../lists.ts";
import { isLoad } from "../clock.ts";
import type { Block, MachineFunction, Temp } from "../mir.ts";
import { webOf } from "./hints.ts";

const FIELDS = 4;
const [START, END, FIRST_USE, LAST_TUPLE] = [0, 1, 2, 3];

const spanTable = new IntTable();

export class Timeline {
  /** The position of the current instruction. */
  now = 0;
  /** The position after the block's last instruction. */
  blockEnd = 0;
  /** For each instruction to come, as a stack: operands that end at it, a null, results that nothing uses, a null. */
  readonly endings: (Temp | null)[] = [];
  /** The webs that the block gives a new value. */
  readonly webs: Temp[] = listOf();
  private readonly fn: MachineFunction;
  /** `FIELDS` numbers for each `Temp.id`. A web starts where its last member in the block does. */
  private readonly spans: Int32Array;
  private block!: Block;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.spans = spanTable.zeroed(FIELDS * fn.tempCount);
  }

  /** Returns the mark of the values that are live at the top of the block. */
  enter(block: Block): number {
    const { endings, spans } = this;
    const live = this.fn.stamp();
    this.block = block;
    this.now = this.blockEnd + 2;
    this.blockEnd = this.now + block.insts.length + 1;
    for (const temp of block.liveOut) {
      temp.mark = live;
      spans[FIELDS * temp.id + END] = this.blockEnd + 1;
    }
    for (let index = block.insts.length - 1; index >= 0; index--) {
      const { dst, sdst, args } = block.insts[index];
      const position = this.now + index + 1;
      endings.push(null);
      if (dst !== null) this.define(dst.parts, live, position);
      if (sdst !== null) this.define(sdst.parts, live, position);
      endings.push(null);
      for (let slot = 0; slot < args.length; slot++) this.use(args[slot].parts, live, position);
    }
    return live;
  }

  private define(temps: Temp[], live: number, position: number): void {
    const { spans } = this;
    for (let index = 0; index < temps.length; index++) {
      const temp = temps[index];
      if (temp.mark !== live) this.end(temp, position);
      temp.mark = 0;
      spans[FIELDS * temp.id + START] = position;
      const web = webOf(temp);
      if (web === null || spans[FIELDS * web.id + START] > this.now) continue;
      spans[FIELDS * web.id + START] = position;
      this.webs.push(web);
    }
  }

  private use(temps: Temp[], live: number, position: number): void {
    const { spans } = this;
    for (let index = 0; index < temps.length; index++) {
      if (temps[index].mark !== live) this.end(temps[index], position);
      temps[index].mark = live;
      const at = FIELDS * temps[index].id;
      spans[at + FIRST_USE] = position;
      if (temps.length > 1 && spans[at + LAST_TUPLE] < position) spans[at + LAST_TUPLE] = position;
    }
  }

  private end(temp: Temp, position: number): void {
    this.endings.push(temp);
    this.spans[FIELDS * temp.id + END] = position;
  }

  /** It was loaded in this block, and nothing has waited for it yet. */
  isLoading({ def, id }: Temp): boolean {
    return def!.block === this.block && isLoad(def!) && this.spans[FIELDS * id + FIRST_USE] > this.now;
  }

  /** Where the block first uses some part of a result. */
  firstUseOf({ parts }: Temp): number {
    let first = this.blockEnd;
    for (const { id } of parts) {
      const use = this.spans[FIELDS * id + FIRST_USE];
      if (use > this.now && use < first) first = use;
    }
    return first;
  }

  isInLaterTuple({ id }: Temp): boolean {
    return this.spans[FIELDS * id + LAST_TUPLE] > this.now;
  }

  /** Where a value gives up its register. Only the first stay of one that is reloaded is known. */
  endOf({ id }: Temp): number {
    const end = this.spans[FIELDS * id + END];
    return end >= this.now ? end : this.blockEnd + 1;
  }

  /** Where a value that is in no register yet, or one of its web, will need one. */
  startOf(temp: Temp): number {
    const own = this.spans[FIELDS * temp.id + START];
    const start = own > this.now || temp.web === null ? own : this.spans[FIELDS * webOf(temp)!.id + START];
    if (start > this.now) return start;
    return temp.def !== null && temp.def.block.index > this.block.index ? this.blockEnd : this.now + 1;
  }
}
