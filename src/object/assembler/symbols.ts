import type { Instruction } from "../../isa/instruction.ts";
import { codeOf, dwordsOf, isVgpr, type Operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { ElfSymbol } from "../elf.ts";
import { constantResult, type Result } from "./evaluate.ts";
import type { Expression } from "./expression.ts";

export class AsmSymbol extends ElfSymbol {
  /** What `.set` made it. */
  expression: Expression | null = null;
  /** Its value, once that is known. */
  result: Result | undefined = undefined;
  /** The undefined symbol that last kept its value from being known. */
  awaited: AsmSymbol | null = null;
  sizeExpression: Expression | null = null;
  hasBinding = false;

  constructor(name: string, temporary = name.startsWith(".L")) {
    super(name);
    this.temporary = temporary;
  }

  get isAssigned(): boolean {
    return this.expression !== null || this.result !== undefined;
  }
}

const NEXT_VGPR = ".amdgcn.next_free_vgpr";
const NEXT_SGPR = ".amdgcn.next_free_sgpr";

export class SymbolTable {
  private readonly byName = new Map<string, AsmSymbol>();
  private readonly target: Target;
  /** One past the highest register that instructions have named since a `.set` of these. */
  private nextVgpr = 0;
  private nextSgpr = 0;

  constructor(target: Target) {
    this.target = target;
  }

  get(name: string): AsmSymbol {
    const predefined = name.startsWith(".amdgcn.") ? this.predefined(name) : undefined;
    let symbol = this.byName.get(name);
    if (symbol) return symbol;
    symbol = new AsmSymbol(name, /^(\.L|\d+[bf]$)/.test(name));
    if (predefined === undefined) this.byName.set(name, symbol);
    else symbol.result = constantResult(BigInt(predefined));
    return symbol;
  }

  /** Unlike `get`, this doesn't count as a use. */
  find(name: string): AsmSymbol | undefined {
    return name.startsWith(".amdgcn.") ? this.get(name) : this.byName.get(name);
  }

  /** The symbol that a `.set` defines. Earlier uses keep the value that they saw. */
  reassign(name: string): AsmSymbol {
    const old = this.get(name);
    if (!old.isAssigned) return old;
    const symbol = Object.assign(new AsmSymbol(name), old, { expression: null, result: undefined, awaited: null });
    this.byName.set(name, symbol);
    return symbol;
  }

  /** The symbol that `N:` defines, which `Nf` has meant so far and `Nb` means from here on. */
  numberedLabel(digits: string): AsmSymbol {
    const symbol = this.get(`${digits}f`);
    this.byName.delete(`${digits}f`);
    this.byName.set(`${digits}b`, symbol);
    return symbol;
  }

  all(): AsmSymbol[] {
    return [...this.byName.values()];
  }

  static isRegisterCount(name: string): boolean {
    return name === NEXT_VGPR || name === NEXT_SGPR;
  }

  setRegisterCount(name: string, count: number): void {
    if (name === NEXT_VGPR) this.nextVgpr = count;
    else this.nextSgpr = count;
  }

  countRegisters({ dst, sdst, sources, paired }: Instruction): void {
    this.count(dst);
    this.count(sdst);
    for (const source of sources) this.count(source);
    if (paired) this.countRegisters(paired);
  }

  private count(operand: Operand): void {
    const end = codeOf(operand) + dwordsOf(operand);
    if (isVgpr(operand)) this.nextVgpr = Math.max(this.nextVgpr, end - Reg.V0);
    else if (codeOf(operand) < Reg.VccLo) this.nextSgpr = Math.max(this.nextSgpr, end);
  }

  private predefined(name: string): number | undefined {
    const { chip } = this.target;
    // A name such as gfx90a ends in its minor version and its stepping.
    const digit = (fromEnd: number): number => (chip.isGeneric ? 0 : Number.parseInt(chip.name.at(-fromEnd)!, 16));
    return {
      [NEXT_VGPR]: this.nextVgpr,
      [NEXT_SGPR]: this.nextSgpr,
      ".amdgcn.gfx_generation_number": chip.generation,
      ".amdgcn.gfx_generation_minor": digit(2),
      ".amdgcn.gfx_generation_stepping": digit(1),
    }[name];
  }
}
