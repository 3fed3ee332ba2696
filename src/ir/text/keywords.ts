import { ATTACHED_FLAGS, ATTACHMENT_RULES, type AttachmentRule } from "../attachments.ts";
import { AtomicOp, Flag, FloatPredicate, IntPredicate, Op, Ordering } from "../ops.ts";
import {
  BF16,
  F16,
  F32,
  F64,
  F128,
  foreignType,
  intType,
  LABEL,
  METADATA,
  pointerType,
  TOKEN,
  type Type,
  VOID,
  vectorType,
} from "../types.ts";

/** How the operands of an instruction are written. */
export enum Syntax {
  None,
  Binary,
  Cast,
  Compare,
  /** Typed operands between commas. */
  List,
  /** The same, then indices. */
  Path,
  /** Rules of its own. */
  Special,
  /** Valid IR that no GPU runs. */
  Unsupported,
}

/** What a word means among those that qualify a global, a call or a parameter. */
export enum Role {
  None,
  Attribute,
  /** An attribute whose argument is a type. */
  TypeAttribute,
  Linkage,
  Visibility,
  Convention,
  /** Says nothing about the code. */
  Ignored,
}

const spellings = new DataView(new ArrayBuffer(8192));
let spelled = 0;

/** A word and all its meanings. -1 stands for a meaning that it lacks. */
export class Keyword {
  readonly text: string;
  readonly length: number;
  readonly hash: number;
  /** Where its bytes are in `spellings`. */
  readonly offset: number;
  /** The next in its bucket. */
  next: Keyword | null = null;
  syntax = Syntax.None;
  role = Role.None;
  op: Op | -1 = -1;
  flags = 0;
  attachedFlag = 0;
  attachmentRule: AttachmentRule | null = null;
  type: Type | null = null;
  intPredicate: IntPredicate | -1 = -1;
  floatPredicate: FloatPredicate | -1 = -1;
  atomicOp: AtomicOp | -1 = -1;
  ordering = Ordering.NotAtomic;

  constructor(text: string) {
    this.text = text;
    this.length = text.length;
    this.offset = spelled;
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
      hash = hashStep(hash, text.charCodeAt(i));
      spellings.setUint8(spelled++, text.charCodeAt(i));
    }
    this.hash = hash;
  }
}

/** The factor exceeds any ASCII byte, so words that differ only in their last four bytes never share a hash. */
export const hashStep = (hash: number, byte: number): number => (Math.imul(hash, 131) + byte) | 0;

const BUCKETS = 2048;
const buckets: (Keyword | null)[] = new Array(BUCKETS).fill(null);
const byText = new Map<string, Keyword>();

/** Stands for every word that is not in the table, and for tokens that are not words. */
export const NOT_A_KEYWORD = new Keyword("");

/** Whether the text at `start` has the first `length` bytes of a word, counted up to a multiple of four. */
export function startsLike(view: DataView, start: number, { offset }: Keyword, length: number): boolean {
  for (let at = 0; at < length; at += 4) {
    if (view.getInt32(start + at, true) !== spellings.getInt32(offset + at, true)) return false;
  }
  return true;
}

export function findKeyword(view: DataView, start: number, length: number, hash: number): Keyword {
  for (let word = buckets[hash & (BUCKETS - 1)]; word !== null; word = word.next) {
    if (word.hash === hash && word.length === length && startsLike(view, start, word, length - 4)) return word;
  }
  return NOT_A_KEYWORD;
}

function keyword(text: string): Keyword {
  let word = byText.get(text);
  if (!word) {
    word = new Keyword(text);
    byText.set(text, word);
    word.next = buckets[word.hash & (BUCKETS - 1)];
    buckets[word.hash & (BUCKETS - 1)] = word;
  }
  return word;
}

const keywords = (list: string): Keyword[] => list.split(/\s+/).map(keyword);

// biome-ignore format: a word list
const NAMED = [
  "addrspace", "alias", "align", "alignstack", "asm", "atomic", "attributes", "blockaddress", "c", "cc",
  "code_model", "comdat", "constant", "datalayout", "declare", "define", "distinct", "dso_local", "externally_initialized",
  "dso_local_equivalent", "extern_weak", "external", "false", "gc", "global", "ifunc", "inalloca", "inrange",
  "inteldialect", "module", "musttail", "no_cfi", "none", "notail", "null", "opaque", "partition",
  "personality", "poison", "prefix", "prologue", "ptr", "section", "sideeffect", "source_filename", "splat",
  "swifterror", "syncscope", "tail", "target", "thread_local", "to", "triple", "true", "type", "undef", "unwind",
  "uselistorder", "uselistorder_bb", "volatile", "vscale", "weak", "x", "zeroinitializer",
] as const;

/** The words that the grammar asks for by name. */
export const Word = Object.fromEntries(NAMED.map((text) => [text, keyword(text)])) as Record<
  (typeof NAMED)[number],
  Keyword
>;

const INSTRUCTIONS: [Syntax, Record<string, Op>][] = [
  [Syntax.Binary, { add: Op.Add, sub: Op.Sub, mul: Op.Mul, shl: Op.Shl, lshr: Op.LShr, ashr: Op.AShr }],
  [Syntax.Binary, { udiv: Op.UDiv, sdiv: Op.SDiv, urem: Op.URem, srem: Op.SRem, and: Op.And, or: Op.Or, xor: Op.Xor }],
  [Syntax.Binary, { fadd: Op.FAdd, fsub: Op.FSub, fmul: Op.FMul, fdiv: Op.FDiv, frem: Op.FRem }],
  [Syntax.Cast, { trunc: Op.Trunc, zext: Op.ZExt, sext: Op.SExt, fptrunc: Op.FPTrunc, fpext: Op.FPExt }],
  [Syntax.Cast, { fptoui: Op.FPToUI, fptosi: Op.FPToSI, uitofp: Op.UIToFP, sitofp: Op.SIToFP, bitcast: Op.BitCast }],
  [Syntax.Cast, { ptrtoint: Op.PtrToInt, ptrtoaddr: Op.PtrToInt, inttoptr: Op.IntToPtr }],
  [Syntax.Cast, { addrspacecast: Op.AddrSpaceCast }],
  [Syntax.Compare, { icmp: Op.ICmp, fcmp: Op.FCmp }],
  [Syntax.List, { fneg: Op.FNeg, freeze: Op.Freeze, select: Op.Select, shufflevector: Op.ShuffleVector }],
  [Syntax.List, { extractelement: Op.ExtractElement, insertelement: Op.InsertElement }],
  [Syntax.Path, { extractvalue: Op.ExtractValue, insertvalue: Op.InsertValue }],
  [Syntax.Special, { getelementptr: Op.GetElementPtr, phi: Op.Phi, alloca: Op.Alloca, va_arg: Op.VaArg }],
  [Syntax.Special, { load: Op.Load, store: Op.Store, atomicrmw: Op.AtomicRmw, cmpxchg: Op.CmpXchg, fence: Op.Fence }],
  [Syntax.Special, { call: Op.Call, tail: Op.Call, musttail: Op.Call, notail: Op.Call }],
  [Syntax.Special, { br: Op.Branch, switch: Op.Switch, ret: Op.Return, unreachable: Op.Unreachable }],
];

for (const [syntax, ops] of INSTRUCTIONS) {
  for (const text in ops) {
    keyword(text).syntax = syntax;
    keyword(text).op = ops[text];
  }
}

const UNSUPPORTED = "invoke resume landingpad catchswitch catchpad catchret cleanuppad cleanupret indirectbr callbr";
for (const word of keywords(UNSUPPORTED)) word.syntax = Syntax.Unsupported;

export const CALL = keyword("call");

const FAST_MATH =
  Flag.NoNaNs |
  Flag.NoInfs |
  Flag.NoSignedZeros |
  Flag.AllowReciprocal |
  Flag.Contract |
  Flag.Approximate |
  Flag.Reassociate;

/** Marks a flag that is read and not kept. */
export const DROPPED_FLAG = 1 << 29;

export const FLAG_WORDS: Record<string, number> = {
  inbounds: Flag.InBounds,
  nuw: Flag.NoUnsignedWrap,
  nsw: Flag.NoSignedWrap,
  exact: Flag.Exact,
  disjoint: Flag.Disjoint,
  nneg: Flag.NonNegative,
  fast: FAST_MATH,
  reassoc: Flag.Reassociate,
  nnan: Flag.NoNaNs,
  ninf: Flag.NoInfs,
  nsz: Flag.NoSignedZeros,
  arcp: Flag.AllowReciprocal,
  contract: Flag.Contract,
  afn: Flag.Approximate,
  samesign: DROPPED_FLAG,
  nusw: DROPPED_FLAG,
};
for (const text in FLAG_WORDS) keyword(text).flags = FLAG_WORDS[text];

for (const [text, flag] of ATTACHED_FLAGS) keyword(text).attachedFlag = flag;
for (const [text, rule] of ATTACHMENT_RULES) keyword(text).attachmentRule = rule;

const TYPES = {
  void: VOID,
  half: F16,
  bfloat: BF16,
  float: F32,
  double: F64,
  fp128: F128,
  label: LABEL,
  token: TOKEN,
  metadata: METADATA,
};
for (const [text, type] of Object.entries(TYPES)) keyword(text).type = type;
for (const bits of [1, 8, 16, 32, 64]) keyword(`i${bits}`).type = intType(bits);
for (const word of keywords("ppc_fp128 x86_fp80")) word.type = foreignType(word.text, 16);

// The lexer takes these types as single words, when they are spaced as LLVM prints them.
export const POINTER_WORDS = Array.from({ length: 10 }, (_, space) => keyword(`ptr addrspace(${space})`));
for (const [space, word] of POINTER_WORDS.entries()) word.type = pointerType(space);
for (const element of keywords("i8 i16 i32 i64 half bfloat float double")) {
  for (const count of [2, 3, 4, 8, 16]) keyword(`<${count} x ${element.text}>`).type = vectorType(element.type!, count);
}

// These four lists follow their enums.
const INT_PREDICATES = keywords("eq ne ugt uge ult ule sgt sge slt sle");
const FLOAT_PREDICATES = keywords("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true");
const ORDERINGS = keywords("unordered monotonic acquire release acq_rel seq_cst");
const ATOMIC_OPS = keywords(`xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum
  uinc_wrap udec_wrap usub_cond usub_sat`);
for (const [i, word] of INT_PREDICATES.entries()) word.intPredicate = IntPredicate.Eq + i;
for (const [i, word] of FLOAT_PREDICATES.entries()) word.floatPredicate = FloatPredicate.False + i;
for (const [i, word] of ORDERINGS.entries()) word.ordering = Ordering.Unordered + i;
for (const [i, word] of ATOMIC_OPS.entries()) word.atomicOp = AtomicOp.Xchg + i;

const ROLES: [Role, string][] = [
  [
    Role.Linkage,
    "private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external",
  ],
  [Role.Visibility, "default hidden protected"],
  [
    Role.Convention,
    `ccc fastcc coldcc tailcc preserve_mostcc preserve_allcc preserve_nonecc swiftcc swifttailcc ghccc anyregcc
    cxx_fast_tlscc spir_func spir_kernel ptx_kernel ptx_device amdgpu_kernel amdgpu_vs amdgpu_ls amdgpu_hs amdgpu_es
    amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_gfx amdgpu_gfx_whole_wave amdgpu_cs_chain amdgpu_cs_chain_preserve`,
  ],
  [
    Role.Ignored,
    `dso_preemptable dllimport dllexport unnamed_addr local_unnamed_addr no_sanitize_address
    no_sanitize_hwaddress sanitize_address_dyninit`,
  ],
  [Role.TypeAttribute, "byval byref sret inalloca preallocated elementtype"],
  [
    Role.Attribute,
    `align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin captures cold convergent
    coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind dereferenceable
    dereferenceable_or_null disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable immarg
    inaccessiblemem_or_argmemonly inaccessiblememonly initializes inlinehint inreg jumptable memory minsize
    mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison
    nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull
    noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine range readnone readonly returned
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    shadowcallstack signext skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp
    swiftasync swifterror swiftself uwtable vscale_range willreturn writable writeonly zeroext`,
  ],
];
for (const [role, list] of ROLES) for (const word of keywords(list)) word.role = role;
