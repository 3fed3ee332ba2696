// Instructions for images. README.md in this folder explains the columns.

export const IMAGE = `
image_load             | v0 = s8      | load         | 6-90a,10-120=0
image_load_mip         | v0 = s8      | load         | 6-90a,10-120=1
image_load_pck         | v0 = s8      | load nod16   | 6-90a,10-120=2
image_load_pck_sgn     | v0 = s8      | load nod16   | 6-90a,10-120=3
image_load_mip_pck     | v0 = s8      | load nod16   | 6-90a,10-120=4
image_load_mip_pck_sgn | v0 = s8      | load nod16   | 6-90a,10-120=5
image_store            | = s8 - v0    | store        | 6-90a,10=8 11-120=6
image_store_mip        | = s8 - v0    | store        | 6-90a,10=9 11-120=7
image_store_pck        | = s8 - v0    | store nod16  | 6-90a,10=a 11-120=8
image_store_mip_pck    | = s8 - v0    | store nod16  | 6-90a,10=b 11-120=9
image_atomic_swap      | v0 = s8 - v0 | atomic nod16 | 6-7,10=f 8-90a=10 11-120=a
image_atomic_cmpswap   | v0 = s8 - v0 | atomic nod16 | 6-7,10=10 8-90a=11 11-120=b
image_atomic_add       | v0 = s8 - v0 | atomic nod16 | 6-7,10=11 8-90a=12 11=c 120=c:image_atomic_add_uint
image_atomic_sub       | v0 = s8 - v0 | atomic nod16 | 6-7,10=12 8-90a=13 11=d 120=d:image_atomic_sub_uint
image_atomic_smin      | v0 = s8 - v0 | atomic nod16 | 6-90a,10=14 11=e 120=e:image_atomic_min_int
image_atomic_umin      | v0 = s8 - v0 | atomic nod16 | 6-90a,10=15 11=f 120=f:image_atomic_min_uint
image_atomic_smax      | v0 = s8 - v0 | atomic nod16 | 6-90a,10=16 11=10 120=10:image_atomic_max_int
image_atomic_umax      | v0 = s8 - v0 | atomic nod16 | 6-90a,10=17 11=11 120=11:image_atomic_max_uint
image_atomic_and       | v0 = s8 - v0 | atomic nod16 | 6-90a,10=18 11-120=12
image_atomic_or        | v0 = s8 - v0 | atomic nod16 | 6-90a,10=19 11-120=13
image_atomic_xor       | v0 = s8 - v0 | atomic nod16 | 6-90a,10=1a 11-120=14
image_atomic_inc       | v0 = s8 - v0 | atomic nod16 | 6-90a,10=1b 11=15 120=15:image_atomic_inc_uint
image_atomic_dec       | v0 = s8 - v0 | atomic nod16 | 6-90a,10=1c 11=16 120=16:image_atomic_dec_uint
image_get_resinfo      | v0 = s8      | load nod16   | 6-90a,10=e 11-120=17
image_msaa_load        | v0 = s8      | load gather@11-12 msaa vsample@12 | 1013-10=80 11-120=18
image_bvh_intersect_ray | v4 = s4      | load ray=11333 | 1013-10=e6 11-120=19
image_bvh64_intersect_ray | v4 = s4      | load ray=21333 | 1013-10=e7 11-120=1a
image_sample           | v0 = s8 s4   | load         | 6-90a,10=20 11-120=1b
image_sample_d         | v0 = s8 s4   | load         | 6-908,10=22 11-120=1c
image_sample_l         | v0 = s8 s4   | load         | 6-908,10=24 11-120=1d
image_sample_b         | v0 = s8 s4   | load         | 6-908,10=25 11-120=1e
image_sample_lz        | v0 = s8 s4   | load         | 6-908,10=27 11-120=1f
image_sample_c         | v0 = s8 s4   | load         | 6-908,10=28 11-120=20
image_sample_c_d       | v0 = s8 s4   | load         | 6-908,10=2a 11-120=21
image_sample_c_l       | v0 = s8 s4   | load         | 6-908,10=2c 11-120=22
image_sample_c_b       | v0 = s8 s4   | load         | 6-908,10=2d 11-120=23
image_sample_c_lz      | v0 = s8 s4   | load         | 6-908,10=2f 11-120=24
image_sample_o         | v0 = s8 s4   | load         | 6-908,10=30 11-120=25
image_sample_d_o       | v0 = s8 s4   | load         | 6-908,10=32 11-120=26
image_sample_l_o       | v0 = s8 s4   | load         | 6-908,10=34 11-120=27
image_sample_b_o       | v0 = s8 s4   | load         | 6-908,10=35 11-120=28
image_sample_lz_o      | v0 = s8 s4   | load         | 6-908,10=37 11-120=29
image_sample_c_o       | v0 = s8 s4   | load         | 6-908,10=38 11-120=2a
image_sample_c_d_o     | v0 = s8 s4   | load         | 6-908,10=3a 11-120=2b
image_sample_c_l_o     | v0 = s8 s4   | load         | 6-908,10=3c 11-120=2c
image_sample_c_b_o     | v0 = s8 s4   | load         | 6-908,10=3d 11-120=2d
image_sample_c_lz_o    | v0 = s8 s4   | load         | 6-908,10=3f 11-120=2e
image_gather4          | v0 = s8 s4   | load gather  | 6-908,10=40 11-120=2f
image_gather4_l        | v0 = s8 s4   | load gather  | 6-908,10=44 11-120=30
image_gather4_b        | v0 = s8 s4   | load gather  | 6-908,10=45 11-120=31
image_gather4_lz       | v0 = s8 s4   | load gather  | 6-908,10=47 11-120=32
image_gather4_c        | v0 = s8 s4   | load gather  | 6-908,10=48 11-120=33
image_gather4_c_lz     | v0 = s8 s4   | load gather  | 6-908,10=4f 11-120=34
image_gather4_o        | v0 = s8 s4   | load gather  | 6-908,10=50 11-120=35
image_gather4_lz_o     | v0 = s8 s4   | load gather  | 6-908,10=57 11-120=36
image_gather4_c_lz_o   | v0 = s8 s4   | load gather  | 6-908,10=5f 11-120=37
image_get_lod          | v0 = s8 s4   | load nod16   | 6-908,10=60 11-120=38
image_sample_d_g16     | v0 = s8 s4   | load         | 10=a2 11-120=39
image_sample_c_d_g16   | v0 = s8 s4   | load         | 10=aa 11-120=3a
image_sample_d_o_g16   | v0 = s8 s4   | load         | 10=b2 11-120=3b
image_sample_c_d_o_g16 | v0 = s8 s4   | load         | 10=ba 11-120=3c
image_sample_cl        | v0 = s8 s4   | load         | 6-908,10=21 11-120=40
image_sample_d_cl      | v0 = s8 s4   | load         | 6-908,10=23 11-120=41
image_sample_b_cl      | v0 = s8 s4   | load         | 6-908,10=26 11-120=42
image_sample_c_cl      | v0 = s8 s4   | load         | 6-908,10=29 11-120=43
image_sample_c_d_cl    | v0 = s8 s4   | load         | 6-908,10=2b 11-120=44
image_sample_c_b_cl    | v0 = s8 s4   | load         | 6-908,10=2e 11-120=45
image_sample_cl_o      | v0 = s8 s4   | load         | 6-908,10=31 11-120=46
image_sample_d_cl_o    | v0 = s8 s4   | load         | 6-908,10=33 11-120=47
image_sample_b_cl_o    | v0 = s8 s4   | load         | 6-908,10=36 11-120=48
image_sample_c_cl_o    | v0 = s8 s4   | load         | 6-908,10=39 11-120=49
image_sample_c_d_cl_o  | v0 = s8 s4   | load         | 6-908,10=3b 11-120=4a
image_sample_c_b_cl_o  | v0 = s8 s4   | load         | 6-908,10=3e 11-120=4b
image_sample_c_d_cl_g16 | v0 = s8 s4   | load         | 10=ab 11-120=54
image_sample_d_cl_o_g16 | v0 = s8 s4   | load         | 10=b3 11-120=55
image_sample_c_d_cl_o_g16 | v0 = s8 s4   | load         | 10=bb 11-120=56
image_sample_d_cl_g16  | v0 = s8 s4   | load         | 10=a3 11-120=5f
image_gather4_cl       | v0 = s8 s4   | load gather  | 6-908,10=41 11-120=60
image_gather4_b_cl     | v0 = s8 s4   | load gather  | 6-908,10=46 11-120=61
image_gather4_c_cl     | v0 = s8 s4   | load gather  | 6-908,10=49 11-120=62
image_gather4_c_l      | v0 = s8 s4   | load gather  | 6-908,10=4c 11-120=63
image_gather4_c_b      | v0 = s8 s4   | load gather  | 6-908,10=4d 11-120=64
image_gather4_c_b_cl   | v0 = s8 s4   | load gather  | 6-908,10=4e 11-120=65
image_gather4h         | v0 = s8 s4   | load gather  | 9-908=42 10=61 11-120=90
tensor_load_to_lds     | = s4 s8 s4 s4 | load tensor  | 1250=c4
tensor_store_from_lds  | = s4 s8 s4 s4 | store tensor | 1250=c5
image_bvh_dual_intersect_ray | v10 = s4     | load ray=22332 | 120=80
image_bvh8_intersect_ray | v10 = s4     | load ray=22331 | 120=81
image_atomic_add_flt   | v0 = s8 - v0 | atomic nod16 | 120=83
image_atomic_min_flt   | v0 = s8 - v0 | atomic nod16 | 6-7,10=1e:image_atomic_fmin 120=84
image_atomic_max_flt   | v0 = s8 - v0 | atomic nod16 | 6-7,10=1f:image_atomic_fmax 120=85
image_atomic_pk_add_f16 | v0 = s8 - v0 | atomic nod16 | 120=86
image_atomic_pk_add_bf16 | v0 = s8 - v0 | atomic nod16 | 120=87
image_atomic_fcmpswap  | v0 = s8 - v0 | atomic nod16 | 6-7,10=1d
image_gather4_cl_o     | v0 = s8 s4   | load gather  | 6-908,10=51
image_gather4_l_o      | v0 = s8 s4   | load gather  | 6-908,10=54
image_gather4_b_o      | v0 = s8 s4   | load gather  | 6-908,10=55
image_gather4_b_cl_o   | v0 = s8 s4   | load gather  | 6-908,10=56
image_gather4_c_o      | v0 = s8 s4   | load gather  | 6-908,10=58
image_gather4_c_cl_o   | v0 = s8 s4   | load gather  | 6-908,10=59
image_gather4_c_l_o    | v0 = s8 s4   | load gather  | 6-908,10=5c
image_gather4_c_b_o    | v0 = s8 s4   | load gather  | 6-908,10=5d
image_gather4_c_b_cl_o | v0 = s8 s4   | load gather  | 6-908,10=5e
image_sample_cd        | v0 = s8 s4   | load         | 6-908,10=68
image_sample_cd_cl     | v0 = s8 s4   | load         | 6-908,10=69
image_sample_c_cd      | v0 = s8 s4   | load         | 6-908,10=6a
image_sample_c_cd_cl   | v0 = s8 s4   | load         | 6-908,10=6b
image_sample_cd_o      | v0 = s8 s4   | load         | 6-908,10=6c
image_sample_cd_cl_o   | v0 = s8 s4   | load         | 6-908,10=6d
image_sample_c_cd_o    | v0 = s8 s4   | load         | 6-908,10=6e
image_sample_c_cd_cl_o | v0 = s8 s4   | load         | 6-908,10=6f
image_sample_cd_g16    | v0 = s8 s4   | load         | 10=e8
image_sample_cd_cl_g16 | v0 = s8 s4   | load         | 10=e9
image_sample_c_cd_g16  | v0 = s8 s4   | load         | 10=ea
image_sample_c_cd_cl_g16 | v0 = s8 s4   | load         | 10=eb
image_sample_cd_o_g16  | v0 = s8 s4   | load         | 10=ec
image_sample_cd_cl_o_g16 | v0 = s8 s4   | load         | 10=ed
image_sample_c_cd_o_g16 | v0 = s8 s4   | load         | 10=ee
image_sample_c_cd_cl_o_g16 | v0 = s8 s4   | load         | 10=ef
image_atomic_rsub      | v0 = s8 - v0 | atomic nod16 | 6-7=13
`;
