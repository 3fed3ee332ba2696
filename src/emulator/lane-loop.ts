// Compiles a shape into a function. Each has code of its own, so that the engine inlines the meaning into its loop.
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
import { LaneCode, operandTypes, type Shape } from "./lane-code.ts";
import { extra, UPPER } from "./meanings/table.ts";
import { FLOAT_REGISTERS, REGISTERS, ROW, Slot } from "./registers.ts";
import type { Action } from "./step.ts";

/** What the text may name. */
const SCOPE = {
  ...{ R: REGISTERS, F: FLOAT_REGISTERS, DOUBLE, WORDS, UPPER, extra, current, F16, BF16, F32, F64 },
  ...{ halfOf, brainOf, singleOf, doubleOf, bitsOfHalf, bitsOfBrain, bitsOfSingle, flush, roundInto },
};

const compiled = new Map<string, Action>();

export function actionOf(shape: Shape): Action {
  const { meaning, scalar, modifiers, sdwa, mode, clearsHalf, flushes, alwaysScales } = shape;
  const choices = +scalar | (+clearsHalf << 1) | (+flushes << 2) | (+alwaysScales << 3);
  const key = `${meaning.name} ${modifiers} ${sdwa} ${mode} ${choices}`;
  let action = compiled.get(key);
  if (action === undefined) {
    action = compile(shape);
    compiled.set(key, action);
  }
  return action;
}

function compile(shape: Shape): Action {
  const code = new LaneCode(shape);
  const lane = code.lines.join("\n");
  let body = shape.scalar ? scalarBody(shape, lane) : vectorBody(shape, lane);
  if (code.rounding !== Rounding.Nearest) {
    body = `current.rounding = ${code.rounding};\n${body}\ncurrent.rounding = ${Rounding.Nearest};`;
  }
  const text = `"use strict";
    return (function ${shape.meaning.name}(wave, step) {
      const base = wave.base;
      ${placeSources(shape, lane)}
      ${body}
    });`;
  return new Function("compute", ...Object.keys(SCOPE), text)(shape.meaning.compute, ...Object.values(SCOPE));
}

/** A constant goes through a slot, and a scalar is a register whose lanes all lie at one place, so no case differs. */
function placeSources({ meaning }: Shape, lane: string): string {
  const sources = operandTypes(meaning).map((type, index) => {
    const slot = Slot.Constants + 2 * index;
    const lower = `R[base + ${slot}] = step.constant${index};
      const source${index} = base + step.source${index}, spread${index} = step.spread${index};`;
    if (type !== "bit" && !lane.includes(`next${index}`)) return lower;
    return `${lower}
      R[base + ${slot + 1}] = step.constantHigh${index};
      const next${index} = 1 + (spread${index} & ${ROW - 1});`;
  });
  return sources.join("\n");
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
