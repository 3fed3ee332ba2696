import { defineComparisons } from "./compare.ts";
import { defineDivision } from "./division.ts";
import { defineFloatMeanings } from "./float.ts";
import { defineIntegerMeanings } from "./integer.ts";
import { defineScalarMeanings } from "./scalar.ts";
import { defineSmallFloats } from "./small-floats.ts";
import { findMeaning, type Meaning } from "./table.ts";

const meanings = new Map<string, Meaning | undefined>();

/** The meaning of an arithmetic operation, by its canonical mnemonic. The table is filled on first use. */
export function meaningOf(name: string): Meaning | undefined {
  if (meanings.size === 0) {
    defineScalarMeanings();
    defineComparisons();
    defineIntegerMeanings();
    defineFloatMeanings();
    defineDivision();
    defineSmallFloats();
  }
  if (!meanings.has(name)) meanings.set(name, findMeaning(name.replace(/^(v_cmps?)x/, "$1")));
  return meanings.get(name);
}
