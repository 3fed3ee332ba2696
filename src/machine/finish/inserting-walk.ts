import type { Instruction } from "../../isa/instruction.ts";
import { type PathState, PathWalk } from "../../isa/sync/paths.ts";
import type { Target } from "../../isa/target.ts";
import { mapped } from "../../lists.ts";
import type { FinishInput } from "./input.ts";
import { replaceInstructions } from "./insertions.ts";

/** A walk that adds instructions. A block may be visited again, so the code changes only at the end. */
export abstract class InsertingWalk<State extends PathState<State>> extends PathWalk<State> {
  protected readonly target: Target;
  /** By block: its instructions with what its latest visit added. */
  protected readonly results: Instruction[][];

  constructor({ blocks, target }: FinishInput) {
    super(blocks);
    this.target = target;
    this.results = mapped(blocks, (block) => block.instructions);
  }

  commit(): void {
    for (const block of this.blocks) replaceInstructions(block, this.results[block.index], this.target);
  }
}
