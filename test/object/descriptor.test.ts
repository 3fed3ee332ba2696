import assert from "node:assert/strict";
import { test } from "node:test";
import { CHIPS } from "../../src/isa/chips.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { descriptorFields, inputsOf, packDescriptor } from "../../src/object/descriptor.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { assemble } from "../../src/object/index.ts";
import { kernelRegisterLayout } from "../../src/object/kernel-inputs.ts";
import { findKernels } from "../../src/object/kernels.ts";
import { KernelInput } from "../../src/object/program.ts";
import { needsLlvm } from "../support/environment.ts";
import { llcCodeObject } from "../support/reference.ts";
import { hex, LINKED_MODULE, llvmMc, summary } from "./support.ts";

const LEAST = { next_free_vgpr: 9, next_free_sgpr: 17, accum_offset: 4 };
const UNUSUAL = { next_free_vgpr: 250, next_free_sgpr: 85, accum_offset: 12, user_sgpr_kernarg_preload_length: 3 };
const FIXED_BY_TARGET = ["wavefront_size32", "reserve_xnack_mask", "shared_vgpr_count"];

/** A kernel for each field, in which that field alone is not the default. */
function kernelsFor(target) {
  const fields = descriptorFields(target).filter(({ name }) => !FIXED_BY_TARGET.includes(name));
  return fields.map(({ name, directive, initial, width }, index) => {
    const required = fields.filter((field) => field.required && field.name !== name);
    return `.text\n.p2align 8\nk${index}: s_endpgm\n.rodata\n.amdhsa_kernel k${index}
      ${directive} ${UNUSUAL[name] ?? (initial ? 0 : 2 ** width - 1)}
      ${required.map((field) => `${field.directive} ${LEAST[field.name]}`).join("\n")}\n.end_amdhsa_kernel\n`;
  });
}

test("every field of every chip is packed as llvm-mc packs it, and unpacks again", needsLlvm, () => {
  for (const { name: cpu } of CHIPS) {
    const text = kernelsFor(resolveTarget(cpu)).join("");
    const object = assemble(text, { cpu });
    assert.deepEqual(summary(object), summary(llvmMc(text, cpu)), cpu);
    for (const { symbol, descriptor, target } of findKernels(readElf(object))) {
      const packed = new Uint8Array(64);
      packDescriptor(descriptor, target, new DataView(packed.buffer), 0);
      assert.equal(hex(packed), hex(symbol.section.bytes.subarray(symbol.value, symbol.value + 64)), cpu);
    }
  }
});

test("the count of user SGPRs is llc's", needsLlvm, () => {
  for (const cpu of ["gfx700", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1101", "gfx1201"]) {
    const file = readElf(llcCodeObject(LINKED_MODULE, [`-mcpu=${cpu}`]));
    const [{ descriptor, target, entry, metadata }] = findKernels(file);
    assert.equal(kernelRegisterLayout(inputsOf(descriptor, target), target).userSgprs, descriptor.user_sgpr_count, cpu);
    assert.equal(entry, file.symbols.find(({ name }) => name === "main").value);
    assert.equal(metadata[".wavefront_size"], target.waveSize);
  }
});

test("inputs arrive in the order of the ABI", () => {
  const { KernargSegmentPtr, DispatchPtr, WorkgroupIdX, WorkgroupIdZ, PrivateSegment, PrivateSegmentBuffer } =
    KernelInput;
  const inputs = KernargSegmentPtr | DispatchPtr | WorkgroupIdX | WorkgroupIdZ | PrivateSegment | PrivateSegmentBuffer;
  const places = (cpu, features) => {
    const layout = kernelRegisterLayout(inputs, resolveTarget(cpu, features));
    return [
      layout.dispatchPtr,
      layout.kernargSegmentPtr,
      layout.workgroupIdX,
      layout.workgroupIdZ,
      layout.scratchWaveOffset,
    ];
  };
  assert.deepEqual(places("gfx900"), [4, 6, 8, 9, 10]);
  assert.deepEqual(places("gfx1100"), [0, 2, 14, 15, -1]);
  assert.deepEqual(places("gfx1100", "+wavefrontsize64"), [0, 2, 4, 5, -1]);
  assert.deepEqual(places("gfx1201"), [0, 2, -1, -1, -1]);
});
