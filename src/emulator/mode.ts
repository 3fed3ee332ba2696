import { MODE } from "../isa/mode.ts";
import type { KernelDescriptor } from "../object/descriptor.ts";

export function initialMode(descriptor: KernelDescriptor): number {
  return (
    MODE.rounding32.of(descriptor.float_round_mode_32) |
    MODE.rounding16And64.of(descriptor.float_round_mode_16_64) |
    MODE.denormals32.of(descriptor.float_denorm_mode_32) |
    MODE.denormals16And64.of(descriptor.float_denorm_mode_16_64) |
    MODE.dx10Clamp.of(descriptor.dx10_clamp) |
    MODE.ieee.of(descriptor.ieee_mode) |
    MODE.saturatesF16.of(descriptor.fp16_overflow)
  );
}

/** The bits that arithmetic depends on. */
export const FLOAT_MODE = 0x3ff | MODE.saturatesF16.of(1);
