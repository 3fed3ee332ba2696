import { readModule } from "../../src/ir/read.ts";

/** A seeded source of integers below a limit. */
export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 4) % limit;
  };
}

/** Successor lists. Every block is reachable, the last one returns, and edges may go anywhere but to the entry. */
export function randomGraph(random, size) {
  const backwards = random(4);
  const target = (from) =>
    random(10) < backwards ? 1 + random(size - 1) : from + 1 + random(Math.min(size - from - 1, 5));
  const succs = Array.from({ length: size }, () => []);
  for (let block = 1; block < size; block++) succs[Math.max(0, block - 1 - random(3) * random(2))].push(block);
  for (let block = 0; block < size - 1; block++) {
    if (succs[block].length === 0) succs[block].push(block + 1);
    if (succs[block].length === 1 && random(4) > 0) succs[block].splice(random(2), 0, target(block));
  }
  return succs;
}

function terminator(succs, selector, name) {
  const labels = succs.map((succ) => `label %b${succ}`);
  if (succs.length === 0) return "ret void";
  if (succs.length === 1) return `br ${labels[0]}`;
  if (succs.length === 2) return `%c${name} = trunc i32 ${selector} to i1\n  br i1 %c${name}, ${labels.join(", ")}`;
  return `switch i32 ${selector}, ${labels[0]} [ ${labels
    .slice(1)
    .map((label, i) => `i32 ${i}, ${label}`)
    .join(" ")} ]`;
}

/**
 * A kernel with those edges. In block N, `%fromN` tells which edge was taken and `%tripsN` counts the blocks run so
 * far. A branch depends on the lane, on `%u` alone, or on one of those two phis.
 */
export function kernelOf(succs, random = () => 1, name = "k") {
  const divergentOdds = 2 + random(6);
  const blocks = succs.map((targets, block) => {
    const preds = succs.flatMap((others, pred) => others.filter((other) => other === block).map(() => pred));
    const phi = (input) => `phi i32 ${preds.map((pred) => `[ ${input(pred)}, %b${pred} ]`).join(", ")}`;
    const head =
      block === 0
        ? "%id = call i32 @llvm.amdgcn.workitem.id.x()\n  %from0 = add i32 %u, 0\n  %trips0 = add i32 %u, 1"
        : `%from${block} = ${phi((pred) => pred)}\n  %trips${block} = ${phi((pred) => `%next${pred}`)}`;
    const selector = random(divergentOdds) === 0 ? "%id" : ["%u", "%u", `%from${block}`, `%trips${block}`][random(4)];
    return `b${block}:\n  ${head}\n  %next${block} = add i32 %trips${block}, 1\n  ${terminator(targets, selector, block)}`;
  });
  return `define amdgpu_kernel void @${name}(i32 %u) {\n${blocks.join("\n")}\n}\n`;
}

/** Reads the first function, and names its blocks as the source does. */
export function readNamed(text) {
  const module = readModule(text);
  const spellings = new Map();
  const body = module.readBody(
    module.globals.find((symbol) => symbol.isDefinition),
    spellings,
  );
  return { module, body, spellings, nameOf: (item) => spellings.get(item) };
}
