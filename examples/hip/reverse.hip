// With ROCm installed, <hip/hip_runtime.h> defines these.
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

extern "C" __global__ void reverse(int *data, unsigned count) {
  __shared__ int tile[256];
  unsigned item = __builtin_amdgcn_workitem_id_x();
  tile[item] = data[item];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  data[item] = tile[count - 1 - item];
}
