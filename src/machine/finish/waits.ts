// Puts the loosest right wait before each instruction that needs one.

import { INTERP } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import type { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { Format, OpcodeFlag } from "../../isa/opcode.ts";
import { COUNTERS, Counter, NOT_LDS, queuesOf, UNORDERED, Wait } from "../../isa/sync/counters.ts";
import { Footprint } from "../../isa/sync/footprint.ts";
import { CounterModel, InFlight, type Pending } from "../../isa/sync/in-flight.ts";
import { Kind, kindsOf, Trait, traitsOf } from "../../isa/sync/kinds.ts";
import { listOf } from "../../lists.ts";
import { AwaitedRegisters } from "./awaited.ts";
import { fallsThrough, isCall, perTarget } from "./code.ts";
import type { FinishInput } from "./input.ts";
import { InsertingWalk } from "./inserting-walk.ts";
import { DROPPABLE_WAIT } from "./memory-model.ts";

/** How far into a loop to look for the first use of a load from before it. */
const LOOP_LOOKAHEAD = 256;

const toolsOf = perTarget((target) => ({
  model: new CounterModel(target, true),
  footprint: new Footprint(target, true),
  ahead: new Footprint(target, true),
  awaited: new AwaitedRegisters(),
  wait: new Wait(),
  existing: new Wait(),
}));

export function insertWaits(code: FinishInput): void {
  const walk = new WaitInserter(code);
  const start = new InFlight(toolsOf(code.target).model);
  if (!code.isKernel) start.returnFromCall();
  walk.walk(start);
  if (!code.isKernel) walk.waitOnEntry();
  walk.commit();
  if (code.target.has(Feature.GlobalInstructions)) return;
  for (const block of code.blocks) for (const instruction of block.instructions) instruction.modifiers &= ~NOT_LDS;
}

class WaitInserter extends InsertingWalk<InFlight> {
  private readonly tools = toolsOf(this.target);

  /** By the call ABI, it is the callee that waits for what its caller left in flight. */
  waitOnEntry(): void {
    const caller = new InFlight(this.tools.model);
    const wait = this.tools.wait.clear();
    caller.enterFunction();
    caller.demandAtReturn(wait);
    const out: Instruction[] = listOf();
    wait.emit(this.target, out);
    this.results[0] = out.concat(this.results[0]);
  }

  protected visit(block: CodeBlock, state: InFlight): void {
    const { instructions } = block;
    const { footprint, awaited } = this.tools;
    const wait = this.tools.wait.clear();
    awaited.update(state);
    const out: Instruction[] = listOf();
    for (let i = 0; i < instructions.length; i++) {
      const instruction = instructions[i];
      const kinds = kindsOf(instruction.opcode);
      if (kinds & Kind.Wait && this.absorb(instruction, state)) continue;

      const mayIssue = kinds & (Kind.Memory | Kind.Message | Kind.Barrier) || traitsOf(instruction.opcode) !== 0;
      if (state.busy !== 0 || mayIssue) {
        const mayWait = kinds & Kind.ReadsVccz || (state.pending.length > 0 && awaited.mayDelay(instruction, kinds));
        if (mayIssue || mayWait) state.demand(footprint.of(instruction), wait, null);
        if (kinds & Kind.Transfer && !isCall(instruction)) state.demandAtReturn(wait);
        if (instruction.target !== null) this.waitBeforeLoop(block, instruction.target, state);
      }
      if (wait.counters !== 0) this.flush(state, instruction, out);
      out.push(instruction);
      if (mayIssue) {
        state.issue(footprint, 0);
        awaited.update(state);
      }
      if (kinds & Kind.Transfer && isCall(instruction)) state.returnFromCall();
      else if (instruction.target !== null) this.reach(instruction.target, state);
      // Nothing may run while an operation on the whole device's GDS is under way.
      if (mayIssue && traitsOf(instruction.opcode) & Trait.AlwaysGds) wait.require(Counter.Ds, 0);
      // A fault is then reported at the instruction that caused it.
      if (mayIssue && this.target.has(Feature.PreciseMemory)) {
        for (let counter = 0; counter < COUNTERS; counter++) if (state.isBusy(counter)) wait.require(counter, 0);
      }
    }
    const next = fallsThrough(block) ? this.blocks[block.index + 1] : undefined;
    if (next !== undefined) this.waitBeforeLoop(block, next, state);
    // A shader that runs off its end hands its registers to the driver's epilogue.
    else if (fallsThrough(block)) state.demandAtReturn(wait);
    if (wait.counters !== 0) this.flush(state, null, out);
    if (next !== undefined) this.reach(next, state);
    this.results[block.index] = out;
  }

  /** Takes a wait that is already in the code into the next one to be made. False if it must stay as it is. */
  private absorb(instruction: Instruction, state: InFlight): boolean {
    const existing = this.tools.existing.clear();
    if (!existing.include(instruction, this.target)) return false;
    const isDroppable = (instruction.modifiers & DROPPABLE_WAIT) !== 0;
    for (let counter = 0; counter < COUNTERS; counter++) {
      if ((existing.counters & (1 << counter)) === 0 || (isDroppable && !state.isBusy(counter))) continue;
      this.tools.wait.require(counter, existing.counts[counter]);
    }
    return true;
  }

  private flush(state: InFlight, next: Instruction | null, out: Instruction[]): void {
    const { wait } = this.tools;
    state.dropImplied(wait);
    state.retire(wait);
    this.tools.awaited.update(state);
    if (next !== null && next.opcode.format === Format.Vinterp && wait.counters & (1 << Counter.Export)) {
      const count = Math.min(wait.counts[Counter.Export], INTERP.waitExp.get(next.control));
      next.control = INTERP.waitExp.set(next.control, count);
      wait.drop(Counter.Export);
    }
    wait.emit(this.target, out);
    wait.clear();
  }

  /**
   * A wait inside a loop for a load from before it would run on every trip, and then stall on the loop's own stores
   * and loads. So wait ahead of the loop, unless the loop first issues loads that can overlap with this one.
   */
  private waitBeforeLoop(from: CodeBlock, header: CodeBlock, state: InFlight): void {
    if (state.pending.length === 0 || header.index <= from.index) return;
    let last = -1;
    for (const pred of header.preds) last = Math.max(last, pred.index);
    const { ahead, existing, wait, model } = this.tools;
    const needed: Pending[] = [];
    let overlapped = 0;
    let budget = LOOP_LOOKAHEAD;
    for (let index = header.index; index <= last && budget > 0; index++, budget--) {
      const { instructions } = this.blocks[index];
      for (let i = 0; i < instructions.length && budget > 0; i++, budget--) {
        const instruction = instructions[i];
        state.demand(ahead.of(instruction), existing.clear(), needed);
        for (let entry = needed.pop(); entry !== undefined; entry = needed.pop()) {
          if ((overlapped & (1 << entry.queue)) === 0) wait.require(model.counters[entry.queue], entry.age);
        }
        if (instruction.opcode.flags & OpcodeFlag.Load) overlapped |= queuesOf(instruction, this.target) & ~UNORDERED;
      }
    }
  }
}
