import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { compareStats, compile, stats } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { example, holding, lineWith } from "./support.ts";

const ONE_WAVE = '"amdgpu-flat-work-group-size"="64,64"';

test("occupancy names its limit, and shedding just that much gains the next wave", () => {
  for (const cpu of ["gfx900", "gfx90a", "gfx1100"]) {
    const source = holding(130, "", ONE_WAVE);
    const [{ vgprs, occupancy, peak }] = stats(source, { cpu });
    assert.deepEqual(occupancy.limitedBy, ["vgprs"]);
    assert.equal(peak.line, lineWith(source, "%v129 ="));
    const wavesWith = (maxVgprs) => compile(source, { cpu, maxVgprs }).functions[0].occupancy;
    assert.equal(wavesWith(vgprs), occupancy.waves);
    assert.equal(wavesWith(vgprs - occupancy.next.shed.vgprs), occupancy.next.waves);
    assert.ok(occupancy.next.waves > occupancy.waves);
  }
  // gfx900 has 256 VGPRs a lane in blocks of 4, so three waves get 84 each.
  const [{ vgprs, occupancy }] = stats(holding(100, "", ONE_WAVE), { cpu: "gfx900" });
  assert.deepEqual(occupancy.next, { waves: 3, shed: { vgprs: vgprs - 84 } });
});

test("LDS can be the limit", () => {
  const [{ occupancy }] = stats(example("barrier.ll").replace("128 x i32", "8200 x i32"), { cpu: "gfx900" });
  // Three groups of two waves must fit in 64 KiB, in blocks of 512 bytes, to put a second wave on a SIMD.
  assert.deepEqual(occupancy, {
    waves: 1,
    most: 10,
    limitedBy: ["lds"],
    next: { waves: 2, shed: { lds: 32800 - 21504 } },
  });
});

test("IR, its assembly and its objects agree", () => {
  const facts = ({ peak, instructions, mix, ...rest }) => ({ ...rest, valu: mix.valu, live: peak.vgprs });
  for (const cpu of ["gfx900", "gfx1100"]) {
    for (const source of [example("barrier.ll"), holding(30)]) {
      const expected = stats(source, { cpu }).map(facts);
      for (const filetype of ["asm", "obj", "hsaco"]) {
        const { output } = compile(source, { cpu, filetype });
        assert.deepEqual(stats(output, { language: "assembly" }).map(facts), expected);
      }
    }
  }
});

test("llc's objects get the figures that llc states", needsLlvm, () => {
  const sources = [example("barrier.ll"), example("mandelbrot.ll"), holding(70, "", ONE_WAVE), holding(140)];
  for (const [index, source] of sources.entries()) {
    const flags = [`-mcpu=${index % 2 ? "gfx900" : "gfx1100"}`, ...(index < 2 ? [] : ["-mtriple=amdgcn-amd-amdhsa"])];
    const text = String(llvm("llc", flags, source));
    const stated = (name) => Number(new RegExp(`; ${name}:? =? ?(\\d+)`).exec(text)[1]);
    const [found] = stats(llvm("llc", [...flags, "-filetype=obj"], source));
    assert.deepEqual(
      [found.vgprs, found.scratch, found.occupancy.waves],
      [stated("NumVgprs"), stated("ScratchSize"), stated("Occupancy")],
    );
    assert.equal(found.mix.valu, text.match(/^\tv_/gm).length);
    assert.ok(found.peak.vgprs <= found.vgprs && found.peak.vgprs > found.vgprs / 2);
  }
});

test("a comparison pairs functions by name, and knows which way is better", () => {
  const before = stats(holding(100, "", ONE_WAVE) + example("collatz.ll"), { cpu: "gfx900" });
  const after = stats(holding(100, "", ONE_WAVE), { cpu: "gfx900", maxVgprs: 64 });
  const { functions, totals, onlyBefore, onlyAfter } = compareStats(before, after);
  assert.deepEqual([functions.map(({ name }) => name), onlyBefore, onlyAfter], [["k"], ["collatz"], []]);
  const total = (name) => totals.find(({ measure }) => measure === name);
  assert.deepEqual(total("occupancy"), { measure: "occupancy", before: 2, after: 4, better: 1, worse: 0 });
  assert.deepEqual([total("vgprs").better, total("spilledVgprs").worse], [1, 1]);
});

test("the command compares folders, and goes on past a file that fails", () => {
  const { wavec, path } = workspace();
  for (const folder of ["old", "new"]) mkdirSync(path(folder));
  writeFileSync(path("old/k.o"), compile(holding(10), { cpu: "gfx900", filetype: "obj" }).output);
  writeFileSync(path("new/k.ll"), holding(20));
  const { status, stdout } = wavec("stats old new -mcpu=gfx900");
  assert.equal(status, 0);
  assert.match(stdout, /^k:k\n {2}instructions +\d+ +-> +\d+ +\+[\d.]+% +worse\n.*1 function in both, 1 changed/s);

  writeFileSync(path("new/broken.ll"), "define");
  const failed = wavec("stats new -mcpu=gfx900 --json");
  assert.equal(failed.status, 1);
  assert.match(failed.stderr, /^new\/broken.ll:1:\d+: error/);
  assert.equal(JSON.parse(failed.stdout).functions[0].name, "k:k");
  assert.equal(wavec("stats new collatz.ll").status, 2);
});

test("the command explains a value and prints remarks", () => {
  const { wavec } = workspace();
  assert.match(wavec("uniformity collatz.ll --explain %total").stdout, /\ncollatz.ll:29: join: .*\n {4}%total = phi/);
  assert.equal(
    JSON.parse(wavec("uniformity collatz.ll --explain line:9 --json").stdout).explanations[0].divergent,
    false,
  );
  const compiled = (flag) => wavec(`${flag} waterfall.ll -mcpu=gfx900 -filetype=null`);
  assert.match(compiled("-Rpass").stderr, /^waterfall.ll:12:12: remark: in @lookup: .*\[-Rpass=waterfall\]\n/);
  assert.equal(compiled("-Rpass=spill|scratch").stderr, "");
  assert.equal(compiled("-Rpass=(").status, 2);
});
