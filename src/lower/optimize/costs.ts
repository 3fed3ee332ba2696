import type { Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { isConstant } from "../values.ts";

const DIVISION = 12;

/** About how many instructions a source operation becomes. */
export function costOf({ op, type, args }: Value): number {
  const lanes = Math.max(type.count, 1);
  switch (op) {
    case Op.Phi:
    case Op.Jump:
    case Op.Trunc:
    case Op.BitCast:
    case Op.Freeze:
    case Op.FNeg:
    case Op.FAbs:
    case Op.ShuffleVector:
    case Op.ExtractValue:
    case Op.InsertValue:
    case Op.GetElementPtr:
      return 0;
    case Op.ExtractElement:
    case Op.InsertElement:
      return isConstant(args[args.length - 1]) ? 0 : args[0].type.count;
    case Op.UDiv:
    case Op.SDiv:
    case Op.URem:
    case Op.SRem:
      return isConstant(args[1]) ? 3 * lanes : DIVISION * lanes;
    case Op.FDiv:
    case Op.FRem:
    case Op.Sqrt:
      return DIVISION * lanes;
    default:
      return lanes;
  }
}
