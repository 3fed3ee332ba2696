// The shape of a work-group, and a work-item's place in it.
import { I32 } from "../../../src/ir/types.ts";
import type { Builder, Operand } from "./builder.ts";
import type { Features } from "./features.ts";
import type { Random } from "./random.ts";

const SMALL_BOXES = [
  [2, 2, 2],
  [1, 3, 2],
  [3, 1, 2],
  [4, 3],
];
/** Some have rows or planes that are whole waves, whose ids are then uniform. */
const LARGE_BOXES = [
  [32, 2],
  [16, 2, 2],
  [8, 8],
  [48, 2],
  [64, 2],
  [5, 7, 2],
];

/** Only some groups are large, since the interpreter's time goes by work-items. */
export function chooseGroup(random: Random, features: Features, size: number): number[] {
  if (features.has("solo")) return [1];
  const isLarge = random.chance(size < 0.2 ? 0.06 : size < 1 ? 0.15 : 0.3);
  if (features.has("dimensions")) return random.pick(isLarge ? LARGE_BOXES : SMALL_BOXES);
  return [random.pick(isLarge ? [32, 36, 36, 40, 64, 70] : [2, 3, 4, 5, 5, 7, 7, 11])];
}

/** Without inputs, another small uniform number stands in. */
export const groupId = (b: Builder): Operand =>
  b.hasInputs
    ? b.intrinsic(I32, "amdgcn.workgroup.id.x", [], [])
    : b.binary("and", b.emit(I32, "load i32, ptr addrspace(4) @table"), 7);

/** Alone in its group, a work-item has no need of an id. Then even the memory that it writes has uniform addresses. */
export function itemId(b: Builder, axis = 0): Operand {
  if (b.context.features.has("solo")) return b.binary("lshr", groupId(b), 8);
  return b.hasInputs ? b.intrinsic(I32, `amdgcn.workitem.id.${"xyz"[axis]}`, [], []) : b.binary("and", b.checksum, 63);
}

export function flatItemId(b: Builder): Operand {
  const { group } = b.context;
  const ids = group.map((_, axis) => itemId(b, axis));
  return ids.reduceRight((outer, id, axis) => b.binary("add", b.binary("mul", outer, group[axis]), id));
}
