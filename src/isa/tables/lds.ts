// Instructions for LDS and exports. README.md in this folder explains the columns.

export const DS = `
ds_add_u32         | = v1 v1    | atomic   | 6-=0
ds_sub_u32         | = v1 v1    | atomic   | 6-=1
ds_rsub_u32        | = v1 v1    | atomic   | 6-=2
ds_inc_u32         | = v1 v1    | atomic   | 6-=3
ds_dec_u32         | = v1 v1    | atomic   | 6-=4
ds_min_i32         | = v1 v1    | atomic   | 6-=5
ds_max_i32         | = v1 v1    | atomic   | 6-=6
ds_min_u32         | = v1 v1    | atomic   | 6-=7
ds_max_u32         | = v1 v1    | atomic   | 6-=8
ds_and_b32         | = v1 v1    | atomic   | 6-=9
ds_or_b32          | = v1 v1    | atomic   | 6-=a
ds_xor_b32         | = v1 v1    | atomic   | 6-=b
ds_mskor_b32       | = v1 v1 v1 | atomic   | 6-=c
ds_store_b32       | = v1 v1    | store    | 6-10=d:ds_write_b32 11-=d
ds_store_2addr_b32 | = v1 v1 v1 | store pair | 6-10=e:ds_write2_b32 11-=e
ds_store_2addr_stride64_b32 | = v1 v1 v1 | store pair | 6-10=f:ds_write2st64_b32 11-=f
ds_cmpstore_b32    | = v1 v1 v1 | atomic   | 11-=10
ds_cmpstore_f32    | = v1 v1 v1 | atomic   | 11=11
ds_min_f32         | = v1 v1    | atomic   | 6-11=12 12=12:ds_min_num_f32
ds_max_f32         | = v1 v1    | atomic   | 6-11=13 12=13:ds_max_num_f32
ds_nop             | =          | nogds    | 7-=14
ds_add_f32         | = v1 v1    | atomic   | 8-=15
ds_gws_sema_release_all | =          | m0 gds gws | 7,10-11=18 8-9=98
ds_gws_init        | = - v1     | m0 gds gws | 6-7,10-11=19 8-9=99
ds_gws_sema_v      | =          | m0 gds gws | 6-7,10-11=1a 8-9=9a
ds_gws_sema_br     | = - v1     | m0 gds gws | 6-7,10-11=1b 8-9=9b
ds_gws_sema_p      | =          | m0 gds gws | 6-7,10-11=1c 8-9=9c
ds_gws_barrier     | = - v1     | m0 gds gws | 6-7,10-11=1d 8-9=9d
ds_store_b8        | = v1 v1    | store    | 6-10=1e:ds_write_b8 11-=1e
ds_store_b16       | = v1 v1    | store    | 6-10=1f:ds_write_b16 11-=1f
ds_add_rtn_u32     | v1 = v1 v1 | atomic   | 6-=20
ds_sub_rtn_u32     | v1 = v1 v1 | atomic   | 6-=21
ds_rsub_rtn_u32    | v1 = v1 v1 | atomic   | 6-=22
ds_inc_rtn_u32     | v1 = v1 v1 | atomic   | 6-=23
ds_dec_rtn_u32     | v1 = v1 v1 | atomic   | 6-=24
ds_min_rtn_i32     | v1 = v1 v1 | atomic   | 6-=25
ds_max_rtn_i32     | v1 = v1 v1 | atomic   | 6-=26
ds_min_rtn_u32     | v1 = v1 v1 | atomic   | 6-=27
ds_max_rtn_u32     | v1 = v1 v1 | atomic   | 6-=28
ds_and_rtn_b32     | v1 = v1 v1 | atomic   | 6-=29
ds_or_rtn_b32      | v1 = v1 v1 | atomic   | 6-=2a
ds_xor_rtn_b32     | v1 = v1 v1 | atomic   | 6-=2b
ds_mskor_rtn_b32   | v1 = v1 v1 v1 | atomic   | 6-=2c
ds_storexchg_rtn_b32 | v1 = v1 v1 | atomic   | 6-10=2d:ds_wrxchg_rtn_b32 11-=2d
ds_storexchg_2addr_rtn_b32 | v2 = v1 v1 v1 | atomic pair | 6-10=2e:ds_wrxchg2_rtn_b32 11-=2e
ds_storexchg_2addr_stride64_rtn_b32 | v2 = v1 v1 v1 | atomic pair | 6-10=2f:ds_wrxchg2st64_rtn_b32 11-=2f
ds_cmpstore_rtn_b32 | v1 = v1 v1 v1 | atomic   | 11-=30
ds_cmpstore_rtn_f32 | v1 = v1 v1 v1 | atomic   | 11=31
ds_min_rtn_f32     | v1 = v1 v1 | atomic   | 6-11=32 12=32:ds_min_num_rtn_f32
ds_max_rtn_f32     | v1 = v1 v1 | atomic   | 6-11=33 12=33:ds_max_num_rtn_f32
ds_wrap_rtn_b32    | v1 = v1 v1 v1 | atomic   | 7-11=34
ds_swizzle_b32     | v1 = v1    | swizzle  | 6-7,10-=35 8-9=3d
ds_load_b32        | v1 = v1    | load     | 6-10=36:ds_read_b32 11-=36
ds_load_2addr_b32  | v2 = v1    | load pair | 6-10=37:ds_read2_b32 11-=37
ds_load_2addr_stride64_b32 | v2 = v1    | load pair | 6-10=38:ds_read2st64_b32 11-=38
ds_load_i8         | v1 = v1    | load     | 6-10=39:ds_read_i8 11-=39
ds_load_u8         | v1 = v1    | load     | 6-10=3a:ds_read_u8 11-=3a
ds_load_i16        | v1 = v1    | load     | 6-10=3b:ds_read_i16 11-=3b
ds_load_u16        | v1 = v1    | load     | 6-10=3c:ds_read_u16 11-=3c
ds_consume         | v1 =       | atomic m0 | 6-7,10-=3d 8-9=bd
ds_append          | v1 =       | atomic m0 | 6-7,10-=3e 8-9=be
ds_ordered_count   | v1 = v1    | atomic m0 gds | 6-7,10-11=3f 8-908=bf
ds_add_u64         | = v1 v2    | atomic   | 6-=40
ds_sub_u64         | = v1 v2    | atomic   | 6-=41
ds_rsub_u64        | = v1 v2    | atomic   | 6-=42
ds_inc_u64         | = v1 v2    | atomic   | 6-=43
ds_dec_u64         | = v1 v2    | atomic   | 6-=44
ds_min_i64         | = v1 v2    | atomic   | 6-=45
ds_max_i64         | = v1 v2    | atomic   | 6-=46
ds_min_u64         | = v1 v2    | atomic   | 6-=47
ds_max_u64         | = v1 v2    | atomic   | 6-=48
ds_and_b64         | = v1 v2    | atomic   | 6-=49
ds_or_b64          | = v1 v2    | atomic   | 6-=4a
ds_xor_b64         | = v1 v2    | atomic   | 6-=4b
ds_mskor_b64       | = v1 v2 v2 | atomic   | 6-=4c
ds_store_b64       | = v1 v2    | store    | 6-10=4d:ds_write_b64 11-=4d
ds_store_2addr_b64 | = v1 v2 v2 | store pair | 6-10=4e:ds_write2_b64 11-=4e
ds_store_2addr_stride64_b64 | = v1 v2 v2 | store pair | 6-10=4f:ds_write2st64_b64 11-=4f
ds_cmpstore_b64    | = v1 v2 v2 | atomic   | 11-=50
ds_cmpstore_f64    | = v1 v2 v2 | atomic   | 11=51
ds_min_f64         | = v1 v2    | atomic   | 6-11=52 12=52:ds_min_num_f64
ds_max_f64         | = v1 v2    | atomic   | 6-11=53 12=53:ds_max_num_f64
ds_add_rtn_u64     | v2 = v1 v2 | atomic   | 6-=60
ds_sub_rtn_u64     | v2 = v1 v2 | atomic   | 6-=61
ds_rsub_rtn_u64    | v2 = v1 v2 | atomic   | 6-=62
ds_inc_rtn_u64     | v2 = v1 v2 | atomic   | 6-=63
ds_dec_rtn_u64     | v2 = v1 v2 | atomic   | 6-=64
ds_min_rtn_i64     | v2 = v1 v2 | atomic   | 6-=65
ds_max_rtn_i64     | v2 = v1 v2 | atomic   | 6-=66
ds_min_rtn_u64     | v2 = v1 v2 | atomic   | 6-=67
ds_max_rtn_u64     | v2 = v1 v2 | atomic   | 6-=68
ds_and_rtn_b64     | v2 = v1 v2 | atomic   | 6-=69
ds_or_rtn_b64      | v2 = v1 v2 | atomic   | 6-=6a
ds_xor_rtn_b64     | v2 = v1 v2 | atomic   | 6-=6b
ds_mskor_rtn_b64   | v2 = v1 v2 v2 | atomic   | 6-=6c
ds_storexchg_rtn_b64 | v2 = v1 v2 | atomic   | 6-10=6d:ds_wrxchg_rtn_b64 11-=6d
ds_storexchg_2addr_rtn_b64 | v4 = v1 v2 v2 | atomic pair | 6-10=6e:ds_wrxchg2_rtn_b64 11-=6e
ds_storexchg_2addr_stride64_rtn_b64 | v4 = v1 v2 v2 | atomic pair | 6-10=6f:ds_wrxchg2st64_rtn_b64 11-=6f
ds_cmpstore_rtn_b64 | v2 = v1 v2 v2 | atomic   | 11-=70
ds_cmpstore_rtn_f64 | v2 = v1 v2 v2 | atomic   | 11=71
ds_min_rtn_f64     | v2 = v1 v2 | atomic   | 6-11=72 12=72:ds_min_num_rtn_f64
ds_max_rtn_f64     | v2 = v1 v2 | atomic   | 6-11=73 12=73:ds_max_num_rtn_f64
ds_load_b64        | v2 = v1    | load     | 6-10=76:ds_read_b64 11-=76
ds_load_2addr_b64  | v4 = v1    | load pair | 6-10=77:ds_read2_b64 11-=77
ds_load_2addr_stride64_b64 | v4 = v1    | load pair | 6-10=78:ds_read2st64_b64 11-=78
ds_add_rtn_f32     | v1 = v1 v1 | atomic   | 8-9=35 10=55 11-=79
ds_add_gs_reg_rtn  | v2 = - v1  | atomic gds | 11=7a
ds_sub_gs_reg_rtn  | v2 = - v1  | atomic gds | 11=7b
ds_condxchg32_rtn_b64 | v2 = v1 v2 | atomic   | 7-=7e
ds_store_b8_d16_hi | = v1 v1    | store    | 9=54:ds_write_b8_d16_hi 10=a0:ds_write_b8_d16_hi 11-=a0
ds_store_b16_d16_hi | = v1 v1    | store    | 9=55:ds_write_b16_d16_hi 10=a1:ds_write_b16_d16_hi 11-=a1
ds_load_u8_d16     | v1 = v1 tied | load     | 9=56:ds_read_u8_d16 10=a2:ds_read_u8_d16 11-=a2
ds_load_u8_d16_hi  | v1 = v1 tied | load     | 9=57:ds_read_u8_d16_hi 10=a3:ds_read_u8_d16_hi 11-=a3
ds_load_i8_d16     | v1 = v1 tied | load     | 9=58:ds_read_i8_d16 10=a4:ds_read_i8_d16 11-=a4
ds_load_i8_d16_hi  | v1 = v1 tied | load     | 9=59:ds_read_i8_d16_hi 10=a5:ds_read_i8_d16_hi 11-=a5
ds_load_u16_d16    | v1 = v1 tied | load     | 9=5a:ds_read_u16_d16 10=a6:ds_read_u16_d16 11-=a6
ds_load_u16_d16_hi | v1 = v1 tied | load     | 9=5b:ds_read_u16_d16_hi 10=a7:ds_read_u16_d16_hi 11-=a7
ds_bvh_stack_rtn_b32 | v1 = v1 v1 v4 | atomic swaps nogds | 11=ad 120=e0:ds_bvh_stack_push4_pop1_rtn_b32
ds_store_addtid_b32 | = - v1     | store m0 | 9=1d:ds_write_addtid_b32 10=b0:ds_write_addtid_b32 11-=b0
ds_load_addtid_b32 | v1 =       | load m0  | 9=b6:ds_read_addtid_b32 10=b1:ds_read_addtid_b32 11-=b1
ds_permute_b32     | v1 = v1 v1 | nogds    | 8-9=3e 10-=b2
ds_bpermute_b32    | v1 = v1 v1 | nogds    | 8-9=3f 10-=b3
ds_store_b96       | = v1 v3    | store    | 7-10=de:ds_write_b96 11-=de
ds_store_b128      | = v1 v4    | store    | 7-10=df:ds_write_b128 11-=df
ds_load_b96        | v3 = v1    | load     | 7-10=fe:ds_read_b96 11-=fe
ds_load_b128       | v4 = v1    | load     | 7-10=ff:ds_read_b128 11-=ff
ds_add_f64         | = v1 v2    | atomic   | 90a-9=5c 1250=54
ds_atomic_async_barrier_arrive_b64 | = v1       | atomic   | 1250=56
ds_add_rtn_f64     | v2 = v1 v2 | atomic   | 90a-9=7c 1250=74
ds_atomic_barrier_arrive_rtn_b64 | v2 = v1 v2 | atomic   | 1250=75
ds_cond_sub_u32    | = v1 v1    | atomic   | 12=98
ds_sub_clamp_u32   | = v1 v1    | atomic   | 12=99
ds_pk_add_f16      | = v1 v1    | atomic   | 94=17 12=9a
ds_pk_add_bf16     | = v1 v1    | atomic   | 94=18 12=9b
ds_cond_sub_rtn_u32 | v1 = v1 v1 | atomic   | 12=a8
ds_sub_clamp_rtn_u32 | v1 = v1 v1 | atomic   | 12=a9
ds_pk_add_rtn_f16  | v1 = v1 v1 | atomic   | 94=b7 12=aa
ds_pk_add_rtn_bf16 | v1 = v1 v1 | atomic   | 94=b8 12=ab
ds_bpermute_fi_b32 | v1 = v1 v1 | nogds    | 12=cd
ds_load_tr4_b64    | v2 = v1    | load     | 1250=fa
ds_load_tr6_b96    | v3 = v1    | load unaligned | 1250=fb
ds_load_tr16_b128  | v4 = v1    | load     | 1250=fc
ds_load_tr8_b64    | v2 = v1    | load     | 1250=fd
ds_bvh_stack_push8_pop1_rtn_b32 | v1 = v1 v1 v8 | atomic swaps nogds | 120=e1
ds_bvh_stack_push8_pop2_rtn_b64 | v2 = v1 v1 v8 | atomic swaps nogds | 120=e2
ds_cmpst_b32       | = v1 v1 v1 | atomic   | 6-10=10
ds_cmpst_f32       | = v1 v1 v1 | atomic   | 6-10=11
ds_cmpst_rtn_b32   | v1 = v1 v1 v1 | atomic   | 6-10=30
ds_cmpst_rtn_f32   | v1 = v1 v1 v1 | atomic   | 6-10=31
ds_cmpst_b64       | = v1 v2 v2 | atomic   | 6-10=50
ds_cmpst_f64       | = v1 v2 v2 | atomic   | 6-10=51
ds_cmpst_rtn_b64   | v2 = v1 v2 v2 | atomic   | 6-10=70
ds_cmpst_rtn_f64   | v2 = v1 v2 v2 | atomic   | 6-10=71
ds_add_src2_u32    | = v1       | atomic   | 6-908,101=80
ds_sub_src2_u32    | = v1       | atomic   | 6-908,101=81
ds_rsub_src2_u32   | = v1       | atomic   | 6-908,101=82
ds_inc_src2_u32    | = v1       | atomic   | 6-908,101=83
ds_dec_src2_u32    | = v1       | atomic   | 6-908,101=84
ds_min_src2_i32    | = v1       | atomic   | 6-908,101=85
ds_max_src2_i32    | = v1       | atomic   | 6-908,101=86
ds_min_src2_u32    | = v1       | atomic   | 6-908,101=87
ds_max_src2_u32    | = v1       | atomic   | 6-908,101=88
ds_and_src2_b32    | = v1       | atomic   | 6-908,101=89
ds_or_src2_b32     | = v1       | atomic   | 6-908,101=8a
ds_xor_src2_b32    | = v1       | atomic   | 6-908,101=8b
ds_write_src2_b32  | = v1       | atomic   | 6-908,101=8d
ds_min_src2_f32    | = v1       | atomic   | 6-908,101=92
ds_max_src2_f32    | = v1       | atomic   | 6-908,101=93
ds_add_src2_f32    | = v1       | atomic   | 8-908,101=95
ds_add_src2_u64    | = v1       | atomic   | 6-908,101=c0
ds_sub_src2_u64    | = v1       | atomic   | 6-908,101=c1
ds_rsub_src2_u64   | = v1       | atomic   | 6-908,101=c2
ds_inc_src2_u64    | = v1       | atomic   | 6-908,101=c3
ds_dec_src2_u64    | = v1       | atomic   | 6-908,101=c4
ds_min_src2_i64    | = v1       | atomic   | 6-908,101=c5
ds_max_src2_i64    | = v1       | atomic   | 6-908,101=c6
ds_min_src2_u64    | = v1       | atomic   | 6-908,101=c7
ds_max_src2_u64    | = v1       | atomic   | 6-908,101=c8
ds_and_src2_b64    | = v1       | atomic   | 6-908,101=c9
ds_or_src2_b64     | = v1       | atomic   | 6-908,101=ca
ds_xor_src2_b64    | = v1       | atomic   | 6-908,101=cb
ds_write_src2_b64  | = v1       | atomic   | 6-908,101=cd
ds_min_src2_f64    | = v1       | atomic   | 6-908,101=d2
ds_max_src2_f64    | = v1       | atomic   | 6-908,101=d3
ds_load_b64_tr_b4  | v2 = v1    | load     | 950=e0:ds_read_b64_tr_b4
ds_load_b96_tr_b6  | v3 = v1    | load unaligned | 950=e1:ds_read_b96_tr_b6
ds_load_b64_tr_b8  | v2 = v1    | load     | 950=e2:ds_read_b64_tr_b8
ds_load_b64_tr_b16 | v2 = v1    | load     | 950=e3:ds_read_b64_tr_b16
`;

export const LDSDIR = `
lds_param_load  | v1 = | load m0 attribute | 11=0 120=0:ds_param_load
lds_direct_load | v1 = | load m0           | 11=1 120=1:ds_direct_load
`;

export const EXPORT = `
exp | = v1 v1 v1 v1 |  | 6-908,10-11=0 120=0:export
`;
