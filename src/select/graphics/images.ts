// Image loads, stores, atomics, samples and ray tests.

import type { Value } from "../../ir/body.ts";
import { DIMENSIONS } from "../../ir/intrinsics/images.ts";
import { Op } from "../../ir/ops.ts";
import { Family } from "../../isa/chips.ts";
import { IMAGE, ImageDim } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { type Mnemonic, mnemonic, type Opcode } from "../../isa/opcode.ts";
import { maxImageAddresses } from "../../isa/widths.ts";
import { listOf, mapped, tabulate } from "../../lists.ts";
import { ABSENT, Bank, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { shiftRight } from "../scalar-or-vector.ts";
import { dwordsOf, type Rule, type Selector } from "../selector.ts";
import {
  bitsOf,
  channelDwords,
  elementBits,
  elementCount,
  emitAtomic,
  finishAccess,
  inPairs,
  loadResult,
  nameOf,
  opaqueAccess,
  opcodeFor,
  pairsForQuads,
  requireStatus,
  spreadHalves,
  uniformOperand,
  usedDwords,
  vectorOperand,
  zeros,
} from "./operands.ts";

/** What an intrinsic's name says. */
interface ImageForm {
  /** Such as "sample_c_lz", by which its instruction is named. */
  operation: string;
  dim: ImageDim;
  /** How many operands are data, and then how many are each part of the address. */
  data: number;
  extras: number;
  gradients: number;
  coordinates: number;
  isAtomic: boolean;
  hasSampler: boolean;
  takesDerivatives: boolean;
  /** It returns four values, whatever the mask. */
  gathers: boolean;
  /** By whether its gradients are 16 bits. */
  ids: Mnemonic[];
  /** What it is when its last coordinate, a level of detail, is zero. */
  atLevelZero: ImageForm | null;
}

const RENAMED: Record<string, string> = {
  getresinfo: "get_resinfo",
  getlod: "get_lod",
  msaa_load_x: "msaa_load",
  atomic_fmin: "atomic_min_flt",
  atomic_fmax: "atomic_max_flt",
};

const LAYERED = [ImageDim.Cube, ImageDim.D1Array, ImageDim.D2Array, ImageDim.D2MsaaArray];

function formOf(words: string[], dimension: string): ImageForm {
  const has = (...names: string[]): number => Number(names.some((name) => words.includes(name)));
  const [coordinates, gradients] = DIMENSIONS[dimension];
  const operation = words.join("_");
  const stem = `image_${RENAMED[operation] ?? operation}`;
  const hasSampler = has("sample", "gather4", "getlod") > 0;
  const withoutLevel = words.filter((word) => word !== "mip").map((word) => (word === "l" ? "lz" : word));
  return {
    operation,
    dim: Object.keys(DIMENSIONS).indexOf(dimension),
    data: has("store", "atomic") + has("cmpswap"),
    extras: has("o") + has("b") + has("c"),
    gradients: has("d", "cd") * gradients,
    coordinates: has("getresinfo") ? 1 : coordinates + has("l", "cl", "mip"),
    isAtomic: has("atomic") > 0,
    hasSampler,
    takesDerivatives: hasSampler && !has("l", "lz", "d", "cd"),
    gathers: has("gather4") > 0 || operation === "msaa_load",
    ids: [mnemonic(stem), mnemonic(`${stem}_g16`)],
    atLevelZero: has("l", "mip") ? formOf(withoutLevel, dimension) : null,
  };
}

/** The address operands: one run of registers, or where the chip allows, each dword by itself. */
function scatter(s: Selector, opcode: Opcode, dwords: Temp[]): Temp[] {
  const { target } = s;
  const most = target.family === Family.Gfx101 ? 5 : maxImageAddresses(opcode, target);
  if (dwords.length <= most) return dwords;
  if (most === 1 || !target.has(Feature.PartialNsa)) return [s.fn.tuple(dwords)];
  return [...dwords.slice(0, most - 1), s.fn.tuple(dwords.slice(most - 1))];
}

/** All the operands of one image instruction but its data. */
class ImageCall {
  readonly opcode: Opcode;
  readonly args: Temp[];
  control: number;
  readonly policy: number;
  /** Whether the result has a status dword. */
  readonly hasStatus: boolean;
  readonly modifiers: number;

  constructor(s: Selector, call: Value, named: ImageForm) {
    const { args } = call;
    const { target } = s;
    const first = named.data + Number(!named.isAtomic);
    const firstCoordinate = first + named.extras + named.gradients;
    const resourceAt = firstCoordinate + named.coordinates;
    const level = args[resourceAt - 1];
    const isLevelZero = named.atLevelZero !== null && level.op === Op.Constant && level.imm === 0;
    const form = isLevelZero ? named.atLevelZero! : named;

    const a16 = args[firstCoordinate].type.bits === 16;
    const g16 = form.gradients > 0 && args[first + form.extras].type.bits === 16;
    if (a16 && !target.has(Feature.ImageA16)) throw s.refuse(`${target.chip.name} has no 16-bit image addresses`);
    if (form.gradients > 0 && a16 !== g16 && !target.has(Feature.ImageG16))
      throw s.refuse(`on ${target.chip.name}, an image's gradients and coordinates must have the same width`);
    this.opcode = opcodeFor(s, call, form.ids[Number(g16 && target.has(Feature.ImageG16))]);

    const address: Temp[] = listOf();
    let next = first;
    const take = (count: number, packs: boolean): void => {
      const values = mapped(args.slice(next, next + count), (arg) => (packs ? s.get(arg) : vectorOperand(s, arg)));
      address.push(...(packs ? inPairs(s, values) : values));
      next += count;
    };
    take(form.extras, false);
    take(form.gradients / 2, g16);
    take(form.gradients / 2, g16);
    if (a16 && form.takesDerivatives) address.push(...pairsForQuads(s, args.slice(next, next + form.coordinates)));
    else take(form.coordinates, a16);

    const resource = uniformOperand(s, call, resourceAt);
    const sampler = form.hasSampler ? uniformOperand(s, call, resourceAt + 1) : ABSENT;
    if (resource.dwords !== 8 || (form.hasSampler && sampler.dwords !== 4))
      throw s.refuse(`${nameOf(call)} takes a resource of 8 dwords and a sampler of 4`);
    this.args = [resource, sampler, ABSENT, ...scatter(s, this.opcode, address)];

    const failure = args[args.length - 2].imm;
    if (failure >>> 0 > 3) throw s.refuse(`${nameOf(call)} has an unknown failure control, ${failure}`);
    const isUnnormalized = form.hasSampler ? args[resourceAt + 2].imm : Number(target.generation < 12);
    this.policy = args[args.length - 1].imm;
    this.hasStatus = failure !== 0 && form.data === 0;
    this.modifiers = this.hasStatus && failure & 1 ? MemoryModifier.Tfe : 0;
    this.control =
      IMAGE.unorm.of(isUnnormalized) |
      IMAGE.a16.of(Number(a16)) |
      IMAGE.lwe.of(Number(this.hasStatus && failure >= 2)) |
      (target.generation >= 10 ? IMAGE.dim.of(form.dim) : IMAGE.da.of(Number(LAYERED.includes(form.dim))));
  }

  setChannels(s: Selector, call: Value, dmask: number, isD16: boolean): void {
    if (isD16 && (s.target.generation < 8 || this.opcode.traits.has("nod16")))
      throw s.refuse(`${nameOf(call)} has no 16-bit data on ${s.target.chip.name}`);
    this.control |= IMAGE.dmask.of(dmask) | IMAGE.d16.of(Number(isD16));
  }
}

const DATA_SLOT = 2;
const countChannels = (dmask: number): number => (dmask & 1) + ((dmask >> 1) & 1) + ((dmask >> 2) & 1) + (dmask >> 3);

/** Of the channels in `dmask`, those whose places in the result are in `places`. */
function keepChannels(dmask: number, places: number): number {
  let kept = 0;
  for (let rest = dmask, place = 1; rest !== 0; rest &= rest - 1, place <<= 1) if (places & place) kept |= rest & -rest;
  return kept;
}

function selectLoad(s: Selector, call: Value, form: ImageForm): Temp | null {
  const image = new ImageCall(s, call, form);
  const { hasStatus } = image;
  if (image.modifiers & MemoryModifier.Tfe) requireStatus(s, call);
  const returns = call.type.bits > 0;
  const isD16 = returns && elementBits(call.imm) === 16;
  const dwords = returns ? (bitsOf(call.imm) + 31) >> 5 : 0;
  if (dwordsOf(call.type) !== dwords + Number(hasStatus))
    throw s.refuse(`${nameOf(call)} returns a status if, and only if, its failure control is set`);

  // Channels that nothing reads are not fetched.
  const named = call.args[0].imm & 15;
  const places = (isD16 ? 2 ** elementCount(call.imm) - 1 : usedDwords(s, call) & (2 ** dwords - 1)) || 1;
  const dmask = form.gathers || !returns ? named : keepChannels(named, places);
  if (dmask === 0 && !hasStatus && returns) return zeros(s, dwords);
  image.setChannels(s, call, dmask || 1, isD16);
  const channels = form.gathers ? 4 : countChannels(dmask) || 1;
  const registers = channelDwords(s, channels, isD16);
  const written = registers + Number(hasStatus);
  if (isD16 && form.gathers && s.target.has(Feature.ImageGather4D16Bug)) s.fn.frame.allowForUnpackedData();
  if (hasStatus) image.args[DATA_SLOT] = zeros(s, written);

  const inst = s.append(Kind.Op, image.opcode, s.fn.temp(Bank.Vector, written), image.args, hasStatus ? Trait.Tied : 0);
  inst.control = image.control;
  inst.modifiers = image.modifiers;
  if (form.takesDerivatives) {
    inst.traits |= Trait.Derivatives;
    s.fn.crossesLanes = true;
  }
  const access = opaqueAccess(false);
  access.plain = returns;
  finishAccess(s, inst, access, image.policy);
  if (!returns) return null;

  let loaded = s.partsOf(inst.dst!, 0, registers);
  if (isD16 && s.target.has(Feature.UnpackedD16)) loaded = inPairs(s, loaded);
  else if (!isD16 && !form.gathers) loaded = spreadOver(s, loaded, places, dwords);
  return loadResult(s, loaded, dwords, hasStatus ? inst.dst!.parts[registers] : null);
}

function spreadOver(s: Selector, loaded: Temp[], places: number, dwords: number): Temp[] {
  let next = 0;
  return tabulate(dwords, (place) => ((places >> place) & 1 ? loaded[next++] : undefined) ?? s.zero);
}

function selectStore(s: Selector, call: Value, form: ImageForm): null {
  const image = new ImageCall(s, call, form);
  const isD16 = elementBits(call.imm2) === 16;
  const dmask = call.args[1].imm & 15;
  image.setChannels(s, call, dmask, isD16);
  const given = vectorOperand(s, call.args[0]);
  const data = s.partsOf(isD16 ? spreadHalves(s, given, elementCount(call.imm2)) : given);
  const registers = channelDwords(s, countChannels(dmask) || 1, isD16);
  if (isD16 && s.target.has(Feature.ImageStoreD16Bug)) s.fn.frame.allowForUnpackedData();
  image.args[DATA_SLOT] = loadResult(s, data, registers, null);
  const inst = s.append(Kind.Op, image.opcode, null, image.args);
  inst.control = image.control;
  finishAccess(s, inst, opaqueAccess(true), image.policy);
  return null;
}

function selectAtomic(s: Selector, call: Value, form: ImageForm): Temp | null {
  const image = new ImageCall(s, call, form);
  const data = s.fn.tuple(call.args.slice(0, form.data).flatMap((arg) => s.partsOf(s.get(arg))));
  if (call.type.bits !== 32 && call.type.bits !== 64) throw s.refuse(`${nameOf(call)} takes 32 or 64 bits`);
  image.setChannels(s, call, 2 ** data.dwords - 1, false);
  image.args[DATA_SLOT] = data;
  const inst = emitAtomic(s, call, image.opcode, image.args, data, image.policy);
  inst.control = image.control;
  return inst.dst && s.slice(inst.dst, 0, dwordsOf(call.type));
}

const RAY_TESTS = [mnemonic("image_bvh_intersect_ray"), mnemonic("image_bvh64_intersect_ray")];

/** Operands: the node, the ray's extent, origin, direction and inverse direction, and the resource. */
function selectRayTest(s: Selector, call: Value): Temp {
  const { target } = s;
  const parts = mapped(call.args.slice(0, 5), (arg) => s.get(arg));
  const opcode = opcodeFor(s, call, RAY_TESTS[parts[0].dwords - 1]);
  const a16 = parts[3].dwords === 2;
  if (a16) {
    const halvesOf = (vector: Temp): Temp[] => [
      s.low(vector),
      shiftRight(s, s.low(vector), s.constant(16)),
      s.high(vector),
    ];
    const [direction, inverse] = parts.splice(3).map(halvesOf);
    const interleaved = direction.flatMap((half, axis) => [half, inverse[axis]]);
    parts.push(s.fn.tuple(inPairs(s, target.generation >= 11 ? interleaved : [...direction, ...inverse])));
  }
  const dwords = parts.flatMap((part) => s.partsOf(part));
  const address = target.generation >= 11 ? parts : scatter(s, opcode, dwords);
  const args = [uniformOperand(s, call, 5), ABSENT, ABSENT, ...address];
  const inst = s.append(Kind.Op, opcode, s.fn.temp(Bank.Vector, 4), args);
  inst.control = IMAGE.a16.of(Number(a16)) | rayControl(s);
  finishAccess(s, inst, opaqueAccess(false), 0);
  return inst.dst!;
}

const rayControl = ({ target }: Selector): number =>
  IMAGE.dmask.of(15) | IMAGE.r128.of(1) | IMAGE.unorm.of(Number(target.generation < 12));

/** The rule for a name such as "image.sample.c.lz.2d". */
export function imageRule(name: string): Rule | undefined {
  if (name === "image.bvh.intersect.ray") return selectRayTest;
  const words = name.split(".").filter((word) => word !== "nortn");
  const form = formOf(words.slice(1, -1), words[words.length - 1]);
  const select = form.isAtomic ? selectAtomic : form.data > 0 ? selectStore : selectLoad;
  return (s, call) => select(s, call, form);
}
