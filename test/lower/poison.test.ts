// Poison and undef reach only what uses them.
import { test } from "node:test";
import { check } from "./programs.ts";

test("an index is not stepped from one whose `or disjoint` may be false", () => {
  const index = (name, step) => `%${name}.step = ${step}
    %${name}.scaled = mul i32 %${name}.step, %stride
    %${name}.index = add i32 %lane, %${name}.scaled
    %${name} = getelementptr i32, ptr addrspace(1) %p, i32 %${name}.index`;
  check(`%i = and i32 %n, 3
    %bits = lshr i32 %n, 29
    %stride = add i32 %bits, 1
    ${index("odd", "or disjoint i32 %i, 1")}
    ${index("next", "add i32 %i, 2")}
    %isOdd = trunc i32 %i to i1
    %first = select i1 %isOdd, ptr addrspace(1) %p, ptr addrspace(1) %odd
    store i32 1, ptr addrspace(1) %first
    store i32 2, ptr addrspace(1) %next`);
});
