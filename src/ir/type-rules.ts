import type { Value } from "./body.ts";
import { AtomicOp, atomicOpOf, failureOrderingOf, Op, Ordering, orderingOf } from "./ops.ts";
import { typeName } from "./type-name.ts";
import { AddressSpace, I1, I32, scalarOf, type Type, TypeKind } from "./types.ts";

const isInteger = (type: Type): boolean => scalarOf(type).kind === TypeKind.Int;
const isFloat = (type: Type): boolean => scalarOf(type).isFloat;
const isPointer = (type: Type): boolean => scalarOf(type).kind === TypeKind.Pointer;
const isForeign = (type: Type): boolean => scalarOf(type).kind === TypeKind.Foreign;
const lacksArithmetic = (type: Type): string => `AMD GPUs have no arithmetic on ${scalarOf(type).name}`;
const lanes = (type: Type): number => (type.kind === TypeKind.Vector ? type.count : 0);

const unless = (valid: boolean, fault: string): string | null => (valid ? null : fault);

/** What is wrong with the types of an instruction or a constant expression, or null. Calls have rules of their own. */
export function typeFault(value: Value): string | null {
  const { op, type, args } = value;
  if (op >= Op.Add && op <= Op.Xor) {
    return unless(
      isInteger(type) && args[0].type === type && args[1].type === type,
      "this operation takes integers of one type",
    );
  }
  if (op >= Op.FAdd && op <= Op.FNeg) {
    if (isForeign(type)) return lacksArithmetic(type);
    const same = args[0].type === type && args[args.length - 1].type === type;
    return unless(isFloat(type) && same, "this operation takes floating-point numbers of one type");
  }
  if (op >= Op.Trunc && op <= Op.AddrSpaceCast) {
    const from = args[0].type;
    if (isValidCast(op, from, type)) return null;
    if (isForeign(from) || isForeign(type)) return lacksArithmetic(isForeign(type) ? type : from);
    return `this cast cannot make ${typeName(type)} from ${typeName(from)}`;
  }
  switch (op) {
    case Op.ICmp:
      return unless(
        (isInteger(args[0].type) || isPointer(args[0].type)) && args[1].type === args[0].type,
        "icmp compares integers or pointers of one type",
      );
    case Op.FCmp:
      if (isForeign(args[0].type)) return lacksArithmetic(args[0].type);
      return unless(
        isFloat(args[0].type) && args[1].type === args[0].type,
        "fcmp compares floating-point numbers of one type",
      );
    case Op.Select: {
      const condition = args[0].type;
      if (args[1].type !== type || args[2].type !== type) return "the two choices of a select must have one type";
      return unless(
        condition === I1 || (scalarOf(condition) === I1 && lanes(condition) === lanes(type)),
        "the condition of a select is an i1, or one for each element",
      );
    }
    case Op.ExtractElement:
      return unless(
        lanes(args[0].type) > 0 && args[1].type.kind === TypeKind.Int,
        "extractelement takes a vector and an integer",
      );
    case Op.InsertElement:
      return unless(
        lanes(type) > 0 && args[1].type === type.element && args[2].type.kind === TypeKind.Int,
        "insertelement takes a vector, an element of it and an integer",
      );
    case Op.ShuffleVector:
      return unless(args[0].type === args[1].type, "shufflevector takes two vectors of one type");
    case Op.GetElementPtr:
      return addressFault(value);
    case Op.Alloca:
      if (type.space !== AddressSpace.Private) return "an alloca must be in address space 5";
      return unless(args[0].type.kind === TypeKind.Int, "the count of an alloca is an integer");
    case Op.Load:
      return accessFault(value, args[0], type, Ordering.Release);
    case Op.Store:
      return accessFault(value, args[1], args[0].type, Ordering.Acquire);
    case Op.AtomicRmw:
    case Op.CmpXchg:
      return accessFault(value, args[0], args[1].type, Ordering.Unordered) ?? updateFault(value);
    case Op.Fence:
      return unless(orderingOf(value.imm2) >= Ordering.Acquire, "a fence must acquire or release");
    case Op.VaArg:
      return unless(args[0].type.kind === TypeKind.Pointer, "va_arg takes a pointer");
    case Op.Branch:
      return unless(args[0].type === I1, "the condition of a branch is an i1");
    case Op.Switch:
      return switchFault(args);
    default:
      return null;
  }
}

function isValidCast(op: Op, source: Type, result: Type): boolean {
  const from = scalarOf(source);
  const to = scalarOf(result);
  if (op === Op.BitCast) {
    if (isPointer(from) || isPointer(to)) return from === to && source.bits === result.bits;
    return source.bits > 0 && source.bits === result.bits;
  }
  if (lanes(source) !== lanes(result)) return false;
  switch (op) {
    case Op.Trunc:
      return isInteger(from) && isInteger(to) && from.bits > to.bits;
    case Op.ZExt:
    case Op.SExt:
      return isInteger(from) && isInteger(to) && from.bits < to.bits;
    case Op.FPTrunc:
      return from.isFloat && to.isFloat && from.bits > to.bits;
    case Op.FPExt:
      return from.isFloat && to.isFloat && from.bits < to.bits;
    case Op.FPToUI:
    case Op.FPToSI:
      return from.isFloat && isInteger(to);
    case Op.UIToFP:
    case Op.SIToFP:
      return isInteger(from) && to.isFloat;
    case Op.PtrToInt:
      return isPointer(from) && isInteger(to);
    case Op.IntToPtr:
      return isInteger(from) && isPointer(to);
    default:
      return isPointer(from) && isPointer(to) && from !== to;
  }
}

/** The field that a constant, or a vector of equal ones, selects; -1 for another value. */
function fieldOf(index: Value): number {
  if (scalarOf(index.type) !== I32) return -1;
  if (index.op === Op.Zero) return 0;
  if (index.op === Op.Constant) return index.imm;
  if (index.op !== Op.Aggregate) return -1;
  const field = fieldOf(index.args[0]);
  return index.args.every((lane) => fieldOf(lane) === field) ? field : -1;
}

function addressFault(value: Value): string | null {
  const args = value.args;
  if (!isPointer(args[0].type)) return "getelementptr takes a pointer";
  let type = value.data as Type;
  for (let i = 1; i < args.length; i++) {
    const index = args[i];
    if (!isInteger(index.type)) return "the indices of getelementptr are integers";
    if (lanes(index.type) > 0 && lanes(index.type) !== lanes(value.type)) return "these vectors differ in length";
    if (i === 1) continue;
    if (type.kind === TypeKind.Struct) {
      const field = fieldOf(index);
      if (field < 0 || field >= type.members.length)
        return `index ${i} is not an i32 constant that names a field of ${typeName(type)}`;
      type = type.members[field];
    } else if (type.kind === TypeKind.Array || type.kind === TypeKind.Vector) {
      type = type.element;
    } else {
      return `${typeName(type)} has nothing to index`;
    }
  }
  return null;
}

function accessFault(value: Value, pointer: Value, accessed: Type, barred: Ordering): string | null {
  if (pointer.type.kind !== TypeKind.Pointer) return "the address of a memory access is a pointer";
  if (accessed.kind === TypeKind.Token) return "a token cannot be in memory";
  const ordering = orderingOf(value.imm2);
  if (ordering === Ordering.NotAtomic) return null;
  if (ordering === barred || (ordering === Ordering.AcquireRelease && barred !== Ordering.Unordered)) {
    return "this access cannot have that ordering";
  }
  const bits = accessed.bits;
  return bits >= 8 && (bits & (bits - 1)) === 0 ? null : `${typeName(accessed)} cannot be accessed atomically`;
}

function updateFault(value: Value): string | null {
  const type = value.args[1].type;
  if (value.op === Op.CmpXchg) {
    const failure = failureOrderingOf(value.imm2);
    if (failure === Ordering.Unordered || failure === Ordering.Release || failure === Ordering.AcquireRelease) {
      return "a cmpxchg that fails cannot have that ordering";
    }
    const comparable = type.kind === TypeKind.Int || type.kind === TypeKind.Pointer;
    return unless(comparable && value.args[2].type === type, "cmpxchg takes two integers or pointers of one type");
  }
  const operation = atomicOpOf(value.imm2);
  if (operation === AtomicOp.Xchg) return null;
  const valid =
    operation >= AtomicOp.FAdd && operation <= AtomicOp.FMinimum ? isFloat(type) : type.kind === TypeKind.Int;
  return valid ? null : `this atomic operation does not take ${typeName(type)}`;
}

function switchFault(args: Value[]): string | null {
  if (args[0].type.kind !== TypeKind.Int) return "a switch takes an integer";
  const seen = new Set<unknown>();
  for (let i = 1; i < args.length; i++) {
    const { op, type, imm, imm2, data } = args[i];
    if (op !== Op.Constant || type !== args[0].type)
      return `the cases of this switch must be ${typeName(args[0].type)} constants`;
    seen.add(data ?? (imm2 === 0 ? imm : `${imm2} ${imm}`));
  }
  return unless(seen.size === args.length - 1, "this switch has the same case twice");
}
