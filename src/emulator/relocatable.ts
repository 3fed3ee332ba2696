// Loads an object that was never linked. It may hold what no code object can: absolute addresses and LDS symbols.

import { alignUp } from "../numbers.ts";
import {
  ABSOLUTE_SECTION,
  ElfSymbol,
  LDS_SECTION,
  type Relocation,
  RelocationType,
  SectionFlag,
} from "../object/elf.ts";
import { type ElfFile, readElf } from "../object/elf-reader.ts";
import { link } from "../object/linker.ts";
import { SCRATCH_SYMBOLS } from "./scratch.ts";

const ABSOLUTE = [RelocationType.Abs32, RelocationType.Abs32Lo, RelocationType.Abs32Hi, RelocationType.Abs64];

/** Links it, and leaves its absolute references to the loader. `lds` is what its LDS symbols take, from offset 0. */
export function linkForLoading(object: ElfFile): { file: ElfFile; lds: number } {
  let lds = 0;
  for (const symbol of object.symbols) {
    if (symbol.section === null && SCRATCH_SYMBOLS.has(symbol.name)) {
      symbol.value = SCRATCH_SYMBOLS.get(symbol.name)!;
      symbol.specialSection = ABSOLUTE_SECTION;
    }
    if (symbol.specialSection !== LDS_SECTION) continue;
    // Its value is its alignment.
    symbol.value = alignUp(lds, Math.max(symbol.value, 1));
    symbol.specialSection = ABSOLUTE_SECTION;
    lds = symbol.value + symbol.size;
  }
  const deferred: { place: ElfSymbol; relocation: Relocation }[] = [];
  for (const section of object.sections) {
    if ((section.flags & SectionFlag.Alloc) === 0) continue;
    for (const relocation of section.relocations.filter(({ type }) => ABSOLUTE.includes(type))) {
      // The linker moves symbols along with their sections, so one can mark the place.
      const place = Object.assign(new ElfSymbol(""), { section, value: relocation.offset, temporary: true });
      object.symbols.push(place);
      deferred.push({ place, relocation });
    }
    section.relocations = section.relocations.filter(({ type }) => !ABSOLUTE.includes(type));
  }
  const file = readElf(link(object));
  for (const { place, relocation } of deferred) file.dynamicRelocations.push({ ...relocation, offset: place.value });
  return { file, lds };
}
