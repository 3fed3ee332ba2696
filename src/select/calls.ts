// The calling convention, from both sides. It is llc's, so that either compiler's code can call the other's.

import type { Body, Value } from "../ir/body.ts";
import type { CallSite, Global, ParamInfo } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Reg } from "../isa/operand.ts";
import { listOf, mapped, tabulate } from "../lists.ts";
import { RETURN_ADDRESS, STACK_POINTER, WORKITEM_IDS } from "../machine/frame.ts";
import { Bank, define, Kind, type Temp, Trait } from "../machine/mir.ts";
import { S } from "../machine/mnemonics.ts";
import { KernelInput } from "../object/program.ts";
import { type Address, privateAddressOf, stackAddress } from "./addresses.ts";
import { GRAPHICS_CONVENTION, type Place, placeArguments } from "./conventions.ts";
import { returnFromShader } from "./graphics/entry.ts";
import { ARGUMENTS, constraintsOf, DISPATCH, DISPATCH_ID, QUEUE, WORKGROUP_IDS } from "./inputs.ts";
import { describeAccess, emitAccess } from "./memory.ts";
import { dwordsOf, type Rules, type Selector } from "./selector.ts";
import { isTailCall, jumpRegister } from "./tail-calls.ts";

const transfer = (s: Selector, at: Address, bytes: number, data: Temp | null): Temp | null =>
  emitAccess(s, at, describeAccess(AddressSpace.Private, bytes, bytes, data !== null), data).dst;

export function receiveParameters(s: Selector, { params, symbol }: Body): void {
  const { frame } = s.fn;
  const infos = params.map((param) => param.data as ParamInfo);
  const places = placeArguments(s, symbol.convention, infos);
  params.forEach((param, index) => {
    const { register, offset, bytes } = places[index];
    if (register >= 0) {
      s.temps[param.id] = frame.avoided?.has(register) ? s.inputs.read(register) : s.inputs.arrivesIn(register);
      return;
    }
    frame.size = offset + bytes;
    if (infos[index].attributes.has("byval")) {
      s.inputs.frameOffsets.set(param, offset);
      s.temps[param.id] = s.inputs.frameAddress(offset);
    } else {
      s.temps[param.id] = transfer(s, stackAddress(s, frame.base, offset), 4, null)!;
    }
  });
}

function copyToStack(s: Selector, source: Temp, { offset, bytes, align }: Place): void {
  for (let done = 0, size = 0; done < bytes; done += size) {
    size = Math.min(align, 4, 1 << (31 - Math.clz32(bytes - done)));
    const data = transfer(s, privateAddressOf(s, source, done, true), size, null);
    transfer(s, stackAddress(s, STACK_POINTER, offset + done), size, data);
  }
}

function passInputs(s: Selector, callee: Value, pass: (temp: Temp, register: number) => void): void {
  const { fn, inputs } = s;
  // A callee that is not known needs no more than its caller is given for it.
  const symbol = callee.op === Op.Global ? (callee.data as Global) : null;
  const needs = (symbol?.kind === "function" && s.context.nodeOf(symbol)) || s.context.node;
  const scalars = [DISPATCH, QUEUE, DISPATCH_ID, ...(s.target.has(Feature.ArchitectedSgprs) ? [] : WORKGROUP_IDS)];
  for (const row of scalars) if (needs.inputs & row.input) pass(inputs.scalar(row), row.inFunction);
  fn.frame.inputs |= needs.inputs & (KernelInput.WorkgroupIdY | KernelInput.WorkgroupIdZ);
  if (needs.usesImplicitArguments) pass(inputs.implicitArguments(), ARGUMENTS.inFunction);
  pass(inputs.packedWorkitemIds(needs.inputs), Reg.V0 + WORKITEM_IDS);
}

/** An ordinary call can stand in for a `musttail` one, unless the stack could then grow without end. */
export function noteCall(s: Selector, call: Value, body: Body): void {
  const { frame } = s.fn;
  s.position = call.position;
  if (isTailCall(s, call, body)) {
    frame.hasTailCalls = true;
    s.tailCalls.push(call);
    return;
  }
  frame.hasCalls = true;
  if ((call.data as CallSite).tail === "musttail" && !frame.isKernel && s.context.node.recursive)
    throw s.refuse("this recursive musttail call can't be a jump: all lanes must make it, to the same function");
}

/** Leaves the function for the address in a pair of SGPRs. */
function jumpTo(s: Selector, address: number, args: Temp[], registers: number[]): void {
  const jump = s.append(Kind.Return, s.opcode(S.setpc_b64), null, args, Trait.Effect | Trait.Barrier);
  jump.data = constraintsOf(registers, []);
  jump.immediate = address;
}

function selectCall(s: Selector, value: Value): Temp | null {
  const { fn, inputs } = s;
  const site = value.data as CallSite;
  const callee = value.args[value.args.length - 1];
  const isTail = s.tailCalls.includes(value);
  const args: Temp[] = listOf();
  const registers: number[] = [];
  const pass = (temp: Temp, register: number): void => {
    args.push(...s.partsOf(temp));
    while (registers.length < args.length) registers.push(register++);
  };

  const places = placeArguments(s, site.convention, site.params);
  const stack = isTail ? fn.frame.base : STACK_POINTER;
  places.forEach((place, index) => {
    const arg = value.args[index];
    const isCopy = site.params[index].attributes.has("byval");
    if (isCopy ? isTail : arg.op === Op.Undef) return;
    if (isCopy) copyToStack(s, s.get(arg), place);
    else if (place.register >= 0) pass(s.get(arg), place.register);
    else transfer(s, stackAddress(s, stack, place.offset), 4, s.get(arg));
  });

  if (!s.inputs.isGraphics && site.convention !== GRAPHICS_CONVENTION) passInputs(s, callee, pass);
  if (fn.frame.shader !== null && fn.frame.usesBuffer)
    for (let index = 0; index < 4; index++) pass(inputs.read(fn.frame.scratchResource + index), index);
  if (isTail) {
    pass(fn.tuple([...inputs.returnAddress()]), RETURN_ADDRESS);
    pass(s.get(callee), jumpRegister(places));
    jumpTo(s, jumpRegister(places), args, registers);
    // What follows is never run.
    const dwords = dwordsOf(value.type);
    return dwords === 0 ? null : s.append(Kind.Undefined, s.pseudo, fn.temp(Bank.Vector, dwords), listOf()).dst;
  }
  pass(s.get(callee), RETURN_ADDRESS);

  const results = tabulate(dwordsOf(value.type), () => fn.temp(Bank.Vector));
  const call = s.append(Kind.Call, s.opcode(S.swappc_b64), null, args, Trait.Effect | Trait.Barrier);
  call.data = constraintsOf(registers, results);
  if (results.length === 0) return null;
  fn.frame.receivedVgprs = Math.max(fn.frame.receivedVgprs, results.length);
  if (results.length > WORKITEM_IDS + 1) fn.frame.makeRoomFor(results.length);
  for (const [index, result] of results.entries()) result.fixed = Reg.V0 + index;
  call.dst = fn.tuple([...results]);
  define(call.dst, call);
  return call.dst;
}

function selectReturn(s: Selector, value: Value): null {
  if (s.fn.frame.shader !== null && value.args.length > 0) return returnFromShader(s, value);
  if (s.fn.frame.isKernel) {
    s.write(S.endpgm, null, listOf());
    return null;
  }
  const args = mapped(value.args, (arg) => (arg.op === Op.Undef ? s.fn.undefined : s.get(arg)));
  const registers = [...args.map((_, index) => Reg.V0 + index), RETURN_ADDRESS, RETURN_ADDRESS + 1];
  s.fn.frame.returnedVgprs = args.length;
  if (args.length > WORKITEM_IDS + 1) s.fn.frame.makeRoomFor(args.length);
  args.push(...s.inputs.returnAddress());
  jumpTo(s, RETURN_ADDRESS, args, registers);
  return null;
}

export const CALL_RULES: Rules = { [Op.Call]: selectCall, [Op.Return]: selectReturn };
