import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";

const LANES = 64;
const START = 0x1234;
const operands = Array.from({ length: LANES }, (_, i) => Math.imul(i + 3, 0x9e3779b1));
/** Gaps in every row, and the first lane among them. */
const isActive = (lane) => lane % 5 !== 0 && (lane < 17 || lane > 33);

const OPERATIONS = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  max: Math.max,
  min: Math.min,
  umax: (x, y) => Math.max(x >>> 0, y >>> 0),
  umin: (x, y) => Math.min(x >>> 0, y >>> 0),
};

const kernel = (code, guard = "icmp ne i32 %active, 0") => `
define amdgpu_kernel void @k(ptr addrspace(1) %cell, ptr addrspace(1) %io, ptr addrspace(1) %mask, i32 %uniform) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %io, i32 %lane
  %divergent = load i32, ptr addrspace(1) %own
  %flag = getelementptr i32, ptr addrspace(1) %mask, i32 %lane
  %active = load i32, ptr addrspace(1) %flag
  %runs = ${guard}
  br i1 %runs, label %update, label %end
update:
  ${code}
  store i32 %old, ptr addrspace(1) %own
  br label %end
end:
  ret void
}`;

const update = (operation, operand, pointer = "%cell") =>
  `%old = atomicrmw ${operation} ptr addrspace(1) ${pointer}, i32 ${operand} syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}`;

const isCombined = (source, options = {}) => compile(source, { cpu: "gfx1100", ...options }).output.includes("v_mbcnt");

/** The lanes of a wave take their turns in order, with or without combining. */
function checkLanes(source, options, step, operandOf) {
  const waveSize = options.cpu === "gfx1030" ? 32 : LANES;
  let cell = START;
  const seen = operands.slice();
  for (let lane = 0; lane < waveSize; lane++) {
    if (!isActive(lane)) continue;
    seen[lane] = cell;
    cell = step(cell, operandOf(lane)) | 0;
  }
  const args = [
    { buffer: "i32", data: [START, 0], expect: [cell, null] },
    { buffer: "i32", data: operands, expect: seen },
    { buffer: "i32", data: operands.map((_, lane) => Number(isActive(lane))) },
    { value: "i32", data: [operands[0]] },
  ];
  const { output } = compile(source, { ...options, filetype: "hsaco", verify: true });
  const { mismatches, findings } = run(output, { kernel: "k", grid: [waveSize], workgroup: [waveSize], args });
  assert.deepEqual([...mismatches, ...findings], [], `${options.cpu}: ${source}`);
  assert.ok(isCombined(source, options), source);
}

const TARGETS = [
  { cpu: "gfx803" },
  { cpu: "gfx942" },
  { cpu: "gfx1030" },
  { cpu: "gfx1201", features: "+wavefrontsize64" },
];

test("one lane updates a uniform address, and each lane gets what it would have seen", () => {
  for (const [operation, step] of Object.entries(OPERATIONS)) {
    for (const options of TARGETS) {
      checkLanes(kernel(update(operation, "%uniform")), options, step, () => operands[0]);
      checkLanes(kernel(update(operation, "%divergent")), options, step, (lane) => operands[lane]);
    }
  }
});

test("a 64-bit counter is updated once too", () => {
  const code = `%step = sext i32 %uniform to i64
    %wide = atomicrmw add ptr addrspace(1) %cell, i64 %step monotonic
    %old = trunc i64 %wide to i32`;
  for (const options of TARGETS) checkLanes(kernel(code), options, OPERATIONS.add, () => operands[0]);
});

test("one lane runs the compare-and-swap loop that fine-grained memory needs", () => {
  const source = (operand) => kernel(`%old = atomicrmw umax ptr addrspace(1) %cell, i32 ${operand} monotonic`);
  for (const options of TARGETS) checkLanes(source("%divergent"), options, OPERATIONS.umax, (lane) => operands[lane]);
  assert.match(compile(source("%uniform"), { cpu: "gfx1100" }).output, /v_mbcnt.*global_atomic_cmpswap/s);
});

test("an atomic stays as it is where combining is wrong or gains nothing", () => {
  assert.ok(!isCombined(kernel(update("add", "1", "%flag"))));
  assert.ok(!isCombined(kernel(update("volatile add", "1"))));
  assert.ok(!isCombined(kernel(update("xchg", "1"))));
  assert.ok(!isCombined(kernel(update("add", "1"), "icmp eq i32 %lane, 0")));
  assert.ok(!isCombined(kernel(update("add", "1")), { optimize: 0 }));
});
