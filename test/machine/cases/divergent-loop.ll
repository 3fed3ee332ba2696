; A loop with one exit needs no mask of its own, and its counter stays scalar until it is used outside.
; chips: gfx900 gfx1100
; has: s_mov_b.. s.*, exec
; has: s_add_i32
; has: s_and(n2|_not1)?_b.. exec
; has: s_cbranch_execnz
; has: s_mov_b.. exec
; lacks: s_or_|s_branch
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %c = icmp ult i32 %next, %id
  br i1 %c, label %loop, label %done
done:
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  store i32 %next, ptr addrspace(1) %at
  ret void
}
