// What a shader's wave starts with, and what it leaves.
import { encode } from "@msgpack/msgpack";
import { MESA, PAL, PRIMITIVES, perPixel, pixelShader, quadAt, range, testOnChips } from "./support.ts";

const quads = range(18, (index) => quadAt(index / 4, 1 - index / 8, 0.25, { primitive: Math.floor(index / 5) }));
const exportOf = (...channels) =>
  `call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float ${channels.join(", float ")}, i1 true, i1 true)`;

const SLOTS = `<2 x float> %sample, <2 x float> %center, <2 x float> %centroid, <3 x float> %pull,
  <2 x float> %linear.sample, <2 x float> %linear.center, <2 x float> %linear.centroid, float %stipple,
  float %x, float %y, float %z, float %w, float %face, i32 %ancillary, i32 %coverage, float %fixed`;

testOnChips("inputs arrive where SPI_PS_INPUT_ADDR puts them", (runner) => {
  const shader = (attributes) => `
    define amdgpu_ps void @main(${SLOTS}) ${attributes} {
      %j = extractelement <2 x float> %linear.center, i32 1
      ${exportOf("%j", "%y", "%w", "%fixed")}
      ret void
    }`;
  const inputs = {
    linearCenter: [1, 2, 3, 4, 5, 6, 7, 8],
    positionW: [9, 10, 11, 12],
    fixedPosition: range(4, () => 0x40000000),
  };
  const launch = {
    args: [],
    quads: [{ position: [6, 20], inputs }],
    exports: { mrt0: { expect: range(4, (pixel) => [5 + pixel, 20.5 + (pixel >> 1), 9 + pixel, 2]) } },
  };
  runner.check(runner.compile(shader("")), launch);
  runner.check(runner.compile(shader('"InitialPSInputAddr"="4367"'), PAL), launch);
});

testOnChips(
  "halves interpolate, and go out compressed",
  (runner) => {
    const where = "i32 1, i32 0";
    const half = (name, high) =>
      runner.generation < 11
        ? `%${name}.1 = call float @llvm.amdgcn.interp.p1.f16(float %i, ${where}, i1 ${high}, i32 %primitives)
           %${name} = call half @llvm.amdgcn.interp.p2.f16(float %${name}.1, float %j, ${where}, i1 ${high}, i32 %primitives)`
        : `%${name}.p = call float @llvm.amdgcn.lds.param.load(${where}, i32 %primitives)
           %${name}.1 = call float @llvm.amdgcn.interp.p10.rtz.f16(float %${name}.p, float %i, float %${name}.p, i1 ${high})
           %${name} = call half @llvm.amdgcn.interp.p2.rtz.f16(float %${name}.p, float %j, float %${name}.1, i1 ${high})`;
    const output =
      runner.generation < 11
        ? "call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 15, <2 x half> %pair, <2 x half> <half 1.0, half 2.0>, i1 true, i1 true)"
        : `%bits = bitcast <2 x half> %pair to float
           call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %bits, float 0x4000078000000000, float poison, float poison, i1 true, i1 true)`;
    const body = `${half("low", false)}\n${half("high", true)}
      %one = insertelement <2 x half> poison, half %low, i32 0
      %pair = insertelement <2 x half> %one, half %high, i32 1
      ${output}`;
    // From 1024 on, halves are whole numbers, so the second shows the rounding toward zero.
    const attribute = (primitive) => ({
      type: "f16",
      p0: [0, 0, primitive, 1100],
      p10: [0, 0, 2, 3],
      p20: [0, 0, -4, 0],
    });
    const shade = (i, j, { primitive }) => [primitive + 2 * i - 4 * j, Math.floor(1100 + 3 * i), 1, 2];
    runner.check(runner.compile(pixelShader("", body)), {
      args: [PRIMITIVES],
      primitives: range(4, (primitive) => ({ attributes: [attribute(primitive)] })),
      quads,
      exports: { mrt0: { type: "f16", expect: perPixel(quads, shade) } },
    });
  },
  ["gfx803", "gfx810", "gfx900", "gfx1030", "gfx1100", "gfx1201"],
);

testOnChips("helpers lend their values to a derivative, and store nothing", (runner) => {
  const across = (pattern) =>
    runner.generation >= 8
      ? `call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %bits, i32 ${pattern}, i32 15, i32 15, i1 true)`
      : `call i32 @llvm.amdgcn.ds.swizzle(i32 %bits, i32 ${0x8000 | pattern})`;
  const body = `${runner.interpolate("u", 0, 3)}
    %bits = bitcast float %u to i32
    %left.bits = ${across(0xa0)}
    %right.bits = ${across(0xf5)}
    %left = bitcast i32 %left.bits to float
    %right = bitcast i32 %right.bits to float
    %change = fsub float %right, %left
    %slope = call float @llvm.amdgcn.wqm.f32(float %change)
    %count = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 1, <4 x i32> %log, i32 0, i32 0, i32 0)
    ${exportOf("%slope", "%u", "0.0", "0.0")}`;
  const sparse = quads.map((quad, index) => ({ ...quad, coverage: range(4, (pixel) => Number(pixel === index % 4)) }));
  const attributes = (primitive) => [{ p0: [0, 0, 0, 1], p10: [0, 0, 0, 4 * primitive] }];
  runner.check(runner.compile(pixelShader("<4 x i32> inreg %log", body)), {
    args: [{ buffer: "u32", count: 1, descriptor: {}, expect: [sparse.length] }, PRIMITIVES],
    primitives: range(4, (primitive) => ({ attributes: attributes(primitive) })),
    quads: sparse,
    exports: { mrt0: { expect: perPixel(sparse, (i, _, { primitive }) => [primitive, 1 + 4 * primitive * i]) } },
  });
});

testOnChips("scratch works under each triple", (runner) => {
  const body = `%array = alloca [100 x float], addrspace(5)
    %scaled = fmul float %i, 16.0
    %index = fptoui float %scaled to i32
    %place = getelementptr float, ptr addrspace(5) %array, i32 %index
    store volatile float %j, ptr addrspace(5) %place
    %back = load volatile float, ptr addrspace(5) %place
    ${exportOf("%back", "%i", "0.0", "0.0")}`;
  for (const triple of [MESA, PAL, "amdgcn--"]) {
    runner.check(runner.compile(pixelShader("i32 inreg %table", body), triple), {
      args: [{ system: "globalTable" }, PRIMITIVES],
      quads: quads.map(({ i, j }) => ({ i, j })),
      exports: { mrt0: { expect: perPixel(quads, (i, j) => [j, i]) } },
    });
  }
});

const VERTEX_SHADER = `
  define amdgpu_vs { i32, float } @main(ptr addrspace(6) inreg %set, i32 inreg %tag, i32 %vertex) #0 {
    %resource = load <4 x i32>, ptr addrspace(6) %set
    %entry = getelementptr i8, ptr addrspace(6) %set, i32 16
    %pointer = load ptr addrspace(1), ptr addrspace(6) %entry
    %x = call float @llvm.amdgcn.struct.buffer.load.format.f32(<4 x i32> %resource, i32 %vertex, i32 0, i32 0, i32 0)
    call void @llvm.amdgcn.exp.f32(i32 12, i32 9, float %x, float poison, float poison, float 1.0, i1 true, i1 false)
    store i32 %tag, ptr addrspace(1) %pointer
    %twice = fadd float %x, %x
    %next = add i32 %tag, 1
    %first = insertvalue { i32, float } poison, i32 %next, 0
    %both = insertvalue { i32, float } %first, float %twice, 1
    ret { i32, float } %both
  }
  attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" }`;

testOnChips("a vertex shader reads a table, exports and returns", (runner) => {
  const table = [
    { buffer: "i8", data: [-3, 5, 7], descriptor: { stride: 1, format: "8_SSCALED" } },
    { buffer: "u32", count: 1, expect: [41] },
  ];
  runner.check(runner.compile(VERTEX_SHADER), {
    grid: [3],
    workgroup: [32],
    args: [
      { table, addressHigh: 0xffff8000 },
      { value: "u32", data: [41] },
    ],
    vgprs: [{ value: "u32", data: [2, 0, 1] }],
    exports: {
      pos0: { expect: [7, -3, 5].map((x) => [x, null, null, 1]) },
      v0: { expect: [[14], [-6], [10]] },
      s0: { type: "u32", expect: [[42]] },
    },
  });
});

const COMPUTE_SHADER = `
  @shared = addrspace(3) global [96 x i32] poison
  define amdgpu_cs void @main(i32 inreg %table, ptr addrspace(1) inreg %out, i32 inreg %argument, i32 %x) #0 {
    %group = GROUP
    %array = alloca [100 x i32], addrspace(5)
    %own = getelementptr i32, ptr addrspace(5) %array, i32 %x
    store volatile i32 %x, ptr addrspace(5) %own
    %again = load volatile i32, ptr addrspace(5) %own
    %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %x
    store i32 %again, ptr addrspace(3) %slot
    fence syncscope("workgroup") release
    call void @llvm.amdgcn.s.barrier()
    fence syncscope("workgroup") acquire
    %opposite = sub i32 95, %x
    %other = getelementptr i32, ptr addrspace(3) @shared, i32 %opposite
    %value = load i32, ptr addrspace(3) %other
    %first = mul i32 %group, 96
    %index = add i32 %first, %x
    %to = getelementptr i32, ptr addrspace(1) %out, i32 %index
    store i32 %value, ptr addrspace(1) %to
    ret void
  }
  attributes #0 = { "amdgpu-flat-work-group-size"="96,96" }`;

testOnChips(
  "a compute shader has work-groups, LDS and scratch",
  (runner) => {
    const group = runner.generation >= 12 ? "call i32 @llvm.amdgcn.workgroup.id.x()" : "add i32 %argument, 0";
    const out = { buffer: "u32", count: 192, expect: range(192, (index) => 95 - (index % 96)) };
    const launch = { grid: [192], workgroup: [96], args: [{ system: "globalTable" }, out, { system: "groupX" }] };
    for (const triple of [MESA, PAL])
      runner.check(runner.compile(COMPUTE_SHADER.replace("GROUP", group), triple), launch);
  },
  ["gfx803", "gfx1030", "gfx1201"],
);

/** What a front end says in PAL's third version, which has named fields in place of registers. */
function palMetadata(waveSize) {
  const pipeline = { ".hardware_stages": { ".ps": { ".wavefront_size": waveSize } } };
  const bytes = encode({ "amdpal.version": [3, 0], "amdpal.pipelines": [pipeline] });
  const escaped = Array.from(bytes, (byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("");
  return `\n!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!"${escaped}"}`;
}

testOnChips(
  "PAL's named fields set a wave up",
  (runner) => {
    const shader = pixelShader(
      "<2 x i32> inreg %unused",
      `${runner.interpolate("u", 0, 0)}\n${exportOf("%u", "%j", "0.0", "0.0")}`,
    );
    runner.check(runner.compile(shader + palMetadata(runner.chip.endsWith("/64") ? 64 : 32), PAL), {
      wave: undefined,
      args: [{ value: "u64", data: [0] }, PRIMITIVES],
      primitives: range(4, (primitive) => ({ attributes: [{ p0: [primitive], p10: [2] }] })),
      quads,
      exports: { mrt0: { expect: perPixel(quads, (i, j, { primitive }) => [primitive + 2 * i, j]) } },
    });
  },
  ["gfx1100/64", "gfx1201"],
);
