import type { CodeBlock } from "../isa/instruction.ts";
import { NONE } from "../isa/operand.ts";
import { Kind, kindsOf } from "../isa/sync/kinds.ts";
import { PathWalk } from "../isa/sync/paths.ts";
import { SyncTracker, type Violation } from "../isa/sync/tracker.ts";
import { type DecodedFunction, isReturn } from "./functions.ts";

/** What breaks a wait or hazard rule on any path through a function, in the order of memory. Sites are offsets. */
export function findViolations(code: DecodedFunction): Violation[] {
  const start = SyncTracker.start(code.target);
  if (code.isCallable) start.enterFunction();
  const walk = new Checker(code);
  walk.walk(start, code.entry.index);
  return walk.found.flat();
}

class Checker extends PathWalk<SyncTracker> {
  /** By block. */
  readonly found: Violation[][];
  private readonly code: DecodedFunction;

  constructor(code: DecodedFunction) {
    super(code.blocks);
    this.code = code;
    this.found = code.blocks.map(() => []);
  }

  protected visit(block: CodeBlock, tracker: SyncTracker): void {
    const found: Violation[] = [];
    for (const instruction of block.instructions) {
      const site = this.code.offsets.get(instruction)!;
      const leaves = (kindsOf(instruction.opcode) & Kind.Transfer) !== 0 && instruction.target === null;
      if (leaves) found.push(...tracker.leaveFunction(instruction, site, isReturn(instruction)));
      found.push(...tracker.step(instruction, site));
      if (leaves && instruction.dst !== NONE) tracker.returnFromCall();
      if (instruction.target !== null) this.reach(instruction.target, tracker);
    }
    for (const next of block.succs) this.reach(next, tracker);
    this.found[block.index] = found;
  }
}
