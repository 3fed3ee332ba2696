import assert from "node:assert/strict";
import { test } from "node:test";
import { llvm, needsLlvm } from "../support/environment.ts";
import { checkEverywhere, count, kernel, mnemonics, resource, rowOf, SETTINGS, TABLE } from "./support.ts";

const lines = (total, line) => Array.from({ length: total }, (_, index) => line(index)).join("\n");

/** How many lanes are active, as `name`. */
const countLanes = (name) => `
  ${name}.mask = call i64 @R.ballot.i64(i1 true)
  ${name}.wide = call i64 @llvm.ctpop.i64(i64 ${name}.mask)
  ${name} = trunc i64 ${name}.wide to i32`;

const peers = (wave, id, keyOf) => wave.filter((other) => keyOf(other) === keyOf(id));

const INDICES = {
  // The bits above the type's width differ between lanes with the same index.
  i1: ["%index = trunc i32 %id to i1", (id) => id & 1],
  i8: ["%wide = shl i32 %id, 6\n%index = trunc i32 %wide to i8", (id) => id & 3],
  i16: ["%wide = shl i32 %id, 13\n%index = trunc i32 %wide to i16", (id) => id & 7],
  i48: ["%long = zext i32 %id to i64\n%wide = shl i64 %long, 46\n%index = trunc i64 %wide to i48", (id) => id & 3],
  // Zeros of both signs, and two NaNs.
  float: [
    "%sign = shl i32 %id, 31\n%two = and i32 %id, 2\n%nan = mul i32 %two, 1071644672\n%bits = or i32 %sign, %nan\n%index = bitcast i32 %bits to float",
    (id) => id & 3,
  ],
  double: ["%index = uitofp i32 %row to double", rowOf],
  "ptr addrspace(1)": ["%index = getelementptr i8, ptr addrspace(1) %data, i32 %row", rowOf],
  "<3 x i8>": [
    "%wide = shl i32 %id, 21\n%bits = trunc i32 %wide to i24\n%index = bitcast i24 %bits to <3 x i8>",
    (id) => id & 7,
  ],
  "<3 x i32>": [
    "%odd = and i32 %id, 1\n%a = insertelement <3 x i32> poison, i32 %row, i32 0\n%b = insertelement <3 x i32> %a, i32 %k, i32 1\n%index = insertelement <3 x i32> %b, i32 %odd, i32 2",
    (id) => rowOf(id) * 2 + (id & 1),
  ],
};

for (const [type, [definition, keyOf]] of Object.entries(INDICES)) {
  test(`a pass holds the lanes whose ${type} index is equal bit for bit`, () => {
    const source = kernel(`${definition}
  %t = begin ${type} %index
  %leader = call i32 @W.readfirstlane(token %t, i32 %id)
${countLanes("%size")}
  call void @W.loop.end(token %t)
  %high = shl i32 %leader, 8
  %result = or i32 %high, %size`);
    const expected = (id, _, wave) => (peers(wave, id, keyOf)[0] << 8) | peers(wave, id, keyOf).length;
    checkEverywhere(source, expected, [SETTINGS[1], SETTINGS[3]]);
  });
}

test("a pass costs 3N+2 instructions before gfx10, and 2N+2 from then on", () => {
  for (const dwords of [1, 2, 4, 8]) {
    const type = `<${dwords} x i32>`;
    const source = kernel(`
  %index = load ${type}, ptr addrspace(1) %row.at
  %t = begin ${type} %index
  call void @R.s.sleep(i32 1)
  call void @W.loop.end(token %t)
  %result = add i32 %id, 1`);
    for (const options of SETTINGS) {
      const names = mnemonics(source, options);
      const loop = names.slice(names.indexOf("v_readfirstlane_b32"), names.indexOf("s_cbranch_execnz") + 1);
      assert.equal(loop.length - 1, (options.cpu.length === 6 ? 3 : 2) * dwords + 2, `${options.cpu}: ${loop}`);
    }
  }
});

test("values of any kind leave with their own pass's value, with or without an end", () => {
  const source = kernel(`
  %t = begin i32 %row
  %at = getelementptr i64, ptr addrspace(4) %table, i32 %row
  %pair = load i64, ptr addrspace(4) %at
  %large = icmp ugt i32 %row, 3
  %low = icmp ult i32 %id, 20
  %both = xor i1 %large, %low
  %ended = call i1 @W.end(token %t, i1 %both)
  %upper = lshr i64 %pair, 32
  %word = trunc i64 %upper to i32
  %a = select i1 %large, i32 %word, i32 7
  %result = select i1 %ended, i32 %a, i32 %word`);
  const word = (row) => TABLE[2 * row + 1];
  checkEverywhere(source, (id, row) => (row > 3 !== id < 20 && row <= 3 ? 7 : word(row)));
});

test("a region can hold loops and branches, and another region in them", () => {
  const source = kernel(`
  %t = begin i32 %row
  %r = call i32 @W.readfirstlane(token %t, i32 %row)
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %mixed = add i32 %id, %n
  %odd = trunc i32 %mixed to i1
  br i1 %odd, label %inner, label %latch
inner:
  %column = and i32 %mixed, 6
  %u = begin i32 %column
  %c = call i32 @W.readfirstlane(token %u, i32 %column)
  %at = getelementptr [8 x i32], ptr addrspace(4) %table, i32 %r, i32 %c
  %cell = load i32, ptr addrspace(4) %at
  %got = call i32 @W.end(token %u, i32 %cell)
  br label %latch
latch:
  %term = phi i32 [ %got, %inner ], [ %r, %loop ]
  %total = add i32 %sum, %term
  %next = add i32 %n, 1
  %trips = lshr i32 %id, 4
  %more = icmp ule i32 %next, %trips
  br i1 %more, label %loop, label %done
done:
${countLanes("%size")}
  %both = add i32 %total, %size
  %result = call i32 @W.end(token %t, i32 %both)`);
  checkEverywhere(source, (id, row, wave) => {
    let sum = peers(wave, id, rowOf).length;
    for (let n = 0; n <= id >> 4; n++) sum += (id + n) & 1 ? TABLE[8 * row + ((id + n) & 6)] : row;
    return sum;
  });
});

test("readfirstlane in a branch of a region gives the first lane of the pass", () => {
  const source = kernel(`
  %t = begin i32 %row
  %late = icmp uge i32 %id, 20
  br i1 %late, label %read, label %join
read:
  %leader = call i32 @W.readfirstlane(token %t, i32 %id)
  br label %join
join:
  %value = phi i32 [ %leader, %read ], [ 99, %entry ]
  %result = call i32 @W.end(token %t, i32 %value)`);
  checkEverywhere(source, (id, _, wave) => (id < 20 ? 99 : peers(wave, id, rowOf)[0]));
});

test("readlane in a region sees the index of a lane in another pass", () => {
  const source = kernel(`
  %scaled = mul i32 %row, 100
  %t = begin i32 %row
  %index = call i32 @R.readlane.i32(i32 %row, i32 5)
  %derived = call i32 @R.readlane.i32(i32 %scaled, i32 %row)
  %sum = add i32 %index, %derived
  %result = call i32 @W.end(token %t, i32 %sum)`);
  checkEverywhere(source, (_, row, wave) => rowOf(wave[5]) + 100 * rowOf(wave[row]));
});

test("the key of a finished region is divergent as the index of the next", () => {
  const source = kernel(`
  %t = begin i32 %row
  %r = call i32 @W.readfirstlane(token %t, i32 %row)
  %again = call i32 @W.end(token %t, i32 %r)
  %u = begin i32 %again
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %again
  %cell = load i32, ptr addrspace(4) %at
  %result = call i32 @W.end(token %u, i32 %cell)`);
  checkEverywhere(source, (_, row) => TABLE[row]);
});

test("one user of two last.uses closes both regions", () => {
  const source = kernel(`
  %odd = and i32 %id, 1
  %t = begin i32 %row
  %u = begin i32 %odd
${countLanes("%size")}
  %a = call i32 @W.last.use(token %t, i32 %row)
  %b = call i32 @W.last.use.vgpr(token %u, i32 %size)
  %sum = add i32 %a, %b
${countLanes("%all")}
  %result = mul i32 %sum, %all`);
  const keyOf = (id) => 2 * rowOf(id) + (id & 1);
  checkEverywhere(source, (id, row, wave) => (row + peers(wave, id, keyOf).length) * wave.length);
});

test("a region may have a way out that never returns", () => {
  const source = kernel(`
  %t = begin i32 %row
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %row
  %cell = load i32, ptr addrspace(4) %at
  %wild = icmp ugt i32 %id, 1000000
  %bad = icmp eq i32 %cell, %id
  %fails = and i1 %bad, %wild
  %never = icmp eq i32 %row, 9
  %stop = or i1 %fails, %never
  br i1 %stop, label %trap, label %fine
trap:
  call void @llvm.trap()
  unreachable
fine:
${countLanes("%size")}
  %sum = add i32 %cell, %size
  %result = call i32 @W.end(token %t, i32 %sum)`);
  checkEverywhere(source, (id, row, wave) => TABLE[row] + peers(wave, id, rowOf).length);
});

test("the lanes that wait keep their registers while a pass spills", () => {
  const VALUES = 30;
  const source = kernel(`
${lines(VALUES, (i) => `  %p${i} = getelementptr i32, ptr addrspace(1) %data, i32 %id\n  %q${i} = getelementptr i32, ptr addrspace(1) %p${i}, i32 ${i}\n  %v${i} = load volatile i32, ptr addrspace(1) %q${i}`)}
  %a = insertelement <2 x i32> poison, i32 %row, i32 0
  %odd = and i32 %v3, 1
  %index = insertelement <2 x i32> %a, i32 %odd, i32 1
  %t = begin <2 x i32> %index
${lines(VALUES, (i) => `  %w${i} = load volatile i32, ptr addrspace(1) %q${i}`)}
  %s0 = call i32 @W.readfirstlane(token %t, i32 %row)
${lines(VALUES, (i) => `  %m${i} = mul i32 %s${i}, %w${i}\n  %s${i + 1} = add i32 %m${i}, %v${i}`)}
  %x0 = call i32 @W.end(token %t, i32 %s${VALUES})
${lines(VALUES, (i) => `  %x${i + 1} = xor i32 %x${i}, %v${i}`)}
  %result = add i32 %x${VALUES}, 0`);
  const expected = (id, row) => {
    const values = TABLE.slice(id, id + VALUES);
    const sum = values.reduce((all, value) => (Math.imul(all, value) + value) | 0, row);
    return values.reduce((all, value) => all ^ value, sum);
  };
  checkEverywhere(
    source,
    expected,
    SETTINGS.map((options) => ({ ...options, maxVgprs: 24 })),
  );
});

test("a uniform index leaves the key, and with none left there is no loop", () => {
  const withIndices = (first, second) =>
    kernel(`
  %t = begin i32 ${first}
  %u = call token @W.begin(token %t, i32 ${second})
  %sum = add i32 ${first}, ${second}
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %sum
  %cell = load i32, ptr addrspace(4) %at
  %result = call i32 @W.end(token %t, i32 %cell)`);
  assert.equal(count(mnemonics(withIndices("%k", "%row"), { cpu: "gfx900" }), /^v_(readfirstlane|cmp)/), 2);
  assert.equal(count(mnemonics(withIndices("%k", "5"), { cpu: "gfx900" }), /^v_(readfirstlane|cmp)|branch/), 0);
  checkEverywhere(withIndices("%k", "%row"), (_, row) => TABLE[3 + row]);
  checkEverywhere(withIndices("%k", "5"), () => TABLE[8]);
});

test("an inner region on what the outer one made uniform has no loop", () => {
  const source = kernel(`
  %double = shl i32 %row, 1
  %t = begin i32 %row
  %u = begin i32 %double
  %base = getelementptr i32, ptr addrspace(1) %data, i32 %double
${resource("%rsrc", "%base")}
  %word = call i32 @R.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 4, i32 0, i32 0)
  %inner = call i32 @W.end(token %u, i32 %word)
  %result = call i32 @W.end(token %t, i32 %inner)`);
  assert.equal(count(mnemonics(source, { cpu: "gfx1100" }), /branch/), 1);
  checkEverywhere(source, (_, row) => TABLE[2 * row + 1]);
});

test("the oldest begin takes no token, and a region that nothing uses or closes is dropped", () => {
  const source = kernel(`
  %unused = begin i32 %id
  %t = call i32 @W.begin(i32 %row)
${countLanes("%size")}
  %result = call i32 @W.end(i32 %t, i32 %size)`);
  checkEverywhere(source, (id, _, wave) => peers(wave, id, rowOf).length);
});

test("a region in a function keeps its loop when that is inlined, and when it is read from bitcode", needsLlvm, () => {
  const source = kernel(
    "  %result = call i32 @pass.size(i32 %row)",
    `define internal i32 @pass.size(i32 %index) convergent {
  %t = call i32 @R.waterfall.begin.i32(i32 0, i32 %index)
${countLanes("%size")}
  %own = call i32 @R.waterfall.end.i32(i32 %t, i32 %size)
  ret i32 %own
}
declare i32 @R.waterfall.begin.i32(i32, i32)
declare i32 @R.waterfall.end.i32(i32, i32)`,
  );
  for (const input of [source, llvm("llvm-as", ["-o", "-"], source)]) {
    checkEverywhere(input, (id, _, wave) => peers(wave, id, rowOf).length);
  }
});

test("a region ends at the user of a last.use even if that is inlined or promoted away", () => {
  const throughCall = kernel(
    `
  %t = begin i32 %row
  %l = call i32 @W.last.use(token %t, i32 %row)
  %result = call i32 @sized(i32 %l, i32 %id)`,
    `define internal i32 @sized(i32 %x, i32 %id) convergent {
entry:
  %odd = trunc i32 %id to i1
  br i1 %odd, label %use, label %join
use:
  %double = shl i32 %x, 1
  br label %join
join:
  %y = phi i32 [ %double, %use ], [ 0, %entry ]
${countLanes("%size")}
  %sum = add i32 %y, %size
  ret i32 %sum
}`,
  );
  checkEverywhere(throughCall, (id, row, wave) => (id & 1) * 2 * row + peers(wave, id, rowOf).length);
  const throughMemory = kernel(`
  %slot = alloca i32, addrspace(5)
  %t = begin i32 %row
  %l = call i32 @W.last.use(token %t, i32 %row)
  store i32 %l, ptr addrspace(5) %slot
${countLanes("%all")}
  %again = load i32, ptr addrspace(5) %slot
  %result = add i32 %again, %all`);
  checkEverywhere(throughMemory, (_, row, wave) => row + wave.length);
});

test("a phi or a branch can be the user of a last.use", () => {
  const source = kernel(`
  %t = begin i32 %row
  %l = call i32 @W.last.use(token %t, i32 %row)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %arm, label %join
arm:
${countLanes("%size")}
  br label %join
join:
  %x = phi i32 [ %size, %arm ], [ %l, %entry ]
  %u = begin i32 %row
  %large = icmp ugt i32 %row, 3
  %m = call i1 @W.last.use(token %u, i1 %large)
  br i1 %m, label %then, label %done
then:
${countLanes("%many")}
  br label %done
done:
  %y = phi i32 [ %many, %then ], [ 0, %join ]
  %high = shl i32 %y, 8
  %result = or i32 %high, %x`);
  checkEverywhere(source, (id, row, wave) => {
    const x = id & 1 ? peers(wave, id, rowOf).filter((other) => other & 1).length : row;
    return x | ((row > 3 ? wave.filter((other) => rowOf(other) > 3).length : 0) << 8);
  });
});
