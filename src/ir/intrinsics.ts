import { Op } from "./ops.ts";

/** Bits of `Intrinsic.effects`. "Hidden" is state that no pointer reaches, such as the mode register. */
export enum Effect {
  None = 0,
  ReadsArguments = 1 << 0,
  WritesArguments = 1 << 1,
  ReadsHidden = 1 << 2,
  WritesHidden = 1 << 3,
  ReadsOther = 1 << 4,
  WritesOther = 1 << 5,
  Reads = ReadsArguments | ReadsHidden | ReadsOther,
  Writes = WritesArguments | WritesHidden | WritesOther,
  /** May change what a load sees. */
  Clobbers = WritesArguments | WritesOther,
}

export enum Uniformity {
  /** Uniform if its operands are. */
  Operands,
  AlwaysUniform,
  AlwaysDivergent,
}

/** One row of the table, shared by all the overloads of an intrinsic. */
export interface Intrinsic {
  /** Dense and below `MAX_INTRINSICS`. Rows are made on first use, so it is only for side tables. */
  readonly id: number;
  /** Without "llvm." and type suffixes: "amdgcn.workitem.id.x", "memcpy". */
  readonly name: string;
  /** The result, then the parameters, as intrinsic-table.ts spells them. */
  readonly signature: string;
  /** What the reader makes of a call: `Op.Intrinsic`, unless it is plain arithmetic. */
  readonly op: Op;
  /** Describes the source program. The reader drops its calls. */
  readonly isDebug: boolean;
  readonly effects: Effect;
  readonly willReturn: boolean;
  readonly convergent: boolean;
  readonly speculatable: boolean;
  /** A call whose result is unused can be deleted. */
  readonly removable: boolean;
  readonly uniformity: Uniformity;
  /** The first and last chip generation that may have it. Selection has the final word. */
  readonly generations: readonly [number, number];
}

export const MAX_INTRINSICS = 4096;

const rows = new Map<string, Intrinsic>();

/** The row of a name such as "amdgcn.rcp". Look it up once, not per instruction. */
export function intrinsic(name: string): Intrinsic {
  let row = rows.get(name);
  if (!row) {
    row = {
      id: rows.size,
      name,
      signature: "",
      op: OPS[name] ?? Op.Intrinsic,
      isDebug: name.startsWith("dbg."),
      effects: Effect.Reads | Effect.Writes,
      willReturn: false,
      convergent: true,
      speculatable: false,
      removable: false,
      uniformity: Uniformity.AlwaysDivergent,
      generations: [6, 12],
    };
    rows.set(name, row);
  }
  return row;
}

const OPS: Record<string, Op> = {
  abs: Op.Abs,
  smin: Op.SMin,
  smax: Op.SMax,
  umin: Op.UMin,
  umax: Op.UMax,
  "uadd.sat": Op.UAddSat,
  "usub.sat": Op.USubSat,
  "sadd.sat": Op.SAddSat,
  "ssub.sat": Op.SSubSat,
  ctlz: Op.Ctlz,
  cttz: Op.Cttz,
  ctpop: Op.Ctpop,
  bswap: Op.BSwap,
  bitreverse: Op.BitReverse,
  fshl: Op.FShl,
  fshr: Op.FShr,
  fabs: Op.FAbs,
  copysign: Op.CopySign,
  fma: Op.Fma,
  fmuladd: Op.FMulAdd,
  sqrt: Op.Sqrt,
  minnum: Op.MinNum,
  maxnum: Op.MaxNum,
  floor: Op.Floor,
  ceil: Op.Ceil,
  trunc: Op.FTrunc,
  rint: Op.RoundEven,
  nearbyint: Op.RoundEven,
  roundeven: Op.RoundEven,
  ldexp: Op.Ldexp,
  canonicalize: Op.Canonicalize,
};

export function findIntrinsic(name: string): Intrinsic | undefined {
  return intrinsic(name.slice(5).replace(/(\.(v\d+)?(i\d+|f\d+|bf16|p\d+))+$/, ""));
}
