import { WavecError } from "../../error.ts";
import { Feature } from "../../isa/chips.ts";
import { encode } from "../../isa/encoder.ts";
import type { SymbolReference } from "../../isa/instruction.ts";
import { type ParseContext, parseInstruction } from "../../isa/parser.ts";
import type { Target } from "../../isa/target.ts";
import { BUGGY_OFFSET, literalBytes, MAX_INSTRUCTION_DWORDS, NOP_WORD } from "../code-layout.ts";
import { ABSOLUTE_SECTION, Binding, isGotRelocation, type Section, SectionType, sectionNamed } from "../elf.ts";
import { DEFAULT_CODE_OBJECT_VERSION, DEFAULT_TRIPLE } from "../identity.ts";
import { AMDGPU_DIRECTIVES } from "./amdgpu-directives.ts";
import { ELF_DIRECTIVES, ignore } from "./directives.ts";
import { Evaluator, isConstant } from "./evaluate.ts";
import { type Expression, parseExpression, type Scope } from "./expression.ts";
import { branchOffset, type Fixup, resolveFixup } from "./fixups.ts";
import { expandMacro, MACRO_DIRECTIVES, type Macro } from "./macros.ts";
import { appendWords, checkStoredSize, fits, grow, store } from "./output.ts";
import { errorAt, Scanner } from "./scanner.ts";
import { Source } from "./source.ts";
import { AsmSymbol, SymbolTable } from "./symbols.ts";

/** Reads what follows the directive's name on its line. */
export type Directive = (assembler: Assembler, line: Scanner, name: string) => unknown;

const DIRECTIVES = new Map(Object.entries({ ...ELF_DIRECTIVES, ...MACRO_DIRECTIVES, ...AMDGPU_DIRECTIVES }));

export interface InstructionPlace {
  section: Section;
  offset: number;
  line: number;
}

const NUMBERED_LABEL = /\d+(?=\s*:)/y;
const words = new Int32Array(MAX_INSTRUCTION_DWORDS + 1);

/** Assembles lines into sections and symbols, with every fixup resolved or made a relocation. */
export function assembleLines(lines: readonly Scanner[], target: Target): Assembler {
  // A no-op after a branch moves all that follows, so the text is read again until none is missing.
  const paddedBranches = new Set<number>();
  for (;;) {
    const assembler = new Assembler(lines, target, paddedBranches);
    assembler.read();
    if (target.has(Feature.Offset3fBug) && assembler.padBuggyBranches()) continue;
    assembler.finish();
    return assembler;
  }
}

export class Assembler implements Scope, ParseContext {
  readonly target: Target;
  readonly source: Source;
  readonly symbols: SymbolTable;
  readonly evaluator: Evaluator;
  readonly sections = new Map<string, Section>();
  section: Section;
  previousSection: Section;
  readonly sectionStack: [Section, Section][] = [];
  readonly macros = new Map<string, Macro>();
  expansions = 0;
  triple = DEFAULT_TRIPLE;
  codeObjectVersion = DEFAULT_CODE_OBJECT_VERSION;
  readonly notes: Uint8Array[] = [];
  /** Work that needs every symbol. */
  readonly deferred: (() => void)[] = [];
  readonly instructions: InstructionPlace[] = [];
  /** Those of the symbol table. Set by `finish`. */
  finalSymbols: AsmSymbol[] = [];

  private readonly fixups: Fixup[] = [];
  /** Branches by their place among the fixups. */
  private readonly paddedBranches: Set<number>;
  private line!: Scanner;
  /** Where in its line the text that the instruction parser has begins, and the operand that it left open. */
  private instructionStart = 0;
  private open: Fixup | null = null;

  constructor(lines: readonly Scanner[], target: Target, paddedBranches: Set<number>) {
    this.target = target;
    this.source = new Source(lines);
    this.symbols = new SymbolTable(target);
    this.evaluator = new Evaluator(target);
    this.paddedBranches = paddedBranches;
    this.section = this.previousSection = this.sectionLike(sectionNamed(".text"));
    this.section.align = 4;
  }

  read(): void {
    let stored = 0;
    for (let line = this.source.next(); line; line = this.source.next()) {
      this.line = line;
      const { section } = this;
      const sizeBefore = section.size;
      try {
        while (line.peek() !== "") this.statement(line);
        if (section.type !== SectionType.NoBits) stored += section.size - sizeBefore;
        checkStoredSize(stored);
      } catch (error) {
        if (!(error instanceof WavecError) || error.line !== undefined) throw error;
        const position = error.column === undefined ? line.text.search(/\S/) : this.instructionStart + error.column - 1;
        throw line.error(error.message, position, error.hint);
      }
    }
    // A section's name stands for its start.
    for (const [name, section] of this.sections) {
      const symbol = this.symbols.find(name);
      if (symbol && !symbol.isDefined && !symbol.isAssigned) Object.assign(symbol, { section, temporary: true });
    }
    this.evaluator.final = true;
  }

  private statement(line: Scanner): void {
    const start = line.position;
    const name = line.optionalName();
    if (!name) {
      const digits = line.match(NUMBERED_LABEL);
      if (!digits) throw line.error("expected an instruction, a directive or a label", start);
      line.expect(":");
      this.defineLabel(line, this.symbols.numberedLabel(digits));
      return;
    }
    if (line.peek() === ":" && line.text[line.position + 1] !== ":") {
      line.position++;
      this.defineLabel(line, this.symbols.get(name));
      return;
    }
    const macro = this.macros.size > 0 ? this.macros.get(name) : undefined;
    if (line.take("=")) this.assign(line, name);
    else if (macro) expandMacro(this, line, macro);
    else if (name[0] === ".") this.directive(line, name.toLowerCase(), start);
    else this.instruction(line, start);
    line.expectEnd();
  }

  private directive(line: Scanner, name: string, start: number): void {
    const directive = DIRECTIVES.get(name) ?? (name.startsWith(".cfi_") ? ignore : undefined);
    if (!directive) throw line.error(`the directive ${name} is unknown, or out of place`, start);
    directive(this, line, name);
  }

  private instruction(line: Scanner, start: number): void {
    const { section, target } = this;
    line.position = this.instructionStart = start;
    this.open = null;
    const instruction = parseInstruction(line.rest(), target, this);
    let dwords = encode(instruction, target, words, 0);
    this.symbols.countRegisters(instruction);
    this.instructions.push({ section, offset: section.size, line: line.line });
    const fixup = this.open as Fixup | null;
    if (fixup) {
      if (fixup.use === "literal") {
        fixup.width = literalBytes(instruction);
        fixup.offset += 4 * dwords - fixup.width;
        if (fixup.width === 0) throw line.error("this value must be known by this line", fixup.expression.position);
      }
      if (this.paddedBranches.has(this.fixups.length)) words[dwords++] = NOP_WORD;
      this.fixups.push(fixup);
    }
    appendWords(section, words, dwords);
  }

  /** The instruction parser's hook for what is not a register or a number. */
  evaluate(_: string, position: number, use: "operand" | "branch" | "field", inBars: boolean) {
    const { line, section, instructionStart } = this;
    const scanner = new Scanner(line.text, line.line, line.excerpt);
    scanner.position = instructionStart + position;
    const expression = parseExpression(scanner, this, inBars);
    const end = scanner.position - instructionStart;
    if (use === "field") return { value: this.evaluator.constant(expression), end };
    const result = this.evaluator.evaluate(expression);
    if (result && isConstant(result) && !result.fromLayout) return { value: result.constant, end };

    if (this.open && !sameText(this.open.expression, expression)) {
      throw scanner.error("an instruction can hold only one value that is not known yet", expression.position);
    }
    let reference: SymbolReference | undefined;
    for (const step of expression.steps) {
      if (typeof step === "bigint" || step.step !== "symbol" || !step.kind) continue;
      reference = { symbol: step.symbol.name, kind: step.kind, addend: 0 };
    }
    this.open = { section, offset: section.size, width: 2, use: use === "branch" ? use : "literal", expression };
    return { value: undefined, end, reference };
  }

  symbol(name: string): AsmSymbol {
    if (name !== ".") return this.symbols.get(name);
    return Object.assign(new AsmSymbol(name, true), { section: this.section, value: this.section.size });
  }

  parse(line: Scanner): Expression {
    return parseExpression(line, this);
  }

  constant(line: Scanner): bigint {
    return this.evaluator.constant(this.parse(line));
  }

  /** A size or a count. */
  count(line: Scanner): number {
    const expression = this.parse(line);
    const value = Number(this.evaluator.constant(expression));
    if (value < 0 || value > 2 ** 48) throw line.error(`${value} is out of range`, expression.position);
    return value;
  }

  emitValue(line: Scanner, width: number): void {
    const { section } = this;
    const expression = this.parse(line);
    const offset = grow(section, width);
    const result = this.evaluator.evaluate(expression);
    if (result && isConstant(result) && fits(result.constant, width)) store(section, offset, width, result.constant);
    else if (section.bytes.length < section.size) throw line.error(`${section.name} can hold only zeros`, 0);
    else this.fixups.push({ section, offset, width, use: "data", expression });
  }

  defineLabel(line: Scanner, symbol: AsmSymbol, section = this.section): void {
    if (symbol.isDefined || symbol.isAssigned)
      throw line.error(`${symbol.name} is already defined`, line.text.search(/\S/));
    symbol.section = section;
    symbol.value = section.size;
  }

  assign(line: Scanner, name: string): void {
    if (SymbolTable.isRegisterCount(name)) {
      this.symbols.setRegisterCount(name, this.count(line));
      return;
    }
    const expression = this.parse(line);
    const symbol = this.symbols.reassign(name);
    if (symbol.isDefined || name === ".")
      throw line.error(`${name} is a label, so it cannot be set`, expression.position);
    symbol.expression = expression;
    this.evaluator.valueOf(symbol);
  }

  /** The section of that name, which is `fresh` itself if there is none yet. */
  sectionLike(fresh: Section): Section {
    const section = this.sections.get(fresh.name) ?? fresh;
    this.sections.set(section.name, section);
    return section;
  }

  switchTo(section: Section): void {
    this.previousSection = this.section;
    this.section = section;
  }

  /** Notes the branches that need a no-op after them, and says whether there are new ones. */
  padBuggyBranches(): boolean {
    const before = this.paddedBranches.size;
    this.fixups.forEach((fixup, index) => {
      if (fixup.use !== "branch") return;
      if (branchOffset(fixup, this.evaluator.evaluate(fixup.expression)!) === BUGGY_OFFSET)
        this.paddedBranches.add(index);
    });
    return this.paddedBranches.size > before;
  }

  finish(): void {
    const symbols = new Set(this.symbols.all());
    for (const fixup of this.fixups) resolveFixup(fixup, this.evaluator);
    for (const symbol of symbols) if (symbol.temporary && !symbol.hasBinding) symbols.delete(symbol);
    for (const section of this.sections.values()) {
      for (const { symbol, type } of section.relocations) {
        symbols.add(symbol as AsmSymbol);
        // Other relocations can name its section.
        if (isGotRelocation(type) || !symbol!.section) symbol!.temporary = false;
      }
    }
    for (const symbol of symbols) this.settle(symbol);
    for (const work of this.deferred) work();
    for (const section of this.sections.values()) section.bytes = section.bytes.subarray(0, section.size);
    this.finalSymbols = [...symbols].filter((symbol) => symbol.isDefined || !symbol.isAssigned);
  }

  /** Gives a symbol its final value, size and binding. */
  private settle(symbol: AsmSymbol): void {
    const { expression, sizeExpression } = symbol;
    if (expression) {
      const { plus, minus, kind, constant } = this.evaluator.valueOf(symbol)!;
      if (minus || kind || (plus && !plus.section && !symbol.temporary)) {
        throw errorAt(
          expression.place,
          expression.position,
          `${symbol.name} is neither a number nor an address in this file`,
        );
      }
      symbol.section = plus?.section ?? null;
      symbol.specialSection = plus ? 0 : ABSOLUTE_SECTION;
      symbol.value = (plus?.value ?? 0) + Number(constant);
      symbol.type ||= plus?.type ?? 0;
      if (plus?.sizeExpression && constant === 0n) symbol.size = Number(this.evaluator.constant(plus.sizeExpression));
    }
    if (sizeExpression) symbol.size = Number(this.evaluator.constant(sizeExpression));
    if (!symbol.section && !symbol.specialSection && symbol.binding === Binding.Local) symbol.binding = Binding.Global;
  }
}

/** Two operands may share a literal if they spell the same value. */
function sameText(a: Expression, b: Expression): boolean {
  const words = ({ steps }: Expression): unknown[] =>
    steps.flatMap((step): unknown[] => (typeof step === "bigint" ? [step] : Object.values(step)));
  const [first, second] = [words(a), words(b)];
  return (
    a.position === b.position || (first.length === second.length && first.every((word, at) => word === second[at]))
  );
}
