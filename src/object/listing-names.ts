import { labelPrefix, printName } from "./assembly-text.ts";
import {
  Binding,
  type ElfSymbol,
  FileType,
  type Relocation,
  RelocationType,
  type Section,
  SymbolType,
  Visibility,
} from "./elf.ts";
import type { ElfFile } from "./elf-reader.ts";

/** The addend that the upper half of a `s_getpc` sequence has beyond its symbol. */
const HIGH_HALF_BIAS = 12;

/** What a disassembly calls the symbols and places of a file. */
export class ListingNames {
  /** Starts the labels that the file doesn't have. */
  readonly prefix: string;
  private readonly names = new Map<ElfSymbol, string>();
  /** Each section's symbols by value; and of those, the ones that no other module can replace. */
  private readonly members = new Map<Section, ElfSymbol[]>();
  private readonly anchors = new Map<Section, ElfSymbol[]>();

  constructor(file: ElfFile) {
    const named = file.symbols.filter(
      ({ name, type }) => name && type !== SymbolType.Section && type !== SymbolType.File,
    );
    // Local symbols of different inputs may share a name. Global ones come last, and keep theirs.
    const taken = new Set<string>();
    for (const symbol of named.toReversed()) {
      const name = taken.has(symbol.name) ? `${symbol.name}.${this.names.size}` : symbol.name;
      taken.add(name);
      this.names.set(symbol, name);
    }
    this.prefix = labelPrefix([...taken]);

    for (const section of file.sections) this.members.set(section, []);
    for (const symbol of named.toSorted((a, b) => a.value - b.value)) {
      const { section, value } = symbol;
      if (section && value >= 0 && value <= section.size) this.members.get(section)?.push(symbol);
    }
    const isAnchor = ({ binding, visibility }: ElfSymbol): boolean =>
      binding === Binding.Local || (file.type === FileType.Shared && visibility !== Visibility.Default);
    for (const [section, symbols] of this.members) this.anchors.set(section, symbols.filter(isAnchor));
  }

  has(symbol: ElfSymbol): boolean {
    return this.names.has(symbol);
  }

  /** Quoted if need be. */
  of(symbol: ElfSymbol): string {
    return printName(this.names.get(symbol) ?? symbol.name);
  }

  symbolsIn(section: Section): readonly ElfSymbol[] {
    return this.members.get(section)!;
  }

  labelAt(section: Section, offset: number): string {
    return `${this.prefix}${section.index}_${offset.toString(16)}`;
  }

  startOf(section: Section): string {
    return `${this.prefix}section${section.index}`;
  }

  /** A relocation's symbol, unquoted. A place in a section goes by the last anchor before it. */
  referenceOf({ type, symbol, addend }: Relocation): { symbol: string; addend: number } {
    const section = symbol?.type === SymbolType.Section ? symbol.section : null;
    if (!section) return { symbol: symbol ? (this.names.get(symbol) ?? symbol.name) : "", addend };
    const anchors = this.anchors.get(section) ?? [];
    const place = addend - (type === RelocationType.Rel32Hi ? HIGH_HALF_BIAS : 0);
    let before = 0;
    for (let after = anchors.length; before < after; ) {
      const middle = (before + after) >> 1;
      if (anchors[middle].value <= place) before = middle + 1;
      else after = middle;
    }
    const anchor = anchors[before - 1];
    if (!anchor) return { symbol: this.startOf(section), addend };
    return { symbol: this.names.get(anchor)!, addend: addend - anchor.value };
  }
}
