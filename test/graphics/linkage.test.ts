// Calls by the graphics convention, jumps between shaders, constructors and the operands of inline assembly.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";
import { compileAndRun, kernel, lines, perLane, runCode } from "../machine/support.ts";
import { llvm, needsLlvm, scratchPath } from "../support/environment.ts";
import { assemblyOf, assertRefused, linesOf, llc } from "./support.ts";

const SCALARS = 26;
const list = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join(", ");
const readLane = (name, value, lane) => `  ${name} = call i32 @llvm.amdgcn.readlane.i32(i32 ${value}, i32 ${lane})`;

// The middle function fills every argument SGPR, keeps as many scalars across its call, and its callee overwrites all it may.
const signature = (convention, name) =>
  `hidden ${convention} i32 @${name}(i32 %x, ${list(SCALARS, (i) => `i32 inreg %p${i}`)})`;
const callOf = (convention, name, x, scalar) =>
  `call ${convention} i32 @${name}(i32 ${x}, ${list(SCALARS, (i) => `i32 inreg ${scalar(i)}`)})`;
const mixIn = (first, scalar) =>
  `  %t0 = add i32 ${first}, 0\n${lines(SCALARS, (i) => `  %m${i} = mul i32 %t${i}, 3\n  %t${i + 1} = add i32 %m${i}, ${scalar(i)}`)}`;
const mixed = (first, scalar) =>
  Array.from({ length: SCALARS }).reduce((sum, _, i) => Math.imul(sum, 3) + scalar(i), first);

const inner = (convention) => `
define ${signature(convention, "inner")} noinline {
  call void asm sideeffect "${Array.from({ length: 28 }, (_, i) => `s_mov_b32 s${36 + i}, 0`).join("\\0A")}", "${list(28, (i) => `~{s${36 + i}}`).replaceAll(" ", "")}"()
${mixIn("%x", (i) => `%p${i}`)}
  ret i32 %t${SCALARS}
}`;

const middle = (convention, callee) => `
define ${signature(convention, "middle")} noinline {
  %called = ${callOf(callee, "inner", "%x", (i) => `%p${SCALARS - 1 - i}`)}
${mixIn("%called", (i) => `%p${i}`)}
  ret i32 %t${SCALARS}
}`;

/** Only a function can call by the graphics convention. */
const outer = (convention) => `
define hidden i32 @outer(i32 %id) noinline {
${lines(SCALARS, (i) => readLane(`%u${i}`, "%id", i))}
  %called = ${callOf(convention, "middle", "%id", (i) => `%u${i}`)}
${mixIn("%called", (i) => `%u${i}`)}
  ret i32 %t${SCALARS}
}`;

const START = kernel("  %result = call i32 @outer(i32 %id)");

const EXPECTED = perLane((id) =>
  mixed(
    mixed(
      mixed(id, (i) => SCALARS - 1 - i),
      (i) => i,
    ),
    (i) => i,
  ),
);

function link(objects) {
  const paths = objects.map((_, index) => scratchPath(`part${index}.o`));
  for (const [index, path] of paths.entries()) writeFileSync(path, objects[index]);
  llvm("ld.lld", ["-shared", ...paths, "-o", scratchPath("linked.hsaco")]);
  return readFileSync(scratchPath("linked.hsaco"));
}

for (const [cpu, features] of [["gfx900"], ["gfx1100", "+wavefrontsize64"]]) {
  test(`the C and graphics conventions call each other on ${cpu}`, () => {
    for (const first of ["ccc", "amdgpu_gfx"]) {
      for (const second of ["ccc", "amdgpu_gfx"]) {
        const source = START + outer(first) + middle(first, second) + inner(second);
        assert.deepEqual(compileAndRun(source, { cpu, features }), EXPECTED, `${first} calls ${second}`);
      }
    }
  });
}

test("wavec and llc call each other by the graphics convention", needsLlvm, () => {
  const GFX = "amdgpu_gfx";
  const ours = (source) => compile(source, { cpu: "gfx900", filetype: "obj", verify: true, maxVgprs: 64 }).output;
  const start = ours(`${START}\ndeclare hidden i32 @outer(i32)`);
  // llc has no such functions under amdhsa, so they get there through assembly.
  const theirs = (source) => {
    const text = String(llc(source, "gfx900", "amdgcn--")).replace(/.*\.(amd_amdgpu_isa|amdgcn_target).*/g, "");
    return llvm("llvm-mc", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj"], text);
  };
  const ends = `${outer(GFX) + inner(GFX)}\ndeclare ${signature(GFX, "middle")}`;
  const between = `${middle(GFX, GFX)}\ndeclare ${signature(GFX, "inner")}`;
  assert.deepEqual(runCode(link([start, ours(ends), theirs(between)])), EXPECTED);
  assert.deepEqual(runCode(link([start, theirs(ends), ours(between)])), EXPECTED);
});

const chain = (flags) => `
declare amdgpu_cs_chain void @next(i32 inreg, i32)
define amdgpu_cs_chain void @step(i32 inreg %s, i32 %v) {
  %last = icmp eq i32 %s, 0
  br i1 %last, label %stop, label %go
go:
  %less = sub i32 %s, 1
  %more = add i32 %v, 2
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.i32.i32(ptr @next, i32 7, i32 inreg %less, i32 %more, i32 ${flags})
  unreachable
stop:
  ret void
}`;

test("a chained shader takes and passes arguments from s0 and v8", () => {
  const code = linesOf(assemblyOf(chain(0), "gfx1100")).join("\n");
  for (const line of [
    /^s_waitcnt/,
    /s_add_i32 s0, s0, -1/,
    /v_add_nc_u32_e32 v\d+, 2, v8/,
    /s_mov_b32 exec_lo, s4\ns_setpc_b64 s\[2:3\]/,
  ])
    assert.match(code, line);
  assertRefused(chain(1), "gfx1201", /dynamic VGPRs/);
});

test("constructors run by priority, and destructors in reverse", () => {
  const entries = [
    [65535, 3],
    [200, 2],
    [9, 1],
  ].map(([priority, digit]) => `{ i32, ptr, ptr } { i32 ${priority}, ptr @f${digit}, ptr null }`);
  // The third to run stores to the address that spells their order, which the emulator reports.
  const logger = (digit) => `define internal void @f${digit}() {
    %old = load i64, ptr addrspace(1) @log
    %shifted = shl i64 %old, 4
    %new = add i64 %shifted, ${digit}
    %isThird = icmp ugt i64 %new, 255
    %spelled = inttoptr i64 %new to ptr addrspace(1)
    %at = select i1 %isThird, ptr addrspace(1) %spelled, ptr addrspace(1) @log
    store i64 %new, ptr addrspace(1) %at
    ret void
  }`;
  for (const [array, kind, order] of [
    ["ctors", "init", /0x123\b/],
    ["dtors", "fini", /0x321\b/],
  ]) {
    const source = `@log = internal addrspace(1) global i64 0
      @llvm.global_${array} = appending global [3 x { i32, ptr, ptr }] [${entries.join(", ")}]
      ${[1, 2, 3].map(logger).join("\n")}`;
    const { output } = compile(source, { cpu: "gfx1100", filetype: "hsaco", verify: true });
    const { findings } = run(output, { kernel: `amdgcn.device.${kind}`, grid: [1], workgroup: [1], args: [] });
    assert.match(findings[0].message, order);
  }
});

test("inline assembly can have its operands in AGPRs and m0", () => {
  const throughAgprs = kernel('  %result = call i32 asm "v_accvgpr_mov_b32 $0, $2 ; $1", "=a,v,a"(i32 0, i32 %id)');
  assert.deepEqual(
    compileAndRun(throughAgprs, { cpu: "gfx942" }),
    perLane((id) => id),
  );
  const throughM0 = kernel('  %result = call i32 asm "v_add_u32 $0, $1, $2", "=v,{m0},v"(i32 5, i32 %id)');
  assert.deepEqual(
    compileAndRun(throughM0, { cpu: "gfx900" }),
    perLane((id) => id + 5),
  );
});
