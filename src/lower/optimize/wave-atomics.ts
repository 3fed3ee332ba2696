// Where all lanes update one address, the first does it for the wave. Each lane then works out what it would have seen.
import { hasMarkers } from "../../analysis/regions/markers.ts";
import { variesAt } from "../../analysis/uniformity.ts";
import type { Block, Body, Value } from "../../ir/body.ts";
import { type Intrinsic, intrinsic } from "../../ir/intrinsics.ts";
import { atomicOpOf, IntPredicate, Op } from "../../ir/ops.ts";
import { AddressSpace, I1, I32 } from "../../ir/types.ts";
import { workItemDimension } from "../../ir/work-group.ts";
import { Feature } from "../../isa/features.ts";
import { BINARY_OPS, expandAtomicRmw, IDENTITIES, isCombinable, needsSwapLoop } from "../atomics.ts";
import { Builder, type Rule } from "../builder.ts";
import type { LowerContext } from "../context.ts";
import { activeLanes, countLanesBelow, laneMaskType } from "../expand/wave.ts";
import { handOver, ifElse } from "../flow.ts";
import { applyRule } from "../rules.ts";
import { isZero } from "../values.ts";

const ROW_LANES = 16;
const DPP_ROW_SHIFT_RIGHT = 0x110;

/** How far the search for a branch that picks one lane goes, up the dominator tree and into a condition. */
const MAX_CLIMB = 16;
const MAX_DEPTH = 4;

/** A lane's number, perhaps offset or mixed with others. */
function numbersLanes(x: Value, depth: number): boolean {
  if (x.op === Op.Argument) return x.divergent;
  if (x.op === Op.Intrinsic) return workItemDimension(x) >= 0 || (x.data as Intrinsic).name.includes("mbcnt");
  const isIndex = x.op === Op.Add || x.op === Op.Or || x.op === Op.And || x.op === Op.ZExt || x.op === Op.Trunc;
  return isIndex && depth > 0 && x.args.some((arg) => numbersLanes(arg, depth - 1));
}

function picksOneLane({ op, imm, args }: Value, holds: boolean, depth: number): boolean {
  if (op === (holds ? Op.And : Op.Or)) return depth > 0 && args.some((arg) => picksOneLane(arg, holds, depth - 1));
  const isEquality = op === Op.ICmp && imm === (holds ? IntPredicate.Eq : IntPredicate.Ne);
  return isEquality && args.some((arg) => numbersLanes(arg, MAX_DEPTH));
}

/** A guess that the program has chosen a lane already, as with `if (id == 0)`. */
function runsInOneLane(start: Block): boolean {
  let block = start;
  for (let step = 0; step < MAX_CLIMB && block.dominator !== null; step++, block = block.dominator) {
    const { terminator, succs } = block.dominator;
    if (block.preds.length > 1 || terminator.op !== Op.Branch) continue;
    if (picksOneLane(terminator.args[0], succs[0] === block, MAX_DEPTH)) return true;
  }
  return false;
}

function gainsByCombining(atomic: Value, { target, kernel }: LowerContext): boolean {
  const { type, block } = atomic;
  const [pointer, operand] = atomic.args;
  const { space } = pointer.type;
  if (variesAt(pointer, block!) || isZero(operand) || runsInOneLane(block!)) return false;
  if (!variesAt(operand, block!)) return true;
  // LDS takes the lanes in turn about as fast as a scan does, and other functions would have to save whole VGPRs.
  return space === AddressSpace.Global && type === I32 && kernel !== null && target.has(Feature.Dpp);
}

/** The operands of all the active lanes combined, and those of the lanes below each one; null for "the same". */
type Totals = [all: Value, below: Value | null];

function totalsOfUniform(b: Builder, op: Op, x: Value, lanes: Value, rank: Value): Totals {
  if (op !== Op.Add && op !== Op.Xor) return [x, null];
  const times = (count: Value) => b.mul(x, b.resize(op === Op.Xor ? b.and(count, 1) : count, x.type));
  return [times(b.resize(b.unary(Op.Ctpop, lanes), I32)), times(rank)];
}

/** Scans each row with DPP in all lanes, and then adds the rows before it. */
function totalsOfDivergent(b: Builder, op: Op, x: Value, identity: Value): Totals {
  const call = (name: string, args: Value[]) => b.call(intrinsic(`amdgcn.${name}`), I32, args);
  const shifted = (row: Value, by: number) =>
    call("update.dpp", [identity, row, b.int(DPP_ROW_SHIFT_RIGHT + by), b.int(15), b.int(15), b.constant(I1, 0)]);
  let scan = call("set.inactive", [x, identity]);
  for (let by = 1; by < ROW_LANES; by *= 2) scan = b.binary(op, scan, shifted(scan, by));
  const belowInRow = call("strict.wwm", [shifted(scan, 1)]);
  const lane = countLanesBelow(b, b.constant(laneMaskType(b), -1));
  let all = identity;
  let earlierRows = identity;
  for (let first = 0; first < b.context.target.waveSize; first += ROW_LANES) {
    if (first > 0) earlierRows = b.select(b.icmp(IntPredicate.Uge, lane, first), all, earlierRows);
    const row = call("strict.wwm", [call("readlane", [scan, b.int(first + ROW_LANES - 1)])]);
    all = first > 0 ? b.binary(op, all, row) : row;
  }
  return [all, b.binary(op, earlierRows, belowInRow)];
}

function combine(b: Builder, atomic: Value): Value {
  const { type, args } = atomic;
  const operation = atomicOpOf(atomic.imm2);
  const op = BINARY_OPS[operation]!;
  const sum = op === Op.Sub ? Op.Add : op;
  const lanes = activeLanes(b);
  const rank = countLanesBelow(b, lanes);
  const isFirst = b.icmp(IntPredicate.Eq, rank, 0);
  const [all, below] = variesAt(args[1], atomic.block!)
    ? totalsOfDivergent(b, sum, args[1], b.int(IDENTITIES[operation]!))
    : totalsOfUniform(b, sum, args[1], lanes, rank);
  const seen = ifElse(
    b,
    isFirst,
    () => expandAtomicRmw(b, b.copy(atomic, type, [args[0], all])),
    () => b.undefined(type),
  );
  const old = b.call(intrinsic("amdgcn.readfirstlane"), type, [seen]);
  return below === null ? b.select(isFirst, old, b.binary(op, old, all)) : b.binary(op, old, below);
}

/**
 * Also makes the compare-and-swap loops that legalization has put off. Needs uniformity. Says whether it changed
 * anything; the new blocks are in no order.
 */
export function combineAtomics(body: Body, context: LowerContext): boolean {
  // The first lane of a pixel shader may be a helper, whose atomics do nothing.
  const mayCombine = body.symbol.convention !== "amdgpu_ps" && !body.gainsLanes && !hasMarkers(body);
  const rules = new Map<Value, Rule>();
  for (const { values } of body.blocks) {
    for (const value of values) {
      if (value.op !== Op.AtomicRmw || !isCombinable(value)) continue;
      if (mayCombine && gainsByCombining(value, context)) rules.set(value, combine);
      else if (needsSwapLoop(context, value)) rules.set(value, expandAtomicRmw);
    }
  }
  if (rules.size === 0) return false;
  const b = new Builder(body, context, applyRule);
  for (const block of new Set([...rules.keys()].map((atomic) => atomic.block!))) {
    b.block = block;
    for (const value of block.values.splice(0)) {
      b.position = value.position;
      value.replacement = rules.get(value)?.(b, value) ?? null;
      if (value.replacement === null) b.append(value);
    }
    handOver(block, b.block);
  }
  return true;
}
