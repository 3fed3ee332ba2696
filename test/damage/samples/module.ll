; Much of the language outside function bodies, and the rarer instructions.
source_filename = "module.cl"
target triple = "amdgcn-amd-amdhsa"

module asm ".set answer, 42"

%pair = type { i32, [2 x float] }
%packed = type <{ i8, %pair }>

$shared = comdat any

@table = addrspace(1) global [2 x %pair] [%pair { i32 1, [2 x float] [float 1.0, float 0x3FB99999A0000000] }, %pair zeroinitializer], align 16
@second = addrspace(1) global ptr addrspace(1) getelementptr (%pair, ptr addrspace(1) @table, i64 1, i32 1), section ".data.own"
@format = private unnamed_addr addrspace(4) constant [6 x i8] c"%d %s\00", align 1
@tile = internal addrspace(3) global [64 x <2 x half>] poison, align 4
@dynamic = external addrspace(3) global [0 x i32], align 16
@same = alias i32, ptr addrspace(1) @table
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @shared], section "llvm.metadata"
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]

define internal void @start() {
  store volatile i32 3, ptr addrspace(1) @same, align 4
  ret void
}

define linkonce_odr hidden { i32, float } @shared(ptr addrspace(5) byval(%pair) align 4 %p, i32 inreg %n, ...) #1 comdat {
  %list = alloca ptr, align 8, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %more = va_arg ptr addrspace(5) %list, i32
  %at = getelementptr inbounds %pair, ptr addrspace(5) %p, i32 0, i32 1, i32 %n
  %x = load float, ptr addrspace(5) %at, align 4
  %first = insertvalue { i32, float } poison, i32 %more, 0
  %both = insertvalue { i32, float } %first, float %x, 1
  ret { i32, float } %both
}

define amdgpu_kernel void @main(ptr addrspace(1) noalias noundef align 4 %out, ptr addrspace(4) byref(%packed) %in, i16 signext %k) #0 !dbg !10 !kernel_arg_type !3 !reqd_work_group_size !4 {
entry:
  %copy = alloca %pair, align 4, addrspace(5)
  %id = tail call noundef range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x(), !dbg !11
  %field = getelementptr %packed, ptr addrspace(4) %in, i64 0, i32 1
  call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 4 %copy, ptr addrspace(4) align 1 %field, i32 12, i1 false)
  %result = call { i32, float } (ptr addrspace(5), i32, ...) @shared(ptr addrspace(5) byval(%pair) align 4 %copy, i32 inreg 1, i32 %id), !dbg !11
  %count = extractvalue { i32, float } %result, 0
  switch i16 %k, label %done [
    i16 0, label %share
    i16 -7, label %swap
  ]

share:
  %slot = getelementptr [64 x <2 x half>], ptr addrspace(3) @tile, i32 0, i32 %id
  %halves = load <2 x half>, ptr addrspace(3) %slot, align 4
  %turned = shufflevector <2 x half> %halves, <2 x half> splat (half 0xH3C00), <2 x i32> <i32 3, i32 0>
  %sum = fadd fast <2 x half> %turned, %halves, !fpmath !5
  store <2 x half> %sum, ptr addrspace(3) @dynamic, align 4, !nontemporal !6
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  %moved = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,s,~{v7}"(i32 5)
  br label %done, !dbg !12

swap:
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %old = cmpxchg weak ptr %flat, i32 0, i32 %count syncscope("agent") acq_rel monotonic, align 4
  %seen = extractvalue { i32, i1 } %old, 0
  %added = atomicrmw volatile fadd ptr addrspace(1) %out, float 2.5e+00 seq_cst, align 4
  %printed = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %seen, ptr addrspace(4) @format)
  br label %done

done:
  %value = phi i32 [ %count, %entry ], [ %moved, %share ], [ %seen, %swap ]
  %limit = load i32, ptr addrspace(1) @table, align 4, !range !7, !invariant.load !8
  %least = call i32 @llvm.umin.i32(i32 %value, i32 %limit), !dbg !12
  store atomic i32 %least, ptr addrspace(1) %out release, align 4
  ret void
}

declare i32 @printf(ptr addrspace(4), ...)
declare i32 @llvm.amdgcn.workitem.id.x() #2
declare i32 @llvm.umin.i32(i32, i32) #2

attributes #0 = { convergent nounwind "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="2,8" "amdgpu-num-vgpr"="96" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "amdgpu-implicitarg-num-bytes"="256" }
attributes #1 = { noinline "target-features"="+dpp" }
attributes #2 = { nounwind speculatable memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!llvm.dbg.cu = !{!9}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 2, i32 0}
!3 = !{!"int*", !"struct packed", !"short"}
!4 = !{i32 64, i32 1, i32 1}
!5 = !{float 2.500000e+00}
!6 = !{i32 1}
!7 = !{i32 0, i32 100}
!8 = !{}
!9 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !13, emissionKind: LineTablesOnly)
!10 = distinct !DISubprogram(name: "main", scope: !13, file: !13, line: 3, type: !14, spFlags: DISPFlagDefinition, unit: !9)
!11 = !DILocation(line: 4, column: 9, scope: !10)
!12 = !DILocation(line: 12, column: 3, scope: !10)
!13 = !DIFile(filename: "module.cl", directory: "src")
!14 = !DISubroutineType(types: !8)
