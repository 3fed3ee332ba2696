// Under mesa3d, a kernel's code starts with an `amd_kernel_code_t`, which tells the driver what a descriptor would.
import { DESCRIPTOR_SIZE, KERNEL_HEADER_SIZE, packDescriptor, totalSgprs } from "./descriptor.ts";
import { viewOf } from "./elf.ts";
import type { KernelRecord } from "./kernel-records.ts";
import { resourceRegisters } from "./stage-registers.ts";

/** The descriptor has the first sixteen properties too, at this offset. */
const PROPERTIES = 56;
const INPUTS_AND_WAVE_SIZE = 0x47f;
const POINTERS_HAVE_64_BITS = 1 << 19;
/** Two bits say that scratch is swizzled in elements of 4 bytes. */
const DWORD_ELEMENTS = 1 << 17;
const DYNAMIC_STACK = 1 << 20;
const XNACK = 1 << 22;

const LOG2_OF_16 = 4;
const NO_INDIRECT_CALLS = -1;

export function kernelHeader(record: KernelRecord): Int32Array {
  const { descriptor, source } = record;
  const { target, resources, kernel } = source;
  const packed = viewOf(new Uint8Array(DESCRIPTOR_SIZE));
  packDescriptor(descriptor, target, packed, 0);
  const properties =
    (packed.getUint16(PROPERTIES, true) & INPUTS_AND_WAVE_SIZE) |
    POINTERS_HAVE_64_BITS |
    DWORD_ELEMENTS |
    (resources.dynamicStack ? DYNAMIC_STACK : 0) |
    (target.xnack === "on" || target.xnack === "any" ? XNACK : 0);
  // The last two digits of a chip's name are its minor version and its stepping.
  const [minor, stepping] = [...target.chip.name.slice(-2)].map((digit) => Number.parseInt(digit, 16));
  const argumentAlign = Math.max(Math.log2(kernel!.metadata[".kernarg_segment_align"] as number), LOG2_OF_16);

  const words = new Int32Array(KERNEL_HEADER_SIZE / 4);
  // Version 1.2 of the format, and the kind of machine and its version.
  words.set([1, 2, 1 | (target.generation << 16), target.chip.isGeneric ? 0 : minor | (stepping << 16)]);
  words[4] = KERNEL_HEADER_SIZE;
  words.set([...resourceRegisters(record), properties], 12);
  words.set([descriptor.private_segment_fixed_size, descriptor.group_segment_fixed_size], 15);
  words[18] = descriptor.kernarg_size;
  words[21] = totalSgprs(descriptor, target) | (descriptor.next_free_vgpr << 16);
  words[25] = argumentAlign | (LOG2_OF_16 << 8) | (LOG2_OF_16 << 16) | (Math.log2(target.waveSize) << 24);
  words[26] = NO_INDIRECT_CALLS;
  return words;
}
