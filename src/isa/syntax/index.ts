import { formOf } from "../forms.ts";
import { Format, type Opcode } from "../opcode.ts";
import { runsOnVectorUnit } from "../rows.ts";
import type { Target } from "../target.ts";
import { scalarSyntax, vectorSyntax } from "./alu.ts";
import { memorySyntax } from "./memory.ts";
import type { Syntax } from "./parts.ts";

/** The text of an operation in an `Encoding` or `DualForm`; null if it has no such form. */
export function syntaxOf(opcode: Opcode, encoding: number, target: Target): Syntax | null {
  const form = formOf(opcode, encoding, target);
  if (form === null) return null;
  if (form.syntax === null) {
    if (opcode.format < Format.Smem) form.syntax = scalarSyntax(opcode, form, target);
    else if (runsOnVectorUnit(opcode.format)) form.syntax = vectorSyntax(opcode, encoding, form, target);
    else form.syntax = memorySyntax(opcode, form, target);
  }
  return form.syntax;
}
