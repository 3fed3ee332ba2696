// What a kernel's attributes say of its hidden arguments. Device libraries read them for the sizes of a launch.

import type { Body, Value } from "../../ir/body.ts";
import type { Module } from "../../ir/module.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import { I1, I16, I32, type Type } from "../../ir/types.ts";
import { requiredWorkGroupSize } from "../../ir/work-group.ts";
import { mapped } from "../../lists.ts";
import { isPlainAccess } from "../effects.ts";
import { codeObjectVersion, isKernel } from "../module/index.ts";
import { constantOffset, intrinsicName } from "./stack-objects.ts";

/** Where x, y and z of each field start, from code object version 5 on. */
const GROUP_COUNTS = 0;
const GROUP_SIZES = 12;
const REMAINDERS = 18;

/** The dimension of a field that a value loads, or -1. */
function dimensionRead(load: Value, field: number, type: Type, known: (value: Value) => Value): number {
  if (load.op !== Op.Load || load.type !== type || !isPlainAccess(load)) return -1;
  let pointer = known(load.args[0]);
  let offset = -field;
  if (pointer.op === Op.GetElementPtr) {
    offset += constantOffset(pointer.data as Type, mapped(pointer.args, known));
    pointer = known(pointer.args[0]);
  }
  return intrinsicName(pointer) === "amdgcn.implicitarg.ptr" ? [0, type.size, 2 * type.size].indexOf(offset) : -1;
}

const hasWholeGroups = ({ symbol }: Body, module: Module): boolean =>
  symbol.attributes.get("uniform-work-group-size") === "true" && codeObjectVersion(module) >= 5;

/** The constant that a load or a comparison gives in every launch of this kernel, or null. */
export function evaluateLaunchFact(
  body: Body,
  module: Module,
  value: Value,
  known: (value: Value) => Value,
): Value | null {
  const { symbol } = body;
  if (!isKernel(symbol)) return null;
  if (value.op === Op.ICmp) {
    const counted = value.imm === IntPredicate.Ult ? dimensionRead(known(value.args[1]), GROUP_COUNTS, I32, known) : -1;
    const isOwnId = counted >= 0 && intrinsicName(known(value.args[0])) === `amdgcn.workgroup.id.${"xyz"[counted]}`;
    return isOwnId && hasWholeGroups(body, module) ? body.constant(I1, 1) : null;
  }
  if (dimensionRead(value, REMAINDERS, I16, known) >= 0)
    return hasWholeGroups(body, module) ? body.constant(I16, 0) : null;
  const sized = dimensionRead(value, GROUP_SIZES, I16, known);
  const sizes = sized < 0 ? null : requiredWorkGroupSize(module, symbol);
  return sizes !== null && codeObjectVersion(module) >= 5 ? body.constant(I16, sizes[sized] & 0xffff) : null;
}
