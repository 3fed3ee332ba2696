// Masks, shifts and ors that only move whole bytes of two dwords around are one `v_perm`.
import { Feature } from "../../isa/features.ts";
import { Bank, type Inst, type Temp } from "../mir.ts";
import { V } from "../mnemonics.ts";
import { become, type Peephole, type Row, soleFeeder } from "./rewriting.ts";

/** A byte of a dword, or null for zero. */
type Byte = { source: Temp; index: number } | null;

interface Bytes {
  bytes: Byte[];
  /** How many instructions were looked through. */
  folded: number;
}

const PLACES = [0, 1, 2, 3];
const DEEPEST = 3;
/** In a selector. */
const ZERO_BYTE = 0x0c;

const whole = (source: Temp): Bytes => ({
  bytes: PLACES.map((index) => (8 * index < source.width ? { source, index } : null)),
  folded: 0,
});

/** A constant number of bits as bytes, or -1. */
const inBytes = ({ bank, low }: Temp): number => (bank === Bank.Constant && (low & ~24) === 0 ? low >> 3 : -1);

const byteOf = (bits: number, index: number): number => (bits >>> (8 * index)) & 0xff;

const masksBytes = ({ bank, low }: Temp): boolean =>
  bank === Bank.Constant && PLACES.every((index) => byteOf(low, index) % 0xff === 0);

/** Each byte of the result is the one that `pick` names for its place; outside 0 to 3, zero. */
const moved = ({ bytes, folded }: Bytes, pick: (place: number) => number): Bytes => ({
  bytes: PLACES.map((place) => bytes[pick(place)] ?? null),
  folded: folded + 1,
});

function joined(x: Bytes, y: Bytes): Bytes | null {
  if (PLACES.some((place) => x.bytes[place] !== null && y.bytes[place] !== null)) return null;
  return { bytes: PLACES.map((place) => x.bytes[place] ?? y.bytes[place]), folded: x.folded + y.folded };
}

function bytesOf(user: Inst, slot: number, depth: number): Bytes {
  const def = depth > 0 ? soleFeeder(user, slot) : null;
  return (def?.modifiers === 0 ? bytesMadeBy(def, depth - 1) : null) ?? whole(user.args[slot]);
}

function bytesMadeBy(def: Inst, depth: number): Bytes | null {
  const { args } = def;
  switch (def.opcode.id) {
    case V.and_b32:
      return masksBytes(args[1])
        ? moved(bytesOf(def, 0, depth), (place) => (byteOf(args[1].low, place) ? place : -1))
        : null;
    case V.lshlrev_b32:
      return inBytes(args[0]) < 0 ? null : moved(bytesOf(def, 1, depth), (place) => place - inBytes(args[0]));
    case V.lshrrev_b32:
      return inBytes(args[0]) < 0 ? null : moved(bytesOf(def, 1, depth), (place) => place + inBytes(args[0]));
    case V.bfe_u32:
      if (inBytes(args[1]) < 0 || inBytes(args[2]) < 0) return null;
      return moved(bytesOf(def, 0, depth), (place) => (place < inBytes(args[2]) ? place + inBytes(args[1]) : -1));
    case V.perm_b32: {
      const picks = PLACES.map((place) => byteOf(args[2].low, place));
      if (args[2].bank !== Bank.Constant || picks.some((pick) => pick > 7 && pick !== ZERO_BYTE)) return null;
      const all = [...whole(args[1]).bytes, ...whole(args[0]).bytes];
      return { bytes: picks.map((pick) => all[pick] ?? null), folded: 1 };
    }
    default:
      return null;
  }
}

const BYTE_MOVES = new Set([V.and_b32, V.lshlrev_b32, V.lshrrev_b32, V.bfe_u32, V.perm_b32]);

const movesBytes = (inst: Inst, slot: number): boolean => BYTE_MOVES.has(soleFeeder(inst, slot)?.opcode.id ?? -1);

/** How far to look into each operand. Where that finds three sources, a shallower look may find two. */
const DEPTHS = [
  [DEEPEST, DEEPEST],
  [0, DEEPEST],
  [DEEPEST, 0],
];

const permute: Peephole = (fn, inst) => {
  if (!movesBytes(inst, 0) && !movesBytes(inst, 1)) return false;
  // One of them fuses with the `or` anyway, and a selector may need a move.
  const fewest = fn.target.has(Feature.Vop3Literal) ? 2 : 3;
  for (const [first, second] of DEPTHS) {
    const all = joined(bytesOf(inst, 0, first), bytesOf(inst, 1, second));
    if (all === null || all.folded < fewest) continue;
    const sources = [...new Set(all.bytes.flatMap((byte) => byte?.source ?? []))];
    if (sources.length === 0 || sources.length > 2 || sources.some(({ bank }) => bank !== Bank.Vector)) continue;
    const picks = all.bytes.map((byte) => (byte === null ? ZERO_BYTE : byte.index + 4 * sources.indexOf(byte.source)));
    const selector = picks.reduce((bits, pick, place) => bits | (pick << (8 * place)));
    return become(fn, inst, V.perm_b32, [sources[sources.length - 1], sources[0], fn.constant(selector)]);
  }
  return false;
};

export const PERMUTE_PEEPHOLES: Row[] = [[V.or_b32, permute]];
