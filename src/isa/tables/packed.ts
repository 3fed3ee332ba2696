// Instructions for packed math and matrices. README.md in this folder explains the columns.

export const VOP3P = `
v_pk_mad_i16                 | pb16 = pb16 pb16 pb16     | clamp                        | 9-=0
v_pk_mul_lo_u16              | pb16 = pb16 pb16          | clamp                        | 9-=1
v_pk_add_i16                 | pb16 = pb16 pb16          | clamp                        | 9-=2
v_pk_sub_i16                 | pb16 = pb16 pb16          | clamp                        | 9-=3
v_pk_lshlrev_b16             | pb16 = pb16 pb16          | clamp                        | 9-=4
v_pk_lshrrev_b16             | pb16 = pb16 pb16          | clamp                        | 9-=5
v_pk_ashrrev_i16             | pb16 = pb16 pb16          | clamp                        | 9-=6
v_pk_max_i16                 | pb16 = pb16 pb16          | clamp                        | 9-=7
v_pk_min_i16                 | pb16 = pb16 pb16          | clamp                        | 9-=8
v_pk_mad_u16                 | pb16 = pb16 pb16 pb16     | clamp                        | 9-=9
v_pk_add_u16                 | pb16 = pb16 pb16          | clamp                        | 9-=a
v_pk_sub_u16                 | pb16 = pb16 pb16          | clamp                        | 9-=b
v_pk_max_u16                 | pb16 = pb16 pb16          | clamp                        | 9-=c
v_pk_min_u16                 | pb16 = pb16 pb16          | clamp                        | 9-=d
v_pk_fma_f16                 | pf16 = pf16 pf16 pf16     | clamp                        | 9-=e
v_pk_add_f16                 | pf16 = pf16 pf16          | clamp                        | 9-=f
v_pk_mul_f16                 | pf16 = pf16 pf16          | clamp                        | 9-=10
v_pk_min_f16                 | pf16 = pf16 pf16          | clamp                        | 9-11=11 12=1b:v_pk_min_num_f16
v_pk_max_f16                 | pf16 = pf16 pf16          | clamp                        | 9-11=12 12=1c:v_pk_max_num_f16
v_dot2_f32_f16               | f32 = pf16 pf16 f32       | dot clamp opsel=@94 dpp@11-12 | 906-9=23 1011-1012,103-120=13
v_dot4_i32_iu8               | b32 = b32 b32 b32         | dot clamp opsel=             | 11-=16
v_dot4_u32_u8                | b32 = b32 b32 b32         | dot clamp opsel=             | 906-9=29 1011-1012,103-=17
v_dot8_i32_iu4               | b32 = b32 b32 b32         | dot clamp opsel=             | 11-=18
v_dot8_u32_u4                | b32 = b32 b32 b32         | dot clamp opsel=             | 906-9=2b 1011-1012,103-=19
v_dot2_f32_bf16              | f32 = pbf16 pbf16 f32     | dot clamp opsel=@9 dpp@11-12 | 950,11-120=1a
v_fma_mix_f32                | f32 = f16 f16 f16         | clamp dpp@11- mix            | 904-=20
v_fma_mixlo_f16              | f16 = f16 f16 f16 tied    | clamp dpp@11- mix            | 904-=21
v_fma_mixhi_f16              | f16 = f16 f16 f16 tied    | clamp dpp@11- mix            | 904-=22
v_wmma_f32_16x16x16_f16      | v8/4 = v8 v8 vc.f32x8/4   | matrix opsel=                | 11=40
v_wmma_f32_16x16x16_f16      | v8/4 = v4/2 v4/2 vc.f32x8/4 | matrix opsel=                | 12=40
v_wmma_f32_16x16x16_bf16     | v8/4 = v8 v8 vc.f32x8/4   | matrix opsel=                | 11=41
v_wmma_f32_16x16x16_bf16     | v8/4 = v4/2 v4/2 vc.f32x8/4 | matrix opsel=                | 12=41
v_wmma_f16_16x16x16_f16      | v8/4 = v8 v8 vc.f32x8/4   | matrix                       | 11=42
v_wmma_f16_16x16x16_f16      | v4/2 = v4/2 v4/2 vc.f16x4/2 | matrix opsel=                | 12=42
v_wmma_bf16_16x16x16_bf16    | v8/4 = v8 v8 vc.f32x8/4   | matrix                       | 11=43
v_wmma_bf16_16x16x16_bf16    | v4/2 = v4/2 v4/2 vc.bf16x4/2 | matrix opsel=                | 12=43
v_wmma_i32_16x16x16_iu8      | v8/4 = v4 v4 vc.b32x8/4   | matrix clamp opsel=          | 11=44
v_wmma_i32_16x16x16_iu8      | v8/4 = v2/1 v2/1 vc.b32x8/4 | matrix clamp neg=01 neghi= opsel= | 12=44
v_wmma_i32_16x16x16_iu4      | v8/4 = v2 v2 vc.b32x8/4   | matrix clamp opsel=          | 11=45
v_wmma_i32_16x16x16_iu4      | v8/4 = v1 v1 vc.b32x8/4   | matrix clamp neg=01 neghi= opsel= | 12=45
v_pk_fma_bf16                | pbf16 = pbf16 pbf16 pbf16 | clamp                        | 1250=11
v_pk_add_max_i16             | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=14
v_pk_add_max_u16             | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=15
v_pk_minimum_f16             | pf16 = pf16 pf16          | clamp                        | 12=1d
v_pk_maximum_f16             | pf16 = pf16 pf16          | clamp                        | 12=1e
v_pk_fma_f32                 | pf32 = pf32 pf32 pf32     | clamp                        | 90a-9=30 1250=1f
v_pk_add_bf16                | pbf16 = pbf16 pbf16       | clamp                        | 1250=23
v_pk_mul_f32                 | pf32 = pf32 pf32          | clamp                        | 90a-9=31 1250=28
v_pk_add_f32                 | pf32 = pf32 pf32          | clamp                        | 90a-9=32 1250=29
v_pk_mul_bf16                | pbf16 = pbf16 pbf16       | clamp                        | 1250=2a
v_pk_min_num_bf16            | pbf16 = pbf16 pbf16       | clamp                        | 1250=2b
v_pk_max_num_bf16            | pbf16 = pbf16 pbf16       | clamp                        | 1250=2c
v_pk_add_min_i16             | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=2d
v_pk_add_min_u16             | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=2e
v_pk_max3_i16                | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=2f
v_pk_max3_u16                | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=30
v_pk_min3_i16                | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=31
v_pk_min3_u16                | pb16 = pb16 pb16 pb16     | clamp neg=                   | 1250=32
v_wmma_f32_16x16x128_f8f6f4  | v8 = v0 v0 vc.f32x8       | matrix neg=2 opsel= formats  | 1250=33
v_wmma_scale16_f32_16x16x128_f8f6f4 | v8 = v0 v0 vc.f32x8 svc.b64 svc.b64 | matrix neg=2 opsel= formats prefix=3a scales | 1250=33
v_wmma_scale_f32_16x16x128_f8f6f4 | v8 = v0 v0 vc.f32x8 svc.b32 svc.b32 | matrix neg=2 opsel= formats prefix=35 scales | 1250=33
v_wmma_ld_scale_paired_b32   | = svc.b32 svc.b32         | neg= opsel= scales           | 1250=35
v_pk_minimum3_f16            | pf16 = pf16 pf16 pf16     | clamp                        | 950=1b 1250=36
v_pk_maximum3_f16            | pf16 = pf16 pf16 pf16     | clamp                        | 950=1c 1250=37
v_pk_min3_num_f16            | pf16 = pf16 pf16 pf16     | clamp                        | 1250=38
v_pk_max3_num_f16            | pf16 = pf16 pf16 pf16     | clamp                        | 1250=39
v_wmma_ld_scale16_paired_b64 | = svc.b64 svc.b64         | neg= opsel= scales           | 1250=3a
v_fma_mix_f32_bf16           | f32 = bf16 bf16 bf16      | clamp dpp mix                | 1250=3d
v_fma_mixlo_bf16             | bf16 = bf16 bf16 bf16 tied | clamp dpp mix                | 1250=3e
v_fma_mixhi_bf16             | bf16 = bf16 bf16 bf16 tied | clamp dpp mix                | 1250=3f
v_wmma_f32_16x16x16_fp8_fp8  | v8/4 = v2/1 v2/1 vc.f32x8/4 | matrix neg=2 opsel=          | 12=46
v_wmma_f32_16x16x16_fp8_bf8  | v8/4 = v2/1 v2/1 vc.f32x8/4 | matrix neg=2 opsel=          | 12=47
v_wmma_f32_16x16x16_bf8_fp8  | v8/4 = v2/1 v2/1 vc.f32x8/4 | matrix neg=2 opsel=          | 12=48
v_wmma_f32_16x16x16_bf8_bf8  | v8/4 = v2/1 v2/1 vc.f32x8/4 | matrix neg=2 opsel=          | 12=49
v_wmma_i32_16x16x32_iu4      | v8/4 = v2/1 v2/1 vc.b32x8/4 | matrix clamp neg=01 neghi= opsel= | 12=4a
v_swmmac_f32_16x16x32_f16    | v8/4 = v4/2 v8/4 v1 tied  | matrix neg=01 opsel= index_key | 12=50
v_swmmac_f32_16x16x32_bf16   | v8/4 = v4/2 v8/4 v1 tied  | matrix neg=01 opsel= index_key | 12=51
v_swmmac_f16_16x16x32_f16    | v4/2 = v4/2 v8/4 v1 tied  | matrix neg=01 opsel= index_key | 12=52
v_swmmac_bf16_16x16x32_bf16  | v4/2 = v4/2 v8/4 v1 tied  | matrix neg=01 opsel= index_key | 12=53
v_swmmac_i32_16x16x32_iu8    | v8/4 = v2/1 v4/2 v1 tied  | matrix clamp neg=01 neghi= opsel= index_key | 12=54
v_swmmac_i32_16x16x32_iu4    | v8/4 = v1 v2/1 v1 tied    | matrix clamp neg=01 neghi= opsel= index_key | 12=55
v_swmmac_i32_16x16x64_iu4    | v8/4 = v2/1 v4/2 v1 tied  | matrix clamp neg=01 neghi= opsel= index_key | 12=56
v_swmmac_f32_16x16x32_fp8_fp8 | v8/4 = v2/1 v4/2 v1 tied  | matrix neg= opsel= index_key | 12=57
v_swmmac_f32_16x16x32_fp8_bf8 | v8/4 = v2/1 v4/2 v1 tied  | matrix neg= opsel= index_key | 12=58
v_swmmac_f32_16x16x32_bf8_fp8 | v8/4 = v2/1 v4/2 v1 tied  | matrix neg= opsel= index_key | 12=59
v_swmmac_f32_16x16x32_bf8_bf8 | v8/4 = v2/1 v4/2 v1 tied  | matrix neg= opsel= index_key | 12=5a
v_wmma_f32_16x16x4_f32       | v8 = v2 v2 vc.f32x8       | matrix neghi=2 opsel= reuse  | 1250=5d
v_wmma_f32_16x16x32_f16      | v8 = v8 v8 vc.f32x8       | matrix opsel= reuse          | 1250=60
v_wmma_f16_16x16x32_f16      | v4 = v8 v8 vc.f16x4       | matrix opsel= reuse          | 1250=61
v_wmma_f32_16x16x32_bf16     | v8 = v8 v8 vc.f32x8       | matrix opsel= reuse          | 1250=62
v_wmma_bf16_16x16x32_bf16    | v4 = v8 v8 vc.bf16x4      | matrix opsel= reuse          | 1250=63
v_wmma_bf16f32_16x16x32_bf16 | v4 = v8 v8 vc.f32x8       | matrix opsel= reuse          | 1250=64
v_swmmac_f32_16x16x64_f16    | v8 = v8 v16 v1 tied       | matrix neg=01 opsel= index_key reuse | 1250=65
v_swmmac_f32_16x16x64_bf16   | v8 = v8 v16 v1 tied       | matrix neg=01 opsel= index_key reuse | 1250=66
v_swmmac_f16_16x16x64_f16    | v4 = v8 v16 v1 tied       | matrix neg=01 opsel= index_key reuse | 1250=67
v_swmmac_bf16_16x16x64_bf16  | v4 = v8 v16 v1 tied       | matrix neg=01 opsel= index_key reuse | 1250=68
v_swmmac_bf16f32_16x16x64_bf16 | v8 = v8 v16 v1 tied       | matrix neg=01 opsel= index_key reuse | 1250=69
v_wmma_f32_16x16x64_fp8_fp8  | v8 = v8 v8 vc.f32x8       | matrix neg=2 opsel= reuse    | 1250=6a
v_wmma_f32_16x16x64_fp8_bf8  | v8 = v8 v8 vc.f32x8       | matrix neg=2 opsel= reuse    | 1250=6b
v_wmma_f32_16x16x64_bf8_fp8  | v8 = v8 v8 vc.f32x8       | matrix neg=2 opsel= reuse    | 1250=6c
v_wmma_f32_16x16x64_bf8_bf8  | v8 = v8 v8 vc.f32x8       | matrix neg=2 opsel= reuse    | 1250=6d
v_wmma_f16_16x16x64_fp8_fp8  | v4 = v8 v8 vc.f16x4       | matrix neg=2 opsel= reuse    | 1250=6e
v_wmma_f16_16x16x64_fp8_bf8  | v4 = v8 v8 vc.f16x4       | matrix neg=2 opsel= reuse    | 1250=6f
v_wmma_f16_16x16x64_bf8_fp8  | v4 = v8 v8 vc.f16x4       | matrix neg=2 opsel= reuse    | 1250=70
v_wmma_f16_16x16x64_bf8_bf8  | v4 = v8 v8 vc.f16x4       | matrix neg=2 opsel= reuse    | 1250=71
v_wmma_i32_16x16x64_iu8      | v8 = v8 v8 vc.b32x8       | matrix clamp neg=01 neghi= opsel= reuse | 1250=72
v_swmmac_f32_16x16x128_fp8_fp8 | v8 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=73
v_swmmac_f32_16x16x128_fp8_bf8 | v8 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=74
v_swmmac_f32_16x16x128_bf8_fp8 | v8 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=75
v_swmmac_f32_16x16x128_bf8_bf8 | v8 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=76
v_swmmac_f16_16x16x128_fp8_fp8 | v4 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=77
v_swmmac_f16_16x16x128_fp8_bf8 | v4 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=78
v_swmmac_f16_16x16x128_bf8_fp8 | v4 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=79
v_swmmac_f16_16x16x128_bf8_bf8 | v4 = v8 v16 v2 tied       | matrix neg= opsel= index_key reuse | 1250=7a
v_swmmac_i32_16x16x128_iu8   | v8 = v8 v16 v2 tied       | matrix clamp neg=01 neghi= opsel= index_key reuse | 1250=7b
v_wmma_f32_16x16x128_fp8_fp8 | v8 = v16 v16 vc.f32x8     | matrix neg=2 opsel= reuse    | 1250=80
v_wmma_f32_16x16x128_fp8_bf8 | v8 = v16 v16 vc.f32x8     | matrix neg=2 opsel= reuse    | 1250=81
v_wmma_f32_16x16x128_bf8_fp8 | v8 = v16 v16 vc.f32x8     | matrix neg=2 opsel= reuse    | 1250=82
v_wmma_f32_16x16x128_bf8_bf8 | v8 = v16 v16 vc.f32x8     | matrix neg=2 opsel= reuse    | 1250=83
v_wmma_f16_16x16x128_fp8_fp8 | v4 = v16 v16 vc.f16x4     | matrix neg=2 opsel= reuse    | 1250=84
v_wmma_f16_16x16x128_fp8_bf8 | v4 = v16 v16 vc.f16x4     | matrix neg=2 opsel= reuse    | 1250=85
v_wmma_f16_16x16x128_bf8_fp8 | v4 = v16 v16 vc.f16x4     | matrix neg=2 opsel= reuse    | 1250=86
v_wmma_f16_16x16x128_bf8_bf8 | v4 = v16 v16 vc.f16x4     | matrix neg=2 opsel= reuse    | 1250=87
v_wmma_f32_32x16x128_f4      | v16 = v16 v8 vc.b32x16    | matrix neg=2 opsel=          | 1250=88
v_wmma_scale16_f32_32x16x128_f4 | v16 = v16 v8 vc.f32x16 svc.b64 svc.b64 | matrix neg=2 opsel= prefix=3a scales | 1250=88
v_wmma_scale_f32_32x16x128_f4 | v16 = v16 v8 vc.f32x16 svc.b32 svc.b32 | matrix neg=2 opsel= prefix=35 scales | 1250=88
v_dot4_f32_fp8_bf8           | f32 = b32 b32 f32         | dot neg=2 opsel= dpp         | 120=24
v_dot4_f32_bf8_fp8           | f32 = b32 b32 f32         | dot neg=2 opsel= dpp         | 120=25
v_dot4_f32_fp8_fp8           | f32 = b32 b32 f32         | dot neg=2 opsel= dpp         | 120=26
v_dot4_f32_bf8_bf8           | f32 = b32 b32 f32         | dot neg=2 opsel= dpp         | 120=27
v_dot2_i32_i16               | b32 = pb16 pb16 b32       | dot clamp opsel=@94          | 906-9=26 1011-1012,103=14
v_dot2_u32_u16               | b32 = pb16 pb16 b32       | dot clamp opsel=@94          | 906-9=27 1011-1012,103=15
v_dot4_i32_i8                | b32 = b32 b32 b32         | dot clamp opsel=             | 906-9=28 1011-1012,103=16
v_dot8_i32_i4                | b32 = b32 b32 b32         | dot clamp opsel=             | 906-9=2a 1011-1012,103=18
v_mfma_ld_scale_b32          | = vc.b32 vc.b32           | neg= selectsbytes            | 950=2c
v_mfma_f32_16x16x128_f8f6f4  | va4 = va0 va0 vac.f32x4   | matrix blgp formats          | 950=2d
v_mfma_scale_f32_16x16x128_f8f6f4 | va4 = va0 va0 vac.f32x4 vc.b32 vc.b32 | matrix blgp formats prefix=2c selectsbytes | 950=2d
v_mfma_f32_32x32x64_f8f6f4   | va16 = va0 va0 vac.f32x16 | matrix blgp formats          | 950=2e
v_mfma_scale_f32_32x32x64_f8f6f4 | va16 = va0 va0 vac.f32x16 vc.b32 vc.b32 | matrix blgp formats prefix=2c selectsbytes | 950=2e
v_pk_mov_b32                 | pf32 = pf32 pf32          | clamp                        | 90a-9=33
v_mfma_f32_16x16x32_bf16     | va4 = va4 va4 vac.f32x4   | matrix blgp                  | 950=35
v_mfma_i32_16x16x64_i8       | va4 = va4 va4 vac.f32x4   | matrix blgp                  | 950=36
v_mfma_f32_32x32x16_bf16     | va16 = va4 va4 vac.f32x16 | matrix blgp                  | 950=37
v_mfma_i32_32x32x32_i8       | va16 = va4 va4 vac.b32x16 | matrix blgp                  | 950=38
v_smfmac_f32_16x16x64_bf16   | va4 = va4 va8 v1 tied     | matrix                       | 950=39
v_smfmac_i32_16x16x128_i8    | va4 = va4 va8 v1 tied     | matrix                       | 950=3a
v_smfmac_f32_16x16x128_bf8_bf8 | va4 = va4 va8 v1 tied     | matrix                       | 950=3b
v_smfmac_f32_16x16x128_bf8_fp8 | va4 = va4 va8 v1 tied     | matrix                       | 950=3c
v_smfmac_f32_16x16x128_fp8_bf8 | va4 = va4 va8 v1 tied     | matrix                       | 950=3d
v_mfma_f32_32x32x1_2b_f32    | va32 = va1 va1 vac.f32x32 | matrix blgp                  | 90a=40:v_mfma_f32_32x32x1f32 94=40
v_mfma_f32_32x32x1_2b_f32    | a32 = va1 va1 a32         | matrix blgp                  | 908=40:v_mfma_f32_32x32x1f32
v_mfma_f32_16x16x1_4b_f32    | va16 = va1 va1 vac.f32x16 | matrix blgp                  | 90a=41:v_mfma_f32_16x16x1f32 94=41
v_mfma_f32_16x16x1_4b_f32    | a16 = va1 va1 a16         | matrix blgp                  | 908=41:v_mfma_f32_16x16x1f32
v_mfma_f32_4x4x1_16b_f32     | va4 = va1 va1 vac.f32x4   | matrix blgp                  | 90a=42:v_mfma_f32_4x4x1f32 94=42
v_mfma_f32_4x4x1_16b_f32     | a4 = va1 va1 a4           | matrix blgp                  | 908=42:v_mfma_f32_4x4x1f32
v_smfmac_f32_16x16x128_fp8_fp8 | va4 = va4 va8 v1 tied     | matrix                       | 950=43
v_mfma_f32_32x32x2_f32       | va16 = va1 va1 vac.f32x16 | matrix blgp                  | 90a=44:v_mfma_f32_32x32x2f32 94=44
v_mfma_f32_32x32x2_f32       | a16 = va1 va1 a16         | matrix blgp                  | 908=44:v_mfma_f32_32x32x2f32
v_mfma_f32_16x16x4_f32       | va4 = va1 va1 vac.f32x4   | matrix blgp                  | 90a=45:v_mfma_f32_16x16x4f32 94=45
v_mfma_f32_16x16x4_f32       | a4 = va1 va1 a4           | matrix blgp                  | 908=45:v_mfma_f32_16x16x4f32
v_smfmac_f32_32x32x32_bf16   | va16 = va4 va8 v1 tied    | matrix                       | 950=46
v_smfmac_i32_32x32x64_i8     | va16 = va4 va8 v1 tied    | matrix                       | 950=47
v_mfma_f32_32x32x4_2b_f16    | va32 = va2 va2 vac.b32x32 | matrix blgp                  | 90a=48:v_mfma_f32_32x32x4f16 94=48
v_mfma_f32_32x32x4_2b_f16    | a32 = va2 va2 a32         | matrix blgp                  | 908=48:v_mfma_f32_32x32x4f16
v_mfma_f32_16x16x4_4b_f16    | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 90a=49:v_mfma_f32_16x16x4f16 94=49
v_mfma_f32_16x16x4_4b_f16    | a16 = va2 va2 a16         | matrix blgp                  | 908=49:v_mfma_f32_16x16x4f16
v_mfma_f32_4x4x4_16b_f16     | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 90a=4a:v_mfma_f32_4x4x4f16 94=4a
v_mfma_f32_4x4x4_16b_f16     | a4 = va2 va2 a4           | matrix blgp                  | 908=4a:v_mfma_f32_4x4x4f16
v_smfmac_f32_32x32x64_bf8_bf8 | va16 = va4 va8 v1 tied    | matrix                       | 950=4b
v_mfma_f32_32x32x8_f16       | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 90a=4c:v_mfma_f32_32x32x8f16 94=4c
v_mfma_f32_32x32x8_f16       | a16 = va2 va2 a16         | matrix blgp                  | 908=4c:v_mfma_f32_32x32x8f16
v_mfma_f32_16x16x16_f16      | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 90a=4d:v_mfma_f32_16x16x16f16 94=4d
v_mfma_f32_16x16x16_f16      | a4 = va2 va2 a4           | matrix blgp                  | 908=4d:v_mfma_f32_16x16x16f16
v_smfmac_f32_32x32x64_bf8_fp8 | va16 = va4 va8 v1 tied    | matrix                       | 950=4e
v_smfmac_f32_32x32x64_fp8_bf8 | va16 = va4 va8 v1 tied    | matrix                       | 950=4f
v_mfma_i32_32x32x4_2b_i8     | va32 = va1 va1 vac.b32x32 | matrix blgp                  | 90a=50:v_mfma_i32_32x32x4i8 94=50
v_mfma_i32_32x32x4_2b_i8     | a32 = va1 va1 a32         | matrix blgp                  | 908=50:v_mfma_i32_32x32x4i8
v_mfma_i32_16x16x4_4b_i8     | va16 = va1 va1 vac.b32x16 | matrix blgp                  | 90a=51:v_mfma_i32_16x16x4i8 94=51
v_mfma_i32_16x16x4_4b_i8     | a16 = va1 va1 a16         | matrix blgp                  | 908=51:v_mfma_i32_16x16x4i8
v_mfma_i32_4x4x4_16b_i8      | va4 = va1 va1 vac.b32x4   | matrix blgp                  | 90a=52:v_mfma_i32_4x4x4i8 94=52
v_mfma_i32_4x4x4_16b_i8      | a4 = va1 va1 a4           | matrix blgp                  | 908=52:v_mfma_i32_4x4x4i8
v_smfmac_f32_32x32x64_fp8_fp8 | va16 = va4 va8 v1 tied    | matrix                       | 950=53
v_mfma_f32_16x16x32_f16      | va4 = va4 va4 vac.f32x4   | matrix blgp                  | 950=54
v_mfma_f32_32x32x16_f16      | va16 = va4 va4 vac.f32x16 | matrix blgp                  | 950=55
v_mfma_i32_32x32x16_i8       | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 94=56
v_mfma_i32_16x16x32_i8       | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 94=57
v_accvgpr_read_b32           | b32 = a.b32               | neg= opsel=                  | 908-9=58
v_accvgpr_write_b32          | a.b32 = svc.b32           | neg= opsel=                  | 90a-9=59
v_accvgpr_write_b32          | a.b32 = vc.b32            | neg= opsel=                  | 908=59
v_smfmac_f32_16x16x64_f16    | va4 = va4 va8 v1 tied     | matrix                       | 950=5a
v_smfmac_f32_32x32x32_f16    | va16 = va4 va8 v1 tied    | matrix                       | 950=5b
v_mfma_f32_32x32x4_2b_bf16   | va32 = va2 va2 vac.b32x32 | matrix blgp                  | 90a=63:v_mfma_f32_32x32x4bf16_1k 94=5d
v_mfma_f32_16x16x4_4b_bf16   | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 90a=64:v_mfma_f32_16x16x4bf16_1k 94=5e
v_mfma_f32_4x4x4_16b_bf16    | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 90a=65:v_mfma_f32_4x4x4bf16_1k 94=5f
v_mfma_f32_32x32x8_bf16      | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 90a=66:v_mfma_f32_32x32x8bf16_1k 94=60
v_mfma_f32_16x16x16_bf16     | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 90a=67:v_mfma_f32_16x16x16bf16_1k 94=61
v_smfmac_f32_16x16x32_f16    | va4 = va2 va4 v1 tied     | matrix                       | 94=62
v_smfmac_f32_32x32x16_f16    | va16 = va2 va4 v1 tied    | matrix                       | 94=64
v_smfmac_f32_16x16x32_bf16   | va4 = va2 va4 v1 tied     | matrix                       | 94=66
v_smfmac_f32_32x32x16_bf16   | va16 = va2 va4 v1 tied    | matrix                       | 94=68
v_smfmac_i32_16x16x64_i8     | va4 = va2 va4 v1 tied     | matrix                       | 94=6a
v_smfmac_i32_32x32x32_i8     | va16 = va2 va4 v1 tied    | matrix                       | 94=6c
v_mfma_f64_16x16x4_f64       | va8 = va2 va2 vac.f64x8   | matrix blgp@90a negate@94    | 90a=6e:v_mfma_f64_16x16x4f64 94=6e
v_mfma_f64_4x4x4_4b_f64      | va2 = va2 va2 vac.f64x2   | matrix blgp@90a negate@94    | 90a=6f:v_mfma_f64_4x4x4f64 94=6f
v_mfma_f32_16x16x32_bf8_bf8  | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 942-9=70
v_mfma_f32_16x16x32_bf8_fp8  | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 942-9=71
v_mfma_f32_16x16x32_fp8_bf8  | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 942-9=72
v_mfma_f32_16x16x32_fp8_fp8  | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 942-9=73
v_mfma_f32_32x32x16_bf8_bf8  | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 942-9=74
v_mfma_f32_32x32x16_bf8_fp8  | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 942-9=75
v_mfma_f32_32x32x16_fp8_bf8  | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 942-9=76
v_mfma_f32_32x32x16_fp8_fp8  | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 942-9=77
v_smfmac_f32_16x16x64_bf8_bf8 | va4 = va2 va4 v1 tied     | matrix                       | 942-9=78
v_smfmac_f32_16x16x64_bf8_fp8 | va4 = va2 va4 v1 tied     | matrix                       | 942-9=79
v_smfmac_f32_16x16x64_fp8_bf8 | va4 = va2 va4 v1 tied     | matrix                       | 942-9=7a
v_smfmac_f32_16x16x64_fp8_fp8 | va4 = va2 va4 v1 tied     | matrix                       | 942-9=7b
v_smfmac_f32_32x32x32_bf8_bf8 | va16 = va2 va4 v1 tied    | matrix                       | 942-9=7c
v_smfmac_f32_32x32x32_bf8_fp8 | va16 = va2 va4 v1 tied    | matrix                       | 942-9=7d
v_smfmac_f32_32x32x32_fp8_bf8 | va16 = va2 va4 v1 tied    | matrix                       | 942-9=7e
v_smfmac_f32_32x32x32_fp8_fp8 | va16 = va2 va4 v1 tied    | matrix                       | 942-9=7f
v_mfma_f32_16x16x8_xf32      | va4 = va2 va2 vac.b32x4   | matrix blgp                  | 942=3e
v_mfma_f32_32x32x4_xf32      | va16 = va2 va2 vac.b32x16 | matrix blgp                  | 942=3f
v_mfma_i32_32x32x8i8         | va16 = va1 va1 vac.b32x16 | matrix blgp                  | 90a=54
v_mfma_i32_32x32x8i8         | a16 = va1 va1 a16         | matrix blgp                  | 908=54
v_mfma_i32_16x16x16i8        | va4 = va1 va1 vac.b32x4   | matrix blgp                  | 90a=55
v_mfma_i32_16x16x16i8        | a4 = va1 va1 a4           | matrix blgp                  | 908=55
v_mfma_f32_32x32x2bf16       | va32 = va1 va1 vac.b32x32 | matrix blgp                  | 90a=68
v_mfma_f32_32x32x2bf16       | a32 = va1 va1 a32         | matrix blgp                  | 908=68
v_mfma_f32_16x16x2bf16       | va16 = va1 va1 vac.b32x16 | matrix blgp                  | 90a=69
v_mfma_f32_16x16x2bf16       | a16 = va1 va1 a16         | matrix blgp                  | 908=69
v_mfma_f32_4x4x2bf16         | va4 = va1 va1 vac.b32x4   | matrix blgp                  | 90a=6b
v_mfma_f32_4x4x2bf16         | a4 = va1 va1 a4           | matrix blgp                  | 908=6b
v_mfma_f32_32x32x4bf16       | va16 = va1 va1 vac.b32x16 | matrix blgp                  | 90a=6c
v_mfma_f32_32x32x4bf16       | a16 = va1 va1 a16         | matrix blgp                  | 908=6c
v_mfma_f32_16x16x8bf16       | va4 = va1 va1 vac.b32x4   | matrix blgp                  | 90a=6d
v_mfma_f32_16x16x8bf16       | a4 = va1 va1 a4           | matrix blgp                  | 908=6d
v_mad_mix_f32                | f32 = f16 f16 f16         | clamp mix                    | 900-90c=20
v_mad_mixlo_f16              | f16 = f16 f16 f16 tied    | clamp mix                    | 900-90c=21
v_mad_mixhi_f16              | f16 = f16 f16 f16 tied    | clamp mix                    | 900-90c=22
`;
