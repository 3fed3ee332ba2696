// Checks the fields of shader launches and of descriptors.
import { ImageDim } from "../../isa/controls.ts";
import { ELEMENT_SIZES, type ElementType } from "../elements.ts";
import type { Fields, Validator } from "../launch.ts";
import { ADDRESS_MODES, BORDERS, COMPARISONS, FILTERS, IMAGE_TYPES, MIP_FILTERS } from "./descriptors.ts";
import { findFormat } from "./formats.ts";
import {
  EXPORT_TARGETS,
  type ImageView,
  itemsOf,
  needsResources,
  PIXEL_INPUTS,
  RETURNED_REGISTER,
  type ShaderLaunch,
  SYSTEM_VALUES,
} from "./launch.ts";
import { dimOf, surfaceOf } from "./resources.ts";
import { AXES, isLayered, isMultisampled } from "./surface.ts";

const MAX_SIDE = 2 ** 14;
const MAX_TABLE_DEPTH = 8;
const MAX_ATTRIBUTES = 33;
const MAX_QUADS = 2 ** 16;
/** What each work-item exports is kept. */
const MAX_ITEMS = 4 * MAX_QUADS;

function oneOf(check: Validator, value: unknown, path: string, choices: readonly unknown[]): void {
  if (value !== undefined && !choices.includes(value)) check.refuse(path, `one of ${choices.join(" ")}`, value);
}

function optionalInteger(check: Validator, value: unknown, path: string, min: number, max: number): void {
  if (value !== undefined) check.integer(value, path, min, max);
}

function list(check: Validator, value: unknown, path: string, min: number, max: number): unknown[] {
  const entries = check.array(value, path);
  if (entries.length >= min && entries.length <= max) return Array.from(entries);
  return check.refuse(path, `an array of ${min === max ? min : `${min} to ${max}`}`, value);
}

/** A type that fits a register. */
function narrowType(check: Validator, value: unknown, path: string): ElementType {
  const type = check.type(value, path);
  return ELEMENT_SIZES[type] <= 4 ? type : check.refuse(path, "a type of at most 32 bits", value);
}

/** Takes what a kernel's argument can be, but for LDS. */
export function validateResource(check: Validator, value: unknown, path: string, depth = 0): void {
  const fields = check.object(value, path);
  const { addressHigh, addressLow, descriptor, image, sampler, table, ...memory } = fields;
  optionalInteger(check, addressHigh, `${path}.addressHigh`, 0, 2 ** 32 - 1);
  optionalInteger(check, addressLow, `${path}.addressLow`, 0, 2 ** 32 - 1);
  if (addressLow !== undefined && addressHigh === undefined) check.fail(`${path}.addressLow needs addressHigh`);
  if (sampler !== undefined) {
    validateSampler(check, check.fields(fields, path, ["sampler"]).sampler, `${path}.sampler`);
  } else if (table !== undefined) {
    check.fields(fields, path, ["table", "addressHigh", "addressLow", "descriptor"]);
    if (descriptor !== undefined && addressHigh !== undefined)
      check.fail(`${path} can have only one of descriptor and addressHigh`);
    if (descriptor !== undefined) validateBufferView(check, descriptor, `${path}.descriptor`);
    if (depth === MAX_TABLE_DEPTH) check.fail(`${path} nests more than ${MAX_TABLE_DEPTH} tables`);
    for (const [index, entry] of check.array(table, `${path}.table`).entries())
      validateResource(check, entry, `${path}.table[${index}]`, depth + 1);
  } else if (needsResources(fields)) {
    if ([addressHigh, descriptor, image].filter((field) => field !== undefined).length > 1)
      check.fail(`${path} can have only one of descriptor, image and addressHigh`);
    const bytes = check.buffer(memory, path);
    if (descriptor !== undefined) validateBufferView(check, descriptor, `${path}.descriptor`);
    if (image !== undefined) validateImage(check, image, `${path}.image`, bytes);
  } else if (fields.value === undefined && fields.buffer === undefined) {
    check.fail(`${path} needs a field buffer, value, sampler or table`);
  } else check.argument(fields, path);
}

function validateFormat(check: Validator, { format, swizzle }: Fields, path: string): void {
  if (typeof format !== "string" || findFormat(format) === undefined)
    check.refuse(`${path}.format`, "a format such as 32_FLOAT or 8_8_8_8_UNORM", format);
  if (swizzle !== undefined && !(typeof swizzle === "string" && /^[xyzw01]{4}$/.test(swizzle)))
    check.refuse(`${path}.swizzle`, "four of x, y, z, w, 0 and 1", swizzle);
}

function validateBufferView(check: Validator, value: unknown, path: string): void {
  const fields = check.fields(value, path, ["stride", "interleave", "format", "swizzle"]);
  const { stride, interleave, format = "32_FLOAT", swizzle } = fields;
  oneOf(check, interleave, `${path}.interleave`, [8, 16, 32, 64]);
  optionalInteger(check, stride, `${path}.stride`, 0, 2 ** 14 - 1);
  validateFormat(check, { format, swizzle }, path);
  if (String(format).endsWith("SRGB")) check.refuse(`${path}.format`, "a format that buffers have", format);
}

function validateImage(check: Validator, value: unknown, path: string, bytes: number): void {
  const fields = check.fields(value, path, ["format", "type", "size", "layers", "levels", "samples", "swizzle"]);
  validateFormat(check, fields, path);
  oneOf(check, fields.type, `${path}.type`, IMAGE_TYPES);
  const size = check.dimensions(fields.size, `${path}.size`, 1, 2 ** 13);
  const view = value as ImageView;
  const dim = dimOf(view);
  list(check, size, `${path}.size`, AXES[dim], AXES[dim]);
  optionalInteger(check, fields.layers, `${path}.layers`, 1, isLayered(dim) ? 2 ** 13 : 1);
  if (dim === ImageDim.Cube && (view.layers ?? 6) % 6 !== 0)
    check.refuse(`${path}.layers`, "a multiple of 6", fields.layers);
  const levels = isMultisampled(dim) ? 1 : 32 - Math.clz32(Math.max(...size));
  optionalInteger(check, fields.levels, `${path}.levels`, 1, levels);
  oneOf(check, fields.samples, `${path}.samples`, isMultisampled(dim) ? [1, 2, 4, 8, 16] : [1]);
  const needed = surfaceOf(view).bytes;
  if (needed !== bytes) check.fail(`${path} takes ${needed} bytes, but its buffer has ${bytes}`);
}

const SAMPLER_CHOICES = {
  filter: FILTERS,
  minFilter: FILTERS,
  mipFilter: MIP_FILTERS,
  border: BORDERS,
  compare: COMPARISONS,
  unnormalized: [false, true],
};
const SAMPLER_RANGES = { minLod: [0, 15], maxLod: [0, 15], bias: [-16, 16] };

function validateSampler(check: Validator, value: unknown, path: string): void {
  const names = [...Object.keys(SAMPLER_CHOICES), ...Object.keys(SAMPLER_RANGES), "address"];
  const fields = check.fields(value, path, names);
  for (const [name, choices] of Object.entries(SAMPLER_CHOICES)) oneOf(check, fields[name], `${path}.${name}`, choices);
  for (const [name, [min, max]] of Object.entries(SAMPLER_RANGES)) {
    const lod = fields[name];
    if (lod !== undefined && !(typeof lod === "number" && lod >= min && lod <= max))
      check.refuse(`${path}.${name}`, `a number from ${min} to ${max}`, lod);
  }
  for (const mode of list(check, [fields.address].flat(), `${path}.address`, 1, 3))
    oneOf(check, mode, `${path}.address`, ADDRESS_MODES);
}

const COMMON_FIELDS = ["name", "shader", "wave", "flushDenormals", "lds", "args", "rings", "vgprs", "exports"];

export function validateShaderLaunch(check: Validator, value: Fields): void {
  const isPixel = value.quads !== undefined || value.rectangle !== undefined;
  if (!isPixel && value.grid === undefined) check.fail("a shader needs quads, or a grid if it is no pixel shader");
  const launch = check.fields(value, "the launch", [
    ...COMMON_FIELDS,
    ...(isPixel ? ["primitives", value.quads === undefined ? "rectangle" : "quads"] : ["grid", "workgroup"]),
  ]);
  if (launch.name !== undefined && typeof launch.name !== "string") check.refuse("name", "a string", launch.name);
  if (typeof launch.shader !== "string") check.refuse("shader", "a shader's name", launch.shader);
  oneOf(check, launch.wave, "wave", [32, 64]);
  oneOf(check, launch.flushDenormals, "flushDenormals", [false, true]);
  optionalInteger(check, launch.lds, "lds", 0, 2 ** 32);
  for (const [index, argument] of check.array(launch.args, "args").entries()) {
    const path = `args[${index}]`;
    if (check.object(argument, path).system === undefined) validateResource(check, argument, path);
    else oneOf(check, check.fields(argument, path, ["system"]).system, `${path}.system`, SYSTEM_VALUES);
  }
  for (const [index, ring] of check.array(launch.rings ?? [], "rings").entries())
    validateResource(check, ring, `rings[${index}]`);
  for (const [index, vgpr] of check.array(launch.vgprs ?? [], "vgprs").entries()) {
    const path = `vgprs[${index}]`;
    const { value: type, data } = check.fields(vgpr, path, ["value", "data"]);
    check.elements(data, `${path}.data`, narrowType(check, type, `${path}.value`));
  }
  if (isPixel) validatePixels(check, launch);
  else check.grid(launch, MAX_ITEMS);
  const items = itemsOf(value as unknown as ShaderLaunch);
  if (items > MAX_ITEMS) check.fail(`grid has ${items} work-items in whole work-groups; the limit is ${MAX_ITEMS}`);
  for (const [name, expected] of Object.entries(check.object(launch.exports ?? {}, "exports")))
    validateExport(check, name, expected, items);
}

function validatePixels(check: Validator, launch: Fields): void {
  const primitives = list(check, launch.primitives ?? [{ attributes: [] }], "primitives", 1, MAX_QUADS);
  let count: number | undefined;
  for (const [index, primitive] of primitives.entries()) {
    const path = `primitives[${index}].attributes`;
    const { attributes } = check.fields(primitive, `primitives[${index}]`, ["attributes"]);
    const entries = list(check, attributes, path, count ?? 0, count ?? MAX_ATTRIBUTES);
    count = entries.length;
    for (const [number, attribute] of entries.entries()) validateAttribute(check, attribute, `${path}[${number}]`);
  }
  if (launch.rectangle !== undefined) {
    const sides = list(check, launch.rectangle, "rectangle", 2, 2);
    for (const [axis, side] of sides.entries()) check.integer(side, `rectangle[${axis}]`, 1, MAX_SIDE);
    if (itemsOf(launch as unknown as ShaderLaunch) > 4 * MAX_QUADS)
      check.fail(`rectangle has more than ${MAX_QUADS} quads`);
    return;
  }
  const quads = list(check, launch.quads, "quads", 1, MAX_QUADS);
  for (const [index, quad] of quads.entries()) validateQuad(check, quad, `quads[${index}]`, primitives.length);
}

function validateAttribute(check: Validator, value: unknown, path: string): void {
  const fields = check.fields(value, path, ["type", "p0", "p10", "p20"]);
  const type = narrowType(check, fields.type ?? "f32", `${path}.type`);
  for (const name of ["p0", "p10", "p20"]) {
    if (fields[name] === undefined && name !== "p0") continue;
    check.elements(list(check, fields[name], `${path}.${name}`, 1, 16 / ELEMENT_SIZES[type]), `${path}.${name}`, type);
  }
}

const INPUT_NAMES = PIXEL_INPUTS.map(([name]) => name);

function validateQuad(check: Validator, value: unknown, path: string, primitives: number): void {
  const quad = check.fields(value, path, ["primitive", "i", "j", "coverage", "position", "inputs"]);
  const values = (field: unknown, name: string, type: ElementType, count: number): void => {
    if (field === undefined) return;
    check.elements(list(check, field, `${path}.${name}`, count, count), `${path}.${name}`, type);
  };
  optionalInteger(check, quad.primitive, `${path}.primitive`, 0, primitives - 1);
  values(quad.i, "i", "f32", 4);
  values(quad.j, "j", "f32", 4);
  for (const [pixel, bit] of list(check, quad.coverage ?? [1, 1, 1, 1], `${path}.coverage`, 4, 4).entries())
    check.integer(bit, `${path}.coverage[${pixel}]`, 0, 1);
  for (const [axis, place] of list(check, quad.position ?? [0, 0], `${path}.position`, 2, 2).entries())
    check.integer(place, `${path}.position[${axis}]`, 0, 0xfffe);
  const inputs = check.fields(quad.inputs ?? {}, `${path}.inputs`, INPUT_NAMES);
  for (const [name, type, vgprs] of PIXEL_INPUTS) values(inputs[name], `inputs.${name}`, type, 4 * vgprs);
}

function validateExport(check: Validator, name: string, value: unknown, items: number): void {
  const isRegister = RETURNED_REGISTER.test(name);
  if (!isRegister && ![...EXPORT_TARGETS.values()].includes(name))
    check.refuse("a key of exports", "a target such as mrt0, mrtz, pos0 or param0, or a register such as v0", name);
  const path = `exports.${name}`;
  const fields = check.fields(value, path, ["type", "expect", "ulp", "abs"]);
  const type = narrowType(check, fields.type ?? "f32", `${path}.type`);
  const most = (isRegister ? 4 : 16) / ELEMENT_SIZES[type];
  check.tolerances(fields, path);
  for (const [item, channels] of list(check, fields.expect ?? [], `${path}.expect`, 0, items).entries()) {
    const place = `${path}.expect[${item}]`;
    if (channels === null || channels === "none") continue;
    if (!Array.isArray(channels)) check.refuse(place, 'an array, "none" or null', channels);
    check.elements(list(check, channels, place, 1, most), place, type, true);
  }
}
