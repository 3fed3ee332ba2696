; chips: gfx1100 gfx1150 gfx1201
; has gfx1100: v_mul_f32
; has gfx1150: s_mul_f32
; has gfx1150: s_cmp_(lt|nlt)_f32
; has gfx1201: s_mul_f32
; has gfx1201: s_cmp_(lt|nlt)_f32
define amdgpu_kernel void @k(ptr addrspace(1) %p, float %a, float %b) {
  %product = fmul float %a, %b
  %c = fcmp olt float %product, 3.0
  %x = select i1 %c, float %a, float %product
  store float %x, ptr addrspace(1) %p
  ret void
}
