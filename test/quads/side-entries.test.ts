import assert from "node:assert/strict";
import { test } from "node:test";
import { CHIPS, compileAndRun, kernel, perLane } from "../machine/support.ts";

test("the far side of a branch gets its lanes although a cycle with a side entry lies before it", () => {
  const source = kernel(`
    %group = call i32 @llvm.amdgcn.workgroup.id.x()
    %isFirst = icmp eq i32 %group, 0
    br i1 %isFirst, label %choose, label %side
  choose:
    %isSecond = icmp eq i32 %group, 1
    br i1 %isSecond, label %header, label %split
  split:
    %isLarge = icmp ugt i32 %group, 4
    %isOdd = trunc i32 %id to i1
    br i1 %isOdd, label %header, label %far
  header:
    %again = phi i1 [true, %choose], [%isLarge, %split], [true, %side]
    br i1 %again, label %side, label %near
  side:
    br label %header
  far:
    br label %done
  near:
    br label %done
  done:
    %result = phi i32 [10, %far], [20, %near]`);
  for (const cpu of CHIPS) {
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => (id & 1 ? 20 : 10)),
    );
  }
});
