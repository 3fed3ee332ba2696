import type { CodeBlock } from "../../isa/instruction.ts";
import type { Target } from "../../isa/target.ts";

/** A function whose registers are chosen and whose blocks are in their final order. */
export interface FinishInput {
  /** `blocks[i].index` is `i`. */
  blocks: CodeBlock[];
  target: Target;
  /** The hardware starts it: a kernel or a shader. */
  isKernel: boolean;
  vgprs: number;
  usesScratch: boolean;
}
