// Instructions for vector compares. README.md in this folder explains the columns.

export const VOPC = `
v_cmp_f_f16    | mask = f16 f16 | clamp            | 8-9=20 10=c8 11=0
v_cmp_lt_f16   | mask = f16 f16 | clamp            | 8-9=21 10=c9 11-=1
v_cmp_eq_f16   | mask = f16 f16 | clamp            | 8-9=22 10=ca 11-=2
v_cmp_le_f16   | mask = f16 f16 | clamp            | 8-9=23 10=cb 11-=3
v_cmp_gt_f16   | mask = f16 f16 | clamp            | 8-9=24 10=cc 11-=4
v_cmp_lg_f16   | mask = f16 f16 | clamp            | 8-9=25 10=cd 11-=5
v_cmp_ge_f16   | mask = f16 f16 | clamp            | 8-9=26 10=ce 11-=6
v_cmp_o_f16    | mask = f16 f16 | clamp            | 8-9=27 10=cf 11-=7
v_cmp_u_f16    | mask = f16 f16 | clamp            | 8-9=28 10=e8 11-=8
v_cmp_nge_f16  | mask = f16 f16 | clamp            | 8-9=29 10=e9 11-=9
v_cmp_nlg_f16  | mask = f16 f16 | clamp            | 8-9=2a 10=ea 11-=a
v_cmp_ngt_f16  | mask = f16 f16 | clamp            | 8-9=2b 10=eb 11-=b
v_cmp_nle_f16  | mask = f16 f16 | clamp            | 8-9=2c 10=ec 11-=c
v_cmp_neq_f16  | mask = f16 f16 | clamp            | 8-9=2d 10=ed 11-=d
v_cmp_nlt_f16  | mask = f16 f16 | clamp            | 8-9=2e 10=ee 11-=e
v_cmp_t_f16    | mask = f16 f16 | clamp            | 8-9=2f:v_cmp_tru_f16 10=ef:v_cmp_tru_f16 11=f
v_cmp_f_f32    | mask = f32 f32 | clamp@8-11       | 6-7,10=0 8-9=40 11=10
v_cmp_lt_f32   | mask = f32 f32 | clamp@8-         | 6-7,10=1 8-9=41 11-=11
v_cmp_eq_f32   | mask = f32 f32 | clamp@8-         | 6-7,10=2 8-9=42 11-=12
v_cmp_le_f32   | mask = f32 f32 | clamp@8-         | 6-7,10=3 8-9=43 11-=13
v_cmp_gt_f32   | mask = f32 f32 | clamp@8-         | 6-7,10=4 8-9=44 11-=14
v_cmp_lg_f32   | mask = f32 f32 | clamp@8-         | 6-7,10=5 8-9=45 11-=15
v_cmp_ge_f32   | mask = f32 f32 | clamp@8-         | 6-7,10=6 8-9=46 11-=16
v_cmp_o_f32    | mask = f32 f32 | clamp@8-         | 6-7,10=7 8-9=47 11-=17
v_cmp_u_f32    | mask = f32 f32 | clamp@8-         | 6-7,10=8 8-9=48 11-=18
v_cmp_nge_f32  | mask = f32 f32 | clamp@8-         | 6-7,10=9 8-9=49 11-=19
v_cmp_nlg_f32  | mask = f32 f32 | clamp@8-         | 6-7,10=a 8-9=4a 11-=1a
v_cmp_ngt_f32  | mask = f32 f32 | clamp@8-         | 6-7,10=b 8-9=4b 11-=1b
v_cmp_nle_f32  | mask = f32 f32 | clamp@8-         | 6-7,10=c 8-9=4c 11-=1c
v_cmp_neq_f32  | mask = f32 f32 | clamp@8-         | 6-7,10=d 8-9=4d 11-=1d
v_cmp_nlt_f32  | mask = f32 f32 | clamp@8-         | 6-7,10=e 8-9=4e 11-=1e
v_cmp_t_f32    | mask = f32 f32 | clamp@8-11       | 6-7,10=f:v_cmp_tru_f32 8-9=4f:v_cmp_tru_f32 11=1f
v_cmp_f_f64    | mask = f64 f64 | clamp@8-11       | 6-7,10-11=20 8-9=60
v_cmp_lt_f64   | mask = f64 f64 | clamp@8-         | 6-7,10-=21 8-9=61
v_cmp_eq_f64   | mask = f64 f64 | clamp@8-         | 6-7,10-=22 8-9=62
v_cmp_le_f64   | mask = f64 f64 | clamp@8-         | 6-7,10-=23 8-9=63
v_cmp_gt_f64   | mask = f64 f64 | clamp@8-         | 6-7,10-=24 8-9=64
v_cmp_lg_f64   | mask = f64 f64 | clamp@8-         | 6-7,10-=25 8-9=65
v_cmp_ge_f64   | mask = f64 f64 | clamp@8-         | 6-7,10-=26 8-9=66
v_cmp_o_f64    | mask = f64 f64 | clamp@8-         | 6-7,10-=27 8-9=67
v_cmp_u_f64    | mask = f64 f64 | clamp@8-         | 6-7,10-=28 8-9=68
v_cmp_nge_f64  | mask = f64 f64 | clamp@8-         | 6-7,10-=29 8-9=69
v_cmp_nlg_f64  | mask = f64 f64 | clamp@8-         | 6-7,10-=2a 8-9=6a
v_cmp_ngt_f64  | mask = f64 f64 | clamp@8-         | 6-7,10-=2b 8-9=6b
v_cmp_nle_f64  | mask = f64 f64 | clamp@8-         | 6-7,10-=2c 8-9=6c
v_cmp_neq_f64  | mask = f64 f64 | clamp@8-         | 6-7,10-=2d 8-9=6d
v_cmp_nlt_f64  | mask = f64 f64 | clamp@8-         | 6-7,10-=2e 8-9=6e
v_cmp_t_f64    | mask = f64 f64 | clamp@8-11       | 6-7,10=2f:v_cmp_tru_f64 8-9=6f:v_cmp_tru_f64 11=2f
v_cmp_lt_i16   | mask = b16 b16 |                  | 8-9=a1 10=89 11-=31
v_cmp_eq_i16   | mask = b16 b16 |                  | 8-9=a2 10=8a 11-=32
v_cmp_le_i16   | mask = b16 b16 |                  | 8-9=a3 10=8b 11-=33
v_cmp_gt_i16   | mask = b16 b16 |                  | 8-9=a4 10=8c 11-=34
v_cmp_ne_i16   | mask = b16 b16 |                  | 8-9=a5 10=8d 11-=35
v_cmp_ge_i16   | mask = b16 b16 |                  | 8-9=a6 10=8e 11-=36
v_cmp_lt_u16   | mask = b16 b16 |                  | 8-10=a9 11-=39
v_cmp_eq_u16   | mask = b16 b16 |                  | 8-10=aa 11-=3a
v_cmp_le_u16   | mask = b16 b16 |                  | 8-10=ab 11-=3b
v_cmp_gt_u16   | mask = b16 b16 |                  | 8-10=ac 11-=3c
v_cmp_ne_u16   | mask = b16 b16 |                  | 8-10=ad 11-=3d
v_cmp_ge_u16   | mask = b16 b16 |                  | 8-10=ae 11-=3e
v_cmp_f_i32    | mask = b32 b32 |                  | 6-7,10=80 8-9=c0 11=40
v_cmp_lt_i32   | mask = b32 b32 |                  | 6-7,10=81 8-9=c1 11-=41
v_cmp_eq_i32   | mask = b32 b32 |                  | 6-7,10=82 8-9=c2 11-=42
v_cmp_le_i32   | mask = b32 b32 |                  | 6-7,10=83 8-9=c3 11-=43
v_cmp_gt_i32   | mask = b32 b32 |                  | 6-7,10=84 8-9=c4 11-=44
v_cmp_ne_i32   | mask = b32 b32 |                  | 6-7,10=85 8-9=c5 11-=45
v_cmp_ge_i32   | mask = b32 b32 |                  | 6-7,10=86 8-9=c6 11-=46
v_cmp_t_i32    | mask = b32 b32 |                  | 6-7,10=87 8-9=c7 11=47
v_cmp_f_u32    | mask = b32 b32 |                  | 6-7,10=c0 8-9=c8 11=48
v_cmp_lt_u32   | mask = b32 b32 |                  | 6-7,10=c1 8-9=c9 11-=49
v_cmp_eq_u32   | mask = b32 b32 |                  | 6-7,10=c2 8-9=ca 11-=4a
v_cmp_le_u32   | mask = b32 b32 |                  | 6-7,10=c3 8-9=cb 11-=4b
v_cmp_gt_u32   | mask = b32 b32 |                  | 6-7,10=c4 8-9=cc 11-=4c
v_cmp_ne_u32   | mask = b32 b32 |                  | 6-7,10=c5 8-9=cd 11-=4d
v_cmp_ge_u32   | mask = b32 b32 |                  | 6-7,10=c6 8-9=ce 11-=4e
v_cmp_t_u32    | mask = b32 b32 |                  | 6-7,10=c7 8-9=cf 11=4f
v_cmp_f_i64    | mask = i64 i64 |                  | 6-7,10=a0 8-9=e0 11=50
v_cmp_lt_i64   | mask = i64 i64 |                  | 6-7,10=a1 8-9=e1 11-=51
v_cmp_eq_i64   | mask = i64 i64 |                  | 6-7,10=a2 8-9=e2 11-=52
v_cmp_le_i64   | mask = i64 i64 |                  | 6-7,10=a3 8-9=e3 11-=53
v_cmp_gt_i64   | mask = i64 i64 |                  | 6-7,10=a4 8-9=e4 11-=54
v_cmp_ne_i64   | mask = i64 i64 |                  | 6-7,10=a5 8-9=e5 11-=55
v_cmp_ge_i64   | mask = i64 i64 |                  | 6-7,10=a6 8-9=e6 11-=56
v_cmp_t_i64    | mask = i64 i64 |                  | 6-7,10=a7 8-9=e7 11=57
v_cmp_f_u64    | mask = b64 b64 |                  | 6-7,10=e0 8-9=e8 11=58
v_cmp_lt_u64   | mask = b64 b64 |                  | 6-7,10=e1 8-9=e9 11-=59
v_cmp_eq_u64   | mask = b64 b64 |                  | 6-7,10=e2 8-9=ea 11-=5a
v_cmp_le_u64   | mask = b64 b64 |                  | 6-7,10=e3 8-9=eb 11-=5b
v_cmp_gt_u64   | mask = b64 b64 |                  | 6-7,10=e4 8-9=ec 11-=5c
v_cmp_ne_u64   | mask = b64 b64 |                  | 6-7,10=e5 8-9=ed 11-=5d
v_cmp_ge_u64   | mask = b64 b64 |                  | 6-7,10=e6 8-9=ee 11-=5e
v_cmp_t_u64    | mask = b64 b64 |                  | 6-7,10=e7 8-9=ef 11=5f
v_cmp_class_f16 | mask = f16 f16 |                  | 11-=7d
v_cmp_class_f16 | mask = f16 b32 |                  | 8-9=14 10=8f
v_cmp_class_f32 | mask = f32 b32 |                  | 6-7,10=88 8-9=10 11-=7e
v_cmp_class_f64 | mask = f64 b32 |                  | 6-7,10=a8 8-9=12 11-=7f
v_cmpx_f_f16   | mask = f16 f16 | writesexec clamp | 8-9=30 10=d8 11=80
v_cmpx_lt_f16  | mask = f16 f16 | writesexec clamp | 8-9=31 10=d9 11-=81
v_cmpx_eq_f16  | mask = f16 f16 | writesexec clamp | 8-9=32 10=da 11-=82
v_cmpx_le_f16  | mask = f16 f16 | writesexec clamp | 8-9=33 10=db 11-=83
v_cmpx_gt_f16  | mask = f16 f16 | writesexec clamp | 8-9=34 10=dc 11-=84
v_cmpx_lg_f16  | mask = f16 f16 | writesexec clamp | 8-9=35 10=dd 11-=85
v_cmpx_ge_f16  | mask = f16 f16 | writesexec clamp | 8-9=36 10=de 11-=86
v_cmpx_o_f16   | mask = f16 f16 | writesexec clamp | 8-9=37 10=df 11-=87
v_cmpx_u_f16   | mask = f16 f16 | writesexec clamp | 8-9=38 10=f8 11-=88
v_cmpx_nge_f16 | mask = f16 f16 | writesexec clamp | 8-9=39 10=f9 11-=89
v_cmpx_nlg_f16 | mask = f16 f16 | writesexec clamp | 8-9=3a 10=fa 11-=8a
v_cmpx_ngt_f16 | mask = f16 f16 | writesexec clamp | 8-9=3b 10=fb 11-=8b
v_cmpx_nle_f16 | mask = f16 f16 | writesexec clamp | 8-9=3c 10=fc 11-=8c
v_cmpx_neq_f16 | mask = f16 f16 | writesexec clamp | 8-9=3d 10=fd 11-=8d
v_cmpx_nlt_f16 | mask = f16 f16 | writesexec clamp | 8-9=3e 10=fe 11-=8e
v_cmpx_t_f16   | mask = f16 f16 | writesexec clamp | 8-9=3f:v_cmpx_tru_f16 10=ff:v_cmpx_tru_f16 11=8f
v_cmpx_f_f32   | mask = f32 f32 | writesexec clamp@8-11 | 6-7,10=10 8-9=50 11=90
v_cmpx_lt_f32  | mask = f32 f32 | writesexec clamp@8- | 6-7,10=11 8-9=51 11-=91
v_cmpx_eq_f32  | mask = f32 f32 | writesexec clamp@8- | 6-7,10=12 8-9=52 11-=92
v_cmpx_le_f32  | mask = f32 f32 | writesexec clamp@8- | 6-7,10=13 8-9=53 11-=93
v_cmpx_gt_f32  | mask = f32 f32 | writesexec clamp@8- | 6-7,10=14 8-9=54 11-=94
v_cmpx_lg_f32  | mask = f32 f32 | writesexec clamp@8- | 6-7,10=15 8-9=55 11-=95
v_cmpx_ge_f32  | mask = f32 f32 | writesexec clamp@8- | 6-7,10=16 8-9=56 11-=96
v_cmpx_o_f32   | mask = f32 f32 | writesexec clamp@8- | 6-7,10=17 8-9=57 11-=97
v_cmpx_u_f32   | mask = f32 f32 | writesexec clamp@8- | 6-7,10=18 8-9=58 11-=98
v_cmpx_nge_f32 | mask = f32 f32 | writesexec clamp@8- | 6-7,10=19 8-9=59 11-=99
v_cmpx_nlg_f32 | mask = f32 f32 | writesexec clamp@8- | 6-7,10=1a 8-9=5a 11-=9a
v_cmpx_ngt_f32 | mask = f32 f32 | writesexec clamp@8- | 6-7,10=1b 8-9=5b 11-=9b
v_cmpx_nle_f32 | mask = f32 f32 | writesexec clamp@8- | 6-7,10=1c 8-9=5c 11-=9c
v_cmpx_neq_f32 | mask = f32 f32 | writesexec clamp@8- | 6-7,10=1d 8-9=5d 11-=9d
v_cmpx_nlt_f32 | mask = f32 f32 | writesexec clamp@8- | 6-7,10=1e 8-9=5e 11-=9e
v_cmpx_t_f32   | mask = f32 f32 | writesexec clamp@8-11 | 6-7,10=1f:v_cmpx_tru_f32 8-9=5f:v_cmpx_tru_f32 11=9f
v_cmpx_f_f64   | mask = f64 f64 | writesexec clamp@8-11 | 6-7,10=30 8-9=70 11=a0
v_cmpx_lt_f64  | mask = f64 f64 | writesexec clamp@8- | 6-7,10=31 8-9=71 11-=a1
v_cmpx_eq_f64  | mask = f64 f64 | writesexec clamp@8- | 6-7,10=32 8-9=72 11-=a2
v_cmpx_le_f64  | mask = f64 f64 | writesexec clamp@8- | 6-7,10=33 8-9=73 11-=a3
v_cmpx_gt_f64  | mask = f64 f64 | writesexec clamp@8- | 6-7,10=34 8-9=74 11-=a4
v_cmpx_lg_f64  | mask = f64 f64 | writesexec clamp@8- | 6-7,10=35 8-9=75 11-=a5
v_cmpx_ge_f64  | mask = f64 f64 | writesexec clamp@8- | 6-7,10=36 8-9=76 11-=a6
v_cmpx_o_f64   | mask = f64 f64 | writesexec clamp@8- | 6-7,10=37 8-9=77 11-=a7
v_cmpx_u_f64   | mask = f64 f64 | writesexec clamp@8- | 6-7,10=38 8-9=78 11-=a8
v_cmpx_nge_f64 | mask = f64 f64 | writesexec clamp@8- | 6-7,10=39 8-9=79 11-=a9
v_cmpx_nlg_f64 | mask = f64 f64 | writesexec clamp@8- | 6-7,10=3a 8-9=7a 11-=aa
v_cmpx_ngt_f64 | mask = f64 f64 | writesexec clamp@8- | 6-7,10=3b 8-9=7b 11-=ab
v_cmpx_nle_f64 | mask = f64 f64 | writesexec clamp@8- | 6-7,10=3c 8-9=7c 11-=ac
v_cmpx_neq_f64 | mask = f64 f64 | writesexec clamp@8- | 6-7,10=3d 8-9=7d 11-=ad
v_cmpx_nlt_f64 | mask = f64 f64 | writesexec clamp@8- | 6-7,10=3e 8-9=7e 11-=ae
v_cmpx_t_f64   | mask = f64 f64 | writesexec clamp@8-11 | 6-7,10=3f:v_cmpx_tru_f64 8-9=7f:v_cmpx_tru_f64 11=af
v_cmpx_lt_i16  | mask = b16 b16 | writesexec       | 8-9,11-=b1 10=99
v_cmpx_eq_i16  | mask = b16 b16 | writesexec       | 8-9,11-=b2 10=9a
v_cmpx_le_i16  | mask = b16 b16 | writesexec       | 8-9,11-=b3 10=9b
v_cmpx_gt_i16  | mask = b16 b16 | writesexec       | 8-9,11-=b4 10=9c
v_cmpx_ne_i16  | mask = b16 b16 | writesexec       | 8-9,11-=b5 10=9d
v_cmpx_ge_i16  | mask = b16 b16 | writesexec       | 8-9,11-=b6 10=9e
v_cmpx_lt_u16  | mask = b16 b16 | writesexec       | 8-=b9
v_cmpx_eq_u16  | mask = b16 b16 | writesexec       | 8-=ba
v_cmpx_le_u16  | mask = b16 b16 | writesexec       | 8-=bb
v_cmpx_gt_u16  | mask = b16 b16 | writesexec       | 8-=bc
v_cmpx_ne_u16  | mask = b16 b16 | writesexec       | 8-=bd
v_cmpx_ge_u16  | mask = b16 b16 | writesexec       | 8-=be
v_cmpx_f_i32   | mask = b32 b32 | writesexec       | 6-7,10=90 8-9=d0 11=c0
v_cmpx_lt_i32  | mask = b32 b32 | writesexec       | 6-7,10=91 8-9=d1 11-=c1
v_cmpx_eq_i32  | mask = b32 b32 | writesexec       | 6-7,10=92 8-9=d2 11-=c2
v_cmpx_le_i32  | mask = b32 b32 | writesexec       | 6-7,10=93 8-9=d3 11-=c3
v_cmpx_gt_i32  | mask = b32 b32 | writesexec       | 6-7,10=94 8-9=d4 11-=c4
v_cmpx_ne_i32  | mask = b32 b32 | writesexec       | 6-7,10=95 8-9=d5 11-=c5
v_cmpx_ge_i32  | mask = b32 b32 | writesexec       | 6-7,10=96 8-9=d6 11-=c6
v_cmpx_t_i32   | mask = b32 b32 | writesexec       | 6-7,10=97 8-9=d7 11=c7
v_cmpx_f_u32   | mask = b32 b32 | writesexec       | 6-7,10=d0 8-9=d8 11=c8
v_cmpx_lt_u32  | mask = b32 b32 | writesexec       | 6-7,10=d1 8-9=d9 11-=c9
v_cmpx_eq_u32  | mask = b32 b32 | writesexec       | 6-7,10=d2 8-9=da 11-=ca
v_cmpx_le_u32  | mask = b32 b32 | writesexec       | 6-7,10=d3 8-9=db 11-=cb
v_cmpx_gt_u32  | mask = b32 b32 | writesexec       | 6-7,10=d4 8-9=dc 11-=cc
v_cmpx_ne_u32  | mask = b32 b32 | writesexec       | 6-7,10=d5 8-9=dd 11-=cd
v_cmpx_ge_u32  | mask = b32 b32 | writesexec       | 6-7,10=d6 8-9=de 11-=ce
v_cmpx_t_u32   | mask = b32 b32 | writesexec       | 6-7,10=d7 8-9=df 11=cf
v_cmpx_f_i64   | mask = i64 i64 | writesexec       | 6-7,10=b0 8-9=f0 11=d0
v_cmpx_lt_i64  | mask = i64 i64 | writesexec       | 6-7,10=b1 8-9=f1 11-=d1
v_cmpx_eq_i64  | mask = i64 i64 | writesexec       | 6-7,10=b2 8-9=f2 11-=d2
v_cmpx_le_i64  | mask = i64 i64 | writesexec       | 6-7,10=b3 8-9=f3 11-=d3
v_cmpx_gt_i64  | mask = i64 i64 | writesexec       | 6-7,10=b4 8-9=f4 11-=d4
v_cmpx_ne_i64  | mask = i64 i64 | writesexec       | 6-7,10=b5 8-9=f5 11-=d5
v_cmpx_ge_i64  | mask = i64 i64 | writesexec       | 6-7,10=b6 8-9=f6 11-=d6
v_cmpx_t_i64   | mask = i64 i64 | writesexec       | 6-7,10=b7 8-9=f7 11=d7
v_cmpx_f_u64   | mask = b64 b64 | writesexec       | 6-7,10=f0 8-9=f8 11=d8
v_cmpx_lt_u64  | mask = b64 b64 | writesexec       | 6-7,10=f1 8-9=f9 11-=d9
v_cmpx_eq_u64  | mask = b64 b64 | writesexec       | 6-7,10=f2 8-9=fa 11-=da
v_cmpx_le_u64  | mask = b64 b64 | writesexec       | 6-7,10=f3 8-9=fb 11-=db
v_cmpx_gt_u64  | mask = b64 b64 | writesexec       | 6-7,10=f4 8-9=fc 11-=dc
v_cmpx_ne_u64  | mask = b64 b64 | writesexec       | 6-7,10=f5 8-9=fd 11-=dd
v_cmpx_ge_u64  | mask = b64 b64 | writesexec       | 6-7,10=f6 8-9=fe 11-=de
v_cmpx_t_u64   | mask = b64 b64 | writesexec       | 6-7,10=f7 8-9=ff 11=df
v_cmpx_class_f16 | mask = f16 f16 | writesexec       | 11-=fd
v_cmpx_class_f16 | mask = f16 b32 | writesexec       | 8-9=15 10=9f
v_cmpx_class_f32 | mask = f32 b32 | writesexec       | 6-7,10=98 8-9=11 11-=fe
v_cmpx_class_f64 | mask = f64 b32 | writesexec       | 6-7,10=b8 8-9=13 11-=ff
v_cmp_f_i16    | mask = b16 b16 |                  | 8-9=a0
v_cmp_t_i16    | mask = b16 b16 |                  | 8-9=a7
v_cmp_f_u16    | mask = b16 b16 |                  | 8-9=a8
v_cmp_t_u16    | mask = b16 b16 |                  | 8-9=af
v_cmpx_f_i16   | mask = b16 b16 | writesexec       | 8-9=b0
v_cmpx_t_i16   | mask = b16 b16 | writesexec       | 8-9=b7
v_cmpx_f_u16   | mask = b16 b16 | writesexec       | 8-9=b8
v_cmpx_t_u16   | mask = b16 b16 | writesexec       | 8-9=bf
v_cmps_f_f32   | mask = f32 f32 |                  | 6-7=40
v_cmps_lt_f32  | mask = f32 f32 |                  | 6-7=41
v_cmps_eq_f32  | mask = f32 f32 |                  | 6-7=42
v_cmps_le_f32  | mask = f32 f32 |                  | 6-7=43
v_cmps_gt_f32  | mask = f32 f32 |                  | 6-7=44
v_cmps_lg_f32  | mask = f32 f32 |                  | 6-7=45
v_cmps_ge_f32  | mask = f32 f32 |                  | 6-7=46
v_cmps_o_f32   | mask = f32 f32 |                  | 6-7=47
v_cmps_u_f32   | mask = f32 f32 |                  | 6-7=48
v_cmps_nge_f32 | mask = f32 f32 |                  | 6-7=49
v_cmps_nlg_f32 | mask = f32 f32 |                  | 6-7=4a
v_cmps_ngt_f32 | mask = f32 f32 |                  | 6-7=4b
v_cmps_nle_f32 | mask = f32 f32 |                  | 6-7=4c
v_cmps_neq_f32 | mask = f32 f32 |                  | 6-7=4d
v_cmps_nlt_f32 | mask = f32 f32 |                  | 6-7=4e
v_cmps_tru_f32 | mask = f32 f32 |                  | 6-7=4f
v_cmpsx_f_f32  | mask = f32 f32 | writesexec       | 6-7=50
v_cmpsx_lt_f32 | mask = f32 f32 | writesexec       | 6-7=51
v_cmpsx_eq_f32 | mask = f32 f32 | writesexec       | 6-7=52
v_cmpsx_le_f32 | mask = f32 f32 | writesexec       | 6-7=53
v_cmpsx_gt_f32 | mask = f32 f32 | writesexec       | 6-7=54
v_cmpsx_lg_f32 | mask = f32 f32 | writesexec       | 6-7=55
v_cmpsx_ge_f32 | mask = f32 f32 | writesexec       | 6-7=56
v_cmpsx_o_f32  | mask = f32 f32 | writesexec       | 6-7=57
v_cmpsx_u_f32  | mask = f32 f32 | writesexec       | 6-7=58
v_cmpsx_nge_f32 | mask = f32 f32 | writesexec       | 6-7=59
v_cmpsx_nlg_f32 | mask = f32 f32 | writesexec       | 6-7=5a
v_cmpsx_ngt_f32 | mask = f32 f32 | writesexec       | 6-7=5b
v_cmpsx_nle_f32 | mask = f32 f32 | writesexec       | 6-7=5c
v_cmpsx_neq_f32 | mask = f32 f32 | writesexec       | 6-7=5d
v_cmpsx_nlt_f32 | mask = f32 f32 | writesexec       | 6-7=5e
v_cmpsx_tru_f32 | mask = f32 f32 | writesexec       | 6-7=5f
v_cmps_f_f64   | mask = f64 f64 |                  | 6-7=60
v_cmps_lt_f64  | mask = f64 f64 |                  | 6-7=61
v_cmps_eq_f64  | mask = f64 f64 |                  | 6-7=62
v_cmps_le_f64  | mask = f64 f64 |                  | 6-7=63
v_cmps_gt_f64  | mask = f64 f64 |                  | 6-7=64
v_cmps_lg_f64  | mask = f64 f64 |                  | 6-7=65
v_cmps_ge_f64  | mask = f64 f64 |                  | 6-7=66
v_cmps_o_f64   | mask = f64 f64 |                  | 6-7=67
v_cmps_u_f64   | mask = f64 f64 |                  | 6-7=68
v_cmps_nge_f64 | mask = f64 f64 |                  | 6-7=69
v_cmps_nlg_f64 | mask = f64 f64 |                  | 6-7=6a
v_cmps_ngt_f64 | mask = f64 f64 |                  | 6-7=6b
v_cmps_nle_f64 | mask = f64 f64 |                  | 6-7=6c
v_cmps_neq_f64 | mask = f64 f64 |                  | 6-7=6d
v_cmps_nlt_f64 | mask = f64 f64 |                  | 6-7=6e
v_cmps_tru_f64 | mask = f64 f64 |                  | 6-7=6f
v_cmpsx_f_f64  | mask = f64 f64 | writesexec       | 6-7=70
v_cmpsx_lt_f64 | mask = f64 f64 | writesexec       | 6-7=71
v_cmpsx_eq_f64 | mask = f64 f64 | writesexec       | 6-7=72
v_cmpsx_le_f64 | mask = f64 f64 | writesexec       | 6-7=73
v_cmpsx_gt_f64 | mask = f64 f64 | writesexec       | 6-7=74
v_cmpsx_lg_f64 | mask = f64 f64 | writesexec       | 6-7=75
v_cmpsx_ge_f64 | mask = f64 f64 | writesexec       | 6-7=76
v_cmpsx_o_f64  | mask = f64 f64 | writesexec       | 6-7=77
v_cmpsx_u_f64  | mask = f64 f64 | writesexec       | 6-7=78
v_cmpsx_nge_f64 | mask = f64 f64 | writesexec       | 6-7=79
v_cmpsx_nlg_f64 | mask = f64 f64 | writesexec       | 6-7=7a
v_cmpsx_ngt_f64 | mask = f64 f64 | writesexec       | 6-7=7b
v_cmpsx_nle_f64 | mask = f64 f64 | writesexec       | 6-7=7c
v_cmpsx_neq_f64 | mask = f64 f64 | writesexec       | 6-7=7d
v_cmpsx_nlt_f64 | mask = f64 f64 | writesexec       | 6-7=7e
v_cmpsx_tru_f64 | mask = f64 f64 | writesexec       | 6-7=7f
`;
