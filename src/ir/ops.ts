/** What a `Value` is. Operands are in `args`, in LLVM's order; other payloads are named here. */
export enum Op {
  // Leaves and constants. They belong to no block.
  /** An integer, float or null pointer: bits in `imm` (low) and `imm2` (high), zero-extended. Over 64 bits: `data` is a bigint. */
  Constant,
  /** Undef or poison, of any type. */
  Undef,
  /** `zeroinitializer` of a vector or aggregate, or the token `none`. */
  Zero,
  /** The bytes of a `c"..."` array: `data` is a Uint8Array. */
  Bytes,
  /** The address of a variable, function or alias: `data` is its `Global`. */
  Global,
  /** `imm` is its position, and `imm2` is 1 if it is `inreg`. */
  Argument,
  /** A metadata operand of a call: `data` is its `Metadata`. */
  Metadata,

  /** A vector, array or struct of `args`. With no block, a constant; other ops with no block are constant expressions. */
  Aggregate,
  /** `args` match `block.preds`. */
  Phi,

  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  FAdd,
  FSub,
  FMul,
  /** `imm` is the error that `!fpmath` allows, in tenths of an ulp; 0 without it. */
  FDiv,
  FRem,
  FNeg,

  Trunc,
  ZExt,
  SExt,
  FPTrunc,
  FPExt,
  FPToUI,
  FPToSI,
  UIToFP,
  SIToFP,
  PtrToInt,
  IntToPtr,
  BitCast,
  AddrSpaceCast,

  /** `imm` is an `IntPredicate`. */
  ICmp,
  /** `imm` is a `FloatPredicate`. */
  FCmp,
  Select,
  Freeze,
  ExtractElement,
  InsertElement,
  /** `data` is the mask, a number[] with -1 for poison. */
  ShuffleVector,
  /** `data` is the path, a number[]. */
  ExtractValue,
  InsertValue,
  /** `data` is the source element `Type`. */
  GetElementPtr,

  // Generic intrinsics that are plain arithmetic. The reader makes these from their calls, with the same operands.
  Abs,
  SMin,
  SMax,
  UMin,
  UMax,
  UAddSat,
  USubSat,
  SAddSat,
  SSubSat,
  Ctlz,
  Cttz,
  Ctpop,
  BSwap,
  BitReverse,
  FShl,
  FShr,
  FAbs,
  CopySign,
  Fma,
  FMulAdd,
  /** `imm` as for `FDiv`. */
  Sqrt,
  MinNum,
  MaxNum,
  Floor,
  Ceil,
  FTrunc,
  /** rint, nearbyint and roundeven. */
  RoundEven,
  Ldexp,
  Canonicalize,

  // Made by lowering only.
  /** A pointer plus a byte offset of the pointer's width. */
  PtrAdd,
  /** The upper half of the full product. */
  UMulHigh,
  SMulHigh,

  /** `data` is the allocated `Type`, `args[0]` the count, `imm` the alignment. */
  Alloca,
  /** Memory operations: `imm` is the alignment and `imm2` an `atomicInfo`. Operands: (pointer). */
  Load,
  /** (value, pointer). */
  Store,
  /** (pointer, value). */
  AtomicRmw,
  /** (pointer, expected, replacement). */
  CmpXchg,
  Fence,
  VaArg,
  /** `data` is the `Intrinsic` row. `imm` and `imm2` are the `align` of the first two arguments, or 0. */
  Intrinsic,
  /** The arguments, then the callee. `data` is a `CallSite`. */
  Call,
  /** `data` is an `InlineAsm`. */
  InlineAsm,

  // Terminators. Their targets are `block.succs`.
  Jump,
  /** To `succs[0]` if `args[0]`, else to `succs[1]`. */
  Branch,
  /** To `succs[i]` if `args[0]` equals the constant `args[i]`, for i from 1; else to `succs[0]`. */
  Switch,
  Return,
  Unreachable,
}

export enum IntPredicate {
  Eq,
  Ne,
  Ugt,
  Uge,
  Ult,
  Ule,
  Sgt,
  Sge,
  Slt,
  Sle,
}

/** Bit 0 is "equal", bit 1 "greater", bit 2 "less" and bit 3 "unordered". */
export enum FloatPredicate {
  False,
  Oeq,
  Ogt,
  Oge,
  Olt,
  Ole,
  One,
  Ord,
  Uno,
  Ueq,
  Ugt,
  Uge,
  Ult,
  Ule,
  Une,
  True,
}

/** Bits of `Value.flags`. */
export enum Flag {
  NoUnsignedWrap = 1 << 0,
  NoSignedWrap = 1 << 1,
  Exact = 1 << 2,
  Disjoint = 1 << 3,
  NonNegative = 1 << 4,
  InBounds = 1 << 5,
  NoNaNs = 1 << 6,
  NoInfs = 1 << 7,
  NoSignedZeros = 1 << 8,
  AllowReciprocal = 1 << 9,
  Contract = 1 << 10,
  Approximate = 1 << 11,
  Reassociate = 1 << 12,
  Volatile = 1 << 13,
  NonTemporal = 1 << 14,
  /** `!invariant.load`. */
  Invariant = 1 << 15,
  /** `!amdgpu.noclobber`: nothing in this launch writes these bytes before the load. */
  NoClobber = 1 << 16,
  /** `!amdgpu.no.fine.grained.memory`. */
  NoFineGrainedMemory = 1 << 17,
  /** `!amdgpu.no.remote.memory`. */
  NoRemoteMemory = 1 << 18,
  /** `!amdgpu.ignore.denormal.mode`. */
  IgnoreDenormalMode = 1 << 19,
  /** `!noalias.addrspace` rules private memory out. */
  NotPrivate = 1 << 20,
  /** A fence whose `!mmra` names "local", or "global", for `amdgpu-synchronize-as`. With neither, it orders both. */
  FenceLocal = 1 << 21,
  FenceGlobal = 1 << 22,
  /** A pointer that is a `noalias` kernel argument. */
  NoAlias = 1 << 23,
  /** A lowered call that returns and writes nothing. */
  NoEffect = 1 << 24,
}

export enum Ordering {
  NotAtomic,
  Unordered,
  Monotonic,
  Acquire,
  Release,
  AcquireRelease,
  SequentiallyConsistent,
}

export enum Scope {
  SingleThread,
  Wavefront,
  Workgroup,
  Cluster,
  Agent,
  System,
}

export enum AtomicOp {
  Xchg,
  Add,
  Sub,
  And,
  Nand,
  Or,
  Xor,
  Max,
  Min,
  UMax,
  UMin,
  FAdd,
  FSub,
  FMax,
  FMin,
  FMaximum,
  FMinimum,
  UIncWrap,
  UDecWrap,
  USubCond,
  USubSat,
  /** Only after lowering: the `FAdd` of two 16-bit floats in an i32. */
  AddHalves,
  AddBFloats,
}

/** Packs `imm2` of a memory operation; 0 is a plain access. `oneSpace` is a "-one-as" scope. */
export const atomicInfo = (
  ordering: Ordering,
  scope: Scope,
  oneSpace: boolean,
  operation = AtomicOp.Xchg,
  failure = Ordering.NotAtomic,
): number => ordering | (scope << 3) | (Number(oneSpace) << 6) | (operation << 7) | (failure << 12);

export const orderingOf = (info: number): Ordering => info & 7;
export const scopeOf = (info: number): Scope => (info >> 3) & 7;
export const isOneSpace = (info: number): boolean => (info & 64) !== 0;
export const atomicOpOf = (info: number): AtomicOp => (info >> 7) & 31;
export const failureOrderingOf = (info: number): Ordering => (info >> 12) & 7;
