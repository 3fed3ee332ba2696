import type { Module, VariableSymbol } from "../ir/module.ts";
import type { Target } from "../isa/target.ts";
import type { FloatMode } from "../object/program.ts";

/** What the lowering of one function knows besides its body. */
export interface LowerContext {
  module: Module;
  target: Target;
  /** 0 to 3. */
  optimize: number;
  floatMode: FloatMode;
  /** Byte offsets of a kernel's arguments and of the hidden ones after them; null for other functions. */
  kernel: { offsets: number[]; implicitOffset: number } | null;
  ldsAddress(variable: VariableSymbol): number;
  /** The largest size of a work-group in each dimension. */
  maxWorkgroupSize: readonly [number, number, number];
}
