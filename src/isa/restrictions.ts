// What an encoding has room for, but the hardware doesn't allow. The parser refuses these.
import { isInlineConstant } from "./constants.ts";
import { IMAGE, ImageDim, SDWA, SdwaSelect } from "./controls.ts";
import { Feature } from "./features.ts";
import { Encoding, type Instruction, MemoryModifier } from "./instruction.ts";
import { Format, OpcodeFlag } from "./opcode.ts";
import { codeOf, dwordsOf, NONE, Reg } from "./operand.ts";
import { isBuffer, isFlat, isMfma } from "./rows.ts";
import type { Target } from "./target.ts";
import { atomicReturns, maxImageAddresses } from "./widths.ts";

type Restriction = [message: string, isBroken: (inst: Instruction, target: Target) => boolean];

const has = (inst: Instruction, trait: string): boolean => inst.opcode.traits.has(trait);
const isAtomic = ({ opcode }: Instruction): boolean =>
  (opcode.flags & OpcodeFlag.Atomic) !== 0 && opcode.format !== Format.Ds;
const isImage = (inst: Instruction): boolean => inst.opcode.format === Format.Image && !has(inst, "tensor");
const hasBoth = ({ modifiers }: Instruction, a: number, b: number): boolean =>
  (modifiers & a) !== 0 && (modifiers & b) !== 0;
const dmaskIs = (inst: Instruction, masks: number[]): boolean => masks.includes(IMAGE.dmask.get(inst.control));

function overlapsPartly({ dst, sources }: Instruction): boolean {
  const distance = Math.abs(codeOf(dst) - codeOf(sources[2]));
  return (
    dwordsOf(dst) > 4 &&
    codeOf(sources[2]) >= Reg.V0 &&
    dwordsOf(sources[2]) === dwordsOf(dst) &&
    distance > 0 &&
    distance < dwordsOf(dst)
  );
}

function canScale({ opcode, sources }: Instruction): boolean {
  if (opcode.format === Format.Smem) return opcode.sources[0]?.dwords === 2;
  return sources[0] !== NONE && (opcode.format === Format.Scratch || sources[1] !== NONE);
}

const RESTRICTIONS: Restriction[] = [
  [
    "on this chip it can't return a value",
    (inst, target) => has(inst, "noreturn") && atomicReturns(inst.modifiers, target),
  ],

  [
    "an atomic has a result exactly if it has glc, sc0 or th:TH_ATOMIC_RETURN",
    (inst, target) => isAtomic(inst) && atomicReturns(inst.modifiers, target) !== (inst.dst !== NONE),
  ],
  [
    "on this chip a scratch access needs an address",
    ({ opcode, sources, modifiers }, target) =>
      opcode.format === Format.Scratch &&
      sources[0] === NONE &&
      sources[1] === NONE &&
      (modifiers & MemoryModifier.Lds) === 0 &&
      !target.has(Feature.ScratchWithoutAddress),
  ],
  [
    "scale_offset needs an offset in a register",
    (inst) =>
      (isFlat(inst.opcode.format) || inst.opcode.format === Format.Smem) &&
      (inst.modifiers & MemoryModifier.ScaleOffset) !== 0 &&
      !canScale(inst),
  ],
  [
    "too many separate addresses for this chip",
    (inst, target) => isImage(inst) && inst.sources.length - 3 > maxImageAddresses(inst.opcode, target),
  ],
  [
    "a gather's dmask has exactly one bit",
    (inst) => has(inst, "gather") && !has(inst, "msaa") && !dmaskIs(inst, [1, 2, 4, 8]),
  ],
  [
    "an atomic's dmask is 0x1 or 0x3, or 0xf for a compare-swap",
    (inst) =>
      isImage(inst) && isAtomic(inst) && !dmaskIs(inst, inst.opcode.name.endsWith("cmpswap") ? [1, 3, 15] : [1, 3]),
  ],
  [
    "addr64 goes with neither offen nor idxen",
    (inst) =>
      isBuffer(inst.opcode.format) && hasBoth(inst, MemoryModifier.Addr64, MemoryModifier.Offen | MemoryModifier.Idxen),
  ],
  [
    "lds doesn't go with tfe",
    (inst) => isBuffer(inst.opcode.format) && hasBoth(inst, MemoryModifier.Lds, MemoryModifier.Tfe),
  ],
  ["the dim must be an MSAA one", (inst) => has(inst, "msaa") && IMAGE.dim.get(inst.control) < ImageDim.D2Msaa],
  [
    "on this chip the register must be even",
    (inst, target) => has(inst, "gws") && target.has(Feature.AlignedVgprs) && codeOf(inst.sources[1]) % 2 === 1,
  ],
  ["on this chip the register must be null", (inst) => has(inst, "nullsource") && codeOf(inst.sources[0]) !== Reg.Null],
  [
    "a barrier is named by m0 or a constant",
    (inst) =>
      has(inst, "barrierid") && !isInlineConstant(codeOf(inst.sources[0])) && codeOf(inst.sources[0]) !== Reg.M0,
  ],
  [
    "scalar memory can't load or store m0 or exec",
    ({ opcode, dst, sources }) =>
      opcode.format === Format.Smem &&
      [dst, sources[2]].some((data) => codeOf(data) >= Reg.M0 && codeOf(data) < Reg.V0 && codeOf(data) !== Reg.Null),
  ],
  [
    "a compare-swap has at least two dwords of data",
    (inst) => isImage(inst) && inst.opcode.name.endsWith("cmpswap") && dwordsOf(inst.sources[2]) < 2,
  ],
  ["the mode has four bits", (inst) => inst.opcode.traits.get("imm") === "gpr_idx" && inst.immediate > 15],
  [
    "src_lds_direct can't be used where the sources are reversed",
    ({ opcode, sources }) => sources.length > 1 && codeOf(sources[0]) === Reg.LdsDirect && opcode.name.includes("rev_"),
  ],
  [
    "v_mac needs dst_sel:DWORD",
    ({ encoding, opcode, control }) =>
      encoding === Encoding.Sdwa &&
      opcode.name.startsWith("v_mac_") &&
      SDWA.dstSelect.get(control) !== SdwaSelect.Dword,
  ],
  [
    "the third source must be the result or lie apart from it",
    (inst, target) => isMfma(inst.opcode, target) && !has(inst, "prefix") && overlapsPartly(inst),
  ],
];

export const restrictionBroken = (inst: Instruction, target: Target): string | undefined =>
  RESTRICTIONS.find(([, isBroken]) => isBroken(inst, target))?.[0];
