// Memory operations that no IR instruction stands for: copies into LDS, transposing loads, counters and wave syncs.

import type { Value } from "../../ir/body.ts";
import { AddressSpace } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { Format, type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { mapped } from "../../lists.ts";
import { dataSlot, MEMORY_PREFIXES, memoryOp, Transfer } from "../../machine/memory-ops.ts";
import { ABSENT, Bank, type Inst, isVector, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { type Address, vectorAddress } from "../addresses.ts";
import { needM0 } from "../graphics/m0.ts";
import { cacheBits, emitAtomic, nameOf, opcodeFor } from "../graphics/operands.ts";
import { shiftLeft } from "../scalar-or-vector.ts";
import { dwordsOf, type Rule, type Selector } from "../selector.ts";
import { selectEvenWaveSync } from "./templates.ts";

/** An instruction that keeps its place among all others. */
function emitInOrder(s: Selector, call: Value, id: Mnemonic, args: Temp[], immediate = 0): Inst {
  const opcode = opcodeFor(s, call, id);
  const dst = opcode.dst === null || call.type.bits === 0 ? null : s.fn.temp(Bank.Vector, opcode.dst.dwords);
  const inst = s.append(Kind.Op, opcode, dst, args, Trait.Effect | Trait.Barrier);
  inst.immediate = immediate;
  return inst;
}

/** The operands of a global instruction whose immediate is `offset` and nothing else. */
function exactAddress(s: Selector, call: Value, offset: number): Temp[] {
  const { min, max } = s.target.globalOffsets;
  const { space } = call.args[0].type;
  if (space !== AddressSpace.Global) throw s.refuse(`${nameOf(call)} is not supported for address space ${space}`);
  if (offset < min || offset > max) throw s.refuse(`the offset of ${nameOf(call)} is too large`);
  const pointer = s.get(call.args[0]);
  return isVector(pointer) ? [pointer, ABSENT, ABSENT] : [s.zero, pointer, ABSENT];
}

const LDS_LOAD_SIZES: Record<number, string> = { 1: "ubyte", 2: "ushort", 4: "dword", 12: "dwordx3", 16: "dwordx4" };

/** Operands: the source, the place in LDS, the bytes a lane, an offset to both, and the cache policy. */
const selectLoadToLds: Rule = (s, call) => {
  const [, destination, { imm: bytes }, { imm: offset }, { imm: policy }] = call.args;
  const own = mnemonic(`global_load_lds_${LDS_LOAD_SIZES[bytes]}`);
  const id = s.has(own) ? own : memoryOp(Format.Global, Transfer.Load, bytes & 31);
  if (id !== own && !s.target.opcode(id)?.traits.has("maylds"))
    throw s.refuse(`${s.target.chip.name} can't load ${bytes} bytes to LDS`);
  const inst = emitInOrder(s, call, id, exactAddress(s, call, offset), offset);
  inst.modifiers = cacheBits(s, policy) | (id === own ? 0 : MemoryModifier.Lds);
  needM0(s, inst, s.get(destination));
  return null;
};

function tensorCopy(name: string): Rule {
  return (s, call) => {
    const groups = mapped(call.args.slice(0, -1), (arg) => s.get(arg));
    while (groups.length < 4) groups.push(ABSENT);
    emitInOrder(s, call, mnemonic(name), groups).modifiers = cacheBits(s, call.args[call.args.length - 1].imm);
    return null;
  };
}

function transposingLoad(name: string): Rule {
  return (s, call) => {
    const at = vectorAddress(s, call.args[0], 0);
    const inst = emitInOrder(s, call, mnemonic(name), at.args, at.offset);
    if (inst.dst!.dwords !== dwordsOf(call.type))
      throw s.refuse(`in wave${s.target.waveSize}, ${nameOf(call)} gives ${inst.dst!.dwords} dwords`);
    return inst.dst;
  };
}

/** A load or a prefetch. Its operands are the address, the cache policy, and for a cluster the mask of work-groups. */
function hintedLoad(name: string): Rule {
  return (s, call) => {
    const at = vectorAddress(s, call.args[0], 0);
    const inst = emitInOrder(s, call, mnemonic(name), at.args, at.offset);
    if (dwordsOf(call.type) !== (inst.dst?.dwords ?? 0)) throw s.refuse(`${nameOf(call)} has a result of another size`);
    inst.modifiers = at.modifiers | cacheBits(s, call.args[1].imm);
    if (call.args.length > 2) needM0(s, inst, s.get(call.args[2]));
    return inst.dst;
  };
}

function atomic(operation: string): Rule {
  return (s, call) => {
    const at: Address = vectorAddress(s, call.args[0], 0);
    const data = s.get(call.args[1]);
    const id = mnemonic(`${MEMORY_PREFIXES[at.format]}_atomic_${operation}${call.type.bits}`);
    const inst = emitAtomic(s, call, opcodeFor(s, call, id), at.args.with(dataSlot(at.format), data), data, 0);
    inst.traits &= ~Trait.Tied;
    inst.immediate = at.offset;
    return inst.dst;
  };
}

function onGds(inst: Inst): Inst {
  inst.modifiers = MemoryModifier.Gds;
  inst.traits |= Trait.NoHelpers;
  return inst;
}

/** Adds or subtracts the number of active lanes. */
function laneCounter(name: string): Rule {
  return (s, call) => {
    const { space } = call.args[0].type;
    const isGds = space === AddressSpace.Region && s.target.has(Feature.Gds);
    if (space !== AddressSpace.Local && !isGds)
      throw s.refuse(`${nameOf(call)} is not supported for address space ${space}`);
    const inst = emitInOrder(s, call, mnemonic(name), [ABSENT, ABSENT, ABSENT]);
    if (isGds) onGds(inst);
    inst.traits |= Trait.NoHelpers;
    needM0(s, inst, s.get(call.args[0]));
    return inst.dst;
  };
}

/** Its last operand says which of the device's 64 resources. */
function waveSync(name: string): Rule {
  return (s, call) => {
    const { args } = call;
    const hasData = args.length > 1;
    // Older chips need a loop that retries it.
    if (s.target.generation < 9) throw s.refuse(`${nameOf(call)} is not supported on ${s.target.chip.name}`);
    if (hasData && s.target.has(Feature.AlignedVgprs)) return selectEvenWaveSync(s, call, name);
    const inst = onGds(emitInOrder(s, call, mnemonic(name), [ABSENT, hasData ? s.get(args[0]) : ABSENT, ABSENT]));
    needM0(s, inst, shiftLeft(s, s.get(args[args.length - 1]), s.constant(16)));
    return null;
  };
}

const ORDERED_STAGES = ["cs", "ps", "vs", "gs"];

function orderedCount(swaps: boolean): Rule {
  return (s, call) => {
    const [pointer, value, , , , { imm: index }, { imm: releases }, { imm: isDone }] = call.args;
    const { generation } = s.target;
    const stage = ORDERED_STAGES.indexOf(s.fn.frame.shader?.stage ?? "cs");
    const dwords = generation >= 10 ? index >>> 24 : 1;
    const unknownBits = index & (generation >= 10 ? 0xffffc0 : ~63);
    if (stage < 0 || dwords < 1 || dwords > 4 || unknownBits !== 0 || isDone > releases)
      throw s.refuse(`${nameOf(call)} has an index or flags that are not valid in this function`);
    const flags = releases | (isDone << 1) | (generation < 11 ? stage << 2 : 0) | (Number(swaps) << 4);
    const immediate = ((index & 63) << 2) | ((flags | ((dwords - 1) << 6)) << 8);
    const inst = onGds(emitInOrder(s, call, mnemonic("ds_ordered_count"), [s.get(value), ABSENT, ABSENT], immediate));
    needM0(s, inst, s.get(pointer));
    return inst.dst;
  };
}

function streamCounter(name: string): Rule {
  return (s, call) => {
    const inst = emitInOrder(s, call, mnemonic(name), [ABSENT, s.get(call.args[0]), ABSENT], call.args[1].imm & 0xffff);
    return s.slice(onGds(inst).dst!, 0, dwordsOf(call.type));
  };
}

/** `name` is without "amdgcn.". */
export function transferRule(name: string): Rule | undefined {
  const spelled = name.replaceAll(".", "_");
  const gfx950 = /^ds\.read\.tr(\d+)\.(b\d+)$/.exec(name);
  if (gfx950) return transposingLoad(`ds_load_${gfx950[2]}_tr_b${gfx950[1]}`);
  if (/^(ds|global)\.load\.tr/.test(name))
    return transposingLoad(spelled.replace("tr_b128", "tr16_b128").replace("tr_b64", "tr8_b64"));
  if (name === "global.load.lds" || name === "load.to.lds") return selectLoadToLds;
  if (/^(\w+\.load\.monitor|cluster\.load)\.b\d+$/.test(name)) return hintedLoad(spelled);
  if (name === "flat.prefetch" || name === "global.prefetch") return hintedLoad(`${spelled}_b8`);
  if (name.startsWith("tensor.")) return tensorCopy(spelled.replace("_d2", ""));
  if (/^(flat|global)\.atomic\.fm(in|ax)\.num$/.test(name)) return atomic(name.includes("fmin") ? "min_f" : "max_f");
  if (name === "global.atomic.ordered.add.b64") return atomic("ordered_add_b");
  if (name === "ds.append" || name === "ds.consume") return laneCounter(spelled);
  if (name.startsWith("ds.gws.")) return waveSync(spelled);
  if (name.startsWith("ds.ordered.")) return orderedCount(name.endsWith("swap"));
  return name.endsWith(".gs.reg.rtn") ? streamCounter(spelled) : undefined;
}
