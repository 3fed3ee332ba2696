import type { CodeBlock } from "../instruction.ts";

/** What is known at a point of a program, over all paths to it. */
export interface PathState<State> {
  clone(): State;
  /** Adds what holds on another path. Says whether anything changed. */
  join(other: State): boolean;
}

/**
 * Carries a state along every path of a function. A block is visited again only when more can reach it than before,
 * and its last visit has the state of all paths.
 */
export abstract class PathWalk<State extends PathState<State>> {
  protected readonly blocks: readonly CodeBlock[];
  private readonly entries: (State | null)[];
  private readonly stale: boolean[];
  /** No block before this one is stale. */
  private cursor = 0;

  constructor(blocks: readonly CodeBlock[]) {
    this.blocks = blocks;
    this.entries = new Array(blocks.length).fill(null);
    this.stale = new Array(blocks.length).fill(false);
  }

  /** Goes through a block, which may change `state`, and calls `reach` for each way out. */
  protected abstract visit(block: CodeBlock, state: State): void;

  /** The earliest stale block goes first, so a loop settles before what follows it is looked at. */
  walk(start: State, first = 0): void {
    const { blocks, stale } = this;
    this.reach(blocks[first], start);
    while (this.cursor < blocks.length) {
      const index = this.cursor++;
      if (!stale[index]) continue;
      stale[index] = false;
      this.visit(blocks[index], this.entries[index]!.clone());
    }
  }

  protected reach({ index }: CodeBlock, state: State): void {
    const entry = this.entries[index];
    if (entry === null) this.entries[index] = state.clone();
    else if (!entry.join(state)) return;
    this.stale[index] = true;
    if (index < this.cursor) this.cursor = index;
  }
}
