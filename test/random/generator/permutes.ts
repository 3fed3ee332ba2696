// Operations that move values between lanes, whole-wave scans, and matrix instructions.
import { I1, I32, I64, type Type, vectorType } from "../../../src/ir/types.ts";
import { Feature as ChipFeature } from "../../../src/isa/features.ts";
import type { Target } from "../../../src/isa/target.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { wholeDwords } from "./lanes.ts";

const REDUCTIONS = ["add", "and", "or", "xor", "min", "max", "umin", "umax"];

function laneNumber(b: Builder): Operand {
  const all = b.constant(I32, -1);
  const low = b.intrinsic(I32, "amdgcn.mbcnt.lo", [all, b.constant(I32, 0)], []);
  return b.intrinsic(I32, "amdgcn.mbcnt.hi", [all, low], []);
}

/** A quad's pattern; a shift, rotation or mirror of a row; or from gfx10, a share or an exchange in a row. */
function dppControl({ random, context }: Builder): number {
  const byRow = [0x100, 0x110, 0x110, 0x120, ...(context.target!.generation >= 10 ? [0x150, 0x160] : [])];
  const inRow = random.pick(byRow) + random.pick([1, 1, 2, 3, 4, 8, 15]);
  return random.pick([random.below(256), inRow, inRow, random.pick([0x140, 0x141])]);
}

function updateDpp(b: Builder, old: Operand, source: Operand): Operand {
  const mask = (): number => (b.random.chance(0.8) ? 15 : b.random.below(16));
  const controls = [dppControl(b), mask(), mask()].map((bits) => b.constant(I32, bits));
  return b.intrinsic(old.type, "amdgcn.update.dpp", [old, source, ...controls, b.randomConstant(I1)]);
}

function dpp(b: Builder): Operand {
  const type = wholeDwords(b);
  const moved = updateDpp(b, b.random.chance(0.4) ? b.constant(type, 0) : b.pickOrConstant(type), b.pick(type));
  const op = b.random.pick(["add", "sub", "and", "xor", "none"]);
  if (op === "none") return moved;
  return b.random.chance(0.5) ? b.binary(op, moved, b.pick(type)) : b.binary(op, b.pick(type), moved);
}

function rowPermute(b: Builder): Operand {
  const selectors = [b.random.word() & b.random.pick([-1, 0x33333333]), b.random.word()].map((n) => b.constant(I32, n));
  const operands = [b.pick(I32), b.pick(I32), ...selectors, b.constant(I1, 0), b.randomConstant(I1)];
  return b.intrinsic(I32, `amdgcn.${b.random.pick(["permlane16", "permlanex16"])}`, operands);
}

/** Within 32 lanes, as far as every chip reaches. */
function backwardPermute(b: Builder): Operand {
  const lane = b.binary("xor", laneNumber(b), b.binary("and", b.pickOrConstant(I32), b.random.pick([1, 3, 31])));
  return b.intrinsic(I32, "amdgcn.ds.bpermute", [b.binary("shl", lane, 2), b.pick(I32)], []);
}

function swizzle(b: Builder): Operand {
  const { random } = b;
  const pattern = random.pick([0x8000 | random.below(256), 31 | (random.below(4) << 10), random.below(0x8000)]);
  return b.intrinsic(I32, "amdgcn.ds.swizzle", [b.pick(I32), b.constant(I32, pattern)], []);
}

function writeLane(b: Builder): Operand {
  const type = wholeDwords(b);
  const uniform = (value: Operand): Operand => b.intrinsic(value.type, "amdgcn.readfirstlane", [value]);
  const lane = b.random.chance(0.5) ? b.constant(I32, b.random.below(8)) : uniform(b.binary("and", b.pick(I32), 7));
  return b.intrinsic(type, "amdgcn.writelane", [uniform(b.pick(type)), lane, b.pickOrConstant(type)]);
}

function reduceWave(b: Builder): Operand {
  const type = wholeDwords(b);
  return b.intrinsic(type, `amdgcn.wave.reduce.${b.random.pick(REDUCTIONS)}`, [b.pick(type), b.constant(I32, 0)]);
}

function scanWholeWave(b: Builder): Operand {
  const { random } = b;
  let scan = b.intrinsic(I32, "amdgcn.set.inactive", [b.pick(I32), b.randomConstant(I32)]);
  for (let steps = random.between(1, 3); steps > 0; steps--)
    scan = b.binary(random.pick(["add", "xor", "mul"]), scan, updateDpp(b, b.randomConstant(I32), scan));
  if (random.chance(0.3)) scan = b.intrinsic(I32, "amdgcn.readlane", [scan, b.constant(I32, random.below(32))]);
  return b.intrinsic(I32, "amdgcn.strict.wwm", [scan]);
}

/** The type of a chip's integer accumulator, if it has matrix instructions that the generator knows. */
export function accumulatorOf(target: Target): Type | null {
  if (target.has(ChipFeature.Agprs)) return vectorType(I32, 4);
  const hasWmma = target.generation >= 11 && !target.has(ChipFeature.VgprMsb) && target.waveSize === 32;
  return hasWmma ? vectorType(I32, 8) : null;
}

/** Adds a product of zeros, so the accumulator only has to survive its travels between the register files. */
function accumulate(b: Builder): Operand | undefined {
  // Every lane of the wave must bring its factors, and a helper may start without some.
  if (!b.isKernel) return;
  const target = b.context.target!;
  const type = b.context.palette.accumulator!;
  const [sums, no, zero] = [b.pick(type), b.constant(I1, 0), b.constant(I32, 0)];
  if (!target.has(ChipFeature.Agprs)) {
    const factor = new Operand(vectorType(I32, target.generation === 11 ? 4 : 2), "zeroinitializer", true);
    return b.intrinsic(type, "amdgcn.wmma.i32.16x16x16.iu8", [no, factor, no, factor, sums, no], [type, factor.type]);
  }
  const isWide = target.has(ChipFeature.ArchitectedFlatScratch);
  const factor = isWide ? b.constant(I64, 0) : zero;
  const name = isWide ? "amdgcn.mfma.i32.16x16x32.i8" : "amdgcn.mfma.i32.16x16x16i8";
  return b.intrinsic(type, name, [factor, factor, sums, zero, zero, zero], []);
}

const permute = (weight: number, write: Statement["write"], chipFeature?: ChipFeature): Statement => ({
  weight,
  needs: ({ features, target }) => features.has("permutes") && (chipFeature === undefined || target!.has(chipFeature)),
  divergent: true,
  write,
});

export const PERMUTE_STATEMENTS: Statement[] = [
  permute(4, dpp, ChipFeature.Dpp),
  permute(2, backwardPermute, ChipFeature.Dpp),
  permute(1, rowPermute, ChipFeature.Permlane),
  permute(1, swizzle),
  permute(1, writeLane),
  permute(1, reduceWave),
  { weight: 3, needs: ({ features }) => features.has("whole-wave"), divergent: true, write: scanWholeWave },
  { weight: 30, needs: ({ features }) => features.has("matrices"), divergent: true, write: accumulate },
];
