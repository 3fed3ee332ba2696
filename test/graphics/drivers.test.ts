// What a driver is told about a shader agrees with what llc tells it, apart from the use of registers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assemble, parseLaunches, run } from "../../src/index.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { readMetadata } from "../../src/object/kernels.ts";
import { Float, readPalDocument, writePalDocument } from "../../src/object/pal-document.ts";
import { llvm, needsLlvm, PROJECT_ROOT } from "../support/environment.ts";
import { assemblyOf, assertRefused, linesOf, llc, MESA, objectOf, PAL } from "./support.ts";

const STAGES = `
@lds = internal addrspace(3) global [300 x i32] poison
${["vs", "gs", "es", "hs", "ls"].map((stage) => `define amdgpu_${stage} float @${stage}(float %x) { ret float %x }`).join("\n")}
define amdgpu_cs void @cs(i32 inreg %x) "denormal-fp-math-f32"="preserve-sign" {
  store volatile i32 %x, ptr addrspace(3) @lds
  ret void
}
define amdgpu_ps float @ps(<2 x float> %a, <2 x float> %b, <2 x float> %c, <3 x float> %d, <2 x float> %e,
    <2 x float> %f, <2 x float> %g, float %stipple, float %x) "InitialPSInputAddr"="6" {
  %slot = alloca float, addrspace(5)
  store volatile float %x, ptr addrspace(5) %slot
  ret float %x
}`;

const FIRST_RESOURCE_REGISTERS = [0xb028, 0xb128, 0xb228, 0xb328, 0xb428, 0xb528, 0xb848];
const withoutCounts = (address, bits) => (FIRST_RESOURCE_REGISTERS.includes(address) ? bits >>> 10 : bits);
const sectionOf = (object, name) => readElf(object).sections.find((section) => section.name === name).bytes;

function configOf(object) {
  const words = [...new Uint32Array(Uint8Array.from(sectionOf(object, ".AMDGPU.config")).buffer)];
  return words.map((word, index) => (index % 2 ? withoutCounts(words[index - 1], word) : word));
}

const palOf = (object) =>
  JSON.parse(
    JSON.stringify(readMetadata(readElf(object)), (key, value) => {
      if (key.endsWith("gpr_count")) return "some";
      return typeof value === "bigint"
        ? String(value)
        : typeof value === "number"
          ? withoutCounts(key * 4, value)
          : value;
    }),
  );

function withMetadata(document) {
  const escaped = Array.from(writePalDocument(document), (byte) => `\\${byte.toString(16).padStart(2, "0")}`);
  return `${STAGES}\n!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!"${escaped.join("")}"}`;
}

const GIVEN = { ".hash": [2n ** 64n - 1n, 7], ".scale": new Float(1), ".registers": { 11275: 64 } };
const DOCUMENTS = {
  "no metadata": STAGES,
  "version 2": withMetadata({ "amdpal.version": [2, 6], "amdpal.pipelines": [GIVEN] }),
  "version 3": withMetadata({ "amdpal.version": [3, 0], "amdpal.pipelines": [GIVEN] }),
  "version 3.6": withMetadata({ "amdpal.version": [3, 6], "amdpal.pipelines": [GIVEN] }),
};

for (const cpu of ["gfx700", "gfx900", "gfx1030", "gfx1100", "gfx1201"]) {
  test(`.AMDGPU.config is llc's on ${cpu}`, needsLlvm, () => {
    for (const triple of [MESA, "amdgcn--"])
      assert.deepEqual(configOf(objectOf(STAGES, cpu, triple)), configOf(llc(STAGES, cpu, triple, "obj")), triple);
  });

  test(`PAL metadata is llc's on ${cpu}`, needsLlvm, () => {
    for (const [name, source] of Object.entries(DOCUMENTS))
      assert.deepEqual(palOf(objectOf(source, cpu)), palOf(llc(source, cpu, PAL, "obj")), name);
  });
}

test("a function that is only called has its part of .AMDGPU.config", needsLlvm, () => {
  const source = `define void @before() { ret void }\n${STAGES}\ndefine void @after() { ret void }`;
  const expected = configOf(llc(source, "gfx900", MESA, "obj"));
  assert.deepEqual(configOf(objectOf(source, "gfx900", MESA)), expected);
  assert.deepEqual(configOf(assemble(assemblyOf(source, "gfx900", MESA), { cpu: "gfx900" })), expected);
});

test("a shader leaves each type of result in the register file that llc does", needsLlvm, () => {
  const types = ["double", "<2 x double>", "bfloat", "<1 x bfloat>", "<3 x bfloat>", "<2 x half>", "{ float, double }"];
  const source = types.map((type, index) => `define amdgpu_ps ${type} @f${index}() { ret ${type} zeroinitializer }`);
  const filesOf = (assembly) =>
    String(assembly)
      .split(/^f\d:/m)
      .slice(1)
      .map((code) => ["s", "v"].filter((file) => linesOf(code, new RegExp(`^${file}_(mov|dual|lshr)`)).length > 0));
  for (const cpu of ["gfx700", "gfx1100"])
    assert.deepEqual(
      filesOf(assemblyOf(source.join("\n"), cpu, MESA)),
      filesOf(llc(source.join("\n"), cpu, MESA)),
      cpu,
    );
});

test("a shader runs whatever else its object holds", () => {
  const source = `define void @called() { ret void }
define amdgpu_gs float @empty(float %x) { ret float %x }
define amdgpu_vs void @main(ptr addrspace(1) inreg %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}`;
  const launch = { shader: "main", grid: [1], workgroup: [1], args: [{ buffer: "u32", count: 1, expect: [7] }] };
  assert.ok(run(objectOf(source, "gfx900", MESA), launch).passed);
});

test("PAL metadata is the same through assembly and from bitcode", needsLlvm, () => {
  const source = DOCUMENTS["version 2"];
  const text = assemblyOf(source, "gfx1100");
  const objects = [
    assemble(text, { cpu: "gfx1100", filetype: "obj" }),
    llvm("llvm-mc", [`-triple=${PAL}`, "-mcpu=gfx1100", "-filetype=obj"], text),
    objectOf(llvm("opt", [`-mtriple=${PAL}`], source), "gfx1100"),
  ];
  const noteOf = (object) => [...sectionOf(object, ".note")];
  for (const object of objects) assert.deepEqual(noteOf(object), noteOf(objectOf(source, "gfx1100")));
});

test("a PAL document keeps every kind of value, and a damaged one is refused", () => {
  const numbers = [0, 127, 128, 65535, 65536, 2 ** 32, -1, -33, -129, -(2 ** 31) - 1, 2n ** 63n];
  const list = [...numbers, null, true, "é".repeat(200), new Float(2), new Float(0.1), new Array(70000).fill(1)];
  const bytes = writePalDocument({ list, 5: false });
  assert.deepEqual({ ...readPalDocument(bytes) }, { list, 5: false });
  for (const damaged of [bytes.subarray(0, -1), Uint8Array.of(0x90), new Uint8Array(1000).fill(0x81)])
    assert.throws(() => readPalDocument(damaged), { name: "WavecError" });
});

test("Mesa places external LDS and patches addresses", () => {
  const source = `
    @ring = external addrspace(3) global [0 x i32], align 65536
    @emit = external addrspace(3) global [8 x i32], align 4
    @table = addrspace(4) constant i32 7
    define amdgpu_gs void @main() {
      store ptr addrspace(4) @table, ptr addrspace(3) @ring
      store i32 1, ptr addrspace(3) @emit
      ret void
    }`;
  const file = readElf(objectOf(source, "gfx1030", MESA));
  const patched = file.sections.find(({ name }) => name === ".text").relocations.map(({ symbol }) => symbol.name);
  assert.deepEqual(patched.sort(), ["emit", "table", "table"]);
  const declared = linesOf(assemblyOf(source, "gfx1030", MESA), /amdgpu_lds/);
  assert.deepEqual(declared.sort(), [".amdgpu_lds emit, 32, 4", ".amdgpu_lds ring, 0, 65536"]);
});

test("a shader under amdhsa is refused", () => {
  assertRefused("define amdgpu_ps void @f() { ret void }", "gfx900", /is a shader/, "amdgcn-amd-amdhsa");
});

test("the manual's example passes", () => {
  const manual = readFileSync(join(PROJECT_ROOT, "docs/shaders.md"), "utf8");
  const listing = (language) => manual.split(`\`\`\`${language}`)[1].split("```")[0];
  for (const cpu of ["gfx702", "gfx900", "gfx1030"]) {
    const { findings, mismatches, exports } = run(
      objectOf(listing("llvm"), cpu, MESA),
      parseLaunches(listing("json"))[0],
    );
    assert.deepEqual([...findings, ...mismatches], []);
    assert.equal(exports.mrt0.length, 4);
  }
});
