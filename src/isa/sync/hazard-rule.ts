// The shape of a row of the hazard table.
import { DEPCTR } from "../controls.ts";
import type { Instruction } from "../instruction.ts";
import type { Target } from "../target.ts";
import type { Footprint } from "./footprint.ts";

/** What a compiler puts between a hazard's two instructions. */
export enum Fix {
  Nops,
  VectorNops,
  /** `s_waitcnt_depctr` with the row's `depctr` bits at zero. */
  AluWait,
  /** Any real vector ALU operation. */
  VectorMove,
  /** Any scalar ALU operation. */
  ScalarMove,
  /** `s_waitcnt_vscnt null, 0`. */
  StoreWait,
  /** `s_mov_b64 vcc, vcc`. */
  RewriteVcc,
  /** The second instruction's own `wait_vdst` field at zero. */
  OwnWait,
}

/** Fields of `s_waitcnt_depctr`, as the bits that are zero when it drains them. */
export const VA_VDST = DEPCTR.vaVdst.of(-1);
export const VA_SDST = DEPCTR.vaSdst.of(-1);
export const VA_VCC = DEPCTR.vaVcc.of(-1);
export const SA_SDST = DEPCTR.saSdst.of(-1);
export const VM_VSRC = DEPCTR.vmVsrc.of(-1);

export type Test = (footprint: Footprint) => boolean;

/** One of a hazard's instructions. */
export interface Side {
  /** It is of one of these `Kind`s. */
  readonly kinds: number;
  /** The registers at stake have one of these `Role`s. With 0, any two such instructions are a hazard. */
  readonly roles: number;
  /** They are named in one of these places, also `Role` bits. */
  readonly places: number;
  readonly test: Test | null;
}

export const side = (kinds: number, roles = 0, test: Test | null = null, places = -1): Side => ({
  kinds,
  roles,
  places,
  test,
});

/** How a row depends on the one before it, for hazards of three instructions or more. */
export enum Link {
  None,
  /** It starts only while that row's hazard is open. */
  During,
  /** As `During`, and it takes over that hazard's registers and the distance so far. */
  Continues,
  /** As `During`, and the second instruction must use that hazard's registers as well as this one's. */
  AlsoUses,
}

/** The distance that one pair needs. `access` is the second instruction's that overlaps. */
export type Distance = (first: Instruction, second: Footprint, access: number, elapsed: number) => number;

export interface HazardRow {
  readonly name: string;
  readonly on: (target: Target) => boolean;
  /** Why the second instruction can't follow the first. A row that only leads to the next has none. */
  readonly reason?: string;
  readonly first: Side;
  readonly second?: Side;
  /** How many instructions must lie between them; at most, if there is `needs`. Absent where no number will do. */
  readonly distance?: number;
  readonly needs?: Distance;
  /** The `Kind`s that count towards the distance. Absent for wait states: all count, and `s_nop n` counts n + 1. */
  readonly counts?: number;
  /** This many transcendentals between them are enough too. */
  readonly transcendentals?: number;
  /** What else ends the hazard when it lies between them. */
  readonly endedBy?: readonly Side[];
  /** So does a scalar instruction with one of these `Role`s. A compiler relies on that only for a primed register. */
  readonly endedByScalarUse?: number;
  /** A vector ALU write of the registers ends it. */
  readonly endedByOverwrite?: boolean;
  /** `Nops` if absent, or `AluWait` if there is a `depctr`. */
  readonly fix?: Fix;
  /** Draining these fields of `s_waitcnt_depctr` ends it. */
  readonly depctr?: number;
  readonly link?: Link;
  /** Only SGPRs that the target's `Primer` has seen are at stake. */
  readonly primed?: boolean;
  /** The call ABI has it ended before a call or a return. */
  readonly endsAtCalls?: boolean;
  /** wavec's code keeps to it, but it is wider than what is known to fail, so no checker reports it. */
  readonly cautious?: boolean;
  /** The part of a `cautious` row that a checker does report. */
  readonly checkerOnly?: boolean;
}

/** An access that leaves an SGPR open to the `primed` rows, however long ago it was. */
export interface Primer {
  readonly on: (target: Target) => boolean;
  readonly by: Side;
  /** It primes both registers of an aligned pair for good, and a call may have primed any. Else a write undoes it. */
  readonly lasting: boolean;
}
