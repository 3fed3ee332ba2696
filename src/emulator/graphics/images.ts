// Image instructions: loads, stores, atomics, samples, gathers and queries.
import { IMAGE, ImageDim } from "../../isa/controls.ts";
import { NONE } from "../../isa/operand.ts";
import { atomicTransfer } from "../bind/access.ts";
import type { Site } from "../bind/site.ts";
import { halt } from "../findings.ts";
import { bitsOfSingle } from "../floats.ts";
import { REGISTERS } from "../registers.ts";
import type { Step } from "../step.ts";
import type { Transfer } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { type Address, AddressReader } from "./image-address.ts";
import { Sampler } from "./sampler.ts";
import { AXES, isLayered } from "./surface.ts";
import { accessPlaces, activeLanes, DataRegisters, loadTexels, type Places, storeTexels } from "./texels.ts";
import { Texture } from "./texture.ts";

/** One execution of an instruction. */
interface Access {
  wave: Wave;
  step: Step;
  texture: Texture;
  lanes: number[];
  addressOf(lane: number): Address;
}

/** Returns, for each lane, what goes into its registers. */
type Operation = (access: Access) => number[][] | null;

function placesOf({ texture, lanes, addressOf }: Access, laterSample = 0): Places {
  const { dim } = texture.surface;
  const addresses = lanes.map((lane) => {
    const { coordinates, layer, sample, last } = addressOf(lane);
    const [x, y, z] = coordinates.map((value, axis) => (axis < AXES[dim] ? value : 0));
    return texture.addressOf(last, [x, y, isLayered(dim) ? layer : z], sample + laterSample);
  });
  return { lanes, addresses };
}

function load(access: Access, laterSample = 0): number[][] {
  const { wave, step, texture } = access;
  const { format } = texture.surface;
  const texels = loadTexels(wave, step, format, placesOf(access, laterSample));
  return texels.map((texel) => format.select(texel, texture.selects));
}

/** One channel of four samples. */
function loadSamples(access: Access, channel: number): number[][] {
  const samples = [0, 1, 2, 3].map((sample) => load(access, sample));
  return access.lanes.map((_, index) => samples.map((texels) => texels[index][channel]));
}

function store(access: Access, data: DataRegisters, channels: readonly number[]): null {
  const { wave, step, texture, lanes } = access;
  const { format } = texture.surface;
  const texels = lanes.map((lane) => format.unselect(data.read(wave, lane, channels, format), texture.selects));
  storeTexels(wave, step, format, placesOf(access), texels);
  return null;
}

function update(access: Access, transfer: Transfer): null {
  const { wave, step, texture } = access;
  const { bytes, name } = texture.surface.format;
  if (bytes !== transfer.size)
    halt("access", wave, step, `it updates ${transfer.size} bytes, but the image is ${name}`);
  accessPlaces(wave, step, transfer, placesOf(access));
  return null;
}

/** The operation and the kind of type, for the names that differ from those of other atomics. */
const ATOMICS: Record<string, [string, string]> = {
  smin: ["min", "i"],
  smax: ["max", "i"],
  umin: ["min", "u"],
  umax: ["max", "u"],
  add_flt: ["add", "f"],
  min_flt: ["min", "f"],
  max_flt: ["max", "f"],
  fcmpswap: ["cmpswap", "f"],
};

function atomicOf(site: Site, dwords: number): Transfer | null {
  const name = site.name.slice("image_atomic_".length);
  const data = site.instruction.sources[2];
  if (name.startsWith("pk_add_")) return atomicTransfer(site, "pk_add", name.slice("pk_add_".length), data);
  const [operation, kind] = ATOMICS[name] ?? [name, "u"];
  return atomicTransfer(site, operation, kind + (operation === "cmpswap" ? 16 : 32) * dwords, data);
}

/** The sizes along the image's axes, its layers, and in the last channel its levels. */
function describe({ texture, lanes, addressOf }: Access): number[][] {
  const { dim } = texture.surface;
  return lanes.map((lane) => {
    const level = addressOf(lane).last;
    if (level >= texture.levels) return [0, 0, 0, texture.levels];
    const [width, height, depth] = texture.sizeOf(level);
    return [width, dim === ImageDim.D1Array ? depth : height, depth, texture.levels];
  });
}

/** Implicit gradients are differences within the lane's quad, whose other lanes need not be on. */
function gradientsOf({ addressOf }: Access, lane: number): number[][] {
  const { gradients } = addressOf(lane);
  if (gradients.length > 0) return gradients;
  const [corner, ...neighbours] = [0, 1, 2].map((pixel) => addressOf((lane & ~3) + pixel).coordinates);
  return neighbours.map((coordinates) => coordinates.map((value, axis) => value - corner[axis]));
}

function bindSampling(site: Site, parts: ReadonlySet<string>, channels: readonly number[]): Operation {
  const { sources, control } = site.instruction;
  const state = site.place(sources[1]);
  return (access) => {
    const { wave, texture, lanes, addressOf } = access;
    const words = REGISTERS.subarray(wave.base + state, wave.base + state + 4);
    const sampler = new Sampler(texture, words, site.target.generation, IMAGE.unorm.get(control) === 1);
    return lanes.map((lane) => {
      const address = addressOf(lane);
      const isExplicit = parts.has("l") || parts.has("lz");
      let lod = sampler.biased(isExplicit ? address.last : sampler.lodOf(gradientsOf(access, lane)) + address.bias);
      if (parts.has("cl")) lod = Math.max(lod, address.last);
      if (parts.has("gather4")) return sampler.gather(address, lod, channels[0]);
      const values = parts.has("lod")
        ? [sampler.levelOf(lod), lod, 0, 0].map(bitsOfSingle)
        : sampler.sample(address, lod);
      return channels.map((channel) => values[channel]);
    });
  };
}

function operationOf(
  site: Site,
  parts: ReadonlySet<string>,
  data: DataRegisters,
  channels: number[],
): Operation | null {
  const pick = (values: number[]): number[] => channels.map((channel) => values[channel]);
  if (parts.has("pck")) return null;
  if (parts.has("msaa")) return site.target.generation >= 11 ? (access) => loadSamples(access, channels[0]) : null;
  if (parts.has("load")) return (access) => load(access).map(pick);
  if (parts.has("store")) return (access) => store(access, data, channels);
  if (parts.has("resinfo")) return (access) => describe(access).map(pick);
  if (usesSampler(site.name)) return bindSampling(site, parts, channels);
  const transfer = parts.has("atomic") ? atomicOf(site, channels.length) : null;
  return transfer && ((access) => update(access, transfer));
}

const usesSampler = (name: string): boolean => /^image_(sample|gather4|get_lod)(_|$)/.test(name);

export function bindImage(site: Site): boolean {
  const { instruction, name } = site;
  const { dst, sources, control, opcode } = instruction;
  if (!name.startsWith("image_") || opcode.traits.has("ray")) return false;
  const reader = new AddressReader(site, usesSampler(name));
  const channels = [0, 1, 2, 3].filter((channel) => ((IMAGE.dmask.get(control) || 1) >> channel) & 1);
  const data = new DataRegisters(site, dst === NONE ? sources[2] : dst, IMAGE.d16.get(control) === 1);
  const operation = operationOf(site, reader.parts, data, channels);
  if (operation === null) return false;
  const resource = site.place(sources[0]);
  const resourceDwords = IMAGE.r128.get(control) ? 4 : 8;
  const zeros = new Array(opcode.traits.has("gather") ? 4 : channels.length).fill(0);

  site.emit((wave, step) => {
    const lanes = activeLanes(wave);
    if (lanes.length === 0) return;
    const words = REGISTERS.subarray(wave.base + resource, wave.base + resource + resourceDwords);
    // A resource of zeros is unbound.
    if (words.every((word) => word === 0)) {
      if (dst !== NONE) for (const lane of lanes) data.write(wave, lane, zeros, null);
      return;
    }
    const texture = new Texture(wave, step, words);
    const dim = reader.dimOf(texture.surface.dim);
    const addresses: Address[] = [];
    const addressOf = (lane: number): Address => (addresses[lane] ??= reader.read(wave, step, lane, dim));
    const results = operation({ wave, step, texture, lanes, addressOf }) ?? [];
    for (const [index, values] of results.entries()) data.write(wave, lanes[index], values, texture.surface.format);
  });
  return true;
}
