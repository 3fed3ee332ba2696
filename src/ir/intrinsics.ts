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
