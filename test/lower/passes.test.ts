import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { WavecError } from "../../src/error.ts";
import { compile } from "../../src/index.ts";
import { Flag, Op } from "../../src/ir/ops.ts";
import { readModule } from "../../src/ir/read.ts";
import { AddressSpace, I64 } from "../../src/ir/types.ts";
import { verifyLegal } from "../../src/lower/index.ts";
import { generate } from "../random/generator/index.ts";
import { corpusPath, needsCorpus } from "../support/environment.ts";
import { find, globalLoads, lowerAll, lowered } from "./support.ts";

test("random programs become legal", () => {
  for (let seed = 1; seed <= 40; seed++) {
    assert.ok(lowerAll(generate(seed).source, { cpu: seed % 2 ? "gfx700" : "gfx1100", optimize: seed % 3 }).length > 0);
  }
});

test("the corpus's kernels become legal", needsCorpus, () => {
  const names = readdirSync(corpusPath("kernels")).filter((name) => name.endsWith(".ll"));
  assert.ok(names.flatMap((name) => lowerAll(readFileSync(corpusPath("kernels", name)))).length >= names.length);
});

test("the verifier rejects what was not lowered", () => {
  for (const [code, message] of [
    ["%r = udiv i32 %x, %x\nret i32 %r", /not a legal operation/],
    ["%r = add i32 %x, %x\nret i32 %x", /is dead/],
    ["br label %loop\nloop:\nbr i1 true, label %loop, label %end\nend:\nret i32 %x", /two jumps/],
  ]) {
    const module = readModule(`define i32 @f(i32 %x) {\n${code}\n}`);
    assert.throws(() => verifyLegal(module.readBody(module.globals[0])), message);
  }
});

test("what can't be lowered is refused at its line", () => {
  for (const [code, message] of [
    ["%r = call double @llvm.exp.f64(double %x)", /llvm.exp has no double form/],
    ["%r = call double @llvm.tan.f64(double %x)", /llvm.tan is not supported/],
    ["%r = load [1000000 x [1000000 x {}]], ptr %p", /at most 16384 scalars/],
    ["store [1000000000 x i8] zeroinitializer, ptr %p", /at most 16384 scalars/],
    ["%r = load x86_fp80, ptr %p", /x86_fp80/],
    ["%r = atomicrmw add ptr %p, i32 1 monotonic, align 2", /aligned/],
    ["%r = atomicrmw add ptr %p, i128 1 monotonic", /16 bytes/],
  ]) {
    const isLocated = (error) => error instanceof WavecError && error.line === 2 && message.test(error.message);
    assert.throws(() => lowered(`define void @f(double %x, ptr %p) {\n${code}\nret void\n}`), isLocated, code);
  }
});

test("a function that never returns still ends in a return", () => {
  const { blocks } = lowered("define i32 @f() {\nbr label %loop\nloop:\nbr label %loop\n}");
  assert.equal(blocks.at(-1).terminator.op, Op.Return);
  assert.deepEqual(blocks.at(-1).preds, []);
});

test("a load is unclobbered only if no store can precede it", () => {
  const store = "store i32 1, ptr addrspace(1) %q";
  const load = "%x = load i32, ptr addrspace(1) %p\nstore i32 %x, ptr addrspace(3) %lds";
  const inLoop = `br label %loop\nloop:\n${load}\n${store}\nbr i1 %c, label %loop, label %end\nend:`;
  for (const [attribute, code, expected] of [
    ["", `${load}\n${store}`, true],
    ["", `${store}\n${load}`, false],
    ["", inLoop, false],
    ["", `fence acquire\n${load}`, false],
    ["", `call void @other()\n${load}`, false],
    ["noalias", inLoop, true],
    ["noalias", `fence acquire\n${load}\n${store}`, true],
    ["noalias", `fence acquire\n${load}\nstore i32 1, ptr addrspace(1) %p`, false],
  ]) {
    const params = `ptr addrspace(1) ${attribute} %p, ptr addrspace(1) %q, ptr addrspace(3) %lds, i1 %c`;
    const body = lowered(`declare void @other()\ndefine amdgpu_kernel void @k(${params}) {\n${code}\nret void\n}`);
    assert.equal((globalLoads(body)[0].flags & Flag.NoClobber) !== 0, expected, code);
  }
});

test("a small index becomes a 32-bit offset and a constant", () => {
  const body = lowered(`define amdgpu_kernel void @k(ptr %p) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %next = add i32 %id, 3
    %wide = sext i32 %next to i64
    %q = getelementptr float, ptr %p, i64 %wide
    store float 1.0, ptr %q
    ret void
  }`);
  const pointer = find(body, Op.Store)[0].args[1];
  assert.equal(pointer.type.space, AddressSpace.Global);
  assert.equal(pointer.args[1].imm, 12);
  assert.equal(pointer.args[0].args[1].op, Op.ZExt);
});

test("arithmetic whose upper half is never read is done in 32 bits", () => {
  const body = lowered(`define i32 @f(i64 %x, i64 %y) {
    %product = mul i64 %x, %y
    %low = trunc i64 %product to i32
    ret i32 %low
  }`);
  assert.ok(body.blocks[0].values.every((value) => value.type !== I64));
});

test("the reciprocal of an invariant divisor leaves the loop", () => {
  const body = lowered(`define i32 @f(i32 %d) {
  entry:
    br label %loop
  loop:
    %x = phi i32 [ -1, %entry ], [ %q, %loop ]
    %q = udiv i32 %x, %d
    %more = icmp ugt i32 %q, 9
    br i1 %more, label %loop, label %end
  end:
    ret i32 %q
  }`);
  assert.deepEqual(
    find(body, Op.UMulHigh).map((value) => value.block.cycle !== null),
    [false, true],
  );
});

test("a value sinks into the branch that uses it, unless other lanes may be read", () => {
  for (const [use, sinks] of [
    ["store i32 %product, ptr addrspace(1) %p", true],
    ["%x = call i32 @llvm.amdgcn.readlane(i32 %product, i32 9)\nstore i32 %x, ptr addrspace(1) %p", false],
  ]) {
    const body = lowered(`define void @f(i32 %a, i1 %c, ptr addrspace(1) %p) {
      %product = mul i32 %a, %a
      br i1 %c, label %arm, label %end
    arm:
      ${use}
      br label %end
    end:
      ret void
    }`);
    assert.equal(find(body, Op.Mul)[0].block.index > 0, sinks, use);
  }
});

test("allocas stay only where their address escapes", () => {
  const body = lowered(`declare void @use(ptr addrspace(5))
  define i32 @f(i32 %i) {
    %kept = alloca i32, addrspace(5)
    %array = alloca [4 x i32], addrspace(5)
    %at = getelementptr i32, ptr addrspace(5) %array, i32 %i
    store i32 %i, ptr addrspace(5) %at
    call void @use(ptr addrspace(5) %kept)
    %x = load i32, ptr addrspace(5) %array
    ret i32 %x
  }`);
  assert.deepEqual(
    find(body, Op.Alloca).map((alloca) => alloca.imm2),
    [4],
  );
});

test("inlining drops only the functions that nothing needs any more", () => {
  const callee = (header, name, attributes = "", code = "") =>
    `define ${header} void @${name}() ${attributes} {\n${code}\nret void\n}\n`;
  const names = ["small", "exported", "kept", "replaceable", "recursive"];
  const source = [
    callee("internal", "small"),
    callee("", "exported", "alwaysinline"),
    callee("internal", "kept", "noinline"),
    callee("weak", "replaceable"),
    callee("internal", "recursive", "", "call void @recursive()"),
    callee("", "main", "", names.map((name) => `call void @${name}()`).join("\n")),
  ].join("");
  const bodies = lowerAll(source);
  assert.deepEqual(
    bodies.map((body) => body.symbol.name),
    [...names.slice(1), "main"],
  );
  assert.deepEqual(
    find(bodies.at(-1), Op.Call).map((call) => call.args.at(-1).data.name),
    names.slice(2),
  );
});

test("a test of the work-item id is a scalar branch if no wave straddles its limit", () => {
  const masksLanes = (test) => {
    const source = `define amdgpu_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %c = icmp ${test}
      br i1 %c, label %arm, label %end
    arm:
      store volatile i32 %id, ptr addrspace(1) %p
      br label %end
    end:
      store volatile i32 0, ptr addrspace(1) %p
      ret void
    }
    !0 = !{i32 256, i32 1, i32 1}`;
    return compile(source, { cpu: "gfx900" }).output.includes("saveexec");
  };
  assert.deepEqual(["ult i32 %id, 64", "sgt i32 %id, 127"].map(masksLanes), [false, false]);
  assert.deepEqual(["ult i32 %id, 32", "ugt i32 %id, 64", "eq i32 %id, 64"].map(masksLanes), [true, true, true]);
});

test("hoisting stops before it takes too many registers", () => {
  const steps = Array.from(
    { length: 40 },
    (_, i) => `%m${i} = mul i32 %x, ${2 * i + 3}\nstore volatile i32 %m${i}, ptr %p`,
  );
  const body = lowered(`define void @f(i32 %x, ptr %p, i1 %c) {
    br label %loop
  loop:
    ${steps.join("\n")}
    br i1 %c, label %loop, label %end
  end:
    ret void
  }`);
  assert.equal(find(body, Op.Mul).filter(({ block }) => block.cycle === null).length, 16);
});
