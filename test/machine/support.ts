import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { compile, run } from "../../src/index.ts";
import { llvm, scratchPath } from "../support/environment.ts";

export const CHIPS = ["gfx900", "gfx1100"];

export const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Runs `@k(out)` of a code object on one work-group, and returns each work-item's dword. */
export function runCode(codeObject, size = 64) {
  const launch = { kernel: "k", grid: [size], workgroup: [size], args: [{ buffer: "u32", count: size }] };
  const { buffers, findings } = run(codeObject, launch);
  assert.deepEqual(findings, []);
  return [...new Uint32Array(buffers[0].slice().buffer)];
}

/** Links objects into a code object or, with "-r", into one object. */
export function link(objects, kind = "-shared") {
  const paths = objects.map((_, index) => scratchPath(`part${index}.o`));
  for (const [index, path] of paths.entries()) writeFileSync(path, objects[index]);
  llvm("ld.lld", [kind, ...paths, "-o", scratchPath("mixed.hsaco")]);
  return readFileSync(scratchPath("mixed.hsaco"));
}

export const compileAndRun = (source, options) =>
  runCode(compile(source, { filetype: "hsaco", verify: true, ...options }).output);

/** A kernel whose body has `%id`, and defines `%result`. */
export const kernel = (body) => `
define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
${body}
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}`;

export const perLane = (value) => Array.from({ length: 64 }, (_, id) => value(id) >>> 0);

/** On each of `CHIPS`, each work-item of `source` must give `expected` of its id. */
export function assertGives(source, expected, what) {
  for (const cpu of CHIPS) assert.deepEqual(compileAndRun(source, { cpu }), perLane(expected), `${what} on ${cpu}`);
}

export const llcObject = (source, cpu, ...flags) =>
  llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", ...flags], source);

export const wavecObject = (source, cpu) => compile(source, { cpu, filetype: "obj", verify: true }).output;
