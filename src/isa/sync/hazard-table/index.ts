// Every pair of instructions that the hardware doesn't keep apart by itself.
import type { HazardRow } from "../hazard-rule.ts";
import { CDNA_ROWS } from "./cdna.ts";
import { GCN_ROWS } from "./gcn.ts";
import { RDNA_ROWS } from "./rdna.ts";

export { PRIMERS } from "./rdna.ts";

export const HAZARDS: readonly HazardRow[] = [...GCN_ROWS, ...CDNA_ROWS, ...RDNA_ROWS];
