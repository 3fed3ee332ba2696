import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { printInstruction } from "../../src/isa/printer.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { assemble, assembleInline } from "../../src/object/index.ts";
import { corpusPath, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { HSA, hex, LINKED_MODULE, llc, llvmMc, summary } from "./support.ts";

const sameAsLlvmMc = (text, cpu, triple = HSA) =>
  assert.deepEqual(summary(assemble(text, { cpu })), summary(llvmMc(text, cpu, triple)));
const raw = (text, cpu = "gfx900") => hex(assemble(text, { cpu, filetype: "raw" }));

const SAMPLES = {
  expressions: `.data
    .long 1+2*3<<1|1, 1==1, 1<2, 3&&2, 0||0, -7/2, -7%4, !5, 5!1, ~0^0b101, 010, 'a', 2-1-1
    .quad -8>>1, 0xffffffffffffffff, max(1, later, 3), or(1, 4), alignto(later, 8), totalnumvgprs(3, 5), extrasgprs(1, 1, 1)
    .set later, 13`,
  "symbols that change": `n = 1\n.rept 3\nv_mov_b32 v[n+1], n*40\n.set n, n+1\n.endr\ns_waitcnt vmcnt(n)`,
  "labels and distances": `start: 1: s_branch 1f\ns_branch 1b\n1: s_cbranch_scc0 1b
    s_mov_b32 s0, end-start\ns_mov_b32 s0, (start-end)>>32\ns_mov_b32 s0, end\ns_mov_b32 s1, .-start\nend: s_branch .`,
  relocations: `.globl g\n.weak w\ng: s_mov_b32 s0, x@abs32@lo\nl: s_add_u32 s0, s0, l@rel32@lo+4
    s_addc_u32 s1, s1, "a b"@gotpcrel32@hi+12\ns_mov_b32 s0, w\n.data\n.long l, .text+4, x-.\n.quad g+8, x-.+4, l@rel64`,
  data: `.rodata\n.byte 1, -1\n.short 0xffff\n.p2align 3, 0x55\n.ascii "a;b\\n\\0\\101\\x41é", "//"\n.asciz ""
    .float 1.5, -2e3\n.double 0.1\n.fill 3, 2, 0x1234\n.zero 3\n.skip 2, 7\n.balign 16, 0, 2\n.uleb128 300, 0\n.sleb128 -65, 64
    .local c\n.comm c, 10, 4\n.pushsection .data.x,"aw",@progbits\n.long 1\n.popsection\n.long 2\n.text\ns_nop 1\n.p2align 4`,
  "macros and conditions": `.macro load dst, base, offset=0\ns_load_dword \\dst, \\base, \\offset\nskip\\@:\n.endm
    .macro count n\n.if \\n > 1\ncount \\n-1\n.elseif \\n == 1\ns_nop 7\n.else\n.error "no"\n.endif\ns_nop \\n\n.endm
    load s0, s[2:3]\nload s1, s[4:5], offset=8\ncount 3\n.irp r, 1, 2\nv_mov_b32 v\\r, 0\n.endr
    .ifdef nothing\nbad\n.endif\n.ifc a,a\ns_nop 3\n.endif`,
  "register counts": `v_mov_b32 v7, s9\n.long .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr, .amdgcn.gfx_generation_number
    .set .amdgcn.next_free_vgpr, 0\nv_mov_b32 v1, 0\n.long .amdgcn.next_free_vgpr`,
};

for (const [name, text] of Object.entries(SAMPLES))
  test(`${name}, as in llvm-mc`, needsLlvm, () => sameAsLlvmMc(`${text}\n`, "gfx900"));

test("gfx10.1's branches of 0x3f dwords get llvm-mc's no-ops", needsLlvm, () => {
  sameAsLlvmMc("s_branch b\ns_cbranch_scc0 a\n.fill 61, 4, 0\nb: .fill 2, 4, 0\na: s_endpgm\n", "gfx1010");
});

test("llc's assembly for each generation", needsLlvm, () => {
  for (const cpu of ["gfx700", "gfx803", "gfx900", "gfx942", "gfx1010", "gfx1100", "gfx1201", "gfx1250"]) {
    sameAsLlvmMc(String(llc(LINKED_MODULE, cpu)), cpu);
  }
});

test("llc's long branches, and its relocations without addends", needsLlvm, () => {
  for (const cpu of ["gfx900", "gfx1250"])
    sameAsLlvmMc(String(llc(LINKED_MODULE, cpu, "-amdgpu-s-branch-bits=4")), cpu);
  const triple = "amdgcn-mesa-mesa3d";
  const callable = LINKED_MODULE.replace("amdgpu_kernel ", "").replace("@shared = internal", "@shared =");
  sameAsLlvmMc(String(llc(callable, "gfx900", `-mtriple=${triple}`)), "gfx900", triple);
});

test("llc's assembly of the corpus's kernels", needsLlvmAndCorpus, () => {
  const names = readdirSync(corpusPath("kernels")).filter((name) => name.endsWith(".ll"));
  assert.ok(names.length > 0);
  for (const [index, name] of names.entries()) {
    const cpu = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"][index % 5];
    sameAsLlvmMc(String(llc(readFileSync(corpusPath("kernels", name), "utf8"), cpu)), cpu);
  }
});

test("comments, CRLF and a BOM change nothing", () => {
  const messy = "\uFEFF# note\r\n\ts_nop 1 ; one\r\n/* two\r\nlines */ é: s_nop /* \"in */ 2 // it's\r\ns_branch é";
  assert.equal(raw(messy), raw("s_nop 1\na: s_nop 2\ns_branch a\n"));
});

test("the text names the chip and wave size where the options don't", () => {
  const kernel =
    ".amdhsa_kernel k\n.amdhsa_wavefront_size32 0\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel";
  const text = `.amdgcn_target "${HSA}--gfx1010:xnack-"\nk: v_cmp_eq_u32 vcc, 0, v0\n.rodata\n${kernel}`;
  assert.deepEqual(assemble(text), assemble(text, { cpu: "gfx1010:xnack-", features: "+wavefrontsize64" }));
  assert.throws(() => assemble(text, { cpu: "gfx900" }), /code for gfx1010:xnack-, not for gfx900/);
  assert.throws(() => assemble("s_nop 0"), /no chip/);
});

const FAULTS = [
  ["s_nop 0\n  s_branch nowhere", 2, 12, /label nowhere is not defined/],
  ["a:\n a:", 2, 2, /already defined/],
  ["\n\n\tv_frob v0", 3, 2, /v_frob/],
  [".frob 1", 1, 1, /\.frob is unknown/],
  [".byte 1, 256", 1, 10, /does not fit in 8 bits/],
  [".long 1/0", 1, 7, /division by zero/],
  [".set a, b\n.set b, a", 1, 9, /in terms of itself/],
  ["s_branch far\n.zero 200000\nfar:", 1, 10, /more than 16 bits/],
  [".rept 1000000\n.rept 1000000\ns_nop 0\n.endr\n.endr", 2, 1, /at most/],
  [".macro m\nm\n.endm\nm", 2, 1, /nest 100 deep/],
  [`.long ${"(".repeat(5000)}`, 1, 207, /nest 200 deep/],
  [".zero 1<<40", 1, 1, /at most/],
  [".if 1\ns_nop 0", 1, 1, /no \.endif/],
  ["s_nop 0 /* open", 1, 9, /no end/],
  [".bss\n.long 1", 2, 1, /only zeros/],
  [".amdhsa_kernel k\n.amdhsa_tg_split 1", 2, 1, /does not apply to gfx900/],
  [".amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.end_amdhsa_kernel", 1, 1, /needs \.amdhsa_next_free_sgpr/],
  [".amdhsa_kernel k\n.amdhsa_next_free_vgpr 257\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel", 2, 24, /out of range/],
  [".amdgpu_metadata\na: 1\na: 2\n.end_amdgpu_metadata", 3, 1, /bad metadata/],
];

test("a fault is an error at its place", () => {
  for (const [text, line, column, message] of FAULTS) {
    const expected = { name: "WavecError", file: "bad.s", message, line, column };
    assert.throws(() => assemble(text, { cpu: "gfx900", file: "bad.s" }), expected, text.slice(0, 60));
  }
});

test("long chains of symbols and sums need no deep stack", () => {
  const forwards = Array.from({ length: 20000 }, (_, index) => `.set s_${index}, s_${index + 1}+1\n`);
  assert.equal(raw(`.long s_0\n${forwards.join("")}.set s_20000, 0\n.long 0${"+1".repeat(20000)}`), "204e0000204e0000");
});

test("a long string, and a long chain that waits for one symbol, need no deep stack", () => {
  assert.equal(assemble(`.ident "${"a\\n".repeat(5e6)}"`, { cpu: "gfx900", filetype: "raw" }).length, 0);
  const backwards = Array.from({ length: 20000 }, (_, index) => `.set s_${index + 1}, s_${index}+1\n`);
  assert.equal(raw(`${backwards.join("")}.long s_20000\n.set s_0, 0`), "204e0000");
});

test("raw code resolves references within itself, and no others", () => {
  assert.equal(raw("s_add_u32 s0, s0, f@rel32@lo+4\nf:"), "00ff008008000000");
  assert.throws(() => raw("s_add_u32 s0, s0, f@rel32@lo+4"), /raw code cannot refer to f/);
});

test("inline assembly becomes blocks", () => {
  const target = resolveTarget("gfx900");
  const text = "s_mov_b32 s0, g@abs32@lo\n1: .long 0xbf800001\ns_cbranch_scc0 2f\ns_branch 1b\n2:";
  const shape = assembleInline(text, target).map(({ instructions, preds, succs }) => [
    instructions.map((each) => printInstruction(each, target, ({ index }) => `b${index}`)).join("; "),
    preds.map(({ index }) => index),
    succs.map(({ index }) => index),
  ]);
  assert.deepEqual(shape, [
    ["s_mov_b32 s0, g@abs32@lo", [], [1]],
    ["s_nop 1; s_cbranch_scc0 b3", [0, 2], [3, 2]],
    ["s_branch b1", [1], [1]],
    ["", [1], []],
  ]);
  assert.equal(assembleInline("; only a comment", target)[0].instructions.length, 0);
  assert.throws(() => assembleInline("s_branch 100", target), /one of its own instructions/);
  assert.throws(() => assembleInline(".data\n.long 1", target), /cannot add to the section \.data/);
});
