import { WavecError } from "../error.ts";
import { FileKind, refuseOtherKinds } from "../file-kinds.ts";
import { alignUp } from "../numbers.ts";
import {
  ELF_MAGIC,
  ElfSymbol,
  type FileType,
  getInt64,
  HEADER_SIZE,
  MACHINE_AMDGPU,
  type ObjectFile,
  RELOCATION_SIZE,
  RESERVED_SECTIONS,
  type Relocation,
  relocationWidth,
  SECTION_HEADER_SIZE,
  SEGMENT_HEADER_SIZE,
  Section,
  SectionFlag,
  SectionType,
  type Segment,
  SHORT_RELOCATION_SIZE,
  SYMBOL_SIZE,
  viewOf,
} from "./elf.ts";

export interface Note {
  owner: string;
  type: number;
  bytes: Uint8Array;
}

/** An object or code object. Its byte arrays are views of the input. */
export interface ElfFile extends ObjectFile {
  type: FileType;
  segments: (Segment & { bytes: Uint8Array })[];
  dynamicSymbols: ElfSymbol[];
  /** What the loader applies. */
  dynamicRelocations: Relocation[];
  notes: Note[];
}

const utf8 = new TextDecoder();

export const isElf = (bytes: Uint8Array): boolean =>
  bytes.length >= 4 && viewOf(bytes).getUint32(0, true) === ELF_MAGIC;

/** Reads an AMDGPU ELF file. `symbols` is the full table or, where that was stripped, the dynamic one. */
export const readElf = (bytes: Uint8Array): ElfFile => refuseOtherKinds(bytes, FileKind.Elf, () => parseElf(bytes));

function parseElf(bytes: Uint8Array): ElfFile {
  if (!isElf(bytes)) throw new WavecError("not an ELF file");
  const header = viewOf(slice(bytes, 0, HEADER_SIZE, "the header"));
  if (bytes[4] !== 2 || bytes[5] !== 1 || header.getUint16(18, true) !== MACHINE_AMDGPU) {
    throw new WavecError("this ELF file is not for an AMD GPU");
  }
  const sections = readSections(bytes, header);
  const tables = new Map<Section | null, ElfSymbol[]>();
  const symbolsOf = (type: SectionType): ElfSymbol[] | undefined => {
    const table = sections.find((section) => section.type === type);
    if (!table) return undefined;
    const symbols = readSymbols(table, sections);
    tables.set(table, symbols);
    return symbols.slice(1);
  };
  const dynamicSymbols = symbolsOf(SectionType.DynamicSymbols) ?? [];
  const symbols = symbolsOf(SectionType.Symbols) ?? dynamicSymbols;

  let dynamicRelocations: Relocation[] = [];
  for (const table of sections) {
    if (table.type !== SectionType.Relocations && table.type !== SectionType.ShortRelocations) continue;
    const relocations = readRelocations(table, tables.get(table.link) ?? []);
    if (table.flags & SectionFlag.Alloc) dynamicRelocations = dynamicRelocations.concat(relocations);
    else attach(relocations, table, entry(sections, table.info, "section"));
  }
  return {
    type: header.getUint16(16, true),
    osAbi: bytes[7],
    abiVersion: bytes[8],
    flags: header.getUint32(48, true),
    sections: sections.slice(1),
    symbols,
    segments: readSegments(bytes, header),
    dynamicSymbols,
    dynamicRelocations,
    notes: sections.filter((section) => section.type === SectionType.Note).flatMap(readNotes),
  };
}

/** GPUs have at most this many addresses, and sums of them stay exact. */
const ADDRESS_LIMIT = 2 ** 48;

const damaged = (reason: string): WavecError => new WavecError(`the ELF file is damaged: ${reason}`);

function slice(bytes: Uint8Array, offset: number, size: number, what: string): Uint8Array {
  if (offset < 0 || size < 0 || offset + size > bytes.length) throw damaged(`${what} is cut short`);
  return bytes.subarray(offset, offset + size);
}

function entry<T>(table: T[], index: number, what: string): T {
  if (index >= table.length) throw damaged(`it has no ${what} ${index}`);
  return table[index];
}

function stringAt(strings: Section | null, offset: number): string {
  const end = strings?.bytes.indexOf(0, offset) ?? -1;
  if (!strings || end < 0) throw damaged("a name lies outside its string table");
  return utf8.decode(strings.bytes.subarray(offset, end));
}

/** Reads each whole record of a table. */
function records<T>(table: Uint8Array, size: number, read: (view: DataView, at: number) => T): T[] {
  const view = viewOf(table);
  return Array.from({ length: Math.floor(table.length / size) }, (_, index) => read(view, index * size));
}

function readSections(bytes: Uint8Array, header: DataView): Section[] {
  const size = header.getUint16(60, true) * SECTION_HEADER_SIZE;
  const table = slice(bytes, getInt64(header, 40), size, "the section table");
  const sections = records(table, SECTION_HEADER_SIZE, (view, at) => {
    const align = Math.max(1, getInt64(view, at + 48));
    const section = new Section("", view.getUint32(at + 4, true), view.getUint32(at + 8, true), align);
    section.index = at / SECTION_HEADER_SIZE;
    section.address = getInt64(view, at + 16);
    if (section.address < 0 || section.address >= ADDRESS_LIMIT) throw damaged("a section lies outside memory");
    section.offset = getInt64(view, at + 24);
    section.size = getInt64(view, at + 32);
    section.info = view.getUint32(at + 44, true);
    section.entrySize = getInt64(view, at + 56);
    if (section.type !== SectionType.NoBits) section.bytes = slice(bytes, section.offset, section.size, "a section");
    return section;
  });
  const names = entry(sections, header.getUint16(62, true), "section");
  const view = viewOf(table);
  for (const section of sections) {
    const at = section.index * SECTION_HEADER_SIZE;
    const link = view.getUint32(at + 40, true);
    section.name = stringAt(names, view.getUint32(at, true));
    section.link = link ? entry(sections, link, "section") : null;
  }
  return sections;
}

function readSegments(bytes: Uint8Array, header: DataView): ElfFile["segments"] {
  const size = header.getUint16(56, true) * SEGMENT_HEADER_SIZE;
  return records(slice(bytes, getInt64(header, 32), size, "the segment table"), SEGMENT_HEADER_SIZE, (view, at) => {
    const offset = getInt64(view, at + 8);
    const fileSize = getInt64(view, at + 32);
    const memorySize = getInt64(view, at + 40);
    if (memorySize < fileSize) throw damaged("a segment is larger in the file than in memory");
    return {
      type: view.getUint32(at, true),
      flags: view.getUint32(at + 4, true),
      offset,
      address: getInt64(view, at + 16),
      fileSize,
      memorySize,
      align: getInt64(view, at + 48),
      bytes: slice(bytes, offset, fileSize, "a segment"),
    };
  });
}

function readSymbols(table: Section, sections: Section[]): ElfSymbol[] {
  return records(table.bytes, SYMBOL_SIZE, (view, at) => {
    const symbol = new ElfSymbol(stringAt(table.link, view.getUint32(at, true)));
    const section = view.getUint16(at + 6, true);
    symbol.binding = view.getUint8(at + 4) >> 4;
    symbol.type = view.getUint8(at + 4) & 15;
    symbol.visibility = view.getUint8(at + 5) & 3;
    symbol.section = section > 0 && section < sections.length ? sections[section] : null;
    symbol.specialSection = section >= RESERVED_SECTIONS ? section : 0;
    symbol.value = getInt64(view, at + 8);
    symbol.size = getInt64(view, at + 16);
    return symbol;
  });
}

function readRelocations(table: Section, symbols: ElfSymbol[]): Relocation[] {
  const hasAddends = table.type === SectionType.Relocations;
  return records(table.bytes, hasAddends ? RELOCATION_SIZE : SHORT_RELOCATION_SIZE, (view, at) => {
    const symbol = view.getUint32(at + 12, true);
    return {
      offset: getInt64(view, at),
      type: view.getUint32(at + 8, true),
      symbol: symbol ? entry(symbols, symbol, "symbol") : null,
      addend: hasAddends ? getInt64(view, at + 16) : 0,
    };
  });
}

function attach(relocations: Relocation[], table: Section, section: Section): void {
  section.relocations = relocations;
  for (const relocation of relocations) {
    const width = relocationWidth(relocation.type);
    const field = viewOf(slice(section.bytes, relocation.offset, width, "a relocated section"));
    if (table.type === SectionType.Relocations) continue;
    relocation.addend =
      width === 8 ? getInt64(field, 0) : width === 4 ? field.getInt32(0, true) : field.getInt16(0, true);
  }
}

function readNotes({ bytes }: Section): Note[] {
  const notes: Note[] = [];
  const view = viewOf(bytes);
  for (let at = 0; at + 12 <= bytes.length; ) {
    const owner = slice(bytes, at + 12, view.getUint32(at, true), "a note");
    const start = at + 12 + alignUp(owner.length, 4);
    const content = slice(bytes, start, view.getUint32(at + 4, true), "a note");
    notes.push({ owner: utf8.decode(owner.subarray(0, -1)), type: view.getUint32(at + 8, true), bytes: content });
    at = start + alignUp(content.length, 4);
  }
  return notes;
}
