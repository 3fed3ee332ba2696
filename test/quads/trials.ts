// Compiles and runs the programs of lane-programs.ts.
import { compile, run } from "../../src/index.ts";
import { IMAGE_SIZE, LEVELS, laneProgram, randomSource } from "./lane-programs.ts";

export const KERNEL_CHIPS = ["gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1100/64", "gfx1201"];
export const PIXEL_CHIPS = ["gfx702", "gfx900", "gfx1030", "gfx1100", "gfx1100/64", "gfx1201"];

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const mfma = {
  name: "mfma.i32.16x16x32.i8",
  factor: "i64 0",
  elements: 4,
  operands: (factor, sums) => `${factor}, ${factor}, ${sums}, i32 0, i32 0, i32 0`,
};

const wmma = (dwords) => ({
  name: `wmma.i32.16x16x16.iu8.v8i32.v${dwords}i32`,
  factor: `i1 false, <${dwords} x i32> zeroinitializer`,
  elements: 8,
  operands: (factor, sums) => `${factor}, ${factor}, ${sums}, i1 false`,
});

const MATRICES = { gfx942: mfma, gfx1100: wmma(4), gfx1201: wmma(2) };

const texels = range(LEVELS, (level) => range((IMAGE_SIZE >> level) ** 2, () => level)).flat();

export const withWavec = (options) => (source, target) =>
  compile(source, { ...target, filetype: "obj", verify: true, ...options }).output;

/**
 * A chip may end in `/64` for wave64. Returns the program, its target and its launch. A `portable` one keeps
 * to what llc promises too: branches that quads take together, and stores to buffers.
 */
export function laneCase(seed, chip, isPixel, portable = false) {
  const [cpu, wave] = chip.split("/");
  const generation = Number(/^gfx(\d+)\w\w$/.exec(cpu)[1]);
  const waveSize = wave || generation < 10 ? 64 : 32;
  const random = randomSource(~seed);
  const coverage = range(waveSize / 4, () => (isPixel ? 1 + random(15) : 15));
  const covered = (lane) => ((coverage[lane >> 2] >> (lane & 3)) & 1) === 1;
  const usesBuffer = isPixel && (portable || seed % 2 === 0);
  const options = {
    waveSize,
    generation,
    isPixel,
    usesBuffer,
    splitsQuads: !portable,
    covered,
    matrix: MATRICES[chip],
  };
  const { source, expect, live } = laneProgram(seed, options);

  const triple = isPixel ? "amdgcn-amd-amdpal" : "amdgcn-amd-amdhsa";
  const target = { cpu, triple, features: wave ? "+wavefrontsize64" : "" };
  const args = [
    { buffer: "i32", count: expect.length, expect, ...(usesBuffer && { descriptor: {} }) },
    { value: "i32", data: [7] },
  ];
  const pixels = {
    shader: "main",
    wave: waveSize,
    args: [
      { system: "globalTable" },
      ...args,
      { buffer: "f32", data: texels, image: { format: "32_FLOAT", size: [IMAGE_SIZE, IMAGE_SIZE], levels: LEVELS } },
      { sampler: { mipFilter: "nearest" } },
      { sampler: { mipFilter: "nearest", address: "clamp" } },
      { system: "primitives" },
    ],
    primitives: [{ attributes: [{ p0: [0, 1, 2, 3], p10: [10, 10, 10, 10], p20: [100, 100, 100, 100] }] }],
    quads: range(waveSize / 4, (quad) => ({
      i: [0, 1, 2, 3],
      j: [quad, quad, quad, quad],
      coverage: range(4, (pixel) => Number(covered(4 * quad + pixel))),
    })),
    exports: { mrt0: { expect: range(waveSize, (lane) => (live.has(lane) ? [1] : "none")) } },
  };
  return {
    source,
    target,
    launch: isPixel ? pixels : { kernel: "main", grid: [waveSize], workgroup: [waveSize], args },
  };
}

/** Returns the program, and what was wrong with its run. */
export function trial(seed, chip, isPixel, build, portable = false) {
  const { source, target, launch } = laneCase(seed, chip, isPixel, portable);
  const result = run(build(source, target), launch);
  return { source, problems: [...result.findings, ...result.mismatches].map(({ message }) => message) };
}
