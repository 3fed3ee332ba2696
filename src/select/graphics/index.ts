// The intrinsics of graphics, and those for buffers and images that compute kernels use too.
import type { Rule } from "../selector.ts";
import { bufferRule, selectScalarBufferLoad } from "./buffers.ts";
import { ENTRY_INTRINSICS } from "./entry.ts";
import { EXPORT_INTRINSICS } from "./exports.ts";
import { imageRule } from "./images.ts";
import { INTERPOLATION_INTRINSICS } from "./interpolation.ts";

export const GRAPHICS_INTRINSICS: Record<string, Rule> = {
  "s.buffer.load": selectScalarBufferLoad,
  ...ENTRY_INTRINSICS,
  ...EXPORT_INTRINSICS,
  ...INTERPOLATION_INTRINSICS,
};

/** There are hundreds of buffer and image intrinsics, so the rule of each is made from its name. */
export function ruleFromName(name: string): Rule | undefined {
  const own = name.slice("amdgcn.".length);
  if (own.startsWith("image.")) return imageRule(own);
  return own.startsWith("raw.") || own.startsWith("struct.") ? bufferRule(own) : undefined;
}
