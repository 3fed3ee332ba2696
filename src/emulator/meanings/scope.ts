// What a formula may call. simd/primitives.ts has the same functions for four lanes.
import {
  addDouble,
  addNarrow,
  exponentOf,
  fmaDouble,
  fmaNarrow,
  multiplyDouble,
  roundToEven,
  scaleDouble,
} from "../floats.ts";
import {
  add64,
  below64,
  carryOf,
  countOnes,
  funnel,
  leadingZeros,
  less64,
  multiplyAddUnsigned,
  multiplyHighSigned,
  multiplyHighUnsigned,
  permuteBytes,
  reverseBits,
  shiftLeft64,
  shiftRight64,
  shiftRightSigned64,
  trailingZeros,
  trailingZeros64,
  unsignedField,
} from "./bits.ts";
import { RARE_DIVISION } from "./division.ts";
import { madSingle, maxNumber, minNumber, scaleNarrow, toInteger } from "./float.ts";
import { type Compute, flagged, wide } from "./table.ts";

const SCOPE = {
  ...{ wide, flagged, carryOf, funnel, unsignedField, multiplyHighSigned, multiplyHighUnsigned, multiplyAddUnsigned },
  ...{ add64, less64, below64, shiftLeft64, shiftRight64, shiftRightSigned64 },
  ...{ addNarrow, addDouble, multiplyDouble, fmaNarrow, fmaDouble, roundToEven, minNumber, maxNumber },
  ...{ countOnes, leadingZeros, trailingZeros, trailingZeros64, reverseBits, permuteBytes },
  ...{ madSingle, scaleNarrow, scaleDouble, exponentOf },
  double: (value: number) => value,
  /** SIMD code leaves the lanes that call one of these to JavaScript. */
  rare: RARE_DIVISION,
  toSigned: toInteger(-(2 ** 31), 2 ** 31 - 1),
  toUnsigned: toInteger(0, 2 ** 32 - 1),
};

export const evaluateFormula = (formula: string): Compute =>
  new Function(...Object.keys(SCOPE), `"use strict"; return ${formula};`)(...Object.values(SCOPE));
