// Every form of image instruction, on images whose texels are linear in their place, so that filtering has a closed form.
import { exportColor, PRIMITIVES, perPixel, pixelShader, quadAt, range, testOnChips } from "./support.ts";

const CHIPS = ["gfx702", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1201/64"];
const SIZE = 8;
const LEVELS = 3;
const TYPES = {
  "1d": { axes: 1, layers: 1 },
  "2d": { axes: 2, layers: 1 },
  "3d": { axes: 3, layers: 1 },
  cube: { axes: 2, layers: 12 },
  "1darray": { axes: 1, layers: 3 },
  "2darray": { axes: 2, layers: 3 },
};

/** A texel holds its own x, y, slice or layer, and level. */
function imageOf(type, format = "32_32_32_32_FLOAT", buffer = "f32") {
  const { axes, layers } = TYPES[type];
  const data = range(LEVELS, (level) => {
    const size = SIZE >> level;
    return range(axes === 3 ? size : layers, (z) =>
      range(axes > 1 ? size : 1, (y) => range(size, (x) => [x, y, z, level])),
    );
  }).flat(4);
  return { buffer, data, image: { format, type, size: range(axes, () => SIZE), layers, levels: LEVELS } };
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** What a trilinear filter that clamps gives. */
function filtered(coordinates, layer, lod, offsets = [0, 0, 0]) {
  const at = (level) => {
    const size = SIZE >> level;
    const [x, y = 0, z = layer] = coordinates.map((value, axis) =>
      clamp(value * size - 0.5 + offsets[axis], 0, size - 1),
    );
    return [x, y, z, level];
  };
  const level = clamp(lod, 0, LEVELS - 1);
  return at(Math.floor(level)).map((value, channel) => value + (at(Math.ceil(level))[channel] - value) * (level % 1));
}

/** Steps of 1/8, 1/4 and 1/2 are levels 0, 1 and 2. */
const quads = range(9, (index) =>
  quadAt(index / 16, 0.5 - index / 16, 2 ** (index % 3) / 8, { coverage: [1, index & 1, 1, 1] }),
);
const lodOf = ({ i }) => Math.log2((i[1] - i[0]) * SIZE);

const VALUES = `
  %sum = fadd float %i, %j
  %i.h = fptrunc float %i to half
  %j.h = fptrunc float %j to half
  %i.8 = fmul float %i, 8.0
  %j.8 = fmul float %j, 8.0
  %x = fptoui float %i.8 to i32
  %y = fptoui float %j.8 to i32
  %x.h = trunc i32 %x to i16
  %y.h = trunc i32 %y to i16
  %odd = and i32 %x, 1`;
const RESOURCES = "<8 x i32> inreg %image, <4 x i32> inreg %sampler";
const TRILINEAR = { filter: "linear", mipFilter: "linear", address: "clamp" };
const OFFSETS = `i32 ${1 | (62 << 8)}`;

const texelAt = (i, j, level, layer = 0) =>
  8 * Math.max(i, j) < SIZE >> level ? [8 * i, 8 * j, layer, level] : [0, 0, 0, 0];
const corner = (position, side) => clamp(Math.floor(position * SIZE - 0.5) + side, 0, SIZE - 1);

/** The intrinsic, its address, what it gives, and the first generation that has it. */
const FORMS = [
  ["sample.1d", "float %i", (i, _, quad) => filtered([i], 0, lodOf(quad))],
  ["sample.2d", "float %i, float %j", (i, j, quad) => filtered([i, j], 0, lodOf(quad))],
  ["sample.b.2d", "float 0.5, float %i, float %j", (i, j, quad) => filtered([i, j], 0, lodOf(quad) + 0.5)],
  ["sample.cl.2d", "float %i, float %j, float 1.25", (i, j, quad) => filtered([i, j], 0, Math.max(lodOf(quad), 1.25))],
  ["sample.o.2d", `${OFFSETS}, float %i, float %j`, (i, j, quad) => filtered([i, j], 0, lodOf(quad), [1, -2])],
  ["sample.l.2d", "float %i, float %j, float %sum", (i, j) => filtered([i, j], 0, i + j)],
  ["sample.l.2d", "float %i, float %j, float 0.0", (i, j) => filtered([i, j], 0, 0)],
  [
    "sample.d.2d",
    "float 0.0, float 0.125, float 0.25, float 0.0, float %i, float %j",
    (i, j) => filtered([i, j], 0, 1),
  ],
  ["sample.d.2d", "half 0.0, half 0.5, half 0.25, half 0.0, float %i, float %j", (i, j) => filtered([i, j], 0, 2), 10],
  ["sample.d.2d", "half 0.0, half 0.25, half 0.0, half 0.0, half %i.h, half %j.h", (i, j) => filtered([i, j], 0, 1), 9],
  ["sample.l.2d", "half %i.h, half %j.h, half 1.5", (i, j) => filtered([i, j], 0, 1.5), 9],
  ["sample.b.2d", "half -0.5, half %i.h, half %j.h", (i, j, quad) => filtered([i, j], 0, lodOf(quad) - 0.5), 9],
  ["sample.l.3d", "float %i, float %j, float %sum, float 0.5", (i, j) => filtered([i, j, i + j], 0, 0.5)],
  [
    "sample.d.cl.o.3d",
    `${OFFSETS}, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.25, float %j, float %i, float %sum, float 0.5`,
    (i, j) => filtered([j, i, i + j], 0, 1, [1, -2, 0]),
  ],
  ["sample.lz.1darray", "float %j, float 1.25", (_, j) => filtered([j], 1, 0)],
  [
    "sample.2darray",
    "float %i, float %j, float %i.8",
    (i, j, quad) => filtered([i, j], Math.min(Math.round(8 * i - 0.01) + (8 * i === 1.5), 2), lodOf(quad)),
  ],
  ["sample.l.cube", "float 1.25, float 1.5, float 11.0, float %j", (_, j) => filtered([0.25, 0.5], 9, j)],
  ["getlod.2d", "float %i, float %j", (_, __, quad) => [lodOf(quad), lodOf(quad), null, null]],
  ["gather4.lz.2d", "float %i, float %j", (i) => [0, 1, 1, 0].map((side) => corner(i, side))],
  // The reference is below the texels from x = 3 on.
  ["sample.c.lz.2d", "float 2.5, float %i, float %j", (i) => [clamp(i * SIZE - 2.5, 0, 1)]],
  [
    "gather4.c.lz.2d",
    "float 2.5, float %i, float %j",
    (i) => [0, 1, 1, 0].map((side) => Number(corner(i, side) > 2.5)),
  ],
  ["load.2d", "i32 %x, i32 %y", (i, j) => texelAt(Math.floor(8 * i) / 8, Math.floor(8 * j) / 8, 0)],
  [
    "load.mip.2darray",
    "i32 %x, i32 %y, i32 2, i32 1",
    (i, j) => texelAt(Math.floor(8 * i) / 8, Math.floor(8 * j) / 8, 1, 2),
  ],
  ["load.3d", "i16 %x.h, i16 %y.h, i16 5", (i, j) => texelAt(Math.floor(8 * i) / 8, Math.floor(8 * j) / 8, 0, 5), 9],
];

const isSampled = (name) => /^(sample|gather|getlod)/.test(name);

function callOf(name, address, result = "<4 x float>", mask = name.startsWith("gather") ? 1 : 15) {
  const sampler = isSampled(name) ? "<4 x i32> %sampler, i1 false, " : "";
  return `call ${result} @llvm.amdgcn.image.${name}(i32 ${mask}, ${address}, <8 x i32> %image, ${sampler}i32 0, i32 0)`;
}

/** One module with a shader for each body, since llc takes long to start. */
function compileEach(runner, bodies) {
  const shaders = bodies.map((body, index) =>
    pixelShader(RESOURCES, `${VALUES}\n${body}`).replace("@main", `@form${index}`),
  );
  return runner.compile(shaders.join("\n"));
}

testOnChips(
  "each form of address reaches its texels",
  (runner) => {
    const forms = FORMS.filter(([, , , first = 6]) => runner.generation >= first);
    const object = compileEach(
      runner,
      forms.map(([name, address]) => `%color = ${callOf(name, address)}\n${exportColor("color")}`),
    );
    for (const [index, [name, , shade]] of forms.entries()) {
      runner.check(object, {
        name,
        shader: `form${index}`,
        args: [imageOf(name.split(".").at(-1)), { sampler: { ...TRILINEAR, compare: "<" } }, PRIMITIVES],
        quads,
        exports: { mrt0: { expect: perPixel(quads, shade), abs: 1e-6 } },
      });
    }
  },
  CHIPS,
);

testOnChips(
  "results come by the mask, as halves, and with a status",
  (runner) => {
    const widened = (count) => `%wide = fpext <${count} x half> %short to <${count} x float>
      %color = shufflevector <${count} x float> %wide, <${count} x float> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>`;
    const bodies = [
      `%two = ${callOf("sample.l.2d", "float %i, float %j, float 1.0", "<2 x float>", 10)}
       %color = shufflevector <2 x float> %two, <2 x float> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>`,
      `%both = ${callOf("sample.l.2d", "float %i, float %j, float 1.0", "{ <4 x float>, i32 }").replace("i32 0, i32 0)", "i32 1, i32 0)")}
       %texel = extractvalue { <4 x float>, i32 } %both, 0
       %status = extractvalue { <4 x float>, i32 } %both, 1
       %failed = uitofp i32 %status to float
       %color = insertelement <4 x float> %texel, float %failed, i32 2`,
      `%bits = ${callOf("getresinfo.2d", "i32 1")}
       %sizes = bitcast <4 x float> %bits to <4 x i32>
       %color = uitofp <4 x i32> %sizes to <4 x float>`,
      `%short = ${callOf("sample.l.2d", "float %i, float %j, float 1.0", "<4 x half>")}\n${widened(4)}`,
      `%short = ${callOf("sample.l.2d", "float %i, float %j, float 1.0", "<3 x half>", 11)}\n${widened(3)}`,
    ].slice(0, runner.generation >= 8 ? 5 : 3);
    const picks = [
      ([, y, , w]) => [y, w, 0, 0],
      (all) => all,
      () => [4, 4, 1, LEVELS],
      (all) => all,
      ([x, y, , w]) => [x, y, w, 0],
    ];
    const object = compileEach(
      runner,
      bodies.map((body) => `${body}\n${exportColor("color")}`),
    );
    for (const index of bodies.keys()) {
      runner.check(object, {
        shader: `form${index}`,
        args: [imageOf("2d"), { sampler: TRILINEAR }, PRIMITIVES],
        quads,
        exports: { mrt0: { expect: perPixel(quads, (i, j) => picks[index](filtered([i, j], 0, 1))) } },
      });
    }
  },
  CHIPS,
);

testOnChips(
  "a sampler wraps, mirrors, clamps or gives its border",
  (runner) => {
    const object = compileEach(runner, [`%color = ${callOf("sample.lz.1d", "float %i")}\n${exportColor("color")}`]);
    const image = { buffer: "f32", data: [10, 20, 30, 40], image: { format: "32_FLOAT", size: [4] } };
    const cases = [
      [{ address: "wrap" }, [30, 40, 10, 20]],
      [{ address: "mirror" }, [20, 10, 40, 30]],
      [{ address: "clamp" }, [10, 10, 40, 40]],
      [{ address: "mirrorOnce" }, [20, 10, 40, 40]],
      [{ address: "border", border: "white" }, [1, 1, 1, 1]],
      [{ address: "mirrorOnceBorder" }, [20, 10, 0, 0]],
      [{ address: "halfBorder", filter: "linear" }, [5, 5, 20, 20]],
      [{ unnormalized: true, address: "clamp" }, [10, 10, 20, 20]],
    ];
    for (const [sampler, reds] of cases) {
      runner.check(object, {
        shader: "form0",
        args: [image, { sampler }, PRIMITIVES],
        quads: [{ i: [-0.375, -0.125, 1.125, 1.375] }],
        exports: { mrt0: { expect: reds.map((red) => [red, 0, 0, 1]) } },
      });
    }
  },
  ["gfx900", "gfx1201"],
);

const STORING_KERNEL = `
  define amdgpu_kernel void @k(<8 x i32> %colors, <8 x i32> %counts, <8 x i32> %samples, ptr addrspace(1) %out) {
    %x = call i32 @llvm.amdgcn.workitem.id.x()
    %odd = and i32 %x, 1
    %f = uitofp i32 %x to float
    %red = fmul float %f, 0.25
    %color = insertelement <4 x float> <float 0.0, float -1.0, float 2.0, float 0.5>, float %red, i32 0
    call void @llvm.amdgcn.image.store.mip.2d(<4 x float> %color, i32 15, i32 %x, i32 0, i32 1, <8 x i32> %colors, i32 0, i32 0)
    %sum = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 %x, i32 %odd, <8 x i32> %counts, i32 0, i32 0)
    %least = call i32 @llvm.amdgcn.image.atomic.smin.1d(i32 -5, i32 2, <8 x i32> %counts, i32 0, i32 0)
    %place = add i32 %x, 3
    %old = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d(i32 99, i32 41, i32 %place, <8 x i32> %counts, i32 0, i32 0)
    %sample = call float @llvm.amdgcn.image.load.2dmsaa(i32 1, i32 1, i32 0, i32 %x, <8 x i32> %samples, i32 0, i32 0)
    %bits = bitcast float %sample to i32
    %both = add i32 %old, %bits
    %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
    store i32 %both, ptr addrspace(1) %to
    ret void
  }`;

testOnChips("a kernel stores to images, and updates them atomically", (runner) => {
  const level1 = [0, 0, 255, 128, 64, 0, 255, 128];
  runner.check(runner.compile(STORING_KERNEL, "amdgcn-amd-amdhsa"), {
    kernel: "k",
    grid: [4],
    workgroup: [4],
    args: [
      {
        buffer: "u8",
        count: 24,
        image: { format: "8_8_8_8_UNORM", size: [4, 1], levels: 2 },
        expect: [...range(16, () => 0), ...level1],
      },
      {
        buffer: "i32",
        data: [10, 20, 30, 40, 41, 42],
        image: { format: "32_SINT", size: [6] },
        expect: [12, 24, -5, 40, 99, 42],
      },
      { buffer: "u8", data: range(8), image: { format: "8_UINT", type: "2dmsaa", size: [2, 1], samples: 4 } },
      { buffer: "i32", count: 4, expect: [44, 46, 48, 7] },
    ],
  });
});
