// Operations that see which lanes run together, and waterfall regions, which change that.
import { F32, I1, I16, I32, I64, TOKEN, type Type } from "../../../src/ir/types.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { times } from "./random.ts";

const ballot = (b: Builder, vote: Operand, type = I64): Operand => b.intrinsic(type, "amdgcn.ballot", [vote]);

const maskType = ({ context }: Builder): Type => (context.target?.waveSize === 32 ? I32 : I64);

/** A ballot as a number, and that number as a condition again. */
function thereAndBack(b: Builder): Operand {
  const { random } = b;
  const type = maskType(b);
  const votes = (): Operand => b.keep(ballot(b, b.pick(I1), type));
  const masks = [
    votes,
    () => b.randomConstant(type),
    () => b.intrinsic(type, "amdgcn.readfirstlane", [b.pick(type)]),
    () => b.binary(random.pick(["and", "or", "xor", "add"]), votes(), random.chance(0.5) ? votes() : -1),
    () => b.binary(random.pick(["shl", "lshr"]), votes(), random.pick([1, 2])),
    () => b.cast("sext", b.compare("ne", votes(), 0), type),
  ];
  return b.intrinsic(I1, "amdgcn.inverse.ballot", [random.pick(masks)()], [type]);
}

/** Whatever it is made from, the result is uniform. */
function acrossLanes(weight: number, write: (b: Builder) => Operand): Statement {
  return {
    weight,
    needs: ({ features }) => features.has("cross-lane"),
    write: (b) => Object.assign(write(b), { uniform: true }),
  };
}

export const wholeDwords = (b: Builder): Type =>
  b.random.pick(b.context.palette.integers.filter(({ bits }) => bits === 32 || bits === 64));

export const LANE_STATEMENTS: Statement[] = [
  acrossLanes(3, (b) => ballot(b, b.random.chance(0.3) ? b.constant(I1, 1) : b.pick(I1))),
  acrossLanes(3, (b) => ballot(b, b.pick(I1), maskType(b))),
  acrossLanes(2, (b) => {
    const type = maskType(b);
    const [votes, all] = [b.pick(I1), b.constant(I1, 1)].map((vote) => ballot(b, vote, type));
    return b.compare(b.random.pick(["ne", "eq"]), votes, b.random.chance(0.6) ? 0 : all);
  }),
  {
    weight: 2,
    needs: ({ features, target }) => features.has("cross-lane") && target !== undefined,
    divergent: true,
    write: thereAndBack,
  },
  acrossLanes(2, (b) => {
    const type = b.random.chance(0.3) ? b.random.pick([I1, I16, F32]) : wholeDwords(b);
    return b.intrinsic(type, "amdgcn.readfirstlane", [b.pick(type)]);
  }),
  acrossLanes(1, (b) => {
    const type = wholeDwords(b);
    const zeros = b.intrinsic(I64, "ctlz", [ballot(b, b.constant(I1, 1)), b.constant(I1, 1)]);
    return b.intrinsic(type, "amdgcn.readlane", [b.pick(type), b.binary("xor", b.resize(zeros, I32), 63)]);
  }),
  {
    weight: 1,
    needs: ({ features }) => features.has("cross-lane"),
    divergent: true,
    write: (b) => {
      const mask = ballot(b, b.pick(I1));
      const low = b.intrinsic(I32, "amdgcn.mbcnt.lo", [b.resize(mask, I32), b.pickOrConstant(I32)], []);
      return b.intrinsic(I32, "amdgcn.mbcnt.hi", [b.resize(b.binary("lshr", mask, 32), I32), low], []);
    },
  },
];

/** An index with few values, so that lanes share passes. */
function someIndex(b: Builder): Operand {
  const { random } = b;
  b.uniform = random.chance(0.15);
  const type = random.pick([I32, I32, ...b.context.palette.all.filter(({ bits }) => bits === 16 || bits % 32 === 0)]);
  if (type.element === I1) return someIndex(b);
  if (type === I32) return b.binary("and", b.pick(I32), random.pick([1, 3, 0x10004]));
  return b.select(b.pick(I1), b.randomConstant(type), b.randomConstant(type));
}

/** Writes the markers that open a region, and returns what writes those that close it. */
export function openRegion(b: Builder): () => void {
  const { random } = b;
  const tokenType = random.pick([I32, TOKEN]);
  const tokens = [new Operand(tokenType, tokenType === I32 ? "0" : "poison", true)];
  // One name can't be declared with both kinds of token, so the name has the token's type too.
  const marker = (result: Type, name: string, token: Operand, operand: Operand): Operand =>
    b.intrinsic(
      result,
      `amdgcn.waterfall.${name}`,
      [token, operand],
      [operand.type, ...(tokenType === I32 ? [] : [TOKEN])],
    );
  const someToken = (): Operand => random.pick(tokens.slice(1));

  const indices = times(random.pick([1, 1, 2, 3]), () => someIndex(b));
  for (const index of indices) tokens.push(marker(tokenType, "begin", tokens.at(-1)!, index));
  const read = b.context.features.has("cross-lane") && random.chance(0.3) ? [...indices, b.pick(I32)] : indices;
  b.uniform = true;
  for (const value of read)
    b.keep(random.chance(0.8) ? marker(value.type, "readfirstlane", someToken(), value) : value);

  return () => {
    b.uniform = false;
    const value = b.pick(random.pick([I32, wholeDwords(b)]));
    const closer = random.pick(["end", "end", "last.use", "last.use.vgpr", "loop.end"]);
    if (closer === "end") b.keep(marker(value.type, closer, someToken(), value));
    else if (closer !== "loop.end")
      b.keep(b.binary("xor", marker(value.type, closer, someToken(), value), b.pick(value.type)));
    else
      b.lines.push(
        b.intrinsicCall("void", "amdgcn.waterfall.loop.end", tokenType === I32 ? [] : [TOKEN], [someToken()]),
      );
  };
}
