// Does 64-bit arithmetic in 32 bits where nothing reads the upper half, as with most work-item indices.

import { IntTable } from "../../analysis/int-table.ts";
import type { Body, Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { I32, I64 } from "../../ir/types.ts";
import { mapped } from "../../lists.ts";
import type { Builder } from "../builder.ts";
import { isConstant } from "../values.ts";

const table = new IntTable();

/** The low half of its result depends on the low halves of its operands alone. */
function keepsHalvesApart({ op, args }: Value): boolean {
  if (op === Op.Shl) return isConstant(args[1]) && args[1].imm < 32;
  return op === Op.Add || op === Op.Sub || op === Op.Mul || (op >= Op.And && op <= Op.Xor) || op === Op.Select;
}

function readsLowHalves(user: Value, needsHigh: Int32Array): boolean {
  const { op, args, type } = user;
  if (op === Op.Trunc || op === Op.GetElementPtr) return type.bits <= 32;
  if (op === Op.Shl && isConstant(args[1]) && args[1].imm >= 32) return true;
  if (op === Op.And && isConstant(args[1]) && args[1].imm2 === 0) return true;
  return type === I64 && needsHigh[user.id] === 0 && keepsHalvesApart(user);
}

/** By id, 1 for each i64 whose upper half is read. Valid until the next call. */
export function findReadUpperHalves(body: Body): Int32Array {
  const { blocks } = body;
  const needsHigh = table.filled(body.valueCount, 0);
  for (const block of blocks) {
    for (const phi of block.phis) if (phi.type === I64) for (const input of phi.args) needsHigh[input.id] = 1;
  }
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { values } = blocks[index];
    for (let i = values.length - 1; i >= 0; i--) {
      const { args } = values[i];
      for (let k = 0; k < args.length; k++) {
        if (args[k].type === I64 && !readsLowHalves(values[i], needsHigh)) needsHigh[args[k].id] = 1;
      }
    }
  }
  return needsHigh;
}

/** Stands for an i64 of which only the low half is read, or is null where that saves nothing. */
export function lowerLowHalf(b: Builder, value: Value): Value | null {
  const isPlainLoad = value.op === Op.Load && value.imm2 === 0 && !(value.flags & Flag.Volatile);
  if (!isPlainLoad && !keepsHalvesApart(value)) return null;
  const halves = mapped(value.args, (arg) => (arg.type === I64 ? b.low(arg) : arg));
  const low = b.copy(value, I32, halves);
  if (!isPlainLoad) low.flags &= Flag.Disjoint;
  return b.resize(b.lower(low), I64);
}
