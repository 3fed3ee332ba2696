// Small programs for faults that random ones found.
import assert from "node:assert/strict";
import { test } from "node:test";
import { uniformity } from "../../src/index.ts";
import { CHIPS, compileAndRun, kernel, perLane } from "./support.ts";

const LAGGING_PHI = kernel(`
  br label %loop
loop:
  %first = phi i32 [ %id, %entry ], [ 7, %loop ]
  %second = phi i32 [ 41, %entry ], [ %first, %loop ]
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %trip, 1
  %again = icmp eq i32 %trip, 0
  br i1 %again, label %loop, label %done
done:
  %result = add i32 %second, 1`);

test("a phi that takes an earlier divergent phi of its block is divergent", () => {
  assert.match(JSON.stringify(uniformity(LAGGING_PHI)), /"%second = phi[^}]*"divergent":true/);
  assert.deepEqual(
    compileAndRun(LAGGING_PHI, { cpu: "gfx900", optimize: 0 }),
    perLane((id) => id + 1),
  );
});

test("a bfloat fma rounds once, even where its addend only breaks a tie", () => {
  // 1.5 times 129/128 lies halfway between 0x3FC1 and 0x3FC2.
  const source = kernel(`
  %sign = shl i32 %id, 15
  %tiny = or i32 %sign, 256
  %bits = trunc i32 %tiny to i16
  %addend = bitcast i16 %bits to bfloat
  %sum = call bfloat @llvm.fma.bf16(bfloat 0xR3FC0, bfloat 0xR3F81, bfloat %addend)
  %rounded = bitcast bfloat %sum to i16
  %result = zext i16 %rounded to i32`);
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx900" }),
    perLane((id) => (id & 1 ? 0x3fc1 : 0x3fc2)),
  );
});

test("a funnel shift by an amount that turns out constant takes it modulo 32", () => {
  const source = kernel(`
  br label %loop
loop:
  %x = phi i32 [ 8191, %entry ], [ %result, %again ]
  %result = call i32 @llvm.fshl.i32(i32 %x, i32 0, i32 %x)
  br i1 false, label %again, label %done
again:
  br label %loop
done:`);
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx900", optimize: 0 }),
    perLane(() => 0x80000000),
  );
});

for (const cpu of CHIPS) {
  test(`no address is formed between a compare and its selects on ${cpu}`, () => {
    const source = `@table = internal addrspace(4) constant [2 x i32] [i32 5, i32 6]\n${kernel(`
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %dispatch = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %loaded = load i32, ptr addrspace(4) %dispatch, align 4
  %isFirst = icmp ult i32 %group, %loaded
  %constant = select i1 %isFirst, i32 2048, i32 4096
  %other = icmp eq i32 %group, 0
  %picked = select i1 %other, i32 3000, i32 5000
  %mixed = select i1 %other, i32 %constant, i32 %loaded
  %slot = getelementptr i32, ptr addrspace(4) @table, i32 %group
  %entry0 = load i32, ptr addrspace(4) %slot, align 4
  %sum = add i32 %picked, %mixed
  %result = add i32 %sum, %entry0`)}`;
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane(() => 3000 + 2048 + 5),
    );
  });

  test(`a scalar from a divergent loop is each lane's own, twice in one store, on ${cpu}`, () => {
    const source = `@pairs = internal addrspace(3) global [64 x <2 x i32>] poison\n${kernel(`
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, %id
  br i1 %again, label %loop, label %done
done:
  %half = insertelement <2 x i32> poison, i32 %next, i32 0
  %both = insertelement <2 x i32> %half, i32 %next, i32 1
  %pair = getelementptr <2 x i32>, ptr addrspace(3) @pairs, i32 %id
  store volatile <2 x i32> %both, ptr addrspace(3) %pair
  %second = getelementptr i32, ptr addrspace(3) %pair, i32 1
  %result = load volatile i32, ptr addrspace(3) %second`)}`;
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => id + 1),
    );
  });

  test(`a tied operand of inline assembly keeps clear of its clobbers on ${cpu}`, () => {
    const clobbers = [0, 1, 2, 3].map((index) => `~{v${index}}`).join(",");
    const source = kernel(`
  %wide = zext i32 %id to i64
  %kept = call i64 asm "v_mov_b32 v0, 0\\0Av_mov_b32 v1, 0\\0Av_mov_b32 v2, 0", "=v,0,${clobbers}"(i64 %wide)
  %result = trunc i64 %kept to i32`);
    assert.deepEqual(
      compileAndRun(source, { cpu }),
      perLane((id) => id),
    );
  });
}

test("an alloca that holds an empty array is promoted", () => {
  const source = kernel(`
  %slot = alloca [0 x i32], addrspace(5)
  store [0 x i32] poison, ptr addrspace(5) %slot
  %empty = load [0 x i32], ptr addrspace(5) %slot
  store [0 x i32] %empty, ptr addrspace(1) %out
  %result = add i32 %id, 1`);
  assert.deepEqual(
    compileAndRun(source, { cpu: "gfx900" }),
    perLane((id) => id + 1),
  );
});

// On gfx8, m0 must be -1 for each LDS access.
const withLds = (body) =>
  `@lds = internal addrspace(3) global [64 x i32] poison\n${kernel(`
  %own = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  store volatile i32 %id, ptr addrspace(3) %own
${body}
  %kept = load volatile i32, ptr addrspace(3) %own
  %result = add i32 %kept, %found`)}`;

const USERS_OF_M0 = {
  "an output of inline assembly": [`%found = call i32 asm "s_mov_b32 $0, 4", "={m0}"()`, () => 4],
  "a clobber that the text doesn't name": [
    `%found = call i32 asm sideeffect "s_set_gpr_idx_idx 0\\0As_mov_b32 $0, 4", "=s,~{m0}"()`,
    () => 4,
  ],
  "a named register": [
    `call void @llvm.write_register.i32(metadata !{!"m0"}, i32 4)
  %found = call i32 @llvm.read_register.i32(metadata !{!"m0"})`,
    () => 4,
  ],
  "the lane of a 64-bit writelane": [
    `%group = call i32 @llvm.amdgcn.workgroup.id.x()
  %wide = call i64 @llvm.amdgcn.writelane.i64(i64 u0x500000001, i32 %group, i64 0)
  %high = lshr i64 %wide, 32
  %sum = add i64 %wide, %high
  %found = trunc i64 %sum to i32`,
    (id) => (id === 0 ? 6 : 0),
  ],
};

for (const [name, [body, found]] of Object.entries(USERS_OF_M0)) {
  test(`m0 holds ${name}, and then bounds LDS again`, () => {
    assert.deepEqual(
      compileAndRun(withLds(body), { cpu: "gfx803" }),
      perLane((id) => id + found(id)),
    );
  });
}

test("a repeated statement of inline assembly gets each call's own operands", () => {
  const multiplyAdd = (result, left, right) =>
    `%${result} = call i32 asm sideeffect "V_MAD_U32_U24 $0, $1, 3, $2 ; note", "=v,v,v"(i32 %${left}, i32 %${right})`;
  const shift = (result, value, amount) =>
    `%${result} = call i32 asm "v_lshlrev_b32 $0, $2, $1", "=v,v,i"(i32 %${value}, i32 ${amount})`;
  const body = [
    multiplyAdd("a", "id", "id"),
    multiplyAdd("b", "a", "id"),
    multiplyAdd("c", "id", "b"),
    shift("d", "c", 1),
    shift("e", "a", 2),
    multiplyAdd("result", "d", "e"),
  ];
  const expected = perLane((id) => (3 * 2 * 16 + 4 * 4) * id);
  for (const cpu of CHIPS) assert.deepEqual(compileAndRun(kernel(body.join("\n")), { cpu }), expected);
});

for (const [cpu, bits, mask] of [
  ["gfx1100", 32, 0x1005n],
  ["gfx1100", 32, 5n],
  ["gfx900", 64, 5n],
  ["gfx900", 64, 0x1005n << 32n],
  ["gfx900", 64, 0xffffffffn],
]) {
  test(`the inverse ballot of ${mask} holds just those lanes on ${cpu}`, () => {
    const source = kernel(`
  %listed = call i1 @llvm.amdgcn.inverse.ballot.i${bits}(i${bits} ${mask})
  %selected = select i1 %listed, i32 10, i32 20
  %one = zext i1 %listed to i32
  br i1 %listed, label %then, label %join
then:
  store volatile i32 0, ptr addrspace(1) @spare
  br label %join
join:
  %branched = phi i32 [ 100, %then ], [ 200, %entry ]
  %sum = add i32 %selected, %one
  %result = add i32 %sum, %branched`);
    assert.deepEqual(
      compileAndRun(`@spare = addrspace(1) global i32 0\n${source}`, { cpu }),
      perLane((id) => ((mask >> BigInt(id % bits)) & 1n ? 111 : 220)),
    );
  });
}

for (const [cpu, bits] of [
  ["gfx1100", 32],
  ["gfx900", 64],
]) {
  test(`a condition and its ballot both leave a divergent loop on ${cpu}`, () => {
    const source = kernel(`
  %last = and i32 %id, 2
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %trip, 2
  %sum = add i32 %id, %trip
  %odd = trunc i32 %sum to i1
  %ballot = call i${bits} @llvm.amdgcn.ballot.i${bits}(i1 %odd)
  %again = icmp ult i32 %trip, %last
  br i1 %again, label %loop, label %done
done:
  %byte = trunc i${bits} %ballot to i8
  %lanes = zext i8 %byte to i32
  %result = select i1 %odd, i32 %lanes, i32 7`);
    const expected = perLane((id) => [7, 0xaa, 7, 0x88][id % 4]);
    for (const optimize of [0, 2]) assert.deepEqual(compileAndRun(source, { cpu, optimize }), expected);
  });
}
