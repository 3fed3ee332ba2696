import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { Op } from "../../src/ir/ops.ts";
import { AddressSpace } from "../../src/ir/types.ts";
import { at, check, kernel } from "./programs.ts";
import { find, lowered } from "./support.ts";

const SHARED = "@shared = addrspace(3) global [8 x [8 x i32]] poison\n";

const POINTERS = `%row = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 %lane
  %local = addrspacecast ptr addrspace(3) %row to ptr
  %global = addrspacecast ptr addrspace(1) %p to ptr
  %further = getelementptr inbounds i32, ptr %global, i32 16
  %negative = icmp slt i32 %n, 0`;

/** Checks the results, and gives the space of the first store. */
function storedSpace(code) {
  check(`${POINTERS}\n${code}`, SHARED, ["gfx900"]);
  return find(lowered(SHARED + kernel(`${POINTERS}\n${code}`)), Op.Store)[0].args[1].type.space;
}

const walk = (start, flags = "inbounds") => `br label %loop
  loop:
    %at = phi ptr [${start}, %entry], [%next, %loop]
    %i = phi i32 [0, %entry], [%j, %loop]
    store i32 %i, ptr %at
    %next = getelementptr ${flags} i32, ptr %at, i32 1
    %j = add i32 %i, 1
    %more = icmp ult i32 %j, 8
    br i1 %more, label %loop, label %end
  end:
    %back = getelementptr inbounds i32, ptr %at, i32 -2
    %x = load i32, ptr %back
    store i32 %x, ptr addrspace(1) %p`;

test("a flat pointer that a loop steps returns to its space", () => {
  assert.equal(storedSpace(walk("%global")), AddressSpace.Global);
  assert.equal(storedSpace(walk("%local")), AddressSpace.Local);
  assert.equal(storedSpace(walk("%local", "")), AddressSpace.Flat);
});

test("a choice between flat pointers has a space only if both have that one", () => {
  for (const [other, space] of [
    ["%further", AddressSpace.Global],
    ["%local", AddressSpace.Flat],
  ]) {
    assert.equal(storedSpace(`%at = select i1 %negative, ptr %global, ptr ${other}\nstore i32 1, ptr %at`), space);
    const branch = `br i1 %negative, label %one, label %join
      one:
        br label %join
      join:
        %at = phi ptr [%global, %entry], [${other}, %one]
        store i32 1, ptr %at`;
    assert.equal(storedSpace(branch), space);
  }
});

test("both halves of a dword are inserted into a vector in one pass over it", () => {
  const code = `${at("from", 32)}
    %vector = load <16 x i16>, ptr addrspace(1) %from
    %slot = lshr i32 %n, 29
    %even = shl i32 %slot, 1
    %odd = or disjoint i32 %even, 1
    %x = trunc i32 %n to i16
    %y = trunc i32 %lane to i16
    %half = insertelement <16 x i16> %vector, i16 %x, i32 %even
    %whole = insertelement <16 x i16> %half, i16 %y, i32 %odd
    store <16 x i16> %whole, ptr addrspace(1) %from`;
  check(code);
  assert.equal(find(lowered(kernel(code)), Op.Select).length, 8);
});

test("the uniform terms of an address join its scalar base", () => {
  const start = `%group = call i32 @llvm.amdgcn.workgroup.id.x()
    %shifted = add i32 %group, 64
    %uniform = sext i32 %shifted to i64
    %index = zext i32 %lane to i64`;
  for (const address of [
    `%own = getelementptr i32, ptr addrspace(1) %io, i64 %index
     %at = getelementptr i32, ptr addrspace(1) %own, i64 %uniform`,
    `%sum = add i64 %uniform, %index
     %at = getelementptr [3 x i32], ptr addrspace(1) %io, i64 %sum`,
  ]) {
    const code = `${start}\n${address}\nstore i32 %n, ptr addrspace(1) %at`;
    check(code);
    assert.match(compile(kernel(code), { cpu: "gfx1100" }).output, /global_store_b32 v\d+, v\d+, s\[/);
  }
});

test("a loop steps the address of `p[8 * i]`", () => {
  const loopFrom = (start) => `br label %loop
  loop:
    %i = phi i32 [${start}, %entry], [%j, %loop]
    %index = mul nsw i32 %i, 8
    ${at("middle", 128)}
    %at = getelementptr i32, ptr addrspace(1) %middle, i32 %index
    store i32 %i, ptr addrspace(1) %at
    %j = add nsw i32 %i, 1
    %more = icmp slt i32 %j, 5
    br i1 %more, label %loop, label %end
  end:`;
  for (const code of [-2, 0].map(loopFrom)) {
    check(code);
    assert.ok(lowered(kernel(code)).cycles[0].header.phis.some(({ type }) => type.bits === 64));
  }
});

test("scratch is loaded once at an address that is spelled in two ways, unless a store comes between", () => {
  const code = (between) => `%array = alloca [64 x i32], addrspace(5)
    call void @llvm.memcpy(ptr addrspace(5) align 4 %array, ptr addrspace(1) align 4 %p, i32 256, i1 false)
    %low = and i32 %n, 7
    %i = or i32 %low, 8
    %product = mul i32 %i, 12
    %offset = add i32 %product, -12
    %first = getelementptr i8, ptr addrspace(5) %array, i32 %offset
    %x = load i32, ptr addrspace(5) %first
    ${between}
    %previous = add i32 %i, -1
    %again = mul i32 %previous, 12
    %second = getelementptr i8, ptr addrspace(5) %array, i32 %again
    %y = load i32, ptr addrspace(5) %second
    %sum = add i32 %x, %y
    store i32 %sum, ptr addrspace(1) %p`;
  for (const [between, count] of [
    ["", 1],
    ["store i32 5, ptr addrspace(5) %first", 2],
  ]) {
    check(code(between));
    const loads = find(lowered(kernel(code(between))), Op.Load);
    assert.equal(loads.filter(({ args }) => args[0].type.space === AddressSpace.Private).length, count);
  }
});

test("a scalar load adds a register to its base only if both are multiples of four", () => {
  const loadAt = (element) => {
    const source = `define amdgpu_kernel void @k(ptr addrspace(4) %table, i16 %index, ptr addrspace(1) %out) {
      %wide = zext i16 %index to i64
      %place = getelementptr ${element}, ptr addrspace(4) %table, i64 %wide
      %x = load i32, ptr addrspace(4) %place, align 4
      store i32 %x, ptr addrspace(1) %out
      ret void
    }`;
    return compile(source, { cpu: "gfx1100" })
      .output.match(/s_load_b32 .*/g)
      .at(-1);
  };
  assert.match(loadAt("i32"), /\], s\d+/);
  assert.doesNotMatch(loadAt("i8"), /\], s\d+/);
});

test("a constant leaves a signed index only if the rest can't overflow", () => {
  const access = (counter) => `%i = ${counter}
    %lowest = or i32 %lane, ${-(2 ** 31)}
    %next = add nsw i32 %i, 1
    %index = add nsw i32 %next, %lowest
    %far = getelementptr i32, ptr addrspace(1) %p, i64 ${2 ** 31}
    %place = getelementptr i32, ptr addrspace(1) %far, i32 %index
    store i32 7, ptr addrspace(1) %place`;
  const offsetOf = (counter) => {
    check(access(counter));
    return find(lowered(kernel(access(counter))), Op.Store)[0].args[1].args[1].imm;
  };
  assert.equal(offsetOf("lshr i32 %n, 28"), 4);
  assert.equal(offsetOf("ashr i32 %n, 31"), 0);
});
