// Runs one work-item of a random program on this machine with lli, to check the interpreter.
import { llvm } from "../support/environment.ts";
import type { Feature } from "./generator/features.ts";
import type { Case } from "./generator/index.ts";
import { times } from "./generator/random.ts";

/** What needs a GPU, or a run-time function that the host may lack. */
export const NOT_NATIVE: Feature[] = [
  "cross-lane",
  "regions",
  "barriers",
  "asm",
  "variadics",
  "preload",
  "bfloat",
  "pointers",
  "long-values",
  "graphics-calls",
  "kernels",
];

export function firstWorkItem({ source, launch, features }: Case): Case {
  return { source, features, launch: { ...launch, grid: [1], workgroup: [1] } };
}

/** The host has one address space, of 64 bits, and no scopes. */
const FOR_HOST: [RegExp, string][] = [
  [/^target triple.*|^declare .*@llvm\.(amdgcn|mem|stack).*/gm, ""],
  [/,? addrspace\(\d\)|amdgpu_kernel |syncscope\("\w+"\) |inreg |"denormal-fp-math-f32"="[^"]*"/g, ""],
  [/addrspacecast/g, "bitcast"],
  [/(ptrtoint .* to|inttoptr) i32/g, "$1 i64"],
  [/(@llvm\.(mem|stack)\w+)[.\w]*/g, "$1"],
  [/call i32 @llvm\.amdgcn\.work\w+\.id\.[xyz]\(\)/g, "add i32 0, 0"],
  [/call ptr @llvm\.amdgcn\.(\w+)\.ptr\(\)/g, "bitcast ptr @$1 to ptr"],
  // The host can't always jump, and the generator's promises about a launch are for more work-items.
  [/musttail |!reqd_work_group_size !\{.*?\}/g, ""],
  [/@main\(/g, "@kernel("],
];

/** The fields that describe a grid of one work-item. */
const RECORDS = `@dispatch = constant [5 x i32] [i32 0, i32 65537, i32 1, i32 1, i32 1]
@implicitarg = constant [6 x i32] [i32 1, i32 1, i32 1, i32 65537, i32 1, i32 0]`;

/** Each buffer's bytes after the launch, one after another. */
export function runNatively({ source, launch }: Case): Buffer {
  const types = /@main\((.*)\) /.exec(source)![1].split(", ");
  const globals: string[] = [];
  const writes: string[] = [];
  const args = launch.args.map((argument, index) => {
    const { data = [0], count = data.length } = argument as { data?: number[]; count?: number };
    const [type] = types[index].split(" ");
    if (type !== "ptr") return `${type} ${type.startsWith("i") ? data[0] : data[0].toFixed(4)}`;
    const words = times(count, (at) => `i32 ${data[at % data.length]}`);
    globals.push(`@buffer${index} = global [${count} x i32] [${words}], align 16`);
    writes.push(`call i64 @write(i32 1, ptr @buffer${index}, i64 ${4 * count})`);
    return `ptr @buffer${index}`;
  });
  const main = ["define i32 @main() {", `call void @kernel(${args})`, ...writes, "ret i32 0", "}"];
  const kernel = FOR_HOST.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), source);
  const module = [kernel, RECORDS, ...globals, ...main, "declare i64 @write(i32, ptr, i64)"];
  // The small code model can't reach an address that is 2 GiB from a global.
  return llvm("lli", ["--code-model=large", "-"], module.join("\n"));
}
