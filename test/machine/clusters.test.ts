import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { lines } from "./support.ts";

const GRID = [4, 2, 6];
const GROUPS = Array.from({ length: 48 }, (_, group) => [group % 4, (group >> 2) % 2, group >> 3]);
const axes = (name) => ["x", "y", "z"].map((axis) => `${name}.${axis}`);
const WORKGROUP_IDS = axes("workgroup.id");
const CLUSTER_IDS = [
  ...["cluster.id", "cluster.workgroup.id", "cluster.workgroup.max.id"].flatMap(axes),
  ...["cluster.workgroup.flat.id", "cluster.workgroup.max.flat.id"],
];

/** Each work-group stores these intrinsics' values, which a callee reads, at the place that the kernel's ids give. */
const moduleOf = (names, kernelAttribute, calleeAttribute) => `
target triple = "amdgcn-amd-amdhsa"
define internal void @report(ptr addrspace(1) %row) noinline ${calleeAttribute} {
${lines(
  names.length,
  (i) => `  %v${i} = call i32 @llvm.amdgcn.${names[i]}()
  %at${i} = getelementptr i32, ptr addrspace(1) %row, i32 ${i}
  store i32 %v${i}, ptr addrspace(1) %at${i}`,
)}
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) ${kernelAttribute} {
${lines(3, (axis) => `  %id${axis} = call i32 @llvm.amdgcn.${WORKGROUP_IDS[axis]}()`)}
  %row = getelementptr [2 x [4 x [${names.length} x i32]]], ptr addrspace(1) %out, i32 %id2, i32 %id1, i32 %id0
  call void @report(ptr addrspace(1) %row)
  ret void
}`;

function launch(object, columns, grid = GRID) {
  const args = [{ buffer: "u32", count: GROUPS.length * columns }];
  const { buffers, findings } = run(object, { kernel: "k", grid, workgroup: [1, 1, 1], args });
  assert.deepEqual(findings, []);
  return [...new Uint32Array(buffers[0].buffer)];
}

const dims = (sizes) => `"amdgpu-cluster-dims"="${sizes}"`;
const withWavec = (source) => compile(source, { cpu: "gfx1250", filetype: "hsaco", verify: true }).output;
const withLlc = (source) => llvm("llc", ["-mcpu=gfx1250", "-filetype=obj"], source);

for (const [compiler, build, options] of [
  ["wavec", withWavec, {}],
  ["llc", withLlc, needsLlvm],
]) {
  test(`${compiler}: a work-group's id is the same with and without clusters`, options, () => {
    for (const [kernel, callee] of [
      ["", ""],
      [dims("0,0,0"), dims("0,0,0")],
      [dims("2,1,3"), ""],
      [dims("2,2,3"), dims("1024,1024,1024")],
      [dims("4,2,2"), dims("4,2,2")],
    ]) {
      assert.deepEqual(launch(build(moduleOf(WORKGROUP_IDS, kernel, callee)), 3), GROUPS.flat(), `${kernel} ${callee}`);
    }
  });

  test(`${compiler}: a work-group knows its cluster and its place there`, options, () => {
    const expected = GROUPS.flatMap(([x, y, z]) => [
      ...[x >> 1, 0, Math.floor(z / 3), x % 2, y, z % 3],
      ...[1, 1, 2, (x % 2) + 2 * y + 4 * (z % 3), 11],
    ]);
    assert.deepEqual(launch(build(moduleOf(CLUSTER_IDS, dims("2,2,3"), "")), CLUSTER_IDS.length), expected);
  });
}

test("a grid that is not made of whole clusters is refused", () => {
  const object = withWavec(moduleOf(WORKGROUP_IDS, dims("2,1,3"), ""));
  assert.throws(() => launch(object, 3, [4, 2, 5]), /4,2,5 work-groups; k requires whole clusters of 2,1,3/);
});
