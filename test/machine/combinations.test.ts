// Small shapes of code, each with every combination of what its parts can be.
import { test } from "node:test";
import { checkOperation } from "../lower/operations.ts";
import { assertGives, kernel, lines } from "./support.ts";

const pairsOf = (list) => list.flatMap((first) => list.map((second) => [first, second]));

const SIGNS = [
  (x) => `bitcast float ${x} to float`,
  (x) => `fneg float ${x}`,
  (x) => `call float @llvm.fabs.f32(float ${x})`,
];

test("nested minima and maxima keep the signs of the inner result and of the operand beside it", () => {
  for (const outer of ["minnum", "maxnum"]) {
    for (const [index, [innerSign, otherSign]] of pairsOf(SIGNS).entries()) {
      const operands = index & 1 ? "float %x, float %y" : "float %y, float %x";
      const code = `%sum = fadd float %a, %b
        %difference = fsub float %a, %c
        %product = fmul float %b, %c
        %inner = call float @llvm.minnum.f32(float %sum, float %difference)
        %x = ${innerSign("%inner")}
        %y = ${otherSign("%product")}
        %r = call float @llvm.${outer}.f32(${operands})`;
      checkOperation(["float", "float", "float"], "float", code);
    }
  }
});

const MEMORIES = {
  1: "getelementptr [2 x i32], ptr addrspace(1) @global, i32 %id",
  3: "getelementptr [2 x i32], ptr addrspace(3) @lds, i32 %id",
  5: "alloca [2 x i32], align 8, addrspace(5)",
};

/** `%own` and `%flat` are one address, which the compiler can't see. */
const withTwoNames = (space, body) => `
@global = internal addrspace(1) global [128 x i32] zeroinitializer, align 8
@lds = addrspace(3) global [128 x i32] poison, align 8
${kernel(`
  %own = ${MEMORIES[space]}
  %cast = addrspacecast ptr addrspace(${space}) %own to ptr
  %flat = call ptr asm "", "=v,0"(ptr %cast)
  %own.next = getelementptr inbounds i32, ptr addrspace(${space}) %own, i32 1
  %flat.next = getelementptr inbounds i32, ptr %flat, i32 1
  store volatile <2 x i32> <i32 100, i32 200>, ptr %flat, align 8
${body}`)}`;

test("neighbours are not merged across an access by the memory's other name", () => {
  for (const space of Object.keys(MEMORIES)) {
    const names = [`ptr addrspace(${space}) %own`, "ptr %flat"];
    for (const [neighbour, between] of [names, names.toReversed()]) {
      const loads = `%first = load i32, ${neighbour}, align 8
        store i32 %id, ${between}.next
        %second = load i32, ${neighbour}.next
        %result = add i32 %first, %second`;
      assertGives(withTwoNames(space, loads), (id) => 100 + id, `loads of ${neighbour}`);
      const stores = `store i32 %id, ${neighbour}, align 8
        %result = load i32, ${between}
        store i32 7, ${neighbour}.next`;
      assertGives(withTwoNames(space, stores), (id) => id, `stores to ${neighbour}`);
    }
  }
});

/** The compares are used before the branches, so they have bits for the lanes of other edges. */
const FLAGS = { true: () => 1, false: () => 0, "%odd": (id) => id & 1, "%high": (id) => (id >> 1) & 1 };

test("a phi of flags takes from each edge only that edge's lanes", () => {
  const edges = pairsOf(Object.keys(FLAGS)).flatMap((pair) => Object.keys(FLAGS).map((last) => [...pair, last]));
  for (const flags of edges) {
    const source = kernel(`
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %odd = trunc i32 %id to i1
  %half = lshr i32 %id, 1
  %high = trunc i32 %half to i1
  %either = xor i1 %odd, %high
  store volatile i1 %either, ptr addrspace(1) %mine
  %leaves = icmp ult i32 %id, 8
  br i1 %leaves, label %join, label %second
second:
  store volatile i32 1, ptr addrspace(1) %mine
  %follows = icmp ult i32 %id, 16
  br i1 %follows, label %join, label %third
third:
  store volatile i32 2, ptr addrspace(1) %mine
  br label %join
join:
  %flag = phi i1 [ ${flags[0]}, %entry ], [ ${flags[1]}, %second ], [ ${flags[2]}, %third ]
  %result = zext i1 %flag to i32`);
    assertGives(source, (id) => FLAGS[flags[Math.min(id >> 3, 2)]](id), flags.join());
  }
});

const permutationsOf = (list) =>
  list.length === 0
    ? [[]]
    : list.flatMap((first) => permutationsOf(list.filter((each) => each !== first)).map((rest) => [first, ...rest]));

test("lanes that branch ahead exchange their values without disturbing those that stay", () => {
  const NAMES = ["%a", "%b", "%c"];
  for (const order of permutationsOf([0, 1, 2])) {
    for (const kept of [0, 1, 2]) {
      // The lanes that stay need one value, and make the others afresh.
      const stays = (at) => (at === kept ? NAMES[at] : `%fresh${at}`);
      // Two edges agree, which settles the registers of the phis.
      const inputs = (at) =>
        `[ ${NAMES[at]}, %entry ], [ ${NAMES[at]}, %again ], [ ${NAMES[order[at]]}, %exchange ], [ ${stays(at)}, %stay ]`;
      const source = kernel(`
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
${lines(3, (at) => `  ${NAMES[at]} = call i32 asm sideeffect "v_xor_b32 $0, ${20 * at + 1}, $1", "=v,v"(i32 %id)`)}
  %first = icmp ult i32 %id, 4
  br i1 %first, label %join, label %again
again:
  store volatile i32 0, ptr addrspace(1) %mine
  %follows = icmp ult i32 %id, 8
  br i1 %follows, label %join, label %exchange
exchange:
  store volatile i32 0, ptr addrspace(1) %mine
  %exchanges = icmp ult i32 %id, 16
  br i1 %exchanges, label %join, label %stay
stay:
${lines(3, (at) => (at === kept ? "" : `  %fresh${at} = load volatile i32, ptr addrspace(1) %mine`))}
  br label %join
join:
${lines(3, (at) => `  %v${at} = phi i32 ${inputs(at)}`)}
  %second = shl i32 %v1, 8
  %third = shl i32 %v2, 16
  %both = xor i32 %v0, %second
  %result = xor i32 %both, %third`);
      const expected = (id) => {
        const value = (at) => id ^ (20 * at + 1);
        const [x, y, z] = order.map((from, at) =>
          id >> 3 === 1 ? value(from) : id < 8 || at === kept ? value(at) : 0,
        );
        return x ^ (y << 8) ^ (z << 16);
      };
      assertGives(source, expected, `${order}, keeping ${kept}`);
    }
  }
});
