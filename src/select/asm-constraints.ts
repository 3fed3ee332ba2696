// Reads one constraint of inline assembly.
import { Reg } from "../isa/operand.ts";

export interface Constraint {
  /** "v", "s" or "a" for a register of that file; "i" for a constant; "tied"; "special" for one such as m0. */
  kind: "v" | "s" | "a" | "i" | "tied" | "special";
  /** A `Reg` code, or -1 for any register of the file. If it is tied, the number of the output. */
  register: number;
  /** 0 where the operand's type decides. */
  dwords: number;
  /** As assembly spells it, if it is named. */
  name: string;
}

const FIRST_CODES = { v: Reg.V0, s: Reg.S0, a: Reg.A0 };
const FILE_SIZES = { v: 256, s: Reg.VccLo, a: 256 };
const LETTERS: Record<string, Constraint["kind"]> = { v: "v", s: "s", r: "s", a: "a", "^VA": "v" };
const IMMEDIATES = /^(i|n|I|J|A|B|C|\^?DA|\^?DB)$/;

const NAMED = new Map<string, [kind: Constraint["kind"], register: number, dwords: number]>([
  ["vcc", ["s", Reg.VccLo, 2]],
  ["vcc_lo", ["s", Reg.VccLo, 1]],
  ["vcc_hi", ["s", Reg.VccHi, 1]],
  ["m0", ["special", Reg.M0, 1]],
  ["scc", ["special", Reg.Scc, 1]],
  ["exec", ["special", Reg.ExecLo, 2]],
  ["exec_lo", ["special", Reg.ExecLo, 1]],
  ["exec_hi", ["special", Reg.ExecHi, 1]],
]);

/** It names 16 bits of a VGPR. */
export const isHalf = ({ name }: Constraint): boolean => name.includes(".");

/** `text` is without its "=", "&" or "~". Null for one that is not known. */
export function parseConstraint(text: string): Constraint | null {
  const any = (kind: Constraint["kind"], register = -1): Constraint => ({ kind, register, dwords: 0, name: "" });
  if (Object.hasOwn(LETTERS, text)) return any(LETTERS[text]);
  if (IMMEDIATES.test(text)) return any("i");
  if (/^\d+$/.test(text)) return any("tied", Number(text));
  // Of several choices, a register by name is the one that must be honoured.
  const name = /\{(.*)\}/.exec(text)?.[1].toLowerCase() ?? "";
  const named = NAMED.get(name);
  if (named !== undefined) return { kind: named[0], register: named[1], dwords: named[2], name };
  const whole = name.replace(/^(v\d+)\.[lh]$/, "$1");
  const [, letter, single, first = single, last = first] = /^([vsa])(?:(\d+)|\[(\d+)(?::(\d+))?\])$/.exec(whole) ?? [];
  const kind = letter as keyof typeof FIRST_CODES | undefined;
  if (kind === undefined || Number(last) < Number(first) || Number(last) >= FILE_SIZES[kind]) return null;
  return { kind, register: FIRST_CODES[kind] + Number(first), dwords: Number(last) - Number(first) + 1, name };
}
