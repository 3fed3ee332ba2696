import { alignUp } from "../../numbers.ts";
import { SECTION_FLAG_LETTERS, SECTION_TYPE_NAMES } from "../assembly-text.ts";
import { NOP_WORD } from "../code-layout.ts";
import { Binding, SectionFlag, SectionType, SymbolType, sectionNamed, Visibility } from "../elf.ts";
import type { Assembler, Directive } from "./assembler.ts";
import { appendBytes, appendPattern, grow } from "./output.ts";
import type { Scanner } from "./scanner.ts";
import type { AsmSymbol } from "./symbols.ts";

/** The directives that every ELF assembler has: sections, symbols, data and alignment. */

const MAX_ALIGNMENT = 2 ** 24;

/** Groups and merging only save space, so their flags and arguments are passed over. */
function section(assembler: Assembler, line: Scanner): void {
  const name = line.peek() === '"' ? line.quoted() : line.match(/[^\s,]+/y);
  if (!name) throw line.error("expected the name of a section");
  const fresh = sectionNamed(name);
  if (name.startsWith(".note") && name !== ".note.GNU-stack") fresh.type = SectionType.Note;
  if (line.take(",")) {
    const start = line.position;
    const letters = line.quoted();
    if (/[^awxMSGRoe]/.test(letters)) throw line.error(`unknown section flags "${letters}"`, start);
    for (const [letter, flag] of SECTION_FLAG_LETTERS) if (letters.includes(letter)) fresh.flags |= flag;
    if (line.take(",")) {
      const type = SECTION_TYPE_NAMES.get(line.match(/[@%]\w+/y)?.slice(1) ?? "");
      if (type === undefined) throw line.error("expected a section type, such as @progbits");
      fresh.type = type;
      line.rest();
    }
  }
  assembler.switchTo(assembler.sectionLike(fresh));
}

const standardSection: Directive = (assembler, _, name) =>
  assembler.switchTo(assembler.sectionLike(sectionNamed(name)));

function popSection(assembler: Assembler, line: Scanner): void {
  const saved = assembler.sectionStack.pop();
  if (!saved) throw line.error("this has no .pushsection", 0);
  [assembler.section, assembler.previousSection] = saved;
}

const eachSymbol =
  (change: (symbol: AsmSymbol) => void): Directive =>
  (assembler, line) =>
    line.list(() => change(assembler.symbols.get(line.name())));

const bind = (binding: Binding): Directive =>
  eachSymbol((symbol) => Object.assign(symbol, { binding, hasBinding: true }));
const show = (visibility: Visibility): Directive => eachSymbol((symbol) => Object.assign(symbol, { visibility }));

/** Reads `name,`. */
export function firstSymbol(assembler: Assembler, line: Scanner): AsmSymbol {
  const symbol = assembler.symbols.get(line.name());
  line.expect(",");
  return symbol;
}

const SYMBOL_TYPES = new Map([
  ["function", SymbolType.Function],
  ["object", SymbolType.Object],
  ["notype", SymbolType.None],
]);

function symbolType(assembler: Assembler, line: Scanner): void {
  const symbol = firstSymbol(assembler, line);
  const type = SYMBOL_TYPES.get(line.match(/[@%]\w+/y)?.slice(1) ?? "");
  if (type === undefined) throw line.error("expected @function, @object or @notype");
  symbol.type = type;
}

function assign(assembler: Assembler, line: Scanner): void {
  const name = line.name();
  line.expect(",");
  assembler.assign(line, name);
}

export function powerOfTwo(assembler: Assembler, line: Scanner, isExponent = false): number {
  const start = line.position;
  const count = assembler.count(line);
  const align = isExponent ? 2 ** count : count || 1;
  if (align > MAX_ALIGNMENT || align & (align - 1)) {
    throw line.error(`an alignment must be a power of two up to ${MAX_ALIGNMENT}`, start);
  }
  return align;
}

/** A common symbol that is not local becomes a weak one in `.bss`. Its alignment is an exponent. */
function common(assembler: Assembler, line: Scanner, directive: string): void {
  const symbol = firstSymbol(assembler, line);
  const size = assembler.count(line);
  const align = line.take(",") ? powerOfTwo(assembler, line, true) : 1;
  const bss = assembler.sectionLike(sectionNamed(".bss"));
  bss.align = Math.max(bss.align, align);
  bss.size = alignUp(bss.size, align);
  assembler.defineLabel(line, symbol, bss);
  grow(bss, size);
  Object.assign(symbol, { type: SymbolType.Object, size });
  const isLocal = directive === ".lcomm" || (symbol.hasBinding && symbol.binding === Binding.Local);
  if (!isLocal) symbol.binding = Binding.Weak;
}

const alignment =
  (isExponent: boolean, width: number): Directive =>
  (assembler, line) => {
    const { section } = assembler;
    const align = powerOfTwo(assembler, line, isExponent);
    const pattern = line.take(",") && line.peek() !== "," ? assembler.constant(line) : undefined;
    const most = (line.take(",") && assembler.count(line)) || align;
    const bytes = alignUp(section.size, align) - section.size;
    section.align = Math.max(section.align, align);
    if (bytes > most) return;
    if (pattern === undefined && section.flags & SectionFlag.Execute) {
      grow(section, bytes % 4);
      appendPattern(section, bytes - (bytes % 4), 4, BigInt(NOP_WORD));
    } else {
      if (bytes % width) throw line.error(`${bytes} bytes of padding are no multiple of ${width}`, 0);
      appendPattern(section, bytes, width, pattern ?? 0n);
    }
  };

const integers =
  (width: number): Directive =>
  (assembler, line) =>
    line.list(() => assembler.emitValue(line, width));

const FLOAT = /[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)(?![\w.])/iy;

const floats =
  (array: Float32ArrayConstructor | Float64ArrayConstructor): Directive =>
  (assembler, line) =>
    line.list(() => {
      const text = line.match(FLOAT);
      if (!text) throw line.error("expected a decimal number");
      const value = Number(text.replace(/inf(inity)?/i, "Infinity"));
      appendBytes(assembler.section, new Uint8Array(array.of(value).buffer));
    });

const strings =
  (terminators: number): Directive =>
  (assembler, line) =>
    line.list(() => {
      appendBytes(assembler.section, line.stringBytes());
      grow(assembler.section, terminators);
    });

const leb128 =
  (signed: boolean): Directive =>
  (assembler, line) =>
    line.list(() => {
      const bytes: number[] = [];
      const value = assembler.constant(line);
      for (let rest = signed ? value : BigInt.asUintN(64, value), more = true; more; rest >>= 7n) {
        more = rest !== (signed ? BigInt.asIntN(7, rest) : BigInt.asUintN(7, rest));
        bytes.push(Number(rest & 0x7fn) | (more ? 0x80 : 0));
      }
      appendBytes(assembler.section, Uint8Array.from(bytes));
    });

function space(assembler: Assembler, line: Scanner): void {
  const bytes = assembler.count(line);
  appendPattern(assembler.section, bytes, 1, line.take(",") ? assembler.constant(line) : 0n);
}

function fill(assembler: Assembler, line: Scanner): void {
  const count = assembler.count(line);
  const width = line.take(",") ? Math.min(assembler.count(line), 8) : 1;
  // As in the GNU assembler, the value has 32 bits whatever the width.
  const value = line.take(",") ? BigInt.asUintN(32, assembler.constant(line)) : 0n;
  appendPattern(assembler.section, count * width, width, value);
}

/** Notes for debuggers and linkers that change no code or data. */
export const ignore: Directive = (_, line) => line.rest();

const ROWS: [names: string, directive: Directive][] = [
  [".text .data .bss .rodata", standardSection],
  [".section", section],
  [
    ".pushsection",
    (assembler, line) => {
      assembler.sectionStack.push([assembler.section, assembler.previousSection]);
      section(assembler, line);
    },
  ],
  [".popsection", popSection],
  [".previous", (assembler) => assembler.switchTo(assembler.previousSection)],
  [".globl .global", bind(Binding.Global)],
  [".weak", bind(Binding.Weak)],
  [".local", bind(Binding.Local)],
  [".hidden", show(Visibility.Hidden)],
  [".protected", show(Visibility.Protected)],
  [".internal", show(Visibility.Internal)],
  [".type", symbolType],
  [
    ".size",
    (assembler, line) => Object.assign(firstSymbol(assembler, line), { sizeExpression: assembler.parse(line) }),
  ],
  [".set .equ", assign],
  [".comm .lcomm", common],
  [".p2align", alignment(true, 1)],
  [".p2alignw", alignment(true, 2)],
  [".p2alignl", alignment(true, 4)],
  [".balign .align", alignment(false, 1)],
  [".balignw", alignment(false, 2)],
  [".balignl", alignment(false, 4)],
  [".byte", integers(1)],
  [".short .2byte .value", integers(2)],
  [".long .4byte .int", integers(4)],
  [".quad .8byte", integers(8)],
  [".float .single", floats(Float32Array)],
  [".double", floats(Float64Array)],
  [".ascii", strings(0)],
  [".asciz .string", strings(1)],
  [".uleb128", leb128(false)],
  [".sleb128", leb128(true)],
  [".zero .skip .space", space],
  [".fill", fill],
  [".file .loc .ident .addrsig .addrsig_sym .extern", ignore],
];

export const ELF_DIRECTIVES: Record<string, Directive> = Object.fromEntries(
  ROWS.flatMap(([names, directive]) => names.split(" ").map((name) => [name, directive])),
);
