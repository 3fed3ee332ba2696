// What keeps a function from more waves, and what it would take to get them.
import { occupancy, type Target } from "../isa/target.ts";

export interface Demands {
  /** With the AGPRs where they share the file. */
  vgprs: number;
  /** With vcc and the like. */
  sgprs: number;
  /** Bytes. */
  lds: number;
}

/** "workgroup": whole work-groups of that size fill no more. */
export type Limit = keyof Demands | "workgroup";

export interface Occupancy {
  /** On one SIMD, as is the chip's `most`. */
  waves: number;
  most: number;
  /** Each of these alone would allow no more. Empty at the chip's most. */
  limitedBy: Limit[];
  /** The next higher occupancy, and how much of each must go to reach it; null if nothing can. */
  next: { waves: number; shed: Partial<Demands> } | null;
}

const NOTHING: Demands = { vgprs: 0, sgprs: 0, lds: 0 };

export function describeOccupancy(target: Target, demands: Demands, workgroupSize: number): Occupancy {
  const wavesWith = ({ vgprs, sgprs, lds }: Demands): number => occupancy(target, vgprs, sgprs, lds, workgroupSize);
  const waves = wavesWith(demands);
  const most = target.maxWavesPerSimd;
  if (waves === most) return { waves, most, limitedBy: [], next: null };
  if (waves === wavesWith(NOTHING)) return { waves, most, limitedBy: ["workgroup"], next: null };

  const allowed = { ...demands };
  const shed: Partial<Demands> = {};
  for (const name of ["vgprs", "sgprs", "lds"] as const) {
    allowed[name] = largest(demands[name], (amount) => wavesWith({ ...NOTHING, [name]: amount }) > waves);
    if (allowed[name] < demands[name]) shed[name] = demands[name] - allowed[name];
  }
  return { waves, most, limitedBy: Object.keys(shed) as Limit[], next: { waves: wavesWith(allowed), shed } };
}

/** The largest amount up to `limit` that fits. Zero does. */
function largest(limit: number, fits: (amount: number) => boolean): number {
  let low = 0;
  for (let high = limit; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
