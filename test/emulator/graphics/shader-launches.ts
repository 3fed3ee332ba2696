// Makes up a launch for a shader from how it uses its inputs.
import { Noise } from "../../../src/emulator/noise.ts";
import { traceUses } from "./shader-uses.ts";
import { quadAt, range } from "./support.ts";

const ADDRESS_HIGH = 0xffff8000;
/** Integers stay below this, since they are loop bounds and indices. */
const INTEGERS = 4;
const BUFFER_DWORDS = 8192;
const RING_DWORDS = 2 ** 15;
const IMAGE_SIZE = 16;
const QUADS = 16;
/** In a primitive shader's second SGPR: 32 vertices and 32 primitives. */
const WAVE_COUNTS = 0x2020;

const bitsOf = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];

class Maker {
  constructor(seed) {
    this.seed = seed;
    this.noise = new Noise(seed);
  }

  /** Odd seeds have negative values too. */
  float() {
    return this.noise.below(1024) / 768 + 1 / 64 - (this.seed & 1) / 4;
  }

  dword(isInteger) {
    return isInteger ? this.noise.below(INTEGERS) : bitsOf(this.float());
  }

  contents(node, areIntegers = false) {
    const data = range(BUFFER_DWORDS, () => this.dword(areIntegers));
    const loaded = [...node.children].sort(([, a], [, b]) => b.step - a.step);
    for (const [offset, { uses, step }] of loaded) {
      for (let at = offset; at >= 0 && at < 4 * BUFFER_DWORDS; at += step || Infinity)
        data[at >> 2] = this.dword(uses.has("integer") && !uses.has("float"));
    }
    return { buffer: "u32", data };
  }

  image([operation, ...others]) {
    const [, type] = /\.(\dd\w*|cube)\./.exec(operation);
    const isStored = [operation, ...others].some((name) => /^(store|atomic)/.test(name));
    const axes = type === "cube" ? 2 : Number(type[0]);
    const layers = type === "cube" ? 6 : type.includes("array") ? INTEGERS : 1;
    const [levels, samples] = type.includes("msaa") ? [1, INTEGERS] : [isStored ? 1 : 3, 1];
    const texels = range(levels, (level) => (IMAGE_SIZE >> level) ** axes * layers * samples).reduce((a, b) => a + b);
    const isAtomic = operation.startsWith("atomic");
    const format = !isAtomic ? "32_32_32_32_FLOAT" : operation.includes("i64") ? "32_32_UINT" : "32_UINT";
    const data = range(texels * (format.split("_").length - 1), () => this.dword(isAtomic || this.seed % 4 === 3));
    return {
      buffer: "u32",
      data,
      image: { format, type, size: range(axes, () => IMAGE_SIZE), layers, levels, samples },
    };
  }

  /** Returns the argument and its dwords. */
  argument(node, isNear = false) {
    const { uses } = node;
    if (uses.has("primitives")) return [{ system: "primitives" }, 1];
    if (uses.has("image")) return [this.image(node.operations), 8];
    if (uses.has("sampler")) return [{ sampler: { filter: "linear", mipFilter: "linear", compare: "<=" } }, 4];
    if (uses.has("typed")) {
      const data = range(BUFFER_DWORDS, () => this.dword(this.seed % 4 === 3));
      return [{ buffer: "u32", data, descriptor: { stride: 64, format: "32_32_32_32_FLOAT" } }, 4];
    }
    if (uses.has("buffer")) return [{ ...this.contents(node), descriptor: {} }, 4];
    if (uses.has("global")) {
      const holdsPointers = [...node.children.values()].some((child) => child.uses.has("global"));
      return [holdsPointers ? { table: this.entries(node) } : this.contents(node, this.seed % 4 >= 2), 2];
    }
    if (uses.has("table"))
      return isNear
        ? [{ table: this.entries(node), addressHigh: ADDRESS_HIGH }, 1]
        : [{ table: this.entries(node) }, 2];
    return [{ value: "u32", data: [this.dword(!uses.has("float"))] }, 1];
  }

  sequence(length, nodeAt, isNear) {
    const entries = [];
    for (let dword = 0; dword < length; ) {
      const node = nodeAt(dword);
      const [entry, dwords] = node ? this.argument(node, isNear) : [{ value: "u32", data: [0] }, 1];
      entries.push(entry);
      dword += dwords;
    }
    return entries;
  }

  /** What is loaded at a varying offset is repeated. Loads may be widened past the last entry. */
  entries({ children }) {
    const places = new Map();
    for (const [offset, child] of children) {
      for (let index = 0; index < (child.step ? 2 * INTEGERS : 1); index++) {
        const at = (offset + index * child.step) / 4;
        if (!places.get(at)?.uses.size) places.set(at, child);
      }
    }
    return this.sequence(Math.max(0, ...places.keys()) + 32, (dword) => places.get(dword), false);
  }

  /** From seed 4 on a quad's pixels are alike, so that derivatives are defined even in branches and after a kill. */
  pixels() {
    const areAlike = this.seed >= 4;
    const spread = (scale) => (areAlike ? new Array(4).fill(scale * this.float()) : channels(scale));
    const channels = (scale) => range(4, () => scale * this.float());
    const attribute = () => ({ p0: channels(1), p10: channels(0.5), p20: channels(-0.25) });
    const flat = { type: "u32", p0: range(4, () => this.dword(true)) };
    const attributes = () => range(32, () => (this.seed % 4 === 2 && this.noise.below(2) ? flat : attribute()));
    const quads = range(QUADS, (index) =>
      quadAt(this.float(), this.float(), areAlike ? 0 : 2 ** -(2 + (index % 4)), {
        primitive: index >> 2,
        position: [2 * (index % 4), 2 * (index >> 2)],
        coverage: range(4, (pixel) => Number(pixel === index % 4 || this.noise.below(4) > 0)),
        inputs: {
          positionZ: spread(0.5),
          positionW: spread(1),
          ...(areAlike && { positionX: spread(8), positionY: spread(8) }),
        },
      }),
    );
    return { primitives: range(QUADS / 4, () => ({ attributes: attributes() })), quads };
  }
}

export function makeLaunch(source, seed) {
  const { stage, sgprs, vgprs, rings } = traceUses(source);
  const maker = new Maker(seed);
  const wave = source.includes("+wavefrontsize64") ? 64 : undefined;
  const args = maker.sequence(sgprs.length, (dword) => sgprs[dword], true);
  const launch = { shader: "main", wave, flushDenormals: source.includes('f32"="preserve-sign'), args };
  if (stage === "ps") return { ...launch, ...maker.pixels() };
  if (stage === "cs") {
    // Some of the integers are the work-group's id, and only the first group lies within the small images.
    const isInteger = ({ value, data }) => value !== undefined && data[0] < INTEGERS;
    if (seed % 2 === 0) launch.args = args.map((each) => (isInteger(each) ? { value: "u32", data: [0] } : each));
    const items = Number(/work-group-size"="(\d+)/.exec(source)[1]);
    const width = [items, 8, 16][seed % 3];
    return { ...launch, grid: [width, items / width], workgroup: [width, items / width], lds: 2 ** 15 };
  }
  if (stage === "gs") args[1] = { value: "u32", data: [WAVE_COUNTS] };
  const lastRing = Math.max(0, ...rings.children.keys()) >> 4;
  return {
    ...launch,
    grid: [32],
    workgroup: [32],
    lds: 2 ** 14,
    vgprs: vgprs.map(() => ({ value: "u32", data: range(32, () => maker.noise.below(32)) })),
    rings: range(lastRing, (index) => ({
      buffer: "u32",
      count: index === lastRing - 1 ? RING_DWORDS : 1,
      descriptor: {},
    })),
  };
}

/** Compilers may give an undefined channel or variable any value, so both get zeros. */
export const withoutUndefined = (source) =>
  source.replace(/(float|half|i32|i16|>|\[) (undef|poison)\b/g, "$1 zeroinitializer");
