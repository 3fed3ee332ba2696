// Peepholes on SCC. They change no instruction's place, and add no writer of SCC between a compare and its readers.
import { mnemonic } from "../../isa/opcode.ts";
import { isConstant } from "../mir.ts";
import { S } from "../mnemonics.ts";
import { become, feeder, type Peephole, type Row } from "./rewriting.ts";

/** `x == 0 ? 1 : x`, whose compare goes. */
const atLeastOne: Peephole = (fn, inst) => {
  const [ifSet, ifClear, scc] = inst.args;
  const compare = scc.def!;
  const { id } = compare.opcode;
  if ((id !== S.cmp_eq_u32 && id !== S.cmp_lg_u32) || scc.uses > 1 || !isConstant(compare.args[1], 0)) return false;
  const [ifZero, x] = id === S.cmp_eq_u32 ? [ifSet, ifClear] : [ifClear, ifSet];
  return x === compare.args[0] && isConstant(ifZero, 1) && become(fn, inst, S.max_u32, [x, ifZero]);
};

const BIT_TESTS = [mnemonic("s_bitcmp0_b32"), mnemonic("s_bitcmp1_b32")];

/** One bit, compared with zero. */
const testBit: Peephole = (fn, inst) => {
  const masked = feeder(inst, 0, S.and_b32);
  if (masked === null || !isConstant(inst.args[1], 0)) return false;
  const [x, mask] = masked.args;
  const bit = 31 - Math.clz32(mask.low);
  if (bit < 0 || !isConstant(mask, 1 << bit)) return false;
  return become(fn, inst, BIT_TESTS[Number(inst.opcode.id === S.cmp_lg_u32)], [x, fn.constant(bit)]);
};

export const SCALAR_CONDITION_PEEPHOLES: Row[] = [
  [S.cselect_b32, atLeastOne],
  [S.cmp_eq_u32, testBit],
  [S.cmp_lg_u32, testBit],
];
