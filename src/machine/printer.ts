// Machine SSA as text, for -print-after and for the verifiers' messages.

import { NONE, type Operand, operand } from "../isa/operand.ts";
import { printRegister } from "../isa/syntax/operands.ts";
import { ABSENT, Bank, type Block, type Inst, Kind, type MachineFunction, type Move, Role, type Temp } from "./mir.ts";

const PREFIXES: Partial<Record<Bank, string>> = { [Bank.Scalar]: "s", [Bank.Vector]: "v", [Bank.Scc]: "scc" };

function printTemp(temp: Temp, register: Operand = NONE): string {
  if (temp === ABSENT) return "off";
  if (temp.bank === Bank.Undefined) return "undef";
  if (temp.bank === Bank.Physical) return printRegister(temp.low);
  if (temp.bank === Bank.Constant) {
    if (temp.dwords === 1) return Math.abs(temp.low) < 4096 ? `${temp.low}` : `0x${(temp.low >>> 0).toString(16)}`;
    return `(${temp.low} ${temp.high})`;
  }
  const name =
    temp.dwords > 1 ? `(${temp.parts.map((part) => printTemp(part)).join(" ")})` : `%${PREFIXES[temp.bank]}${temp.id}`;
  return register === NONE ? name : `${name}:${printRegister(register)}`;
}

const printMoves = (moves: Move[]): string =>
  moves
    .map(
      ({ to, from, value }) =>
        `${printRegister(operand(to))} = ${from < 0 ? printTemp(value) : printRegister(operand(from))}`,
    )
    .join(", ");

export function printInst(inst: Inst): string {
  if (inst.kind === Kind.Copy) return `copy ${printMoves(inst.data as Move[])}`;
  const results = [
    inst.dst && printTemp(inst.dst, inst.dstOperand),
    inst.sdst && printTemp(inst.sdst, inst.sdstOperand),
  ];
  const name = inst.kind === Kind.Op || inst.kind === Kind.Branch ? inst.opcode.name : Kind[inst.kind].toLowerCase();
  const args = inst.args.map((arg, index) => printTemp(arg, inst.sources[index])).join(", ");
  const immediate = inst.immediate === 0 ? "" : ` imm:${inst.immediate}`;
  const modifiers = inst.modifiers === 0 ? "" : ` mod:0x${inst.modifiers.toString(16)}`;
  const assigned = results.filter(Boolean).join(", ");
  return `${assigned && `${assigned} = `}${name} ${args}${immediate}${modifiers}`.trimEnd();
}

function printBlock(block: Block): string[] {
  const names = (blocks: Block[]): string => blocks.map(({ index }) => `b${index}`).join(" ") || "-";
  const lanes = `lanes ${names(block.lanePreds)} > ${names(block.laneSuccs)}`;
  const wave = `wave ${names(block.wavePreds)} > ${names(block.waveSuccs)}`;
  const lines = [`b${block.index}: ; ${Role[block.role].toLowerCase()}, ${lanes}, ${wave}`];
  for (const inst of [...block.phis, ...block.insts, ...block.tail]) lines.push(`  ${printInst(inst)}`);
  for (const moves of [block.laneMoves, block.waveMoves])
    if (moves.length > 0) lines.push(`  on the edge: ${printMoves(moves)}`);
  return lines;
}

export const printMachineFunction = (fn: MachineFunction): string => `${fn.blocks.flatMap(printBlock).join("\n")}\n`;
