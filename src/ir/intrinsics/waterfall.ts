import type { Table } from "./table.ts";

/** The markers of waterfall regions, without "llvm.amdgcn.". LLVM 22 lacks them. Their token is a `token` or an i32. */
export const WATERFALL: Table = {
  "reads-hidden writes-hidden convergent": {
    "waterfall.begin": "any <- any ...",
    "waterfall.end": "any <- any $0",
    "waterfall.loop.end": "<- any",
  },
  "reads-hidden writes-hidden convergent uniform": { "waterfall.readfirstlane": "any <- any $0" },
  "reads-hidden writes-hidden": { "waterfall.last.{use,use.vgpr}": "any <- any $0" },
};
