import assert from "node:assert/strict";
import { test } from "node:test";
import { times } from "../random/generator/random.ts";
import { needsLlvm } from "../support/environment.ts";
import { READERS } from "./readers.ts";
import { tryDamaged } from "./trial.ts";

const FILES = 400;

for (const [kind, reader] of Object.entries(READERS)) {
  test(`damaged ${kind} files give a result or a WavecError`, kind === "bitcode" ? needsLlvm : {}, () => {
    const samples = reader.samples();
    const outcomes = times(FILES, (seed) => tryDamaged(reader, samples, seed));
    const faults = outcomes.flatMap(({ fault }, seed) => (fault === null ? [] : `seed ${seed}: ${fault}`));
    assert.deepEqual(faults, []);
    const accepted = outcomes.filter(({ isAccepted }) => isAccepted).length;
    assert.ok(accepted > FILES / 20 && accepted < FILES * 0.8, `${accepted} were accepted`);
  });
}
