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
  private readonly stale: Uint8Array;
  private earliestStale = 0;
  private current = 0;

  constructor(blocks: readonly CodeBlock[]) {
    this.blocks = blocks;
    this.entries = new Array(blocks.length).fill(null);
    this.stale = new Uint8Array(blocks.length);
  }

  /** Goes through a block, which may change `state`, and calls `reach` for each way out. */
  protected abstract visit(block: CodeBlock, state: State): void;

  /** Each sweep goes forward, so only a backward branch that brings something new costs another. */
  walk(start: State, first = 0): void {
    const { blocks, stale } = this;
    this.reach(blocks[first], start);
    this.earliestStale = first;
    while (this.earliestStale < blocks.length) {
      let index = this.earliestStale;
      this.earliestStale = blocks.length;
      for (; index < blocks.length; index++) {
        if (stale[index] === 0) continue;
        stale[index] = 0;
        this.current = index;
        this.visit(blocks[index], this.entries[index]!.clone());
      }
    }
  }

  wasReached(block: CodeBlock): boolean {
    return this.entries[block.index] !== null;
  }

  protected reach({ index }: CodeBlock, state: State): void {
    const entry = this.entries[index];
    if (entry === null) this.entries[index] = state.clone();
    else if (!entry.join(state)) return;
    this.stale[index] = 1;
    if (index <= this.current) this.earliestStale = Math.min(this.earliestStale, index);
  }
}
