export {
  type BlockUniformity,
  type CycleUniformity,
  type DivergenceReason,
  type FunctionUniformity,
  printUniformity,
  type UniformityFact,
  type UniformityOptions,
  type UniformityReport,
  uniformity,
} from "./analysis/uniformity-report.ts";
export {
  type CheckedInstruction,
  type CheckFinding,
  type CheckOptions,
  type CheckResult,
  check,
} from "./check/index.ts";
export {
  type CompareOptions,
  type Comparison,
  type Cost,
  compare,
  type Disagreement,
  type KernelComparison,
} from "./compare/index.ts";
export { type CompileResult, compile } from "./compile.ts";
export type { FunctionReport } from "./compile-function.ts";
export * from "./emulator/index.ts";
export { WavecError } from "./error.ts";
export { type AssembleOptions, assemble, type DisassembleOptions, disassemble } from "./object/index.ts";
export type { CompileOptions, FileType } from "./options.ts";
export { type Observer, PASS_NAMES } from "./pipeline.ts";
export type { FunctionMap, MappedInstruction } from "./report/code-map.ts";
export { compareStats, type MeasureChange, type StatsComparison } from "./report/compare-stats.ts";
export { type ChainStep, type ExplainOptions, type Explanation, explain } from "./report/explain.ts";
export type { FunctionStats, InstructionMix, Peak } from "./report/function-stats.ts";
export type { Limit, Occupancy } from "./report/occupancy-limits.ts";
export type { Remark, RemarkPlace } from "./report/remarks.ts";
export { type StatsOptions, stats } from "./report/stats.ts";
