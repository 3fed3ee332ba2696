import { WavecError } from "../error.ts";
import { CodeBlock } from "../isa/instruction.ts";
import { printInstruction } from "../isa/printer.ts";
import type { Target } from "../isa/target.ts";
import {
  printAddend,
  printAlignment,
  printData,
  printLinkage,
  printName,
  printPointer,
  printSection,
  printTarget,
  SECTION_TYPE_NAMES,
} from "./assembly-text.ts";
import { literalBytes } from "./code-layout.ts";
import { decodeCode, kindOf, linkBranches, type Piece, printPiece } from "./decode-code.ts";
import { DESCRIPTOR_SIZE, ENTRY_OFFSET_FIELD, packDescriptor, printDescriptor } from "./descriptor.ts";
import {
  type ElfSymbol,
  FileType,
  LDS_SECTION,
  OsAbi,
  type Relocation,
  RelocationType,
  relocationWidth,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
  viewOf,
} from "./elf.ts";
import type { ElfFile } from "./elf-reader.ts";
import { codeObjectVersionOf, fullTargetId, requireChip, targetOfElf, tripleOf } from "./identity.ts";
import { type FoundKernel, findKernels, readMetadata } from "./kernels.ts";
import { ListingNames } from "./listing-names.ts";
import { printMetadata, printPalMetadata } from "./metadata.ts";
import { gotSymbols, unlinkCode, unlinkData } from "./unlink.ts";

/** The linker makes these again. */
const LINKER_SECTIONS = new Set([".got", ".relro_padding", ".comment"]);
const TYPE_NAMES = new Map([
  [SymbolType.Function, "function"],
  [SymbolType.Object, "object"],
]);
/** A run of this many no-ops that ends a function is padding. */
const LEAST_PADDING = 8;

function isListed({ name, type, size, flags }: Section): boolean {
  if (type === SectionType.Note || LINKER_SECTIONS.has(name) || (size === 0 && !(flags & SectionFlag.Alloc)))
    return false;
  return [...SECTION_TYPE_NAMES.values()].includes(type);
}

/** The disassembly of an object or code object. */
export function printElf(file: ElfFile, cpu: string | undefined, features = ""): string {
  const kernels = findKernels(file);
  const isWave64 = kernels.length > 0 && kernels.every(({ target }) => target.waveSize === 64);
  const target = targetOfElf(file, isWave64 ? `+wavefrontsize64,${features}` : features);
  requireChip(target, cpu);
  if (file.type === FileType.Shared) unlinkData(file);
  const head = printTarget(fullTargetId(tripleOf(file.osAbi), target), codeObjectVersionOf(file));
  const body = new Listing(file, target, kernels).print();
  return head + body + printNote(file);
}

function printNote(file: ElfFile): string {
  const metadata = readMetadata(file);
  if (metadata && file.osAbi === OsAbi.Pal) return `\n${printPalMetadata(metadata)}`;
  return metadata?.["amdhsa.kernels"] ? `\n${printMetadata(metadata)}` : "";
}

class Listing {
  private readonly file: ElfFile;
  private readonly target: Target;
  private readonly kernels: Map<string, FoundKernel>;
  private readonly names: ListingNames;
  private readonly got: Map<number, ElfSymbol>;
  /** The section being printed, and its relocations by offset. */
  private section!: Section;
  private relocations!: Map<number, Relocation>;

  constructor(file: ElfFile, target: Target, kernels: FoundKernel[]) {
    this.file = file;
    this.target = target;
    this.kernels = new Map(kernels.map((kernel) => [kernel.symbol.name, kernel]));
    this.names = new ListingNames(file);
    this.got = gotSymbols(file);
  }

  print(): string {
    const declared = this.file.symbols.filter(
      (each) => this.names.has(each) && (!each.section || isListed(each.section)),
    );
    const sections = this.file.sections.filter(isListed);
    return [
      ...declared.map((each) => this.printDeclaration(each)),
      ...sections.map((each) => this.printSection(each)),
    ].join("");
  }

  private printDeclaration(symbol: ElfSymbol): string {
    const name = this.names.of(symbol);
    // The descriptor has the visibility that its kernel had before `.amdhsa_kernel` made that protected.
    const { visibility } = this.kernels.get(`${symbol.name}.kd`)?.symbol ?? symbol;
    const linkage = printLinkage(name, symbol.binding, visibility);
    if (symbol.specialSection === LDS_SECTION)
      return `${linkage}\t.amdgpu_lds ${name}, ${symbol.size}, ${symbol.value}\n`;
    return symbol.absolute ? `${linkage}\t.set ${name}, ${symbol.value}\n` : linkage;
  }

  private printSection(section: Section): string {
    this.section = section;
    this.relocations = new Map(section.relocations.map((relocation) => [relocation.offset, relocation]));
    let text = `\n${printSection(section)}${printAlignment(section.align)}${this.names.startOf(section)}:\n`;
    let at = 0;
    const advanceTo = (end: number): void => {
      if (end <= at) return;
      text += section.flags & SectionFlag.Execute ? this.printCode(at, end) : this.printBytes(at, end);
      at = end;
    };
    for (const symbol of this.names.symbolsIn(section)) {
      advanceTo(symbol.value);
      const kernel = this.kernels.get(symbol.name);
      const isDescriptor = kernel?.symbol === symbol && at === symbol.value;
      text += isDescriptor ? this.printKernel(kernel) : this.printLabel(symbol, at);
      if (isDescriptor) at += DESCRIPTOR_SIZE;
    }
    advanceTo(section.size);
    return text;
  }

  private printLabel(symbol: ElfSymbol, at: number): string {
    const name = this.names.of(symbol);
    const type = TYPE_NAMES.get(symbol.type);
    const facts = (type ? `\t.type ${name},@${type}\n` : "") + (symbol.size ? `\t.size ${name}, ${symbol.size}\n` : "");
    return `\n${facts}${at === symbol.value ? `${name}:` : `\t.set ${name}, .-${at - symbol.value}`}\n`;
  }

  private printKernel({ name, symbol, descriptor, target }: FoundKernel): string {
    const packed = new Uint8Array(DESCRIPTOR_SIZE);
    packDescriptor(descriptor, target, viewOf(packed), 0);
    const stored = this.section.bytes.subarray(symbol.value);
    const isEntry = (at: number): boolean => at >= ENTRY_OFFSET_FIELD && at < ENTRY_OFFSET_FIELD + 8;
    const isExact = packed.every((byte, at) => isEntry(at) || byte === stored[at]);
    const warning = isExact ? "" : "\t; This descriptor also sets bits that no directive stands for.\n";
    return `\n${warning}${printDescriptor(printName(name), descriptor, target)}`;
  }

  private printBytes(start: number, end: number): string {
    const { bytes } = this.section;
    let text = "";
    let printed = start;
    for (let at = start; this.relocations.size > 0 && at < end; at++) {
      const relocation = this.relocations.get(at);
      if (!relocation || at < printed) continue;
      const reference = this.names.referenceOf(relocation);
      const kind = kindOf(relocation.type);
      if (!kind || !reference.symbol)
        throw new WavecError(`assembly cannot spell a relocation of type ${relocation.type}`);
      text += printData(bytes, printed, at) + printPointer({ ...reference, kind });
      printed = at + relocationWidth(relocation.type);
    }
    return text + printData(bytes, printed, end);
  }

  private printCode(start: number, end: number): string {
    const { section, file } = this;
    const pieces = decodeCode(section.bytes, start, Math.max(start, Math.min(end, section.bytes.length)), this.target);
    if (file.type === FileType.Shared) {
      for (const each of unlinkCode(file, this.got, section, pieces)) this.relocations.set(each.offset, each);
    }
    const blocks = linkBranches(pieces, new Set(pieces.map(({ offset }) => offset)));
    const labels = new Map([...blocks].map(([offset, block]) => [block, this.names.labelAt(section, offset)]));
    const labelOf = (block: CodeBlock): string => labels.get(block)!;
    const lines = pieces.map((piece) => {
      const block = blocks.get(piece.offset);
      return (block ? `${labelOf(block)}:\n` : "") + this.printLine(piece, labelOf);
    });
    const last = pieces.at(-1);
    if (!last) return this.printBytes(start, end);

    const run = lines.length - 1 - lines.findLastIndex((line) => line !== lines.at(-1));
    if (run >= LEAST_PADDING && /^\ts_(nop 0|code_end)\n$/.test(lines.at(-1)!)) {
      const word = viewOf(section.bytes).getUint32(last.offset, true).toString(16);
      lines.splice(-run, run, `\t.fill ${run}, 4, 0x${word} ; ${lines.at(-1)!.trimStart()}`);
    }
    return lines.join("") + this.printBytes(last.offset + last.size, end);
  }

  private printLine(piece: Piece, labelOf: (block: CodeBlock) => string): string {
    const { instruction, offset, size } = piece;
    const relocations: Relocation[] = [];
    for (let at = offset; at < offset + size; at += 4)
      if (this.relocations.has(at)) relocations.push(this.relocations.get(at)!);
    if (relocations.length === 0) {
      const { target, section } = this;
      return `\t${instruction?.target ? printInstruction(instruction, target, labelOf) : printPiece(piece, section.bytes, target)}\n`;
    }
    if (!instruction || relocations.length > 1) return this.printBytes(offset, offset + size);

    const [relocation] = relocations;
    const reference = this.names.referenceOf(relocation);
    if (relocation.type === RelocationType.Rel16) {
      instruction.target ??= new CodeBlock(0);
      const label = printName(reference.symbol) + printAddend(reference.addend);
      return `\t${printInstruction(instruction, this.target, () => label)}\n`;
    }
    const kind = kindOf(relocation.type);
    const isLiteral = relocation.offset === offset + size - literalBytes(instruction);
    if (!kind || !isLiteral) return this.printBytes(offset, offset + size);
    instruction.reference = { ...reference, kind };
    return `\t${printInstruction(instruction, this.target)}\n`;
  }
}
