; A store that may alias keeps two loads apart and in order.
; chips: gfx900 gfx1100
; has: global_load_(dword|b32)\b
; has: global_store
; has: global_load_(dword|b32)\b
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %a = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(1) %p1
  ret i32 %b
}
