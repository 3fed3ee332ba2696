// Which of a kernel's arguments the hardware puts in SGPRs as it starts a wave.
import { TypeKind } from "../../ir/types.ts";
import { Family } from "../../isa/chips.ts";
import { Feature } from "../../isa/features.ts";
import type { Target } from "../../isa/target.ts";
import { OsAbi } from "../../object/elf.ts";
import { kernelRegisterLayout } from "../../object/kernel-inputs.ts";
import { KernelInput } from "../../object/program.ts";
import type { CallNode } from "./call-graph.ts";
import type { KernelDescription } from "./kernel.ts";

/** In dwords from the start of the arguments. */
export interface Preload {
  /** What the `inreg` parameters take. */
  asked: number;
  /** How far it may grow to take in the hidden arguments that the code reads. */
  most: number;
}

/** The hidden arguments that can be preloaded: the counts, sizes and remainders of work-groups. */
const HIDDEN_BYTES = 24;

/** gfx1250 has 32, but calls reserve those from s28 on. */
const userSgprs = (target: Target): number => (target.chip.family === Family.Gfx125 ? 28 : 16);

/** Whether flat instructions reach scratch is known only after selection, so there must be room for that too. */
const POSSIBLE_INPUTS = KernelInput.PrivateSegmentBuffer | KernelInput.FlatScratchInit;

/** Only a run of `inreg` parameters from the first counts, and only as far as they fit. */
export function planPreload(node: CallNode, kernel: KernelDescription, target: Target, system: OsAbi): Preload | null {
  if (!target.has(Feature.KernargPreload) || system !== OsAbi.Hsa) return null;
  const { params, valueType } = node.symbol;
  const room = userSgprs(target) - kernelRegisterLayout(node.inputs | POSSIBLE_INPUTS, target).preloadedArguments;
  let asked = 0;
  for (const [index, { attributes }] of params.entries()) {
    const { kind, storeSize } = valueType.members[index];
    const end = Math.ceil((kernel.offsets[index] + storeSize) / 4);
    const isPlain = !attributes.has("byref") && kind !== TypeKind.Struct && kind !== TypeKind.Array;
    if (!attributes.has("inreg") || !isPlain || end > room) return asked === 0 ? null : { asked, most: asked };
    asked = end;
  }
  return { asked, most: Math.min(room, (kernel.implicitOffset + HIDDEN_BYTES) / 4) };
}
