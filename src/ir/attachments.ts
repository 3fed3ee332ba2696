import { boundBits, Value } from "./body.ts";
import { floatValue } from "./floats.ts";
import { type Metadata, type ParamInfo, PLAIN_PARAM } from "./module.ts";
import { Flag, Op } from "./ops.ts";
import { AddressSpace, scalarOf, TypeKind } from "./types.ts";

/** The attachments of instructions whose presence is all that they say. */
export const ATTACHED_FLAGS = new Map([
  ["nontemporal", Flag.NonTemporal],
  ["invariant.load", Flag.Invariant],
  ["amdgpu.noclobber", Flag.NoClobber],
  ["amdgpu.no.fine.grained.memory", Flag.NoFineGrainedMemory],
  ["amdgpu.no.remote.memory", Flag.NoRemoteMemory],
  ["amdgpu.ignore.denormal.mode", Flag.IgnoreDenormalMode],
]);

/** A range gives false if it is of another type than its value. */
export type AttachmentRule = (value: Value, node: Metadata) => unknown;

export const BAD_RANGE = "a range must have the type of its value";

/** Those whose node matters. No other attachment changes the code. */
export const ATTACHMENT_RULES = new Map<string, AttachmentRule>([
  ["fpmath", applyAccuracy],
  ["range", applyRange],
  ["noalias.addrspace", applyExcludedSpaces],
  ["mmra", applyFenceSpaces],
]);

const isConstant = (node: Metadata): node is Value => node instanceof Value && node.op === Op.Constant;

function constantsOf(node: Metadata): readonly Value[] {
  return Array.isArray(node) && node.every(isConstant) ? node : [];
}

const MAX_TENTHS_OF_ULP = 1_000_000;

function applyAccuracy(value: Value, node: Metadata): void {
  const ulps = constantsOf(node)[0];
  if (!ulps?.type.isFloat || (value.op !== Op.FDiv && value.op !== Op.Sqrt)) return;
  const tenths = floatValue(ulps.type, ulps.imm, ulps.imm2) * 10;
  value.imm = Math.min(Math.max(tenths, 0), MAX_TENTHS_OF_ULP) | 0;
}

/** Records that an integer lies in [low, high), where both are below 2^32. */
function boundByRange(value: Value, low: number, high: number): void {
  if (value.type.kind === TypeKind.Int && low >= 0 && low < high && high <= 2 ** Math.min(value.type.bits, 32)) {
    boundBits(value, 32 - Math.clz32(high - 1));
  }
}

/** Applies the `range(i32 0, 64)` of a call's result. False if it is of another type. */
export function applyResultRange(call: Value, result: ParamInfo): boolean {
  const range = result === PLAIN_PARAM ? undefined : result.attributes.get("range");
  if (!range) return true;
  if (Number.parseInt(range.trimStart().slice(1), 10) !== scalarOf(call.type).bits) return false;
  const comma = range.indexOf(",");
  boundByRange(call, Number(range.slice(range.indexOf(" "), comma)), Number(range.slice(comma + 1)));
  return true;
}

function applyRange(value: Value, node: Metadata): boolean {
  const ends = constantsOf(node);
  if (ends.length === 2 && ends[0].imm2 === 0 && ends[1].imm2 === 0 && value.type.bits <= 64) {
    boundByRange(value, ends[0].imm >>> 0, ends[1].imm >>> 0);
  }
  return ends.every(({ type }) => type === scalarOf(value.type));
}

function applyExcludedSpaces(value: Value, node: Metadata): void {
  const ends = constantsOf(node);
  for (let i = 0; i + 1 < ends.length; i += 2) {
    if (ends[i].imm <= AddressSpace.Private && AddressSpace.Private < ends[i + 1].imm) value.flags |= Flag.NotPrivate;
  }
}

/** `!mmra` is one tag, or a list of tags. LLVM 20 and before had another name for this one. */
function applyFenceSpaces(value: Value, node: Metadata): void {
  if (value.op !== Op.Fence || !Array.isArray(node)) return;
  for (const tag of typeof node[0] === "string" ? [node] : node) {
    if (!Array.isArray(tag) || (tag[0] !== "amdgpu-synchronize-as" && tag[0] !== "amdgpu-as")) continue;
    if (tag[1] === "local") value.flags |= Flag.FenceLocal;
    if (tag[1] === "global") value.flags |= Flag.FenceGlobal;
  }
}
