import type { FunctionSymbol, Module, VariableSymbol } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { TypeKind } from "../../ir/types.ts";
import type { Target } from "../../isa/target.ts";
import { alignUp } from "../../numbers.ts";
import { OsAbi } from "../../object/elf.ts";
import { DEFAULT_TRIPLE, osAbiOf } from "../../object/identity.ts";
import { integerAttribute, isEntry, isKernel } from "./attributes.ts";
import type { CallNode } from "./call-graph.ts";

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
  usesDynamicLds(kernel: FunctionSymbol): boolean;
}

/** One kernel's or shader's LDS. */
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
const isDynamic = (variable: VariableSymbol): boolean => variable.valueType.size === 0;

/** Raised as far as 16 for a large variable, so that it can be accessed in wide pieces. */
function alignOf({ align, valueType }: VariableSymbol): number {
  const bySize = valueType.size > 8 ? 16 : valueType.size > 4 ? 8 : valueType.size > 2 ? 4 : valueType.size;
  return Math.max(align || valueType.align, bySize);
}

const gapAfter = (variable: VariableSymbol): number => -variable.valueType.size & (alignOf(variable) - 1);

/** Wastes little: large alignments first, and of those, the variables that leave the least gap. */
const byPacking = (a: VariableSymbol, b: VariableSymbol): number =>
  alignOf(b) - alignOf(a) || gapAfter(a) - gapAfter(b);

/**
 * Gives LDS variables their addresses. One that a callable function names has the same address in every kernel, so
 * that function needs no table. Others are packed after those, kernel by kernel.
 */
export function layOutLds(
  module: Module,
  order: readonly CallNode[],
  target: Target,
  triple = DEFAULT_TRIPLE,
): LdsLayout {
  const linked = new Set(linkedVariables(order, triple));
  for (const variable of linked) checkVariable(module, variable);
  for (const { ldsVariables } of linked.size > 0 ? order : [])
    ldsVariables.splice(0, ldsVariables.length, ...ldsVariables.filter((variable) => !linked.has(variable)));
  const frames = new Map<FunctionSymbol, Frame>();
  const users = new Map<VariableSymbol, Set<Frame>>();
  const checked = new Set<VariableSymbol>();
  for (const node of order) {
    const entry = isEntry(node.symbol);
    // PAL links a function of the graphics convention with callers from other modules.
    if (entry || node.symbol.convention === "amdgpu_gfx")
      frames.set(node.symbol, { node, size: 0, addresses: new Map(), dynamicAlign: 0, sharesDynamic: false });
    for (const variable of node.ldsVariables) {
      if (!checked.has(variable)) checkVariable(module, variable);
      checked.add(variable);
      if (!entry) users.set(variable, new Set());
    }
  }
  if (users.size > 0) findUsers(order, frames, users);

  const shared = placeShared(users);
  let sharedDynamicStart = 0;
  let sharedDynamicAlign = 1;
  for (const frame of frames.values()) {
    placeOwn(frame, users);
    frame.size = Math.max(frame.size, integerAttribute(module, frame.node.symbol, "amdgpu-lds-size")[0] ?? 0);
    if (frame.dynamicAlign) frame.size = alignUp(frame.size, frame.dynamicAlign);
    if (!frame.sharesDynamic) continue;
    sharedDynamicStart = Math.max(sharedDynamicStart, frame.size);
    sharedDynamicAlign = Math.max(sharedDynamicAlign, frame.dynamicAlign);
  }
  sharedDynamicStart = alignUp(sharedDynamicStart, sharedDynamicAlign);

  for (const [symbol, frame] of frames) {
    if (frame.sharesDynamic) frame.size = sharedDynamicStart;
    if (frame.size <= target.maxLds) continue;
    const message = `@${symbol.name} needs ${frame.size} bytes of LDS, but ${target.chip.name} has ${target.maxLds}`;
    throw module.error(symbol.position, message);
  }
  return {
    linked: [...linked],
    addressOf(variable, user) {
      // Only one address is aligned to all of LDS.
      if (linked.has(variable)) return variable.align >= target.maxLds ? 0 : -1;
      const frame = frames.get(user);
      if (isDynamic(variable)) return frame ? frame.size : sharedDynamicStart;
      const address = shared.get(variable) ?? frame?.addresses.get(variable);
      if (address === undefined) throw module.error(variable.position, `@${variable.name} has no place in LDS`);
      return address;
    },
    sizeOf: (kernel) => frames.get(kernel)?.size ?? 0,
    usesDynamicLds: (kernel) => (frames.get(kernel)?.dynamicAlign ?? 0) > 0,
  };
}

/** Mesa shares a shader's external variables between the parts that it links. */
function linkedVariables(order: readonly CallNode[], triple: string): VariableSymbol[] {
  const system = osAbiOf(triple);
  if (system === OsAbi.Hsa || system === OsAbi.Pal || order.some(({ symbol }) => isKernel(symbol))) return [];
  const shaders = order.filter(({ symbol }) => isEntry(symbol));
  return shaders.flatMap(({ ldsVariables }) => ldsVariables.filter(({ linkage }) => linkage === "external"));
}

function checkVariable(module: Module, variable: VariableSymbol): void {
  let type = variable.valueType;
  while (type.kind === TypeKind.Array || type.members.length > 0) type = type.members[0] ?? type.element;
  if (type.kind === TypeKind.Foreign && type.name.includes("barrier")) {
    throw module.error(variable.position, `@${variable.name} is a named barrier, which wavec does not support`);
  }
  if (variable.isDefinition && !isDynamic(variable) && module.readInitializer(variable).op !== Op.Undef) {
    const message = `@${variable.name} is in LDS, which cannot have an initializer`;
    throw module.error(variable.position, message, "initialize it with poison, and store to it in the kernel");
  }
}

/** Finds the kernels that can reach each variable of a callable function. */
function findUsers(
  order: readonly CallNode[],
  frames: Map<FunctionSymbol, Frame>,
  users: Map<VariableSymbol, Set<Frame>>,
): void {
  const escaping = order.filter(({ symbol }) => symbol.addressTaken && !isEntry(symbol));
  for (const frame of frames.values()) {
    // A set's iterator also visits what is added on the way.
    const reached = new Set(frame.node.reachesUnknown ? [frame.node, ...escaping] : [frame.node]);
    for (const node of reached) {
      for (const callee of node.callees) reached.add(callee);
      for (const variable of node.ldsVariables) {
        users.get(variable)?.add(frame);
        if (!isDynamic(variable)) continue;
        frame.dynamicAlign = Math.max(frame.dynamicAlign, alignOf(variable));
        frame.sharesDynamic ||= node !== frame.node;
      }
    }
  }
}

/** Puts each variable above all that its kernels already hold. Those of the most kernels go lowest. */
function placeShared(users: Map<VariableSymbol, Set<Frame>>): Map<VariableSymbol, number> {
  const addresses = new Map<VariableSymbol, number>();
  const variables = [...users].sort(([a, ofA], [b, ofB]) => ofB.size - ofA.size || byPacking(a, b));
  for (const [variable, frames] of variables) {
    if (isDynamic(variable)) continue;
    let address = 0;
    for (const frame of frames) address = Math.max(address, alignUp(frame.size, alignOf(variable)));
    for (const frame of frames) frame.size = address + variable.valueType.size;
    addresses.set(variable, address);
  }
  return addresses;
}

function placeOwn(frame: Frame, users: Map<VariableSymbol, Set<Frame>>): void {
  for (const variable of frame.node.ldsVariables.toSorted(byPacking)) {
    if (isDynamic(variable)) {
      frame.dynamicAlign = Math.max(frame.dynamicAlign, alignOf(variable));
    } else if (!users.has(variable) && !frame.addresses.has(variable)) {
      const address = alignUp(frame.size, alignOf(variable));
      frame.addresses.set(variable, address);
      frame.size = address + variable.valueType.size;
    }
  }
}
