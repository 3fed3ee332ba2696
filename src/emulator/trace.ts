import type { Instruction } from "../isa/instruction.ts";
import { canonicalName } from "../isa/opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, Reg } from "../isa/operand.ts";
import { placeOf } from "./bind/site.ts";
import type { Block } from "./block.ts";
import { HEAP, RECORD_DWORDS } from "./core/heap.ts";
import { runRecords } from "./core/index.ts";
import { Field } from "./core/records.ts";
import { type ElementType, showElement } from "./elements.ts";
import { doubleOf, singleOf } from "./floats.ts";
import { meaningOf } from "./meanings/index.ts";
import type { RunOptions } from "./options.ts";
import type { Profile } from "./profile.ts";
import { hasLane, REGISTERS, ROW, Slot } from "./registers.ts";
import type { Wave } from "./wave.ts";

const show = (dword: number): string => (dword >>> 0).toString(16);

/** Always with a point, which tells it from hexadecimal digits. */
const showFloat = (value: number, type: ElementType): string => showElement(value, type).replace(/^-?\d+$/, "$&.0");

/** A scalar's value, or a vector's for each lane, with a dot where a lane is off. The upper dword comes first. */
function showResult(wave: Wave, result: Operand, type: string | undefined): string {
  const { kernel } = wave.dispatch;
  const at = placeOf(codeOf(result), kernel);
  const dwords = (first: number, stride: number): string => {
    if (type === "f32") return showFloat(singleOf(REGISTERS[first]), type);
    if (type === "f64") return showFloat(doubleOf(REGISTERS[first], REGISTERS[first + stride]), type);
    return Array.from({ length: dwordsOf(result) }, (_, index) => show(REGISTERS[first + index * stride]))
      .reverse()
      .join(":");
  };
  if (at < Slot.Vectors) return dwords(wave.base + at, 1);
  const lanes = Array.from({ length: kernel.target.waveSize }, (_, lane) =>
    hasLane(wave.base + Slot.Exec, lane) ? dwords(wave.base + at + lane, ROW) : ".",
  );
  return `[${lanes.join(" ").replace(/( \.)+$/, "")}]`;
}

function showResults(wave: Wave, { opcode, dst, sdst, paired }: Instruction): string {
  const meaning = meaningOf(canonicalName(opcode.id));
  const type = meaning?.traits.includes("packed") ? undefined : meaning?.result;
  const part = (result: Operand, as?: string): string =>
    result === NONE || codeOf(result) === Reg.Null ? "" : ` -> ${showResult(wave, result, as)}`;
  return part(dst, type) + part(sdst) + (paired === null ? "" : showResults(wave, paired));
}

/** Runs a block an instruction at a time, for a profile and for a line of the trace after each. */
export function stepThrough(wave: Wave, block: Block, profile: Profile | null, write: RunOptions["trace"]): void {
  let record = block.firstRecord;
  wave.pc = block.end;
  for (const [index, instruction] of block.instructions.entries()) {
    const address = block.addresses[index];
    profile?.count(wave, instruction, address);
    const first = record;
    while (record < block.endOfRecords && HEAP[record + Field.Address] === address) record += RECORD_DWORDS;
    runRecords(wave, first, record);
    write?.(
      `${wave.name}: ${wave.dispatch.kernel.describe({ instruction, address })}${showResults(wave, instruction)}`,
    );
  }
  wave.now += block.cycles;
}
