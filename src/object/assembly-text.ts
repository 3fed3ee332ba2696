import { WavecError } from "../error.ts";
import type { SymbolReference } from "../isa/instruction.ts";
import { printSymbol } from "../isa/printer.ts";
import {
  Binding,
  OsAbi,
  RELOCATION_TYPES,
  relocationWidth,
  type Section,
  SectionFlag,
  SectionType,
  Visibility,
  viewOf,
} from "./elf.ts";
import { osAbiOf } from "./identity.ts";

/** The directives that both the compiler's assembly and the disassembler's are made of. */

/** A name as a label or operand. Quotes can hold any character but a line break. */
export function printName(name: string): string {
  if (/[\n\r\0]|^\.$/.test(name)) throw new WavecError(`assembly cannot spell the name ${JSON.stringify(name)}`);
  return printSymbol(name);
}

/** LLVM reads no escapes in `.amdhsa_kernel`. */
export function printKernelName(name: string): string {
  if (/["\\]/.test(name)) throw new WavecError(`assembly cannot spell the kernel ${JSON.stringify(name)}`);
  return printName(name);
}

/** A prefix for labels that none of the names has. */
export function labelPrefix(names: readonly string[]): string {
  const clashing = names.filter((name) => name.startsWith(".L"));
  let prefix = ".L";
  while (clashing.some((name) => name.startsWith(prefix))) prefix += "_";
  return prefix;
}

export function printTarget(id: string, codeObjectVersion: number): string {
  if (!/^[\w.:+-]*$/.test(id)) throw new WavecError(`bad target ${JSON.stringify(id)}`);
  if (osAbiOf(id) !== OsAbi.Hsa) return `\t.amd_amdgpu_isa "${id}"\n`;
  return `\t.amdgcn_target "${id}"\n\t.amdhsa_code_object_version ${codeObjectVersion}\n`;
}

export const SECTION_FLAG_LETTERS: readonly [string, SectionFlag][] = [
  ["a", SectionFlag.Alloc],
  ["w", SectionFlag.Write],
  ["x", SectionFlag.Execute],
];

export const SECTION_TYPE_NAMES = new Map([
  ["progbits", SectionType.ProgramBits],
  ["nobits", SectionType.NoBits],
  ["note", SectionType.Note],
  ["init_array", SectionType.InitArray],
  ["fini_array", SectionType.FiniArray],
]);

export function printSection({ name, flags, type }: Section): string {
  if (name === ".text") return "\t.text\n";
  // LLVM takes what is between a section name's quotes as it stands.
  if (/["\\\n\r\0]/.test(name)) throw new WavecError(`assembly cannot spell the section ${JSON.stringify(name)}`);
  const letters = SECTION_FLAG_LETTERS.map(([letter, flag]) => (flags & flag ? letter : "")).join("");
  const typeName = [...SECTION_TYPE_NAMES].find((row) => row[1] === type)![0];
  return `\t.section ${/^[.\w]+$/.test(name) ? name : `"${name}"`},"${letters}",@${typeName}\n`;
}

export const printAlignment = (bytes: number): string => (bytes > 1 ? `\t.p2align ${31 - Math.clz32(bytes)}\n` : "");

const BINDING_DIRECTIVES = ["", ".globl", ".weak"];
const VISIBILITY_DIRECTIVES = ["", ".internal", ".hidden", ".protected"];

/** For a name that is already quoted. */
export function printLinkage(name: string, binding: Binding, visibility: Visibility): string {
  const scope = binding === Binding.Local ? "" : `\t${BINDING_DIRECTIVES[binding] ?? ".globl"} ${name}\n`;
  return visibility === Visibility.Default ? scope : `${scope}\t${VISIBILITY_DIRECTIVES[visibility]} ${name}\n`;
}

export const printAddend = (addend: number): string => (addend > 0 ? `+${addend}` : addend < 0 ? `${addend}` : "");

/** A word of data that the linker fills in. */
export function printPointer({ symbol, kind, addend }: SymbolReference): string {
  const directive = relocationWidth(RELOCATION_TYPES[kind]) === 8 ? ".quad" : ".long";
  const suffix = kind === "abs64" || kind === "abs32" ? "" : `@${kind}`;
  return `\t${directive} ${printName(symbol)}${suffix}${printAddend(addend)}\n`;
}

const LINE_BYTES = 32;

/** Prints `bytes[start..end]`; what lies past the end of `bytes` is zeros. */
export function printData(bytes: Uint8Array, start: number, end: number): string {
  const view = viewOf(bytes);
  const stored = Math.min(end, bytes.length);
  let text = "";
  for (let at = start; at < end; ) {
    let nonZero = at;
    while (nonZero < stored && bytes[nonZero] === 0) nonZero++;
    if (nonZero >= stored) return `${text}\t.zero ${end - at}\n`;
    if (nonZero - at >= LINE_BYTES) {
      const zeros = (nonZero - at) & ~3;
      text += `\t.zero ${zeros}\n`;
      at += zeros;
    } else if (stored - at < 4) {
      text += `\t.byte ${bytes.subarray(at, stored).join(", ")}\n`;
      at = stored;
    } else {
      const last = Math.min(at + LINE_BYTES, stored) - 4;
      text += `\t.long ${view.getUint32(at, true)}`;
      for (at += 4; at <= last; at += 4) text += `, ${view.getUint32(at, true)}`;
      text += "\n";
    }
  }
  return text;
}
