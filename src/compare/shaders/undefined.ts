// Drivers export undefined values for the channels that nothing reads. A compiler may put anything there.
import { EXPORT_TARGETS } from "../../emulator/graphics/launch.ts";
import type { Body, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { RING, type UndefinedBits } from "../outcome.ts";
import { INTERLEAVED_RECORDS } from "./arguments.ts";
import { UNDEFINED } from "./input.ts";
import { intrinsicName, isExport, TEXEL_BYTES, type Trace } from "./trace.ts";

const HALVES = [0xffff, 0xffff0000];
const FIRST_CHANNEL = 2;

function undefinedBitsOf(channel: Value, trace: Trace): number {
  let value = channel;
  while (value.op === Op.BitCast) value = value.args[0];
  if (trace.dwordsOf(value)[0] === UNDEFINED) return -1;
  const { op, args } = value;
  if (op === Op.InsertElement && args[0].op === Op.Undef) return HALVES[1 - args[2].imm] ?? 0;
  if (!intrinsicName(value).startsWith("cvt.pk") || args.length !== 2) return 0;
  return args.reduce((bits, arg, half) => (trace.dwordsOf(arg)[0] === UNDEFINED ? bits | HALVES[half] : bits), 0);
}

/** From gfx11 on, parameters go to a ring, in which the same parameter of many vertices lies side by side. */
function addRingStore(store: Value, trace: Trace, outputs: Map<string, number[]>): void {
  const [resource, offset] = (store.data as Intrinsic).scalarOperands.map((index) => trace.dwordsOf(store.args[index]));
  const stride = (resource[1][0]?.offset >>> 16) & 0x3fff;
  const first = offset[0][0]?.offset / 4;
  if (stride % TEXEL_BYTES !== 0 || !(first >= 0 && first < (stride * INTERLEAVED_RECORDS) / 4)) return;
  const bits = outputs.get(RING) ?? new Array((stride * INTERLEAVED_RECORDS) / 4).fill(0);
  outputs.set(RING, bits);
  for (const [channel, dword] of trace.dwordsOf(store.args[0]).entries()) {
    if (dword !== UNDEFINED) continue;
    for (let record = 0; record < INTERLEAVED_RECORDS; record++) bits[first + 4 * record + channel] = -1;
  }
}

export function findUndefinedBits({ blocks }: Body, trace: Trace): UndefinedBits {
  const outputs = new Map<string, number[]>();
  for (const value of blocks.flatMap(({ values }) => values)) {
    const name = intrinsicName(value);
    if (/^struct\.(ptr\.)?buffer\.store$/.test(name) && trace.isSwizzled(value)) addRingStore(value, trace, outputs);
    const target = isExport(value) ? EXPORT_TARGETS.get(value.args[0].imm) : undefined;
    if (target === undefined) continue;
    const bits = outputs.get(target) ?? [0, 0, 0, 0];
    outputs.set(target, bits);
    for (const [index, channel] of value.args.slice(FIRST_CHANNEL, -2).entries())
      bits[index] |= undefinedBitsOf(channel, trace);
  }
  return outputs;
}
