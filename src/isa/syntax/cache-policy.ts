// The cache bits of memory instructions.

import { hex } from "../../numbers.ts";
import { Family } from "../chips.ts";
import type { Form } from "../forms.ts";
import { MemoryModifier } from "../instruction.ts";
import { Format, type Opcode, OpcodeFlag } from "../opcode.ts";
import type { Target } from "../target.ts";
import { choice, flag, inModifiers, type Option } from "./parts.ts";

const SCOPES = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
const DEVICE_SCOPE = 2;
const SYSTEM_SCOPE = 3;

/** By value. At system scope, a load's or store's 3 is BYPASS. */
const HINTS = {
  LOAD: ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"],
  STORE: ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"],
  ATOMIC: ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", undefined, "CASCADE_NT"],
};
const BYPASS = 3;
const CASCADE = 4;

const hint = inModifiers(MemoryModifier.TemporalHint, 3);
const scope = inModifiers(MemoryModifier.Scope, 2);

function temporalHint(opcode: Opcode): Option {
  const kind = opcode.flags & OpcodeFlag.Atomic ? "ATOMIC" : opcode.flags & OpcodeFlag.Store ? "STORE" : "LOAD";
  const names = HINTS[kind].map((name) => name && `TH_${kind}_${name}`);
  const otherName = kind === "ATOMIC" ? "TH_ATOMIC_RT_RETURN" : `TH_${kind}_BYPASS`;
  return {
    names: ["th"],
    print(inst) {
      const value = hint.get(inst);
      if (value === 0) return "";
      if (kind !== "ATOMIC" && value === BYPASS && scope.get(inst) === SYSTEM_SCOPE) return ` th:${otherName}`;
      const hasNoName = kind === "ATOMIC" && value >= CASCADE && scope.get(inst) < DEVICE_SCOPE;
      return ` th:${(hasNoName ? undefined : names[value]) ?? hex(value)}`;
    },
    parse(scanner, inst) {
      scanner.expect(":");
      if (scanner.eatWord(otherName)) hint.set(inst, kind === "ATOMIC" ? 1 : BYPASS);
      else if (!scanner.eatWord("TH_DEFAULT")) hint.set(inst, scanner.oneOf(names));
    },
  };
}

/** A flag of `MemoryModifier`, if the form has it. */
export const memoryFlag = (form: Form, name: string, bit: MemoryModifier): Option[] =>
  form.modifiers & bit ? [flag(name, inModifiers(bit))] : [];

export function cacheOptions(opcode: Opcode, form: Form, target: Target): Option[] {
  if (form.modifiers & MemoryModifier.Scope) {
    return [
      ...memoryFlag(form, "scale_offset", MemoryModifier.ScaleOffset),
      temporalHint(opcode),
      choice("scope", scope, SCOPES),
      ...memoryFlag(form, "nv", MemoryModifier.NonVolatile),
    ];
  }
  const hasScopeBits =
    (target.family === Family.Gfx942 || target.family === Family.Gfx950) && opcode.format !== Format.Smem;
  return [
    ...memoryFlag(form, hasScopeBits ? "sc0" : "glc", MemoryModifier.Glc),
    ...memoryFlag(form, hasScopeBits ? "nt" : "slc", MemoryModifier.Slc),
    ...memoryFlag(form, "dlc", MemoryModifier.Dlc),
    ...memoryFlag(form, hasScopeBits ? "sc1" : "scc", MemoryModifier.Sc1),
  ];
}
