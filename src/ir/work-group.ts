import { type Body, boundBits, Value } from "./body.ts";
import type { Intrinsic } from "./intrinsics.ts";
import type { FunctionSymbol, Module } from "./module.ts";
import { Op } from "./ops.ts";

export const MAX_WORK_GROUP = 1024;

const WORK_ITEM_IDS = ["amdgcn.workitem.id.x", "amdgcn.workitem.id.y", "amdgcn.workitem.id.z"];

/** 0, 1 or 2 for a work-item id, and else -1. */
export const workItemDimension = (value: Value): number =>
  value.op === Op.Intrinsic && value.args.length === 0 ? WORK_ITEM_IDS.indexOf((value.data as Intrinsic).name) : -1;

/** The three sizes in `!reqd_work_group_size`. */
export function requiredWorkGroupSize(module: Module, symbol: FunctionSymbol): number[] | null {
  const node = module.attachment(symbol, "reqd_work_group_size");
  if (!Array.isArray(node) || node.length !== 3) return null;
  const sizes = node.map((size) => (size instanceof Value && size.op === Op.Constant ? size.imm : 0));
  return sizes.every((size) => size > 0) ? sizes : null;
}

/** The most work-items that a work-group of this function can have. */
export function maxWorkGroupSize(symbol: FunctionSymbol): number {
  const range = symbol.attributes.get("amdgpu-flat-work-group-size") ?? "";
  const comma = range.indexOf(",");
  const least = Number(range.slice(0, Math.max(comma, 0)));
  const most = Number(range.slice(comma + 1));
  return least >= 1 && least <= most && most <= MAX_WORK_GROUP ? most : MAX_WORK_GROUP;
}

/** Bounds the work-item ids in a body by its work-group size. Worth running again after inlining into a kernel. */
export function boundWorkItemIds(body: Body, module: Module): void {
  let sizes: number[] | null = null;
  for (const block of body.blocks) {
    for (const value of block.values) {
      const dimension = workItemDimension(value);
      if (dimension < 0) continue;
      sizes ??= requiredWorkGroupSize(module, body.symbol) ?? new Array<number>(3).fill(maxWorkGroupSize(body.symbol));
      boundBits(value, 32 - Math.clz32(sizes[dimension] - 1));
    }
  }
}
