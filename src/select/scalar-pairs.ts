// A uniform <2 x i16> stays on the scalar unit, which has no packed arithmetic: it is split and repacked.
import { Op } from "../ir/ops.ts";
import { Bank, type Temp } from "../machine/mir.ts";
import { S } from "../machine/mnemonics.ts";
import * as word from "./scalar-or-vector.ts";
import type { Selector } from "./selector.ts";

type WordOp = (s: Selector, x: Temp, y: Temp) => Temp;

/** What an operation needs above the 16 bits of its operands. */
enum Upper {
  Anything,
  Zeros,
  Sign,
}

const instruction =
  (id: number): WordOp =>
  (s, x, y) =>
    s.op(id, [x, y]);

const clamped =
  (operation: WordOp, lowest: number | null, highest: number | null): WordOp =>
  (s, x, y) => {
    const exact = operation(s, x, y);
    const raised = lowest === null ? exact : s.op(S.max_i32, [exact, s.constant(lowest)]);
    return highest === null ? raised : s.op(S.min_i32, [raised, s.constant(highest)]);
  };

const HALF_OPS: Partial<Record<Op, [WordOp, Upper]>> = {
  [Op.Add]: [word.add, Upper.Anything],
  [Op.Sub]: [word.subtract, Upper.Anything],
  [Op.Mul]: [word.multiply, Upper.Anything],
  [Op.Shl]: [word.shiftLeft, Upper.Anything],
  [Op.LShr]: [word.shiftRight, Upper.Zeros],
  [Op.AShr]: [word.shiftRightSigned, Upper.Sign],
  [Op.SMin]: [instruction(S.min_i32), Upper.Sign],
  [Op.SMax]: [instruction(S.max_i32), Upper.Sign],
  [Op.UMin]: [instruction(S.min_u32), Upper.Zeros],
  [Op.UMax]: [instruction(S.max_u32), Upper.Zeros],
  [Op.UAddSat]: [clamped(word.add, null, 0xffff), Upper.Zeros],
  [Op.USubSat]: [clamped(word.subtract, 0, null), Upper.Zeros],
  [Op.SAddSat]: [clamped(word.add, -0x8000, 0x7fff), Upper.Sign],
  [Op.SSubSat]: [clamped(word.subtract, -0x8000, 0x7fff), Upper.Sign],
};

/** A pair that was just packed gives its halves back, so that a chain of operations packs only its result. */
function halfOf(s: Selector, pair: Temp, half: number, upper: Upper): Temp {
  const isSigned = upper === Upper.Sign;
  const isAtHand = pair.def?.opcode.id === S.pack_ll_b32_b16 && pair.def.block === s.block;
  if (half === 1 && !isAtHand) return (isSigned ? word.shiftRightSigned : word.shiftRight)(s, pair, s.constant(16));
  const dword = isAtHand ? pair.def!.args[half] : pair;
  return upper === Upper.Anything ? dword : word.extend(s, dword, 16, isSigned);
}

/** `op` on two pairs of integers, neither of which is in a VGPR. */
export function onScalarPairs(s: Selector, op: Op, x: Temp, y: Temp): Temp {
  const [operation, upper] = HALF_OPS[op]!;
  const isShift = op === Op.LShr || op === Op.AShr;
  const halves = [0, 1].map((half) =>
    operation(s, halfOf(s, x, half, upper), halfOf(s, y, half, isShift ? Upper.Anything : upper)),
  );
  if (halves.some((half) => half.bank !== Bank.Constant)) return s.op(S.pack_ll_b32_b16, halves);
  return s.constant((halves[0].low & 0xffff) | (halves[1].low << 16));
}
