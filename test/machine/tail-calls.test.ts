import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { CHIPS, compileAndRun, kernel, perLane } from "./support.ts";

const list = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join(", ");

// 5,000 frames would not fit in the stack that a launch gets.
const COUNTDOWN = `
define internal i32 @even(i32 inreg %n, i32 %sum) noinline {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = sub i32 %n, 1
  %next = call i32 @increase(i32 %sum)
  %rest = musttail call i32 @odd(i32 inreg %less, i32 %next)
  ret i32 %rest
done:
  ret i32 %sum
}
define internal i32 @odd(i32 inreg %n, i32 %sum) noinline {
  %next = add i32 %sum, %n
  %rest = musttail call i32 @even(i32 inreg %n, i32 %next)
  ret i32 %rest
}
define internal i32 @increase(i32 %x) noinline {
  %y = add i32 %x, 3
  ret i32 %y
}`;

const PARAMETERS = `ptr addrspace(5) byval(i32) %copy, ${list(34, (i) => `i32 %p${i}`)}`;
const SWAP = `
define internal <2 x i32> @swap(${PARAMETERS}) noinline {
  %pair = musttail call <2 x i32> @pick(ptr addrspace(5) byval(i32) %copy, ${list(34, (i) => `i32 %p${33 - i}`)})
  ret <2 x i32> %pair
}
define internal <2 x i32> @pick(${PARAMETERS}) noinline {
  %loaded = load i32, ptr addrspace(5) %copy
  %sum = add i32 %loaded, %p33
  %difference = sub i32 %p0, %p32
  %first = insertelement <2 x i32> poison, i32 %sum, i32 0
  %pair = insertelement <2 x i32> %first, i32 %difference, i32 1
  ret <2 x i32> %pair
}`;

const SOME_LANES = (callee) => `
define internal i32 @some(i32 %x) noinline {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %call, label %done
call:
  %half = lshr i32 %x, 1
  %y = musttail call i32 @${callee}(i32 %half)
  ret i32 %y
done:
  ret i32 7
}
define internal i32 @other(i32 %x) noinline {
  %y = mul i32 %x, %x
  ret i32 %y
}`;

for (const cpu of [...CHIPS, "gfx942", "gfx1201"]) {
  test(`mutual tail calls take no stack on ${cpu}`, () => {
    const source = kernel("  %result = call i32 @even(i32 inreg 5000, i32 %id)") + COUNTDOWN;
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => id + 3 * 5000 + (5000 * 4999) / 2),
    );
  });

  test(`a tail call reuses the stack arguments on ${cpu}`, () => {
    const source = `${kernel(`
  %slot = alloca i32, addrspace(5)
  store i32 %id, ptr addrspace(5) %slot
  %pair = call <2 x i32> @swap(ptr addrspace(5) byval(i32) %slot, ${list(34, (i) => `i32 ${i * i + 5}`)})
  %low = extractelement <2 x i32> %pair, i32 0
  %high = extractelement <2 x i32> %pair, i32 1
  %result = mul i32 %low, %high`)}${SWAP}`;
    assert.equal(compile(source, { cpu }).output.match(/s_swappc/g).length, 1);
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => (id + 5) * (33 * 33 - 1)),
    );
  });

  test(`a tail call that only some lanes make comes back for the others on ${cpu}`, () => {
    const source = kernel("  %result = call i32 @some(i32 %id)") + SOME_LANES("other");
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => (id & 1 ? (id >> 1) ** 2 : 7)),
    );
  });
}

test("a recursive musttail call that can't be a jump is refused", () => {
  const source = kernel("  %result = call i32 @some(i32 %id)") + SOME_LANES("some");
  assert.throws(() => compile(source, { cpu: "gfx1100" }), { message: /musttail call can't be a jump/, line: 16 });
});

test("a tail call's scalar operands may come from VGPRs", () => {
  const source = `${kernel("  %result = call i32 @first(i32 %id)")}
@slot = addrspace(3) global i32 poison
define internal i32 @first(i32 %x) noinline {
  store volatile i32 9, ptr addrspace(3) @slot
  %uniform = load volatile i32, ptr addrspace(3) @slot
  %y = tail call i32 @second(i32 inreg %uniform, i32 %x)
  ret i32 %y
}
define internal i32 @second(i32 inreg %n, i32 %x) noinline {
  %y = mul i32 %n, %x
  ret i32 %y
}`;
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx900" }),
    perLane((id) => 9 * id),
  );
});

test("a tail call's arguments may take the registers of what only other paths need", () => {
  const source = `
define i32 @choose(i32 inreg %mode, i32 %x) {
entry:
  %jumps = icmp eq i32 %mode, 0
  br i1 %jumps, label %jump, label %test
jump:
  %y = tail call i32 @last(${list(7, (i) => `i32 inreg ${i}`)}, i32 %x)
  ret i32 %y
test:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %store, label %done
store:
  store volatile i32 %x, ptr addrspace(1) null
  ret i32 1
done:
  ret i32 2
}
declare i32 @last(${list(7, () => "i32 inreg")}, i32)`;
  const { output } = compile(source, { cpu: "gfx900", verify: true });
  const [, saved] = /s_mov_b64 s\[(\d+):\d+\], exec/.exec(output);
  assert.match(output, new RegExp(`s_mov_b32 s${saved}, \\d[^:]*s_setpc_b64`));
});
