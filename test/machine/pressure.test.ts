import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { compileAndRun, kernel, lines, perLane } from "./support.ts";

const count = (assembly, pattern) => assembly.match(pattern)?.length ?? 0;
const hashOf = (values) => values.reduce((hash, value) => (Math.imul(hash, 31) + value) | 0, 0);

/** Defines `%result` as the hash of `length` values. */
const hashing = (length, value) => `
  %h0 = add i32 0, 0
${lines(length, (i) => `  %hm${i} = mul i32 %h${i}, 31\n  %h${i + 1} = add i32 %hm${i}, ${value(i)}`)}
  %result = add i32 %h${length}, 0`;

/** Each lane's own `dwords` of LDS at `%own`, of which dword i holds its id plus i. */
const withLds = (dwords, body) =>
  `@lds = addrspace(3) global [${64 * dwords} x i32] poison, align 16\n${kernel(`
  %own = getelementptr [${dwords} x i32], ptr addrspace(3) @lds, i32 %id
${lines(dwords, (i) => `  %p${i} = getelementptr i32, ptr addrspace(3) %own, i32 ${i}\n  %f${i} = add i32 %id, ${i}`)}
${lines(dwords, (i) => `  store i32 %f${i}, ptr addrspace(3) %p${i}`)}
  call void asm sideeffect "", "~{memory}"()
${body}`)}`;

for (const cpu of ["gfx942", "gfx1100"]) {
  test(`tuples spill and reload whole on ${cpu}`, () => {
    const source = withLds(
      128,
      `${lines(32, (i) => `  %q${i} = load volatile <4 x i32>, ptr addrspace(3) %p${4 * i}, align 16`)}
  call void asm sideeffect "", "~{memory}"()
${lines(128, (i) => `  %e${i} = extractelement <4 x i32> %q${i >> 2}, i32 ${i & 3}`)}
${hashing(128, (i) => `%e${i}`)}`,
    );
    const options = { cpu, maxVgprs: 64 };
    const expected = perLane((id) => hashOf(Array.from({ length: 128 }, (_, i) => id + i)));
    assert.deepEqual(compileAndRun(source, options), expected);
    const { output, functions } = compile(source, options);
    assert.ok(functions[0].spilledVgprs >= 64);
    assert.ok(count(output, /scratch_/g) < functions[0].spilledVgprs * 0.75);
  });
}

test("a product that is written sum by sum does not spill", () => {
  const [size, depth] = [3, 20];
  const at = (row, k) => row * depth + k;
  const sum = (n) =>
    lines(depth, (k) => {
      const product = `mul i32 %l${at(n % size, k)}, %l${at(size + Math.floor(n / size), k)}`;
      return `  %m${n}.${k} = ${product}\n  %s${n}.${k + 1} = xor i32 ${k ? `%s${n}.${k}` : "%id"}, %m${n}.${k}`;
    });
  const dwords = 2 * size * depth;
  const source = withLds(
    dwords,
    `${lines(dwords, (i) => `  %l${i} = load i32, ptr addrspace(3) %p${i}`)}
${lines(size * size, sum)}
${hashing(size * size, (n) => `%s${n}.${depth}`)}`,
  );
  const sumOf = (id, n) => {
    let value = id;
    for (let k = 0; k < depth; k++) value ^= (id + at(n % size, k)) * (id + at(size + Math.floor(n / size), k));
    return value;
  };
  const options = { cpu: "gfx1100", maxVgprs: 64 };
  const expected = perLane((id) => hashOf(Array.from({ length: size * size }, (_, n) => sumOf(id, n))));
  assert.deepEqual(compileAndRun(source, options), expected);
  assert.equal(compile(source, options).functions[0].spilledVgprs, 0);
});

test("offsets that a loop uses are made again, not spilled", () => {
  const source = kernel(`
${lines(40, (i) => `  %x${i} = xor i32 %id, ${100 + i}`)}
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a0 = phi i32 [ 0, %entry ], [ %a40, %loop ]
${lines(40, (i) => `  %m${i} = mul i32 %a${i}, %x${i}\n  %a${i + 1} = add i32 %m${i}, 1`)}
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, %id
  br i1 %again, label %loop, label %done
done:
  %result = add i32 %a40, 0`);
  const expected = perLane((id) => {
    let value = 0;
    for (let step = 0; step < 40 * (id + 1); step++) value = Math.imul(value, id ^ (100 + (step % 40))) + 1;
    return value;
  });
  const options = { cpu: "gfx900", maxVgprs: 24 };
  assert.deepEqual(compileAndRun(source, options), expected);
  assert.equal(compile(source, options).functions[0].spilledVgprs, 0);
});

test("independent loads all start before the first wait, though parts of them are unused", () => {
  const load = (i) => `  %i${i} = xor i32 %id, ${i}
  %p${i} = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %i${i}
  %q${i} = load <4 x i32>, ptr addrspace(1) %p${i}
  %x${i} = extractelement <4 x i32> %q${i}, i32 0
  %w${i} = extractelement <4 x i32> %q${i}, i32 3
  %d${i} = sub i32 %x${i}, %w${i}`;
  const { output } = compile(kernel(`${lines(6, load)}\n${hashing(6, (i) => `%d${i}`)}`), { cpu: "gfx1100" });
  assert.ok(output.lastIndexOf("global_load") < output.indexOf("vmcnt"));
});

for (const [what, step] of Object.entries({ invariants: 0, phis: 5 })) {
  test(`a loop's spilled ${what} outlast the spills that come after their last use in a trip`, () => {
    const length = 24;
    const load = (name, i) => `  %${name}${i} = load volatile i32, ptr addrspace(3) %p${i}`;
    const store = (name, i) => `  store volatile i32 %${name}${i}, ptr addrspace(3) %p${i}`;
    const source = withLds(
      2 * length,
      `${lines(length, (i) => load("first", i))}
  br label %test
test:
${lines(length, (i) => `  %kept${i} = phi i32 [ %first${i}, %entry ], [ %${step ? "new" : "kept"}${i}, %body ]`)}
  %trip = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %trip, 200
  br i1 %more, label %body, label %done
body:
${lines(length, (i) => `  %new${i} = add i32 %kept${i}, ${step}\n${store("new", i)}`)}
${lines(length, (i) => load("passing", length + i))}
${lines(length, (i) => store("passing", length + i))}
  %step = call i32 asm "", "=s,0"(i32 100)
  %next = add i32 %trip, %step
  br label %test
done:
${lines(length, (i) => load("last", i))}
${hashing(length, (i) => `%last${i}`)}`,
    );
    const expected = perLane((id) => hashOf(Array.from({ length }, (_, i) => id + i + 2 * step)));
    for (const cpu of ["gfx900", "gfx1100"]) {
      const options = { cpu, maxVgprs: 16 };
      assert.ok(compile(source, options).functions[0].spilledVgprs > length);
      assert.deepEqual(compileAndRun(source, options), expected, cpu);
    }
  });
}

test("a function that only small work-groups call has their registers", () => {
  const spillsOf = (linkage, sizes, rest = "") => {
    const callee = `define ${linkage} i32 @f(ptr addrspace(1) %p) noinline {
      ${lines(100, (i) => `%l${i} = load volatile i32, ptr addrspace(1) %p`)}
      ${hashing(100, (i) => `%l${99 - i}`)}
      ret i32 %result
    }`;
    const caller = (size) => `define amdgpu_kernel void @k${size}(ptr addrspace(1) %p)
        "amdgpu-flat-work-group-size"="1,${size}" {
      %x = call i32 @f(ptr addrspace(1) %p)
      store i32 %x, ptr addrspace(1) %p
      ret void
    }`;
    return compile([callee, ...sizes.map(caller), rest].join("\n"), { cpu: "gfx900" }).functions[0].spilledVgprs;
  };
  assert.equal(spillsOf("internal", [64, 256]), 0);
  assert.ok(spillsOf("internal", [256, 1024]) > 0);
  assert.ok(spillsOf("", [256]) > 0);
  assert.ok(spillsOf("internal", [256], "@other = alias i32 (ptr addrspace(1)), ptr @f") > 0);
});

test("LDS accesses that a store keeps apart get no base of their own", () => {
  const step = (i) => `%far${i} = getelementptr i32, ptr addrspace(3) %from, i32 ${i + 1}
    %x${i} = load i32, ptr addrspace(3) %far${i}
    store i32 %x${i}, ptr addrspace(3) %to`;
  const source = `define void @f(ptr addrspace(3) %from, ptr addrspace(3) %to) {\n${lines(12, step)}\nret void\n}`;
  assert.equal(count(compile(source, { cpu: "gfx1100" }).output, /v_add/g), 0);
});

test("LDS loads join their neighbours before they pair", () => {
  const load = (i) => `%at${i} = getelementptr i32, ptr addrspace(3) %from, i32 ${(i >> 1) + 16 * (i & 1)}
    %x${i} = load i32, ptr addrspace(3) %at${i}, align ${i < 2 ? 16 : 4}`;
  const source = `define i32 @f(ptr addrspace(3) %from) {
    ${lines(8, load)}
    ${hashing(8, (i) => `%x${i}`)}
    ret i32 %result
  }`;
  assert.deepEqual(compile(source, { cpu: "gfx1100" }).output.match(/ds_\w+/g), ["ds_load_b128", "ds_load_b128"]);
});

test("independent permutes wait together", () => {
  const permute = (i) => `%own${i} = add i32 %x, ${i}
    %other${i} = call i32 @llvm.amdgcn.ds.bpermute(i32 %lane, i32 %own${i})
    %sum${i} = mul i32 %own${i}, %other${i}`;
  const source = `define i32 @f(i32 %lane, i32 %x) {
    ${lines(4, permute)}
    ${hashing(4, (i) => `%sum${i}`)}
    ret i32 %result
  }`;
  const order = compile(source, { cpu: "gfx900" }).output.match(/ds_bpermute|v_mul_lo/g);
  assert.equal(order.lastIndexOf("ds_bpermute"), 3);
});
