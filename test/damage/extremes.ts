// Valid IR that is long, deep or wide along one axis.
import { times } from "../random/generator/random.ts";

const lines = (count: number, line: (index: number) => string): string => times(count, line).join("\n");
const list = (count: number, item: (index: number) => string): string => times(count, item).join(", ");

const kernel = (body: string, rest = ""): string => `
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, ptr %flat) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %v0, %n
${body}
  ret void
}
${rest}`;

/** `step` makes each value of `type` from the one before it. */
function chain(type: string, step: (last: string, index: number) => string, first?: string) {
  const start = `%x0 = ${first ?? `load volatile ${type}, ptr addrspace(1) %p`}`;
  return (count: number): string =>
    kernel(`${start}
${lines(count, (i) => `%x${i + 1} = ${step(`%x${i}`, i)}`)}
${type.startsWith("ptr") ? `store i32 0, ${type} %x${count}` : `store ${type} %x${count}, ptr addrspace(1) %p`}`);
}

const touch = "store volatile i32 0, ptr addrspace(1) %p";

const latch = (i: number, header: number): string => `out${i}:
%t${i} = load volatile i32, ptr addrspace(1) %p
%c${i} = icmp eq i32 %t${i}, %v0
br i1 %c${i}, label %in${header}, label %out${i + 1}`;

const nestedLoops = (depth: number): string =>
  kernel(`br label %in0
${lines(depth, (i) => `in${i}:\n${touch}\nbr label %in${i + 1}`)}
in${depth}: br label %out0
${lines(depth, (i) => latch(i, depth - 1 - i))}
out${depth}:`);

const nestedIfs = (depth: number): string =>
  kernel(`${lines(depth, (i) => `%c${i} = icmp ne i32 %v0, ${i}\nbr i1 %c${i}, label %in${i}, label %out${i}\nin${i}:`)}
${lines(depth, (i) => `br label %out${depth - 1 - i}\nout${depth - 1 - i}:\n${touch}`)}`);

const callers = (count: number, attributes: string, calls: number): string =>
  kernel(
    "call void @f0()",
    `${lines(count, (i) => `define internal void @f${i}() ${attributes} {\n${lines(calls, () => `call void @f${i + 1}()`)}\nret void\n}`)}
define internal void @f${count}() { store volatile i32 0, ptr addrspace(3) null\nret void }`,
  );

const copyOf = (type: string): string =>
  `%x = load volatile ${type}, ptr addrspace(1) %p\nstore volatile ${type} %x, ptr addrspace(1) %p`;

const operation = (name: string, type: string): string =>
  kernel(`%x = load ${type}, ptr addrspace(1) %p\n%y = load ${type}, ptr %flat
%z = ${name} ${type} %x, %y\nstore ${type} %z, ptr addrspace(1) %p`);

const doubled = (depth: number, leaf: string): string =>
  `%t0 = type { ${leaf} }\n${lines(depth, (i) => `%t${i + 1} = type { %t${i}, %t${i} }`)}\n`;

/** By their length. */
export const LONG: Record<string, (count: number) => string> = {
  sums: chain("i32", (x, i) => `add i32 ${x}, ${i % 2 ? "%v0" : 3}`),
  "constant sums": chain("i64", (x) => `add i64 ${x}, 3`),
  masks: chain("i64", (x, i) => `${i % 2 ? "or" : "lshr"} i64 ${x}, ${i % 2 ? x : 1}`),
  selects: chain("float", (x) => `select i1 %c, float ${x}, float 1.0`),
  negations: chain("float", (x) => `fneg float ${x}`),
  minima: chain("float", (x) => `call float @llvm.minnum.f32(float ${x}, float ${x})`),
  conditions: chain("i1", (x, i) => `${i % 2 ? "xor" : "and"} i1 ${x}, %c`),
  freezes: chain("i32", (x) => `freeze i32 ${x}`),
  insertions: chain("<4 x i16>", (x, i) => `insertelement <4 x i16> ${x}, i16 1, i32 ${i % 4}`),
  members: chain("{ i32, i32 }", (x) => `insertvalue { i32, i32 } ${x}, i32 %v0, 1`),
  offsets: chain(
    "ptr",
    (x, i) => `getelementptr inbounds i8, ptr ${x}, i32 ${i % 2 ? "%n" : 4}`,
    "addrspacecast ptr addrspace(1) %p to ptr",
  ),
  "stack offsets": chain(
    "ptr addrspace(5)",
    (x) => `getelementptr i8, ptr addrspace(5) ${x}, i32 0`,
    "alloca i32, addrspace(5)",
  ),
  blocks: (count) => kernel(lines(count, (i) => `br label %b${i}\nb${i}:`)),
  phis: (count) =>
    kernel(`br label %b0\nb0:
${lines(count, (i) => `br i1 %c, label %b${i + 1}, label %b${i + 1}\nb${i + 1}: %v${i + 1} = phi i32 [ %v${i}, %b${i} ], [ %v${i}, %b${i} ]`)}
store i32 %v${count}, ptr addrspace(1) %p`),
  "phis of one loop": (count) =>
    kernel(`br label %loop\nloop:
${lines(count, (i) => `%x${i} = phi i32 [ ${i ? i : "%v0"}, %entry ], [ %x${(i + 1) % count}, %loop ]`)}
store volatile i32 %x0, ptr addrspace(1) %p\nbr i1 %c, label %loop, label %done\ndone:`),
  cases: (count) =>
    kernel(`switch i32 %v0, label %done [ ${lines(count, (i) => `i32 ${i * 3}, label %${i % 2 ? "one" : "done"}`)} ]
one: ${touch}\nbr label %done\ndone:`),
  variables: (count) =>
    kernel(lines(count, (i) => `%a${i} = alloca i32, addrspace(5)\nstore i32 %v0, ptr addrspace(5) %a${i}`)),
  calls: (count) => callers(count, "noinline", 1),
  "inlined calls": (count) => callers(count, "alwaysinline", 1),
  parameters: (count) =>
    `define amdgpu_kernel void @k(${list(count, (i) => `i8 %a${i}`)}) { store i8 %a${count - 1}, ptr null\nret void }`,
  globals: (count) => `${lines(count, (i) => `@g${i} = addrspace(1) global ptr addrspace(1) @g${(i + 1) % count}`)}`,
};

const numbered = (count: number, line: (index: number, next: number) => string): string =>
  lines(count, (i) => line(i, i + 1));

const NESTED = /nested more than 200 deep/;
const SCALARS = /at most 16384 scalars/;
const VALUES = /more than the 1048576 values/;

/** Small files that would take great time or memory, if nothing stopped them. */
export const EXTREME: Record<string, { build(): string; refusal?: RegExp }> = {
  "loops 200 deep": { build: () => nestedLoops(200) },
  "loops 201 deep": { build: () => nestedLoops(201), refusal: NESTED },
  "ifs 200 deep": { build: () => nestedIfs(200) },
  "ifs 5000 deep": { build: () => nestedIfs(5000), refusal: /wait at more than 1024 blocks/ },
  "calls that double": { build: () => callers(60, "alwaysinline", 2) },
  "a chain of aliases": {
    build: () => `@a0 = global i32 0\n${numbered(300, (i, next) => `@a${next} = alias i32, ptr @a${i}`)}`,
    refusal: /through 200 others/,
  },
  "a ring of aliases": {
    build: () => kernel("store i32 0, ptr addrspace(3) @a", "@a = alias i32, ptr addrspace(3) @a"),
    refusal: /leads to itself/,
  },
  "a chain of types": {
    build: () =>
      `%t0 = type {}\n${numbered(300, (i, next) => `%t${next} = type { %t${i} }\n@g${i} = external global %t${i}`)}`,
    refusal: NESTED,
  },
  "a chain of metadata": {
    build: () =>
      kernel("", `!llvm.module.flags = !{!0}\n${numbered(300, (i, next) => `!${i} = !{!${next}}`)}\n!300 = !{}`),
    refusal: NESTED,
  },
  "types that double": { build: () => doubled(40, "i8") + kernel(copyOf("%t40")), refusal: SCALARS },
  "empty types that double": { build: () => doubled(60, "") + kernel(copyOf("%t60")), refusal: SCALARS },
  "a parameter that doubles": {
    build: () => `${doubled(40, "i8")}define void @f(%t40) { ret void }`,
    refusal: SCALARS,
  },
  "a zero that doubles": {
    build: () => `${doubled(40, "i8")}@g = addrspace(1) global { i8, %t40 } { i8 1, %t40 zeroinitializer }`,
    refusal: /has 1099511627777 bytes/,
  },
  "an array as a value": { build: () => kernel(copyOf("[100000000 x i32]")), refusal: SCALARS },
  "an array of nothing": { build: () => kernel(copyOf("[100000000000 x {}]")), refusal: SCALARS },
  "a large variable": { build: () => "@g = addrspace(1) global [100000000000 x i8] zeroinitializer" },
  "a large alignment": { build: () => "define void @f() align 1073741824 { ret void }", refusal: /alignment/ },
  "a large stack": {
    build: () => kernel("%a = alloca i64, i64 4000000000, addrspace(5)\nstore volatile i8 0, ptr addrspace(5) %a"),
    refusal: /larger than the stack/,
  },
  "a long copy": {
    build: () => kernel("call void @llvm.memcpy.inline.p0.p0.i64(ptr %flat, ptr null, i64 4000000000, i1 true)"),
  },
  "a long vector": { build: () => operation("fdiv", "<65536 x double>"), refusal: SCALARS },
  "a vector of loops": { build: () => operation("frem", "<4000 x double>"), refusal: /live across its \d+ blocks/ },
  "a vector of wide integers": { build: () => operation("mul", "<100 x i4096>"), refusal: VALUES },
  "many splats": {
    build: () => kernel(lines(4000, () => "store volatile <16384 x i8> splat (i8 1), ptr %flat")),
    refusal: VALUES,
  },
  "a variable in a buffer's address space": {
    build: () => kernel("call i1 @llvm.is.constant(ptr addrspace(7) @g)", "@g = external addrspace(7) global i32"),
    refusal: /cannot be in address space 7/,
  },
  "high numbers": {
    build: () =>
      "define void @f() #999999999 {\n%999999998 = add i32 1, 1\nret void, !a !999999999 }\n!999999999 = !{}",
  },
};
