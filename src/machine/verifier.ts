// Checks the rules of machine SSA that passes rely on. A failure is a bug in wavec.
import { OpcodeFlag } from "../isa/opcode.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, Role, type Temp } from "./mir.ts";
import { printInst } from "./printer.ts";

/** How far along the pipeline a function is. Each stage adds rules. */
export enum Stage {
  Selected,
  /** No tuple is mixed. */
  Legal,
  /** The wave graph exists. */
  Masked,
  /** Values may be defined again by reloads. */
  Spilled,
}

function fail(inst: Inst, problem: string): never {
  throw new Error(`b${inst.block.index}: ${problem}: ${printInst(inst)}`);
}

export function verifyMachineFunction(fn: MachineFunction, stage: Stage): void {
  /** By the id of a value. */
  const defined = new Uint8Array(fn.tempCount);
  for (const block of fn.blocks) {
    verifyEdges(block, stage);
    let scc: Temp | null = null;
    for (const list of [block.phis, block.insts, block.tail]) {
      for (const inst of list) {
        if (inst.block !== block) fail(inst, `the instruction lies in b${block.index}`);
        if (inst.kind === Kind.Phi) verifyPhi(inst, stage);
        else if (inst.kind !== Kind.MaskPhi) verifyOperands(inst, stage, defined, scc);
        if (writesScc(inst)) scc = inst.sdst;
        if (inst.dst !== null) verifyResult(inst, inst.dst, stage, defined);
        if (inst.sdst !== null) verifyResult(inst, inst.sdst, stage, defined);
      }
    }
  }
}

function verifyResult(inst: Inst, { parts }: Temp, stage: Stage, defined: Uint8Array): void {
  for (const part of parts) {
    if (stage < Stage.Spilled && (defined[part.id] || part.def !== inst)) fail(inst, `%${part.id} has two definitions`);
    if (inst.block.role === Role.Flow && part.bank === Bank.Vector) fail(inst, "a flow block has no lanes");
    defined[part.id] = 1;
  }
}

function verifyEdges(block: Block, stage: Stage): void {
  for (const bank of stage >= Stage.Masked ? [Bank.Vector, Bank.Scalar] : [Bank.Vector]) {
    const agrees =
      block.succs(bank).every((succ) => succ.preds(bank).includes(block)) &&
      block.preds(bank).every((pred) => pred.succs(bank).includes(block));
    if (!agrees) throw new Error(`b${block.index}: its edges are not its neighbours' edges`);
  }
  const branches = block.insts.at(-1)?.kind === Kind.Branch;
  if (stage >= Stage.Masked && branches !== (block.waveSuccs.length === 2)) {
    throw new Error(`b${block.index}: a branch and two successors go together`);
  }
}

const writesScc = ({ kind, opcode }: Inst): boolean =>
  kind === Kind.Op ? (opcode.flags & OpcodeFlag.WritesScc) !== 0 : kind >= Kind.Call && kind <= Kind.Address;

function verifyPhi(phi: Inst, stage: Stage): void {
  const { args, dst, block } = phi;
  if (args.length !== block.preds(stage >= Stage.Masked ? dst!.bank : Bank.Vector).length)
    fail(phi, "not one operand an edge");
  if (stage >= Stage.Legal && args.some(({ bank }) => bank !== dst!.bank && bank !== Bank.Undefined)) {
    fail(phi, "an operand is in another bank");
  }
}

function verifyOperands(inst: Inst, stage: Stage, defined: Uint8Array, scc: Temp | null): void {
  for (let slot = 0; slot < inst.args.length; slot++) {
    const arg = inst.args[slot];
    if (arg.bank === Bank.Scc && arg !== scc) fail(inst, "SCC has been overwritten");
    if (arg.bank === Bank.Mixed && stage >= Stage.Legal) fail(inst, "a tuple is not in one bank");
    const dwords = inst.kind === Kind.Op ? inst.opcode.sources[slot]?.dwords : undefined;
    if (dwords && arg.dwords > 0 && arg.dwords !== dwords && !inst.data)
      fail(inst, `operand ${slot} has the wrong size`);
    for (const part of arg.parts) {
      if (part.bank > Bank.Vector) continue;
      if (!defined[part.id]) fail(inst, `%${part.id} is used before its definition`);
      if (part.bank === Bank.Vector && !part.def!.block.source.dominates(inst.block.source))
        fail(inst, `%${part.id} may be undefined`);
    }
  }
}
