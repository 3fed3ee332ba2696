// What makes code faster on hardware without changing what it does.

import { AluDelay, DELAY_ALU, Message } from "../../isa/controls.ts";
import { encodedDwords } from "../../isa/encoder.ts";
import { Feature } from "../../isa/features.ts";
import type { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, Reg } from "../../isa/operand.ts";
import { controlInstruction } from "../../isa/sync/counters.ts";
import { VA_VDST } from "../../isa/sync/hazard-rule.ts";
import { Kind, kindsOf, Trait, traitsOf } from "../../isa/sync/kinds.ts";
import type { Target } from "../../isa/target.ts";
import { listOf } from "../../lists.ts";
import type { FinishInput } from "./input.ts";
import { replaceInstructions } from "./insertions.ts";

const S_CLAUSE = mnemonic("s_clause");
const S_DELAY_ALU = mnemonic("s_delay_alu");
const S_ENDPGM = mnemonic("s_endpgm");
const S_NOP = mnemonic("s_nop");
const S_SENDMSG = mnemonic("s_sendmsg");

const LONGEST_CLAUSE = 32;
const CACHE_LINE = 64;

export function addHints(code: FinishInput): void {
  const { target, blocks } = code;
  if (!target.has(Feature.HardClauses)) return;
  const delays = target.has(Feature.DelayAlu);
  if (delays) forgetResults();
  for (const block of blocks) {
    const { instructions } = block;
    const out: Instruction[] = listOf();
    openDelay = -1;
    let clauseEnd = 0;
    for (let i = 0; i < instructions.length; i++) {
      const instruction = instructions[i];
      const kinds = kindsOf(instruction.opcode);
      if (kinds & (Kind.Vmem | Kind.Smem) && i >= clauseEnd) {
        clauseEnd = endOfClause(instructions, i, target);
        if (clauseEnd > i + 1) out.push(controlInstruction(target, S_CLAUSE, clauseEnd - i - 1));
      }
      if (delays) addDelay(instruction, kinds, target, out);
      out.push(instruction);
    }
    if (out.length > instructions.length) replaceInstructions(block, out, target);
  }
  releaseVgprs(code);
  alignLoops(code);
}

/** Equal for instructions that may share a clause; 0 for none. */
function clauseType(instruction: Instruction, target: Target): number {
  const { opcode, sources } = instruction;
  const kinds = kindsOf(opcode);
  const access = opcode.flags & (OpcodeFlag.Load | OpcodeFlag.Store);
  if ((kinds & (Kind.Vmem | Kind.Smem)) === 0 || kinds & Kind.CacheControl || access === 0) return 0;
  if (access & OpcodeFlag.Load ? access !== OpcodeFlag.Load : target.generation < 11) return 0;
  if (kinds & Kind.Image && sources.length > 4 && target.has(Feature.NsaClauseBug)) return 0;
  const imageType = kinds & Kind.Image ? traitsOf(opcode) & (Trait.Sampler | Trait.Bvh) : 0;
  return (kinds & (Kind.Vmem | Kind.Smem)) | (imageType << 12) | (access << 16);
}

function endOfClause(instructions: Instruction[], start: number, target: Target): number {
  const type = clauseType(instructions[start], target);
  const limit = Math.min(instructions.length, start + LONGEST_CLAUSE);
  let end = start + 1;
  while (type !== 0 && end < limit && clauseType(instructions[end], target) === type) end++;
  return end;
}

// Delays follow the order in memory: a wrong guess after a branch costs a few cycles at most.
const REGISTERS = Reg.A0;
/** By register: the value of `valuCount` when a vector operation last wrote it. */
const valuWrites = new Int32Array(REGISTERS);
const transcendentalWrites = new Int32Array(REGISTERS);
let valuCount = 0;
let transcendentalCount = 0;
/** Results up to these counts have been waited for. */
let valuDone = 0;
let transcendentalDone = 0;
let lastScalarResult = NONE;
/** Where the block has an `s_delay_alu` with room for a second delay, or -1. */
let openDelay = -1;

function forgetResults(): void {
  if (valuCount > 2 ** 29 || transcendentalCount > 2 ** 29) {
    valuWrites.fill(0);
    transcendentalWrites.fill(0);
    valuCount = transcendentalCount = 0;
  }
  valuDone = valuCount;
  transcendentalDone = transcendentalCount;
  lastScalarResult = NONE;
}

function latestWrite(writes: Int32Array, { sources }: Instruction): number {
  let latest = 0;
  for (let slot = 0; slot < sources.length; slot++) {
    const code = codeOf(sources[slot]);
    const end = Math.min(code + dwordsOf(sources[slot]), REGISTERS);
    for (let register = code; register < end; register++) if (writes[register] > latest) latest = writes[register];
  }
  return latest;
}

function recordWrite(result: Operand, valu: number, transcendental: number): void {
  const code = codeOf(result);
  const end = code === Reg.Null ? 0 : Math.min(code + dwordsOf(result), REGISTERS);
  for (let register = code; register < end; register++) {
    valuWrites[register] = valu;
    transcendentalWrites[register] = transcendental;
  }
}

function addDelay(instruction: Instruction, kinds: number, target: Target, out: Instruction[]): void {
  if ((kinds & Kind.Valu) === 0) {
    const drains = kinds & Kind.AluWait && (instruction.immediate & VA_VDST) === 0;
    if (drains || kinds & (Kind.Vmem | Kind.Ds | Kind.Export | Kind.Transfer)) forgetResults();
    lastScalarResult = kinds & Kind.Salu ? instruction.dst : NONE;
    return;
  }
  const { paired } = instruction;
  let valu = latestWrite(valuWrites, instruction);
  if (paired !== null) valu = Math.max(valu, latestWrite(valuWrites, paired));
  if (transcendentalDone < transcendentalCount) {
    let latest = latestWrite(transcendentalWrites, instruction);
    if (paired !== null) latest = Math.max(latest, latestWrite(transcendentalWrites, paired));
    if (latest > transcendentalDone && transcendentalCount - latest < 3) {
      transcendentalDone = latest;
      delay(AluDelay.Transcendental1 + transcendentalCount - latest, target, out);
    }
  }
  if (valu > valuDone && valuCount - valu < 4) {
    valuDone = valu;
    delay(AluDelay.Valu1 + valuCount - valu, target, out);
  } else if (lastScalarResult !== NONE && instruction.sources.includes(lastScalarResult)) {
    delay(AluDelay.SaluCycle1, target, out);
  }
  lastScalarResult = NONE;

  const isTranscendental = (kinds & Kind.Transcendental) !== 0;
  const valuStamp = isTranscendental ? 0 : ++valuCount;
  const transcendentalStamp = isTranscendental ? ++transcendentalCount : 0;
  recordWrite(instruction.dst, valuStamp, transcendentalStamp);
  if (instruction.sdst !== NONE) recordWrite(instruction.sdst, valuStamp, transcendentalStamp);
  if (paired !== null) recordWrite(paired.dst, valuStamp, 0);
}

/** One `s_delay_alu` holds a delay for the next instruction, and another for one of the first six. */
function delay(reason: AluDelay, target: Target, out: Instruction[]): void {
  const skip = out.length - openDelay - 1;
  if (openDelay >= 0 && skip <= 5) {
    out[openDelay].immediate |= DELAY_ALU.skip.of(skip) | DELAY_ALU.second.of(reason);
    openDelay = -1;
    return;
  }
  openDelay = out.length;
  out.push(controlInstruction(target, S_DELAY_ALU, DELAY_ALU.first.of(reason)));
}

/** A wave that ends with stores in flight can hand its VGPRs to the next one early, if they are what limits waves. */
function releaseVgprs({ blocks, target, isKernel, usesScratch, vgprs }: FinishInput): void {
  const limitsWaves = vgprs * target.maxWavesPerSimd > target.totalVgprs;
  // The message gives up scratch too, which a store may still be writing.
  if (target.generation < 11 || !isKernel || usesScratch || !limitsWaves) return;
  const stores = (instruction: Instruction): boolean =>
    (instruction.opcode.flags & OpcodeFlag.Store) !== 0 && (kindsOf(instruction.opcode) & Kind.Vmem) !== 0;
  if (!blocks.some((block) => block.instructions.some(stores))) return;
  for (const { instructions } of blocks) {
    if (instructions.at(-1)?.opcode.id !== S_ENDPGM) continue;
    const release = [controlInstruction(target, S_SENDMSG, Message.DeallocVgprs)];
    // The message is lost if it comes straight after certain instructions.
    if (!target.has(Feature.TranslationCounter)) release.unshift(controlInstruction(target, S_NOP, 0));
    instructions.splice(-1, 0, ...release);
  }
}

/** The instruction cache holds three lines around the current one, so a loop of two or three fits only if aligned. */
function alignLoops({ blocks, target }: FinishInput): void {
  if (target.generation > 11 || target.has(Feature.InstructionPrefetchBug)) return;
  for (const latch of blocks) {
    for (const header of latch.succs) {
      if (header.index > latch.index || header.index === 0) continue;
      const bytes = sizeUpTo(blocks, header.index, latch.index, 3 * CACHE_LINE, target);
      if (bytes > CACHE_LINE && bytes <= 3 * CACHE_LINE) header.alignment = CACHE_LINE;
    }
  }
}

/** The bytes of a run of blocks, or more than `limit` without counting on. */
function sizeUpTo(blocks: CodeBlock[], first: number, last: number, limit: number, target: Target): number {
  let count = last - first;
  for (let index = first; index <= last && 4 * count <= limit; index++) count += blocks[index].instructions.length;
  if (4 * count > limit) return 4 * count;
  let bytes = 0;
  for (let index = first; index <= last; index++) {
    for (const instruction of blocks[index].instructions) bytes += 4 * encodedDwords(instruction, target);
  }
  return bytes;
}
