// The test at the top of a waterfall loop. The exec-mask pass does the rest.
import type { Value } from "../ir/body.ts";
import { Feature } from "../isa/features.ts";
import { mnemonic } from "../isa/opcode.ts";
import { isVector, type Temp, Trait } from "../machine/mir.ts";
import { V } from "../machine/mnemonics.ts";
import type { Rule, Selector } from "./selector.ts";

const EQUAL = mnemonic("v_cmp_eq_u32");
const KEEP_EQUAL = mnemonic("v_cmpx_eq_u32");

function selectKey(s: Selector, { args }: Value): Temp {
  const index = s.get(args[0]);
  if (!isVector(index)) return index;
  const inst = s.emit(V.readfirstlane_b32, [index]);
  inst.traits |= Trait.Convergent;
  return inst.dst!;
}

/** Where the compares narrow exec themselves they open the pass, and there is no mask. */
function selectMatch(s: Selector, { args, block }: Value): Temp {
  const pairs = Array.from({ length: args.length / 2 }, (_, i) => [s.get(args[2 * i + 1]), s.get(args[2 * i])]);
  if (block!.cycle!.isWaterfall && s.target.has(Feature.CmpxWritesOnlyExec)) {
    s.within(block!.succs[0], () => {
      for (const pair of pairs) s.write(KEEP_EQUAL, s.exec, pair);
    });
    return s.fn.undefined;
  }
  return pairs.map((pair) => s.emit(EQUAL, pair).dst!).reduce((x, y) => s.emit(s.fn.maskOps.and, [x, y]).dst!);
}

export const REGION_INTRINSICS: Record<string, Rule> = {
  "region.key": selectKey,
  "region.match": selectMatch,
  "region.done": (s) => s.fn.mask(true),
};
