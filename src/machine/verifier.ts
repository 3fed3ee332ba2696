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

export function verifyMachineFunction(fn: MachineFunction, stage: Stage): void {
  const defined = new Set<Temp>();
  for (const block of fn.blocks) {
    verifyEdges(block, stage);
    let scc: Temp | null = null;
    for (const inst of [...block.phis, ...block.insts, ...block.tail]) {
      const fail = (problem: string): never => {
        throw new Error(`b${block.index}: ${problem}: ${printInst(inst)}`);
      };
      if (inst.block !== block) fail("the instruction names another block");
      if (inst.kind === Kind.Phi) verifyPhi(inst, stage, fail);
      else if (inst.kind !== Kind.MaskPhi) verifyOperands(inst, stage, defined, scc, fail);
      if (writesScc(inst)) scc = inst.sdst;
      for (const part of [...(inst.dst?.parts ?? []), ...(inst.sdst?.parts ?? [])]) {
        if (stage < Stage.Spilled && (defined.has(part) || part.def !== inst)) fail(`%${part.id} has two definitions`);
        if (block.role === Role.Flow && part.bank === Bank.Vector) fail("a flow block has no lanes");
        defined.add(part);
      }
    }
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

function verifyPhi({ args, dst, block }: Inst, stage: Stage, fail: (problem: string) => never): void {
  if (args.length !== block.preds(stage >= Stage.Masked ? dst!.bank : Bank.Vector).length)
    fail("not one operand an edge");
  if (stage >= Stage.Legal && args.some(({ bank }) => bank !== dst!.bank && bank !== Bank.Undefined)) {
    fail("an operand is in another bank");
  }
}

function verifyOperands(
  inst: Inst,
  stage: Stage,
  defined: Set<Temp>,
  scc: Temp | null,
  fail: (problem: string) => never,
): void {
  inst.args.forEach((arg, slot) => {
    if (arg.bank === Bank.Scc && arg !== scc) fail("SCC has been overwritten");
    if (arg.bank === Bank.Mixed && stage >= Stage.Legal) fail("a tuple is not in one bank");
    const dwords = inst.kind === Kind.Op ? inst.opcode.sources[slot]?.dwords : undefined;
    if (dwords && arg.dwords > 0 && arg.dwords !== dwords && !inst.data) fail(`operand ${slot} has the wrong size`);
    for (const part of arg.parts) {
      if (part.bank > Bank.Vector) continue;
      if (!defined.has(part)) fail(`%${part.id} is used before its definition`);
      const home = part.def!.block;
      if (part.bank === Bank.Vector && !home.source.dominates(inst.block.source)) fail(`%${part.id} may be undefined`);
    }
  });
}
