// The launches of shaders, and the arguments that make descriptors. docs/pixel-launches.md describes them.
import { alignUp } from "../../numbers.ts";
import type { Element, ElementType, Tolerance } from "../elements.ts";
import type { BufferArgument } from "../launch.ts";
import type { ADDRESS_MODES, BORDERS, COMPARISONS, FILTERS, IMAGE_TYPES, MIP_FILTERS } from "./descriptors.ts";

export interface BufferView {
  stride?: number;
  /** How many records lie side by side. */
  interleave?: number;
  format?: string;
  swizzle?: string;
}

export interface ImageView {
  format: string;
  type?: (typeof IMAGE_TYPES)[number];
  size: number[];
  layers?: number;
  levels?: number;
  samples?: number;
  swizzle?: string;
}

export interface SamplerState {
  filter?: (typeof FILTERS)[number];
  minFilter?: (typeof FILTERS)[number];
  mipFilter?: (typeof MIP_FILTERS)[number];
  address?: (typeof ADDRESS_MODES)[number] | (typeof ADDRESS_MODES)[number][];
  border?: (typeof BORDERS)[number];
  compare?: (typeof COMPARISONS)[number];
  minLod?: number;
  maxLod?: number;
  bias?: number;
  unnormalized?: boolean;
}

export interface MemoryArgument extends BufferArgument {
  descriptor?: BufferView;
  image?: ImageView;
  addressHigh?: number;
  addressLow?: number;
}

export interface TableArgument {
  table: ResourceArgument[];
  descriptor?: BufferView;
  addressHigh?: number;
  addressLow?: number;
}

export type ResourceArgument =
  | MemoryArgument
  | TableArgument
  | { sampler: SamplerState }
  | { value: ElementType; data: Element[] }
  | { buffer: null };

export const SYSTEM_VALUES = ["primitives", "groupX", "groupY", "groupZ", "groupInfo", "globalTable"] as const;
export type SystemValue = (typeof SYSTEM_VALUES)[number];

export type ShaderArgument = ResourceArgument | { system: SystemValue };

/** The parameters of four channels: each is `p0 + i * p10 + j * p20`. */
export interface Attribute {
  type?: ElementType;
  p0: Element[];
  p10?: Element[];
  p20?: Element[];
}

/** By bit of `SPI_PS_INPUT_ENA`: the name, and the type and number of VGPRs. */
export const PIXEL_INPUTS = [
  ["perspSample", "f32", 2],
  ["perspCenter", "f32", 2],
  ["perspCentroid", "f32", 2],
  ["pullModel", "f32", 3],
  ["linearSample", "f32", 2],
  ["linearCenter", "f32", 2],
  ["linearCentroid", "f32", 2],
  ["stipple", "f32", 1],
  ["positionX", "f32", 1],
  ["positionY", "f32", 1],
  ["positionZ", "f32", 1],
  ["positionW", "f32", 1],
  ["face", "u32", 1],
  ["ancillary", "u32", 1],
  ["sampleCoverage", "u32", 1],
  ["fixedPosition", "u32", 1],
] as const;
export type PixelInput = (typeof PIXEL_INPUTS)[number][0];

/** Four pixels: top left, top right, bottom left, bottom right. */
export interface Quad {
  primitive?: number;
  i?: Element[];
  j?: Element[];
  coverage?: number[];
  position?: number[];
  inputs?: Partial<Record<PixelInput, Element[]>>;
}

export interface ExpectedExport extends Tolerance {
  type?: ElementType;
  /** By pixel or vertex. */
  expect?: ((Element | null)[] | "none" | null)[];
}

export interface ShaderLaunch {
  name?: string;
  shader: string;
  kernel?: undefined;
  wave?: 32 | 64;
  flushDenormals?: boolean;
  lds?: number;
  args: ShaderArgument[];
  rings?: ResourceArgument[];
  vgprs?: { value: ElementType; data: Element[] }[];
  exports?: Record<string, ExpectedExport>;
  /** For a pixel shader. */
  primitives?: { attributes: Attribute[] }[];
  quads?: Quad[];
  /** In place of `quads`: the width and height of a screen that they fill. */
  rectangle?: number[];
  /** For the other stages. */
  grid?: number[];
  workgroup?: number[];
}

/** Pixels, or the work-items of whole work-groups. */
export function itemsOf({ quads, rectangle, grid, workgroup }: ShaderLaunch): number {
  if (quads) return 4 * quads.length;
  if (rectangle) return alignUp(rectangle[0], 2) * alignUp(rectangle[1], 2);
  return grid!.reduce((product, items, axis) => product * alignUp(items, workgroup![axis]), 1);
}

/** Those of a rectangle go row after row, with barycentrics from 0 to 1 across it and down it. */
export function quadsOf({ quads, rectangle }: ShaderLaunch): Quad[] | undefined {
  if (rectangle === undefined) return quads;
  const [width, height] = rectangle;
  const across = Math.ceil(width / 2);
  return Array.from({ length: across * Math.ceil(height / 2) }, (_, index) => {
    const [left, top] = [2 * (index % across), 2 * Math.floor(index / across)];
    const xs = [left, left + 1, left, left + 1];
    const ys = [top, top, top + 1, top + 1];
    return {
      position: [left, top],
      i: xs.map((x) => (x + 0.5) / width),
      j: ys.map((y) => (y + 0.5) / height),
      coverage: xs.map((x, pixel) => Number(x < width && ys[pixel] < height)),
    };
  });
}

const QUADS_IN_A_ROW = 128;

/** The x and y of a quad's first pixel. */
export const quadPosition = ({ position }: Quad, index: number): number[] =>
  position ?? [2 * (index % QUADS_IN_A_ROW), 2 * Math.floor(index / QUADS_IN_A_ROW)];

const isSet = (value: object, field: string): boolean => (value as Record<string, unknown>)[field] !== undefined;

export const isShaderLaunch = (launch: object): launch is ShaderLaunch => isSet(launch, "shader");

/** Whether an argument is more than a pointer to a buffer, a value or LDS. */
export const needsResources = (argument: object): boolean =>
  ["descriptor", "image", "sampler", "table", "addressHigh"].some((field) => isSet(argument, field));

/** By the number in an export instruction. */
export const EXPORT_TARGETS: ReadonlyMap<number, string> = new Map(
  (
    [
      ["mrt", 0, 8],
      ["mrtz", 8, 1],
      ["pos", 12, 5],
      ["prim", 20, 1],
      ["dual_src_blend", 21, 2],
      ["param", 32, 32],
    ] as const
  ).flatMap(([name, first, count]) =>
    Array.from({ length: count }, (_, index) => [first + index, count === 1 ? name : name + index] as const),
  ),
);

/** A register that a shader returns counts as an export. */
export const RETURNED_REGISTER = /^([sv])(0|[1-9]\d{0,2})$/;
