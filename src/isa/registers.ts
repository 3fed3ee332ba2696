// How each chip numbers and names the operands whose `Reg` codes are the same everywhere.
import { type Chip, type ChipRange, inRange } from "./chips.ts";
import { isInlineConstant } from "./constants.ts";
import { Kind } from "./opcode.ts";
import { Reg } from "./operand.ts";

/** Bits of a hardware number above the nine of a source field. */
export const ACCUMULATOR_BIT = 1 << 9;
export const SCALAR_BIT = 1 << 10;
export const VECTOR_BIT = 1 << 8;

const CODES = 2048;

/** Name, code, whether it is a pair with `_lo` and `_hi` halves, the chips that have it, and its number there. */
const SPECIAL_REGISTERS: [string, Reg, boolean, ChipRange, number][] = [
  ["vcc", Reg.VccLo, true, "6-", 106],
  ["exec", Reg.ExecLo, true, "6-", 126],
  ["flat_scratch", Reg.FlatScratchLo, true, "7", 104],
  ["flat_scratch", Reg.FlatScratchLo, true, "8-9", 102],
  ["xnack_mask", Reg.XnackMaskLo, true, "801,810-9", 104],
  ["tba", Reg.TbaLo, true, "6-8", 108],
  ["tma", Reg.TmaLo, true, "6-8", 110],
  ["m0", Reg.M0, false, "6-10", 124],
  ["m0", Reg.M0, false, "11-", 125],
  ["null", Reg.Null, false, "10", 125],
  ["null", Reg.Null, false, "11-", 124],
  ["src_flat_scratch_base_lo", Reg.FlatScratchBaseLo, false, "1250", 230],
  ["src_flat_scratch_base_hi", Reg.FlatScratchBaseHi, false, "1250", 231],
  ["src_shared_base", Reg.SharedBase, false, "9-", 235],
  ["src_shared_limit", Reg.SharedLimit, false, "9-", 236],
  ["src_private_base", Reg.PrivateBase, false, "9-", 237],
  ["src_private_limit", Reg.PrivateLimit, false, "9-", 238],
  ["src_pops_exiting_wave_id", Reg.PopsExitingWaveId, false, "9-10", 239],
  ["src_vccz", Reg.Vccz, false, "6-10", 251],
  ["src_execz", Reg.Execz, false, "6-10", 252],
  ["src_scc", Reg.Scc, false, "6-", 253],
  ["src_lds_direct", Reg.LdsDirect, false, "6-120", 254],
];

export interface SpecialRegister {
  code: number;
  /** 0 where it is as wide as the operand needs. */
  dwords: number;
}

const specialsByName = new Map<string, SpecialRegister>();
const singleNames: string[] = [];
const pairNames: string[] = [];
for (const [name, code, isPair] of SPECIAL_REGISTERS) {
  pairNames[code] = name;
  singleNames[code] = isPair ? `${name}_lo` : name;
  specialsByName.set(name, { code, dwords: isPair ? 2 : code === Reg.M0 ? 1 : 0 });
  if (name.startsWith("src_")) specialsByName.set(name.slice(4), { code, dwords: 0 });
  if (!isPair) continue;
  singleNames[code + 1] = `${name}_hi`;
  specialsByName.set(`${name}_lo`, { code, dwords: 1 });
  specialsByName.set(`${name}_hi`, { code: code + 1, dwords: 1 });
}

export const specialRegister = (name: string): SpecialRegister | undefined => specialsByName.get(name);

/** Such as `v[4:7]` or `vcc_lo`. */
export function registerName(code: number, dwords: number): string {
  if (code >= Reg.V0 && code < Reg.A0) return numbered("v", code - Reg.V0, dwords);
  if (code < Reg.VccLo) return numbered("s", code, dwords);
  if (code >= Reg.Ttmp0 && code < Reg.M0) return numbered("ttmp", code - Reg.Ttmp0, dwords);
  if (code >= Reg.A0 && code < Reg.FlatScratchLo) return numbered("a", code - Reg.A0, dwords);
  return (dwords > 1 ? pairNames[code] : undefined) ?? singleNames[code];
}

const numbered = (prefix: string, first: number, dwords: number): string =>
  dwords > 1 ? `${prefix}[${first}:${first + dwords - 1}]` : prefix + first;

/** The `Kind` of each `Reg` code. */
export const KIND_OF = new Uint8Array(CODES).fill(Kind.Sgpr);
KIND_OF.fill(Kind.Vgpr, Reg.V0, Reg.A0).fill(Kind.Agpr, Reg.A0, Reg.FlatScratchLo);
for (let code = Reg.Zero; code < Reg.V0; code++) if (isInlineConstant(code)) KIND_OF[code] = Kind.Constant;
KIND_OF[Reg.Literal] = KIND_OF[Reg.Literal64] = Kind.Literal;
KIND_OF[Reg.LdsDirect] = Kind.LdsDirect;

/** By a `Kind`'s bit. */
export const KIND_NAMES = ["an SGPR", "a VGPR", "an AGPR", "an inline constant", "a literal", "src_lds_direct"];

/** One chip's numbers for operands. */
class RegisterNumbers {
  /** By `Reg` code; -1 for what the chip lacks. */
  readonly numbers = new Int16Array(CODES).fill(-1);
  /** The `Reg` code of each scalar number, or -1. */
  readonly codes = new Int16Array(256).fill(-1);

  constructor(chip: Chip) {
    const { generation } = chip;
    this.addScalars(Reg.S0, 0, generation >= 10 ? 106 : generation >= 8 ? 102 : 104);
    this.addScalars(Reg.Ttmp0, generation >= 9 ? 108 : 112, generation >= 9 ? 16 : 12);
    this.addScalars(Reg.Zero, Reg.Zero, 81);
    this.addScalars(Reg.Half, Reg.Half, generation >= 8 ? 9 : 8);
    this.addScalars(Reg.Literal, 255, 1);
    if (inRange(chip, "1250")) this.addScalars(Reg.Literal64, 254, 1);
    for (const [, code, isPair, chips, number] of SPECIAL_REGISTERS) {
      if (inRange(chip, chips)) this.addScalars(code, number, isPair ? 2 : 1);
    }
    const hasAgprs = inRange(chip, "908-94");
    for (let index = 0; index < 256; index++) {
      this.numbers[Reg.V0 + index] = VECTOR_BIT | index;
      if (hasAgprs) this.numbers[Reg.A0 + index] = ACCUMULATOR_BIT | VECTOR_BIT | index;
    }
  }

  private addScalars(code: number, number: number, count: number): void {
    for (let index = 0; index < count; index++) {
      this.numbers[code + index] = SCALAR_BIT | (number + index);
      this.codes[number + index] = code + index;
    }
  }
}

const numberings: RegisterNumbers[] = [];

export function registerNumbers(chip: Chip): RegisterNumbers {
  numberings[chip.index] ??= new RegisterNumbers(chip);
  return numberings[chip.index];
}
