// Each shortcut that holds only in a range, tried on both sides of that range's end.
import { test } from "node:test";
import { assertGives, kernel } from "./support.ts";

test("an offset from a uniform pointer keeps its bits above the 32nd", () => {
  for (const bit of [30, 31, 32, 33]) {
    // There is one group, so %far is 2^bit, though only its width can be known.
    const source = kernel(`
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %isFirst = icmp eq i32 %group, 0
  %far = select i1 %isFirst, i64 ${2 ** bit}, i64 0
  %address = ptrtoint ptr addrspace(1) %out to i64
  %lowered = sub i64 %address, ${2 ** bit}
  %base = inttoptr i64 %lowered to ptr addrspace(1)
  %wide = zext i32 %id to i64
  %own = shl i64 %wide, 2
  %offset = xor i64 %far, %own
  %mine = getelementptr i8, ptr addrspace(1) %base, i64 %offset
  store volatile i32 %id, ptr addrspace(1) %mine
  %result = load volatile i32, ptr addrspace(1) %mine`);
    assertGives(source, (id) => id, `bit ${bit}`);
  }
});

/** Operations that don't wrap in 64 bits, but do in 32. Both operands are just under 2^31. */
const WRAPS_WHEN_NARROW = {
  "add nuw nsw i64 %x, %x": (x) => x + x,
  "mul nuw nsw i64 %x, 6": (x) => x * 6,
  "shl nuw nsw i64 %x, 1": (x) => x * 2,
  "sub nuw nsw i64 4294967297, %x": (x) => 2 ** 32 + 1 - x,
};

test("the low half of an operation that can't wrap may wrap", () => {
  for (const [operation, meaning] of Object.entries(WRAPS_WHEN_NARROW)) {
    const source = kernel(`
  %large = xor i32 %id, 2147483647
  %x = zext i32 %large to i64
  %whole = ${operation}
  %low = trunc i64 %whole to i32
  %result = udiv i32 %low, 7`);
    assertGives(source, (id) => (meaning(id ^ 0x7fffffff) >>> 0) / 7, operation);
  }
});

test("two LDS accesses reach their own places, at each end of the offsets that a pair can hold", () => {
  for (const bits of [32, 64]) {
    for (const distance of [255, 256, 257, 255 * 64, 256 * 64].filter((count) => (count + 64) * bits < 2 ** 19)) {
      const type = `i${bits}`;
      const source = kernel(`
  %near = getelementptr ${type}, ptr addrspace(3) @lds, i32 %id
  %far = getelementptr ${type}, ptr addrspace(3) %near, i32 ${distance}
  store volatile ${type} 3, ptr addrspace(3) %near
  store volatile ${type} 500, ptr addrspace(3) %far
  fence syncscope("workgroup") seq_cst
  %first = load ${type}, ptr addrspace(3) %near
  %second = load ${type}, ptr addrspace(3) %far
  %sum = add ${type} %first, %second
  fence syncscope("workgroup") seq_cst
  store ${type} %sum, ptr addrspace(3) %near
  store ${type} 7000, ptr addrspace(3) %far
  fence syncscope("workgroup") seq_cst
  %third = load volatile i32, ptr addrspace(3) %near
  %fourth = load volatile i32, ptr addrspace(3) %far
  %result = add i32 %third, %fourth`);
      const lds = `@lds = addrspace(3) global [${distance + 64} x ${type}] poison, align 16`;
      assertGives(lds + source, () => 7503, `${type} at ${distance}`);
    }
  }
});
