import { Family, Feature } from "../isa/chips.ts";
import { extraSgprs } from "../isa/occupancy.ts";
import type { Target } from "../isa/target.ts";
import { alignUp } from "../numbers.ts";
import { getInt64, viewOf } from "./elf.ts";
import { KernelInput } from "./program.ts";

export const DESCRIPTOR_SIZE = 64;
/** Where a descriptor holds the distance from itself to its kernel's code. */
export const ENTRY_OFFSET_FIELD = 16;
export const KERNEL_ALIGNMENT = 256;
/** What comes before the code of a kernel under mesa3d. */
export const KERNEL_HEADER_SIZE = 256;

// The first bit of each word of the descriptor.
const RSRC3 = 44 * 8;
const RSRC1 = 48 * 8;
const RSRC2 = 52 * 8;
const PROPERTIES = 56 * 8;
const PRELOAD = 58 * 8;

type Condition = (target: Target) => boolean;

const from =
  (first: number, last = 99): Condition =>
  (target) =>
    target.generation >= first && target.generation <= last;
const architectedScratch: Condition = (target) => target.has(Feature.ArchitectedFlatScratch);
const manualScratch: Condition = (target) => !architectedScratch(target);
const unifiedVgprs: Condition = (target) => target.has(Feature.UnifiedRegisterFile);
const preloads: Condition = (target) => target.has(Feature.KernargPreload);
const gfx125: Condition = (target) => target.chip.family === Family.Gfx125;
export const hasWgpMode: Condition = (target) => target.generation >= 10 && !gfx125(target);
const usesXnack: Condition = (target) => target.xnack === "any" || target.xnack === "on";

interface Field<Name extends string> {
  name: Name;
  /** What follows `.amdhsa_`, where that is not the name. */
  directive?: string;
  /** Its first bit and its width. A field without them only counts towards another. */
  bits?: readonly [number, number];
  on?: Condition;
  /** Its value where the directive is left out; 0 unless stated. */
  initial?: (target: Target) => number;
  required?: boolean;
  /** The input that it turns on. */
  input?: KernelInput;
  /** For a field that the hardware holds in blocks. */
  pack?: (value: number, descriptor: Readonly<Record<string, number>>, target: Target) => number;
  unpack?: (blocks: number, descriptor: Readonly<Record<string, number>>, target: Target) => number;
}

const one = (): number => 1;
const table = <Name extends string>(fields: Field<Name>[]): readonly Field<Name>[] => fields;

/** In the order of printing. A field that is packed in blocks comes after the stored fields that it depends on. */
const FIELDS = table([
  { name: "group_segment_fixed_size", bits: [0, 32] },
  { name: "private_segment_fixed_size", bits: [32, 32] },
  { name: "kernarg_size", bits: [64, 32] },
  { name: "user_sgpr_count", bits: [RSRC2 + 1, 5], on: (target) => !gfx125(target) },
  { name: "user_sgpr_count", bits: [RSRC2 + 1, 6], on: gfx125 },
  {
    name: "user_sgpr_private_segment_buffer",
    bits: [PROPERTIES, 1],
    on: manualScratch,
    input: KernelInput.PrivateSegmentBuffer,
  },
  { name: "user_sgpr_dispatch_ptr", bits: [PROPERTIES + 1, 1], input: KernelInput.DispatchPtr },
  { name: "user_sgpr_queue_ptr", bits: [PROPERTIES + 2, 1], input: KernelInput.QueuePtr },
  { name: "user_sgpr_kernarg_segment_ptr", bits: [PROPERTIES + 3, 1], input: KernelInput.KernargSegmentPtr },
  { name: "user_sgpr_dispatch_id", bits: [PROPERTIES + 4, 1], input: KernelInput.DispatchId },
  {
    name: "user_sgpr_flat_scratch_init",
    bits: [PROPERTIES + 5, 1],
    on: manualScratch,
    input: KernelInput.FlatScratchInit,
  },
  { name: "user_sgpr_kernarg_preload_length", bits: [PRELOAD, 7], on: preloads },
  { name: "user_sgpr_kernarg_preload_offset", bits: [PRELOAD + 7, 9], on: preloads },
  { name: "user_sgpr_private_segment_size", bits: [PROPERTIES + 6, 1], input: KernelInput.PrivateSegmentSize },
  {
    name: "wavefront_size32",
    bits: [PROPERTIES + 10, 1],
    on: from(10),
    initial: (target) => Number(target.waveSize === 32),
  },
  { name: "uses_dynamic_stack", bits: [PROPERTIES + 11, 1] },
  { name: "enable_private_segment", bits: [RSRC2, 1], on: architectedScratch, input: KernelInput.PrivateSegment },
  {
    name: "enable_private_segment",
    directive: "system_sgpr_private_segment_wavefront_offset",
    bits: [RSRC2, 1],
    on: manualScratch,
    input: KernelInput.PrivateSegment,
  },
  { name: "system_sgpr_workgroup_id_x", bits: [RSRC2 + 7, 1], initial: one, input: KernelInput.WorkgroupIdX },
  { name: "system_sgpr_workgroup_id_y", bits: [RSRC2 + 8, 1], input: KernelInput.WorkgroupIdY },
  { name: "system_sgpr_workgroup_id_z", bits: [RSRC2 + 9, 1], input: KernelInput.WorkgroupIdZ },
  { name: "system_sgpr_workgroup_info", bits: [RSRC2 + 10, 1], input: KernelInput.WorkgroupInfo },
  { name: "system_vgpr_workitem_id", bits: [RSRC2 + 11, 2] },
  {
    name: "next_free_vgpr",
    bits: [RSRC1, 6],
    required: true,
    pack: (count, descriptor, target) => blocksOf(count, vgprGranule(descriptor, target)),
    unpack: (blocks, descriptor, target) => (blocks + 1) * vgprGranule(descriptor, target),
  },
  {
    name: "next_free_sgpr",
    bits: [RSRC1 + 6, 4],
    required: true,
    pack: (_, descriptor, target) => sgprBlocks(descriptor, target),
    unpack: (blocks, descriptor, target) => {
      const unreserved =
        (blocks + 1) * 8 - (target.generation === 6 ? GFX6_RESERVED : reservedSgprs(descriptor, target));
      return Math.min(target.generation >= 10 ? Infinity : unreserved, sgprLimit(descriptor, target));
    },
  },
  {
    name: "accum_offset",
    bits: [RSRC3, 6],
    on: unifiedVgprs,
    required: true,
    pack: (offset) => offset / 4 - 1,
    unpack: (blocks) => (blocks + 1) * 4,
  },
  { name: "named_barrier_count", bits: [RSRC3 + 14, 3], on: gfx125 },
  { name: "reserve_vcc", initial: one },
  { name: "reserve_flat_scratch", on: (target) => target.generation >= 7 && manualScratch(target), initial: one },
  { name: "reserve_xnack_mask", on: from(8), initial: (target) => Number(usesXnack(target)) },
  { name: "float_round_mode_32", bits: [RSRC1 + 12, 2] },
  { name: "float_round_mode_16_64", bits: [RSRC1 + 14, 2] },
  { name: "float_denorm_mode_32", bits: [RSRC1 + 16, 2] },
  { name: "float_denorm_mode_16_64", bits: [RSRC1 + 18, 2], initial: () => 3 },
  { name: "dx10_clamp", bits: [RSRC1 + 21, 1], on: from(6, 11), initial: one },
  { name: "ieee_mode", bits: [RSRC1 + 23, 1], on: from(6, 11), initial: one },
  { name: "fp16_overflow", bits: [RSRC1 + 26, 1], on: from(9) },
  {
    name: "tg_split",
    bits: [RSRC3 + 16, 1],
    on: unifiedVgprs,
    initial: (target) => Number(target.has(Feature.ThreadgroupSplit)),
  },
  { name: "workgroup_processor_mode", bits: [RSRC1 + 29, 1], on: hasWgpMode, initial: ({ cumode }) => Number(!cumode) },
  { name: "memory_ordered", bits: [RSRC1 + 30, 1], on: from(10), initial: one },
  { name: "forward_progress", bits: [RSRC1 + 31, 1], on: from(10), initial: one },
  { name: "shared_vgpr_count", bits: [RSRC3, 4], on: from(10, 11) },
  { name: "inst_pref_size", bits: [RSRC3 + 4, 6], on: from(11, 11) },
  { name: "inst_pref_size", bits: [RSRC3 + 4, 8], on: from(12) },
  { name: "round_robin_scheduling", bits: [RSRC1 + 21, 1], on: from(12) },
  { name: "exception_fp_ieee_invalid_op", bits: [RSRC2 + 24, 1] },
  { name: "exception_fp_denorm_src", bits: [RSRC2 + 25, 1] },
  { name: "exception_fp_ieee_div_zero", bits: [RSRC2 + 26, 1] },
  { name: "exception_fp_ieee_overflow", bits: [RSRC2 + 27, 1] },
  { name: "exception_fp_ieee_underflow", bits: [RSRC2 + 28, 1] },
  { name: "exception_fp_ieee_inexact", bits: [RSRC2 + 29, 1] },
  { name: "exception_int_div_zero", bits: [RSRC2 + 30, 1] },
]);

export type FieldName = (typeof FIELDS)[number]["name"];

/** The values of the `.amdhsa_*` directives. A field that the target lacks is 0. */
export type KernelDescriptor = Record<FieldName, number>;

/** A field as one target has it. Rows have one shape, since every compile walks them. */
export interface DescriptorField {
  name: FieldName;
  directive: string;
  /** Its first bit, or -1 if it is not stored. */
  start: number;
  width: number;
  initial: number;
  required: boolean;
  input: number;
  pack: Field<FieldName>["pack"];
  unpack: Field<FieldName>["unpack"];
}

const layouts = new WeakMap<Target, { fields: DescriptorField[]; initial: KernelDescriptor }>();

function layoutOf(target: Target): { fields: DescriptorField[]; initial: KernelDescriptor } {
  let layout = layouts.get(target);
  if (!layout) {
    const fields = FIELDS.filter((field) => field.on?.(target) ?? true).map((field) => ({
      name: field.name,
      directive: `.amdhsa_${field.directive ?? field.name}`,
      start: field.bits?.[0] ?? -1,
      width: field.bits?.[1] ?? 1,
      initial: field.initial?.(target) ?? 0,
      required: field.required ?? false,
      input: field.input ?? 0,
      pack: field.pack,
      unpack: field.unpack,
    }));
    const entries = [...FIELDS.map(({ name }) => [name, 0]), ...fields.map(({ name, initial }) => [name, initial])];
    layout = { fields, initial: Object.fromEntries(entries) };
    layouts.set(target, layout);
  }
  return layout;
}

export const descriptorFields = (target: Target): readonly DescriptorField[] => layoutOf(target).fields;

export const defaultDescriptor = (target: Target): KernelDescriptor => ({ ...layoutOf(target).initial });

export const isDescriptorDirective = (directive: string): boolean =>
  FIELDS.some((field) => directive === `.amdhsa_${field.directive ?? field.name}`);

type Values = Readonly<Record<string, number>>;

const blocksOf = (count: number, granule: number): number => alignUp(Math.max(count, 1), granule) / granule - 1;

function vgprGranule(descriptor: Values, target: Target): number {
  if (target.has(Feature.VgprMsb)) return 16;
  return unifiedVgprs(target) || descriptor.wavefront_size32 ? 8 : 4;
}

const reservedSgprs = (descriptor: Values, target: Target): number =>
  extraSgprs(target, descriptor.reserve_vcc !== 0, descriptor.reserve_flat_scratch !== 0);

/** The numbered SGPRs and the reserved ones. Chips with the initialization bug give every wave all there are. */
export function totalSgprs(descriptor: Values, target: Target): number {
  if (target.has(Feature.SgprInitBug)) return target.maxSgprs;
  return Math.max(descriptor.next_free_sgpr, preloadedSgprs(descriptor)) + reservedSgprs(descriptor, target);
}

/** LLVM's assembler leaves room for flat scratch on gfx6 too, and has no directive to take it back. */
const GFX6_RESERVED = 4;

function sgprBlocks(descriptor: Values, target: Target): number {
  if (target.generation >= 10) return 0;
  if (target.generation > 6) return blocksOf(totalSgprs(descriptor, target), 8);
  return blocksOf(Math.min(descriptor.next_free_sgpr + GFX6_RESERVED, target.maxSgprs), 8);
}

const preloadedSgprs = (descriptor: Values): number =>
  descriptor.user_sgpr_kernarg_preload_length ? descriptor.user_sgpr_count : 0;

/** The most that `next_free_sgpr` can be. */
export function sgprLimit(descriptor: Values, target: Target): number {
  const sharesRange = target.generation < 8 || target.has(Feature.SgprInitBug);
  return target.maxSgprs - (sharesRange ? reservedSgprs(descriptor, target) : 0);
}

/** A field's value as it is stored. */
export function storedValue(field: DescriptorField, descriptor: KernelDescriptor, target: Target): number {
  const value = descriptor[field.name];
  return field.pack ? field.pack(value, descriptor, target) : value;
}

/** Writes a descriptor into zeroed bytes. A relocation fills in its entry offset. */
export function packDescriptor(descriptor: KernelDescriptor, target: Target, view: DataView, at: number): void {
  for (const field of descriptorFields(target)) {
    const value = field.start < 0 ? 0 : storedValue(field, descriptor, target);
    if (value === 0) continue;
    const word = at + (field.start >> 5) * 4;
    view.setInt32(word, view.getInt32(word, true) | (value << (field.start & 31)), true);
  }
}

/**
 * Reads the 64 bytes of a descriptor. Register counts come out as all that the wave is given, and vcc and flat scratch
 * as reserved, so that packing the result gives the same bytes.
 */
export function unpackDescriptor(bytes: Uint8Array, target: Target): KernelDescriptor {
  const view = viewOf(bytes);
  const descriptor = defaultDescriptor(target);
  for (const field of descriptorFields(target)) {
    if (field.start < 0) continue;
    const value = (view.getUint32((field.start >> 5) * 4, true) >>> (field.start & 31)) % 2 ** field.width;
    descriptor[field.name] = field.unpack ? field.unpack(value, descriptor, target) : value;
  }
  return descriptor;
}

/** The distance in bytes from a linked descriptor to its kernel's first instruction. */
export const entryOffsetOf = (bytes: Uint8Array): number => getInt64(viewOf(bytes), ENTRY_OFFSET_FIELD);

/** The `KernelInput` bits that a descriptor asks for. */
export function inputsOf(descriptor: KernelDescriptor, target: Target): number {
  let inputs = 0;
  for (const field of descriptorFields(target)) if (descriptor[field.name]) inputs |= field.input;
  if (descriptor.system_vgpr_workitem_id >= 1) inputs |= KernelInput.WorkitemIdY;
  if (descriptor.system_vgpr_workitem_id >= 2) inputs |= KernelInput.WorkitemIdZ;
  return inputs;
}

export function setInputs(descriptor: KernelDescriptor, inputs: number, target: Target): void {
  for (const field of descriptorFields(target)) if (field.input) descriptor[field.name] = inputs & field.input ? 1 : 0;
  descriptor.system_vgpr_workitem_id = inputs & KernelInput.WorkitemIdZ ? 2 : inputs & KernelInput.WorkitemIdY ? 1 : 0;
}

/** The `.amdhsa_kernel` block, for a name that is already quoted. */
export function printDescriptor(name: string, descriptor: KernelDescriptor, target: Target): string {
  let text = `\t.amdhsa_kernel ${name}\n`;
  for (const field of descriptorFields(target)) {
    // The target ID states the xnack mask.
    if (field.name !== "reserve_xnack_mask") text += `\t\t${field.directive} ${descriptor[field.name]}\n`;
  }
  return `${text}\t.end_amdhsa_kernel\n`;
}
