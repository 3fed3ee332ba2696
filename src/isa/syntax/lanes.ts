// The text of what moves data between or within lanes: DPP, SDWA and ds_swizzle.

import { hex } from "../../numbers.ts";
import { type ChipRange, inRange } from "../chips.ts";
import { DPP, DPP8, DppPattern, SDWA, SdwaSelect, SdwaUnused } from "../controls.ts";
import { Format, type Opcode } from "../opcode.ts";
import type { Target } from "../target.ts";
import { choice, inControl, inImmediate, numbered, type Option, valued } from "./parts.ts";
import type { Scanner } from "./scanner.ts";

/** Name, the first pattern, its argument and the last one's (-1 for none), and the chips. */
const PATTERNS: [string, DppPattern, number, number, ChipRange][] = [
  ["row_shl", DppPattern.RowShl + 1, 1, 15, "8-"],
  ["row_shr", DppPattern.RowShr + 1, 1, 15, "8-"],
  ["row_ror", DppPattern.RowRor + 1, 1, 15, "8-"],
  ["wave_shl", DppPattern.WaveShl1, 1, 1, "8-9"],
  ["wave_rol", DppPattern.WaveRol1, 1, 1, "8-9"],
  ["wave_shr", DppPattern.WaveShr1, 1, 1, "8-9"],
  ["wave_ror", DppPattern.WaveRor1, 1, 1, "8-9"],
  ["row_mirror", DppPattern.RowMirror, -1, -1, "8-"],
  ["row_half_mirror", DppPattern.RowHalfMirror, -1, -1, "8-"],
  ["row_bcast", DppPattern.RowBcast15, 15, 15, "8-9"],
  ["row_bcast", DppPattern.RowBcast31, 31, 31, "8-9"],
  ["row_newbcast", DppPattern.RowShare, 0, 15, "90a-9"],
  ["row_share", DppPattern.RowShare, 0, 15, "10-"],
  ["row_xmask", DppPattern.RowXmask, 0, 15, "10-"],
];

export const DPP_PATTERN_NAMES = ["quad_perm", ...new Set(PATTERNS.map(([name]) => name))];

const findPattern = (pattern: number, target: Target): (typeof PATTERNS)[number] | undefined =>
  PATTERNS.find(
    ([, first, min, max, chips]) => pattern >= first && pattern <= first + max - min && inRange(target.chip, chips),
  );

export const isDppPattern = (pattern: number, target: Target): boolean =>
  pattern < DppPattern.RowShl || findPattern(pattern, target) !== undefined;

const unpackLanes = (bits: number, count: number, width: number): string =>
  Array.from({ length: count }, (_, lane) => (bits >> (lane * width)) & ((1 << width) - 1)).join(",");

const packLanes = (lanes: number[], width: number): number =>
  lanes.reduce((bits, source, lane) => bits | (source << (lane * width)), 0);

function parsePattern(scanner: Scanner, name: string, target: Target): number {
  const start = scanner.position;
  const rows = PATTERNS.filter((row) => row[0] === name && inRange(target.chip, row[4]));
  if (rows[0]?.[2] === -1) return rows[0][1];
  scanner.expect(":");
  if (name === "quad_perm") return packLanes(scanner.list(3, 4), 2);
  if (rows.length === 0) scanner.fail(`${target.chip.name} has no ${name}`, start - name.length);
  const argument = scanner.integer(rows[0][2], rows.at(-1)![3]);
  const [, first, min] =
    rows.find((row) => argument >= row[2] && argument <= row[3]) ?? scanner.fail("expected 15 or 31", start);
  return first + argument - min;
}

export function dpp16Options(target: Target): Option[] {
  const pattern: Option = {
    names: DPP_PATTERN_NAMES,
    print(inst) {
      const value = DPP.pattern.get(inst.control);
      if (value < DppPattern.RowShl) return ` quad_perm:[${unpackLanes(value, 4, 2)}]`;
      const [name, first, min] = findPattern(value, target)!;
      return min < 0 ? ` ${name}` : ` ${name}:${value - first + min}`;
    },
    parse(scanner, inst, name) {
      inst.control = DPP.pattern.set(inst.control, parsePattern(scanner, name, target));
    },
    isRequired: true,
  };
  const mask = { usual: 15, always: true, format: hex };
  // For old assembly's sake, bound_ctrl:0 means the same as bound_ctrl:1.
  const bound = valued("bound_ctrl", inControl(DPP.boundControl), (scanner) => scanner.integer(0, 1) | 1, {});
  const options = [
    pattern,
    numbered("row_mask", inControl(DPP.rowMask), mask),
    numbered("bank_mask", inControl(DPP.bankMask), mask),
    bound,
  ];
  return target.generation >= 10 ? [...options, numbered("fi", inControl(DPP.fetchInactive))] : options;
}

export function dpp8Options(): Option[] {
  const style = { always: true, format: (lanes: number) => `[${unpackLanes(lanes, 8, 3)}]` };
  const lanes = valued("dpp8", inControl(DPP8.lanes), (scanner) => packLanes(scanner.list(7, 8), 3), style);
  return [lanes, numbered("fi", inControl(DPP8.fetchInactive))];
}

const SELECTS = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
const UNUSED = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];

export function sdwaOptions(opcode: Opcode): Option[] {
  const whole = { usual: SdwaSelect.Dword, always: true };
  const options: Option[] = [];
  if (opcode.format !== Format.Vopc && !opcode.traits.has("nodstsel")) {
    options.push(choice("dst_sel", inControl(SDWA.dstSelect), SELECTS, whole));
    options.push(choice("dst_unused", inControl(SDWA.dstUnused), UNUSED, { usual: SdwaUnused.Preserve, always: true }));
  }
  options.push(choice("src0_sel", inControl(SDWA.src0Select), SELECTS, whole));
  if (opcode.format !== Format.Vop1) options.push(choice("src1_sel", inControl(SDWA.src1Select), SELECTS, whole));
  return options;
}

const QUAD_PERM = 0x8000;
const ROTATE = 0xc000;
const FFT = 0xe000;
const SWIZZLES = ["QUAD_PERM", "BITMASK_PERM", "SWAP", "REVERSE", "BROADCAST", "FFT", "ROTATE"];

const isPowerOfTwo = (value: number): boolean => value > 0 && (value & (value - 1)) === 0;
/** Each lane reads lane `((lane & and) | or) ^ xor`. */
const bitmaskSwizzle = (and: number, or: number, xor: number): number => and | (or << 5) | (xor << 10);

function printSwizzle(offset: number, target: Target): string {
  if (offset >= ROTATE && target.generation >= 9) {
    return offset >= FFT
      ? `swizzle(FFT,${offset & 31})`
      : `swizzle(ROTATE,${(offset >> 10) & 1},${(offset >> 5) & 31})`;
  }
  if (offset >= QUAD_PERM)
    return offset <= QUAD_PERM + 255 ? `swizzle(QUAD_PERM,${unpackLanes(offset, 4, 2)})` : `${offset}`;
  const [and, or, xor] = [offset & 31, (offset >> 5) & 31, offset >> 10];
  if (and === 31 && or === 0 && isPowerOfTwo(xor)) return `swizzle(SWAP,${xor})`;
  if (and === 31 && or === 0 && xor > 0 && isPowerOfTwo(xor + 1)) return `swizzle(REVERSE,${xor + 1})`;
  const group = 32 - and;
  if (group > 1 && isPowerOfTwo(group) && or < group && xor === 0) return `swizzle(BROADCAST,${group},${or})`;
  const letters = [16, 8, 4, 2, 1].map((bit) => (and & ~or & bit ? "pi" : or & bit ? "10" : "01")[xor & bit ? 1 : 0]);
  return `swizzle(BITMASK_PERM,"${letters.join("")}")`;
}

function parseSwizzle(scanner: Scanner, target: Target): number {
  const next = (min: number, max: number): number => {
    scanner.expect(",");
    return scanner.integer(min, max);
  };
  const group = (min: number, max: number): number => {
    const size = next(min, max);
    return isPowerOfTwo(size) ? size : scanner.fail("the group's size must be a power of two");
  };
  switch (SWIZZLES[scanner.oneOf(SWIZZLES.slice(0, target.generation >= 9 ? 7 : 5))]) {
    case "QUAD_PERM":
      return QUAD_PERM | packLanes([next(0, 3), next(0, 3), next(0, 3), next(0, 3)], 2);
    case "SWAP":
      return bitmaskSwizzle(31, 0, group(1, 16));
    case "REVERSE":
      return bitmaskSwizzle(31, 0, group(2, 32) - 1);
    case "BROADCAST": {
      const size = group(2, 32);
      return bitmaskSwizzle(32 - size, next(0, size - 1), 0);
    }
    case "FFT":
      return FFT | next(0, 31);
    case "ROTATE":
      return ROTATE | (next(0, 1) << 10) | (next(0, 31) << 5);
    default: {
      scanner.expect(",");
      const [quoted, letters] =
        scanner.peek(/"([01pi]{5})"/y) ?? scanner.fail("expected five of 0, 1, p and i, in quotes");
      scanner.eat(quoted);
      const mask = (set: string): number =>
        packLanes(
          [...letters].reverse().map((letter) => Number(set.includes(letter))),
          1,
        );
      return bitmaskSwizzle(mask("pi"), mask("1"), mask("i"));
    }
  }
}

export function swizzleOption(target: Target): Option {
  const read = (scanner: Scanner): number => {
    if (!scanner.eatCall("swizzle")) return scanner.integer(0, 0xffff);
    const offset = parseSwizzle(scanner, target);
    scanner.expect(")");
    return offset;
  };
  return valued("offset", inImmediate(0, 16), read, { format: (offset) => printSwizzle(offset, target) });
}
