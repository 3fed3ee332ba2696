// Parameters, calls and returns as the dwords of the calling convention; a kernel's parameters as loads.

import { NO_ARGS, type Value } from "../ir/body.ts";
import { type CallSite, type Global, type ParamInfo, PLAIN_PARAM } from "../ir/module.ts";
import { Flag, Op } from "../ir/ops.ts";
import { AddressSpace, BF16, F16, F32, I32, pointerType, scalarOf, type Type, TypeKind, VOID } from "../ir/types.ts";
import { Feature } from "../isa/chips.ts";
import { listOf, tabulate } from "../lists.ts";
import { type Builder, tupleType } from "./builder.ts";
import { elementsOf, fromDwords, toDwords, toInteger } from "./dwords.ts";
import { promisesNoEffect } from "./effects.ts";
import { offsetBy } from "./expand/addresses.ts";
import { isFat } from "./expand/fat-pointers.ts";
import { KERNARG_SEGMENT } from "./expand/intrinsics.ts";
import { addStackObject, load, store } from "./expand/memory.ts";
import { packVariadics, VA_LIST } from "./expand/variadics.ts";
import { resultVgprs } from "./module/result-registers.ts";
import { alignAt, dwordCount, isComposite, isWhole, partCount, partType } from "./values.ts";

/** A result of more dwords goes through memory, by a hidden first parameter. */
const MAX_RESULT_DWORDS = 32;

const KERNARG_ALIGN = 16;

const PRIVATE_POINTER = pointerType(AddressSpace.Private);

/** Each part of such a type takes registers of its own. */
const isSpread = (b: Pick<Builder, "has">, type: Type): boolean =>
  isComposite(type) || (type.kind === TypeKind.Vector && !(type.element.bits === 16 && b.has(Feature.Insts16Bit)));

/** Chips without 16-bit instructions pass a 16-bit float as an f32. */
const isWidened = (b: Builder, type: Type): boolean => (type === F16 || type === BF16) && !b.has(Feature.Insts16Bit);

function widened(b: Builder, x: Value): Value {
  if (x.type === F16) return toInteger(b, b.cast(Op.FPExt, F32, x));
  return b.binary(Op.Shl, b.resize(toInteger(b, x), I32, false), 16);
}

function narrowed(b: Builder, type: Type, dword: Value): Value {
  if (type === F16) return b.cast(Op.FPTrunc, F16, fromDwords(b, F32, [dword]));
  return fromDwords(b, type, [b.binary(Op.LShr, dword, 16)]);
}

export function pieceCount(b: Pick<Builder, "has">, type: Type): number {
  if (!isSpread(b, type)) return dwordCount(type);
  let count = 0;
  for (let i = 0; i < partCount(type); i++) count += pieceCount(b, partType(type, i));
  return count;
}

/** Whether a shader returns such a scalar or vector in VGPRs. Doubles and packed bfloats count as integers. */
export function isReturnedInVgprs(b: Pick<Builder, "has">, type: Type): boolean {
  const element = scalarOf(type);
  return element === F32 || element === F16 || (element === BF16 && (type === BF16 || isSpread(b, type)));
}

function toPieces(b: Builder, x: Value, info: ParamInfo, out: Value[]): Value[] {
  const { type } = x;
  const signed = info.attributes.has("signext");
  if (isSpread(b, type)) for (const part of x.args) toPieces(b, part, info, out);
  else if (isFat(type)) out.push(...x.args.slice(1), x.args[0]);
  else if (isWidened(b, type)) out.push(widened(b, x));
  else if (type.kind !== TypeKind.Int || type.bits >= 32) toDwords(b, x, out);
  else if (signed || info.attributes.has("zeroext")) out.push(b.resize(x, I32, signed));
  else toDwords(b, x, out);
  return out;
}

/** Takes a value's pieces off the end of a reversed list. */
function fromPieces(b: Builder, type: Type, reversed: Value[]): Value {
  if (isFat(type)) {
    // In registers the offset follows the resource, though in memory it comes first.
    const [offset, ...resource] = reversed.splice(-dwordCount(type));
    return fromDwords(b, type, [offset, ...resource.reverse()]);
  }
  if (isWidened(b, type)) return narrowed(b, type, reversed.pop()!);
  if (!isSpread(b, type)) return fromDwords(b, type, reversed.splice(-dwordCount(type)).reverse());
  const parts: Value[] = listOf();
  for (let i = 0; i < partCount(type); i++) parts.push(fromPieces(b, partType(type, i), reversed));
  return b.parts(type, parts);
}

/** Shaders return in as many registers as they like. `symbol` has the attributes that limit a graphics function. */
function returnsInMemory(b: Builder, type: Type, convention: string, symbol = b.body.symbol): boolean {
  if (isWhole(type) || pieceCount(b, type) <= MAX_RESULT_DWORDS) return false;
  if (convention !== "amdgpu_gfx") return !convention.startsWith("amdgpu_");
  return pieceCount(b, type) > resultVgprs(b.context.module, symbol, b.context.target);
}

/** llc goes by the caller's limit, though the callee goes by its own. Where that can be seen, it decides. */
function receivesInMemory(b: Builder, { type, args, data }: Value): boolean {
  const { convention } = data as CallSite;
  const byCaller = returnsInMemory(b, type, convention);
  const address = args[args.length - 1];
  const callee = address.op === Op.Global ? (address.data as Global) : null;
  if (callee?.kind !== "function" || returnsInMemory(b, type, convention, callee) === byCaller) return byCaller;
  if (callee.isDefinition) return !byCaller;
  throw b.error(`this function and @${callee.name} have different limits on VGPRs, so its result has no agreed place`);
}

function addParameter(b: Builder, type: Type, info: ParamInfo): Value {
  const piece = b.create(Op.Argument, type, NO_ARGS);
  piece.imm = b.body.params.length;
  piece.imm2 = Number(info.attributes.has("inreg"));
  piece.data = info;
  b.body.params.push(piece);
  return piece;
}

/** Gives each parameter its replacement. */
export function lowerParameters(b: Builder): void {
  const { symbol, params } = b.body;
  b.body.params = [];
  b.position = symbol.position;
  if (b.context.kernel !== null) {
    loadKernelArguments(b, params, b.context.kernel.offsets);
    return;
  }
  if (returnsInMemory(b, symbol.valueType.element, symbol.convention)) addParameter(b, I32, PLAIN_PARAM);
  for (const [i, param] of params.entries()) {
    const info = symbol.params[i];
    if (info.attributes.has("byval")) {
      param.replacement = b.cast(Op.AddrSpaceCast, param.type, addParameter(b, PRIVATE_POINTER, info));
      continue;
    }
    b.requireCode(param.type);
    const pieces = tabulate(pieceCount(b, param.type), () => addParameter(b, I32, info));
    param.replacement = fromPieces(b, param.type, pieces.reverse());
  }
  if (symbol.valueType.special) for (let i = 0; i < dwordCount(VA_LIST); i++) addParameter(b, I32, PLAIN_PARAM);
}

function loadKernelArguments(b: Builder, params: Value[], offsets: number[]): void {
  if (params.length === 0) return;
  const segment = b.call(KERNARG_SEGMENT, pointerType(AddressSpace.Constant), NO_ARGS);
  for (let i = 0; i < params.length; i++) {
    const param = params[i];
    const info = b.body.symbol.params[i];
    const address = offsetBy(b, segment, offsets[i]);
    if (info.attributes.has("byref")) {
      param.replacement = b.cast(Op.AddrSpaceCast, param.type, address);
      continue;
    }
    // The host can only pass addresses of global memory.
    const isFlat = param.type.kind === TypeKind.Pointer && param.type.space === AddressSpace.Flat;
    const type = isFlat ? pointerType(AddressSpace.Global) : param.type;
    const loaded = load(b, type, address, alignAt(KERNARG_ALIGN, offsets[i]));
    if (type.kind === TypeKind.Pointer && loaded.op === Op.Load) {
      loaded.data = info;
      if (info.attributes.has("noalias")) loaded.flags |= Flag.NoAlias;
    }
    param.replacement = isFlat ? b.cast(Op.AddrSpaceCast, param.type, loaded) : loaded;
  }
}

export function lowerReturn(b: Builder, value: Value): Value {
  if (value.args.length === 0) return b.append(value);
  const { symbol, params } = b.body;
  const x = value.args[0];
  if (returnsInMemory(b, x.type, symbol.convention)) {
    store(b, x, b.cast(Op.IntToPtr, PRIVATE_POINTER, params[0]), Math.min(x.type.align, 4));
    value.args = NO_ARGS;
  } else value.args = toPieces(b, x, symbol.result, []);
  return b.append(value);
}

export function lowerCall(b: Builder, value: Value): Value {
  const { type, args } = value;
  const site = value.data as CallSite;
  if (site.type.special && site.tail === "musttail") throw b.error("musttail can't pass on variable arguments");
  b.requireCode(type);
  const pieces: Value[] = listOf();
  const params: ParamInfo[] = [];
  const slot = receivesInMemory(b, value) ? addStackObject(b, type, type.size, Math.max(type.align, 4)) : null;
  if (slot !== null) {
    pieces.push(toInteger(b, slot));
    params.push(PLAIN_PARAM);
  }
  const fixed = site.type.members.length;
  for (let i = 0; i < fixed; i++) {
    const info = site.params[i];
    if (info.attributes.has("byval")) pieces.push(b.cast(Op.AddrSpaceCast, PRIVATE_POINTER, args[i]));
    else toPieces(b, args[i], info, pieces);
    while (params.length < pieces.length) params.push(info);
  }
  if (site.type.special) {
    toDwords(b, packVariadics(b, args.slice(fixed, -1), site.params.slice(fixed)), pieces);
    params.push(PLAIN_PARAM, PLAIN_PARAM);
  }
  pieces.push(args[args.length - 1]);
  const count = slot === null ? pieceCount(b, type) : 0;
  const call = b.copy(value, count === 0 ? VOID : tupleType(count), pieces);
  call.data = { ...site, params, tail: slot === null && !site.type.special ? site.tail : "" } satisfies CallSite;
  const mayGo = slot === null && promisesNoEffect(value) && !b.body.symbol.attributes.has("optnone");
  if (mayGo) call.flags |= Flag.NoEffect;
  b.append(call);
  if (slot !== null) return load(b, type, slot, slot.imm);
  return type === VOID ? call : fromPieces(b, type, elementsOf(b, call).reverse());
}
