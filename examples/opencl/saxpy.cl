kernel void saxpy(global float *y, global const float *x, float a, uint count) {
  // With ROCm's device libraries linked in, this is get_global_id(0).
  uint i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
  if (i < count) y[i] += a * x[i];
}
