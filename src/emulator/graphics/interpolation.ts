// The instructions that read attributes from LDS and interpolate them.
import { Feature } from "../../isa/chips.ts";
import { INTERP } from "../../isa/controls.ts";
import { Modifier } from "../../isa/instruction.ts";
import { MODE } from "../../isa/mode.ts";
import { DataType, Format } from "../../isa/opcode.ts";
import { hex } from "../../numbers.ts";
import type { Site } from "../bind/site.ts";
import { halt } from "../findings.ts";
import {
  bitsOfHalf,
  bitsOfSingle,
  current,
  F16,
  F32,
  flush,
  fmaNarrow,
  halfOf,
  Rounding,
  roundInto,
  singleOf,
} from "../floats.ts";
import { countOnes, lowMask, saturate } from "../meanings/bits.ts";
import { hasLane, REGISTERS, Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import { LANES, listLanes } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { Parameter, parameterPlace } from "./pixels.ts";

/** Gives a dword or a number for a lane. */
type Reader = (wave: Wave, step: Step, lane: number) => number;

const OUTPUT_SCALES = [1, 2, 4, 0.5];
const RESULTS = new Int32Array(64);

function readLds(wave: Wave, step: Step, offset: number): number {
  const { size, words } = wave.group.lds!;
  if (offset + 4 <= size) return words[offset >> 2];
  const m0 = hex(REGISTERS[wave.base + Slot.M0] >>> 0);
  return halt("access", wave, step, `with m0 = ${m0} it reads offset ${offset} of LDS, which has ${size} bytes`);
}

function readParameter(wave: Wave, step: Step, lane: number, parameter: Parameter): number {
  const { control } = step.instruction;
  const m0 = REGISTERS[wave.base + Slot.M0];
  const attribute = INTERP.attribute.get(control);
  const given = wave.dispatch.pipeline?.rasterizer?.attributes ?? Infinity;
  if (attribute >= given) halt("access", wave, step, `it reads attribute ${attribute}, but the launch gives ${given}`);
  const starts = (m0 >> 16) & lowMask(8 * wave.halves - 1);
  const primitive = countOnes(starts & lowMask(lane >> 2));
  const place = parameterPlace(attribute, INTERP.channel.get(control), parameter, primitive, countOnes(starts) + 1);
  return readLds(wave, step, (m0 & 0xffff) + 4 * place);
}

/** The operands and the result of one multiply-add, under the instruction's modifiers and the float mode. */
class Interpolation {
  private readonly site: Site;

  constructor(site: Site) {
    this.site = site;
  }

  parameter(parameter: Parameter, isHalf: boolean): Reader {
    const isUpper = INTERP.high.get(this.site.instruction.control) === 1;
    return this.asFloat((wave, step, lane) => readParameter(wave, step, lane, parameter), isHalf, isUpper);
  }

  /** With `quadLane`, the value is that lane's of the same quad, whether it is on or not. */
  source(slot: number, quadLane?: number): Reader {
    const { sources, modifiers, opcode, control } = this.site.instruction;
    const row = this.site.place(sources[slot]);
    const value = this.asFloat(
      (wave, _, lane) => REGISTERS[wave.base + row + (quadLane === undefined ? lane : (lane & ~3) + quadLane)],
      opcode.sources[slot]!.type === DataType.F16,
      (modifiers & (Modifier.OpSel << slot)) !== 0 || INTERP.high.get(control) === 1,
    );
    const sign = modifiers & (Modifier.Neg << slot) ? -1 : 1;
    if (modifiers & (Modifier.Abs << slot)) return (wave, step, lane) => sign * Math.abs(value(wave, step, lane));
    return (wave, step, lane) => sign * value(wave, step, lane);
  }

  emit(a: Reader, b: Reader, c: Reader): void {
    const { instruction, name, mode, target } = this.site;
    const { modifiers, opcode } = instruction;
    const isHalf = opcode.dst!.type === DataType.F16;
    const float = isHalf ? F16 : F32;
    const roundsAsHalf = isHalf || name.startsWith("v_interp_p1l");
    const rounding = name.includes("rtz")
      ? Rounding.TowardZero
      : (roundsAsHalf ? MODE.rounding16And64 : MODE.rounding32).get(mode);
    const least = this.denormals(isHalf) & 2 ? 0 : float.minNormal;
    const scale = OUTPUT_SCALES[Math.floor(modifiers / Modifier.OutputScale) & 3];
    const row = this.site.place(instruction.dst);
    const shift = modifiers & Modifier.OpSelDst ? 16 : 0;
    const kept = target.generation === 8 || name.includes("legacy") ? 0 : ~(0xffff << shift);
    emitForLanes(this.site, (wave, step, lane) => {
      const operands = [a(wave, step, lane), b(wave, step, lane), c(wave, step, lane)] as const;
      current.rounding = rounding;
      const exact = fmaNarrow(...operands);
      current.rounding = Rounding.Nearest;
      let value = flush(roundInto(exact * scale, float, rounding), least);
      if (modifiers & Modifier.Clamp) value = saturate(value || 0, 0, 1);
      return isHalf ? (REGISTERS[wave.base + row + lane] & kept) | (bitsOfHalf(value) << shift) : bitsOfSingle(value);
    });
  }

  private denormals(isHalf: boolean): number {
    return (isHalf ? MODE.denormals16And64 : MODE.denormals32).get(this.site.mode);
  }

  private asFloat(dword: Reader, isHalf: boolean, isUpper: boolean): Reader {
    const least = this.denormals(isHalf) & 1 ? 0 : (isHalf ? F16 : F32).minNormal;
    if (!isHalf) return (wave, step, lane) => flush(singleOf(dword(wave, step, lane)), least);
    return (wave, step, lane) => flush(halfOf((dword(wave, step, lane) >>> (isUpper ? 16 : 0)) & 0xffff), least);
  }
}

/** All lanes read before any writes. */
function emitForLanes(site: Site, result: Reader): void {
  const row = site.place(site.instruction.dst);
  site.emit((wave, step) => {
    const count = listLanes(wave);
    for (let index = 0; index < count; index++) RESULTS[index] = result(wave, step, LANES[index]);
    for (let index = 0; index < count; index++) REGISTERS[wave.base + row + LANES[index]] = RESULTS[index];
  });
}

function checkBanks(site: Site): void {
  const { instruction, name, target, kernel } = site;
  const overwritesSource = name === "v_interp_p1_f32" && instruction.dst === instruction.sources[0];
  if (!target.has(Feature.Lds16Banks) || !(overwritesSource || name === "v_interp_p1ll_f16")) return;
  const text = `with 16 LDS banks, ${overwritesSource ? "it can't overwrite its source" : "it doesn't work"}`;
  site.emit((wave, step) =>
    wave.dispatch.findings.add("hazard", wave, step.address, `${kernel.describe(step)}: ${text}`),
  );
}

export function bindInterpolation(site: Site): boolean {
  const { name, instruction } = site;
  if (!name.startsWith("v_interp_")) return false;
  const operands = new Interpolation(site);
  const isHalf = name.endsWith("f16");
  checkBanks(site);
  if (instruction.opcode.format === Format.Vinterp) {
    if (name.includes("p10")) operands.emit(operands.source(0, 1), operands.source(1), operands.source(2, 0));
    else operands.emit(operands.source(0, 2), operands.source(1), operands.source(2));
  } else if (name === "v_interp_mov_f32") {
    const parameter = INTERP.parameter.get(instruction.control);
    emitForLanes(site, (wave, step, lane) => readParameter(wave, step, lane, parameter));
  } else {
    const slope = operands.parameter(name.includes("p1") ? Parameter.P10 : Parameter.P20, isHalf);
    const start = instruction.sources.length > 1 ? operands.source(1) : operands.parameter(Parameter.P0, isHalf);
    operands.emit(slope, operands.source(0), start);
  }
  return true;
}

const BY_QUAD_LANE = [Parameter.P0, Parameter.P10, Parameter.P20];

/** By the data type in m0, the width of a direct load. Types from 4 on are signed. */
const DIRECT_WIDTHS = [8, 16, 32, 32];

function readDirect(wave: Wave, step: Step): number {
  const m0 = REGISTERS[wave.base + Slot.M0];
  const unused = 32 - DIRECT_WIDTHS[(m0 >> 16) & 3];
  const bits = (readLds(wave, step, m0 & 0xfffc) >> (8 * (m0 & 3))) << unused;
  return m0 & (4 << 16) ? bits >> unused : bits >>> unused;
}

/** These write every lane of a quad that has a lane on. A parameter's fourth lane is noise. */
export function bindParameterLoad(site: Site): boolean {
  const row = site.place(site.instruction.dst);
  const read: Reader =
    site.name === "lds_direct_load"
      ? readDirect
      : (wave, step, lane) =>
          (lane & 3) === 3 ? wave.dispatch.noise.next() : readParameter(wave, step, lane, BY_QUAD_LANE[lane & 3]);
  site.emit((wave, step) => {
    for (let first = 0; first < 32 * wave.halves; first += 4) {
      const lanes = [first, first + 1, first + 2, first + 3];
      if (!lanes.some((lane) => hasLane(wave.base + Slot.Exec, lane))) continue;
      for (const lane of lanes) REGISTERS[wave.base + row + lane] = read(wave, step, lane);
    }
  });
  return true;
}
