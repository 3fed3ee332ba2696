// What the rasterizer gives a wave of a pixel shader: coverage, input VGPRs, and attributes in LDS.
import { alignUp } from "../../numbers.ts";
import type { Element } from "../elements.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import type { Wave } from "../wave.ts";
import type { ShaderConfig } from "./config.ts";
import { PIXEL_INPUTS, type PixelInput, type Quad, quadPosition, type ShaderLaunch } from "./launch.ts";
import { dwordsOf } from "./resources.ts";

export enum Parameter {
  P10,
  P20,
  P0,
}

const ATTRIBUTE_DWORDS = 12;
const PARAMETER_ALIGNMENT = 128;
const FULL = [1, 1, 1, 1];
const ZEROS = [0, 0, 0, 0];
const FRONT_FACE = 0x3f800000;

/** In dwords from the start of the wave's parameters. */
export function parameterPlace(
  attribute: number,
  channel: number,
  parameter: Parameter,
  primitive: number,
  primitives: number,
): number {
  const within = parameter === Parameter.P20 ? 8 + channel : 2 * channel + Number(parameter === Parameter.P10);
  return ATTRIBUTE_DWORDS * (attribute * primitives + primitive) + within;
}

/** Four values for each of the input's VGPRs. */
function inputValues(quad: Quad, index: number, name: PixelInput): readonly Element[] {
  const { i = ZEROS, j = ZEROS, coverage = FULL, inputs } = quad;
  const [left, top] = quadPosition(quad, index);
  const atPixels = (value: (x: number, y: number) => number): number[] =>
    [0, 1, 2, 3].map((pixel) => value(left + (pixel & 1), top + (pixel >> 1)));
  if (inputs?.[name] !== undefined) return inputs[name];
  switch (name) {
    case "pullModel":
      return [...i, ...j, ...FULL];
    case "positionX":
      return atPixels((x) => x + 0.5);
    case "positionY":
      return atPixels((_, y) => y + 0.5);
    case "positionW":
      return FULL;
    case "face":
      return atPixels(() => FRONT_FACE);
    case "sampleCoverage":
      return coverage;
    case "fixedPosition":
      return atPixels((x, y) => x + y * 2 ** 16);
    case "stipple":
    case "positionZ":
    case "ancillary":
      return ZEROS;
    default:
      return [...i, ...j];
  }
}

export class Rasterizer {
  /** All of a wave's LDS. */
  readonly ldsBytes: number;
  /** The VGPR after the inputs, and that after the last which is loaded. */
  readonly placedVgprs: number = 0;
  readonly loadedVgprs: number = 0;
  private readonly quads: Quad[];
  private readonly primitives: NonNullable<ShaderLaunch["primitives"]>;
  private readonly quadsInAWave: number;
  private readonly parameterStart: number;
  private readonly inputs: { input: (typeof PIXEL_INPUTS)[number]; vgpr: number }[] = [];

  constructor(launch: ShaderLaunch, config: ShaderConfig, waveSize: number) {
    this.quads = launch.quads!;
    this.primitives = launch.primitives ?? [{ attributes: [] }];
    this.quadsInAWave = waveSize / 4;
    // Never at 0, so that a lost m0 shows.
    this.parameterStart = alignUp(config.ldsBytes + (launch.lds ?? 0) + 1, PARAMETER_ALIGNMENT);
    this.ldsBytes = this.parameterStart + 4 * ATTRIBUTE_DWORDS * this.attributes * this.quadsInAWave;
    for (const [bit, input] of PIXEL_INPUTS.entries()) {
      if (((config.inputsPlaced >> bit) & 1) === 0) continue;
      const vgpr = this.placedVgprs;
      this.placedVgprs += input[2];
      if (((config.inputsEnabled >> bit) & 1) === 0) continue;
      this.inputs.push({ input, vgpr });
      this.loadedVgprs = this.placedVgprs;
    }
  }

  get attributes(): number {
    return this.primitives[0].attributes.length;
  }

  isCovered(pixel: number): boolean {
    return (this.quads[pixel >> 2]?.coverage ?? FULL)[pixel & 3] === 1 && pixel < 4 * this.quads.length;
  }

  /** Returns the value that interpolation needs in m0. */
  setUp(wave: Wave): number {
    const first = wave.group.id[0] * this.quadsInAWave;
    const quads = this.quads.slice(first, first + this.quadsInAWave);
    const { base } = wave;
    REGISTERS.fill(0, base + Slot.Exec, base + Slot.Exec + 2);
    for (let lane = 0; lane < 4 * quads.length; lane++) {
      if (this.isCovered(4 * first + lane)) REGISTERS[base + Slot.Exec + (lane >> 5)] |= 1 << lane;
    }
    const primitives: number[] = [];
    let starts = 0;
    for (const [index, quad] of quads.entries()) {
      for (const { input, vgpr } of this.inputs) {
        dwordsOf(input[1], inputValues(quad, first + index, input[0])).forEach((dword, position) => {
          REGISTERS[base + Slot.Vectors + (vgpr + (position >> 2)) * ROW + 4 * index + (position & 3)] = dword;
        });
      }
      const { primitive = 0 } = quad;
      if (primitive === primitives.at(-1)) continue;
      primitives.push(primitive);
      starts |= 1 << index;
    }
    this.writeParameters(wave.group.lds!.words.subarray(this.parameterStart / 4), primitives);
    return ((starts >> 1) << 16) | this.parameterStart;
  }

  private writeParameters(lds: Int32Array, primitives: readonly number[]): void {
    for (const [place, primitive] of primitives.entries()) {
      for (const [number, attribute] of this.primitives[primitive].attributes.entries()) {
        const { type = "f32", p0, p10 = [], p20 = [] } = attribute;
        [p10, p20, p0].forEach((elements, parameter) => {
          const dwords = dwordsOf(type, elements);
          for (let channel = 0; channel < 4; channel++)
            lds[parameterPlace(number, channel, parameter, place, primitives.length)] = dwords[channel] ?? 0;
        });
      }
    }
  }
}
