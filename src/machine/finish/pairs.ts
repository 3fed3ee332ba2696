// In wave32, joins two independent vector operations into one VOPD instruction.
import { Family } from "../../isa/chips.ts";
import { Feature } from "../../isa/features.ts";
import { Encoding, type Instruction } from "../../isa/instruction.ts";
import { Format, type Mnemonic, mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, isVgpr, NONE, type Operand, Reg } from "../../isa/operand.ts";
import { Kind, kindsOf } from "../../isa/sync/kinds.ts";
import type { Target } from "../../isa/target.ts";
import type { FinishInput } from "./input.ts";
import { replaceInstructions } from "./insertions.ts";

/** How many instructions ahead a partner may be. */
const WINDOW = 12;

/** Opcodes below these fit the first field of a pair, and the second. */
const FIRST_CODES = 16;
const SECOND_CODES = 32;

const V_MOV = mnemonic("v_mov_b32");
const COMMUTATIVE =
  "fmac_f32 fmaak_f32 mul_f32 add_f32 mul_dx9_zero_f32 max_f32 min_f32 add_nc_u32 and_b32 max_i32 min_i32";

/** The operation that gives the same result with its first two sources swapped. */
const SWAPPED = new Map<Mnemonic, Mnemonic>([
  ...COMMUTATIVE.split(" ").map((name): [Mnemonic, Mnemonic] => [mnemonic(`v_${name}`), mnemonic(`v_${name}`)]),
  [mnemonic("v_sub_f32"), mnemonic("v_subrev_f32")],
  [mnemonic("v_subrev_f32"), mnemonic("v_sub_f32")],
]);

/** Nothing moves across these: they change the lanes, the float mode, or what a register's number means. */
const FENCES = Kind.Control | Kind.SetReg | Kind.Transfer | Kind.Indexed | Kind.Wait;
const HIDDEN_WRITES = OpcodeFlag.WritesExec | OpcodeFlag.WritesM0 | OpcodeFlag.WritesSource;

// By register code: the number of the latest search that passed a read of it, or a write.
const CODES = Reg.TmaLo + 2;
const reads = new Float64Array(CODES);
const writes = new Float64Array(CODES);
let search = 0;
/** By register code: a load has been issued for it, and nothing has used it yet. */
const loading = new Uint8Array(CODES);

export function pairOperations({ blocks, target }: FinishInput): void {
  if (target.waveSize !== 32 || !target.has(Feature.Vopd)) return;
  loading.fill(0);
  for (const block of blocks) {
    let list: (Instruction | null)[] = block.instructions;
    for (let i = 0; i < list.length; i++) {
      const first = list[i];
      if (first === null) continue;
      const found = canPair(first) ? findPartner(list, i, target) : 0;
      if (found !== 0) {
        if (list === block.instructions) list = list.slice();
        const at = Math.abs(found);
        const second = list[at]!;
        const pair = canLead(first) ? join(first, second) : join(second, first);
        list[i] = found > 0 ? pair : null;
        list[at] = found > 0 ? null : pair;
      }
      if (list[i] !== null) noteLoads(list[i]!);
    }
    if (list === block.instructions) continue;
    const kept = list.filter((instruction) => instruction !== null);
    replaceInstructions(block, kept, target);
  }
}

function join(x: Instruction, y: Instruction): Instruction {
  x.paired = y;
  return x;
}

function canPair({ opcode, encoding, paired, reference }: Instruction): boolean {
  const { dualCode } = opcode;
  if (dualCode < 0 || dualCode >= SECOND_CODES || encoding !== Encoding.Short || opcode.format === Format.Vop3)
    return false;
  // A dot product takes several cycles, over which its partner could overwrite a source.
  return paired === null && reference === null && (opcode.flags & OpcodeFlag.Dot) === 0;
}

const canLead = ({ opcode }: Instruction): boolean => opcode.dualCode < FIRST_CODES;

/** The partner's index if it can come up to `start`, minus that if the first must go down to it, or 0 for none. */
function findPartner(list: (Instruction | null)[], start: number, target: Target): number {
  const first = list[start]!;
  const result = codeOf(first.dst);
  const end = Math.min(list.length, start + WINDOW + 1);
  search++;
  // Instructions in between are marked only once there is a candidate to judge.
  let marked = start + 1;
  for (let at = start + 1; at < end; at++) {
    const second = list[at];
    if (second === null) continue;
    if (!canPair(second)) {
      if (isFence(second)) return 0;
      continue;
    }
    // One result goes to an even register and the other to an odd one.
    if (!(canLead(first) || canLead(second)) || ((codeOf(second.dst) ^ result) & 1) === 0) continue;
    if (second.sources.includes(first.dst)) continue;
    for (; marked < at; marked++) if (list[marked] !== null) mark(list[marked]!);
    // Coming up would make the pair wait for a load sooner than its user had to.
    const comesUp = canPass(second) && !usesLoad(second);
    if ((comesUp || canPass(first)) && fitTogether(first, second, target)) return comesUp ? at : -at;
  }
  return 0;
}

function isFence({ opcode, dst, sdst }: Instruction): boolean {
  if (kindsOf(opcode) & FENCES || opcode.flags & HIDDEN_WRITES) return true;
  return (codeOf(dst) & ~1) === Reg.ExecLo || (codeOf(sdst) & ~1) === Reg.ExecLo;
}

function stamp(table: Float64Array, value: Operand): void {
  const code = codeOf(value);
  for (let register = code + dwordsOf(value) - 1; register >= code; register--) table[register] = search;
}

function mark({ sources, dst, sdst, paired }: Instruction): void {
  for (let slot = 0; slot < sources.length; slot++) stamp(reads, sources[slot]);
  stamp(writes, dst);
  stamp(writes, sdst);
  if (paired !== null) mark(paired);
}

/** Whether it is independent of all that was marked. */
function canPass({ sources, dst }: Instruction): boolean {
  if (reads[codeOf(dst)] === search || writes[codeOf(dst)] === search) return false;
  for (let slot = 0; slot < sources.length; slot++) {
    const code = codeOf(sources[slot]);
    // vccz, execz and scc change without being named.
    if (writes[code] === search || (code >= Reg.Vccz && code <= Reg.Scc)) return false;
  }
  return true;
}

function usesLoad({ sources, dst }: Instruction): boolean {
  for (let slot = 0; slot < sources.length; slot++) if (loading[codeOf(sources[slot])] !== 0) return true;
  return loading[codeOf(dst)] !== 0;
}

function noteLoads({ opcode, sources, dst, paired }: Instruction): void {
  for (let slot = 0; slot < sources.length; slot++) {
    const code = codeOf(sources[slot]);
    // A load's registers arrive together, and `loading` says how they lie around this one.
    if (loading[code] !== 0 && sources[slot] !== NONE) arrive(code);
  }
  if (paired !== null) noteLoads(paired);
  const code = codeOf(dst);
  const isLoad = (opcode.flags & OpcodeFlag.Load) !== 0;
  for (let part = 0; part < dwordsOf(dst); part++) loading[code + part] = isLoad ? part + 1 : 0;
}

function arrive(code: number): void {
  const first = code - loading[code] + 1;
  loading[code] = 0;
  for (let part = 0; part < 32 && (loading[first + part] === part + 1 || first + part === code); part++) {
    loading[first + part] = 0;
  }
}

/** Checks what the two may read at once, and swaps the sources of one if only that makes them fit. */
function fitTogether(a: Instruction, b: Instruction, target: Target): boolean {
  if (!shareScalars(a, b)) return false;
  // From gfx12 on, the second of two moves reads through another port.
  if (target.generation >= 12 && a.opcode.id === V_MOV && b.opcode.id === V_MOV) return true;
  const [a0, a1 = NONE, a2 = NONE] = a.sources;
  const [b0, b1 = NONE, b2 = NONE] = b.sources;
  if (collide(a2, b2, 1, target)) return false;
  if (!collide(a0, b0, 3, target) && !collide(a1, b1, 3, target)) return true;
  if (collide(a0, b1, 3, target) || collide(a1, b0, 3, target)) return false;
  return swapSources(b, target) || swapSources(a, target);
}

/** Two VGPRs can't come through one port from the same bank. */
function collide(a: Operand, b: Operand, bankMask: number, target: Target): boolean {
  if (!isVgpr(a) || !isVgpr(b) || ((a ^ b) & bankMask) !== 0) return false;
  return a !== b || target.family !== Family.Gfx125;
}

function swapSources(instruction: Instruction, target: Target): boolean {
  const { sources } = instruction;
  const swapped = SWAPPED.get(instruction.opcode.id);
  if (swapped === undefined || !isVgpr(sources[0])) return false;
  instruction.opcode = target.opcode(swapped)!;
  instruction.sources = [sources[1], sources[0], ...sources.slice(2)];
  return true;
}

/** A pair has one literal, and reads two scalar values at most, that literal included. */
function shareScalars(a: Instruction, b: Instruction): boolean {
  const aLiteral = hasLiteral(a);
  const bLiteral = hasLiteral(b);
  if (aLiteral && bLiteral && a.literal !== b.literal) return false;
  const shared = isScalarRegister(a.sources[0]) && a.sources[0] === b.sources[0];
  return Number(aLiteral || bLiteral) + scalarRegisters(a) + scalarRegisters(b) - Number(shared) <= 2;
}

function isScalarRegister(source: Operand): boolean {
  const code = codeOf(source);
  return code < Reg.Zero || (code >= Reg.FlatScratchBaseLo && code < Reg.Half) || (code >= Reg.Vccz && code <= Reg.Scc);
}

function scalarRegisters({ sources }: Instruction): number {
  let count = 0;
  for (let slot = 0; slot < sources.length; slot++) if (isScalarRegister(sources[slot])) count++;
  return count;
}

function hasLiteral({ sources }: Instruction): boolean {
  for (let slot = 0; slot < sources.length; slot++) if (codeOf(sources[slot]) === Reg.Literal) return true;
  return false;
}
