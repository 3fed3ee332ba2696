// What the hardware gives each stage: pixels, vertices, work-groups and the SGPRs that describe them.
import { bitsOfSingle } from "../../emulator/floats.ts";
import type { Attribute, Quad, ShaderArgument, ShaderLaunch } from "../../emulator/graphics/launch.ts";
import type { Noise } from "../../emulator/noise.ts";
import { tabulate } from "../../lists.ts";
import { fraction } from "../values.ts";
import type { Contents } from "./arguments.ts";
import { type Input, Use } from "./input.ts";
import type { ShaderInterface } from "./interface.ts";
import { TEXEL_BYTES } from "./trace.ts";

const PRIMITIVES = 4;
/** The SGPRs of a merged stage. The first two count vertices and primitives. */
enum Merged {
  GroupCounts = 2,
  WaveCounts = 3,
  RingOffset = 5,
}
const ONE_WAVE_IN_GROUP = 1 << 28;
const IDLE_LANES = 3;

/** The argument for an SGPR, if the hardware fills it. */
export function systemValue(shader: ShaderInterface, input: Input, isFull: boolean): ShaderArgument | undefined {
  const { stage, isMerged, firstSgpr, target } = shader;
  if (stage === "ps" && input.has(Use.Primitives)) return { system: "primitives" };
  if (stage === "cs" && input.has(Use.GroupInfo)) return { system: "groupInfo" };
  const lanes = target.waveSize - (isFull ? 0 : IDLE_LANES);
  const values: Record<number, number | undefined> = {
    [Merged.GroupCounts]: (lanes << 12) | (lanes << 22),
    [Merged.WaveCounts]: lanes | (lanes << 8) | ONE_WAVE_IN_GROUP,
    [Merged.RingOffset]: 0,
  };
  const value = isMerged ? values[firstSgpr + input.offset / 4] : undefined;
  return value === undefined ? undefined : { value: "u32", data: [value] };
}

/** Integers, such as a vertex's index, count up. */
export function vertices({ trace, target }: ShaderInterface, contents: Contents, vgprs: number): ShaderLaunch["vgprs"] {
  return tabulate(Math.min(trace.vgprCount, vgprs), (index) => {
    const input = trace.vgprs.child(4 * index);
    const draw = input.has(Use.Float | Use.Half) ? contents.drawer(input) : (lane: number) => lane;
    return { value: "u32", data: tabulate(target.waveSize, draw) };
  });
}

/** Quads for one wave. An attribute that `isFlat` has one value all over a primitive. */
export function pixels(
  shader: ShaderInterface,
  contents: Contents,
  noise: Noise,
  isFlat: (input: Input) => boolean,
): Pick<ShaderLaunch, "primitives" | "quads"> {
  const { trace, target, hasSoundDerivatives } = shader;
  const count = Math.floor(Math.max(-1, ...trace.attributes.children.keys()) / TEXEL_BYTES) + 1;
  const channels = tabulate(4 * count, (index) => trace.attributes.child(4 * index));
  const drawers = channels.map((input) => contents.drawer(input));
  const slope = (input: Input): number => (isFlat(input) ? 0 : bitsOfSingle(fraction(noise) - 0.5) >>> 0);
  const attribute = (number: number): Attribute => ({
    type: "u32",
    p0: tabulate(4, (channel) => drawers[4 * number + channel]()),
    p10: tabulate(4, (channel) => slope(channels[4 * number + channel])),
    p20: tabulate(4, (channel) => slope(channels[4 * number + channel])),
  });
  const quadCount = target.waveSize / 4;
  const quad = (index: number): Quad => {
    const step = hasSoundDerivatives ? 2 ** -(2 + (index % 4)) : 0;
    const plane = (scale: number, across: number, down: number): number[] => {
      const corner = scale * fraction(noise);
      return tabulate(4, (pixel) => corner + step * ((pixel & 1) * across + (pixel >> 1) * down));
    };
    const place = hasSoundDerivatives ? {} : { positionX: plane(8, 0, 0), positionY: plane(8, 0, 0) };
    return {
      primitive: Math.floor((index * PRIMITIVES) / quadCount),
      i: plane(1, 1, 0),
      j: plane(1, 0, 1),
      position: [2 * (index % 4), 2 * (index >> 2)],
      coverage: tabulate(4, (pixel) => Number(pixel === index % 4 || noise.below(4) > 0)),
      inputs: {
        positionZ: plane(0.7, 1, 0),
        positionW: plane(1, 0, 1),
        face: new Array(4).fill(index & 2 ? 0 : 1),
        ...place,
      },
    };
  };
  return {
    primitives: tabulate(PRIMITIVES, () => ({ attributes: tabulate(count, attribute) })),
    quads: tabulate(quadCount, quad),
  };
}

/** The likeliest comes first. The IR states how many work-items a group has, but seldom its shape. */
export function possibleWorkgroups({ stage, items = 64, requiredWorkgroup, target }: ShaderInterface): number[][] {
  if (stage !== "cs") return [[target.waveSize]];
  if (requiredWorkgroup !== null) return [requiredWorkgroup];
  const square = 2 ** Math.ceil(Math.log2(items) / 2);
  const widths = new Set([items, square, 8, 16, 32].filter((width) => items % width === 0));
  const shapes = [...widths].map((width) => [width, items / width]);
  if (items % 16 === 0) shapes.push([4, 4, items / 16]);
  // Where waves race, as for an atomic's result, one alone may still do.
  if (items > target.waveSize) shapes.push([target.waveSize], [8, target.waveSize / 8]);
  return shapes;
}
