import { orderBlocks } from "../analysis/cycles.ts";
import { findDominators } from "../analysis/dominators.ts";
import { IntTable } from "../analysis/int-table.ts";
import { mapped } from "../lists.ts";
import type { Block, Body, Value } from "./body.ts";
import type { Module } from "./module.ts";
import { sameValue } from "./values.ts";
import { verifyBody } from "./verifier.ts";
import { boundWorkItemIds } from "./work-group.ts";

/** Takes a body from the form in which a reader leaves it to the one that `Module.readBody` promises. */
export function finishBody(body: Body, module: Module): void {
  const entry = body.blocks[0];
  if (entry.preds.length > 0)
    throw module.error(entry.preds[0].terminator.position, "nothing may branch to the entry block");
  for (const block of body.blocks) for (const phi of block.phis) alignPhi(phi, block, body, module);
  orderBlocks(body);
  findDominators(body);
  verifyBody(body, module);
  boundWorkItemIds(body, module);
}

const inputOfBlock = new IntTable();

/** Puts a phi's operands, whose blocks are in its `data`, in the order of the predecessors. */
function alignPhi(phi: Value, block: Block, body: Body, module: Module): void {
  const sources = phi.data as Block[];
  const { preds } = block;
  const { args } = phi;
  phi.data = null;
  if (sources.length !== preds.length) {
    throw module.error(
      phi.position,
      `this phi has ${sources.length} inputs, but ${preds.length} edges lead to its block`,
    );
  }
  const inputOf = inputOfBlock.sized(body.blocks.length);
  let aligned = true;
  for (const pred of preds) inputOf[pred.index] = -1;
  for (const source of sources) inputOf[source.index] = -2;
  for (const pred of preds) {
    if (inputOf[pred.index] === -1) {
      throw module.error(
        phi.position,
        `this phi has no input for the branch on line ${module.lineOf(pred.terminator.position)}`,
      );
    }
  }
  for (const pred of preds) inputOf[pred.index] = -1;
  for (let i = 0; i < sources.length; i++) {
    const earlier = inputOf[sources[i].index];
    if (earlier === -2) throw module.error(phi.position, "this phi names a block that does not branch to it");
    if (earlier >= 0 && !sameValue(args[earlier], args[i])) {
      throw module.error(phi.position, "this phi has different inputs for the same block");
    }
    inputOf[sources[i].index] = i;
    aligned &&= sources[i] === preds[i];
  }
  if (!aligned) phi.args = mapped(preds, (pred) => args[inputOf[pred.index]]);
}
