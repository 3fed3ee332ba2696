import { AtomicOp, Flag, Op } from "../ops.ts";
import { scalarOf, type Type } from "../types.ts";
import { malformed } from "./bitstream.ts";

// The numbers of LLVM's bitcode format, as far as wavec reads it.

export enum BlockId {
  Module = 8,
  AttributeLists = 9,
  AttributeGroups = 10,
  Constants = 11,
  Function = 12,
  Names = 14,
  Metadata = 15,
  Attachments = 16,
  Types = 17,
  BundleTags = 21,
  MetadataKinds = 22,
  Strings = 23,
  Scopes = 26,
}

export const LINKAGES: Record<number, string | undefined> = {
  0: "external",
  2: "appending",
  3: "internal",
  7: "extern_weak",
  8: "common",
  9: "private",
  12: "available_externally",
  16: "weak",
  17: "weak_odr",
  18: "linkonce",
  19: "linkonce_odr",
};

export const VISIBILITIES = ["default", "hidden", "protected"] as const;

/** From 1. */
export const ATTRIBUTE_NAMES = `align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture
  noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned
  returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable
  zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent safestack
  argmemonly swiftself swifterror norecurse inaccessiblememonly inaccessiblemem_or_argmemonly allocsize writeonly
  speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack speculative_load_hardening immarg
  willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref mustprogress
  nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype disable_sanitizer_instrumentation
  nosanitize_bounds allocalign allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass
  optdebug writable coro_only_destroy_when_complete dead_on_unwind range sanitize_numerical_stability initializes
  hybrid_patchable sanitize_realtime sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type
  captures dead_on_return sanitize_alloc_token nocreateundeforpoison`.split(/\s+/);

const CASTS = [
  Op.Trunc,
  Op.ZExt,
  Op.SExt,
  Op.FPToUI,
  Op.FPToSI,
  Op.UIToFP,
  Op.SIToFP,
  Op.FPTrunc,
  Op.FPExt,
  Op.PtrToInt,
  Op.IntToPtr,
  Op.BitCast,
  Op.AddrSpaceCast,
  Op.PtrToInt,
];
const INTEGER_OPS = [
  Op.Add,
  Op.Sub,
  Op.Mul,
  Op.UDiv,
  Op.SDiv,
  Op.URem,
  Op.SRem,
  Op.Shl,
  Op.LShr,
  Op.AShr,
  Op.And,
  Op.Or,
  Op.Xor,
];
const FLOAT_OPS = [Op.FAdd, Op.FSub, Op.FMul, undefined, Op.FDiv, undefined, Op.FRem];

export const castOp = (code: number): Op => CASTS[code] ?? malformed("an unknown cast");
export const binaryOp = (code: number, type: Type): Op =>
  (scalarOf(type).isFloat ? FLOAT_OPS : INTEGER_OPS)[code] ?? malformed("an unknown operation");

const FIRST_INT_PREDICATE = 32;

export function comparison(code: number): [op: Op, predicate: number] {
  if (code < 16) return [Op.FCmp, code];
  const predicate = code - FIRST_INT_PREDICATE;
  return predicate >= 0 && predicate < 10 ? [Op.ICmp, predicate] : malformed("an unknown comparison");
}

const LATER_ATOMIC_OPS = [
  AtomicOp.UIncWrap,
  AtomicOp.UDecWrap,
  AtomicOp.USubCond,
  AtomicOp.USubSat,
  AtomicOp.FMaximum,
  AtomicOp.FMinimum,
];

export const atomicOp = (code: number): AtomicOp =>
  code <= AtomicOp.FMin
    ? code
    : (LATER_ATOMIC_OPS[code - AtomicOp.FMin - 1] ?? malformed("an unknown atomic operation"));

const WRAPS = [Flag.NoUnsignedWrap, Flag.NoSignedWrap];
const FAST_MATH = [
  0,
  Flag.NoNaNs,
  Flag.NoInfs,
  Flag.NoSignedZeros,
  Flag.AllowReciprocal,
  Flag.Contract,
  Flag.Approximate,
  Flag.Reassociate,
];

/** What each bit of an operation's flags means, from the lowest. */
function flagBits(op: Op): number[] {
  switch (op) {
    case Op.Add:
    case Op.Sub:
    case Op.Mul:
    case Op.Shl:
    case Op.Trunc:
      return WRAPS;
    case Op.UDiv:
    case Op.SDiv:
    case Op.LShr:
    case Op.AShr:
      return [Flag.Exact];
    case Op.Or:
      return [Flag.Disjoint];
    case Op.ZExt:
    case Op.UIToFP:
      return [Flag.NonNegative];
    case Op.GetElementPtr:
      return [Flag.InBounds, 0, Flag.NoUnsignedWrap];
    case Op.ICmp:
      return [];
    default:
      return FAST_MATH;
  }
}

export const flagsOf = (op: Op, coded: number): number =>
  coded === 0 ? 0 : flagBits(op).reduce((flags, flag, bit) => ((coded >> bit) & 1 ? flags | flag : flags), 0);

/** Alignments are written as their logarithm plus one, and as 0 where there is none. */
export const alignmentOf = (coded: number): number => (coded === 0 ? 0 : 1 << Math.min(coded - 1, 30));
