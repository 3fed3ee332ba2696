// Work-group ids on chips that can launch work-groups in clusters.

import {
  CLUSTER_REGISTER,
  CLUSTER_STATUS,
  ID_IN_CLUSTER,
  LAST_FLAT_IN_CLUSTER,
  LAST_IN_CLUSTER,
} from "../isa/clusters.ts";
import { type BitField, packHwreg } from "../isa/controls.ts";
import { Feature } from "../isa/features.ts";
import { operand } from "../isa/operand.ts";
import { listOf } from "../lists.ts";
import { integerAttribute } from "../lower/module/attributes.ts";
import type { Temp } from "../machine/mir.ts";
import { S } from "../machine/mnemonics.ts";
import * as word from "./scalar-or-vector.ts";
import type { Rule, Selector } from "./selector.ts";

/** In "amdgpu-cluster-dims": there are clusters, of a size that only the launch knows. */
const ANY_SIZE = 1024;

const widthOf = (field: BitField): number => 32 - Math.clz32(field.max);

const readField = (s: Selector, field: BitField): Temp =>
  word.bitField(s, s.fn.physical(operand(CLUSTER_REGISTER), 1), field.shift, widthOf(field), false);

function readStatus(s: Selector, field: BitField): Temp {
  const read = s.emit(S.getreg_b32, listOf());
  read.immediate = packHwreg(CLUSTER_STATUS.id, field.shift, widthOf(field));
  return read.dst!;
}

export function workgroupId(s: Selector, axis: number): Temp {
  const outer = s.inputs.launchedId(axis);
  if (!s.target.has(Feature.Clusters)) return outer;
  const size = integerAttribute(s.context.module, s.context.node.symbol, "amdgpu-cluster-dims").at(axis);
  if (size === 0 || size === 1) return outer;
  const isFixed = size !== undefined && size < ANY_SIZE;
  const count = isFixed ? s.constant(size) : word.add(s, readField(s, LAST_IN_CLUSTER[axis]), s.constant(1));
  const id = word.add(s, word.multiply(s, outer, count), readField(s, ID_IN_CLUSTER[axis]));
  if (size !== undefined) return id;
  const hasNoClusters = s.sccOf(s.emit(S.cmp_eq_u32, [readStatus(s, CLUSTER_STATUS.slot), s.zero]));
  return s.emit(S.cselect_b32, [outer, id, hasNoClusters]).dst!;
}

const needsClusters =
  (rule: (s: Selector) => Temp): Rule =>
  (s) => {
    if (!s.target.has(Feature.Clusters)) throw s.refuse(`${s.target.chip.name} has no clusters`);
    return rule(s);
  };

/** By their names after "llvm.amdgcn.". */
export const CLUSTER_INTRINSICS: Record<string, Rule> = {
  "cluster.workgroup.flat.id": needsClusters((s) => readStatus(s, CLUSTER_STATUS.flatId)),
  "cluster.workgroup.max.flat.id": needsClusters((s) => readField(s, LAST_FLAT_IN_CLUSTER)),
};

for (const [axis, letter] of ["x", "y", "z"].entries()) {
  CLUSTER_INTRINSICS[`cluster.id.${letter}`] = needsClusters((s) => s.inputs.launchedId(axis));
  CLUSTER_INTRINSICS[`cluster.workgroup.id.${letter}`] = needsClusters((s) => readField(s, ID_IN_CLUSTER[axis]));
  CLUSTER_INTRINSICS[`cluster.workgroup.max.id.${letter}`] = needsClusters((s) => readField(s, LAST_IN_CLUSTER[axis]));
}
