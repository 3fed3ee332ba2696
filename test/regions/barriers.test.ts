import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { checkEverywhere, kernel, TABLE } from "./support.ts";

const GFX1250 = [{ cpu: "gfx1250" }, { cpu: "gfx1250", optimize: 0 }];

const LDS = `
@objects = internal addrspace(3) global [65 x i64] poison, align 8
@words = internal addrspace(3) global [65 x i32] poison, align 4`;

const stateOf = (pending, phase, reload) => BigInt(pending) | (BigInt(phase) << 29n) | (BigInt(reload) << 32n);

const ARRIVE = "call i64 @R.ds.atomic.barrier.arrive.rtn.b64(ptr addrspace(3)";

test("equal arrivals are neither merged nor deleted, and the last of a phase reloads the count", () => {
  const source = kernel(
    `
  %row.of = getelementptr inbounds i64, ptr addrspace(3) @objects, i32 %id
  %object = getelementptr inbounds i8, ptr addrspace(3) %row.of, i32 8
  store i64 ${stateOf(5, 0, 9)}, ptr addrspace(3) %object
  %count = zext i32 %row to i64
  %unused = ${ARRIVE} %object, i64 %count)
  %old = ${ARRIVE} %object, i64 %count)
  %result = trunc i64 %old to i32`,
    LDS,
  );
  checkEverywhere(source, (_, row) => (row <= 5 ? 5 - row : (7 << 29) | 9), GFX1250);
});

test("an asynchronous arrival tells of the loads before it", () => {
  const source = kernel(
    `
  %object = getelementptr i64, ptr addrspace(3) @objects, i32 %id
  %word = getelementptr i32, ptr addrspace(3) @words, i32 %id
  %near = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %row
  %source = getelementptr inbounds i8, ptr addrspace(1) %near, i32 8
  store i64 ${stateOf(0, 1, 0)}, ptr addrspace(3) %object
  call void @R.global.load.async.to.lds.b32(ptr addrspace(1) %source, ptr addrspace(3) %word, i32 4, i32 0)
  call void @R.ds.atomic.async.barrier.arrive.b64(ptr addrspace(3) %object)
  br label %poll
poll:
  call void @R.s.sleep(i32 1)
  %state = load volatile i32, ptr addrspace(3) %object
  %phase = and i32 %state, ${1 << 29}
  %waits = icmp ne i32 %phase, 0
  br i1 %waits, label %poll, label %done
done:
  call void @R.s.wait.asynccnt(i16 0)
  call void @R.s.barrier.signal(i32 -1)
  call void @R.s.barrier.wait(i16 -1)
  %landed = getelementptr i8, ptr addrspace(3) %word, i32 4
  %result = load i32, ptr addrspace(3) %landed`,
    LDS,
  );
  checkEverywhere(source, (_, row) => TABLE[row + 3], GFX1250);
});

test("older chips refuse barrier objects by name", () => {
  const source = kernel(`  %old = ${ARRIVE} @objects, i64 1)\n  %result = trunc i64 %old to i32`, LDS);
  for (const cpu of ["gfx942", "gfx1201"]) {
    assert.throws(() => compile(source, { cpu }), { line: 6, message: /ds\.atomic\.barrier\.arrive\.rtn\.b64/ });
  }
});
