import { Feature } from "../isa/chips.ts";
import type { Target } from "../isa/target.ts";
import { type Kernel, KernelInput } from "./program.ts";

/** The first SGPR of each input of a kernel's wave, or -1 where it has none. */
export interface KernelRegisterLayout {
  privateSegmentBuffer: number;
  dispatchPtr: number;
  queuePtr: number;
  kernargSegmentPtr: number;
  dispatchId: number;
  flatScratchInit: number;
  privateSegmentSize: number;
  /** Where preloaded kernel arguments start: right after the inputs above. */
  preloadedArguments: number;
  /** The user SGPRs, with padding. The inputs below follow them. */
  userSgprs: number;
  /** -1 on chips with architected SGPRs: x is in ttmp9, y and z are the halves of ttmp7. */
  workgroupIdX: number;
  workgroupIdY: number;
  workgroupIdZ: number;
  workgroupInfo: number;
  /** -1 on chips with architected flat scratch. */
  scratchWaveOffset: number;
  /** How many SGPRs the hardware writes. */
  sgprs: number;
}

const SYSTEM_INPUTS = [
  KernelInput.WorkgroupIdX,
  KernelInput.WorkgroupIdY,
  KernelInput.WorkgroupIdZ,
  KernelInput.WorkgroupInfo,
];

/**
 * Says which SGPR each of the `KernelInput` bits arrives in. To set a wave up, pass the descriptor's count of user
 * SGPRs. Without it the count is the least that works on the target.
 */
export function kernelRegisterLayout(inputs: number, target: Target, userSgprCount?: number): KernelRegisterLayout {
  const architectedScratch = target.has(Feature.ArchitectedFlatScratch);
  const architectedIds = target.has(Feature.ArchitectedSgprs);
  let next = 0;
  const take = (input: KernelInput, dwords: number): number => {
    if (!(inputs & input)) return -1;
    next += dwords;
    return next - dwords;
  };
  const endUserSgprs = (): number => {
    next = userSgprCount ?? Math.max(next, leastUserSgprs(inputs, target));
    return next;
  };
  return {
    privateSegmentBuffer: architectedScratch ? -1 : take(KernelInput.PrivateSegmentBuffer, 4),
    dispatchPtr: take(KernelInput.DispatchPtr, 2),
    queuePtr: take(KernelInput.QueuePtr, 2),
    kernargSegmentPtr: take(KernelInput.KernargSegmentPtr, 2),
    dispatchId: take(KernelInput.DispatchId, 2),
    flatScratchInit: architectedScratch ? -1 : take(KernelInput.FlatScratchInit, 2),
    privateSegmentSize: take(KernelInput.PrivateSegmentSize, 1),
    preloadedArguments: next,
    userSgprs: endUserSgprs(),
    workgroupIdX: architectedIds ? -1 : take(KernelInput.WorkgroupIdX, 1),
    workgroupIdY: architectedIds ? -1 : take(KernelInput.WorkgroupIdY, 1),
    workgroupIdZ: architectedIds ? -1 : take(KernelInput.WorkgroupIdZ, 1),
    workgroupInfo: take(KernelInput.WorkgroupInfo, 1),
    scratchWaveOffset: architectedScratch ? -1 : take(KernelInput.PrivateSegment, 1),
    sgprs: next,
  };
}

/** The layout of a kernel that is being compiled. */
export function layoutOf({ inputs, preloaded }: Pick<Kernel, "inputs" | "preloaded">, target: Target) {
  const plain = kernelRegisterLayout(inputs, target);
  return preloaded === 0 ? plain : kernelRegisterLayout(inputs, target, plain.preloadedArguments + preloaded);
}

/** Some chips start a wave32 correctly only if they write at least 16 of its SGPRs. */
function leastUserSgprs(inputs: number, target: Target): number {
  if (!target.has(Feature.UserSgprInit16Bug) || target.waveSize !== 32) return 0;
  return 16 - SYSTEM_INPUTS.filter((input) => inputs & input).length;
}
