; A buffer load extends the sign of a byte itself.
; chips: gfx900 gfx1100
; has: buffer_load_(sbyte|i8)
; lacks: v_bfe
define i32 @f(ptr addrspace(8) inreg %buffer, i32 %offset) {
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  %wide = sext i8 %byte to i32
  ret i32 %wide
}
