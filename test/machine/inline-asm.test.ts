import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import {
  assertGives,
  compileAndRun,
  kernel,
  lines,
  link,
  llcObject,
  perLane,
  runCode,
  wavecObject,
} from "./support.ts";

const list = (count, item) => lines(count, item).split("\n");

for (const cpu of ["gfx90a", "gfx942", "gfx950"]) {
  test(`a callee gives llc's code its AGPRs back on ${cpu}`, needsLlvm, () => {
    const callee = `define hidden i32 @f(i32 %x) {
  %tiles = call { <32 x i32>, <32 x i32> } asm sideeffect "v_accvgpr_write_b32 a40, 1\\0Av_accvgpr_write_b32 a63, $2", "=a,=a,v"(i32 %x)
  %second = extractvalue { <32 x i32>, <32 x i32> } %tiles, 1
  %last = extractelement <32 x i32> %second, i32 31
  %y = call i32 asm sideeffect "v_accvgpr_mov_b32 $0, $1", "=a,{a255}"(i32 %last)
  ret i32 %y
}`;
    const caller = `declare hidden i32 @f(i32)\n${kernel(`
  %a = call i32 asm sideeffect "v_accvgpr_write_b32 $0, $1", "={a40},v,~{v63},~{s95}"(i32 %id)
  %b = call i32 asm sideeffect "v_accvgpr_write_b32 $0, 7", "={a255}"()
  %twice = shl i32 %id, 8
  %c = call i32 @f(i32 %twice)
  %kept = call i32 asm sideeffect "v_accvgpr_read_b32 $0, $1", "=v,{a40}"(i32 %a)
  %seven = call i32 asm sideeffect "v_accvgpr_read_b32 $0, $1", "=v,{a255}"(i32 %b)
  %sum = add i32 %kept, %seven
  %result = add i32 %sum, %c`)}`.replace('"1,64"', '"1,64" "amdgpu-agpr-alloc"="256"');
    const expected = perLane((id) => id * 257 + 7);
    assert.deepEqual(runCode(link([llcObject(caller, cpu), wavecObject(callee, cpu)])), expected);
    assert.deepEqual(runCode(link([wavecObject(caller, cpu), wavecObject(callee, cpu)])), expected);
  });
}

test("the AGPRs of assembly leave room for the VGPRs that other assembly names", () => {
  const source = kernel(`
  %a = call i32 asm sideeffect "v_not_b32 $0, $1", "={v120},v"(i32 %id)
  %result = call i32 asm sideeffect "v_accvgpr_write_b32 $0, $1", "={a63},v"(i32 %a)`).replace("1,64", "1,1024");
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx90a" }),
    perLane((id) => ~id),
  );
});

/** Code that needs its stack before and after `middle`, which turns the scalar `%in` into `%got`. */
const aroundStack = (middle) => `
  %slot = alloca i32, addrspace(5)
  store volatile i32 %id, ptr addrspace(5) %slot
  %in = call i32 asm "s_mov_b32 $0, 5", "=s"()
  ${middle}
  %back = load volatile i32, ptr addrspace(5) %slot
  %both = add i32 %back, %in
  %result = add i32 %both, %got`;

const PLACES = {
  kernel,
  function: (body) =>
    `${kernel("%result = call i32 @f(i32 %id)")}\ndefine i32 @f(i32 %id) noinline {${body}\n ret i32 %result\n}`,
  "graphics function": (body) => PLACES.function(body).replaceAll("i32 @f", "amdgpu_gfx i32 @f"),
};

for (const [place, wrap] of Object.entries(PLACES)) {
  test(`assembly in a ${place} can name the SGPRs that wavec reserves`, () => {
    for (const first of [0, 2, 28, 32, 34, 100]) {
      const [a, b] = [`s${first}`, `s${first + 1}`];
      const middle = `%got = call i32 asm "s_mov_b32 ${b}, 3\\0As_mul_i32 $0, $1, ${b}", "={${a}},0,~{${b}}"(i32 %in)`;
      assertGives(wrap(aroundStack(middle)), (id) => id + 20, a);
    }
  });

  test(`an operand in a ${place} can lie across reserved SGPRs`, () => {
    const middle = `%wide = insertelement <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>, i32 %in, i32 0
  %new = call <8 x i32> asm "s_add_u32 s33, s28, s35\\0As_add_u32 s33, s33, s32", "={s[28:35]},{s[28:35]},~{scc}"(<8 x i32> %wide)
  %got = extractelement <8 x i32> %new, i32 5`;
    assertGives(wrap(aroundStack(middle)), (id) => id + 5 + 16, place);
  });

  test(`assembly in a ${place} can overwrite every SGPR`, () => {
    const text = list(102, (index) => `s_mov_b32 s${index}, 9`).join("\\0A");
    const clobbers = list(102, (index) => `~{s${index}}`);
    const middle = `%got = call i32 asm sideeffect "${text}\\0Av_mov_b32 $0, s101", "=v,${clobbers}"()`;
    assertGives(wrap(aroundStack(middle)), (id) => id + 14, place);
  });
}

const LIKE_LLC = {
  "several letters": [
    `%a = call i32 asm "v_add_nc_u32 $0, $1, $2", "=vs,vi,vs"(i32 1000, i32 %id)
  %result = call i32 asm "v_add_nc_u32 $0, $1, $2", "=v,sI,v"(i32 3000, i32 %a)`,
    (id) => id + 4000,
  ],
  alternatives: [`%result = call i32 asm "v_sub_nc_u32 $0, $1, $2", "=v|v,i|s,v|v"(i32 99, i32 %id)`, (id) => 99 - id],
  "any operand": [`%result = call i32 asm "v_lshlrev_b32 $0, $1, $2", "=v,X,v"(i32 3, i32 %id)`, (id) => id << 3],
  "indirect outputs": [
    `%slot = alloca i32, addrspace(5)
  %a = call i32 asm "v_not_b32 $0, $2\\0Av_lshlrev_b32 $1, 4, $2", "=*&v,=v,v"(ptr addrspace(5) elementtype(i32) %slot, i32 %id)
  %b = load i32, ptr addrspace(5) %slot
  %result = xor i32 %a, %b`,
    (id) => ~id ^ (id << 4),
  ],
  "halves of a VGPR": [
    `%short = trunc i32 %id to i16
  %pair = call { i16, i16 } asm "v_alignbit_b32 v1, v2, v2, 16", "={v1.h},={v1.l},{v2.l},{v2.h}"(i16 %short, i16 -3)
  %high = extractvalue { i16, i16 } %pair, 0
  %low = extractvalue { i16, i16 } %pair, 1
  %product = mul i16 %high, 5
  %sum = add i16 %product, %low
  %result = sext i16 %sum to i32`,
    (id) => 5 * id - 3,
  ],
  "bits in named registers": [
    `%odd = trunc i32 %id to i1
  %bits = call { i1, i1 } asm "v_add_nc_u32 $0, 5, $2\\0As_mov_b32 $1, 3", "={v3},={s4},{v2}"(i1 %odd)
  %even = extractvalue { i1, i1 } %bits, 0
  %set = extractvalue { i1, i1 } %bits, 1
  %clear = call i1 asm "s_mov_b32 $0, -2", "={s5}"()
  %a = select i1 %even, i32 1, i32 0
  %b = select i1 %set, i32 %a, i32 50
  %result = select i1 %clear, i32 60, i32 %b`,
    (id) => ~id & 1,
  ],
};

for (const [name, [body, expected]] of Object.entries(LIKE_LLC)) {
  const source = kernel(body);
  test(`constraints: ${name}`, () => assert.deepEqual(compileAndRun(source, { cpu: "gfx1100" }), perLane(expected)));
  test(`constraints, with llc and from bitcode: ${name}`, needsLlvm, () => {
    assert.deepEqual(runCode(link([llcObject(source, "gfx1100")])), perLane(expected));
    assert.deepEqual(compileAndRun(llvm("llvm-as", [], source), { cpu: "gfx1100" }), perLane(expected));
  });
}

test("a value that differs between lanes takes the choice that can hold it", () => {
  for (const constraints of ["=v,sv", "=v|v,s|v", "=v,X"])
    assertGives(
      kernel(`%result = call i32 asm "v_not_b32 $0, $1", "${constraints}"(i32 %id)`),
      (id) => ~id,
      constraints,
    );
});

test("a half is spelt as a half", () => {
  const source = kernel(`%half = call i16 asm "v_mov_b16 $0, $1", "={v1.h},{v2.l}"(i16 7)
  %result = zext i16 %half to i32`);
  assert.match(compile(source, { cpu: "gfx1100" }).output, /v_mov_b16\S* v1.h, v2.l/);
});
