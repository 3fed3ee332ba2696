// The fields of a wave's mode register that change what instructions do.
import { BitField } from "./controls.ts";

export const MODE = {
  rounding32: new BitField(0, 2),
  rounding16And64: new BitField(2, 2),
  /** Of each pair, the lower bit keeps denormal inputs and the upper denormal results. */
  denormals32: new BitField(4, 2),
  denormals16And64: new BitField(6, 2),
  dx10Clamp: new BitField(8, 1),
  ieee: new BitField(9, 1),
  /** On gfx1250: the top two bits of the number of the destination, then of each source. */
  vgprBanks: new BitField(12, 8),
  /** An f16 result that overflows becomes the largest finite value. */
  saturatesF16: new BitField(23, 1),
  /** On gfx8 and gfx9: m0 is added to the numbers of some vector operands. */
  indexesVgprs: new BitField(27, 1),
};

export const ROUNDING_MODES = new BitField(0, 4);
export const DENORMAL_MODES = new BitField(4, 4);
