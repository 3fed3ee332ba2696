import assert from "node:assert/strict";
import { test } from "node:test";
import { checkEverywhere, count, kernel, mnemonics, resource, TABLE } from "./support.ts";

const countIn = (body, pattern, rest = "") =>
  count(mnemonics(kernel(`${resource("%rsrc", "%data")}\n${body}`, rest), { cpu: "gfx1100" }), pattern);

const load = (name, policy = 0) =>
  `  ${name} = call i32 @R.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 4, i32 0, i32 ${policy})`;

const VOLATILE = 1 << 31;
const COPY = "  %result = add i32 %id, 1";
const SUM = "  %result = add i32 %a, %b";

test("an unused read goes, unless it is volatile", () => {
  assert.equal(countIn(`${load("%a")}\n${COPY}`, /^buffer_load/), 0);
  assert.equal(countIn(`${load("%a", VOLATILE)}\n${COPY}`, /^buffer_load/), 1);
});

test("an unused call goes only if it is promised to return and to write nothing", () => {
  const calls = (declared, atSite = "") =>
    countIn(`  %a = call i32 @f(i32 %id) ${atSite}\n${COPY}`, /^s_swappc/, `declare i32 @f(i32) ${declared}`);
  for (const attributes of ["memory(none)", "memory(read)", "memory(argmem: read)", "readnone", "readonly"]) {
    assert.deepEqual(
      [calls(`willreturn ${attributes}`), calls("willreturn", attributes), calls(attributes)],
      [0, 0, 1],
    );
  }
  for (const attributes of ["", "memory(write)", "memory(read, argmem: readwrite)"]) {
    assert.equal(calls(`willreturn ${attributes}`), 1);
  }
});

test("a result that is returned through memory keeps its call", () => {
  const source = kernel(
    "  %all = call <40 x i32> @spread(i32 %id)\n  %result = extractelement <40 x i32> %all, i32 39",
    `define hidden <40 x i32> @spread(i32 %x) noinline willreturn memory(none) {
  %all = insertelement <40 x i32> zeroinitializer, i32 %x, i32 39
  ret <40 x i32> %all
}`,
  );
  checkEverywhere(source, (id) => id, [{ cpu: "gfx900" }]);
});

test("equal reads merge, but not across a write or a call that may not return", () => {
  const loads = (between, policy = 0) =>
    countIn(`${load("%a", policy)}\n${between}\n${load("%b", policy)}\n${SUM}`, /^buffer_load/);
  assert.equal(loads(""), 1);
  assert.equal(loads("", VOLATILE), 2);
  assert.equal(loads("  store i32 1, ptr addrspace(1) %rows"), 2);
  assert.equal(loads("  call void @R.s.sendmsghalt(i32 1, i32 0)"), 2);
  const pure = "declare i32 @f(i32) willreturn memory(none)";
  assert.equal(countIn(`  %a = call i32 @f(i32 %id)\n  %b = call i32 @f(i32 %id)\n${SUM}`, /^s_swappc/, pure), 1);
});

test("a read after a store sees it", () => {
  const source = kernel(`
  %base = getelementptr [4 x i32], ptr addrspace(1) %data, i32 %id
${resource("%rsrc", "%base")}
${load("%a")}
  call void @R.raw.ptr.buffer.store.i32(i32 %row, ptr addrspace(8) %rsrc, i32 4, i32 0, i32 0)
${load("%b")}
${SUM}`);
  checkEverywhere(source, (id, row) => TABLE[4 * id + 1] + row);
});

test("convergent calls merge only under the same mask", () => {
  const read = (name) => `  ${name} = call i32 @R.readfirstlane.i32(i32 %id)`;
  assert.equal(countIn(`${read("%a")}\n  store i32 1, ptr addrspace(1) %rows\n${read("%b")}\n${SUM}`, /readfirst/), 1);
  const source = kernel(`${read("%a")}
  %late = icmp ugt i32 %id, 9
  br i1 %late, label %arm, label %join
arm:
${read("%inner")}
  br label %join
join:
  %b = phi i32 [ %inner, %arm ], [ 0, %entry ]
${SUM}`);
  checkEverywhere(source, (id, _, [first]) => first + (id > 9 ? Math.max(first, 10) : 0));
});

test("stores stay on their sides of a call that may not return", () => {
  const source = kernel(`
  %next = getelementptr i32, ptr addrspace(1) %data, i32 1
  store i32 1, ptr addrspace(1) %data
  call void @R.s.sendmsghalt(i32 1, i32 0)
  store i32 2, ptr addrspace(1) %next
${COPY}`);
  const order = mnemonics(source, { cpu: "gfx1100" }).filter((name) => /store|halt/.test(name));
  assert.deepEqual(order, ["global_store_b32", "s_sendmsghalt", "global_store_b32", "global_store_b32"]);
});
