import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { readModule } from "../../src/ir/read.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import {
  compileOrder,
  createProgram,
  describeKernel,
  floatModeOf,
  isKernel,
  layOutLds,
} from "../../src/lower/module/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { writeObject } from "../../src/object/index.ts";
import { findKernels } from "../../src/object/kernels.ts";
import { KernelInput } from "../../src/object/program.ts";
import { corpusPath, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { HSA, hex, llc } from "./support.ts";

const gfx900 = resolveTarget("gfx900");

/** A definition that calls each of `uses` that is a function, and stores to each that is in LDS. */
function define(name, uses, convention = "") {
  const lines = uses.map((use) =>
    use.startsWith("lds") ? `store i8 0, ptr addrspace(3) @${use}` : `call void @${use}()`,
  );
  return `define ${convention} void @${name}() {\n${lines.join("\n")}\nret void\n}\n`;
}
const kernel = (name, uses) => define(name, uses, "amdgpu_kernel");
const lds = (name, bytes, align = 1) => `@${name} = addrspace(3) global [${bytes} x i8] poison, align ${align}\n`;

function analyze(source) {
  const module = readModule(source);
  const order = compileOrder(module, gfx900);
  const layout = layOutLds(module, order, gfx900);
  const global = (name) => module.globals.find((each) => each.name === name);
  return {
    order,
    node: (name) => order.find(({ symbol }) => symbol.name === name),
    address: (variable, user) => layout.addressOf(global(variable), global(user)),
    size: (name) => layout.sizeOf(global(name)),
  };
}

test("callees come first, and their inputs reach their callers through cycles", () => {
  const leaf = `define void @leaf() "amdgpu-no-workitem-id-y" {\n%y = call i32 @llvm.amdgcn.workitem.id.y()\nret void\n}
    declare i32 @llvm.amdgcn.workitem.id.y()\n`;
  const { order, node } = analyze(
    kernel("k", ["even"]) + define("even", ["odd", "leaf"]) + define("odd", ["even"]) + leaf,
  );
  assert.deepEqual(
    order.map(({ symbol, recursive, reachesRecursion }) => [symbol.name, recursive, reachesRecursion]),
    [
      ["leaf", false, false],
      ["odd", true, true],
      ["even", true, true],
      ["k", false, true],
    ],
  );
  assert.equal(node("odd").inputs, KernelInput.WorkitemIdY);
  assert.equal(node("k").inputs, KernelInput.WorkitemIdY | KernelInput.WorkgroupIdX);
});

test("an unknown callee gets every input that its attributes don't rule out", () => {
  const indirect = "define void @indirect(ptr %f) {\ncall void %f()\nret void\n}\n";
  const { node } = analyze(`declare void @far() "amdgpu-no-queue-ptr"\n${define("direct", ["far"])}${indirect}`);
  assert.equal(node("direct").inputs ^ node("indirect").inputs, KernelInput.QueuePtr);
  assert.ok(node("direct").usesImplicitArguments && node("indirect").reachesUnknown);
});

test("a long chain of calls needs no deep stack", () => {
  const chain = Array.from({ length: 20000 }, (_, index) =>
    define(`f${index}`, index < 19999 ? [`f${index + 1}`] : []),
  );
  assert.equal(analyze(chain.join("")).order[0].symbol.name, "f19999");
});

test("a function's LDS has one address in all kernels, and unrelated kernels share no space", () => {
  const variables = lds("ldsBoth", 4) + lds("ldsA", 40000) + lds("ldsB", 40000) + lds("ldsOwn", 3);
  const functions = define("both", ["ldsBoth"]) + define("a", ["ldsA", "both"]) + define("b", ["ldsB"]);
  const { address, size } = analyze(
    variables + functions + kernel("one", ["a", "ldsOwn"]) + kernel("two", ["b", "both"]) + kernel("three", ["ldsOwn"]),
  );
  assert.deepEqual(
    [address("ldsBoth", "both"), address("ldsA", "a"), address("ldsA", "one"), address("ldsB", "b")],
    [0, 16, 16, 16],
  );
  assert.deepEqual([address("ldsOwn", "one"), address("ldsOwn", "three")], [40016, 0]);
  assert.deepEqual(["one", "two", "three"].map(size), [40019, 40016, 3]);
});

test("dynamic LDS starts where a kernel's size ends", () => {
  const variables = `@ldsRest = external addrspace(3) global [0 x i64]\n${lds("ldsSmall", 3)}${lds("ldsLarge", 100)}`;
  const kernels =
    kernel("own", ["ldsSmall", "ldsRest"]) + kernel("one", ["ldsSmall", "f"]) + kernel("two", ["ldsLarge", "f"]);
  const { address, size } = analyze(variables + define("f", ["ldsRest"]) + kernels);
  assert.deepEqual([address("ldsRest", "own"), size("own")], [8, 8]);
  assert.deepEqual([address("ldsRest", "f"), size("one"), size("two")], [104, 104, 104]);
});

test("LDS that is too large or has an initializer is refused", () => {
  assert.throws(() => analyze(lds("lds", 70000) + kernel("k", ["lds"])), { message: /70000 bytes.*65536/, line: 2 });
  assert.throws(
    () => analyze(`@lds = addrspace(3) global i32 1\n${kernel("k", ["lds"])}`),
    /cannot have an initializer/,
  );
});

/** Compares all that follows from the IR alone with llc's metadata and descriptor. */
function checkKernels(source, cpu) {
  const module = readModule(source);
  const target = resolveTarget(cpu);
  const theirs = findKernels(readElf(llc(source, cpu, "-filetype=obj")));
  const order = compileOrder(module, target);
  const layout = layOutLds(module, order, target);
  for (const node of order.filter(({ symbol }) => isKernel(symbol))) {
    const { metadata, descriptor } = theirs.find(({ name }) => name === node.symbol.name);
    const usesImplicitArguments = !node.symbol.attributes.has("amdgpu-no-implicitarg-ptr");
    const inputs = descriptor.user_sgpr_queue_ptr ? KernelInput.QueuePtr : 0;
    const use = { inputs, usesImplicitArguments, usesDynamicLds: layout.usesDynamicLds(node.symbol) };
    const ours = describeKernel(module, node.symbol, target, HSA).finish(use);
    const fromIr = Object.entries(metadata).filter(([key]) => !/_count|_fixed_size|_stack|wavefront|_mode/.test(key));
    assert.deepEqual(ours.metadata, Object.fromEntries(fromIr));
    // The note keeps the order of their keys.
    assert.equal(JSON.stringify(ours.metadata[".args"]), JSON.stringify(metadata[".args"]));
    const { denormals32, denormals16And64, ieee } = floatModeOf(node.symbol);
    const mode = [descriptor.float_denorm_mode_32, descriptor.float_denorm_mode_16_64, descriptor.ieee_mode];
    assert.deepEqual([denormals32, denormals16And64, Number(ieee)], mode);
  }
}

const ARGUMENTS = `target triple = "${HSA}"
@rest = external addrspace(3) global [0 x i32]
define amdgpu_kernel void @plain(i8 %a, <3 x i32> %b, i1 %c, {i8, i64} %d, ptr addrspace(4) byref([3 x i16]) align 32 %e,
    ptr addrspace(3) align 8 %f, ptr noalias readonly %g, half) #0 !reqd_work_group_size !1 !vec_type_hint !2 {
  store i32 0, ptr addrspace(3) @rest
  ret void
}
define amdgpu_kernel void @opencl(ptr addrspace(4) %image, ptr addrspace(1) %data) #1 !kernel_arg_type !3
    !kernel_arg_base_type !3 !kernel_arg_access_qual !4 !kernel_arg_type_qual !5 !work_group_size_hint !1 {
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="8,8" "denormal-fp-math"="preserve-sign,ieee" "amdgpu-ieee"="false"
  "amdgpu-no-heap-ptr" "amdgpu-no-default-queue" "uniform-work-group-size"="true" "amdgpu-max-num-workgroups"="4,1,1" }
attributes #1 = { "amdgpu-no-implicitarg-ptr" "denormal-fp-math-f32"="preserve-sign" }
!llvm.module.flags = !{!0}
!opencl.ocl.version = !{!6}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 4, i32 2, i32 1}
!2 = !{<4 x i16> poison, i32 0}
!3 = !{!"image2d_t", !"float*"}
!4 = !{!"read_only", !"none"}
!5 = !{!"", !"const restrict"}
!6 = !{i32 2, i32 0}
`;

test("kernel arguments and attributes are described as llc describes them", needsLlvm, () => {
  for (const version of ["400", "500", "600"]) checkKernels(ARGUMENTS.replace("600", version), "gfx900");
  checkKernels(ARGUMENTS, "gfx803");
});

test("so are those of the corpus's kernels", needsLlvmAndCorpus, () => {
  const names = readdirSync(corpusPath("kernels")).filter((name) => name.endsWith(".ll"));
  assert.ok(names.length > 0);
  for (const name of names) checkKernels(readFileSync(corpusPath("kernels", name), "utf8"), "gfx1100");
});

const VARIABLES = `target triple = "${HSA}"
%pair = type { i8, i64, <3 x half> }
@text = addrspace(4) constant [4 x i8] c"a\\00\\FFb"
@pairs = addrspace(1) global [2 x %pair] [%pair { i8 -1, i64 -2, <3 x half> <half 1.0, half poison, half -2.0> }, %pair zeroinitializer]
@odd = addrspace(1) global <{ i24, i128, double, i1 }> <{ i24 -2, i128 -18446744073709551617, double 0.1, i1 true }>
@bits = addrspace(1) global <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>
@blank = addrspace(1) global [3 x i32] [i32 0, i32 poison, i32 0]
@null = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@pointers = addrspace(4) constant { ptr, i64 } {
  ptr addrspacecast (ptr addrspace(1) getelementptr ([2 x %pair], ptr addrspace(1) @pairs, i64 0, i64 1, i32 2) to ptr),
  i64 sub (i64 ptrtoint (ptr addrspace(4) @text to i64), i64 5) }
@second = alias i8, getelementptr (i8, ptr addrspace(4) @text, i64 1)
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @text to ptr)], section "llvm.metadata"
`;

test("variables have llc's sections, bytes and relocations", needsLlvm, () => {
  const contents = (object) =>
    readElf(object)
      .symbols.filter(({ section, name }) => section && name)
      .map(({ name, section, value, size }) => {
        const inside = section.relocations.filter(({ offset }) => offset >= value && offset < value + size);
        const pointers = inside.map(({ offset, symbol, addend }) => `${offset - value}:${symbol.name}+${addend}`);
        return `${name} ${section.name} ${hex(section.bytes.subarray(value, value + (name === "second" ? 1 : size)))} ${pointers}`;
      })
      .sort();
  const program = createProgram(readModule(VARIABLES), gfx900, HSA, []);
  assert.deepEqual(contents(writeObject(program)), contents(llc(VARIABLES, "gfx900", "-filetype=obj")));
});

test("an initializer that no relocation can express is refused", () => {
  const emit = (source) => () => createProgram(readModule(source), gfx900, HSA, []);
  assert.throws(emit(`${lds("lds", 4)}@p = addrspace(1) global ptr addrspace(3) @lds`), {
    message: /LDS address/,
    line: 2,
  });
  assert.throws(emit("@a = global i8 0\n@p = global i32 ptrtoint (ptr @a to i32)"), /no relocation can express/);
});
