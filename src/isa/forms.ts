// One operation in one encoding: which bits go where, and which operands and modifiers it can hold.
import { is16Bit } from "./constants.ts";
import { Feature } from "./features.ts";
import { Encoding, Modifier } from "./instruction.ts";
import {
  DualForm,
  FIELDS,
  isWide,
  layoutOf,
  Slot,
  SPACES,
  type Space,
  usesSampleEncoding,
  vop3Base,
  writesOnlyExec,
} from "./layouts.ts";
import { DataType, Format, Kind, type Opcode, type OperandInfo } from "./opcode.ts";
import { registerNumbers } from "./registers.ts";
import { runsOnVectorUnit } from "./rows.ts";
import type { Syntax } from "./syntax/parts.ts";
import type { Target } from "./target.ts";

/** `mask` of the bits of a `Slot` from `shift` up lie at `position`. */
export interface Move {
  readonly slot: number;
  readonly shift: number;
  readonly mask: number;
  readonly position: number;
}

/** One number for all of a move, since encoding reads several for each instruction. */
const packMove = (slot: number, { shift, mask, position }: Move): number =>
  position | (shift << 8) | (Math.clz32(mask) << 13) | (slot << 18);
export const positionOf = (move: number): number => move & 255;
export const shiftOf = (move: number): number => (move >> 8) & 31;
export const maskOf = (move: number): number => ~(-1 << (32 - ((move >> 13) & 31)));
export const sourceOf = (move: number): Slot => move >> 18;

/** The slot of constant bits, whose value is the move's mask. */
const CONSTANT = -1;

/** The longest instruction without its literal: an image operation with thirteen addresses. */
export const MAX_DWORDS = 5;

/** What the forms with one layout and alike operands share. */
type Fields = Pick<Form, "template" | "moves" | "plainMoves" | "held">;

export class Form {
  /** Without a literal or an image's further addresses. */
  dwords = 1;
  /** The constant bits and the opcode. */
  readonly template: number[];
  /** A `Move` for each field, packed by `packMove`. */
  readonly moves: readonly number[];
  /** The moves from here on are of modifiers and controls, which most instructions have none of. */
  readonly plainMoves: number;
  /** By `Slot`, the bits that some field holds. */
  readonly held: readonly number[];
  /** The length of `held`. */
  readonly slots: number;
  /** The `Modifier`s or `MemoryModifier`s that it can hold. */
  modifiers = 0;
  /** The `Kind`s that each source can be. */
  readonly kinds: number[] = [];
  /** Its lane masks have no field, and are vcc. */
  impliesVcc = false;
  /** Its result has no field, and is exec. */
  impliesExec = false;
  /** Operands that reach only v0 to v127, because their top bit picks a half: a bit a source, then 8 for the result. */
  halves = 0;
  /** Sources whose upper half only a VGPR's name can pick, as bits. */
  namedHalves = 0;
  /** How many different scalars it may read. */
  scalarLimit = 0;
  /** 64-bit DPP, whose only pattern is `row_newbcast`. */
  onlyBroadcasts = false;
  /** Packed f32 math that reads one dword of an SGPR pair. */
  scalarsAreNarrow = false;
  readonly numbers: Int16Array;
  /** `syntaxOf` fills it. */
  syntax: Syntax | null = null;

  constructor({ template, moves, plainMoves, held }: Fields, target: Target) {
    this.template = template.slice();
    this.moves = moves;
    this.plainMoves = plainMoves;
    this.held = held;
    this.slots = held.length;
    this.numbers = registerNumbers(target.chip).numbers;
  }
}

const parsedLayouts = new Map<string, Move[]>();

export function parseLayout(layout: string): Move[] {
  let moves = parsedLayouts.get(layout);
  if (moves === undefined) {
    moves = (layout.match(/\S+/g) ?? []).map((word) => {
      const [, equals, name, shift = 0, width, position] = /^(=?)(\w+)(?:>>(\d+))?(?::(\d+))?@(\d+)$/.exec(word)!;
      if (equals) return { slot: CONSTANT, shift: 0, mask: Number.parseInt(name, 16), position: Number(position) };
      const [slot, lowest, usualWidth] = FIELDS[name];
      const mask = (1 << Number(width ?? usualWidth)) - 1;
      return { slot, shift: lowest + Number(shift), mask, position: Number(position) };
    });
    parsedLayouts.set(layout, moves);
  }
  return moves;
}

/** Null where the operation has no such encoding. `encoding` is an `Encoding` or a `DualForm`. */
export function formOf(opcode: Opcode, encoding: number, target: Target): Form | null {
  const known = opcode.forms[encoding];
  if (known !== undefined) return known;
  const form = hasEncoding(opcode, encoding, target) ? buildForm(opcode, encoding, target) : null;
  opcode.forms[encoding] = form;
  return form;
}

export const hasShortForm = (opcode: Opcode): boolean =>
  (opcode.format >= Format.Vop1 && opcode.format <= Format.Vopc) || opcode.format === Format.Vintrp;

function hasEncoding(opcode: Opcode, encoding: number, target: Target): boolean {
  const { format, traits } = opcode;
  if (encoding >= DualForm.X) return hasDualForm(opcode, encoding, target);
  if (traits.has("onlydual")) return false;
  if (encoding === Encoding.Short) return true;
  if (!runsOnVectorUnit(format) || (isWide(encoding) && traits.has("novop3") && hasShortForm(opcode))) return false;
  if (encoding === Encoding.Vop3) return true;

  const isNarrow = [opcode.dst, ...opcode.sources].every(
    (each) => each === null || each.dwords === 1 || each.type === DataType.LaneMask,
  );
  const isShort = format <= Format.Vopc;
  if (encoding === Encoding.Sdwa)
    return isShort && (isNarrow || traits.has("nodstsel")) && target.has(Feature.Sdwa) && !traits.has("nosdwa");
  if (!target.has(Feature.Dpp) || traits.has("nodpp") || format > Format.Vop3p || traits.has("attribute")) return false;
  if (!traits.has("dpp") && (!isNarrow || format === Format.Vop3p)) return false;
  if (isWide(encoding)) return target.has(Feature.Vop3Dpp);
  if (!isShort || (format === Format.Vopc && !target.has(Feature.Vop3Dpp))) return false;
  return encoding === Encoding.Dpp16 || target.has(Feature.Dpp8);
}

function hasDualForm(opcode: Opcode, form: DualForm, target: Target): boolean {
  const code = opcode.dualCode;
  if (code < 0 || target.waveSize !== 32) return false;
  const isBitop = opcode.traits.has("bitop3");
  if (form === DualForm.X) return code < 16;
  if (form === DualForm.Y) return code < 32 && opcode.format !== Format.Vop3 && !isBitop;
  if (!target.has(Feature.Vopd3) || opcode.sources.some((source) => source?.implied === "literal")) return false;
  return form === DualForm.WideY ? code < 32 : !isBitop && code !== 23 && code !== 24;
}

function buildForm(opcode: Opcode, encoding: number, target: Target): Form {
  const layout = layoutOf(opcode, encoding, target);
  const form = new Form(fieldsOf(layout, opcode), target);
  if (encoding < DualForm.X) {
    const widened = isWide(encoding) && hasShortForm(opcode);
    const [, , , bits, , op, dwords] = spaceOf(widened ? Format.Vop3 : opcode.format, opcode, target);
    const code = opcode.code + (widened ? vop3Base(opcode.format, target.generation) : 0);
    form.template[0] |= bits;
    form.dwords = opcode.traits.has("prefix") ? 4 : dwords + Number(encoding >= Encoding.Sdwa);
    putCode(form, opcode.traits.has("prefix") ? layout : op, code);
  } else {
    form.dwords = encoding >= DualForm.WideX ? 3 : 2;
    putCode(form, layout, opcode.dualCode);
  }
  form.modifiers = form.held[Slot.Modifiers];
  for (const source of opcode.sources) form.kinds.push(source?.kinds ?? 0);
  if (runsOnVectorUnit(opcode.format)) restrictVectorForm(form, opcode, encoding, target);
  return form;
}

function spaceOf(format: Format, opcode: Opcode, { generation }: Target): Space {
  const fits = (space: Space): boolean => space[0] === format && generation >= space[1] && generation <= space[2];
  return (format === Format.Image && usesSampleEncoding(opcode) ? SPACES.findLast(fits) : SPACES.find(fits))!;
}

function putCode({ template }: Form, layout: string, code: number): void {
  for (const { slot, shift, mask, position } of parseLayout(layout)) {
    if (slot === Slot.Op) template[position >> 5] |= ((code >> shift) & mask) << (position & 31);
  }
}

const hasField = (source: OperandInfo | null): boolean => source !== null && source.implied === null;

const knownFields = new Map<string, Fields>();

function fieldsOf(layout: string, opcode: Opcode): Fields {
  const sources = opcode.sources.reduce((bits, source) => 2 * bits + Number(hasField(source)), 1);
  const key = `${opcode.format} ${opcode.dst === null} ${sources} ${layout}`;
  if (!knownFields.has(key)) knownFields.set(key, placeFields(layout, opcode));
  return knownFields.get(key)!;
}

function placeFields(layout: string, opcode: Opcode): Fields {
  const template = [0, 0, 0, 0, 0];
  const moves: number[] = [];
  const optional: number[] = [];
  const held: number[] = [];
  for (const move of parseLayout(layout)) {
    if (move.slot === CONSTANT) template[move.position >> 5] |= move.mask << (move.position & 31);
    const slot = move.slot === Slot.Op ? -1 : slotOf(move.slot, opcode);
    if (slot < 0) continue;
    (slot === Slot.Modifiers || slot === Slot.Control ? optional : moves).push(packMove(slot, move));
    while (held.length <= slot) held.push(0);
    held[slot] |= move.mask << move.shift;
  }
  while (held.length < Slot.Source0 + opcode.sources.length) held.push(0);
  const plainMoves = moves.length;
  moves.push(...optional);
  return { template, moves, plainMoves, held };
}

/** The slot that fills a field, or -1 for none. An ALU layout's `src1` is the second source that has a field. */
function slotOf(slot: number, opcode: Opcode): number {
  if (slot === Slot.Dst) return opcode.dst === null ? -1 : slot;
  if (slot < Slot.Source0) return slot;
  const index = slot - Slot.Source0;
  if (opcode.format === Format.Image && index >= opcode.sources.length) return slot;
  if (opcode.format === Format.Smem || opcode.format >= Format.Ds) return hasField(opcode.sources[index]) ? slot : -1;
  let remaining = index;
  const found = opcode.sources.findIndex((source) => hasField(source) && remaining-- === 0);
  return found < 0 ? -1 : Slot.Source0 + found;
}

function restrictVectorForm(form: Form, opcode: Opcode, encoding: number, target: Target): void {
  const isDual = encoding >= DualForm.X;
  const isShort = !isDual && hasShortForm(opcode) && !isWide(encoding);
  const isSdwa = encoding === Encoding.Sdwa;
  const isDpp = !isDual && encoding > Encoding.Sdwa;
  const hasLiteral = encoding >= DualForm.WideX || isSdwa || isDpp ? false : isShort || target.has(Feature.Vop3Literal);
  form.impliesVcc = isShort || encoding === DualForm.X || encoding === DualForm.Y;
  form.impliesExec = opcode.format === Format.Vopc && writesOnlyExec(opcode, target);
  form.onlyBroadcasts = isDpp && opcode.traits.has("dpp") && target.has(Feature.Dpp64);
  form.scalarLimit = opcode.traits.has("onescalar") ? 1 : target.constantBusWidth;

  form.scalarsAreNarrow =
    opcode.format === Format.Vop3p && opcode.dst?.type === DataType.PackedF32 && target.generation >= 12;

  opcode.sources.forEach((source, index) => {
    if (source!.implied !== null || source!.type === DataType.LaneMask) return;
    if (!isShort && is16Bit(source!.type) && !target.has(Feature.Insts16Bit)) form.kinds[index] &= ~Kind.Constant;
    if (!hasLiteral) form.kinds[index] &= ~Kind.Literal;
    // llvm-mc takes it in a pair even on chips that lack it.
    if (isSdwa || !(isDual || target.has(Feature.LdsDirectSource))) form.kinds[index] &= ~Kind.LdsDirect;
    const reachesScalars = (form.held[Slot.Source0 + index] & ~0xff) !== 0;
    const dppNeedsVgpr = isDpp && index === 1 && (!target.has(Feature.DppScalarSource1) || opcode.traits.has("mix"));
    if ((!reachesScalars || dppNeedsVgpr) && source!.kinds & Kind.Vgpr) form.kinds[index] = Kind.Vgpr;
    if (isShort && source!.isHalf) form.halves |= 1 << index;
  });
  if (isShort && opcode.dst?.isHalf) form.halves |= 8;
  form.namedHalves = opcode.sources[2]?.type === DataType.LaneMask ? 3 : form.halves;

  // SDWA clamps any result, but scales only floats.
  form.modifiers &= opcode.modifiers | (isSdwa ? Modifier.Clamp : 0);
  if (isSdwa && opcode.dst!.type <= DataType.B32) form.modifiers &= ~(3 * Modifier.OutputScale);
  // Before gfx8 the carry lies over the clamp bit, and llvm-mc drops a clamp there.
  if (opcode.sdst !== null && !isShort) form.modifiers |= opcode.modifiers & Modifier.Clamp;
  if (target.has(Feature.HalfRegisterNames)) form.modifiers |= form.halves * Modifier.OpSel;
  if (opcode.format === Format.Vop3p) form.modifiers |= 7 * Modifier.OpSelHi;
}
