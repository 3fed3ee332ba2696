// Split barriers, LDS barrier objects, and the asynchronous copies that those wait for.
import type { Value } from "../ir/body.ts";
import { mnemonic } from "../isa/opcode.ts";
import { ABSENT, Bank, type Inst, Kind, type Temp, Trait } from "../machine/mir.ts";
import { vectorAddress } from "./addresses.ts";
import { needM0 } from "./graphics/m0.ts";
import { cacheBits, nameOf, opcodeFor } from "./graphics/operands.ts";
import type { Rule, Selector } from "./selector.ts";

/** Negative numbers are the barriers of the work-group, its trap handler and its cluster. */
const LOWEST_BARRIER = -4;
const HIGHEST_BARRIER = 16;

/** The instruction that is named as the intrinsic is. It stays, and nothing moves across it. */
function emitNamed(s: Selector, call: Value, args: Temp[], dst: Temp | null = null): Inst {
  const id = mnemonic(nameOf(call).slice("llvm.amdgcn.".length).replaceAll(".", "_"));
  return s.append(Kind.Op, opcodeFor(s, call, id), dst, args, Trait.Effect | Trait.Barrier);
}

function selectArrive(s: Selector, call: Value): Temp | null {
  const [pointer, count] = call.args;
  const at = vectorAddress(s, pointer, 0);
  const operands = [at.args[0], count === undefined ? ABSENT : s.get(count), ABSENT];
  const inst = emitNamed(s, call, operands, count === undefined ? null : s.fn.temp(Bank.Vector, 2));
  inst.traits |= Trait.NoHelpers;
  inst.immediate = at.offset;
  return inst.dst;
}

/** The immediate moves the place in LDS too, so no part of the global address may join it. */
function selectAsyncCopy(s: Selector, call: Value): null {
  const [global, local, offset, policy, workgroups] = call.args;
  const at = vectorAddress(s, global, 0);
  const address = at.offset === 0 ? at.args.slice(0, 2) : [s.get(global), ABSENT];
  const inst = emitNamed(s, call, [...address, s.get(local)]);
  const { min, max } = s.target.globalOffsets;
  if (offset.imm < min || offset.imm > max) throw s.refuse(`the offset of ${nameOf(call)} is too large`);
  inst.traits |= Trait.NoHelpers;
  inst.immediate = offset.imm;
  inst.modifiers = (at.offset === 0 ? at.modifiers : 0) | cacheBits(s, policy.imm);
  if (workgroups !== undefined) needM0(s, inst, s.get(workgroups));
  return null;
}

function selectWait(s: Selector, call: Value): null {
  emitNamed(s, call, []).immediate = call.args[0].imm;
  return null;
}

function selectSignal(s: Selector, call: Value): null {
  const barrier = call.args[0].imm;
  if (barrier < LOWEST_BARRIER || barrier > HIGHEST_BARRIER) throw s.refuse(`${nameOf(call)} names no barrier`);
  emitNamed(s, call, [s.constant(barrier)]);
  return null;
}

const SIZES = ["b8", "b32", "b64", "b128"];

export const BARRIER_INTRINSICS: Record<string, Rule> = Object.fromEntries([
  ["ds.atomic.barrier.arrive.rtn.b64", selectArrive],
  ["ds.atomic.async.barrier.arrive.b64", selectArrive],
  ["s.barrier.signal", selectSignal],
  ["s.barrier.wait", selectWait],
  ...SIZES.map((size) => [`global.load.async.to.lds.${size}`, selectAsyncCopy]),
  ...SIZES.map((size) => [`cluster.load.async.to.lds.${size}`, selectAsyncCopy]),
  ...SIZES.map((size) => [`global.store.async.from.lds.${size}`, selectAsyncCopy]),
]);
