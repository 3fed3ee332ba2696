; A buffer's scalar load can't fault, so it also brings what a later block wants.
; chips: gfx900 gfx1100
; has: s_buffer_load_(dwordx4|b128)
; lacks: s_buffer_load_(dword|b32)\b
target triple = "amdgcn-mesa-mesa3d"
define amdgpu_cs void @f(<4 x i32> inreg %buffer, ptr addrspace(1) %p) {
entry:
  %flag = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 16, i32 0)
  %set = icmp ugt i32 %flag, 3
  br i1 %set, label %then, label %done
then:
  %x = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 28, i32 0)
  store i32 %x, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
