import assert from "node:assert/strict";
import { test } from "node:test";
import { orderBlocks } from "../../src/analysis/cycles.ts";
import { Block } from "../../src/ir/body.ts";
import { MAX_NESTING } from "../../src/ir/limits.ts";
import { Op } from "../../src/ir/ops.ts";
import { VOID } from "../../src/ir/types.ts";
import { needsLlvm } from "../support/environment.ts";
import { kernelOf, randomGraph, randomSource, readNamed } from "./graphs.ts";
import { optListing } from "./opt.ts";
import { kernelOfShape, SHAPES } from "./shapes.ts";

const randomKernels = (count) =>
  Array.from({ length: count }, (_, seed) => {
    const random = randomSource(seed);
    return kernelOf(randomGraph(random, 3 + random(25)), random, `k${seed}`);
  });

function orderOf(succs) {
  const { body, nameOf } = readNamed(kernelOf(succs));
  return body.blocks.map((block) => Number(nameOf(block).slice(1)));
}

function reachable(from, isAllowed) {
  const seen = new Set([from].filter(isAllowed));
  for (const block of seen) for (const succ of block.succs) if (isAllowed(succ)) seen.add(succ);
  return seen;
}

test("a branch's first successor goes first, with the blocks that it dominates", () => {
  assert.deepEqual(orderOf([[3, 1], [2], [5], [4], [5], []]), [0, 3, 4, 1, 2, 5]);
});

test("a block that returns goes last", () => {
  assert.deepEqual(orderOf([[1, 2], [], [3], [2]]), [0, 2, 3, 1]);
});

test("unreachable blocks go, and so do their phi inputs", () => {
  const { body } = readNamed(kernelOf([[2], [2], []]));
  assert.equal(body.blocks.length, 2);
  assert.deepEqual(
    body.blocks[1].phis[0].args.map((arg) => arg.imm),
    [0],
  );
});

test("cycles are contiguous and strongly connected, and only edges to their headers go backwards", () => {
  for (const text of randomKernels(400)) {
    const { body } = readNamed(text);
    for (const block of body.blocks) {
      for (const succ of block.succs.filter((other) => other.index <= block.index)) {
        assert.ok(succ.cycle?.header === succ && succ.cycle.contains(block), text);
      }
    }
    for (const cycle of body.cycles) {
      const members = body.blocks.filter((block) => cycle.contains(block));
      for (const block of members)
        assert.equal(reachable(block, (other) => cycle.contains(other)).size, members.length);
      const entries = members.filter((block) => block.preds.some((pred) => !cycle.contains(pred)));
      assert.equal(cycle.irreducible, entries.length > 1, text);
    }
  }
});

test("a block dominates those that cannot be reached without it", () => {
  for (const text of randomKernels(400)) {
    const { blocks } = readNamed(text).body;
    for (const block of blocks) {
      const around = reachable(blocks[0], (other) => other !== block);
      for (const other of blocks) assert.equal(block.dominates(other), !around.has(other), text);
      const above = blocks.filter((other) => other !== block && other.dominates(block));
      assert.equal(block.dominator, above.at(-1) ?? null);
    }
  }
});

test("the cycles and their headers are LLVM's", needsLlvm, () => {
  const kernels = randomKernels(400);
  const listings = optListing("cycles", kernels.join(""))
    .split(/^CycleInfo for function: .*\n/m)
    .slice(1);
  assert.equal(listings.length, kernels.length);
  const summary = (depth, names) => `${depth} ${names[0]}: ${names.toSorted()}`;
  for (const [i, text] of kernels.entries()) {
    const { body, nameOf } = readNamed(text);
    const ours = body.cycles.map((cycle) =>
      summary(cycle.depth, body.blocks.filter((block) => cycle.contains(block)).map(nameOf)),
    );
    const theirs = [...listings[i].matchAll(/depth=(\d+): (.*)/g)].map((line) =>
      summary(line[1], line[2].match(/b\d+/g)),
    );
    assert.deepEqual(ours.sort(), theirs.sort(), text);
  }
});

/** Routes some of the edges into a block through a new one. */
function gather(body, target, sources) {
  const block = new Block(0, 0);
  block.values = [body.create(Op.Jump, VOID, [], 0)];
  block.preds = sources;
  block.succs = [target];
  for (const source of sources) source.succs = source.succs.map((succ) => (succ === target ? block : succ));
  target.preds = [...target.preds.filter((pred) => !sources.includes(pred)), block];
  body.blocks.push(block);
  return block;
}

test("with preheaders and latches added, each cycle keeps its header and lies between them", () => {
  for (const text of randomKernels(1000)) {
    const { body } = readNamed(text);
    const plans = body.cycles.map((cycle) => ({
      header: cycle.header,
      entering: cycle.header.preds.filter((pred) => !cycle.contains(pred)),
      repeating: cycle.header.preds.filter((pred) => cycle.contains(pred)),
    }));
    const added = plans.map(({ header, entering, repeating }) => [
      header,
      gather(body, header, entering),
      gather(body, header, repeating),
    ]);
    orderBlocks(body);
    assert.equal(body.cycles.length, added.length, text);
    for (const [header, preheader, latch] of added) {
      assert.ok(header.cycle.header === header && header.cycle.last === latch, text);
      assert.equal(preheader.index + 1, header.index, text);
    }
  }
});

test("long chains and deep nests do not overflow the stack", () => {
  assert.equal(readNamed(kernelOfShape(SHAPES.loops(20_000))).body.cycles.length, 20_000);
  assert.equal(readNamed(kernelOfShape(SHAPES.nestedLoops(MAX_NESTING))).body.cycles.at(-1).depth, MAX_NESTING);
});
