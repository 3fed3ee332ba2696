import { alignUp } from "../numbers.ts";
import {
  HEADER_SIZE,
  SEGMENT_HEADER_SIZE,
  Section,
  SectionFlag,
  SectionType,
  type Segment,
  SegmentFlag,
  SegmentType,
} from "./elf.ts";

const PAGE = 0x1000;

/** The loadable segments of a code object, in their order, and then what is not loaded. */
enum Group {
  ReadOnly,
  Code,
  /** Written by the loader only. */
  Relocated,
  Data,
  Unloaded,
}

const { Read, Write, Execute } = SegmentFlag;
const GROUP_FLAGS = [Read, Read | Execute, Read | Write, Read | Write];
const RELOCATED = new Set([".data.rel.ro", ".init_array", ".fini_array", ".dynamic", ".got"]);

function groupOf({ name, flags }: Section): Group {
  if (!(flags & SectionFlag.Alloc)) return Group.Unloaded;
  if (flags & SectionFlag.Execute) return Group.Code;
  if (!(flags & SectionFlag.Write)) return Group.ReadOnly;
  return RELOCATED.has(name) ? Group.Relocated : Group.Data;
}

/** Within a segment, notes come first, then the loader's tables, and zeros last. */
function rankOf({ type, flags }: Section): number {
  if (type === SectionType.Note) return 0;
  if (type === SectionType.NoBits) return 3;
  return type === SectionType.ProgramBits || flags & SectionFlag.Write ? 2 : 1;
}

export interface Layout {
  /** In the order of the file. */
  sections: Section[];
  segments: Segment[];
  /** Where the loaded part of the file ends. */
  end: number;
}

/** Gives the loaded sections their addresses and file offsets, as lld does. */
export function layOutSegments(unordered: readonly Section[]): Layout {
  const groups: Section[][] = [[], [], [], [], []];
  for (const section of unordered) groups[groupOf(section)].push(section);
  for (const group of groups) group.sort((a, b) => rankOf(a) - rankOf(b));
  const isLoaded = groups.map((group, index) => index !== Group.Unloaded && group.some(({ size }) => size > 0));
  const notes = groups[Group.ReadOnly].filter(({ type }) => type === SectionType.Note);
  // Beside these there are the headers' own, and those for the dynamic section, relro and the stack.
  const headerBytes = (isLoaded.filter(Boolean).length + notes.length + 4) * SEGMENT_HEADER_SIZE;

  const segments = [segment(SegmentType.Headers, Read, HEADER_SIZE, HEADER_SIZE, headerBytes, 8)];
  let address = HEADER_SIZE + headerBytes;
  let end = address;
  let relro = segments[0];
  for (let group = Group.ReadOnly; group < Group.Unloaded; group++) {
    const members = groups[group];
    if (members.length === 0) continue;
    const align = members.reduce((most, section) => Math.max(most, section.align), PAGE);
    const load = segment(SegmentType.Load, GROUP_FLAGS[group], 0, 0, 0, align);
    if (group !== Group.ReadOnly) {
      // A new page at the same offset within it, so that the file needs no padding.
      address = alignUp(alignUp(address, PAGE) + (address % PAGE), members[0].align);
      load.address = address;
      load.offset = alignUp(end - (address % align), align) + (address % align);
    }
    for (const section of members) {
      section.address = alignUp(address, section.align);
      address = section.address + section.size;
      const isStored = section.type !== SectionType.NoBits;
      section.offset = isStored ? load.offset + section.address - load.address : Math.max(end, load.offset);
      end = section.offset + (isStored ? section.size : 0);
    }
    load.fileSize = end - load.offset;
    load.memorySize = address - load.address;
    if (isLoaded[group]) segments.push(load);
    if (group === Group.Relocated) relro = padToPage(load, members);
  }

  const dynamic = groups[Group.Relocated].find(({ type }) => type === SectionType.Dynamic)!;
  segments.push(covering(SegmentType.Dynamic, Read | Write, dynamic), relro);
  segments.push(segment(SegmentType.GnuStack, Read | Write, 0, 0, 0, 0));
  for (const note of notes) segments.push(covering(SegmentType.Note, Read, note));
  return { sections: groups.flat(), segments, end };
}

function segment(
  type: SegmentType,
  flags: number,
  offset: number,
  address: number,
  size: number,
  align: number,
): Segment {
  return { type, flags, offset, address, fileSize: size, memorySize: size, align };
}

const covering = (type: SegmentType, flags: number, { offset, address, size, align }: Section): Segment =>
  segment(type, flags, offset, address, size, align);

/** Lets the loader protect whole pages. Returns the segment that asks it to. */
function padToPage(load: Segment, members: Section[]): Segment {
  const padding = new Section(".relro_padding", SectionType.NoBits, SectionFlag.Alloc | SectionFlag.Write);
  padding.address = load.address + load.memorySize;
  padding.offset = load.offset + load.fileSize;
  padding.size = alignUp(padding.address, PAGE) - padding.address;
  members.push(padding);
  load.memorySize += padding.size;
  return { ...load, type: SegmentType.GnuRelro, flags: Read, align: 1 };
}
