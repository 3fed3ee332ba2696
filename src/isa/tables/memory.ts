// Instructions for scalar, flat and buffer memory. README.md in this folder explains the columns.

export const SMEM = `
s_load_b32             | s1 = s2 s1    | load   | 6-10=0:s_load_dword 11-=0
s_load_b64             | s2 = s2 s1    | load   | 6-10=1:s_load_dwordx2 11-=1
s_load_b128            | s4 = s2 s1    | load   | 6-10=2:s_load_dwordx4 11-=2
s_load_b256            | s8 = s2 s1    | load   | 6-10=3:s_load_dwordx8 11-=3
s_load_b512            | s16 = s2 s1   | load   | 6-10=4:s_load_dwordx16 11-=4
s_buffer_load_b32      | s1 = s4 s1    | load   | 6-10=8:s_buffer_load_dword 11=8 12=10
s_buffer_load_b64      | s2 = s4 s1    | load   | 6-10=9:s_buffer_load_dwordx2 11=9 12=11
s_buffer_load_b128     | s4 = s4 s1    | load   | 6-10=a:s_buffer_load_dwordx4 11=a 12=12
s_buffer_load_b256     | s8 = s4 s1    | load   | 6-10=b:s_buffer_load_dwordx8 11=b 12=13
s_buffer_load_b512     | s16 = s4 s1   | load   | 6-10=c:s_buffer_load_dwordx16 11=c 12=14
s_gl1_inv              | =             |        | 10=1f 11=20
s_dcache_inv           | =             |        | 6-7=1f 8-10=20 11-=21
s_atc_probe            | = s2 s1       | probe  | 8-10=26 11-=22
s_atc_probe_buffer     | = s4 s1       | probe  | 8-10=27 11-=23
s_load_b96             | s3 = s2 s1    | load   | 12=5
s_load_i8              | s1 = s2 s1    | load   | 12=8
s_load_u8              | s1 = s2 s1    | load   | 12=9
s_load_i16             | s1 = s2 s1    | load   | 12=a
s_load_u16             | s1 = s2 s1    | load   | 12=b
s_buffer_load_b96      | s3 = s4 s1    | load   | 12=15
s_buffer_load_i8       | s1 = s4 s1    | load   | 12=18
s_buffer_load_u8       | s1 = s4 s1    | load   | 12=19
s_buffer_load_i16      | s1 = s4 s1    | load   | 12=1a
s_buffer_load_u16      | s1 = s4 s1    | load   | 12=1b
s_prefetch_inst        | = s2 s1       | prefetch | 12=24
s_prefetch_inst_pc_rel | = - s1        | prefetch | 12=25
s_prefetch_data        | = s2 s1       | prefetch | 12=26
s_buffer_prefetch_data | = s4 s1       | prefetch | 12=27
s_prefetch_data_pc_rel | = - s1        | prefetch | 12=28
s_memtime              | s2 =          |        | 6-7=1e 8-10=24
s_memrealtime          | s2 =          |        | 8-10=25
s_scratch_load_dword   | s1 = s2 s1    | load   | 9-101=5
s_scratch_load_dwordx2 | s2 = s2 s1    | load   | 9-101=6
s_scratch_load_dwordx4 | s4 = s2 s1    | load   | 9-101=7
s_store_dword          | = s2 s1 s1    | store  | 8-101=10
s_store_dwordx2        | = s2 s1 s2    | store  | 8-101=11
s_store_dwordx4        | = s2 s1 s4    | store  | 8-101=12
s_scratch_store_dword  | = s2 s1 s1    | store  | 9-101=15
s_scratch_store_dwordx2 | = s2 s1 s2    | store  | 9-101=16
s_scratch_store_dwordx4 | = s2 s1 s4    | store  | 9-101=17
s_buffer_store_dword   | = s4 s1 s1    | store  | 8-101=18
s_buffer_store_dwordx2 | = s4 s1 s2    | store  | 8-101=19
s_buffer_store_dwordx4 | = s4 s1 s4    | store  | 8-101=1a
s_dcache_wb            | =             |        | 8-101=21
s_dcache_discard       | = s2 s1       |        | 9-101=28
s_dcache_discard_x2    | = s2 s1       |        | 9-101=29
s_get_waveid_in_workgroup | s1 =          |        | 101=2a
s_buffer_atomic_swap   | s1 = s4 s1 s1 | atomic | 9-101=40
s_buffer_atomic_cmpswap | s2 = s4 s1 s2 | atomic | 9-101=41
s_buffer_atomic_add    | s1 = s4 s1 s1 | atomic | 9-101=42
s_buffer_atomic_sub    | s1 = s4 s1 s1 | atomic | 9-101=43
s_buffer_atomic_smin   | s1 = s4 s1 s1 | atomic | 9-101=44
s_buffer_atomic_umin   | s1 = s4 s1 s1 | atomic | 9-101=45
s_buffer_atomic_smax   | s1 = s4 s1 s1 | atomic | 9-101=46
s_buffer_atomic_umax   | s1 = s4 s1 s1 | atomic | 9-101=47
s_buffer_atomic_and    | s1 = s4 s1 s1 | atomic | 9-101=48
s_buffer_atomic_or     | s1 = s4 s1 s1 | atomic | 9-101=49
s_buffer_atomic_xor    | s1 = s4 s1 s1 | atomic | 9-101=4a
s_buffer_atomic_inc    | s1 = s4 s1 s1 | atomic | 9-101=4b
s_buffer_atomic_dec    | s1 = s4 s1 s1 | atomic | 9-101=4c
s_buffer_atomic_swap_x2 | s2 = s4 s1 s2 | atomic | 9-101=60
s_buffer_atomic_cmpswap_x2 | s4 = s4 s1 s4 | atomic | 9-101=61
s_buffer_atomic_add_x2 | s2 = s4 s1 s2 | atomic | 9-101=62
s_buffer_atomic_sub_x2 | s2 = s4 s1 s2 | atomic | 9-101=63
s_buffer_atomic_smin_x2 | s2 = s4 s1 s2 | atomic | 9-101=64
s_buffer_atomic_umin_x2 | s2 = s4 s1 s2 | atomic | 9-101=65
s_buffer_atomic_smax_x2 | s2 = s4 s1 s2 | atomic | 9-101=66
s_buffer_atomic_umax_x2 | s2 = s4 s1 s2 | atomic | 9-101=67
s_buffer_atomic_and_x2 | s2 = s4 s1 s2 | atomic | 9-101=68
s_buffer_atomic_or_x2  | s2 = s4 s1 s2 | atomic | 9-101=69
s_buffer_atomic_xor_x2 | s2 = s4 s1 s2 | atomic | 9-101=6a
s_buffer_atomic_inc_x2 | s2 = s4 s1 s2 | atomic | 9-101=6b
s_buffer_atomic_dec_x2 | s2 = s4 s1 s2 | atomic | 9-101=6c
s_atomic_swap          | s1 = s2 s1 s1 | atomic | 9-101=80
s_atomic_cmpswap       | s2 = s2 s1 s2 | atomic | 9-101=81
s_atomic_add           | s1 = s2 s1 s1 | atomic | 9-101=82
s_atomic_sub           | s1 = s2 s1 s1 | atomic | 9-101=83
s_atomic_smin          | s1 = s2 s1 s1 | atomic | 9-101=84
s_atomic_umin          | s1 = s2 s1 s1 | atomic | 9-101=85
s_atomic_smax          | s1 = s2 s1 s1 | atomic | 9-101=86
s_atomic_umax          | s1 = s2 s1 s1 | atomic | 9-101=87
s_atomic_and           | s1 = s2 s1 s1 | atomic | 9-101=88
s_atomic_or            | s1 = s2 s1 s1 | atomic | 9-101=89
s_atomic_xor           | s1 = s2 s1 s1 | atomic | 9-101=8a
s_atomic_inc           | s1 = s2 s1 s1 | atomic | 9-101=8b
s_atomic_dec           | s1 = s2 s1 s1 | atomic | 9-101=8c
s_atomic_swap_x2       | s2 = s2 s1 s2 | atomic | 9-101=a0
s_atomic_cmpswap_x2    | s4 = s2 s1 s4 | atomic | 9-101=a1
s_atomic_add_x2        | s2 = s2 s1 s2 | atomic | 9-101=a2
s_atomic_sub_x2        | s2 = s2 s1 s2 | atomic | 9-101=a3
s_atomic_smin_x2       | s2 = s2 s1 s2 | atomic | 9-101=a4
s_atomic_umin_x2       | s2 = s2 s1 s2 | atomic | 9-101=a5
s_atomic_smax_x2       | s2 = s2 s1 s2 | atomic | 9-101=a6
s_atomic_umax_x2       | s2 = s2 s1 s2 | atomic | 9-101=a7
s_atomic_and_x2        | s2 = s2 s1 s2 | atomic | 9-101=a8
s_atomic_or_x2         | s2 = s2 s1 s2 | atomic | 9-101=a9
s_atomic_xor_x2        | s2 = s2 s1 s2 | atomic | 9-101=aa
s_atomic_inc_x2        | s2 = s2 s1 s2 | atomic | 9-101=ab
s_atomic_dec_x2        | s2 = s2 s1 s2 | atomic | 9-101=ac
s_dcache_inv_vol       | =             |        | 7=1d 8-9=22
s_dcache_wb_vol        | =             |        | 8-9=23
`;

export const FLAT = `
flat_load_u8           | v1 =    | load   | 7,10=8:flat_load_ubyte 8-9=10:flat_load_ubyte 11-=10
flat_load_i8           | v1 =    | load   | 7,10=9:flat_load_sbyte 8-9=11:flat_load_sbyte 11-=11
flat_load_u16          | v1 =    | load   | 7,10=a:flat_load_ushort 8-9=12:flat_load_ushort 11-=12
flat_load_i16          | v1 =    | load   | 7,10=b:flat_load_sshort 8-9=13:flat_load_sshort 11-=13
flat_load_b32          | v1 =    | load   | 7,10=c:flat_load_dword 8-9=14:flat_load_dword 11-=14
flat_load_b64          | v2 =    | load   | 7,10=d:flat_load_dwordx2 8-9=15:flat_load_dwordx2 11-=15
flat_load_b96          | v3 =    | load   | 7,10=f:flat_load_dwordx3 8-9=16:flat_load_dwordx3 11-=16
flat_load_b128         | v4 =    | load   | 7,10=e:flat_load_dwordx4 8-9=17:flat_load_dwordx4 11-=17
flat_store_b8          | = v1    | store  | 7-10=18:flat_store_byte 11-=18
flat_store_b16         | = v1    | store  | 7-10=1a:flat_store_short 11-=19
flat_store_b32         | = v1    | store  | 7-10=1c:flat_store_dword 11-=1a
flat_store_b64         | = v2    | store  | 7-10=1d:flat_store_dwordx2 11-=1b
flat_store_b96         | = v3    | store  | 7,10=1f:flat_store_dwordx3 8-9=1e:flat_store_dwordx3 11-=1c
flat_store_b128        | = v4    | store  | 7,10=1e:flat_store_dwordx4 8-9=1f:flat_store_dwordx4 11-=1d
flat_load_d16_u8       | v1 = tied | load   | 9-10=20:flat_load_ubyte_d16 11-=1e
flat_load_d16_i8       | v1 = tied | load   | 9-10=22:flat_load_sbyte_d16 11-=1f
flat_load_d16_b16      | v1 = tied | load   | 9-10=24:flat_load_short_d16 11-=20
flat_load_d16_hi_u8    | v1 = tied | load   | 9-10=21:flat_load_ubyte_d16_hi 11-=21
flat_load_d16_hi_i8    | v1 = tied | load   | 9-10=23:flat_load_sbyte_d16_hi 11-=22
flat_load_d16_hi_b16   | v1 = tied | load   | 9-10=25:flat_load_short_d16_hi 11-=23
flat_store_d16_hi_b8   | = v1    | store  | 9-10=19:flat_store_byte_d16_hi 11-=24
flat_store_d16_hi_b16  | = v1    | store  | 9-10=1b:flat_store_short_d16_hi 11-=25
flat_atomic_swap_b32   | v1 = v1 | atomic | 7,10=30:flat_atomic_swap 8-9=40:flat_atomic_swap 11-=33
flat_atomic_cmpswap_b32 | v1 = v2 | atomic | 7,10=31:flat_atomic_cmpswap 8-9=41:flat_atomic_cmpswap 11-=34
flat_atomic_add_u32    | v1 = v1 | atomic | 7,10=32:flat_atomic_add 8-9=42:flat_atomic_add 11-=35
flat_atomic_sub_u32    | v1 = v1 | atomic | 7,10=33:flat_atomic_sub 8-9=43:flat_atomic_sub 11-=36
flat_atomic_min_i32    | v1 = v1 | atomic | 7,10=35:flat_atomic_smin 8-9=44:flat_atomic_smin 11-=38
flat_atomic_min_u32    | v1 = v1 | atomic | 7,10=36:flat_atomic_umin 8-9=45:flat_atomic_umin 11-=39
flat_atomic_max_i32    | v1 = v1 | atomic | 7,10=37:flat_atomic_smax 8-9=46:flat_atomic_smax 11-=3a
flat_atomic_max_u32    | v1 = v1 | atomic | 7,10=38:flat_atomic_umax 8-9=47:flat_atomic_umax 11-=3b
flat_atomic_and_b32    | v1 = v1 | atomic | 7,10=39:flat_atomic_and 8-9=48:flat_atomic_and 11-=3c
flat_atomic_or_b32     | v1 = v1 | atomic | 7,10=3a:flat_atomic_or 8-9=49:flat_atomic_or 11-=3d
flat_atomic_xor_b32    | v1 = v1 | atomic | 7,10=3b:flat_atomic_xor 8-9=4a:flat_atomic_xor 11-=3e
flat_atomic_inc_u32    | v1 = v1 | atomic | 7,10=3c:flat_atomic_inc 8-9=4b:flat_atomic_inc 11-=3f
flat_atomic_dec_u32    | v1 = v1 | atomic | 7,10=3d:flat_atomic_dec 8-9=4c:flat_atomic_dec 11-=40
flat_atomic_swap_b64   | v2 = v2 | atomic | 7,10=50:flat_atomic_swap_x2 8-9=60:flat_atomic_swap_x2 11-=41
flat_atomic_cmpswap_b64 | v2 = v4 | atomic | 7,10=51:flat_atomic_cmpswap_x2 8-9=61:flat_atomic_cmpswap_x2 11-=42
flat_atomic_add_u64    | v2 = v2 | atomic | 7,10=52:flat_atomic_add_x2 8-9=62:flat_atomic_add_x2 11-=43
flat_atomic_sub_u64    | v2 = v2 | atomic | 7,10=53:flat_atomic_sub_x2 8-9=63:flat_atomic_sub_x2 11-=44
flat_atomic_min_i64    | v2 = v2 | atomic | 7,10=55:flat_atomic_smin_x2 8-9=64:flat_atomic_smin_x2 11-=45
flat_atomic_min_u64    | v2 = v2 | atomic | 7,10=56:flat_atomic_umin_x2 8-9=65:flat_atomic_umin_x2 11-=46
flat_atomic_max_i64    | v2 = v2 | atomic | 7,10=57:flat_atomic_smax_x2 8-9=66:flat_atomic_smax_x2 11-=47
flat_atomic_max_u64    | v2 = v2 | atomic | 7,10=58:flat_atomic_umax_x2 8-9=67:flat_atomic_umax_x2 11-=48
flat_atomic_and_b64    | v2 = v2 | atomic | 7,10=59:flat_atomic_and_x2 8-9=68:flat_atomic_and_x2 11-=49
flat_atomic_or_b64     | v2 = v2 | atomic | 7,10=5a:flat_atomic_or_x2 8-9=69:flat_atomic_or_x2 11-=4a
flat_atomic_xor_b64    | v2 = v2 | atomic | 7,10=5b:flat_atomic_xor_x2 8-9=6a:flat_atomic_xor_x2 11-=4b
flat_atomic_inc_u64    | v2 = v2 | atomic | 7,10=5c:flat_atomic_inc_x2 8-9=6b:flat_atomic_inc_x2 11-=4c
flat_atomic_dec_u64    | v2 = v2 | atomic | 7,10=5d:flat_atomic_dec_x2 8-9=6c:flat_atomic_dec_x2 11-=4d
flat_atomic_cmpswap_f32 | v1 = v2 | atomic | 7,10=3e:flat_atomic_fcmpswap 11=50
flat_atomic_min_f32    | v1 = v1 | atomic | 7,10=3f:flat_atomic_fmin 11=51 12=51:flat_atomic_min_num_f32
flat_atomic_max_f32    | v1 = v1 | atomic | 7,10=40:flat_atomic_fmax 11=52 12=52:flat_atomic_max_num_f32
flat_atomic_add_f32    | v1 = v1 | atomic | 94=4d 11-=56
flat_atomic_sub_clamp_u32 | v1 = v1 | atomic | 12=37
flat_atomic_cond_sub_u32 | v1 = v1 | atomic | 12=50
flat_atomic_add_f64    | v2 = v2 | atomic | 90a-9=4f 1250=55
flat_atomic_pk_add_f16 | v1 = v1 | atomic | 94=4e 12=59
flat_atomic_pk_add_bf16 | v1 = v1 | atomic | 94=52 12=5a
flat_atomic_min_num_f64 | v2 = v2 | atomic | 7,10=5f:flat_atomic_fmin_x2 90a-9=50:flat_atomic_min_f64 1250=5b
flat_atomic_max_num_f64 | v2 = v2 | atomic | 7,10=60:flat_atomic_fmax_x2 90a-9=51:flat_atomic_max_f64 1250=5c
flat_prefetch_b8       | =       |        | 1250=5d
flat_load_monitor_b32  | v1 =    | load   | 1250=70
flat_load_monitor_b64  | v2 =    | load   | 1250=71
flat_load_monitor_b128 | v4 =    | load   | 1250=72
flat_atomic_cmpswap_f64 | v2 = v4 | atomic | 7,10=5e:flat_atomic_fcmpswap_x2
`;

export const GLOBAL = `
global_load_u8            | v1 =    | load maylds@9-90a,10 | 9=10:global_load_ubyte 10=8:global_load_ubyte 11-=10
global_load_i8            | v1 =    | load maylds@9-90a,10 | 9=11:global_load_sbyte 10=9:global_load_sbyte 11-=11
global_load_u16           | v1 =    | load maylds@9-90a,10 | 9=12:global_load_ushort 10=a:global_load_ushort 11-=12
global_load_i16           | v1 =    | load maylds@9-90a,10 | 9=13:global_load_sshort 10=b:global_load_sshort 11-=13
global_load_b32           | v1 =    | load maylds@9-90a,10 | 9=14:global_load_dword 10=c:global_load_dword 11-=14
global_load_b64           | v2 =    | load            | 9=15:global_load_dwordx2 10=d:global_load_dwordx2 11-=15
global_load_b96           | v3 =    | load            | 9=16:global_load_dwordx3 10=f:global_load_dwordx3 11-=16
global_load_b128          | v4 =    | load            | 9=17:global_load_dwordx4 10=e:global_load_dwordx4 11-=17
global_store_b8           | = v1    | store           | 9-10=18:global_store_byte 11-=18
global_store_b16          | = v1    | store           | 9-10=1a:global_store_short 11-=19
global_store_b32          | = v1    | store           | 9-10=1c:global_store_dword 11-=1a
global_store_b64          | = v2    | store           | 9-10=1d:global_store_dwordx2 11-=1b
global_store_b96          | = v3    | store           | 9=1e:global_store_dwordx3 10=1f:global_store_dwordx3 11-=1c
global_store_b128         | = v4    | store           | 9=1f:global_store_dwordx4 10=1e:global_store_dwordx4 11-=1d
global_load_d16_u8        | v1 = tied | load            | 9-10=20:global_load_ubyte_d16 11-=1e
global_load_d16_i8        | v1 = tied | load            | 9-10=22:global_load_sbyte_d16 11-=1f
global_load_d16_b16       | v1 = tied | load            | 9-10=24:global_load_short_d16 11-=20
global_load_d16_hi_u8     | v1 = tied | load            | 9-10=21:global_load_ubyte_d16_hi 11-=21
global_load_d16_hi_i8     | v1 = tied | load            | 9-10=23:global_load_sbyte_d16_hi 11-=22
global_load_d16_hi_b16    | v1 = tied | load            | 9-10=25:global_load_short_d16_hi 11-=23
global_store_d16_hi_b8    | = v1    | store           | 9-10=19:global_store_byte_d16_hi 11-=24
global_store_d16_hi_b16   | = v1    | store           | 9-10=1b:global_store_short_d16_hi 11-=25
global_load_addtid_b32    | v1 =    | load novaddr    | 103=16:global_load_dword_addtid 11-=28
global_store_addtid_b32   | = v1    | store novaddr   | 103=17:global_store_dword_addtid 11-=29
global_atomic_swap_b32    | v1 = v1 | atomic          | 9=40:global_atomic_swap 10=30:global_atomic_swap 11-=33
global_atomic_cmpswap_b32 | v1 = v2 | atomic          | 9=41:global_atomic_cmpswap 10=31:global_atomic_cmpswap 11-=34
global_atomic_add_u32     | v1 = v1 | atomic          | 9=42:global_atomic_add 10=32:global_atomic_add 11-=35
global_atomic_sub_u32     | v1 = v1 | atomic          | 9=43:global_atomic_sub 10=33:global_atomic_sub 11-=36
global_atomic_csub_u32    | v1 = v1 | atomic          | 103=34:global_atomic_csub 11=37 12=37:global_atomic_sub_clamp_u32
global_atomic_min_i32     | v1 = v1 | atomic          | 9=44:global_atomic_smin 10=35:global_atomic_smin 11-=38
global_atomic_min_u32     | v1 = v1 | atomic          | 9=45:global_atomic_umin 10=36:global_atomic_umin 11-=39
global_atomic_max_i32     | v1 = v1 | atomic          | 9=46:global_atomic_smax 10=37:global_atomic_smax 11-=3a
global_atomic_max_u32     | v1 = v1 | atomic          | 9=47:global_atomic_umax 10=38:global_atomic_umax 11-=3b
global_atomic_and_b32     | v1 = v1 | atomic          | 9=48:global_atomic_and 10=39:global_atomic_and 11-=3c
global_atomic_or_b32      | v1 = v1 | atomic          | 9=49:global_atomic_or 10=3a:global_atomic_or 11-=3d
global_atomic_xor_b32     | v1 = v1 | atomic          | 9=4a:global_atomic_xor 10=3b:global_atomic_xor 11-=3e
global_atomic_inc_u32     | v1 = v1 | atomic          | 9=4b:global_atomic_inc 10=3c:global_atomic_inc 11-=3f
global_atomic_dec_u32     | v1 = v1 | atomic          | 9=4c:global_atomic_dec 10=3d:global_atomic_dec 11-=40
global_atomic_swap_b64    | v2 = v2 | atomic          | 9=60:global_atomic_swap_x2 10=50:global_atomic_swap_x2 11-=41
global_atomic_cmpswap_b64 | v2 = v4 | atomic          | 9=61:global_atomic_cmpswap_x2 10=51:global_atomic_cmpswap_x2 11-=42
global_atomic_add_u64     | v2 = v2 | atomic          | 9=62:global_atomic_add_x2 10=52:global_atomic_add_x2 11-=43
global_atomic_sub_u64     | v2 = v2 | atomic          | 9=63:global_atomic_sub_x2 10=53:global_atomic_sub_x2 11-=44
global_atomic_min_i64     | v2 = v2 | atomic          | 9=64:global_atomic_smin_x2 10=55:global_atomic_smin_x2 11-=45
global_atomic_min_u64     | v2 = v2 | atomic          | 9=65:global_atomic_umin_x2 10=56:global_atomic_umin_x2 11-=46
global_atomic_max_i64     | v2 = v2 | atomic          | 9=66:global_atomic_smax_x2 10=57:global_atomic_smax_x2 11-=47
global_atomic_max_u64     | v2 = v2 | atomic          | 9=67:global_atomic_umax_x2 10=58:global_atomic_umax_x2 11-=48
global_atomic_and_b64     | v2 = v2 | atomic          | 9=68:global_atomic_and_x2 10=59:global_atomic_and_x2 11-=49
global_atomic_or_b64      | v2 = v2 | atomic          | 9=69:global_atomic_or_x2 10=5a:global_atomic_or_x2 11-=4a
global_atomic_xor_b64     | v2 = v2 | atomic          | 9=6a:global_atomic_xor_x2 10=5b:global_atomic_xor_x2 11-=4b
global_atomic_inc_u64     | v2 = v2 | atomic          | 9=6b:global_atomic_inc_x2 10=5c:global_atomic_inc_x2 11-=4c
global_atomic_dec_u64     | v2 = v2 | atomic          | 9=6c:global_atomic_dec_x2 10=5d:global_atomic_dec_x2 11-=4d
global_atomic_cmpswap_f32 | v1 = v2 | atomic          | 10=3e:global_atomic_fcmpswap 11=50
global_atomic_min_f32     | v1 = v1 | atomic          | 10=3f:global_atomic_fmin 11=51 12=51:global_atomic_min_num_f32
global_atomic_max_f32     | v1 = v1 | atomic          | 10=40:global_atomic_fmax 11=52 12=52:global_atomic_max_num_f32
global_atomic_add_f32     | v1 = v1 | atomic noreturn@908 | 908-9=4d 11-=56
global_inv                | =       | noaddress       | 12=2b
global_wb                 | =       | noaddress       | 12=2c
global_wbinv              | =       | noaddress       | 12=4f
global_atomic_cond_sub_u32 | v1 = v1 | atomic          | 12=50
global_load_block         | v32 =   | load m0         | 12=53
global_store_block        | = v32   | store m0        | 12=54
global_atomic_add_f64     | v2 = v2 | atomic          | 90a-9=4f 1250=55
global_load_tr16_b128     | v4/2 =  | load            | 120=57:global_load_tr_b128 1250=57
global_load_tr8_b64       | v2/1 =  | load            | 120=58:global_load_tr_b64 1250=58
global_atomic_pk_add_f16  | v1 = v1 | atomic noreturn@908 | 908-9=4e 12=59
global_atomic_pk_add_bf16 | v1 = v1 | atomic          | 94=52 12=5a
global_atomic_min_num_f64 | v2 = v2 | atomic          | 90a-9=50:global_atomic_min_f64 10=5f:global_atomic_fmin_x2 1250=5b
global_atomic_max_num_f64 | v2 = v2 | atomic          | 90a-9=51:global_atomic_max_f64 10=60:global_atomic_fmax_x2 1250=5c
global_prefetch_b8        | =       |                 | 1250=5d
global_load_async_to_lds_b8 | = v1    | load ldsaddress | 1250=5f
global_load_async_to_lds_b32 | = v1    | load ldsaddress | 1250=60
global_load_async_to_lds_b64 | = v1    | load ldsaddress | 1250=61
global_load_async_to_lds_b128 | = v1    | load ldsaddress | 1250=62
global_store_async_from_lds_b8 | = v1    | store           | 1250=63
global_store_async_from_lds_b32 | = v1    | store           | 1250=64
global_store_async_from_lds_b64 | = v1    | store           | 1250=65
global_store_async_from_lds_b128 | = v1    | store           | 1250=66
cluster_load_b32          | v1 =    | load m0         | 1250=67
cluster_load_b64          | v2 =    | load m0         | 1250=68
cluster_load_b128         | v4 =    | load m0         | 1250=69
cluster_load_async_to_lds_b8 | = v1    | load m0 ldsaddress | 1250=6a
cluster_load_async_to_lds_b32 | = v1    | load m0 ldsaddress | 1250=6b
cluster_load_async_to_lds_b64 | = v1    | load m0 ldsaddress | 1250=6c
cluster_load_async_to_lds_b128 | = v1    | load m0 ldsaddress | 1250=6d
tensor_save               | =       | store novaddr nullbase | 1250=6e
tensor_stop               | =       | store noaddress widegap | 1250=6f
global_load_monitor_b32   | v1 =    | load            | 1250=70
global_load_monitor_b64   | v2 =    | load            | 1250=71
global_load_monitor_b128  | v4 =    | load            | 1250=72
global_load_tr4_b64       | v2 =    | load            | 1250=73
global_load_tr6_b96       | v3 =    | load unaligned  | 1250=74
global_atomic_ordered_add_b64 | v2 = v2 | atomic          | 120=73
global_atomic_cmpswap_f64 | v2 = v4 | atomic          | 10=5e:global_atomic_fcmpswap_x2
global_load_lds_ubyte     | =       | load m0 lds     | 94=26
global_load_lds_sbyte     | =       | load m0 lds     | 94=27
global_load_lds_ushort    | =       | load m0 lds     | 94=28
global_load_lds_sshort    | =       | load m0 lds     | 94=29
global_load_lds_dword     | =       | load m0 lds     | 94=2a
global_load_lds_dwordx4   | =       | load m0 lds     | 950=7d
global_load_lds_dwordx3   | =       | load m0 lds     | 950=7e
`;

export const SCRATCH = `
scratch_load_u8         | v1 =      | load maylds@9-90a,10 | 9=10:scratch_load_ubyte 10=8:scratch_load_ubyte 11-=10
scratch_load_i8         | v1 =      | load maylds@9-90a,10 | 9=11:scratch_load_sbyte 10=9:scratch_load_sbyte 11-=11
scratch_load_u16        | v1 =      | load maylds@9-90a,10 | 9=12:scratch_load_ushort 10=a:scratch_load_ushort 11-=12
scratch_load_i16        | v1 =      | load maylds@9-90a,10 | 9=13:scratch_load_sshort 10=b:scratch_load_sshort 11-=13
scratch_load_b32        | v1 =      | load maylds@9-90a,10 | 9=14:scratch_load_dword 10=c:scratch_load_dword 11-=14
scratch_load_b64        | v2 =      | load                 | 9=15:scratch_load_dwordx2 10=d:scratch_load_dwordx2 11-=15
scratch_load_b96        | v3 =      | load                 | 9=16:scratch_load_dwordx3 10=f:scratch_load_dwordx3 11-=16
scratch_load_b128       | v4 =      | load                 | 9=17:scratch_load_dwordx4 10=e:scratch_load_dwordx4 11-=17
scratch_store_b8        | = v1      | store                | 9-10=18:scratch_store_byte 11-=18
scratch_store_b16       | = v1      | store                | 9-10=1a:scratch_store_short 11-=19
scratch_store_b32       | = v1      | store                | 9-10=1c:scratch_store_dword 11-=1a
scratch_store_b64       | = v2      | store                | 9-10=1d:scratch_store_dwordx2 11-=1b
scratch_store_b96       | = v3      | store                | 9=1e:scratch_store_dwordx3 10=1f:scratch_store_dwordx3 11-=1c
scratch_store_b128      | = v4      | store                | 9=1f:scratch_store_dwordx4 10=1e:scratch_store_dwordx4 11-=1d
scratch_load_d16_u8     | v1 = tied | load                 | 9-10=20:scratch_load_ubyte_d16 11-=1e
scratch_load_d16_i8     | v1 = tied | load                 | 9-10=22:scratch_load_sbyte_d16 11-=1f
scratch_load_d16_b16    | v1 = tied | load                 | 9-10=24:scratch_load_short_d16 11-=20
scratch_load_d16_hi_u8  | v1 = tied | load                 | 9-10=21:scratch_load_ubyte_d16_hi 11-=21
scratch_load_d16_hi_i8  | v1 = tied | load                 | 9-10=23:scratch_load_sbyte_d16_hi 11-=22
scratch_load_d16_hi_b16 | v1 = tied | load                 | 9-10=25:scratch_load_short_d16_hi 11-=23
scratch_store_d16_hi_b8 | = v1      | store                | 9-10=19:scratch_store_byte_d16_hi 11-=24
scratch_store_d16_hi_b16 | = v1      | store                | 9-10=1b:scratch_store_short_d16_hi 11-=25
scratch_load_block      | v32 =     | load m0              | 12=53
scratch_store_block     | = v32     | store m0             | 12=54
scratch_load_lds_ubyte  | =         | load m0 lds          | 94=26
scratch_load_lds_sbyte  | =         | load m0 lds          | 94=27
scratch_load_lds_ushort | =         | load m0 lds          | 94=28
scratch_load_lds_sshort | =         | load m0 lds          | 94=29
scratch_load_lds_dword  | =         | load m0 lds          | 94=2a
`;

export const MUBUF = `
buffer_load_format_x      | v1 =    | load maylds@6-10 | 6-120=0
buffer_load_format_xy     | v2 =    | load      | 6-120=1
buffer_load_format_xyz    | v3 =    | load      | 6-120=2
buffer_load_format_xyzw   | v4 =    | load      | 6-120=3
buffer_store_format_x     | = v1    | store     | 6-120=4
buffer_store_format_xy    | = v2    | store     | 6-120=5
buffer_store_format_xyz   | = v3    | store     | 6-120=6
buffer_store_format_xyzw  | = v4    | store     | 6-120=7
buffer_load_d16_format_x  | v1 =    | load      | 8-9=8:buffer_load_format_d16_x 10=80:buffer_load_format_d16_x 11-120=8
buffer_load_d16_format_xy | v1 =    | load      | 810-9=9:buffer_load_format_d16_xy 10=81:buffer_load_format_d16_xy 11-120=9
buffer_load_d16_format_xy | v2 =    | load      | 8-805=9:buffer_load_format_d16_xy
buffer_load_d16_format_xyz | v2 =    | load      | 810-9=a:buffer_load_format_d16_xyz 10=82:buffer_load_format_d16_xyz 11-120=a
buffer_load_d16_format_xyz | v3 =    | load      | 8-805=a:buffer_load_format_d16_xyz
buffer_load_d16_format_xyzw | v2 =    | load      | 810-9=b:buffer_load_format_d16_xyzw 10=83:buffer_load_format_d16_xyzw 11-120=b
buffer_load_d16_format_xyzw | v4 =    | load      | 8-805=b:buffer_load_format_d16_xyzw
buffer_store_d16_format_x | = v1    | store     | 8-9=c:buffer_store_format_d16_x 10=84:buffer_store_format_d16_x 11-120=c
buffer_store_d16_format_xy | = v1    | store     | 810-9=d:buffer_store_format_d16_xy 10=85:buffer_store_format_d16_xy 11-120=d
buffer_store_d16_format_xy | = v2    | store     | 8-805=d:buffer_store_format_d16_xy
buffer_store_d16_format_xyz | = v2    | store     | 810-9=e:buffer_store_format_d16_xyz 10=86:buffer_store_format_d16_xyz 11-120=e
buffer_store_d16_format_xyz | = v3    | store     | 8-805=e:buffer_store_format_d16_xyz
buffer_store_d16_format_xyzw | = v2    | store     | 810-9=f:buffer_store_format_d16_xyzw 10=87:buffer_store_format_d16_xyzw 11-120=f
buffer_store_d16_format_xyzw | = v4    | store     | 8-805=f:buffer_store_format_d16_xyzw
buffer_load_u8            | v1 =    | load maylds@6-10 | 6-7,10=8:buffer_load_ubyte 8-9=10:buffer_load_ubyte 11-=10
buffer_load_i8            | v1 =    | load maylds@6-10 | 6-7,10=9:buffer_load_sbyte 8-9=11:buffer_load_sbyte 11-=11
buffer_load_u16           | v1 =    | load maylds@6-10 | 6-7,10=a:buffer_load_ushort 8-9=12:buffer_load_ushort 11-=12
buffer_load_i16           | v1 =    | load maylds@6-10 | 6-7,10=b:buffer_load_sshort 8-9=13:buffer_load_sshort 11-=13
buffer_load_b32           | v1 =    | load maylds@6-10 | 6-7,10=c:buffer_load_dword 8-9=14:buffer_load_dword 11-=14
buffer_load_b64           | v2 =    | load      | 6-7,10=d:buffer_load_dwordx2 8-9=15:buffer_load_dwordx2 11-=15
buffer_load_b96           | v3 =    | load maylds@950 | 6-7,10=f:buffer_load_dwordx3 8-9=16:buffer_load_dwordx3 11-=16
buffer_load_b128          | v4 =    | load maylds@950 | 6-7,10=e:buffer_load_dwordx4 8-9=17:buffer_load_dwordx4 11-=17
buffer_store_b8           | = v1    | store     | 6-10=18:buffer_store_byte 11-=18
buffer_store_b16          | = v1    | store     | 6-10=1a:buffer_store_short 11-=19
buffer_store_b32          | = v1    | store     | 6-10=1c:buffer_store_dword 11-=1a
buffer_store_b64          | = v2    | store     | 6-10=1d:buffer_store_dwordx2 11-=1b
buffer_store_b96          | = v3    | store     | 6-7,10=1f:buffer_store_dwordx3 8-9=1e:buffer_store_dwordx3 11-=1c
buffer_store_b128         | = v4    | store     | 6-7,10=1e:buffer_store_dwordx4 8-9=1f:buffer_store_dwordx4 11-=1d
buffer_load_d16_u8        | v1 = tied | load      | 9-10=20:buffer_load_ubyte_d16 11-=1e
buffer_load_d16_i8        | v1 = tied | load      | 9-10=22:buffer_load_sbyte_d16 11-=1f
buffer_load_d16_b16       | v1 = tied | load      | 9-10=24:buffer_load_short_d16 11-=20
buffer_load_d16_hi_u8     | v1 = tied | load      | 9-10=21:buffer_load_ubyte_d16_hi 11-=21
buffer_load_d16_hi_i8     | v1 = tied | load      | 9-10=23:buffer_load_sbyte_d16_hi 11-=22
buffer_load_d16_hi_b16    | v1 = tied | load      | 9-10=25:buffer_load_short_d16_hi 11-=23
buffer_store_d16_hi_b8    | = v1    | store     | 9-10=19:buffer_store_byte_d16_hi 11-=24
buffer_store_d16_hi_b16   | = v1    | store     | 9-10=1b:buffer_store_short_d16_hi 11-=25
buffer_load_d16_hi_format_x | v1 = tied | load      | 9-10=26:buffer_load_format_d16_hi_x 11-120=26
buffer_store_d16_hi_format_x | = v1    | store     | 9-10=27:buffer_store_format_d16_hi_x 11-120=27
buffer_gl0_inv            | =       | noaddress | 10=71 11=2b
buffer_gl1_inv            | =       | noaddress | 10=72 11=2c
buffer_atomic_swap_b32    | v1 = v1 | atomic    | 6-7,10=30:buffer_atomic_swap 8-9=40:buffer_atomic_swap 11-=33
buffer_atomic_cmpswap_b32 | v2 = v2 | atomic    | 6-7,10=31:buffer_atomic_cmpswap 8-9=41:buffer_atomic_cmpswap 11-=34
buffer_atomic_add_u32     | v1 = v1 | atomic    | 6-7,10=32:buffer_atomic_add 8-9=42:buffer_atomic_add 11-=35
buffer_atomic_sub_u32     | v1 = v1 | atomic    | 6-7,10=33:buffer_atomic_sub 8-9=43:buffer_atomic_sub 11-=36
buffer_atomic_csub_u32    | v1 = v1 | atomic    | 103=34:buffer_atomic_csub 11=37 12=37:buffer_atomic_sub_clamp_u32
buffer_atomic_min_i32     | v1 = v1 | atomic    | 6-7,10=35:buffer_atomic_smin 8-9=44:buffer_atomic_smin 11-=38
buffer_atomic_min_u32     | v1 = v1 | atomic    | 6-7,10=36:buffer_atomic_umin 8-9=45:buffer_atomic_umin 11-=39
buffer_atomic_max_i32     | v1 = v1 | atomic    | 6-7,10=37:buffer_atomic_smax 8-9=46:buffer_atomic_smax 11-=3a
buffer_atomic_max_u32     | v1 = v1 | atomic    | 6-7,10=38:buffer_atomic_umax 8-9=47:buffer_atomic_umax 11-=3b
buffer_atomic_and_b32     | v1 = v1 | atomic    | 6-7,10=39:buffer_atomic_and 8-9=48:buffer_atomic_and 11-=3c
buffer_atomic_or_b32      | v1 = v1 | atomic    | 6-7,10=3a:buffer_atomic_or 8-9=49:buffer_atomic_or 11-=3d
buffer_atomic_xor_b32     | v1 = v1 | atomic    | 6-7,10=3b:buffer_atomic_xor 8-9=4a:buffer_atomic_xor 11-=3e
buffer_atomic_inc_u32     | v1 = v1 | atomic    | 6-7,10=3c:buffer_atomic_inc 8-9=4b:buffer_atomic_inc 11-=3f
buffer_atomic_dec_u32     | v1 = v1 | atomic    | 6-7,10=3d:buffer_atomic_dec 8-9=4c:buffer_atomic_dec 11-=40
buffer_atomic_swap_b64    | v2 = v2 | atomic    | 6-7,10=50:buffer_atomic_swap_x2 8-9=60:buffer_atomic_swap_x2 11-=41
buffer_atomic_cmpswap_b64 | v4 = v4 | atomic    | 6-7,10=51:buffer_atomic_cmpswap_x2 8-9=61:buffer_atomic_cmpswap_x2 11-=42
buffer_atomic_add_u64     | v2 = v2 | atomic    | 6-7,10=52:buffer_atomic_add_x2 8-9=62:buffer_atomic_add_x2 11-=43
buffer_atomic_sub_u64     | v2 = v2 | atomic    | 6-7,10=53:buffer_atomic_sub_x2 8-9=63:buffer_atomic_sub_x2 11-=44
buffer_atomic_min_i64     | v2 = v2 | atomic    | 6-7,10=55:buffer_atomic_smin_x2 8-9=64:buffer_atomic_smin_x2 11-=45
buffer_atomic_min_u64     | v2 = v2 | atomic    | 6-7,10=56:buffer_atomic_umin_x2 8-9=65:buffer_atomic_umin_x2 11-=46
buffer_atomic_max_i64     | v2 = v2 | atomic    | 6-7,10=57:buffer_atomic_smax_x2 8-9=66:buffer_atomic_smax_x2 11-=47
buffer_atomic_max_u64     | v2 = v2 | atomic    | 6-7,10=58:buffer_atomic_umax_x2 8-9=67:buffer_atomic_umax_x2 11-=48
buffer_atomic_and_b64     | v2 = v2 | atomic    | 6-7,10=59:buffer_atomic_and_x2 8-9=68:buffer_atomic_and_x2 11-=49
buffer_atomic_or_b64      | v2 = v2 | atomic    | 6-7,10=5a:buffer_atomic_or_x2 8-9=69:buffer_atomic_or_x2 11-=4a
buffer_atomic_xor_b64     | v2 = v2 | atomic    | 6-7,10=5b:buffer_atomic_xor_x2 8-9=6a:buffer_atomic_xor_x2 11-=4b
buffer_atomic_inc_u64     | v2 = v2 | atomic    | 6-7,10=5c:buffer_atomic_inc_x2 8-9=6b:buffer_atomic_inc_x2 11-=4c
buffer_atomic_dec_u64     | v2 = v2 | atomic    | 6-7,10=5d:buffer_atomic_dec_x2 8-9=6c:buffer_atomic_dec_x2 11-=4d
buffer_atomic_cmpswap_f32 | v2 = v2 | atomic    | 6-7,10=3e:buffer_atomic_fcmpswap 11=50
buffer_atomic_min_f32     | v1 = v1 | atomic    | 6-7,10=3f:buffer_atomic_fmin 11=51 12=51:buffer_atomic_min_num_f32
buffer_atomic_max_f32     | v1 = v1 | atomic    | 6-7,10=40:buffer_atomic_fmax 11=52 12=52:buffer_atomic_max_num_f32
buffer_atomic_add_f32     | v1 = v1 | atomic noreturn@908 | 908-9=4d 11-=56
buffer_atomic_cond_sub_u32 | v1 = v1 | atomic    | 12=50
buffer_atomic_add_f64     | v2 = v2 | atomic    | 90a-9=4f 1250=55
buffer_atomic_pk_add_f16  | v1 = v1 | atomic noreturn@908 | 908-9=4e 12=59
buffer_atomic_pk_add_bf16 | v1 = v1 | atomic    | 950=52 12=5a
buffer_atomic_min_num_f64 | v2 = v2 | atomic    | 6-7,10=5f:buffer_atomic_fmin_x2 90a-9=50:buffer_atomic_min_f64 1250=5b
buffer_atomic_max_num_f64 | v2 = v2 | atomic    | 6-7,10=60:buffer_atomic_fmax_x2 90a-9=51:buffer_atomic_max_f64 1250=5c
buffer_atomic_cmpswap_f64 | v4 = v4 | atomic    | 6-7,10=5e:buffer_atomic_fcmpswap_x2
buffer_wbl2               | =       | noaddress | 90a-9=28
buffer_inv                | =       | noaddress | 94=29
buffer_invl2              | =       | noaddress | 90a=29
buffer_store_lds_dword    | =       | store m0 lds novaddr | 8-90a=3d
buffer_wbinvl1            | =       | noaddress | 6-7=71 8-90a=3e
buffer_wbinvl1_vol        | =       | noaddress | 7=70 8-90a=3f
buffer_wbinvl1_sc         | =       | noaddress | 6=70
`;

export const MTBUF = `
tbuffer_load_format_x        | v1 = | load  | 6-120=0
tbuffer_load_format_xy       | v2 = | load  | 6-120=1
tbuffer_load_format_xyz      | v3 = | load  | 6-120=2
tbuffer_load_format_xyzw     | v4 = | load  | 6-120=3
tbuffer_store_format_x       | = v1 | store | 6-120=4
tbuffer_store_format_xy      | = v2 | store | 6-120=5
tbuffer_store_format_xyz     | = v3 | store | 6-120=6
tbuffer_store_format_xyzw    | = v4 | store | 6-120=7
tbuffer_load_d16_format_x    | v1 = | load  | 8-10=8:tbuffer_load_format_d16_x 11-120=8
tbuffer_load_d16_format_xy   | v1 = | load  | 810-10=9:tbuffer_load_format_d16_xy 11-120=9
tbuffer_load_d16_format_xy   | v2 = | load  | 8-805=9:tbuffer_load_format_d16_xy
tbuffer_load_d16_format_xyz  | v2 = | load  | 810-10=a:tbuffer_load_format_d16_xyz 11-120=a
tbuffer_load_d16_format_xyz  | v3 = | load  | 8-805=a:tbuffer_load_format_d16_xyz
tbuffer_load_d16_format_xyzw | v2 = | load  | 810-10=b:tbuffer_load_format_d16_xyzw 11-120=b
tbuffer_load_d16_format_xyzw | v4 = | load  | 8-805=b:tbuffer_load_format_d16_xyzw
tbuffer_store_d16_format_x   | = v1 | store | 8-10=c:tbuffer_store_format_d16_x 11-120=c
tbuffer_store_d16_format_xy  | = v1 | store | 810-10=d:tbuffer_store_format_d16_xy 11-120=d
tbuffer_store_d16_format_xy  | = v2 | store | 8-805=d:tbuffer_store_format_d16_xy
tbuffer_store_d16_format_xyz | = v2 | store | 810-10=e:tbuffer_store_format_d16_xyz 11-120=e
tbuffer_store_d16_format_xyz | = v3 | store | 8-805=e:tbuffer_store_format_d16_xyz
tbuffer_store_d16_format_xyzw | = v2 | store | 810-10=f:tbuffer_store_format_d16_xyzw 11-120=f
tbuffer_store_d16_format_xyzw | = v4 | store | 8-805=f:tbuffer_store_format_d16_xyzw
`;
