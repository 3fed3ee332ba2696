// Counts the live VGPRs of finished code, from what its instructions read and write.
import type { DecodedFunction } from "../check/functions.ts";
import type { CodeBlock, Instruction } from "../isa/instruction.ts";
import { mnemonic } from "../isa/opcode.ts";
import { Reg } from "../isa/operand.ts";
import { Footprint, Role } from "../isa/sync/footprint.ts";

const S_CBRANCH_EXECZ = mnemonic("s_cbranch_execz");

/** A bit for each VGPR. */
type Registers = bigint;

function registersIn(footprint: Footprint, roles: Role): Registers {
  let registers = 0n;
  for (let access = 0; access < footprint.count; access++) {
    if (!(footprint.role[access] & roles)) continue;
    const first = footprint.from[access] >> 1;
    const count = ((footprint.to[access] + 1) >> 1) - first;
    registers |= ((1n << BigInt(count)) - 1n) << BigInt(first - Reg.V0);
  }
  return registers;
}

const countOf = (registers: Registers): number => registers.toString(2).replaceAll("0", "").length;

/**
 * How many hold a value after each instruction. It is an estimate: finished code does not say which lanes a write is
 * for, so every write is taken to end the register's old value.
 */
export function countLiveVgprs({ blocks, target }: DecodedFunction): Map<Instruction, number> {
  const footprint = new Footprint(target);
  const liveIn = blocks.map((): Registers => 0n);
  const liveAfter = new Map<Instruction, Registers>();
  const preds = blocks.map((): CodeBlock[] => []);
  for (const block of blocks) {
    for (const next of [...block.succs, ...block.instructions.flatMap(({ target }) => target ?? [])])
      preds[next.index].push(block);
  }
  const pending = new Set(blocks.toReversed());
  for (const block of pending) {
    pending.delete(block);
    let live = block.succs.reduce((all, { index }) => all | liveIn[index], 0n);
    for (const instruction of block.instructions.toReversed()) {
      // No lane takes the branch around code that has none to run.
      if (instruction.target && instruction.opcode.id !== S_CBRANCH_EXECZ) live |= liveIn[instruction.target.index];
      const written = registersIn(footprint.of(instruction), Role.WriteVgpr);
      liveAfter.set(instruction, live | written);
      live = (live & ~written) | registersIn(footprint, Role.ReadVgpr);
    }
    if (live === liveIn[block.index]) continue;
    liveIn[block.index] = live;
    for (const pred of preds[block.index]) pending.add(pred);
  }
  return new Map([...liveAfter].map(([instruction, live]) => [instruction, countOf(live)]));
}
