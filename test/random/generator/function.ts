import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32, type Type } from "../../../src/ir/types.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { findDominators, type GraphShape, type Node, randomGraph } from "./graph.ts";
import { INTEGER_PREDICATES } from "./integers.ts";
import { openRegion } from "./lanes.ts";
import { declareArray, isPointer, loadInput } from "./memory.ts";
import { checkFrozen, poisonOf } from "./poison.ts";
import { times } from "./random.ts";
import { chooseStatements } from "./statements.ts";

export interface FunctionPlan extends GraphShape {
  /** The most statements in a block. */
  statements: number;
  /** Values that stay live from the entry to each return. */
  pressure: number;
  /** Rises with the lane, so that comparing it can split the work-items by whole waves. */
  lane: Operand;
  exchange?(): void;
  leave(): string;
}

interface Phi {
  result: Operand;
  variable: number;
}

interface WrittenBlock {
  phis: Phi[];
  lines: string[];
  /** The values that it adds to the scope of the blocks it dominates. */
  values: Operand[];
  /** At its end. */
  variables: Operand[];
}

/**
 * Fills a random graph with code. Variables become phis at every join, and the needless ones are dropped at the end.
 * Variable 0 is the checksum. Then come the trip counters, one for each backward edge, and then the plain ones.
 * Last are pairs: a flag, and a value that is poison unless the flag is set.
 */
class FunctionWriter {
  private readonly b: Builder;
  private readonly plan: FunctionPlan;
  private readonly nodes: Node[];
  private readonly latches: Node[];
  private readonly statements: Statement[];
  private readonly uniformShare: number;
  /** How many values of the blocks before it a block observes, at most. These may have to leave a cycle. */
  private readonly echoes: number;
  private readonly blocks: WrittenBlock[] = [];
  private readonly closers = new Map<Node, () => void>();
  private variables: Operand[] = [];
  private firstPair = 0;
  private hasDeadEnd = false;
  private longLived: Operand[] = [];
  /** By variable: the alloca that a front end would keep it in, in place of phis. */
  private homes: (string | null)[] = [];

  constructor(b: Builder, plan: FunctionPlan) {
    this.b = b;
    this.plan = plan;
    this.nodes = randomGraph(b.random, b.context.features, plan);
    this.latches = this.nodes.filter((node) => node.loopsBack);
    this.statements = chooseStatements(b.context);
    this.echoes = b.random.pick([0, 0, 2, 6]);
    this.uniformShare = b.random.pick([0.1, 0.4, 0.4, 0.8]);
  }

  write(): string {
    const { b } = this;
    const dominators = findDominators(this.nodes);
    for (const node of this.nodes) {
      const above = this.nodes.filter((other) => other !== node && dominators[node.index].has(other));
      const inherited = above.flatMap(({ index }) => this.blocks[index].values);
      if (node.index > 0) {
        b.lines = [];
        b.scope = [...inherited];
      }
      const phis = node.index > 0 ? this.join(node) : this.start();
      const arrived = node.index > 0 ? [...this.variables] : [];
      if (node.closes) this.closers.get(node.closes)!();
      this.fill(node, b.scope.length);
      if (node.opens) this.closers.set(node, openRegion(b));
      const terminator = this.terminator(node);
      const variables = this.variables.with(0, b.checksum);
      for (const [variable, home] of node.succs.length > 0 ? this.homes.entries() : []) {
        const value = variables[variable];
        if (home && value !== arrived[variable]) b.lines.push(`store ${value}, ptr addrspace(5) ${home}`);
      }
      b.lines.push(terminator);
      this.blocks.push({ phis, lines: b.lines, values: b.scope.slice(inherited.length), variables });
    }
    return this.print();
  }

  private chooseUniformity(): void {
    this.b.uniform = this.b.random.chance(this.uniformShare);
  }

  private start(): Phi[] {
    const { b } = this;
    const { random } = b;
    const { features, palette, few } = b.context;
    // Under pressure, there may be more phis than registers.
    const count = random.between(1, few(7)) + (random.chance(0.4) ? Math.min(this.plan.pressure, 40) : 0);
    const types = random.chance(0.25) ? [I1, I1, I32] : [I1, I32, ...palette.all];
    const plain = times(count, () => {
      this.chooseUniformity();
      const pointer = random.chance(features.has("flat") ? 0.3 : 0.15) && b.find(isPointer);
      const { type, text } = pointer || b.pickOrConstant(random.pick(types));
      return new Operand(type, text, b.uniform);
    });
    b.uniform = false;
    if (palette.accumulator) plain.push(b.pickOrConstant(palette.accumulator));
    this.variables = [b.checksum, ...this.latches.map(() => b.constant(I32, 0)), ...plain];
    this.firstPair = this.variables.length;
    for (let pairs = features.has("poison") ? random.below(3) : 0; pairs > 0; pairs--)
      this.variables.push(b.constant(I1, 0), poisonOf(b, random.pick(types)));
    if (features.has("front-end")) {
      const share = random.pick([0.5, 1]);
      // A float may be a NaN, whose bits are open.
      const fits = ({ element }: Type): boolean => !element.isFloat;
      this.homes = this.variables.map(({ type }) =>
        fits(type) && random.chance(share) ? b.define(`alloca ${typeName(type)}, addrspace(5)`) : null,
      );
      times(random.between(1, few(2)), () => declareArray(b));
    }
    this.longLived = times(this.plan.pressure, () => {
      this.chooseUniformity();
      const loaded = loadInput(b, random.chance(0.7) ? I32 : undefined);
      return b.keep(loaded.type === I32 ? b.binary("add", loaded, b.pick(I32)) : loaded);
    });
    return [];
  }

  private join(node: Node): Phi[] {
    const { b } = this;
    this.variables = [...this.blocks[node.preds[0].index].variables];
    const phis: Phi[] = [];
    if (node.preds.length > 1) {
      this.variables = this.blocks[0].variables.map(({ type, uniform }) => new Operand(type, b.name(), uniform));
      for (const [variable, result] of this.variables.entries()) {
        const home = this.homes[variable];
        if (home) b.lines.push(`${result.text} = load ${typeName(result.type)}, ptr addrspace(5) ${home}`);
        else phis.push({ result, variable });
      }
      b.scope.push(...this.variables.slice(1, this.firstPair));
    }
    b.checksum = this.variables[0];
    return phis;
  }

  private fill(node: Node, firstNew: number): void {
    const { b } = this;
    const { random } = b;
    if (node.convergent) {
      b.uniform = false;
      this.plan.exchange?.();
    }
    if (random.chance(0.15)) return;
    this.writeStatements(random.below(this.plan.statements + 1), !node.region?.region);
    this.assignVariables();
    b.uniform = false;
    for (let flag = this.firstPair; flag < this.variables.length; flag += 2) this.usePair(flag);
    const recent = b.scope.slice(Math.max(firstNew - 12, 0), firstNew);
    for (const value of random.shuffled(recent).slice(0, random.between(0, this.echoes))) b.observe(value);
    for (const value of b.scope.slice(firstNew)) if (!value.used && random.chance(0.8)) b.observe(value);
    if (random.chance(0.3)) b.observe(random.pick(b.scope));
    if (random.chance(0.6)) b.observe(b.constant(I32, node.index));
  }

  private assignVariables(): void {
    const { b } = this;
    const { random } = b;
    const plainStart = 1 + this.latches.length;
    for (let variable = plainStart; variable < this.firstPair; variable++) {
      if (random.chance(0.7)) continue;
      const { type, uniform } = this.blocks[0]?.variables[variable] ?? this.variables[variable];
      b.uniform = uniform;
      const { text } = isPointer(type) ? b.find((each) => each === type)! : b.pickOrConstant(type);
      this.variables[variable] = new Operand(type, text, uniform);
    }
    // Phis that take each other's values need their registers swapped on an edge.
    for (let swaps = random.pick([0, 0, 1, 3]); swaps > 0; swaps--) {
      const [i, k] = times(2, () => random.between(plainStart, this.firstPair - 1));
      const [first, second] = [this.variables[i], this.variables[k]];
      if (first.type === second.type) [this.variables[i], this.variables[k]] = [second, first];
    }
  }

  private usePair(flag: number): void {
    const { b } = this;
    const { random } = b;
    const [isSet, value] = this.variables.slice(flag);
    const { type } = value;
    if (random.chance(0.5)) b.keep(b.select(isSet, value, b.pickOrConstant(type)));
    if (type === I32 && b.context.features.has("asm") && random.chance(0.3)) checkFrozen(b, value);
    if (random.chance(0.3)) this.variables.splice(flag, 2, b.constant(I1, 1), b.pickOrConstant(type));
    else if (random.chance(0.1)) this.variables.splice(flag, 2, b.constant(I1, 0), poisonOf(b, type));
  }

  private writeStatements(count: number, mayNest: boolean): void {
    const { b } = this;
    for (let left = count; left > 0; left--) {
      if (mayNest && b.context.features.has("regions") && b.random.chance(0.05)) {
        const close = openRegion(b);
        this.writeStatements(b.random.between(1, 6), b.random.chance(0.5));
        close();
        continue;
      }
      const statement = b.random.weighted(this.statements);
      this.chooseUniformity();
      if (statement.divergent) b.uniform = false;
      const result = statement.write(b);
      if (result) b.keep(result);
    }
  }

  private condition(): Operand {
    const { b } = this;
    if (!b.uniform && b.random.chance(0.25)) {
      const { random } = b;
      const { lane } = this.plan;
      if (random.chance(0.2)) return b.compare("eq", b.binary("lshr", lane, random.pick([4, 5, 6])), 0);
      return b.compare(random.pick(INTEGER_PREDICATES), lane, random.pick([0, 1, 5, 31, 32, 33, 63, 64]));
    }
    return b.pick(I1);
  }

  /** Whether to go round again. Each latch refuses at least every fourth time, so every path ends. */
  private repeats(latch: Node): Operand {
    const { b } = this;
    const position = this.latches.indexOf(latch);
    const trips = b.binary("add", this.variables[1 + position], 1);
    this.variables[1 + position] = trips;
    if (latch.convergent) return b.compare("ult", trips, 2);
    // A counter that never starts again keeps deep nests from taking exponential time.
    const count = position < 2 ? b.binary("and", trips, 3) : trips;
    const limit = b.random.chance(0.5) ? b.binary("and", b.pick(I32), 3) : b.constant(I32, b.random.between(1, 3));
    const hasTrips = b.compare("ult", b.binary("sub", count, 1), limit);
    return b.random.chance(0.3) ? b.binary("and", hasTrips, this.condition()) : hasTrips;
  }

  private terminator(node: Node): string {
    const { b } = this;
    const { random } = b;
    const labels = node.succs.map(({ index }) => `label %b${index}`);
    if (labels.length === 0) {
      b.uniform = false;
      for (const value of [...this.variables.slice(1, this.firstPair), ...this.longLived]) b.observe(value);
      for (const { pointer, element } of b.arrays) b.observe(b.emit(element, `load ${typeName(element)}, ${pointer}`));
      for (const value of times(b.context.few(3), () => random.pick(b.scope))) b.observe(value);
      return this.plan.leave();
    }
    this.chooseUniformity();
    const mayEnd = b.context.features.has("unreachable") && !node.region && !node.opens && random.chance(0.25);
    this.hasDeadEnd ||= mayEnd && labels.length !== 2;
    if (labels.length === 1) {
      if (!mayEnd) return `br ${labels[0]}`;
      // No square leaves 2 when divided by 4.
      const root = b.pick(I32);
      return `br ${b.compare("eq", b.binary("and", b.binary("mul", root, root), 3), 2)}, label %never, ${labels[0]}`;
    }
    if (labels.length === 2) {
      const condition = node.loopsBack ? this.repeats(node) : this.condition();
      if (random.chance(0.7)) return `br ${condition}, ${labels.join(", ")}`;
      return `br ${b.binary("xor", condition, 1)}, ${labels.toReversed().join(", ")}`;
    }
    const type = random.pick(b.context.palette.integers.filter(({ bits }) => bits >= 8));
    const [stride, offset] = [random.pick([1, 1, 1, 3, 5]), random.pick([0, 0, -3, 100])];
    const slot = mayEnd
      ? b.binary("urem", b.pick(type), labels.length)
      : b.binary("and", b.pick(type), labels.length > 8 ? 15 : 7);
    const key = b.binary("add", b.binary("mul", slot, stride), offset);
    const [otherwise, ...targets] = mayEnd ? ["label %never", ...labels] : labels;
    const cases = targets.map((label, index) => `${b.constant(type, index * stride + offset)}, ${label}`);
    return `switch ${key}, ${otherwise} [ ${cases.join(" ")} ]`;
  }

  private print(): string {
    const replacements = new Map<string, string>();
    const resolve = (text: string): string => (replacements.has(text) ? resolve(replacements.get(text)!) : text);
    const inputs = (node: Node, { variable }: Phi): string[] =>
      node.preds.map(({ index }) => resolve(this.blocks[index].variables[variable].text));
    const livePhis = (node: Node): Phi[] =>
      this.blocks[node.index].phis.filter(({ result }) => !replacements.has(result.text));

    for (let before = -1; before < replacements.size; ) {
      before = replacements.size;
      for (const node of this.nodes) {
        for (const phi of livePhis(node)) {
          const others = new Set(inputs(node, phi).filter((text) => text !== phi.result.text));
          if (others.size === 1) replacements.set(phi.result.text, [...others][0]);
        }
      }
    }

    const printBlock = (node: Node): string => {
      const phis = livePhis(node).map((phi) => {
        const edges = inputs(node, phi).map((text, edge) => `[ ${text}, %b${node.preds[edge].index} ]`);
        return `${phi.result.text} = phi ${typeName(phi.result.type)} ${edges.join(", ")}`;
      });
      return [`b${node.index}:`, ...phis, ...this.blocks[node.index].lines].join("\n  ");
    };
    const [entry, ...rest] = this.nodes;
    const order = [entry, ...(this.b.context.features.has("block-order") ? this.b.random.shuffled(rest) : rest)];
    const texts = order.map(printBlock);
    if (this.hasDeadEnd) {
      const trap = this.b.random.chance(0.6) ? [this.b.intrinsicCall("void", "trap", [], [])] : [];
      texts.push(["never:", ...trap, "unreachable"].join("\n  "));
    }
    return texts.join("\n").replace(/%v\d+/g, resolve);
  }
}

/** The blocks of a function. The builder holds what its entry has so far. */
export const writeBlocks = (builder: Builder, plan: FunctionPlan): string => new FunctionWriter(builder, plan).write();
