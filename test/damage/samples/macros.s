// The assembler's own language, which compiled code doesn't use.
	.set count, (1 << 2) + 3 * (7 % 4)
	.macro clear first, step=1
	v_mov_b32 v[\first], 0
	v_mov_b32 v[\first + \step], -1.0
	.endm
	.text
	.globl main
	.p2align 8
	.type main,@function
main:
	clear 2
	.rept count - 10
	s_nop 1
	.endr
	.irp register, 5, 6
	v_add_f32_e64 v\register, -|v2|, 0.5 clamp mul:2
	.endr
	.if count > 4
1:	s_sub_u32 s0, s0, 0x12345
	s_cbranch_scc1 1b
	.else
	s_trap 2
	.endif
	s_getpc_b64 s[2:3]
	s_add_u32 s2, s2, words@rel32@lo+4
	s_waitcnt vmcnt(0) & lgkmcnt(1)
	s_getreg_b32 s4, hwreg(HW_REG_MODE, 0, 4)
	v_mov_b32_dpp v1, v2 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0x3
	ds_swizzle_b32 v1, v2 offset:swizzle(SWAP, 4)
	s_endpgm
.Lend:
	.size main, .Lend - main
	.section .rodata,"a",@progbits
words:
	.long 1, .Lend - main, -2
	.quad main
	.fill 3, 2, 0x1234
	.zero 5
	.asciz "a\tb\101"
	.balign 16
	.comm spare, 64, 8
