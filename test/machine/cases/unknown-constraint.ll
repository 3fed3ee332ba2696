; chips: gfx900
; refused: ^4: the inline assembly constraint "q" is not supported
define i32 @f() {
  %x = call i32 asm "v_mov_b32 $0, 1", "=q"()
  ret i32 %x
}
