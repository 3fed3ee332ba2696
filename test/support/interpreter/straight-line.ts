import type { Body, Value } from "../../../src/ir/body.ts";
import { Op } from "../../../src/ir/ops.ts";
import { type Caller, callIntrinsic } from "./intrinsics.ts";
import { evaluate } from "./operations.ts";
import { type Datum, UndefinedBehaviour } from "./values.ts";

/** The result of a function of one block that touches no memory. Undefined behaviour gives poison. */
export function evaluateStraightLine({ params, blocks: [block] }: Body, args: Datum[]): Datum {
  const results: Datum[] = [];
  for (const [index, param] of params.entries()) results[param.id] = args[index];
  const caller = { inputs: {}, choose: () => {} } as unknown as Caller;
  const read = (value: Value): Datum => {
    if (results[value.id] !== undefined) return results[value.id];
    const operands = value.args.map(read);
    return value.op === Op.Intrinsic
      ? callIntrinsic(value, operands, caller)
      : evaluate(value, operands, caller.choose);
  };
  try {
    return read(block.terminator.args[0]);
  } catch (error) {
    if (error instanceof UndefinedBehaviour) return null;
    throw error;
  }
}
