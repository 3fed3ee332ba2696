import { WavecError } from "../../error.ts";
import { listOf } from "../../lists.ts";
import { type Block, NO_ARGS, type Value } from "../body.ts";
import { MAX_ADDRESS_SPACE } from "../limits.ts";
import { AtomicOp, Flag, Op, Ordering } from "../ops.ts";
import { scopedInfo } from "../scopes.ts";
import {
  AddressSpace,
  I1,
  memberType,
  pointerType,
  shapedLike,
  structType,
  TypeKind,
  VOID,
  vectorType,
} from "../types.ts";
import { addressType, BAD_SHUFFLE, shuffleMask } from "../values.ts";
import { malformed } from "./bitstream.ts";
import { alignmentOf, atomicOp, binaryOp, castOp, comparison, flagsOf } from "./codes.ts";
import type { Operands } from "./operands.ts";

export enum Code {
  DeclareBlocks = 1,
  Binary = 2,
  Cast = 3,
  ExtractElement = 6,
  InsertElement = 7,
  ShuffleVector = 8,
  Return = 10,
  Branch = 11,
  Switch = 12,
  Unreachable = 15,
  Phi = 16,
  Alloca = 19,
  Load = 20,
  VaArg = 23,
  ExtractValue = 26,
  InsertValue = 27,
  Compare = 28,
  Select = 29,
  SameLocation = 33,
  Call = 34,
  Location = 35,
  Fence = 36,
  AtomicLoad = 41,
  GetElementPtr = 43,
  Store = 44,
  AtomicStore = 45,
  CmpXchg = 46,
  Bundle = 55,
  Negate = 56,
  Freeze = 58,
  AtomicRmw = 59,
  FirstDebugRecord = 61,
  LastDebugRecord = 66,
}

const UNSUPPORTED: Record<number, string | undefined> = {
  13: "invoke",
  31: "indirectbr",
  39: "resume",
  47: "landingpad",
  57: "callbr",
};

/** Any instruction but a call. A terminator's targets go into `block`; a phi's blocks into its `data`. */
export function readInstruction(o: Operands, block: Block): Value {
  const record = o.record;
  switch (record.code) {
    case Code.Binary: {
      const left = o.any();
      const args = [left, o.typed(left.type)];
      return withFlags(o, o.create(binaryOp(record.take(), left.type), left.type, args));
    }
    case Code.Cast: {
      const args = [o.any()];
      const type = o.type();
      return withFlags(o, o.create(castOp(record.take()), type, args));
    }
    case Code.Negate:
    case Code.Freeze: {
      const operand = o.any();
      record.takeOr(0);
      return withFlags(o, o.create(record.code === Code.Negate ? Op.FNeg : Op.Freeze, operand.type, [operand]));
    }
    case Code.Compare: {
      const left = o.any();
      const args = [left, o.typed(left.type)];
      const [op, predicate] = comparison(record.take());
      const compare = o.create(op, shapedLike(left.type, I1), args);
      compare.imm = predicate;
      return withFlags(o, compare);
    }
    case Code.Select: {
      const chosen = o.any();
      const other = o.typed(chosen.type);
      return withFlags(o, o.create(Op.Select, chosen.type, [o.any(), chosen, other]));
    }
    case Code.ExtractElement: {
      const vector = o.any();
      return o.create(Op.ExtractElement, vector.type.element, [vector, o.any()]);
    }
    case Code.InsertElement: {
      const vector = o.any();
      return o.create(Op.InsertElement, vector.type, [vector, o.typed(vector.type.element), o.any()]);
    }
    case Code.ShuffleVector:
      return readShuffle(o);
    case Code.ExtractValue:
    case Code.InsertValue:
      return readMemberAccess(o);
    case Code.Phi:
      return readPhi(o);
    case Code.Return:
      return o.create(Op.Return, VOID, record.left > 0 ? [o.any()] : NO_ARGS);
    case Code.Branch:
      block.succs = record.length === 1 ? [o.block()] : [o.block(), o.block()];
      return record.length === 1 ? o.create(Op.Jump, VOID, NO_ARGS) : o.create(Op.Branch, VOID, [o.typed(I1)]);
    case Code.Switch:
      return readSwitch(o, block);
    case Code.Unreachable:
      return o.create(Op.Unreachable, VOID, NO_ARGS);
    default:
      return readMemoryInstruction(o);
  }
}

function withFlags(o: Operands, value: Value): Value {
  value.flags = flagsOf(value.op, o.record.takeOr(0));
  return value;
}

function readShuffle(o: Operands): Value {
  const first = o.any();
  const args = [first, o.typed(first.type)];
  const lanes = o.any();
  const mask = (lanes.divergent ? null : shuffleMask(lanes, first.type)) ?? malformed(BAD_SHUFFLE);
  const shuffle = o.create(Op.ShuffleVector, vectorType(first.type.element, mask.length), args);
  shuffle.data = mask;
  return shuffle;
}

function readMemberAccess(o: Operands): Value {
  const inserts = o.record.code === Code.InsertValue;
  const args = inserts ? [o.any(), o.any()] : [o.any()];
  const path: number[] = [];
  let member = args[0].type;
  do {
    const index = o.record.take();
    member = (member.kind === TypeKind.Vector ? null : memberType(member, index)) ?? malformed("a bad member index");
    path.push(index);
  } while (o.record.left > 0);
  if (inserts && args[1].type !== member) malformed("a member has the wrong type");
  const value = inserts ? o.create(Op.InsertValue, args[0].type, args) : o.create(Op.ExtractValue, member, args);
  value.data = path;
  return value;
}

function readPhi(o: Operands): Value {
  const phi = o.create(Op.Phi, o.type(), []);
  const sources: Block[] = [];
  while (o.record.left >= 2) {
    phi.args.push(o.signed(phi.type));
    sources.push(o.block());
  }
  phi.data = sources;
  return withFlags(o, phi);
}

function readSwitch(o: Operands, block: Block): Value {
  const type = o.type();
  const args = [o.typed(type)];
  block.succs = listOf(o.block());
  while (o.record.left > 0) {
    args.push(o.typed(type, o.record.take()));
    block.succs.push(o.block());
  }
  return o.create(Op.Switch, VOID, args);
}

function readMemoryInstruction(o: Operands): Value {
  const record = o.record;
  switch (record.code) {
    case Code.GetElementPtr: {
      const flags = flagsOf(Op.GetElementPtr, record.take());
      const source = o.type();
      const args = [o.any()];
      while (record.left > 0) args.push(o.any());
      const address = o.create(Op.GetElementPtr, addressType(args), args);
      address.flags = flags;
      address.data = source;
      return address;
    }
    case Code.Alloca:
      return readAlloca(o);
    case Code.Load:
    case Code.AtomicLoad: {
      const args = [o.any()];
      return finishAccess(o, o.create(Op.Load, o.type(), args));
    }
    case Code.Store:
    case Code.AtomicStore: {
      const pointer = o.any();
      return finishAccess(o, o.create(Op.Store, VOID, [o.any(), pointer]));
    }
    case Code.AtomicRmw: {
      const args = [o.any(), o.any()];
      const operation = atomicOp(record.take());
      return finishUpdate(o, o.create(Op.AtomicRmw, args[1].type, args), operation);
    }
    case Code.CmpXchg: {
      const args = [o.any(), o.any()];
      args.push(o.typed(args[1].type));
      return finishUpdate(o, o.create(Op.CmpXchg, structType([args[1].type, I1]), args), AtomicOp.Xchg);
    }
    case Code.Fence: {
      const fence = o.create(Op.Fence, VOID, NO_ARGS);
      fence.imm2 = readAtomicInfo(o, AtomicOp.Xchg);
      return fence;
    }
    case Code.VaArg: {
      const args = [o.typed(o.type())];
      return o.create(Op.VaArg, o.type(), args);
    }
    default:
      throw new WavecError(
        `${UNSUPPORTED[record.code] ?? `an instruction with code ${record.code}`} is not supported on AMD GPUs`,
      );
  }
}

function readAlloca(o: Operands): Value {
  const record = o.record;
  const allocated = o.type();
  const count = o.typed(o.type(), record.take());
  // The alignment's five low bits and three high ones have flags between them.
  const packed = record.take();
  const space = record.takeOr(o.tables.stackSpace);
  if (space > MAX_ADDRESS_SPACE) malformed("a bad address space");
  const alloca = o.create(Op.Alloca, pointerType(space), [count]);
  alloca.imm = alignmentOf((packed & 31) | ((packed >> 3) & 0xe0)) || allocated.align | 0;
  alloca.data = allocated;
  o.needsUpgrade ||= space === AddressSpace.Flat;
  return alloca;
}

function readOrdering(o: Operands): Ordering {
  const ordering = o.record.take();
  return ordering >= Ordering.Unordered && ordering <= Ordering.SequentiallyConsistent
    ? ordering
    : malformed("a bad ordering");
}

function readAtomicInfo(o: Operands, operation: AtomicOp): number {
  const ordering = readOrdering(o);
  const scope = o.tables.scopes[o.record.take()] ?? malformed("a scope is not defined");
  const failure = o.record.code === Code.CmpXchg ? readOrdering(o) : Ordering.NotAtomic;
  const info = scopedInfo(scope, ordering, operation, failure);
  if (info === null) throw new WavecError(`the scope "${scope}" does not exist on AMD GPUs`);
  return info;
}

function finishAccess(o: Operands, access: Value): Value {
  const record = o.record;
  access.imm = alignmentOf(record.take()) || 1;
  access.flags = record.take() === 0 ? 0 : Flag.Volatile;
  if (record.code === Code.AtomicLoad || record.code === Code.AtomicStore)
    access.imm2 = readAtomicInfo(o, AtomicOp.Xchg);
  return access;
}

function finishUpdate(o: Operands, update: Value, operation: AtomicOp): Value {
  update.flags = o.record.take() === 0 ? 0 : Flag.Volatile;
  update.imm2 = readAtomicInfo(o, operation);
  // Whether a cmpxchg is weak makes no difference.
  if (update.op === Op.CmpXchg) o.record.skip(1);
  update.imm = alignmentOf(o.record.take()) || 1;
  return update;
}
