// Scalar moves and logic, which are a third of what divergent code runs. The core does them all by one rule.
import { Bitwise } from "../core/control.ts";
import { HEAP } from "../core/heap.ts";
import { Entry } from "../core/index.ts";
import { evaluateFormula } from "../meanings/scope.ts";
import type { Meaning } from "../meanings/table.ts";
import { Slot } from "../registers.ts";
import type { Source } from "../step.ts";
import type { Site } from "./site.ts";

/** Any function of two bits is `constant ^ (a & first) ^ (b & second) ^ (a & b & both)`. */
export class BitRule {
  private readonly constant: number;
  private readonly first: number;
  private readonly second: number;
  private readonly both: number;
  private readonly isWide: boolean;
  private readonly flag: number;

  /** Of a meaning with the trait `bitwise`. */
  constructor({ formula, result, traits }: Meaning) {
    const compute = evaluateFormula(formula!);
    this.isWide = result === "b64";
    const at = (a: number, b: number): number => Number(this.isWide ? compute(a, a, b, b) : compute(a, b));
    this.constant = at(0, 0);
    this.first = at(-1, 0) ^ this.constant;
    this.second = at(0, -1) ^ this.constant;
    this.both = at(-1, -1) ^ at(-1, 0) ^ this.second;
    this.flag = traits.includes("nonzero") ? Slot.Scc : Slot.Discard;
  }

  emit(site: Site, result: number, a: Source, b: Source): void {
    const record = site.emitWriting(Entry.bitwise, result);
    HEAP[record + Bitwise.Result] = result;
    HEAP[record + Bitwise.First] = a.at < 0 ? Slot.Zero : a.at;
    HEAP[record + Bitwise.Second] = b.at < 0 ? Slot.Zero : b.at;
    HEAP[record + Bitwise.Flag] = this.flag;
    HEAP[record + Bitwise.IsWide] = Number(this.isWide);
    this.writeTerms(record + Bitwise.Low, a.low, b.low);
    this.writeTerms(record + Bitwise.High, a.high, b.high);
  }

  /** A source that is a constant goes into the terms, and the core reads zeros in its place. A register has 0 here. */
  private writeTerms(at: number, a: number, b: number): void {
    const { constant, first, second, both } = this;
    HEAP[at] = constant ^ (a & first) ^ (b & second) ^ (a & b & both);
    HEAP[at + 1] = first ^ (b & both);
    HEAP[at + 2] = second ^ (a & both);
    HEAP[at + 3] = both;
  }
}
