// Everyday kernels, which the build compiles so that the command's code cache holds the usual paths.
// kernels.ll is made from this by:
//   clang -target amdgcn-amd-amdhsa -nogpulib -cl-std=CL2.0 -O2 -gline-tables-only -fdebug-compilation-dir=. \
//     -fno-ident -emit-llvm -S kernels.cl
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GLOBAL (__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + ITEM)

constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

static void meet(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void tone(global float4 *out, global const float4 *in, int width, int height, float gain, int mode) {
  int x = GLOBAL, y = __builtin_amdgcn_workgroup_id_y() * 8 + __builtin_amdgcn_workitem_id_y();
  if (x >= width || y >= height) return;
  float4 sum = 0;
  for (int tap = -2; tap <= mode; tap++)
    sum += weights[tap + 2] * in[y * width + __builtin_elementwise_max(0, __builtin_elementwise_min(x + tap, width - 1))];
  switch ((int)sum.w) {
    case 0: sum.x = __builtin_sqrtf(sum.y) / gain; break;
    case 1: sum.y = __builtin_exp2f(__builtin_log2f(__builtin_fabsf(sum.z)) * gain); break;
    case 4: sum.xz = __builtin_fmaxf(__builtin_floorf(sum.x), -sum.y) * (float)(x % height); break;
    default: sum.z = sum.x < 0.5f ? __builtin_copysignf(gain, sum.y) : __builtin_ldexpf(sum.x, y);
  }
  out[(long)y * width + x] = sum.zyxw;
}

kernel void product(global half2 *out, global const half2 *a, global const double *b, ulong count, uint stride) {
  local double tile[256];
  double sums[4] = {0};
  half2 packed = 1;
  for (ulong at = 0; at < count; at += 256) {
    tile[ITEM] = b[at + ITEM / stride];
    meet();
#pragma unroll
    for (int step = 0; step < 4; step++) sums[step] += tile[(ITEM & 60) + step] * tile[step];
    packed = packed * a[at] + a[at + GLOBAL];
    meet();
  }
  out[GLOBAL] = packed + (half)(float)(sums[0] / sums[1] - sums[2] * sums[3]);
}

__attribute__((noinline)) static ulong scramble(ulong word, uint by) {
  return __builtin_rotateleft64(word, 13) * 0x9e3779b97f4a7c15 ^ (word >> by) + __builtin_clzl(word);
}

kernel void digest(global uint *counts, global const uchar *text, global ushort *marks, uint length) {
  uint state[40];
  __builtin_memcpy(state, counts, sizeof state);
  uint a = GLOBAL, b = ~length;
  for (uint at = 0; at < length && text[at + a % 7] != 0; at++) {
    state[(a ^ at) % 40] += __builtin_bswap32(b) + (a & b | ~a & text[at]);
    a = __builtin_rotateright32(a, 7) + state[at & 31] + __builtin_popcount(b);
    if (a & 1) b = scramble((ulong)a << 32 | b, at) >> 32;
  }
  marks[GLOBAL] = (char)a * (short)b >> 3;
  __atomic_fetch_add(counts + __builtin_amdgcn_readfirstlane(a), b, __ATOMIC_RELAXED);
}
