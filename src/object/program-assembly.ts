import { WavecError } from "../error.ts";
import { encode } from "../isa/encoder.ts";
import { type CodeBlock, Encoding, type Instruction } from "../isa/instruction.ts";
import { Format } from "../isa/opcode.ts";
import { printInstruction } from "../isa/printer.ts";
import type { Target } from "../isa/target.ts";
import {
  labelPrefix,
  printAddend,
  printAlignment,
  printData,
  printKernelName,
  printLinkage,
  printName,
  printPointer,
  printSection,
  printTarget,
} from "./assembly-text.ts";
import { layOutCode, MAX_INSTRUCTION_DWORDS, type PlacedFunction } from "./code-layout.ts";
import { DESCRIPTOR_SIZE, printDescriptor } from "./descriptor.ts";
import { NO_BYTES, OsAbi, RELOCATION_TYPES, relocationWidth } from "./elf.ts";
import { fullTargetId, identityOf } from "./identity.ts";
import { kernelHeader } from "./kernel-header.ts";
import { type KernelRecord, kernelRecords, programMetadata } from "./kernel-records.ts";
import { LineTable, printFiles, printRow, type Row } from "./line-table.ts";
import { printMetadata, printPalMetadata } from "./metadata.ts";
import { palMetadata } from "./pal-metadata.ts";
import { palPairs, printPalPairs } from "./pal-pairs.ts";
import type { Program, ProgramSymbol, ProgramVariable } from "./program.ts";
import { BINDINGS, VISIBILITIES, variableSections } from "./program-object.ts";
import { configWords } from "./stage-registers.ts";

const CONFIG_SECTION = '\t.section .AMDGPU.config,"",@progbits\n';

function linkageOf({ name, binding, visibility }: ProgramSymbol): string {
  if (binding !== "local" && name.startsWith(".L")) throw new WavecError(`assembly cannot spell the global ${name}`);
  return printLinkage(printName(name), BINDINGS[binding], VISIBILITIES[visibility]);
}

/** Assembly text from which `llvm-mc` makes the same code as `writeObject`. */
export function writeAssembly(program: Program): string {
  const { target, triple, codeObjectVersion, variables, aliases = [], declarations = [] } = program;
  const { osAbi } = identityOf(target, triple, codeObjectVersion);
  const isHsa = osAbi === OsAbi.Hsa;
  const code = layOutCode(program);
  const kernels = kernelRecords(program, code);
  const prefix = labelPrefix([...program.functions, ...variables, ...aliases].map(({ name }) => name));

  let text = printTarget(fullTargetId(triple, target), codeObjectVersion);
  if (program.assembly) text += `\t.text\n${program.assembly}\n`;
  const lines = new LineTable(code.functions);
  text += `\t.text\n${printFiles(lines)}`;
  const hasConfig = !isHsa && osAbi !== OsAbi.Pal;
  const configured = new Map(hasConfig ? kernels.map((record) => [record.source, record]) : []);
  let number = 0;
  for (const { section, functions, padding } of code.sections) {
    if (section.name !== ".text") text += `\n${printSection(section)}`;
    for (const placed of functions) {
      const record = configured.get(placed.source);
      if (hasConfig) text += `\n${CONFIG_SECTION}${printWords(configWords(record))}${printSection(section)}`;
      const header = placed.header ? printHeader(record!) : "";
      text += printFunction(placed, header, prefix, number++, lines.rows.get(placed));
    }
    if (padding === null) continue;
    const { align, word, dwords } = padding;
    text += `\t.p2alignl ${Math.log2(align)}, ${word}\n\t.fill ${dwords}, 4, ${word}\n`;
  }

  if (kernels.length > 0 && isHsa) {
    text += `\n\t.section .rodata,"a",@progbits\n${printAlignment(DESCRIPTOR_SIZE)}`;
    for (const { source, descriptor } of kernels)
      text += printDescriptor(printKernelName(source.name), descriptor, source.target);
  }
  const sections = variableSections(program);
  for (const variable of variables)
    text += `\n${printSection(sections.get(variable.section)!)}${printVariable(variable)}`;
  for (const alias of aliases) {
    text += `${linkageOf(alias)}\t.set ${printName(alias.name)}, ${printName(alias.aliasee)}${printAddend(alias.offset)}\n`;
  }
  for (const { name, size, align } of program.ldsSymbols ?? [])
    text += `\t.globl ${printName(name)}\n\t.amdgpu_lds ${printName(name)}, ${size}, ${align}\n`;
  for (const declaration of declarations) text += linkageOf(declaration);

  if (isHsa) return `${text}\n${printMetadata(programMetadata(program, kernels))}`;
  const pal = osAbi === OsAbi.Pal ? palMetadata(program, kernels) : null;
  if (pal === null) return text;
  return `${text}\n${program.hasOldPalFormat ? printPalPairs(palPairs(pal)) : printPalMetadata(pal)}`;
}

const printWords = (words: number[]): string => words.map((word) => `\t.long ${word}\n`).join("");

function printHeader(record: KernelRecord): string {
  const name = printKernelName(record.source.name);
  return `\t.amdgpu_hsa_kernel ${name}\n${printWords([...kernelHeader(record)])}`;
}

/** LLVM prints the long form of an operation without operands as it does the short one. */
const suffixOf = ({ encoding, opcode }: Instruction): string =>
  encoding === Encoding.Vop3 && opcode.format === Format.Vop1 && opcode.dst === null ? "_e64" : "";

function printAsData(instruction: Instruction, target: Target): string {
  const words = new Int32Array(MAX_INSTRUCTION_DWORDS);
  return printWords([...words.subarray(0, encode(instruction, target, words, 0))]);
}

function printFunction(
  { source, code, align }: PlacedFunction,
  header: string,
  prefix: string,
  number: number,
  rows: ReadonlyMap<Instruction, Row> | undefined,
): string {
  const { blocks, target } = source;
  const name = printName(source.name);
  const blockPrefix = `${prefix}BB${number}_`;
  const labelOf = (block: CodeBlock): string => blockPrefix + block.index;
  let text = `\n${linkageOf(source)}${printAlignment(align)}\t.type ${name},@function\n${name}:\n${header}`;
  for (let index = 0; index < code.length; index++) {
    if (blocks[index].alignment > 4) text += printAlignment(blocks[index].alignment);
    if (code.length > 1 || code[0].some((instruction) => instruction.target)) text += `${blockPrefix}${index}:\n`;
    for (const instruction of code[index]) {
      if (rows?.has(instruction)) text += printRow(rows.get(instruction)!);
      if (instruction.isData) text += printAsData(instruction, target);
      else text += `\t${printInstruction(instruction, target, labelOf)}${suffixOf(instruction)}\n`;
    }
  }
  const end = `${prefix}func_end${number}`;
  return `${text}${end}:\n\t.size ${name}, ${end}-${name}\n`;
}

function printVariable(variable: ProgramVariable): string {
  const { size, align, relocations } = variable;
  const name = printName(variable.name);
  const bytes = variable.bytes ?? NO_BYTES;
  let text = `${linkageOf(variable)}${printAlignment(align)}\t.type ${name},@object\n${name}:\n`;
  let at = 0;
  for (const relocation of relocations.toSorted((a, b) => a.offset - b.offset)) {
    text += printData(bytes, at, relocation.offset) + printPointer(relocation);
    at = relocation.offset + relocationWidth(RELOCATION_TYPES[relocation.kind]);
  }
  return `${text}${printData(bytes, at, size)}\t.size ${name}, ${size}\n`;
}
