// Loads, stores and atomics through a buffer resource.

import { fillsLowZeros } from "../../analysis/known-bits.ts";
import type { Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { AddressSpace } from "../../ir/types.ts";
import { BUFFER_FORMAT } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { Format, type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { listOf } from "../../lists.ts";
import { memoryOp, Transfer } from "../../machine/memory-ops.ts";
import { ABSENT, Bank, type Inst, isConstant, Kind, type MemoryAccess, type Temp, Trait } from "../../machine/mir.ts";
import { isDwordFormat } from "../../machine/typed-buffers.ts";
import { zeroOffset } from "../addresses.ts";
import { describeAccess } from "../memory.ts";
import { add, narrow } from "../scalar-or-vector.ts";
import { dwordsOf, type Rule, type Selector } from "../selector.ts";
import { needM0 } from "./m0.ts";
import {
  bitsOf,
  cacheBits,
  channelDwords,
  elementBits,
  elementCount,
  emitAtomic,
  finishAccess,
  inPairs,
  isBfloat,
  isSwizzled,
  loadResult,
  nameOf,
  neededDwords,
  opaqueAccess,
  opcodeFor,
  requireStatus,
  spreadHalves,
  uniformOperand,
  vectorOperand,
  zeros,
} from "./operands.ts";

const DATA_SLOT = 3;

/** The operands of a buffer instruction, before the constant is fitted into it. */
interface BufferAddress {
  resource: Temp;
  /** `ABSENT` for a raw access. */
  index: Temp;
  offset: Temp;
  constant: number;
  soffset: Temp;
}

/** A sum's variable part, if the other is a constant. With `exact`, only if the sum can't wrap. */
function variablePart(sum: Value, exact: boolean): Value | null {
  const { op, args, flags } = sum;
  if ((op !== Op.Add && op !== Op.Or) || args[1].op !== Op.Constant) return null;
  const isSum = op === Op.Or ? flags & Flag.Disjoint : !exact || flags & Flag.NoUnsignedWrap;
  return isSum || fillsLowZeros(sum) ? args[0] : null;
}

function splitOffset(s: Selector, resource: Temp, index: Temp, offset: Value, soffset: Temp): BufferAddress {
  // Where resources have more than 32 bits of records, the hardware's sum doesn't wrap.
  const variable = variablePart(offset, s.target.has(Feature.WideBufferRecords));
  const temp = s.get(variable ?? offset);
  const constant = variable === null ? 0 : offset.args[1].imm;
  if (temp.bank === Bank.Constant) return { resource, index, offset: s.zero, constant: temp.low + constant, soffset };
  return { resource, index, offset: temp, constant, soffset };
}

/** `first` is the operand that has the resource, and `next` the index, or the offset where there is none. */
function addressOf(s: Selector, call: Value, isIndexed: boolean, first: number, next = first + 1): BufferAddress {
  const at = next + Number(isIndexed);
  const index = isIndexed ? s.get(call.args[next]) : ABSENT;
  return splitOffset(s, uniformOperand(s, call, first), index, call.args[at], uniformOperand(s, call, at + 1));
}

/** An instruction for `extra` bytes past an address, with no result yet. */
function place(s: Selector, at: BufferAddress, extra: number, data: Temp, make: (args: Temp[]) => Inst): Inst {
  const total = (at.constant + extra) | 0;
  const immediate = total < 0 ? 0 : total & s.target.bufferOffsets.max;
  const offset = add(s, at.offset, s.constant(total - immediate));
  const hasOffset = !isConstant(offset, 0);
  const hasIndex = at.index !== ABSENT;
  const vaddr = hasIndex && hasOffset ? s.fn.pair(at.index, offset) : hasOffset ? offset : at.index;
  const inst = make([vaddr, at.resource, isConstant(at.soffset, 0) ? zeroOffset(s) : at.soffset, data]);
  inst.immediate = immediate;
  inst.modifiers |= (hasOffset ? MemoryModifier.Offen : 0) | (hasIndex ? MemoryModifier.Idxen : 0);
  return inst;
}

function transfer(s: Selector, call: Value, id: Mnemonic, at: BufferAddress, extra: number, data: Temp | number): Inst {
  const opcode = opcodeFor(s, call, id);
  const isLoad = typeof data === "number";
  const dst = isLoad ? s.fn.temp(Bank.Vector, data) : null;
  return place(s, at, extra, isLoad ? ABSENT : data, (args) => s.append(Kind.Op, opcode, dst, args));
}

/** A load whose result has one more dword, which says whether it failed. What it doesn't write stays zero. */
function loadWithStatus(s: Selector, call: Value, id: Mnemonic, at: BufferAddress, dwords: number): Inst {
  requireStatus(s, call);
  const inst = transfer(s, call, id, at, 0, dwords + 1);
  inst.args[DATA_SLOT] = zeros(s, dwords + 1);
  inst.modifiers |= MemoryModifier.Tfe;
  inst.traits |= Trait.Tied;
  return inst;
}

function plainAccess(s: Selector, bytes: number, isStore: boolean, policy: number): MemoryAccess {
  const access = describeAccess(AddressSpace.Global, bytes, Math.min(bytes, 4), isStore);
  access.scattered = isSwizzled(s, policy);
  return access;
}

const pieceBytes = (s: Selector, left: number): number =>
  left === 12 && !s.target.has(Feature.Dwordx3) ? 8 : left > 16 ? 16 : left > 4 ? left & ~3 : left;

/** Bytes of an unformatted access, which is whole dwords but for its last one or two. */
function sizeOf(s: Selector, call: Value, shape: number): number {
  const bytes = (bitsOf(shape) + 7) >> 3;
  if (bytes % 4 === 3 || bytes === 0) throw s.refuse(`${nameOf(call)} can't move ${bytes} bytes`);
  return bytes;
}

const policyOf = ({ args }: Value): number => args[args.length - 1].imm;

function loadBytes(
  s: Selector,
  call: Value,
  at: BufferAddress,
  bytes: number,
  describe: (inst: Inst, size: number) => void,
): Temp {
  const dwords = dwordsOf(call.type);
  const parts: Temp[] = listOf();
  for (let done = 0, size = 0; done < bytes; done += size) {
    size = pieceBytes(s, bytes - done);
    const inst = transfer(s, call, memoryOp(Format.Mubuf, Transfer.Load, size), at, done, (size + 3) >> 2);
    describe(inst, size);
    if (size < 4) narrow(inst.dst!, size * 8);
    parts.push(...inst.dst!.parts);
  }
  return loadResult(s, parts, dwords, null);
}

/** An `isAtomic` load may see a new value each time. */
const selectLoad =
  (isIndexed: boolean, isAtomic: boolean): Rule =>
  (s, call) => {
    const at = addressOf(s, call, isIndexed, 0);
    const policy = policyOf(call);
    const bytes = sizeOf(s, call, call.imm);
    const dwords = (bytes + 3) >> 2;
    if (dwordsOf(call.type) > dwords) {
      const inst = loadWithStatus(s, call, memoryOp(Format.Mubuf, Transfer.Load, Math.min(bytes, 64)), at, dwords);
      finishAccess(s, inst, opaqueAccess(false), policy);
      return inst.dst;
    }
    const needed = isAtomic || policy < 0 ? bytes : Math.min(bytes, 4 * neededDwords(s, call, dwords));
    return loadBytes(s, call, at, needed, (inst, size) => {
      const access = plainAccess(s, size, false, policy);
      access.plain = !isAtomic;
      finishAccess(s, inst, access, policy);
    });
  };

const selectStore =
  (isIndexed: boolean): Rule =>
  (s, call) => {
    const at = addressOf(s, call, isIndexed, 1);
    const data = vectorOperand(s, call.args[0]);
    const bytes = sizeOf(s, call, call.imm2);
    for (let done = 0, size = 0; done < bytes; done += size) {
      size = pieceBytes(s, bytes - done);
      const piece = s.slice(data, done >> 2, (size + 3) >> 2);
      const inst = transfer(s, call, memoryOp(Format.Mubuf, Transfer.Store, size), at, done, piece);
      finishAccess(s, inst, plainAccess(s, size, true, policyOf(call)), policyOf(call));
    }
    return null;
  };

const CHANNELS = ["x", "xy", "xyz", "xyzw"];

/** An access that converts its channels, by the resource's format or, if `isTyped`, by the instruction's. */
function selectFormatted(isIndexed: boolean, isStore: boolean, isTyped: boolean): Rule {
  const stem = `${isTyped ? "t" : ""}buffer_${isStore ? "store" : "load"}`;
  const ids = ["", "_d16"].map((width) => CHANNELS.map((channels) => mnemonic(`${stem}${width}_format_${channels}`)));
  return (s, call) => {
    const shape = isStore ? call.imm2 : call.imm;
    const isD16 = elementBits(shape) === 16;
    const all = isD16 ? elementCount(shape) : bitsOf(shape) / 32;
    if (CHANNELS[all - 1] === undefined) throw s.refuse(`${nameOf(call)} takes 1 to 4 channels of 16 or 32 bits`);
    const at = addressOf(s, call, isIndexed, Number(isStore));
    const dwords = (bitsOf(shape) + 31) >> 5;
    const hasStatus = !isStore && dwordsOf(call.type) > dwords;
    const channels = isStore || isD16 || hasStatus ? all : neededDwords(s, call, all);
    const id = ids[Number(isD16)][channels - 1];
    const registers = channelDwords(s, channels, isD16);

    let inst: Inst;
    if (isStore) {
      const data = vectorOperand(s, call.args[0]);
      inst = transfer(s, call, id, at, 0, isD16 ? spreadHalves(s, data, channels) : data);
    } else {
      inst = hasStatus ? loadWithStatus(s, call, id, at, registers) : transfer(s, call, id, at, 0, registers);
    }
    if (isTyped) inst.control = BUFFER_FORMAT.unified.of(call.args[call.args.length - 2].imm);
    // As in llc, typed accesses merge from gfx9 on.
    const canMerge = isTyped && !isD16 && !hasStatus && s.target.generation >= 9;
    const isDwords = canMerge && isDwordFormat(s.target, inst.control, channels);
    const policy = policyOf(call);
    finishAccess(s, inst, isDwords ? plainAccess(s, 4 * channels, isStore, policy) : opaqueAccess(isStore), policy);
    if (isStore) return null;
    const loaded = s.partsOf(inst.dst!, 0, registers);
    const packed = isD16 && registers > dwords ? inPairs(s, loaded) : loaded;
    return loadResult(s, packed, dwords, hasStatus ? inst.dst!.parts[registers] : null);
  };
}

/** An instruction's name, up to the width of its type. */
const ATOMICS: Record<string, string> = {
  swap: "swap_b",
  cmpswap: "cmpswap_b",
  add: "add_u",
  sub: "sub_u",
  smin: "min_i",
  umin: "min_u",
  smax: "max_i",
  umax: "max_u",
  and: "and_b",
  or: "or_b",
  xor: "xor_b",
  inc: "inc_u",
  dec: "dec_u",
  "cond.sub.u32": "cond_sub_u",
  "sub.clamp.u32": "csub_u",
  fadd: "add_f",
  fmin: "min_f",
  fmax: "max_f",
};

function atomicFor(operation: string, call: Value): Mnemonic {
  const bits = bitsOf(call.imm);
  if (elementCount(call.imm) === 2 && elementBits(call.imm) === 16 && operation.startsWith("f")) {
    return mnemonic(`buffer_atomic_pk_${operation.slice(1)}_${isBfloat(call.imm) ? "bf16" : "f16"}`);
  }
  const name = bits === 64 ? ATOMICS[operation].replace(/^(min|max)_f/, "$1_num_f") : ATOMICS[operation];
  return mnemonic(`buffer_atomic_${name}${bits}`);
}

function selectAtomic(isIndexed: boolean, operation: string): Rule {
  const operands = operation === "cmpswap" ? 2 : 1;
  return (s, call) => {
    const opcode = opcodeFor(s, call, atomicFor(operation, call));
    const data = s.fn.tuple(call.args.slice(0, operands).flatMap((arg) => s.partsOf(s.get(arg))));
    const at = addressOf(s, call, isIndexed, operands);
    const { dst } = place(s, at, 0, data, (args) => emitAtomic(s, call, opcode, args, data, policyOf(call)));
    return dst && s.slice(dst, 0, data.dwords / operands);
  };
}

/** Operands: the resource, the place in LDS, the bytes a lane, the address, a further offset, and the policy. */
const selectLoadToLds =
  (isIndexed: boolean): Rule =>
  (s, call) => {
    const { args } = call;
    const opcode = opcodeFor(s, call, memoryOp(Format.Mubuf, Transfer.Load, args[2].imm & 31));
    const immediate = args[args.length - 2].imm;
    if (!opcode.traits.has("maylds")) throw s.refuse(`${s.target.chip.name} can't load ${args[2].imm} bytes to LDS`);
    if (immediate >>> 0 > s.target.bufferOffsets.max) throw s.refuse(`the offset of ${nameOf(call)} is too large`);
    // The immediate moves the place in LDS too, so no constant may join it.
    const at = addressOf(s, call, isIndexed, 0, 3);
    const whole = { ...at, offset: add(s, at.offset, s.constant(at.constant)), constant: immediate };
    const traits = Trait.Effect | Trait.Barrier;
    const inst = place(s, whole, 0, ABSENT, (sources) => s.append(Kind.Op, opcode, null, sources, traits));
    inst.modifiers |= cacheBits(s, policyOf(call)) | MemoryModifier.Lds;
    needM0(s, inst, s.get(args[1]));
    return null;
  };

/** Reads memory that nothing writes. With a divergent offset, it takes the vector path. */
export function selectScalarBufferLoad(s: Selector, call: Value): Temp {
  const [, offset] = call.args;
  const resource = uniformOperand(s, call, 0);
  const dwords = dwordsOf(call.type);
  const bytes = Math.min(sizeOf(s, call, call.imm), 4 * neededDwords(s, call, dwords));
  const modifiers = cacheBits(s, policyOf(call));
  const describe = (inst: Inst, size: number): void => {
    const access = describeAccess(AddressSpace.Constant, size, Math.min(size, 4), false);
    access.invariant = true;
    // What lies past the end of a buffer reads as zero.
    access.padded = true;
    inst.data = access;
    inst.traits |= Trait.Memory;
  };
  if (call.divergent || offset.divergent || bytes % 4 !== 0) {
    return loadBytes(s, call, splitOffset(s, resource, ABSENT, offset, s.zero), bytes, (inst, size) => {
      describe(inst, size);
      inst.modifiers |= modifiers;
    });
  }

  const parts: Temp[] = listOf();
  for (let done = 0, size = 0; done < bytes; done += size) {
    const left = Math.min(bytes - done, s.fn.frame.widestScalarLoad);
    size = s.has(memoryOp(Format.Smem, Transfer.Load, left, true)) ? left : 1 << (32 - Math.clz32(left - 1));
    const [register, immediate] = scalarOffset(s, offset, done);
    const id = memoryOp(Format.Smem, Transfer.Load, size, true);
    const inst = s.emit(id, [resource, register, ABSENT], modifiers & scalarCacheBits(s));
    inst.immediate = immediate;
    describe(inst, size);
    parts.push(...inst.dst!.parts);
  }
  return loadResult(s, parts, dwords, null);
}

const scalarCacheBits = ({ target }: Selector): number =>
  target.generation < 8 ? 0 : ~(MemoryModifier.Slc | MemoryModifier.Sc1);

function scalarOffset(s: Selector, offset: Value, extra: number): [register: Temp, immediate: number] {
  const hasBoth = s.target.has(Feature.SmemBothOffsets);
  const variable = hasBoth ? variablePart(offset, true) : null;
  const temp = s.get(variable ?? offset);
  const isKnown = temp.bank === Bank.Constant;
  const constant = extra + (variable === null ? 0 : offset.args[1].imm) + (isKnown ? temp.low : 0);
  const fits = constant >= 0 && constant <= s.target.smemOffsets.max && constant % 4 === 0;
  if (isKnown) return fits ? [ABSENT, constant] : [s.constant(constant), 0];
  return fits && hasBoth ? [temp, constant] : [add(s, temp, s.constant(constant)), 0];
}

/** The rule for a name such as "raw.ptr.buffer.load". */
export function bufferRule(name: string): Rule | undefined {
  const isIndexed = name.startsWith("struct.");
  const operation = name.replace(/^(raw|struct)\.(ptr\.)?/, "");
  const isStore = operation.includes("store");
  if (operation.startsWith("buffer.atomic.")) return selectAtomic(isIndexed, operation.slice("buffer.atomic.".length));
  if (operation.startsWith("tbuffer.")) return selectFormatted(isIndexed, isStore, true);
  if (operation.endsWith(".format")) return selectFormatted(isIndexed, isStore, false);
  if (operation.endsWith(".lds")) return selectLoadToLds(isIndexed);
  return isStore ? selectStore(isIndexed) : selectLoad(isIndexed, operation.startsWith("atomic."));
}
