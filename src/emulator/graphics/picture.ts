// Where a pixel launch's quads lie on the screen, and the picture that their colours make.
import { type Exported, exportedElements } from "./exports.ts";
import { quadPosition, quadsOf, type ShaderLaunch } from "./launch.ts";

export interface Picture {
  width: number;
  height: number;
  /** Row after row, a byte for each channel. A pixel that exported nothing is transparent. */
  rgba: Uint8ClampedArray<ArrayBuffer>;
}

const MAX_PIXELS = 2 ** 24;

/** The value that stands for full brightness. Other integers count up to 255. */
const WHITE: Record<string, number> = { f32: 1, f16: 1, bf16: 1, u16: 65535, i16: 32767 };

/** What a launch exported to a colour target such as `mrt0`. Null without quads, or if they lie too far apart. */
export function pictureOf(launch: ShaderLaunch, target: string, exported: Exported): Picture | null {
  const places = quadsOf(launch)?.map(quadPosition);
  if (places === undefined) return null;
  const extent = (axis: number): number => places.reduce((most, place) => Math.max(most, place[axis] + 2), 0);
  const [width, height] = launch.rectangle ?? [extent(0), extent(1)];
  if (width * height > MAX_PIXELS) return null;

  const expected = launch.exports?.[target];
  const scale = 255 / (WHITE[expected?.type ?? "f32"] ?? 255);
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (const [pixel, channels] of exported.entries()) {
    if (channels === null) continue;
    const [left, top] = places[pixel >> 2];
    const at = 4 * ((top + ((pixel >> 1) & 1)) * width + left + (pixel & 1));
    const [red, green, blue, alpha] = exportedElements(channels, expected);
    rgba.set(
      [...[red, green, blue].map((value) => scale * Number(value)), alpha === null ? 255 : scale * Number(alpha)],
      at,
    );
  }
  return { width, height, rgba };
}
