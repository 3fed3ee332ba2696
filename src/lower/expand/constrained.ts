// Constrained float operations round as the mode register says, so each one stays where it is.
import type { Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import type { Rule } from "../builder.ts";

/** Those that are one instruction, which a change of rounding mode can't upset as it would an expansion. */
const OPS: Record<string, Op> = {
  fadd: Op.FAdd,
  fsub: Op.FSub,
  fmul: Op.FMul,
  fma: Op.Fma,
  fmuladd: Op.Fma,
  ldexp: Op.Ldexp,
  fpext: Op.FPExt,
  fptrunc: Op.FPTrunc,
};

const isNumber = (arg: Value): boolean => arg.op !== Op.Metadata;

export const CONSTRAINED_RULES: Record<string, Rule> = Object.fromEntries(
  Object.entries(OPS).map(([name, op]): [string, Rule] => [
    `experimental.constrained.${name}`,
    (b, { type, args, flags }) => b.make(op, type, args.filter(isNumber), (flags & ~Flag.Contract) | Flag.Volatile),
  ]),
);
