// Watches a compile for the options `map`, `remarks` and `stats`. The passes know nothing of it.
import type { Module } from "../ir/module.ts";
import { programSymbol } from "../lower/module/index.ts";
import { layOutCode, type PlacedFunction } from "../object/code-layout.ts";
import type { Program } from "../object/program.ts";
import type { CompileOptions } from "../options.ts";
import type { Unit, Witness } from "../pipeline.ts";
import { CodeMapper, type FunctionMap } from "./code-map.ts";
import { type FunctionStats, statsOfCompiled } from "./function-stats.ts";
import { type Remark, RemarkCollector } from "./remarks.ts";

export interface Reports {
  /** With the option `map`. */
  map?: FunctionMap[];
  /** With the option `remarks`. */
  remarks?: Remark[];
  /** With the option `stats`. */
  stats?: FunctionStats[];
}

export class Reporter implements Witness {
  private readonly module: Module;
  private readonly options: CompileOptions;
  private readonly workgroupSizes = new Map<string, number>();
  private readonly mapper: CodeMapper | null;
  private readonly collector: RemarkCollector | null;

  constructor(module: Module, options: CompileOptions) {
    const { map, remarks, stats } = options;
    this.options = options;
    this.module = module;
    this.mapper = map || stats ? new CodeMapper() : null;
    this.collector = remarks ? new RemarkCollector(module) : null;
  }

  before(pass: string, unit: Unit): void {
    this.collector?.before(pass, unit);
    if (pass === "emit" && this.mapper) unit.machine.onEmit = this.mapper.onEmit;
  }

  after(pass: string, unit: Unit): void {
    this.collector?.after(pass, unit);
    if (pass !== "emit") return;
    const { symbol } = unit.body;
    this.mapper?.settle(unit.machine, symbol.position);
    this.workgroupSizes.set(programSymbol(symbol).name, unit.context.maxFlatWorkgroupSize);
  }

  finish(program: Program, output: string | Uint8Array): Reports {
    const reports: Reports = {};
    if (this.mapper) {
      const { functions } = layOutCode(program);
      const map = this.mapper.finish(functions, this.module, typeof output === "string" ? output : null);
      if (this.options.map) reports.map = map;
      if (this.options.stats) {
        const sizeOf = ({ source }: PlacedFunction): number => this.workgroupSizes.get(source.name)!;
        reports.stats = functions.map((placed, index) => statsOfCompiled(placed, map[index], sizeOf(placed)));
      }
    }
    if (this.collector) reports.remarks = this.collector.finish();
    return reports;
  }
}
