// Compiles any shape into a JavaScript function. Each has code of its own, so that V8 inlines its meaning.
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
import type { Action } from "./step.ts";

/** What the text may name, besides the registers and `compute`. */
const SCOPE = {
  ...{ DOUBLE, WORDS, UPPER, extra, current, F16, BF16, F32, F64 },
  ...{ halfOf, brainOf, singleOf, doubleOf, bitsOfHalf, bitsOfBrain, bitsOfSingle, flush, roundInto },
};

export function compileLaneLoop(shape: Shape): Action {
  const { name, formula, compute } = shape.meaning;
  const lane = new LaneCode(shape).lines.join("\n");
  let body = shape.scalar ? scalarBody(shape, lane) : vectorBody(shape, lane);
  if (roundingOf(shape) !== Rounding.Nearest) {
    body = `current.rounding = ${roundingOf(shape)};\n${body}\ncurrent.rounding = ${Rounding.Nearest};`;
  }
  const text = `"use strict";
    return (function ${name}(wave, step) {
      const base = wave.base;
      ${placeSources(shape, lane)}
      ${body}
    });`;
  const scope = { ...SCOPE, R: REGISTERS, F: FLOAT_REGISTERS, compute: compute ?? evaluateFormula(formula!) };
  return new Function(...Object.keys(scope), text)(...Object.values(scope));
}

/** A constant goes through a slot, and a scalar is a register whose lanes all lie at one place, so no case differs. */
function placeSources({ meaning, scalar }: Shape, lane: string): string {
  const types = operandTypes(meaning).slice(0, 3);
  const isWide = (index: number): boolean => types[index] === "bit" || lane.includes(`next${index}`);
  const constants = types.map((_, index) => {
    const slot = Slot.Constants + 2 * index;
    const high = isWide(index) ? `R[base + ${slot + 1}] = step.constantHigh${index};` : "";
    return `R[base + ${slot}] = step.constant${index};${high}`;
  });
  const places = operandTypes(meaning).map(
    (_, index) => `const source${index} = base + step.source${index},
      spread${index} = ${scalar ? 0 : `step.source${index} < ${Slot.Permuted} ? 0 : -1`},
      next${index} = ${scalar ? 1 : `1 + (spread${index} & ${ROW - 1})`};`,
  );
  return `if (step.hasConstants) { ${constants.join("")} }\n${places.join("\n")}`;
}

function scalarBody({ meaning }: Shape, lane: string): string {
  const places = operandTypes(meaning).map((_, index) => `at${index} = source${index}`);
  return `const to = base + step.dst, ${places.join(", ")};\n${lane}`;
}

/** Masks are stored last, since one may also be a source. */
function vectorBody({ meaning }: Shape, lane: string): string {
  const types = operandTypes(meaning);
  const masks = types.map((type, index) => (type === "bit" ? `const mask${index} = R[source${index} + half];` : ""));
  const places = types.map((_, index) => `at${index} = source${index} + (lane & spread${index})`);
  const maskResults = meaning.result === "bit" ? ["dst", "sdst"] : meaning.traits.includes("flag") ? ["sdst"] : [];
  const stores = maskResults.map(
    (field) => `R[base + step.${field}] = halves === 2 ? lower : flags;
      if (halves === 2) R[base + step.${field} + 1] = flags;`,
  );
  return `const dst = base + step.dst, exec = base + step.exec, halves = wave.halves;
    let lower = 0, flags = 0;
    for (let half = 0; half < halves; half++) {
      lower = flags;
      flags = 0;
      ${masks.join("")}
      for (let lane = half << 5, rest = R[exec + half]; rest !== 0; lane++, rest >>>= 1) {
        if ((rest & 1) === 0) continue;
        const to = dst + lane, ${places.join(", ")};
        ${lane}
      }
    }
    ${stores.join("\n")}`;
}
