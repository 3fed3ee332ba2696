// Reads the address VGPRs of an image instruction: offsets, bias, reference, gradients, and then coordinates.
import { Feature } from "../../isa/chips.ts";
import { IMAGE, ImageDim } from "../../isa/controls.ts";
import { dwordsOf } from "../../isa/operand.ts";
import type { Site } from "../bind/site.ts";
import { halt } from "../findings.ts";
import { halfOf, singleOf } from "../floats.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import type { Wave } from "../wave.ts";
import { AXES, isLayered, isMultisampled } from "./surface.ts";

const FIRST_ADDRESS = 3;

/** One lane's address. Without a sampler the numbers are unsigned integers. */
export interface Address {
  offsets: number[];
  bias: number;
  reference: number | undefined;
  /** Across and down, or none. */
  gradients: number[][];
  /** Always three. */
  coordinates: number[];
  layer: number;
  sample: number;
  /** The level, or the least level of detail. */
  last: number;
}

export class AddressReader {
  /** The parts of the instruction's name. */
  readonly parts: ReadonlySet<string>;
  private readonly site: Site;
  private readonly rows: number[];
  private readonly isFloat: boolean;
  private readonly isShort: boolean;
  private readonly hasShortGradients: boolean;

  constructor(site: Site, isFloat: boolean) {
    const { instruction, target, name } = site;
    this.site = site;
    this.parts = new Set(name.split("_"));
    this.isFloat = isFloat;
    this.isShort = IMAGE.a16.get(instruction.control) === 1;
    this.hasShortGradients = this.parts.has("g16") || (this.isShort && !target.has(Feature.ImageG16));
    this.rows = instruction.sources.slice(FIRST_ADDRESS).flatMap((operand) => {
      const first = site.place(operand);
      return Array.from({ length: dwordsOf(operand) }, (_, dword) => first + dword * ROW);
    });
  }

  /** Before gfx10 an instruction says only whether it sends a layer, and the descriptor decides the rest. */
  dimOf(described: ImageDim): ImageDim {
    const { control } = this.site.instruction;
    if (this.site.target.generation >= 10) return IMAGE.dim.get(control);
    const sendsLayer = IMAGE.da.get(control) === 1;
    if (described === ImageDim.D3 || described === ImageDim.Cube) return described;
    if (isMultisampled(described)) return sendsLayer ? ImageDim.D2MsaaArray : ImageDim.D2Msaa;
    if (AXES[described] === 1) return sendsLayer ? ImageDim.D1Array : ImageDim.D1;
    return sendsLayer ? ImageDim.D2Array : ImageDim.D2;
  }

  /** It reads a lane that is off as well. */
  read(wave: Wave, step: Step, lane: number, dim: ImageDim): Address {
    const { parts, isShort } = this;
    let next = 0;
    const dword = (): number => REGISTERS[wave.base + this.rowOf(wave, step, next++) + lane];
    const numbers = (count: number, areHalves: boolean): number[] => {
      let bits = 0;
      return Array.from({ length: count }, (_, index) => {
        bits = areHalves && index & 1 ? bits >>> 16 : dword();
        if (areHalves) return this.isFloat ? halfOf(bits & 0xffff) : bits & 0xffff;
        return this.isFloat ? singleOf(bits) : bits >>> 0;
      });
    };
    const packedOffsets = parts.has("o") ? dword() : 0;
    const [bias = 0] = numbers(Number(parts.has("b")), isShort);
    const [reference] = numbers(Number(parts.has("c")), false);
    const hasGradients = parts.has("d") || parts.has("cd");
    const gradients = hasGradients ? [0, 1].map(() => numbers(AXES[dim], this.hasShortGradients)) : [];

    const axes = parts.has("resinfo") ? 0 : AXES[dim];
    const hasLayer = axes > 0 && isLayered(dim);
    const hasSample = axes > 0 && isMultisampled(dim);
    const hasLast = ["l", "cl", "mip", "resinfo"].some((part) => parts.has(part));
    const body = numbers(axes + Number(hasLayer) + Number(hasSample) + Number(hasLast), isShort);
    return {
      offsets: [26, 18, 10].map((shift) => (packedOffsets << shift) >> 26),
      bias,
      reference,
      gradients,
      coordinates: [0, 1, 2].map((axis) => (axis < axes ? body[axis] : 0)),
      layer: hasLayer ? body[axes] : 0,
      sample: hasSample ? body[axes + Number(hasLayer)] : 0,
      last: hasLast ? body.at(-1)! : 0,
    };
  }

  /** Before gfx10 the encoding names only the first register. */
  private rowOf(wave: Wave, step: Step, index: number): number {
    const row = this.rows[index] ?? this.rows[0] + index * ROW;
    const { vgprs } = this.site.kernel;
    if (row < Slot.Vectors + vgprs * ROW) return row;
    return halt("register", wave, step, `with this image, its address runs past the wave's ${vgprs} VGPRs`);
  }
}
