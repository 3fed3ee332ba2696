import { test } from "node:test";
import { at, check, checkAgainst, WORDS } from "./programs.ts";

test("copies and fills of short, long and variable length", () => {
  const variable = "%short = and i32 %n, 63\n%length = zext i32 %short to i64";
  for (const length of ["0", "7", "35", "301", "%length"]) {
    for (const [name, offset] of [
      ["memcpy", 513],
      ["memmove", 45],
      ["memmove", 36],
    ]) {
      const operands = `ptr addrspace(1) %to, ptr addrspace(1) %from, i64 ${length}, i1 false`;
      check(`${variable}\n${at("from", 40)}\n${at("to", offset)}\ncall void @llvm.${name}(${operands})`, "", [
        "gfx1100",
      ]);
    }
    check(`${variable}\n${at("to", 3)}\n%byte = trunc i32 %n to i8
      call void @llvm.memset(ptr addrspace(1) %to, i8 %byte, i64 ${length}, i1 false)`);
  }
});

test("a move between spaces", () => {
  const code = `%buffer = alloca [64 x i8], addrspace(5)
    %length = and i32 %n, 63
    call void @llvm.memmove(ptr addrspace(5) %buffer, ptr addrspace(1) %p, i32 %length, i1 false)
    ${at("to", 300)}
    call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(5) %buffer, i32 %length, i1 false)`;
  check(code, "", ["gfx600", "gfx803"]);
});

test("stepped pointers visit the elements that the counter names", () => {
  for (const [start, step, end, index] of [
    [0, "nuw nsw i32 %i, 1", 5, "mul nsw i32 %i, %stride"],
    [9, "nsw i32 %i, -3", -3, "add nsw i32 %stride, %i"],
    [2 ** 31 - 2, "i32 %i, 1", -(2 ** 31) + 2, "shl i32 %i, 1"],
  ]) {
    check(`%bits = lshr i32 %n, 28
      %stride = xor i32 %bits, %lane
      ${at("middle", 400)}
      br label %loop
    loop:
      %i = phi i32 [ ${start}, %entry ], [ %next, %loop ]
      %index = ${index}
      %q = getelementptr i32, ptr addrspace(1) %middle, i32 %index
      store i32 %i, ptr addrspace(1) %q
      %next = add ${step}
      %done = icmp eq i32 %next, ${end}
      br i1 %done, label %end, label %loop
    end:
      store i32 0, ptr addrspace(1) %q`);
  }
});

test("odd sizes and aggregates touch only their own bytes", () => {
  for (const type of ["i24", "i56", "i104", "<3 x i16>", "<7 x i8>", "<40 x i32>", "<{ i8, [3 x i16], <2 x i64> }>"]) {
    for (const align of [1, 4]) {
      check(`${at("from", 8 + align)}\n${at("to", 512 + align)}
        %x = load ${type}, ptr addrspace(1) %from, align ${align}
        store ${type} %x, ptr addrspace(1) %to, align ${align}`);
    }
  }
});

test("every integer atomic at every width", () => {
  const operations = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split(" ");
  for (const bits of [8, 16, 32, 64]) {
    const type = `i${bits}`;
    const steps = operations.map(
      (operation, i) => `${at(`at${i}`, 8 + (i * bits) / 8)}\n${at(`out${i}`, 512 + 8 * i)}
        %old${i} = atomicrmw ${operation} ptr addrspace(1) %at${i}, ${type} %x syncscope("agent") monotonic
        store ${type} %old${i}, ptr addrspace(1) %out${i}`,
    );
    check(`%x = load ${type}, ptr addrspace(1) %p\n${steps.join("\n")}`);
  }
});

test("float atomics, on a flat pointer to each space too", () => {
  for (const type of ["half", "float", "double"]) {
    for (const operation of ["fadd", "fsub", "fmax", "fminimum"]) {
      check(`%own = alloca ${type}, align 8, addrspace(5)
        %private = addrspacecast ptr addrspace(5) %own to ptr
        %global = addrspacecast ptr addrspace(1) %p to ptr
        %odd = trunc i32 %lane to i1
        %q = select i1 %odd, ptr %private, ptr %global
        %x = uitofp i32 %lane to ${type}
        store ${type} 2.5, ptr %q
        %old = atomicrmw ${operation} ptr %q, ${type} %x monotonic
        %new = load ${type}, ptr %q
        %sum = fadd ${type} %old, %new
        store ${type} %sum, ptr addrspace(1) %p`);
    }
  }
});

test("atomic accesses to private memory are plain ones", () => {
  check(
    `%slots = alloca [64 x i64], addrspace(5)
    %slot = getelementptr i64, ptr addrspace(5) %slots, i32 %lane
    store atomic i64 -5, ptr addrspace(5) %slot release, align 8
    %x = load atomic i64, ptr addrspace(5) %slot acquire, align 8
    store i64 %x, ptr addrspace(1) %p`,
    "",
    ["gfx700"],
  );
});

test("a compare-and-swap of a byte leaves its neighbours", () => {
  check(`${at("byte", 6)}
    %now = load i8, ptr addrspace(1) %byte
    %bit = trunc i32 %lane to i1
    %miss = zext i1 %bit to i8
    %guess = xor i8 %now, %miss
    %pair = cmpxchg ptr addrspace(1) %byte, i8 %guess, i8 77 seq_cst monotonic
    %done = extractvalue { i8, i1 } %pair, 1
    %word = zext i1 %done to i32
    store i32 %word, ptr addrspace(1) %p`);
});

test("constants leave an index only where it can't wrap", () => {
  for (const [add, extend] of [
    ["add", "zext"],
    ["add", "sext"],
    ["add nsw", "sext"],
    ["add nsw", "zext"],
  ]) {
    check(`%low = or i32 %n, -4
      %index = ${add} i32 %low, 9
      %wide = ${extend} i32 %index to i64
      %q = getelementptr i32, ptr addrspace(1) %p, i64 %wide
      store i32 %lane, ptr addrspace(1) %q`);
  }
});

test("indices of an unrolled loop reach the same elements as steps", () => {
  const steps = [0, 1, 2, 2, 4, 5, 3].map(
    (step, i) => `%row${i} = add i32 %first, ${step}
      %product${i} = mul i32 %row${i}, %stride
      %sum${i} = add i32 %lane, %product${i}
      %index${i} = add i32 %sum${i}, ${i % 2}
      %q${i} = getelementptr i32, ptr addrspace(1) %p, i32 %index${i}
      store i32 ${i}, ptr addrspace(1) %q${i}`,
  );
  check(`%first = and i32 %n, 3\n%stride = lshr i32 %n, 28\n${steps.join("\n")}`);
});

test("promoted allocas keep overlapping accesses apart", () => {
  check(`%pair = alloca { i64, <2 x i16>, i8 }, addrspace(5)
    %holder = alloca ptr addrspace(5), addrspace(5)
    call void @llvm.memcpy(ptr addrspace(5) %pair, ptr addrspace(1) %p, i32 16, i1 false)
    %middle = getelementptr i8, ptr addrspace(5) %pair, i32 6
    store ptr addrspace(5) %middle, ptr addrspace(5) %holder
    %odd = trunc i32 %lane to i1
    br i1 %odd, label %change, label %join
  change:
    %again = load ptr addrspace(5), ptr addrspace(5) %holder
    store i32 %n, ptr addrspace(5) %again, align 2
    call void @llvm.memset(ptr addrspace(5) %pair, i8 9, i32 3, i1 false)
    br label %join
  join:
    %all = load { i64, <2 x i16>, i8 }, ptr addrspace(5) %pair
    store { i64, <2 x i16>, i8 } %all, ptr addrspace(1) %p`);
});

test("a small array with dynamic indices", () => {
  check(`%array = alloca [8 x i32], align 8, addrspace(5)
    call void @llvm.memcpy(ptr addrspace(5) %array, ptr addrspace(1) %p, i32 32, i1 false)
    %one = getelementptr [8 x i32], ptr addrspace(5) %array, i32 0, i32 %lane
    store i32 7, ptr addrspace(5) %one
    %half = and i32 %n, 3
    %two = getelementptr i64, ptr addrspace(5) %array, i32 %half
    %x = load i64, ptr addrspace(5) %two
    store i64 %x, ptr addrspace(1) %p`);
});

test("constant loops over allocas are unrolled, with their exits and inner loops", () => {
  const counter = (name, limit, next) => `${name}:
    %${name}.now = load i32, ptr addrspace(5) %${name}.slot
    %${name}.more = icmp slt i32 %${name}.now, ${limit}
    %${name}.next = add i32 %${name}.now, 1
    store i32 %${name}.next, ptr addrspace(5) %${name}.slot
    br i1 %${name}.more, label %${name}.body, label %${next}
  ${name}.body:`;
  check(`%i.slot = alloca i32, addrspace(5)
    %j.slot = alloca i32, addrspace(5)
    %array = alloca [24 x i32], addrspace(5)
    call void @llvm.memcpy(ptr addrspace(5) %array, ptr addrspace(1) %p, i32 96, i1 false)
    store i32 0, ptr addrspace(5) %i.slot
    br label %i
  ${counter("i", 6, "end")}
    store i32 0, ptr addrspace(5) %j.slot
    %leaves = icmp eq i32 %i.now, %lane
    br i1 %leaves, label %end, label %j
  ${counter("j", "%i.now", "i")}
    %index = mul i32 %i.now, %j.now
    %q = getelementptr i32, ptr addrspace(5) %array, i32 %index
    %old = load i32, ptr addrspace(5) %q
    %new = add i32 %old, %j.next
    store i32 %new, ptr addrspace(5) %q
    br label %j
  end:
    call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(5) %array, i32 96, i1 false)
    ${at("last", 200)}
    store i32 %i.next, ptr addrspace(1) %last`);
});

test("fat pointers reach what the same global pointers do", () => {
  const accesses = (space) => `%ptr = getelementptr [${WORDS} x i32], ptr addrspace(${space}) %base, i32 %lane, i32 4
    %v = load <5 x i16>, ptr addrspace(${space}) %ptr
    %to = getelementptr i8, ptr addrspace(${space}) %ptr, i32 64
    store <5 x i16> %v, ptr addrspace(${space}) %to
    %old = atomicrmw add ptr addrspace(${space}) %ptr, i32 %n acq_rel
    %byte = getelementptr i8, ptr addrspace(${space}) %ptr, i32 33
    %was = atomicrmw nand ptr addrspace(${space}) %byte, i8 7 monotonic
    %far = getelementptr i8, ptr addrspace(${space}) %ptr, i32 400
    call void @llvm.memcpy(ptr addrspace(${space}) %far, ptr addrspace(${space}) %ptr, i32 300, i1 false)
    store i32 %old, ptr addrspace(1) %p`;
  const fat = `%resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %io, i16 0, i64 8192, i32 u0x31027000)
    %base = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)`;
  checkAgainst(`${fat}\n${accesses(7)}`, `%base = getelementptr i8, ptr addrspace(1) %io, i32 0\n${accesses(1)}`);
});

test("variable arguments arrive in order", () => {
  const callee = `define internal i64 @combine(i32 %first, ...) noinline {
    %list = alloca ptr, addrspace(5)
    call void @llvm.va_start(ptr addrspace(5) %list)
    %byte = va_arg ptr addrspace(5) %list, i8
    %long = va_arg ptr addrspace(5) %list, i64
    %wide = zext i8 %byte to i64
    %result = sub i64 %long, %wide
    ret i64 %result
  }`;
  const around = (code) => `%x = load i64, ptr addrspace(1) %p\n${code}\nstore i64 %r, ptr addrspace(1) %p`;
  const call = around("%r = call i64 (i32, ...) @combine(i32 1, i8 9, i64 %x)");
  checkAgainst(call, around("%r = sub i64 %x, 9"), callee, ["gfx803", "gfx1100"]);
});

test("a callee that casts nothing can still tell scratch from global memory", () => {
  const callee = `define internal void @bump(ptr %q) noinline {
    %old = atomicrmw add ptr %q, i64 5 monotonic
    ret void
  }`;
  const code = `%slot = alloca i64, addrspace(5)
    store i64 1, ptr addrspace(5) %slot
    %q = addrspacecast ptr addrspace(5) %slot to ptr
    call void @bump(ptr %q)
    %x = load i64, ptr addrspace(5) %slot
    store i64 %x, ptr addrspace(1) %p`;
  check(code, callee, ["gfx803"]);
});

for (const attribute of ["noinline", "alwaysinline"]) {
  test(`${attribute} calls pass and return every kind of value`, () => {
    for (const type of ["i8", "i48", "<3 x i8>", "<3 x i16>", "<{ i8, i64, [2 x i16] }>", "<40 x i32>"]) {
      const callee = `define internal ${type} @pick(i1 zeroext %first, ${type} %x, ${type} %y) ${attribute} {
        br i1 %first, label %one, label %other
      one:
        ret ${type} %x
      other:
        ret ${type} %y
      }`;
      const code = `${at("q", 512)}
        %x = load ${type}, ptr addrspace(1) %p, align 4
        %y = load ${type}, ptr addrspace(1) %q, align 4
        %odd = trunc i32 %lane to i1
        %z = call ${type} @pick(i1 zeroext %odd, ${type} %x, ${type} %y)
        store ${type} %z, ptr addrspace(1) %p, align 4`;
      check(code, callee);
    }
  });

  test(`${attribute} callees change their own copy of a byval argument`, () => {
    const callee = `define internal i32 @bump(ptr addrspace(5) byval(i32) %copy) ${attribute} {
      %old = atomicrmw add ptr addrspace(5) %copy, i32 5 monotonic
      %new = load i32, ptr addrspace(5) %copy
      ret i32 %new
    }`;
    const code = `%slot = alloca i32, addrspace(5)
      store i32 %n, ptr addrspace(5) %slot
      %first = call i32 @bump(ptr addrspace(5) byval(i32) %slot)
      %second = call i32 @bump(ptr addrspace(5) byval(i32) %slot)
      %sum = add i32 %first, %second
      store i32 %sum, ptr addrspace(1) %p`;
    check(code, callee);
  });
}
