// Turns a shader's inputs into arguments: values, and the tables, buffers and images that they lead to.
import { IMAGE_TYPES } from "../../emulator/graphics/descriptors.ts";
import type { ImageView, ResourceArgument, ShaderArgument } from "../../emulator/graphics/launch.ts";
import { surfaceOf } from "../../emulator/graphics/resources.ts";
import { scratchResource } from "../../emulator/scratch.ts";
import { Input, Use } from "./input.ts";
import { RECORD_BYTES, TEXEL_BYTES } from "./trace.ts";

/** In an array. It is prime, so that no likely pattern of lanes meets the same values. */
const ELEMENTS = 11;
const IMAGE_SIDE = 16;
/** Contents repeat after at least this many dwords, and at most that many. */
const PERIOD = { least: 240, most: 2 ** 14 };
const BUFFER_DWORDS = 2 ** 12;
const INDEXED_DWORDS = 2 ** 13;
/** Loads may be widened past the last entry of a table. */
const TABLE_PADDING = 16;
const MAX_TABLE_DWORDS = 2 ** 16;
const MAX_RESOURCES = 1024;
const MAX_DEPTH = 7;
export const INTERLEAVED_RECORDS = 32;

/** Stands for the dwords that no load is known to read. */
const FILLER = new Input();

/** What a launch chooses. */
export interface Contents {
  /** A source of dwords, for the elements of an input in turn. */
  drawer(input: Input, owner?: Input): () => number;
  /** How many times larger than usual a table's arrays are, or a buffer. */
  growth(input: Input): number;
  filters: boolean;
}

export const isTable = ({ children }: Input): boolean =>
  [...children.values()].some((child) => child.has(Use.Resource));

function widthOf(input: Input): number {
  if (input.has(Use.Image)) return 8;
  if (input.has(Use.Buffer | Use.Sampler | Use.Scratch)) return 4;
  return input.has(Use.Pointer) && input.addressHigh === undefined ? 2 : 1;
}

/** By dword, the input that starts there. Where arrays run into each other, resources and lower indices win. */
function layOut({ children }: Input, elements: number): (Input | undefined)[] {
  const starts: (Input | undefined)[] = [];
  const taken = new Set<number>();
  const place = (input: Input, element: number): void => {
    const first = (input.offset + element * input.stride) >> 2;
    const dwords = Array.from({ length: widthOf(input) }, (_, dword) => first + dword);
    if (first < 0 || first >= MAX_TABLE_DWORDS || dwords.some((dword) => taken.has(dword))) return;
    for (const dword of dwords) taken.add(dword);
    starts[first] = input;
  };
  const inputs = [...children.values()].sort((a, b) => widthOf(b) - widthOf(a) || a.stride - b.stride);
  const [resources, values] = [true, false].map((wanted) => inputs.filter((each) => each.has(Use.Resource) === wanted));
  for (const input of resources) place(input, 0);
  for (const input of values) if (input.stride === 0) place(input, 0);
  for (const group of [resources, values]) {
    const arrays = group.filter(({ stride }) => stride > 0);
    for (let element = 0; element < elements; element++) for (const input of arrays) place(input, element);
  }
  return starts;
}

function imageViewOf({ operations, hasWideAtomics }: Input): ImageView {
  const names = [...operations].map(({ name }) => name);
  const dimension = names.find((name) => !name.includes("resinfo")) ?? names[0];
  const type = IMAGE_TYPES.find((each) => dimension.split(".").includes(each))!;
  const axes = type === "cube" ? 2 : Number(type[0]);
  const isAtomic = names.some((name) => name.includes("atomic"));
  const isStored = isAtomic || names.some((name) => name.includes("store"));
  return {
    type,
    format: !isAtomic ? "32_32_32_32_FLOAT" : hasWideAtomics ? "32_32_UINT" : "32_UINT",
    size: new Array(axes).fill(axes === 3 && !isStored ? IMAGE_SIDE / 2 : IMAGE_SIDE),
    layers: type === "cube" ? 6 : type.includes("array") ? 4 : 1,
    levels: isStored || type.includes("msaa") ? 1 : 3,
    samples: type.includes("msaa") ? 4 : 1,
  };
}

export class ArgumentWriter {
  /** By the name that the emulator's findings give it, the input that leads to each buffer and table. */
  readonly paths = new Map<string, Input>();
  private readonly contents: Contents;
  private readonly generation: number;
  private readonly drawers = new Map<Input, () => number>();

  constructor(contents: Contents, generation: number) {
    this.contents = contents;
    this.generation = generation;
  }

  /** `preset` gives the SGPRs that the hardware fills. */
  registers(file: Input, count: number, preset: (input: Input) => ShaderArgument | undefined): ShaderArgument[] {
    const args: ShaderArgument[] = [];
    for (let dword = 0; dword < count; ) {
      const input = file.child(4 * dword);
      const fits = input.has(Use.Resource) && dword + widthOf(input) <= count;
      const value = (): ShaderArgument => preset(input) ?? { value: "u32", data: [this.draw(input)] };
      args.push(fits ? this.resource(input, `args[${args.length}]`, 0) : value());
      dword += fits ? widthOf(input) : 1;
    }
    return args;
  }

  /** The entries of a table from dword `first` on. */
  entries(table: Input, pathOf: (index: number) => string, depth: number, first = 0): ResourceArgument[] {
    const starts = layOut(table, ELEMENTS * this.contents.growth(table));
    const entries: ResourceArgument[] = [];
    let run: number[] | null = null;
    for (let dword = first; dword < starts.length + TABLE_PADDING; ) {
      const input = starts[dword];
      if (input?.has(Use.Resource) && depth < MAX_DEPTH && this.paths.size < MAX_RESOURCES) {
        entries.push(this.resource(input, pathOf(entries.length), depth + 1));
        dword += widthOf(input);
        run = null;
        continue;
      }
      if (run === null) {
        run = [];
        entries.push({ value: "u32", data: run });
      }
      run.push(input === undefined ? 0 : this.draw(input));
      dword++;
    }
    return entries;
  }

  private draw(input: Input): number {
    const drawer = this.drawers.get(input) ?? this.contents.drawer(input);
    this.drawers.set(input, drawer);
    return drawer();
  }

  private resource(input: Input, path: string, depth: number): ResourceArgument {
    if (input.has(Use.Scratch)) return { value: "i32", data: scratchResource(this.generation) };
    if (input.has(Use.Sampler) && !input.has(Use.Image)) {
      const filter = this.contents.filters ? "linear" : "nearest";
      return { sampler: { filter, mipFilter: filter, compare: "<=" } };
    }
    this.paths.set(path, input);
    if (input.has(Use.Image)) {
      const image = imageViewOf(input);
      const count = surfaceOf(image).bytes / 4;
      return { buffer: "u32", count, data: this.data(input, TEXEL_BYTES).slice(0, count), image };
    }
    const view = input.has(Use.Buffer) ? { descriptor: viewOf(input) } : pointerOf(input);
    if (isTable(input)) return { table: this.entries(input, (index) => `${path}.table[${index}]`, depth), ...view };
    const data = this.data(input, RECORD_BYTES);
    const usual = Math.max(input.has(Use.Indexed) ? INDEXED_DWORDS : BUFFER_DWORDS, data.length);
    return { buffer: "u32", count: usual * this.contents.growth(input), data, ...view };
  }

  /** One period of a buffer's contents. It holds whole elements of the widest array. */
  private data(owner: Input, unit: number): number[] {
    const inputs = [...owner.children.values()].sort((a, b) => Number(b.stride > 0) - Number(a.stride > 0));
    const widest = inputs.reduce((most, { stride }) => Math.max(most, stride), 0) || unit;
    const end = inputs.reduce((most, { offset, stride }) => Math.max(most, offset + ELEMENTS * stride + 4), 0);
    const elements = Math.ceil(Math.max(end, 4 * PERIOD.least) / widest);
    const length = Math.min((elements * widest) / 4, PERIOD.most);
    const data = Array.from({ length }, this.contents.drawer(FILLER, owner));
    for (const input of inputs) {
      const step = input.stride / 4 || length;
      for (let dword = input.offset >> 2; dword >= 0 && dword < length; dword += step) data[dword] = this.draw(input);
    }
    return data;
  }
}

const pointerOf = (input: Input) => ({
  addressHigh: input.addressHigh,
  addressLow: input.has(Use.Doubled) ? input.addressHigh : undefined,
});

/** A shader that writes an interleaved ring puts the stride in itself. */
function viewOf(input: Input) {
  if (input.has(Use.Interleaved)) return { interleave: INTERLEAVED_RECORDS };
  return { stride: input.has(Use.Indexed) ? RECORD_BYTES : 0, format: "32_32_32_32_FLOAT" };
}
