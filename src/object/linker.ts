import { WavecError } from "../error.ts";
import { alignUp } from "../numbers.ts";
import {
  Binding,
  type ElfSymbol,
  FileType,
  isGotRelocation,
  LDS_SECTION,
  type ObjectFile,
  outputSectionName,
  RELOCATION_SIZE,
  type Relocation,
  RelocationType,
  Section,
  SectionFlag,
  SectionType,
  SYMBOL_SIZE,
  SymbolType,
  setInt64,
  setRelocated,
  Visibility,
  viewOf,
} from "./elf.ts";
import {
  fill,
  fillRelocations,
  fillStrings,
  fillSymbols,
  numberSections,
  symbolTableOf,
  table,
  writeFile,
} from "./elf-writer.ts";
import { layOutSegments } from "./segments.ts";
import { dynamicSymbol, gnuHashTable, sysvHashTable } from "./symbol-hashes.ts";

enum DynamicTag {
  End = 0,
  Hash = 4,
  Strings = 5,
  Symbols = 6,
  Relocations = 7,
  RelocationsSize = 8,
  RelocationSize = 9,
  StringsSize = 10,
  SymbolSize = 11,
  GnuHash = 0x6ffffef5,
  RelativeCount = 0x6ffffff9,
}

const { Alloc, Write, Execute } = SectionFlag;
const CONTENT_TYPES = new Set([
  SectionType.ProgramBits,
  SectionType.NoBits,
  SectionType.Note,
  SectionType.InitArray,
  SectionType.FiniArray,
]);

const isExported = ({ binding, visibility }: ElfSymbol): boolean =>
  binding !== Binding.Local && (visibility === Visibility.Default || visibility === Visibility.Protected);

/** Whether the loader looks it up by name. */
const isPreemptible = (symbol: ElfSymbol): boolean => isExported(symbol) && symbol.visibility === Visibility.Default;

/** Whether a pointer to it changes when the code object is loaded. */
const movesOnLoading = (symbol: ElfSymbol | null): boolean => !!symbol && (!!symbol.section || isPreemptible(symbol));

/** Links one object into a code object, as `ld.lld -shared` does. It uses up the object's sections and symbols. */
export function link(object: ObjectFile): Uint8Array {
  const contents = gatherSections(object);
  const got = buildGot(contents);
  if (got.section.size > 0) contents.push(got.section);

  const strings = new Section(".dynstr", SectionType.Strings, Alloc);
  const symbolTable = table(".dynsym", SectionType.DynamicSymbols, Alloc, SYMBOL_SIZE, strings);
  const exported = object.symbols.filter(isExported);
  const names = exported.map(({ name }) => name);
  const symbols = fillStrings(strings, names).map((offset, index) => dynamicSymbol(exported[index], offset));
  const gnuHash = fill(table(".gnu.hash", SectionType.GnuHash, Alloc, 0, symbolTable), gnuHashTable(symbols));
  const hash = fill(table(".hash", SectionType.Hash, Alloc, 4, symbolTable), sysvHashTable(symbols));
  symbolTable.size = (symbols.length + 1) * SYMBOL_SIZE;

  const relocationTable = table(".rela.dyn", SectionType.Relocations, Alloc, RELOCATION_SIZE, symbolTable);
  const pointers = contents.flatMap((section) => section.relocations.filter((each) => isForLoader(each, section)));
  const relativeCount = pointers.filter(({ symbol }) => !isPreemptible(symbol!)).length;
  relocationTable.size = pointers.length * RELOCATION_SIZE;

  // A section stands for its address.
  const tags: (number | Section)[] = [];
  if (pointers.length > 0) {
    tags.push(DynamicTag.Relocations, relocationTable, DynamicTag.RelocationsSize, relocationTable.size);
    tags.push(DynamicTag.RelocationSize, RELOCATION_SIZE);
  }
  if (relativeCount > 0) tags.push(DynamicTag.RelativeCount, relativeCount);
  tags.push(DynamicTag.Symbols, symbolTable, DynamicTag.SymbolSize, SYMBOL_SIZE);
  tags.push(DynamicTag.Strings, strings, DynamicTag.StringsSize, strings.size);
  tags.push(DynamicTag.GnuHash, gnuHash, DynamicTag.Hash, hash, DynamicTag.End, 0);
  const dynamic = fill(
    table(".dynamic", SectionType.Dynamic, Alloc | Write, 16, strings),
    new Uint8Array(tags.length * 8),
  );

  const tables = [symbolTable, gnuHash, hash, strings, ...(pointers.length > 0 ? [relocationTable] : [])];
  const { sections, segments, end } = layOutSegments([...tables, ...contents.toSpliced(got.position, 0, dynamic)]);
  numberSections(sections);
  const view = viewOf(dynamic.bytes);
  for (const [index, tag] of tags.entries()) setInt64(view, index * 8, typeof tag === "number" ? tag : tag.address);
  for (const symbol of object.symbols) symbol.value += symbol.section?.address ?? 0;
  fillSymbols(
    symbolTable,
    symbols.map(({ symbol }) => symbol),
    symbols.map(({ nameOffset }) => nameOffset),
  );
  const forLoader = contents.flatMap((section) => relocate(section, got));
  forLoader.sort((a, b) => (a.symbol?.index ?? 0) - (b.symbol?.index ?? 0) || a.offset - b.offset);
  fillRelocations(relocationTable, forLoader);

  const locals = object.symbols.filter(
    (symbol) => !isExported(symbol) && !symbol.temporary && symbol.type !== SymbolType.Section,
  );
  for (const symbol of locals) symbol.binding = Binding.Local;
  return writeFile(object, FileType.Shared, segments, sections, symbolTableOf(locals.concat(exported)), end);
}

/** Constructors with a priority come first, the lowest before the others. All other sections keep their order. */
const priorityOf = ({ name }: Section): number => Number(/^\.(?:init|fini)_array\.(\d+)$/.exec(name)?.[1] ?? 2 ** 32);

function defineArrayBound(symbol: ElfSymbol, outputs: ReadonlyMap<string, Section>): void {
  const [, array, bound] = /^__((?:init|fini)_array)_(start|end)$/.exec(symbol.name) ?? [];
  const section = outputs.get(`.${array}`);
  if (section === undefined) return;
  Object.assign(symbol, { section, value: bound === "end" ? section.size : 0, visibility: Visibility.Hidden });
}

/** Joins `.text.f` and its kin into output sections, and moves their symbols and relocations along. */
function gatherSections(object: ObjectFile): Section[] {
  const outputs = new Map<string, Section>();
  const places = new Map<Section | null, { output: Section; start: number }>();
  for (const input of object.sections.toSorted((a, b) => priorityOf(a) - priorityOf(b))) {
    if (!CONTENT_TYPES.has(input.type) || input.name === ".note.GNU-stack") continue;
    const name = outputSectionName(input.name);
    const output = outputs.get(name) ?? new Section(name, input.type, 0);
    outputs.set(name, output);
    const start = alignUp(output.size, input.align);
    places.set(input, { output, start });
    output.size = start + input.size;
    output.align = Math.max(output.align, input.align);
    output.flags |= input.flags & (Alloc | Write | Execute);
    if (output.type === SectionType.NoBits) output.type = input.type;
    for (const each of input.relocations) output.relocations.push({ ...each, offset: start + each.offset });
  }
  for (const output of outputs.values()) {
    if (output.size > 2 ** 31 && output.type !== SectionType.NoBits)
      throw new WavecError(`${output.name} is too large`);
    if (output.type !== SectionType.NoBits) output.bytes = new Uint8Array(output.size);
  }
  for (const [input, { output, start }] of places) if (input!.bytes.length > 0) output.bytes.set(input!.bytes, start);
  for (const symbol of object.symbols) {
    const place = places.get(symbol.section);
    symbol.section = place?.output ?? null;
    symbol.value += place?.start ?? 0;
    if (!symbol.isDefined) defineArrayBound(symbol, outputs);
  }
  return [...outputs.values()];
}

interface Got {
  section: Section;
  slots: Map<ElfSymbol | null, number>;
  /** Its place among the sections: after all the others. */
  position: number;
}

/** Makes the table of addresses that `gotpcrel` relocations read, and checks that every symbol can be found. */
function buildGot(contents: readonly Section[]): Got {
  const section = new Section(".got", SectionType.ProgramBits, Alloc | Write, 8);
  const slots = new Map<ElfSymbol | null, number>();
  for (const { relocations } of contents) {
    for (const { type, symbol } of relocations) {
      if (symbol && !symbol.isDefined && symbol.binding !== Binding.Weak) throw undefinedSymbol(symbol);
      if (!isGotRelocation(type) || slots.has(symbol)) continue;
      section.relocations.push({ offset: slots.size * 8, type: RelocationType.Abs64, symbol, addend: 0 });
      slots.set(symbol, slots.size * 8);
    }
  }
  return { section: fill(section, new Uint8Array(slots.size * 8)), slots, position: contents.length };
}

/** The device libraries' own names, and the built-ins that nearly every OpenCL kernel calls. */
const LIBRARY_FUNCTION = /^__(ocml|ockl|oclc)_|^_Z\d+(get_(global|local|group|num)_|barrier)/;

function undefinedSymbol({ name, specialSection }: ElfSymbol): WavecError {
  if (specialSection === LDS_SECTION) return new WavecError(`a code object cannot place the LDS symbol ${name}`);
  const hint = LIBRARY_FUNCTION.test(name)
    ? "link the ROCm device libraries into the module first, as clang does without -nogpulib"
    : "define it, or write an object with -filetype=obj and link that";
  return new WavecError(`undefined symbol: ${name}`, {}, hint);
}

const isForLoader = ({ type, symbol }: Relocation, section: Section): boolean =>
  type === RelocationType.Abs64 && (section.flags & Alloc) !== 0 && movesOnLoading(symbol);

const HIGH_HALVES = new Set([RelocationType.Abs32Hi, RelocationType.Rel32Hi, RelocationType.GotPcRel32Hi]);

/** Applies a section's relocations, and returns those that only the loader can apply. */
function relocate(section: Section, got: Got): Relocation[] {
  const forLoader: Relocation[] = [];
  const view = viewOf(section.bytes);
  for (const relocation of section.relocations) {
    const { offset, type, symbol, addend } = relocation;
    const place = section.address + offset;
    const refuse = (problem: string, hint?: string): WavecError =>
      new WavecError(`the reference to ${symbol?.name || "a local symbol"} in ${section.name} ${problem}`, {}, hint);
    let value = addend + (isGotRelocation(type) ? got.section.address + got.slots.get(symbol)! : (symbol?.value ?? 0));

    if (isForLoader(relocation, section)) {
      if (!(section.flags & Write)) throw refuse("needs the loader, but the section is read-only");
      if (isPreemptible(symbol!)) forLoader.push({ offset: place, type, symbol, addend });
      else forLoader.push({ offset: place, type: RelocationType.Relative64, symbol: null, addend: value });
      continue;
    }
    switch (type) {
      case RelocationType.None:
        continue;
      case RelocationType.Abs32:
      case RelocationType.Abs32Lo:
      case RelocationType.Abs32Hi:
      case RelocationType.Abs64:
        if (section.flags & Alloc && movesOnLoading(symbol)) {
          throw refuse("is an absolute address, which a code object cannot hold", "use @rel32@lo and @rel32@hi");
        }
        break;
      case RelocationType.Rel16:
        value = (value - place - 4) / 4;
        if (value !== (value << 16) >> 16) throw refuse("is too far for a branch");
        break;
      default:
        if (type > RelocationType.Rel32Hi) throw refuse(`has the unknown relocation type ${type}`);
        value -= place;
    }
    setRelocated(view, offset, type, HIGH_HALVES.has(type) ? Math.floor(value / 2 ** 32) : value);
  }
  return forLoader;
}

/** Applies the relocations of a section that will stand alone, which can be only distances within it. */
export function resolveWithin(section: Section): void {
  for (const { type, symbol } of section.relocations) {
    if (symbol?.section === section && !isGotRelocation(type)) continue;
    throw new WavecError(`raw code cannot refer to ${symbol?.name}`, {}, "write an object or a code object");
  }
  relocate(section, buildGot([]));
}
