; Uniform code loads, counts and branches on the scalar unit.
; chips: gfx900 gfx1100 gfx1201
; has: s_load_(dword|b32)
; has: s_cmp_
; has: s_cbranch_scc
; lacks: exec|global_load|v_readfirstlane|v_cmp
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %at
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %c = icmp slt i32 %next, %n
  br i1 %c, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %out
  ret void
}
