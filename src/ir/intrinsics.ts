import { AMDGCN } from "./intrinsics/amdgcn.ts";
import { bufferTable } from "./intrinsics/buffers.ts";
import { CONVERSIONS } from "./intrinsics/conversions.ts";
import { type Generations, generationsOf } from "./intrinsics/generations.ts";
import { ARITHMETIC, GENERIC } from "./intrinsics/generic.ts";
import { DIMENSIONS, imageTable } from "./intrinsics/images.ts";
import { MATRIX } from "./intrinsics/matrix.ts";
import { scalarOperandsOf } from "./intrinsics/scalar-operands.ts";
import { type Definition, indexTable, type NameIndex, type Table } from "./intrinsics/table.ts";
import { WATERFALL } from "./intrinsics/waterfall.ts";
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

const EFFECTS: Record<string, Effect | undefined> = {
  reads: Effect.Reads,
  writes: Effect.Writes,
  "reads-args": Effect.ReadsArguments,
  "writes-args": Effect.WritesArguments,
  "reads-hidden": Effect.ReadsHidden,
  "writes-hidden": Effect.WritesHidden,
};

const READS_INACTIVE_LANES =
  /^amdgcn\.((read|write|perm)lane|ds\.bpermute\.fi|s?mfma|s?wmma|image\.(sample|gather4|getlod)(?!.*\.(lz?|c?d)\.))/;

let rowCount = 0;

/** One row of the table, shared by all the overloads of an intrinsic. */
export class Intrinsic {
  /** Dense and below `MAX_INTRINSICS`. Rows are made on first use, so it is only for side tables. */
  readonly id = rowCount++;
  /** Without "llvm." and type suffixes: "amdgcn.workitem.id.x", "memcpy". */
  readonly name: string;
  /** In the notation of intrinsics/table.ts. */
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
  /** The operands that get a waterfall loop where they are divergent. */
  readonly scalarOperands: readonly number[];
  /** It may read its operands in lanes that computed them and have since branched away. */
  readonly readsInactiveLanes: boolean;
  private knownGenerations: Generations | null = null;

  constructor(name: string, { properties, signature }: Definition) {
    const words = properties.split(" ");
    // The engine interns property keys, and interned strings compare by address.
    this.name = Object.keys({ [name]: true })[0];
    this.signature = signature;
    this.op = ARITHMETIC.get(name) ?? Op.Intrinsic;
    this.isDebug = name.startsWith("dbg.");
    this.effects = words.reduce((all, word) => all | (EFFECTS[word] ?? Effect.None), Effect.None);
    this.willReturn = !words.includes("may-not-return");
    this.convergent = words.includes("convergent");
    this.speculatable = words.includes("speculatable");
    this.removable = this.willReturn && (this.effects & Effect.Writes) === 0;
    const unlessDivergent = words.includes("uniform") ? Uniformity.AlwaysUniform : Uniformity.Operands;
    this.uniformity = words.includes("divergent") ? Uniformity.AlwaysDivergent : unlessDivergent;
    this.scalarOperands = scalarOperandsOf(name, signature);
    this.readsInactiveLanes = READS_INACTIVE_LANES.test(name);
  }

  /** The first and last chip generation that may have it. Selection has the final word. */
  get generations(): Generations {
    this.knownGenerations ??= generationsOf(this.name);
    return this.knownGenerations;
  }
}

export const MAX_INTRINSICS = 4096;

const AMD = "amdgcn.";

/** A part of the table, which is made when a name first needs it. */
interface Family {
  /** Left out of the table's names. */
  prefix: string;
  holds(name: string): boolean;
  table(): Table;
  index?: NameIndex<Definition>;
}

const amdFamily = (starts: string[], table: () => Table): Family => ({
  prefix: AMD,
  holds: (name) => starts.some((start) => name.startsWith(start, AMD.length)),
  table,
});

const imageFamily = (dimension: string): Family => ({
  prefix: AMD,
  holds: (name) => name.startsWith("image.", AMD.length) && `${name}.`.includes(`.${dimension}.`),
  table: () => imageTable(dimension),
});

/** A name belongs to the first that holds it. */
const FAMILIES: Family[] = [
  { prefix: "", holds: (name) => !name.startsWith(AMD), table: () => GENERIC },
  amdFamily(["raw.", "struct."], bufferTable),
  amdFamily(["mfma.", "smfmac.", "wmma.", "swmmac."], () => MATRIX),
  amdFamily(["cvt."], () => CONVERSIONS),
  amdFamily(["waterfall."], () => WATERFALL),
  ...Object.keys(DIMENSIONS).map(imageFamily),
  amdFamily([""], () => AMDGCN),
];

function indexOf(family: Family): NameIndex<Definition> {
  family.index ??= indexTable(family.table());
  return family.index;
}

const rows = new Map<string, Intrinsic>();

function rowOf(name: string): Intrinsic | undefined {
  let row = rows.get(name);
  if (row) return row;
  const family = FAMILIES.find((candidate) => candidate.holds(name))!;
  const definition = indexOf(family).get(name.slice(family.prefix.length));
  if (!definition) return undefined;
  row = new Intrinsic(name, definition);
  rows.set(name, row);
  return row;
}

/** The row of a name such as "amdgcn.rcp", which must be in the table. Look it up once, not per instruction. */
export function intrinsic(name: string): Intrinsic {
  const row = rowOf(name);
  if (!row) throw new Error(`llvm.${name} is not in the intrinsic table`);
  return row;
}

/** A part of a name that spells a type, or starts to: the name of a struct can have dots in it. JITs write `float` for `f32`. */
const TYPE_SUFFIX = /^([afipv]\d|bf16|sl?_|(token|half|bfloat|float|double)$)/;
const MAX_NAME_PARTS = 12;

/** Finds the longest known name that `symbol` is once "llvm." and some type suffixes are taken off. */
export function findByPrefix<T>(symbol: string, find: (name: string) => T | undefined): T | undefined {
  const parts = symbol.split(".", MAX_NAME_PARTS).slice(1);
  for (let count = parts.length; count > 0; count--) {
    const found =
      count === parts.length || TYPE_SUFFIX.test(parts[count]) ? find(parts.slice(0, count).join(".")) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** The row that a function's name, such as "llvm.amdgcn.rcp.f32", stands for. */
export const findIntrinsic = (symbol: string): Intrinsic | undefined => findByPrefix(symbol, rowOf);

/** Every row, by name. */
export function allIntrinsics(): Intrinsic[] {
  return FAMILIES.flatMap((family) =>
    indexOf(family)
      .names()
      .map((name) => family.prefix + name),
  )
    .sort()
    .map(intrinsic);
}
