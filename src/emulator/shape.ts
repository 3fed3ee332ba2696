// What decides the code of an arithmetic operation, and the rules that both kinds of lane loop follow.
import { SdwaSelect } from "../isa/controls.ts";
import { MODE } from "../isa/mode.ts";
import { Rounding } from "./floats.ts";
import { CONTEXTS, type Meaning, type ValueType } from "./meanings/table.ts";

/** Instructions of one shape share their code, whatever their operands. */
export interface Shape {
  meaning: Meaning;
  scalar: boolean;
  modifiers: number;
  /** The SDWA control, or -1. */
  sdwa: number;
  mode: number;
  /** A 16-bit result clears the other half. */
  clearsHalf: boolean;
  obeysDenormalMode: boolean;
  /** Whether the output scale applies where denormal results are kept. */
  alwaysScales: boolean;
}

export const RANGES = {
  i16: [-0x8000, 0x7fff],
  u16: [0, 0xffff],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
};

export const operandTypes = (meaning: Meaning): ValueType[] =>
  meaning.parameters.filter((type): type is ValueType => !(CONTEXTS as readonly string[]).includes(type));

export const isHalf = (type: ValueType): boolean => type.endsWith("16");

export function fieldOf(select: SdwaSelect): [offset: number, width: number] {
  return select < SdwaSelect.Word0 ? [select * 8, 8] : [(select - SdwaSelect.Word0) * 16, 16];
}

export function roundingOf({ meaning: { result, traits }, mode }: Shape): Rounding {
  if (traits.includes("truncates")) return Rounding.TowardZero;
  if (traits.includes("nearest") || !result.startsWith("f")) return Rounding.Nearest;
  return (result.startsWith("f32") ? MODE.rounding32 : MODE.rounding16And64).get(mode);
}

export function flushesDenormals(shape: Shape, type: ValueType, side: "inputs" | "results"): boolean {
  const { traits } = shape.meaning;
  if (!type.startsWith("f") || !shape.obeysDenormalMode) return false;
  if (traits.includes(side === "inputs" ? "keeps" : "selects")) return false;
  const kept = (type === "f32" ? MODE.denormals32 : MODE.denormals16And64).get(shape.mode);
  return traits.includes("flushes") || (kept & (side === "inputs" ? 1 : 2)) === 0;
}
