// Cross-lane operations in kernels and functions, by their values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";
import { compileAndRun, kernel, perLane } from "../machine/support.ts";
import { llvm, needsLlvm } from "../support/environment.ts";

const WAVE64 = { features: "+wavefrontsize64" };
const odd = (body, otherwise = "%id") => `
  %isOdd = trunc i32 %id to i1
  br i1 %isOdd, label %odd, label %join
odd:
  ${body}
  br label %join
join:
  %result = phi i32 [%own, %odd], [${otherwise}, %entry]`;

const oddIds = perLane((id) => id).filter((id) => id & 1);
const REDUCTIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  min: Math.min,
  max: Math.max,
  umin: (a, b) => Math.min(a >>> 0, b >>> 0),
  umax: (a, b) => Math.max(a >>> 0, b >>> 0),
};

for (const [name, combine] of Object.entries(REDUCTIONS)) {
  test(`wave.reduce.${name} takes the active lanes`, () => {
    const values = oddIds.map((id) => id * id - 900);
    const total = name === "sub" ? values.reduce(combine, 0) : values.reduce((a, b) => combine(a, b));
    const source = kernel(
      odd(`%square = mul i32 %id, %id
        %value = sub i32 %square, 900
        %own = call i32 @llvm.amdgcn.wave.reduce.${name}.i32(i32 %value, i32 0)`),
    );
    for (const cpu of ["gfx700", "gfx1100"]) {
      assert.deepEqual(
        compileAndRun(source, { cpu, ...WAVE64 }),
        perLane((id) => (id & 1 ? total : id)),
      );
    }
  });
}

test("wave.reduce of floats", () => {
  for (const [name, expected] of Object.entries({ fadd: 1024, fsub: -1024, fmin: 1, fmax: 63 })) {
    const source = kernel(
      odd(`%value = uitofp i32 %id to float
        %total = call float @llvm.amdgcn.wave.reduce.${name}.f32(float %value, i32 0)
        %own = fptosi float %total to i32`),
    );
    assert.deepEqual(
      compileAndRun(source, { cpu: "gfx900" }),
      perLane((id) => (id & 1 ? expected : id)),
    );
  }
});

/** Each has `%x`, which is 100 more than the lane's number, and gives `%result`. */
const PERMUTATIONS = [
  ["gfx900", "update.dpp.i32(i32 7, i32 %x, i32 273, i32 15, i32 15, i1 false)", (id) => (id & 15 ? id + 99 : 7)],
  ["gfx900", "update.dpp.i32(i32 7, i32 %x, i32 273, i32 15, i32 15, i1 true)", (id) => (id & 15 ? id + 99 : 0)],
  [
    "gfx900",
    "update.dpp.i32(i32 0, i32 %x, i32 320, i32 5, i32 15, i1 false)",
    (id) => (id & 16 ? 0 : (id ^ 15) + 100),
  ],
  ["gfx803", "mov.dpp.i32(i32 %x, i32 304, i32 15, i32 15, i1 false)", (id) => Math.min(id + 101, 163)],
  ["gfx1030", `mov.dpp8.i32(i32 %x, i32 ${0o01234567})`, (id) => (id ^ 7) + 100],
  [
    "gfx1030",
    "permlane16.i32(i32 0, i32 %x, i32 0, i32 -1, i1 false, i1 false)",
    (id) => (id & 48) + (id & 8 ? 115 : 100),
  ],
  ["gfx1100", "permlanex16.i32(i32 0, i32 %x, i32 0, i32 0, i1 false, i1 true)", (id) => ((id ^ 16) & 48) + 100],
  ["gfx1100", "permlane64.i32(i32 %x)", (id) => (id ^ 32) + 100],
  ["gfx1201", "permlane16.var(i32 0, i32 %x, i32 %x, i1 false, i1 false)", (id) => (id & 48) + ((id + 100) & 15) + 100],
  ["gfx900", "wave.shuffle.i32(i32 %x, i32 5)", () => 105],
  ["gfx906", "udot4(i32 %x, i32 3, i32 %id, i1 false)", (id) => 3 * (id + 100) + id],
  ["gfx906", "sdot4(i32 %x, i32 254, i32 0, i1 false)", (id) => -2 * (((id + 100) << 24) >> 24)],
  ["gfx1100", "sdot4(i32 %x, i32 254, i32 0, i1 false)", (id) => -2 * (((id + 100) << 24) >> 24)],
  ["gfx1100", "sudot4(i1 false, i32 %x, i1 true, i32 254, i32 0, i1 false)", (id) => -2 * (id + 100)],
];

for (const [cpu, call, expected] of PERMUTATIONS) {
  test(`${call} on ${cpu}`, () => {
    // The subtraction may take the move in, with its operands swapped.
    const source = kernel(`%x = add i32 %id, 100\n%y = call i32 @llvm.amdgcn.${call}\n%result = sub i32 %id, %y`);
    assert.deepEqual(
      compileAndRun(source, { cpu, ...WAVE64 }),
      perLane((id) => id - expected(id)),
    );
  });
}

const rowSum = `%all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 1000)
  %beside = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 177, i32 15, i32 15, i1 false)
  %both = add i32 %all, %beside`;

test("whole-wave code in a function leaves its caller's parked lanes alone, and outlives its own calls", () => {
  const functions = `
    define internal i32 @twice(i32 %x) noinline {
      %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 -1)
      %doubled = shl i32 %all, 1
      %y = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %doubled)
      ret i32 %y
    }
    define internal i32 @pair(i32 %x) noinline {
      ${rowSum}
      %other = call i32 @twice(i32 %x)
      %more = add i32 %both, %all
      %y = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %more)
      %sum = add i32 %y, %other
      ret i32 %sum
    }`;
  for (const cpu of ["gfx900", "gfx942", "gfx1100"]) {
    assert.deepEqual(
      compileAndRun(functions + kernel(odd("%own = call i32 @pair(i32 %id)")), { cpu }),
      perLane((id) => (id & 1 ? 4 * id + 1000 : id)),
    );
  }
});

test("a ballot leaves out inactive lanes although whole-wave code has the same compare", () => {
  const source = kernel(
    odd(`%lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
      %isLow = icmp ult i32 %lane, 8
      %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 0, i32 0)
      %chosen = select i1 %isLow, i32 %all, i32 %lane
      %y = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %chosen)
      %ballot = call i32 @llvm.amdgcn.ballot.i32(i1 %isLow)
      %own = add i32 %ballot, %y`),
  );
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx1030" }),
    perLane((id) => (id & 1 ? 0xaa + ((id & 31) < 8 ? 0 : id & 31) : id)),
  );
});

/** The chip, the intrinsic, the types of its factors and of its accumulator, and its operands. */
const MATRICES = [
  ["gfx90a", "mfma.f32.32x32x8f16", "<4 x half>", "<16 x float>", "A, B, C, i32 0, i32 0, i32 0"],
  ["gfx90a", "mfma.f32.4x4x4f16", "<4 x half>", "<4 x float>", "A, B, C, i32 1, i32 1, i32 2"],
  ["gfx942", "mfma.i32.32x32x16.i8", "i64", "<16 x i32>", "A, B, C, i32 0, i32 0, i32 0"],
  ["gfx942", "mfma.f32.16x16x4bf16.1k", "<4 x i16>", "<16 x float>", "A, B, C, i32 0, i32 0, i32 0"],
  ["gfx1100", "wmma.f32.16x16x16.f16", "<16 x half>", "<8 x float>", "A, B, C"],
  ["gfx1100", "wmma.f16.16x16x16.f16.tied", "<16 x half>", "<16 x half>", "A, B, C, i1 true"],
  ["gfx1100", "wmma.i32.16x16x16.iu8", "<4 x i32>", "<8 x i32>", "i1 true, A, i1 false, B, C, i1 false"],
  ["gfx1201", "wmma.f32.16x16x16.f16", "<8 x half>", "<8 x float>", "A, B, C"],
  ["gfx1201", "wmma.i32.16x16x16.iu8", "<2 x i32>", "<8 x i32>", "i1 false, A, i1 true, B, C, i1 true"],
];

for (const [cpu, name, factor, sums, operands] of MATRICES) {
  test(`${name} on ${cpu} gives llc's values in a loop`, needsLlvm, () => {
    const multiply = (a, b, c) =>
      `call ${sums} @llvm.amdgcn.${name}(${operands.replace(/[ABC]/g, (letter) => ({ A: `${factor} ${a}`, B: `${factor} ${b}`, C: `${sums} ${c}` })[letter])})`;
    const source = `
      define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %trips) {
      entry:
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %row = and i32 %id, ${cpu === "gfx1100" ? 15 : 63}
        %from = getelementptr ${factor}, ptr addrspace(1) %in, i32 %row
        %next = getelementptr ${factor}, ptr addrspace(1) %from, i32 64
        %a = load ${factor}, ptr addrspace(1) %from
        %b = load ${factor}, ptr addrspace(1) %next
        %start = ${multiply("%a", "%a", "zeroinitializer")}
        br label %loop
      loop:
        %sums = phi ${sums} [%start, %entry], [%more, %loop]
        %trip = phi i32 [0, %entry], [%later, %loop]
        %more = ${multiply("%a", "%b", "%sums")}
        %later = add i32 %trip, 1
        %again = icmp ult i32 %later, %trips
        br i1 %again, label %loop, label %done
      done:
        %last = ${multiply("%b", "%a", "%start")}
        %to = getelementptr [2 x ${sums}], ptr addrspace(1) %out, i32 %id
        %second = getelementptr ${sums}, ptr addrspace(1) %to, i32 1
        store ${sums} %more, ptr addrspace(1) %to
        store ${sums} %last, ptr addrspace(1) %second
        ret void
      }`;
    const data = Array.from({ length: 2048 }, (_, index) => ((index * index) % 13) - 6);
    const args = [
      { buffer: "u32", count: 64 * 32 },
      { buffer: "f16", data },
      { value: "i32", data: [3] },
    ];
    const [own, reference] = [
      compile(source, { cpu, filetype: "obj", verify: true }).output,
      llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", "-o", "-"], source),
    ].map((object) => run(object, { kernel: "k", grid: [64], workgroup: [64], args }));
    assert.deepEqual(own.findings, []);
    assert.ok(new Set(reference.buffers[0]).size > 8);
    assert.deepEqual(own.buffers[0], reference.buffers[0]);
  });
}

const REFUSALS = [
  [
    "gfx1100",
    /not those of wave32/,
    "%m = call <4 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 false, <2 x i32> poison, i1 false, <2 x i32> poison, <4 x i32> poison, i1 false)\n%result = extractelement <4 x i32> %m, i32 0",
  ],
  [
    "gfx1030",
    /has no DPP control 0x142/,
    "%result = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %id, i32 322, i32 15, i32 15, i1 true)",
  ],
  ["gfx900", /only in a shader's entry point/, "call void @llvm.amdgcn.kill(i1 false)\n%result = add i32 %id, 1"],
];

for (const [cpu, message, body] of REFUSALS) {
  test(`refuses with ${message}`, () => {
    assert.throws(() => compile(kernel(body), { cpu }), { name: "WavecError", message, line: 5 });
  });
}

test("whole-wave code can't go through a phi", () => {
  const source = kernel(`%x = add i32 %id, 1
    ${rowSum}
    br label %loop
  loop:
    %sum = phi i32 [%both, %entry], [%square, %loop]
    %square = mul i32 %sum, %sum
    %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %square)
    %again = icmp ult i32 %result, 99999
    br i1 %again, label %loop, label %done
  done:`);
  assert.throws(() => compile(source, { cpu: "gfx900" }), { name: "WavecError", message: /through a phi/, line: 13 });
});
