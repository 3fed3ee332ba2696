// Faults that the fuzzer has found, each in all its kinds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, run } from "../../src/index.ts";
import { at, check, checkAgainst, kernel, launch, WORDS } from "../lower/programs.ts";
import { ORIGINS } from "./campaign.ts";
import { CHIPS, judge } from "./trial.ts";
import { wavec } from "./wavec.ts";

const resource = (base) =>
  `call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) ${base}, i16 0, i64 512, i32 159744)`;

/** A pointer in `space` to the work-item's bytes, from `offset` on. */
function view(name, offset, space) {
  const global = `ptr addrspace(1) %${name}.global`;
  const steps = {
    0: `%${name} = addrspacecast ${global} to ptr`,
    1: `%${name} = bitcast ${global} to ptr addrspace(1)`,
    4: `%${name} = addrspacecast ${global} to ptr addrspace(4)`,
    7: `%${name}.buffer = ${resource(`%${name}.global`)}
      %${name} = addrspacecast ptr addrspace(8) %${name}.buffer to ptr addrspace(7)`,
  };
  return `${at(`${name}.global`, offset)}\n${steps[space]}`;
}

test("a move between a buffer and another view of its bytes", () => {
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

test("a scalar matrix factor reaches the lanes that branched away", () => {
  for (const factor of ["0", "%zero"]) {
    const source = `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %zero) {
      entry:
        %lane = call i32 @llvm.amdgcn.workitem.id.x()
        %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
        %isChosen = icmp eq i32 %lane, 5
        br i1 %isChosen, label %multiply, label %done
      multiply:
        %sums = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x16i8(i32 ${factor}, i32 ${factor}, <4 x i32> splat (i32 7), i32 0, i32 0, i32 0)
        store <4 x i32> %sums, ptr addrspace(1) %place
        br label %done
      done:
        ret void
      }`;
    const args = [
      { buffer: "u32", count: 256 },
      { value: "u32", data: [0] },
    ];
    const launch = { kernel: "k", grid: [64], workgroup: [64], args };
    for (const cpu of ["gfx908", "gfx90a"]) assert.equal(judge({ source, launch }, { cpu, optimize: 2 }, wavec), null);
  }
});

test("a constant whose lowest 64 bits are clear is no zero", () => {
  const high = 5n << 64n;
  const forms = [
    `%r = xor i128 %x, ${high}`,
    `%bit = trunc i32 %n to i1\n%mask = sext i1 %bit to i128\n%test = icmp ne i128 %mask, ${high}\n%r = zext i1 %test to i128`,
    `%bit = trunc i32 %n to i1\n%part = select i1 %bit, i128 %x, i128 ${high}\n%r = xor i128 %part, %x`,
  ];
  for (const form of forms) {
    // The alloca makes it code from a front end.
    const code = `%variable = alloca i128, addrspace(5)
      %x = load i128, ptr addrspace(1) %p
      ${form}
      store i128 %r, ptr addrspace(5) %variable
      %back = load i128, ptr addrspace(5) %variable
      store i128 %back, ptr addrspace(1) %p`;
    check(code, "", ["gfx900"]);
  }
});

test("a range that is not kept harms only its own users", () => {
  const RANGE = "!range !{i32 0, i32 100}";
  const useOf = (value) => `%low = and i32 ${value}, 127\nstore i32 %low, ptr addrspace(1) %p`;
  const twice = (pointer) =>
    `%ranged = load i32, ${pointer}, ${RANGE}
     %plain = load i32, ${pointer}
     %fits = icmp ult i32 %plain, 100
     %small = select i1 %fits, i32 %ranged, i32 0
     ${at("next", 4)}
     store i32 %small, ptr addrspace(1) %next
     ${useOf("%plain")}`;
  check(`%fixed = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)\n${twice("ptr addrspace(4) %fixed")}`);
  // An alloca that can go makes it code from a front end, and one that can't is scratch.
  check(`%unused = alloca i32, addrspace(5)\nstore i32 0, ptr addrspace(5) %unused\n${twice("ptr addrspace(1) %p")}`);
  check(
    `%kept = alloca i32, addrspace(5)\nstore volatile i32 %n, ptr addrspace(5) %kept\n${twice("ptr addrspace(5) %kept")}`,
  );
  // Frozen poison may be any value, but its low bits are still under 128.
  const frozen = `%ranged = load i32, ptr addrspace(1) %p, ${RANGE}\n%frozen = freeze i32 %ranged`;
  checkAgainst(`${frozen}\n${useOf("%frozen")}`, useOf("%n"));
});

test("a lane's offset from a scalar base keeps its top bit's meaning", () => {
  for (const [extension, correction] of [
    ["zext", -(2 ** 31)],
    ["sext", 2 ** 31],
  ]) {
    const code = `%scaled = shl i32 %lane, 10
      %biased = xor i32 %scaled, ${-(2 ** 31)}
      %offset = ${extension} i32 %biased to i64
      %base = getelementptr i8, ptr addrspace(1) %io, i64 ${correction + 4}
      %place = getelementptr i8, ptr addrspace(1) %base, i64 %offset
      store i32 %n, ptr addrspace(1) %place`;
    check(code, "", ["gfx900", "gfx1201", "gfx1250"]);
  }
});

test("a matrix result finds room between factors that were far apart", () => {
  const [{ subject, settings }] = ORIGINS.quads(6349);
  assert.equal(judge(subject, settings, wavec), null);
});

test("the constants of whole-wave code take no registers through a loop", () => {
  const step = (n) => `%all${n} = call i32 @llvm.amdgcn.set.inactive.i32(i32 %v${n}, i32 ${1000 + n})
    %moved${n} = call i32 @llvm.amdgcn.update.dpp.i32(i32 ${2000 + n}, i32 %all${n}, i32 264, i32 15, i32 15, i1 false)
    %v${n + 1} = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %moved${n})`;
  const code = `br label %loop
  loop:
    %v0 = phi i32 [ %n, %entry ], [ %v10, %loop ]
    %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
    ${Array.from({ length: 10 }, (_, n) => step(n)).join("\n")}
    %next = add i32 %trip, 1
    %again = icmp ule i32 %next, %lane
    br i1 %again, label %loop, label %done
  done:
    store i32 %v10, ptr addrspace(1) %p`;
  assert.equal(judge({ source: kernel(code), launch }, { cpu: "gfx900", optimize: 2, maxVgprs: 16 }, wavec), null);
});

test("a field reaches the fixed register of inline assembly that its dword is in", () => {
  for (let register = 0; register < 6; register++) {
    const code = `%half = ashr i32 %n, 16
      %same = call i32 asm "; identity", "={v${register}},0"(i32 %half)
      store i32 %same, ptr addrspace(1) %p`;
    check(code, "", ["gfx900"]);
  }
});

test("a scalar load whose base and offset are aligned only together", () => {
  const code = `%start = getelementptr i8, ptr addrspace(4) @words, i32 1
    %base = call ptr addrspace(4) @llvm.amdgcn.readfirstlane(ptr addrspace(4) %start)
    %first = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
    %sum = add i32 %first, 3
    %offset = zext i32 %sum to i64
    %place = getelementptr i8, ptr addrspace(4) %base, i64 %offset
    %word = load i32, ptr addrspace(4) %place
    %half = load i16, ptr addrspace(4) %place
    store i32 %word, ptr addrspace(1) %p
    ${at("next", 4)}
    store i16 %half, ptr addrspace(1) %next`;
  check(code, "@words = internal addrspace(4) constant [2 x i32] [i32 11, i32 22]", ["gfx803", "gfx900", "gfx1201"]);
});

test("a flat base that only does not wrap may lie outside its aperture", () => {
  const code = `%index = sub i32 %lane, 16
    %lds = addrspacecast ptr addrspace(3) @words to ptr
    %hidden = call ptr asm "; identity", "=v,0"(ptr %lds)
    %base = getelementptr i32, ptr %hidden, i32 %index
    %place = getelementptr nuw i8, ptr %base, i32 64
    store i32 %n, ptr %place
    %word = load volatile i32, ptr %place
    ${at("next", 4)}
    store i32 %word, ptr addrspace(1) %next`;
  check(code, "@words = internal addrspace(3) global [8 x i32] poison");
});

test("a function with a large frame keeps its caller's registers around a graphics call", () => {
  const functions = `define internal amdgpu_gfx i32 @inner(i32 %x) noinline {
      %y = mul i32 %x, 3
      ret i32 %y
    }
    define internal i32 @outer(i32 %x) noinline {
      %padding = alloca [5000 x i8], align 4, addrspace(5)
      store volatile i32 %x, ptr addrspace(5) %padding
      %y = call amdgpu_gfx i32 @inner(i32 %x)
      %sum = add i32 %x, %y
      ret i32 %sum
    }`;
  check("%y = call i32 @outer(i32 %n)\nstore i32 %y, ptr addrspace(1) %p", functions);
});

const WHOLE_WAVE = { ...launch, grid: [64], workgroup: [64], args: [{ ...launch.args[0], count: 64 * WORDS }] };

test("AGPRs are spilled in a function that spills VGPRs too", () => {
  const accumulators = [0, 1, 2, 3, 4];
  const each = (line) => accumulators.map(line).join("\n");
  const code = `${each((n) => `${at(`place${n}`, 16 * n)}\n%first${n} = load <4 x i32>, ptr addrspace(1) %place${n}`)}
    br label %loop
  loop:
    ${each((n) => `%sum${n} = phi <4 x i32> [ %first${n}, %entry ], [ %next${n}, %loop ]`)}
    %trip = phi i32 [ 0, %entry ], [ %later, %loop ]
    ${each((n) => `%next${n} = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x16i8(i32 0, i32 0, <4 x i32> %sum${n}, i32 0, i32 0, i32 0)`)}
    %later = add i32 %trip, 1
    %again = icmp ult i32 %later, 3
    br i1 %again, label %loop, label %done
  done:
    ${each((n) => `%both${n} = add <4 x i32> %next${n}, %first${4 - n}\nstore <4 x i32> %both${n}, ptr addrspace(1) %place${n}`)}`;
  const subject = { source: kernel(code), launch: WHOLE_WAVE };
  assert.equal(judge(subject, { cpu: "gfx908", optimize: 2, maxVgprs: 16 }, wavec), null);
});

/** The interpreter lacks most intrinsics, so the right word is given. `%n` is 0x9e3779b1 in the first work-item. */
function expectWord(cpu, code, word) {
  const source = kernel(`${code}\nstore i32 %word, ptr addrspace(1) %p`);
  const { buffers } = run(wavec(source, { cpu, optimize: 2 }), launch);
  assert.equal(new Int32Array(buffers[0].buffer)[0], word | 0, code);
}

test("intrinsics keep their meaning beside constants and peepholes", () => {
  const [low, high] = ["%low = trunc i32 %n to i16", "%upper = lshr i32 %n, 16\n%high = trunc i32 %upper to i16"];
  const exponent = `${high}\n%half = bitcast i16 %high to half\n%word = call i32 @llvm.amdgcn.frexp.exp(half %half)`;
  expectWord("gfx900", exponent, -7);
  const table = `${low}\n${high}\n%xor = call i16 @llvm.amdgcn.bitop3(i16 %low, i16 %high, i16 0, i32 60)
    %wide = zext i16 %xor to i32\n%top = shl i32 %wide, 16\n%bottom = mul i32 %n, 3\n%kept = and i32 %bottom, 65535
    %word = or i32 %kept, %top`;
  expectWord("gfx950", table, ((0x9e37 ^ 0x79b1) << 16) | ((3 * 0x79b1) & 0xffff));
  expectWord("gfx900", "%word = call i32 @llvm.amdgcn.writelane(i32 %lane, i32 65536, i32 %n)", 0);
  const packed = "%bytes = call i16 @llvm.amdgcn.cvt.pk.fp8.f16(<2 x half> zeroinitializer)";
  expectWord("gfx1250", `${packed}\n%word = zext i16 %bytes to i32`, 0);
  const aligned = "%upper = lshr i32 %n, 16\n%word = call i32 @llvm.amdgcn.alignbyte(i32 0, i32 %n, i32 %upper)";
  expectWord("gfx1100", aligned, 0x9e);
});

test("constant masks and doubles take no sign of another operand", () => {
  const assemblyOf = (code, cpu) => compile(kernel(`%x = bitcast i32 %n to float\n${code}`), { cpu }).output;
  const fused = `%size = call float @llvm.fabs(float %x)
    %y = call float @llvm.amdgcn.div.fmas(float %size, float %x, float %x, i1 false)
    store float %y, ptr addrspace(1) %p`;
  assert.doesNotMatch(assemblyOf(fused, "gfx900"), /0x80000000/);
  const compared = `%zero = call double @llvm.amdgcn.readfirstlane(double -0.0)
    %size = call double @llvm.fabs(double %zero)
    %wide = uitofp i32 %n to double
    %less = fcmp olt double %size, %wide
    store i1 %less, ptr addrspace(1) %p`;
  check(compared, "", ["gfx1201"]);
});

test("a mask of 32 lanes holds none of the upper half of a wave", () => {
  const code = `%mask = call i32 @llvm.amdgcn.readfirstlane(i32 %n)
    %bit = call i1 @llvm.amdgcn.inverse.ballot(i32 %mask)
    %votes = call i64 @llvm.amdgcn.ballot(i1 %bit)
    store i64 %votes, ptr addrspace(1) %p`;
  assert.equal(judge({ source: kernel(code), launch: WHOLE_WAVE }, { cpu: "gfx900", optimize: 2 }, wavec), null);
});

test("a clamped attribute is still that attribute", () => {
  for (const read of ["mov(i32 2,", "p1(float %i,"]) {
    const source = `define amdgpu_ps float @f(i32 inreg %primitive, float %i) {
      %x = call float @llvm.amdgcn.interp.${read} i32 1, i32 3, i32 %primitive)
      %clamped = call float @llvm.amdgcn.fmed3(float %x, float 0.0, float 1.0)
      ret float %clamped
    }`;
    const { output } = compile(source, { cpu: "gfx1030", triple: "amdgcn-amd-amdpal" });
    assert.deepEqual(output.match(/attr\d\.\w/g), ["attr3.y"]);
  }
});

test("a slice of `--from intrinsics`", () => {
  for (let seed = 0; seed < 300; seed++) {
    for (const { subject, settings } of ORIGINS.intrinsics(seed, CHIPS))
      assert.equal(judge(subject, settings, wavec), null, `seed ${seed}`);
  }
});

test("an `optnone` function keeps a call that has no effect", () => {
  const callsIn = (attributes) => {
    const source = `declare void @g() willreturn nounwind memory(none)
      define void @f() noinline ${attributes} {
        call void @g()
        ret void
      }`;
    return compile(source, { cpu: "gfx900" }).output.includes("s_swappc");
  };
  assert.deepEqual(["optnone", ""].map(callsIn), [true, false]);
});

test("the inlined copies of a function share a large alloca", () => {
  const callee = `define internal i32 @pass(i32 %x) {
      %array = alloca [2000 x i32], addrspace(5)
      %index = and i32 %x, 1023
      %place = getelementptr i32, ptr addrspace(5) %array, i32 %index
      store volatile i32 %x, ptr addrspace(5) %place
      %back = load volatile i32, ptr addrspace(5) %place
      %y = mul i32 %back, 3
      ret i32 %y
    }`;
  const calls = Array.from({ length: 20 }, (_, n) => `%x${n + 1} = call i32 @pass(i32 %x${n})`);
  check(`%x0 = add i32 %n, 1\n${calls.join("\n")}\nstore i32 %x20, ptr addrspace(1) %p`, callee, ["gfx900"]);
});

test("a swizzle's assembly means the same bytes as its object", () => {
  const code = "%x = call i32 @llvm.amdgcn.ds.swizzle(i32 %n, i32 2709)\nstore i32 %x, ptr addrspace(1) %p";
  const bytesOf = (options) => compile(kernel(code), { cpu: "gfx900", ...options }).output;
  assert.deepEqual(assemble(bytesOf({}), { cpu: "gfx900", filetype: "obj" }), bytesOf({ filetype: "obj" }));
  check(code, "", ["gfx900"]);
});

test("around calls, spilled SGPRs keep clear of the VGPRs that inline assembly names", () => {
  const callees = `define i32 @leaf(i32 %x) noinline {
      ret i32 %x
    }
    define i32 @middle(i32 %x) noinline {
      %y = call i32 @leaf(i32 %x)
      %z = call i32 asm sideeffect "v_mov_b32 v40, 40\\0A; identity", "={v56},0,~{v40}"(i32 %y)
      ret i32 %z
    }`;
  check("%x = call i32 @middle(i32 %n)\nstore i32 %x, ptr addrspace(1) %p", callees, ["gfx900", "gfx1100"]);
});
