import assert from "node:assert/strict";
import { test } from "node:test";
import { Op } from "../../src/ir/ops.ts";
import { AddressSpace } from "../../src/ir/types.ts";
import { generate } from "../random/generator/index.ts";
import { judge, missingFeatures, settingsFor } from "../random/trial.ts";
import { wavec } from "../random/wavec.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { at, check, kernel } from "./programs.ts";
import { find, globalLoads, lowered } from "./support.ts";

/** A variable in an alloca marks code as a front end's. */
const raw = (code) => `%variable = alloca i32, addrspace(5)
  store i32 %n, ptr addrspace(5) %variable
  ${at("second", 4)}
  ${at("third", 8)}
  %m = load i32, ptr addrspace(1) %second
  ${code}`;

/** Checks the results, and gives the lowered kernel. */
function checked(code, rest = "") {
  check(raw(code), rest, ["gfx1100"]);
  return lowered(rest + kernel(raw(code)));
}

test("loads of constant variables are folded, unless the contents can change", () => {
  const code = `%field = getelementptr {i8, [3 x i32]}, ptr addrspace(4) @table, i32 0, i32 1, i32 2
    %x = load i32, ptr addrspace(4) %field
    store i32 %x, ptr addrspace(1) %p`;
  const table = (words) => `@table = ${words} {i8, [3 x i32]} {i8 1, [3 x i32] [i32 2, i32 3, i32 4]}\n`;
  const storedBy = (body) => find(body, Op.Store)[0].args[0];
  assert.equal(storedBy(checked(code, table("internal addrspace(4) constant"))).imm, 4);
  for (const words of [
    "weak addrspace(4) constant",
    "addrspace(4) externally_initialized constant",
    "addrspace(4) global",
  ]) {
    assert.equal(storedBy(lowered(table(words) + kernel(raw(code)))).op, Op.Load, words);
  }
});

test("a load is repeated only after what may write its bytes", () => {
  const variable = "%index = and i32 %n, 1\n%some = getelementptr i32, ptr addrspace(1) %p, i32 %index";
  for (const [between, loads] of [
    ["store i32 7, ptr addrspace(1) %third", 2],
    ["store i32 7, ptr addrspace(3) @shared", 2],
    ["store i32 7, ptr addrspace(1) %second", 2],
    [`${at("byte", 7)}\nstore i8 7, ptr addrspace(1) %byte`, 3],
    [`${variable}\nstore i32 7, ptr addrspace(1) %some`, 3],
    ["%flat = addrspacecast ptr addrspace(1) %second to ptr\nstore i32 7, ptr %flat", 3],
    ["%old = atomicrmw add ptr addrspace(1) %second, i32 1 monotonic", 3],
    ["fence acquire", 3],
  ]) {
    const code = `${between}
      %again = load i32, ptr addrspace(1) %second
      %sum = add i32 %again, %m
      %all = add i32 %sum, %n
      store i32 %all, ptr addrspace(1) %p`;
    assert.equal(globalLoads(checked(code, "@shared = addrspace(3) global i32 poison\n")).length, loads, between);
  }
});

const whileLoop = (body) => `%counter = alloca i32, addrspace(5)
    %trips = and i32 %n, 7
    store i32 0, ptr addrspace(5) %counter
    br label %test
  test:
    %i = load i32, ptr addrspace(5) %counter
    %goes = icmp ult i32 %i, %trips
    br i1 %goes, label %body, label %end
  body:
    %j = load i32, ptr addrspace(5) %counter
    ${body}
    %next = add i32 %j, 1
    store i32 %next, ptr addrspace(5) %counter
    br label %test
  end:`;

test("a loop's test moves to its end, and a load in it sees the last trip's store", () => {
  const body = checked(
    whileLoop(`%x = load i32, ptr addrspace(1) %second
      %y = mul i32 %x, %m
      store i32 %y, ptr addrspace(1) %second`),
  );
  const [{ header }] = body.cycles;
  assert.ok(header.values.some(({ op }) => op === Op.Store));
});

test("a load leaves a loop that can't change it", () => {
  const read = "%x = load i32, ptr addrspace(1) %third\n%y = add i32 %x, %j";
  const isHoisted = (store) => {
    const body = checked(whileLoop(`${read}\n${store}`), "@shared = addrspace(3) global i32 poison\n");
    return globalLoads(body).every(({ block }) => block.cycle === null);
  };
  assert.ok(isHoisted("store i32 %y, ptr addrspace(3) @shared"));
  assert.ok(!isHoisted("store i32 %y, ptr addrspace(1) %third"));
});

test("a break goes straight to its target, unless lanes must stay in step", () => {
  const loop = (before) => `%slot = alloca i32, addrspace(5)
    ${whileLoop(`%stops = icmp eq i32 %j, %lane
      br i1 %stops, label %break, label %stay
    break:
      ${before}
      store i32 %j, ptr addrspace(1) %second
      store i32 2, ptr addrspace(5) %slot
      br label %cleanup
    stay:
      store i32 %j, ptr addrspace(1) %third
      store i32 0, ptr addrspace(5) %slot
      br label %cleanup
    cleanup:
      call void @llvm.lifetime.end.p5(ptr addrspace(5) %variable)
      %destination = load i32, ptr addrspace(5) %slot
      switch i32 %destination, label %end [i32 0, label %again]
    again:`)}`;
  const storesInLoop = (before) => find(checked(loop(before)), Op.Store).filter(({ block }) => block.cycle).length;
  assert.equal(storesInLoop(""), 1);
  const vote = "%lanes = call i32 @llvm.amdgcn.ballot.i32(i1 true)\nstore i32 %lanes, ptr addrspace(1) %p";
  assert.equal(storesInLoop(vote), 3);
});

test("a kernel's attributes stand in for its hidden arguments", () => {
  const source = (attributes, offset, version = 600) => `
    define amdgpu_kernel void @k(ptr addrspace(1) %p) ${attributes} {
      %variable = alloca i32, addrspace(5)
      %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
      %field = getelementptr i8, ptr addrspace(4) %hidden, i32 ${offset}
      %x = load i16, ptr addrspace(4) %field
      store i16 %x, ptr addrspace(1) %p
      ret void
    }
    !llvm.module.flags = !{!1}
    !0 = !{i32 8, i32 4, i32 2}
    !1 = !{i32 1, !"amdhsa_code_object_version", i32 ${version}}`;
  const stored = (...args) => {
    const [x] = find(lowered(source(...args)), Op.Store)[0].args;
    return x.op === Op.Constant ? x.imm : "loaded";
  };
  const [sized, whole] = ["!reqd_work_group_size !0", '"uniform-work-group-size"="true"'];
  assert.deepEqual([stored(sized, 14), stored(sized, 20), stored(sized, 14, 400)], [4, "loaded", "loaded"]);
  assert.deepEqual([stored(whole, 14), stored(whole, 20), stored(whole, 20, 400)], ["loaded", 0, "loaded"]);
});

test("short ifs and conditions become selects", () => {
  for (const [first, second] of [
    ["label %both, label %other", "label %one, label %other"],
    ["label %both, label %other", "label %other, label %one"],
    ["label %other, label %both", "label %one, label %other"],
    ["label %other, label %both", "label %other, label %one"],
  ]) {
    const body = checked(`%a = icmp slt i32 %n, 0
      br i1 %a, ${first}
    both:
      %b = icmp slt i32 %m, 0
      br i1 %b, ${second}
    one:
      %x = add i32 %n, %m
      br label %join
    other:
      %from = phi i32 [1, %entry], [%m, %both]
      br label %join
    join:
      %r = phi i32 [%x, %one], [%from, %other]
      store i32 %r, ptr addrspace(1) %p`);
    assert.equal(body.blocks.length, 1);
  }
});

test("a load stays behind the branch that guards it", () => {
  const body = checked(`%a = icmp slt i32 %n, 0
      br i1 %a, label %one, label %join
    one:
      %x = load i32, ptr addrspace(1) %third
      br label %join
    join:
      %r = phi i32 [%x, %one], [0, %entry]
      store i32 %r, ptr addrspace(1) %p`);
  assert.notEqual(
    find(body, Op.Load).findLast(({ args }) => args[0].type.space === AddressSpace.Global).block.index,
    0,
  );
});

const PAIRS = "%x = bitcast i32 %n to <2 x i16>\n%y = bitcast i32 %m to <2 x i16>";

test("a choice by masks between compared values is their minimum or maximum", () => {
  for (const [predicate, op] of Object.entries({
    slt: Op.SMin,
    sge: Op.SMax,
    ule: Op.UMin,
    ugt: Op.UMax,
    ne: Op.Select,
  })) {
    const body = checked(`${PAIRS}
      %c = icmp ${predicate} <2 x i16> %x, %y
      %wide = sext <2 x i1> %c to <2 x i16>
      %mask = ashr <2 x i16> %wide, splat (i16 15)
      %difference = xor <2 x i16> %y, %x
      %masked = and <2 x i16> %difference, %mask
      %r = xor <2 x i16> %masked, %y
      store <2 x i16> %r, ptr addrspace(1) %p`);
    assert.ok(find(body, op).length > 0 && find(body, Op.Xor).length === 0, predicate);
  }
});

test("one operation on each half of a pair is packed, if the halves keep their places", () => {
  for (const [lane, packed] of [
    [1, 1],
    [0, 0],
  ]) {
    const half = (i, from, into) => `%x${i} = extractelement <2 x i16> %x, i32 ${i}
      %y${i} = extractelement <2 x i16> %y, i32 ${from}
      %s${i} = call i16 @llvm.sadd.sat.i16(i16 %x${i}, i16 %y${i})
      %r${i} = insertelement <2 x i16> ${into}, i16 %s${i}, i32 ${i}`;
    const body = checked(`${PAIRS}\n${half(0, 0, "poison")}\n${half(1, lane, "%r0")}
      store <2 x i16> %r1, ptr addrspace(1) %p`);
    assert.equal(find(body, Op.SAddSat).length, packed);
  }
});

test("float constants are folded to the interpreter's results", () => {
  const numbers = ["0.0", "-0.0", "3.0", "-7.5", "0x47EFFFFFE0000000", "0x3810000000000000", "0x36A0000000000000"];
  for (const type of ["float", "double"]) {
    const operations = ["fadd", "fsub", "fmul", "fdiv", "fcmp ole", "fcmp une"];
    const cases = numbers.flatMap((x) => numbers.slice(2).map((y) => `${type} ${x}, ${y}`));
    for (const operation of operations) {
      const result = operation.startsWith("fcmp") ? "i1" : type;
      const code = cases.map((operands, i) => {
        const stored = result === "i1" ? `zext i1 %r${i} to i8` : `bitcast ${type} %r${i} to ${type}`;
        return `%r${i} = ${operation} ${operands}\n%s${i} = ${stored}\n${at(`to${i}`, 8 * i)}
          store ${result === "i1" ? "i8" : type} %s${i}, ptr addrspace(1) %to${i}`;
      });
      check(code.join("\n"), "", ["gfx1100"]);
    }
  }
});

test("a library's question for the denormal mode is answered at compile time", () => {
  const code = `%c = call float @llvm.canonicalize.f32(float 0x36A0000000000000)
    %flushes = call i1 @llvm.is.fpclass.f32(float %c, i32 64)
    %r = zext i1 %flushes to i32
    store i32 %r, ptr addrspace(1) %p`;
  for (const denormals32 of [0, 3]) {
    const [{ args }] = find(lowered(kernel(code), { denormals32 }), Op.Store);
    assert.deepEqual([args[0].op, args[0].imm], [Op.Constant, Number(denormals32 === 0)]);
  }
});

test("random programs keep their results with every value in an alloca", needsLlvm, () => {
  for (let seed = 1; seed <= 10; seed++) {
    const settings = { ...settingsFor(seed), optimize: 2 };
    const subject = generate(seed, { without: [...missingFeatures(settings), "regions"], size: 0.2 });
    const demoted = String(llvm("opt", ["-S", "-mtriple=amdgcn-amd-amdhsa", "-passes=reg2mem"], subject.source));
    assert.equal(
      judge(subject, settings, () => wavec(demoted, settings)),
      null,
      `seed ${seed}`,
    );
  }
});

test("an empty struct passes through an alloca", () => {
  checked("%empty = load {}, ptr addrspace(5) %variable\nstore {} %empty, ptr addrspace(1) %p");
});
