; Offsets inside a dereferenceable parameter don't wrap, and a load may span the gaps between others, but not pass the last.
; chips: gfx900 gfx1100
; has: s_load_(dwordx4|b128) .*0x10\b
; has: s_load_(dword|b32) .*0x200\b
; has: s_load_(dword|b32) .*0x208\b
; lacks: s_add
target triple = "amdgcn-mesa-mesa3d"
define amdgpu_cs float @f(ptr addrspace(6) inreg dereferenceable(1024) %p) {
  %pa = getelementptr i8, ptr addrspace(6) %p, i32 16
  %pb = getelementptr i8, ptr addrspace(6) %p, i32 24
  %pc = getelementptr i8, ptr addrspace(6) %p, i32 512
  %pd = getelementptr i8, ptr addrspace(6) %p, i32 520
  %a = load float, ptr addrspace(6) %pa
  %b = load float, ptr addrspace(6) %pb
  %c = load float, ptr addrspace(6) %pc
  %d = load float, ptr addrspace(6) %pd
  %x = fadd float %a, %b
  %y = fmul float %c, %d
  %r = fsub float %x, %y
  ret float %r
}
