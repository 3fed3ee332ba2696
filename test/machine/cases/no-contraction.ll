; Without the flag, a product is rounded before the sum.
; chips: gfx900 gfx1100
; has: v_mul_f32
; has: v_add_f32
define float @f(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}
