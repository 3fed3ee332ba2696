import type { Body } from "../ir/body.ts";
import { markUnclobberedLoads } from "./clobbers.ts";
import type { LowerContext } from "./context.ts";
import { shapeControlFlow } from "./control-flow.ts";
import { refuseCrowded } from "./crowding.ts";
import { removeDeadCode } from "./dead-code.ts";
import { legalize } from "./legalize.ts";
import { simplifyFrontEndCode } from "./optimize/front-end.ts";
import { stepPointers } from "./optimize/induction.ts";
import { mergeCalls } from "./optimize/merge-calls.ts";
import { hoistInvariants, sinkIntoBranches } from "./optimize/motion.ts";
import { resolveFlatPhis } from "./optimize/spaces.ts";
import { checkRegions, formExplicitLoops } from "./regions/index.ts";

export { noteHiddenCasts } from "./apertures.ts";
export type { LowerContext } from "./context.ts";
export { splitAtKills } from "./kills.ts";
export { inlineCalls } from "./optimize/inline.ts";
export { settleUniformity } from "./regions/index.ts";
export { verifyLegal } from "./verify.ts";

export interface LowerPass {
  name: string;
  run(body: Body, context: LowerContext): void;
  optional?: boolean;
}

/** From any verified body to the IR that selection takes. `verifyLegal` spells that out. */
export const LOWER_PASSES: readonly LowerPass[] = [
  { name: "check-regions", run: checkRegions },
  { name: "simplify", run: (body, { module }) => simplifyFrontEndCode(body, module), optional: true },
  { name: "resolve-flat-phis", run: resolveFlatPhis, optional: true },
  { name: "form-regions", run: formExplicitLoops },
  { name: "legalize", run: legalize },
  { name: "shape-control-flow", run: shapeControlFlow },
  { name: "merge-calls", run: mergeCalls, optional: true },
  { name: "remove-dead-ir", run: removeDeadCode },
  { name: "hoist-invariants", run: hoistInvariants, optional: true },
  { name: "step-pointers", run: stepPointers, optional: true },
  { name: "sink", run: sinkIntoBranches, optional: true },
  { name: "check-crowding", run: refuseCrowded },
  { name: "mark-unclobbered-loads", run: markUnclobberedLoads },
];
