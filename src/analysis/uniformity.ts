import type { Block, Body, Cycle, Value } from "../ir/body.ts";
import { Uniformity } from "../ir/intrinsics.ts";
import { Op } from "../ir/ops.ts";
import { sameValue } from "../ir/values.ts";
import { listOf } from "../lists.ts";
import { isUniformArgument, uniformityOf } from "./divergence-sources.ts";
import { IntTable } from "./int-table.ts";
import { isInvariant } from "./invariance.ts";
import { JoinFinder, type JoinListener, stepLimit } from "./joins.ts";
import type { WaveShape } from "./wave-shape.ts";

/** Why a value is divergent. */
export enum Cause {
  /** It makes a value for each lane. */
  Source,
  /** An operand is divergent. */
  Operand,
  /** It is a phi where the lanes of a divergent branch meet. */
  Join,
  /** An operand comes from a cycle that lanes leave on different trips. */
  Temporal,
  /** It is in an irreducible cycle where which lanes run together depends on the choice of a header. */
  Irreducible,
}

/** `culprit` is that operand or that branch. */
export type Explainer = (value: Value, cause: Cause, culprit: Value | null) => void;

const UNKNOWN_WAVE: WaveShape = { waveSize: 64, workGroupSize: null, flatScratchHasLane: false };

/**
 * Sets `Value.divergent` and `Cycle.divergentExit`. The blocks must be ordered.
 *
 * With `explain` it describes a source program under LLVM's rules, and code must not be made from the result: it takes
 * undefined phi inputs and `nodivergencesource` at their word, and does not count on wavec's choice of cycle headers.
 */
export function analyzeUniformity(body: Body, shape = UNKNOWN_WAVE, explain: Explainer | null = null): void {
  new Analysis(body, shape, explain).run();
}

/** Whether a use in `block` of a uniform `value` sees, in each lane, the value of that lane's last trip of a cycle. */
export function isTemporal(value: Value, block: Block): boolean {
  for (let cycle = value.block?.cycle; cycle && !cycle.contains(block); cycle = cycle.parent) {
    if (cycle.divergentExit && !isInvariant(value, cycle)) return true;
  }
  return false;
}

/** Whether the lanes that use a value in `block` can see it differently. */
export const variesAt = (value: Value, block: Block): boolean =>
  value.block === null ? value.op === Op.Argument && value.divergent : value.divergent || isTemporal(value, block);

const NONE = -1;

/** What only a description of the source needs. */
interface Explanation {
  explain: Explainer;
  /** A branch whose lanes meet at a block. */
  joinCauses: Map<Block, Value>;
  /** Cycles whose values are all to be called divergent, each with the branch to blame; and those where that is done. */
  unsettled: [Cycle, Value][];
  settled: Set<Cycle>;
}

const joinTable = new IntTable();
const watchTable = new IntTable();

/**
 * One sweep in block order settles acyclic code. In a body with cycles, a value that still looks uniform watches its
 * operands and the cycles that they come from, and turns divergent when one of those does.
 */
class Analysis implements JoinListener {
  private readonly body: Body;
  private readonly shape: WaveShape;
  private readonly explanation: Explanation | null;
  private readonly hasCycles: boolean;
  /** By block index: 1 where lanes that a branch has parted meet. */
  private readonly joins: Int32Array;
  /** The head of each list of watchers: by value id, and after those by the index of a cycle's header. */
  private readonly firstWatcher: Int32Array;
  private readonly watchers: Value[] = listOf();
  private readonly nextWatcher: number[] = [];
  /** Values that turned divergent after the sweep had passed them. */
  private readonly changed: Value[] = listOf();
  private finder: JoinFinder | null = null;
  /** The blocks before this index have been swept. */
  private swept = 0;

  constructor(body: Body, shape: WaveShape, explain: Explainer | null) {
    this.body = body;
    this.shape = shape;
    this.explanation = explain && { explain, joinCauses: new Map(), unsettled: [], settled: new Set() };
    this.hasCycles = body.cycles.length > 0;
    this.joins = joinTable.filled(body.blocks.length, 0);
    this.firstWatcher = watchTable.filled(this.hasCycles ? body.valueCount + body.blocks.length : 0, NONE);
  }

  run(): void {
    const body = this.body;
    for (const cycle of body.cycles) cycle.divergentExit = false;
    for (const param of body.params) {
      param.divergent = false;
      if (!isUniformArgument(param, body.symbol)) this.mark(param, Cause.Source, null);
    }
    for (const block of body.blocks) {
      // A header's phis can take each other, so none may keep a stale answer.
      for (const phi of block.phis) phi.divergent = false;
      for (const phi of block.phis) this.visitPhi(phi, block);
      for (const value of block.values) this.visit(value, block);
      this.swept = block.index + 1;
      if (block.terminator.divergent) this.followBranch(block);
      this.spread();
    }
    do {
      for (const [cycle, branch] of this.explanation?.unsettled.splice(0) ?? []) this.markCycle(cycle, branch);
      this.spread();
    } while (this.finder?.followExits() || this.explanation?.unsettled.length);
  }

  private markCycle(cycle: Cycle, branch: Value): void {
    if (this.explanation?.settled.has(cycle)) return;
    this.explanation?.settled.add(cycle);
    for (const block of this.body.blocks.slice(cycle.header.index, cycle.last.index + 1)) {
      for (const value of block.phis.concat(block.values.slice(0, -1))) {
        if (uniformityOf(value, this.shape, true) !== Uniformity.AlwaysUniform)
          this.mark(value, Cause.Irreducible, branch);
      }
    }
  }

  private visit(value: Value, block: Block): void {
    const uniformity = uniformityOf(value, this.shape, this.explanation !== null);
    value.divergent = false;
    if (uniformity === Uniformity.AlwaysDivergent) this.mark(value, Cause.Source, null);
    if (uniformity !== Uniformity.Operands) return;
    const { args } = value;
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      if (arg.divergent && (arg.block !== null || arg.op === Op.Argument)) {
        this.mark(value, Cause.Operand, arg);
        return;
      }
    }
    if (this.hasCycles) this.watchOperands(value, block);
  }

  private visitPhi(phi: Value, block: Block): void {
    if (phi.divergent) return;
    if (this.joins[block.index] === 1 && this.hasSeveralInputs(phi)) {
      this.mark(phi, Cause.Join, this.explanation?.joinCauses.get(block) ?? null);
      return;
    }
    for (const arg of phi.args) {
      const isVisited =
        arg.block === null
          ? arg.op === Op.Argument
          : arg.block.index < block.index || (arg.block === block && arg.op === Op.Phi);
      if (arg.divergent && isVisited) {
        this.mark(phi, Cause.Operand, arg);
        return;
      }
    }
    if (this.hasCycles) this.watchOperands(phi, block);
  }

  private hasSeveralInputs(phi: Value): boolean {
    let first: Value | null = null;
    for (const arg of phi.args) {
      if (this.explanation && arg.op === Op.Undef) continue;
      if (first !== null && !sameValue(first, arg)) return true;
      first = arg;
    }
    return false;
  }

  private watchOperands(user: Value, block: Block): void {
    for (const arg of user.args) {
      if (arg.block === null) continue;
      // What changes between the trips of a cycle changes in those around it too.
      let cycle = arg.block.cycle;
      while (cycle !== null && !cycle.contains(block) && isInvariant(arg, cycle)) cycle = cycle.parent;
      for (; cycle !== null && !cycle.contains(block); cycle = cycle.parent) {
        if (cycle.divergentExit || this.watchers.length > stepLimit(this.body) + 4 * this.body.valueCount) {
          this.mark(user, Cause.Temporal, arg);
          return;
        }
        this.watch(this.keyOf(cycle), user);
      }
      this.watch(arg.id, user);
    }
  }

  private keyOf(cycle: Cycle): number {
    return this.body.valueCount + cycle.header.index;
  }

  private watch(key: number, user: Value): void {
    this.nextWatcher.push(this.firstWatcher[key]);
    this.firstWatcher[key] = this.watchers.length;
    this.watchers.push(user);
  }

  private mark(value: Value, cause: Cause, culprit: Value | null): void {
    if (value.divergent) return;
    value.divergent = true;
    this.explanation?.explain(value, cause, culprit);
    const isPassed = value.block !== null && value.block.index < this.swept;
    if (isPassed || (this.hasCycles && this.firstWatcher[value.id] !== NONE)) this.changed.push(value);
  }

  private spread(): void {
    while (this.changed.length > 0) {
      const value = this.changed.pop()!;
      if (value.op >= Op.Jump) this.followBranch(value.block!);
      for (let at = this.hasCycles ? this.firstWatcher[value.id] : NONE; at !== NONE; at = this.nextWatcher[at]) {
        this.mark(this.watchers[at], Cause.Operand, value);
      }
    }
  }

  private followBranch(block: Block): void {
    if (block.succs.length < 2) return;
    this.finder ??= new JoinFinder(this.body, this);
    this.finder.followBranch(block);
  }

  onJoin(block: Block, branch: Block): void {
    const unsettled = this.explanation && headerDependentCycle(block, branch);
    if (unsettled) this.explanation!.unsettled.push([unsettled, branch.terminator]);
    if (this.joins[block.index] === 1) return;
    this.joins[block.index] = 1;
    this.explanation?.joinCauses.set(block, branch.terminator);
    if (block.index >= this.swept) return;
    for (const phi of block.phis) {
      if (!phi.divergent && this.hasSeveralInputs(phi)) this.mark(phi, Cause.Join, branch.terminator);
    }
  }

  onDivergentExit(cycle: Cycle, isOutermost: boolean): void {
    if (cycle.divergentExit || (this.explanation && !isOutermost)) return;
    cycle.divergentExit = true;
    for (let at = this.firstWatcher[this.keyOf(cycle)]; at !== NONE; at = this.nextWatcher[at]) {
      const user = this.watchers[at];
      const culprit = this.explanation && user.args.find((arg) => isTemporal(arg, user.block!));
      this.mark(user, Cause.Temporal, culprit ?? null);
    }
  }
}

/** The outermost irreducible cycle in which another header could change whether the lanes of a branch meet at `join`. */
function headerDependentCycle(join: Block, branch: Block): Cycle | null {
  const isAbove = (block: Block): boolean => block !== join && block.dominates(join);
  let entered: Cycle | null = null;
  let common = join.cycle;
  for (; common !== null && !common.contains(branch); common = common.parent) entered = common;
  if (!common?.irreducible || isAbove(branch) || isAbove(common.header)) return entered?.irreducible ? entered : null;
  while (common.parent !== null && !isAbove(common.parent.header)) common = common.parent;
  return common;
}
