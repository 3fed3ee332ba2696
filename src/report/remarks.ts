// Remarks: where the code costs more than its IR suggests, and why.
import type { Module, SourceLine } from "../ir/module.ts";
import type { Unit } from "../pipeline.ts";
import { AllocaWatcher } from "./scratch-remarks.ts";
import { measureDemand, type RegisterDemand, spillRemarks } from "./spill-remarks.ts";
import { waterfallRemarks } from "./waterfall-remarks.ts";

export interface RemarkPlace {
  message: string;
  /** In the IR. Bitcode has none of the three. */
  line?: number;
  column?: number;
  excerpt?: string;
  /** Where debug information places that IR in the front end's source. */
  source: SourceLine | null;
}

export interface Remark extends RemarkPlace {
  kind: "waterfall" | "spill" | "scratch";
  function: string;
  /** The other places that have a part in it. */
  notes: RemarkPlace[];
  /** What might avoid it. */
  hint?: string;
}

export interface Note {
  position: number;
  message: string;
}

/** A remark whose places are still positions. */
export interface Draft extends Note {
  kind: Remark["kind"];
  notes: Note[];
  hint?: string;
}

export class RemarkCollector {
  private readonly module: Module;
  /** By what they say, since unrolling and inlining copy instructions. */
  private readonly remarks = new Map<string, Remark>();
  private readonly allocas = new AllocaWatcher();
  private demand: RegisterDemand[] = [];

  constructor(module: Module) {
    this.module = module;
  }

  before(pass: string, unit: Unit): void {
    if (pass === "legalize") this.allocas.study(unit);
    else if (pass === "select") this.add(unit, this.allocas.remarks(unit));
    else if (pass === "spill") this.demand = measureDemand(unit.machine);
  }

  after(pass: string, unit: Unit): void {
    if (pass === "uniformity") this.add(unit, waterfallRemarks(unit.body));
    else if (pass === "spill") this.add(unit, spillRemarks(unit, this.demand));
  }

  /** In the order of the source. */
  finish(): Remark[] {
    return [...this.remarks.values()].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  private add({ body: { symbol } }: Unit, drafts: Draft[]): void {
    const place = ({ position, message }: Note): RemarkPlace => {
      const { line, column, excerpt } = this.module.error(position, message);
      return { message, line, column, excerpt, source: this.module.sourceLines(symbol)?.(position) ?? null };
    };
    for (const draft of drafts) {
      const { kind, hint, notes, position, message } = draft;
      const key = `${symbol.position} ${position} ${message}`;
      if (this.remarks.has(key)) continue;
      this.remarks.set(key, { kind, function: symbol.name, ...place(draft), notes: notes.map(place), hint });
    }
  }
}
