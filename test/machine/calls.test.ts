import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { CHIPS, compileAndRun, kernel, lines, link, perLane, runCode } from "./support.ts";

const COUNT = 40;
const list = (item) => Array.from({ length: COUNT }, (_, index) => item(index)).join(", ");
const SIGNATURE = `hidden i32 @callee(ptr addrspace(5) byval([2 x i32]) %pair, ${list((i) => `i32 %p${i}`)})`;

// More arguments than registers, a copy on the stack, an id that only the caller has, and values that outlive a call.
const CALLEE = `
define ${SIGNATURE} noinline {
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  %loaded = load i32, ptr addrspace(5) %second
  store volatile i32 0, ptr addrspace(5) %second
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %s0 = call i32 @triple(i32 %loaded)
${lines(COUNT, (i) => `  %m${i} = mul i32 %s${i}, 3\n  %s${i + 1} = add i32 %m${i}, %p${i}`)}
  %result = add i32 %s${COUNT}, %id
  ret i32 %result
}
define internal i32 @triple(i32 %x) noinline {
  %y = mul i32 %x, 3
  ret i32 %y
}`;

const CALLER = kernel(`
  %pair = alloca [2 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  store volatile i32 %id, ptr addrspace(5) %second
${lines(COUNT, (i) => `  %a${i} = xor i32 %id, ${i}`)}
  %odd = trunc i32 %id to i1
  br i1 %odd, label %call, label %join
call:
  %called = call i32 @callee(ptr addrspace(5) byval([2 x i32]) %pair, ${list((i) => `i32 %a${i}`)})
  br label %join
join:
  %x = phi i32 [ %called, %call ], [ %a1, %entry ]
  %still = load volatile i32, ptr addrspace(5) %second
  %y = add i32 %x, %still
  %result = add i32 %y, %a39`);

const EXPECTED = perLane((id) => {
  let sum = id * 3;
  for (let i = 0; i < COUNT; i++) sum = Math.imul(sum, 3) + (id ^ i);
  return (id & 1 ? sum + id : id ^ 1) + id + (id ^ 39);
});

const FIBONACCI = `
define internal i32 @fibonacci(i32 %n) {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %recurse
recurse:
  %less = sub i32 %n, 1
  %lesser = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %less)
  %b = call i32 @fibonacci(i32 %lesser)
  %sum = add i32 %a, %b
  br label %done
done:
  %result = phi i32 [ %n, %entry ], [ %sum, %recurse ]
  ret i32 %result
}`;

for (const cpu of [...CHIPS, "gfx803", "gfx942", "gfx1201"]) {
  test(`a call with stack arguments under a partial mask on ${cpu}`, () => {
    assert.deepEqual(compileAndRun(CALLER + CALLEE, { cpu }), EXPECTED);
  });

  test(`recursion to a different depth in each lane on ${cpu}`, () => {
    const source = kernel("  %n = and i32 %id, 7\n  %result = call i32 @fibonacci(i32 %n)") + FIBONACCI;
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => [0, 1, 1, 2, 3, 5, 8, 13][id & 7]),
    );
  });

  test(`wavec and llc call each other on ${cpu}`, needsLlvm, () => {
    const ours = (source) => compile(source, { cpu, filetype: "obj", verify: true, maxVgprs: 64 }).output;
    const theirs = (source) => llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj"], source);
    const caller = `${CALLER}\ndeclare ${SIGNATURE}`;
    assert.deepEqual(runCode(link([ours(caller), theirs(CALLEE)])), EXPECTED);
    // llc gives an external callee only as many registers as its own module uses.
    const roomy = caller.replace("entry:", 'entry:\n  call void asm sideeffect "", "~{v63},~{s95}"()');
    assert.deepEqual(runCode(link([theirs(roomy), ours(CALLEE)])), EXPECTED);
  });
}

test("16-bit floats pass between wavec and llc on a chip that has no instructions for them", needsLlvm, () => {
  const cpu = "gfx700";
  const signature = "hidden { half, bfloat } @pick(half %a, <2 x half> %pair, bfloat %b)";
  const callee = `define ${signature} {
  %second = extractelement <2 x half> %pair, i32 1
  %sum = fadd half %a, %second
  %negated = fneg bfloat %b
  %one = insertvalue { half, bfloat } poison, half %sum, 0
  %both = insertvalue { half, bfloat } %one, bfloat %negated, 1
  ret { half, bfloat } %both
}`;
  const caller = `declare ${signature}\n${kernel(`
  %a = uitofp i32 %id to half
  %both = call { half, bfloat } @pick(half %a, <2 x half> <half 1.0, half 8.0>, bfloat 0xRC380)
  %sum = extractvalue { half, bfloat } %both, 0
  %negated = extractvalue { half, bfloat } %both, 1
  %low = fptoui half %sum to i32
  %high = fptoui bfloat %negated to i32
  %result = add i32 %low, %high`)}`;
  const ours = (source) => compile(source, { cpu, filetype: "obj", verify: true }).output;
  const theirs = (source) => llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj"], source);
  const expected = perLane((id) => id + 8 + 256);
  assert.deepEqual(runCode(link([ours(caller), theirs(callee)])), expected);
  assert.deepEqual(runCode(link([theirs(caller), ours(callee)])), expected);
});
