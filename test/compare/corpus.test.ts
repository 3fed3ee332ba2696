import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, compile } from "../../src/index.ts";
import { sampleModules } from "../support/corpus.ts";
import { llvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { withoutUndefined } from "./exact-ir.ts";

function compareWithLlc(module) {
  const source = withoutUndefined(module.source.toString());
  const cpu = module.name.split(".").at(-2);
  const reference = llvm("llc", [`-mcpu=${cpu}`, "-filetype=obj", "-o", "-"], source);
  const { kernels } = compare(compile(source, { cpu, filetype: "obj" }).output, reference, { source, tries: 8 });
  return { ...kernels[0], name: module.name };
}

test("wavec's shaders export and store what llc's do", needsLlvmAndCorpus, () => {
  const reports = sampleModules("shaders", 29).map(compareWithLlc);
  const faults = reports.flatMap(({ name, disagreements }) =>
    disagreements.map(({ messages }) => `${name}: ${messages[0]}`),
  );
  assert.deepEqual(faults, []);
  const covered = reports.filter(({ executed, instructions }) => executed > instructions / 2);
  assert.ok(covered.length > 0.7 * reports.length, "too little code ran");
});
