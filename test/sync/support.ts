import assert from "node:assert/strict";
import { findViolations } from "../../src/check/violations.ts";
import { CodeBlock } from "../../src/isa/instruction.ts";
import { OpcodeFlag } from "../../src/isa/opcode.ts";
import { parseInstruction } from "../../src/isa/parser.ts";
import { printInstruction } from "../../src/isa/printer.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { fallsThrough } from "../../src/machine/finish/code.ts";
import { FINISH_PASSES } from "../../src/machine/finish/index.ts";

/** Such as "gfx1100 +wavefrontsize64". */
export const targetOf = (name: string) => resolveTarget(...(name.split(" ") as [string, string?]));

export const linesOf = (text: string) =>
  text
    .split(/[\n;]/)
    .map((line) => line.trim())
    .filter(Boolean);

/** Blocks from lines of assembly. A line "N:" starts block N, and a branch names a block's number. */
export function blocksOf(text: string, target) {
  const blocks = [new CodeBlock(0)];
  const branches = [];
  for (const line of linesOf(text)) {
    if (line.endsWith(":")) {
      blocks.push(new CodeBlock(blocks.length));
      continue;
    }
    const instruction = parseInstruction(line, target);
    blocks.at(-1).instructions.push(instruction);
    if (instruction.opcode.flags & OpcodeFlag.Branch) branches.push(instruction);
  }
  for (const branch of branches) branch.target = blocks[branch.immediate];
  for (const block of blocks) {
    block.succs = block.instructions.flatMap((instruction) => instruction.target ?? []);
    const stops = block.instructions.at(-1)?.opcode.flags & OpcodeFlag.NoFallThrough;
    if (!stops && block.index + 1 < blocks.length) block.succs.push(blocks[block.index + 1]);
    for (const next of block.succs) next.preds.push(block);
  }
  return blocks;
}

export const printBlocks = (blocks, target) =>
  blocks.flatMap((block) => [
    ...(block.index > 0 ? [`${block.index}:`] : []),
    ...block.instructions.map((each) => printInstruction(each, target, (to) => `${to.index}`).replace(/_e(32|64)/, "")),
  ]);

/** The lines that the named finishing passes make of `text`. */
export function finish(chip: string, text: string, passes: string[], settings = {}) {
  const target = targetOf(chip);
  const code = { blocks: blocksOf(text, target), target, isKernel: true, vgprs: 32, usesScratch: false, ...settings };
  for (const pass of FINISH_PASSES) if (passes.includes(pass.name)) pass.run(code);
  return printBlocks(code.blocks, target);
}

/** What the static checker finds in such blocks. */
export function violationsOf(blocks, target, isCallable = false) {
  const offsets = new Map(blocks.flatMap((block) => block.instructions).map((each, index) => [each, index]));
  // The checker's blocks list only the successor that they fall into.
  const copies = blocks.map((block) => Object.assign(new CodeBlock(block.index), { instructions: block.instructions }));
  for (const block of copies) if (fallsThrough(block)) block.succs = copies.slice(block.index + 1, block.index + 2);
  return findViolations({
    name: "f",
    section: ".text",
    offset: 0,
    target,
    blocks: copies,
    entry: copies[0],
    offsets,
    isCallable,
  });
}

/** Checks that the passes add exactly the lines that start with "+" to the others. */
export function assertAdds(chip: string, listing: string, passes: string[], settings = {}) {
  const lines = linesOf(listing);
  const input = lines.filter((line) => !line.startsWith("+")).join("\n");
  const target = targetOf(chip);
  const expected = printBlocks(blocksOf(lines.map((line) => line.replace(/^\+/, "")).join("\n"), target), target);
  assert.deepEqual(finish(chip, input, passes, settings), expected);
  return { input: blocksOf(input, target), output: blocksOf(expected.join("\n"), target), target };
}
