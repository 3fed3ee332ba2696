import type { FunctionSymbol, Module, VariableSymbol } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, NAMED_BARRIER, TypeKind } from "../../ir/types.ts";
import type { Target } from "../../isa/target.ts";
import { alignUp } from "../../numbers.ts";
import { OsAbi } from "../../object/elf.ts";
import { DEFAULT_TRIPLE, osAbiOf } from "../../object/identity.ts";
import { integerAttribute, isEntry, isKernel } from "./attributes.ts";
import type { CallNode } from "./call-graph.ts";
import { isDynamic, Placement } from "./placement.ts";

export interface LdsLayout {
  /**
   * The address of a variable in the code of `user`, which names it or has inlined a function that does.
   * -1 if it takes a relocation.
   */
  addressOf(variable: VariableSymbol, user: FunctionSymbol): number;
  /** The variables that are left for the driver to place. */
  linked: VariableSymbol[];
  /** The bytes before a kernel's dynamic LDS; 0 for other functions. */
  sizeOf(kernel: FunctionSymbol): number;
  barriersOf(kernel: FunctionSymbol): number;
  /** In bytes, with those that its attribute asks for. */
  gdsOf(user: FunctionSymbol): number;
  usesDynamicLds(kernel: FunctionSymbol): boolean;
}

/** A pointer to a named barrier has its number, from 1 on, in bits 4 to 9. */
const FIRST_BARRIER = 0x802010;
const MOST_BARRIERS = 16;
/** m0 has 16 bits for the size. */
const MOST_GDS = 0xffff;

const isInGds = ({ space }: VariableSymbol): boolean => space === AddressSpace.Region;

function isBarrier({ valueType, space }: VariableSymbol): boolean {
  let type = valueType;
  while (type.kind === TypeKind.Array || type.members.length > 0) type = type.members[0] ?? type.element;
  return type === NAMED_BARRIER && space === AddressSpace.Local && valueType.size > 0;
}

const isInLds = (variable: VariableSymbol): boolean => !isInGds(variable) && !isBarrier(variable);

const isCalledFromOutside = ({ addressTaken, linkage }: FunctionSymbol): boolean =>
  addressTaken || (linkage !== "internal" && linkage !== "private");

/** Gives addresses to the variables in LDS and GDS, and to named barriers. */
export function layOutLds(
  module: Module,
  order: readonly CallNode[],
  target: Target,
  triple = DEFAULT_TRIPLE,
): LdsLayout {
  const linked = new Set(linkedVariables(order, triple));
  const named = new Set(order.flatMap(({ variables }) => variables));
  for (const variable of named) checkVariable(module, variable);
  const takesLds = (variable: VariableSymbol): boolean => !linked.has(variable) && isInLds(variable);
  const bytes = new Placement(order, takesLds, ({ addressTaken }) => addressTaken);
  const gdsAsked = (symbol: FunctionSymbol): number => integerAttribute(module, symbol, "amdgpu-gds-size")[0] ?? 0;
  const gds = [...named].some(isInGds) ? new Placement(order, isInGds, () => false, gdsAsked) : null;
  const barriers = [...named].some(isBarrier) ? new Placement(order, isBarrier, isCalledFromOutside) : null;
  const { frames } = bytes;
  let sharedDynamicStart = 0;
  let sharedDynamicAlign = 1;
  for (const frame of frames.values()) {
    frame.size = Math.max(frame.size, integerAttribute(module, frame.node.symbol, "amdgpu-lds-size")[0] ?? 0);
    if (frame.dynamicAlign) frame.size = alignUp(frame.size, frame.dynamicAlign);
    if (!frame.sharesDynamic) continue;
    sharedDynamicStart = Math.max(sharedDynamicStart, frame.size);
    sharedDynamicAlign = Math.max(sharedDynamicAlign, frame.dynamicAlign);
  }
  sharedDynamicStart = alignUp(sharedDynamicStart, sharedDynamicAlign);

  const barriersOf = (kernel: FunctionSymbol): number => (barriers?.frames.get(kernel)?.size ?? 0) / NAMED_BARRIER.size;
  const gdsOf = (user: FunctionSymbol): number => gds?.frames.get(user)?.size ?? gdsAsked(user);
  const check = (symbol: FunctionSymbol, needed: number, limit: number, what: string): void => {
    if (needed <= limit) return;
    throw module.error(
      symbol.position,
      `@${symbol.name} needs ${needed} ${what}, but ${target.chip.name} has ${limit}`,
    );
  };
  for (const [symbol, frame] of frames) {
    if (frame.sharesDynamic) frame.size = sharedDynamicStart;
    check(symbol, frame.size, target.maxLds, "bytes of LDS");
    check(symbol, barriersOf(symbol), target.generation >= 12 ? MOST_BARRIERS : 0, "named barriers");
    if (gds !== null) check(symbol, gdsOf(symbol), MOST_GDS, "bytes of GDS");
  }
  return {
    linked: [...linked],
    addressOf(variable, user) {
      // Only one address is aligned to all of LDS.
      if (linked.has(variable)) return variable.align >= target.maxLds ? 0 : -1;
      const inGds = isInGds(variable);
      if (inGds && !isEntry(user))
        throw module.error(user.position, `@${variable.name} is in GDS, which only a kernel or a shader can name`);
      if (isDynamic(variable)) return inGds ? gdsOf(user) : (frames.get(user)?.size ?? sharedDynamicStart);
      const placement = inGds ? gds : isBarrier(variable) ? barriers : bytes;
      const address = placement?.addressOf(variable, user);
      if (address === undefined) throw module.error(variable.position, `@${variable.name} has no place in LDS`);
      return placement === barriers ? FIRST_BARRIER + address : address;
    },
    sizeOf: (kernel) => frames.get(kernel)?.size ?? 0,
    barriersOf,
    gdsOf,
    usesDynamicLds: (kernel) => (frames.get(kernel)?.dynamicAlign ?? 0) > 0,
  };
}

/** Mesa shares a shader's external variables between the parts that it links. */
function linkedVariables(order: readonly CallNode[], triple: string): VariableSymbol[] {
  const system = osAbiOf(triple);
  if (system === OsAbi.Hsa || system === OsAbi.Pal || order.some(({ symbol }) => isKernel(symbol))) return [];
  const shaders = order.filter(({ symbol }) => isEntry(symbol));
  return shaders.flatMap(({ variables }) => variables.filter((each) => each.linkage === "external" && isInLds(each)));
}

function checkVariable(module: Module, variable: VariableSymbol): void {
  if (variable.isDefinition && !isDynamic(variable) && module.readInitializer(variable).op !== Op.Undef) {
    const message = `@${variable.name} is in ${isInGds(variable) ? "GDS" : "LDS"}, which cannot have an initializer`;
    throw module.error(variable.position, message, "initialize it with poison, and store to it in the kernel");
  }
}
