import type { Value } from "../ir/body.ts";
import { type Intrinsic, Uniformity } from "../ir/intrinsics.ts";
import type { CallSite, FunctionSymbol, Global, InlineAsm, Metadata } from "../ir/module.ts";
import { IntPredicate, Op } from "../ir/ops.ts";
import { AddressSpace, I1, scalarOf, TypeKind } from "../ir/types.ts";
import { workItemDimension } from "../ir/work-group.ts";
import { trailingZeros } from "./known-bits.ts";
import type { WaveShape } from "./wave-shape.ts";

/** With these, the constant itself is on the lower side. */
const LIMIT_IS_BELOW = [IntPredicate.Ugt, IntPredicate.Ule, IntPredicate.Sgt, IntPredicate.Sle];
const MASKED_LOADS = ["masked.load", "masked.expandload", "masked.gather"];

export function isUniformArgument(argument: Value, { convention }: FunctionSymbol): boolean {
  return argument.imm2 === 1 || convention === "amdgpu_kernel" || convention === "spir_kernel";
}

/** Whether an instruction is uniform or divergent whatever its operands are. */
export function uniformityOf(value: Value, shape: WaveShape, describesSource: boolean): Uniformity {
  const args = value.args;
  switch (value.op) {
    case Op.Load:
      return loadUniformity(value);
    case Op.AtomicRmw:
    case Op.CmpXchg:
    case Op.VaArg:
      return Uniformity.AlwaysDivergent;
    case Op.Intrinsic:
      return intrinsicUniformity(value, shape, describesSource);
    case Op.Call:
      return divergentIf(!describesSource || !promisesNoDivergence(value));
    case Op.InlineAsm:
      return assemblyUniformity(value, -1, describesSource);
    case Op.ExtractValue:
      return memberUniformity(args[0], (value.data as number[])[0], describesSource);
    case Op.AddrSpaceCast:
      return castUniformity(value, shape);
    case Op.LShr:
    case Op.AShr:
      return uniformIf(isAlignedId(args[0], shape) && args[1].op === Op.Constant && 2 ** args[1].imm >= shape.waveSize);
    case Op.And: {
      const mask = isAlignedId(args[0], shape) ? args[1] : isAlignedId(args[1], shape) ? args[0] : null;
      return uniformIf(mask?.op === Op.Constant && 2 ** trailingZeros(mask) >= shape.waveSize);
    }
    case Op.ICmp:
      return uniformIf(!describesSource && isAlignedId(args[0], shape) && dividesBetweenWaves(value, shape));
    default:
      return Uniformity.Operands;
  }
}

/** An ordered comparison with a constant, whose answer changes at a multiple of the wave size. */
function dividesBetweenWaves({ imm: predicate, args: [, limit] }: Value, { waveSize }: WaveShape): boolean {
  if (limit.op !== Op.Constant || predicate === IntPredicate.Eq || predicate === IntPredicate.Ne) return false;
  return (limit.imm + Number(LIMIT_IS_BELOW.includes(predicate))) % waveSize === 0;
}

const divergentIf = (holds: boolean): Uniformity => (holds ? Uniformity.AlwaysDivergent : Uniformity.Operands);
const uniformIf = (holds: boolean): Uniformity => (holds ? Uniformity.AlwaysUniform : Uniformity.Operands);

/** The x id, where those of a wave are known to differ only in their low log2(wave size) bits. */
function isAlignedId(value: Value, { workGroupSize: size, waveSize }: WaveShape): boolean {
  if (size === null || workItemDimension(value) !== 0) return false;
  return size[1] * size[2] === 1 || size[0] <= waveSize || size[0] % waveSize === 0;
}

/** At one private address, each lane has a value of its own. */
function loadUniformity({ args }: Value): Uniformity {
  const { space } = scalarOf(args[0].type);
  return divergentIf(space === AddressSpace.Private || space === AddressSpace.Flat);
}

function castUniformity(cast: Value, shape: WaveShape): Uniformity {
  return divergentIf(shape.flatScratchHasLane && scalarOf(cast.args[0].type).space === AddressSpace.Private);
}

function intrinsicUniformity(call: Value, shape: WaveShape, describesSource: boolean): Uniformity {
  const row = call.data as Intrinsic;
  if (row.uniformity !== Uniformity.AlwaysDivergent) {
    if (MASKED_LOADS.includes(row.name)) return loadUniformity(call);
    return row.name === "amdgcn.addrspacecast.nonnull" ? castUniformity(call, shape) : row.uniformity;
  }
  // It differs from its operand only in the inactive lanes, which code must keep and a description can leave out.
  if (describesSource && row.name.startsWith("amdgcn.set.inactive")) return Uniformity.Operands;
  if (row.name === "read_register")
    return divergentIf(call.type === I1 || !namesScalarRegister(call.args[0].data as Metadata));
  const size = shape.workGroupSize;
  const dimension = size === null ? -1 : workItemDimension(call);
  if (size === null || dimension < 0) return Uniformity.AlwaysDivergent;
  // A wave is a run of consecutive work-items, so it stays within a row or plane that is a whole number of waves.
  const stride = dimension === 0 ? 1 : dimension === 1 ? size[0] : size[0] * size[1];
  return divergentIf(size[dimension] > 1 && stride % shape.waveSize !== 0);
}

function namesScalarRegister(node: Metadata): boolean {
  return Array.isArray(node) && typeof node[0] === "string" && /^(vcc|[^av])/.test(node[0]);
}

function promisesNoDivergence(call: Value): boolean {
  const callee = call.args[call.args.length - 1];
  const target = callee.op === Op.Global ? (callee.data as Global) : null;
  const declared = target?.kind === "function" && target.attributes.has("nodivergencesource");
  return declared || (call.data as CallSite).attributes.has("nodivergencesource");
}

const SCALAR_OUTPUT = /^=&?\$?(s|r|\{(s\d+|s\[.*\]|vcc.*|exec.*|m0|scc|ttmp.*|flat_scratch.*)\})$/;

/** Of one output, or with -1 of them all. */
function assemblyUniformity(call: Value, output: number, describesSource: boolean): Uniformity {
  const { constraints } = call.data as InlineAsm;
  if (output <= 0 && constraints.startsWith("=v")) return Uniformity.AlwaysDivergent;
  const outputs = constraints.split(",").filter((constraint) => constraint.startsWith("="));
  const isScalar = outputs.every((constraint, i) => (output >= 0 && i !== output) || SCALAR_OUTPUT.test(constraint));
  // An i1 in scalar registers is a lane mask.
  return isScalar && (describesSource || call.type !== I1) ? Uniformity.AlwaysUniform : Uniformity.AlwaysDivergent;
}

function memberUniformity(whole: Value, index: number, describesSource: boolean): Uniformity {
  if (whole.op === Op.InlineAsm && whole.type.kind === TypeKind.Struct)
    return assemblyUniformity(whole, index, describesSource);
  const name = whole.op === Op.Intrinsic ? (whole.data as Intrinsic).name : "";
  // The second result of these is a saved exec mask.
  return uniformIf(index === 1 && (name === "amdgcn.if" || name === "amdgcn.else"));
}
