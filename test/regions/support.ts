import assert from "node:assert/strict";
import { compile, run } from "../../src/index.ts";

export const LANES = 64;

/** Both loop forms, both wave sizes, and no optimization. */
export const SETTINGS = [
  { cpu: "gfx700" },
  { cpu: "gfx942" },
  { cpu: "gfx1010", features: "+wavefrontsize64" },
  { cpu: "gfx1100" },
  { cpu: "gfx1100", optimize: 0 },
  { cpu: "gfx1201", features: "+wavefrontsize64" },
  { cpu: "gfx1250" },
];

export const TABLE = Array.from({ length: 256 }, (_, index) => (index * 2654435761) >>> 20);

/** The index of each work-item: seven values, in no order. */
export const rowOf = (id) => (id * id + (id >> 3)) % 7;

/** Writes `W.end.i32(` for the markers, `R.` for other intrinsics of the target, and `begin X` for a first begin. */
const expand = (text) =>
  text
    .replace(/= begin (.*)/g, "= call token @W.begin(token poison, $1)")
    .replaceAll("@W.", "@R.waterfall.")
    .replaceAll("@R.", "@llvm.amdgcn.");

/** Each overload needs a name of its own. */
function withSuffixes(text) {
  let count = 0;
  return text.replace(
    /(waterfall\.(begin|readfirstlane|end|last\.use(\.vgpr)?))\(/g,
    (_, name) => `${name}.i${++count}(`,
  );
}

/** A kernel whose body has `%id`, `%row`, `%k` (which is 3) and `TABLE` twice, and defines `%result`. */
export const kernel = (body, rest = "") =>
  withSuffixes(
    expand(`define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %rows, ptr addrspace(4) %table, ptr addrspace(1) %data, i32 %k) "amdgpu-flat-work-group-size"="1,64" {
entry:
  %id = call i32 @R.workitem.id.x()
  %row.at = getelementptr i32, ptr addrspace(1) %rows, i32 %id
  %row = load i32, ptr addrspace(1) %row.at
${body}
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.at
  ret void
}
${rest}`),
  );

export const perLane = (value) => Array.from({ length: LANES }, (_, id) => value(id, rowOf(id)) >>> 0);

export function runKernel(source, options) {
  const args = [
    { buffer: "u32", count: LANES },
    { buffer: "u32", data: perLane(rowOf) },
    { buffer: "u32", data: TABLE },
    { buffer: "u32", data: TABLE },
    { value: "u32", data: [3] },
  ];
  const { output } = compile(source, { filetype: "hsaco", verify: true, ...options });
  const { buffers, findings } = run(output, { kernel: "k", grid: [LANES], workgroup: [LANES], args });
  assert.deepEqual(findings, [], JSON.stringify(options));
  return [...new Uint32Array(buffers[0].slice().buffer)];
}

const waveSizeOf = ({ cpu, features }) => (cpu.length === 6 || features ? 64 : 32);

/** `expected` also gets the work-items of the same wave. */
export function checkEverywhere(source, expected, settings = SETTINGS) {
  for (const options of settings) {
    const size = waveSizeOf(options);
    const waveOf = (id) => Array.from({ length: size }, (_, lane) => id - (id % size) + lane);
    const values = perLane((id, row) => expected(id, row, waveOf(id)));
    assert.deepEqual(runKernel(source, options), values, JSON.stringify(options));
  }
}

/** The instructions' names, without waits and hints. */
export const mnemonics = (source, options) =>
  compile(source, { verify: true, ...options })
    .output.split("\n")
    .flatMap((line) => /^\t([a-z]\w*)/.exec(line)?.[1] ?? [])
    .filter((name) => !/^s_(wait|nop|delay_alu|clause|code_end)/.test(name));

export const count = (names, pattern) => names.filter((name) => pattern.test(name)).length;

/** A 16-byte buffer at a pointer. */
export const resource = (name, base) =>
  `  ${name} = call ptr addrspace(8) @R.make.buffer.rsrc.p8.p1(ptr addrspace(1) ${base}, i16 0, i64 16, i32 822243328)`;
