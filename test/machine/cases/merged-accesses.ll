; Neighbours become one access, and loads start before the first is waited for.
; chips: gfx900 gfx1100
; has: global_load_(dwordx2|b64)
; has: ds_(read2|load_2addr)_b32 .* offset0:1 offset1:9
; has: s_waitcnt
; has: global_store_(dwordx2|b64)
; lacks: global_(load|store)_(dword|b32)\b
define void @f(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %l1 = getelementptr i32, ptr addrspace(3) %l, i32 1
  %l9 = getelementptr i32, ptr addrspace(3) %l, i32 9
  %a = load i32, ptr addrspace(1) %p
  %twice = mul i32 %a, %a
  %b = load i32, ptr addrspace(1) %p1
  %c = load i32, ptr addrspace(3) %l1
  %d = load i32, ptr addrspace(3) %l9
  %x = xor i32 %twice, %c
  %y = xor i32 %b, %d
  store i32 %x, ptr addrspace(1) %p
  store i32 %y, ptr addrspace(1) %p1
  ret void
}
