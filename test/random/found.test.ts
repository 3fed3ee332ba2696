// Faults that the fuzzer has found, each in all its kinds.
import { test } from "node:test";
import { at, check } from "../lower/programs.ts";

const resource = (base) =>
  `call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) ${base}, i16 0, i64 512, i32 159744)`;

test("a move between a buffer and another view of its bytes", () => {
  const view = (name, offset, space) => `${at(`${name}.global`, offset)}
    %${name}.view = ${space === 7 ? resource(`%${name}.global`) : `addrspacecast ptr addrspace(1) %${name}.global to ptr`}
    %${name} = ${space === 0 ? `bitcast ptr %${name}.view` : `addrspacecast ptr addrspace(${space === 7 ? 8 : 0}) %${name}.view`} to ptr addrspace(${space})`;
  for (const [to, from] of ["71", "17", "70", "07", "74", "77"].map((pair) => [...pair].map(Number))) {
    for (const [offset, length] of [
      [45, "%length"],
      [36, "%length"],
      [60, "200"],
    ]) {
      const move = `%length = and i32 %n, 63
        call void @llvm.memmove(ptr addrspace(${to}) %to, ptr addrspace(${from}) %from, i32 ${length}, i1 false)`;
      check([view("to", offset, to), view("from", 40, from), move].join("\n"), "", ["gfx900"]);
    }
  }
});

test("an alloca after something that splits the entry block", () => {
  const splitters = [
    `%buffer = ${resource("%p")}
     %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)`,
    `%last = getelementptr i32, ptr addrspace(1) %io, i32 200
     %old = atomicrmw add ptr addrspace(1) %last, i32 1 monotonic
     %x = add i32 %n, 1`,
  ];
  for (const splitter of splitters) {
    const use = `%object = alloca i32, align 64, addrspace(5)
      store volatile i32 %x, ptr addrspace(5) %object
      %back = load volatile i32, ptr addrspace(5) %object
      store i32 %back, ptr addrspace(1) %p`;
    check(`${splitter}\n${use}`, "", ["gfx900"]);
  }
});
