import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { analyzeUniformity } from "../../src/analysis/uniformity.ts";
import { printUniformity, uniformity } from "../../src/analysis/uniformity-report.ts";
import { waveShapeOf } from "../../src/analysis/wave-shape.ts";
import { MAX_NESTING } from "../../src/ir/limits.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { corpusPath, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { kernelOf, randomGraph, randomSource, readNamed } from "./graphs.ts";
import { divergentFacts, optListing } from "./opt.ts";
import { kernelOfShape, SHAPES } from "./shapes.ts";
import { refuteUniformity } from "./wave.ts";

function randomKernel(seed) {
  const random = randomSource(seed);
  return kernelOf(randomGraph(random, 3 + random(seed % 2 ? 8 : 25)), random, `k${seed}`);
}

/** The names of the values that code generation takes to be divergent. */
function divergentNames(text, cpu = "gfx900") {
  const { module, body, nameOf } = readNamed(text);
  analyzeUniformity(body, waveShapeOf(module, body.symbol, resolveTarget(cpu)));
  const values = [...body.params, ...body.blocks.flatMap((block) => [...block.phis, ...block.values])];
  return values
    .filter((value) => value.divergent)
    .flatMap((value) => /^%(\w+) =|^\S+ %(\w+)$/.exec(nameOf(value))?.slice(1).join("") ?? []);
}

const LOOP = `define amdgpu_kernel void @k(i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %after
after:
  %late = mul i32 %next, %n
  %calm = mul i32 %n, %n
  ret void
}`;

test("a counter is uniform in a loop with a divergent exit, and divergent after it", () => {
  assert.deepEqual(divergentNames(LOOP), ["id", "more", "late"]);
});

test("the report gives each fact its line and its reason", () => {
  const [{ blocks, cycles }] = uniformity(LOOP).functions;
  assert.deepEqual(blocks[2].definitions[0], {
    text: "%late = mul i32 %next, %n",
    line: 11,
    divergent: true,
    reason: { kind: "temporal", from: { text: "%next = add i32 %i, 1", line: 7 } },
  });
  assert.deepEqual(cycles, [{ depth: 1, entries: ["loop"], blocks: [], divergentExit: true }]);
  const join = uniformity(kernelOf([[1, 2], [2], []], () => 0)).functions[0].blocks[2].definitions[0];
  assert.equal(join.reason.kind, "join");
  assert.match(join.reason.from.text, /^br i1 %c0/);
});

test("arguments, loads, calls and inline assembly", () => {
  const text = `define void @f(i32 %lane, i32 inreg %wave, ptr inreg %flat, ptr addrspace(1) inreg %global) {
    %a = load i32, ptr %flat
    %b = load i32, ptr addrspace(1) %global
    %c = atomicrmw add ptr addrspace(1) %global, i32 %wave monotonic
    %d = call i32 @g()
    %e = call i32 asm "", "=s,v"(i32 %lane)
    %f = call i32 asm "", "=v"()
    %g = call i1 asm "", "=s"()
    %h = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
    %i = call i32 @llvm.amdgcn.set.inactive(i32 %wave, i32 0)
    ret void
  }
  declare i32 @g() nodivergencesource`;
  assert.deepEqual(divergentNames(text), ["lane", "a", "c", "d", "f", "g", "i"]);
});

test("what the work-group's shape says of work-item ids", () => {
  const names = (size, cpu) =>
    divergentNames(
      `define amdgpu_kernel void @k() !reqd_work_group_size !0 {
        %x = call i32 @llvm.amdgcn.workitem.id.x()
        %y = call i32 @llvm.amdgcn.workitem.id.y()
        %by32 = lshr i32 %x, 5
        %by64 = and i32 %x, -64
        ret void
      }
      !0 = !{${size.map((count) => `i32 ${count}`)}}`,
      cpu,
    );
  assert.deepEqual(names([256, 1, 1], "gfx900"), ["x", "by32"]);
  assert.deepEqual(names([256, 1, 1], "gfx1100"), ["x"]);
  assert.deepEqual(names([96, 2, 1], "gfx1100"), ["x"]);
  assert.deepEqual(names([96, 2, 1], "gfx900"), ["x", "y", "by32", "by64"]);
});

const OF_ID = {
  lshr: (id, n) => id >>> n,
  and: (id, n) => id & n,
  "icmp eq": (id, n) => id === n,
  "icmp ne": (id, n) => id !== n,
  "icmp ult": (id, n) => id < n >>> 0,
  "icmp ule": (id, n) => id <= n >>> 0,
  "icmp ugt": (id, n) => id > n >>> 0,
  "icmp uge": (id, n) => id >= n >>> 0,
  "icmp slt": (id, n) => id < n,
  "icmp sle": (id, n) => id <= n,
  "icmp sgt": (id, n) => id > n,
  "icmp sge": (id, n) => id >= n,
};

test("what is called uniform of an id and a constant is equal throughout each wave", () => {
  const constants = Array.from({ length: 200 }, (_, index) => index - 66);
  for (const [op, meaning] of Object.entries(OF_ID)) {
    const text = `define amdgpu_kernel void @k() !reqd_work_group_size !{i32 256, i32 1, i32 1} {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      ${constants.map((n, index) => `%v${index} = ${op} i32 %id, ${n}`).join("\n")}
      ret void
    }`;
    for (const cpu of ["gfx900", "gfx1100"]) {
      const { waveSize } = resolveTarget(cpu);
      const divergent = divergentNames(text, cpu);
      for (const [index, n] of constants.entries()) {
        const isPoison = op === "lshr" && n >>> 0 > 31;
        if (isPoison || divergent.includes(`v${index}`)) continue;
        for (let id = 0; id < 256; id++)
          assert.equal(meaning(id, n), meaning(id - (id % waveSize), n), `${op} ${n} on ${cpu}`);
      }
    }
  }
});

test("the report needs no chip, but uses one that is named", () => {
  const cast = (attributes, options) => {
    const text = `define void @f(ptr addrspace(5) inreg %p) ${attributes} {
      %flat = addrspacecast ptr addrspace(5) %p to ptr
      ret void
    }`;
    return uniformity(text, options).functions[0].blocks[0].definitions[0].divergent;
  };
  assert.deepEqual([cast(""), cast('"target-cpu"="future"')], [false, false]);
  assert.deepEqual([cast('"target-cpu"="gfx1250"'), cast("", { cpu: "gfx1250" })], [true, true]);
  assert.throws(() => cast("", { cpu: "future" }), { name: "WavecError" });
});

test("no run of a wave refutes the analysis, on random graphs", () => {
  for (let seed = 0; seed < 1500; seed++) {
    const { body, nameOf } = readNamed(randomKernel(seed));
    analyzeUniformity(body);
    const random = randomSource(seed);
    for (let run = 0; run < 4; run++) {
      const fault = refuteUniformity(body, random);
      assert.ok(!fault, fault && `seed ${seed}: it is not true that ${nameOf(fault.value)} ${fault.claim}`);
    }
  }
});

// LLVM 22 misses one join: lanes that took a divergent exit meet those that took a uniform one on a later trip.
test("on random graphs, a wave shows that whatever only wavec calls divergent is so", needsLlvm, () => {
  const kernels = Array.from({ length: 900 }, (_, seed) => randomKernel(seed));
  const theirs = divergentFacts(optListing("uniformity", kernels.join("")));
  const ours = divergentFacts(printUniformity(uniformity(kernels.join(""))));
  assert.ok([...theirs].filter((fact) => !ours.has(fact)).length < theirs.size / 100);
  const extra = [...ours].filter((fact) => !theirs.has(fact) && fact.includes("%from"));
  for (const [, seed, name] of extra.map((fact) => /^k(\d+): (.*)/.exec(fact))) {
    const { body, nameOf } = readNamed(kernels[seed]);
    analyzeUniformity(body);
    const phi = body.blocks.flatMap((block) => block.phis).find((value) => nameOf(value).startsWith(`${name} `));
    phi.divergent = false;
    const random = randomSource(0);
    assert.ok(
      Array.from({ length: 2000 }).some(() => refuteUniformity(body, random)),
      `${name} of k${seed}`,
    );
  }
  assert.ok(ours.size - theirs.size < theirs.size / 1000);
});

test("on real kernels, the facts are LLVM's", needsLlvmAndCorpus, () => {
  for (const name of readdirSync(corpusPath("kernels")).filter((file) => file.endsWith(".ll"))) {
    const text = readFileSync(corpusPath("kernels", name), "utf8");
    assert.deepEqual(
      divergentFacts(printUniformity(uniformity(text))),
      divergentFacts(optListing("uniformity", text)),
      name,
    );
  }
});

test("large graphs of every shape are analysed", () => {
  const HAS_ONE_WAY_OUT = ["loops", "continues", "nestedIfs", "nestedLoops", "tangles", "cleanups"];
  for (const [name, shape] of Object.entries(SHAPES)) {
    const { body } = readNamed(kernelOfShape(shape(name === "nestedLoops" ? MAX_NESTING : 5000)));
    analyzeUniformity(body);
    assert.equal(body.blocks.at(-1).phis[0].divergent, !HAS_ONE_WAY_OUT.includes(name), name);
    assert.ok(
      body.cycles.every((cycle) => cycle.divergentExit),
      name,
    );
  }
});

test("masked loads and gathers from private and flat memory are divergent", () => {
  const loadsFrom = (space) => {
    const pointer = `ptr addrspace(${space})`;
    const rest = "<2 x i1> splat (i1 true), <2 x i32> zeroinitializer";
    return divergentNames(`define void @f(${pointer} inreg %p, <2 x ${pointer}> inreg %both) {
      %load = call <2 x i32> @llvm.masked.load.v2i32.p${space}(${pointer} align 4 %p, ${rest})
      %expand = call <2 x i32> @llvm.masked.expandload.v2i32(${pointer} %p, ${rest})
      %gather = call <2 x i32> @llvm.masked.gather.v2i32.v2p${space}(<2 x ${pointer}> align 4 %both, ${rest})
      ret void
    }`);
  };
  const all = ["load", "expand", "gather"];
  assert.deepEqual([0, 5, 1].map(loadsFrom), [all, all, []]);
});
