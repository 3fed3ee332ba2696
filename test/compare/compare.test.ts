import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { compare, compile, run } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { withExactFloats, withoutUndefined, withProbes } from "./exact-ir.ts";

/** `%slot` is the work-item's own dword of `%out`, and `%x` its dword of `%in`. */
const kernel = (body, globals = "") => `target triple = "amdgcn-amd-amdhsa"
${globals}
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) "amdgpu-flat-work-group-size"="1,128" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  ${body}
  ret void
}`;
const store = (value) => `store i32 ${value}, ptr addrspace(1) %slot`;
const adding = (amount) => kernel(`%y = add i32 %x, ${amount}\n${store("%y")}`);
const build = (source, options = {}) => compile(source, { cpu: "gfx1100", filetype: "obj", ...options }).output;
const compareSources = (code, reference, options) => compare(build(code), build(reference), options);

const switching = (third) =>
  kernel(`switch i32 %n, label %done [ i32 2, label %two  i32 3, label %three ]
two:
  ${store("%x")}
  br label %done
three:
  %b = mul i32 %x, ${third}
  store volatile i32 %b, ptr addrspace(1) %slot
  br label %done
done:`);

test("optimized and unoptimized code agree, as an object and as a code object", () => {
  const source = switching(77);
  const { passed, executed, instructions } = compare(build(source), build(source, { optimize: 0, filetype: "hsaco" }));
  assert.ok(passed);
  assert.equal(executed, instructions);
});

test("a difference behind one value of an argument is found, with a launch that shows it", () => {
  const [code, reference] = [build(switching(77)), build(switching(78))];
  const { passed, kernels } = compare(code, reference);
  assert.ok(!passed);
  const [{ kind, messages, launch }] = kernels[0].disagreements;
  assert.equal(kind, "difference");
  assert.match(messages[0], /^dword \d+ of args\[0\] is 0x\w+ where the reference has 0x\w+/);
  assert.deepEqual(launch.args[2].data, [3]);
  assert.notDeepEqual(run(code, launch).buffers[0], run(reference, launch).buffers[0]);
});

test("each side's cost is that of running the compared launches", () => {
  const [code, reference] = [2, 0].map((optimize) => build(switching(77), { optimize }));
  const launches = [];
  const { cost, referenceCost } = compare(code, reference, { onLaunch: (launch) => launches.push(launch) });
  const total = (object, field) => launches.reduce((sum, launch) => sum + run(object, launch)[field], 0);
  const costOf = (object) => ({ instructions: total(object, "instructions"), cycles: total(object, "cycles") });
  assert.deepEqual([cost, referenceCost], [costOf(code), costOf(reference)]);
  assert.ok(cost.instructions < referenceCost.instructions);
});

test("the seed alone decides the result", () => {
  const results = [1, 2, 1].map((seed) => compareSources(adding(1), adding(2), { seed }));
  assert.deepEqual(results[0], results[2]);
  assert.notDeepEqual(results[0], results[1]);
});

test("code that no launch reaches lowers the share that executed", () => {
  const source = switching(77).replace("i32 3,", "i32 123456789,");
  const [{ executed, instructions, compared }] = compareSources(source, source).kernels;
  assert.ok(compared > 0 && executed > 0 && executed < instructions);
});

test("a buffer grows until the reference stays inside it, and a fault of the code is a finding", () => {
  const far = (dwords) =>
    kernel(`%p = getelementptr i32, ptr addrspace(1) %slot, i32 ${dwords}\nstore i32 1, ptr addrspace(1) %p`);
  assert.ok(compareSources(far(100_000), far(100_000)).passed);
  const [{ kind, messages }] = compareSources(far(-1), far(0)).kernels[0].disagreements;
  assert.equal(kind, "finding");
  assert.match(messages[0], /writes 4 bytes at offset -4 of args\[0\]/);
});

test("variables and stored pointers are compared", () => {
  const counting = (amount) =>
    kernel(
      `atomicrmw add ptr addrspace(1) @sum, i32 ${amount} monotonic`,
      "@sum = protected addrspace(1) global i32 0",
    );
  assert.match(compareSources(counting(1), counting(2)).kernels[0].disagreements[0].messages[0], /of @sum/);
  const pointing = (globals) => kernel("store ptr addrspace(1) %in, ptr addrspace(1) %out", globals);
  assert.ok(compareSources(pointing("@other = protected addrspace(1) global i32 5"), pointing("")).passed);
});

test("only the sign of a fresh NaN may differ", () => {
  const agree = (a, b) => compareSources(kernel(store(a | 0)), kernel(store(b | 0)), { tries: 1 }).passed;
  assert.ok(agree(0x7fc00000, 0xffc00000));
  assert.ok(!agree(0, 0x80000000));
  assert.ok(!agree(-1, -2));
  assert.ok(!agree(0x7fc00000, 0x7f800000));
});

const UNSOUND = [
  ["writes nothing", kernel(""), /writes nothing/],
  [
    "faults",
    kernel("store volatile i32 1, ptr addrspace(1) inttoptr (i64 64 to ptr addrspace(1))"),
    /outside every buffer/,
  ],
  [
    "hangs",
    kernel(`br label %l\nl:\nstore volatile i32 1, ptr addrspace(1) %slot\nbr label %l\nnever:`),
    /has not ended/,
  ],
  [
    "reads noise",
    kernel(`%y = load volatile i32, ptr addrspace(3) @lds\n${store("%y")}`, "@lds = addrspace(3) global i32 poison"),
    /varies/,
  ],
];
for (const [what, source, reason] of UNSOUND) {
  test(`a reference that ${what} proves nothing`, () => {
    const { passed, executed, kernels } = compareSources(source, source, { tries: 10, stepLimit: 5000 });
    assert.deepEqual([passed, executed, kernels[0].compared], [false, 0, 0]);
    assert.match(kernels[0].reason, reason);
  });
}

test("given launches replace the made-up ones", () => {
  const launch = (n) => ({
    kernel: "k",
    grid: [4],
    workgroup: [4],
    args: [
      { buffer: "i32", count: 4 },
      { buffer: "i32", data: [1, 2, 3, 4] },
      { value: "i32", data: [n] },
    ],
  });
  const [result] = compareSources(switching(77), switching(78), { launches: [0, 2, 3].map(launch) }).kernels;
  assert.deepEqual([result.compared, result.discarded], [2, 1]);
  assert.deepEqual(result.disagreements[0].messages, [
    "dword 0 of args[0] is 0x4d where the reference has 0x4e, and 3 more differ",
  ]);
});

test("bad input is refused by name", () => {
  const code = build(adding(1));
  assert.throws(() => compare(build(adding(1).replace("@k", "@other")), code), /the code has no kernel k/);
  assert.throws(() => compare(code, build('target triple = "amdgcn-amd-amdhsa"')), /no kernel to compare/);
  assert.throws(() => compare(code, "text"), /Uint8Array/);
  assert.throws(() => compare(code, code, { tries: -1 }), /tries must be/);
  assert.throws(() => compare(code, code, { launches: [{}] }), /kernel must be/);
});

test("wavec's code agrees with llc's once the IR leaves no freedom", needsLlvm, () => {
  const loose = kernel(
    `%f = bitcast i32 %x to float
  %q = fdiv arcp afn float %f, 3.0, !fpmath !0
  %m = call float @llvm.fmuladd.f32(float %q, float %f, float %q)
  %s = call float @llvm.fma.f32(float %m, float %f, float %q)
  %v = insertelement <2 x float> poison, float %s, i32 0
  %pair = getelementptr <2 x float>, ptr addrspace(1) %out, i32 %id
  store <2 x float> %v, ptr addrspace(1) %pair`,
    `!0 = !{float 2.5}
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)`,
  );
  const source = withoutUndefined(withExactFloats(loose));
  assert.doesNotMatch(source, /arcp|afn|fpmath|fmuladd|poison/);
  for (const cpu of ["gfx900", "gfx1100"]) {
    const reference = llvm("llc", [`-mcpu=${cpu}`, "-filetype=obj", "-o", "-"], source);
    assert.ok(compare(build(source, { cpu }), reference).passed);
  }
});

test("the command takes IR, assembly and objects, and its status is the verdict", () => {
  const { path, wavec } = workspace();
  writeFileSync(path("one.ll"), adding(1));
  writeFileSync(path("one.s"), build(adding(1), { filetype: "asm", optimize: 0 }));
  writeFileSync(path("two.o"), build(adding(2)));
  const same = wavec("run one.ll -mcpu=gfx1100 --against one.s");
  assert.match(same.stdout, /^same {2}k: \d+ of \d+ launches compared, 100% of \d+ instructions executed\n/);
  assert.match(same.stdout, /\n {2}ran \d+ instructions in \d+ cycles; the reference ran \d+ in \d+\n$/);
  assert.equal(same.status, 0);
  const different = wavec("run one.s --against two.o --tries 1");
  assert.match(different.stdout, /^DIFFERENT {2}k: 1 of 1 .*\n {2}dword 0 of args\[0\]/);
  assert.equal(different.status, 1);
  const given = wavec("run collatz.ll -mcpu=gfx900 --against collatz.ll --launch collatz.launch.json --json");
  assert.equal(JSON.parse(given.stdout).passed, true);
  assert.equal(wavec("run - --against -").status, 2);
});

test("stores that race between waves are discarded, and those that race between lanes excuse a difference", () => {
  const launches = [
    {
      kernel: "k",
      grid: [64],
      workgroup: [64],
      args: [
        { buffer: "i32", count: 80 },
        { buffer: "i32", count: 64 },
        { value: "i32", data: [0] },
      ],
    },
  ];
  const reasonOf = (body, other = body) => compareSources(kernel(other), kernel(body), { launches }).kernels[0].reason;
  const overlapping = (value) => `store <2 x i32> <i32 1, i32 ${value}>, ptr addrspace(1) %slot, align 4`;
  assert.match(reasonOf("store i32 %id, ptr addrspace(1) %out"), /order of waves/);
  assert.match(reasonOf(overlapping(1), overlapping(2)), /two lanes/);
  assert.equal(reasonOf(overlapping(1)), null);
  assert.equal(reasonOf("store i32 1, ptr addrspace(1) %out"), null);
});

test("probes show what a kernel that writes nothing computed", () => {
  const searching = (factor) =>
    kernel(`%hash = mul i32 %x, ${factor}
  %odd = or i32 %hash, %id
  %found = icmp eq i32 %odd, 305419896
  br i1 %found, label %hit, label %done
hit:
  ${store(1)}
  br label %done
done:`);
  assert.match(compareSources(searching(33), searching(35)).kernels[0].reason, /writes nothing/);
  const [first, second] = [33, 35].map((factor) => withProbes(searching(factor), ["k"]));
  assert.ok(compareSources(first, first).passed);
  assert.match(compareSources(first, second).kernels[0].disagreements[0].messages[0], /of @probes/);
});
