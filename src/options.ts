import { COUNT, OBJECT, oneOf, type Rules, SWITCH, TEXT } from "./arguments.ts";
import { DENORMAL_MODES, type Defaults } from "./lower/defaults.ts";
import type { Observer } from "./pipeline.ts";

export type FileType = "asm" | "obj" | "hsaco";

export interface CompileOptions extends Defaults {
  /** A chip, or a target ID such as `gfx942:xnack-`. By default, the IR's "target-cpu". */
  cpu?: string;
  triple?: string;
  /** As in `-mattr`. */
  features?: string;
  filetype?: FileType;
  /** Also return the assembly of an object or code object, from the same compile. */
  assembly?: boolean;
  /** 0 to 3; the default is 2. */
  optimize?: number;
  /** As in `-fp-contract`. With "fast", any multiply and add may fuse; else those whose flags say so. */
  fpContract?: "fast" | "on" | "off";
  /** The name that errors give the source. */
  file?: string;
  /** Check the code between passes, and prove the register allocation. */
  verify?: boolean;
  /** Lower limits than the chip's, for each function. */
  maxVgprs?: number;
  maxSgprs?: number;
  /** Also return, for each instruction, its line of the IR and the register pressure there. */
  map?: boolean;
  /** Also return where wavec added a waterfall loop, spilled, or left an alloca in scratch. */
  remarks?: boolean;
  /** Also return each function's statistics. */
  stats?: boolean;
  observer?: Observer;
}

export const COMPILE_RULES: Rules<CompileOptions> = {
  cpu: TEXT,
  triple: TEXT,
  features: TEXT,
  filetype: oneOf("asm", "obj", "hsaco"),
  assembly: SWITCH,
  optimize: oneOf(0, 1, 2, 3),
  fpContract: oneOf("fast", "on", "off"),
  denormals: oneOf(...DENORMAL_MODES),
  denormals32: oneOf(...DENORMAL_MODES),
  codeObjectVersion: COUNT,
  file: TEXT,
  verify: SWITCH,
  maxVgprs: COUNT,
  maxSgprs: COUNT,
  map: SWITCH,
  remarks: SWITCH,
  stats: SWITCH,
  observer: OBJECT,
};
