import { WavecError } from "../error.ts";
import { alignUp } from "../numbers.ts";
import {
  Binding,
  ELF_MAGIC,
  type ElfIdentity,
  ElfSymbol,
  FileType,
  HEADER_SIZE,
  isGotRelocation,
  MACHINE_AMDGPU,
  type ObjectFile,
  OsAbi,
  RELOCATION_SIZE,
  RESERVED_SECTIONS,
  type Relocation,
  SECTION_HEADER_SIZE,
  SEGMENT_HEADER_SIZE,
  Section,
  SectionFlag,
  SectionType,
  type Segment,
  SHORT_RELOCATION_SIZE,
  SYMBOL_SIZE,
  SymbolType,
  setInt64,
  setRelocated,
  viewOf,
} from "./elf.ts";

const MAX_FILE_SIZE = 2 ** 31 - 1;
const utf8 = new TextEncoder();

export function fill(section: Section, bytes: Uint8Array): Section {
  section.bytes = bytes;
  section.size = bytes.length;
  return section;
}

/** Fills a string table, and returns the offset of each name. */
export function fillStrings(table: Section, names: readonly string[]): number[] {
  const { bytes } = fill(table, utf8.encode(`\0${names.join("\0")}${names.length > 0 ? "\0" : ""}`));
  const offsets: number[] = [];
  for (let at = 1; at < bytes.length; at++) if (bytes[at - 1] === 0) offsets.push(at);
  if (offsets.length !== names.length) throw new WavecError("the name of a symbol or section cannot hold a zero byte");
  return offsets;
}

export function table(
  name: string,
  type: SectionType,
  flags: number,
  entrySize: number,
  link: Section | null,
): Section {
  const section = new Section(name, type, flags, entrySize === 4 ? 4 : 8);
  section.entrySize = entrySize;
  section.link = link;
  return section;
}

/** Fills a symbol table, once its symbols' sections have their numbers and addresses. Local symbols come first. */
export function fillSymbols(section: Section, symbols: readonly ElfSymbol[], nameOffsets: readonly number[]): void {
  const view = viewOf(fill(section, new Uint8Array((symbols.length + 1) * SYMBOL_SIZE)).bytes);
  section.info = 1;
  symbols.forEach((symbol, index) => {
    const at = (index + 1) * SYMBOL_SIZE;
    symbol.index = index + 1;
    if (symbol.binding === Binding.Local) section.info++;
    view.setUint32(at, nameOffsets[index], true);
    view.setUint8(at + 4, (symbol.binding << 4) | symbol.type);
    view.setUint8(at + 5, symbol.visibility);
    view.setUint16(at + 6, symbol.section?.index ?? symbol.specialSection, true);
    setInt64(view, at + 8, symbol.value);
    setInt64(view, at + 16, symbol.size);
  });
}

export function fillRelocations(section: Section, relocations: readonly Relocation[]): void {
  const view = viewOf(fill(section, new Uint8Array(relocations.length * section.entrySize)).bytes);
  relocations.forEach(({ offset, type, symbol, addend }, index) => {
    const at = index * section.entrySize;
    setInt64(view, at, offset);
    view.setUint32(at + 8, type, true);
    view.setUint32(at + 12, symbol?.index ?? 0, true);
    if (section.entrySize === RELOCATION_SIZE) setInt64(view, at + 16, addend);
  });
}

export function numberSections(sections: readonly Section[]): void {
  if (sections.length + 3 >= RESERVED_SECTIONS) throw new WavecError(`too many sections: ${sections.length}`);
  for (let index = 0; index < sections.length; index++) sections[index].index = index + 1;
}

export function noteBytes(owner: string, type: number, content: Uint8Array): Uint8Array {
  const start = 12 + alignUp(owner.length + 1, 4);
  const bytes = new Uint8Array(start + alignUp(content.length, 4));
  const view = viewOf(bytes);
  view.setUint32(0, owner.length + 1, true);
  view.setUint32(4, content.length, true);
  view.setUint32(8, type, true);
  for (let index = 0; index < owner.length; index++) bytes[12 + index] = owner.charCodeAt(index);
  bytes.set(content, start);
  return bytes;
}

/** Writes a relocatable file. As in LLVM's, relocations name a local symbol by its section. */
export function writeRelocatable(object: ObjectFile): Uint8Array {
  const sections = [...object.sections];
  numberSections(sections);
  const sectionSymbols: ElfSymbol[] = [];
  const lists = object.sections.map(({ relocations }) => relocations.map((each) => bySection(each, sectionSymbols)));
  const locals = sectionSymbols
    .filter(Boolean)
    .concat(object.symbols.filter(({ binding, temporary }) => binding === Binding.Local && !temporary));
  const symbols = locals.concat(object.symbols.filter(({ binding }) => binding !== Binding.Local));
  const symbolTable = symbolTableOf(symbols);

  // Only amdhsa's relocations have addends. The others keep them in the bytes that they apply to.
  const hasAddends = object.osAbi === OsAbi.Hsa;
  object.sections.forEach((section, index) => {
    const relocations = lists[index];
    if (relocations.length === 0) return;
    const list = hasAddends
      ? table(`.rela${section.name}`, SectionType.Relocations, SectionFlag.InfoLink, RELOCATION_SIZE, symbolTable)
      : table(
          `.rel${section.name}`,
          SectionType.ShortRelocations,
          SectionFlag.InfoLink,
          SHORT_RELOCATION_SIZE,
          symbolTable,
        );
    list.info = section.index;
    fillRelocations(list, relocations);
    sections.push(list);
    if (hasAddends) return;
    for (const { offset, type, addend } of relocations) setRelocated(viewOf(section.bytes), offset, type, addend);
  });
  return writeFile(object, FileType.Relocatable, [], sections, symbolTable, HEADER_SIZE);
}

function bySection(relocation: Relocation, sectionSymbols: ElfSymbol[]): Relocation {
  const { offset, type, symbol, addend } = relocation;
  if (!symbol?.section || symbol.binding !== Binding.Local || isGotRelocation(type)) return relocation;
  let start = sectionSymbols[symbol.section.index];
  if (!start) {
    start = new ElfSymbol("");
    start.type = SymbolType.Section;
    start.section = symbol.section;
    sectionSymbols[symbol.section.index] = start;
  }
  return { offset, type, symbol: start, addend: addend + symbol.value };
}

/** `.symtab`, linked to its `.strtab`. */
export function symbolTableOf(symbols: readonly ElfSymbol[]): Section {
  const strings = new Section(".strtab", SectionType.Strings, 0);
  const symbolTable = table(".symtab", SectionType.Symbols, 0, SYMBOL_SIZE, strings);
  const names = symbols.map(({ name }) => name);
  fillSymbols(symbolTable, symbols, fillStrings(strings, names));
  return symbolTable;
}

/** Sections that have no `offset` yet go from `firstFree` on, and then the tables of symbols and names. */
export function writeFile(
  identity: ElfIdentity,
  type: FileType,
  segments: readonly Segment[],
  contents: readonly Section[],
  symbolTable: Section,
  firstFree: number,
): Uint8Array {
  const sectionNames = new Section(".shstrtab", SectionType.Strings, 0);
  const sections = [...contents, symbolTable, sectionNames, symbolTable.link!];
  numberSections(sections);
  const names = sections.map(({ name }) => name);
  const nameOffsets = fillStrings(sectionNames, names);
  let end = firstFree;
  for (const section of sections) {
    if (section.offset > 0) continue;
    section.offset = alignUp(end, section.align);
    if (section.type !== SectionType.NoBits) end = section.offset + section.size;
  }
  const tableOffset = alignUp(end, 8);
  const size = tableOffset + (sections.length + 1) * SECTION_HEADER_SIZE;
  if (size > MAX_FILE_SIZE) throw new WavecError(`the output would have ${size} bytes; the limit is ${MAX_FILE_SIZE}`);

  const bytes = new Uint8Array(size);
  const view = viewOf(bytes);
  view.setUint32(0, ELF_MAGIC, true);
  bytes.set([2, 1, 1, identity.osAbi, identity.abiVersion], 4);
  view.setUint16(16, type, true);
  view.setUint16(18, MACHINE_AMDGPU, true);
  view.setUint32(20, 1, true);
  setInt64(view, 32, segments.length > 0 ? HEADER_SIZE : 0);
  setInt64(view, 40, tableOffset);
  view.setUint32(48, identity.flags, true);
  view.setUint16(52, HEADER_SIZE, true);
  view.setUint16(54, segments.length > 0 ? SEGMENT_HEADER_SIZE : 0, true);
  view.setUint16(56, segments.length, true);
  view.setUint16(58, SECTION_HEADER_SIZE, true);
  view.setUint16(60, sections.length + 1, true);
  view.setUint16(62, sectionNames.index, true);
  for (let index = 0; index < segments.length; index++) {
    writeSegmentHeader(view, HEADER_SIZE + index * SEGMENT_HEADER_SIZE, segments[index]);
  }
  for (const section of sections) {
    if (section.bytes.length > 0) bytes.set(section.bytes, section.offset);
    writeSectionHeader(
      view,
      tableOffset + section.index * SECTION_HEADER_SIZE,
      section,
      nameOffsets[section.index - 1],
    );
  }
  return bytes;
}

function writeSegmentHeader(view: DataView, at: number, segment: Segment): void {
  view.setUint32(at, segment.type, true);
  view.setUint32(at + 4, segment.flags, true);
  setInt64(view, at + 8, segment.offset);
  setInt64(view, at + 16, segment.address);
  setInt64(view, at + 24, segment.address);
  setInt64(view, at + 32, segment.fileSize);
  setInt64(view, at + 40, segment.memorySize);
  setInt64(view, at + 48, segment.align);
}

function writeSectionHeader(view: DataView, at: number, section: Section, name: number): void {
  view.setUint32(at, name, true);
  view.setUint32(at + 4, section.type, true);
  view.setUint32(at + 8, section.flags, true);
  setInt64(view, at + 16, section.address);
  setInt64(view, at + 24, section.offset);
  setInt64(view, at + 32, section.size);
  view.setUint32(at + 40, section.link?.index ?? 0, true);
  view.setUint32(at + 44, section.info, true);
  setInt64(view, at + 48, section.align);
  setInt64(view, at + 56, section.entrySize);
}
