; An if-else takes one saveexec, one flip and one restore.
; chips: gfx900 gfx1100
; has: s_and_saveexec
; has: global_store
; has: s_and(n2|_not1)_b.. exec
; has: global_store
; has: s_mov_b.. exec
; has: global_store
; lacks: s_or_|s_xor_
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %id, 7
  br i1 %c, label %then, label %else
then:
  store volatile i32 1, ptr addrspace(1) %p
  br label %join
else:
  store volatile i32 2, ptr addrspace(1) %p
  br label %join
join:
  store volatile i32 3, ptr addrspace(1) %p
  ret void
}
