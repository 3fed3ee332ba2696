import { WavecError } from "../../error.ts";
import { findChip } from "../../isa/chips.ts";
import { alignUp } from "../../numbers.ts";
import {
  DESCRIPTOR_SIZE,
  type DescriptorField,
  defaultDescriptor,
  descriptorFields,
  ENTRY_OFFSET_FIELD,
  inputsOf,
  isDescriptorDirective,
  type KernelDescriptor,
  packDescriptor,
  sgprLimit,
  storedValue,
} from "../descriptor.ts";
import { Binding, LDS_SECTION, RelocationType, SymbolType, Visibility } from "../elf.ts";
import { CODE_OBJECT_VERSIONS } from "../identity.ts";
import { kernelRegisterLayout } from "../kernel-inputs.ts";
import { sortedMetadataNote } from "../metadata.ts";
import { isPalMap, palNodeOfYaml } from "../pal-document.ts";
import { palNote } from "../pal-metadata.ts";
import { palPairsNote } from "../pal-pairs.ts";
import type { Assembler, Directive } from "./assembler.ts";
import { firstSymbol, powerOfTwo } from "./directives.ts";
import type { Expression } from "./expression.ts";
import loadYaml from "./load-yaml.cts";
import { appendBytes } from "./output.ts";
import { errorAt, type Scanner } from "./scanner.ts";

/** A triple of four parts, and a target ID. */
export const FULL_TARGET_ID = /^(amdgcn-[^-]*-[^-]*-[^-]*)-(([^:]+).*)$/;

function targetId(assembler: Assembler, line: Scanner): void {
  line.peek();
  const start = line.position;
  const [, triple, id, chip] = FULL_TARGET_ID.exec(line.quoted()) ?? [];
  if (!triple) throw line.error('expected a target such as "amdgcn-amd-amdhsa--gfx1100"', start);
  const { target } = assembler;
  const agrees = id.split(":").every((part, index) => index === 0 || target.id.includes(`:${part}`));
  if (findChip(chip) !== target.chip || !agrees)
    throw line.error(`this is code for ${id}, not for ${target.id}`, start);
  assembler.triple = triple;
}

function version(assembler: Assembler, line: Scanner): void {
  const start = line.position;
  assembler.codeObjectVersion = assembler.count(line);
  if (!CODE_OBJECT_VERSIONS.includes(assembler.codeObjectVersion)) throw line.error("expected 4, 5 or 6", start);
}

function kernel(assembler: Assembler, opener: Scanner): void {
  const { target, symbols, section } = assembler;
  const code = symbols.get(opener.name());
  const fields = descriptorFields(target);
  const given = new Map<DescriptorField, Expression>();
  for (let line = assembler.source.next(); !line?.take(".end_amdhsa_kernel"); line = assembler.source.next()) {
    if (!line) throw opener.error("this has no .end_amdhsa_kernel", 0);
    if (line.peek() === "") continue;
    const start = line.position;
    const directive = line.name();
    const field = fields.find((each) => each.directive === directive);
    if (!field) {
      const problem = isDescriptorDirective(directive)
        ? `does not apply to ${target.chip.name}`
        : "is no kernel directive";
      throw line.error(`${directive} ${problem}`, start);
    }
    if (given.has(field)) throw line.error(`${directive} is given twice`, start);
    given.set(field, assembler.parse(line));
    line.expectEnd();
  }
  const missing = fields.find((field) => field.required && !given.has(field));
  if (missing) throw opener.error(`this kernel needs ${missing.directive}`, 0);

  const symbol = symbols.get(`${code.name}.kd`);
  assembler.defineLabel(opener, symbol);
  Object.assign(symbol, { visibility: code.visibility, type: SymbolType.Object, size: DESCRIPTOR_SIZE });
  // The descriptor holds a fixed distance to the code, so no other definition may replace that.
  if (code.visibility === Visibility.Default) code.visibility = Visibility.Protected;
  appendBytes(section, new Uint8Array(DESCRIPTOR_SIZE));
  const offset = symbol.value + ENTRY_OFFSET_FIELD;
  section.relocations.push({ offset, type: RelocationType.Rel64, symbol: code, addend: ENTRY_OFFSET_FIELD });
  assembler.deferred.push(() => {
    if (!symbol.hasBinding) symbol.binding = code.binding;
    packDescriptor(evaluateDescriptor(assembler, given), target, new DataView(section.bytes.buffer), symbol.value);
  });
}

function evaluateDescriptor(
  { target, evaluator }: Assembler,
  given: Map<DescriptorField, Expression>,
): KernelDescriptor {
  const descriptor = defaultDescriptor(target);
  for (const [field, expression] of given) descriptor[field.name] = Number(evaluator.constant(expression));
  const preloads = descriptor.user_sgpr_kernarg_preload_length;
  const userSgprs = kernelRegisterLayout(inputsOf(descriptor, target), target).preloadedArguments + preloads;
  if (![...given.keys()].some(({ name }) => name === "user_sgpr_count")) descriptor.user_sgpr_count = userSgprs;

  const problemWith = (field: DescriptorField, value: number): string | false => {
    if (value < 0 || storedValue(field, descriptor, target) >= 2 ** field.width) return "is out of range";
    switch (field.name) {
      case "next_free_sgpr":
        return value > sgprLimit(descriptor, target) && `is more than the ${sgprLimit(descriptor, target)} available`;
      case "user_sgpr_count":
        return value < userSgprs && `is less than the ${userSgprs} user SGPRs that are turned on`;
      case "user_sgpr_kernarg_preload_length":
        return userSgprs > target.maxUserSgprs && `makes more than ${target.maxUserSgprs} user SGPRs`;
      case "accum_offset":
        if (value > alignUp(Math.max(descriptor.next_free_vgpr, 1), 4)) return "is beyond the kernel's VGPRs";
        return (value === 0 || value % 4 !== 0) && "must be a positive multiple of 4";
      case "reserve_xnack_mask":
      case "wavefront_size32":
        return value !== field.initial && `contradicts the target, ${target.id} in wave${target.waveSize}`;
      default:
        return false;
    }
  };
  for (const [field, { place, position }] of given) {
    const problem = problemWith(field, descriptor[field.name]);
    if (problem) throw errorAt(place, position, `${field.directive} ${descriptor[field.name]} ${problem}`);
  }
  return descriptor;
}

const STRING_TAG = { tag: "!str", resolve: (text: string) => text };

const NIL_TAG = { tag: "!nil", resolve: () => null };

function hsaNote(document: Record<string, unknown> | null): Uint8Array {
  const missing = ["amdhsa.version", "amdhsa.kernels"].find((key) => !Array.isArray(document?.[key]));
  if (missing) throw new WavecError(`it needs the list ${missing}`);
  return sortedMetadataNote(document);
}

function palNoteOfYaml(yaml: unknown): Uint8Array {
  const document = palNodeOfYaml(yaml);
  if (!isPalMap(document)) throw new WavecError("it must be a map");
  return palNote(document);
}

function metadata(assembler: Assembler, opener: Scanner, isPal: boolean): void {
  const lines = assembler.source.block(opener, [isPal ? ".end_amdgpu_pal_metadata" : ".end_amdgpu_metadata"]);
  const { parseDocument } = loadYaml();
  const parsed = parseDocument(lines.map(({ text }) => text).join("\n"), {
    customTags: [STRING_TAG, NIL_TAG],
    intAsBigInt: isPal,
  });
  for (const { message, linePos } of parsed.errors) {
    const { line = 1, col = 1 } = linePos?.[0] ?? {};
    throw (lines[line - 1] ?? opener).error(`bad metadata: ${message.split(" at line")[0]}`, col - 1);
  }
  try {
    assembler.notes.push((isPal ? palNoteOfYaml : hsaNote)(parsed.toJS()));
  } catch (error) {
    // Both libraries throw plain errors for documents that they won't take, such as one that contains itself.
    throw opener.error(`bad metadata: ${(error as Error).message}`, 0);
  }
}

function ldsSymbol(assembler: Assembler, line: Scanner): void {
  const symbol = firstSymbol(assembler, line);
  symbol.size = assembler.count(line);
  symbol.value = line.take(",") ? powerOfTwo(assembler, line) : 4;
  symbol.specialSection = LDS_SECTION;
  symbol.type = SymbolType.Object;
  if (!symbol.hasBinding) symbol.binding = Binding.Global;
}

export const AMDGPU_DIRECTIVES: Record<string, Directive> = {
  ".amdgcn_target": targetId,
  ".amd_amdgpu_isa": targetId,
  ".amdhsa_code_object_version": version,
  ".amdhsa_kernel": kernel,
  ".amdgpu_metadata": (assembler, opener) => metadata(assembler, opener, false),
  ".amdgpu_pal_metadata": (assembler, opener) => metadata(assembler, opener, true),
  ".amdgpu_lds": ldsSymbol,
  ".amdgpu_hsa_kernel": (assembler, line) => {
    assembler.symbols.get(line.name()).type = SymbolType.HeadedKernel;
  },
  ".amd_amdgpu_pal_metadata": (assembler, line) => {
    const words = [assembler.count(line)];
    while (line.take(",")) words.push(assembler.count(line));
    assembler.notes.push(palPairsNote(words));
  },
};
