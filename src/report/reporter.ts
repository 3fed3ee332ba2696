// Watches a compile for the options `map` and `remarks`. It reads what the passes leave, so they know nothing of it.
import type { Module } from "../ir/module.ts";
import type { Program } from "../object/program.ts";
import type { CompileOptions } from "../options.ts";
import type { Unit, Witness } from "../pipeline.ts";
import { CodeMapper, type FunctionMap } from "./code-map.ts";
import { type Remark, RemarkCollector } from "./remarks.ts";

export interface Reports {
  /** With the option `map`. */
  map?: FunctionMap[];
  /** With the option `remarks`. */
  remarks?: Remark[];
}

export class Reporter implements Witness {
  private readonly module: Module;
  private readonly mapper: CodeMapper | null;
  private readonly collector: RemarkCollector | null;

  constructor(module: Module, { map, remarks }: CompileOptions) {
    this.module = module;
    this.mapper = map ? new CodeMapper() : null;
    this.collector = remarks ? new RemarkCollector(module) : null;
  }

  before(pass: string, unit: Unit): void {
    this.collector?.before(pass, unit);
    if (pass === "emit" && this.mapper) unit.machine.onEmit = this.mapper.onEmit;
  }

  after(pass: string, unit: Unit): void {
    this.collector?.after(pass, unit);
    if (pass === "emit") this.mapper?.settle(unit.machine, unit.body.symbol.position);
  }

  finish(program: Program, output: string | Uint8Array): Reports {
    const reports: Reports = {};
    if (this.mapper) reports.map = this.mapper.finish(program, this.module, typeof output === "string" ? output : null);
    if (this.collector) reports.remarks = this.collector.finish();
    return reports;
  }
}
