import type { Inst, Temp } from "../../machine/mir.ts";

/** What the selection of graphics operations remembers within one function. */
export class GraphicsState {
  /** By `Value.id`; see `usedDwords`. */
  usedDwords: Int32Array | null = null;
  /** The value that each instruction needs in m0. */
  m0Needs: Map<Inst, Temp> | null = null;
  /** The instructions that leave a value of their own there. */
  m0Writers: Set<Inst> | null = null;
  /** The latest instruction that put the rounding mode back. */
  roundingReset: Inst | null = null;
}
