import assert from "node:assert/strict";
import { test } from "node:test";
import { CHIPS, compileAndRun, kernel, perLane } from "../machine/support.ts";

/** The last element of the first array would be overwritten if the second began too early. */
const arrays = (count) => `
  %count = ${count}
  %size = add i32 %count, 1
  %first = alloca i32, i32 %size, addrspace(5)
  %second = alloca i32, i32 %size, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %first, i32 %count
  store volatile i32 %id, ptr addrspace(5) %last
  br label %fill
fill:
  %i = phi i32 [ 0, %start ], [ %next, %fill ]
  %element = getelementptr i32, ptr addrspace(5) %second, i32 %i
  store volatile i32 -1, ptr addrspace(5) %element
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %count
  br i1 %more, label %fill, label %read
read:
  %kept = load volatile i32, ptr addrspace(5) %last`;

for (const count of ["add i32 %id, 0", "xor i32 %id, 21", "sub i32 63, %id"]) {
  test(`an alloca has room for the lane that asks for most, with sizes from "${count}"`, () => {
    const source = kernel(`
      %odd = trunc i32 %id to i1
      br i1 %odd, label %start, label %done
    start:
      ${arrays(count)}
      br label %done
    done:
      %result = phi i32 [ 0, %entry ], [ %kept, %read ]`);
    const expected = perLane((id) => (id % 2) * id);
    for (const cpu of CHIPS)
      for (const optimize of [0, 2]) assert.deepEqual(compileAndRun(source, { cpu, optimize }), expected);
  });
}
