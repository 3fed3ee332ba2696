; Each work-item looks a value up in a table of tables. A scalar load has one address
; for the wave, so nested waterfall regions run once a shelf, and in that once a row.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @lookup(ptr addrspace(1) %out, ptr addrspace(4) %starts, ptr addrspace(4) %factors) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %shelf = and i32 %id, 1
  %pair = lshr i32 %id, 1
  %row = and i32 %pair, 3

  %outer = call token @llvm.amdgcn.waterfall.begin.i32(token poison, i32 %shelf)
  %start.at = getelementptr i32, ptr addrspace(4) %starts, i32 %shelf
  %start = load i32, ptr addrspace(4) %start.at

  %inner = call token @llvm.amdgcn.waterfall.begin.i32(token poison, i32 %row)
  %place = add i32 %start, %row
  %factor.at = getelementptr i32, ptr addrspace(4) %factors, i32 %place
  %factor = load i32, ptr addrspace(4) %factor.at
  %scaled = mul i32 %factor, %id
  call void @llvm.amdgcn.waterfall.loop.end(token %inner)

  %sum = add i32 %scaled, %start
  call void @llvm.amdgcn.waterfall.loop.end(token %outer)

  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
