import type { Instruction } from "../isa/instruction.ts";
import { codeOf, dwordsOf, NONE, type Operand, Reg } from "../isa/operand.ts";
import { placeOf } from "./bind/site.ts";
import type { Block } from "./block.ts";
import { RECORD_DWORDS } from "./core/heap.ts";
import { runRecords } from "./core/index.ts";
import type { RunOptions } from "./options.ts";
import type { Profile } from "./profile.ts";
import { hasLane, REGISTERS, ROW, Slot } from "./registers.ts";
import type { Wave } from "./wave.ts";

const show = (dword: number): string => (dword >>> 0).toString(16);

/** A scalar's dwords, or a vector's for each lane, with a dot where a lane is off. The upper dword comes first. */
function showResult(wave: Wave, result: Operand): string {
  const { kernel } = wave.dispatch;
  const at = placeOf(codeOf(result), kernel);
  const dwords = (first: number, stride: number): string =>
    Array.from({ length: dwordsOf(result) }, (_, index) => show(REGISTERS[first + index * stride]))
      .reverse()
      .join(":");
  if (at < Slot.Vectors) return dwords(wave.base + at, 1);
  const lanes = Array.from({ length: kernel.target.waveSize }, (_, lane) =>
    hasLane(wave.base + Slot.Exec, lane) ? dwords(wave.base + at + lane, ROW) : ".",
  );
  return `[${lanes.join(" ").replace(/( \.)+$/, "")}]`;
}

const resultsOf = ({ dst, sdst, paired }: Instruction): Operand[] =>
  [dst, sdst, paired?.dst ?? NONE].filter((result) => result !== NONE && codeOf(result) !== Reg.Null);

/** Runs a block an instruction at a time, for a profile and for a line of the trace after each. */
export function stepThrough(wave: Wave, block: Block, profile: Profile | null, write: RunOptions["trace"]): void {
  const { instructions, steps } = block;
  let next = 0;
  wave.pc = block.end;
  for (const each of instructions) {
    profile?.count(wave, each.instruction, each.address);
    for (; steps[next]?.address === each.address; next++)
      runRecords(wave, steps[next].record, steps[next].record + RECORD_DWORDS);
    if (write === undefined) continue;
    const results = resultsOf(each.instruction).map((result) => ` -> ${showResult(wave, result)}`);
    write(`${wave.name}: ${wave.dispatch.kernel.describe(each)}${results.join("")}`);
  }
  wave.now += block.cycles;
}
