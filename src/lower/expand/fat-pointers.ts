// A pointer in address space 7 is an offset and a buffer resource. Accesses through it become buffer intrinsics.
import { NO_ARGS, type Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import {
  AtomicOp,
  atomicInfo,
  atomicOpOf,
  Flag,
  failureOrderingOf,
  isOneSpace,
  Op,
  Ordering,
  orderingOf,
  scopeOf,
} from "../../ir/ops.ts";
import { AddressSpace, pointerType, type Type, TypeKind, VOID } from "../../ir/types.ts";
import type { Builder } from "../builder.ts";
import { fromRegisters, toRegisters } from "../dwords.ts";
import { isConstant } from "../values.ts";

const RESOURCE = pointerType(AddressSpace.BufferResource);

/** The bit of a cache policy that makes an access volatile. */
const VOLATILE = 1 << 31;

const ATOMIC_NAMES: Partial<Record<AtomicOp, string>> = {
  [AtomicOp.Xchg]: "swap",
  [AtomicOp.Add]: "add",
  [AtomicOp.Sub]: "sub",
  [AtomicOp.And]: "and",
  [AtomicOp.Or]: "or",
  [AtomicOp.Xor]: "xor",
  [AtomicOp.Max]: "smax",
  [AtomicOp.Min]: "smin",
  [AtomicOp.UMax]: "umax",
  [AtomicOp.UMin]: "umin",
  [AtomicOp.UIncWrap]: "inc",
  [AtomicOp.UDecWrap]: "dec",
  [AtomicOp.FAdd]: "fadd",
  [AtomicOp.FMax]: "fmax",
  [AtomicOp.FMin]: "fmin",
};

export const isFat = (type: Type): boolean => type.space === AddressSpace.BufferFat && type.kind === TypeKind.Pointer;

export function advanceFat(b: Builder, pointer: Value, bytes: Value): Value {
  const offset = pointer.args[0];
  // The constant stays outermost, where selection folds it.
  const hasConstant = offset.op === Op.Add && isConstant(offset.args[1]);
  let sum: Value;
  if (!hasConstant) sum = b.add(offset, bytes);
  else if (isConstant(bytes)) sum = b.add(offset.args[0], b.add(offset.args[1], bytes));
  else sum = b.add(b.add(offset.args[0], bytes), offset.args[1]);
  return b.parts(pointer.type, pointer.args.with(0, sum));
}

function fence(b: Builder, access: Value, ordering: Ordering): void {
  b.append(b.create(Op.Fence, VOID, NO_ARGS)).imm2 = atomicInfo(
    ordering,
    scopeOf(access.imm2),
    isOneSpace(access.imm2),
  );
}

/** A legal load, store or atomic. Buffer instructions have no ordering, so fences give it. */
function accessBuffer(b: Builder, access: Value, pointer: Value): Value {
  const { op, type, args } = access;
  const ordering = orderingOf(access.imm2);
  const isCoherent = access.flags & Flag.Volatile || (op <= Op.Store && ordering > Ordering.Unordered);
  const address = [
    b.parts(RESOURCE, pointer.args.slice(1)),
    pointer.args[0],
    b.int(0),
    b.int(isCoherent ? VOLATILE : 0),
  ];
  let name = `atomic.${op === Op.CmpXchg ? "cmpswap" : ATOMIC_NAMES[atomicOpOf(access.imm2)]}`;
  let data = args.slice(1).reverse();
  if (op === Op.Load) name = "load";
  if (op === Op.Store) [name, data] = ["store", [fromRegisters(b, args[0], args[0].type)]];
  const releases = ordering >= Ordering.Release;
  const acquires =
    ordering === Ordering.Acquire || ordering > Ordering.Release || failureOrderingOf(access.imm2) >= Ordering.Acquire;
  if (releases) fence(b, access, Ordering.Release);
  const result = b.call(intrinsic(`amdgcn.raw.ptr.buffer.${name}`), type, [...data, ...address]);
  if (acquires) fence(b, access, Ordering.Acquire);
  return toRegisters(b, result);
}

export function loadFatToLds(b: Builder, { args: [pointer, destination, bytes, offset, policy] }: Value): Value {
  const resource = b.parts(RESOURCE, pointer.args.slice(1));
  const operands = [resource, destination, bytes, pointer.args[0], b.int(0), offset, policy];
  return b.call(intrinsic("amdgcn.raw.ptr.buffer.load.lds"), VOID, operands);
}

/** Adds a memory operation that is legal, unless for the space of its pointer. */
export function appendAccess(b: Builder, access: Value): Value {
  const pointer = access.args[access.op === Op.Store ? 1 : 0];
  return isFat(pointer.type) ? accessBuffer(b, access, pointer) : b.append(access);
}
