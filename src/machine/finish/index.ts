import { fixHazards } from "./hazards.ts";
import { addHints } from "./hints.ts";
import type { FinishInput } from "./input.ts";
import { pairOperations } from "./pairs.ts";
import { insertWaits } from "./waits.ts";
import { applyWorkarounds } from "./workarounds.ts";

export type { FinishInput } from "./input.ts";

export interface FinishPass {
  readonly name: string;
  readonly run: (code: FinishInput) => void;
  readonly optional?: boolean;
}

/** The last passes. Hazards are counted in instructions, so none may be removed or moved after these. */
export const FINISH_PASSES: readonly FinishPass[] = [
  { name: "pairs", run: pairOperations, optional: true },
  { name: "workarounds", run: applyWorkarounds },
  { name: "waits", run: insertWaits },
  { name: "hazards", run: fixHazards },
  { name: "hints", run: addHints, optional: true },
];
