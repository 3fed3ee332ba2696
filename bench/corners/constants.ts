// Makes some of a function's arguments constants, so that a compiler's folding is compared with llc's arithmetic.
import type { Launch, LaunchArgument } from "../../src/emulator/launch.ts";
import type { Noise } from "../../src/emulator/noise.ts";
import { SLOT } from "./callers.ts";
import type { Definition } from "./source.ts";

const NUMERIC = /^(?:<(\d+) x )?(i8|i16|i32|i64|half|bfloat|float|double)>?$/;

const hex = (bits: number | bigint, digits: number): string => bits.toString(16).toUpperCase().padStart(digits, "0");
const doubleText = (value: number): string => `0x${hex(new BigUint64Array(Float64Array.of(value).buffer)[0], 16)}`;

/** How the IR spells the element at an index. */
const SPELLINGS: Record<string, (view: DataView, index: number) => string | number | bigint> = {
  i8: (view, index) => view.getInt8(index),
  i16: (view, index) => view.getInt16(2 * index, true),
  i32: (view, index) => view.getInt32(4 * index, true),
  i64: (view, index) => view.getBigInt64(8 * index, true),
  half: (view, index) => `0xH${hex(view.getUint16(2 * index, true), 4)}`,
  bfloat: (view, index) => `0xR${hex(view.getUint16(2 * index, true), 4)}`,
  float: (view, index) => doubleText(view.getFloat32(4 * index, true)),
  double: (view, index) => doubleText(view.getFloat64(8 * index, true)),
};

/** A function's text with constants, and a launch that gives the original the same values in all lanes. */
export function withConstants({ text, parameters }: Definition, model: Launch, noise: Noise): [string, Launch] {
  const args = [...model.args];
  const first = args.length - parameters.length;
  const start = text.indexOf("\n");
  let body = text.slice(start);
  for (const [index, { type, name, isResource }] of parameters.entries()) {
    const [, count, element] = NUMERIC.exec(type) ?? [];
    if (element === undefined || isResource || Number(count ?? 1) > SLOT / 8 || noise.below(2) === 0) continue;
    const { data } = args[first + index] as { data: number[] | Uint32Array };
    const bytes = data instanceof Uint32Array ? data.slice(0, SLOT / 4) : Uint8Array.from(data);
    if (bytes instanceof Uint32Array)
      args[first + index] = { buffer: "u32", count: data.length, data: bytes } as LaunchArgument;
    const spell = (at: number): string => String(SPELLINGS[element](new DataView(bytes.buffer), at));
    const elements = Array.from({ length: Number(count ?? 0) }, (_, at) => `${element} ${spell(at)}`);
    const constant = count ? `<${elements.join(", ")}>` : spell(0);
    body = body.replace(/%[\w.$-]+/g, (used) => (used === name ? constant : used));
  }
  return [text.slice(0, start) + body, { ...model, args }];
}
