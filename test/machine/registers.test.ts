import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { CHIPS, compileAndRun, kernel, lines, perLane } from "./support.ts";

/** `count` values that a loop rotates by one place on each trip, so that its phis form a cycle. */
function rotation(count, seed, trips) {
  const source = kernel(`
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %few = and i32 %id, 7
${lines(count, (i) => `  %a${i} = add i32 ${seed}, ${i * 1000}`)}
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
${lines(count, (i) => `  %v${i} = phi i32 [ %a${i}, %entry ], [ %v${(i + 1) % count}, %loop ]`)}
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, ${trips}
  br i1 %again, label %loop, label %done
done:
  %h0 = add i32 %id, 0
${lines(count, (i) => `  %m${i} = mul i32 %h${i}, 31\n  %h${i + 1} = add i32 %m${i}, %v${i}`)}
  %result = add i32 %h${count}, 0`);
  const expected = perLane((id) => {
    const turns = trips === "%few" ? id & 7 : trips;
    let hash = id;
    for (let i = 0; i < count; i++)
      hash = Math.imul(hash, 31) + (seed === "%id" ? id : 0) + ((i + turns) % count) * 1000;
    return hash;
  });
  return { source, expected };
}

const CASES = [
  { name: "vector phis swap", count: 5, seed: "%id", trips: "%few", spills: [] },
  { name: "scalar phis swap", count: 5, seed: "%group", trips: 3, spills: [] },
  { name: "vector phis spill", count: 60, seed: "%id", trips: "%few", spills: ["spilledVgprs"] },
  { name: "scalar phis spill", count: 150, seed: "%group", trips: 4, spills: ["spilledSgprs"] },
  { name: "both files spill", count: 150, seed: "%group", trips: "%few", spills: ["spilledSgprs", "spilledVgprs"] },
];

for (const cpu of CHIPS) {
  for (const { name, count, seed, trips, spills } of CASES) {
    test(`${name} on ${cpu}`, () => {
      const { source, expected } = rotation(count, seed, trips);
      assert.deepEqual(compileAndRun(source, { cpu, maxVgprs: 24 }), expected);
      const [report] = compile(source, { cpu, maxVgprs: 24 }).functions;
      assert.deepEqual(
        ["spilledSgprs", "spilledVgprs"].filter((key) => report[key] > 0),
        spills,
      );
      assert.ok(report.vgprs <= 24);
    });
  }

  test(`spills beyond the reach of an offset on ${cpu}`, () => {
    const { source, expected } = rotation(40, "%id", "%few");
    const withArray = source.replace(
      "entry:",
      "entry:\n  %array = alloca [2000 x i32], addrspace(5)\n  store volatile i32 1, ptr addrspace(5) %array",
    );
    assert.deepEqual(compileAndRun(withArray, { cpu, maxVgprs: 24 }), expected);
  });

  test(`inline assembly gets its ties, fixed registers and clobbers on ${cpu}`, () => {
    const source = kernel(`
  %kept = mul i32 %id, 5
  %pair = call { i32, i64 } asm "v_mov_b32 v0, 0\\0Av_mov_b32 v1, 0\\0Av_xor_b32 $0, $0, $3\\0As_mov_b64 $1, $4",
    "=v,=s,0,{v7},i,~{v0},~{v1}"(i32 %kept, i32 %id, i32 9)
  %low = extractvalue { i32, i64 } %pair, 0
  %wide = extractvalue { i32, i64 } %pair, 1
  %nine = trunc i64 %wide to i32
  %sum = add i32 %low, %nine
  %result = add i32 %sum, %kept`);
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => ((id * 5) ^ id) + 9 + id * 5),
    );
  });

  test(`inline assembly can tie a fixed result, and one value to two results on ${cpu}`, () => {
    const source = kernel(`
  %fixed = call i32 asm "v_not_b32 $0, $0", "={v4},0"(i32 %id)
  %pair = call { i32, i32 } asm "v_not_b32 $0, $0\\0Av_lshlrev_b32 $1, 8, $1", "=v,=v,0,1"(i32 %fixed, i32 %fixed)
  %first = extractvalue { i32, i32 } %pair, 0
  %second = extractvalue { i32, i32 } %pair, 1
  %result = xor i32 %first, %second`);
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => id ^ (~id << 8)),
    );
  });

  test(`branches that are too long for their field arrive on ${cpu}`, () => {
    const steps = 20000;
    const source = kernel(`
  %odd = trunc i32 %id to i1
  br i1 %odd, label %long, label %join
long:
  %x0 = add i32 %id, 1
${lines(steps, (i) => `  %x${i + 1} = call i32 @llvm.fshl.i32(i32 %x${i}, i32 %x${i}, i32 1)`)}
  br label %join
join:
  %result = phi i32 [ %id, %entry ], [ %x${steps}, %long ]`);
    const options = { cpu, verify: false, optimize: 0 };
    assert.match(compile(source, options).output, /s_setpc_b64/);
    assert.deepEqual(
      compileAndRun(source, options),
      perLane((id) => id + (id & 1)),
    );
  });
}
