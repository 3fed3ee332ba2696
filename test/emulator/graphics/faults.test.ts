// Wrong code and wrong launches must not pass.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, parseLaunches, run } from "../../../src/index.ts";
import { MESA, PRIMITIVES, quadAt } from "./support.ts";

const EXPORT = "exp mrt0 v2, v2, v2, v2 done vm";

/** A pixel shader with 8 VGPRs and 24 SGPRs, whose inputs are `enabled`. */
function shaderOf(code, { cpu = "gfx900", enabled = 2 } = {}) {
  const text = `
    .amdgcn_target "${MESA}--${cpu}"
    .section .AMDGPU.config
    .long 0xb028, ${1 | (2 << 6)}, 0x286cc, ${enabled}, 0x286d0, ${enabled}
    .text
    .type main,@function
    main:
    ${code.replaceAll("; ", "\n")}
    s_endpgm
    .size main, .-main`;
  return assemble(text, { cpu });
}

const LAUNCH = {
  shader: "main",
  args: [PRIMITIVES],
  primitives: [{ attributes: [{ p0: [1], p10: [2] }] }],
  quads: [quadAt(0, 0, 1)],
  exports: { mrt0: {} },
};
const SET_M0 = "s_mov_b32 m0, s2; s_nop 0";

test("faults of a pixel shader are findings", () => {
  const cases = [
    [`${SET_M0}; v_interp_p1_f32 v2, v0, attr0.x; ${EXPORT}`, /^$/],
    [`s_mov_b32 m0, 0x8000; s_nop 0; v_interp_p1_f32 v2, v0, attr0.x; ${EXPORT}`, /^access .*with m0 = 0x8000/],
    [`${SET_M0}; v_interp_p1_f32 v2, v0, attr1.x; ${EXPORT}`, /^access .*attribute 1, but the launch gives 1/],
    [`${SET_M0}; v_interp_p1_f32 v0, v0, attr0.x; ${EXPORT}`, /^hazard .*16 LDS banks/, "gfx702"],
    ["exp mrt0 v0, v0, v0, v0 vm", /^export .*without an export that has `done`/],
    ["s_nop 0", /^export .*without an export/],
    [`${EXPORT}; ${EXPORT}`, /^export .*an earlier export had `done`/],
    ["image_load v2, v0, s[4:11] dmask:1", /^access .*describes no image/],
  ];
  for (const [code, pattern, cpu] of cases) {
    const { findings } = run(shaderOf(code, { cpu }), LAUNCH);
    assert.match(findings.map(({ kind, message }) => `${kind} ${message}`).join("\n"), pattern);
  }
});

test("a sample whose coordinates lack whole-quad mode reads the wrong level", () => {
  const image = { buffer: "f32", data: [1, 1, 2], image: { format: "32_FLOAT", size: [2], levels: 2 } };
  const launch = {
    ...LAUNCH,
    args: [{ value: "u64", data: [0] }, image, { sampler: { mipFilter: "nearest" } }],
    quads: [quadAt(0.25, 0, 0.125, { coverage: [1, 0, 0, 0] })],
    exports: { mrt0: { expect: [[1], "none", "none", "none"] } },
  };
  const sample = `image_sample v2, v3, s[4:11], s[12:15] dmask:1; s_waitcnt vmcnt(0); ${EXPORT}`;
  // The second move leaves the helpers' lanes as the first set them.
  const code = (between) =>
    `s_mov_b64 s[2:3], exec; s_wqm_b64 exec, exec; v_mov_b32 v3, 4.0; ${between}; v_mov_b32 v3, v0; ${sample}`;
  assert.deepEqual(run(shaderOf(code("s_nop 0")), launch).mismatches, []);
  const { mismatches } = run(shaderOf(code("s_mov_b64 exec, s[2:3]")), launch);
  assert.deepEqual(mismatches, [{ argument: -1, index: 0, message: "exports.mrt0[0] is 2 2 2 2, expected 1" }]);
});

test("a mismatch says what a pixel exported", () => {
  const expect = ["none", [1, 1], [0], null];
  const launch = { ...LAUNCH, quads: [quadAt(0, 0, 1, { coverage: [1, 1, 0, 1] })], exports: { mrt0: { expect } } };
  assert.deepEqual(
    run(shaderOf("exp mrt0 v0, off, off, v1 done vm"), launch).mismatches.map(({ message }) => message),
    [
      "exports.mrt0[0] is 0 off off 0, expected none",
      "exports.mrt0[1] is 1 off off 0, expected 1 1",
      "exports.mrt0[2] is none, expected 0",
    ],
  );
});

test("a malformed launch is refused by the path of its fault", () => {
  const image = (view) => ({
    args: [{ table: [{ buffer: "u8", count: 4, image: { format: "8_UNORM", size: [4], ...view } }] }],
  });
  const cases = [
    [{ quads: undefined }, /needs quads, or a grid/],
    [{ quads: undefined, primitives: undefined, grid: [4096, 1], workgroup: [1, 1024] }, /4194304 work-items in whole/],
    [{ grid: [1] }, /has a field "grid"/],
    [{ quads: [{ primitive: 1 }] }, /quads\[0\]\.primitive must be an integer from 0 to 0/],
    [{ quads: [{ i: [0, 0, 0] }] }, /quads\[0\]\.i must be an array of 4/],
    [{ quads: [{ inputs: { depth: [] } }] }, /quads\[0\]\.inputs has a field "depth"/],
    [
      { primitives: [{ attributes: [{ p0: [1] }] }, { attributes: [] }] },
      /primitives\[1\]\.attributes must be an array of 1/,
    ],
    [{ exports: { color: {} } }, /a key of exports must be a target .* but is "color"/],
    [{ exports: { mrt0: { expect: [1] } } }, /exports\.mrt0\.expect\[0\] must be an array, "none" or null/],
    [{ exports: { mrt0: { expect: new Array(5).fill(null) } } }, /expect must be an array of 0 to 4/],
    [{ args: [{ local: 4 }] }, /args\[0\] needs a field buffer, value, sampler or table/],
    [{ args: [{ sampler: { filter: "cubic" } }] }, /args\[0\]\.sampler\.filter must be one of nearest linear/],
    [{ args: [{ table: [], addressLow: 4 }] }, /args\[0\]\.addressLow needs addressHigh/],
    [{ args: [{ table: [], addressHigh: 1, descriptor: {} }] }, /only one of descriptor and addressHigh/],
    [{ args: [{ table: [], descriptor: { interleave: 3 } }] }, /descriptor\.interleave must be one of 8 16 32 64/],
    [image({ format: "RGBA8" }), /args\[0\]\.table\[0\]\.image\.format must be a format such as/],
    [image({ levels: 2 }), /image takes 6 bytes, but its buffer has 4/],
    [image({ levels: 4 }), /levels must be an integer from 1 to 3/],
    [image({ type: "cube" }), /size must be an array of 2/],
  ];
  for (const [changes, message] of cases)
    assert.throws(() => parseLaunches(JSON.stringify([{ ...LAUNCH, ...changes }])), { name: "WavecError", message });
});

test("a launch that doesn't fit its shader is refused", () => {
  const cases = [
    [{ shader: "other" }, /has no shader other; it has main/],
    [{ wave: 32 }, /wave is 32, but main has waves of 64/],
    [{ quads: undefined, primitives: undefined, grid: [1], workgroup: [1] }, /main is a pixel shader, and needs quads/],
    [{ exports: { v8: {} } }, /exports\.v8 is a register that main doesn't have/],
    [{ args: [{ value: "u32", data: new Array(101).fill(0) }] }, /args take 103 SGPRs/],
    [{}, /the inputs take 9 VGPRs, but main asks for 8/, 15],
    [{}, /with which the hardware hangs/, 0x100],
  ];
  for (const [changes, message, enabled] of cases)
    assert.throws(() => run(shaderOf(EXPORT, { enabled }), { ...LAUNCH, ...changes }), { name: "WavecError", message });
});

test("a launch can't read a returned register that the shader lacks", () => {
  const reading = (name) => () => run(shaderOf(EXPORT), { ...LAUNCH, exports: { [name]: {} } });
  assert.doesNotThrow(reading("v7"));
  for (const name of ["v8", "v999", "s999"]) assert.throws(reading(name), /is a register that main doesn't have/);
});
