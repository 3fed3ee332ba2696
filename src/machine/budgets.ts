// How many registers scheduling may spend on hiding latency.
import { maxVgprsForOccupancy, occupancy } from "../isa/target.ts";
import type { MachineFunction } from "./mir.ts";

export interface Budgets {
  /** VGPRs that the function needs anyway. */
  free: number;
  /** The most VGPRs for starting a load before a wait. A short wait is never worth a wave. */
  forShortWait: number;
  forLongWait: number;
  sgprs: number;
}

/** Each budget is this share of the demand, and at least this many. */
const SHORT_WAIT = { share: 1.125, least: 16 };
const LONG_WAIT = { share: 1.4, least: 48 };
/** The share of its waves that a function keeps. */
const KEPT_WAVES = 0.8;
/** A function that can be called would have to save more. */
const CHEAP_SGPRS = { entry: 72, callable: 28 };
/** VGPRs that allocation needs free to build tuples without moves. */
export const TUPLE_GAPS = 2;

export function budgetsOf({ target, frame, vectorDemand, scalarDemand }: MachineFunction): Budgets {
  const waves = occupancy(target, vectorDemand, 0);
  const unspilled = frame.maxVgprs - (frame.maxVgprs >> 5);
  const roomFor = (count: number): number => Math.min(maxVgprsForOccupancy(target, count), unspilled) - TUPLE_GAPS;
  const allowance = ({ share, least }: typeof LONG_WAIT): number =>
    Math.max(Math.floor(vectorDemand * share) + 2, least);
  return {
    free: Math.min(vectorDemand, roomFor(waves)),
    forShortWait: Math.min(allowance(SHORT_WAIT), roomFor(waves)),
    forLongWait: Math.min(allowance(LONG_WAIT), roomFor(Math.ceil(waves * KEPT_WAVES))),
    sgprs: Math.min(
      Math.max(scalarDemand, frame.isKernel ? CHEAP_SGPRS.entry : CHEAP_SGPRS.callable),
      frame.maxSgprs - 24,
    ),
  };
}
