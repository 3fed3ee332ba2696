import { Feature } from "../features.ts";
import { Encoding, type Instruction, MemoryModifier, Modifier } from "../instruction.ts";
import { DataType, type Opcode, OpcodeFlag } from "../opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, operand, Reg } from "../operand.ts";
import type { Target } from "../target.ts";
import { Kind, kindsOf, Trait, traitsOf } from "./kinds.ts";

/** How an instruction uses a run of registers, as bits. */
export enum Role {
  ReadVgpr = 1 << 0,
  ReadAgpr = 1 << 1,
  /** Any scalar register but the next three. */
  ReadSgpr = 1 << 2,
  ReadVcc = 1 << 3,
  ReadM0 = 1 << 4,
  /** That a vector ALU operation obeys exec doesn't count: the hardware sees to that. */
  ReadExec = 1 << 5,
  WriteVgpr = 1 << 6,
  WriteAgpr = 1 << 7,
  WriteSgpr = 1 << 8,
  WriteVcc = 1 << 9,
  WriteM0 = 1 << 10,
  WriteExec = 1 << 11,

  // Where the registers are named. Each access has at least one of these.
  Source0 = 1 << 12,
  Source1 = 1 << 13,
  Source2 = 1 << 14,
  LaterSource = 1 << 15,
  Result = 1 << 16,
  Implied = 1 << 17,
  /** What a memory operation stores. */
  Data = 1 << 18,
  LaneMask = 1 << 19,

  ReadVector = ReadVgpr | ReadAgpr,
  ReadScalar = ReadSgpr | ReadVcc | ReadM0 | ReadExec,
  Read = ReadVector | ReadScalar,
  WriteVector = WriteVgpr | WriteAgpr,
  WriteScalar = WriteSgpr | WriteVcc | WriteM0 | WriteExec,
  Write = WriteVector | WriteScalar,
  Named = Source0 | Source1 | Source2 | LaterSource | Result,
}

const READ_TO_WRITE = 6;

/** By register code: the role of reading it, or 0 for a constant. */
const READ_ROLES = new Uint8Array(4096)
  .fill(Role.ReadSgpr, Reg.S0, Reg.M0)
  .fill(Role.ReadVcc, Reg.VccLo, Reg.VccHi + 1)
  .fill(Role.ReadM0, Reg.M0, Reg.M0 + 1)
  .fill(Role.ReadExec, Reg.ExecLo, Reg.ExecHi + 1)
  .fill(Role.ReadVgpr, Reg.V0, Reg.A0)
  .fill(Role.ReadAgpr, Reg.A0, Reg.FlatScratchLo)
  .fill(Role.ReadSgpr, Reg.FlatScratchLo, Reg.TmaLo + 2);

/** Past the last half of any register. */
export const ALL_HALVES = 8192;

enum Half {
  Both,
  Low,
  High,
}

function fixedHalf(opcode: Opcode): Half {
  const traits = traitsOf(opcode);
  return traits & Trait.HighHalf ? Half.High : traits & Trait.LowHalf ? Half.Low : Half.Both;
}

/** A bit for each register modulo 32: runs whose digests share no bit don't overlap. */
export function digestOf(from: number, to: number): number {
  const dwords = ((to + 1) >> 1) - (from >> 1);
  if (dwords >= 32) return -1;
  const run = ~(-1 << dwords);
  const shift = (from >> 1) & 31;
  return (run << shift) | (run >>> (32 - shift));
}

/** Such as `v[4:5]`, for a run of register halves. */
export function describeRegisters(from: number, to: number): string {
  const first = from >> 1;
  const last = (to - 1) >> 1;
  const run = (bank: string, base: number): string =>
    first === last ? `${bank}${first - base}` : `${bank}[${first - base}:${last - base}]`;
  if (first >= Reg.FlatScratchLo) return "flat_scratch";
  if (first >= Reg.V0) return first >= Reg.A0 ? run("a", Reg.A0) : run("v", Reg.V0);
  if (first >= Reg.M0) return first === Reg.M0 ? "m0" : first === Reg.Scc ? "scc" : "exec";
  if (first >= Reg.VccLo) return first >= Reg.Ttmp0 ? run("ttmp", Reg.Ttmp0) : "vcc";
  return run("s", Reg.S0);
}

/**
 * The registers that one instruction reads and writes, both operations of a pair included. Access `i` covers the
 * 16-bit halves from `from[i]` up to `to[i]`, counted as twice the register's code. One object serves many
 * instructions in turn.
 */
export class Footprint {
  readonly target: Target;
  /** For a compiler: a 16-bit ALU operand counts as its whole register, and each dword of a tuple as an operand. */
  readonly cautious: boolean;
  instruction!: Instruction;
  /** `Kind` bits. */
  kinds = 0;
  count = 0;
  readonly from = new Int32Array(32);
  readonly to = new Int32Array(32);
  readonly role = new Int32Array(32);
  /** The roles of all accesses. */
  roles = 0;

  private readonly aluHalves: boolean;
  private readonly memoryHalves: boolean;

  constructor(target: Target, cautious = false) {
    this.target = target;
    this.cautious = cautious;
    this.aluHalves = !cautious && target.has(Feature.HalfRegisterNames);
    // With error correction on, a 16-bit load writes its whole register.
    const mayCorrect = target.sramecc === "on" || target.sramecc === "any";
    this.memoryHalves = target.has(Feature.D16Loads) && !mayCorrect;
  }

  of(instruction: Instruction): this {
    this.instruction = instruction;
    this.kinds = kindsOf(instruction.opcode);
    this.count = 0;
    this.roles = 0;
    if (this.kinds & Kind.Memory) {
      this.addMemory(instruction);
    } else {
      this.addAlu(instruction);
      if (instruction.paired !== null) this.addAlu(instruction.paired);
      if (instruction.encoding >= Encoding.Dpp16) this.kinds |= Kind.Dpp;
    }
    const { flags } = instruction.opcode;
    if (flags & OpcodeFlag.ReadsM0) this.add(operand(Reg.M0), Role.Implied, 0, Half.Both);
    if (flags & OpcodeFlag.WritesM0) this.add(operand(Reg.M0), Role.Implied, READ_TO_WRITE, Half.Both);
    if (flags & OpcodeFlag.WritesExec) this.addMask(Reg.ExecLo, READ_TO_WRITE);
    if (flags & OpcodeFlag.ReadsExec && (this.kinds & Kind.Valu) === 0) this.addMask(Reg.ExecLo, 0);
    return this;
  }

  /** The first access with one of `roles` that overlaps those halves, or -1. */
  find(roles: number, from: number, to: number): number {
    for (let i = 0; i < this.count; i++) {
      if (this.role[i] & roles && this.from[i] < to && from < this.to[i]) return i;
    }
    return -1;
  }

  /** Whether it writes a register that it also reads. */
  overwritesSource(): boolean {
    for (let i = 0; i < this.count; i++) {
      if (this.role[i] & Role.Write && this.find(Role.Read, this.from[i], this.to[i]) >= 0) return true;
    }
    return false;
  }

  private addAlu(instruction: Instruction): void {
    const { opcode, sources, modifiers } = instruction;
    let dstHalf = this.aluHalves ? fixedHalf(opcode) : Half.Both;
    if (this.aluHalves && opcode.dst?.isHalf) dstHalf = modifiers & Modifier.OpSelDst ? Half.High : Half.Low;
    for (let slot = 0; slot < sources.length; slot++) {
      let place = Role.Source0 << Math.min(slot, 3);
      // An operand's description is slow to reach, and says nothing of a whole VGPR.
      const info = this.aluHalves || codeOf(sources[slot]) < Reg.V0 ? opcode.sources[slot] : null;
      if (info?.type === DataType.LaneMask) place |= Role.LaneMask;
      let half = Half.Both;
      if (this.aluHalves && info != null) {
        if (info.implied === "tied") half = dstHalf;
        else if (info.isHalf) half = modifiers & (Modifier.OpSel << slot) ? Half.High : Half.Low;
      }
      this.add(sources[slot], place, 0, half);
    }
    this.add(instruction.dst, Role.Result, READ_TO_WRITE, dstHalf);
    this.add(instruction.sdst, Role.Result, READ_TO_WRITE, Half.Both);
    if (opcode.flags & OpcodeFlag.WritesSource) this.add(sources[0], Role.Result, READ_TO_WRITE, Half.Both);
  }

  private addMemory(instruction: Instruction): void {
    const { opcode, sources } = instruction;
    const half = fixedHalf(opcode);
    const isLoad = (opcode.flags & (OpcodeFlag.Load | OpcodeFlag.Store)) === OpcodeFlag.Load;
    const dataSlot = this.kinds & Kind.Buffer ? 3 : 2;
    for (let slot = 0; slot < sources.length; slot++) {
      const place = Role.Source0 << Math.min(slot, 3);
      const isData = this.kinds & Kind.Ds ? slot > 0 : slot === dataSlot || (this.kinds & Kind.Export) !== 0;
      // A load that keeps part of its destination leaves that part alone, and doesn't read it.
      if (!isData) this.add(sources[slot], place, 0, Half.Both);
      else if (!isLoad || sources[slot] !== instruction.dst) this.add(sources[slot], place | Role.Data, 0, half);
    }
    this.add(instruction.dst, Role.Result, READ_TO_WRITE, this.memoryHalves ? half : Half.Both);
    const usesM0 = instruction.modifiers & (MemoryModifier.Lds | MemoryModifier.Gds);
    if (usesM0 && (opcode.flags & OpcodeFlag.ReadsM0) === 0) this.add(operand(Reg.M0), Role.Implied, 0, Half.Both);
  }

  private addMask(code: Reg, roleShift: number): void {
    this.add(operand(code, this.target.maskDwords), Role.Implied, roleShift, Half.Both);
  }

  private add(value: Operand, place: number, roleShift: number, half: Half): void {
    const code = codeOf(value);
    const readRole = READ_ROLES[code];
    if (value === NONE || readRole === 0) return;
    const at = this.count++;
    const isHalf = half !== Half.Both && readRole === Role.ReadVgpr && dwordsOf(value) === 1;
    this.from[at] = isHalf && half === Half.High ? 2 * code + 1 : 2 * code;
    this.to[at] = isHalf ? this.from[at] + 1 : 2 * (code + dwordsOf(value));
    this.role[at] = (readRole << roleShift) | place;
    this.roles |= this.role[at];
  }
}
