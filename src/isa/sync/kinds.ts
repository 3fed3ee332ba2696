import { canonicalName, Format, type Opcode, OpcodeFlag } from "../opcode.ts";

/** Classes of instructions that the wait and hazard rules speak of, as bits. An instruction may be in several. */
export enum Kind {
  Valu = 1 << 0,
  /** A scalar ALU operation other than a SOPP. */
  Salu = 1 << 1,
  /** A SOPP. */
  Control = 1 << 2,
  Smem = 1 << 3,
  Buffer = 1 << 4,
  Image = 1 << 5,
  Flat = 1 << 6,
  /** Global or scratch. */
  Segment = 1 << 7,
  Ds = 1 << 8,
  Export = 1 << 9,
  LdsDirect = 1 << 10,

  Transcendental = 1 << 11,
  Dot = 1 << 12,
  Matrix = 1 << 13,
  Dpp = 1 << 14,
  /** readlane, readfirstlane and writelane. */
  LaneAccess = 1 << 15,
  Permlane = 1 << 16,
  DivFmas = 1 << 17,
  /** Reaches registers through an index, so its operands don't say which. */
  Indexed = 1 << 18,
  WritesExec = 1 << 19,

  /** Waits for a memory counter. */
  Wait = 1 << 20,
  /** `s_waitcnt_depctr`. */
  AluWait = 1 << 21,
  Branch = 1 << 22,
  /** A call, a return or a computed jump. */
  Transfer = 1 << 23,
  ReadsVccz = 1 << 24,
  SetReg = 1 << 25,
  GetReg = 1 << 26,
  /** Arrives at a barrier. */
  Barrier = 1 << 27,
  Message = 1 << 28,
  /** Invalidates or writes back a vector cache. */
  CacheControl = 1 << 29,

  Vmem = Buffer | Image | Flat | Segment,
  Memory = Vmem | Smem | Ds | Export | LdsDirect,
  Scalar = Salu | Control,
  Any = Valu | Scalar | Memory,
}

/** Finer facts about an operation, as bits. */
export enum Trait {
  /** It loads, stores or computes only one half of its register, whatever its modifiers. */
  LowHalf = 1 << 0,
  HighHalf = 1 << 1,
  Sampler = 1 << 2,
  Bvh = 1 << 3,
  AlwaysGds = 1 << 4,
  /** Loads into LDS rather than registers. */
  LoadsToLds = 1 << 5,
  /** Looks like a memory operation, but no counter sees it. */
  Uncounted = 1 << 6,
  /** Counted as a store though it has no data. */
  WritesBack = 1 << 7,
  /** Not a memory operation, but answers like a scalar load. */
  ScalarAnswer = 1 << 8,
  /** Must come after the loads that it orders. */
  Invalidates = 1 << 9,
}

const FORMAT_KINDS: Partial<Record<Format, Kind>> = {
  [Format.Sop1]: Kind.Salu,
  [Format.Sop2]: Kind.Salu,
  [Format.Sopk]: Kind.Salu,
  [Format.Sopc]: Kind.Salu,
  [Format.Sopp]: Kind.Control,
  [Format.Smem]: Kind.Smem,
  [Format.LdsDirect]: Kind.LdsDirect,
  [Format.Ds]: Kind.Ds,
  [Format.Flat]: Kind.Flat,
  [Format.Global]: Kind.Segment,
  [Format.Scratch]: Kind.Segment,
  [Format.Mubuf]: Kind.Buffer,
  [Format.Mtbuf]: Kind.Buffer,
  [Format.Image]: Kind.Image,
  [Format.Export]: Kind.Export,
};

const FLAG_KINDS: readonly [OpcodeFlag, Kind][] = [
  [OpcodeFlag.Transcendental, Kind.Transcendental],
  [OpcodeFlag.Dot, Kind.Dot],
  [OpcodeFlag.Branch, Kind.Branch],
];

const NAME_KINDS: readonly [RegExp, Kind][] = [
  [/^v_(mfma_(?!ld)|smfmac|wmma|swmmac)/, Kind.Matrix],
  [/^v_(read|readfirst|write)lane/, Kind.LaneAccess],
  [/^v_permlane/, Kind.Permlane],
  [/^v_div_fmas/, Kind.DivFmas],
  [/^[sv]_movrel|^v_swaprel|^s_set_gpr_idx_on/, Kind.Indexed],
  [/^s_waitcnt(_(vs|vm|exp|lgkm)cnt)?$|^s_wait_(\w+cnt|idle)$/, Kind.Wait],
  [/^s_waitcnt_depctr|^s_wait_alu/, Kind.AluWait],
  [/^s_(set_?pc|swap_?pc|call|add_pc)/, Kind.Transfer],
  [/^s_cbranch_vcc/, Kind.ReadsVccz],
  [/^s_setreg/, Kind.SetReg],
  [/^s_getreg/, Kind.GetReg],
  [/^s_barrier($|_signal)/, Kind.Barrier],
  [/^s_sendmsg/, Kind.Message],
  [/^(buffer|global)_(wb|inv|gl\d_inv)/, Kind.CacheControl],
];

const NAME_TRAITS: readonly [RegExp, Trait][] = [
  [/^(?!s_).*(load_\w*d16(_[bui]\d+|_format_x)?|store_b(8|16))$/, Trait.LowHalf],
  [/_mixlo_/, Trait.LowHalf],
  [/_d16_hi|_mixhi_/, Trait.HighHalf],
  [/^image_(sample|gather|get_lod|msaa_load)/, Trait.Sampler],
  [/^image_bvh/, Trait.Bvh],
  [/^ds_(gws|ordered_count|(add|sub)_gs_reg)/, Trait.AlwaysGds],
  [/_load_lds_/, Trait.LoadsToLds],
  [/^buffer_(wbinvl1|inv|gl\d_inv)|^ds_nop|^(global|flat)_prefetch|async|^tensor_/, Trait.Uncounted],
  [/^global_wb|^buffer_wbl2/, Trait.WritesBack],
  [/^s_(get_barrier_state|barrier_signal_isfirst|barrier_leave)/, Trait.ScalarAnswer],
  [/^buffer_(wbinvl1|gl\d_inv)/, Trait.Invalidates],
];

/** By `Mnemonic`, since many targets share a name. */
const byName = new Map<number, { kinds: number; traits: number }>();

function readName(name: string): { kinds: number; traits: number } {
  const bitsOf = (table: readonly [RegExp, number][]): number =>
    table.reduce((bits, row) => (row[0].test(name) ? bits | row[1] : bits), 0);
  return { kinds: bitsOf(NAME_KINDS), traits: bitsOf(NAME_TRAITS) };
}

function classify(opcode: Opcode): number {
  const named = byName.get(opcode.id) ?? readName(canonicalName(opcode.id));
  byName.set(opcode.id, named);
  let kinds = (FORMAT_KINDS[opcode.format] ?? Kind.Valu) | named.kinds;
  for (const row of FLAG_KINDS) if (opcode.flags & row[0]) kinds |= row[1];
  if ((kinds & Kind.Valu) === 0) kinds &= ~Kind.Transcendental;
  opcode.syncTraits = named.traits;
  opcode.syncKinds = kinds;
  return kinds;
}

/** `Kind` bits, but for `Dpp` and `WritesExec`, which depend on more than the opcode. */
export function kindsOf(opcode: Opcode): number {
  return opcode.syncKinds !== 0 ? opcode.syncKinds : classify(opcode);
}

/** `Trait` bits. */
export function traitsOf(opcode: Opcode): number {
  kindsOf(opcode);
  return opcode.syncTraits;
}
