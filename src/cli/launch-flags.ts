// A launch from the flags of `wavec run`.
import { ELEMENT_SIZES, type Element, type ElementType, isElementType } from "../emulator/elements.ts";
import { type BufferArgument, type LaunchArgument, readNpy, type SimpleLaunch } from "../emulator/index.ts";
import { readInput } from "./files.ts";
import { type CommandLine, type Flag, UsageError } from "./flags.ts";
import { ABS, ARGUMENT, EXPECT, GRID, KERNEL, LDS, ULP, WORKGROUP } from "./table.ts";

export const LAUNCH_FLAGS = [GRID, WORKGROUP, KERNEL, LDS, ARGUMENT, EXPECT, ULP, ABS];

const NPY_FILE = /\.npy$/i;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const MAX_RANGE = 2 ** 22;
const FORMS = `a value is i32=7, a buffer f32:1024, f32:=1,2,3, i32:1024=0..15 or in.npy, and LDS local:256
the types are ${Object.keys(ELEMENT_SIZES).join(" ")}`;

/** The shape of each argument that came from a `.npy` file. */
export const shapes = new WeakMap<object, number[]>();

/** Integers stay text, which is exact at any size. The launch's own checks judge whatever is no number. */
function elementsOf(text: string): Element[] {
  return text.split(",").flatMap((word): Element[] => {
    const [, first, last] = /^(-?\d{1,15})\.\.(-?\d{1,15})$/.exec(word)?.map(Number) ?? [];
    if (first === undefined) {
      if (/^0x[\da-f]{1,16}$/i.test(word)) return [String(BigInt(word))];
      return [NUMBER.test(word) && !/^-?\d+$/.test(word) ? Number(word) : word];
    }
    const length = Math.abs(last - first) + 1;
    if (length > MAX_RANGE)
      throw new UsageError(`${word} has ${length} elements; the limit is ${MAX_RANGE}`, "use a .npy file");
    return Array.from({ length }, (_, index) => first + index * Math.sign(last - first));
  });
}

function readArray(path: string) {
  const { bytes, name } = readInput(path);
  return readNpy(bytes, name);
}

function argumentOf(text: string): LaunchArgument {
  if (text === "null") return { buffer: null };
  if (NPY_FILE.test(text)) {
    const { type, data, shape } = readArray(text);
    const argument = { buffer: type, data };
    shapes.set(argument, shape);
    return argument;
  }
  const [, type, count, elements] = /^(\w+)(?::(\d*))?(?:=(.+))?$/.exec(text) ?? [];
  const data = elements === undefined ? undefined : elementsOf(elements);
  if (type === "local" && count && !data) return { local: Number(count) };
  if (!isElementType(type) || !(count || data)) throw new UsageError(`${ARGUMENT.name} can't be "${text}"`, FORMS);
  return count === undefined
    ? { value: type, data: data! }
    : { buffer: type, count: count ? Number(count) : undefined, data };
}

/** Splits `N=REST`. */
export function splitPair(flag: Flag, text: string): [string, string] {
  const [, key, rest] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  if (key === undefined) throw new UsageError(`${flag.name} takes ${flag.value}, not "${text}"`);
  return [key, rest];
}

/** The `.npy` files that the launch is read from. */
export const arrayFiles = (line: CommandLine): string[] =>
  [...line.all(ARGUMENT), ...line.all(EXPECT).map((each) => splitPair(EXPECT, each)[1])].filter((each) =>
    NPY_FILE.test(each),
  );

/** The argument that a flag names by its number. */
export function bufferAt(flag: Flag, args: readonly object[], key: string): BufferArgument {
  const argument = (/^\d+$/.test(key) ? args[Number(key)] : undefined) as BufferArgument | undefined;
  if (!argument?.buffer) throw new UsageError(`${flag.name}: argument ${key} is no buffer`, "arguments count from 0");
  return argument;
}

function expectedOf(text: string, type: ElementType): BufferArgument["expect"] {
  if (!NPY_FILE.test(text)) return elementsOf(text);
  const array = readArray(text);
  if (array.type !== type) throw new UsageError(`${EXPECT.name}: ${text} holds ${array.type}, but the buffer ${type}`);
  return array.data;
}

function sizesOf(line: CommandLine, flag: Flag): number[] | undefined {
  const text = line.get(flag);
  if (text !== undefined && !/^\d+([,x]\d+){0,2}$/.test(text))
    throw new UsageError(`${flag.name} takes one to three whole numbers, as in 640,480, not "${text}"`);
  return text?.split(/[,x]/).map(Number);
}

function toleranceOf(line: CommandLine, flag: Flag): number | undefined {
  const text = line.get(flag);
  if (text === undefined) return undefined;
  if (!NUMBER.test(text)) throw new UsageError(`${flag.name} takes a number, not "${text}"`);
  if (!line.has(EXPECT)) throw new UsageError(`${flag.name} needs ${EXPECT.name}`);
  return Number(text);
}

export function launchFromFlags(line: CommandLine): SimpleLaunch {
  const grid = sizesOf(line, GRID);
  if (grid === undefined)
    throw new UsageError("there is no launch", "give --grid and each --arg, or a file with --launch");
  const args = line.all(ARGUMENT).map(argumentOf);
  const tolerance = { ulp: toleranceOf(line, ULP), abs: toleranceOf(line, ABS) };
  for (const [key, text] of line.all(EXPECT).map((each) => splitPair(EXPECT, each))) {
    const argument = bufferAt(EXPECT, args, key);
    if (argument.expect !== undefined) throw new UsageError(`${EXPECT.name} names argument ${key} twice`);
    Object.assign(argument, tolerance, { expect: expectedOf(text, argument.buffer) });
  }
  return { kernel: line.get(KERNEL), grid, workgroup: sizesOf(line, WORKGROUP), lds: line.integer(LDS), args };
}
