// Typed buffer accesses whose channels are whole dwords. Neighbours can be one access with a wider format.
import { BUFFER_FORMAT } from "../isa/controls.ts";
import { unifiedFormats } from "../isa/syntax/buffer-formats.ts";
import type { Target } from "../isa/target.ts";
import { perTarget } from "./finish/code.ts";

/** The data formats of one to four 32-bit channels. */
const DWORD_FORMATS = [4, 11, 13, 14];

/** By the number in an instruction, its data and numeric format. */
const formatsOf = perTarget(({ generation }: Target): number[] =>
  generation >= 10 ? unifiedFormats(generation) : Array.from({ length: 128 }, (_, format) => format),
);

export const isDwordFormat = (target: Target, format: number, channels: number): boolean =>
  BUFFER_FORMAT.data.get(formatsOf(target)[format] ?? 0) === DWORD_FORMATS[channels - 1];

/** The format of so many channels of the kind that both have; -1 if their kinds differ. */
export function joinedFormat(target: Target, first: number, second: number, channels: number): number {
  const formats = formatsOf(target);
  const [joined, same] = [first, second].map((each) =>
    BUFFER_FORMAT.data.set(formats[each], DWORD_FORMATS[channels - 1]),
  );
  return joined === same ? formats.indexOf(joined) : -1;
}
