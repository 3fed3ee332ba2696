// What a call can do besides give its result. The table says it for intrinsics, and attributes for other functions.
import { type Body, Trait, type Value } from "../ir/body.ts";
import { Effect, type Intrinsic } from "../ir/intrinsics.ts";
import type { Attributes, CallSite, Global } from "../ir/module.ts";
import { Flag, Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";

const onlyReads = (attributes: Attributes): boolean =>
  attributes.has("readnone") || attributes.has("readonly") || attributes.get("memory")?.includes("write") === false;

/** Whether a source call of an ordinary function is promised to return and to write nothing. */
export function promisesNoEffect({ args, data }: Value): boolean {
  const callee = args[args.length - 1];
  const symbol = callee.op === Op.Global ? (callee.data as Global) : null;
  const promises = [(data as CallSite).attributes, ...(symbol?.kind === "function" ? [symbol.attributes] : [])];
  return promises.some((attributes) => attributes.has("willreturn")) && promises.some(onlyReads);
}

/** The cache policy of a buffer or image access, whose top bit makes it volatile; 0 for another intrinsic. */
function policyOf({ args, data }: Value): number {
  const last = args[args.length - 1];
  return (data as Intrinsic).scalarOperands.length > 0 && last.op === Op.Constant ? last.imm : 0;
}

/** Whether a lowered call, of an intrinsic or not, can go if its result is unused. */
export function isRemovableCall(call: Value): boolean {
  if (call.op === Op.Intrinsic) return (call.data as Intrinsic).removable && policyOf(call) >= 0;
  return call.op === Op.Call && (call.flags & Flag.NoEffect) !== 0;
}

/** It can run anywhere that its operands reach, in any lanes. */
export function isMovable(value: Value): boolean {
  if (value.op < Op.Alloca) return (value.flags & Flag.Volatile) === 0;
  if (value.op !== Op.Intrinsic) return false;
  const row = value.data as Intrinsic;
  return row.effects === Effect.None && row.speculatable && !row.convergent;
}

/** Whether a source instruction may change what a later load sees, by itself or by waiting for another wave. */
export function mayWrite(value: Value): boolean {
  const { op } = value;
  if (op < Op.Load || op >= Op.Jump) return false;
  if (op === Op.Load) return value.imm2 !== 0 || (value.flags & Flag.Volatile) !== 0;
  if (op === Op.Intrinsic) return !(value.data as Intrinsic).removable;
  return op !== Op.Call || !promisesNoEffect(value);
}

export const touchesMemory = ({ op, data }: Value): boolean =>
  op === Op.Call || (data as Intrinsic).effects !== Effect.None;

/** Of a removable call. An access with a cache policy may be meant to see another wave's stores. */
export const isMergeableCall = (call: Value): boolean =>
  call.op === Op.Call || ((touchesMemory(call) || (call.data as Intrinsic).convergent) && policyOf(call) === 0);

export function noteTraits(body: Body, value: Value): void {
  const { op } = value;
  if (op === Op.Load && value.args[0].type.space === AddressSpace.Global) body.traits |= Trait.GlobalLoads;
  if (op === Op.AtomicRmw) body.traits |= Trait.Atomics;
  if (op !== Op.Call && op !== Op.Intrinsic) return;
  if (op === Op.Call || (value.data as Intrinsic).scalarOperands.length > 0) body.traits |= Trait.ScalarOperands;
  if (!isRemovableCall(value) || !isMergeableCall(value)) return;
  body.traits |= body.traits & Trait.MergeableCall ? Trait.MergeableCalls : Trait.MergeableCall;
}

export const isPlainAccess = ({ op, flags, imm2 }: Value): boolean =>
  (op === Op.Load || op === Op.Store) && imm2 === 0 && (flags & Flag.Volatile) === 0;

/** Memory that only pointers of its own space, and flat ones, can reach. */
const isSegment = (space: AddressSpace): boolean => space === AddressSpace.Local || space === AddressSpace.Private;

export function mayShareMemory(first: AddressSpace, second: AddressSpace): boolean {
  if (first === second || first === AddressSpace.Flat || second === AddressSpace.Flat) return true;
  return !isSegment(first) && !isSegment(second);
}
