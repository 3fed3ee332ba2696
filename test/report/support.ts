import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../support/environment.ts";

export const example = (name: string): string => readFileSync(join(PROJECT_ROOT, "examples", name), "utf8");

/** The number of the first line that holds `text`. */
export const lineWith = (source: string, text: string): number =>
  source.split("\n").findIndex((line) => line.includes(text)) + 1;

/** A kernel that holds `count` loaded values at once, from `%v0` on, and then stores them. */
export function holding(count: number, between = "", attributes = ""): string {
  const each = (line: (index: number) => string): string => Array.from({ length: count }, (_, i) => line(i)).join("\n");
  return `define amdgpu_kernel void @k(ptr addrspace(1) %out) ${attributes} {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
${each((index) => `  %v${index} = load volatile i32, ptr addrspace(1) %at`)}
${between}
${each((index) => `  store volatile i32 %v${index}, ptr addrspace(1) %at`)}
  ret void
}
declare void @elsewhere()`;
}
