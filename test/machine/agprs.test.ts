import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, stats } from "../../src/index.ts";
import { compileAndRun, kernel, lines, perLane } from "./support.ts";

const TILE = "<16 x float>";
const DEPTH = 2;

/** A loop that rotates `count` tiles, and on each trip adds to tile i a product of all ones and all i + 1. */
function products(count, { trips = "3", extra = "", turn = 1, multiplies = true } = {}) {
  const step = (i) =>
    multiplies
      ? `call ${TILE} @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float ${i + 1}.0, ${TILE} %t${i}, i32 0, i32 0, i32 0)`
      : `bitcast ${TILE} %t${i} to ${TILE}`;
  const sums = lines(16 * count, (i) =>
    [
      `  %e${i} = extractelement ${TILE} %n${i >> 4}, i32 ${i & 15}`,
      `  %w${i} = fptoui float %e${i} to i32`,
      `  %m${i} = mul i32 %h${i}, 31`,
      `  %h${i + 1} = add i32 %m${i}, %w${i}`,
    ].join("\n"),
  );
  const source = kernel(`
  %few = and i32 %id, 3
  %seed = uitofp i32 %id to float
${lines(count, (i) => `  %s${i} = insertelement ${TILE} zeroinitializer, float %seed, i32 ${i % 16}`)}
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
${lines(count, (i) => `  %t${i} = phi ${TILE} [ %s${i}, %entry ], [ %n${(i + turn) % count}, %loop ]`)}
${lines(count, (i) => `  %n${i} = ${step(i)}`)}
  ${extra}
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, ${trips}
  br i1 %again, label %loop, label %done
done:
  %h0 = add i32 %id, 0
${sums}
  %result = add i32 %h${16 * count}, 0`);
  const expected = perLane((id) => {
    let tiles = Array.from({ length: count }, (_, i) =>
      Array.from({ length: 16 }, (_, at) => (at === i % 16 ? id : 0)),
    );
    for (let trip = 0; trip <= (trips === "%few" ? id & 3 : Number(trips)); trip++) {
      const turned = trip === 0 ? tiles : tiles.map((_, i) => tiles[(i + turn) % count]);
      tiles = turned.map((tile, i) => tile.map((value) => value + (multiplies ? DEPTH * (i + 1) : 0)));
    }
    return tiles.flat().reduce((hash, value) => (Math.imul(hash, 31) + value) | 0, id);
  });
  return { source: `${source}\ndefine void @callee() noinline {\n  ret void\n}`, expected };
}

const loopOf = (assembly) => assembly.slice(assembly.indexOf("v_mfma"), assembly.lastIndexOf("s_cbranch"));
const field = (assembly, name) => Number(assembly.match(new RegExp(`${name}:? +(\\d+)`))[1]);

for (const cpu of ["gfx908", "gfx90a", "gfx942"]) {
  const CASES = {
    "swap places": products(3),
    "outgrow the VGPRs": products(18),
    "outgrow both files": products(34),
    "live across a call": products(3, { extra: "call void @callee()" }),
  };
  for (const [name, { source, expected }] of Object.entries(CASES)) {
    test(`accumulators that ${name} on ${cpu}`, () => assert.deepEqual(compileAndRun(source, { cpu }), expected));
  }

  test(`accumulators stay in AGPRs through a loop on ${cpu}`, () => {
    const { source, expected } = products(cpu === "gfx908" ? 4 : 16, { turn: 0 });
    assert.deepEqual(compileAndRun(source, { cpu }), expected);
    const { output, functions } = compile(source, { cpu });
    assert.doesNotMatch(loopOf(output), /accvgpr|v_mov/);
    assert.equal(functions[0].scratch, 0);
  });

  test(`VGPRs spill to AGPRs before scratch on ${cpu}`, () => {
    const { source, expected } = products(20, { trips: "%few", multiplies: false });
    assert.deepEqual(compileAndRun(source, { cpu }), expected);
    const { output, functions } = compile(source, { cpu });
    assert.ok(functions[0].spilledVgprs > 0 && field(output, "agpr_count") > 0);
    if (cpu !== "gfx908") assert.equal(field(output, "accum_offset"), 256);
  });
}

test("lanes that have left a loop keep their accumulators on gfx908", () => {
  const { source } = products(2, { trips: "%few" });
  assert.deepEqual(compileAndRun(source, { cpu: "gfx908" }), compileAndRun(source, { cpu: "gfx90a" }));
});

test("amdgpu-agpr-alloc sets the fewest and the most AGPRs", () => {
  const { source, expected } = products(20, { multiplies: false });
  const limited = (range) => source.replace('"1,64"', `"1,64" "amdgpu-agpr-alloc"="${range}"`);
  assert.equal(field(compile(limited("0,0"), { cpu: "gfx942" }).output, "agpr_count"), 0);
  assert.equal(field(compile(limited("0,7"), { cpu: "gfx942" }).output, "agpr_count"), 8);
  const shared = compile(limited("32"), { cpu: "gfx942", maxVgprs: 128 }).output;
  assert.deepEqual([field(shared, "accum_offset"), field(shared, "agpr_count")], [96, 32]);
  assert.deepEqual(compileAndRun(limited("32"), { cpu: "gfx942", maxVgprs: 128 }), expected);
});

test("a function's report counts its AGPRs, as its statistics do", () => {
  const { output, functions } = compile(products(18).source, { cpu: "gfx942", filetype: "obj" });
  const named = ({ name }) => name === "k";
  const [report, found] = [functions.find(named), stats(output).find(named)];
  assert.ok(found.agprs > 0);
  assert.deepEqual([report.vgprs, report.occupancy], [found.vgprs, found.occupancy.waves]);
});
