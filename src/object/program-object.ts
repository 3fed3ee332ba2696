import { WavecError } from "../error.ts";
import type { SymbolReference } from "../isa/instruction.ts";
import { alignUp } from "../numbers.ts";
import { layOutCode, type PlacedCode } from "./code-layout.ts";
import { DESCRIPTOR_SIZE, ENTRY_OFFSET_FIELD, packDescriptor } from "./descriptor.ts";
import {
  Binding,
  ElfSymbol,
  LDS_SECTION,
  NOTE_ISA_NAME,
  type ObjectFile,
  OsAbi,
  RELOCATION_TYPES,
  RelocationType,
  Section,
  SectionFlag,
  SectionType,
  SymbolType,
  sectionNamed,
  Visibility,
  viewOf,
} from "./elf.ts";
import { fill, noteBytes } from "./elf-writer.ts";
import { fullTargetId, identityOf } from "./identity.ts";
import { kernelHeader } from "./kernel-header.ts";
import { type KernelRecord, kernelRecords, programMetadata } from "./kernel-records.ts";
import { encodeLineTable, LineTable } from "./line-table.ts";
import { metadataNote } from "./metadata.ts";
import type { PalMap } from "./pal-document.ts";
import { palMetadata, palNote } from "./pal-metadata.ts";
import { palPairs, palPairsNote } from "./pal-pairs.ts";
import type { Program, ProgramSymbol } from "./program.ts";
import { configWords } from "./stage-registers.ts";

export const BINDINGS = { local: Binding.Local, global: Binding.Global, weak: Binding.Weak };
export const VISIBILITIES = { default: Visibility.Default, hidden: Visibility.Hidden, protected: Visibility.Protected };

/** Each section that variables name, with its type and flags. Descriptors go in `.rodata`, before its variables. */
export function variableSections({ variables, functions }: Program): Map<string, Section> {
  const sections = new Map<string, Section>();
  const ofCode = new Set(functions.map(({ section }) => section));
  for (const { name, section: sectionName, readOnly, bytes } of variables) {
    const section = sections.get(sectionName) ?? sectionNamed(sectionName, SectionFlag.Alloc);
    sections.set(sectionName, section);
    if (!readOnly && sectionNamed(sectionName).flags === 0) section.flags |= SectionFlag.Write;
    if (
      section.flags & SectionFlag.Execute ||
      ofCode.has(sectionName) ||
      (bytes && section.type === SectionType.NoBits)
    ) {
      throw new WavecError(`the section ${sectionName} cannot hold the data of @${name}`);
    }
  }
  return sections;
}

/** The sections, symbols and relocations of a program. Its code is valid until the next program is laid out. */
export function objectOf(program: Program): ObjectFile {
  const identity = identityOf(program.target, program.triple, program.codeObjectVersion);
  const symbols = new Symbols();
  const code = layOutCode(program);
  const kernels = kernelRecords(program, code);
  const records = new Map(identity.osAbi === OsAbi.Mesa3d ? kernels.map((record) => [record.source, record]) : []);

  for (const { section, words, functions } of code.sections) {
    fill(section, new Uint8Array(words.buffer, 0, words.byteLength));
    for (const { source, start, size, header } of functions) {
      symbols.define(source, header ? SymbolType.HeadedKernel : SymbolType.Function, section, start, size);
      if (header) words.set(kernelHeader(records.get(source)!), start / 4);
    }
  }

  const data = variableSections(program);
  const rodata = data.get(".rodata") ?? sectionNamed(".rodata");
  const descriptors = identity.osAbi === OsAbi.Hsa ? kernels : [];
  const dataSections = new Set(descriptors.length > 0 ? [rodata, ...data.values()] : data.values());
  const sections = [...code.sections.map(({ section }) => section), ...dataSections];
  reserveDescriptors(descriptors, rodata, symbols);
  const starts = program.variables.map((variable) => {
    const section = data.get(variable.section)!;
    const start = alignUp(section.size, variable.align);
    section.size = start + variable.size;
    section.align = Math.max(section.align, variable.align);
    symbols.define(variable, SymbolType.Object, section, start, variable.size);
    return start;
  });
  for (const alias of program.aliases ?? []) {
    const { type, section, value, size } = symbols.named(alias.aliasee);
    symbols.define(alias, type, section, value + alias.offset, alias.offset === 0 ? size : 0);
  }
  for (const declaration of program.declarations ?? []) symbols.define(declaration, SymbolType.None, null, 0, 0);
  for (const { name, size, align } of program.ldsSymbols ?? []) {
    Object.assign(symbols.named(name), { type: SymbolType.Object, specialSection: LDS_SECTION, value: align, size });
  }

  for (const section of dataSections) {
    if (section.type !== SectionType.NoBits) section.bytes = new Uint8Array(section.size);
  }
  descriptors.forEach(({ source, descriptor }, index) => {
    packDescriptor(descriptor, source.target, viewOf(rodata.bytes), index * DESCRIPTOR_SIZE);
  });
  for (const { section, references } of code.sections)
    for (const { offset, reference } of references) symbols.refer(section, offset, reference);
  program.variables.forEach(({ section: name, bytes, relocations }, index) => {
    const section = data.get(name)!;
    if (bytes) section.bytes.set(bytes, starts[index]);
    for (const relocation of relocations) symbols.refer(section, starts[index] + relocation.offset, relocation);
  });
  sections.push(...describingSections(program, identity.osAbi, kernels, code));
  const lines = new LineTable(code.functions);
  if (lines.rows.size > 0) sections.push(lineSection(lines, symbols));
  return Object.assign(identity, { sections, symbols: symbols.list() });
}

function lineSection(lines: LineTable, symbols: Symbols): Section {
  const { bytes, addresses } = encodeLineTable(lines);
  const section = fill(sectionNamed(".debug_line"), bytes);
  for (const [offset, symbol] of addresses) symbols.refer(section, offset, { symbol, kind: "abs64", addend: 0 });
  return section;
}

function reserveDescriptors(kernels: readonly KernelRecord[], rodata: Section, symbols: Symbols): void {
  for (const { source } of kernels) {
    const { name, binding, visibility } = source;
    symbols.define(
      { name: `${name}.kd`, binding, visibility },
      SymbolType.Object,
      rodata,
      rodata.size,
      DESCRIPTOR_SIZE,
    );
    const symbol = symbols.named(name);
    // The descriptor holds a fixed distance to the code, so no other definition may replace that.
    if (symbol.visibility === Visibility.Default) symbol.visibility = Visibility.Protected;
    const offset = rodata.size + ENTRY_OFFSET_FIELD;
    rodata.relocations.push({ offset, type: RelocationType.Rel64, symbol, addend: ENTRY_OFFSET_FIELD });
    rodata.size += DESCRIPTOR_SIZE;
    rodata.align = DESCRIPTOR_SIZE;
  }
}

export const isaNote = (id: string): Uint8Array => noteBytes("AMD", NOTE_ISA_NAME, new TextEncoder().encode(id));

export const noteSection = (osAbi: OsAbi): Section =>
  new Section(".note", SectionType.Note, osAbi === OsAbi.Hsa ? SectionFlag.Alloc : 0, 4);

function describingSections(
  program: Program,
  osAbi: OsAbi,
  kernels: readonly KernelRecord[],
  code: PlacedCode,
): Section[] {
  if (osAbi === OsAbi.Hsa) return [fill(noteSection(osAbi), metadataNote(programMetadata(program, kernels)))];
  const pal = osAbi === OsAbi.Pal ? palMetadata(program, kernels) : null;
  const noteOf = (document: PalMap) => (program.hasOldPalFormat ? palPairsNote(palPairs(document)) : palNote(document));
  const isa = isaNote(fullTargetId(program.triple, program.target));
  const note = fill(noteSection(osAbi), pal === null ? isa : Uint8Array.from([...isa, ...noteOf(pal)]));
  if (osAbi === OsAbi.Pal) return [note];
  const records = new Map(kernels.map((record) => [record.source, record]));
  const words = code.functions.flatMap(({ source }) => configWords(records.get(source)));
  const config = new Uint8Array(Uint32Array.from(words).buffer);
  return words.length > 0 ? [fill(sectionNamed(".AMDGPU.config"), config), note] : [note];
}

class Symbols {
  private readonly byName = new Map<string, ElfSymbol>();

  /** A name that nothing defines is a global of another module. */
  named(name: string): ElfSymbol {
    let symbol = this.byName.get(name);
    if (!symbol) {
      symbol = new ElfSymbol(name);
      symbol.binding = Binding.Global;
      this.byName.set(name, symbol);
    }
    return symbol;
  }

  define(source: ProgramSymbol, type: SymbolType, section: Section | null, value: number, size: number): void {
    const symbol = this.named(source.name);
    if (symbol.section) throw new WavecError(`the symbol ${source.name} is defined twice`);
    symbol.binding = BINDINGS[source.binding];
    symbol.visibility = VISIBILITIES[source.visibility];
    symbol.type = type;
    symbol.section = section;
    symbol.value = value;
    symbol.size = size;
  }

  refer(section: Section, offset: number, { symbol, kind, addend }: SymbolReference): void {
    section.relocations.push({ offset, type: RELOCATION_TYPES[kind], symbol: this.named(symbol), addend });
  }

  list(): ElfSymbol[] {
    return [...this.byName.values()];
  }
}
