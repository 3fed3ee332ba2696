import { type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { codeOf, NONE } from "../isa/operand.ts";
import type { Piece } from "./decode-code.ts";
import {
  ElfSymbol,
  getInt64,
  type Relocation,
  RelocationType,
  type Section,
  SectionFlag,
  SymbolType,
  viewOf,
} from "./elf.ts";
import type { ElfFile } from "./elf-reader.ts";

/** Recovers the relocations of a code object, so that its disassembly names what it refers to. */

const S_GETPC = mnemonic("s_getpc_b64");
const S_ADD = mnemonic("s_add_u32");
const S_ADDC = mnemonic("s_addc_u32");
const S_ADD_64 = mnemonic("s_add_nc_u64");
/** How many instructions after `s_getpc` the additions may come. */
const WINDOW = 8;

function sectionAt({ sections }: ElfFile, address: number): Section | undefined {
  const loaded = sections.filter(({ flags, address: start }) => flags & SectionFlag.Alloc && start <= address);
  const inside = loaded.find((section) => address < section.address + section.size);
  return inside ?? loaded.find((section) => address === section.address + section.size);
}

function pointerTo(file: ElfFile, address: number): { symbol: ElfSymbol; addend: number } | undefined {
  const section = sectionAt(file, address);
  if (!section) return undefined;
  return {
    symbol: Object.assign(new ElfSymbol(""), { type: SymbolType.Section, section }),
    addend: address - section.address,
  };
}

/** Makes symbols' values offsets, and gives each dynamic relocation to its section. */
export function unlinkData(file: ElfFile): void {
  for (const symbol of new Set([...file.symbols, ...file.dynamicSymbols])) symbol.value -= symbol.section?.address ?? 0;
  for (const { offset, type, symbol, addend } of file.dynamicRelocations) {
    const section = sectionAt(file, offset);
    const isRelative = type === RelocationType.Relative64;
    const pointer = isRelative ? pointerTo(file, addend) : { symbol, addend };
    if (!section || !pointer) continue;
    section.relocations.push({
      offset: offset - section.address,
      type: isRelative ? RelocationType.Abs64 : type,
      ...pointer,
    });
  }
}

/** The offset of the literal that one of `pieces` adds to a register by the operation `id`. */
function literalAddedTo(register: number, id: Mnemonic, width: number, pieces: readonly Piece[]): number | undefined {
  const reads = ({ instruction }: Piece, code: number): boolean =>
    instruction!.sources.some((source) => source !== NONE && codeOf(source) === code);
  const adder = pieces.find((piece) => piece.instruction?.opcode.id === id && reads(piece, register));
  return adder?.size === 4 + width ? adder.offset + 4 : undefined;
}

interface Addition {
  distance: number;
  /** Each literal, with its relocation for a direct reference and for one through the GOT. */
  literals: [offset: number, direct: RelocationType, indirect: RelocationType][];
}

function additionTo(register: number, pieces: readonly Piece[], view: DataView): Addition | undefined {
  const whole = literalAddedTo(register, S_ADD_64, 8, pieces);
  if (whole)
    return { distance: getInt64(view, whole), literals: [[whole, RelocationType.Rel64, RelocationType.GotPcRel]] };
  const low = literalAddedTo(register, S_ADD, 4, pieces);
  const high = literalAddedTo(register + 1, S_ADDC, 4, pieces);
  if (!low || !high) return undefined;
  return {
    distance: view.getUint32(low, true) + view.getInt32(high, true) * 2 ** 32,
    literals: [
      [low, RelocationType.Rel32Lo, RelocationType.GotPcRel32Lo],
      [high, RelocationType.Rel32Hi, RelocationType.GotPcRel32Hi],
    ],
  };
}

/** Finds the addresses that code forms by adding literals to `s_getpc`'s result. `got` is from `gotSymbols`. */
export function unlinkCode(
  file: ElfFile,
  got: Map<number, ElfSymbol>,
  section: Section,
  pieces: readonly Piece[],
): Relocation[] {
  return pieces.flatMap(({ instruction, offset, size }, index) => {
    if (instruction?.opcode.id !== S_GETPC) return [];
    const addition = additionTo(
      codeOf(instruction.dst),
      pieces.slice(index + 1, index + WINDOW),
      viewOf(section.bytes),
    );
    if (!addition) return [];
    const origin = offset + size;
    const address = section.address + origin + addition.distance;
    const symbol = got.get(address);
    const pointer = symbol ? { symbol, addend: 0 } : pointerTo(file, address);
    if (!pointer) return [];
    return addition.literals.map(([at, direct, indirect]) => ({
      offset: at,
      type: symbol ? indirect : direct,
      symbol: pointer.symbol,
      addend: pointer.addend + at - origin,
    }));
  });
}

/** The symbol that each slot of the GOT points to, by the slot's address. */
export function gotSymbols({ sections, symbols }: ElfFile): Map<number, ElfSymbol> {
  const got = sections.find(({ name }) => name === ".got");
  const placed = symbols.filter(({ section, name }) => section && name !== "");
  const byAddress = new Map(placed.map((symbol) => [symbol.section!.address + symbol.value, symbol]));
  const slots = new Map<number, ElfSymbol>();
  for (const { offset, symbol, addend } of got?.relocations ?? []) {
    const named = symbol?.type === SymbolType.Section ? byAddress.get(symbol.section!.address + addend) : symbol;
    if (named) slots.set(got!.address + offset, named);
  }
  return slots;
}
