// A sample of the corpus through the whole compiler, judged by the emulator and by LLVM's tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile, run } from "../../src/index.ts";
import { sampleModules } from "../support/corpus.ts";
import { llvm, needsCorpus, needsLlvmAndCorpus } from "../support/environment.ts";
import { lldCodeObject, loadedBytes } from "../support/reference.ts";

const CHIPS = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];

/** Each chip gets other modules. */
const sample = (cpu, strides) =>
  Object.entries(strides).flatMap(([folder, stride]) => sampleModules(folder, stride, CHIPS.indexOf(cpu)));

/** What a loader reads, less addresses and sizes that depend on the layout. */
function loaderView(codeObject) {
  const flags = ["--segments", "--dyn-syms", "--notes", "--wide", "-"];
  const listing = String(llvm("llvm-readelf", flags, codeObject));
  const rows = (pattern) => Array.from(listing.matchAll(pattern), (match) => match.slice(1).join(" "));
  return {
    segments: rows(/^ +([A-Z_]+) +(?:0x\w+ ){5}(...) (0x\w+)$/gm),
    symbols: rows(/^ +\d+: \w+ +(\d+) (\w+) +(\w+) +(\w+) +\w+ (.+)$/gm).sort(),
    notes: listing.slice(listing.indexOf("Displaying notes")),
  };
}

for (const cpu of CHIPS) {
  test(`${cpu}: launches pass, with the verifiers on`, needsCorpus, () => {
    for (const { name, source, launches } of sample(cpu, { kernels: 5, piglit: 10 })) {
      const { output } = compile(source, { cpu, filetype: "hsaco", verify: true, file: name });
      assert.deepEqual(check(output).findings, [], name);
      for (const launch of launches) {
        const { findings, mismatches } = run(output, launch);
        assert.deepEqual([...findings, ...mismatches], [], `${name}: ${launch.name}`);
      }
    }
  });

  test(`${cpu}: objects are llvm-mc's, and code objects lld's`, needsLlvmAndCorpus, () => {
    for (const { name, source } of sample(cpu, { kernels: 11, piglit: 70 })) {
      const [assembly, object, codeObject] = ["asm", "obj", "hsaco"].map(
        (filetype) => compile(source, { cpu, filetype }).output,
      );
      const assembled = llvm(
        "llvm-mc",
        ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", "-o", "-"],
        assembly,
      );
      assert.deepEqual(loadedBytes(object), loadedBytes(assembled), name);
      const view = loaderView(codeObject);
      assert.ok(view.segments.length >= 4 && view.symbols.length >= 2, name);
      assert.deepEqual(view, loaderView(lldCodeObject(object)), name);
    }
  });
}
