// What few programs use and the emulator can't run is held against llc's code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, check, compile } from "../../src/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { compileAndRun, kernel, perLane } from "../machine/support.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { assemblyOf, assertRefused, linesOf, llc, MESA, objectOf, PAL } from "./support.ts";

/** Parameters without a value become the function's own. */
function calling([result, name, ...params], index) {
  const args = params.map((param, at) => (/ -?\d+$/.test(param) ? param : `${param} %a${at}`));
  const call = `call ${result} @llvm.amdgcn.${name}(${args.join(", ").replaceAll(" inreg", "")})`;
  const body = result === "void" ? `${call}\n  ret void` : `%r = ${call}\n  ret ${result} %r`;
  return `define amdgpu_gfx ${result} @f${index}(${args.filter((arg) => arg.includes("%"))}) {\n  ${body}\n}`;
}

const HALVES = "<2 x half>";
const RAY = ["i64", "float", "i8 3", "<3 x float>", "<3 x float>"];
const HIT = "{ <10 x i32>, <3 x float>, <3 x float> }";

const CALLS = {
  gfx950: [
    [HALVES, "cvt.scalef32.f16.fp8", HALVES, "i32", "float", "i32 2", "i1 1"],
    ["float", "cvt.scalef32.f32.bf8", "i32", "float", "i32 1"],
    ["<2 x float>", "cvt.scalef32.pk.f32.fp8", "i32", "float", "i1 1"],
    [HALVES, "cvt.scalef32.pk.f16.fp4", "i32", "float", "i32 3"],
    ["i32", "cvt.scalef32.pk.fp4.f16", "i32", HALVES, "float", "i32 1"],
    ["i32", "cvt.scalef32.pk.fp4.f32", "i32", "float", "float", "float", "i32 2"],
    ["<2 x i16>", "cvt.scalef32.pk.fp8.f32", "<2 x i16>", "float", "float", "float", "i1 1"],
    ["i32", "cvt.scalef32.sr.fp8.f16", "i32", "half", "i32", "float", "i32 1"],
    [HALVES, "cvt.sr.f16.f32", HALVES, "float", "i32", "i1 1"],
  ],
  gfx1201: [
    ["{ i32, i32 }", "ds.bvh.stack.push4.pop1.rtn", "i32", "i32", "<4 x i32>", "i32 5"],
    ["{ i64, i32 }", "ds.bvh.stack.push8.pop2.rtn", "i32", "i32", "<8 x i32>", "i32 0"],
    [HIT, "image.bvh.dual.intersect.ray", ...RAY, "<2 x i32>", "<4 x i32> inreg"],
    [HIT, "image.bvh8.intersect.ray", ...RAY, "i32", "<4 x i32> inreg"],
    ["i1", "s.barrier.signal.isfirst", "i32 -1"],
    ["i32", "s.get.barrier.state", "i32 inreg"],
    ["void", "s.prefetch.data", "ptr addrspace(4) inreg", "i32 inreg"],
    ["void", "s.buffer.prefetch.data", "ptr addrspace(8) inreg", "i32 128", "i32 inreg"],
  ],
  gfx1250: [
    ["i32", "cvt.pk.fp8.f32.e5m3", "float", "float", "i32", "i1 1"],
    ["i32", "cvt.sr.fp8.f32.e5m3", "float", "i32", "i32", "i32 3"],
    ["<2 x i32>", "global.load.monitor.b64", "ptr addrspace(1)", "i32 1"],
    ["i32", "cluster.load.b32", "ptr addrspace(1)", "i32 0", "i32 inreg"],
    ["void", "cluster.load.async.to.lds.b32", "ptr addrspace(1)", "ptr addrspace(3)", "i32 16", "i32 0", "i32 inreg"],
    ["void", "global.prefetch", "ptr addrspace(1)", "i32 8"],
  ],
  gfx90a: [["void", "ds.gws.init", "i32", "i32 0"]],
  gfx900: [
    ["i32", "ds.append", "ptr addrspace(2) inreg", "i1 0"],
    ["void", "load.to.lds", "ptr addrspace(7) inreg", "ptr addrspace(3) inreg", "i32 4", "i32 16", "i32 1"],
  ],
};

const TELLING = /^(v_cvt|ds_|image|s_barrier|s_get_barrier|s_\w*prefetch|global_(load|pre)|cluster|buffer.* lds)/;

for (const [cpu, calls] of Object.entries(CALLS)) {
  test(`rare intrinsics become llc's instructions on ${cpu}`, needsLlvm, () => {
    const source = calls.map(calling).join("\n");
    // gfx950's conversions take their operands where they arrive, so those show the order too.
    const shape = (line) =>
      cpu === "gfx950" ? line.replace(/ v[^,]*,/, "") : line.replace(/\b([vs])(\d+|\[.*?\])/g, "$1");
    const shapes = (assembly) => linesOf(assembly, TELLING).map(shape);
    assert.equal(shapes(llc(source, cpu)).length, calls.length);
    assert.deepEqual(shapes(assemblyOf(source, cpu)), shapes(llc(source, cpu)));
    assert.deepEqual(check(objectOf(source, cpu)).findings, []);
  });
}

test("an atomic in GDS has that memory's size in m0", () => {
  const source = `define amdgpu_gs float @main(ptr addrspace(2) inreg %at, i32 %x) "amdgpu-gds-size"="256" {
    %old = atomicrmw add ptr addrspace(2) %at, i32 %x monotonic
    %bits = bitcast i32 %old to float
    ret float %bits
  }`;
  assert.match(assemblyOf(source, "gfx1030"), /s_mov_b32 m0, 0x100\n.*ds_add_rtn_u32 v\d+, v\d+, v0 gds/s);
  assertRefused(source, "gfx1201", /address space 2/);
});

const sectionOf = (object, name) => Buffer.from(readElf(object).sections.find((each) => each.name === name).bytes);

const MESA_KERNEL = `@lds = addrspace(3) global [300 x i32] poison
define amdgpu_kernel void @k(i32 %i, <8 x i32> %wide) #0 {
  %at = getelementptr i32, ptr addrspace(3) @lds, i32 %i
  store volatile <8 x i32> %wide, ptr addrspace(3) %at
  ret void
}
attributes #0 = { ${["dispatch-ptr", "queue-ptr", "dispatch-id", "flat-scratch-init", "lds-kernel-id"]
  .concat([..."yz"].flatMap((axis) => [`workgroup-id-${axis}`, `cluster-id-${axis}`, `workitem-id-${axis}`]))
  .map((input) => `"amdgpu-no-${input}"`)
  .join(" ")} }`;

for (const cpu of ["gfx803", "gfx90a", "gfx1030", "gfx1100"]) {
  test(`a kernel under mesa3d starts with llc's header on ${cpu}`, needsLlvm, () => {
    const header = (object) => {
      const bytes = sectionOf(object, ".text").subarray(0, 256);
      // The counts of registers, and the count of user SGPRs that one chip pads.
      bytes.writeUInt16LE(bytes.readUInt16LE(48) & ~0x3ff, 48);
      return [bytes.fill(0, 84, 88), readElf(object).symbols.find(({ name }) => name === "k").type];
    };
    const object = objectOf(MESA_KERNEL, cpu, MESA);
    assert.deepEqual(header(object), header(llc(MESA_KERNEL, cpu, MESA, "obj")));
    assert.deepEqual(header(assemble(assemblyOf(MESA_KERNEL, cpu, MESA), { cpu })), header(object));
    assert.deepEqual(check(object).findings, []);
  });
}

test("PAL's old metadata is merged and written in its own format", needsLlvm, () => {
  const source = `define amdgpu_ps float @main(<2 x float> %at) {
    %x = extractelement <2 x float> %at, i32 1
    ret float %x
  }
  !amdgpu.pal.metadata = !{!0}
  !0 = !{i32 11275, i32 1107296256, i32 268435456, i32 -5}`;
  const withoutSgprs = (assembly) => linesOf(assembly, /pal_metadata/)[0].replace(/0x1000002d,\w+/, "");
  assert.equal(withoutSgprs(assemblyOf(source, "gfx1030")), withoutSgprs(llc(source, "gfx1030")));
  const assembled = assemble(assemblyOf(source, "gfx1030"), { cpu: "gfx1030" });
  assert.deepEqual(sectionOf(assembled, ".note"), sectionOf(objectOf(source, "gfx1030", PAL), ".note"));
});

test("with precise memory, each access is waited for at once", () => {
  const source = kernel("  %result = load i32, ptr addrspace(1) %out");
  const code = linesOf(compile(source, { cpu: "gfx1100", features: "+precise-memory" }).output);
  const next = code.filter((_, at) => /^(s_load|global_)/.test(code[at - 1] ?? ""));
  assert.deepEqual(next, ["s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_waitcnt_vscnt null, 0x0"]);
});

test("an xnack setting of any function is the module's", () => {
  const two = (first) =>
    `define void @f() ${first} { ret void }\ndefine void @g() "target-features"="-xnack" { ret void }`;
  assert.match(compile(two(""), { cpu: "gfx90a" }).output, /amdgcn_target ".*gfx90a:xnack-"/);
  assert.throws(() => compile(two('"target-features"="+xnack"'), { cpu: "gfx90a" }), { line: 2, message: /opposite/ });
});

const view = new DataView(new ArrayBuffer(4));
const bitsOf = (x) => view.setFloat32(0, x) ?? view.getUint32(0);

const COMPUTED = [
  ["%y = call float @llvm.amdgcn.fdiv.fast(float %x, float 0x47D0000000000000)", (x) => x * 2 ** -126, 16],
  [
    "%both = call { float, float } @llvm.modf.f32(float %x)\n%y = extractvalue { float, float } %both, 0",
    (x) => x % 1,
    -0.25,
  ],
  [
    '%half = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")\n%y = fpext half %half to float',
    (x) => Math.ceil(x * 2 ** (10 - Math.floor(Math.log2(x)))) / 2 ** (10 - Math.floor(Math.log2(x))),
    513,
  ],
];

for (const [code, expected, step] of COMPUTED) {
  test(`${/@([\w.]+)/.exec(code)[1]} computes its value`, () => {
    const source = kernel(`
      %next = add i32 %id, 1
      %whole = uitofp i32 %next to float
      %x = fmul float %whole, ${step.toFixed(2)}
      ${code}
      %result = bitcast float %y to i32`);
    for (const cpu of ["gfx900", "gfx1201"]) {
      assert.deepEqual(
        compileAndRun(source, { cpu }),
        perLane((id) => bitsOf(expected((id + 1) * step))),
      );
    }
  });
}

test("an image load with lwe alone has a status, which its assembly leaves out as llvm-mc wants", needsLlvm, () => {
  const source = `define amdgpu_ps i32 @f(<8 x i32> inreg %image, i32 %x) {
  %both = call { float, i32 } @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 2, i32 0)
  %status = extractvalue { float, i32 } %both, 1
  ret i32 %status
}`;
  for (const cpu of ["gfx900", "gfx90a", "gfx1100"]) {
    const assembly = assemblyOf(source, cpu);
    const [, data] = /image_load v(\d+), .* lwe/.exec(assembly);
    assert.match(assembly, new RegExp(`v_readfirstlane_b32 s0, v${Number(data) + 1}\\b`));
    llvm("llvm-mc", [`-triple=${PAL}`, `-mcpu=${cpu}`, "-filetype=null"], assembly);
  }
});
