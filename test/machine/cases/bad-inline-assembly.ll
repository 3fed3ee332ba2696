; chips: gfx1100
; refused: ^4: in inline assembly: .*v_frobnicate
define i32 @f() {
  %x = call i32 asm "v_frobnicate $0", "=v"()
  ret i32 %x
}
