// Packs variables into a memory of which each kernel has its own, such as LDS.
import type { FunctionSymbol, VariableSymbol } from "../../ir/module.ts";
import { AddressSpace } from "../../ir/types.ts";
import { alignUp } from "../../numbers.ts";
import { isEntry } from "./attributes.ts";
import type { CallNode } from "./call-graph.ts";

/** One kernel's or shader's share. */
interface Frame {
  node: CallNode;
  size: number;
  /** The variables that no function but a kernel names. */
  addresses: Map<VariableSymbol, number>;
  /** 0 if it has no dynamic LDS. */
  dynamicAlign: number;
  /** Whether a function that it calls uses dynamic LDS. */
  sharesDynamic: boolean;
}

/** A variable of no size stands for all the bytes that the launch adds. */
export const isDynamic = (variable: VariableSymbol): boolean => variable.valueType.size === 0;

/** Raised as far as 16 for a large variable, so that it can be accessed in wide pieces. */
function alignOf({ align, valueType, space }: VariableSymbol): number {
  if (space === AddressSpace.Region) return align || valueType.align;
  const bySize = valueType.size > 8 ? 16 : valueType.size > 4 ? 8 : valueType.size > 2 ? 4 : valueType.size;
  return Math.max(align || valueType.align, bySize);
}

const gapAfter = (variable: VariableSymbol): number => -variable.valueType.size & (alignOf(variable) - 1);

/** Wastes little: large alignments first, and of those, the variables that leave the least gap. */
const byPacking = (a: VariableSymbol, b: VariableSymbol): number =>
  alignOf(b) - alignOf(a) || gapAfter(a) - gapAfter(b);

/**
 * A variable that a callable function names has the same address in every kernel, so that function needs no table.
 * Others are packed after those, kernel by kernel.
 */
export class Placement {
  readonly frames = new Map<FunctionSymbol, Frame>();
  /** For each variable of a callable function, the kernels that can reach it. */
  private readonly users = new Map<VariableSymbol, Set<Frame>>();
  private readonly shared = new Map<VariableSymbol, number>();
  private readonly holds: (variable: VariableSymbol) => boolean;

  /** A call of unknown code may reach any function that `escapes`. `startOf` gives the bytes that a kernel keeps free. */
  constructor(
    order: readonly CallNode[],
    holds: (variable: VariableSymbol) => boolean,
    escapes: (symbol: FunctionSymbol) => boolean,
    startOf: (kernel: FunctionSymbol) => number = () => 0,
  ) {
    this.holds = holds;
    for (const node of order) {
      const { symbol } = node;
      const entry = isEntry(symbol);
      // PAL links a function of the graphics convention with callers from other modules.
      if (entry || symbol.convention === "amdgpu_gfx")
        this.frames.set(symbol, {
          node,
          size: startOf(symbol),
          addresses: new Map(),
          dynamicAlign: 0,
          sharesDynamic: false,
        });
      if (!entry) for (const variable of node.variables) if (holds(variable)) this.users.set(variable, new Set());
    }
    if (this.users.size > 0) {
      this.findUsers(order.filter(({ symbol }) => escapes(symbol) && !isEntry(symbol)));
      this.placeShared();
    }
    for (const frame of this.frames.values()) this.placeOwn(frame);
  }

  addressOf(variable: VariableSymbol, user: FunctionSymbol): number | undefined {
    return this.shared.get(variable) ?? this.frames.get(user)?.addresses.get(variable);
  }

  private findUsers(escaping: CallNode[]): void {
    for (const frame of this.frames.values()) {
      // A set's iterator also visits what is added on the way.
      const reached = new Set(frame.node.reachesUnknown ? [frame.node, ...escaping] : [frame.node]);
      for (const node of reached) {
        for (const callee of node.callees) reached.add(callee);
        for (const variable of node.variables) {
          this.users.get(variable)?.add(frame);
          if (!isDynamic(variable) || !this.holds(variable)) continue;
          frame.dynamicAlign = Math.max(frame.dynamicAlign, alignOf(variable));
          frame.sharesDynamic ||= node !== frame.node;
        }
      }
    }
  }

  /** Puts each variable above all that its kernels already hold. Those of the most kernels go lowest. */
  private placeShared(): void {
    const variables = [...this.users].sort(([a, ofA], [b, ofB]) => ofB.size - ofA.size || byPacking(a, b));
    for (const [variable, frames] of variables) {
      if (isDynamic(variable)) continue;
      let address = 0;
      for (const frame of frames) address = Math.max(address, alignUp(frame.size, alignOf(variable)));
      for (const frame of frames) frame.size = address + variable.valueType.size;
      this.shared.set(variable, address);
    }
  }

  private placeOwn(frame: Frame): void {
    for (const variable of frame.node.variables.filter(this.holds).sort(byPacking)) {
      if (isDynamic(variable)) {
        frame.dynamicAlign = Math.max(frame.dynamicAlign, alignOf(variable));
      } else if (!this.users.has(variable) && !frame.addresses.has(variable)) {
        const address = alignUp(frame.size, alignOf(variable));
        frame.addresses.set(variable, address);
        frame.size = address + variable.valueType.size;
      }
    }
  }
}
