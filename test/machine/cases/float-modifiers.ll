; Signs are source modifiers, a contractible product fuses, and 0 to 1 is a clamp.
; chips: gfx900 gfx1100
; has: v_fma_f32 v\d+, -\|v0\|, v1, v2 clamp
; lacks: v_(xor|and|mul|max|min|med3)
define float @f(float %a, float %b, float %c) {
  %size = call float @llvm.fabs.f32(float %a)
  %minus = fneg float %size
  %product = fmul contract float %minus, %b
  %sum = fadd contract float %product, %c
  %above = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %within = call float @llvm.minnum.f32(float %above, float 1.0)
  ret float %within
}
