// How legalization treats the markers of regions and the keys of marked cycles.
import { KEY } from "../../analysis/regions/markers.ts";
import type { Value } from "../../ir/body.ts";
import { type Intrinsic, intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { I32 } from "../../ir/types.ts";
import type { Builder, Rule } from "../builder.ts";
import { fromDwords, toDwords } from "../dwords.ts";
import { lowMask } from "../values.ts";

/** Indices are compared bit for bit, so the bits past their width are cleared. */
export function keyDwords(b: Builder, index: Value): Value[] {
  const dwords = toDwords(b, index);
  const spare = index.type.bits % 32;
  if (spare !== 0) dwords.push(b.and(dwords.pop()!, lowMask(spare)));
  return dwords;
}

function readDword(b: Builder, row: Intrinsic, dword: Value): Value {
  if (dword.op === Op.Constant || dword.op === Op.Undef) return dword;
  const call = b.create(Op.Intrinsic, I32, [dword]);
  call.data = row;
  return b.append(call);
}

function lowerKey(b: Builder, { type, args }: Value): Value {
  if (type.bits === 0) throw b.error("the index of llvm.amdgcn.waterfall.begin must be a number, pointer or vector");
  const earlier = b.block.values.filter((value) => value.data === KEY);
  const keyOf = (dword: Value): Value => earlier.find((key) => key.args[0] === dword) ?? makeKey(b, dword, earlier);
  return fromDwords(b, type, keyDwords(b, args[0]).map(keyOf));
}

function makeKey(b: Builder, dword: Value, keys: Value[]): Value {
  const key = readDword(b, KEY, dword);
  if (key !== dword) keys.push(key);
  return key;
}

function lowerMatch(b: Builder, call: Value): Value {
  call.args = b.block.values.flatMap((value) => (value.data === KEY ? [value.args[0], value] : []));
  return b.append(call);
}

function lowerReadFirstLane(b: Builder, { type, args }: Value): Value {
  const row = intrinsic("amdgcn.readfirstlane");
  const dwords = toDwords(b, args[1]).map((dword) => readDword(b, row, dword));
  return fromDwords(b, type, dwords);
}

/** Each key is a list of names. */
export const REGION_RULES: Record<string, Rule> = {
  "amdgcn.waterfall.begin amdgcn.waterfall.loop.end": (b, call) => b.undefined(call.type),
  "amdgcn.waterfall.end amdgcn.waterfall.last.use amdgcn.waterfall.last.use.vgpr": (_, call) => call.args[1],
  "amdgcn.waterfall.readfirstlane": lowerReadFirstLane,
  "region.key": lowerKey,
  "region.match": lowerMatch,
  "region.done": (b, call) => b.append(call),
};
