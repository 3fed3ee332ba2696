import assert from "node:assert/strict";
import { judge } from "../random/trial.ts";
import { wavec } from "../random/wavec.ts";

export const WORDS = 256;
const data = Array.from({ length: 8 * WORDS }, (_, i) => Math.imul(i + 1, 0x9e3779b1) >>> 0);
export const launch = { kernel: "k", grid: [8], workgroup: [8], args: [{ buffer: "u32", data }] };

/** Each of eight work-items has 1 KiB at `%p`, whose first dword is `%n`. */
export const kernel = (code) => `define amdgpu_kernel void @k(ptr addrspace(1) %io) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [${WORDS} x i32], ptr addrspace(1) %io, i32 %lane
  %n = load i32, ptr addrspace(1) %p
  ${code}
  ret void
}
`;

/** Compiled, `code` must do what the interpreter makes of `reference`. */
export function checkAgainst(code, reference, rest = "", cpus = ["gfx900", "gfx1100"]) {
  const subject = { source: kernel(reference) + rest, launch };
  const compiler = (_, settings) => wavec(kernel(code) + rest, settings);
  for (const cpu of cpus) {
    for (const optimize of [0, 2]) {
      const failure = judge(subject, { cpu, optimize }, compiler);
      assert.equal(failure, null, `${failure?.message} on ${cpu}, for ${code}`);
    }
  }
}

export const check = (code, rest, cpus) => checkAgainst(code, code, rest, cpus);

export const at = (name, offset) => `%${name} = getelementptr i8, ptr addrspace(1) %p, i32 ${offset}`;
