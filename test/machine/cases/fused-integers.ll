; chips: gfx900 gfx1100
; has: v_bfe_u32 v\d+, v0, 3, 5
; has: v_lshl_add_u32
; has: v_bfi_b32
; lacks: v_(and|xor|lshlrev|lshrrev)_b32
define i32 @f(i32 %a, i32 %b, i32 %mask) {
  %down = lshr i32 %a, 3
  %field = and i32 %down, 31
  %up = shl i32 %b, 2
  %sum = add i32 %up, %field
  %differ = xor i32 %sum, %a
  %kept = and i32 %differ, %mask
  %mixed = xor i32 %kept, %a
  ret i32 %mixed
}
