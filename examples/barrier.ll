; Sums 128 numbers in LDS. Each round halves the work-items that add, and a barrier
; keeps the waves in step. Delete the barrier and run it again to see the race.
target triple = "amdgcn-amd-amdhsa"

@partial = internal addrspace(3) global [128 x i32] poison, align 4

define amdgpu_kernel void @sum(ptr addrspace(1) %total, i32 %first) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %number = add i32 %first, %id
  %mine = getelementptr i32, ptr addrspace(3) @partial, i32 %id
  store i32 %number, ptr addrspace(3) %mine
  br label %round

round:
  %stride = phi i32 [ 64, %entry ], [ %half, %next ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %adds = icmp ult i32 %id, %stride
  br i1 %adds, label %add, label %next

add:
  %theirs = getelementptr i32, ptr addrspace(3) %mine, i32 %stride
  %a = load i32, ptr addrspace(3) %mine
  %b = load i32, ptr addrspace(3) %theirs
  %both = add i32 %a, %b
  store i32 %both, ptr addrspace(3) %mine
  br label %next

next:
  %half = lshr i32 %stride, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %round, label %summed

summed:
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %write, label %done

write:
  %result = load i32, ptr addrspace(3) @partial
  store i32 %result, ptr addrspace(1) %total
  br label %done

done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="128,128" }
