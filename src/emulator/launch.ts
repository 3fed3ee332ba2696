// Launches: their shape, and the checks that a file or a caller's object must pass.

import { WavecError } from "../error.ts";
import { FileKind, refuseOtherKinds, textOf } from "../file-kinds.ts";
import {
  ARRAY_CLASSES,
  ELEMENT_SIZES,
  type Element,
  type ElementArray,
  type ElementType,
  findInvalidElement,
  isElementType,
} from "./elements.ts";
import { isShaderLaunch, needsResources, type ResourceArgument, type ShaderLaunch } from "./graphics/launch.ts";
import { validateResource, validateShaderLaunch } from "./graphics/validate.ts";
import { plainName } from "./places.ts";

export interface BufferArgument {
  buffer: ElementType;
  data?: Element[] | ElementArray;
  count?: number;
  expect?: (Element | null)[] | ElementArray;
  ulp?: number;
  abs?: number;
}

export type LaunchArgument = ResourceArgument | { local: number };

/** One dispatch of a kernel, as docs/launch-files.md describes it. */
export interface Launch {
  name?: string;
  kernel: string;
  grid: number[];
  workgroup: number[];
  offset?: number[];
  lds?: number;
  args: LaunchArgument[];
}

export const MAX_BUFFER_BYTES = 2 ** 28;
export const MAX_WORKGROUP = 1024;
const MAX_WORKITEMS = 2 ** 28;

export type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function show(value: unknown): string {
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (isObject(value)) return "an object";
  if (value === undefined) return "missing";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : String(value);
}

export const bufferCount = (argument: BufferArgument): number => argument.count ?? argument.data!.length;

/** Says where in a launch a fault lies. */
export function launchError(launch: unknown, message: string, hint?: string): WavecError {
  const name = isObject(launch) && typeof launch.name === "string" ? ` ${JSON.stringify(launch.name)}` : "";
  return new WavecError(`launch${plainName(name)}: ${message}`, {}, hint);
}

export class Validator {
  private readonly launch: unknown;
  private bufferBytes = 0;

  constructor(launch: unknown) {
    this.launch = launch;
  }

  validate(): void {
    if (isObject(this.launch) && isShaderLaunch(this.launch)) validateShaderLaunch(this, this.launch);
    else this.kernelLaunch();
  }

  private kernelLaunch(): void {
    const launch = this.fields(this.launch, "the launch", [
      "name",
      "kernel",
      "grid",
      "workgroup",
      "offset",
      "lds",
      "args",
    ]);
    if (launch.name !== undefined && typeof launch.name !== "string") this.refuse("name", "a string", launch.name);
    if (typeof launch.kernel !== "string") this.refuse("kernel", "a kernel's name", launch.kernel);
    this.grid(launch, MAX_WORKITEMS);
    if (launch.offset !== undefined) this.dimensions(launch.offset, "offset", 0, Number.MAX_SAFE_INTEGER);
    if (launch.lds !== undefined) this.integer(launch.lds, "lds", 0, 2 ** 32);
    for (const [index, argument] of this.array(launch.args, "args").entries())
      this.argument(argument, `args[${index}]`);
  }

  /** Returns the number of work-items. */
  grid(launch: Fields, limit: number): number {
    const grid = this.dimensions(launch.grid, "grid", 1, 2 ** 32 - 1);
    const workgroup = this.dimensions(launch.workgroup, "workgroup", 1, MAX_WORKGROUP, grid.length);
    this.limitProduct(grid, "grid", limit);
    this.limitProduct(workgroup, "workgroup", MAX_WORKGROUP);
    return grid.reduce((a, b) => a * b);
  }

  object(value: unknown, path: string): Fields {
    return isObject(value) ? value : this.refuse(path, "an object", value);
  }

  fail(message: string): never {
    throw launchError(this.launch, message);
  }

  refuse(path: string, wanted: string, value: unknown): never {
    this.fail(`${path} must be ${wanted}, but is ${show(value)}`);
  }

  /** A misspelt `expect` would pass any result, so no unknown field is let through. */
  fields(value: unknown, path: string, known: string[]): Fields {
    if (!isObject(value)) this.refuse(path, "an object", value);
    const unknown = Object.keys(value).find((key) => value[key] !== undefined && !known.includes(key));
    if (unknown !== undefined) this.fail(`${path} has a field ${show(unknown)}; its fields are ${known.join(", ")}`);
    return value;
  }

  array(value: unknown, path: string): unknown[] {
    return Array.isArray(value) ? value : this.refuse(path, "an array", value);
  }

  integer(value: unknown, path: string, min: number, max: number): number {
    if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
    this.refuse(path, `an integer from ${min} to ${max}`, value);
  }

  dimensions(value: unknown, path: string, min: number, max: number, count?: number): number[] {
    const sizes = this.array(value, path);
    if (sizes.length < 1 || sizes.length > 3) this.refuse(path, "1 to 3 numbers", value);
    if (count !== undefined && sizes.length !== count) this.refuse(path, `as many numbers as grid (${count})`, value);
    return Array.from(sizes, (size, index) => this.integer(size, `${path}[${index}]`, min, max));
  }

  private limitProduct(sizes: number[], path: string, limit: number): void {
    const product = sizes.reduce((a, b) => a * b);
    if (product > limit) this.fail(`${path} has ${product} work-items; the limit is ${limit}`);
  }

  type(value: unknown, path: string): ElementType {
    return isElementType(value) ? value : this.refuse(path, `one of ${Object.keys(ELEMENT_SIZES).join(" ")}`, value);
  }

  elements(value: unknown, path: string, type: ElementType, nullable = false): unknown[] {
    const elements = this.array(value, path);
    const bad = findInvalidElement(type, elements, nullable);
    if (bad < 0) return elements;
    const spelling = type.endsWith("64") && type !== "f64" ? ", as a string if above 2^53" : "";
    this.refuse(`${path}[${bad}]`, `a value of ${type}${spelling}`, elements[bad]);
  }

  /** A buffer's elements may also be in a typed array. */
  private countElements(value: unknown, path: string, type: ElementType, nullable = false): number {
    if (!ArrayBuffer.isView(value)) return this.elements(value, path, type, nullable).length;
    const wanted = ARRAY_CLASSES[type];
    if (!(value instanceof wanted))
      this.fail(`${path} is a ${value.constructor.name}, but ${type} takes a ${wanted.name}`);
    return (value as ElementArray).length;
  }

  argument(value: unknown, path: string): void {
    if (!isObject(value)) this.refuse(path, "an object", value);
    if (needsResources(value)) validateResource(this, value, path);
    else if (value.local !== undefined) {
      this.integer(this.fields(value, path, ["local"]).local, `${path}.local`, 0, 2 ** 32);
    } else if (value.value !== undefined) {
      this.fields(value, path, ["value", "data"]);
      this.elements(value.data, `${path}.data`, this.type(value.value, `${path}.value`));
    } else if (value.buffer === null) this.fields(value, path, ["buffer"]);
    else if (value.buffer !== undefined) this.buffer(value, path);
    else this.fail(`${path} needs a field buffer, value or local`);
  }

  /** Returns its bytes. */
  buffer(value: Fields, path: string): number {
    const { data, count, expect } = this.fields(value, path, ["buffer", "data", "count", "expect", "ulp", "abs"]);
    const type = this.type(value.buffer, `${path}.buffer`);
    if (data === undefined && count === undefined) this.fail(`${path} needs data or a count`);
    const given = data === undefined ? 0 : this.countElements(data, `${path}.data`, type);
    const length = count === undefined ? given : this.integer(count, `${path}.count`, 0, Number.MAX_SAFE_INTEGER);
    if (given > length) this.fail(`${path} has ${given} elements of data, but a count of ${length}`);
    this.bufferBytes += length * ELEMENT_SIZES[type];
    if (this.bufferBytes > MAX_BUFFER_BYTES) {
      this.fail(`with ${path} the buffers take ${this.bufferBytes} bytes; the limit is ${MAX_BUFFER_BYTES}`);
    }
    const expected = expect === undefined ? 0 : this.countElements(expect, `${path}.expect`, type, true);
    if (expected > length) this.fail(`${path} expects ${expected} elements, but holds ${length}`);
    this.tolerances(value, path);
    return length * ELEMENT_SIZES[type];
  }

  tolerances(value: Fields, path: string): void {
    for (const field of ["ulp", "abs"]) {
      const tolerance = value[field];
      const valid = tolerance === undefined || (typeof tolerance === "number" && tolerance >= 0);
      if (!valid) this.refuse(`${path}.${field}`, "a number that is not negative", tolerance);
    }
  }
}

export function validateLaunch(launch: unknown): asserts launch is Launch | ShaderLaunch {
  new Validator(launch).validate();
}

/** Reads the text of a launch file. `file` names it in errors. */
export function parseLaunches(source: string | Uint8Array, file?: string): (Launch | ShaderLaunch)[] {
  const launches = refuseOtherKinds(source, FileKind.Launches, () =>
    parseJson(textOf(source).replace(/^\uFEFF/, ""), file),
  );
  if (!Array.isArray(launches))
    throw new WavecError("a launch file must be a JSON array of launches", { file }, "put [ and ] around a single one");
  for (const [index, launch] of launches.entries()) {
    try {
      validateLaunch(launch);
    } catch (error) {
      if (!(error instanceof WavecError)) throw error;
      throw new WavecError(error.message.replace(/^launch:/, `launch ${index + 1}:`), { file });
    }
  }
  return launches;
}

const JSON_HINT = 'JSON has no comments or trailing commas; write NaN and Infinity as "nan" and "inf"';

function parseJson(text: string, file: string | undefined): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [, reason, position] = /^(.*?)(?: in JSON at position (\d+).*)?$/s.exec((error as Error).message)!;
    const message = `not valid JSON: ${reason.replace(/\s+/g, " ")}`;
    if (position === undefined) throw new WavecError(message, { file }, JSON_HINT);
    const before = text.slice(0, Number(position)).split("\n");
    throw new WavecError(message, { file, line: before.length, column: before.at(-1)!.length + 1 }, JSON_HINT);
  }
}
