// Instructions for vector ALU. README.md in this folder explains the columns.

export const VOP2 = `
v_illegal        | =                     | nodpp nosdwa novop3 | 10-=0
v_cndmask_b32    | b32 = b32 b32 mask    | neg=01 dual=9       | 6-9=0 10-=1
v_dot2acc_f32_f16 | f32 = pf16 pf16 tied  | dot clamp omod dual=c nosdwa novop3@10-11 | 908-9=37:v_dot2c_f32_f16 1011-1012,103=2:v_dot2c_f32_f16 11=2
v_add_f32        | f32 = f32 f32         | clamp omod dual=4   | 6-7,10-=3 8-9=1
v_sub_f32        | f32 = f32 f32         | clamp omod dual=5   | 6-7,10-=4 8-9=2
v_subrev_f32     | f32 = f32 f32         | clamp omod dual=6   | 6-7,10-=5 8-9=3
v_fmac_dx9_zero_f32 | f32 = f32 f32 tied    | clamp omod nodpp nosdwa | 103=6:v_fmac_legacy_f32 11=6
v_mul_dx9_zero_f32 | f32 = f32 f32         | clamp omod dual=7   | 6-7,10=7:v_mul_legacy_f32 8-908=4:v_mul_legacy_f32 90a-9=vop3.2a1:v_mul_legacy_f32 11-=7
v_mul_f32        | f32 = f32 f32         | clamp omod dual=3   | 6-7,10-=8 8-9=5
v_mul_i32_i24    | b32 = b32 b32         | clamp@8-            | 6-7,10-=9 8-9=6
v_mul_hi_i32_i24 | b32 = b32 b32         |                     | 6-7,10-=a 8-9=7
v_mul_u32_u24    | b32 = b32 b32         | clamp@8-            | 6-7,10-=b 8-9=8
v_mul_hi_u32_u24 | b32 = b32 b32         |                     | 6-7,10-=c 8-9=9
v_min_f32        | f32 = f32 f32         | clamp omod dual=b   | 6-7,10-11=f 8-9=a 12=15:v_min_num_f32
v_max_f32        | f32 = f32 f32         | clamp omod dual=a   | 6-7,10-11=10 8-9=b 12=16:v_max_num_f32
v_min_i32        | b32 = b32 b32         | dual=18@1250        | 6-7,10-=11 8-9=c
v_max_i32        | b32 = b32 b32         | dual=17@1250        | 6-7,10-=12 8-9=d
v_min_u32        | b32 = b32 b32         |                     | 6-7,10-=13 8-9=e
v_max_u32        | b32 = b32 b32         |                     | 6-7,10-=14 8-9=f
v_lshlrev_b32    | b32 = b32 b32         | dual=11             | 6-7,10=1a 8-9=12 11-=18
v_lshrrev_b32    | b32 = b32 b32         | dual=15@1250        | 6-7,10=16 8-9=10 11-=19
v_ashrrev_i32    | b32 = b32 b32         | dual=16@1250        | 6-7,10=18 8-9=11 11-=1a
v_and_b32        | b32 = b32 b32         | dual=12@11-120      | 6-7,10-=1b 8-9=13
v_or_b32         | b32 = b32 b32         |                     | 6-7,10-=1c 8-9=14
v_xor_b32        | b32 = b32 b32         |                     | 6-7,10-=1d 8-9=15
v_xnor_b32       | b32 = b32 b32         |                     | 906-9=3d 10-=1e
v_add_co_ci_u32  | b32 mask = b32 b32 mask | clamp@8-            | 6-7=28:v_addc_u32 8=1c:v_addc_u32 9=1c:v_addc_co_u32 10=28 11-=20
v_sub_co_ci_u32  | b32 mask = b32 b32 mask | clamp@8-            | 6-7=29:v_subb_u32 8=1d:v_subb_u32 9=1d:v_subb_co_u32 10=29 11-=21
v_subrev_co_ci_u32 | b32 mask = b32 b32 mask | clamp@8-            | 6-7=2a:v_subbrev_u32 8=1e:v_subbrev_u32 9=1e:v_subbrev_co_u32 10=2a 11-=22
v_add_nc_u32     | b32 = b32 b32         | clamp dual=10       | 9=34:v_add_u32 10-=25
v_sub_nc_u32     | b32 = b32 b32         | clamp dual=14@1250  | 9=35:v_sub_u32 10-=26
v_subrev_nc_u32  | b32 = b32 b32         | clamp               | 9=36:v_subrev_u32 10-=27
v_fmac_f32       | f32 = f32 f32 tied    | clamp omod dual=0 nosdwa | 906-9=3b 10-=2b
v_fmamk_f32      | f32 = f32 k.f32 v.f32 | dual=2 nodpp nosdwa novop3 | 94=17 10-=2c
v_fmaak_f32      | f32 = f32 v.f32 k.f32 | dual=1 nodpp nosdwa novop3 | 94=18 10-=2d
v_cvt_pk_rtz_f16_f32 | pf16 = f32 f32        | clamp omod          | 6-7,10=2f:v_cvt_pkrtz_f16_f32 8-9=vop3.296:v_cvt_pkrtz_f16_f32 11-=2f
v_add_f16        | f16 = f16 f16         | clamp omod          | 8-9=1f 10-=32
v_sub_f16        | f16 = f16 f16         | clamp omod          | 8-9=20 10-=33
v_subrev_f16     | f16 = f16 f16         | clamp omod          | 8-9=21 10-=34
v_mul_f16        | f16 = f16 f16         | clamp omod          | 8-9=22 10-=35
v_fmac_f16       | f16 = f16 f16 tied    | clamp omod nosdwa   | 10-=36
v_fmamk_f16      | f16 = f16 k.f16 v.f16 | nodpp nosdwa novop3 | 10-=37
v_fmaak_f16      | f16 = f16 v.f16 k.f16 | nodpp nosdwa novop3 | 10-=38
v_max_f16        | f16 = f16 f16         | clamp omod          | 8-9=2d 10-11=39 12=31:v_max_num_f16
v_min_f16        | f16 = f16 f16         | clamp omod          | 8-9=2e 10-11=3a 12=30:v_min_num_f16
v_ldexp_f16      | f16 = f16 f16         | clamp omod neg=0    | 8-9=33 10-=3b
v_pk_fmac_f16    | pf16 = pf16 pf16 tied | clamp omod nodpp@11- nosdwa@10 novop3@10- splat@11- | 908-=3c
v_fmac_f64       | f64 = f64 f64 tied    | clamp omod dpp@9    | 90a-9=4 1250=17
v_fmamk_f64      | f64 = f64 k.f64 v.f64 | novop3              | 1250=23
v_fmaak_f64      | f64 = f64 v.f64 k.f64 | novop3              | 1250=24
v_add_nc_u64     | b64 = b64 b64         | clamp               | 1250=28
v_sub_nc_u64     | b64 = b64 b64         | clamp               | 1250=29
v_mul_u64        | b64 = b64 b64         |                     | 1250=2a
v_dot4c_i32_i8   | b32 = b32 b32 tied    | dot clamp nosdwa novop3@10 | 908-9=39 1011-1012,103=d
v_mac_legacy_f32 | f32 = f32 f32 tied    | clamp omod nodpp nosdwa | 6-7,101=6
v_mac_f32        | f32 = f32 f32 tied    | clamp omod nosdwa@9-10 | 6-7,101=1f 8-90a=16
v_madmk_f32      | f32 = f32 k.f32 v.f32 | nodpp nosdwa novop3 | 6-7,101=20 8-90a=17
v_madak_f32      | f32 = f32 v.f32 k.f32 | nodpp nosdwa novop3 | 6-7,101=21 8-90a=18
v_dot2c_f32_bf16 | f32 = pbf16 pbf16 tied | dot clamp omod nosdwa | 950=16
v_mac_f16        | f16 = f16 f16 tied    | clamp omod nosdwa@9 | 8-9=23
v_madmk_f16      | f16 = f16 k.f16 v.f16 | nodpp nosdwa novop3 | 8-9=24
v_madak_f16      | f16 = f16 v.f16 k.f16 | nodpp nosdwa novop3 | 8-9=25
v_subrev_u16     | b16 = b16 b16         | clamp               | 8-9=28
v_dot2c_i32_i16  | b32 = b32 b32 tied    | dot clamp nosdwa    | 908-9=38
v_dot8c_i32_i4   | b32 = b32 b32 tied    | dot clamp nosdwa    | 908-9=3a
v_min_legacy_f32 | f32 = f32 f32         | clamp omod          | 6-7=d
v_max_legacy_f32 | f32 = f32 f32         | clamp omod          | 6-7=e
v_lshr_b32       | b32 = b32 b32         |                     | 6-7=15
v_ashr_i32       | b32 = b32 b32         |                     | 6-7=17
v_lshl_b32       | b32 = b32 b32         |                     | 6-7=19
`;

export const VOP1 = `
v_nop            | =           | nodpp@11- nosdwa novop3@6-7 | 6-=0
v_mov_b32        | b32 = b32   | dual=8               | 6-=1
v_readfirstlane_b32 | s.b32 = v.b32 | nodpp nosdwa novop3  | 6-=2
v_cvt_i32_f64    | b32 = f64   | clamp@8- omod dpp@90a-9 | 6-=3
v_cvt_f64_i32    | f64 = b32   | clamp omod dpp@8-9   | 6-=4
v_cvt_f32_i32    | f32 = b32   | clamp omod           | 6-=5
v_cvt_f32_u32    | f32 = b32   | clamp omod           | 6-=6
v_cvt_u32_f32    | b32 = f32   | clamp@8- omod        | 6-=7
v_cvt_i32_f32    | b32 = f32   | clamp@8- omod        | 6-=8
v_cvt_f16_f32    | f16 = f32   | clamp omod           | 6-=a
v_cvt_f32_f16    | f32 = f16   | clamp omod           | 6-=b
v_cvt_nearest_i32_f32 | b32 = f32   | clamp@8-             | 6-10=c:v_cvt_rpi_i32_f32 11-=c
v_cvt_floor_i32_f32 | b32 = f32   | clamp@8-             | 6-10=d:v_cvt_flr_i32_f32 11-=d
v_cvt_off_f32_i4 | f32 = b32   | clamp omod           | 6-=e
v_cvt_f32_f64    | f32 = f64   | clamp omod dpp@90a-9 | 6-=f
v_cvt_f64_f32    | f64 = f32   | clamp omod dpp@8-9   | 6-=10
v_cvt_f32_ubyte0 | f32 = b32   | clamp omod           | 6-=11
v_cvt_f32_ubyte1 | f32 = b32   | clamp omod           | 6-=12
v_cvt_f32_ubyte2 | f32 = b32   | clamp omod           | 6-=13
v_cvt_f32_ubyte3 | f32 = b32   | clamp omod           | 6-=14
v_cvt_u32_f64    | b32 = f64   | clamp@8- omod dpp@90a-9 | 6-=15
v_cvt_f64_u32    | f64 = b32   | clamp omod dpp@8-9   | 6-=16
v_trunc_f64      | f64 = f64   | clamp omod dpp@90a-9 | 7-=17
v_ceil_f64       | f64 = f64   | clamp omod dpp@90a-9 | 7-=18
v_rndne_f64      | f64 = f64   | clamp omod dpp@90a-9 | 7-=19
v_floor_f64      | f64 = f64   | clamp omod dpp@90a-9 | 7-=1a
v_pipeflush      | =           | nodpp nosdwa         | 10-=1b
v_mov_b16        | b16 = b16   | halfnames            | 11-=1c
v_fract_f32      | f32 = f32   | clamp omod           | 6-7,10-=20 8-9=1b
v_trunc_f32      | f32 = f32   | clamp omod           | 6-7,10-=21 8-9=1c
v_ceil_f32       | f32 = f32   | clamp omod           | 6-7,10-=22 8-9=1d
v_rndne_f32      | f32 = f32   | clamp omod           | 6-7,10-=23 8-9=1e
v_floor_f32      | f32 = f32   | clamp omod           | 6-7,10-=24 8-9=1f
v_exp_f32        | f32 = f32   | trans clamp omod     | 6-7,10-=25 8-9=20
v_log_f32        | f32 = f32   | trans clamp omod     | 6-7,10-=27 8-9=21
v_rcp_f32        | f32 = f32   | trans clamp omod     | 6-7,10-=2a 8-9=22
v_rcp_iflag_f32  | f32 = f32   | trans clamp omod     | 6-7,10-=2b 8-9=23
v_rsq_f32        | f32 = f32   | trans clamp omod     | 6-7,10-=2e 8-9=24
v_rcp_f64        | f64 = f64   | trans clamp omod dpp@90a-9 | 6-7,10-=2f 8-9=25
v_rsq_f64        | f64 = f64   | trans clamp omod dpp@90a-9 | 6-7,10-=31 8-9=26
v_sqrt_f32       | f32 = f32   | trans clamp omod     | 6-7,10-=33 8-9=27
v_sqrt_f64       | f64 = f64   | trans clamp omod dpp@90a-9 | 6-7,10-=34 8-9=28
v_sin_f32        | f32 = f32   | trans clamp omod     | 6-7,10-=35 8-9=29
v_cos_f32        | f32 = f32   | trans clamp omod     | 6-7,10-=36 8-9=2a
v_not_b32        | b32 = b32   |                      | 6-7,10-=37 8-9=2b
v_bfrev_b32      | b32 = b32   |                      | 6-7,10-=38 8-9=2c
v_clz_i32_u32    | b32 = b32   |                      | 6-7,10=39:v_ffbh_u32 8-9=2d:v_ffbh_u32 11-=39
v_ctz_i32_b32    | b32 = b32   |                      | 6-7,10=3a:v_ffbl_b32 8-9=2e:v_ffbl_b32 11-=3a
v_cls_i32        | b32 = b32   |                      | 6-7,10=3b:v_ffbh_i32 8-9=2f:v_ffbh_i32 11-=3b
v_frexp_exp_i32_f64 | b32 = f64   | clamp@8- omod dpp@90a-9 | 6-7,10-=3c 8-9=30
v_frexp_mant_f64 | f64 = f64   | clamp omod dpp@90a-9 | 6-7,10-=3d 8-9=31
v_fract_f64      | f64 = f64   | clamp omod dpp@90a-9 | 6-7,10-=3e 8-9=32
v_frexp_exp_i32_f32 | b32 = f32   | clamp@8-             | 6-7,10-=3f 8-9=33
v_frexp_mant_f32 | f32 = f32   | clamp omod           | 6-7,10-=40 8-9=34
v_movreld_b32    | b32 = b32   | m0 nodpp@8 nosdwa@8  | 6-7,10-=42 8=36
v_movrels_b32    | b32 = v.b32 | m0 nodpp@8 nosdwa@8  | 6-7,10-=43 8=37
v_movrelsd_b32   | b32 = v.b32 | m0 nodpp@8 nosdwa@8  | 6-7,10-=44 8=38
v_movrelsd_2_b32 | b32 = v.b32 | m0                   | 10-=48
v_cvt_f16_u16    | f16 = b16   | clamp omod           | 8-9=39 10-=50
v_cvt_f16_i16    | f16 = b16   | clamp omod           | 8-9=3a 10-=51
v_cvt_u16_f16    | b16 = f16   | clamp omod           | 8-9=3b 10-=52
v_cvt_i16_f16    | b16 = f16   | clamp omod           | 8-9=3c 10-=53
v_rcp_f16        | f16 = f16   | trans clamp omod     | 8-9=3d 10-=54
v_sqrt_f16       | f16 = f16   | trans clamp omod     | 8-9=3e 10-=55
v_rsq_f16        | f16 = f16   | trans clamp omod     | 8-9=3f 10-=56
v_log_f16        | f16 = f16   | trans clamp omod     | 8-9=40 10-=57
v_exp_f16        | f16 = f16   | trans clamp omod     | 8-9=41 10-=58
v_frexp_mant_f16 | f16 = f16   | clamp omod           | 8-9=42 10-=59
v_frexp_exp_i16_f16 | b16 = f16   | clamp omod           | 8-9=43 10-=5a
v_floor_f16      | f16 = f16   | clamp omod           | 8-9=44 10-=5b
v_ceil_f16       | f16 = f16   | clamp omod           | 8-9=45 10-=5c
v_trunc_f16      | f16 = f16   | clamp omod           | 8-9=46 10-=5d
v_rndne_f16      | f16 = f16   | clamp omod           | 8-9=47 10-=5e
v_fract_f16      | f16 = f16   | clamp omod           | 8-9=48 10-=5f
v_sin_f16        | f16 = f16   | trans clamp omod     | 8-9=49 10-=60
v_cos_f16        | f16 = f16   | trans clamp omod     | 8-9=4a 10-=61
v_sat_pk_u8_i16  | b16 = b32   |                      | 9=4f 10-=62
v_cvt_norm_i16_f16 | b16 = f16   | clamp omod           | 9=4d 10-=63
v_cvt_norm_u16_f16 | b16 = f16   | clamp omod           | 9=4e 10-=64
v_swap_b32       | b32 = v.b32 tied | swaps nodpp nosdwa novop3 | 9=51 10-=65
v_swap_b16       | b16 = v.b16 tied | swaps halfnames nodpp novop3 | 11-=66
v_permlane64_b32 | b32 = v.b32 | nodpp novop3         | 11-=67
v_swaprel_b32    | b32 = v.b32 tied | m0 swaps nodpp nosdwa novop3 | 10-=68
v_not_b16        | b16 = b16   |                      | 11-=69
v_cvt_i32_i16    | b32 = b16   |                      | 11-=6a
v_cvt_u32_u16    | b32 = b16   |                      | 11-=6b
v_mov_b64        | b64 = b64   | dpp@9                | 94=38 1250=1d
v_tanh_f32       | f32 = f32   | trans clamp omod     | 1250=1e
v_tanh_f16       | f16 = f16   | trans clamp omod     | 1250=1f
v_permlane16_swap_b32 | b32 = v.b32 tied | swaps fi nodpp nosdwa | 950=59 1250=49
v_tanh_bf16      | bf16 = bf16 | trans                | 1250=4a
v_prng_b32       | b32 = b32   |                      | 950=58 1250=4b
v_cvt_f32_fp8    | f32 = b32   | clamp@9,1250 omod@9 byte_sel@12 nodstsel@9 | 942-9=54 12=6c
v_cvt_f32_bf8    | f32 = b32   | clamp@9 omod@9 byte_sel@12 nodstsel@9 | 942-9=55 12=6d
v_cvt_pk_f32_fp8 | pf32 = f16  | neg= opsel           | 12=6e
v_cvt_pk_f32_fp8 | pf32 = b32  | clamp omod dpp nodstsel | 942-9=56
v_cvt_pk_f32_bf8 | pf32 = f16  | neg= opsel           | 12=6f
v_cvt_pk_f32_bf8 | pf32 = b32  | clamp omod dpp nodstsel | 942-9=57
v_cvt_f32_bf16   | f32 = bf16  | clamp@9 omod@9 opsel@12 | 950=5b 1250=72
v_sat_pk4_i4_i8  | b32 = b32   | halves=d             | 1250=73
v_sat_pk4_u4_u8  | b32 = b32   | halves=d             | 1250=74
v_cvt_pk_f16_fp8 | pf16 = b16  | opsel unsuffixed     | 1250=75
v_cvt_pk_f16_bf8 | pf16 = b16  | opsel unsuffixed     | 1250=76
v_cvt_f16_fp8    | f16 = b32   | opsel=d byte_sel     | 1250=77
v_cvt_f16_bf8    | f16 = b32   | opsel=d byte_sel     | 1250=78
v_rcp_bf16       | bf16 = bf16 | trans                | 1250=79
v_sqrt_bf16      | bf16 = bf16 | trans                | 1250=7a
v_rsq_bf16       | bf16 = bf16 | trans                | 1250=7b
v_log_bf16       | bf16 = bf16 | trans                | 1250=7c
v_exp_bf16       | bf16 = bf16 | trans                | 1250=7d
v_sin_bf16       | bf16 = bf16 | trans                | 1250=7e
v_cos_bf16       | bf16 = bf16 | trans                | 1250=7f
v_clrexcp        | =           | nodpp nosdwa novop3@6-7 | 6-7,10=41 8-9=35
v_screen_partition_4se_b32 | b32 = b32   |                      | 9=37
v_exp_legacy_f32 | f32 = f32   | trans clamp omod     | 7=46 8-9=4b
v_log_legacy_f32 | f32 = f32   | trans clamp omod     | 7=45 8-9=4c
v_accvgpr_mov_b32 | a.b32 = a.b32 | nodpp nosdwa novop3  | 90a-9=52
v_permlane32_swap_b32 | b32 = v.b32 tied | swaps fi nodpp nosdwa | 950=5a
v_log_clamp_f32  | f32 = f32   | trans clamp omod     | 6-7=26
v_rcp_clamp_f32  | f32 = f32   | trans clamp omod     | 6-7=28
v_rcp_legacy_f32 | f32 = f32   | trans clamp omod     | 6-7=29
v_rsq_clamp_f32  | f32 = f32   | trans clamp omod     | 6-7=2c
v_rsq_legacy_f32 | f32 = f32   | trans clamp omod     | 6-7=2d
v_rcp_clamp_f64  | f64 = f64   | clamp omod           | 6-7=30
v_rsq_clamp_f64  | f64 = f64   | clamp omod           | 6-7=32
`;

export const VOP3 = `
v_fma_dx9_zero_f32         | f32 = f32 f32 f32  | clamp omod nodpp | 103=140:v_fma_legacy_f32 11-=209
v_mad_i32_i24              | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=142 8-9=1c2 11-=20a
v_mad_u32_u24              | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=143 8-9=1c3 11-=20b
v_cubeid_f32               | f32 = f32 f32 f32  | clamp omod       | 6-7,10=144 8-9=1c4 11-=20c
v_cubesc_f32               | f32 = f32 f32 f32  | clamp omod       | 6-7,10=145 8-9=1c5 11-=20d
v_cubetc_f32               | f32 = f32 f32 f32  | clamp omod       | 6-7,10=146 8-9=1c6 11-=20e
v_cubema_f32               | f32 = f32 f32 f32  | clamp omod       | 6-7,10=147 8-9=1c7 11-=20f
v_bfe_u32                  | b32 = b32 b32 b32  |                  | 6-7,10=148 8-9=1c8 11-=210
v_bfe_i32                  | b32 = b32 b32 b32  |                  | 6-7,10=149 8-9=1c9 11-=211
v_bfi_b32                  | b32 = b32 b32 b32  |                  | 6-7,10=14a 8-9=1ca 11-=212
v_fma_f32                  | f32 = f32 f32 f32  | clamp omod dual=13@1250 | 6-7,10=14b 8-9=1cb 11-=213
v_fma_f64                  | f64 = f64 f64 f64  | clamp omod dual=20@1250 | 6-7,10=14c 8-9=1cc 11-=214
v_lerp_u8                  | b32 = b32 b32 b32  |                  | 6-7,10=14d 8-9=1cd 11-=215
v_alignbit_b32             | b32 = b32 b32 b16  | clamp opsel      | 11-=216
v_alignbit_b32             | b32 = b32 b32 b32  | clamp@9-10 opsel@9-10 | 6-7,10=14e 8-9=1ce
v_alignbyte_b32            | b32 = b32 b32 b16  | clamp opsel      | 11-=217
v_alignbyte_b32            | b32 = b32 b32 b32  | clamp@9-10 opsel@9-10 | 6-7,10=14f 8-9=1cf
v_mullit_f32               | f32 = f32 f32 f32  | clamp omod       | 6-7,10=150 11-=218
v_min3_f32                 | f32 = f32 f32 f32  | clamp omod       | 6-7,10=151 8-9=1d0 11=219 12=229:v_min3_num_f32
v_min3_i32                 | b32 = b32 b32 b32  |                  | 6-7,10=152 8-9=1d1 11-=21a
v_min3_u32                 | b32 = b32 b32 b32  |                  | 6-7,10=153 8-9=1d2 11-=21b
v_max3_f32                 | f32 = f32 f32 f32  | clamp omod       | 6-7,10=154 8-9=1d3 11=21c 12=22a:v_max3_num_f32
v_max3_i32                 | b32 = b32 b32 b32  |                  | 6-7,10=155 8-9=1d4 11-=21d
v_max3_u32                 | b32 = b32 b32 b32  |                  | 6-7,10=156 8-9=1d5 11-=21e
v_med3_f32                 | f32 = f32 f32 f32  | clamp omod       | 6-7,10=157 8-9=1d6 11=21f 12=231:v_med3_num_f32
v_med3_i32                 | b32 = b32 b32 b32  |                  | 6-7,10=158 8-9=1d7 11-=220
v_med3_u32                 | b32 = b32 b32 b32  |                  | 6-7,10=159 8-9=1d8 11-=221
v_sad_u8                   | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=15a 8-9=1d9 11-=222
v_sad_hi_u8                | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=15b 8-9=1da 11-=223
v_sad_u16                  | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=15c 8-9=1db 11-=224
v_sad_u32                  | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=15d 8-9=1dc 11-=225
v_cvt_pk_u8_f32            | b32 = f32 b32 b32  | clamp@8-         | 6-7,10=15e 8-9=1dd 11-=226
v_div_fixup_f32            | f32 = f32 f32 f32  | clamp omod nodpp | 6-7,10=15f 8-9=1de 11-=227
v_div_fixup_f64            | f64 = f64 f64 f64  | clamp omod       | 6-7,10=160 8-9=1df 11-=228
v_div_fmas_f32             | f32 = f32 f32 f32 vcc | clamp omod nodpp | 6-7,10=16f 8-9=1e2 11-=237
v_div_fmas_f64             | f64 = f64 f64 f64 vcc | clamp omod       | 6-7,10=170 8-9=1e3 11-=238
v_msad_u8                  | b32 = b32 b32 b32  | clamp@8-         | 6-7,10=171 8-9=1e4 11-=239
v_qsad_pk_u16_u8           | b64 = b64 b32 b64  | clamp@8-         | 7,10=172 8-9=1e5 11-=23a
v_mqsad_pk_u16_u8          | b64 = b64 b32 b64  | clamp@8-         | 6-7,10=173 8-9=1e6 11-=23b
v_mqsad_u32_u8             | v4 = b64 b32 v4    | clamp@8-         | 7,10=175 8-9=1e7 11-=23d
v_xor3_b32                 | b32 = b32 b32 b32  |                  | 10=178 11-=240
v_mad_u16                  | b16 = b16 b16 b16  | clamp opsel@9-   | 8=1eb 9=204 10=340 11-=241
v_perm_b32                 | b32 = b32 b32 b32  |                  | 8-9=1ed 10=344 11-=244
v_xad_u32                  | b32 = b32 b32 b32  |                  | 9=1f3 10=345 11-=245
v_lshl_add_u32             | b32 = b32 b32 b32  |                  | 9=1fd 10=346 11-=246
v_add_lshl_u32             | b32 = b32 b32 b32  |                  | 9=1fe 10=347 11-=247
v_fma_f16                  | f16 = f16 f16 f16  | clamp omod opsel@9- | 8=1ee 9=206 10=34b 11-=248
v_min3_f16                 | f16 = f16 f16 f16  | clamp omod opsel | 9=1f4 10=351 11=249 12=22b:v_min3_num_f16
v_min3_i16                 | b16 = b16 b16 b16  | clamp opsel      | 9=1f5 10=352 11-=24a
v_min3_u16                 | b16 = b16 b16 b16  | clamp opsel      | 9=1f6 10=353 11-=24b
v_max3_f16                 | f16 = f16 f16 f16  | clamp omod opsel | 9=1f7 10=354 11=24c 12=22c:v_max3_num_f16
v_max3_i16                 | b16 = b16 b16 b16  | clamp opsel      | 9=1f8 10=355 11-=24d
v_max3_u16                 | b16 = b16 b16 b16  | clamp opsel      | 9=1f9 10=356 11-=24e
v_med3_f16                 | f16 = f16 f16 f16  | clamp omod opsel | 9=1fa 10=357 11=24f 12=232:v_med3_num_f16
v_med3_i16                 | b16 = b16 b16 b16  | clamp opsel      | 9=1fb 10=358 11-=250
v_med3_u16                 | b16 = b16 b16 b16  | clamp opsel      | 9=1fc 10=359 11-=251
v_mad_i16                  | b16 = b16 b16 b16  | clamp opsel@9-   | 8=1ec 9=205 10=35e 11-=253
v_div_fixup_f16            | f16 = f16 f16 f16  | clamp omod opsel@9- | 8=1ef 9=207 10=35f 11-=254
v_add3_u32                 | b32 = b32 b32 b32  |                  | 9=1ff 10=36d 11-=255
v_lshl_or_b32              | b32 = b32 b32 b32  |                  | 9=200 10=36f 11-=256
v_and_or_b32               | b32 = b32 b32 b32  |                  | 9=201 10=371 11-=257
v_or3_b32                  | b32 = b32 b32 b32  |                  | 9=202 10=372 11-=258
v_mad_u32_u16              | b32 = b16 b16 b32  | clamp opsel      | 9=1f1 10=373 11-=259
v_mad_i32_i16              | b32 = b16 b16 b32  | clamp opsel      | 9=1f2 10=375 11-=25a
v_permlane16_b32           | b32 = v.b32 sck.b32 sck.b32 tied | lane_sel nodpp   | 10=377 11-=25b
v_permlanex16_b32          | b32 = v.b32 sck.b32 sck.b32 tied | lane_sel nodpp   | 10=378 11-=25c
v_cndmask_b16              | b16 = b16 b16 mask | neg=01           | 11-=25d
v_maxmin_f32               | f32 = f32 f32 f32  | clamp omod       | 11=25e 12=269:v_maxmin_num_f32
v_minmax_f32               | f32 = f32 f32 f32  | clamp omod       | 11=25f 12=268:v_minmax_num_f32
v_maxmin_f16               | f16 = f16 f16 f16  | clamp omod opsel | 11=260 12=26b:v_maxmin_num_f16
v_minmax_f16               | f16 = f16 f16 f16  | clamp omod opsel | 11=261 12=26a:v_minmax_num_f16
v_maxmin_u32               | b32 = b32 b32 b32  |                  | 11-=262
v_minmax_u32               | b32 = b32 b32 b32  |                  | 11-=263
v_maxmin_i32               | b32 = b32 b32 b32  |                  | 11-=264
v_minmax_i32               | b32 = b32 b32 b32  |                  | 11-=265
v_dot2_f16_f16             | f16 = pf16 pf16 f16 | dot opsel=2d     | 11-120=266
v_dot2_bf16_bf16           | bf16 = pbf16 pbf16 bf16 | dot opsel=2d     | 11-120=267
v_div_scale_f32            | f32 mask = f32 f32 f32 | clamp omod nodpp | 6-7,10=16d 8-9=1e0 11-=2fc
v_div_scale_f64            | f64 mask = f64 f64 f64 | clamp omod       | 6-7,10=16e 8-9=1e1 11-=2fd
v_mad_u64_u32              | b64 mask = b32 b32 b64 | clamp@8-         | 7,10=176 8-9=1e8 11=2fe 12=2fe:v_mad_co_u64_u32
v_mad_i64_i32              | b64 mask = b32 b32 i64 | clamp@8-         | 7,10=177 8-9=1e9 11=2ff 12=2ff:v_mad_co_i64_i32
v_add_co_u32               | b32 mask = b32 b32 | clamp@8-         | 6-7=vop2.25:v_add_i32 8=vop2.19:v_add_u32 9=vop2.19 10=30f 11-=300
v_sub_co_u32               | b32 mask = b32 b32 | clamp@8-         | 6-7=vop2.26:v_sub_i32 8=vop2.1a:v_sub_u32 9=vop2.1a 10=310 11-=301
v_subrev_co_u32            | b32 mask = b32 b32 | clamp@8-         | 6-7=vop2.27:v_subrev_i32 8=vop2.1b:v_subrev_u32 9=vop2.1b 10=319 11-=302
v_add_nc_u16               | b16 = b16 b16      | clamp opsel@10-  | 8-9=vop2.26:v_add_u16 10-=303
v_sub_nc_u16               | b16 = b16 b16      | clamp opsel@10-  | 8-9=vop2.27:v_sub_u16 10-=304
v_mul_lo_u16               | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.29 10-=305
v_cvt_pk_i16_f32           | pb16 = f32 f32     | clamp            | 11-=306
v_cvt_pk_u16_f32           | pb16 = f32 f32     | clamp            | 11-=307
v_max_u16                  | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.2f 10-=309
v_max_i16                  | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.30 10-=30a
v_min_u16                  | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.31 10-=30b
v_min_i16                  | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.32 10-=30c
v_add_nc_i16               | b16 = b16 b16      | clamp opsel      | 9=29e:v_add_i16 10-=30d
v_sub_nc_i16               | b16 = b16 b16      | clamp opsel      | 9=29f:v_sub_i16 10-=30e
v_pack_b32_f16             | b32 = f16 f16      | clamp opsel      | 9=2a0 10-=311
v_cvt_pk_norm_i16_f16      | pb16 = f16 f16     | clamp opsel      | 9=299:v_cvt_pknorm_i16_f16 10=312:v_cvt_pknorm_i16_f16 11-=312
v_cvt_pk_norm_u16_f16      | pb16 = f16 f16     | clamp opsel      | 9=29a:v_cvt_pknorm_u16_f16 10=313:v_cvt_pknorm_u16_f16 11-=313
v_ldexp_f32                | f32 = f32 b32      | clamp omod       | 6-7=vop2.2b 8-9=288 10=362 11-=31c
v_bfm_b32                  | b32 = b32 b32      |                  | 6-7=vop2.1e 8-9=293 10=363 11-=31d
v_bcnt_u32_b32             | b32 = b32 b32      |                  | 6-7=vop2.22 8-9=28b 10=364 11-=31e
v_mbcnt_lo_u32_b32         | b32 = b32 b32      |                  | 6-7=vop2.23 8-9=28c 10=365 11-=31f
v_mbcnt_hi_u32_b32         | b32 = b32 b32      |                  | 6-7=vop2.24 8-9=28d 10=366 11-=320
v_cvt_pk_norm_i16_f32      | pb16 = f32 f32     | clamp@8-         | 6-7=vop2.2d:v_cvt_pknorm_i16_f32 8-9=294:v_cvt_pknorm_i16_f32 10=368:v_cvt_pknorm_i16_f32 11-=321
v_cvt_pk_norm_u16_f32      | pb16 = f32 f32     | clamp@8-         | 6-7=vop2.2e:v_cvt_pknorm_u16_f32 8-9=295:v_cvt_pknorm_u16_f32 10=369:v_cvt_pknorm_u16_f32 11-=322
v_cvt_pk_u16_u32           | pb16 = b32 b32     |                  | 6-7=vop2.30 8-9=297 10=36a 11-=323
v_cvt_pk_i16_i32           | pb16 = b32 b32     |                  | 6-7=vop2.31 8-9=298 10=36b 11-=324
v_sub_nc_i32               | b32 = b32 b32      | clamp            | 9=29d:v_sub_i32 10=376 11-=325
v_add_nc_i32               | b32 = b32 b32      | clamp            | 9=29c:v_add_i32 10=37f 11-=326
v_add_f64                  | f64 = f64 f64      | clamp omod dual=21@1250 | 6-7,10=164 8-9=280 11=327 12=vop2.2
v_mul_f64                  | f64 = f64 f64      | clamp omod dual=22@1250 | 6-7,10=165 8-9=281 11=328 12=vop2.6
v_min_f64                  | f64 = f64 f64      | clamp omod dual=24@1250 | 6-7,10=166 8-9=282 11=329 12=vop2.d:v_min_num_f64
v_max_f64                  | f64 = f64 f64      | clamp omod dual=23@1250 | 6-7,10=167 8-9=283 11=32a 12=vop2.e:v_max_num_f64
v_ldexp_f64                | f64 = f64 b32      | clamp omod       | 6-7,10=168 8-9=284 11-=32b
v_mul_lo_u32               | b32 = b32 b32      | nodpp            | 6-7,10=169 8-9=285 11-=32c
v_mul_hi_u32               | b32 = b32 b32      | nodpp            | 6-7,10=16a 8-9=286 11-=32d
v_mul_hi_i32               | b32 = b32 b32      | nodpp            | 6-7,10=16c 8-9=287 11-=32e
v_trig_preop_f64           | f64 = f64 b32      | clamp omod       | 6-7,10=174 8-9=292 11-=32f
v_lshlrev_b16              | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.2a 10=314 11-=338
v_lshrrev_b16              | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.2b 10=307 11-=339
v_ashrrev_i16              | b16 = b16 b16      | clamp@10 opsel@10 | 8-9=vop2.2c 10=308 11-=33a
v_lshlrev_b64              | b64 = b32 b64      | onescalar        | 8-9=28f 10=2ff 11=33c 12=vop2.1f
v_lshrrev_b64              | b64 = b32 b64      | onescalar@8-120  | 8-9=290 10=300 11-=33d
v_ashrrev_i64              | b64 = b32 i64      | onescalar@8-120  | 8-9=291 10=301 11-=33e
v_readlane_b32             | s.b32 = v.b32 sc.b32 | noexec nodpp novop3@6-7 | 6-7=vop2.1 8-9=289 10-=360
v_writelane_b32            | b32 = sck.b32 sc.b32 tied | noexec nodpp novop3@6-7 | 6-7=vop2.2 10-=361
v_writelane_b32            | b32 = sc.b32 sc.b32 tied | noexec           | 8-9=28a
v_and_b16                  | b16 = b16 b16      |                  | 11-=362
v_or_b16                   | b16 = b16 b16      |                  | 11-=363
v_xor_b16                  | b16 = b16 b16      |                  | 11-=364
v_minimum3_f32             | f32 = f32 f32 f32  | clamp omod       | 950=2a8 12=22d
v_maximum3_f32             | f32 = f32 f32 f32  | clamp omod       | 950=2a9 12=22e
v_minimum3_f16             | f16 = f16 f16 f16  | clamp omod opsel | 12=22f
v_maximum3_f16             | f16 = f16 f16 f16  | clamp omod opsel | 12=230
v_bitop3_b16               | b16 = b16 b16 b16  | opsel bitop3     | 950,1250=233
v_bitop3_b32               | b32 = b32 b32 b32  | bitop3           | 950,1250=234
v_mad_u32                  | b32 = b32 b32 b32  | nodpp            | 1250=235
v_perm_pk16_b4_u4          | b64 = b32 b32 pf32 | neg=             | 1250=23f
v_perm_pk16_b6_u4          | v3 = b32 b64 pf32  | neg=             | 1250=242
v_perm_pk16_b8_u4          | v4 = b64 b64 pf32  | neg=             | 1250=243
v_lshl_add_u64             | b64 = b64 b32 b64  |                  | 94=208 1250=252
v_add_max_i32              | b32 = b32 b32 b32  | clamp            | 1250=25e
v_add_max_u32              | b32 = b32 b32 b32  | clamp            | 1250=25f
v_add_min_i32              | b32 = b32 b32 b32  | clamp            | 1250=260
v_add_min_u32              | b32 = b32 b32 b32  | clamp            | 1250=261
v_minimummaximum_f32       | f32 = f32 f32 f32  | clamp omod       | 12=26c
v_maximumminimum_f32       | f32 = f32 f32 f32  | clamp omod       | 12=26d
v_minimummaximum_f16       | f16 = f16 f16 f16  | clamp omod opsel | 12=26e
v_maximumminimum_f16       | f16 = f16 f16 f16  | clamp omod opsel | 12=26f
v_permlane_bcast_b32       | b32 = v.b32 sck.b32 sck.b32 | nodpp            | 1250=270
v_permlane_up_b32          | b32 = v.b32 sck.b32 sck.b32 | nodpp            | 1250=271
v_permlane_down_b32        | b32 = v.b32 sck.b32 sck.b32 | nodpp            | 1250=272
v_permlane_xor_b32         | b32 = v.b32 sck.b32 sck.b32 | nodpp            | 1250=273
v_s_exp_f32                | s.f32 = sck.f32    | trans clamp omod nodpp | 12=280
v_s_exp_f16                | s.f16 = sck.f16    | trans clamp omod nodpp | 12=281
v_s_log_f32                | s.f32 = sck.f32    | trans clamp omod nodpp | 12=282
v_s_log_f16                | s.f16 = sck.f16    | trans clamp omod nodpp | 12=283
v_s_rcp_f32                | s.f32 = sck.f32    | trans clamp omod nodpp | 12=284
v_s_rcp_f16                | s.f16 = sck.f16    | trans clamp omod nodpp | 12=285
v_s_rsq_f32                | s.f32 = sck.f32    | trans clamp omod nodpp | 12=286
v_s_rsq_f16                | s.f16 = sck.f16    | trans clamp omod nodpp | 12=287
v_s_sqrt_f32               | s.f32 = sck.f32    | trans clamp omod nodpp | 12=288
v_s_sqrt_f16               | s.f16 = sck.f16    | trans clamp omod nodpp | 12=289
v_ashr_pk_i8_i32           | b32 = b32 b32 b32  | opsel            | 950=265 1250=290
v_ashr_pk_u8_i32           | b32 = b32 b32 b32  | opsel            | 950=266 1250=291
v_cvt_scalef32_sr_pk8_fp4_f32 | v1 = v8 b32 f32    | neg=             | 1250=297
v_cvt_scalef32_sr_pk8_fp8_f32 | v2 = v8 b32 f32    | neg=             | 1250=298
v_cvt_scalef32_sr_pk8_bf8_f32 | v2 = v8 b32 f32    | neg=             | 1250=299
v_cvt_scale_pk8_f16_fp4    | v4 = v1 b32        | scale_sel        | 1250=29f
v_cvt_scale_pk8_bf16_fp4   | v4 = v1 b32        | scale_sel        | 1250=2a0
v_cvt_scale_pk8_f32_fp4    | v8 = v1 b32        | scale_sel        | 1250=2a1
v_cvt_scale_pk8_f16_fp8    | v4 = v2 b32        | scale_sel        | 1250=2a8
v_cvt_scale_pk8_bf16_fp8   | v4 = v2 b32        | scale_sel        | 1250=2a9
v_cvt_scale_pk8_f32_fp8    | v8 = v2 b32        | scale_sel        | 1250=2aa
v_cvt_scale_pk8_f16_bf8    | v4 = v2 b32        | scale_sel        | 1250=2ab
v_cvt_scale_pk8_bf16_bf8   | v4 = v2 b32        | scale_sel        | 1250=2ac
v_cvt_scale_pk8_f32_bf8    | v8 = v2 b32        | scale_sel        | 1250=2ad
v_cvt_scalef32_pk8_fp4_f32 | v1 = v8 f32        | neg=             | 1250=2b0
v_cvt_scalef32_pk8_fp4_f16 | v1 = v4 f32        | neg=             | 1250=2b3
v_cvt_scalef32_pk8_fp8_bf16 | v2 = v4 f32        | neg=             | 1250=2b4
v_cvt_scalef32_pk8_bf8_bf16 | v2 = v4 f32        | neg=             | 1250=2b5
v_cvt_scalef32_pk8_fp4_bf16 | v1 = v4 f32        | neg=             | 1250=2b8
v_cvt_scalef32_sr_pk8_fp4_f16 | v1 = v4 b32 f32    | neg=             | 1250=2b9
v_cvt_scalef32_sr_pk8_fp4_bf16 | v1 = v4 b32 f32    | neg=             | 1250=2bc
v_cvt_scalef32_sr_pk8_fp8_f16 | v2 = v4 b32 f32    | neg=             | 1250=2bf
v_cvt_scalef32_sr_pk8_fp8_bf16 | v2 = v4 b32 f32    | neg=             | 1250=2c0
v_cvt_scalef32_sr_pk8_bf8_f16 | v2 = v4 b32 f32    | neg=             | 1250=2c1
v_cvt_scalef32_sr_pk8_bf8_bf16 | v2 = v4 b32 f32    | neg=             | 1250=2c2
v_cvt_scalef32_pk8_fp8_f32 | v2 = v8 f32        | neg=             | 1250=2c3
v_cvt_scalef32_pk8_fp8_f16 | v2 = v4 f32        | neg=             | 1250=2c4
v_cvt_scalef32_pk8_bf8_f32 | v2 = v8 f32        | neg=             | 1250=2c5
v_cvt_scalef32_pk8_bf8_f16 | v2 = v4 f32        | neg=             | 1250=2c6
v_cvt_scale_pk16_f16_fp6   | v8 = v3 b32        | scale_sel        | 1250=2c7
v_cvt_scale_pk16_bf16_fp6  | v8 = v3 b32        | scale_sel        | 1250=2c8
v_cvt_scale_pk16_f32_fp6   | v16 = v3 b32       | scale_sel        | 1250=2c9
v_cvt_scale_pk16_f16_bf6   | v8 = v3 b32        | scale_sel        | 1250=2ca
v_cvt_scale_pk16_bf16_bf6  | v8 = v3 b32        | scale_sel        | 1250=2cb
v_cvt_scale_pk16_f32_bf6   | v16 = v3 b32       | scale_sel        | 1250=2cc
v_cvt_scalef32_pk16_fp6_f32 | v3 = v16 f32       | neg=             | 1250=2cd
v_cvt_scalef32_pk16_bf6_f32 | v3 = v16 f32       | neg=             | 1250=2ce
v_cvt_scalef32_pk16_fp6_f16 | v3 = v8 f32        | neg=             | 1250=2cf
v_cvt_scalef32_pk16_bf6_f16 | v3 = v8 f32        | neg=             | 1250=2d0
v_cvt_scalef32_pk16_fp6_bf16 | v3 = v8 f32        | neg=             | 1250=2d1
v_cvt_scalef32_pk16_bf6_bf16 | v3 = v8 f32        | neg=             | 1250=2d2
v_cvt_scalef32_sr_pk16_fp6_f32 | v3 = v16 b32 f32   | neg=             | 1250=2d3
v_cvt_scalef32_sr_pk16_bf6_f32 | v3 = v16 b32 f32   | neg=             | 1250=2d4
v_cvt_scalef32_sr_pk16_fp6_f16 | v3 = v8 b32 f32    | neg=             | 1250=2d5
v_cvt_scalef32_sr_pk16_bf6_f16 | v3 = v8 b32 f32    | neg=             | 1250=2d6
v_cvt_scalef32_sr_pk16_fp6_bf16 | v3 = v8 b32 f32    | neg=             | 1250=2d7
v_cvt_scalef32_sr_pk16_bf6_bf16 | v3 = v8 b32 f32    | neg=             | 1250=2d8
v_mad_nc_u64_u32           | b64 = b32 b32 b64  | clamp            | 1250=2fa
v_mad_nc_i64_i32           | b64 = b32 b32 i64  | clamp            | 1250=2fb
v_permlane16_var_b32       | b32 = v.b32 v.b32 tied | lane_sel nodpp   | 12=30f
v_permlanex16_var_b32      | b32 = v.b32 v.b32 tied | lane_sel nodpp   | 12=310
v_permlane_idx_gen_b32     | b32 = v.b32 sck.b32 | nodpp            | 1250=314
v_min_u64                  | b64 = b64 b64      |                  | 1250=318
v_max_u64                  | b64 = b64 b64      |                  | 1250=319
v_min_i64                  | b64 = i64 i64      |                  | 1250=31a
v_max_i64                  | b64 = i64 i64      |                  | 1250=31b
v_minimum_f64              | f64 = f64 f64      | clamp omod       | 12=341
v_maximum_f64              | f64 = f64 f64      | clamp omod       | 12=342
v_minimum_f32              | f32 = f32 f32      | clamp omod       | 12=365
v_maximum_f32              | f32 = f32 f32      | clamp omod       | 12=366
v_minimum_f16              | f16 = f16 f16      | clamp omod opsel | 12=367
v_maximum_f16              | f16 = f16 f16      | clamp omod opsel | 12=368
v_cvt_pk_fp8_f32           | b32 = f32 f32 tied | clamp@1250 opsel halves=d | 942-9=2a2 12=369
v_cvt_pk_bf8_f32           | b32 = f32 f32 tied | opsel halves=d   | 942-9=2a3 12=36a
v_cvt_sr_fp8_f32           | b32 = f32 b32 tied | clamp@1250 opsel=012d@9 dst_byte_sel@12 | 942-9=2a4 12=36b
v_cvt_sr_bf8_f32           | b32 = f32 b32 tied | opsel=012d@9 dst_byte_sel@12 | 942-9=2a5 12=36c
v_cvt_pk_bf16_f32          | pbf16 = f32 f32    | clamp omod       | 950=268 1250=36d
v_cvt_sr_pk_bf16_f32       | pbf16 = f32 f32 b32 | clamp omod       | 1250=36e
v_cvt_pk_f16_f32           | pf16 = f32 f32     | clamp omod       | 950=267 1250=36f
v_cvt_sr_pk_f16_f32        | pf16 = f32 f32 b32 | clamp omod       | 1250=370
v_cvt_pk_fp8_f16           | b32 = svk.pf16     | clamp opsel halves=d | 1250=372
v_cvt_pk_bf8_f16           | b32 = svk.pf16     | clamp opsel halves=d | 1250=373
v_cvt_sr_fp8_f16           | b32 = f16 b32 tied | opsel=01 dst_byte_sel | 1250=374
v_cvt_sr_bf8_f16           | b32 = f16 b32 tied | opsel=01 dst_byte_sel | 1250=375
v_interp_p1ll_f16          | f32 = v.f32        | m0 clamp omod attribute high | 8-908=274 10=342
v_interp_p1lv_f16          | f32 = v.f32 v.f16  | m0 clamp omod attribute high | 8-908=275 10=343
v_interp_p2_f16            | f16 = v.f32 v.f32  | m0 clamp opsel=02d@9 attribute high | 8=276 9-908=277 10=35a
v_mad_legacy_f32           | f32 = f32 f32 f32  | clamp omod       | 6-7,101=140 8-90a=1c0
v_mad_f32                  | f32 = f32 f32 f32  | clamp omod       | 6-7,101=141 8-90a=1c1
v_mul_lo_i32               | b32 = b32 b32      |                  | 6-7,101=16b
v_mad_legacy_f16           | f16 = f16 f16 f16  | clamp omod       | 9=1ea
v_mad_legacy_u16           | b16 = b16 b16 b16  | clamp            | 9=1eb
v_mad_legacy_i16           | b16 = b16 b16 b16  | clamp            | 9=1ec
v_fma_legacy_f16           | f16 = f16 f16 f16  | clamp omod       | 9=1ee
v_div_fixup_legacy_f16     | f16 = f16 f16 f16  | clamp omod       | 9=1ef
v_cvt_pkaccum_u8_f32       | b32 = f32 b32 tied | clamp@8-9        | 6-7=vop2.2c 8-9=1f0
v_mad_f16                  | f16 = f16 f16 f16  | clamp omod opsel@9 | 8=1ea 9=203
v_cvt_scalef32_pk_fp8_f32  | b32 = f32 f32 f32 tied | opsel            | 950=235
v_cvt_scalef32_pk_bf8_f32  | b32 = f32 f32 f32 tied | opsel            | 950=236
v_cvt_scalef32_sr_fp8_f32  | b32 = f32 b32 f32 tied | opsel            | 950=237
v_cvt_scalef32_sr_bf8_f32  | b32 = f32 b32 f32 tied | opsel            | 950=238
v_cvt_scalef32_pk_f32_fp8  | pf32 = b32 f32     | opsel            | 950=239
v_cvt_scalef32_pk_f32_bf8  | pf32 = b32 f32     | opsel            | 950=23a
v_cvt_scalef32_f32_fp8     | f32 = b32 f32      | opsel            | 950=23b
v_cvt_scalef32_f32_bf8     | f32 = b32 f32      | opsel            | 950=23c
v_cvt_scalef32_pk_fp4_f32  | b32 = f32 f32 f32 tied | opsel            | 950=23d
v_cvt_scalef32_sr_pk_fp4_f32 | b32 = v.b64 b32 f32 tied | neg=02 opsel     | 950=23e
v_cvt_scalef32_pk_f32_fp4  | pf32 = b32 f32     | opsel            | 950=23f
v_cvt_scalef32_pk_fp8_f16  | b32 = pf16 f32 tied | opsel            | 950=240
v_cvt_scalef32_pk_bf8_f16  | b32 = pf16 f32 tied | opsel            | 950=241
v_cvt_scalef32_sr_fp8_f16  | b32 = f16 b32 f32 tied | opsel            | 950=242
v_cvt_scalef32_sr_bf8_f16  | b32 = f16 b32 f32 tied | opsel            | 950=243
v_cvt_scalef32_pk_fp8_bf16 | b32 = pbf16 f32 tied | opsel            | 950=244
v_cvt_scalef32_pk_bf8_bf16 | b32 = pbf16 f32 tied | opsel            | 950=245
v_cvt_scalef32_sr_fp8_bf16 | b32 = bf16 b32 f32 tied | opsel            | 950=246
v_cvt_scalef32_sr_bf8_bf16 | b32 = bf16 b32 f32 tied | opsel            | 950=247
v_cvt_scalef32_pk_f16_fp8  | pf16 = b32 f32     | opsel            | 950=248
v_cvt_scalef32_pk_f16_bf8  | pf16 = b32 f32     | opsel            | 950=249
v_cvt_scalef32_f16_fp8     | f16 = b32 f32 tied | opsel            | 950=24a
v_cvt_scalef32_f16_bf8     | f16 = b32 f32 tied | opsel            | 950=24b
v_cvt_scalef32_pk_fp4_f16  | b32 = pf16 f32 tied | opsel=012d       | 950=24c
v_cvt_scalef32_pk_fp4_bf16 | b32 = pbf16 f32 tied | opsel=012d       | 950=24d
v_cvt_scalef32_sr_pk_fp4_f16 | b32 = pf16 b32 f32 tied | opsel            | 950=24e
v_cvt_scalef32_sr_pk_fp4_bf16 | b32 = pbf16 b32 f32 tied | opsel            | 950=24f
v_cvt_scalef32_pk_f16_fp4  | pf16 = b32 f32     | opsel            | 950=250
v_cvt_scalef32_pk_bf16_fp4 | pbf16 = b32 f32    | opsel            | 950=251
v_cvt_scalef32_2xpk16_fp6_f32 | v6 = v16 v16 f32   | neg=             | 950=252
v_cvt_scalef32_2xpk16_bf6_f32 | v6 = v16 v16 f32   | neg=             | 950=253
v_cvt_scalef32_sr_pk32_fp6_f32 | v6 = v32 b32 f32   | neg=             | 950=254
v_cvt_scalef32_sr_pk32_bf6_f32 | v6 = v32 b32 f32   | neg=             | 950=255
v_cvt_scalef32_pk32_f32_fp6 | v32 = v6 f32       | neg=             | 950=256
v_cvt_scalef32_pk32_f32_bf6 | v32 = v6 f32       | neg=             | 950=257
v_cvt_scalef32_pk32_fp6_f16 | v6 = v16 f32       | neg=             | 950=258
v_cvt_scalef32_pk32_fp6_bf16 | v6 = v16 f32       | neg=             | 950=259
v_cvt_scalef32_pk32_bf6_f16 | v6 = v16 f32       | neg=             | 950=25a
v_cvt_scalef32_pk32_bf6_bf16 | v6 = v16 f32       | neg=             | 950=25b
v_cvt_scalef32_sr_pk32_fp6_f16 | v6 = v16 b32 f32   | neg=             | 950=25c
v_cvt_scalef32_sr_pk32_fp6_bf16 | v6 = v16 b32 f32   | neg=             | 950=25d
v_cvt_scalef32_sr_pk32_bf6_f16 | v6 = v16 b32 f32   | neg=             | 950=25e
v_cvt_scalef32_sr_pk32_bf6_bf16 | v6 = v16 b32 f32   | neg=             | 950=25f
v_cvt_scalef32_pk32_f16_fp6 | v16 = v6 f32       | neg=             | 950=260
v_cvt_scalef32_pk32_bf16_fp6 | v16 = v6 f32       | neg=             | 950=261
v_cvt_scalef32_pk32_f16_bf6 | v16 = v6 f32       | neg=             | 950=262
v_cvt_scalef32_pk32_bf16_bf6 | v16 = v6 f32       | neg=             | 950=263
v_cvt_scalef32_pk_bf16_fp8 | pbf16 = b32 f32    | opsel            | 950=269
v_cvt_scalef32_pk_bf16_bf8 | pbf16 = b32 f32    | opsel            | 950=26a
v_cvt_sr_f16_f32           | f16 = f32 b32 tied | opsel            | 950=2a6
v_cvt_sr_bf16_f32          | bf16 = f32 b32 tied | opsel            | 950=2a7
v_interp_p2_legacy_f16     | f16 = v.f32 v.f32  | m0 clamp attribute high | 9-908=276
v_lshl_b64                 | b64 = b64 b32      | onescalar        | 6-7=161
v_lshr_b64                 | b64 = b64 b32      | onescalar        | 6-7=162
v_ashr_i64                 | b64 = i64 b32      | onescalar        | 6-7=163
`;

export const DUAL = `
v_dual_dot2acc_f32_bf16 | f32 = pbf16 pbf16 tied | dot    | 11-=d
v_dual_dot2acc_f32_f16  | f32 = pf16 pf16 tied   | dot    | 12=c
v_dual_bitop2_b32       | b32 = b32 b32          | bitop3 | 1250=12
`;

export const VINTRP = `
v_interp_p1_f32      | f32 = v.f32      | m0 clamp omod attribute novop3@6-7           | 6-908,10=0
v_interp_p2_attr_f32 | f32 = v.f32 tied | m0 clamp omod attribute novop3@6-7           | 6-908,10=1:v_interp_p2_f32
v_interp_mov_f32     | f32 =            | m0 clamp omod attribute novop3@6-7 parameter | 6-908,10=2
`;

export const VINTERP = `
v_interp_p10_f32         | f32 = v.f32 v.f32 v.f32 | clamp       | 11-120=0
v_interp_p2_f32          | f32 = v.f32 v.f32 v.f32 | clamp       | 11-120=1
v_interp_p10_f16_f32     | f32 = v.f16 v.f32 v.f16 | clamp opsel | 11-120=2
v_interp_p2_f16_f32      | f16 = v.f16 v.f32 v.f32 | clamp opsel | 11-120=3
v_interp_p10_rtz_f16_f32 | f32 = v.f16 v.f32 v.f16 | clamp opsel | 11-120=4
v_interp_p2_rtz_f16_f32  | f16 = v.f16 v.f32 v.f32 | clamp opsel | 11-120=5
`;
