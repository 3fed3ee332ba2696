// Compiles any shape into a JavaScript function. Each has code of its own, so that V8 inlines its meaning.
import { Field } from "./core/records.ts";
import {
  BF16,
  bitsOfBrain,
  bitsOfHalf,
  bitsOfSingle,
  brainOf,
  current,
  DOUBLE,
  doubleOf,
  F16,
  F32,
  F64,
  flush,
  halfOf,
  Rounding,
  roundInto,
  singleOf,
  WORDS,
} from "./floats.ts";
import { LaneCode } from "./lane-code.ts";
import { evaluateFormula } from "./meanings/scope.ts";
import { extra, UPPER } from "./meanings/table.ts";
import { FLOAT_REGISTERS, REGISTERS, ROW, Slot } from "./registers.ts";
import { operandTypes, roundingOf, type Shape } from "./shape.ts";

/** `exec` is the place of the mask. */
export type LaneLoop = (record: number, base: number, halves: number, exec: number) => void;

/** What the text may name, besides the registers and `compute`. */
const SCOPE = {
  ...{ DOUBLE, WORDS, UPPER, extra, current, F16, BF16, F32, F64 },
  ...{ halfOf, brainOf, singleOf, doubleOf, bitsOfHalf, bitsOfBrain, bitsOfSingle, flush, roundInto },
};

export function compileLaneLoop(shape: Shape): LaneLoop {
  const { name, formula, compute } = shape.meaning;
  const lane = new LaneCode(shape).lines.join("\n");
  let body = shape.scalar ? scalarBody(shape, lane) : vectorBody(shape, lane);
  if (roundingOf(shape) !== Rounding.Nearest) {
    body = `current.rounding = ${roundingOf(shape)};\n${body}\ncurrent.rounding = ${Rounding.Nearest};`;
  }
  const text = `"use strict";
    return (function ${name}(record, base, halves, exec) {
      ${placeSources(shape)}
      ${body}
    });`;
  const scope = { ...SCOPE, R: REGISTERS, F: FLOAT_REGISTERS, compute: compute ?? evaluateFormula(formula!) };
  return new Function(...Object.keys(scope), text)(...Object.values(scope));
}

const addressIn = (field: Field): string => `base + (R[record + ${field}] >> 2)`;

/** A scalar or a constant is a register whose lanes all lie at one place, so no case differs. */
function placeSources({ meaning, scalar }: Shape): string {
  const places = operandTypes(meaning).map(
    (_, index) => `const place${index} = R[record + ${Field.Sources + index}] >> 2,
      source${index} = place${index} < 0 ? record + ${Field.Constants + 2 * index} : base + place${index},
      spread${index} = ${scalar ? 0 : `place${index} < ${Slot.Permuted} ? 0 : -1`},
      next${index} = ${scalar ? 1 : `1 + (spread${index} & ${ROW - 1})`};`,
  );
  return places.join("\n");
}

function scalarBody({ meaning }: Shape, lane: string): string {
  const places = operandTypes(meaning).map((_, index) => `at${index} = source${index}`);
  return `const to = ${addressIn(Field.Dst)}, ${places.join(", ")};\n${lane}`;
}

/** Masks are stored last, since one may also be a source. */
function vectorBody({ meaning }: Shape, lane: string): string {
  const types = operandTypes(meaning);
  const masks = types.map((type, index) => (type === "bit" ? `const mask${index} = R[source${index} + half];` : ""));
  const places = types.map((_, index) => `at${index} = source${index} + (lane & spread${index})`);
  const maskResults =
    meaning.result === "bit" ? [Field.Dst, Field.Sdst] : meaning.traits.includes("flag") ? [Field.Sdst] : [];
  const stores = maskResults.map(
    (field) => `R[${addressIn(field)}] = halves === 2 ? lower : flags;
      if (halves === 2) R[${addressIn(field)} + 1] = flags;`,
  );
  return `const dst = ${addressIn(Field.Dst)};
    let lower = 0, flags = 0;
    for (let half = 0; half < halves; half++) {
      lower = flags;
      flags = 0;
      ${masks.join("")}
      for (let lane = half << 5, rest = R[base + exec + half]; rest !== 0; lane++, rest >>>= 1) {
        if ((rest & 1) === 0) continue;
        const to = dst + lane, ${places.join(", ")};
        ${lane}
      }
    }
    ${stores.join("\n")}`;
}
