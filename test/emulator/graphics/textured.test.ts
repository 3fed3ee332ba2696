// One shader that interpolates, samples and discards gives the same pixels on every generation.
import { exportColor, MESA, PAL, PRIMITIVES, perPixel, pixelShader, quadAt, range, testOnChips } from "./support.ts";

const SIZE = 16;
const LEVELS = 5;
const texel = (level, x, y) => [x * 13 + level, y * 7 + x, 200 - 40 * level, (x ^ y) & 1 ? 255 : 128];
const texels = range(LEVELS, (level) => {
  const size = SIZE >> level;
  return range(size * size, (index) => texel(level, index % size, Math.floor(index / size)));
}).flat(2);

function bilinear(level, u, v) {
  const size = SIZE >> level;
  const [x, y] = [u * size - 0.5, v * size - 0.5];
  const at = (dx, dy, channel) =>
    texel(level, (Math.floor(x) + dx) & (size - 1), (Math.floor(y) + dy) & (size - 1))[channel];
  const mix = (a, b, position) => a + (b - a) * (position - Math.floor(position));
  return range(4, (c) => mix(mix(at(0, 0, c), at(1, 0, c), x), mix(at(0, 1, c), at(1, 1, c), x), y) / 255);
}

function trilinear(lod, u, v) {
  const [fine, coarse] = [Math.floor(lod), Math.ceil(lod)].map((level) => bilinear(level, u, v));
  return fine.map((value, channel) => value + (coarse[channel] - value) * (lod % 1));
}

// Attribute 1 holds u and v, each primitive at its own scale, and a value that discards where it is negative.
const SCALES = [1, 2, 3];
const primitives = SCALES.map((scale) => ({
  attributes: [{ p0: [9, 9, 9, 9] }, { p0: [0.25, -0.5, 0.75], p10: [scale, 0, -1], p20: [0, scale, 0] }],
}));
const quads = range(21, (index) =>
  quadAt((index % 7) / 8 + 1 / 64, index / 32, [1 / 32, 1 / 16, 1 / 8, 1 / 4][index % 4], {
    primitive: Math.floor(index / 2) % 3,
    coverage: range(4, (pixel) => ((((index * 7) % 15) + 1) >> pixel) & 1),
  }),
);

const expect = perPixel(quads, (i, j, quad) => {
  const scale = SCALES[quad.primitive];
  const lod = Math.max(Math.log2((quad.i[1] - quad.i[0]) * scale * SIZE), 0);
  return 0.75 - i < 0 ? "none" : trilinear(lod, 0.25 + scale * i, -0.5 + scale * j);
});

const launch = {
  args: [
    { buffer: "u8", data: texels, image: { format: "8_8_8_8_UNORM", size: [SIZE, SIZE], levels: LEVELS } },
    { sampler: { filter: "linear", mipFilter: "linear" } },
    PRIMITIVES,
  ],
  primitives,
  quads,
  exports: { mrt0: { expect, abs: 1e-6 } },
};

const SAMPLE = `%color = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(
  i32 15, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)`;

/** A demoted pixel still helps its neighbours, so it can go before the sample. */
const ORDERS = {
  kill: `${SAMPLE}\ncall void @llvm.amdgcn.kill(i1 %keep)`,
  demote: `call void @llvm.amdgcn.wqm.demote(i1 %keep)\n${SAMPLE}`,
};

for (const [name, steps] of Object.entries(ORDERS)) {
  testOnChips(`a textured shader with ${name}`, (runner) => {
    const source = pixelShader(
      "<8 x i32> inreg %image, <4 x i32> inreg %sampler",
      `${runner.interpolate("u", 1, 0)}
      ${runner.interpolate("v", 1, 1)}
      ${runner.interpolate("edge", 1, 2)}
      %keep = fcmp oge float %edge, 0.0
      ${steps}
      ${exportColor("color")}`,
    );
    const object = runner.compile(source, name === "kill" ? MESA : PAL);
    runner.check(object, launch);
    // A wave in which no pixel is left.
    runner.check(object, {
      ...launch,
      quads: [quadAt(1, 0, 1)],
      exports: { mrt0: { expect: range(4, () => "none") } },
    });
  });
}
