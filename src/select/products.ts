// Which products become part of the sums that use them.
import type { Value } from "../ir/body.ts";
import { Flag, Op } from "../ir/ops.ts";
import { F32 } from "../ir/types.ts";
import type { Selector } from "./selector.ts";

/** Every use is a sum, and its factors need not live much longer for that than it would. */
export function isAbsorbed(s: Selector, product: Value): boolean {
  const { id, block, args } = product;
  if (s.foldedUses[id] !== s.uses[id]) return false;
  const here = s.block.source;
  return block === here || (block?.cycle === here.cycle && !(args[0].divergent && args[1].divergent));
}

export function mayContract(s: Selector, product: Value, addend: Value, sum: Value): boolean {
  if (s.context.contractsAll || product.flags & sum.flags & Flag.Contract) return true;
  return sum.type === F32 && isRoundedAlike(product, addend);
}

export const isProduct = ({ op, flags }: Value): boolean => op === Op.FMul && !(flags & Flag.Volatile);

/** Well inside the range of a float: scaling by as much again neither overflows nor underflows. */
const MODERATE_EXPONENT = 32;

const exponentOf = ({ imm }: Value): number => ((imm >>> 23) & 0xff) - 127;
const isModerate = (x: Value): boolean => x.op === Op.Constant && Math.abs(exponentOf(x)) <= MODERATE_EXPONENT;
const isPowerOfTwo = (x: Value): boolean => isModerate(x) && x.imm << 9 === 0;
const isInteger = ({ op }: Value): boolean => op === Op.SIToFP || op === Op.UIToFP;
const isZeroOrUnit = ({ op, imm }: Value): boolean => op === Op.Constant && (imm << 1 === 0 || imm << 1 === 0x7f000000);

/** It is zero, or too large for a moderate scale to make it denormal. */
function isCoarse(x: Value): boolean {
  if (x.op === Op.FAdd || x.op === Op.FSub) return isModerate(x.args[0]) || isModerate(x.args[1]);
  return isInteger(x) || x.op === Op.Floor;
}

/** Whether fusing changes no result, because the product is exact wherever its rounding could show in the sum. */
function isRoundedAlike({ args }: Value, addend: Value): boolean {
  for (let side = 0; side < 2; side++) {
    const factor = args[side];
    const x = args[1 - side];
    if (factor.op === Op.Select && isZeroOrUnit(factor.args[1]) && isZeroOrUnit(factor.args[2])) return true;
    if (!isPowerOfTwo(factor)) continue;
    // Only overflow and underflow round such a product. A moderate addend can't undo the one, and hides the other.
    if (isModerate(addend) || isInteger(x) || (exponentOf(factor) < 0 && isCoarse(x))) return true;
  }
  return false;
}
