// How far apart a matrix operation and what depends on it must be.
import { Family } from "../chips.ts";
import { MFMA } from "../controls.ts";
import type { Instruction } from "../instruction.ts";
import { canonicalName, mnemonic } from "../opcode.ts";
import type { Target } from "../target.ts";
import { Role } from "./footprint.ts";
import type { Distance } from "./hazard-rule.ts";
import { Kind } from "./kinds.ts";

const V_ACCVGPR_READ = mnemonic("v_accvgpr_read_b32");

/** The units that run MFMA operations. Before gfx942 the first two time alike. */
enum Unit {
  Single,
  /** Inputs narrower than f32. */
  Dense,
  Double,
}

function unitOf({ opcode }: Instruction): Unit {
  if (opcode.name.includes("f64")) return Unit.Double;
  return /x\d+(_\d+b)?_?f32$/.test(opcode.name) && !opcode.name.endsWith("xf32") ? Unit.Single : Unit.Dense;
}

export const isDoubleMatrix = (instruction: Instruction): boolean => unitOf(instruction) === Unit.Double;

/** How many times it goes through its pipeline, four cycles each. */
function passesOf(instruction: Instruction, target: Target): number {
  const { name } = instruction.opcode;
  const size = Number(/_(\d+)x/.exec(name)![1]);
  const unit = unitOf(instruction);
  if (unit === Unit.Double) return size === 4 ? 4 : target.family === Family.Gfx950 ? 16 : 8;
  if (size === 4) return 2;
  if (name.endsWith("f8f6f4")) {
    const hasEightBitInput = MFMA.cbsz.get(instruction.control) < 2 || MFMA.blgp.get(instruction.control) < 2;
    return hasEightBitInput ? size / 2 : size / 4;
  }
  const isHalved = target.family >= Family.Gfx942 && unit === Unit.Dense && !/_\d+b_/.test(name);
  return isHalved ? size / 4 : size / 2;
}

/** Until its result is in the registers. */
function resultDelay(first: Instruction, target: Target): number {
  const passes = passesOf(first, target);
  const unit = unitOf(first);
  if (unit === Unit.Double) return passes === 4 ? 6 : passes + 3;
  if (target.family < Family.Gfx942) return passes + 3;
  if (unit === Unit.Single) return passes + 2;
  return passes + (target.family === Family.Gfx950 && passes > 2 ? 4 : 3);
}

function accumulatorDelay(first: Instruction, second: Instruction, target: Target): number {
  const passes = passesOf(first, target);
  const [from, to] = [unitOf(first), unitOf(second)];
  const isNewer = target.family >= Family.Gfx942;
  if (!isNewer && from === Unit.Double && to !== Unit.Double) return 0;
  if (first.dst === second.sources[2]) {
    if (from === Unit.Double) return passes === 4 && second.opcode === first.opcode ? 4 : 0;
    return isNewer && passes === 2 ? 2 : 0;
  }
  if (from === Unit.Double) return to === Unit.Dense ? 0 : passes === 4 ? 4 : passes + 1;
  if (!isNewer) return to === Unit.Double ? passes + 1 : passes;
  if (from === Unit.Single) return to === Unit.Dense ? 0 : passes;
  const isSlower = target.family === Family.Gfx950 && (to === Unit.Dense || passes > 2);
  return passes + (isSlower ? 2 : 1);
}

/** From gfx90a on: an MFMA's result, then any use of its registers. */
export const afterMatrixResult: Distance = (first, second, access) => {
  const { target, kinds, instruction } = second;
  const role = second.role[access];
  if (kinds & Kind.Matrix) {
    if (role & Role.Write) return 0;
    const isSparse = instruction.opcode.name.startsWith("v_smfmac");
    const isAccumulator = role & Role.Source2 && !isSparse;
    if (isSparse && role & Role.LaterSource && first.dst === instruction.dst) return resultIfSparse(first, target);
    return isAccumulator ? accumulatorDelay(first, instruction, target) : resultDelay(first, target);
  }
  if (!isDoubleMatrix(first)) return resultDelay(first, target);
  const isSmall = passesOf(first, target) === 4;
  if (role & Role.Write) return isSmall ? 6 : 11;
  return kinds & Kind.Valu ? resultDelay(first, target) : isSmall ? 9 : 18;
};

/** A sparse operation accumulates in its destination. */
const resultIfSparse = (first: Instruction, target: Target): number => (passesOf(first, target) === 2 ? 2 : 0);

/** From gfx90a on: an MFMA reads its accumulator late, so that can't be overwritten at once. */
export const afterAccumulatorRead: Distance = (first, { target, kinds }) => {
  const unit = unitOf(first);
  const isExempt = unit === Unit.Double || (unit === Unit.Single && target.family >= Family.Gfx942);
  return isExempt || kinds & Kind.Matrix ? 0 : passesOf(first, target) - 1;
};

/** gfx908: an MFMA's result, then a use of its AGPRs. */
export const afterAgprResult: Distance = (first, second, access) => {
  const { instruction, target } = second;
  const role = second.role[access];
  if (second.kinds & Kind.Matrix) {
    if (role & Role.Write) return 0;
    return role & Role.Source2 ? (first.dst === instruction.sources[2] ? 0 : 2) : 4;
  }
  return passesOf(first, target) + (instruction.opcode.id === V_ACCVGPR_READ ? 2 : -1);
};

/** gfx908: an MFMA's accumulator, then `v_accvgpr_write` over it. */
export const afterAgprRead: Distance = (first, { target, kinds }) =>
  kinds & Kind.Matrix ? 0 : Math.max(passesOf(first, target) - 3, 0);

/** gfx1250: vector operations that must lie between a WMMA and one that shares its registers. */
export const afterWmma: Distance = (first, second, access) => {
  const name = canonicalName(first.opcode.id);
  // These run on the plain vector ALU.
  if (/x4_f(32|64)$/.test(name)) return 0;
  const steps = (/iu[48]$|f8f6f4$/.test(name) ? 8 : 4) / (name.startsWith("v_swmmac") ? 2 : 1);
  if ((second.kinds & Kind.Matrix) === 0) return steps;
  return second.role[access] & (Role.Source0 | Role.Source1) ? steps + 1 : 0;
};
