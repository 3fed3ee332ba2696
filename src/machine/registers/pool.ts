// The registers that a value competes for.
import { Bank, type Block, type Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { S, V } from "../mnemonics.ts";

export class Pool {
  readonly name: "SGPRs" | "VGPRs" | "AGPRs";
  readonly bank: Bank;
  private readonly isAgprs: boolean;
  /** How many values fit, and how many across a call. */
  readonly limit: number;
  readonly savedLimit: number;

  constructor(name: Pool["name"], limit: number, savedLimit: number) {
    this.name = name;
    this.bank = name === "SGPRs" ? Bank.Scalar : Bank.Vector;
    this.isAgprs = name === "AGPRs";
    this.limit = limit;
    this.savedLimit = savedLimit;
  }

  owns(temp: Temp): boolean {
    return temp.bank === this.bank && temp.inAgpr === this.isAgprs;
  }

  demandOf(code: Block | MachineFunction): number {
    return this.bank === Bank.Scalar ? code.scalarDemand : this.isAgprs ? code.agprDemand : code.vectorDemand;
  }
}

/** Cheaper to compute again than to reload. */
export function isConstantMove({ def, dwords }: Temp): boolean {
  if (def!.kind !== Kind.Op || def!.dst!.dwords !== dwords) return false;
  return (def!.opcode.id === S.mov_b32 || def!.opcode.id === V.mov_b32) && def!.args[0].bank === Bank.Constant;
}

/** Where a block must have its outgoing values of a bank ready. */
export function endOf({ insts }: Block, bank: Bank): number {
  const last = bank === Bank.Vector ? Kind.LaneEnd : Kind.Branch;
  const end = insts.findLastIndex((inst: Inst) => inst.kind === last);
  return end < 0 ? insts.length : end;
}
