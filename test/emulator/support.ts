import { run } from "../../src/emulator/index.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { assemble } from "../../src/object/index.ts";

const lines = (text) => text.replaceAll("; ", "\n");

/** One kernel `k(ptr out)`. It starts with `out` in s[4:5], and with v0 = lane, v9 = 4 * lane. */
export function kernelOf(
  cpu,
  body,
  { directives = "", wave64 = false, vgprs = 16, lds = 0, scratch = 0, filetype = "hsaco" } = {},
) {
  const features = wave64 ? "+wavefrontsize64" : "";
  const target = resolveTarget(cpu, features);
  const isUnified = /^gfx9(0a|42|50)/.test(cpu);
  const text = `
    .text
    .globl k
    .p2align 8
    .type k,@function
    k:
      s_load_dwordx2 s[4:5], s[0:1], 0
      v_lshlrev_b32 v9, 2, v0
      ${target.generation >= 12 ? "s_wait_kmcnt 0" : "s_waitcnt lgkmcnt(0)"}
      ${lines(body)}
      s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_kernarg_size 8
      .amdhsa_next_free_vgpr ${vgprs}
      .amdhsa_next_free_sgpr 24
      .amdhsa_group_segment_fixed_size ${lds}
      .amdhsa_private_segment_fixed_size ${scratch}
      ${scratch ? ".amdhsa_enable_private_segment 1" : ""}
      ${isUnified ? ".amdhsa_accum_offset 12" : ""}
      ${lines(directives)}
    .end_amdhsa_kernel
    .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }]
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: ${lds}
    .private_segment_fixed_size: ${scratch}
    .wavefront_size: ${target.waveSize}
    .sgpr_count: 24
    .vgpr_count: ${vgprs}
    .max_flat_workgroup_size: 256
    .end_amdgpu_metadata`;
  return assemble(text, { cpu, features, filetype });
}

export function runKernel(codeObject, { items = 1, groups = 1, count = 64, ...options } = {}) {
  const launch = { kernel: "k", grid: [items * groups], workgroup: [items], args: [{ buffer: "u32", count }] };
  const result = run(codeObject, launch, options);
  return { ...result, words: [...new Uint32Array(result.buffers[0].buffer)] };
}

/** Runs each piece of code in turn, and gives what each leaves in v1, lane by lane. */
export function resultsOf(cpu, pieces, { items = 1, ...options } = {}) {
  const exec =
    resolveTarget(cpu, options.wave64 ? "+wavefrontsize64" : "").waveSize === 64 ? "b64 exec" : "b32 exec_lo";
  const mask = exec.startsWith("b64") ? "b64 s[22:23]" : "b32 s22";
  const body = pieces.map(
    (piece, index) => `${piece}
      s_mov_${exec}, ${mask.slice(4)}
      v_add_${cpu.length === 6 ? "u32" : "nc_u32"} v10, ${index * items * 4}, v9
      global_store_dword v10, v1, s[4:5]
      ${cpu === "gfx1250" ? "s_wait_xcnt 0" : ""}`,
  );
  const codeObject = kernelOf(cpu, `s_mov_${mask}, ${exec.slice(4)}\n${body.join("\n")}`, options);
  const { words, findings } = runKernel(codeObject, { items, count: pieces.length * items });
  // These pieces leave out the padding between dependent instructions.
  const fault = findings.find(({ kind }) => kind !== "hazard");
  if (fault) throw new Error(fault.message);
  return pieces.map((_, index) => words.slice(index * items, (index + 1) * items));
}
