; Counts the steps that take each number to 1, where an even n becomes n/2 and an
; odd one 3n+1. The lanes of a wave leave the loop on different trips.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @collatz(ptr addrspace(1) %steps, i32 %first) #0 {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %base = mul i32 %group, 64
  %index = add i32 %base, %item
  %start = add i32 %first, %index
  %trivial = icmp ule i32 %start, 1
  br i1 %trivial, label %done, label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %low = and i32 %n, 1
  %even = icmp eq i32 %low, 0
  %halved = lshr i32 %n, 1
  %tripled = mul i32 %n, 3
  %raised = add i32 %tripled, 1
  %next = select i1 %even, i32 %halved, i32 %raised
  %counted = add i32 %count, 1
  %arrived = icmp eq i32 %next, 1
  br i1 %arrived, label %done, label %loop

done:
  %total = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %offset = zext i32 %index to i64
  %slot = getelementptr inbounds i32, ptr addrspace(1) %steps, i64 %offset
  store i32 %total, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
