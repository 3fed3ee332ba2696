// The pieces of an instruction's text. Each prints and parses itself, so the two directions can't drift apart.
import { BitField } from "../controls.ts";
import type { Instruction } from "../instruction.ts";
import type { Scanner } from "./scanner.ts";

/** One of the operands between commas. */
export interface Positional {
  /** "" leaves it out. */
  print(inst: Instruction): string;
  parse(scanner: Scanner, inst: Instruction): void;
  /** Present if the text may leave it out; gives the instruction what that means. */
  omit?(inst: Instruction): void;
}

/** One of the named modifiers after the operands. */
export interface Option {
  names: readonly string[];
  /** With its leading space, or "". */
  print(inst: Instruction): string;
  /** The name has been read. */
  parse(scanner: Scanner, inst: Instruction, name: string): void;
  isRequired?: boolean;
  /** Sets what it means to leave it out, where that isn't 0. */
  omit?(inst: Instruction): void;
}

export interface Syntax {
  mnemonic: string;
  operands: Positional[];
  options: Option[];
}

/** Some bits of one of an instruction's numbers. */
class Place {
  readonly key: "modifiers" | "control" | "immediate";
  readonly field: BitField;

  constructor(key: Place["key"], field: BitField) {
    this.key = key;
    this.field = field;
  }

  get(inst: Instruction): number {
    return this.field.get(inst[this.key]);
  }

  set(inst: Instruction, value: number): void {
    inst[this.key] = this.field.set(inst[this.key], value);
  }
}

export const inControl = (field: BitField): Place => new Place("control", field);
export const inModifiers = (bit: number, width = 1): Place =>
  new Place("modifiers", new BitField(Math.log2(bit), width));
export const inImmediate = (shift: number, width: number): Place => new Place("immediate", new BitField(shift, width));

/** `name`, or `noname`. */
export const flag = (name: string, place: Place): Option => ({
  names: [name, `no${name}`],
  print: (inst) => (place.get(inst) ? ` ${name}` : ""),
  parse: (_, inst, given) => place.set(inst, Number(given === name)),
});

export interface Style {
  /** What leaving it out means. */
  usual?: number;
  /** Printed even at its usual value. */
  always?: boolean;
  format?(value: number): string;
}

/** `name:value`, where `read` takes the value. */
export function valued(name: string, place: Place, read: (scanner: Scanner) => number, style: Style): Option {
  const { usual = 0, always = false, format = String } = style;
  return {
    names: [name],
    print: (inst) => (always || place.get(inst) !== usual ? ` ${name}:${format(place.get(inst))}` : ""),
    parse(scanner, inst) {
      scanner.expect(":");
      place.set(inst, read(scanner));
    },
    omit: usual === 0 ? undefined : (inst) => place.set(inst, usual),
  };
}

/** `name:3` */
export const numbered = (name: string, place: Place, style: Style = {}): Option =>
  valued(name, place, (scanner) => scanner.integer(0, place.field.max), style);

/** `name:CHOICE` */
export const choice = (name: string, place: Place, choices: readonly string[], style: Style = {}): Option =>
  valued(name, place, (scanner) => scanner.oneOf(choices), { ...style, format: (value) => choices[value] });

/** `name:[1,0,1]`, for these bits of `key`. An entry of 0 stands for a bit that is always clear. */
export function bitList(name: string, key: Place["key"], bits: number[], usuallySet = false, always = false): Option {
  const all = bits.reduce((union, bit) => union | bit, 0);
  return {
    names: [name],
    print(inst) {
      if (!always && (inst[key] & all) === (usuallySet ? all : 0)) return "";
      return ` ${name}:[${bits.map((bit) => (inst[key] & bit ? 1 : 0)).join(",")}]`;
    },
    parse(scanner, inst) {
      scanner.expect(":");
      const start = scanner.position;
      scanner.list(1, 1, 4).forEach((value, index) => {
        if (value === 1 && !bits[index] && !usuallySet) scanner.fail(`entry ${index} of ${name} must be 0`, start);
        if (value === 1) inst[key] |= bits[index];
      });
    },
    omit: usuallySet
      ? (inst) => {
          inst[key] |= all;
        }
      : undefined,
  };
}
