// Instructions for scalar ALU and program control. README.md in this folder explains the columns.

export const SOP2 = `
s_add_u32      | b32 = b32 b32 | scc | 6-11=0 12=0:s_add_co_u32
s_sub_u32      | b32 = b32 b32 | scc | 6-11=1 12=1:s_sub_co_u32
s_add_i32      | b32 = b32 b32 | scc | 6-11=2 12=2:s_add_co_i32
s_sub_i32      | b32 = b32 b32 | scc | 6-11=3 12=3:s_sub_co_i32
s_addc_u32     | b32 = b32 b32 | scc readscc | 6-11=4 12=4:s_add_co_ci_u32
s_subb_u32     | b32 = b32 b32 | scc readscc | 6-11=5 12=5:s_sub_co_ci_u32
s_absdiff_i32  | b32 = b32 b32 | scc | 6-7,10=2c 8-9=2a 11-=6
s_lshl_b32     | b32 = b32 b32 | scc | 6-7,10=1e 8-9=1c 11-=8
s_lshl_b64     | b64 = b64 b32 | scc | 6-7,10=1f 8-9=1d 11-=9
s_lshr_b32     | b32 = b32 b32 | scc | 6-7,10=20 8-9=1e 11-=a
s_lshr_b64     | b64 = b64 b32 | scc | 6-7,10=21 8-9=1f 11-=b
s_ashr_i32     | b32 = b32 b32 | scc | 6-7,10=22 8-9=20 11-=c
s_ashr_i64     | b64 = i64 b32 | scc | 6-7,10=23 8-9=21 11-=d
s_lshl1_add_u32 | b32 = b32 b32 | scc | 9-10=2e 11-=e
s_lshl2_add_u32 | b32 = b32 b32 | scc | 9-10=2f 11-=f
s_lshl3_add_u32 | b32 = b32 b32 | scc | 9-10=30 11-=10
s_lshl4_add_u32 | b32 = b32 b32 | scc | 9-10=31 11-=11
s_min_i32      | b32 = b32 b32 | scc | 6-10=6 11-=12
s_min_u32      | b32 = b32 b32 | scc | 6-10=7 11-=13
s_max_i32      | b32 = b32 b32 | scc | 6-10=8 11-=14
s_max_u32      | b32 = b32 b32 | scc | 6-10=9 11-=15
s_and_b32      | b32 = b32 b32 | scc | 6-7,10=e 8-9=c 11-=16
s_and_b64      | b64 = b64 b64 | scc | 6-7,10=f 8-9=d 11-=17
s_or_b32       | b32 = b32 b32 | scc | 6-7,10=10 8-9=e 11-=18
s_or_b64       | b64 = b64 b64 | scc | 6-7,10=11 8-9=f 11-=19
s_xor_b32      | b32 = b32 b32 | scc | 6-7,10=12 8-9=10 11-=1a
s_xor_b64      | b64 = b64 b64 | scc | 6-7,10=13 8-9=11 11-=1b
s_nand_b32     | b32 = b32 b32 | scc | 6-7,10=18 8-9=16 11-=1c
s_nand_b64     | b64 = b64 b64 | scc | 6-7,10=19 8-9=17 11-=1d
s_nor_b32      | b32 = b32 b32 | scc | 6-7,10=1a 8-9=18 11-=1e
s_nor_b64      | b64 = b64 b64 | scc | 6-7,10=1b 8-9=19 11-=1f
s_xnor_b32     | b32 = b32 b32 | scc | 6-7,10=1c 8-9=1a 11-=20
s_xnor_b64     | b64 = b64 b64 | scc | 6-7,10=1d 8-9=1b 11-=21
s_and_not1_b32 | b32 = b32 b32 | scc | 6-7,10=14:s_andn2_b32 8-9=12:s_andn2_b32 11-=22
s_and_not1_b64 | b64 = b64 b64 | scc | 6-7,10=15:s_andn2_b64 8-9=13:s_andn2_b64 11-=23
s_or_not1_b32  | b32 = b32 b32 | scc | 6-7,10=16:s_orn2_b32 8-9=14:s_orn2_b32 11-=24
s_or_not1_b64  | b64 = b64 b64 | scc | 6-7,10=17:s_orn2_b64 8-9=15:s_orn2_b64 11-=25
s_bfe_u32      | b32 = b32 b32 | scc | 6-7,10=27 8-9=25 11-=26
s_bfe_i32      | b32 = b32 b32 | scc | 6-7,10=28 8-9=26 11-=27
s_bfe_u64      | b64 = b64 b32 | scc | 6-7,10=29 8-9=27 11-=28
s_bfe_i64      | b64 = i64 b32 | scc | 6-7,10=2a 8-9=28 11-=29
s_bfm_b32      | b32 = b32 b32 |     | 6-7,10=24 8-9=22 11-=2a
s_bfm_b64      | b64 = b32 b32 |     | 6-7,10=25 8-9=23 11-=2b
s_mul_i32      | b32 = b32 b32 |     | 6-7,10=26 8-9=24 11-=2c
s_mul_hi_u32   | b32 = b32 b32 |     | 9=2c 10=35 11-=2d
s_mul_hi_i32   | b32 = b32 b32 |     | 9=2d 10=36 11-=2e
s_cselect_b32  | b32 = b32 b32 | readscc | 6-10=a 11-=30
s_cselect_b64  | b64 = b64 b64 | readscc | 6-10=b 11-=31
s_pack_ll_b32_b16 | b32 = b32 b32 |     | 9-=32
s_pack_lh_b32_b16 | b32 = b32 b32 |     | 9-=33
s_pack_hh_b32_b16 | b32 = b32 b32 |     | 9-=34
s_pack_hl_b32_b16 | b32 = b32 b32 |     | 11-=35
s_add_f32      | f32 = f32 f32 |     | 115-=40
s_sub_f32      | f32 = f32 f32 |     | 115-=41
s_min_num_f32  | f32 = f32 f32 |     | 115=42:s_min_f32 12=42
s_max_num_f32  | f32 = f32 f32 |     | 115=43:s_max_f32 12=43
s_mul_f32      | f32 = f32 f32 |     | 115-=44
s_fmaak_f32    | f32 = f32 f32 k.f32 |     | 115-=45
s_fmamk_f32    | f32 = f32 k.f32 f32 |     | 115-=46
s_fmac_f32     | f32 = f32 f32 tied |     | 115-=47
s_cvt_pk_rtz_f16_f32 | pf16 = f32 f32 |     | 115-=48
s_add_f16      | f16 = f16 f16 |     | 115-=49
s_sub_f16      | f16 = f16 f16 |     | 115-=4a
s_min_num_f16  | f16 = f16 f16 |     | 115=4b:s_min_f16 12=4b
s_max_num_f16  | f16 = f16 f16 |     | 115=4c:s_max_f16 12=4c
s_mul_f16      | f16 = f16 f16 |     | 115-=4d
s_fmac_f16     | f16 = f16 f16 tied |     | 115-=4e
s_minimum_f32  | f32 = f32 f32 |     | 12=4f
s_maximum_f32  | f32 = f32 f32 |     | 12=50
s_minimum_f16  | f16 = f16 f16 |     | 12=51
s_maximum_f16  | f16 = f16 f16 |     | 12=52
s_add_nc_u64   | b64 = b64 b64 |     | 12=53
s_sub_nc_u64   | b64 = b64 b64 |     | 12=54
s_mul_u64      | b64 = b64 b64 |     | 12=55
s_cbranch_g_fork | = sc.b64 sc.b64 |     | 6-7=2b 8-9=29
s_rfe_restore_b64 | = b64 b32     | ends | 8-9=2b
`;

export const SOPK = `
s_movk_i32       | b32 =      | imm=hex               | 6-=0
s_version        | =          | imm=version           | 10-=1
s_cmovk_i32      | b32 = tied | readscc imm=hex       | 6-7,10-=2 8-9=1
s_cmpk_eq_i32    | = s.b32    | scc imm=hex           | 6-7,10-11=3 8-9=2
s_cmpk_lg_i32    | = s.b32    | scc imm=hex           | 6-7,10-11=4 8-9=3
s_cmpk_gt_i32    | = s.b32    | scc imm=hex           | 6-7,10-11=5 8-9=4
s_cmpk_ge_i32    | = s.b32    | scc imm=hex           | 6-7,10-11=6 8-9=5
s_cmpk_lt_i32    | = s.b32    | scc imm=hex           | 6-7,10-11=7 8-9=6
s_cmpk_le_i32    | = s.b32    | scc imm=hex           | 6-7,10-11=8 8-9=7
s_cmpk_eq_u32    | = s.b32    | scc imm=hex           | 6-7,10-11=9 8-9=8
s_cmpk_lg_u32    | = s.b32    | scc imm=hex           | 6-7,10-11=a 8-9=9
s_cmpk_gt_u32    | = s.b32    | scc imm=hex           | 6-7,10-11=b 8-9=a
s_cmpk_ge_u32    | = s.b32    | scc imm=hex           | 6-7,10-11=c 8-9=b
s_cmpk_lt_u32    | = s.b32    | scc imm=hex           | 6-7,10-11=d 8-9=c
s_cmpk_le_u32    | = s.b32    | scc imm=hex           | 6-7,10-11=e 8-9=d
s_addk_i32       | b32 = tied | scc imm=hex           | 6-7,10-11=f 8-9=e 12=f:s_addk_co_i32
s_mulk_i32       | b32 = tied | imm=hex               | 6-7,10-=10 8-9=f
s_getreg_b32     | b32 =      | imm=hwreg             | 6-7,10=12 8-9,11-=11
s_setreg_b32     | = s1       | imm=hwreg             | 6-7,10=13 8-9,11-=12
s_setreg_imm32_b32 | = k.b32    | imm=hwreg             | 6-7,10=15 8-9=14 11-=13
s_call_b64       | b64 =      | imm=branch            | 9=15 10=16 11-120=14 1250=14:s_call_i64
s_subvector_loop_begin | b32 = tied | readsexec writesexec imm=branch | 10=1b 11=16
s_subvector_loop_end | b32 = tied | readsexec writesexec imm=branch | 10=1c 11=17
s_waitcnt_vscnt  | = s1       | imm=hex nullsource@11 | 10=17 11=18
s_waitcnt_vmcnt  | = s1       | imm=hex nullsource@11 | 10=18 11=19
s_waitcnt_expcnt | = s1       | imm=hex nullsource@11 | 10=19 11=1a
s_waitcnt_lgkmcnt | = s1       | imm=hex nullsource@11 | 10=1a 11=1b
s_cbranch_i_fork | = s2       | imm=branch            | 6-7=11 8-9=10
`;

export const SOP1 = `
s_mov_b32             | b32 = b32 |                          | 6-7,10=3 8-9,11-=0
s_mov_b64             | b64 = b64 |                          | 6-7,10=4 8-9,11-=1
s_cmov_b32            | b32 = b32 tied | readscc                  | 6-7,10=5 8-9,11-=2
s_cmov_b64            | b64 = b64 tied | readscc                  | 6-7,10=6 8-9,11-=3
s_brev_b32            | b32 = b32 |                          | 6-7,10=b 8-9=8 11-=4
s_brev_b64            | b64 = b64 |                          | 6-7,10=c 8-9=9 11-=5
s_ctz_i32_b32         | b32 = b32 |                          | 6-7,10=13:s_ff1_i32_b32 8-9=10:s_ff1_i32_b32 11-=8
s_ctz_i32_b64         | b32 = b64 |                          | 6-7,10=14:s_ff1_i32_b64 8-9=11:s_ff1_i32_b64 11-=9
s_clz_i32_u32         | b32 = b32 |                          | 6-7,10=15:s_flbit_i32_b32 8-9=12:s_flbit_i32_b32 11-=a
s_clz_i32_u64         | b32 = b64 |                          | 6-7,10=16:s_flbit_i32_b64 8-9=13:s_flbit_i32_b64 11-=b
s_cls_i32             | b32 = b32 |                          | 6-7,10=17:s_flbit_i32 8-9=14:s_flbit_i32 11-=c
s_cls_i32_i64         | b32 = i64 |                          | 6-7,10=18:s_flbit_i32_i64 8-9=15:s_flbit_i32_i64 11-=d
s_sext_i32_i8         | b32 = b32 |                          | 6-7,10=19 8-9=16 11-=e
s_sext_i32_i16        | b32 = b32 |                          | 6-7,10=1a 8-9=17 11-=f
s_bitset0_b32         | b32 = b32 tied |                          | 6-7,10=1b 8-9=18 11-=10
s_bitset0_b64         | b64 = b32 tied |                          | 6-7,10=1c 8-9=19 11-=11
s_bitset1_b32         | b32 = b32 tied |                          | 6-7,10=1d 8-9=1a 11-=12
s_bitset1_b64         | b64 = b32 tied |                          | 6-7,10=1e 8-9=1b 11-=13
s_bitreplicate_b64_b32 | b64 = b32 |                          | 9=37 10=3b 11-=14
s_abs_i32             | b32 = b32 | scc                      | 6-7,10=34 8-9=30 11-=15
s_bcnt0_i32_b32       | b32 = b32 | scc                      | 6-7,10=d 8-9=a 11-=16
s_bcnt0_i32_b64       | b32 = b64 | scc                      | 6-7,10=e 8-9=b 11-=17
s_bcnt1_i32_b32       | b32 = b32 | scc                      | 6-7,10=f 8-9=c 11-=18
s_bcnt1_i32_b64       | b32 = b64 | scc                      | 6-7,10=10 8-9=d 11-=19
s_quadmask_b32        | b32 = b32 | scc                      | 6-7,10=2c 8-9=28 11-=1a
s_quadmask_b64        | b64 = b64 | scc                      | 6-7,10=2d 8-9=29 11-=1b
s_wqm_b32             | b32 = b32 | scc                      | 6-7,10=9 8-9=6 11-=1c
s_wqm_b64             | b64 = b64 | scc                      | 6-7,10=a 8-9=7 11-=1d
s_not_b32             | b32 = b32 | scc                      | 6-7,10=7 8-9=4 11-=1e
s_not_b64             | b64 = b64 | scc                      | 6-7,10=8 8-9=5 11-=1f
s_and_saveexec_b32    | b32 = b32 | scc readsexec writesexec | 10=3c 11-=20
s_and_saveexec_b64    | b64 = b64 | scc readsexec writesexec | 6-7,10=24 8-9=20 11-=21
s_or_saveexec_b32     | b32 = b32 | scc readsexec writesexec | 10=3d 11-=22
s_or_saveexec_b64     | b64 = b64 | scc readsexec writesexec | 6-7,10=25 8-9=21 11-=23
s_xor_saveexec_b32    | b32 = b32 | scc readsexec writesexec | 10=3e 11-=24
s_xor_saveexec_b64    | b64 = b64 | scc readsexec writesexec | 6-7,10=26 8-9=22 11-=25
s_nand_saveexec_b32   | b32 = b32 | scc readsexec writesexec | 10=41 11-=26
s_nand_saveexec_b64   | b64 = b64 | scc readsexec writesexec | 6-7,10=29 8-9=25 11-=27
s_nor_saveexec_b32    | b32 = b32 | scc readsexec writesexec | 10=42 11-=28
s_nor_saveexec_b64    | b64 = b64 | scc readsexec writesexec | 6-7,10=2a 8-9=26 11-=29
s_xnor_saveexec_b32   | b32 = b32 | scc readsexec writesexec | 10=43 11-=2a
s_xnor_saveexec_b64   | b64 = b64 | scc readsexec writesexec | 6-7,10-=2b 8-9=27
s_and_not0_saveexec_b32 | b32 = b32 | scc readsexec writesexec | 10=44:s_andn1_saveexec_b32 11-=2c
s_and_not0_saveexec_b64 | b64 = b64 | scc readsexec writesexec | 9=33:s_andn1_saveexec_b64 10=37:s_andn1_saveexec_b64 11-=2d
s_or_not0_saveexec_b32 | b32 = b32 | scc readsexec writesexec | 10=45:s_orn1_saveexec_b32 11-=2e
s_or_not0_saveexec_b64 | b64 = b64 | scc readsexec writesexec | 9=34:s_orn1_saveexec_b64 10=38:s_orn1_saveexec_b64 11-=2f
s_and_not1_saveexec_b32 | b32 = b32 | scc readsexec writesexec | 10=3f:s_andn2_saveexec_b32 11-=30
s_and_not1_saveexec_b64 | b64 = b64 | scc readsexec writesexec | 6-7,10=27:s_andn2_saveexec_b64 8-9=23:s_andn2_saveexec_b64 11-=31
s_or_not1_saveexec_b32 | b32 = b32 | scc readsexec writesexec | 10=40:s_orn2_saveexec_b32 11-=32
s_or_not1_saveexec_b64 | b64 = b64 | scc readsexec writesexec | 6-7,10=28:s_orn2_saveexec_b64 8-9=24:s_orn2_saveexec_b64 11-=33
s_and_not0_wrexec_b32 | b32 = b32 | scc readsexec writesexec | 10=46:s_andn1_wrexec_b32 11-=34
s_and_not0_wrexec_b64 | b64 = b64 | scc readsexec writesexec | 9=35:s_andn1_wrexec_b64 10=39:s_andn1_wrexec_b64 11-=35
s_and_not1_wrexec_b32 | b32 = b32 | scc readsexec writesexec | 10=47:s_andn2_wrexec_b32 11-=36
s_and_not1_wrexec_b64 | b64 = b64 | scc readsexec writesexec | 9=36:s_andn2_wrexec_b64 10=3a:s_andn2_wrexec_b64 11-=37
s_movrels_b32         | b32 = s1  | m0                       | 6-7,10=2e 8-9=2a 11-=40
s_movrels_b64         | b64 = s2  | m0                       | 6-7,10=2f 8-9=2b 11-=41
s_movreld_b32         | b32 = b32 | m0                       | 6-7,10=30 8-9=2c 11-=42
s_movreld_b64         | b64 = b64 | m0                       | 6-7,10=31 8-9=2d 11-=43
s_movrelsd_2_b32      | b32 = b32 | m0                       | 10=49 11-=44
s_getpc_b64           | b64 =     |                          | 6-7,10=1f 8-9=1c 11-120=47 1250=47:s_get_pc_i64
s_setpc_b64           | = s2      | ends                     | 6-7,10=20 8-9=1d 11-120=48 1250=48:s_set_pc_i64
s_swappc_b64          | b64 = b64 |                          | 6-7,10=21 8-9=1e 11-120=49 1250=49:s_swap_pc_i64
s_rfe_b64             | = s2      | ends                     | 6-7,10=22 8-9=1f 11-120=4a 1250=4a:s_rfe_i64
s_sendmsg_rtn_b32     | b32 =     | imm=sendmsg              | 11-=4c
s_sendmsg_rtn_b64     | b64 =     | imm=sendmsg              | 11-=4d
s_get_shader_cycles_u64 | b64 =     |                          | 1250=6
s_add_pc_i64          | = i64     | ends                     | 1250=4b
s_barrier_signal      | = sc.b32  | barrierid                | 12=4e
s_barrier_signal_isfirst | = sc.b32  | scc readscc barrierid    | 12=4f
s_get_barrier_state   | b32 = sc.b32 | barrierid                | 12=50
s_barrier_init        | = sc.b32  | barrierid                | 12=51
s_barrier_join        | = sc.b32  | barrierid                | 12=52
s_alloc_vgpr          | = b32     | scc                      | 12=53
s_wakeup_barrier      | = sc.b32  | barrierid                | 1250=57
s_sleep_var           | = b32     |                          | 12=58
s_ceil_f32            | f32 = b32 |                          | 115-=60
s_floor_f32           | f32 = b32 |                          | 115-=61
s_trunc_f32           | f32 = b32 |                          | 115-=62
s_rndne_f32           | f32 = b32 |                          | 115-=63
s_cvt_f32_i32         | f32 = b32 |                          | 115-=64
s_cvt_f32_u32         | f32 = b32 |                          | 115-=65
s_cvt_i32_f32         | b32 = b32 |                          | 115-=66
s_cvt_u32_f32         | b32 = b32 |                          | 115-=67
s_cvt_f16_f32         | f16 = b32 |                          | 115-=68
s_cvt_f32_f16         | f32 = b32 |                          | 115-=69
s_cvt_hi_f32_f16      | f32 = b32 |                          | 115-=6a
s_ceil_f16            | f16 = b32 |                          | 115-=6b
s_floor_f16           | f16 = b32 |                          | 115-=6c
s_trunc_f16           | f16 = b32 |                          | 115-=6d
s_rndne_f16           | f16 = b32 |                          | 115-=6e
s_ff0_i32_b32         | b32 = b32 |                          | 6-7,10=11 8-9=e
s_ff0_i32_b64         | b32 = b64 |                          | 6-7,10=12 8-9=f
s_cbranch_join        | = s1      |                          | 6-7=32 8-9=2e
s_set_gpr_idx_idx     | = b32     | m0 writesm0              | 8-9=32
`;

export const SOPC = `
s_cmp_eq_i32  | = b32 b32 | scc | 6-=0
s_cmp_lg_i32  | = b32 b32 | scc | 6-=1
s_cmp_gt_i32  | = b32 b32 | scc | 6-=2
s_cmp_ge_i32  | = b32 b32 | scc | 6-=3
s_cmp_lt_i32  | = b32 b32 | scc | 6-=4
s_cmp_le_i32  | = b32 b32 | scc | 6-=5
s_cmp_eq_u32  | = b32 b32 | scc | 6-=6
s_cmp_lg_u32  | = b32 b32 | scc | 6-=7
s_cmp_gt_u32  | = b32 b32 | scc | 6-=8
s_cmp_ge_u32  | = b32 b32 | scc | 6-=9
s_cmp_lt_u32  | = b32 b32 | scc | 6-=a
s_cmp_le_u32  | = b32 b32 | scc | 6-=b
s_bitcmp0_b32 | = b32 b32 | scc | 6-=c
s_bitcmp1_b32 | = b32 b32 | scc | 6-=d
s_bitcmp0_b64 | = b64 b32 | scc | 6-=e
s_bitcmp1_b64 | = b64 b32 | scc | 6-=f
s_cmp_eq_u64  | = b64 b64 | scc | 8-10=12 11-=10
s_cmp_lg_u64  | = b64 b64 | scc | 8-10=13 11-=11
s_cmp_lt_f32  | = b32 b32 | scc | 115-=41
s_cmp_eq_f32  | = b32 b32 | scc | 115-=42
s_cmp_le_f32  | = b32 b32 | scc | 115-=43
s_cmp_gt_f32  | = b32 b32 | scc | 115-=44
s_cmp_lg_f32  | = b32 b32 | scc | 115-=45
s_cmp_ge_f32  | = b32 b32 | scc | 115-=46
s_cmp_o_f32   | = b32 b32 | scc | 115-=47
s_cmp_u_f32   | = b32 b32 | scc | 115-=48
s_cmp_nge_f32 | = b32 b32 | scc | 115-=49
s_cmp_nlg_f32 | = b32 b32 | scc | 115-=4a
s_cmp_ngt_f32 | = b32 b32 | scc | 115-=4b
s_cmp_nle_f32 | = b32 b32 | scc | 115-=4c
s_cmp_neq_f32 | = b32 b32 | scc | 115-=4d
s_cmp_nlt_f32 | = b32 b32 | scc | 115-=4e
s_cmp_lt_f16  | = b16 b16 | scc | 115-=51
s_cmp_eq_f16  | = b16 b16 | scc | 115-=52
s_cmp_le_f16  | = b16 b16 | scc | 115-=53
s_cmp_gt_f16  | = b16 b16 | scc | 115-=54
s_cmp_lg_f16  | = b16 b16 | scc | 115-=55
s_cmp_ge_f16  | = b16 b16 | scc | 115-=56
s_cmp_o_f16   | = b16 b16 | scc | 115-=57
s_cmp_u_f16   | = b16 b16 | scc | 115-=58
s_cmp_nge_f16 | = b16 b16 | scc | 115-=59
s_cmp_nlg_f16 | = b16 b16 | scc | 115-=5a
s_cmp_ngt_f16 | = b16 b16 | scc | 115-=5b
s_cmp_nle_f16 | = b16 b16 | scc | 115-=5c
s_cmp_neq_f16 | = b16 b16 | scc | 115-=5d
s_cmp_nlt_f16 | = b16 b16 | scc | 115-=5e
s_setvskip    | = b32 b32 | scc | 6-9=10
s_set_gpr_idx_on | = b32     | m0 writesm0 imm=gpr_idx | 8-9=11
`;

export const SOPP = `
s_nop             | = | imm=int           | 6-=0
s_setkill         | = | imm=int           | 6-10=b 11-120=1
s_sethalt         | = | imm=int           | 6-10=d 11-=2
s_sleep           | = | imm=int           | 6-10=e 11-=3
s_set_inst_prefetch_distance | = | imm=hex           | 10=20:s_inst_prefetch 11=4
s_clause          | = | imm=hex           | 10=21 11-=5
s_delay_alu       | = | imm=delay         | 11-=7
s_waitcnt_depctr  | = | imm=depctr        | 10=23 11=8 12=8:s_wait_alu
s_waitcnt         | = | imm=waitcnt       | 6-10=c 11-120=9
s_wait_idle       | = |                   | 10=22 11-=a
s_wait_event      | = | imm=hex           | 11-120=b
s_trap            | = | imm=int           | 6-10=12 11-=10
s_round_mode      | = | imm=hex           | 10=24 11-=11
s_denorm_mode     | = | imm=int           | 10=25 11-=12
s_code_end        | = | ends              | 10-=1f
s_branch          | = | branch ends imm=branch | 6-10=2 11-=20
s_cbranch_scc0    | = | readscc branch imm=branch | 6-10=4 11-=21
s_cbranch_scc1    | = | readscc branch imm=branch | 6-10=5 11-=22
s_cbranch_vccz    | = vcc | branch imm=branch | 6-10=6 11-=23
s_cbranch_vccnz   | = vcc | branch imm=branch | 6-10=7 11-=24
s_cbranch_execz   | = | readsexec branch imm=branch | 6-10=8 11-=25
s_cbranch_execnz  | = | readsexec branch imm=branch | 6-10=9 11-=26
s_cbranch_cdbgsys | = | branch imm=branch | 6-10=17 11=27
s_cbranch_cdbguser | = | branch imm=branch | 6-10=18 11=28
s_cbranch_cdbgsys_or_user | = | branch imm=branch | 6-10=19 11=29
s_cbranch_cdbgsys_and_user | = | branch imm=branch | 6-10=1a 11=2a
s_endpgm          | = | ends imm=optional | 6-10=1 11-=30
s_endpgm_saved    | = | ends              | 8-10=1b 11-=31
s_endpgm_ordered_ps_done | = | ends              | 9-10=1e 11=32
s_wakeup          | = |                   | 8-10=3 11-=34
s_setprio         | = | imm=int           | 6-10=f 11-=35
s_sendmsg         | = | readsexec m0 imm=sendmsg | 6-10=10 11-=36
s_sendmsghalt     | = | readsexec m0 imm=sendmsg | 6-10=11 11-=37
s_incperflevel    | = | imm=int           | 6-10=14 11-=38
s_decperflevel    | = | imm=int           | 6-10=15 11-=39
s_ttracedata      | = | m0                | 6-10=16 11-=3a
s_ttracedata_imm  | = | imm=hex           | 10=28 11-=3b
s_icache_inv      | = |                   | 6-10=13 11-=3c
s_barrier         | = |                   | 6-10=a 11=3d
s_monitor_sleep   | = | imm=int           | 1250=4
s_set_vgpr_msb    | = | imm=int           | 1250=6
s_barrier_wait    | = | imm=int           | 12=14
s_barrier_leave   | = | scc               | 12=15
s_setprio_inc_wg  | = | imm=int           | 1250=3e
s_wait_loadcnt    | = | imm=hex           | 12=40
s_wait_storecnt   | = | imm=hex           | 12=41
s_wait_xcnt       | = | imm=hex           | 1250=45
s_wait_dscnt      | = | imm=hex           | 12=46
s_wait_kmcnt      | = | imm=hex           | 12=47
s_wait_loadcnt_dscnt | = | imm=hex           | 12=48
s_wait_storecnt_dscnt | = | imm=hex           | 12=49
s_wait_asynccnt   | = | imm=hex           | 1250=4a
s_wait_tensorcnt  | = | imm=hex           | 1250=4b
s_wait_samplecnt  | = | imm=hex           | 120=42
s_wait_bvhcnt     | = | imm=hex           | 120=43
s_wait_expcnt     | = | imm=hex           | 120=44
s_set_gpr_idx_off | = |                   | 8-9=1c
s_set_gpr_idx_mode | = | writesm0 imm=gpr_idx | 8-9=1d
`;
