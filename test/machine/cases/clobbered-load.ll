; A uniform load that a store may precede must not go through the scalar cache.
; chips: gfx900 gfx1100
; has: global_store
; has: global_load
define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %b
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %b
  ret void
}
