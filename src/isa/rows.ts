// Turns a row of the instruction table into an `Opcode`. tables/README.md describes the columns.
import { inRange } from "./chips.ts";
import { is16Bit } from "./constants.ts";
import { Feature } from "./features.ts";
import { Modifier } from "./instruction.ts";
import { DataType, Format, Kind, type Mnemonic, type Opcode, OpcodeFlag, type OperandInfo } from "./opcode.ts";
import type { Target } from "./target.ts";

export interface Placement {
  row: string;
  format: Format;
  code: number;
  spelling: string;
  onlyDual: boolean;
}

type Traits = ReadonlyMap<string, string>;
type Slots = (OperandInfo | null)[];

const TYPES: Record<string, [DataType, dwords: number]> = {
  b16: [DataType.B16, 1],
  b32: [DataType.B32, 1],
  b64: [DataType.B64, 2],
  i64: [DataType.I64, 2],
  f16: [DataType.F16, 1],
  bf16: [DataType.BF16, 1],
  f32: [DataType.F32, 1],
  f64: [DataType.F64, 2],
  pb16: [DataType.PackedB16, 1],
  pf16: [DataType.PackedF16, 1],
  pbf16: [DataType.PackedBF16, 1],
  pf32: [DataType.PackedF32, 2],
};

const KINDS: Record<string, Kind> = { s: Kind.Sgpr, v: Kind.Vgpr, a: Kind.Agpr, c: Kind.Constant, k: Kind.Literal };

const FLAGS: Record<string, number> = {
  load: OpcodeFlag.Load,
  store: OpcodeFlag.Store,
  atomic: OpcodeFlag.Load | OpcodeFlag.Store | OpcodeFlag.Atomic,
  scc: OpcodeFlag.WritesScc,
  readscc: OpcodeFlag.ReadsScc,
  readsexec: OpcodeFlag.ReadsExec,
  writesexec: OpcodeFlag.WritesExec,
  m0: OpcodeFlag.ReadsM0,
  writesm0: OpcodeFlag.WritesM0,
  branch: OpcodeFlag.Branch,
  ends: OpcodeFlag.NoFallThrough,
  trans: OpcodeFlag.Transcendental,
  matrix: OpcodeFlag.Matrix,
  dot: OpcodeFlag.Dot,
  swaps: OpcodeFlag.WritesSource,
};

/** Arithmetic, and interpolation too. */
export const runsOnVectorUnit = (format: Format): boolean => format >= Format.Vop1 && format <= Format.Vinterp;
export const isFlat = (format: Format): boolean => format >= Format.Flat && format <= Format.Scratch;
export const isBuffer = (format: Format): boolean => format === Format.Mubuf || format === Format.Mtbuf;

export const isFloat = (type: DataType): boolean =>
  type >= DataType.F16 && type <= DataType.PackedF32 && type !== DataType.PackedB16;

function info(
  type: DataType,
  dwords: number,
  kinds: number,
  implied: OperandInfo["implied"] = null,
  isHalf = false,
): OperandInfo {
  return { type, dwords, kinds, implied, isHalf };
}

const raw = (dwords: number, kinds: number): OperandInfo => info(DataType.Raw, dwords, kinds);

export function buildOpcode(id: Mnemonic, placement: Placement, target: Target): Opcode {
  const { format, code, spelling } = placement;
  const [, signature, traitWords] = placement.row.split("|");
  const traits = readTraits(traitWords, target);
  if (placement.onlyDual) traits.set("onlydual", "").set("dual", code.toString(16));
  const [resultWords, sourceWords] = signature.split("=").map(wordsOf);

  const read = (word: string, slot: string): OperandInfo | null => readOperand(word, slot, format, traits, target);
  const dst = resultWords.length > 0 ? read(resultWords[0], "d") : null;
  const sdst = resultWords.length > 1 ? read(resultWords[1], "d") : null;
  const listed = sourceWords.map((word, slot) =>
    word === "tied" ? info(dst!.type, dst!.dwords, dst!.kinds, "tied") : read(word, `${slot}`),
  );
  const sources = fillSlots(listed, format, traits, target);

  const modifiers = runsOnVectorUnit(format) ? aluModifiers(format, dst, sdst, sources, traits, target) : 0;
  const defaultModifiers = traits.has("mix") || traits.has("selectsbytes") ? 0 : modifiers & (7 * Modifier.OpSelHi);
  const flags = flagsOf(format, dst, sources, traits, target);
  const dualCode = traits.has("dual") && target.has(Feature.Vopd) ? Number.parseInt(traits.get("dual")!, 16) : -1;
  const forms = new Array(11).fill(undefined);
  return {
    id,
    name: spelling,
    format,
    flags,
    dst,
    sdst,
    sources,
    code,
    modifiers,
    defaultModifiers,
    dualCode,
    traits,
    forms,
    syncKinds: 0,
    syncTraits: 0,
  };
}

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

function readTraits(text: string, target: Target): Map<string, string> {
  const traits = new Map<string, string>();
  for (const word of wordsOf(text)) {
    const [trait, range] = word.split("@");
    const [name, value = "*"] = trait.split("=");
    if (range === undefined || inRange(target.chip, range)) traits.set(name, value);
  }
  return traits;
}

/** `slot` is a source's index, or "d" for a result. */
function readOperand(word: string, slot: string, format: Format, traits: Traits, target: Target): OperandInfo | null {
  if (word === "-") return null;
  if (word === "mask") return info(DataType.LaneMask, target.maskDwords, Kind.Sgpr);
  if (word === "vcc") return info(DataType.LaneMask, target.maskDwords, Kind.Sgpr, "vcc");

  const [, letters, typeName, inWave32, inWave64] = /^(?:([svack]+)\.?)?(p?b?[bif]\d\d)?x?(\d+)?\/?(\d+)?$/.exec(word)!;
  const [type, typeDwords] = typeName === undefined ? [DataType.Raw, 0] : TYPES[typeName];
  const dwords = Number((target.waveSize === 64 ? inWave64 : undefined) ?? inWave32 ?? typeDwords);
  const vector = runsOnVectorUnit(format);
  const usual = slot === "d" ? (vector ? "v" : "s") : vector ? "svck" : "sck";
  let kinds = 0;
  for (const letter of letters ?? usual) kinds |= KINDS[letter];

  const mayBeLds = slot === "0" && dwords === 1 && (kinds & Kind.Vgpr || traits.has("noexec"));
  if (vector && mayBeLds && format < Format.Vintrp) kinds |= Kind.LdsDirect;
  const isAddress = format === Format.Ds && slot === "0";
  if (format >= Format.Ds && kinds === Kind.Vgpr && !isAddress && target.has(Feature.UnifiedRegisterFile)) {
    kinds |= Kind.Agpr;
  }
  const mayBeHalf = target.has(Feature.True16) && vector && format !== Format.Vop3p && (kinds & Kind.Vgpr) !== 0;
  const isHalf = mayBeHalf && (traits.get("halves")?.includes(slot) ?? is16Bit(type));
  return info(type, dwords, kinds, kinds === Kind.Literal ? "literal" : null, isHalf);
}

/** Adds the slots that a memory format gives all its operations. */
function fillSlots(listed: Slots, format: Format, traits: Traits, target: Target): Slots {
  const [first = null, second = null, third = null] = listed;
  if (format === Format.Smem || format === Format.Ds) return [first, second, third];
  if (format === Format.Image) return traits.has("tensor") ? listed : [first, second, third, raw(0, Kind.Vgpr)];
  if (!isFlat(format) && !isBuffer(format)) return listed;

  const addressed = !traits.has("noaddress");
  const vaddr = addressed && !traits.has("novaddr") ? raw(0, Kind.Vgpr) : null;
  if (isFlat(format)) {
    const hasBase = addressed && (format !== Format.Flat || target.has(Feature.FlatScalarBase));
    return [vaddr, hasBase ? raw(format === Format.Scratch ? 1 : 2, Kind.Sgpr) : null, first];
  }
  if (!addressed) return [null, null, null, null];
  const soffset = info(DataType.B32, 1, Kind.Sgpr | (target.has(Feature.RestrictedSoffset) ? 0 : Kind.Constant));
  return [vaddr, raw(4, Kind.Sgpr), soffset, first];
}

function flagsOf(format: Format, dst: OperandInfo | null, sources: Slots, traits: Traits, target: Target): number {
  let flags = 0;
  for (const trait of traits.keys()) flags |= FLAGS[trait] ?? 0;
  if (format >= Format.Vop1 && !traits.has("noexec") && !traits.has("tensor")) flags |= OpcodeFlag.ReadsExec;
  if (format === Format.Ds && flags & (OpcodeFlag.Load | OpcodeFlag.Store) && target.has(Feature.DsNeedsM0)) {
    flags |= OpcodeFlag.ReadsM0;
  }
  const hasOneDataField = format === Format.Smem || format === Format.Image || isBuffer(format);
  if (sources.some((source) => source?.implied === "tied") || (hasOneDataField && traits.has("atomic"))) {
    flags |= OpcodeFlag.TiedDestination;
  }
  if ([dst, ...sources].some((each) => each?.type === DataType.F64)) flags |= OpcodeFlag.Double;
  return flags;
}

/** Slots such as "02d" as bits, with the result's as the fourth. */
function slotBits(slots: string): number {
  let bits = 0;
  for (const slot of slots) bits |= slot === "d" ? 8 : 1 << Number(slot);
  return bits;
}

function aluModifiers(
  format: Format,
  dst: OperandInfo | null,
  sdst: OperandInfo | null,
  sources: Slots,
  traits: Traits,
  target: Target,
): number {
  let all = 0;
  let floats = 0;
  let halves = dst?.isHalf ? 8 : 0;
  sources.slice(0, 3).forEach((source, slot) => {
    if (source!.implied !== null || source!.type === DataType.LaneMask) return;
    all |= 1 << slot;
    if (isFloat(source!.type)) floats |= 1 << slot;
    if (source!.isHalf) halves |= 1 << slot;
  });
  const slotsOf = (trait: string, usual: number, whole = usual): number => {
    const value = traits.get(trait);
    return value === undefined ? usual : value === "*" ? whole : slotBits(value);
  };

  const output = (traits.has("clamp") ? Modifier.Clamp : 0) | (traits.has("omod") ? 3 * Modifier.OutputScale : 0);
  if (format === Format.Vop3p) {
    if (isMfma({ traits }, target)) return traits.has("selectsbytes") ? 3 * (Modifier.OpSel | Modifier.OpSelHi) : 0;
    const negated = slotsOf("neg", all);
    const selected = slotsOf("opsel", all) * (Modifier.OpSel | Modifier.OpSelHi);
    return output | (negated * Modifier.Neg) | (slotsOf("neghi", negated) * Modifier.Abs) | selected;
  }

  const negated = slotsOf("neg", floats);
  const absolute = sdst !== null || format === Format.Vinterp ? 0 : negated;
  let selected = slotsOf("opsel", 0, all | 8);
  if (traits.has("byte_sel") || traits.has("lane_sel") || traits.has("fi")) selected |= 3;
  if (traits.has("dst_byte_sel")) selected |= 12;
  if (traits.has("scale_sel")) selected |= 15;
  if (halves !== 0 && target.has(Feature.HalfRegisterNames)) {
    const everySlot = !traits.has("dot") && !traits.has("byte_sel") && sources[2]?.type !== DataType.LaneMask;
    selected |= everySlot ? all | (format === Format.Vopc ? 0 : 8) : halves;
  }
  return output | (negated * Modifier.Neg) | (absolute * Modifier.Abs) | (selected * Modifier.OpSel);
}

export const isMfma = (opcode: Pick<Opcode, "traits">, target: Target): boolean =>
  opcode.traits.has("matrix") && target.has(Feature.Agprs);
