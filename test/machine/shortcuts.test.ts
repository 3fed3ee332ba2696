// Shorter code for branches, moves and memory. Each kernel must have its form, and give the right dword in each lane.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { compileAndRun, kernel, lines, perLane } from "./support.ts";

const CPUS = ["gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
const LDS = "@lds = addrspace(3) global [4096 x i32] poison, align 16\n";

/** `forms` has, by chip, what its assembly must match. */
function shortcut(name, source, expected, forms) {
  test(name, () => {
    for (const [cpu, form] of Object.entries(forms)) assert.match(compile(source, { cpu }).output, form, cpu);
    for (const cpu of CPUS) assert.deepEqual(compileAndRun(source, { cpu }), perLane(expected), cpu);
  });
}

shortcut(
  "compares that only narrow exec write it",
  `define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = and i32 %id, 1
  %small = icmp ult i32 %id, 9
  %large = icmp ugt i32 %id, 50
  %even = icmp eq i32 %odd, 0
  %outside = or i1 %small, %large
  %skips = or i1 %outside, %even
  br i1 %skips, label %done, label %work
work:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %at
  br label %done
done:
  ret void
}`,
  (id) => (id >= 9 && id <= 50 && id & 1 ? id : 0),
  { gfx900: /v_cmpx/, gfx1030: /v_cmpx.*\n.*v_cmpx/ },
);

shortcut(
  "nested ifs that end together set exec once",
  kernel(`
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %outer = icmp ult i32 %id, 40
  br i1 %outer, label %first, label %done
first:
  store volatile i32 1, ptr addrspace(1) %mine
  %inner = icmp ugt i32 %id, 10
  br i1 %inner, label %second, label %join
second:
  store volatile i32 2, ptr addrspace(1) %mine
  br label %join
join:
  br label %done
done:
  %result = load volatile i32, ptr addrspace(1) %mine`),
  (id) => (id >= 40 ? 0 : id > 10 ? 2 : 1),
  { gfx900: /^(?!.*s_mov_b64 exec.*s_mov_b64 exec)/s },
);

shortcut(
  "two zeros are one 64-bit move",
  LDS +
    kernel(`
  %mine = getelementptr <4 x i32>, ptr addrspace(3) @lds, i32 %id
  %data = insertelement <4 x i32> zeroinitializer, i32 %id, i32 0
  store volatile <4 x i32> %data, ptr addrspace(3) %mine
  %back = load volatile <4 x i32>, ptr addrspace(3) %mine
  %result = call i32 @llvm.vector.reduce.add(<4 x i32> %back)`),
  (id) => id,
  { gfx900: /v_lshrrev_b64 .*, 0, 0/, gfx942: /v_mov_b64/ },
);

for (const [space, base, distance] of [
  [1, "%out", 2],
  [3, "@lds", 1026],
]) {
  shortcut(
    `halves go to and from the upper half of a register, in address space ${space}`,
    LDS +
      kernel(`
  %low = getelementptr i32, ptr addrspace(${space}) ${base}, i32 %id
  %high = getelementptr i8, ptr addrspace(${space}) %low, i32 ${distance}
  %bits = mul i32 %id, 50463233
  %upper = lshr i32 %bits, 16
  %stored = trunc i32 %upper to i16
  store i16 %stored, ptr addrspace(${space}) %low
  fence syncscope("wavefront") seq_cst
  store i16 -7, ptr addrspace(${space}) %high
  fence syncscope("wavefront") seq_cst
  %x = load i16, ptr addrspace(${space}) %high
  %y = load i16, ptr addrspace(${space}) %low
  %one = insertelement <2 x i16> poison, i16 %x, i32 0
  %both = insertelement <2 x i16> %one, i16 %y, i32 1
  %result = bitcast <2 x i16> %both to i32`),
    (id) => (Math.imul(id, 50463233) & 0xffff0000) | 0xfff9,
    { gfx900: /(write|store)\w*d16_hi.*(read|load)\w*d16_hi/s, gfx1201: /store\w*d16_hi.*load\w*d16_hi/s },
  );
}

const fence = `fence syncscope("wavefront") seq_cst`;

shortcut(
  "neighbouring halves are one dword in memory, whether their signs are extended or not",
  LDS +
    kernel(`
  %low = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  %high = getelementptr i8, ptr addrspace(3) %low, i32 2
  %short = trunc i32 %id to i16
  %negative = sub i16 -5, %short
  %large = xor i16 %short, -1
  store i16 %negative, ptr addrspace(3) %low, align 4
  store i16 %large, ptr addrspace(3) %high
  ${fence}
  %y = load i16, ptr addrspace(3) %high
  %x = load i16, ptr addrspace(3) %low, align 4
  %signed = sext i16 %x to i32
  %unsigned = zext i16 %y to i32
  %result = sub i32 %signed, %unsigned`),
  (id) => -5 - id - (0xffff - id),
  { gfx900: /ds_write_b32.*ds_read_b32/s },
);

shortcut(
  "LDS accesses with large offsets get a base that lets them pair",
  LDS +
    kernel(`
  %mine = getelementptr i32, ptr addrspace(3) @lds, i32 %id
${lines(4, (k) => `%p${k} = getelementptr i32, ptr addrspace(3) %mine, i32 ${1001 + 65 * k}`)}
${lines(4, (k) => `%v${k} = shl i32 %id, ${k}\nstore i32 %v${k}, ptr addrspace(3) %p${k}`)}
  ${fence}
${lines(4, (k) => `%x${k} = load i32, ptr addrspace(3) %p${k}`)}
  %first = sub i32 %x3, %x0
  %second = mul i32 %x1, %x2
  %result = xor i32 %first, %second`),
  (id) => (7 * id) ^ (8 * id * id),
  { gfx900: /(ds_write2_b32.*){2}(ds_read2_b32.*){2}/s },
);

const SHIFT_IN_ROWS = 0x111;

for (const [operation, identity, combine] of [
  ["umin", -1, Math.min],
  ["smax", -(2 ** 31), Math.max],
  ["umin", 5, Math.min],
]) {
  const own = (id) => (id * 7) % 23;
  const hasSource = (id) => id % 16 > 0 && id % 32 < 16;
  const folds = identity !== 5;
  shortcut(
    `a DPP move that leaves ${identity} in some lanes ${folds ? "folds into" : "stays before"} ${operation}`,
    kernel(`
  %product = mul i32 %id, 7
  %own = urem i32 %product, 23
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 ${identity}, i32 %own, i32 ${SHIFT_IN_ROWS}, i32 5, i32 15, i1 false)
  %result = call i32 @llvm.${operation}(i32 %own, i32 %other)`),
    (id) => (hasSource(id) ? combine(own(id), own(id - 1)) : folds ? own(id) : combine(own(id), identity)),
    { gfx900: folds ? /v_m(in|ax)_.32_dpp/ : /v_mov_b32_dpp/ },
  );
}

for (const [dwords, form] of [
  [[0], /ds_read_b32 v\d+, v\d+\n/],
  [[2, 3], /ds_read_b64 .* offset:8/],
  [[1, 2], /ds_read_b128/],
]) {
  shortcut(
    `a load of which dwords ${dwords} are used is as narrow as its alignment allows`,
    LDS +
      kernel(`
  %mine = getelementptr <4 x i32>, ptr addrspace(3) @lds, i32 %id
  %data = insertelement <4 x i32> <i32 3, i32 50, i32 poison, i32 7000>, i32 %id, i32 2
  store <4 x i32> %data, ptr addrspace(3) %mine
  ${fence}
  %back = load <4 x i32>, ptr addrspace(3) %mine
  %x = extractelement <4 x i32> %back, i32 ${dwords[0]}
  %y = extractelement <4 x i32> %back, i32 ${dwords.at(-1)}
  %result = add i32 %x, %y`),
    (id) => [3, 50, id, 7000][dwords[0]] + [3, 50, id, 7000][dwords.at(-1)],
    { gfx900: form },
  );
}

shortcut(
  "two halves and the dword after them are one load",
  LDS +
    kernel(`
  %mine = getelementptr <2 x i32>, ptr addrspace(3) @lds, i32 %id
  %data = insertelement <2 x i32> <i32 196615, i32 poison>, i32 %id, i32 1
  store <2 x i32> %data, ptr addrspace(3) %mine
  ${fence}
  %second = getelementptr i8, ptr addrspace(3) %mine, i32 2
  %third = getelementptr i8, ptr addrspace(3) %mine, i32 4
  %x = load i16, ptr addrspace(3) %mine, align 8
  %y = load i16, ptr addrspace(3) %second
  %z = load i32, ptr addrspace(3) %third
  %difference = sub i16 %x, %y
  %wide = zext i16 %difference to i32
  %result = add i32 %wide, %z`),
  (id) => id + 4,
  { gfx900: /ds_read_b64/ },
);

const CHAIN = 12000;

test("a long chain of conditions is inverted without recursion", () => {
  const source = kernel(`
  %all0 = icmp ne i32 %id, 3
${lines(CHAIN, (k) => `%c${k} = icmp ne i32 %id, ${k + 60}\n%all${k + 1} = and i1 %all${k}, %c${k}`)}
  %some = xor i1 %all${CHAIN}, true
  %result = zext i1 %some to i32`);
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx1100" }),
    perLane((id) => Number(id === 3 || id >= 60)),
  );
});
