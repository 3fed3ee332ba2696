import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { matches, readElement } from "../../src/emulator/elements.ts";
import { F16, F32, F64 } from "../../src/ir/types.ts";
import { sampleModules } from "../support/corpus.ts";
import { needsCorpus } from "../support/environment.ts";
import { fromNumber, toNumber } from "../support/interpreter/floats.ts";
import { interpret, UndefinedBehaviour } from "../support/interpreter/index.ts";

/** Runs lines that define an i32 `%r` in two work-items, each of which stores it. */
function execute(lines, options) {
  const source = `define amdgpu_kernel void @k(ptr addrspace(1) %out) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    ${lines.join("\n")}
    %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
    store i32 %r, ptr addrspace(1) %slot
    ret void
  }
  @lds = addrspace(3) global i32 poison
  declare i32 @llvm.amdgcn.workitem.id.x()
  declare void @llvm.amdgcn.s.barrier()
  declare i32 @llvm.amdgcn.ballot.i32(i1)
  declare i32 @llvm.amdgcn.waterfall.begin.i32(i32, i32)
  declare void @llvm.amdgcn.waterfall.loop.end(i32)
  declare float @llvm.fma.f32(float, float, float)`;
  const launch = { kernel: "k", grid: [2], workgroup: [2], args: [{ buffer: "u32", count: 2 }] };
  const { buffers, choices, notUniform } = interpret(source, launch, options);
  return { words: [...new Uint32Array(buffers[0].buffer)], choices, notUniform };
}

test("floats round as JavaScript's do", () => {
  fc.assert(
    fc.property(fc.oneof(fc.double(), fc.double({ min: -1e-37, max: 1e-37 }), fc.float()), (x) => {
      assert.equal(toNumber(F64, fromNumber(F64, x)), x);
      assert.equal(toNumber(F32, fromNumber(F32, x)), Math.fround(x));
    }),
    { seed: 1, numRuns: 2000 },
  );
  const halves = [65519.9, 65520, 2 ** -25, 3 * 2 ** -25, 2049].map((x) => fromNumber(F16, x));
  assert.deepEqual(halves, [0x7bffn, 0x7c00n, 0n, 2n, 0x6800n]);
});

test("fma rounds once", () => {
  // 4097 * 4097 lies halfway between two floats, and the addend, lost in a double, breaks the tie.
  const fma = "%f = call float @llvm.fma.f32(float 4097.0, float 4097.0, float 0x3CD0000000000000)";
  assert.equal(execute([fma, "%r = fptoui float %f to i32"]).words[0], 4097 * 4097 + 1);
});

test("undefined behaviour is refused", () => {
  for (const lines of [
    ["%r = udiv i32 1, %id"],
    ["%p = getelementptr i32, ptr addrspace(1) %out, i32 2", "%r = load i32, ptr addrspace(1) %p"],
    ["%p = getelementptr i8, ptr addrspace(1) %out, i32 2", "%r = load i32, ptr addrspace(1) %p, align 4"],
    ["%r = shl i32 1, 32", "switch i32 %r, label %next []", "next:"],
    ["br label %spin", "spin:", "br i1 true, label %spin, label %next", "next:", "%r = add i32 0, 0"],
    [
      "switch i32 %id, label %next [ i32 0, label %one ]",
      ...["one:", "call void @llvm.amdgcn.s.barrier()", "br label %next", "next:", "%r = add i32 0, 0"],
    ],
  ]) {
    assert.throws(() => execute(lines, { stepLimit: 1000 }), UndefinedBehaviour, lines[0]);
  }
});

test("results that the IR leaves open are named", () => {
  assert.deepEqual(execute(["%n = fdiv float 0.0, 0.0", "%r = bitcast float %n to i32"]).choices, [
    "the bits of a NaN",
  ]);
  assert.deepEqual(execute(["%r = add nuw i32 %id, -1"]).choices, ["poison left in a buffer"]);
  assert.deepEqual(execute(["%r = load i32, ptr addrspace(3) @lds"]).choices, ["poison left in a buffer"]);
  assert.deepEqual(execute(["%r = select i1 true, i32 %id, i32 poison"]), {
    words: [0, 1],
    choices: [],
    notUniform: [],
  });
});

test("a barrier waits for the group, and a race shows when the order is reversed", () => {
  const race = ["store i32 %id, ptr addrspace(3) @lds", "call void @llvm.amdgcn.s.barrier()"];
  race.push("%r = load i32, ptr addrspace(3) @lds");
  assert.deepEqual(execute(race).words, [1, 1]);
  assert.deepEqual(execute(race, { backwards: true }).words, [0, 0]);
});

const BALLOT = "call i32 @llvm.amdgcn.ballot.i32(i1 true)";
/** Lane 0 makes one trip and lane 1 two. */
const LOOP = [
  ...["br label %before", "before:", "br label %loop", "loop:", "%trip = phi i32 [ 0, %before ], [ %next, %loop ]"],
  ...[`%inside = ${BALLOT}`, "%next = add i32 %trip, 1", "%again = icmp ule i32 %next, %id"],
  ...["br i1 %again, label %loop, label %after", "after:"],
];

test("lanes run together by trips, and meet again after a loop", () => {
  assert.deepEqual(execute([...LOOP, "%r = add i32 %inside, 0"]).words, [0b11, 0b10]);
  assert.deepEqual(execute([...LOOP, `%r = ${BALLOT}`]).words, [0b11, 0b11]);
  assert.deepEqual(execute([`%r = ${BALLOT}`], { waveSize: 1 }).words, [1, 1]);
});

test("a waterfall region runs once for each index", () => {
  const region = (index, inside, after = []) => [
    `%t = call i32 @llvm.amdgcn.waterfall.begin.i32(i32 0, i32 ${index})`,
    ...[...inside, "call void @llvm.amdgcn.waterfall.loop.end(i32 %t)", ...after],
  ];
  assert.deepEqual(execute(region("%id", [`%r = ${BALLOT}`])).words, [0b01, 0b10]);
  assert.deepEqual(execute(region("7", [`%r = ${BALLOT}`])).words, [0b11, 0b11]);
  assert.deepEqual(execute(region("%id", [], [`%r = ${BALLOT}`])).words, [0b11, 0b11]);
});

test("a false claim of uniformity is found", () => {
  const analyze = ({ blocks }) => {
    for (const value of blocks.flatMap(({ phis, values }) => [...phis, ...values])) value.divergent = false;
  };
  // %id, %again, the branch, %r (which is divergent only in time) and %slot; not %trip, %inside or %next.
  assert.deepEqual(execute([...LOOP, "%r = add i32 %next, 0"], { analyze }).notUniform, [2, 10, 11, 13, 14]);
});

test("corpus launches give their expected values", needsCorpus, () => {
  const counts = { checked: 0, all: 0 };
  for (const { name, source, launches } of sampleModules("piglit", 3)) {
    if (/ asm |preserve-sign/.test(source.toString())) continue;
    for (const launch of launches) {
      counts.all++;
      let result: ReturnType<typeof interpret>;
      try {
        result = interpret(source, launch, { stepLimit: 200_000 });
      } catch (error) {
        if (error instanceof UndefinedBehaviour) continue;
        throw error;
      }
      // A few of piglit's kernels overflow signed arithmetic.
      if (result.choices.includes("poison left in a buffer")) continue;
      counts.checked++;
      for (const [position, argument] of launch.args.entries()) {
        for (const [index, expected] of argument.expect?.entries() ?? []) {
          const found = readElement(new DataView(result.buffers[position].buffer), index, argument.buffer);
          assert.ok(expected === null || matches(argument.buffer, found, expected, argument), `${name} ${launch.name}`);
        }
      }
    }
  }
  assert.ok(counts.checked > 0.95 * counts.all, JSON.stringify(counts));
});
