// Cuts the links in a representation that has served its purpose.
//
// Each is one connected graph, and the engine puts some short-lived objects straight into its old generation. One of
// those, though dead, would keep a whole function alive through every minor collection, to be copied twice.
import { type Body, NO_ARGS } from "./ir/body.ts";
import { type Inst, type MachineFunction, NO_TEMPS } from "./machine/mir.ts";

const NO_INSTS: Inst[] = [null!].slice(1);

/** Blocks keep their edges and terminators, which the machine passes read. */
export function releaseValues({ blocks, constants }: Body): void {
  constants.shrink();
  for (const block of blocks) {
    const { phis, values } = block;
    for (let i = 0; i < phis.length; i++) phis[i].args = NO_ARGS;
    for (let i = 0; i < values.length; i++) values[i].args = NO_ARGS;
    block.phis = NO_ARGS;
    if (values.length > 1) block.values = values.slice(-1);
  }
}

export function releaseInstructions({ blocks, constants }: MachineFunction): void {
  constants.clear();
  for (const block of blocks) {
    const { phis, insts } = block;
    for (let i = 0; i < phis.length; i++) phis[i].args = NO_TEMPS;
    for (let i = 0; i < insts.length; i++) insts[i].args = NO_TEMPS;
    block.phis = block.insts = block.tail = NO_INSTS;
    block.liveIn = block.liveOut = NO_TEMPS;
  }
}
