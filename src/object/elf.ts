import type { RelocationKind } from "../isa/instruction.ts";

/** The parts of ELF64 that AMDGPU objects use, and the shape that the reader, writer, linker and assembler share. */

export const ELF_MAGIC = 0x464c457f;
export const MACHINE_AMDGPU = 224;
export const NOTE_ISA_NAME = 11;
export const NOTE_PAL_REGISTERS = 12;
export const NOTE_AMDGPU_METADATA = 32;

export const HEADER_SIZE = 64;
export const SECTION_HEADER_SIZE = 64;
export const SEGMENT_HEADER_SIZE = 56;
export const SYMBOL_SIZE = 24;
export const RELOCATION_SIZE = 24;
export const SHORT_RELOCATION_SIZE = 16;

export enum FileType {
  Relocatable = 1,
  Shared = 3,
}

export enum OsAbi {
  None = 0,
  Hsa = 64,
  Pal = 65,
  Mesa3d = 66,
}

export enum SectionType {
  Null = 0,
  ProgramBits = 1,
  Symbols = 2,
  Strings = 3,
  Relocations = 4,
  Hash = 5,
  Dynamic = 6,
  Note = 7,
  NoBits = 8,
  /** Without addends. */
  ShortRelocations = 9,
  DynamicSymbols = 11,
  InitArray = 14,
  FiniArray = 15,
  GnuHash = 0x6ffffff6,
}

export enum SectionFlag {
  Write = 1 << 0,
  Alloc = 1 << 1,
  Execute = 1 << 2,
  Merge = 1 << 4,
  Strings = 1 << 5,
  InfoLink = 1 << 6,
}

/** Section numbers from here up have special meanings. */
export const RESERVED_SECTIONS = 0xff00;
/** An LDS variable that the loader places. Its value is its alignment. */
export const LDS_SECTION = 0xff00;
export const ABSOLUTE_SECTION = 0xfff1;

export enum SegmentType {
  Load = 1,
  Dynamic = 2,
  Note = 4,
  Headers = 6,
  GnuStack = 0x6474e551,
  GnuRelro = 0x6474e552,
}

export enum SegmentFlag {
  Execute = 1,
  Write = 2,
  Read = 4,
}

export enum Binding {
  Local,
  Global,
  Weak,
}

export enum Visibility {
  Default,
  Internal,
  Hidden,
  Protected,
}

export enum SymbolType {
  None,
  Object,
  Function,
  Section,
  File,
  /** A kernel that starts with a header. */
  HeadedKernel = 10,
}

export enum RelocationType {
  None = 0,
  Abs32Lo = 1,
  Abs32Hi = 2,
  Abs64 = 3,
  Rel32 = 4,
  Rel64 = 5,
  Abs32 = 6,
  GotPcRel = 7,
  GotPcRel32Lo = 8,
  GotPcRel32Hi = 9,
  Rel32Lo = 10,
  Rel32Hi = 11,
  /** The load address plus the addend. */
  Relative64 = 13,
  /** The 16 bits of a branch. */
  Rel16 = 14,
}

export interface Relocation {
  /** Within its section; for a dynamic relocation, an address. */
  offset: number;
  type: RelocationType;
  symbol: ElfSymbol | null;
  addend: number;
}

/** By their names in assembly. */
export const RELOCATION_TYPES: Readonly<Record<RelocationKind, RelocationType>> = {
  abs32: RelocationType.Abs32,
  "abs32@lo": RelocationType.Abs32Lo,
  "abs32@hi": RelocationType.Abs32Hi,
  abs64: RelocationType.Abs64,
  rel32: RelocationType.Rel32,
  "rel32@lo": RelocationType.Rel32Lo,
  "rel32@hi": RelocationType.Rel32Hi,
  rel64: RelocationType.Rel64,
  gotpcrel: RelocationType.GotPcRel,
  "gotpcrel32@lo": RelocationType.GotPcRel32Lo,
  "gotpcrel32@hi": RelocationType.GotPcRel32Hi,
};

export const isGotRelocation = (type: RelocationType): boolean =>
  type >= RelocationType.GotPcRel && type <= RelocationType.GotPcRel32Hi;

/** The bytes that a relocation changes. */
export function relocationWidth(type: RelocationType): number {
  if (type === RelocationType.Abs64 || type === RelocationType.Rel64 || type === RelocationType.Relative64) return 8;
  return type === RelocationType.Rel16 ? 2 : 4;
}

export const NO_BYTES = new Uint8Array(0);

export class Section {
  name: string;
  type: SectionType;
  flags: number;
  align: number;
  /** May be shorter than `size`; the rest is zeros. */
  bytes: Uint8Array = NO_BYTES;
  size = 0;
  entrySize = 0;
  /** 0 until linked. */
  address = 0;
  relocations: Relocation[] = [];
  /** Its place in the file, and that of its header. Set by the reader and the writers. */
  offset = 0;
  index = 0;
  link: Section | null = null;
  info = 0;

  constructor(name: string, type: SectionType, flags: number, align = 1) {
    this.name = name;
    this.type = type;
    this.flags = flags;
    this.align = align;
  }
}

const { Write, Alloc, Execute } = SectionFlag;

/** Sections whose name, alone or followed by a dot and more, says what they are. The linker gathers them by it. */
const STANDARD_SECTIONS: readonly [name: string, type: SectionType, flags: number][] = [
  [".text", SectionType.ProgramBits, Alloc | Execute],
  [".rodata", SectionType.ProgramBits, Alloc],
  [".data.rel.ro", SectionType.ProgramBits, Alloc | Write],
  [".data", SectionType.ProgramBits, Alloc | Write],
  [".bss", SectionType.NoBits, Alloc | Write],
  [".init_array", SectionType.InitArray, Alloc | Write],
  [".fini_array", SectionType.FiniArray, Alloc | Write],
];

const standardRow = (name: string) =>
  STANDARD_SECTIONS.find(([stem]) => name.startsWith(stem) && (name[stem.length] ?? ".") === ".");

export const outputSectionName = (name: string): string => standardRow(name)?.[0] ?? name;

/** An empty section with the type and flags that its name implies, or else with `otherFlags`. */
export function sectionNamed(name: string, otherFlags = 0): Section {
  const row = standardRow(name);
  return new Section(name, row?.[1] ?? SectionType.ProgramBits, row?.[2] ?? otherFlags);
}

export class ElfSymbol {
  name: string;
  binding = Binding.Local;
  visibility = Visibility.Default;
  type = SymbolType.None;
  section: Section | null = null;
  /** Without a section: `ABSOLUTE_SECTION`, `LDS_SECTION`, or 0 if it is undefined. */
  specialSection = 0;
  /** An offset in its section; in a code object, an address. */
  value = 0;
  size = 0;
  /** A local symbol that is left out of the symbol table. */
  temporary = false;
  /** Its place in the symbol table being written. */
  index = 0;

  constructor(name: string) {
    this.name = name;
  }

  get absolute(): boolean {
    return this.specialSection === ABSOLUTE_SECTION;
  }

  get isDefined(): boolean {
    return this.section !== null || this.absolute;
  }
}

export interface Segment {
  type: SegmentType;
  flags: number;
  offset: number;
  address: number;
  fileSize: number;
  memorySize: number;
  align: number;
}

/** What the header says of the code. */
export interface ElfIdentity {
  osAbi: OsAbi;
  abiVersion: number;
  flags: number;
}

export interface ObjectFile extends ElfIdentity {
  sections: Section[];
  symbols: ElfSymbol[];
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** A signed 64-bit field. Exact to 53 bits, which holds every size and address. */
export const getInt64 = (view: DataView, at: number): number =>
  view.getUint32(at, true) + view.getInt32(at + 4, true) * 2 ** 32;

export function setInt64(view: DataView, at: number, value: number): void {
  view.setInt32(at, value, true);
  view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
}

/** Writes as much of `value` as the relocation's field holds. */
export function setRelocated(view: DataView, at: number, type: RelocationType, value: number): void {
  const width = relocationWidth(type);
  if (width === 8) setInt64(view, at, value);
  else if (width === 4) view.setInt32(at, value, true);
  else view.setInt16(at, value, true);
}
