// Intrinsics that are selected as inline assembly, since only its constraints can say what their instructions need.

import type { Value } from "../../ir/body.ts";
import { mnemonic } from "../../isa/opcode.ts";
import { Reg } from "../../isa/operand.ts";
import { mapped } from "../../lists.ts";
import { Bank, type Constraints, define, type Inst, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { needM0 } from "../graphics/m0.ts";
import { opcodeFor, uniformOperand } from "../graphics/operands.ts";
import { copyInto } from "../inline-asm.ts";
import { constraintsOf } from "../inputs.ts";
import { and, or, shiftLeft, shiftRight } from "../scalar-or-vector.ts";
import type { Rule, Selector } from "../selector.ts";

/** The instruction as this chip spells it. */
const spelled = (s: Selector, call: Value, name: string): string => opcodeFor(s, call, mnemonic(name)).name;

const inBank = (s: Selector, bank: Bank, temp: Temp): Temp => (temp.bank === bank ? temp : copyInto(s, bank, temp));
const vector = (s: Selector, value: Value): Temp => inBank(s, Bank.Vector, s.get(value));
const scalar = (s: Selector, value: Value): Temp => inBank(s, Bank.Scalar, s.get(value));

/** The text numbers the results and then the operands. `ties` has the operand that each result overwrites, or -1. */
function emitText(s: Selector, text: string, args: Temp[], results: Temp[] = [], ties = results.map(() => -1)): Inst {
  const inst = s.append(Kind.InlineAsm, s.pseudo, null, args, Trait.Effect | Trait.Barrier | Trait.EarlyClobber);
  const anywhere = args.map(() => -1);
  inst.data = { ...constraintsOf(anywhere, results), ties, text, position: inst.position };
  inst.immediate = results.length;
  if (results.length === 0) return inst;
  inst.dst = s.fn.tuple(results.flatMap(({ parts }) => parts));
  define(inst.dst, inst);
  return inst;
}

/** It updates the stack's address in place. */
function rayStack(name: string, dwords: number): Rule {
  return (s, call) => {
    const text = `${spelled(s, call, name)} $0, $1, $3, $4 offset:${call.args[3].imm & 0xffff}`;
    const args = mapped(call.args.slice(0, 3), (arg) => vector(s, arg));
    return emitText(s, text, args, [s.fn.temp(Bank.Vector, dwords), s.fn.temp(Bank.Vector)], [-1, 0]).dst;
  };
}

/** It transforms the ray's origin and direction in place. The waits don't know that, so it has its own. */
function wideRayTest(name: string): Rule {
  return (s, call) => {
    const [node, extent, mask, origin, direction, offsets] = mapped(call.args, (arg) => s.get(arg));
    const address = [node, s.fn.pair(extent, and(s, mask, s.constant(0xff))), origin, direction, offsets];
    const resource = inBank(s, Bank.Scalar, uniformOperand(s, call, 6));
    const args = [...address.map((part) => inBank(s, Bank.Vector, part)), resource];
    const results = [10, 3, 3].map((dwords) => s.fn.temp(Bank.Vector, dwords));
    const text = `${spelled(s, call, name)} $0, [$3, $4, $1, $2, $7], $8\ns_wait_bvhcnt 0`;
    return emitText(s, text, args, results, [-1, 2, 3]).dst;
  };
}

/** The hardware may drop the signal of a work-group that has one wave, so SCC is set first. */
const selectFirstSignal: Rule = (s, call) => {
  const signal = `${spelled(s, call, "s_barrier_signal_isfirst")} ${call.args[0].imm}`;
  const text = `s_cmp_eq_u32 0, 0\n${signal}\ns_wait_kmcnt 0\ns_cselect_b${s.target.waveSize} $0, -1, 0`;
  return emitText(s, text, [], [s.fn.temp(Bank.Scalar, s.target.maskDwords)]).dst;
};

/** Of the named barrier that the first operand points to. */
const barrierNumber = (s: Selector, { args }: Value): Temp =>
  and(s, shiftRight(s, s.get(args[0]), s.constant(4)), s.constant(63));

/** m0 has the barrier, and any count of members in its upper half. */
function onNamedBarrier(name: string): Rule {
  return (s, call) => {
    const members = call.args.length > 1 ? shiftLeft(s, s.get(call.args[1]), s.constant(16)) : s.zero;
    needM0(s, emitText(s, `${spelled(s, call, name)} m0`, []), or(s, barrierNumber(s, call), members));
    return null;
  };
}

function barrierState(s: Selector, call: Value, barrier: Temp): Temp | null {
  const text = `${spelled(s, call, "s_get_barrier_state")} $0, m0\ns_wait_kmcnt 0`;
  const inst = emitText(s, text, [], [s.fn.temp(Bank.Scalar)]);
  needM0(s, inst, barrier);
  return inst.dst;
}

/** From gfx90a on, a wave sync's data must be in an even register. */
export function selectEvenWaveSync(s: Selector, call: Value, name: string): null {
  const inst = emitText(s, `${spelled(s, call, name)} $0 gds`, [copyInto(s, Bank.Vector, s.get(call.args[0]))]);
  (inst.data as Constraints).registers[0] = Reg.V0;
  needM0(s, inst, shiftLeft(s, s.get(call.args[1]), s.constant(16)));
  return null;
}

const RULES: Record<string, Rule> = {
  "ds.bvh.stack.rtn": rayStack("ds_bvh_stack_rtn_b32", 1),
  "ds.bvh.stack.push4.pop1.rtn": rayStack("ds_bvh_stack_rtn_b32", 1),
  "ds.bvh.stack.push8.pop1.rtn": rayStack("ds_bvh_stack_push8_pop1_rtn_b32", 1),
  "ds.bvh.stack.push8.pop2.rtn": rayStack("ds_bvh_stack_push8_pop2_rtn_b64", 2),
  "image.bvh.dual.intersect.ray": wideRayTest("image_bvh_dual_intersect_ray"),
  "image.bvh8.intersect.ray": wideRayTest("image_bvh8_intersect_ray"),
  "s.barrier.signal.isfirst": selectFirstSignal,
  "s.barrier.leave": (s, call) => emitText(s, spelled(s, call, "s_barrier_leave"), []).dst,
  "s.barrier.init": onNamedBarrier("s_barrier_init"),
  "s.barrier.join": onNamedBarrier("s_barrier_join"),
  "s.barrier.signal.var": onNamedBarrier("s_barrier_signal"),
  "s.wakeup.barrier": onNamedBarrier("s_wakeup_barrier"),
  "s.get.barrier.state": (s, call) => barrierState(s, call, s.get(call.args[0])),
  "s.get.named.barrier.state": (s, call) => barrierState(s, call, barrierNumber(s, call)),
  "s.get.waveid.in.workgroup": (s, call) =>
    emitText(s, `${spelled(s, call, "s_get_waveid_in_workgroup")} $0`, [], [s.fn.temp(Bank.Scalar)]).dst,
  "s.prefetch.data": (s, call) => {
    const text = `${spelled(s, call, "s_prefetch_data")} $0, 0, $1, 0`;
    // Only memory with 64-bit addresses can be prefetched.
    return call.args[0].type.bits < 64
      ? null
      : emitText(s, text, [scalar(s, call.args[0]), scalar(s, call.args[1])]).dst;
  },
  "s.buffer.prefetch.data": (s, call) => {
    const [resource, offset, length] = call.args;
    const text = `${spelled(s, call, "s_buffer_prefetch_data")} $0, ${offset.imm}, $1, 0`;
    return emitText(s, text, [scalar(s, resource), scalar(s, length)]).dst;
  },
};

/** `name` is without "amdgcn.". */
export const templateRule = (name: string): Rule | undefined => (Object.hasOwn(RULES, name) ? RULES[name] : undefined);
